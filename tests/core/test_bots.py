from collections import Counter
from random import Random

import pytest

from playing import given, simulate, start, walk
from running import takeback
from sitting import sit, write_game
from takeback.core import Choose, Over, Refused
from takeback.core.bots.names import make_bot, read_bot
from takeback.core.contract.codec import kind_of
from takeback.core.engine.payoffs import Payoffs
from takeback.core.loading import library
from takeback.core.table.live import LiveGame

COIN = """
    from takeback.core import *

    players = 1

    class Call(Event):
        side: int

    class Fell(Event):
        side: int

    def setup(rules, players):
        return ()

    def prompt(rules, state):
        if len(state) == 2:
            return Over("tossed", [1] if state[0] == state[1] else [])
        return roll("toss", Fell, 2) if state else Choose(1, [Call(1), Call(2)])

    def reduce(rules, state, event):
        return (*state, event.side)
"""


def test_search_cannot_see_the_coming_dice(folder):
    game, wins = write_game(COIN), 0
    for seed in range(100):
        session = sit(folder, game, ["bot:search:40"], seed)
        LiveGame(session).run_bots()
        wins += len(session.position.prompt.winners)
        session.close()
    assert 33 <= wins <= 67  # Over three standard deviations either side of 50; a peek gives 100.


def test_search_moves_alike_in_states_that_differ_only_in_others_secrets(folder):
    session, tried = sit(folder, "survivalist", ["bot:search:8"] * 2, seed=3), 0
    for position in walk(session.position, "sensible"):
        choice = position.prompt
        if isinstance(choice, Choose) and len(choice.moves) > 1 and tried < 3:
            twin = position.game.imagine(
                position.rules, position.view(choice.seat), choice.seat, Random(1)
            )
            if twin != position.state:
                tried += 1
                picked = []
                for each in (position, given(position, twin)):
                    session.moments[session.node.id] = type(session.moments[0])(None, each)
                    picked.append(LiveGame(session).bots.turn().think(lambda: False))
                assert picked[0] == picked[1]
    assert tried == 3


@pytest.mark.parametrize("games", [5, pytest.param(200, marks=pytest.mark.soak)])
def test_search_never_loses_tic_tac_toe_to_random(games):
    for seat, bots in ((1, ["search:2000", "random"]), (2, ["random", "search:2000"])):
        ends = Counter(
            tuple(over.winners) for over, _ in simulate(start("tic-tac-toe"), bots, games)
        )
        print(f"\nsearch:2000 as seat {seat}: {ends[seat,]} won, {ends[()]} drawn of {games}")
        assert ends[3 - seat,] == 0
        assert ends[seat,] > games / 2


def test_search_beats_random_at_pig_and_repeats():
    position, bots = start("pig", target=30), ["random", "search:30"]
    first, second = ([p.events for _, p in simulate(position, bots, 3)] for _ in range(2))
    assert first == second
    assert sum(2 in over.winners for over, _ in simulate(position, bots, 100)) > 58


def test_a_denied_bot_never_makes_that_kind_of_move():
    def kinds(bot):
        games = simulate(start("dark-winter"), [bot] * 4, 20)
        return {kind_of(event) for _, playout in games for event in playout.events}

    for bot in ("random", "sensible"):
        assert "explore" in kinds(bot)
        assert "explore" not in kinds(f"{bot}:no-explore")


def test_bots_names_are_read_as_people_type_them():
    pig = library.load("pig")
    assert str(read_bot(pig, "Bot:Hold At_20")) == "hold-at-20"
    assert str(read_bot(pig, "SEARCH:random:50:No-Hold")) == "search:50:random:no-hold"
    for typed, said in {
        "serch": "'search'",
        "search:0": "1 to",
        "random:9": "only",
        "random:no-hld": "'hold'",
    }.items():
        with pytest.raises(Refused, match=said):
            make_bot(pig, 2, typed)


def first_moves(game, bot="search", count=20, **options):
    position = start(str(game), **options)
    decide = make_bot(position.game, position.players, bot)
    return Counter(
        decide(position.rules, position.view(1), position.prompt, Random(n)).word
        for n in range(count)
    )


WORDS = """
    from takeback.core import *

    class Say(Event):
        word: str

    class Fell(Event):
        side: int

    def setup(rules, players):
        return ()

    def reduce(rules, state, event):
        return (*state, getattr(event, "side", None) or event.word)

    def says(seat, *words):
        return Choose(seat, [Say(word) for word in words])
"""


def test_search_knows_that_a_rival_cannot_see_its_secret_move():
    # A hiding place is found one time in three; the coin is lost one time in two.
    game = write_game(
        WORDS
        + """
    def prompt(rules, state):
        if len(state) == 2:
            return Over("done", [state[1] if state[0] == "coin" else 1 + (state[0] == state[1])])
        if state:
            return roll("coin", Fell, 2) if state[0] == "coin" else says(2, *"abc")
        return says(1, "coin", *"abc")

    def view(rules, state, seat):
        return ("?",) if seat != 1 and len(state) == 1 and state[0] != "coin" else state

    def seen(rules, state, event, seat):
        return Say("?") if seat != 1 and not state and event.word != "coin" else event

    def imagine(rules, view, seat, rng):
        return (rng.choice("abc"),) if view == ("?",) else view
    """
    )
    assert first_moves(game)["coin"] == 0


@pytest.mark.parametrize("plies", [1, 2])
def test_search_finds_the_one_win_among_many_moves(plies):
    game = write_game(
        WORDS
        + f"""
    def prompt(rules, state):
        if len(state) == {plies}:
            return Over("done", [1 if state[0] == "77" else 2])
        return says(2, "ok") if state else says(1, *map(str, range(300)))
    """
    )
    assert first_moves(game, count=5) == {"77": 5}


@pytest.mark.parametrize("tie", ["[1, 2]", "[]"])
def test_search_prefers_a_sole_win_to_a_tie_and_a_tie_to_a_loss(tie):
    source = (
        WORDS
        + f"""
    def prompt(rules, state):
        if len(state) < 2:
            return says(2, "ok") if state else says(1, "lose", "tie", "win")
        return Over("done", {{"lose": [2], "tie": {tie}, "win": [1]}}[state[0]])
    """
    )
    assert first_moves(write_game(source)) == {"win": 20}
    assert first_moves(write_game(source, a=('"tie", "win")', '"tie")'))) == {"tie": 20}


def test_a_game_can_say_that_the_lowest_score_wins_and_check_notices_if_it_does_not():
    source = (
        WORDS.replace("class Fell(Event)", "class Unused")
        + """
    score_unit = "strokes"

    def prompt(rules, state):
        if not state:
            return says(1, "putt", "blunder")
        return Over("done", [1 if len(state[0]) < 5 else 2], [len(state[0]), 5])
    """
    )
    assert "low_score_wins = True" in takeback("check", write_game(source), "-n", 10, code=1).out
    golf = write_game(source + "\n    low_score_wins = True")
    takeback("check", golf, "-n", 10)
    assert first_moves(golf) == {"putt": 20}


@pytest.mark.parametrize(
    ("players", "teams", "winners", "payoffs"),
    [
        (2, "", [1], [1, 0]),
        (2, "", [], [0.5, 0.5]),
        (4, "", [], [0.25] * 4),
        (3, "no_winner = 0", [], [0, 0, 0]),
        (2, "no_winner = 0.4", [], [0.4, 0.4]),
        (3, "shared_win = 1", [], [0, 0, 0]),
        (3, "", [1, 3], [0.5, 0, 0.5]),
        (3, "shared_win = 1", [1, 3], [1, 0, 1]),
        (4, "teams = [(1, 3), (2, 4)]", [1, 3], [1, 0, 1, 0]),
        (2, "teams = [(1, 2)]", [], [0, 0]),
    ],
)
def test_what_an_ending_is_worth(players, teams, winners, payoffs):
    game = library.load(str(write_game(a=("players = 1", f"players = {players}\n{teams}"))))
    assert Payoffs(game, game.preset(), players).of(Over("done", winners), None) == payoffs


def test_search_takes_a_draw_among_four_rather_than_lose():
    source = """
    from takeback.core import *

    players = 4

    class End(Event):
        how: str

    def setup(rules, players):
        return ""

    def prompt(rules, state):
        if state:
            return Over("draw") if state == "even" else Over("won", [2])
        return Choose(1, [End("badly"), End("even")])

    def reduce(rules, state, event):
        return event.how
    """
    run = takeback("simulate", write_game(source), "--bots", "search:20", "-n", 40, "--json")
    assert run.json["endings"] == {"draw": 40}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def teams(rules, players): return 1 / 0", "in teams: ZeroDivisionError"),
        ("def teams(rules, players): return ['red', 'blue']", "each of the 2 seats needs one team"),
        ("def teams(state): return []", r"a function teams\(rules, players\)"),
        ("def prices(rules): return rules.tank", "in prices: AttributeError"),
        ("def prices(rules): return {'tank': 5}", "must name an option that is a number"),
        ("def features(): pass", r"a function features\(rules, view, seat\)"),
    ],
)
def test_a_fault_in_teams_prices_or_features_is_named_with_its_line(code, message):
    path = write_game(a=("players = 1", f"players = 2\n{code}"))
    line = path.read_text().split("\n").index(code) + 1
    with pytest.raises(Refused, match=f"{path.name}, line {line}.*{message}"):
        game = library.load(str(path))
        game.teams(game.preset(), 2)
        game.prices(game.preset())
