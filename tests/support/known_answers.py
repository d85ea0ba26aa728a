"""How exploitable a trained bot is, as OpenSpiel works it out for its own version of the game."""

from functools import cache
from random import Random

from playing import play, start
from sitting import ROOT
from takeback.core import Chance, Choose, Event
from takeback.core.contract.codec import kind_of

GOOFSPIEL = "turn_based_simultaneous_game(game=goofspiel(num_cards=4,points_order=random))"


def _bid(move):
    count, face = getattr(move, "choice", (3, 1))
    return 6 * (count - 1) + face - 1


GAMES = {  # Its name there; our face for each outcome of luck there; the number there of our move.
    "leduc": (
        "leduc_poker(suit_isomorphism=True)",
        "JQK",
        lambda m: ["fold", "call", "bet"].index(kind_of(m)),
    ),
    "liars_dice": ("liars_dice", range(1, 7), _bid),
    "goofspiel": (GOOFSPIEL, [f"No. {n}" for n in range(1, 5)], lambda m: int(m.choice[-1]) - 1),
}


def path_of(name):
    return str(ROOT / f"tests/support/classics/{name}.py")


def share_of_random(name, policy):
    """Its exploitability, as a share of random play's."""
    import pyspiel

    there, faces, number = GAMES[name]
    game, rng, table = pyspiel.load_game(there), Random(0), {}

    @cache
    def position_after(history):
        if not history:
            return start(path_of(name))
        position = position_after(history[:-1])
        if isinstance(position.prompt, Chance):
            return play(position, faces[history[-1]])
        assert isinstance(position.prompt, Choose)
        return play(position, next(m for m in position.prompt.moves if number(m) == history[-1]))

    def visit(state):
        if state.current_player() >= 0 and (known := state.information_state_string()) not in table:
            position = position_after(tuple(state.history()))
            choice = position.prompt
            assert sorted(map(number, choice.moves)) == state.legal_actions()
            seen = policy.consider(position.rules, position.view(choice.seat), choice, rng)
            odds = [1] if isinstance(seen, Event) else policy.odds(seen)
            table[known] = [
                (number(m), p / sum(odds)) for m, p in zip(choice.moves, odds, strict=True)
            ]
        for action in state.legal_actions():
            visit(state.child(action))

    visit(game.new_initial_state())
    uniform = {known: [(a, 1 / len(odds)) for a, _ in odds] for known, odds in table.items()}
    return pyspiel.exploitability(game, table) / pyspiel.exploitability(game, uniform)
