"""A worker's task: play a range of a job's games, count what happened, and make their rows."""

import time
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from itertools import pairwise, takewhile
from random import Random
from typing import Any

import msgspec

from takeback.analytics.simulation.game_rows import Closing, GameRows
from takeback.analytics.simulation.jobs import Batch, Destination, GameSummary, Job
from takeback.analytics.simulation.uptake import Uptake
from takeback.core.bots.names import make_bot
from takeback.core.contract import codec
from takeback.core.contract.errors import GAME_FAILURES, EndlessLoopError, located
from takeback.core.contract.prompts import Chance, Choose, Event, Over
from takeback.core.engine.figures import outcome_of, round_figures
from takeback.core.engine.in_step import in_step
from takeback.core.engine.playout import Playout
from takeback.core.engine.stepping import MAX_EVENTS
from takeback.events.collector import uncollected
from takeback.events.errors import Refused
from takeback.events.records import CRASHED, Outcome

COURSE_GAMES = 1000
"""The first so many of a run are enough to tell the course of a game."""
_encoder = msgspec.msgpack.Encoder(enc_hook=repr)


@uncollected()
def play_batch(
    job: Job,
    indices: range,
    destination: Destination | None,
    stopped: Callable[[], bool] = lambda: False,
) -> Batch:
    """A game that is under way when `stopped()` is dropped; those before it are returned."""
    began = time.perf_counter()
    game = job.load()
    rules, players, seatings = job.typed_rules, len(job.bots), job.seatings
    bots = {name: make_bot(game, players, name, stopped, job.trained) for name in job.bots}
    seated = cache(lambda turn: [bots[name] for name in seatings[turn]])
    batch, rows = Batch(), GameRows(game, job, destination) if destination else None
    uptake = Uptake()
    kinds: set[type[Event]] = set()

    def play(index: int) -> tuple[int, Playout, Random, Any]:
        seed, playout = job.seed_of(index), Playout(game, rules, players, None)
        rng = Random(seed)
        try:
            playout.state = game.setup(rules, players)
            return (
                index,
                playout,
                rng,
                playout.run(seated(index % len(seatings)), seed, rng, job.max_rounds),
            )
        except GAME_FAILURES as error:
            return index, playout, rng, error

    for index, playout, rng, over in in_step(play, takewhile(lambda _: not stopped(), indices)):
        turn, seed = index % len(seatings), job.seed_of(index)
        try:
            if isinstance(over, BaseException):
                raise over
            summary = _summary(index, playout, over)
            if rows:
                rows.add(summary, seed, turn, playout, _closings(playout))
            uptake.add(seatings[turn], playout)
            if index < COURSE_GAMES:
                batch.course.add(playout, over)
        except GAME_FAILURES as error:
            fault = error if isinstance(error, Refused) else located(error, game.home)
            if isinstance(fault, EndlessLoopError):
                batch.stuck = f"{fault} That was in the game with seed {seed}."
                break
            summary = GameSummary(index, Outcome(CRASHED), playout.round, error=str(fault))
            if rows:
                rows.add_crashed(summary, seed, turn, playout)
        if stopped():
            break
        batch.certain = batch.certain and _is_certain(playout, seed, rng)
        batch.games.append(summary)
        batch.events += len(playout.events)
        kinds.update(map(type, playout.events))
        if rows:
            rows.commit()
    batch.kinds = set(map(codec.kind_of, kinds | uptake.kinds))
    batch.uptake = uptake.counts()
    batch.blocks = rows.blocks(batch) if rows else []
    batch.seconds = time.perf_counter() - began
    return batch


def crashed_batch(job: Job, index: int, destination: Destination | None) -> Batch:
    """The batch of a game that takes its worker down with it."""
    played = GameSummary(
        index, Outcome(CRASHED), 0, error="The process that played it stopped unexpectedly."
    )
    batch = Batch([played], certain=False)
    if destination:
        game = job.load()
        rows = GameRows(game, job, destination)
        empty = Playout(game, game.rules(), len(job.bots), None)
        rows.add_crashed(played, job.seed_of(index), index % len(job.seatings), empty)
        rows.commit()
        batch.blocks = rows.blocks(batch)
    return batch


def _summary(index: int, playout: Playout, over: Over | None) -> GameSummary:
    game, events = playout.game, playout.events
    outcome = outcome_of(game, playout.rules, playout.players, playout.state, over)
    changes, comeback = _race(playout, outcome) if game.standings else (None, None)
    fingerprint = int.from_bytes(blake2b(_encoder.encode(events), digest_size=7).digest())
    too_many = over is None and len(events) >= MAX_EVENTS
    return GameSummary(
        index, outcome, playout.round, changes, comeback, None, fingerprint, too_many
    )


def _round_ends(playout: Playout) -> list[tuple[int, Any]]:
    ends = [(number, state) for number, _, state in playout.ends]
    if playout.events and (not ends or playout.ends[-1][1] < len(playout.events)):
        ends.append((playout.round, playout.state))
    return ends


def _closings(playout: Playout) -> list[Closing]:
    game, rules, players = playout.game, playout.rules, playout.players
    if not (game.standings or game.figures):
        return []
    return [(n, round_figures(game, rules, players, state)) for n, state in _round_ends(playout)]


def _race(playout: Playout, outcome: Outcome) -> tuple[int | None, bool | None]:
    """How often the sole lead changed hands, and whether a winner was behind at half time."""
    standings = playout.game.standings
    assert standings is not None
    tables = [list(standings(playout.rules, state)) for n, state in _round_ends(playout) if n]
    if not tables or not tables[0]:
        return None, None
    teams = playout.game.teams(playout.rules, playout.players)
    sides = (
        [[max(t[seat - 1] for seat in team) for team in teams] for t in tables] if teams else tables
    )
    leaders = [table.index(max(table)) for table in sides if table.count(max(table)) == 1]
    half = tables[(len(tables) - 1) // 2]
    behind = all(half[seat - 1] < max(half) for seat in outcome.winners)
    return sum(a != b for a, b in pairwise(leaders)), behind if outcome.winners else None


def _is_certain(playout: Playout, seed: int, rng: Random) -> bool:
    """Whether any seed would have given this game."""
    if any(isinstance(p, Chance) and len(p.outcomes) > 1 for p in playout.prompts):
        return False
    choices = any(isinstance(p, Choose) and (len(p.moves) > 1 or p.forms) for p in playout.prompts)
    return not choices or rng.getstate() == Random(seed).getstate()
