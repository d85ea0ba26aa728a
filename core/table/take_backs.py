"""Take-backs at a hosted table: what a player may ask to undo, and what undoing it would show."""

import math
from collections.abc import Callable
from typing import NamedTuple

from takeback.core.contract.prompts import Choose
from takeback.core.engine.position import choice_of
from takeback.core.session.session import Session
from takeback.core.table.foresight import lone_pass, uncovers
from takeback.core.table.gathering import Gathering
from takeback.core.table.viewers import open_seats
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import HUMAN
from takeback.events.tree import Node, common_ancestor

PATIENCE = 90.0
"""Seconds for which a request waits for the host's answer."""


class Request(NamedTuple):
    seat: int
    node: Node
    """The moment to go back to."""
    asked_at: float


class TakeBacks:
    """One request at a time. Whoever made it is told what became of it."""

    def __init__(self, table: Gathering, now: Callable[[], float]) -> None:
        self._table, self._now = table, now
        self.request: Request | None = None

    def ask(self, seat: int) -> None:
        table = self._table
        if self.request:
            who = table.session.names[self.request.seat]
            raise Refused(
                f"{'You have' if seat == self.request.seat else f'{who} has'} already asked for a "
                "take-back, and the host has yet to answer."
            )
        move = last_move(table.session, table.present, seat)
        if not (move and move.parent):
            raise Refused("You have made no move that could be taken back.")
        self.request = Request(seat, move.parent, self._now())

    def answer(self, granted: bool) -> None:
        table, asked = self._table, self.request
        if asked is None:
            raise Refused("Nobody is asking for a take-back now.")
        if granted:
            table.session.annotate(*take_back(table.session, table.present, asked.node, asked.seat))
            table.session.go(asked.node)
            table.start_from(table.session)
        self._close(
            "Your move was taken back." if granted else "The host did not take your move back."
        )

    def check(self) -> bool:
        """Let the request lapse, if it is too old or its seat has moved on. Returns whether it did."""
        table, asked = self._table, self.request
        if asked is None:
            return False
        move = last_move(table.session, table.present, asked.seat)
        if not move or move.parent is not asked.node:
            self._close("Play has moved on, so your request for a take-back has lapsed.")
        elif self._now() - asked.asked_at > PATIENCE:
            self._close("The host has not answered, so your request for a take-back has lapsed.")
        return self.request is None

    def _close(self, told: str) -> None:
        if self.request:
            self._table.tell(self.request.seat, told)
        self.request = None


def last_move(session: Session, node: Node, seat: int, most: float = math.inf) -> Node | None:
    """The latest that a person has chosen for this seat, within so many events."""
    last = node.step - most
    while node.parent and node.entry and node.step > last:
        entry = node.entry
        is_own = entry.by == HUMAN and session.decider(entry.seat or 0) == seat
        if is_own and not (entry.think_ms is None and lone_pass(session.at(node.parent).prompt)):
            return node
        node = node.parent
    return None


def take_back(session: Session, was: Node, now: Node, seat: int) -> tuple[marks.TakeBack, Node]:
    """The mark for going from one moment to another that does not follow it, and where it goes."""
    fork = common_ancestor(was, now)
    steps = [step for node in was.path()[fork.step + 1 :] if (step := session.step_to(node))]
    seen = was.ended or any(
        s.origin == "chance" or (s.origin == "player" and s.seat != seat) for s in steps
    )
    return marks.TakeBack(seat, seen or uncovers(session.at(fork), steps, seat)), fork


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
