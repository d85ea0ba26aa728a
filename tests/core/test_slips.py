"""A designer's slip costs a message."""

import re
import tracemalloc
from pathlib import Path

import pytest

from running import drive, refusal, takeback
from sitting import moves, play_on, rows, sit, write_game
from takeback.analytics.db import archive
from takeback.analytics.simulation.batches import play_batch
from takeback.analytics.simulation.jobs import Job
from takeback.core import Refused
from takeback.core.contract.prompts import draw
from takeback.core.loading import library
from takeback.core.session.session import Session
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import Sources
from takeback.core.text.tomlfile import read_toml
from takeback.events.reading import read, read_file
from takeback.events.records import Seat

ADD = "return state + event.n"
CHOOSE = "return Choose(1, [Add(n) for n in range(1, rules.most + 1)])"
PANEL = 'Text("Count", [f"total={view};"])'


def hook(source):
    return "players = 1", f"players = 1\n{source}"


def findings(game, *flags):
    return takeback("check", game, "-n", 6, "--json", *flags, code=1).json["findings"]


def test_an_infinite_standing_is_left_off_the_record_and_old_journals_with_one_open(folder):
    game = write_game(a=hook("def standings(rules, state): return [-float('inf')]"))
    session = play_on(sit(folder, game, ["Ann"]))
    written = folder.journal(session.id).read_bytes()
    assert read(written, "it").tree.main.ended
    older = read(written.replace(b'"origin"', b'"figures":[["standing",1,null]],"origin"'), "it")
    assert (older.faults, older.tree.main.ended) == ([], True)


@pytest.mark.parametrize(
    ("swap", "said"),
    [
        (hook("def standings(rules, state): return [float('nan')]"), "not a number"),
        (hook("def figures(rules, state): return {('gold', 2): 1}"), "a seat from 1 to 1"),
        (hook("def measures(rules, state): return {7: 1}"), "cannot name a figure"),
        (hook("def round_of(rules, state): return -state"), "round_of"),
        (('"done", [1]', '"done", [1], [float("inf")]'), "ordinary numbers"),
        (('"done"', "None"), "must be a text"),
        (('"done"', '"\\ud800"'), "not characters"),
    ],
)
def test_nothing_is_written_that_cannot_be_read_back(folder, swap, said):
    session = sit(folder, write_game(a=swap), ["Ann"])
    with pytest.raises(Refused, match=said):
        play_on(session)
    assert read_file(folder.journal(session.id)).faults == []


def test_a_bag_that_is_a_set_is_drawn_from_in_one_order_and_check_finds_any_other_set(monkeypatch):
    assert draw("gems", str, {"c", "a", "b"}).outcomes == ("a", "b", "c")
    game = write_game(
        a=(CHOOSE, "return Choose(1, [Add(len(w)) for w in {'a', 'bb', 'ccc', 'dddd', 'eeeee'}])")
    )
    assert [each["check"] for each in findings(game)] == ["order"]
    runs = []
    for hashing in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hashing)
        runs.append(
            takeback(
                "simulate", game, "-n", 30, "--seed", 1, "--jobs", 1, "--no-store", "--json"
            ).json["metrics"]
        )
    assert runs[0] == runs[1]


@pytest.mark.parametrize("weights", ["[0.9, -0.3]", "[1]", "[1, float('nan')]"])
def test_bad_weights_are_found_and_never_simulated(weights):
    game = write_game(a=(CHOOSE, f"return Chance('wheel', [Add(1), Add(2)], {weights})"))
    assert "one weight for each outcome" in findings(game)[0]["message"]
    assert "one weight for each outcome" in takeback("simulate", game, "-n", 1, "--jobs", 1).words


SHIELD = """
    from takeback.core import *

    class Drew(Event):
        card: str | None

    class Say(Event):
        word: str

    CARDS = ("axe", "bow", "shield")

    def setup(rules, players):
        return ()

    def prompt(rules, state):
        if not state:
            return draw("hand", Drew, CARDS, seat=2)
        if len(state) == 1:
            return Choose(1, [Say("attack")])
        if len(state) == 2:
            return Choose(2, [Say("pass"), *[Say("block")] * (state[0] == "shield")], "Block?")
        return Over("fought", [2 if state[2] == "block" else 1])

    def reduce(rules, state, event):
        return (*state, getattr(event, "card", None) or event.word)

    def view(rules, state, seat):
        return state if seat == 2 or not state else (None, *state[1:])

    def seen(rules, state, event, seat):
        return Drew(None) if isinstance(event, Drew) and seat != 2 else event

    def imagine(rules, view, seat, rng):
        return (view[0] or rng.choice(CARDS), *view[1:]) if view else view
"""


@pytest.mark.parametrize(
    ("swap", "said"),
    [
        (
            ('[Say("attack")])', '[Say("attack")], barred=[(Say("rob"), f"not a {state[0]}")])'),
            "reasons why",
        ),
        (('"Block?"', 'f"Use the {state[0]}?"'), "is asked here"),
        (
            (
                "if len(state) == 2:",
                "if len(state) == 2 and state[0] != 'shield': return Happen(Say('pass'))\n    if len(state) == 2:",
            ),
            "is asked here",
        ),
    ],
)
def test_check_finds_a_reason_or_a_question_that_tells_a_secret(swap, said):
    assert said in " ".join(
        each["message"] for each in findings(write_game(SHIELD, a=swap), "-n", 30)
    )


def test_a_question_that_is_always_asked_tells_nothing():
    assert "no fault found" in takeback("check", write_game(SHIELD), "-n", 30).out


def test_the_list_for_a_typed_draw_is_the_same_whatever_a_bot_holds(folder):
    game = write_game(
        SHIELD,
        a=(
            'Choose(1, [Say("attack")])',
            'draw("spare", Say, [c for c in CARDS if c != state[0]], seat=1)',
        ),
    )
    held, lists = set(), set()
    for seed in range(8):
        live = LiveGame(sit(folder, game, ["Ann", "bot:random"], seed, table_dice=True))
        held.add(live.session.position.state[0])
        lists.add(tuple(move.label.text for move in Client(live).view().decision.moves))
    assert (len(held), lists) == (3, {("Axe", "Bow", "Shield")})


@pytest.fixture
def looping(monkeypatch):
    monkeypatch.setenv("TAKEBACK_PATIENCE", "0.3")
    return write_game(
        a=(
            ADD,
            f"while event.n == 2:\n        try: pass\n        except Exception: pass\n    {ADD}",
        )
    )


def test_an_endless_loop_at_the_table_is_stopped_and_play_goes_on(folder, looping):
    async def script(app):
        await app.press("2")
        assert re.search(r"line2[345],inreduce", re.sub(r"[│\s]", "", app.text))
        await app.press("escape", "1")
        assert "total=1" in app.text

    drive(folder, script, sit(folder, looping, ["Ann"]))


def test_an_endless_loop_stops_a_run_and_a_check_with_its_line(looping):
    assert re.search(
        r"counter.py, line 2[345], in reduce.*endless loop",
        refusal("simulate", looping, "--jobs", 1),
    )
    assert findings(looping)[0]["check"] == "endless-loop"


def test_a_game_that_is_over_before_it_begins_has_its_ending(folder):
    game = write_game(a=("return 0", "return 9"))
    view = Client(LiveGame(sit(folder, game, ["Ann"]))).view()
    assert view.ending.headline == "Ann wins"
    run = takeback("simulate", game, "-n", 1, "--jobs", 1, "--json").json["run_id"]
    assert archive.open_session(folder, f"{run}-1").node.ended
    assert rows(folder, "SELECT DISTINCT ending, ended FROM results") == [("done", True)]


@pytest.mark.parametrize(
    ("order", "rounds"), [("1r2r", 1), ("123131", 3), ("1231233", 3), ("12r1", 2)]
)
def test_a_round_ends_when_a_seat_is_asked_again(folder, order, rounds):
    asks = f"seat = '{order}'[state]; return roll('die', Add, 1) if seat == 'r' else Choose(int(seat), [Add(1)])"
    game = write_game(a=(CHOOSE, asks), b=("players = 1", "players = 3"))
    play_on(sit(folder, game, "ABC", goal=len(order)))
    takeback("simulate", game, "--set", f"goal={len(order)}", "-n", 1, "--jobs", 1)
    assert rows(folder, "SELECT rounds FROM results") == [(rounds,)] * 2


def test_memory_does_not_grow_with_games_of_many_moves(monkeypatch):
    # The watchdog keeps a frame from one look to the next, and with it one finished game.
    monkeypatch.setattr("takeback.core.loading.watchdog._look", lambda before: {})
    game = library.load(str(write_game(a=("rules.most + 1", "2000"), b=(ADD, "return state + 1"))))
    peaks = []
    for games in (3, 15):
        tracemalloc.start()
        play_batch(Job.of(game, game.preset()), range(games), None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


WITH_FILE = (
    "most:",
    'cards: Annotated[str, Option("Cards", file=lambda text: str(1 // len(text.split())))] = "x"\n    most:',
)


def test_an_error_in_a_files_reader_is_one_line_with_both_files():
    Path("empty.txt").write_text("\n")
    said = refusal("simulate", write_game(a=WITH_FILE), "--set", "cards=empty.txt")
    assert re.fullmatch(r"takeback: empty.txt: .*counter.py, line 9, .*ZeroDivisionError.*\n", said)


def test_watch_follows_a_file_that_an_option_was_read_from(folder):
    game, cards = (
        library.load(
            str(
                write_game(
                    a=(
                        "most:",
                        'cards: Annotated[str, Option("Cards", file=str.strip)] = "x"\n    most:',
                    )
                )
            )
        ),
        Path("cards.txt"),
    )
    cards.write_text("one")
    sources = Sources(watch=True, sets=("cards=cards.txt",), chosen_here=True)
    live = LiveGame(Session.begin(folder, game, sources.rules_for(game), [Seat("Ann")], 1), sources)
    assert not live.files_changed
    cards.write_text("three")
    assert live.files_changed
    Client(live).send(commands.Reload())
    assert (live.session.position.rules.cards, live.files_changed) == ("three", False)


def test_an_empty_sentence_gets_no_line_of_the_log(folder):
    game = write_game(
        a=hook("def describe(rules, view, event, names): return 'Two' * (event.n == 2)")
    )
    session = sit(folder, game, ["Ann"])
    for index in (0, 1, 0):
        session.play(moves(session)[index])
    log = Client(LiveGame(session)).view().log
    assert ["".join(s.text for s in p.sentences) for p in (*log.before, log.centre)] == [
        "The game begins",
        "Two",
    ]
    takeback("check", game, "-n", 2)


@pytest.mark.parametrize(
    ("grid", "said"),
    [
        ("[[Cell('a', 'purple')]]", "unknown tone 'purple'"),
        ("[['a', 'b']], {((0, 0), (0, 1)): Span('x', 'pink')}", "unknown tone 'pink'"),
        ("[['a', 'b', 'c']], {((0, 0), (0, 2)): Span('x')}", "not neighbouring"),
        ("[['a very long name indeed']]", "only 12 characters"),
    ],
)
def test_check_finds_what_a_board_would_drop(grid, said):
    assert said in findings(write_game(a=(PANEL, f"Grid('Board', {grid})")))[0]["message"]


def test_seats_of_one_name_are_told_apart_side_by_side(folder):
    session = sit(folder, "mad", ["Ann", "Ann", "Bob", "Bob"])
    start = session.node
    for move in (moves(session)[0], moves(session)[-1]):
        session.go(start)
        session.play(move)
    assert any(
        "Ann (seat 1)" in row[0] for row in Client(LiveGame(session)).compare(1, 2).differences
    )


def test_dots_in_a_text_are_no_depth():
    Path("r.toml").write_text(f'a = """\n{"w." * 40}\n"""\nb = [\n"{"w." * 40}",\n]')
    assert read_toml(Path("r.toml"))["b"] == ["w." * 40]


@pytest.mark.parametrize(
    "invariants",
    [
        "def invariants(rules, state): return {'it stays small': state <= rules.most + 5}",
        "def invariants(rules, state): return ['it stays small'] * (state > rules.most + 5)",
        "def invariants(rules, state): assert state <= rules.most + 5, 'it stays small'",
        "invariants = {'it stays small': lambda rules, state: state <= rules.most + 5}",
    ],
)
def test_check_runs_a_games_invariants_under_the_rules_that_are_asked_for(invariants):
    game = write_game(a=hook(invariants))
    (found,) = findings(game, "--set", "goal=30", "--players", 1)
    assert ("it stays small" in found["message"], found["rules"]) == (True, "goal=30")


def test_check_proves_that_a_game_goes_round_in_circles_even_if_it_may_be_long():
    game = write_game(
        a=hook("max_rounds = 20"),
        b=(ADD, "return 3 + (state + 1) % 2 if state > 2 else state + event.n"),
        c=(">= rules.goal", "== rules.goal"),
    )
    assert "round in circles" in findings(game)[0]["message"]
