"""What a seat can buy, take or do: too strong, too weak, or strong only in a pair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from statistics import median

from msgspec.structs import astuple

from takeback.analytics.balance.games import Games, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.restricted import Worths, on_offer
from takeback.analytics.balance.skill import edge_against
from takeback.analytics.balance.verdicts import (
    EDGE,
    HABIT,
    PAIR,
    WHOLE_GAME,
    Kind,
    Nominee,
    Section,
    saying,
)
from takeback.analytics.documents.document import Block, Point, Scatter, TableBlock
from takeback.analytics.statistics.stats import Estimate, shifted
from takeback.core.contract.prompts import About
from takeback.core.text.grammar import some
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

OVER_DEARER, OVER_NEXT, OVER_EQUALS, EVERY_TIME = 0.4, 0.5, 0.7, 0.85
"""A thing is favoured if the judge takes it in this share of its chances: beside anything dearer,
beside something a little dearer, or where nothing is dearer. The last is for what is no card."""
LIKED = 0.25
SHUNNED = 0.12
"""Of the share in which it takes the usual thing of that kind."""
RUINOUS = 0.6
"""Of a fair share of the wins. To lose so much is to be out of the game."""
MOST_WEAK = 3


class Choices:
    def __init__(self, prober: Prober, plain: Games, worths: Worths) -> None:
        self.prober, self.plain, self.counts, self.worths = prober, plain, plain.counts, worths
        self.things, self.loss, self.push = worths.things, worths.loss, worths.push
        self.prices = {t: price for t in self.things if (price := prober.prices[t]) is not None}

    def liking(self, thing: About, way: str = "offered") -> float:
        return self.counts[thing, f"{way} taken"] / max(20, self.counts[thing, way])

    def _family(self, thing: About) -> list[About]:
        others = (each for each in self.things if each != thing)
        return [t for t in others if (t.verb == thing.verb if thing.things else not t.things)]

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
        if not self.prober.cells_of(thing.subject) and thing not in self.prices:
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

    def _usual_swing(self, thing: About) -> float:
        """Among the things that are nearest in price."""
        peers = [each for each in self._family(thing) if not self._is_shunned(each)]
        if (price := self.prices.get(thing)) is not None:
            peers = sorted(peers, key=lambda each: abs(self.prices.get(each, 0) - price))[:3]
        return median(self.worths.swing(each).value for each in peers) if peers[2:] else 0.0

    def section(self) -> Section:
        section = Section("Cards and moves that are chosen")
        known = [t for t, e in self.loss.items() if e.value - (e.low or 0) < 2 * EDGE.matters]
        cards = self.prober.cells.keys() - {thing.subject for thing in self.things}
        rare = [thing for thing in on_offer(self.plain) if thing.subject in cards]
        section.judged = len(known), len(self.things) + len(rare)
        if rough := sorted(map(str, [*rare, *(t for t in self.things if t not in known)])):
            section.unjudged.append(
                f"{some(rough)} came up too seldom, or need more time, to be weighed."
            )
        if not self.counts:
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
        weak: list[Nominee] = []
        for thing in self.things:
            # A rare move may have no name by which a bot can be told of it.
            with suppress(Refused):
                section.nominees += self._too_strong(thing)
                weak += self._too_weak(thing, thing in shunned and not self._is_narrow)
        section.nominees += sorted(weak, key=lambda each: -each.guess.value)[:MOST_WEAK]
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
        bots: tuple[str, str],
        guess: Estimate,
        usual: float,
        said: str,
    ) -> Nominee:
        """The flaw is what the first of the bots loses to the second."""
        prober, is_weak = self.prober, kind == "underpowered"
        levers = [prober.price_options.get(str(thing), ""), *prober.cells_of(thing.subject)]
        size = (
            HABIT if not any(levers) else PAIR if self._is_dearest(thing) and not is_weak else EDGE
        )
        if usual >= 0.015 and prober.sides:
            said += f" For its peers that is about {100 * usual:.0f}."
        outdone = [("underpowered", str(each)) for each in self._family(thing)]
        is_gross = not is_weak and guess.value > HABIT.matters
        return Nominee(
            kind=kind,
            subject=str(thing),
            trial=prober.match(*bots),
            measure=lambda game: (-game.edge / prober.unit, 1),
            size=size,
            guess=guess,
            words=saying(f"{_called(thing)} is {said}", prober.in_words),
            levers=list(dict.fromkeys(filter(None, levers))),
            weight=min(0.5, 0.04 / max(0.01, guess.value - usual)) if is_weak else 1,
            explains=[("runaway-leader", WHOLE_GAME), *outdone] * is_gross,
            usual=usual,
        )

    def _too_strong(self, thing: About) -> Iterator[Nominee]:
        if thing in self.goals:
            return
        prober, loss, swing = self.prober, self.loss[thing], self.worths.swing(thing)
        peers = [self.loss[each].value for each in self._family(thing)]
        usual, usual_swing = (
            max(0, median(peers)) if peers[3:] else 0,
            max(0, self._usual_swing(thing)),
        )
        least = -loss.value / 3 if thing.subject in prober.cells else HABIT.sure / 2
        is_pushed, denied = self.push[thing].value > least, self._bot(no=[thing])
        is_all = not thing.things and loss.value > RUINOUS * prober.fair
        swings_more = is_pushed and swing.value - usual_swing > loss.value - usual
        if self._is_favoured(thing) and (is_all or not swings_more):
            way = "dearer" if self.liking(thing, "dearer") >= OVER_DEARER else "contested"
            said = (
                f"{'the one way to win' if is_all else 'too strong'}: the bot takes it in "
                f"{self.liking(thing, way):.0%} of its chances{' even beside something dearer' * (way == 'dearer')}, "
                "and a player who is denied it loses {}."
            )
            kind: Kind = "dominant-strategy" if is_all else "overpowered"
            yield self._nominee(kind, thing, (denied, prober.judge), loss, usual, said)
        elif is_pushed:
            # One lone taker would get every copy, which is not how the card is met in play.
            bots = denied, self._bot(always=[thing])
            said = "too strong: a player who never takes it loses {} to those who always do."
            yield self._nominee("overpowered", thing, bots, swing, usual_swing, said)

    def _too_weak(self, thing: About, is_shunned: bool) -> Iterator[Nominee]:
        """A card that costs nothing where others have a price, such as a curse, is not meant to be
        bought. Nor is one that the seats start with."""
        is_owned = self.counts[thing, "at hand"] > 0.9 * self.counts[thing, "first"]
        is_bad = is_shunned or (self.loss[thing].high or 0) < -EDGE.sure
        if is_bad and not is_owned and self.prices.get(thing) != 0 and self._family(thing):
            why = "hardly ever takes it" if is_shunned else "does better without it"
            said = f"too weak: the bot {why}, and a player who always takes it loses {{}}."
            bots = self._bot(always=[thing]), self._bot(no=[thing])
            guess, usual = shifted(self.worths.swing(thing), 0, -1), -self._usual_swing(thing)
            yield self._nominee("underpowered", thing, bots, guess, max(0, usual), said)

    def _combos(self) -> Iterator[Nominee]:
        """Of two cards that are strong only together, it costs no more to be denied both than one."""
        prober = self.prober
        usual = median(loss.value for loss in self.loss.values()) * (len(self.loss) > 4)
        needed = [
            t
            for t, loss in self.loss.items()
            if (loss.low or 0) > EDGE.matters + max(0, usual)
            and self.push[t].value > -loss.value
            and t.subject in prober.cells
            and t not in self.goals
        ]
        for a, b in combinations(needed[:8], 2) if prober.sides else ():
            first, second, both = self.worths.of_pair(a, b)
            if both.value > 0.6 * -min(first.value, second.value):
                control = prober.seated(self._bot(no=[a, b]), self._bot(no=[b])).bots
                said = (
                    f"{_called(a)} and {_called(b)} are strong only together: being denied the first "
                    "costs {} more where the second can be had."
                )
                yield Nominee(
                    kind="combo",
                    subject=f"{a} and {b}",
                    trial=Trial(prober.seated(self._bot(no=[a]), prober.judge), control),
                    measure=lambda game: (-game.edge, 1),
                    size=PAIR,
                    guess=both,
                    words=saying(said, prober.in_words),
                    levers=prober.cells_of(a.subject, b.subject),
                    explains=[("overpowered", str(a)), ("overpowered", str(b))],
                )

    def _blocks(self, ranked: Sequence[About], shunned: Sequence[About]) -> Iterator[Block]:
        prober = self.prober
        priced = [t for t in ranked if t in self.prices and t not in self.goals]
        verb = Counter(thing.verb for thing in priced).most_common(1)
        priced = [thing for thing in priced if thing.verb == verb[0][0]]
        if len(priced) > 4 and prober.sides:
            points = []
            for t in priced:
                y, low, high = (100 * (n or 0) for n in astuple(self.loss[t])[:3])
                is_sure = low > 100 * EDGE.matters
                points.append(Point(t.subject or t.verb, self.prices[t], y, low, high, is_sure))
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
