"""Every card and move: the too strong, the never worth it, and the traps."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from takeback.analytics.balance.branching import DEALT, Forks, is_declining
from takeback.analytics.balance.findings import (
    Finding,
    Remedy,
    Section,
    shifted,
)
from takeback.analytics.balance.games import Games
from takeback.analytics.balance.weighing import Weighing, edge
from takeback.analytics.balance.worth import FEWEST_FORKS, LARGE_FAMILY, Worth, Worths
from takeback.analytics.documents.document import Block, Paragraph, Point, Scatter, TableBlock
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.contract.options import setting
from takeback.core.text.grammar import join_with_and, plural
from takeback.core.text.spelling import normalised

MOST_ROWS = 10


class Moves(Weighing):
    """The verdicts as findings, remedies and a table."""

    def section(self, weaker: Mapping[str, Games]) -> Section:
        section, moves = Section("Cards and moves"), self.worths.moves
        signs = {name: self._sign(worth) for name, worth in moves.items()}
        for name, worth in moves.items():
            # Beside a move that is always right, it is no news that the others are never made.
            if (
                signs[name] < 0
                and len(worth.peers) < LARGE_FAMILY
                and any(signs.get(p, 0) > 0 for p in worth.peers)
            ):
                signs[name] = 0
        found = [self._finding(moves[name], sign) for name, sign in signs.items() if sign]
        section.findings = list(
            {f.subject: f for f in sorted(found, key=lambda f: f.severity)}.values()
        )
        traps = [
            name
            for name, worth in moves.items()
            if worth.value < 0
            and not is_declining(name)
            and (self._is_trap(worth) or self._fools(worth, weaker))
        ]
        ranked = sorted(moves.values(), key=lambda w: (w.price is None, -w.value))
        section.facts["moves"] = [
            {
                "name": w.name,
                "worth": w.value,
                "low": w.estimate.low,
                "high": w.estimate.high,
                "price": w.price,
                "forks": w.forks,
                "trap": w.name in traps,
            }
            for w in ranked
        ]
        section.blocks = list(self._blocks(ranked, signs, traps))
        rare = [name for name in self.forks.offered if name not in moves and not is_declining(name)]
        unseen = [
            name
            for name in self.price_options
            if name not in self.forks.offered and self._is_in_play(name)
        ]
        unsure = [
            name
            for name, worth in moves.items()
            if not signs[name]
            and worth.family
            and self._is_open(worth)
            and worth.error > self._bar(worth) / 4
        ]
        for names, why in (
            (rare + unseen, "came up too seldom to be judged"),
            (unsure, "would need more time for a verdict"),
        ):
            if names:
                section.unjudged.append(f"{_some(names)} {why}.")
        if not moves:
            section.unjudged.append(
                "No moves could be weighed. Moves that differ only in their numbers count as one."
            )
        return section

    def _is_in_play(self, name: str) -> bool:
        option = self.price_options[name]
        return bool(
            self.job.rules.get(f"{option.rpartition('.')[0]}.copies", 1) and self.job.rules[option]
        )

    def _fools(self, worth: Worth, weaker: Mapping[str, Games]) -> bool:
        def rate(bot: str, games: Games) -> float:
            return games.taken[bot, worth.name] / max(FEWEST_FORKS, games.offered[bot, worth.name])

        own = [
            rate(bot, games)
            for bot, games in weaker.items()
            if bot in self.prober.game.bots and bot != self.judge
        ]
        return self._surely_loses(worth) and any(
            each > 0.2 + 2 * rate(self.judge, self.games) for each in own
        )

    def _size(self, estimate: Estimate) -> str:
        scale, unit = (
            (1, self.prober.game.score_unit) if self.prober.game.score_unit else (100, "points")
        )
        value, low, high = (
            f"{scale * (end or 0):.1f}".replace("-", "−")
            for end in (estimate.value, estimate.low, estimate.high)
        )
        return f"{value} {unit} ({low} to {high})"

    def _finding(self, worth: Worth, sign: int) -> Finding:
        name, game = worth.name, self.prober.game
        card, on_curve = name.partition(" ")[2], worth.family in self.worths.curves
        subject, size = name, shifted(worth.estimate, 0, sign)
        if name.startswith(DEALT):
            uses = (
                move
                for move, _ in self.forks.named_by.most_common()
                if move.partition(" ")[2] == card
            )
            subject = next(uses, card)
        effect = (
            f"{self._size(size)} {'more' if sign > 0 else 'less'}"
            + " in the chance to win" * (not game.score_unit)
        )
        against = (
            f"its price of {worth.price:g} should buy"
            if on_curve
            else "the other cards"
            if name.startswith(DEALT)
            else "what is on offer beside it"
        )
        if sign > 0:
            verdict = "is too strong" if worth.family else "is always the best choice"
        else:
            verdict = "is never worth it" if worth.price is None else "is not worth its price"
        text = (
            f"'{subject}' {verdict}: {'drawing it' if name.startswith(DEALT) else 'each time, it'} "
            f"is worth {effect} than {against}."
        )
        if sign < 0 and self._is_trap(worth):
            text += " It is a trap, since it looks good at first."
        forks = [fork for fork in self.forks.forks if name in fork.payoffs]
        shown = max(forks, key=lambda f: (f.made == name, sign * (edge(f.payoffs, worth) or 0)))
        times = min(4.0, max(1.0, self.forks.offered[name] / self.forks.seats))
        severity = min(1.0, size.value / self.unit * times * 2) * (1 if sign > 0 else 0.25)
        option = self.price_options.get(name)
        command = [
            "compare",
            "--bots",
            self.judge,
            "--bots-b",
            f"{self.judge}:no-{normalised(subject)}",
        ]
        if option and type(price := self.job.rules[option]) is int:
            allowed = setting(self.job.typed_rules, option).option
            low, high = max(0, allowed.low, price - 2), min(allowed.high, price + 3)
            command = [
                "sweep",
                "--bots",
                self.judge,
                "--vary",
                f"{option}={low:.0f}..{high:.0f}",
            ]
        moment = self.job, shown.game, shown.step + name.startswith(DEALT)
        return Finding(
            "overpowered" if sign > 0 else "underpowered",
            subject,
            text,
            worth.estimate,
            severity,
            command,
            moment,
            self._remedy(worth, sign),
        )

    def _remedy(self, worth: Worth, sign: int) -> Remedy:
        name, rules = worth.name, self.job.rules

        def excess(changed: Mapping[str, Any], seconds: float) -> Estimate | None:
            plan = replace(
                self.plan,
                interest={
                    **dict.fromkeys([*self.forks.offered, *self.forks.named_by], 0.0),
                    name: 1.0,
                },
            )
            forks, until = Forks(), max(0.0, self.prober.left - seconds)
            while self.prober.left > until + 0.05:
                forks.extend(
                    self.prober.forks(
                        replace(self.job, rules=dict(changed)),
                        plan,
                        max(0.05, self.prober.left - until),
                    )
                )
            # The other cards keep their places on the curve, so their forks still count.
            earlier = [
                replace(f, payoffs={n: y for n, y in f.payoffs.items() if n != name})
                for f in self.forks.forks[-20_000:]
                if worth.family
            ]
            now = Worths([*earlier, *forks.forks], self._prices(changed)).moves.get(name)
            return shifted(now.estimate, 0, sign) if now else None

        card, guess = name.partition(" ")[2], None
        words = {*normalised(name).split("-")} - {DEALT} if not card else {normalised(card)}
        options = [
            key
            for key in rules
            if (card and f".{card}." in key and not key.endswith(".copies"))
            or ("." not in key and any(f"-{word}-" in f"-{normalised(key)}-" for word in words))
        ]
        tolerance = 0.5 * self._bar(worth)
        if price := self.price_options.get(name):
            options = list(dict.fromkeys([price, *options]))
            slope = self.worths.curves.get(worth.family, (0, 0))[1]
            if slope > 0:
                steps = max(1, math.ceil((abs(worth.value) - tolerance / 2) / slope))
                # A dearer card is also bought later, so the curve overstates a large change. And
                # one that is far dearer than any other may never be bought, which is no cure.
                dearest = max(rules[price] + 1, *self._prices(rules).values())
                guess = max(0, min(rules[price] + sign * steps, dearest))
        return Remedy(
            excess,
            abs(worth.value),
            tolerance if worth.family else max(tolerance, abs(worth.value) / 4),
            options or list(self.prober.game.options),
            True,
            guess,
        )

    def _blocks(
        self, ranked: Sequence[Worth], signs: Mapping[str, int], traps: Sequence[str]
    ) -> Iterator[Block]:
        scale, unit = (
            (1, self.prober.game.score_unit)
            if self.prober.game.score_unit
            else (100, "points of the chance to win")
        )
        for family, (intercept, slope) in self.worths.curves.items():
            points = [
                Point(
                    w.name.removeprefix(f"{family} "),
                    w.price,
                    scale * w.level,
                    scale * (w.level - 1.96 * w.error),
                    scale * (w.level + 1.96 * w.error),
                    bool(signs[w.name]),
                )
                for w in ranked
                if w.family == family and w.price is not None
            ]
            yield Scatter("price", f"worth, in {unit}", points, scale * intercept, scale * slope)
        real = [worth for worth in ranked if not is_declining(worth.name)]
        notable = sorted(
            real, key=lambda w: (not signs[w.name], -abs(w.value) / (self._bar(w) + w.error))
        )[:MOST_ROWS]
        rows = [
            [
                w.name,
                "" if w.price is None else f"{w.price:g}",
                stats.with_interval(shifted(w.estimate, 0, scale), signed=True),
                "–" if (liking := self.liking(w.name)) is None else f"{liking:.0%}",
                "a trap" * (w.name in traps),
            ]
            for w in real
            if w in notable
        ]
        if rows:
            yield TableBlock(["move", "price", "worth", "chosen", ""], rows)
            rest = f" {plural(len(real) - len(rows), 'more move')} are in --json." * (
                len(real) > len(rows)
            )
            yield Paragraph(
                f"A move's worth is what making it once gains, in {unit}. A card with a price is "
                f"measured against the cost curve, and any other move against its alternatives.{rest}",
                "aside",
            )


def _some(names: Sequence[str]) -> str:
    return join_with_and(
        [f"'{name}'" for name in names[:4]] + [f"{len(names) - 4} more"] * (len(names) > 4)
    )
