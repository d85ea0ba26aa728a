"""A worker's task: whole games, each with what an audit wants to know of it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

from takeback.analytics.simulation.jobs import Job
from takeback.core.bots.names import make_bot
from takeback.core.contract.codec import move_name
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import Choose, Over
from takeback.core.engine.payoffs import Payoffs
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Progress
from takeback.events.collector import uncollected
from takeback.events.errors import Refused

STAGES = (1 / 6, 1 / 3, 1 / 2, 2 / 3, 5 / 6)
"""Shares of a game's length, at which the leader is noted."""
MOST_GAMES = 4000
"""In one task."""


class Played(Struct, frozen=True, array_like=True):
    index: int
    ending: str | None
    """None if it was cut off."""
    winners: tuple[int, ...]
    payoffs: list[float]
    rounds: int
    events: int
    leads: list[float]
    """At the end: how far each seat is ahead of its best rival. Empty without standings."""
    stages: list[tuple[float, int, int]]
    """For each of the `STAGES`: the share of the rounds played, the event, and the leading side."""
    same_winner: bool | None
    """Without standings: whether playing on afresh from a third of the way gave the same winners."""


class Games(Struct):
    played: list[Played] = []
    offered: Counter[tuple[str, str]] = msgspec.field(default_factory=Counter)
    taken: Counter[tuple[str, str]] = msgspec.field(default_factory=Counter)
    """By bot and move."""
    openings: Counter[tuple[str, str]] = msgspec.field(default_factory=Counter)
    """How often it was the first of its kind that a seat made."""
    errors: list[str] = []

    def extend(self, other: "Games") -> None:
        self.played += other.played
        self.errors += other.errors
        for name in ("offered", "taken", "openings"):
            getattr(self, name).update(getattr(other, name))


class Arena:
    """A job's games. Game `index` here is the one that a simulation of the job plays."""

    def __init__(self, job: Job, stopped: Callable[[], bool]) -> None:
        self.job, self.game, self.rules = job, job.load(), job.typed_rules
        self.players, self.seatings = len(job.bots), job.seatings
        self.payoffs = Payoffs(self.game, self.rules, self.players)
        self.bots = {
            n: make_bot(self.game, self.players, n, stopped, job.trained) for n in job.bots
        }

    def play(self, index: int) -> tuple[Over | None, Playout]:
        bots = [self.bots[name] for name in self.seatings[index % len(self.seatings)]]
        with self.game.errors_located():
            return self.play_on(
                self.game.setup(self.rules, self.players), bots, self.job.seed_of(index)
            )

    def play_on(
        self, state: Any, bots: Sequence[Bot], seed: int, now: int = 1
    ) -> tuple[Over | None, Playout]:
        playout = Playout(self.game, self.rules, self.players, state)
        with self.game.errors_located():
            return playout.run(
                bots, seed, Random(seed), self.job.max_rounds, Progress(now)
            ), playout

    def by_side(self, state: Any) -> list[float]:
        standings = self.payoffs.standings(state)
        return [max(standings[seat - 1] for seat in side) for side in self.payoffs.sides]

    def leads(self, state: Any) -> list[float]:
        if not self.game.standings or len(self.payoffs.sides) < 2:
            return []
        sides = self.by_side(state)
        found = [0.0] * self.players
        for n, side in enumerate(self.payoffs.sides):
            for seat in side:
                found[seat - 1] = sides[n] - max(sides[:n] + sides[n + 1 :])
        return found


def timed(
    first: int, seconds: float, stopped: Callable[[], bool], rotation: int = 1
) -> Iterator[int]:
    """Indices until the time is up; at least one, and whole rotations if there is time for them."""
    began = time.monotonic()
    for done in count():
        spent = time.monotonic() - began
        is_over = done >= MOST_GAMES or spent > seconds * (1.5 if done % rotation else 1)
        if stopped() or (done and is_over):
            return
        yield first + done


def get_ready(job: Job, stopped: Callable[[], bool] = lambda: False) -> None:
    """A task that only has a worker start, and load the game."""
    job.load()


@uncollected()
def play_games(
    job: Job, first: int, seconds: float, replay: bool, stopped: Callable[[], bool] = lambda: False
) -> Games:
    limit = time.monotonic() + 3 * seconds + 2

    def is_late() -> bool:  # A bot that thinks long is cut short, and its game is dropped.
        return stopped() or (time.monotonic() > limit and any("search" in bot for bot in job.bots))

    arena, games = Arena(job, is_late), Games()
    for index in timed(first, seconds, is_late, len(arena.payoffs.sides)):
        try:
            over, playout = arena.play(index)
            with arena.game.errors_located():
                played = _summed_up(arena, index, over, playout, replay)
        except Refused as error:
            games.errors.append(f"{error} That was in the game with seed {job.seed_of(index)}.")
            continue
        if not is_late():
            games.played.append(played)
            _count_moves(games, arena.seatings[index % len(arena.seatings)], playout)
    return games


def _summed_up(
    arena: Arena, index: int, over: Over | None, playout: Playout, replay: bool
) -> Played:
    ends, leads = [end for end in playout.ends if end[0]], arena.leads(playout.state)
    total = len(ends) + (not ends or ends[-1][1] < len(playout.events))
    stages, same = [], None
    for share in STAGES if over and ends and total > 2 else ():
        done = max(1, min(round(share * total), total - 1))
        _, step, state = ends[done - 1]
        sides = arena.by_side(state) if leads else []
        leader = sides.index(max(sides)) + 1 if sides and sides.count(max(sides)) == 1 else 0
        stages.append((done / total, step, leader))
        if replay and over and not leads and share == STAGES[1]:
            bots = [arena.bots[name] for name in arena.seatings[index % len(arena.seatings)]]
            again, _ = arena.play_on(state, bots, arena.job.seed_of(-index - 1), done + 1)
            same = bool(again and tuple(again.winners) == tuple(over.winners))
    payoffs = arena.payoffs.at_end(over, playout.state)
    ending, winners = (over.ending, tuple(over.winners)) if over else (None, ())
    return Played(
        index, ending, winners, payoffs, playout.round, len(playout.events), leads, stages, same
    )


def _count_moves(games: Games, seating: Sequence[str], playout: Playout) -> None:
    opened: set[tuple[int, type]] = set()
    for prompt, event in zip(playout.prompts, playout.events, strict=True):
        if type(prompt) is Choose and len(names := {*map(move_name, prompt.moves)}) > 1:
            bot, name = seating[(prompt.seat or 1) - 1], move_name(event)
            games.offered.update([(bot, each) for each in names])
            games.taken[bot, name] += 1
            if (prompt.seat, type(event)) not in opened:
                opened.add((prompt.seat, type(event)))
                games.openings[bot, name] += 1
