"""Planting flaws of a known size in a game, by long plain runs of a bot that has learned it."""

import sys
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from takeback.analytics.balance import factions, seats
from takeback.analytics.balance.choices import things_to_weigh
from takeback.analytics.balance.draws import Draws
from takeback.analytics.balance.games import Trial
from takeback.analytics.statistics.evidence import Evidence
from takeback.core.contract.options import changed
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

MILD, GROSS = (0.05, 0.10), (0.10, 0.5)
TARGETS = {MILD: 0.075, GROSS: 0.2}


class Plant(NamedTuple):
    sort: str
    kind: str
    subject: str
    option: str
    value: int
    size: float
    """In the chance to win."""


class Planter:
    def __init__(self, prober, seed):
        self.prober, self.rng, self.rules = prober, Random(seed), prober.job.rules
        self.plain = Trial(prober.seated(prober.judge), prices=prober.prices)
        games = prober.games(self.plain, 3, enough=500)
        self.factions = factions.names_in(games.played)
        self.things = {thing.subject: thing for thing in reversed(things_to_weigh(prober, games))}
        self.dealt = list(
            Draws(prober, self.plain, games.played, [*self.things, *self.factions]).worths
        )
        loaded = (
            m
            for m in list(sys.modules.values())
            if getattr(m, "__file__", "") == str(prober.game.source)
        )
        self.dials = next(loaded).DIALS

    def _cells(self, names):
        """Those that a card uses, each with the way that makes it stronger."""
        return [
            (name, cell, sign)
            for name in names
            for cell in self.prober.cells.get(name, ())
            if (sign := self.dials.get(f"{cell.split('.')[0]}.{cell.split('.')[-1]}"))
            and self.rules[cell]
        ]

    def size_of(self, sort, name, sign, changes, games):
        """A seat's or a faction's edge; what drawing a card is worth; or what a player who always
        takes a card gains on those who never do."""
        prober, trial = self.prober, self.plain
        if sort == "chosen":
            habit = normalised(str(self.things[name]))
            trial = prober.match(f"{prober.judge}:always-{habit}", f"{prober.judge}:no-{habit}")
        trial = replace(trial, job=replace(trial.job, rules=self.rules | changes))
        played = prober.games(trial, 30, enough=games).played
        if sort == "dealt":
            return sign * Draws(prober, trial, played, ()).worths[name].value
        measure = {
            "seat": seats.edge_of(0),
            "faction": factions.edge_of(name),
            "chosen": lambda g: (g.edge, 1),
        }
        return sign * Evidence(measure[sort], played).value

    def plant(self, sort, band, avoid=()):
        """None if a few tries find no cell that gives a flaw of that size."""
        pools = {"faction": self.factions, "card": [*self.things, *self.dealt]}
        cells = [("seat-1", "seat_bonus", 1)] if sort == "seat" else self._cells(pools[sort])
        cells = [each for each in cells if each[0] not in avoid]
        for name, option, way in self.rng.sample(cells, min(3, len(cells))):
            how = sort if sort != "card" else "chosen" if name in self.things else "dealt"
            sign = -1 if how == "faction" and self.rng.random() < 0.3 else 1
            if found := self._turned(how, name, option, sign * way, sign, band):
                kind = (
                    "seat-advantage"
                    if sort == "seat"
                    else "overpowered"
                    if sign > 0
                    else "underpowered"
                )
                return Plant(
                    how, kind, str(self.things[name]) if how == "chosen" else name, option, *found
                )
        return None

    def _turned(self, how, name, option, way, sign, band):
        now, target = self.rules[option], TARGETS[band]
        steps, sizes = (
            max(4, abs(now)),
            {0: self.size_of(how, name, sign, {}, 400) if how == "chosen" else 0},
        )
        for games in (400, 800, 2500, 2500):
            value = max(0, min(now + way * steps, 50 if how == "seat" else 10**6))
            if (steps := abs(value - now)) == 0 or (
                steps in sizes and games == 2500 == sizes.get(-1)
            ):
                return None
            try:
                changed(self.prober.job.typed_rules, {option: value})
            except Refused:
                return None
            size = sizes[steps] = self.size_of(how, name, sign, {option: value}, games)
            sizes[-1] = games
            if band[0] <= size <= band[1] and (games == 2500 or (band is GROSS and size > 0.15)):
                return value, size
            further = (target - sizes[0]) / max(0.01, size - sizes[0])
            steps = max(1, round(steps * min(4, further)))
        return None
