"""`report`: one playtest, or a game's whole history, written up."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from takeback.analytics.db import rows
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
from takeback.analytics.reports.beside_bots import beside_bots
from takeback.analytics.reports.playtests import Playtest, rules_of
from takeback.analytics.simulation.lab import Lab
from takeback.core.contract.codec import HouseRule
from takeback.core.contract.errors import GameError
from takeback.core.contract.options import show
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.contract.rule_changes import rule_changes
from takeback.core.session import narration
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.records import HUMAN

MOST_PLAYTESTS = 200
MOST_REPLAYED = 20
"""The latest so many playtests are checked against the game's present code."""
MOST_LINES = 40


def session_report(
    lab: Lab, session: Session, playouts: int, games: int, bot: str | None
) -> Document:
    tree, game = session.tree, session.game
    entry, playtest = tree.main.entry, Playtest(tree, game, lambda: session)
    typed = sum(node.entry.typed for node in tree.nodes.values() if node.entry)
    blocks: list[Block] = [
        Paragraph(
            f"{tree.header.started_at.astimezone():%Y-%m-%d} · {rules_of(playtest)} · "
            f"{plural(math.ceil(sections.minutes(tree)), 'minute')} · session {session.id}"
            + f" · {plural(typed, 'roll')} typed in at a real table"
            * bool(typed),
            "aside",
        ),
        *(Paragraph(notice, "warn") for notice in session.notices),
        Paragraph(f"{_seats(playtest)} played. {_result(session)}.", "lead"),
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
            session,
            tree.main,
            Evaluator(game, len(tree.seats), bot, lab.stop.is_set),
            playouts,
            lab,
        )
        with suppress(Interrupted):
            for _ in review.run():
                pass
        blocks += review.blocks()
    blocks += _shared_sections(lab, [playtest], games, bot)
    return Document(f"{game.title}: {tree.title or 'playtest report'}", blocks)


def history_report(
    lab: Lab, playtests: Sequence[Playtest], games: int, bot: str | None
) -> Document:
    """For a game whose code is not at hand."""
    blocks = history_blocks(lab, playtests, games, bot)
    return Document(f"{playtests[-1].game.title}: playtest history", blocks)


def history_blocks(
    lab: Lab, playtests: Sequence[Playtest], games: int, bot: str | None
) -> list[Block]:
    """`playtests` are one game's played sessions, the oldest first."""
    game = playtests[-1].game
    versions = {rows.hash_of(each.tree.header): each for each in playtests}
    numbers = {key: f"v{number}" for number, key in enumerate(versions, 1)}
    listed = [
        [
            str(each.number or 1),
            f"{each.tree.header.started_at.astimezone():%Y-%m-%d}",
            each.tree.title or each.tree.header.session_id,
            numbers[rows.hash_of(each.tree.header)] + " + house rule" * each.tree.main.house_ruled,
            _seats(each),
            str(each.tree.main.entry.round if each.tree.main.entry else 0),
            str(math.ceil(sections.minutes(each.tree))),
            each.result,
        ]
        for each in playtests[-MOST_PLAYTESTS:]
    ]
    unit = f"last {game.round_name.lower()}"
    lengths = [Bar(f"{row[0]} ({row[3]})", int(row[5]), row[7]) for row in listed[-30:]]
    changes = [
        [number, rules_of(each), _changed(before, each) if before else "the first that was played"]
        for number, before, each in zip(
            numbers.values(), [None, *versions.values()], versions.values(), strict=False
        )
    ]
    earlier = len(playtests) - len(listed)
    return [
        Heading("Playtests"),
        Paragraph(
            f"{plural(len(playtests), 'playtest')} under {plural(len(versions), 'rule set')}.",
            "lead",
        ),
        *(
            Paragraph(f"Playtest {each.number or 1}: {each.session.notices[0]}", "warn")
            for each in playtests[-MOST_REPLAYED:]
            if each.session.notices
        ),
        TableBlock(["", "date", "title", "rules", "players", unit, "minutes", "result"], listed),
        *[
            Paragraph(
                f"The {earlier:,} earlier ones count in every figure. To list them:",
                "aside",
                suggested("sessions", "--game", game.reference),
            )
        ]
        * bool(earlier),
        Bars(unit, lengths),
        Heading("Rule versions"),
        TableBlock(["", "rules", "changed from the one before"], changes),
        *_shared_sections(lab, playtests, games, bot),
    ]


def _shared_sections(
    lab: Lab, sessions: Sequence[Playtest], games: int, bot: str | None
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
        yield from beside_bots(lab, sessions, games, bot)


def _changed(a: Playtest, b: Playtest) -> str:
    old, new = a.tree.header, b.tree.header
    text = [change.said for change in rule_changes(old.rules, new.rules)]
    recoded = (old.version, old.digest) != (new.version, new.digest)
    return "; ".join([*text, *["the game's code"] * recoded]) or "options were removed"


def _seats(playtest: Playtest) -> str:
    kinds = {HUMAN: "", "mixed": " (a person and a bot in turn)"}
    seated = zip(playtest.tree.seats, playtest.controllers, strict=True)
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
        title = line.title + " (main)" * (line is tree.main.line)
        outcome = narration.line_result(session, line.tip)
        table.append(
            [title, parts if line.parent else "the start", "; ".join(rules) or "–", outcome]
        )
    yield Heading("Lines played")
    yield TableBlock(["line", "from", "house rules", "result"], table)
    if len(tree.lines) > MOST_LINES:
        yield Paragraph(f"There are {len(tree.lines) - MOST_LINES} more.", "aside")
