"""Seats: who is favoured, and whether that grows or flips with skill."""

from collections.abc import Mapping, Sequence

from takeback.analytics.balance.games import Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import EDGE, WHOLE_GAME, Measure, Nominee, Section
from takeback.analytics.documents.document import TableBlock
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import Estimate, percent, shifted
from takeback.core.text.grammar import join_with_and


def edge_of(side: int, sign: int = 1) -> Measure:
    return lambda game: (sign * game.edges[side], 1)


def favoured_side(games: Sequence[Played]) -> int | None:
    edges = [Evidence(edge_of(side), games).estimate() for side in range(len(games[0].edges))]
    best = max(edges, key=lambda edge: edge.value)
    return edges.index(best) if (best.low or 0) > EDGE.sure / 2 else None


def side_name(prober: Prober, side: int) -> str:
    seats = prober.sides[side]
    return f"seat{'s' * (len(seats) > 1)} {join_with_and(map(str, seats))}"


def judge_seats(prober: Prober, plain: Trial, ladder: Mapping[str, Sequence[Played]]) -> Section:
    """`ladder` has each bot's games against itself. The verdict goes by the last."""
    section, sides, fair = Section("Seats"), range(len(prober.sides)), prober.fair
    edges = {
        bot: [Evidence(edge_of(side), games).estimate() for side in sides]
        for bot, games in ladder.items()
    }
    rates = section.facts["seats"] = {
        bot: [shifted(e, fair) for e in each] for bot, each in edges.items()
    }
    rows = [[bot, *map(percent, each), f"{each[0].count:,}"] for bot, each in rates.items()]
    section.blocks = [
        TableBlock(
            ["share of wins, all played by", *(side_name(prober, s) for s in sides), "games"], rows
        )
    ]
    own = edges[judge := [*ladder][-1]]
    side = max(sides, key=lambda side: max(own[side].value, -own[side].value - 1e-9))
    sign, weakest = 1 if own[side].value > 0 else -1, next(iter(ladder))

    def words(size: Estimate) -> str:
        rate, weak = shifted(size, fair, sign), rates[weakest][side]
        text = (
            f"{side_name(prober, side).capitalize()} {'has an advantage' if sign > 0 else 'is at a disadvantage'}: "
            f"it takes {percent(rate)} of the wins, where {fair:.0%} would be fair."
        )
        if weak.holds(rate.value) or rate.holds(weak.value):
            return text
        gap = sign * (weak.value - fair)
        way = "grows" if gap < size.value else "shrinks"
        way = "flips" if gap < 0 and not weak.holds(fair) else way
        return f"{text} That {way} with skill: among {weakest} players it takes {weak.value:.0%}."

    section.nominees = [
        Nominee(
            kind="seat-advantage",
            subject=f"seat-{prober.sides[side][0]}",
            trial=plain,
            measure=edge_of(side, sign),
            size=EDGE,
            guess=shifted(own[side], 0, sign),
            words=words,
            command=["matchups" if prober.job.lineups else "simulate", "--bots", judge],
            explains=[("runaway-leader", WHOLE_GAME)] * (abs(own[side].value) > 0.1),
        )
    ]
    section.judged = int(own[side].count > 100), 1
    return section
