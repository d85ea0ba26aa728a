"""Scores: their named parts, their tie-breaks, who is ahead and who wins."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from takeback.core.contract.errors import GameError
from takeback.core.contract.hooks import Figures
from takeback.core.contract.prompts import Over
from takeback.core.kit.moves import where
from takeback.core.kit.world import World


class Score(NamedTuple):
    points: float
    tie_breaks: tuple[float, ...]
    parts: Mapping[str, float]


def score_of(world: World, player: Any) -> Score:
    return _read(world.table, world.table.score(player))


def _read(table: Any, given: Any) -> Score:
    if type(given) is int:
        return Score(given, (), {})
    points, *tie_breaks = given if isinstance(given, tuple) and given else (given,)
    parts = points if isinstance(points, Mapping) else {}
    numbers = [*(parts.values() if isinstance(points, Mapping) else [points]), *tie_breaks]
    if not all(hasattr(number, "__float__") for number in numbers):
        raise GameError(
            f"{where(type(table).score)} gave {given!r:.60}. Give a number, a dict of named "
            "parts, or a tuple of either and its tie-breaks."
        )
    return Score(
        sum(parts.values()) if isinstance(points, Mapping) else points, (*tie_breaks,), parts
    )


class Noted:
    """What statistics want of a state. A playout takes it down in passing, to spare a replay."""

    __slots__ = ("_counts", "_out", "_owned", "_scores", "_table", "_teams", "brought", "round")

    def __init__(self, world: World, with_counts: bool = True) -> None:
        table, holders, blueprint = world.table, world.holders, world.blueprint
        self.round, self.brought, self._out = world.round, world.brought, world.out[:]
        self._owned = world.seating.counts if with_counts else ()
        self._counts = [holders[about.seat].__dict__[about.name] for about in self._owned]
        self._table = table
        self._scores = [*map(table.score, world.players)] if blueprint.is_scored else []
        self._teams = table.teams() if blueprint.has_teams else ()

    @property
    def counts(self) -> Figures:
        keys = ((about.name, about.seat) if about.seat else about.name for about in self._owned)
        return dict(zip(keys, self._counts, strict=True))

    @property
    def parts(self) -> list[Mapping[str, float]]:
        return [_read(self._table, given).parts for given in self._scores]

    @property
    def standings(self) -> list[float]:
        """A team's seats share one. Whoever is out is behind everybody."""
        table, out = self._table, self._out
        points = [each if type(each) is int else _read(table, each).points for each in self._scores]
        if table.low_score_wins:
            points = [-each for each in points]
        if self._teams or True in out:
            own = points[:]
            for team in self._teams or [(seat,) for seat in range(1, len(own) + 1)]:
                is_out = all(out[seat - 1] for seat in team)
                for seat in team:
                    points[seat - 1] = -math.inf if is_out else sum(own[n - 1] for n in team)
        return points


def finish(world: World, ending: str, winners: Sequence[Any] | None) -> None:
    """The first call stands. The rest of its method still runs, up to any draw or question."""
    world.check_changeable()
    if world.unsealing is not None:
        world.unsealing.append((ending, winners))
    elif world.over is None:
        scores = {player: score_of(world, player) for player in world.players}
        if winners is None:
            sign = -1 if world.table.low_score_wins else 1
            rows = {
                p: [(scores[mate].points, *scores[mate].tie_breaks) for mate in p.team]
                for p in world.table.still_in
            }
            totals = {
                p: [sign * sum(column) for column in zip(*row, strict=False)]
                for p, row in rows.items()
            }
            winners = [player for player in totals if totals[player] == max(totals.values())]
        seats = tuple(sorted({mate.seat for player in winners for mate in player.team}))
        shown = tuple(score.points for score in scores.values()) * world.blueprint.is_scored
        world.over = Over(ending, seats, shown)
