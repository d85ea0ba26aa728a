"""Take-backs at a hosted table: what a player may ask to undo, and what undoing it would show."""

from takeback.core.contract.prompts import Choose
from takeback.core.engine.position import choice_of
from takeback.core.session.session import Session
from takeback.core.table.viewers import open_seats
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import HUMAN
from takeback.events.tree import Node, common_ancestor


def before_last_move(session: Session, present: Node, seat: int) -> Node:
    node = present
    while node.parent and node.entry:
        if node.entry.by == HUMAN and session.decider(node.entry.seat or 0) == seat:
            return node.parent
        node = node.parent
    raise Refused("You have made no move that could be taken back.")


def take_back(was: Node, now: Node, seat: int) -> tuple[marks.TakeBack, Node]:
    """The mark for going from one moment to another that does not follow it, and where it goes."""
    fork, node, seen = common_ancestor(was, now), was, was.ended
    while node is not fork and node.parent and node.entry:
        entry = node.entry
        seen |= entry.origin == "chance" or (entry.origin == "player" and entry.seat != seat)
        node = node.parent
    return marks.TakeBack(seat, seen), fork


def is_still_open(session: Session, then: Node, seat: int) -> bool:
    """Whether a seat has the same choice now as then, since only those who choose at once with it
    have moved."""
    node, first = session.node, session.at(then).prompt
    if not (isinstance(first, Choose) and first.at_once and seat in open_seats(first)):
        return False
    moves = list(choice_of(first, seat).moves)
    while node is not then:
        prompt, entry = session.at(node).prompt, node.entry
        if not (node.parent and entry and entry.origin == "player" and entry.seat != seat):
            return False
        if (
            not isinstance(prompt, Choose)
            or seat not in open_seats(prompt)
            or list(choice_of(prompt, seat).moves) != moves
        ):
            return False
        node = node.parent
    return True
