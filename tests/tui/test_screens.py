"""Set-up, the console and the Lab, and random input on every screen."""

import asyncio
from pathlib import Path
from random import Random

import pytest

from running import drive
from sitting import ALL, ROOT, play_on, rows, sit
from takeback.analytics.experiments.requests import Train
from takeback.core.loading import library
from takeback.core.table.live import LiveGame
from takeback.tui.screens.console import ConsoleScreen
from takeback.tui.screens.lab import LabScreen
from takeback.tui.screens.sessions import SessionsScreen
from takeback.tui.screens.setup import SetupScreen
from takeback.tui.widgets.fields import FieldRow


def row(app, name):
    return next(each for each in app.app.screen.query(FieldRow) if each.field.name == name)


def test_the_picker_shows_a_content_note_and_the_rules(folder, snapshot):
    async def script(app):
        await app.press("n")
        picker = app.text
        await app.press("?")
        await app.until("Yexiang Zhou")
        return picker

    snapshot.snapshot_dir = ROOT / "tests/tui/snapshots"
    snapshot.assert_match(drive(folder, script).encode(), "picker.txt")


def test_set_up_groups_its_options_and_finds_them_by_any_word(folder):
    async def script(app):
        await app.press("ctrl+f", *"storm cold".replace(" ", "_"))
        assert "Night: riots, storms and debris" in app.text
        assert "storm cold" in app.text
        assert "start food" not in app.text
        await app.press("enter")
        assert isinstance(app.app.screen, SetupScreen)
        assert app.app.focused.parent.has_class("option")
        await app.press("ctrl+f", *"zzz")
        assert "No option mentions" in app.text

    drive(folder, script, lambda: SetupScreen(library.load("dark-winter")))


def test_set_up_has_every_option_and_refuses_a_bad_one_without_losing_the_rest(folder):
    game = library.load("dark-winter")

    async def script(app):
        assert {each.field.name for each in app.app.screen.query(".option")} == set(game.options)
        await app.press("left")
        while row(app, "preset").value != "prototype-2":
            row(app, "preset").entry.action_turn(1)
        await app.settle()
        for name, text in {"name 1": "Ann", "seed": "42", "start_food": "lots"}.items():
            row(app, name).set(text)
        await app.press("enter")
        assert "start_food takes a number" in app.toasts
        row(app, "start_food").set("3")
        await app.press("enter")
        return app.session.tree.header

    header = drive(folder, script, lambda: SetupScreen(game))
    assert (header.seed, header.rules["start_food"], header.rules["repair_wood"]) == (42, 3, 2)
    assert [seat.controller for seat in header.seats] == ["human", "bot:sensible", "bot:sensible"]


async def ask(app, sql):
    app.app.screen.query_one("#editor").text = sql
    await app.press("ctrl+r")


def test_the_console_pages_exports_remembers_and_opens_a_game_at_its_moment(folder):
    session = play_on(sit(folder), 10)
    session.close()

    async def script(app):
        await app.press("f3")
        await app.press("down")
        assert "session" in str(app.app.screen.query_one("#comment").render())
        await ask(app, "SELECT range AS n, '[/]' FROM range(250)")
        await app.press("]", "]")
        assert "201–250" in app.text
        await app.press("ctrl+s", "enter")
        await ask(app, "SELECT nonsense FROM events")
        assert "nonsense" in app.text.split("Binder Error")[1]
        await ask(app, "SELECT session_id, event_id FROM events WHERE step = 3")
        await app.press("enter")
        assert app.session.node.step == 3

    async def later(app):
        await app.press("f4", "down", "down", "down", "enter")
        assert "250 rows" in app.text

    drive(folder, script, ConsoleScreen)
    assert len(Path("answer.csv").read_text().splitlines()) == 251
    drive(folder, later, ConsoleScreen)


def test_the_console_cancels_a_query(folder):
    sit(folder).close()

    async def script(app):
        app.app.screen.query_one(
            "#editor"
        ).text = "SELECT sum(hash(range)) FROM range(1e15::BIGINT)"
        await app.pilot.press("ctrl+r")
        await app.press("escape")
        assert "cancelled" in app.text

    drive(folder, script, ConsoleScreen)


def test_a_first_run_offers_to_simulate_something_to_query(folder):
    async def script(app):
        await app.press("y")
        await app.until(lambda: isinstance(app.app.screen, ConsoleScreen))
        await app.press("enter")
        assert "200 rows" in app.text

    drive(folder, script, ConsoleScreen)


def test_the_lab_runs_an_experiment_keeps_it_and_tells_a_refusal(folder):
    async def script(app):
        await app.press("n", "down", "enter")
        await app.click("pig")
        for name, text in {"b": "targt=20", "games": "30"}.items():
            row(app, name).set(text)
        await app.press("enter")
        assert "Did you mean 'target'" in app.text
        await app.press("enter", "n", "down", "enter")
        await app.click("pig")
        row(app, "b").set("target=20")
        await app.press("enter")

    async def later(app):
        assert "B lowers rounds" in app.text
        await app.press("o", "enter")
        assert app.session.node.ended

    drive(folder, script, LabScreen)
    drive(folder, later, LabScreen)
    assert rows(folder, "SELECT count(*) FROM sessions") == [(60,)]


KEYS = [
    *"1112223340[]{}fntlNTopscdhwrivmyb?+-",
    *["enter", "escape"] * 6,
    *"up down left right tab home end space backspace pagedown ctrl+r ctrl+t ctrl+p f1 f3".split(),
]


@pytest.mark.parametrize("presses", [60, pytest.param(500, marks=pytest.mark.soak)])
@pytest.mark.parametrize("game", ALL)
def test_random_keys_and_clicks_crash_nothing(folder, game, presses):
    rng, screens = Random(f"{game} {presses}"), set()
    seats = ["Ann", "bot:random", "Cy"][: min(3, max(library.load(game).players))]

    async def script(app):
        for _ in range(presses):
            width, height = app.app.size
            if rng.random() < 0.2:
                await app.pilot.click(offset=(rng.randrange(width), rng.randrange(height - 1)))
            elif rng.random() < 0.02:
                await app.pilot.resize_terminal(rng.randint(30, 160), rng.randint(10, 50))
                await asyncio.sleep(0.02)  # Textual lays out a new size on a timer.
            else:
                await app.pilot.press(rng.choice(KEYS))
            screens.add(type(app.app.screen).__name__)
            if len(app.app.screen_stack) == 2 and rng.random() < 0.6:
                await app.pilot.press("r")
            assert app.app.return_code is None
            assert "Error(" not in app.toasts

    def first():
        from takeback.tui.table.screen import TableScreen

        return TableScreen(LiveGame(sit(folder, game, seats)))

    with pytest.MonkeyPatch.context() as patch:
        # Neither quitting nor a long simulation is what is being tried here.
        patch.setattr("takeback.tui.app.Takeback.action_quit", lambda self: None)
        patch.setattr(LabScreen, "_start", lambda self, arguments: None)
        drive(folder, script, first)
    print(f"\n{game}: {presses} inputs on {len(screens)} kinds of screen")
    assert len(screens) > 1


@pytest.mark.parametrize("screen", [ConsoleScreen, SessionsScreen])
def test_a_click_on_results_that_have_no_columns_yet_does_nothing(folder, screen, monkeypatch):
    play_on(sit(folder), 2).close()
    monkeypatch.setattr(SessionsScreen, "_show", lambda self, found: None)

    async def script(app):
        assert await app.pilot.click("#results", offset=(5, 0))
        await app.settle()
        assert app.app.return_code is None

    drive(folder, script, screen)


def test_the_lab_trains_a_bot_and_draws_its_strength_meanwhile(folder):
    async def script(app):
        await app.press("n")
        await app.click("train")
        await app.click("tic-tac-toe")
        assert row(app, "minutes").value == 10
        await app.press("escape")
        app.app.screen._start(Train(target="tic-tac-toe", minutes=0.2))
        await app.until("minutes of training")
        await app.press("s")
        assert "best bot so far is kept" in app.text

    drive(folder, script, LabScreen, (140, 45))
    assert list(folder.path.glob("bots/tic-tac-toe/learned.2.*.npz"))
