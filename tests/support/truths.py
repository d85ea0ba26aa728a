"""Small games whose truth is known by arithmetic. Each sets a trap for one statistic."""

from sitting import write_game

HEAD = """
from typing import Annotated
from takeback.core import *

class Knob(Rules):
    knob: Annotated[int, Option("What the game makes of it", 0, 10000)] = 0

class Rolled(Event):
    face: int

class Say(Event):
    word: str

def reduce(rules, state, event):
    return (*state, getattr(event, "face", None) or event.word)

def says(seat, *words):
    return Choose(seat, [Say(word) for word in words])

def setup(rules, players):
    return ()

def first(rules, view, choice, rng):
    return choice.moves[0]

bots = {"ann": first, "bob": first, "last": lambda rules, view, choice, rng: choice.moves[-1]}
"""

GAMES = {
    # Seat 1 wins on 11 to 20. The lowest `knob` faces, on which it would lose, never end.
    "stalling": """
max_rounds = 5
def prompt(rules, state):
    if not state:
        return roll("fate", Rolled, 20)
    return says(1, "wait") if state[0] <= rules.knob else Over("won", [1 if state[0] > 10 else 2])
""",
    # The seat after the one that gives wins. With one giver among three, the others are equal.
    "passing": """
players = 3
def prompt(rules, state):
    if len(state) < 3:
        return says(len(state) + 1, "keep", "give")
    return Over("given", [(state.index("give") + 1) % 3 + 1] if "give" in state else [])
""",
    # Gold is 5, and `knob` more in one game of 200. The die's mean is 100.5.
    "lottery": """
def prompt(rules, state):
    return Over("drawn") if state else roll("ticket", Rolled, 200)
def measures(rules, state):
    return {"gold": 5 + rules.knob * (state[0] == 7), "die": state[0], "odd": state[0] % 2}
""",
    # One die sets the length, 2 to 12 moves, and whether all are `left`: on 4 to 6, so 30 of 42.
    "habit": """
def prompt(rules, state):
    if not state:
        return roll("mood", Rolled)
    return says(1, "left", "right") if len(state) <= 2 * state[0] else Over("done", [1])
bots = {"sensible": lambda rules, view, choice, rng: choice.moves[view[0] < 4]}
""",
    # Each seat rolls a die, and the highest win: alone in 15 of 36, and together in 6.
    "rolling": """
def prompt(rules, state):
    if len(state) < 2:
        return roll(f"seat {len(state)}", Rolled)
    ours = state[0] + rules.knob, state[1]
    return Over("rolled", [seat for seat in (1, 2) if ours[seat - 1] == max(ours)], ours)
""",
    # Seats 1 and 3 win if both keep; else seats 2 and 4 do.
    "partners": """
players = 4
def teams(rules, players):
    return [(1, 3), (2, 4)]
def prompt(rules, state):
    if len(state) < 4:
        return says(len(state) + 1, "keep", "give")
    return Over("done", [1, 3] if state[0] == state[2] == "keep" else [2, 4])
""",
}


def truth(name):
    return write_game(HEAD + GAMES[name], name)
