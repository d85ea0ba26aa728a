"""The sections that a report of one session shares with a report of many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from takeback.analytics import stats
from takeback.analytics.document import Block, Heading, Paragraph, Quote, Table
from takeback.core import telling
from takeback.core.session import Session
from takeback.core.spelling import count
from takeback.events.records import HUMAN, Mark
from takeback.events.tree import Node, Tree

MOST = 6
BREAK_MINUTES = 10
"""A longer gap between two records is a break, not play."""


def minutes(tree: Tree) -> float:
    times = [tree.header.started_at, *(record.at for record in tree.records if record.at)]
    gaps = ((later - earlier).total_seconds() / 60 for earlier, later in pairwise(times))
    return sum(gap for gap in gaps if 0 < gap <= BREAK_MINUTES)


def _where(sessions: Sequence[Session], session: Session, node: Node) -> str:
    """'Playtest 2, Day 3, Line 2', without what goes without saying."""
    which = [f"Playtest {sessions.index(session) + 1}"] * (len(sessions) > 1)
    line = [node.line.title] * (len(session.tree.lines) > 1)
    return ", ".join([*which, telling.when(session, node), *line])


def notes(sessions: Sequence[Session]) -> Iterator[Block]:
    found = [(s, mark, note) for s in sessions for mark, note in s.tree.notes.values()]
    yield Heading("Notes")
    tags = Counter(note.tag for _, _, note in found)
    tally = ", ".join(f"{n} {tag}" for tag, n in tags.most_common())
    yield Paragraph(f"{count(len(found), 'note')}: {tally}." if found else "None were made.")
    for session, mark, note in found:
        node = session.tree.nodes[mark.event]
        context = [text for _, text in telling.passages(session, node.path()[-12:])][-3:]
        source = f"{note.author} · {note.tag} · {_where(sessions, session, node)}"
        yield Quote(note.text, source, [text.removeprefix(telling.CONTINUES) for text in context])


def surveys(sessions: Sequence[Session]) -> Iterator[Block]:
    rows = [
        [
            *[str(number)] * (len(sessions) > 1),
            answer.author,
            *(
                f"{mark} of 5" if mark else "–"
                for mark in (answer.fun, answer.clarity, answer.again)
            ),
            answer.comment,
        ]
        for number, session in enumerate(sessions, 1)
        for answer in session.tree.surveys.values()
    ]
    if rows:
        columns = ["who", "fun", "clear rules", "play again", "would change"]
        yield Heading("Survey")
        yield Table([*["playtest"] * (len(sessions) > 1), *columns], rows)


def slow_decisions(sessions: Sequence[Session]) -> Iterator[Block]:
    timed = [
        (node.entry.think_ms / 1000, session, node)
        for session in sessions
        for node in session.tree.nodes.values()
        if node.entry and node.entry.think_ms is not None
    ]
    if timed:
        middle = stats.median(seconds for seconds, _, _ in timed)
        rows = [
            [_where(sessions, session, node), telling.passage(session, node), f"{seconds:.1f} s"]
            for seconds, session, node in sorted(timed, key=lambda each: -each[0])[:MOST]
        ]
        yield Heading("Slowest decisions")
        yield Paragraph(
            f"The median of {count(middle.count, 'decision')} took {middle.value:.1f} s."
        )
        yield Table(["when", "what was decided", "thinking"], rows)


def rewinds(sessions: Sequence[Session]) -> Iterator[Block]:
    """Several steps back in a row count once, where they stop."""
    stops: Counter[tuple[Session, int]] = Counter()
    for session in sessions:
        for record, following in pairwise([*session.tree.records, None]):
            if isinstance(record, Mark) and record.kind == "rewind":
                stops[session, record.event] += not (
                    isinstance(following, Mark) and following.kind == "rewind"
                )
    rows = [
        [
            _where(sessions, s, node),
            telling.passage(s, node),
            str(times),
            str(max(0, len(node.children) - 1)),
        ]
        for (s, event), times in (+stops).most_common(MOST)
        for node in [s.tree.nodes[event]]
    ]
    if rows:
        yield Heading("Most rewound moments")
        yield Table(["when", "just after", "times", "new lines"], rows)


def unused_moves(sessions: Sequence[Session]) -> Iterator[Block]:
    entries = [
        node.entry
        for session in sessions
        for node in session.tree.nodes.values()
        if node.entry and node.entry.by == HUMAN
    ]
    if entries:
        taken = {entry.move for entry in entries}
        offered = Counter(move for entry in entries for move in entry.offered if move not in taken)
        unused = ", ".join(f"{move} ({n})" for move, n in offered.most_common(30))
        yield Heading("Unused moves")
        yield Paragraph(
            f"Offered to people, so many times, and chosen on no line: {unused}."
            if unused
            else "People made every move that they were offered."
        )
