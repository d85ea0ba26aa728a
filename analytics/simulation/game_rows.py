"""Simulated games as rows of the database."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from takeback.analytics.db.rows import as_json, bots_of, stamp
from takeback.analytics.db.schema import RowBlock, block, block_of_rows
from takeback.analytics.simulation.jobs import Batch, Destination, GameSummary, Job
from takeback.core.contract import codec
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Chance, Choose, Event
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import seat_of
from takeback.core.loading.seats import bot_seat
from takeback.events.records import Figure, Seat

_ORIGINS: dict[type, str] = {Choose: "player", Chance: "chance"}

Closing = tuple[int, tuple[Figure, ...]]
"""A round and its figures."""


class GameRows:
    """A batch's rows. A game's are drafted whole and then committed, so none is half there."""

    def __init__(self, game: Game, job: Job, destination: Destination) -> None:
        self.job, self.destination, self.players = job, destination, len(job.bots)
        self.game, self.seatings = game, job.seatings
        self.seats: Callable[[int], list[Seat]] = cache(self._seats)
        self.described: defaultdict[int, dict[Any, tuple[Any, ...]]] = defaultdict(dict)
        self.games: list[tuple[Any, ...]] = []
        self.seated: list[tuple[Any, ...]] = []
        self.measures: list[tuple[Any, ...]] = []
        self.figures: list[tuple[Any, ...]] = []
        self.events: list[tuple[Any, ...]] = []
        self.sessions: list[str] = []
        self.steps: list[int] = []
        self.rounds: list[int] = []
        self.draft: Any = None

    def _seats(self, turn: int) -> list[Seat]:
        return [bot_seat(self.game, seat, bot) for seat, bot in enumerate(self.seatings[turn], 1)]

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
        except (TypeError, ValueError):  # Its events are what cannot be stored.
            self.draft = played, seed, turn, playout, [], []

    def _event(self, turn: int, prompt: Any, event: Event) -> tuple[Any, ...]:
        seat = seat_of(prompt, event, self.players)
        origin = _ORIGINS.get(type(prompt), "rule")
        by = self.seats(turn)[(seat or 1) - 1].controller if origin == "player" else None
        return (
            seat or None,
            origin,
            codec.kind_of(event),
            as_json(codec.stored_data(self.game.events, event)),
            by,
        )

    def commit(self) -> None:
        played, seed, turn, playout, closings, events = self.draft
        sid, outcome = self.destination.session_id(played.index), played.outcome
        decided, scores = outcome.decided, outcome.scores
        self.games.append((sid, seed, outcome.ending, played.rounds, played.error, decided))
        for n, seat in enumerate(self.seats(turn), 1):
            won = n in outcome.winners if decided else None
            score = scores[n - 1] if scores else None
            brought = outcome.brought[n - 1] if outcome.brought else None
            self.seated.append((sid, n, seat.name, seat.controller, won, score, brought))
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
        offered, taken = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for (bot, move, took, had), games in batch.uptake.items():
            offered[bot, move] += had * games
            taken[bot, move] += took * games
        offers = [(f"bot:{bot}", move, n, taken[bot, move]) for (bot, move), n in offered.items()]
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
                version_id=job.version_id or None,
                lines=1,
                bots=bots_of(seat.controller for seat in self.seats(0)),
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
            block_of_rows(
                "seats", "session_id seat name controller won score brought", self.seated
            ),
            block_of_rows("measures", "session_id name seat value", self.measures),
            block_of_rows("rounds", "session_id round name seat value", self.figures),
            block_of_rows("offers", "controller move offered taken", offers, **rule_set),
        ]
