"""Games on the kit against OpenSpiel's, move for move on the same deals."""

from random import Random

import pytest

from playing import play, start
from sitting import ROOT
from takeback.core import Over
from takeback.core.contract.codec import about

pytestmark = pytest.mark.soak

GAMES = 500
CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
"""By OpenSpiel's numbers."""


def ours(name, players=None, **options):
    return start(str(ROOT / f"tests/support/classics/{name}.py"), players, **options)


def theirs(name, **parameters):
    import pyspiel

    return pyspiel.load_game(name, parameters).new_initial_state()


def by_luck(state, rng):
    state.apply_action(action := rng.choice(state.legal_actions()))
    return action


def same_move(state, position, actions, rng):
    """Both offer the same to the same seat. `actions` has each of our moves by its number there."""
    assert position.prompt.seat == state.current_player() + 1
    assert sorted(actions) == state.legal_actions()
    return play(position, actions[by_luck(state, rng)])


@pytest.mark.parametrize("passing", range(4))
def test_hearts(passing):
    moon_shots = 0
    for seed in range(GAMES):
        rng, state = Random(seed), theirs("hearts")
        state.apply_action(passing)
        dealt = [CARDS[by_luck(state, rng)] for _ in CARDS]
        position = play(
            ours("hearts", passing=passing), *(c for n in range(4) for c in dealt[n::4])
        )
        passes = [(state.legal_actions(), by_luck(state, rng)) for _ in range(12 * bool(passing))]
        for n in sorted(range(len(passes)), key=lambda n: n % 3):  # Ours are chosen at once.
            moves = {CARDS.index(move.choice): move for move in position.prompt.moves}
            assert sorted(moves) == passes[n][0]
            position = play(position, moves[passes[n][1]])
        while not state.is_terminal():
            moves = {CARDS.index(move.choice): move for move in position.prompt.moves}
            position = same_move(state, position, moves, rng)
        assert [26 - score for score in position.prompt.scores] == state.returns()
        moon_shots += sum(position.prompt.scores) == 3 * 26
    assert moon_shots


@pytest.mark.parametrize("players", [2, 3, 5])
def test_crazy_eights(players):
    # There a number card costs its place in the pack plus 2, and not its rank.
    penalties = {f"cards.{c}.penalty": n + 2 for n, c in enumerate(CARDS) if c[0] in "2345679T"}
    numbers = {name: n for n, name in enumerate([*CARDS, "take", "Pass", *"CDHS"])}
    blocked = 0
    for seed in range(GAMES):
        rng, state = Random(seed), theirs("crazy_eights", players=players)
        state.apply_action(state.legal_actions()[-1])  # The last seat deals.
        dealt = [CARDS[by_luck(state, rng)] for _ in range(players * (7 if players == 2 else 5))]
        position = ours("crazy_eights", players, **penalties)
        position = play(position, *(card for n in range(players) for card in dealt[n::players]))
        while not state.is_terminal():
            if state.is_chance_node():
                position = play(position, CARDS[by_luck(state, rng)])
            else:
                moves = {
                    numbers[about(m).subject or about(m).verb]: m for m in position.prompt.moves
                }
                position = same_move(state, position, moves, rng)
        assert [-score for score in position.prompt.scores] == state.returns()
        blocked += position.prompt.ending == "blocked"
    print(f"{blocked} of {GAMES} games were blocked")


@pytest.mark.parametrize("dice", [1, 2, 5])
def test_liars_dice(dice):
    def number(move):
        bid = getattr(move, "choice", (2 * dice + 1, 1))
        return 6 * (bid[0] - 1) + bid[1] - 1

    for seed in range(GAMES):
        rng, state = Random(seed), theirs("liars_dice", numdice=dice)
        faces = [by_luck(state, rng) + 1 for _ in range(2 * dice)]
        position = play(ours("liars_dice", dice=dice), *faces)
        while not state.is_terminal():
            position = same_move(
                state, position, {number(m): m for m in position.prompt.moves}, rng
            )
        assert position.prompt == Over("called", (state.returns().index(1) + 1,))
