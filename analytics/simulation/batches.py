"""A worker's task: play a range of a job's games, count what happened, and make their rows."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise, takewhile
from random import Random
from typing import Any

from takeback.analytics.db.rows import as_json, bots_of, stamp
from takeback.analytics.db.schema import RowBlock, block, block_of_rows
from takeback.analytics.simulation.jobs import Batch, Destination, GameSummary, Job
from takeback.core.bots.names import make_bot
from takeback.core.contract import codec
from takeback.core.contract.errors import located
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, changed
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Form
from takeback.core.engine.figures import STANDING, outcome_of, round_figures
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import seat_of
from takeback.core.loading.seats import bot_seat
from takeback.events.errors import Refused
from takeback.events.records import CRASHED, Figure, Outcome

_ORIGINS: dict[type, str] = {Choose: "player", Chance: "chance"}

Closing = tuple[int, tuple[Figure, ...]]
"""A round and its figures."""


@contextmanager
def _uncollected() -> Iterator[None]:
    """A batch's rows are many small objects with no cycle among them: sweeping them is waste."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_uncollected()
def play_batch(
    job: Job,
    indices: range,
    destination: Destination | None,
    stopped: Callable[[], bool] = lambda: False,
) -> Batch:
    """A game that is under way when `stopped()` is dropped; those before it are returned."""
    began = time.perf_counter()
    game = job.load()
    rules, players = changed(game.rules(), job.rules), len(job.bots)
    seatings = job.seatings
    bots = {name: make_bot(game, players, name, stopped) for name in job.bots}
    seated = [[bots[name] for name in seating] for seating in seatings]
    batch, rows = Batch(), _Rows(game, job, destination) if destination else None
    decisions: list[Counter[Any]] = [Counter() for _ in seatings]
    kinds: set[type[Event]] = set()
    rng = Random()
    for index in takewhile(lambda _: not stopped(), indices):
        turn, seed = index % len(seatings), job.seed_of(index)
        playout = Playout(game, rules, players, None)
        rng.seed(seed)
        try:
            playout.state = game.setup(rules, players)
            over = playout.run(seated[turn], seed, rng, job.max_rounds)
            outcome = outcome_of(game, rules, players, playout.state, over)
            closings = _closings(game, rules, playout, rows is not None)
            played = GameSummary(index, outcome, playout.round, *_race(closings, outcome))
            decisions[turn].update(
                [
                    (prompt.seat, event, tuple(prompt.moves), *prompt.forms)
                    for prompt, event in zip(playout.prompts, playout.events, strict=True)
                    if type(prompt) is Choose
                ]
            )
            if rows:
                rows.add(played, seed, turn, playout, closings)
        except (Exception, SystemExit) as error:
            why = str(error if isinstance(error, Refused) else located(error, game.home))
            played = GameSummary(index, Outcome(CRASHED), playout.round, error=why)
            if rows:
                rows.add_crashed(played, seed, turn, playout)
        if stopped():
            break
        batch.games.append(played)
        batch.events += len(playout.events)
        kinds.update(map(type, playout.events))
        if rows:
            rows.commit()
    batch.kinds = set(map(codec.kind_of, kinds))
    _count_offers(batch, seatings, decisions)
    batch.blocks = rows.blocks(batch) if rows else []
    batch.seconds = time.perf_counter() - began
    return batch


def crashed_batch(job: Job, index: int, destination: Destination | None) -> Batch:
    """The batch of a game that takes its worker down with it."""
    played = GameSummary(index, Outcome(CRASHED), 0, error="The worker that played it died.")
    batch = Batch([played])
    if destination:
        game = job.load()
        rows = _Rows(game, job, destination)
        empty = Playout(game, game.rules(), len(job.bots), None)
        rows.add_crashed(played, job.seed_of(index), index % len(job.seatings), empty)
        rows.commit()
        batch.blocks = rows.blocks(batch)
    return batch


def _closings(game: Game, rules: Rules, playout: Playout, stored: bool) -> list[Closing]:
    if not (game.standings or (stored and game.figures)):
        return []
    ends = [(number, state) for number, _, state in playout.ends]
    if playout.events and (not ends or playout.ends[-1][1] < len(playout.events)):
        ends.append((playout.round, playout.state))
    return [(number, round_figures(game, rules, state)) for number, state in ends]


def _race(closings: Sequence[Closing], outcome: Outcome) -> tuple[int | None, bool | None]:
    """How often the sole lead changed hands, and whether a winner was behind at half time."""
    tables = [[v for name, _, v in figures if name == STANDING] for n, figures in closings if n]
    if not tables or not tables[0]:
        return None, None
    leaders = [table.index(max(table)) for table in tables if table.count(max(table)) == 1]
    half = tables[(len(tables) - 1) // 2]
    behind = all(half[seat - 1] < max(half) for seat in outcome.winners)
    return sum(a != b for a, b in pairwise(leaders)), behind if outcome.winners else None


@lru_cache(maxsize=1 << 14)
def _tally(move: Event, moves: tuple[Event, ...], *forms: Form) -> tuple[str, tuple[str, ...]]:
    return codec.taken_and_offered(Choose(TABLE, moves, forms=forms), move)


def _count_offers(
    batch: Batch, seatings: Sequence[Sequence[str]], decisions: Sequence[Counter[Any]]
) -> None:
    for seating, counted in zip(seatings, decisions, strict=True):
        for (seat, move, moves, *forms), times in counted.items():
            bot = seating[(seat or 1) - 1]
            taken, offered = _tally(move, moves, *forms)
            batch.taken[bot, taken] += times
            for topic in offered:
                batch.offered[bot, topic] += times


class _Rows:
    """A batch's rows. A game's are drafted whole and then committed, so none is half there."""

    def __init__(self, game: Game, job: Job, destination: Destination) -> None:
        self.job, self.destination, self.players = job, destination, len(job.bots)
        self.seats = [
            [bot_seat(game, seat, bot) for seat, bot in enumerate(seating, 1)]
            for seating in job.seatings
        ]
        self.described: list[dict[Any, tuple[Any, ...]]] = [{} for _ in self.seats]
        self.games: list[tuple[Any, ...]] = []
        self.seated: list[tuple[Any, ...]] = []
        self.measures: list[tuple[Any, ...]] = []
        self.figures: list[tuple[Any, ...]] = []
        self.events: list[tuple[Any, ...]] = []
        self.sessions: list[str] = []
        self.steps: list[int] = []
        self.rounds: list[int] = []
        self.draft: Any = None

    def add(
        self, played: GameSummary, seed: int, turn: int, playout: Playout, closings: list[Closing]
    ) -> None:
        known = self.described[turn]
        events = [
            known.get(key := (type(prompt), getattr(prompt, "seat", 0), event))
            or known.setdefault(key, self._event(turn, prompt, event))
            for prompt, event in zip(playout.prompts, playout.events, strict=True)
        ]
        self.draft = played, seed, turn, playout, closings, events

    def add_crashed(self, played: GameSummary, seed: int, turn: int, playout: Playout) -> None:
        try:
            self.add(played, seed, turn, playout, [])
        except TypeError:  # Its events are what cannot be stored.
            self.draft = played, seed, turn, playout, [], []

    def _event(self, turn: int, prompt: Any, event: Event) -> tuple[Any, ...]:
        seat = seat_of(prompt, event, self.players)
        origin = _ORIGINS.get(type(prompt), "rule")
        by = self.seats[turn][(seat or 1) - 1].controller if origin == "player" else None
        return seat or None, origin, codec.kind_of(event), as_json(codec.data_of(event)), by

    def commit(self) -> None:
        played, seed, turn, playout, closings, events = self.draft
        sid, outcome = self.destination.session_id(played.index), played.outcome
        decided, scores = outcome.decided, outcome.scores
        self.games.append((sid, seed, outcome.ending, played.rounds, played.error, decided))
        for n, seat in enumerate(self.seats[turn], 1):
            won = n in outcome.winners if decided else None
            score = scores[n - 1] if scores else None
            self.seated.append((sid, n, seat.name, seat.controller, won, score))
        if outcome.measures:
            self.measures += [(sid, *figure) for figure in outcome.measures]
        for number, figures in closings:
            self.figures += [(sid, number, name, whose, value) for name, whose, value in figures]
        if events:
            self.events += events
            self.sessions += [sid] * len(events)
            self.steps += range(1, len(events) + 1)
            done = 0
            for number, count, _ in [*playout.ends, (playout.round, len(events), None)]:
                self.rounds += [number] * (count - done)
                done = count

    def blocks(self, batch: Batch) -> list[RowBlock]:
        if not self.games:
            return []
        job, destination, began = self.job, self.destination, stamp(self.destination.started_at)
        ids, seeds, endings, rounds, errors, ended = zip(*self.games, strict=True)
        rule_set = {"game": job.game, "rules_hash": job.rules_hash, "run_id": destination.run_id}
        offers = [(f"bot:{k[0]}", k[1], n, batch.taken[k]) for k, n in batch.offered.items()]
        return [
            block(
                "sessions",
                session_id=ids,
                seed=seeds,
                source="bot",
                players=self.players,
                rules=as_json(job.rules),
                started_at=began,
                played_at=began,
                version=job.version,
                path=job.path,
                digest=job.digest or None,
                lines=1,
                bots=bots_of(seat.controller for seat in self.seats[0]),
                **rule_set,
            ),
            block(
                "results",
                session_id=ids,
                ending=endings,
                rounds=rounds,
                error=errors,
                ended=ended,
                game=job.game,
                house_ruled=False,
            ),
            block_of_rows(
                "events",
                "seat origin kind data controller",
                self.events,
                session_id=self.sessions,
                step=self.steps,
                round=self.rounds,
                line=1,
                main_line=True,
                typed=False,
            ),
            block_of_rows("seats", "session_id seat name controller won score", self.seated),
            block_of_rows("measures", "session_id name seat value", self.measures),
            block_of_rows("rounds", "session_id round name seat value", self.figures),
            block_of_rows("offers", "controller move offered taken", offers, **rule_set),
        ]
