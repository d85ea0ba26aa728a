"""`report GAME`: the document for a publisher. Its front page, its diary, the rules, the cards and the audit."""

import re
from collections.abc import Iterator, Sequence

from takeback.analytics.db import runs
from takeback.analytics.documents.document import (
    Block,
    Document,
    Heading,
    Paragraph,
    Prose,
    TableBlock,
)
from takeback.analytics.reports.diary import chapters_of
from takeback.analytics.reports.front_page import front_page
from takeback.analytics.reports.playtests import Playtest
from takeback.analytics.reports.report import history_blocks
from takeback.analytics.simulation.lab import Lab
from takeback.core.contract.game import Game
from takeback.core.contract.options import sheets_of, values_of
from takeback.core.contract.rule_changes import rule_changes, sheet_table
from takeback.core.table.rulebook import rulebook
from takeback.core.text.grammar import words
from takeback.core.versions.history import history
from takeback.core.versions.records import Versions

MOST_COMPARISONS = 8


def game_report(
    lab: Lab, game: Game, playtests: Sequence[Playtest], games: int, bot: str | None
) -> Document:
    past = [run for run in runs.past(lab.folder) if run.game == game.identity and run.is_finished]
    chapters = chapters_of(history(Versions(lab.folder), game.identity, game), playtests)
    blocks: list[Block] = [
        *front_page(game, chapters),
        *history_blocks(lab, game.identity, game, chapters, playtests, games, bot),
        Heading("The rules", new_page=True),
        Prose(rulebook(game).rules),
    ]
    for sheet, cells in sheets_of(game.preset()).items():
        blocks += [Heading(f"The {words(sheet)}"), TableBlock(*sheet_table(cells.values, sheet))]
    blocks += [
        *_latest_of(game, past, "expect", "Design goals"),
        *_audit(game, past),
        *_latest_of(game, past, "matchups", "Match-ups"),
        *_comparisons(past),
    ]
    blocks += _latest_of(game, past, "simulate", "How a game goes")
    return Document(game.title, blocks)


def _audit(game: Game, past: Sequence[runs.Run]) -> Iterator[Block]:
    audits = [run for run in past if run.kind == "balance"]
    if not audits:
        return
    yield Heading("Balance")
    latest = audits[0]
    yield Paragraph(
        f"This is the latest audit, of {latest.started_at.astimezone():%Y-%m-%d}. Bots played its games.",
        "aside",
    )
    if changes := rule_changes(values_of(game.preset()), latest.data.get("rules", {})):
        yield Paragraph(
            f"It was of other rules than those above: {'; '.join(c.said for c in changes)}.", "warn"
        )
    elif latest.version_ids[:1] not in ([], [game.version_id]):
        yield Paragraph("It was of an earlier version of the code.", "warn")
    yield from filter(_is_for_a_reader, latest.document.blocks)
    rows = [
        [
            f"{run.started_at.astimezone():%Y-%m-%d}",
            "; ".join(
                c.said
                for c in rule_changes(before.data.get("rules", {}), run.data.get("rules", {}))
            )
            or "nothing in the options",
            "; ".join(f"{words(f['kind'])} ({f['subject']})" for f in run.data.get("findings", ()))
            or "nothing",
        ]
        for before, run in zip([audits[-1], *audits[:0:-1]], audits[::-1], strict=True)
    ]
    if len(rows) > 1:
        rows[0][1] = "the first audit"
        yield from (
            Heading("From audit to audit"),
            TableBlock(["date", "what was changed", "what was found"], rows[-20:]),
        )


def _latest_of(game: Game, past: Sequence[runs.Run], kind: str, title: str) -> Iterator[Block]:
    if run := next((run for run in past if run.kind == kind), None):
        yield Heading(title)
        yield Paragraph(
            f"Bots played these games on {run.started_at.astimezone():%Y-%m-%d}.", "aside"
        )
        if run.data.get("rules") != values_of(game.preset()) or run.version_ids[:1] not in (
            [],
            [game.version_id],
        ):
            yield Paragraph("They were of other rules than those above.", "warn")
        blocks = filter(_is_for_a_reader, run.document.blocks)
        yield from (block for block in blocks if getattr(block, "tone", "") != "aside")


def _is_for_a_reader(block: Block) -> bool:
    """Commands and flags are for the designer's own terminal. A stored run may have them in its text."""
    return not (
        isinstance(block, Paragraph)
        and (block.command or re.search(r"Try next: |(^|\s)--\w", block.text))
    )


def _comparisons(past: Sequence[runs.Run]) -> Iterator[Block]:
    rows = []
    for run in [run for run in past if run.kind == "compare"][:MOST_COMPARISONS][::-1]:
        changes = run.data.get("differences") or [
            change.said for change in rule_changes(run.data.get("a", {}), run.data.get("b", {}))
        ]
        leads = (
            b.text for b in run.document.blocks if isinstance(b, Paragraph) and b.tone == "lead"
        )
        if changes:
            rows.append(
                [
                    f"{run.started_at.astimezone():%Y-%m-%d}",
                    "; ".join(changes),
                    next(leads, ""),
                ]
            )
    if rows:
        yield Heading("Changes that bots have tried")
        yield TableBlock(["date", "from A to B", "what it did"], rows)
