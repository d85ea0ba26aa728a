"""The question of `ask`: which of these declared moves?"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from takeback.core.contract.prompts import Event, Label
from takeback.core.kit.components import Spaces
from takeback.core.kit.moves import Move, Scope, by_names, named_part
from takeback.core.kit.parts import Kept
from takeback.core.kit.questions import Question, passing
from takeback.core.sheets.effects import filled
from takeback.core.text.grammar import words

_by_names = cache(by_names)


class Asked(Question):
    """A choice among declared moves."""

    __slots__ = ("_is_plain", "context", "moves", "otherwise")

    def __init__(
        self,
        me: Any,
        text: str,
        moves: Sequence[Move],
        may_pass: str,
        repeat: bool,
        otherwise: Callable[..., Any] | None,
        context: Scope,
    ) -> None:
        self.me, self.world, self.text = me, me._world, text
        self.moves, self.may_pass, self.repeat = moves, may_pass, repeat
        self.otherwise, self.context = otherwise, context

    def list_moves(self) -> None:
        me, self.is_secret = self.me, False
        self.events, self.picks = [], []
        is_plain = True
        for move in self.moves:
            is_plain &= move.offer(me, self.context, self.events, self.picks)
            if move.secret:
                self.is_secret = True
        self._is_plain = is_plain
        if not is_plain:
            self._look_through_options()
        if self.may_pass:
            self.events.append(passing(me.seat, self.may_pass))

    def _scope(self, move: Move | None, values: tuple[Any, ...]) -> Scope:
        chosen = zip(move.parameters, values, strict=False) if move else ()
        return {"table": self.world.table, "me": self.me, **self.context, **dict(chosen)}

    def barred(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        every = (each for move in self.moves for each in move.candidates(self._scope(None, ())))
        return (each for each in every if each[2])

    def _in_public(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        scope = {"table": self.world.table, "me": self.me}
        return (each for move in self.moves for each in move.candidates(scope))

    def make(self, event: Event, values: tuple[Any, ...]) -> Any:
        world, me = self.world, self.me
        move = world.blueprint.move_of.get(type(event))
        if move is None:
            if self.otherwise:
                _by_names(self.otherwise.__func__, 2)(world.table, me, self._scope(None, ()))  # type: ignore[attr-defined]
            return None
        method = world.blueprint.calls[move.name]
        if move.pays:
            move.charge(me, self.context, values)
        for at, name in move.named_sources if world.blueprint.has_spaces else ():
            if isinstance(spaces := named_part(me, name), Spaces):
                spaces.place(me, values[at])
        if move.takes_only_its_choices and method is move.method:
            return method(world.table, me, *values)
        return _by_names(method, 2)(world.table, me, self._scope(move, values))

    def watchers(self, event: Event, values: tuple[Any, ...]) -> int:
        move = self.world.blueprint.move_of.get(type(event))
        return 1 << self.me.seat if move and move.secret else self.world.everybody

    def order(self, event: Event, values: tuple[Any, ...], vague: bool = False) -> str:
        """The first line of the move's docstring, else its name and what was chosen."""
        move = self.world.blueprint.move_of[type(event)]
        shown = self._scope(move, values)
        for name, value in zip(move.parameters, values, strict=False):
            unseen = "somebody" if isinstance(value, Kept) else f"a {words(name)}"
            shown[name] = unseen if vague else self._name(value, move.on)
        usual = " ".join(
            [words(move.kind).capitalize(), *(f"{{{name}}}" for name in move.parameters)]
        )
        return filled((inspect.getdoc(move.method) or usual).partition("\n")[0].rstrip("."), shown)

    def label(self, event: Event) -> Label:
        move, values = self.world.blueprint.move_of[type(event)], self.values(event)
        scope = self._scope(move, values)
        more = [filled(line, scope) for line in (inspect.getdoc(move.method) or "").split("\n")[1:]]
        price = move.price_in(scope) if move.pays else None
        text = self.order(event, values)
        sources = [named_part(self.me, name) for _, name in move.named_sources]
        return self._label(text[:1].upper() + text[1:], values, price, more, move.on, sources)

    def offer(self, event: Event, values: tuple[Any, ...]) -> Any:
        move = self.world.blueprint.move_of.get(type(event))
        if move is None:
            return SimpleNamespace(kind="pass", seat=self.me.seat, wording=self.may_pass)
        return move.as_offer(*values)

    def offers(self, events: Sequence[Event]) -> list[Any]:
        if len(self.moves) > 1 or not self._is_plain or events is not self.events:
            return super().offers(events)
        return [
            *map(self.moves[0].as_offer, self.picks),
            *map(self.offer, events[len(self.picks) :], [()]),
        ]

    def outcome(self, event: Event, values: tuple[Any, ...], result: Any) -> Any:
        """What `ask` returns: the move, with what its method returned."""
        made = self.offer(event, values)
        if result is not None:
            made.result = result
        return made
