"""What a seat can buy, take or do: too strong, too weak, or strong only in a pair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from statistics import median

from takeback.analytics.balance.cures import cells_of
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
    Size,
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

    def _usual_swing(self, thing: About) -> float:
        """Among the things that are nearest in price."""
        peers = [each for each in self._family(thing) if not self._is_shunned(each)]
        if thing in self.prices:
            peers = sorted(
                peers, key=lambda each: abs(self.prices.get(each, 0) - self.prices[thing])
            )[:3]
        return median(self.worths.swing(each).value for each in peers) if peers[2:] else 0.0

    def section(self) -> Section:
        section = Section("Cards and moves that are chosen")
        known = [
            t for t, loss in self.loss.items() if loss.value - (loss.low or 0) < 2 * EDGE.matters
        ]
        named = {thing.subject for thing in self.things}
        rare = [
            t
            for t in on_offer(self.plain)
            if t.subject not in named and cells_of(self.prober, t.subject)
        ]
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
        trial: Trial,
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
            measure=lambda game: (-game.edge / prober.unit, 1),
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
        is_favoured, swing = self._is_favoured(thing), self.worths.swing(thing)
        usual, usual_swing = (
            max(0, median(peers)) if peers[3:] else 0,
            max(0, self._usual_swing(thing)),
        )
        is_pushed = push.value > (
            -loss.value / 3 if cells_of(prober, thing.subject) else HABIT.sure / 2
        )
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
            yield self._nominee(kind, thing, trial, loss, usual, said)
        elif is_pushed:
            # One lone taker would get every copy, which is not how the card is met in play.
            said = f"{name} is too strong: a player who never takes it loses {{}} to those who always do."
            trial = prober.match(self._bot(no=[thing]), self._bot(always=[thing]))
            yield self._nominee("overpowered", thing, trial, swing, usual_swing, said)

    def _too_weak(self, thing: About, is_shunned: bool) -> Iterator[Nominee]:
        """A card that costs nothing where others have a price, such as a curse, is not meant to be
        bought. Nor is one that the seats start with."""
        if self.counts[thing, "at hand"] > 0.9 * self.counts[thing, "first"]:
            return
        is_trap = (self.loss[thing].high or 0) < -EDGE.sure
        if (is_shunned or is_trap) and self.prices.get(thing) != 0 and self._family(thing):
            why = "the bot hardly ever takes it" if is_shunned else "the bot does better without it"
            said = (
                f"{_called(thing)} is too weak: {why}, and a player who always takes it loses {{}}."
            )
            trial = self.prober.match(self._bot(always=[thing]), self._bot(no=[thing]))
            swing, usual = (
                shifted(self.worths.swing(thing), 0, -1),
                max(0, -self._usual_swing(thing)),
            )
            yield self._nominee("underpowered", thing, trial, swing, usual, said)

    def _combos(self) -> Iterator[Nominee]:
        """Of two cards that are strong only together, it costs no more to be denied both than one."""
        prober = self.prober
        usual = median(loss.value for loss in self.loss.values()) * (len(self.loss) > 4)
        needed = [
            t
            for t, loss in self.loss.items()
            if (loss.low or 0) > EDGE.matters + max(0, usual)
            and self.push[t].value > -loss.value
            and cells_of(prober, t.subject)
            and t not in self.goals
        ]
        for a, b in combinations(needed[:8], 2):
            first, second, both = self.worths.of_pair(a, b)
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
