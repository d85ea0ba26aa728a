"""`report`: one playtest, or a game's whole history, written up."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from takeback.analytics.db import rows
from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import (
    Bar,
    Bars,
    Block,
    Document,
    Heading,
    Paragraph,
    TableBlock,
)
from takeback.analytics.playtest.prospects import Evaluator, Interrupted
from takeback.analytics.playtest.review import Review
from takeback.analytics.reports import sections
from takeback.analytics.simulation.jobs import GameSummary, Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.metrics import Kind, Metric, headline, metrics_of
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats
from takeback.core.contract.codec import HouseRule
from takeback.core.contract.errors import GameError
from takeback.core.contract.options import differences, show
from takeback.core.loading.rule_sets import name_rules
from takeback.core.session import narration
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.narration import ALL_SEEING
from takeback.core.session.session import Session
from takeback.core.text.grammar import join_with_and, plural, words
from takeback.events.records import HUMAN

MOST_MEASURES = 12
MOST_LINES = 40
_WHO = {"human": "people", "mixed": "people and bots", "bot": "bots"}


def session_report(
    lab: Lab, session: Session, playouts: int, games: int, bot: str | None
) -> Document:
    tree, game = session.tree, session.game
    entry = tree.main.entry
    typed = sum(node.entry.typed for node in tree.nodes.values() if node.entry)
    blocks: list[Block] = [
        Paragraph(
            f"{tree.header.started_at.astimezone():%Y-%m-%d} · {_rules(session)} · "
            f"{plural(math.ceil(sections.minutes(tree)), 'minute')} · session {session.id}"
            + f" · {plural(typed, 'roll')} typed in at a real table"
            * bool(typed),
            "aside",
        ),
        *(Paragraph(notice, "warn") for notice in session.notices),
        Paragraph(f"{_seats(session)} played. {_result(session)}.", "lead"),
    ]
    if entry and entry.outcome:
        end = session.at(tree.main)
        with suppress(GameError), game.errors_located():
            story = game.story(end.rules, end.state, session.names)
            blocks += [
                Paragraph(" ".join(s if s[-1:] in ".!?" else f"{s}." for s in story))
            ] * bool(story)
    blocks += _lines(session)
    if playouts and not isinstance(game, MissingGame):
        review = Review(
            session, tree.main, Evaluator(game, len(tree.seats), bot, lab.stop.is_set), playouts
        )
        with suppress(Interrupted):
            for _ in review.run():
                pass
        blocks += review.blocks()
    blocks += _shared_sections(lab, [session], games, bot)
    return Document(f"{game.title}: {tree.title or 'playtest report'}", blocks)


def history_report(lab: Lab, sessions: Sequence[Session], games: int, bot: str | None) -> Document:
    """`sessions` are one game's played sessions, the oldest first."""
    game = sessions[-1].game
    versions = {_rule_set(session): session for session in sessions}
    numbers = {key: f"v{number}" for number, key in enumerate(versions, 1)}
    playtests = [
        [
            str(number),
            f"{s.tree.header.started_at.astimezone():%Y-%m-%d}",
            s.tree.title or s.id,
            numbers[_rule_set(s)] + " + house rule" * s.tree.main.house_ruled,
            _seats(s),
            str(s.tree.main.entry.round if s.tree.main.entry else 0),
            str(math.ceil(sections.minutes(s.tree))),
            narration.line_result(s, s.tree.main),
        ]
        for number, s in enumerate(sessions, 1)
    ]
    unit = f"last {game.round_name.lower()}"
    lengths = [Bar(f"{row[0]} ({row[3]})", int(row[5]), row[7]) for row in playtests[-30:]]
    first = next(iter(versions.values()))
    changes = [["v1", _rules(first), "the first that was played"]]
    changes += [
        [numbers[_rule_set(b)], _rules(b), _changed(a, b)] for a, b in pairwise(versions.values())
    ]
    blocks: list[Block] = [
        Paragraph(
            f"{plural(len(sessions), 'playtest')} under {plural(len(versions), 'rule set')}.",
            "lead",
        ),
        *(
            Paragraph(f"Playtest {n}: {s.notices[0]}", "warn")
            for n, s in enumerate(sessions, 1)
            if s.notices
        ),
        Heading("Playtests"),
        TableBlock(["", "date", "title", "rules", "players", unit, "minutes", "result"], playtests),
        Bars(unit, lengths),
        Heading("Rule versions"),
        TableBlock(["", "rules", "changed from the one before"], changes),
        *_shared_sections(lab, sessions, games, bot),
    ]
    return Document(f"{game.title}: playtest history", blocks)


def _shared_sections(
    lab: Lab, sessions: Sequence[Session], games: int, bot: str | None
) -> Iterator[Block]:
    for section in (
        sections.notes,
        sections.surveys,
        sections.slow_decisions,
        sections.rewinds,
        sections.unused_moves,
        sections.assists,
    ):
        yield from section(sessions)
    if games:
        yield from _beside_bots(lab, sessions, games, bot)


def _rule_set(session: Session) -> str:
    return rows.hash_of(session.tree.header)


def _rules(session: Session) -> str:
    header = session.tree.header
    code = f", code {header.digest[:6]}" if header.digest else ""
    return f"Rules: {name_rules(session.game, header.rules).replace(',', ', ')}{code}"


def _changed(a: Session, b: Session) -> str:
    old, new = a.tree.header, b.tree.header
    text = [
        f"{k} {show(old.rules.get(k, '–'))} → {show(v)}"
        for k, v in differences(old.rules, new.rules).items()
    ]
    recoded = (old.version, old.digest) != (new.version, new.digest)
    return "; ".join([*text, *["the game's code"] * recoded]) or "options were removed"


def _seats(session: Session) -> str:
    kinds = {HUMAN: "", "mixed": " (a person and a bot in turn)"}
    seated = zip(session.tree.seats, rows.controllers(session.tree), strict=True)
    shown = (seat.name + kinds.get(by, f" (the bot {by[4:]})") for seat, by in seated)
    return join_with_and(list(dict.fromkeys(shown)))


def _result(session: Session) -> str:
    main = session.tree.main
    text = narration.line_result(session, main)
    return text[0].upper() + text[1:] + ", with a house rule" * main.house_ruled


def _lines(session: Session) -> Iterator[Block]:
    tree = session.tree
    if len(tree.lines) == 1 and not tree.main.house_ruled:
        return
    table = []
    for line in tree.lines[:MOST_LINES]:
        first, ruled = line.first, line.tip.path() if line.tip.house_ruled else []
        parts = f"{narration.when(session, first)}: {narration.passage(session, first, ALL_SEEING)}"
        rules = [
            f"{event.option} = {show(event.value)} from {narration.when(session, node).lower()}"
            for node in ruled
            if isinstance(event := session.moments[node.id].event, HouseRule)
        ]
        metric = line.title + " (main)" * (line is tree.main.line)
        outcome = narration.line_result(session, line.tip)
        table.append(
            [metric, parts if line.parent else "the start", "; ".join(rules) or "–", outcome]
        )
    yield Heading("Lines played")
    yield TableBlock(["line", "from", "house rules", "result"], table)
    if len(tree.lines) > MOST_LINES:
        yield Paragraph(f"There are {len(tree.lines) - MOST_LINES} more.", "aside")


def _beside_bots(
    lab: Lab, sessions: Sequence[Session], games: int, bot: str | None
) -> Iterator[Block]:
    """Each rule set's finished playtests beside games simulated now under the same rules."""
    groups: defaultdict[tuple[str, int, str], list[Session]] = defaultdict(list)
    for session in sessions:
        tree, game = session.tree, session.game
        same_code = (tree.header.version, tree.header.digest) == (game.version, game.digest)
        if tree.main.ended and same_code and not isinstance(game, MissingGame):
            groups[_rule_set(session), len(tree.seats), rows.source_of(tree)].append(session)
    yield Heading("Beside the bots")
    if not groups:
        yield Paragraph("No playtest was finished under the game's present code.")
    lab.plan(games * len(groups))
    for (_, players, source), group in groups.items():
        first = group[0]
        job = Job.of(first.game, first.at(first.tree.root).rules, players, [bot] if bot else ())
        sample = Sample(job, lab.play(job, range(games)))
        yield Paragraph(f"{_rules(first)}, {plural(players, 'player')}:", "lead")
        yield from (Paragraph(text, "warn") for text in sample.trouble("Bots"))
        ruled = [session for session in group if session.tree.main.house_ruled]
        pure = [session for session in group if session not in ruled]
        columns = {_WHO[source]: pure, f"{_WHO[source]}, house-ruled": ruled}
        yield from _side_by_side(first, {k: v for k, v in columns.items() if v}, sample)
        if ruled:
            yield Paragraph(
                "The bots played without the house rule, so that is no fair match.", "aside"
            )
    yield Paragraph(
        f"The bots' {games:,} games a rule set were simulated for this report.", "aside"
    )


def _side_by_side(
    first: Session, columns: dict[str, list[Session]], sample: Sample
) -> Iterator[Block]:
    played = {title: list(map(_metrics, group)) for title, group in columns.items()}
    lead = headline(first.game, sample.metrics)
    shown = [
        m
        for m in sample.metrics
        if m.kind is Kind.WIN or not (m.seat or m.kind in (Kind.ENDING, Kind.SCORE))
    ]
    shown = [n for n in dict.fromkeys([lead, *shown]) if any(sample.values(n).values())]
    table, bars, bots = [], [], f"the bot {sample.job.bots[0]}"
    for metric in shown:
        rate, theirs = metric.is_rate, stats.mean(sample.values(metric).values())
        ours = {
            title: [game[metric] for game in found if metric in game]
            for title, found in played.items()
        }
        if not any(ours.values()):
            continue
        cells = [_few(values, rate) for values in ours.values()]
        table.append(
            [
                words(str(metric)),
                *cells,
                f"{stats.with_interval(theirs, rate)}, {plural(theirs.count, 'game')}",
            ]
        )
        if metric == lead:
            bars = [Bar(t, stats.mean(v).value, _few(v, rate)) for t, v in ours.items() if v]
            bars.append(estimate_bar(bots, theirs, rate))
    yield from [Bars(words(str(lead)), bars)] * bool(bars)
    yield from [TableBlock(["", *columns, f"{bots} (95% interval)"], table[:MOST_MEASURES])] * bool(
        table
    )


def _metrics(session: Session) -> dict[Metric, float]:
    entry = session.tree.main.entry
    assert entry and entry.outcome
    return metrics_of(GameSummary(0, entry.outcome, entry.round), [""] * len(session.tree.seats))


def _few(values: Sequence[float], rate: bool) -> str:
    """A handful of games are listed; only more get a mean."""
    if len(values) > 4:
        return f"{stats.with_interval(stats.mean(values), rate)}, {len(values)} games"
    return ", ".join(("yes" if v else "no") if rate else f"{v:g}" for v in values) or "–"
