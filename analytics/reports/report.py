"""`report`: one playtest, or a game's whole history, written up."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import mode

from takeback.analytics.documents.document import (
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
from takeback.analytics.reports.bot_figures import simulated
from takeback.analytics.reports.card_use import card_use
from takeback.analytics.reports.diary import Chapter, chapters_of, diary
from takeback.analytics.reports.playtests import Playtest, all_notes
from takeback.analytics.simulation.lab import Lab
from takeback.core.contract.codec import HouseRule
from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import show
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.session import narration
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.core.text.grammar import plural
from takeback.core.versions.history import history
from takeback.core.versions.lookup import load_version
from takeback.core.versions.records import Versions
from takeback.events.errors import Refused

MOST_SIMULATED = 12
"""Bots play the latest so many versions."""
MOST_REPLAYED = 20
"""Of the playtests without a stored version, so many are checked against today's code."""
MOST_LINES = 40


def session_report(
    lab: Lab, session: Session, playouts: int, games: int, bot: str | None
) -> Document:
    tree, game = session.tree, session.game
    playtest = Playtest(session.recorded, lambda: game, lambda _: session)
    entry, result = tree.main.entry, playtest.result[0].upper() + playtest.result[1:]
    result += ", with a house rule" * playtest.tree.main.house_ruled
    typed = sum(node.entry.typed for node in tree.nodes.values() if node.entry)
    blocks: list[Block] = [
        Paragraph(
            f"{tree.header.started_at.astimezone():%Y-%m-%d} · {playtest.rules} · "
            f"{plural(playtest.minutes, 'minute')} · session {session.id}"
            + f" · {plural(typed, 'roll')} typed in at a real table"
            * bool(typed),
            "aside",
        ),
        *(Paragraph(notice, "warn") for notice in session.notices),
        Paragraph(f"{playtest.players} played. {result}.", "lead"),
    ]
    if entry and entry.outcome and entry == playtest.tree.main.entry:
        end = session.at(tree.main)
        with suppress(GameError), game.errors_located():
            story = game.story(end.rules, end.state, session.names)
            blocks += [
                Paragraph(" ".join(s if s[-1:] in ".!?" else f"{s}." for s in story))
            ] * bool(story)
    blocks += _lines(session)
    if playouts and game.has_rules and not isinstance(game, MissingGame):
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
    blocks += [*sections.notes([playtest]), *sections.quoted(all_notes([playtest]))]
    blocks += [*sections.surveys([playtest]), *_shared_sections(lab, [playtest], games, bot)]
    return Document(f"{game.title}: {tree.title or 'playtest report'}", blocks)


def history_report(
    lab: Lab, identity: str, playtests: Sequence[Playtest], games: int, bot: str | None
) -> Document:
    """For a game whose code is not at hand."""
    game = playtests[-1].game
    chapters = chapters_of(history(Versions(lab.folder), identity, None), playtests)
    blocks = history_blocks(lab, identity, None, chapters, playtests, games, bot)
    return Document(f"{game.title}: playtest history", blocks)


def history_blocks(
    lab: Lab,
    identity: str,
    today: Game | None,
    chapters: Sequence[Chapter],
    sessions: Sequence[Playtest],
    games: int,
    bot: str | None,
) -> list[Block]:
    """`sessions` are one game's played ones, the oldest first."""
    playtests = [each for each in sessions if each.counts]
    if not chapters:
        return []
    game = today or sessions[-1].game
    # All versions get one number of players, so that their figures can be compared.
    players = (
        mode(len(each.tree.seats) for each in playtests) if playtests else game.default_players
    )
    tested = [c for c in chapters if c.version and (c.playtests or c.version.is_present)]
    for chapter in tested[-MOST_SIMULATED:] if games and game.has_rules else ():
        assert chapter.version is not None
        try:
            is_here = today and chapter.version.is_present
            own = (
                today
                if today and is_here
                else load_version(lab.folder, identity, chapter.version.id)
            )
            lab.plan(games)
            chapter.bots = simulated(lab, own, players, games, bot)
        except Refused as error:
            lab.warnings.append(f"Bots did not play {chapter.title}: {error}")
    unsure = [each for each in playtests if not each.version_id][-MOST_REPLAYED:]
    blocks = [
        *diary(chapters, game.round_name),
        *(
            Paragraph(f"Playtest {each.number or 1}: {each.session.notices[0]}", "warn")
            for each in unsure
            if each.session.notices
        ),
    ]
    if playtests:
        blocks += [*sections.notes(sessions), *_shared_sections(lab, playtests, games, bot)]
    return blocks


def _shared_sections(
    lab: Lab, sessions: Sequence[Playtest], games: int, bot: str | None
) -> Iterator[Block]:
    has_rules = sessions[-1].game.has_rules
    for section in (
        sections.slow_decisions,
        sections.rewinds,
        sections.unused_moves if has_rules else card_use,
        sections.assists,
    ):
        yield from section(sessions)
    if games and has_rules:
        yield from beside_bots(lab, sessions, games, bot)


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
