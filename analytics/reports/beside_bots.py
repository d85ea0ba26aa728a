"""Each rule set's finished playtests beside games that bots play under the same rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from takeback.analytics.db import rows
from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import Bar, Bars, Block, Heading, Paragraph, TableBlock
from takeback.analytics.reports.playtests import Playtest
from takeback.analytics.simulation.jobs import GameSummary, Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.metrics import TIE, Kind, Metric, headline, metrics_of
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.simulation.seatings import Teams
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import estimate
from takeback.core.session.missing_game import MissingGame
from takeback.core.text.grammar import plural, words
from takeback.core.versions.lookup import is_played_on

MOST_MEASURES = 12
MOST_RULE_SETS = 6
_WHO = {"human": "people", "mixed": "people and bots", "bot": "bots"}


def beside_bots(
    lab: Lab, sessions: Sequence[Playtest], games: int, bot: str | None
) -> Iterator[Block]:
    groups: defaultdict[tuple[str, int, str], list[Playtest]] = defaultdict(list)
    for session in sessions:
        tree, game = session.tree, session.game
        same_code = tree.header.version == game.version and is_played_on(tree, game)
        if tree.main.ended and same_code and not isinstance(game, MissingGame):
            groups[rows.hash_of(tree), len(tree.seats), rows.source_of(tree)].append(session)
    yield Heading("Beside the bots")
    if not groups:
        yield Paragraph("No playtest was finished under a version that is at hand.")
    latest = list(groups.items())[-MOST_RULE_SETS:]
    if len(latest) < len(groups):
        yield Paragraph(f"These are the latest {len(latest)} of {len(groups):,} settings.", "aside")
    lab.plan(games * len(latest))
    for (_, players, source), group in latest:
        first = group[0]
        if isinstance(first.session.game, MissingGame):
            continue
        job = Job.of(
            first.game, first.session.at(first.tree.root).rules, players, [bot] if bot else ()
        )
        sample = Sample(job, lab.play(job, range(games)))
        yield Paragraph(f"{first.rules}, {plural(players, 'player')}:", "lead")
        yield from (Paragraph(text, "warn") for text in sample.warnings("Bots"))
        ruled = [s for s in group if s.tree.main.house_ruled or s.tree.changed_version]
        pure = [session for session in group if session not in ruled]
        columns = {_WHO[source]: pure, f"{_WHO[source]}, house-ruled": ruled}
        yield from _side_by_side(first, {k: v for k, v in columns.items() if v}, sample)
        if ruled:
            yield Paragraph(
                "The bots played without the house rule, so the two cannot be compared fairly.",
                "aside",
            )
    yield Paragraph(
        f"The bots' {games:,} games a rule set were simulated for this report.", "aside"
    )


def _side_by_side(
    first: Playtest, columns: dict[str, list[Playtest]], sample: Sample
) -> Iterator[Block]:
    teams = sample.job.teams
    played = {title: [_metrics(each, teams) for each in group] for title, group in columns.items()}
    happened = {m for found in played.values() for game in found for m, v in game.items() if v}
    lead = headline(first.game, sample.metrics)
    any_shared = sample.any_shared_win or TIE in happened
    wins = (Kind.SOLE_WIN, Kind.SHARED_WIN) if any_shared else (Kind.WIN,)
    shown = [
        m
        for m in dict.fromkeys([lead, *sample.metrics])
        if (
            m.kind in wins
            if m.win_parts
            else not m.seat and m.kind not in (Kind.ENDING, Kind.SCORE)
        )
        and (m in happened or any(sample.observe(m).values.values()))
    ]
    table, bars, bots = [], [], f"the bot {sample.job.bots[0]}"
    for metric in shown:
        rate, theirs = metric.is_rate, sample.observe(metric).estimate()
        ours = {
            title: [game[metric] for game in found if metric in game]
            for title, found in played.items()
        }
        if theirs is None or not any(ours.values()):
            continue
        cells = [_few(values, metric) for values in ours.values()]
        table.append(
            [
                words(str(metric)),
                *cells,
                f"{stats.with_interval(theirs, rate)}, {plural(theirs.count, 'game')}",
            ]
        )
        if metric == lead:
            bars = [Bar(t, fmean(v), _few(v, metric)) for t, v in ours.items() if v]
            bars.append(estimate_bar(bots, theirs, rate))
    yield from [Bars(words(str(lead)), bars)] * bool(bars)
    yield from [TableBlock(["", *columns, f"{bots} (95% interval)"], table[:MOST_MEASURES])] * bool(
        table
    )


def _metrics(session: Playtest, teams: Teams) -> dict[Metric, float]:
    entry = session.tree.main.entry
    assert entry and entry.outcome
    return metrics_of(
        GameSummary(0, entry.outcome, entry.round), [""] * len(session.tree.seats), teams
    )


def _few(values: Sequence[float], metric: Metric) -> str:
    """A handful of games are listed; only more get a mean."""
    rate = metric.is_rate
    if len(values) > 4:
        return f"{stats.with_interval(estimate(values, metric.scale), rate)}, {len(values)} games"
    return ", ".join(("yes" if v else "no") if rate else f"{v:g}" for v in values) or "–"
