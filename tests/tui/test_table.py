from pathlib import Path

import pytest

from running import drive, takeback
from sitting import AWKWARD, FIVE, ROOT, events, moves, play_on, rows, sit
from takeback.analytics.db import archive
from takeback.core import Refused
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.examples.pig import Rolled
from takeback.core.loading import library
from takeback.core.session import narration
from takeback.core.table.live import LiveGame
from takeback.core.table.stopwatch import Stopwatch
from takeback.core.table.views import LineView
from takeback.events import marks
from takeback.tui.table.dice import Dice
from takeback.tui.table.lines import _tracks


def test_a_newcomer_plays_goes_back_branches_quits_resumes_and_finds_both_lines(folder):
    async def first_evening(app):
        await app.press("n", "enter", "enter")
        assert "Dark Winter · Day 1" in app.text
        session = app.session
        while not session.node.ended:
            await app.press("1")
        assert "the end" in app.text
        await app.press("escape", "home", "}")
        assert "Day 2" in app.text.splitlines()[0]
        while session.bot_of(session.position.prompt.seat) or len(moves(session)) < 2:
            await app.press("]")
        await app.press("2")
        assert "Line 2" in app.text
        await app.press("q")
        return session.node.id

    async def second_evening(app):
        await app.press("r")
        assert (app.session.node.id, len(app.session.tree.lines)) == (cursor, 2)

    cursor = drive(folder, first_evening)
    drive(folder, second_evening)
    found = takeback(
        "sql", "SELECT line, main_line, ending FROM lines ORDER BY line", "--json"
    ).json
    assert found[0] == {"line": 1, "main_line": True, "ending": "all-dead"}
    assert (len(found), found[1]["main_line"]) == (2, False)
    assert rows(
        folder,
        "SELECT DISTINCT controller = 'human', think_ms IS NOT NULL FROM events WHERE origin = 'player' ORDER BY 1",
    ) == [(False, False), (True, True)]


@pytest.mark.parametrize("size", [(80, 24), (140, 45)], ids=["80x24", "140x45"])
@pytest.mark.parametrize("game", FIVE)
def test_each_games_screen(folder, snapshot, game, size):
    seats = ["Ann", "Bob", "Cy", "Di"][: library.load(game).default_players]
    session = play_on(sit(folder, game, seats, seed=4), 14)

    async def script(app):
        if "Hand over" in app.text:
            await app.press("enter")
        assert "more: Tab here" not in app.text
        return app.text

    snapshot.snapshot_dir = ROOT / "tests/tui/snapshots"
    snapshot.assert_match(drive(folder, script, session, size).encode(), f"{game}-{size[0]}.txt")


def test_lines_are_named_promoted_compared_and_entered(folder):
    session = play_on(sit(folder, "tic-tac-toe"))

    async def script(app):
        await app.press("home", "]", "down", "enter", "t", "n")
        await app.fill("Corner")
        await app.press("enter", "m", "c")
        assert "are the same until round 1" in app.text
        assert "board" in app.text
        await app.press("escape")
        assert "● Corner · main" in app.text
        assert "Begins  Round 1:" in app.text
        await app.press("up", "enter")
        assert session.node.ended

    drive(folder, script, session)
    assert rows(folder, "SELECT name, ending FROM lines WHERE main_line") == [
        ("Corner", "unfinished")
    ]


def test_the_mouse_picks_moves_squares_and_lines_of_the_log(folder):
    session = sit(folder, "tic-tac-toe")

    async def script(app):
        await app.click("Mark c1")
        board = app.table.parts.board
        x, y = board._origin
        await app.pilot.click(board, offset=(x + board.board.width - 1, y + board.board.height - 1))
        assert [move.square for move in events(session)] == [2, 8]
        await app.press("tab", "down", "right", "enter")
        assert events(session)[-1].square == 4
        await app.click("Mark: square 2")
        assert session.node.step == 1

    drive(folder, script, session)


def test_a_move_that_is_not_allowed_says_why_and_a_sacrifice_asks_first(folder):
    session = sit(folder, "dark-winter", ["Ann"])
    session.play(moves(session)[0])
    _, reason = session.position.prompt.barred[0]

    async def script(app):
        assert reason in app.text
        before = session.node
        await app.click(reason)
        assert reason in app.toasts
        await app.click("Ann dies")
        await app.press("enter")
        assert session.node is before
        await app.click("Ann dies")
        await app.press("y")
        assert session.node.ended

    drive(folder, script, session, (140, 45))


def test_bots_wait_in_the_past_and_when_paused_and_seats_change_hands(folder):
    session = play_on(sit(folder, seats=["Ann", "bot:random"]), 30)
    while session.position.prompt.seat != 1:
        play_on(session, 1)

    async def script(app):
        while session.position.prompt.seat == 1:
            await app.press("[")
        here, count = session.node, len(session.tree.nodes)
        await app.settle()
        assert session.node is here
        assert "bots are waiting" in app.text
        await app.press("end", "p", "c", "right", "enter")
        assert len(session.tree.nodes) == count
        await app.press("p")
        assert session.node.ended
        assert len(session.tree.lines) == 1

    drive(folder, script, session)


def test_table_dice_are_a_key_or_two_and_a_slip_is_taken_back(folder):
    session = sit(folder)

    async def script(app):
        await app.press("d", "1", "7")
        assert "cannot come up" in app.toasts
        await app.press("4", "[", "5", "1", "enter")
        assert events(session)[1] == Rolled(5)
        assert [node.entry.typed for node in session.cursor.line[1:]] == [False, True, False, False]

    drive(folder, script, session)


@pytest.mark.parametrize(
    ("totals", "typed", "total"),
    [
        (10, "0", 10),
        (10, "1", 1),
        (100, "00", 100),
        (100, "07", 7),
        (1000, "000", 1000),
        (1000, "042", 42),
        (20, "20", 20),
        (20, "3", 3),
    ],
)
def test_dice_are_read_as_they_lie(totals, typed, total):
    dice = Dice(range(1, totals + 1))
    assert [dice.is_complete(typed[:n]) for n in range(1, len(typed) + 1)] == [False] * (
        len(typed) - 1
    ) + [True]
    assert dice.read(typed) == total


@pytest.mark.parametrize(
    ("totals", "typed"),
    [(range(1, 101), "0"), (range(2, 13), "1"), (range(2, 13), "13"), (range(1, 7), "0")],
)
def test_an_impossible_roll_is_refused(totals, typed):
    with pytest.raises(Refused, match="cannot come up"):
        Dice(totals).read(typed)


def test_an_enter_from_habit_after_a_typed_roll_plays_nothing(folder, monkeypatch):
    monkeypatch.setattr("takeback.tui.table.seat_screen.HABIT_SECONDS", 999)
    session = sit(folder, table_dice=True)

    async def script(app):
        await app.press("1", "5", "enter")
        assert session.node.step == 2
        await app.press("enter")
        assert session.node.step == 3

    drive(folder, script, session)


def test_any_number_that_luck_decides_is_typed_as_a_number(folder):
    session = sit(folder, "no-mask", ["Ann", "Ann"], table_dice=True)

    async def script(app):
        await app.press("1", "4", "2")

    drive(folder, script, session)
    assert (
        42 in next(node.entry for node in session.cursor.line[1:] if node.entry.typed).data.values()
    )


def test_the_end_of_a_branch_says_that_it_does_not_count_and_offers_to_promote_it(folder):
    session = sit(folder, target=2, table_dice=True)

    async def script(app):
        await app.press("1", "5", "2", "[", "[", "1", "1", "6", "2")
        assert "This is a branch" in app.text
        await app.press("m")

    drive(folder, script, session)
    assert rows(folder, "SELECT name FROM seats WHERE won") == [("Bob",)]


def test_a_note_that_is_put_aside_is_there_next_time(folder):
    async def script(app):
        await app.press("n")
        await app.fill("half a thought")
        await app.press("escape", "n")
        assert "half a thought" in app.text

    drive(folder, script, sit(folder))


def test_time_away_is_not_thinking_time():
    times = [0.0]
    watch = Stopwatch(lambda: times[0])
    for node, seconds in [(1, 3), (None, 100), (2, 7), (1, 2), (1, 3600), (1, 1)]:
        watch.watch(node)
        times[0] += seconds
    assert watch.read(1) == (6000, 0)


def test_the_clock_runs_out_by_itself(folder):
    session, seconds = sit(folder, "weather-or-not", clock_seconds=60), [0]

    async def script(app):
        assert "1:00" in app.text.splitlines()[0]
        seconds[0] = 61
        await app.until(lambda: session.node.ended)

    drive(folder, script, LiveGame(session, now=lambda: seconds[0]))
    assert rows(folder, "SELECT ending FROM results") == [("out-of-time",)]


def test_notes_a_house_rule_a_title_and_a_survey_reach_sql(folder):
    async def script(app):
        for text in ("frist", "gone"):
            await app.press("1", "n")
            await app.fill(text)
            await app.press("enter")
        await app.press("N", "down", "enter", "w", "y", "N", "enter", "c")
        await app.fill("first")
        await app.press("down", "right", "enter")
        assert "(confusing): first" in app.text
        await app.press("h", "down", "enter")
        assert "only makes sense at set-up" in app.toasts
        await app.press("h", "enter")
        await app.fill("0")
        await app.press("enter")
        assert "1 to 1000" in app.text
        await app.fill("30")
        await app.press("enter", "T")
        await app.fill("Thursday")
        await app.press("enter", "i", "escape", "left", "enter")
        assert "house rule" in app.text.splitlines()[0]

    drive(folder, script, sit(folder))
    assert rows(folder, "SELECT tag, text FROM notes") == [("confusing", "first")]
    assert rows(folder, "SELECT title, house_ruled FROM sessions NATURAL JOIN results") == [
        ("Thursday", True)
    ]
    assert rows(folder, "SELECT author, fun, clarity FROM surveys") == [("Bob", 5, None)]


def test_review_goes_to_a_picked_point_and_what_if_branches_and_is_logged(folder):
    session = play_on(sit(folder, "tic-tac-toe"), 4)

    async def script(app):
        await app.press("r")
        assert "Judged by the bot random" in " ".join(app.text.split())
        await app.press("right", "enter")
        assert session.node.step == 1
        await app.press("w")
        assert "400 playouts a move" in app.text
        await app.press("enter")
        assert (session.node.step, len(session.tree.lines)) == (2, 2)

    drive(folder, script, session)
    assert rows(folder, "SELECT data->>'seat' FROM records WHERE kind = 'hint'") == [("2",)]


def test_looking_at_a_simulated_game_makes_no_session(folder):
    run = takeback("simulate", "mad", "-n", 1, "--max-rounds", 3, "--jobs", 1, "--json").json

    async def script(app):
        await app.press("[", "{", "end", "l", "up", "enter", "q")

    drive(folder, script, archive.open_session(folder, run["run_id"] + "-1"))
    assert folder.journal_files() == []


@pytest.mark.parametrize("text", AWKWARD, ids=lambda text: ascii(text[:8]))
def test_text_stays_text_on_every_screen(folder, text):
    session = play_on(sit(folder, "pig", [text, "Bob"], target=6), 2)
    for annotation in (marks.Title(text), marks.Name(text), marks.Note("n", text, "fun", text)):
        session.annotate(annotation)
    session.step(-1)
    session.fresh_luck()
    shown = text.replace("\x1b", "␛")[:10]

    async def script(app):
        for keys in ([], ["t"], ["t", "c"], ["l"], ["N"], ["N", "enter"], ["c"], ["T"], ["i"]):
            await app.press(*keys)
            assert shown in app.text, keys
            assert "\x1b" not in app.text
            while app.app.screen is not app.table:
                await app.press("escape")
        app.app.notify(text)
        await app.until(lambda: app.app.screen.query("Toast"))
        await app.press("escape", "p")
        assert shown in app.text

    drive(folder, script, session, (140, 45))


@pytest.mark.parametrize("game", FIVE)
def test_the_table_survives_any_size_and_no_colour(folder, monkeypatch, game):
    monkeypatch.setenv("NO_COLOR", "1")
    session = play_on(sit(folder, game, ["Ann", "Ann"]), 9)

    async def script(app):
        for size in [(20, 5), (200, 60), (125, 24), (60, 50), (80, 24)]:
            await app.pilot.resize_terminal(*size)
            await app.press("[", "]")
        await app.press("ctrl+t")
        assert not app.app.current_theme.dark
        assert (
            narration.label(session.position, moves(session)[0], session.names, ALL_SEEING).text[
                :12
            ]
            in app.text
        )

    drive(folder, script, session)
    assert Path("config/theme").read_text() == "light"


def test_the_tree_joins_each_branch_to_its_parent_at_its_round():
    def line(depth, first, last):
        return LineView(1, "", "", depth, "", "", 0, False, False, False, 0, (first, last))

    listed = [line(0, 0, 3), line(1, 1, 3), line(2, 2, 2), line(1, 1, 2)]
    assert _tracks(listed, [0, 2, 4, 6], 8) == ["──┬────■", "  ├─┬──■", "  │ ╰■  ", "  ╰──■  "]
