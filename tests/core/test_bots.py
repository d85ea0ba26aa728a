from collections import Counter
from random import Random

import pytest

from playing import given, simulate, start, walk
from sitting import sit, write_game
from takeback.core import Choose, Refused
from takeback.core.bots.names import make_bot, read_bot
from takeback.core.contract.codec import kind_of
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
                    picked.append(LiveGame(session).bot_turn().think(lambda: False))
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
