"""`tournament`: any number of bots over all seatings, with ratings and a cross-table."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement
from typing import Any, ClassVar

import numpy as np
from msgspec import field
from msgspec.structs import replace
from numpy.typing import NDArray

from takeback.analytics.documents.document import Block, Document, Heading, Paragraph, TableBlock
from takeback.analytics.simulation.jobs import GameSummary, Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.simulation.seatings import first_seating
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.contract.prompts import Over
from takeback.core.engine.payoffs import Payoffs
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused

MOST_LINEUPS = 500
RESAMPLES = 400
POINTS = 400 / math.log(10)
"""Elo's scale: 400 points ahead are odds of ten to one."""
WON, TIED, LOST = "won", "tied", "lost"

Array = NDArray[np.float64]


class Standings(JobResult, frozen=True):
    kind: ClassVar[str] = "tournament"

    games: int
    unended: int
    ratings: dict[str, Estimate]
    """The best first."""
    cross: dict[str, dict[str, float]]
    """How often one bot did better than another in the same game, level counting half. It is empty
    where all play for the same result, and then a rating is that result."""
    fates: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By bot: how often a side that it played `WON` alone, `TIED` or `LOST`."""

    def _share(self, bot: str, fate: str) -> float:
        return self.fates[bot, fate] / max(1, sum(self.fates[bot, f] for f in (WON, TIED, LOST)))

    def _lead(self) -> str:
        (best, top), (second, next_best), *_ = self.ratings.items()
        if {fate for _, fate in self.fates} == {TIED}:
            return "Every finished game was tied, so no bot is ahead."
        is_clear = None not in (top.low, next_best.high) and not (
            top.holds(next_best.low or 0)
            or top.holds(next_best.high or 0)
            or next_best.holds(top.value)
        )
        if is_clear:
            lead = f"{best} is the strongest."
        elif math.isclose(top.value, next_best.value, abs_tol=1e-6):
            lead = f"{best} is level with {second}."
        else:
            lead = f"{best} is ahead, but not clearly of {second}."
        won, tied = (stats.number(self._share(best, fate), True) for fate in (WON, TIED))
        return lead + f" It wins alone in {won} of its games, and ties in {tied}." * bool(
            self.fates
        )

    def json(self) -> dict[str, Any]:
        bots = [
            {"name": n, "rating": e.value, "low": e.low, "high": e.high, "games": e.count}
            | (
                {"sole_wins": self._share(n, WON), "ties": self._share(n, TIED)}
                if self.fates
                else {}
            )
            for n, e in self.ratings.items()
        ]
        return {
            "bots": bots,
            "cross_table": self.cross,
            "games": self.games,
            "not_ended": self.unended,
            "seed": self.job.seed,
            "rules": self.job.rules,
        }

    def document(self) -> Document:
        unit = self.game.score_unit

        def figure(e: Estimate) -> str:
            return (
                f"{e.value:.0f} ({e.low:.0f} to {e.high:.0f})".replace("-", "−")
                if self.cross
                else stats.with_interval(e, not unit)
            )

        shown = {"wins alone": WON, "ties": TIED} if self.fates else {}
        rows = [
            [
                name,
                figure(e),
                *(stats.number(self._share(name, f), True) for f in shown.values()),
                f"{e.count:,}",
            ]
            for name, e in self.ratings.items()
        ]
        blocks: list[Block] = [
            Paragraph(self._lead(), "lead"),
            TableBlock(["bot", "rating" if self.cross else unit or "wins", *shown, "games"], rows),
        ]
        method = "All play for the same result, so each bot had every seat."
        if self.cross:
            cells = [
                [
                    f"{n} {a}",
                    *(
                        f"{self.cross[a][b]:.0%}" if b in self.cross[a] else "–"
                        for b in self.ratings
                    ),
                ]
                for n, a in enumerate(self.ratings, 1)
            ]
            blocks += [
                Heading("How often each does better than each other"),
                TableBlock(["", *(str(n + 1) for n in range(len(cells)))], cells),
            ]
            method = (
                "Ratings are on Elo's scale, about a mean of 0: 200 points ahead means doing "
                "better three times in four. A level result counts half."
            )
        if self.unended:
            blocks.append(
                Paragraph(
                    (
                        f"{plural(self.unended, 'game')} did not end, and "
                        f"{'count as level' if self.cross else 'are left out'}."
                    ),
                    "warn",
                )
            )
        about = (
            f"{plural(self.games, 'game')}; rules: {name_rules(self.game, self.job.rules)}; "
            f"{plural(len(self.job.bots), 'player')}; seed {self.job.seed}."
        )
        return Document(
            f"{self.game.title}: tournament", [*blocks, Paragraph(f"{method} {about}", "aside")]
        )


def tournament(lab: Lab, job: Job, bots: Sequence[str], games: int) -> Standings:
    """`games` are for each line-up, and are rounded up so that every seating is played as often."""
    if len(bots) < 2:
        raise Refused("A tournament needs at least two different bots, as in --bots random,search.")
    payoffs = Payoffs(job.load(), job.typed_rules, len(job.bots))
    sides = len(payoffs.sides)
    if sides == 1:
        return _each_alone(lab, job, bots, games, payoffs)
    if math.comb(max(len(bots), sides - 1), min(len(bots) - 1, sides)) > MOST_LINEUPS:
        raise Refused(f"That makes over {MOST_LINEUPS} line-ups. Name fewer bots.")
    every = (
        combinations(bots, sides)
        if len(bots) >= sides
        else combinations_with_replacement(bots, sides)
    )
    lineups = [each for each in every if len({*each}) == min(len(bots), sides)]
    jobs = [
        replace(
            job, bots=first_seating(each, len(job.bots), job.teams), rotate=True, seed=job.seed + n
        )
        for n, each in enumerate(lineups)
    ]
    sizes = [-(-games // len(each.seatings)) * len(each.seatings) for each in jobs]
    lab.plan(sum(sizes))
    results: dict[bytes, int] = {}
    fates: Counter[tuple[str, str]] = Counter()
    unended = all_won = 0
    for each, size in zip(jobs, sizes, strict=True):
        seatings = each.seatings
        for batch in lab.play(each, range(size)):
            for played in batch.games:
                worths, seating = _worths(payoffs, played), seatings[played.index % len(seatings)]
                key = _comparisons(
                    [(bots.index(seating[s[0] - 1]), worths[s[0] - 1]) for s in payoffs.sides],
                    len(bots),
                ).tobytes()
                results[key] = results.get(key, 0) + 1
                unended += not played.outcome.decided
                fates.update((seating[seat - 1], fate) for seat, fate in _fates(payoffs, played))
                all_won += len({*worths}) == 1 and bool(
                    played.outcome.winners or payoffs.game.score_unit
                )
    if not results:
        raise Stopped("Stopped before any game had finished.")
    kinds = np.array([np.frombuffer(key).reshape(len(bots), -1) for key in results])
    counts = np.array(list(results.values()))
    # Sides that always end level play together, unless there is nothing that they could lose.
    can_lose = payoffs.game.score_unit or all_won < counts.sum() - unended
    if all_won and can_lose and all(np.array_equal(kind, kind.T) for kind in kinds):
        return _each_alone(lab, job, bots, games, payoffs)
    wins = np.tensordot(counts, kinds, 1)
    resampled = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    spread = _ratings(np.tensordot(resampled, kinds, 1)).std(axis=0)
    # Resampling sees no doubt about a bot that won every game, so the curvature has a say too.
    ratings, met = _ratings(wins[None])[0], wins + wins.T
    chances = 1 / (1 + np.exp((ratings[None] - ratings[:, None]) / POINTS))
    information = (met + 1) * chances * (1 - chances)
    errors = np.maximum(
        spread,
        POINTS * np.sqrt(np.diag(np.linalg.pinv(np.diag(information.sum(axis=1)) - information))),
    )
    seen = counts @ (kinds.any(axis=2) | kinds.any(axis=1))
    found = {
        bots[n]: Estimate(
            float(r := ratings[n]),
            float(r - 1.96 * errors[n]),
            float(r + 1.96 * errors[n]),
            int(seen[n]),
        )
        for n in np.argsort(-ratings)
    }
    cross = {
        a: {b: float(wins[i, j] / met[i, j]) for j, b in enumerate(bots) if met[i, j]}
        for i, a in enumerate(bots)
    }
    return Standings(job, int(counts.sum()), unended, found, cross, fates)


def _worths(payoffs: Payoffs, played: GameSummary) -> list[float]:
    outcome = played.outcome
    return (
        payoffs.of(Over(outcome.ending, outcome.winners, outcome.scores), None)
        if outcome.decided
        else [0.0] * payoffs.players
    )


def _fates(payoffs: Payoffs, played: GameSummary) -> list[tuple[int, str]]:
    """For the first seat of each side. Without a winner, those with the best result are ahead."""
    if not played.outcome.decided:
        return []
    seats, worths = [side[0] for side in payoffs.sides], _worths(payoffs, played)
    best = max(worths[seat - 1] for seat in seats)
    ahead = [side[0] for side in payoffs.sides if {*side} & {*played.outcome.winners}]
    ahead = ahead or [seat for seat in seats if worths[seat - 1] == best]
    return [(seat, LOST if seat not in ahead else TIED if ahead[1:] else WON) for seat in seats]


def _comparisons(seated: Sequence[tuple[int, float]], bots: int) -> Array:
    """Who did better than whom in one game. Each side's comparisons add up to one."""
    wins = np.zeros((bots, bots))
    for (a, ours), (b, theirs) in combinations(seated, 2):
        if a != b:
            share = 0.5 if ours == theirs else float(ours > theirs)
            wins[a, b] += share / (len(seated) - 1)
            wins[b, a] += (1 - share) / (len(seated) - 1)
    return wins


def _ratings(wins: Array) -> Array:
    """Bradley and Terry's, by Newton's method, for a stack of tables. One level game between each
    two bots keeps a rating finite."""
    size = wins.shape[1]
    wins = wins + 0.5 * (1 - np.eye(size))
    met, levels = wins + wins.transpose(0, 2, 1), np.zeros(wins.shape[:2])
    for _ in range(40):
        chances = 1 / (1 + np.exp(levels[:, None] - levels[:, :, None]))
        curve = met * chances * (1 - chances)
        laplacian = curve.sum(axis=2)[:, :, None] * np.eye(size) - curve + 1
        step = np.linalg.solve(laplacian, (wins - met * chances).sum(axis=2)[:, :, None])[:, :, 0]
        levels += np.clip(step, -1, 1)
    return np.asarray(POINTS * (levels - levels.mean(axis=1, keepdims=True)))


def _each_alone(lab: Lab, job: Job, bots: Sequence[str], games: int, payoffs: Payoffs) -> Standings:
    unit, found, total = payoffs.game.score_unit, {}, 0
    lab.plan(games * len(bots))
    for bot in bots:
        batches = lab.play(replace(job, bots=(bot,) * len(job.bots)), range(games))
        played = [each for batch in batches for each in batch.games]
        ended = [each for each in played if each.outcome.decided]
        values = [
            payoffs.sign * _worths(payoffs, each)[0] if unit else float(bool(each.outcome.winners))
            for each in ended
        ]
        total += len(played)
        if values:
            found[bot] = (stats.mean if unit else stats.mean_rate)(values)
    if len(found) < 2:
        raise Stopped("Fewer than two bots finished a game.")
    ranked = dict(
        sorted(found.items(), key=lambda each: -each[1].value * (payoffs.sign if unit else 1))
    )
    return Standings(job, total, total - sum(e.count for e in found.values()), ranked, {})
