"""A place in a session's history, and moving about from it. Every viewer has one."""

from collections import Counter

from takeback.core.contract.prompts import Chance, Happen
from takeback.core.engine.position import Position
from takeback.core.session.history import History
from takeback.events.tree import Node, common_ancestor


class Cursor:
    def __init__(self, history: History, node: Node | None = None) -> None:
        self.history = history
        self.node = node or history.tree.cursor
        self.line = self.node.line.tip.path()
        """The line being looked at, from the root through `node` to its tip."""
        self._rolls_used: Counter[str] = Counter()
        self._counted = history.tree.root

    @property
    def position(self) -> Position:
        return self.history.at(self.node)

    def is_on_line(self, node: Node) -> bool:
        return node.step < len(self.line) and self.line[node.step] is node

    def rolls_used(self) -> Counter[str]:
        """How often each stream of luck has been used on the way here."""
        shared = common_ancestor(self._counted, self.node)
        for node, change in ((self._counted, -1), (self.node, 1)):
            while node is not shared and node.entry and node.parent:
                prompt = self.history.at(node.parent).prompt
                if node.entry.origin == "chance" and isinstance(prompt, Chance):
                    self._rolls_used[prompt.stream] += change
                node = node.parent
        self._counted = self.node
        return self._rolls_used

    def go(self, node: Node, tip: Node | None = None) -> None:
        """Go to `node`. The line stays the same if it passes there, unless a `tip` ends it."""
        line = self.line
        tip = tip or (line[-1] if self.is_on_line(node) else node).line.tip
        shared = common_ancestor(line[-1], tip)
        rest = []
        while tip is not shared and tip.parent:
            rest.append(tip)
            tip = tip.parent
        line[shared.step + 1 :] = reversed(rest)
        self.node = node

    def next_stop(self, direction: int, by_round: bool = False) -> Node:
        """One move back (−1) or forward (+1) along the line, or the first move of a round."""
        line, index, at = self.line, self.node.step, self.history.at
        ahead = range(index + 1, len(line)) if direction > 0 else range(index - 1, -1, -1)
        stops = (line[i] for i in ahead if self._is_stop(line[i]))
        found = next(stops, None)
        while by_round and found:
            here = at(found).round
            if direction > 0 and here != self.position.round:
                break
            further = next(stops, None)
            if further is None or (direction < 0 and at(further).round != here):
                break
            found = further
        return found or self.node

    def first_stop(self) -> Node:
        return next(node for node in self.line if self._is_stop(node))

    def _is_stop(self, node: Node) -> bool:
        """Whether stepping halts here: at a decision, a typed roll, or a line's end."""
        if node is self.line[-1]:
            return True
        position, following = self.history.at(node), self.line[node.step + 1].entry
        if isinstance(position.prompt, Chance):
            return bool(following and following.typed) or self.history.is_typed_roll(position)
        return not isinstance(position.prompt, Happen) and not self.history.is_clock_event(node)
