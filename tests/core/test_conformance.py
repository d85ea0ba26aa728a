"""Every game passes the suite, and each of its checks catches a game that is broken in that way."""

import ast
from pathlib import Path

import pytest

from running import takeback
from sitting import ALL, FIVE, ROOT, play_on, sit, write_game
from takeback.analytics.db import archive
from takeback.core.check import conformance
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.loading import library
from takeback.core.session import narration

CARDS = """
    from takeback.core import *

    class Dealt(Event):
        card: int | None

    class Guess(Event):
        card: int

    class State(Frozen):
        card: int | None = None
        dealt: bool = False
        guess: int = 0

    def setup(rules, players):
        return State()

    def prompt(rules, state):
        if not state.dealt:
            return draw("deal", Dealt, [1, 2, 3], seat=1)
        if not state.guess:
            return Choose(2, [Guess(n) for n in (1, 2, 3)])
        return Over("shown", [2 if state.guess == state.card else 1])

    def reduce(rules, state, event):
        if isinstance(event, Dealt):
            return State(event.card, True)
        return replace(state, guess=event.card)

    def view(rules, state, seat):
        return state if seat == 1 else replace(state, card=None)

    def seen(rules, state, event, seat):
        return Dealt(None) if isinstance(event, Dealt) and seat != 1 else event

    def imagine(rules, view, seat, rng):
        return replace(view, card=view.card or rng.randint(1, 3)) if view.dealt else view
"""

ADD = "return state + event.n"
BROKEN = {
    "no move": ("no-move", {"a": ("range(1, rules.most + 1)", "range(1, 3 * (state != 3))")}),
    "never ends": ("never-ends", {"a": (ADD, "return (state + event.n) % 3")}),
    "mutates": (
        "mutation",
        {
            "a": ("return 0", "return [0]"),
            "b": ("state >=", "state[0] >="),
            "c": (ADD, "state[0] += event.n; return state"),
        },
    ),
    "rolls its own dice": (
        "impure",
        {"a": (ADD, "import random; return state + random.randint(1, 2)")},
    ),
    "rolls private dice": (
        "impure",
        {"a": (ADD, "import random; return state + random.SystemRandom().random()")},
    ),
    "never offers a move": (
        "never-offered",
        {"a": ("def setup", "class Pass(Event): pass\ndef setup")},
    ),
    "raises": ("error", {"a": (ADD, "return state + event.n + 0 // (state - 3)")}),
    "forgets to return": ("error", {"a": (ADD, "state + event.n")}),
    "has a bot with its own dice": (
        "impure",
        {
            "a": (
                "players = 1",
                "import random\nplayers = 1\nbots = {'b': lambda r, v, c, _: random.choice(c.moves)}",
            )
        },
    ),
    "names its winner bare": ("error", {"a": ("[1])", "1)")}),
    "cannot be stored": ("encoding", {"a": ("n: int", "n: str")}),
    "draws a number": ("panel", {"a": ('f"total={view};"', "view")}),
    "offers a move twice": ("legality", {"a": ("[Add(n) for", "[Add(1) for")}),
}
LEAKS = {
    "in the log": ("leak", ("return Dealt(None) if", "return event if")),
    "in the view": ("leak", ("state if seat == 1 else replace(state, card=None)", "state")),
    "in the moves": ("leak", ("for n in (1, 2, 3)]", "for n in (1, 2, 3) if n >= state.card]")),
    "by imagining": ("imagine", ("card=view.card or rng", "card=rng")),
}


@pytest.mark.parametrize("game_id", ALL)
def test_every_game_conforms_under_every_preset_and_player_count(game_id):
    game = library.load(game_id)
    tables = max(1, len(game.presets)) * len(game.players)
    verdict = conformance.check(game, games=tables + 2, thorough=False)
    assert [finding.message for finding in verdict.findings] == []
    assert verdict.events > 0


@pytest.mark.soak
@pytest.mark.parametrize("game_id", FIVE)
def test_check_finds_nothing_and_two_thousand_random_games_run(game_id):
    print("\n" + takeback("check", game_id).out, end="")
    endings = takeback(
        "simulate", game_id, "-n", 2000, "--bots", "random", "--no-store", "--json"
    ).json["endings"]
    print(endings)
    assert "crashed" not in endings


@pytest.mark.parametrize("flaw", BROKEN)
def test_check_finds_a_game_that(folder, flaw):
    check, swaps = BROKEN[flaw]
    findings = takeback("check", write_game(**swaps), "-n", 6, "--json", code=1).json["findings"]
    assert check in [finding["check"] for finding in findings]
    opened = archive.open_session(folder, findings[0]["log"])
    assert opened.game.id == "counter"


def test_a_finding_comes_with_the_shortest_way_there_and_the_line(folder):
    game = write_game(**BROKEN["raises"][1])
    (finding,) = takeback("check", game, "--json", code=1).json["findings"]
    assert f"{game}, line 23, in reduce: ZeroDivisionError" in finding["message"]
    opened = archive.open_session(folder, finding["log"])
    assert opened.position.state == 3
    assert opened.node.step <= 2  # 3 is 1 + 2.


@pytest.mark.parametrize("leak", LEAKS)
def test_check_finds_a_secret_that_leaks(leak):
    check, swap = LEAKS[leak]
    findings = takeback("check", write_game(CARDS, a=swap), "--json", code=1).json["findings"]
    assert check in [finding["check"] for finding in findings]


def test_check_points_out_a_name_that_looks_like_a_slip():
    game = write_game(a=("def panels", "def panel"))
    assert "`panel` is ignored. Did you mean `panels`?" in takeback("check", game, "-n", 2).err


def test_the_unbroken_games_pass():
    for game in (write_game(), write_game(CARDS, "cards")):
        assert "no fault found" in takeback("check", game, "-n", 30).out


@pytest.mark.parametrize("game_id", FIVE)
def test_golden_playthrough(folder, snapshot, game_id):
    seats = ["Ann", "Bob", "Cy", "Di"][: library.load(game_id).default_players]
    session = play_on(sit(folder, game_id, seats, seed=4))
    told = [
        f"{narration.when(session, node)}: {text}"
        for node, text in narration.passages(session, session.cursor.line, ALL_SEEING)
    ]
    snapshot.snapshot_dir = ROOT / "tests/core/golden"
    snapshot.assert_match(
        "\n".join([*told, narration.line_result(session, session.node), ""]).encode(),
        f"{game_id}.txt",
    )


def sources(*folders):
    return [
        path
        for folder in folders
        for path in (ROOT / folder).rglob("*.*")
        if path.suffix in (".py", ".sql", ".tcss")
    ]


def test_games_use_only_the_contract_that_outside_games_get():
    for path in sources("core/games", "core/examples"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert (
                    node.level == 1
                    or node.module == "takeback.core"
                    or "takeback" not in node.module
                ), path


def test_nothing_outside_a_games_folder_knows_its_name():
    names = ["dark winter", "survivalist", "m.a.d", "no mask", "weather or not"]
    for path in sources("events", "core", "analytics", "tui"):
        text = path.read_text("utf-8").lower().replace("-", " ").replace("_", " ")
        assert Path("core/games") in path.relative_to(ROOT).parents or not any(
            n in text for n in names
        ), path
