"""The arc: games that crash, stall or tie, and leaders who run away."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np

from takeback.analytics.balance.games import STAGES, Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import (
    RUNAWAY,
    STALLS,
    TIES,
    WHOLE_GAME,
    Finding,
    Kind,
    Measure,
    Nominee,
    Section,
    Size,
    saying,
)
from takeback.analytics.documents.document import Paragraph, TableBlock
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import percent
from takeback.core.text.grammar import plural

LONG_TAIL = 5
"""Times the median length. A game that runs longer has stalled too."""
EARLY = 1
"""Which of the `STAGES` counts as early."""


def is_tied(game: Played) -> tuple[float, float] | None:
    return (game.winners != 1, 1) if game.ending else None


def crash_finding(prober: Prober) -> Finding | None:
    if not prober.crashes:
        return None
    (job, index, error), times = prober.crashes[0], plural(len(prober.crashes), "time")
    said = f"The game crashed {times}, first with seed {job.seed_of(index)}: {error}"
    nominee = _nominee(Trial(job), (), "crash", lambda game: None, STALLS, "", 1)
    nominee.words, nominee.command = lambda _: said, ["check"]
    return Finding(nominee, Evidence(nominee.measure), 0.0)


def _nominee(
    plain: Trial,
    games: Sequence[Played],
    kind: Kind,
    measure: Measure,
    size: Size,
    said: str,
    weight: float,
) -> Nominee:
    return Nominee(
        kind=kind,
        subject=WHOLE_GAME,
        trial=plain,
        measure=measure,
        size=size,
        guess=Evidence(measure, games).estimate(),
        words=saying(said, percent),
        weight=weight,
    )


def stall_nominee(prober: Prober, plain: Trial, games: Sequence[Played]) -> Nominee:
    unit, cap = prober.game.round_name.lower(), prober.job.max_rounds
    limit = min(cap, LONG_TAIL * max(3, int(np.median([game.rounds for game in games]))))
    longest = max(games, key=lambda game: (game.ending is None, game.rounds))
    example = f" One has the seed {plain.job.seed_of(longest.index)}."
    said = f"Games stall: {{}} have not ended after {plural(limit, unit)}.{example}"
    return _nominee(
        plain, games, "stall", lambda g: (not g.ending or g.rounds > limit, 1), STALLS, said, 3
    )


def judge_arc(prober: Prober, plain: Trial, games: Sequence[Played]) -> Section:
    section, unit = Section("The arc"), prober.game.round_name.lower()
    short, usual, long = (
        int(n) for n in np.percentile([game.rounds for game in games], [5, 50, 95])
    )
    section.facts["lengths"] = {"p5": short, "median": usual, "p95": long}
    lasts, at_most = (
        plural(n, unit) + " or more" * (n >= prober.job.max_rounds) for n in (usual, long)
    )
    said = f"A usual game lasts {lasts}{f', and nine in ten last from {short} to {at_most}' * (short < long)}."
    section.nominees = [stall_nominee(prober, plain, games)]
    ties = Evidence(is_tied, games)
    if (
        prober.aim.has_rivalry
        and ties.count
        and (not prober.aim.unit or any(g.winners for g in games))
    ):
        counted = "the games" + " that ended" * (ties.count < len(games))
        section.facts["ties"] = ties.estimate()
        said += f" There is no sole winner in {percent(ties.estimate())} of {counted}." * bool(
            ties.value
        )
        text = f"Many games have no sole winner: {{}} of {counted}."
        section.nominees.append(_nominee(plain, games, "ties", is_tied, TIES, text, 0.5))
    section.blocks.append(Paragraph(said))
    if prober.aim.has_rivalry:
        _leaders(prober, plain, [game for game in games if game.stages and game.winners], section)
    return section


def _leaders(prober: Prober, plain: Trial, games: Sequence[Played], section: Section) -> None:
    def leader_wins(stage: int, even: float = 0.0) -> Measure:
        def measure(game: Played) -> tuple[float, float] | None:
            leader = game.stages[stage][2] if game.stages and game.winners else -1
            return (game.edges[leader] + prober.fair - even, 1 - even) if leader >= 0 else None

        return measure

    if Evidence(leader_wins(EARLY), games).count < 30:
        why = "Too few games had an early leader"
        why = why if prober.game.standings else "The game has no `standings`"
        section.unjudged.append(f"{why}, so nothing can be said of runaway leaders.")
        return
    reached = [fmean(game.stages[n][0] for game in games) for n in range(len(STAGES))]
    even = [_even_race(len(prober.sides), round(share, 2)) for share in reached]
    shown = {f"{share:.0%}": n for n, share in enumerate(reached)}
    rates = section.facts["leader_wins"] = {
        at: Evidence(leader_wins(n), games).estimate() for at, n in shown.items()
    }
    rows = [
        [
            "the leader goes on to win",
            *(f"{rate.value:.0%}" if rate.count else "–" for rate in rates.values()),
        ],
        ["in an even race, about", *(f"{even[n]:.0%}" for n in shown.values())],
    ]
    section.details.append(TableBlock(["share of the game played", *shown], rows))
    said = (
        f"The leader runs away: after {reached[EARLY]:.0%} of the game, {{}} of the comebacks that an even "
        "race would have are missing."
    )
    measure = leader_wins(EARLY, even[EARLY])
    section.nominees.append(_nominee(plain, games, "runaway-leader", measure, RUNAWAY, said, 0.1))


@cache
def _even_race(sides: int, share: float) -> float:
    """How often the leader wins if every round is as good for one side as for another."""
    so_far, rest = np.random.default_rng(0).standard_normal((2, 20_000, sides))
    final = so_far * share**0.5 + rest * (1 - share) ** 0.5
    return float(np.mean(so_far.argmax(axis=1) == final.argmax(axis=1)))
