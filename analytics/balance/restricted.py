"""What each choice is worth, by restricted play (Jaffe and others, 2012).

In the screening games each side is denied a few things at random, and must take a few whenever it
can. So one batch of games weighs them all.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from takeback.analytics.balance.games import ALWAYS, NEVER, Games, Habit, Played
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import EDGE
from takeback.analytics.statistics.stats import Estimate, shifted
from takeback.core.contract.prompts import About

MOST_THINGS = 40
SELDOM = 0.1
"""A thing that is offered to fewer of the seats than this cannot be weighed."""
SOFTNESS = 0.6
"""A win is blurred by so many spreads of the final lead, which cuts the noise."""


def on_offer(plain: Games) -> list[About]:
    """Not what a seat does with a card that is at hand. That goes by the kind of move, since in a draft
    the best card is never passed on, and so is only ever met in a seat's own hand. Nor a move
    that always names a card which is in play already, as a target does."""
    kinds = Counter[tuple[str, str]]()
    for (thing, way), count in plain.counts.items():
        kinds[thing.verb, way] += count
    return [
        thing
        for (thing, way), count in plain.counts.items()
        if way == "first"
        and kinds[thing.verb, "at hand"] < 0.7 * kinds[thing.verb, way]
        and plain.counts[thing, "used"] < 0.9 * count
    ]


def things_to_weigh(prober: Prober, plain: Games) -> list[About]:
    """Not a move that costs a seat no other."""
    counts = plain.counts
    things = [
        thing
        for thing in on_offer(plain)
        if counts[thing, "first"] >= SELDOM * prober.players * len(plain.played)
        and counts[thing, "contested"]
        and (
            prober.prices[thing] is not None
            or counts[thing, "free"] <= 0.8 * counts[thing, "contested taken"]
        )
    ]
    return sorted(things, key=lambda thing: (-counts[thing, "first"], str(thing)))[:MOST_THINGS]


class Worths:
    def __init__(self, prober: Prober, things: Sequence[About], games: Sequence[Played]) -> None:
        self.things, at = things, {thing: n for n, thing in enumerate(things)}
        self.loss: dict[About, Estimate] = {}
        """What a side loses by being denied it."""
        self.push: dict[About, Estimate] = {}
        """What it gains by taking it every time."""
        if not games:
            return
        habits = np.zeros((len(games), len(games[0].edges), len(at)), np.int8)
        for row, game in zip(habits, games, strict=True):
            for side, own in enumerate(game.habits):
                row[side, [at[thing] for thing in own]] = list(own.values())
        self._denied = habits == NEVER
        self._edges = np.array([game.edges for game in games]) / prober.unit
        leads = np.array([game.leads for game in games])
        if leads.any() and np.mean((leads > 0) == (self._edges > 0), where=leads != 0) > 0.95:
            # The factor undoes what the blurring takes off a small change in the chance to win.
            self._edges = np.hypot(1, SOFTNESS) * ndtr(leads / leads.std() / SOFTNESS)
        effects = self._effects(np.concatenate([self._denied, habits == ALWAYS], axis=2))
        self.loss = {thing: shifted(effects[n], 0, -1) for thing, n in at.items()}
        self.push = {thing: effects[len(at) + n] for thing, n in at.items()}

    def _effects(self, habits: np.ndarray) -> list[Estimate]:
        """By least squares. A rival's habit helps a side as much as its own would harm it."""
        games, sides, size = habits.shape
        own = habits.astype(np.float32)
        rivals = (own.sum(1, keepdims=True) - own) / max(1, sides - 1)
        rows = (own - rivals).reshape(-1, size)
        rows, edges = rows - rows.mean(0), self._edges.ravel() - self._edges.mean()
        inverse = np.linalg.inv(rows.T @ rows + np.eye(size))
        values = inverse @ (rows.T @ edges)
        noise = (np.var(edges - rows @ values) + 1 / games) * sides / max(1, sides - 1)
        reaches = 1.96 * np.sqrt(noise * np.diag(inverse))
        return [
            Estimate(float(v), float(v - r), float(v + r), games)
            for v, r in zip(values, reaches, strict=True)
        ]

    def swing(self, thing: About) -> Estimate:
        """From never taking it to always taking it."""
        loss, push = self.loss[thing], self.push[thing]
        value = loss.value + push.value
        reach = float(np.hypot(loss.value - (loss.low or 0), push.value - (push.low or 0)))
        return Estimate(value, value - reach, value + reach, loss.count)

    def of_pair(self, a: About, b: About) -> list[Estimate]:
        """The effects of being denied the first, the second, and both beyond that."""
        pair = self._denied[:, :, [self.things.index(a), self.things.index(b)]]
        return self._effects(np.dstack([pair, pair.all(axis=2)]))

    def habits(self) -> tuple[Habit, ...]:
        """For the next games. A habit that is plainly bad is dropped, since it drowns out the others."""
        forced = [
            t for t in self.things if not self.push or (self.push[t].high or 0) > -EDGE.matters
        ]
        never, always = min(0.25, 2.5 / len(self.things)), min(0.2, 1.2 / max(1, len(forced)))
        return tuple(Habit(thing, never, always * (thing in forced)) for thing in self.things)
