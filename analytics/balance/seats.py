"""Seats: who is favoured, and whether that grows or flips with skill."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from takeback.analytics.balance.findings import (
    Finding,
    Remedy,
    Section,
    percent,
    shifted,
    surely_above,
    surely_below,
)
from takeback.analytics.balance.games import Games, Played
from takeback.analytics.balance.prober import Prober
from takeback.analytics.documents.document import TableBlock
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.text.grammar import join_with_and

MATTERS = 0.05
SURE = 0.03
"""Above a fair share of the wins: its estimate, and the low end of its interval."""


def shares(prober: Prober, played: Sequence[Played], side: int) -> list[float]:
    """A side's part in the win of each game that somebody won."""
    found = []
    for game in played:
        if prober.game.score_unit and not game.winners and game.ending:
            won = [game.payoffs[each[0] - 1] == max(game.payoffs) for each in prober.sides]
        else:
            won = [each[0] in game.winners for each in prober.sides]
        if any(won):
            found.append(won[side] / sum(won))
    return found


def side_name(prober: Prober, side: int) -> str:
    seats = prober.sides[side]
    return f"seat{'s' * (len(seats) > 1)} {join_with_and(map(str, seats))}"


def is_open(prober: Prober, games: Games) -> bool:
    """Whether more games could change the verdict."""
    sides, fair = range(len(prober.sides)), 1 / len(prober.sides)
    values = [shares(prober, games.played, side) for side in sides]
    if not values[0] or any(surely_above(each, fair + MATTERS, len(sides)) for each in values):
        return False
    return any((stats.mean_rate(each).high or 1) > fair + MATTERS for each in values)


def judge_seats(prober: Prober, ladder: Mapping[str, Games]) -> Section:
    """`ladder` has each bot's games against itself, the weakest first."""
    section, sides = Section("Seats"), range(len(prober.sides))
    values = {
        bot: [shares(prober, games.played, s) for s in sides] for bot, games in ladder.items()
    }
    rates = {bot: list(map(stats.mean_rate, each)) for bot, each in values.items() if each[0]}
    judge, fair = list(ladder)[-1], 1 / len(sides)
    if judge not in rates:
        section.unjudged.append("Nobody won any game, so the seats cannot be compared.")
        return section
    rows = [[bot, *map(percent, each), f"{each[0].count:,}"] for bot, each in rates.items()]
    columns = ["share of wins, all played by", *(side_name(prober, s) for s in sides), "games"]
    section.blocks.append(TableBlock(columns, rows))
    section.facts["seats"] = rates
    best = max(sides, key=lambda side: rates[judge][side].value)
    worst = min(sides, key=lambda side: rates[judge][side].value)
    if rates[judge][best].value >= fair + MATTERS and surely_above(
        values[judge][best], fair + SURE, len(sides)
    ):
        section.findings.append(_finding(prober, judge, ladder[judge], rates, best, 1))
    elif rates[judge][worst].value <= fair - 1.5 * MATTERS and surely_below(
        values[judge][worst], fair - MATTERS, len(sides)
    ):
        section.findings.append(_finding(prober, judge, ladder[judge], rates, worst, -1))
    elif is_open(prober, ladder[judge]):
        section.unjudged.append(
            f"It is still open whether {side_name(prober, best)} is favoured: it takes "
            f"{percent(rates[judge][best])} of the wins."
        )
    return section


def _finding(
    prober: Prober,
    judge: str,
    games: Games,
    rates: Mapping[str, list[Estimate]],
    side: int,
    sign: int,
) -> Finding:
    fair, rate, seat = 1 / len(prober.sides), rates[judge][side], prober.sides[side][0]
    text = (
        f"{side_name(prober, side).capitalize()} {'has an advantage' if sign > 0 else 'is at a disadvantage'}: "
        f"it takes {percent(rate)} of the wins, where {fair:.0%} would be fair."
    )
    weakest = next(iter(rates))
    weak = rates[weakest][side]
    gap = sign * (weak.value - fair)
    if weakest != judge and not weak.holds(rate.value):
        way = (
            "flips"
            if gap < 0 and not weak.holds(fair)
            else "grows"
            if gap < sign * (rate.value - fair)
            else "shrinks"
        )
        text += f" That {way} with skill: among {weakest} players it takes {weak.value:.0%}."

    def excess(rules: Mapping[str, Any], seconds: float) -> Estimate | None:
        played = prober.games(prober.seated(judge, rules=rules), seconds, enough=4000).played
        each = [shares(prober, played, n) for n in range(len(prober.sides))]
        if not each[0]:
            return None
        ours = shifted(stats.mean_rate(each[side]), -sign * fair, sign)
        other = max(each, key=fmean)  # It is no cure to favour another seat instead.
        return (
            shifted(stats.mean_rate(other), fair, -1)
            if fmean(other) - fair > abs(ours.value) + MATTERS / 2
            else ours
        )

    shown = next(
        (g for g in games.played if g.winners and (seat in g.winners) == (sign > 0)),
        games.played[0],
    )
    size = abs(rate.value - fair)
    return Finding(
        "seat-advantage",
        f"seat-{seat}",
        text,
        rate,
        size / (1 - fair if sign > 0 else fair),
        ["simulate", "--bots", judge],
        (prober.seated(judge), shown.index, shown.stages[0][1] if shown.stages else 0),
        Remedy(excess, size, 0.7 * MATTERS, list(prober.game.options)),
    )
