"""The log of a viewer's line. Only the passages that are asked for are put into words."""

from collections import defaultdict

from takeback.core.contract.panels import Die
from takeback.core.contract.prompts import TABLE
from takeback.core.session import narration
from takeback.core.session.narration import Perspective
from takeback.core.table.viewers import Viewer
from takeback.core.table.views import LogWindow, Passage, Sentence
from takeback.events import marks
from takeback.events.tree import Node

LONGEST_PASSAGE = 500
"""Events. A longer run of continued sentences is broken up."""
LONGEST_ROW = 200
"""Characters. So many fill at least one row of any screen."""


class LogReader:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self._sentences: dict[tuple[Node, Perspective], str] = {}
        self._dice: dict[tuple[Node, Perspective], Die | None] = {}
        self._valid_for: object = None

    def window(self, step: int, rows: int) -> LogWindow:
        """The passage at this place on the line, and enough on each side to fill `rows`."""
        session, line = self.viewer.session, self.viewer.cursor.line
        if self._valid_for != (session, session.tree.seats):
            self._valid_for, self._sentences, self._dice = (session, session.tree.seats), {}, {}
        self._perspective = self.viewer.perspective
        self._assists: defaultdict[int, list[str]] = defaultdict(list)
        self._notes: defaultdict[int, list[marks.Note]] = defaultdict(list)
        for pinned, used in session.tree.assists:
            if self.viewer.may_read(pinned):
                self._assists[pinned.event].append(narration.assist(used, session.names))
        for pinned, note in session.tree.notes.values():
            if self.viewer.may_read(pinned, note):
                self._notes[pinned.event].append(note)
        centre = self._passage(max(0, min(step, len(line) - 1)))
        return LogWindow(
            self._beside(centre, -1, rows)[::-1], centre, self._beside(centre, 1, rows)
        )

    def _beside(self, passage: Passage, direction: int, rows: int) -> list[Passage]:
        found = []
        while rows > 0:
            step = passage.steps[direction > 0] + direction
            if not 0 <= step < len(self.viewer.cursor.line):
                break
            found.append(passage := self._passage(step))
            rows -= 1 + sum(min(len(s.text), LONGEST_ROW) for s in passage.sentences) // (
                2 * LONGEST_ROW
            )
        return found

    def _sentence(self, node: Node) -> str:
        key = node, self._perspective
        if key not in self._sentences:
            self._sentences[key] = narration.sentence(
                self.viewer.session, *key, self.viewer.is_host
            )
        return self._sentences[key]

    def _die(self, node: Node) -> Die | None:
        key = node, self._perspective
        if key not in self._dice:
            self._dice[key] = narration.rolled(self.viewer.session, *key)
        return self._dice[key]

    def _passage(self, step: int) -> Passage:
        line, cursor = self.viewer.cursor.line, self.viewer.cursor.node.step

        def continues(at: int) -> bool:
            return at % LONGEST_PASSAGE > 0 and narration.continues(self._sentence(line[at]))

        start, stop = step, step + 1
        while continues(start):
            start -= 1
        while stop < len(line) and continues(stop):
            stop += 1
        nodes, first = line[start:stop], line[start]
        said = first.parent
        while said and not self._sentence(said) and first.step - said.step < LONGEST_PASSAGE:
            said = said.parent
        earlier = said.entry if said else None
        begins_round = first.entry and first.entry.round != (earlier.round if earlier else 0)
        sentences = [
            Sentence(
                self._sentence(node),
                (node.entry.seat or TABLE)
                if node.entry and node.entry.origin == "player"
                else TABLE,
                bool(node.entry and node.entry.typed),
                node.step > cursor,
                self._die(node),
            )
            for node in nodes
        ]
        return Passage(
            (start, stop - 1),
            self.viewer.number_of(nodes[-1]),
            narration.when(self.viewer.session, first) if begins_round else "",
            sentences,
            start <= cursor < stop,
            self.viewer.sees_other_lines
            and any(node.parent and len(node.parent.children) > 1 for node in nodes),
            [text for node in nodes for text in self._assists.get(node.id, ())],
            [note for node in nodes for note in self._notes.get(node.id, ())],
        )
