"""The example `deck-builder` against the same game on the plain contract, in random play."""

import time
from pathlib import Path
from random import Random

from takeback.core.engine.playout import Playout
from takeback.core.engine.uniform import uniform
from takeback.core.loading import library

GAMES = 100


def pace(game):
    rules, events, began = game.preset(), 0, time.process_time()
    for seed in range(GAMES):
        playout = Playout(game, rules, 2, game.setup(rules, 2))
        playout.run([uniform] * 2, seed, Random(seed), game.max_rounds)
        events += len(playout.events)
    return events / (time.process_time() - began), events / GAMES


def run(place, report):
    games = (
        library.load("deck-builder"),
        library.load(str(Path(__file__).with_name("plain_market.py"))),
    )
    rounds = [[pace(game) for game in games] for _ in range(7)]
    kit, plain = (max(each) for each in zip(*rounds, strict=True))
    for name, (speed, length) in (("on the kit", kit), ("on the plain contract", plain)):
        report(f"{name}, with {length:.0f} events a game: events a second", speed)
    report("the kit against the plain contract", kit[0] / plain[0], "times", at_least=0.667)
