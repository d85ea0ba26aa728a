"""The sections that a report of one session shares with a report of many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from takeback.analytics.documents.document import Block, Heading, Paragraph, Quote, TableBlock
from takeback.analytics.statistics import stats
from takeback.core.contract.codec import move_name
from takeback.core.contract.prompts import Choose
from takeback.core.session import narration
from takeback.core.session.narration import ALL_SEEING
from takeback.core.session.session import Session
from takeback.core.text.grammar import plural
from takeback.events.records import HUMAN, Mark
from takeback.events.tree import Node, Tree

MOST = 6
STEPS = ("rewind", "cursor")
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
    return ", ".join([*which, narration.when(session, node), *line])


def notes(sessions: Sequence[Session]) -> Iterator[Block]:
    found = [(s, mark, note) for s in sessions for mark, note in s.tree.notes.values()]
    yield Heading("Notes")
    tags = Counter(note.tag for _, _, note in found)
    tally = ", ".join(f"{n} {tag}" for tag, n in tags.most_common())
    yield Paragraph(f"{plural(len(found), 'note')}: {tally}." if found else "None were made.")
    for session, mark, note in found:
        node = session.tree.nodes[mark.event]
        context = [text for _, text in narration.passages(session, node.path()[-12:], ALL_SEEING)][
            -3:
        ]
        source = f"{note.author} · {note.tag} · {_where(sessions, session, node)}"
        yield Quote(note.text, source, [text.removeprefix(narration.CONTINUES) for text in context])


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
        yield TableBlock([*["playtest"] * (len(sessions) > 1), *columns], rows)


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
            [
                _where(sessions, session, node),
                narration.passage(session, node, ALL_SEEING),
                f"{seconds:.1f} s",
            ]
            for seconds, session, node in sorted(timed, key=lambda each: -each[0])[:MOST]
        ]
        yield Heading("Slowest decisions")
        yield Paragraph(
            f"The median of {plural(middle.count, 'decision')} took {middle.value:.1f} s."
        )
        yield TableBlock(["when", "what was decided", "thinking"], rows)


def rewinds(sessions: Sequence[Session]) -> Iterator[Block]:
    """Steps in a row count once: where a branch was then made, or else at the furthest back."""
    stops: Counter[tuple[Session, int]] = Counter()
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
            _where(sessions, s, node),
            narration.passage(s, node, ALL_SEEING),
            str(times),
            str(max(0, len(node.children) - 1)),
        ]
        for (s, event), times in stops.most_common(MOST)
        for node in [s.tree.nodes[event]]
    ]
    if rows:
        yield Heading("Most rewound moments")
        yield TableBlock(["when", "just after", "times", "new lines"], rows)


def unused_moves(sessions: Sequence[Session]) -> Iterator[Block]:
    decisions = [
        (session, node.parent, node.entry)
        for session in sessions
        for node in session.tree.nodes.values()
        if node.parent and node.entry and node.entry.by == HUMAN
    ]
    taken = {entry.move for _, _, entry in decisions}
    offered = Counter(
        move for _, _, entry in decisions for move in entry.offered if move not in taken
    )
    rows = []
    for move, times in offered.most_common(2 * MOST):
        session, node = next((s, n) for s, n, entry in decisions if move in entry.offered)
        position = session.at(node)
        listed = position.prompt.moves if isinstance(position.prompt, Choose) else ()
        labels = (
            narration.label(position, m, session.names, ALL_SEEING)
            for m in listed
            if move_name(m) == move
        )
        rows.append([next((label.text for label in labels), move), str(times)])
    if decisions:
        yield Heading("Unused moves")
        yield Paragraph(
            f"{plural(len(offered), 'kind')} of move came up for people and went unchosen on every line."
            if offered
            else "People made every kind of move that they were offered."
        )
        yield from [TableBlock(["for example", "times offered"], rows)] * bool(rows)


def assists(sessions: Sequence[Session]) -> Iterator[Block]:
    rows = [
        [
            _where(sessions, session, session.tree.nodes[mark.event]),
            narration.assist(used, session.names),
        ]
        for session in sessions
        for mark, used in session.tree.assists
    ]
    if rows:
        yield from (Heading("Hints and reveals"), TableBlock(["when", "what"], rows))
