"""The first page of a game's report, in the words of somebody who might publish it."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median

from takeback.analytics.documents.document import (
    Block,
    Heading,
    Highlights,
    Paragraph,
    Quote,
    TableBlock,
)
from takeback.analytics.reports.diary import RATINGS, Chapter
from takeback.analytics.reports.playtests import Playtest, all_surveys
from takeback.core.contract.game import Game
from takeback.core.table.rulebook import rulebook
from takeback.core.text.grammar import plural
from takeback.core.versions.changes import in_brief

MOST_VERSIONS = 4
MOST_QUOTES = 2
LONGEST_QUOTE = 240


def plays_of(chapter: Chapter) -> list[Playtest]:
    """A session counts once, however it was branched or copied, and only if a person played in it."""
    return [p for p in chapter.playtests if not all(by.startswith("bot:") for by in p.controllers)]


def front_page(game: Game, chapters: Sequence[Chapter]) -> Iterator[Block]:
    tested = [chapter for chapter in chapters if plays_of(chapter)]
    plays = [play for chapter in tested for play in plays_of(chapter)]
    finished = [play for play in plays if play.tree.main.ended]
    minutes = [play.minutes for play in finished]
    surveys = [survey for _, survey in all_surveys([s for c in chapters for s in c.sessions])]
    yield Paragraph(rulebook(game).about or game.title, "lead")
    credits = [f"Designed by {game.designer}."] * bool(game.designer)
    credits += [f"Content note: {game.content_note}"] * bool(game.content_note)
    yield from [Paragraph(" ".join(credits), "aside")] * bool(credits)

    figures = [(game.player_range, f"player{'s' * (max(game.players) > 1)}")]
    figures += (
        [(usual := f"{median(minutes):.0f}", "minute" + "s" * (usual != "1"))] if minutes else []
    )
    figures.append((f"{len(plays):,}", f"play{'s' * (len(plays) != 1)}"))
    for question, name in RATINGS.items():
        if answers := [answer for survey in surveys if (answer := getattr(survey, question))]:
            figures.append((f"{fmean(answers):.1f}", f"{name}, out of 5"))
    yield Highlights(figures)
    if not plays:
        yield Paragraph("People have not played it yet.")
        return

    first, last = (play.tree.header.started_at.astimezone() for play in (plays[0], plays[-1]))
    days = (
        f"on {last:%Y-%m-%d}"
        if first.date() == last.date()
        else f"from {first:%Y-%m-%d} to {last:%Y-%m-%d}"
    )
    sizes = sorted({len(play.tree.seats) for play in plays})
    said = f"People played it {days}, with {' or '.join(map(str, sizes))} at the table."
    if with_bots := sum(any(by != "human" for by in play.controllers) for play in plays):
        said += f" Bots took some of the seats in {plural(with_bots, 'play')}."
    if minutes:
        span = f"{min(minutes)} to " * (min(minutes) < max(minutes)) + plural(
            max(minutes), "minute"
        )
        said += f" {len(finished):,} of the plays went to the end, in {span} on screen."
    yield Paragraph(
        said + f" The ratings are from {plural(len(surveys), 'answer')}." * bool(surveys)
    )

    if tested[1:]:
        yield Heading("How it has changed")
        rows = [
            _row(chapter, before) for before, chapter in zip([None, *tested], tested, strict=False)
        ]
        yield TableBlock(["", "plays", "fun", "what changed"], rows[-MOST_VERSIONS:])
    if comments := [s.comment for s in surveys if 0 < len(s.comment) <= LONGEST_QUOTE]:
        yield Heading("What testers would change")
        yield from (Quote(comment, "a tester") for comment in comments[-MOST_QUOTES:])


def _row(chapter: Chapter, before: Chapter | None) -> list[str]:
    changes, fun = chapter.changes, chapter.rating("fun")
    if before and before.version and chapter.version:
        changes = chapter.version.changes_from(before.version)
    said = in_brief(changes) if before else "It was the first to be played."
    return [chapter.title, str(len(plays_of(chapter))), f"{fun:.1f}" if fun else "–", said]
