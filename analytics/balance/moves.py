"""Every card and move: the too strong, the never worth it, and the traps."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import NormalDist, fmean, stdev
from typing import Any

from msgspec.structs import replace

from takeback.analytics.balance.branching import DEALT, Fork, Forks, Plan, is_declining
from takeback.analytics.balance.findings import (
    ALPHA,
    Finding,
    Remedy,
    Section,
    shifted,
)
from takeback.analytics.balance.games import Games
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.worth import FEWEST_FORKS, LARGE_FAMILY, Worth, Worths
from takeback.analytics.documents.document import Block, Paragraph, Point, Scatter, TableBlock
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.bots.names import read_bot, with_carelessness
from takeback.core.text.grammar import join_with_and, plural
from takeback.core.text.spelling import normalised

SLIPS = 8
"""The percentage of random moves in the games that are sampled, so that rare moments come up."""
MATTERS = 0.02
"""In the chance to win, each time. It is less for a move that comes up many times in a game."""
STANDS_OUT = 2.5
"""Times the spread among its peers."""
ALWAYS, NEVER = 0.88, 0.03
"""Shares of the times that it is offered."""
MOST_ROWS = 10


class Moves:
    def __init__(self, prober: Prober, judge: str, games: Games) -> None:
        self.prober, self.judge, self.games = prober, judge, games
        self.job = prober.seated(with_carelessness(judge, SLIPS))
        self.price_options = prober.game.prices(prober.job.typed_rules)
        payoffs = [payoff for game in games.played for payoff in game.payoffs]
        self.unit = 2 * (stdev(payoffs) or 1) if prober.game.score_unit and payoffs[1:] else 1.0
        """A change of this size in the score is taken to matter as much as a whole win."""
        cards = frozenset(name.partition(" ")[2] for name in self.price_options) - {""}
        self.plan = Plan(judge, {}, cards, frozenset(self.price_options), self._lead_scale())
        self.forks, self.worths = Forks(), Worths([], {})

    def _lead_scale(self) -> float:
        """Only where the leader in the final standings is the winner."""
        ended = [game for game in self.games.played if game.ending and game.leads]
        agree = sum(
            all(
                lead == 0 or (lead > 0) == (seat in game.winners)
                for seat, lead in enumerate(game.leads, 1)
            )
            for game in ended
        )
        if self.prober.game.score_unit or len(ended) < 20 or agree < 0.97 * len(ended):
            return 0.0
        return stdev(lead for game in ended for lead in game.leads)

    def _prices(self, rules: Mapping[str, Any]) -> dict[str, float]:
        return {move: rules[option] for move, option in self.price_options.items()}

    # Measuring

    def measure(self, seconds: float) -> None:
        """The forks go where a verdict is still open, and to the moves that seldom come up."""
        until = max(0.0, self.prober.left - seconds)
        first = not self.forks.seats
        while first or (
            self.prober.left > until + 0.05 and self.forks.forks and len(self.forks.forks) < 150_000
        ):
            interest = {
                name: self._doubt(name) / (0.2 + times / self.forks.seats)
                for name, times in self.forks.offered.items()
            }
            step = max(0.05, min(self.prober.left - until, seconds / 3))
            self.forks.extend(
                self.prober.forks(self.job, replace(self.plan, interest=interest), step)
            )
            first = False
            # Solving takes a while with many forks, and new ones then change little.
            if len(self.forks.forks) > 1.2 * self._solved or self.prober.left <= until + 0.05:
                self._solve()
        if self._solved < len(self.forks.forks):
            self._solve()

    _solved = 0

    def _solve(self) -> None:
        self.worths = Worths(self.forks.forks, self._prices(self.job.rules))
        self._solved = len(self.forks.forks)

    def _doubt(self, name: str) -> float:
        worth = self.worths.moves.get(name)
        if worth is None:
            return 2.0
        near = abs(abs(worth.value) - self._bar(worth)) / (worth.error or 1e-9)
        return (0.15 + math.exp(-(near**2) / 18)) * (0.3 if name.startswith(DEALT) else 1)

    def _floor(self, name: str) -> float:
        times = self.forks.offered[name] / max(1, self.forks.seats)
        return (
            self.unit
            * MATTERS
            * (1.5 if name.startswith(DEALT) else max(0.4, min(1, 4 / (times or 1))))
        )

    def _bar(self, worth: Worth) -> float:
        return max(self._floor(worth.name), STANDS_OUT * worth.spread)

    @property
    def _sure(self) -> float:
        """How many errors an estimate must be clear by."""
        return -NormalDist().inv_cdf(2 * ALPHA / max(1, len(self.worths.moves)))

    @property
    def is_open(self) -> bool:
        return any(map(self._is_open, self.worths.moves.values()))

    def _is_open(self, worth: Worth) -> bool:
        size, bar = abs(worth.value), self._bar(worth)
        return (
            size + 2 * worth.error > bar > size - 2 * self._sure * worth.error
            and not is_declining(worth.name)
        )

    # Judging

    def liking(self, name: str) -> float | None:
        """How often the judge makes it, where it has another real move."""
        if read_bot(self.prober.game, self.judge).base == "random":
            return None
        beside = [
            f.liked == name
            for f in self.forks.forks
            if f.liked
            and name in f.payoffs
            and sum(not is_declining(n) for n in f.payoffs) > 1
            and not is_declining(f.liked)
        ]
        return fmean(beside) if len(beside) >= FEWEST_FORKS else None

    def is_free(self, name: str) -> bool:
        """Making it costs the seat none of its other moves, so there is no choice against it."""
        return self.forks.free[name] > 0.8 * self.forks.taken[name] > 0

    def _sign(self, worth: Worth) -> int:
        """+1 if it is too strong, and −1 if it is too weak."""
        name, sign = worth.name, 1 if worth.value > 0 else -1
        if is_declining(name) or not worth.peers:
            return 0
        size, bar = abs(worth.value), self._bar(worth)
        if len(worth.peers) + 1 >= LARGE_FAMILY and worth.family:
            stands_out = size > bar and size - self._sure * worth.error > bar / 2
            # Where moves suit different moments, one that is bad on average may be right at times.
            suits = sign < 0 and worth.price is None and not self._is_wrong_even_if_chosen(worth)
            return sign * (stands_out and not suits and not (sign < 0 and name.startswith(DEALT)))
        if name.startswith(DEALT) or self.is_free(name):
            return 0
        return sign * (self._is_always_right(worth) if sign > 0 else self._is_never_worth_it(worth))

    def _is_always_right(self, worth: Worth) -> bool:
        gaps = [self.worths.gap(worth.name, peer) for peer in worth.peers]
        floor = self._floor(worth.name)
        if any(gap < floor or gap - self._sure * error < floor / 2 for gap, error in gaps):
            return False
        if (self.liking(worth.name) or 0) >= ALWAYS and not self._has_exceptions(worth, 1):
            return True
        return self._even_against_the_judge(worth, 1)

    def _is_never_worth_it(self, worth: Worth) -> bool:
        floor, liking = self._floor(worth.name), self.liking(worth.name)
        if -worth.value < floor or -worth.value - self._sure * worth.error < floor / 2:
            return False
        if all(self.is_free(peer) for peer in worth.peers):
            return False
        if liking is not None and liking <= NEVER and not self._has_exceptions(worth, -1):
            return True
        return self._even_against_the_judge(worth, -1)

    def _is_wrong_even_if_chosen(self, worth: Worth) -> bool:
        """The judge never makes it, or loses by it just where it thinks the move is right."""
        gaps = self._against(worth, -1, self.forks.forks)
        is_a_mistake = (
            len(gaps) >= FEWEST_FORKS
            and (stats.mean(gaps, 2 * ALPHA).low or 0) > self._bar(worth) / 2
        )
        return is_a_mistake or self._is_never_worth_it(worth)

    def _against(self, worth: Worth, sign: int, forks: Iterable[Fork]) -> list[float]:
        """How much better, or worse, it was where the judge thought otherwise."""
        contrary = (
            f for f in forks if worth.name in f.payoffs and (f.liked == worth.name) != (sign > 0)
        )
        return [sign * gap for fork in contrary if (gap := _edge(fork.payoffs, worth)) is not None]

    def _has_exceptions(self, worth: Worth, sign: int) -> bool:
        """The few times that the judge does otherwise may be what the game is about."""
        gaps = self._against(worth, sign, self.forks.forks)
        return len(gaps) >= FEWEST_FORKS and (stats.mean(gaps, 0.2).high or 0) < 0

    def _even_against_the_judge(self, worth: Worth, sign: int) -> bool:
        """A bot that has not learned may be wrong. Then the move is better, or worse, even where
        the bot thinks otherwise, and in every part of the game."""
        if read_bot(self.prober.game, self.judge).is_trained:
            return False
        for third in range(3):
            forks = [
                f for f in self.forks.forks if int(3 * f.stage) == third and worth.name in f.payoffs
            ]
            gaps = self._against(worth, sign, forks)
            if len(forks) >= FEWEST_FORKS and (
                len(gaps) < FEWEST_FORKS or (stats.mean(gaps).low or 0) <= 0
            ):
                return False
        return True

    def _is_trap(self, worth: Worth) -> bool:
        """It gains more at once than its peers do, and loses in the end."""
        gains = [
            gap
            for f in self.forks.forks
            if worth.name in f.gains and (gap := _edge(f.gains, worth)) is not None
        ]
        loses = -worth.value - self._sure * worth.error > self._floor(worth.name) / 2
        loses = loses and (worth.price is not None or self._is_never_worth_it(worth))
        return (
            loses
            and len(gains) >= FEWEST_FORKS
            and fmean(gains) > 0
            and not worth.name.startswith(DEALT)
        )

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
        loses = -worth.value - self._sure * worth.error > self._floor(worth.name) / 2
        return loses and any(each > 0.2 + 2 * rate(self.judge, self.games) for each in own)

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
        verdict = (
            "is too strong"
            if sign > 0
            else "is not worth its price"
            if worth.price is not None
            else "is never worth it"
        )
        text = (
            f"'{subject}' {verdict}: {'drawing it' if name.startswith(DEALT) else 'each time, it'} "
            f"is worth {effect} than {against}."
        )
        if sign < 0 and self._is_trap(worth):
            text += " It is a trap, since it looks good at first."
        forks = [fork for fork in self.forks.forks if name in fork.payoffs]
        shown = max(forks, key=lambda f: (f.made == name, sign * (_edge(f.payoffs, worth) or 0)))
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
            command = [
                "sweep",
                "--bots",
                self.judge,
                "--vary",
                f"{option}={max(0, price - 2)}..{price + 3}",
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
                self.plan, interest={**dict.fromkeys(self.forks.offered, 0.02), name: 1.0}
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
            if slope > 0 and abs(worth.value) / slope < 10 + 2 * rules[price]:
                guess = rules[price] + sign * max(
                    1, math.ceil((abs(worth.value) - tolerance / 2) / slope)
                )
                # A card that is dearer than any other may never be bought, which is no cure.
                dearest = max(self._prices(rules).values())
                guess = guess if 0 <= guess <= dearest + 1 else None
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


def _edge(values: Mapping[str, float], worth: Worth) -> float | None:
    others = [values[peer] for peer in values if peer in worth.peers]
    return values[worth.name] - fmean(others) if others else None


def _some(names: Sequence[str]) -> str:
    return join_with_and(
        [f"'{name}'" for name in names[:4]] + [f"{len(names) - 4} more"] * (len(names) > 4)
    )
