"""The learner's settings. They are the same for every game.

Whatever changes in the course of a training goes by the updates and the games so far, and never by
the clock. So a faster machine only gets further along the same way.
"""

import math
from typing import NamedTuple

from takeback.core.bots.learned.network import Training

FIRST_LAYER = 128
SECOND_LAYER = 64
QUERY = 48

SURVEYED = 4000
"""Decisions, in the first look at a game."""
FIRST_DECISIONS = 2000
DECISIONS = 10_000
"""To one update, from all workers together. They grow by 20 each time."""

AGAINST_GAMES_BOTS = 0.3
"""The share of its decisions. The rest are against itself."""

BARRIER = 0.02
"""A reward for the mean logarithm of the moves' odds. Unlike that for entropy, it does not fade for a
move that is shunned, so the bot goes on trying every card now and then."""

# Proximal policy optimisation (Schulman and others, 2017).
EPOCHS = 2
MINIBATCH = 256
LEARNING_RATE = 3e-3
FEW_FACTS = 30
"""Where a view has more, each step moves the network further, so the rate is lower by their root."""
SETTLING = 50
"""Updates. From about here on, the rate and the entropy fall in inverse proportion to their number."""
CLIP = 0.2
TRACE = 0.9
"""Lambda, of generalised advantage estimation."""
LAST_TRACE = 0.4
TRACE_HALVES = 40_000
"""Its values get better with the games, so after so many it is halfway down to that."""
PATIENCE = 2.0
"""A game that takes more than so many times the usual length pays that much less. Otherwise it
learns to stall, and long games leave it few to learn from."""
CUT_OFF = 4.0
"""After so many times the usual rounds, it is not played on."""
MARGIN = 0.9
"""At first this share of a payoff is the lead in the standings, which tells a narrow loss from a
rout. Playing for a lead is not playing to win, so that share fades."""
MARGIN_HALVES = 50_000
"""After so many games."""
ENTROPY = 0.02
"""What it would give up, in spreads of the payoff and over a seat's whole game, to keep its play
varied. That is what makes it mix where there are secrets."""
FIRST_ENTROPY = 0.3
WEIGHT_DECAY = 0.1
AVERAGING = 0.12
"""The bot that is kept is a running average of the weights over about this share of the updates so
far, which smooths their wobble."""

# Where it mixes its play and has many games, it circles round the best mix.
MAGNET = 0.4
"""The price, as for entropy, of straying from that running average. It narrows the circles."""
SAMPLED = 800
"""Decisions of each update, which show how it played then."""
REMEMBERED = 0.75
"""The bot that is kept imitates its play over this share of those updates, the latest."""
FEWEST_SAMPLES, MOST_SAMPLES = 20, 120
IMITATION_RATES = (1e-3, 5e-4, 1e-4)

CHECK_EVERY = 1.4
"""Its strength is measured whenever it has had so many times as many updates as at the last check."""
CHECK_SHARE = 0.06
"""Of the games since the last check."""
FINAL_SHARE = 0.03
"""Of the time, for measuring the bot that is kept."""
FEWEST_TO_JUDGE = 30
"""Games. With fewer, a run of luck would pass for one bot's being stronger than another."""

FEW_GAMES, MANY_GAMES = 20_000, 100_000


class Stage(NamedTuple):
    decisions: int
    rate: float
    entropy: float
    barrier: float
    margin: float
    trace: float
    mixing: float
    """From 0 up to 1, as its games go from few to many."""
    wary: float
    """From 1 down to 0, likewise. So far it is pulled to its adviser's play, and not to even odds."""


def stage(training: Training, updates: int, games: int) -> Stage:
    age, known = updates / SETTLING, max(FEW_GAMES, min(games, MANY_GAMES))
    mixing = math.log(known / FEW_GAMES) / math.log(MANY_GAMES / FEW_GAMES)
    wary = bool(training.adviser) * (1 - mixing)
    margin = MARGIN * bool(training.lead_spread) / (1 + (games / MARGIN_HALVES) ** 2)
    return Stage(
        min(DECISIONS, FIRST_DECISIONS + 20 * updates),
        LEARNING_RATE / min(10, math.hypot(1, age / 1.5)),
        ENTROPY + (FIRST_ENTROPY - ENTROPY) / (1 + age),
        BARRIER * (0.2 + margin) * (1 - wary),
        margin,
        TRACE + (LAST_TRACE - TRACE) * (1 - margin) * games / (games + TRACE_HALVES),
        mixing,
        wary,
    )
