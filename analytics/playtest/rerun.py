"""A recorded line under other rules: its choices and luck, for as long as they still apply.

The rules' own consequences are worked out anew, so one that differs does not end the replay.
"""

from collections.abc import Iterator

from takeback.core.contract.codec import TABLE_EVENTS
from takeback.core.contract.defaults import flattened
from takeback.core.contract.errors import GameError
from takeback.core.contract.options import show
from takeback.core.contract.prompts import ALL_SEEING, TABLE, Chance, Happen
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import MAX_EVENTS, Step, Stepper
from takeback.core.session import narration
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.core.text.grammar import words
from takeback.events.errors import Refused, shorten
from takeback.events.records import HOUSE_RULE, Entry
from takeback.events.tree import Node


class Rerun:
    def __init__(self, record: Session, tip: Node, start: Position) -> None:
        """`record` is the line under its own version and rules."""
        self.record, self.line, self.stepper = record, tip.path(), Stepper(start)
        self.last_round = start.round
        self.difference: str | None = None
        """Where the same choices and luck first leave another state."""
        self.parts_at: Node | None = None
        self.parting: str | None = None
        for node in self.line:
            try:
                reason = self._play(node.entry) if node.entry else None
            except GameError:
                raise
            except Refused as error:
                reason = str(error)
            if reason:
                self.parts_at = node
                self.parting = (
                    f"{narration.when(record, node)}, event {node.step}: the record has "
                    f"'{self._said(node)}', but now {reason.rstrip('.')}."
                )
                break
            self.difference = self.difference or self._compare(node)
        self._settle()

    @property
    def position(self) -> Position:
        return self.stepper.position

    def house_rules(self) -> Iterator[str]:
        for node in self.line:
            if node.entry and node.entry.kind == HOUSE_RULE:
                rule = f"{node.entry.data.get('option')} = {show(node.entry.data.get('value'))}"
                then = "It is played again too, and overrides the new rules from there."
                if self.parts_at and self.parts_at.step <= node.step:
                    then = "The bots finish without it, but the real result was reached with it."
                when = narration.when(self.record, node).lower()
                yield f"From {when} there was a house rule, {rule}. {then}"

    def _play(self, entry: Entry) -> str | None:
        """Apply a recorded event, or say why it no longer applies."""
        game = self.position.game
        if entry.origin == "rule" and entry.kind not in TABLE_EVENTS:
            if isinstance(self.position.prompt, Happen):
                self._take(self.stepper.forced())
            elif entry.kind in game.events and self.position.is_clock_event(game.decode(entry)):
                self._take(Step(game.decode(entry), "rule"))
            return None
        self._settle()
        event, prompt = game.decode(entry), self.position.prompt
        reason = self.position.objection(event, entry.origin, entry.seat or TABLE)
        if reason is None and entry.origin == "chance" and isinstance(prompt, Chance):
            was = self.record.moments.get(entry.parent)
            if was and getattr(was.position.prompt, "stream", prompt.stream) != prompt.stream:
                return f"that roll is for something else ({prompt.question or prompt.stream})"
        if reason is None:
            self._take(Step(event, entry.origin))
        return reason

    def _take(self, step: Step | None) -> None:
        if step:
            self.last_round = self.position.round
            self.stepper.take(step)

    def _settle(self) -> None:
        for _ in range(MAX_EVENTS):
            if not isinstance(self.position.prompt, Happen):
                return
            self._take(self.stepper.forced())

    def _said(self, node: Node) -> str:
        known = self.record.tree.nodes.get(node.id)
        return (
            narration.passage(self.record, known, ALL_SEEING)
            if known
            else words(getattr(node.entry, "kind", ""))
        )

    def _compare(self, node: Node) -> str | None:
        was = self.record.moments.get(node.id)
        if (
            was is None
            or was.position.state == self.position.state
            or isinstance(self.record.game, MissingGame)
        ):
            return None
        old, new = (
            dict(flattened(p.state, self.record.names)) for p in (was.position, self.position)
        )
        for name, value in new.items():
            if value != old.get(name, value):
                change = f"{name} is {shorten(value)}, not {shorten(old[name])}"
                return f"{narration.when(self.record, node)}, after '{self._said(node)}': {change}."
        return None
