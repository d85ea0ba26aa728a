"""The sections that a report of one session shares with a report of many."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from takeback.analytics.documents.document import Block, Heading, Paragraph, Quote, TableBlock
from takeback.analytics.reports.playtests import Playtest, all_notes, all_surveys
from takeback.analytics.statistics import stats
from takeback.core.contract.codec import move_name
from takeback.core.contract.prompts import ALL_SEEING, Choose
from takeback.core.session import narration
from takeback.core.session.history import names_of
from takeback.core.text.grammar import plural
from takeback.events import marks
from takeback.events.records import HUMAN, Mark
from takeback.events.tree import Node

MOST = 6
MOST_QUOTES = 100
"""Notes, surveys and hints: the latest so many are shown."""
STEPS = ("rewind", "cursor")


def _the_rest(count: int, table: str) -> list[Block]:
    rest = Paragraph(
        f"These are the latest. The other {count - MOST_QUOTES:,} are in the SQL table `{table}`.",
        "aside",
    )
    return [rest] * (count > MOST_QUOTES)


def notes(sessions: Sequence[Playtest]) -> Iterator[Block]:
    found = all_notes(sessions)
    yield Heading("Notes")
    tags = Counter(note.tag for _, _, note in found)
    tally = ", ".join(f"{n} {tag}" for tag, n in tags.most_common())
    yield Paragraph(f"{plural(len(found), 'note')}: {tally}." if found else "None were made.")


def quoted(found: Sequence[tuple[Playtest, Mark, marks.Note]]) -> Iterator[Block]:
    """Each note with the lines of the log that led up to it."""
    for playtest, mark, note in found:
        node = playtest.tree.nodes[mark.event]
        way = replayed.path()[-12:] if (replayed := playtest.replayed(node)) else []
        context = [text for _, text in narration.passages(playtest.session, way, ALL_SEEING)][-3:]
        source = f"{note.author} · {note.tag} · {playtest.where(node)}"
        yield Quote(note.text, source, [text.removeprefix(narration.CONTINUES) for text in context])


def surveys(sessions: Sequence[Playtest]) -> Iterator[Block]:
    rows = [
        [
            answer.author,
            *(
                f"{mark} of 5" if mark else "–"
                for mark in (answer.fun, answer.clarity, answer.again)
            ),
            answer.comment,
        ]
        for _, answer in all_surveys(sessions)
    ]
    if rows:
        yield Heading("Survey")
        yield TableBlock(["who", "fun", "clear rules", "play again", "would change"], rows)


def slow_decisions(sessions: Sequence[Playtest]) -> Iterator[Block]:
    timed = [
        (node.entry.think_ms / 1000, session, node)
        for session in sessions
        for node in session.tree.nodes.values()
        if node.entry and node.entry.think_ms is not None
    ]
    if timed:
        middle = stats.median(seconds for seconds, _, _ in timed)
        rows = [
            [
                session.where(node),
                session.passage(node),
                f"{seconds:.1f} s",
            ]
            for seconds, session, node in heapq.nlargest(MOST, timed, key=lambda each: each[0])
        ]
        yield Heading("Slowest decisions")
        yield Paragraph(
            f"The median of {plural(middle.count, 'decision')} took {middle.value:.1f} s."
        )
        yield TableBlock(["when", "what was decided", "thinking"], rows)


def rewinds(sessions: Sequence[Playtest]) -> Iterator[Block]:
    """Steps in a row count once: where a branch was then made, or else at the furthest back."""
    stops: Counter[tuple[Playtest, int]] = Counter()
    for session in sessions:
        steps = (
            r if isinstance(r, Mark) and r.kind in STEPS else None for r in session.tree.records
        )
        for _, run in groupby(steps, lambda step: step is None):
            walk = [step for step in run if step]
            if back := [step.event for step in walk if step.kind == "rewind"]:
                branched = len(session.tree.nodes[walk[-1].event].children) > 1
                stops[session, walk[-1].event if branched else min(back)] += 1
    rows = [
        [
            s.where(node),
            s.passage(node),
            str(times),
            str(max(0, len(node.children) - 1)),
        ]
        for (s, event), times in stops.most_common(MOST)
        for node in [s.tree.nodes[event]]
    ]
    if rows:
        yield Heading("Most rewound moments")
        yield TableBlock(["when", "just after", "times", "new lines"], rows)


def unused_moves(sessions: Sequence[Playtest]) -> Iterator[Block]:
    taken, lists = set(), Counter[tuple[str, ...]]()
    examples: dict[tuple[str, ...], tuple[Playtest, Node]] = {}
    for playtest in sessions:
        for node in playtest.tree.in_order:
            if node.parent and node.entry and node.entry.by == HUMAN:
                taken.add(node.entry.move)
                lists[node.entry.offered] += 1
                examples.setdefault(node.entry.offered, (playtest, node.parent))
    offered: Counter[str] = Counter()
    for moves, times in lists.items():
        offered.update({move: times for move in moves if move not in taken})
    rows = [
        [
            _label_of(move, *next(where for moves, where in examples.items() if move in moves)),
            str(times),
        ]
        for move, times in offered.most_common(2 * MOST)
    ]
    if lists:
        yield Heading("Unused moves")
        yield Paragraph(
            f"{plural(len(offered), 'kind')} of move came up for people and went unchosen on every line."
            if offered
            else "People made every kind of move that they were offered."
        )
        yield from [TableBlock(["for example", "times offered"], rows)] * bool(rows)


def _label_of(name: str, playtest: Playtest, node: Node) -> str:
    position = playtest.session.at(node) if playtest.replayed(node) else None
    if position and isinstance(position.prompt, Choose):
        for move in position.prompt.moves:
            if move_name(move) == name:
                return narration.label(position, move, playtest.session.names, ALL_SEEING).text
    return name


def assists(sessions: Sequence[Playtest]) -> Iterator[Block]:
    rows = [
        [
            session.where(session.tree.nodes[mark.event]),
            narration.assist(used, names_of(session.tree)),
        ]
        for session in sessions
        for mark, used in session.tree.assists
    ]
    if rows:
        yield from (Heading("Hints and reveals"), TableBlock(["when", "what"], rows[-MOST_QUOTES:]))
        yield from _the_rest(len(rows), "records")
