"""A game's design diary: version by version, what changed, who played, and how it went."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from statistics import fmean

from msgspec import Struct

from takeback.analytics.db import rows
from takeback.analytics.documents.document import (
    Block,
    Curve,
    Heading,
    Paragraph,
    Quote,
    Series,
    TableBlock,
)
from takeback.analytics.reports import sections
from takeback.analytics.reports.bot_figures import BotFigures
from takeback.analytics.reports.playtests import Playtest, all_notes, all_surveys
from takeback.analytics.statistics import stats
from takeback.core.contract.rule_changes import rule_changes
from takeback.core.text.grammar import plural
from takeback.core.versions.carrying import set_by_hand
from takeback.core.versions.changes import value_changes
from takeback.core.versions.history import Version
from takeback.events.records import now

MOST_CHAPTERS = 40
MOST_PLAYTESTS = 50
"""Of one version. Like the chapters, the latest are listed and all are counted."""
RATINGS = {"fun": "fun", "clarity": "clear rules", "again": "play again"}


class Chapter(Struct):
    """One version. Where no version was stored, one rule set."""

    title: str
    label: str
    """For the axis of a chart."""
    since: datetime
    changes: list[str]
    version: Version | None = None
    sessions: list[Playtest] = []
    bots: BotFigures | None = None

    @property
    def playtests(self) -> list[Playtest]:
        return [each for each in self.sessions if each.counts]

    @property
    def finished(self) -> list[Playtest]:
        return [each for each in self.playtests if each.tree.main.ended]

    @property
    def rounds(self) -> float | None:
        return _mean([each.rounds for each in self.finished])

    @property
    def minutes(self) -> float | None:
        return _mean([each.minutes for each in self.finished])

    def rating(self, question: str) -> float | None:
        answers = (getattr(survey, question) for _, survey in all_surveys(self.sessions))
        return _mean([answer for answer in answers if answer])


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def chapters_of(versions: Sequence[Version], sessions: Sequence[Playtest]) -> list[Chapter]:
    """The oldest first."""
    stored = {
        each.id: Chapter(each.title, f"v{each.number}", each.since or now(), each.changes, each)
        for each in versions
    }
    others: dict[str, Chapter] = {}
    for session in sessions:
        began = session.tree.header.started_at
        if chapter := stored.get(session.version_id or ""):
            chapter.since = min(chapter.since, began)
        elif not (chapter := others.get(key := rows.hash_of(session.tree))):
            before = next(reversed(others.values()), None)
            said = _between(before.sessions[0], session) if before else []
            title = f"Rule set {len(others) + 1}"
            chapter = others[key] = Chapter(title, f"set {len(others) + 1}", began, said)
        chapter.sessions.append(session)
    return sorted([*others.values(), *stored.values()], key=lambda chapter: chapter.since)


def _between(a: Playtest, b: Playtest) -> list[str]:
    codes = {(each.tree.header.version, each.tree.digest) for each in (a, b)}
    said = value_changes(a.tree.header.rules, b.tree.header.rules)
    return said + ["The code has changed."] * (len(codes) > 1)


def overview(chapters: Sequence[Chapter], round_name: str) -> Iterator[Block]:
    """A row for each version, and charts across them."""
    unit, count = f"{round_name.lower()}s", sum(len(each.playtests) for each in chapters)
    tested = [each for each in chapters if each.playtests]
    noun = "version" if all(each.version for each in chapters) else "rule set"
    untested = len(chapters) - len(tested)
    yield Paragraph(
        f"{plural(count, 'playtest')} under {plural(len(tested), noun)}."
        + f" {plural(untested, 'other version')} had none." * bool(untested)
        if count
        else f"{plural(len(chapters), noun)}, and no playtest yet.",
        "lead",
    )
    shown = [each for each in chapters if each.playtests or each.bots][-MOST_CHAPTERS:]
    table = [
        [
            each.title,
            f"{each.since.astimezone():%Y-%m-%d}",
            str(len(each.playtests)),
            *(_figure(value) for value in (each.minutes, each.rounds)),
            _figure(each.bots.rounds.value if each.bots else None),
            _figure(each.rating("fun")),
        ]
        for each in shown
    ]
    columns = ["", "since", "playtests", "minutes", unit, f"bots' {unit}", "fun of 5"]
    yield from [TableBlock(columns, table)] * bool(table)
    lengths = [_series("playtests", shown, lambda each: each.rounds)]
    lengths.append(_series("bots", shown, lambda each: each.bots and each.bots.rounds))
    yield from _chart(f"{unit} in a game", shown, lengths)
    yield from _chart("minutes", shown, [_series("playtests", shown, lambda each: each.minutes)])
    ratings = [
        _series(words, shown, lambda each, question=question: each.rating(question))
        for question, words in RATINGS.items()
    ]
    yield from _chart("rating, from 1 to 5", shown, ratings)
    firsts = _series("bots", shown, lambda each: each.bots and each.bots.first_seat, 100)
    yield from _chart("% won by the first seat", shown, [firsts])


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}".removesuffix(".0")


def _series(
    name: str,
    chapters: Sequence[Chapter],
    figure: Callable[..., float | stats.Estimate | None],
    scale: float = 1,
) -> Series:
    points = []
    for x, chapter in enumerate(chapters, 1):
        if isinstance(found := figure(chapter), stats.Estimate):
            ends = (found.value if end is None else end for end in (found.low, found.high))
            points.append((x, *(scale * value for value in (found.value, *ends))))
        elif found is not None:
            points.append((x, found, found, found))
    return Series(name, *(list(column) for column in list(zip(*points, strict=True)) or [()] * 4))


def _chart(what: str, chapters: Sequence[Chapter], series: Sequence[Series]) -> Iterator[Block]:
    if drawn := [each for each in series if len({*each.ys}) > 1]:
        ticks = list(enumerate((each.label for each in chapters), 1))
        yield Curve("version", what, drawn, ticks[:: -(-len(ticks) // 12)])


def chapter_blocks(chapter: Chapter, round_name: str) -> Iterator[Block]:
    version, unit = chapter.version, round_name.lower()
    about = f"Since {chapter.since.astimezone():%Y-%m-%d}"
    if version:
        about = f"{about if version.since else 'Not played yet'}. Its id is {version.id}"
        about += ". This is today's version" * version.is_present
    yield Paragraph(f"{about}.", "aside")
    if chapter.changes:
        yield Paragraph(" ".join(chapter.changes))
    table = [
        [
            str(each.number or 1),
            f"{each.tree.header.started_at.astimezone():%Y-%m-%d}",
            each.tree.title or each.tree.header.session_id,
            each.players,
            str(each.rounds),
            str(each.minutes),
            each.result + _besides(chapter, each),
        ]
        for each in chapter.playtests[-MOST_PLAYTESTS:]
    ]
    columns = ["", "date", "title", "players", f"last {unit}", "minutes", "result"]
    yield TableBlock(columns, table) if table else Paragraph("It has had no playtest.", "aside")
    if earlier := len(chapter.playtests) - len(table):
        yield Paragraph(f"{plural(earlier, 'earlier one')} also count in every figure.", "aside")
    surveys = all_surveys(chapter.sessions)
    rated = [f"{w} {_figure(mean)}" for q, w in RATINGS.items() if (mean := chapter.rating(q))]
    if rated:
        who = plural(len(surveys), "person", "people")
        yield Paragraph(f"Rated by {who}, out of 5: {', '.join(rated)}.")
    if chapter.bots:
        yield Paragraph(chapter.bots.sentence(unit))
    for playtest, survey in surveys[-sections.MOST_QUOTES :]:
        if survey.comment:
            yield Quote(
                survey.comment, f"{survey.author} · survey · Playtest {playtest.number or 1}"
            )
    yield from sections.quoted(all_notes(chapter.sessions)[-sections.MOST_QUOTES :])


def _besides(chapter: Chapter, playtest: Playtest) -> str:
    """What set this playtest apart from its version as it stands."""
    tree, said = playtest.tree, []
    if chapter.version and (facts := chapter.version.facts):
        preset, by_hand = set_by_hand(facts, tree.header.rules)
        base = facts.values | facts.presets.get(preset, {})
        said += [preset] * bool(preset)
        said += [change.said for change in rule_changes(base, base | by_hand)][:3]
    said += ["a house rule"] * tree.main.house_ruled
    said += ["begun on an earlier version"] * tree.changed_version
    return f" ({'; '.join(said)})" * bool(said)


def diary(chapters: Sequence[Chapter], round_name: str) -> Iterator[Block]:
    yield Heading("Playtests", new_page=True)
    yield from overview(chapters, round_name)
    worth_it = [
        each
        for each in chapters
        if each.sessions or not each.version or each.version.name or each.version.is_present
    ]
    shown, before = worth_it[-MOST_CHAPTERS:], None
    for chapter in shown:
        # What changed is said against the version above it, whatever drafts lay between.
        if before and before.version and chapter.version:
            chapter.changes = chapter.version.changes_from(before.version)
        yield Heading(chapter.title)
        if not chapter.version:
            yield Paragraph(chapter.sessions[0].rules, "aside")
        yield from chapter_blocks(chapter, round_name)
        before = chapter
    if earlier := len(worth_it) - len(shown):
        yield Paragraph(f"{plural(earlier, 'earlier version')} are not listed.", "aside")
