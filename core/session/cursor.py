"""A folded session with a cursor in it: all that can be seen there, and moving about."""

from collections import Counter

from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Chance, Happen, Names
from takeback.core.engine import luck
from takeback.core.engine.position import Position
from takeback.core.session.replaying import Replay
from takeback.events.records import HUMAN, ROOT
from takeback.events.tree import Node, common_ancestor


class Viewing:
    def __init__(self, fold: Replay) -> None:
        self.tree = fold.tree
        self.moments = fold.moments
        self.cursor = self.tree.cursor
        self.line = self.cursor.line.tip.path()
        """The line being looked at, from the root through the cursor to its tip."""
        self._rolls_used: Counter[str] = Counter()
        self._counted = self.tree.root

    @property
    def id(self) -> str:
        return self.tree.header.session_id

    @property
    def game(self) -> Game:
        return self.moments[ROOT].position.game

    @property
    def position(self) -> Position:
        return self.at(self.cursor)

    def at(self, node: Node) -> Position:
        return self.moments[node.id].position

    @property
    def names(self) -> Names:
        return ("The table", *(seat.name for seat in self.tree.seats))

    @property
    def in_past(self) -> bool:
        return bool(self.cursor.children)

    def decider(self, seat: int) -> int:
        """Who decides for `seat`. For the table: the first person seated, else the first bot."""
        people = (n for n, each in enumerate(self.tree.seats, 1) if each.controller == HUMAN)
        return seat or next(people, 1)

    def bot_of(self, seat: int) -> str | None:
        return self.tree.seats[self.decider(seat) - 1].bot

    def rolls_used(self) -> Counter[str]:
        """How often each stream of luck has been used on the way to the cursor."""
        shared = common_ancestor(self._counted, self.cursor)
        for node, change in ((self._counted, -1), (self.cursor, 1)):
            while node is not shared and node.entry and node.parent:
                prompt = self.at(node.parent).prompt
                if node.entry.origin == "chance" and isinstance(prompt, Chance):
                    self._rolls_used[prompt.stream] += change
                node = node.parent
        self._counted = self.cursor
        return self._rolls_used

    def is_typed_roll(self, node: Node) -> bool:
        return self._is_typed(self.at(node))

    def _is_typed(self, position: Position) -> bool:
        """Whether a person types this roll in. What only a bot may see, the app draws."""
        prompt = position.prompt
        if not self.tree.table_dice or not isinstance(prompt, Chance):
            return False
        hidden = prompt.seat and self.bot_of(prompt.seat) and position.is_secret()
        return len(luck.possible(prompt)) > 1 and not hidden

    def go(self, node: Node) -> None:
        """Put the cursor on `node`. The line stays the same if it passes through there."""
        line = self.line
        on_it = node.step < len(line) and line[node.step] is node
        tip = (line[-1] if on_it else node).line.tip
        shared = common_ancestor(line[-1], tip)
        rest = []
        while tip is not shared and tip.parent:
            rest.append(tip)
            tip = tip.parent
        line[shared.step + 1 :] = reversed(rest)
        self.cursor = node

    def step(self, direction: int, by_round: bool = False) -> None:
        """Go back (−1) or forward (+1) along the line, by one move or to a round's first."""
        line, index = self.line, self.cursor.step
        ahead = range(index + 1, len(line)) if direction > 0 else range(index - 1, -1, -1)
        stops = (line[i] for i in ahead if self._is_stop(line[i]))
        found = next(stops, None)
        while by_round and found:
            here = self.at(found).round
            if direction > 0 and here != self.position.round:
                break
            further = next(stops, None)
            if further is None or (direction < 0 and self.at(further).round != here):
                break
            found = further
        if found:
            self.go(found)

    def first_stop(self) -> Node:
        return next(node for node in self.line if self._is_stop(node))

    def _is_stop(self, node: Node) -> bool:
        """Whether stepping halts here: at a decision, a typed roll, or a line's end."""
        if node is self.line[-1]:
            return True
        prompt, following = self.at(node).prompt, self.line[node.step + 1].entry
        if isinstance(prompt, Chance):
            return bool(following and following.typed) or self.is_typed_roll(node)
        return not isinstance(prompt, Happen) and not self.is_clock_event(node)

    def is_clock_event(self, node: Node) -> bool:
        """Whether the node's event is only time passing on a clock."""
        event = self.moments[node.id].event
        return bool(node.parent and event and self.at(node.parent).is_clock_event(event))
