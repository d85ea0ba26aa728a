"""Random tic-tac-toe in one process, beside OpenSpiel. The best of five interleaved rounds."""

import time
from functools import partial
from random import Random

from sitting import rows
from takeback.analytics.experiments import simulate
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.core.engine.playout import Playout
from takeback.core.engine.uniform import uniform
from takeback.core.loading import library
from takeback.events.folder import Folder
from takeback.events.records import new_id


def peer(name, games):
    import open_spiel.python.games.tic_tac_toe  # noqa: F401 - registers the Python game.
    import pyspiel

    game, random, moves = pyspiel.load_game(name), Random(0).random, 0
    began = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            legal = state.legal_actions()
            state.apply_action(legal[int(random() * len(legal))])
            moves += 1
    return moves / (time.perf_counter() - began)


def ours(games):
    """The loop that simulation and search run, with a seed for each game and its events kept."""
    game, rng, moves = library.load("tic-tac-toe"), Random(), 0
    rules = game.preset()
    began = time.perf_counter()
    for seed in range(games):
        rng.seed(seed)
        playout = Playout(game, rules, 2, game.setup(rules, 2))
        playout.run([uniform, uniform], seed, rng, game.max_rounds)
        moves += len(playout.events)
    return moves / (time.perf_counter() - began)


def stored(place, games):
    """All that `simulate` does but print, until the last event is in a new database."""
    game, folder = library.load("tic-tac-toe"), Folder(place / new_id())
    began = time.perf_counter()
    with Lab(folder, jobs=0) as lab:
        tally = simulate.play(lab, Job.of(game, game.preset()), games, store=True)
        lab.settle()
    seconds = time.perf_counter() - began
    assert rows(folder, "SELECT count(*) FROM events") == [(tally.events,)]
    return tally.events / seconds


def run(place, report):
    runners = [
        partial(peer, "python_tic_tac_toe", 5_000),
        partial(peer, "tic_tac_toe", 50_000),
        partial(ours, 50_000),
        partial(stored, place, 100_000),
    ]
    rounds = [[runner() for runner in runners] for _ in range(5)]
    python, native, kept, in_database = map(max, zip(*rounds, strict=True))
    report("OpenSpiel's Python game", python, "moves/s")
    report("OpenSpiel's C++, from Python", native, "moves/s")
    report("Takeback, events kept", kept, "moves/s")
    report("Takeback, every event stored in DuckDB", in_database, "moves/s")
    report("events kept, against OpenSpiel's Python", kept / python, "times", at_least=5)
    report("events kept, against OpenSpiel's C++", kept / native, "times")
    report("stored, against OpenSpiel's Python", in_database / python, "times", at_least=3)
