"""What a session's tree means: the event and the position at each of its nodes."""

from msgspec import Struct

from takeback.core.contract.game import Game
from takeback.core.contract.prompts import TABLE, Chance, Event, Names
from takeback.core.engine import luck
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Step
from takeback.events.records import HUMAN, ROOT
from takeback.events.tree import Node, Tree


class Moment(Struct, frozen=True):
    """What a node of the tree means: its event, and the position after it."""

    event: Event | None
    position: Position


def names_of(tree: Tree) -> Names:
    return ("The table", *(seat.name for seat in tree.seats))


class History:
    def __init__(self, tree: Tree, moments: dict[int, Moment]) -> None:
        self.tree = tree
        self.moments = moments
        """By the id of a node's event."""

    @property
    def id(self) -> str:
        return self.tree.header.session_id

    @property
    def game(self) -> Game:
        return self.moments[ROOT].position.game

    @property
    def names(self) -> Names:
        return names_of(self.tree)

    def at(self, node: Node) -> Position:
        return self.moments[node.id].position

    def decider(self, seat: int) -> int:
        """Who decides for `seat`. For the table: the first person seated, else the first bot."""
        people = (n for n, each in enumerate(self.tree.seats, 1) if each.controller == HUMAN)
        return seat or next(people, 1)

    def bot_of(self, seat: int) -> str | None:
        return self.tree.seats[self.decider(seat) - 1].bot

    def is_typed_roll(self, position: Position) -> bool:
        """Whether a person types this roll in. What only a bot may see, the app draws."""
        prompt = position.prompt
        if not self.tree.table_dice or not isinstance(prompt, Chance):
            return False
        hidden = prompt.seat and self.bot_of(prompt.seat) and position.is_secret()
        return len(luck.possible(prompt)) > 1 and not hidden and not prompt.blind

    def is_clock_event(self, node: Node) -> bool:
        """Whether the node's event is only time passing on a clock."""
        event = self.moments[node.id].event
        return bool(node.parent and event and self.at(node.parent).is_clock_event(event))

    def step_to(self, node: Node) -> Step | None:
        """The recorded step that leads to `node`."""
        event, entry = self.moments[node.id].event, node.entry
        if event is None or entry is None:
            return None
        return Step(event, entry.origin, entry.seat or TABLE, entry.by)
