"""The learner's settings. They are the same for every game."""

import math

FIRST_LAYER = 128
SECOND_LAYER = 64
QUERY = 48

SURVEY_SECONDS = 2.0
DECISIONS = 8000
"""To one update, from all workers together."""
LONGEST_TASK = 4.0
"""Seconds. In a slow game an update has fewer decisions."""

# Whom it plays against, as shares of its decisions. The rest are against itself as it is now.
AGAINST_EARLIER = 0.2
AGAINST_GAMES_BOTS = 0.3
EARLIER_KEPT = 8

# Proximal policy optimisation (Schulman and others, 2017).
EPOCHS = 2
MINIBATCH = 512
LEARNING_RATE = 1e-3
LAST_RATE = 0.1
"""The rate falls in a straight line to this share of itself."""
FULL_EVIDENCE = 500
"""A long game gives many decisions but few outcomes. With fewer than this, steps are smaller."""
CLIP = 0.2
TRACE = 0.9
"""Lambda, of generalised advantage estimation."""
PATIENCE = 2.0
"""A game that takes more than so many times the usual length pays that much less. Otherwise it
learns to stall, and long games leave it few to learn from."""
MARGIN = 0.5
"""At first this share of a payoff is the lead in the standings, which tells a narrow loss from a
rout. Playing for a lead is not playing to win, so that share falls in a straight line to nothing."""
MARGIN_ENDS = 0.3
"""After this share of the training."""
VALUE_WEIGHT = 1.0
ENTROPY = 0.02
"""What it would give up, in spreads of the payoff and over a seat's whole game, to keep its play
varied. That is what makes it mix where there are secrets. It starts at six times this."""
WEIGHT_DECAY = 0.02
AVERAGING = 0.05
"""The bot that is kept is a running average of the weights over about this share of the updates so
far, which smooths their wobble."""
MORE_AVERAGING = 0.2
"""Where it mixes its play and has many games. There it circles round the best mix, so the average
must take in whole circles."""

CHECKS = 12
"""How often its strength is measured."""
CHECK_SHARE = 0.06
FINAL_SHARE = 0.03
"""Of the time: for all those checks, and for measuring the bot that is kept."""
FEWEST_TO_JUDGE = 30
"""Games. With fewer, a run of luck would pass for one bot's being stronger than another."""

# With few games to learn from, noise leads it astray, so it is wary: it stays near its adviser. With
# many, that would only keep it from trying things.
FEW_GAMES = 50_000
MANY_GAMES = 150_000
CAUTION = 2.0
"""When wary, the price of straying: so many spreads of an advantage, over the root of the outcomes seen."""
WARY_TRACE = 0.95
"""When wary, it also leans less on its own values, or it would play for their errors."""


def wariness(games: float) -> float:
    """From 1 down to 0, for a training that will see so many games in all."""
    games = max(FEW_GAMES, min(games, MANY_GAMES))
    return math.log(MANY_GAMES / games) / math.log(MANY_GAMES / FEW_GAMES)
