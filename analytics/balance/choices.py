"""What a seat can buy, take or do, judged by restricted play (Jaffe and others, 2012).

In the screening games each side is denied a few things at random, and must take a few whenever it
can. So one batch of games shows what each thing is worth to those who have the choice.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from statistics import median

import numpy as np
from scipy.special import ndtr

from takeback.analytics.balance.cures import cells_of
from takeback.analytics.balance.games import ALWAYS, NEVER, Games, Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.skill import edge_against
from takeback.analytics.balance.verdicts import (
    EDGE,
    HABIT,
    PAIR,
    WHOLE_GAME,
    Kind,
    Nominee,
    Section,
    Size,
)
from takeback.analytics.documents.document import Block, Point, Scatter, TableBlock
from takeback.analytics.statistics.stats import Estimate, shifted
from takeback.core.contract.prompts import About
from takeback.core.text.grammar import some
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

MOST_THINGS = 40
SELDOM = 0.1
"""A thing that is offered to fewer of the seats than this cannot be weighed."""
OVER_DEARER, OVER_NEXT, OVER_EQUALS, EVERY_TIME = 0.4, 0.5, 0.7, 0.85
"""A thing is favoured if the judge takes it in this share of its chances: beside anything dearer,
beside something a little dearer, or where nothing is dearer. The last is for what is no card."""
LIKED = 0.25
SHUNNED = 0.12
"""Of the share in which it takes the usual thing of that kind."""
RUINOUS = 0.6
"""Of a fair share of the wins. To lose so much is to be out of the game."""
SOFTNESS = 0.6
"""In screening, a win is blurred by so many spreads of the final lead, which cuts the noise."""


def things_to_weigh(prober: Prober, plain: Games) -> tuple[About, ...]:
    """Not what a seat does with a card that is at hand, nor a move that costs it no other."""
    counts, seats, prices = plain.counts, prober.players * len(plain.played), prober.prices
    things = [
        thing
        for thing, way in counts
        if way == "first"
        and counts[thing, "at hand"] < 0.7 * counts[thing, "first"] >= 0.7 * SELDOM * seats
        and counts[thing, "contested"]
        and (
            prices[thing] is not None
            or counts[thing, "free"] <= 0.8 * counts[thing, "contested taken"]
        )
    ]
    return tuple(
        sorted(things, key=lambda thing: (-counts[thing, "first"], str(thing)))[:MOST_THINGS]
    )


class Choices:
    def __init__(
        self, prober: Prober, plain: Games, things: Sequence[About], games: Sequence[Played]
    ) -> None:
        self.prober, self.counts, self.things = prober, plain.counts, things
        self.prices = {t: price for t in things if (price := prober.prices[t]) is not None}
        self.loss: dict[About, Estimate] = {}
        """What a side loses by being denied it."""
        self.push: dict[About, Estimate] = {}
        """What it gains by taking it every time."""
        if things and games:
            self._weigh(games)

    def _weigh(self, games: Sequence[Played]) -> None:
        at, sides = {thing: n for n, thing in enumerate(self.things)}, len(games[0].edges)
        habits = np.zeros((len(games), sides, len(at)), np.int8)
        for row, game in zip(habits, games, strict=True):
            for side, own in enumerate(game.habits):
                row[side, [at[thing] for thing in own]] = list(own.values())
        self._denied, self._edges = (
            habits == NEVER,
            np.array([game.edges for game in games]) / self.prober.unit,
        )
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
        rows = (
            own - (own.sum(1, keepdims=True) - own) / (sides - 1) if sides > 1 else own
        ).reshape(-1, size)
        rows, edges = rows - rows.mean(0), self._edges.ravel() - self._edges.mean()
        inverse = np.linalg.inv(rows.T @ rows + np.eye(size))
        values = inverse @ (rows.T @ edges)
        noise = (np.var(edges - rows @ values) + 1 / games) * sides / max(1, sides - 1)
        reaches = 1.96 * np.sqrt(noise * np.diag(inverse))
        return [
            Estimate(float(v), float(v - r), float(v + r), games)
            for v, r in zip(values, reaches, strict=True)
        ]

    def liking(self, thing: About, way: str = "offered") -> float:
        return self.counts[thing, f"{way} taken"] / max(20, self.counts[thing, way])

    def _family(self, thing: About) -> list[About]:
        return [
            t
            for t in self.things
            if t != thing and (t.verb == thing.verb if thing.things else not t.things)
        ]

    def _is_dearest(self, thing: About) -> bool:
        others = [self.prices.get(each, 0) for each in self._family(thing)]
        return self.prices.get(thing, 0) > max(others, default=0)

    @cached_property
    def goals(self) -> set[About]:
        """The dearest thing, without which one cannot win, is what the game is played for. That
        takes games of its own, since in the screening the rivals are hampered too."""
        prober, ruin = self.prober, RUINOUS * self.prober.fair
        return {
            thing
            for thing, loss in self.loss.items()
            if self._is_dearest(thing)
            and (loss.high or 0) > ruin / 2
            and (edge_against(prober, self._bot(no=[thing]), prober.judge, 1).low or 0) < -ruin
        }

    def _is_favoured(self, thing: About) -> bool:
        if not cells_of(self.prober, thing.subject) and thing not in self.prices:
            return self.liking(thing, "contested") >= EVERY_TIME
        if self.counts[thing, "dearer"] < 0.05 * self.counts[thing, "offered"]:
            return self.liking(thing, "contested") >= OVER_EQUALS
        # To be taken over dearer things says little if the bot can use only a few of them.
        is_staple = self.push[thing].value < -RUINOUS * self.prober.fair or (
            self._is_narrow
            and any(
                self.prices.get(t, 0) > self.prices.get(thing, 0) and self.liking(t) > LIKED
                for t in {*self._family(thing)} - self.goals
            )
        )
        return not is_staple and (
            self.liking(thing, "dearer") >= OVER_DEARER
            or self.liking(thing, "a little dearer") >= OVER_NEXT
        )

    def _is_shunned(self, thing: About) -> bool:
        usual = median([self.liking(each) for each in self._family(thing)] or [0])
        return self.liking(thing) < max(0.02, SHUNNED * usual)

    @cached_property
    def _is_narrow(self) -> bool:
        return sum(map(self._is_shunned, self.things)) > max(2, len(self.things) / 3)

    def _swing(self, thing: About) -> Estimate:
        """From never taking it to always taking it."""
        loss, push = self.loss[thing], self.push[thing]
        value, reach = (
            loss.value + push.value,
            float(np.hypot(loss.value - (loss.low or 0), push.value - (push.low or 0))),
        )
        return Estimate(value, value - reach, value + reach, loss.count)

    def _usual_swing(self, thing: About) -> float:
        """Among the things that are nearest in price."""
        peers = [each for each in self._family(thing) if not self._is_shunned(each)]
        if thing in self.prices:
            peers = sorted(
                peers, key=lambda each: abs(self.prices.get(each, 0) - self.prices[thing])
            )[:3]
        return median(self._swing(each).value for each in peers) if peers[2:] else 0.0

    def section(self) -> Section:
        section, offered = Section("Cards and moves that are chosen"), {t for t, _ in self.counts}
        known = [
            t for t, loss in self.loss.items() if loss.value - (loss.low or 0) < 2 * EDGE.matters
        ]
        named = {thing.subject for thing in self.things}
        rare = [
            t
            for t in offered
            if self.counts[t, "at hand"] < 0.7 * self.counts[t, "first"]
            and t.subject not in named
            and cells_of(self.prober, t.subject)
        ]
        section.judged = len(known), len(self.things) + len(rare)
        if rough := sorted(map(str, [*rare, *(t for t in self.things if t not in known)])):
            section.unjudged.append(
                f"{some(rough)} came up too seldom, or need more time, to be weighed."
            )
        if not offered:
            section.judged = 0, 2
            section.unjudged.append(
                "No moves could be weighed. Moves that differ only in their numbers count as one."
            )
        if not self.loss:
            return section
        shunned = [thing for thing in self.things if self._is_shunned(thing)]
        if self._is_narrow:
            section.unjudged.append(
                f"The bot hardly ever takes {some(shunned)}. So many may be weak, but it is as likely that it "
                "has not learned how to use them."
            )
        for thing in self.things:
            with suppress(
                Refused
            ):  # A rare move may have no name by which a bot can be told of it.
                section.nominees += self._too_strong(thing)
                section.nominees += self._too_weak(thing, thing in shunned and not self._is_narrow)
        with suppress(Refused):
            section.nominees += self._combos()
        ranked = sorted(self.things, key=lambda thing: -self.loss[thing].value)
        *section.details, table = self._blocks(ranked, shunned)
        section.blocks = [table]
        section.facts["moves"] = [
            {"name": str(t), "worth": (e := self.loss[t]).value, "low": e.low, "high": e.high}
            | {"price": self.prices.get(t), "chosen": self.liking(t), "trap": (e.high or 0) < 0}
            for t in ranked
        ]
        return section

    def _bot(self, **habits: Sequence[About]) -> str:
        named = (
            f"{habit}-{normalised(str(t))}" for habit, things in habits.items() for t in things
        )
        return ":".join([self.prober.judge, *named])

    def _nominee(
        self,
        kind: Kind,
        thing: About,
        trial: Trial,
        sign: int,
        guess: Estimate,
        usual: float,
        said: str,
    ) -> Nominee:
        prober, cells = self.prober, cells_of(self.prober, thing.subject)
        price = [prober.price_options[str(thing)]] if str(thing) in prober.price_options else []
        size: Size = EDGE if cells or price else HABIT
        beside = f" For its peers that is about {100 * usual:.0f}." * (
            usual >= 0.015 and bool(prober.sides)
        )
        is_gross = kind != "underpowered" and guess.value > HABIT.matters
        return Nominee(
            kind=kind,
            subject=str(thing),
            trial=trial,
            measure=lambda game: (sign * game.edge / prober.unit, 1),
            size=PAIR
            if size is EDGE and kind != "underpowered" and self._is_dearest(thing)
            else size,
            guess=guess,
            words=lambda found: said.replace("{}", prober.in_words(found)) + beside,
            command=prober.command_for(trial),
            levers=list(dict.fromkeys([*price, *cells])),
            weight=min(0.5, 0.04 / max(0.01, guess.value - usual)) if kind == "underpowered" else 1,
            explains=[
                ("runaway-leader", WHOLE_GAME),
                *(("underpowered", str(t)) for t in self._family(thing)),
            ]
            * is_gross,
            usual=usual,
        )

    def _too_strong(self, thing: About) -> Iterator[Nominee]:
        prober, loss, push, name = self.prober, self.loss[thing], self.push[thing], _called(thing)
        peers = [self.loss[each].value for each in self._family(thing)]
        if thing in self.goals:
            return
        is_favoured, swing = self._is_favoured(thing), self._swing(thing)
        usual, usual_swing = (
            max(0, median(peers)) if peers[3:] else 0,
            max(0, self._usual_swing(thing)),
        )
        is_pushed = push.value > (0 if cells_of(prober, thing.subject) else HABIT.sure / 2)
        is_all = not thing.things and loss.value > RUINOUS * prober.fair
        swings_more = is_pushed and swing.value - usual_swing > loss.value - usual
        if is_favoured and (is_all or not swings_more):
            way = "dearer" if self.liking(thing, "dearer") >= OVER_DEARER else "contested"
            said = (
                f"{name} is {'the one way to win' if is_all else 'too strong'}: the bot takes it in "
                f"{self.liking(thing, way):.0%} of its chances{' even beside something dearer' * (way == 'dearer')}, "
                "and a player who is denied it loses {}."
            )
            trial = prober.match(self._bot(no=[thing]), prober.judge)
            kind: Kind = "dominant-strategy" if is_all else "overpowered"
            yield self._nominee(kind, thing, trial, -1, loss, usual, said)
        elif is_pushed:
            said = f"{name} is too strong: a player who always takes it gains {{}} on those who never do."
            trial = prober.match(self._bot(always=[thing]), self._bot(no=[thing]))
            yield self._nominee("overpowered", thing, trial, 1, swing, usual_swing, said)

    def _too_weak(self, thing: About, is_shunned: bool) -> Iterator[Nominee]:
        """A card that costs nothing where others have a price, such as a curse, is not meant to be bought."""
        is_trap = (self.loss[thing].high or 0) < -EDGE.sure
        if (is_shunned or is_trap) and self.prices.get(thing) != 0 and self._family(thing):
            why = "the bot hardly ever takes it" if is_shunned else "the bot does better without it"
            said = (
                f"{_called(thing)} is too weak: {why}, and a player who always takes it loses {{}}."
            )
            trial = self.prober.match(self._bot(always=[thing]), self._bot(no=[thing]))
            swing, usual = shifted(self._swing(thing), 0, -1), max(0, -self._usual_swing(thing))
            yield self._nominee("underpowered", thing, trial, -1, swing, usual, said)

    def _combos(self) -> Iterator[Nominee]:
        """Of two cards that are strong only together, it costs no more to be denied both than one."""
        prober = self.prober
        needed = [
            t
            for t in self.things
            if (self.loss[t].low or 0) > EDGE.matters and cells_of(prober, t.subject)
        ]
        needed = [
            t for t in needed if self.push[t].value > -self.loss[t].value and t not in self.goals
        ]
        for a, b in combinations(needed[:8], 2):
            pair = self._denied[:, :, [self.things.index(a), self.things.index(b)]]
            first, second, both = self._effects(np.dstack([pair, pair.all(axis=2)]))
            if both.value > 0.6 * -min(first.value, second.value):
                trial = prober.match(self._bot(no=[a]), prober.judge)
                control = prober.seated(self._bot(no=[a, b]), self._bot(no=[b])).bots
                if prober.sides:
                    yield Nominee(
                        kind="combo",
                        subject=f"{a} and {b}",
                        trial=Trial(trial.job, control),
                        measure=lambda game: (-game.edge, 1),
                        size=PAIR,
                        guess=both,
                        words=lambda size, a=a, b=b: (  # type: ignore[misc]
                            f"{_called(a)} and {_called(b)} are strong only together: being denied the first "
                            f"costs {prober.in_words(size)} more where the second can be had."
                        ),
                        command=[
                            "compare",
                            "--bots",
                            ",".join(trial.job.bots),
                            "--bots-b",
                            ",".join(control),
                        ],
                        levers=[*cells_of(prober, a.subject), *cells_of(prober, b.subject)],
                        explains=[("overpowered", str(a)), ("overpowered", str(b))],
                    )

    def _blocks(self, ranked: Sequence[About], shunned: Sequence[About]) -> Iterator[Block]:
        prober = self.prober
        priced = [t for t in ranked if t in self.prices and t not in self.goals]
        verb = Counter(thing.verb for thing in priced).most_common(1)
        if (
            len(priced := [thing for thing in priced if thing.verb == verb[0][0]]) > 4
            and prober.sides
        ):
            points = [
                Point(
                    t.subject or t.verb,
                    self.prices[t],
                    100 * (e := self.loss[t]).value,
                    100 * (e.low or 0),
                    100 * (e.high or 0),
                    (e.low or 0) > EDGE.matters,
                )
                for t in priced
            ]
            yield Scatter("price", "points lost without it", points, median(p.y for p in points), 0)
        rows = [
            [
                str(thing),
                f"{self.prices[thing]:g}" if thing in self.prices else "",
                f"{self.liking(thing):.0%}",
                prober.in_words(self.loss[thing]),
                "the goal" if thing in self.goals else "shunned" * (thing in shunned),
            ]
            for thing in ranked
        ]
        yield TableBlock(["move", "price", "chosen", "being denied it costs", ""], rows)


def _called(thing: About) -> str:
    return thing.subject if thing.subject[:1].isupper() else f"'{thing}'"
