"""Working out what some steps add to a session's tree. Nothing is written here."""

import itertools

from msgspec.structs import replace

from takeback.core.contract.codec import OverAtSetup
from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Over
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import MAX_EVENTS, Step, Stepper
from takeback.core.session.cursor import Cursor
from takeback.core.session.history import Moment
from takeback.core.session.replaying import make_entry
from takeback.events.errors import Refused
from takeback.events.records import ROOT, Entry, now


class Extension:
    """A way forward from a cursor. It follows recorded events, and drafts those that are new."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._history = cursor, cursor.history
        self._stepper = Stepper(cursor.position, cursor.rolls_used())
        self._count = cursor.node.step
        self.end = cursor.node.id
        """The id of the last event on the way."""
        self.entries: list[Entry] = []
        self.moments: dict[int, Moment] = {}

    def add(self, step: Step) -> None:
        """Take a step that somebody asked for, if it is allowed."""
        check_allowed(self._stepper.position, step)
        self._take(step)

    def run_on(self) -> None:
        """Let luck and the rules go on, up to a decision, a typed roll or the end."""
        stepper = self._stepper
        if self.end == ROOT and isinstance(stepper.position.prompt, Over):
            self._take(Step(OverAtSetup(), "rule"))
        while not self._history.is_typed_roll(stepper.position):
            step = self._recorded_roll() or stepper.forced()
            if step is None:
                return
            if len(self.entries) >= MAX_EVENTS // 10:
                source = self._history.game.source
                raise GameError(f"{source}: the game runs on and never asks a seat.")
            self._take(step)

    def _recorded_roll(self) -> Step | None:
        """A replay never rolls: a roll that is on record here stands, the viewed line's first."""
        node = self._history.tree.nodes.get(self.end)
        children = node.children if node else []
        for child in sorted(children, key=lambda each: not self._cursor.is_on_line(each)):
            if child.entry and child.entry.origin == "chance":
                return self._history.step_to(child)
        return None

    def _take(self, step: Step) -> None:
        before = self._stepper.position
        self._stepper.take(step)
        entry = make_entry(self.end, self._count + 1, before, step, self._stepper.position)
        self._count += 1
        self.end = self._id_for(entry)
        if self.end not in self._history.tree.nodes:
            self.entries.append(replace(entry, id=self.end, at=now()))
            self.moments[self.end] = Moment(step.event, self._stepper.position)

    def _id_for(self, entry: Entry) -> int:
        """The id of this event in the tree: that of its twin there, else one that is free."""
        nodes = self._history.tree.nodes
        parent = nodes.get(entry.parent)
        for child in parent.children if parent else ():
            if child.entry and child.entry.content == entry.content:
                return child.id
        return next(free for free in itertools.count(entry.id) if free not in nodes)


def check_allowed(position: Position, step: Step) -> None:
    reason = position.objection(step.event, step.origin, step.seat)
    if reason:
        raise Refused(f"Not allowed: {reason.rstrip('.')}.")
