"""A session's lines as a viewer may know them: listed, or two side by side."""

from collections import Counter, defaultdict

from takeback.core.contract.defaults import flattened, value_text
from takeback.core.contract.errors import GameError
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import Names
from takeback.core.session import narration
from takeback.core.table.viewers import Viewer
from takeback.core.table.views import LineComparison, LineView
from takeback.events.errors import shorten
from takeback.events.tree import LineOfPlay, Node, common_ancestor

MOST_EVENTS = 450
"""Of each line, in a comparison."""
CLOSING_PASSAGES = 3


def list_lines(viewer: Viewer) -> list[LineView]:
    """Every branch comes under the line that it leaves."""
    session, tree = viewer.session, viewer.session.tree
    notes = Counter(tree.nodes[mark.event].line for mark, _ in tree.notes.values())
    branches: defaultdict[LineOfPlay | None, list[LineOfPlay]] = defaultdict(list)
    for line in tree.lines:
        branches[line.parent].append(line)
    found, stack = [], [(tree.lines[0], 0)]
    while stack:
        line, depth = stack.pop()
        stack += [(branch, depth + 1) for branch in reversed(branches[line])]
        found.append(
            LineView(
                line.number,
                line.title,
                line.name,
                depth,
                narration.when(session, line.first) if line.parent else "",
                narration.line_result(session, line.tip),
                line.tip.order,
                line is tree.main.line,
                line is viewer.cursor.line[-1].line,
                line.tip.house_ruled,
                notes[line],
                (_round_of(line.first), _round_of(line.tip)),
            )
        )
    return found


def _round_of(node: Node) -> int:
    return node.entry.round if node.entry else 0


def ends_of(viewer: Viewer, line: LineOfPlay) -> tuple[str, list[str]]:
    """A line's first passage, and its last few."""
    session, perspective = viewer.session, viewer.perspective_on(line.tip)
    own = line.tip.path()[line.first.step :]
    last = narration.passages(session, own[-MOST_EVENTS // 5 :], perspective)
    closing = [text for _, text in last if text][-CLOSING_PASSAGES:]
    return narration.passage(session, line.first, perspective), closing


def compare_lines(
    viewer: Viewer, a: LineOfPlay, b: LineOfPlay, names: Names, last: int | None
) -> LineComparison:
    """How two lines differ after the round `last`, or at their ends."""
    session, perspective = viewer.session, viewer.perspective_on(a.tip, b.tip)
    shared = common_ancestor(a.tip, b.tip)
    whole = [line.tip.path()[shared.step + 1 :] for line in (a, b)]
    rounds = sorted({node.entry.round for way in whole for node in way if node.entry})
    last = rounds[-1] if last is None else last
    ways = [[node for node in way if node.entry and node.entry.round <= last] for way in whole]

    def facts(node: Node) -> dict[str, str]:
        position = session.at(node)
        try:
            state = dict(flattened(narration.known(position, perspective), names))
        except GameError as error:
            state = {"state": str(error)}
        rules = values_of(position.rules).items()
        return {f"rule: {name}": value_text(value) for name, value in rules} | state

    ours, theirs = (facts(way[-1] if way else shared) for way in ways)
    after = shorten(narration.passage(session, shared, perspective), 200)
    return LineComparison(
        [a.title, b.title],
        rounds,
        f"The two lines are the same until {narration.when(session, shared).lower()}: {after}",
        "at their ends"
        if last == rounds[-1]
        else f"after {session.game.round_name.lower()} {last}",
        [narration.passage(session, way[0], perspective) if way else "–" for way in whole],
        [narration.line_result(session, line.tip) for line in (a, b)],
        [
            [name, ours.get(name, "–"), theirs.get(name, "–")]
            for name in dict.fromkeys([*ours, *theirs])
            if ours.get(name) != theirs.get(name)
        ],
        [
            [text for _, text in narration.passages(session, way[:MOST_EVENTS], perspective)]
            for way in ways
        ],
    )
