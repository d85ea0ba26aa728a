"""Planting flaws of a known size in a game, by long plain runs of a bot that has learned it."""

import sys
from functools import cached_property
from random import Random
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from takeback.analytics.balance import factions, seats
from takeback.analytics.balance.draws import Draws
from takeback.analytics.balance.games import Trial
from takeback.analytics.balance.restricted import Worths, things_to_weigh
from takeback.analytics.statistics.evidence import Evidence
from takeback.core.contract.options import changed
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

MILD, GROSS = (0.05, 0.10), (0.10, 0.5)
TARGETS = {MILD: 0.075, GROSS: 0.2}
LONG_RUN = 2500


class Plant(NamedTuple):
    sort: str
    kind: str
    subject: str
    option: str
    value: int
    size: float
    """In the chance to win, beyond what it had before, and what is usual for such a card."""


class Planter:
    def __init__(self, prober, seed):
        self.prober, self.rng, self.rules = prober, Random(seed), prober.job.rules
        self.plain = Trial(prober.seated(prober.judge), prices=prober.prices)
        games = prober.games(self.plain, 1.5, enough=200)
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

    @cached_property
    def swings(self):
        """By card, what a player who always takes it gains on one who never does. Any good card has some."""
        worths = Worths(self.prober, things := list(self.things.values()), ())
        games = self.prober.games(Trial(self.plain.job, habits=worths.habits()), 8).played
        worths = Worths(self.prober, things, games)
        return {t.subject: worths.swing(t).value for t in things if t.subject in self.prober.cells}

    def _is_ordinary(self, name):
        """The bot has not learned to use a card that it shuns, so it would understate a change to one."""
        return (
            name not in self.things or abs(self.swings[name] - median(self.swings.values())) < 0.04
        )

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
        """A seat's or a faction's edge; what drawing a card is worth; or what a player who never
        takes a card loses to those who always do."""
        prober, trial = self.prober, self.plain
        if sort == "chosen":
            habit = normalised(str(self.things[name]))
            trial = prober.match(f"{prober.judge}:no-{habit}", f"{prober.judge}:always-{habit}")
        trial = replace(trial, job=replace(trial.job, rules=self.rules | changes))
        played = prober.games(trial, 30, enough=games).played
        if sort == "dealt":
            return sign * Draws(prober, trial, played, ()).worths[name].value
        measure = {
            "seat": seats.edge_of(0),
            "faction": factions.edge_of(name),
            "chosen": lambda g: (-g.edge, 1),
        }
        return sign * Evidence(measure[sort], played).value

    def plant(self, sort, band, avoid=()):
        """None if a few tries find no cell that gives a flaw of that size."""
        pools = {"faction": self.factions, "card": [*self.things, *self.dealt]}
        cells = [("seat-1", "seat_bonus", 1)] if sort == "seat" else self._cells(pools[sort])
        cells = [
            each
            for each in cells
            if each[0] not in avoid and (band is GROSS or self._is_ordinary(each[0]))
        ]
        for name, option, way in self.rng.sample(cells, min(4, len(cells))):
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
        """Short runs look for the value, along a line through all the sizes so far. A long one decides."""
        now, target, points = self.rules[option], TARGETS[band], []
        start = self.size_of(how, name, sign, {}, 600) if how in ("chosen", "dealt") else 0
        usual = max(0, start, median(self.swings.values()) if how == "chosen" else 0)
        steps = max(4, abs(now) // 2) if how != "seat" else 30
        for games in (300, 400, 600, *[LONG_RUN if band is MILD else 800] * 3):
            value = max(0, now + way * steps)
            try:
                changed(self.prober.job.typed_rules, {option: value})
            except Refused:
                return None
            found = self.size_of(how, name, sign, {option: value}, games)
            size = found - usual
            if games > 600 and (band[0] if band is MILD else 0.14) <= size <= band[1]:
                return value, size
            if not value and size < band[0]:
                return None
            points.append((abs(value - now), found - start, games * 2 ** len(points)))
            slope = sum(n * x * y for x, y, n in points) / sum(n * x * x for x, _, n in points)
            needed = target + usual - start
            steps = max(1, round(needed / max(slope, needed / (4 * steps))))
        return None
