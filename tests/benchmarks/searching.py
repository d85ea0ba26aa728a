"""`search` against OpenSpiel's Python MCTS at Connect Four, with the same time for a move.

Theirs searches their C++ game, with one random playout to a leaf; ours searches the game below.
"""

import time
from random import Random

import numpy as np

from takeback.analytics.statistics import stats
from takeback.core.bots.names import make_bot
from takeback.core.contract.prompts import Choose
from takeback.core.loading import library

GAMES = 60
SIMULATIONS = 200

CONNECT_FOUR = """
from takeback.core import Choose, Event, Over

class Drop(Event):
    column: int

DROPS = [Drop(column) for column in range(7)]

def setup(rules, players):
    return 0, 0, 1, tuple(DROPS), False  # Bit boards of the mover and of all, seven bits a column.

def prompt(rules, state):
    _, _, seat, moves, won = state
    return Over("four", [3 - seat]) if won else Choose(seat, moves) if moves else Over("draw")

def reduce(rules, state, event):
    mine, both, seat, moves, _ = state
    after = both | both + (1 << 7 * event.column)
    mine |= after ^ both
    won = any((pairs := mine & mine >> step) & pairs >> 2 * step for step in (1, 6, 7, 8))
    if after >> 7 * event.column + 5 & 1:
        moves = tuple(move for move in moves if move != event)
    return after ^ mine, after, 3 - seat, moves, won
"""


def run(place, report):
    import pyspiel
    from open_spiel.python.algorithms import mcts

    (path := place / "connect_four.py").write_text(CONNECT_FOUR)
    game, theirs = library.load(str(path)), pyspiel.load_game("connect_four")
    rules, rng, dice = game.preset(), Random(0), np.random.RandomState(0)
    rival = mcts.MCTSBot(
        theirs, 2, SIMULATIONS, mcts.RandomRolloutEvaluator(1, dice), random_state=dice
    )
    iterations, results = SIMULATIONS, []
    spent, moved = [0.0, 0.0], [0, 0]
    for number in range(GAMES):
        state, mirror, bot = (
            game.setup(rules, 2),
            theirs.new_initial_state(),
            make_bot(game, 2, f"search:{iterations}"),
        )
        while isinstance(prompt := game.prompt(rules, state), Choose):
            ours, began = prompt.seat == number % 2 + 1, time.perf_counter()
            column = bot(rules, state, prompt, rng).column if ours else rival.step(mirror)
            spent[ours] += time.perf_counter() - began
            moved[ours] += 1
            state = game.reduce(rules, state, game.events["drop"](column))
            mirror.apply_action(column)
        results.append((mirror.returns()[number % 2] + 1) / 2)
        ratio = spent[1] / moved[1] / (spent[0] / moved[0])
        iterations = max(8, round(iterations / ratio ** (1 if number == 0 else 0.3)))
    score = stats.mean_rate(results)
    report(
        f"time a move, against theirs ({iterations} iterations to {SIMULATIONS})", ratio, "times"
    )
    report(
        f"score in {GAMES} games, a draw a half ({stats.interval(score, True)})",
        100 * score.value,
        "%",
    )
