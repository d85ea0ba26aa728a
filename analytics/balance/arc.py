"""The arc: when games are decided, runaway leaders, ties, stalls, and the spread of lengths."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from takeback.analytics.balance.findings import (
    WHOLE_GAME,
    Finding,
    Kind,
    Remedy,
    Section,
    length_in_words,
    percent,
    shifted,
    surely_above,
)
from takeback.analytics.balance.games import STAGES, Games, Played
from takeback.analytics.balance.prober import Prober
from takeback.analytics.documents.document import Paragraph, TableBlock
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.text.grammar import plural, words

MOST_TIES = 0.18
MOST_STALLS = 0.03
LONG_TAIL = 5
"""Times the median length. If one game in twenty runs longer, that is a stall too."""
RUNAWAY = 0.35
"""Of the comebacks that an even race would have, this share or more is missing."""
DECIDED = 0.55
"""Without standings: how much more than by chance two ways on from one moment agree."""
EARLY = 1
"""Which of the `STAGES` counts as early."""
FEWEST = 30

Measure = Callable[[Sequence[Played]], list[float]]


class Arc:
    def __init__(self, prober: Prober, judge: str, games: Games, is_contest: bool) -> None:
        self.prober, self.judge, self.played = prober, judge, games.played
        self.section, self.unit = Section("The arc"), prober.game.round_name.lower()
        self._lengths()
        if prober.aim.has_rivalry and (not prober.aim.unit or any(g.winners for g in self.played)):
            self._ties()
        if is_contest:
            self._leaders() if prober.game.standings else self._replays()

    def _find(
        self,
        kind: Kind,
        text: str,
        measure: Measure,
        usual: float,
        limit: float,
        shown: Played,
        step: int,
    ) -> None:
        """`measure` gives a yes or no for each game, of which the share `usual` would be normal."""
        prober, rate = self.prober, stats.mean_rate(measure(self.played))

        def excess(rules: Mapping[str, Any], seconds: float) -> Estimate | None:
            games = prober.games(
                prober.seated(self.judge, rules=rules), seconds, kind == "runaway-leader", 3000
            )
            values = measure(games.played)
            return shifted(stats.mean_rate(values), -usual) if len(values) >= FEWEST else None

        remedy = Remedy(
            excess, rate.value - usual, 0.75 * (limit - usual), list(prober.game.options), False
        )
        moment = prober.seated(self.judge), shown.index, step
        severity = (rate.value - usual) / (1 - usual) * (0.6 if kind == "runaway-leader" else 1)
        self.section.findings.append(
            Finding(
                kind,
                WHOLE_GAME,
                text,
                rate,
                severity,
                ["simulate", "--bots", self.judge],
                moment,
                remedy,
            )
        )

    def _lengths(self) -> None:
        played, cap = self.played, self.prober.job.max_rounds
        rounds = [game.rounds for game in played]
        short, usual, long = (int(n) for n in np.percentile(rounds, [5, 50, 95]))
        self.section.facts["lengths"] = {"p5": short, "median": usual, "p95": long}
        usual_length, long_length = (length_in_words(n, self.prober.job) for n in (usual, long))
        spread = f", and nine in ten last from {short} to {long_length}" * (short < long)
        self.section.blocks.append(Paragraph(f"A usual game lasts {usual_length}{spread}."))
        longest = max(played, key=lambda game: (game.ending is None, game.rounds))

        def cut_off(games: Sequence[Played]) -> list[float]:
            return [game.ending is None for game in games]

        def dragging(games: Sequence[Played]) -> list[float]:
            limit = LONG_TAIL * max(3, float(np.median([game.rounds for game in games] or [0])))
            return [game.ending is None or game.rounds > limit for game in games]

        if surely_above(cut_off(played), MOST_STALLS):
            rate = percent(stats.mean_rate(cut_off(played)))
            text = f"Games stall: {rate} had not ended after {plural(cap, self.unit)}."
            self._find("stall", text, cut_off, 0, MOST_STALLS, longest, longest.events // 2)
        elif surely_above(dragging(played), 0.05):
            rate = percent(stats.mean_rate(dragging(played)))
            text = f"Some games drag on: {rate} last over {LONG_TAIL} times the usual {plural(usual, self.unit)}."
            self._find("stall", text, dragging, 0, 0.05, longest, longest.events // 2)

    def _ties(self) -> None:
        def tied(games: Sequence[Played]) -> list[float]:
            return [
                sum(side[0] in g.winners for side in self.prober.sides) != 1
                for g in games
                if g.ending
            ]

        if not (values := tied(self.played)):
            return
        rate = self.section.facts["ties"] = stats.mean_rate(values)
        counted = "the games" if len(values) == len(self.played) else "the games that ended"
        if rate.value:
            said = f"There is no sole winner in {percent(rate)} of {counted}."
            self.section.blocks.append(Paragraph(said))
        if surely_above(values, MOST_TIES):
            ties = [game for game in self.played if tied([game]) == [True]]
            ((ending, _),) = Counter(str(game.ending) for game in ties).most_common(1)
            how = (
                "the win is shared"
                if ties[0].winners
                else f"nobody wins, most often by '{words(ending)}'"
            )
            text = f"Many games have no sole winner: in {percent(rate)} of {counted}, {how}."
            self._find("ties", text, tied, 0, MOST_TIES, ties[0], ties[0].events)

    def _leader_wins(self, games: Sequence[Played], stage: int = EARLY) -> list[float]:
        """As many games for each leading side, so that a favoured seat is not taken for a runaway."""
        sides = self.prober.sides
        by_leader: list[list[float]] = [[] for _ in sides]
        for game in games:
            if game.winners and game.stages and (leader := game.stages[stage][2]):
                winning = sum(side[0] in game.winners for side in sides)
                by_leader[leader - 1].append((sides[leader - 1][0] in game.winners) / winning)
        leading = [each for each in by_leader if len(each) >= FEWEST // 2]
        fewest = min(map(len, leading)) if len(leading) > 1 else 0
        return [value for each in leading for value in each[:fewest]]

    def _leaders(self) -> None:
        staged = [game for game in self.played if game.stages]
        values = [self._leader_wins(staged, stage) for stage in range(len(STAGES))]
        if len(values[EARLY]) < FEWEST:
            self.section.unjudged.append(
                "Too few games had an early leader to say whether leaders run away."
            )
            return
        reached = [fmean(game.stages[n][0] for game in staged) for n in range(len(STAGES))]
        even = [_even_race(len(self.prober.sides), share) for share in reached]
        shown = {f"{share:.0%}": n for n, share in enumerate(reached) if values[n]}
        rates = {label: stats.mean_rate(values[n]) for label, n in shown.items()}
        self.section.facts["leader_wins"] = rates
        rows = [
            ["the leader goes on to win", *(f"{r.value:.0%}" for r in rates.values())],
            ["in an even race, about", *(f"{even[n]:.0%}" for n in shown.values())],
        ]
        self.section.blocks.append(TableBlock(["share of the game played", *shown], rows))
        limit = even[EARLY] + RUNAWAY * (1 - even[EARLY])
        if surely_above(values[EARLY], limit):
            game = next(
                g
                for g in staged
                if (n := g.stages[EARLY][2]) and self.prober.sides[n - 1][0] in g.winners
            )
            text = (
                f"The leader runs away: whoever leads after {reached[EARLY]:.0%} of the game wins "
                f"{percent(stats.mean_rate(values[EARLY]))} of the time. In an even race it would be {even[EARLY]:.0%}."
            )
            self._find(
                "runaway-leader",
                text,
                self._leader_wins,
                even[EARLY],
                limit,
                game,
                game.stages[EARLY][1],
            )

    def _replays(self) -> None:
        def agreed(games: Sequence[Played]) -> list[float]:
            return [game.same_winner for game in games if game.same_winner is not None]

        values, winners = agreed(self.played), Counter(game.winners for game in self.played)
        by_chance = sum((n / winners.total()) ** 2 for n in winners.values())
        if len(values) < FEWEST or by_chance > 0.9 or self.section.facts["lengths"]["median"] < 6:
            self.section.unjudged.append(
                "The game has no `standings`, so nothing can be said of its leaders."
            )
            return
        text = (
            "When games are replayed from a third of the way in, with new luck, "
            f"{percent(stats.mean_rate(values))} of the "
            f"games have the same winner. By chance alone {by_chance:.0%} would."
        )
        self.section.blocks.append(Paragraph(text))
        if surely_above(values, limit := by_chance + DECIDED * (1 - by_chance)):
            game = next(game for game in self.played if game.same_winner)
            self._find(
                "runaway-leader",
                f"Games are decided early. {text}",
                agreed,
                by_chance,
                limit,
                game,
                game.stages[EARLY][1],
            )


def _even_race(sides: int, share: float) -> float:
    """How often the leader wins if every round is as good for one side as for another."""
    so_far, rest = np.random.default_rng(0).standard_normal((2, 20_000, sides))
    final = so_far * share**0.5 + rest * (1 - share) ** 0.5
    return float(np.mean(so_far.argmax(axis=1) == final.argmax(axis=1)))
