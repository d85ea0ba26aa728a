"""The question of `choose`: which of these things?"""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Event, Label
from takeback.core.kit import news, prices
from takeback.core.kit.choices import called
from takeback.core.kit.components import Spaces
from takeback.core.kit.events import Chose, NoMove, Pass, SaidNo
from takeback.core.kit.parts import Part, SeatNumber, Secret
from takeback.core.kit.pieces import Piece
from takeback.core.kit.questions import Question, passing

_chose: Any = lru_cache(maxsize=1 << 14, typed=True)(Chose)
_COMMAND = re.compile(r"([A-Za-z]+) (?:an?|one|two|three|another|any|some|up to \w+|your|\d+)\b")
_VERB = re.compile(
    r"(?!(?:wh\w+|how|do|does|is|are|will|would|can|shall|should|the|an?|another|your?|it)\b)([a-z]+) ",
    re.IGNORECASE,
)


class Picking(Question):
    """A choice among things, which the game's code then goes on with."""

    __slots__ = (
        "_label_of",
        "_options",
        "_pays",
        "_price",
        "_secret",
        "_sharing",
        "_unless",
        "verb",
    )

    def __init__(
        self,
        me: Any,
        text: str,
        options: Any,
        may_pass: str = "",
        unless: Callable[[Any], object] | None = None,
        pays: prices.Pays = "",
        price: Any = "cost",
        secret: bool | None = None,
        label: Callable[[Any], str] | None = None,
    ) -> None:
        if isinstance(options, str):
            raise TypeError(
                f"Give the options as a list or a zone, and not as the text {options!r}."
            )
        self.me, self.world, self.text, self.may_pass = me, me._world, text, may_pass
        self._options = list(options) if isinstance(options, Iterator) else options
        self._unless, self._pays, self._price = unless, pays, price
        self._secret, self._label_of, self.verb = secret, label, verb_of(text)
        self.repeat = False
        self._sharing: tuple[list[Any], list[Any], bool | None] | None = None
        if secret and not self.world.blueprint.has_secrets:
            raise GameError("Write secret=True in a method or a function of the game's own file.")

    def share(self, taken: list[Any], own: list[Any], exclusive: bool | None) -> None:
        """Others choose at the same time. What only one can have goes into `taken`, and `own` is what
        this player has chosen before."""
        self._sharing = taken, own, exclusive

    def _runs_out(self, thing: Any) -> bool:
        exclusive = self._sharing[2] if self._sharing else False
        return getattr(thing, "_zone", None) is not None if exclusive is None else exclusive

    def supply(self, thing: Any) -> float:
        """How many players can have it."""
        options = self._options
        if isinstance(options, Spaces):
            return options.room(thing) - len(options.workers(thing))
        return self._left().count(thing) if self._runs_out(thing) else math.inf

    def _left(self) -> Any:
        if self._sharing is None:
            return self._options
        left, (taken, own, _) = list(self._options), self._sharing
        for gone in (*taken, *(thing for thing in own if not self._runs_out(thing))):
            same = (
                at
                for at, each in enumerate(left)
                if each is gone or (not isinstance(gone, Piece) and each == gone)
            )
            if (at := next(same, None)) is not None:
                del left[at]
        return left

    def _candidates(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        options, seat = self._options, self.me.seat
        free = list(options) if isinstance(options, Spaces) else None
        for key, thing in called(
            self.world, options.names if isinstance(options, Spaces) else self._left(), True
        ).items():
            event = (
                _chose(seat, self.verb, None, int(key))
                if type(key) is SeatNumber
                else SaidNo(seat, self.verb, False)
                if key is False
                else _chose(seat, self.verb, _plain(key))
            )
            why = (
                "it is taken"
                if free is not None and thing not in free
                else self._unless and self._unless(thing)
            )
            if not why and self._pays:
                why = prices.shortage(self.me, self._price_of(thing))
            yield event, (thing,), "not allowed now" if why is True else str(why or "")

    def _price_of(self, thing: Any) -> prices.Price:
        price = self._price(thing) if callable(self._price) else self._price
        return prices.price_of(
            self.me, self._pays, price, thing if type(thing) is tuple else [thing]
        )

    def list_moves(self) -> None:
        self.events, self.picks = [], []
        for event, values, why in self._candidates():
            if not why:
                self.events.append(event)
                self.picks.append(values)
        self._look_through_options()
        self.is_secret = bool(self._secret) or (
            self._secret is None and any(self._is_hidden(pick[0]) for pick in self.picks)
        )
        if self.may_pass:
            self.events.append(passing(self.me.seat, self.may_pass))

    def _is_hidden(self, thing: Any) -> bool:
        if type(thing) is tuple:
            return any(map(self._is_hidden, thing))
        return isinstance(thing, Piece) and thing._zone is not None and thing._zone._is_sorted

    def barred(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        return (each for each in self._candidates() if each[2])

    def _in_public(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        if not isinstance(self._options, Part):
            raise Secret("A list may have been made from hidden cards.")
        return self._candidates()

    def make(self, event: Event, values: tuple[Any, ...]) -> Any:
        if not values:
            return None
        if self._pays:
            prices.charge(self.me, self._price_of(values[0]))
        if isinstance(self._options, Spaces):
            self._options.place(self.me, values[0])
        elif self._sharing and self._runs_out(values[0]):
            self._sharing[0].append(values[0])
        return values[0]

    def watchers(self, event: Event, values: tuple[Any, ...]) -> int:
        is_hidden = self._secret or (self._secret is None and values and self._is_hidden(values[0]))
        return 1 << self.me.seat if values and is_hidden else self.world.everybody

    def _called(self, thing: Any) -> str:
        return str(self._label_of(thing)) if self._label_of else self._name(thing)

    def order(self, event: Event, values: tuple[Any, ...], vague: bool = False) -> str:
        thing = "a card" if isinstance(values[0], Piece) else "in secret"
        return f"{self.verb.capitalize()} {thing if vague else self._called(values[0])}"

    def told(self, event: Event, values: tuple[Any, ...]) -> news.Answered:
        told = super().told(event, values)
        if isinstance(event, Pass | NoMove) or (
            self.verb != "choose" and isinstance(values[0], Piece) and _COMMAND.match(self.text)
        ):
            return told
        answer, vague = self._called(values[0]), "a secret"
        return news.Answered(
            told.seat, answer, vague, told.named, told.watchers, question=self.text
        )

    def label(self, event: Event) -> Label:
        (thing,) = self.values(event)
        parts = thing if type(thing) is tuple and not self._map_of(thing) else (thing,)
        price = self._price_of(thing) if self._pays else None
        text = self._called(thing)
        return self._label(text[:1].upper() + text[1:], parts, price, [], "", [self._options])

    def offer(self, event: Event, values: tuple[Any, ...]) -> Any:
        if not values:
            return SimpleNamespace(
                kind="pass", question=self.text, choice=None, wording=self.may_pass
            )
        return SimpleNamespace(kind=self.verb, question=self.text, choice=values[0])


def _plain(key: Any) -> Any:
    return (
        tuple(map(_plain, key))
        if type(key) is tuple
        else int(key)
        if type(key) is SeatNumber
        else key
    )


@lru_cache(maxsize=1024)
def verb_of(question: str) -> str:
    """'Trash a card' is about trashing. 'Which card?' is about choosing."""
    found = _VERB.match(question)
    return found[1].lower() if found else "choose"
