"""Methods that are moves, effects or bots; and listing the moves that a player has."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeVar

import msgspec

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Event
from takeback.core.kit.draft import Draft
from takeback.core.kit.tabletop import Player
from takeback.core.kit.zones import Zone
from takeback.core.sheets.cards import Card
from takeback.core.text.grammar import join_with_and, words

F = TypeVar("F", bound=Callable[..., Any])
Scope = dict[str, Any]
"""What a lambda may ask for by name: `table`, `me`, the context, and the values chosen so far."""

ROLE = "_kit_role"
_FIELD = str | int | bool | tuple[int, int] | None


def move(
    *bare: object,
    unless: Callable[..., object] | None = None,
    pays: str = "",
    price: int | str | Callable[..., int] = "cost",
    secret: bool = False,
    on: str = "",
    **choices: str | Callable[..., Iterable[Any]] | Iterable[Any],
) -> Callable[[F], F]:
    """Mark a method as a move. Each other keyword says what one of its parameters can be."""
    if bare:
        raise TypeError(
            "write @move() with its brackets, and give it only keywords, as in card='hand'."
        )

    def marked(method: F) -> F:
        setattr(method, ROLE, Move(method, choices, unless, pays, price, secret, on))
        return method

    return marked


def effect(method: F) -> F:
    """Mark a method as an effect that a sheet may name. It gets the player, then the amounts."""
    setattr(method, ROLE, "effect")
    return method


def bot(method: F) -> F:
    """Mark a method as a bot. It gets its player and a move, and rates that move with a number."""
    setattr(method, ROLE, "bot")
    return method


def amount(count: int, tokens: str, signed: bool = False) -> str:
    """'3 coins', '1 coin'."""
    noun = words(tokens)
    noun = noun[:-1] if abs(count) == 1 and noun.endswith("s") and not noun.endswith("ss") else noun
    return f"{count:{'+' * signed}} {noun}"


def by_names(function: Callable[..., Any], skip: int = 0) -> Callable[..., Any]:
    """It takes `skip` arguments as they are, and then a scope from which to pick the others."""
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    names = [p.name for p in parameters if p.default is p.empty]
    optional = [p.name for p in parameters if p.default is not p.empty]
    pick = itemgetter(*names) if len(names) > 1 else lambda scope: [scope[name] for name in names]

    def call(*arguments: Any) -> Any:
        scope = arguments[-1]
        try:
            picked = pick(scope)
        except KeyError as missing:
            known = join_with_and(scope)
            raise GameError(
                f"{_where(function)} asks for {missing}, but can only have {known}."
            ) from None
        if optional:
            return function(
                *arguments[:-1], *picked, **{n: scope[n] for n in optional if n in scope}
            )
        return function(*arguments[:-1], *picked)

    return call


def _where(function: Callable[..., Any]) -> str:
    code = function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}: {function.__name__}"


class Move:
    def __init__(
        self,
        method: Callable[..., Any],
        choices: Mapping[str, Any],
        unless: Callable[..., object] | None,
        pays: str,
        price: int | str | Callable[..., int],
        secret: bool,
        on: str,
    ) -> None:
        parameters = inspect.signature(method).parameters
        if len(parameters) < 2 or not {*choices} <= {*list(parameters)[2:]} - {
            "seat",
            "kind",
            "table",
        }:
            wanted = ", ".join(["self", "me", *choices])
            raise GameError(
                f"{_where(method)} must take ({wanted}), and no choice can be called seat, kind or table."
            )
        self.method, self.name, self.kind = (
            method,
            method.__name__,
            method.__name__.strip("_").replace("_", "-"),
        )
        self.pays, self.price, self.secret, self.on = pays, price, secret, on
        self.parameters = tuple(choices)
        self.seats = {name for name in choices if _is_player(method, parameters[name].annotation)}
        self.call = by_names(method, skip=2)
        self._choices = [_source(method, each) for each in choices.values()]
        self._unless = by_names(unless) if unless else None
        self._price = by_names(price) if callable(price) else None
        fields: list[Any] = [("seat", int), *((name, _FIELD) for name in choices)]
        title = words(self.name).title().replace(" ", "")
        self.event: Any = msgspec.defstruct(
            title, fields, bases=(Event,), tag=self.kind, frozen=True
        )
        self._make: Any = lru_cache(maxsize=4096, typed=True)(self.event)

    def allowed(self, scope: Scope) -> list[Event]:
        make, me = self._make, scope["me"]
        if len(self._choices) != 1 or self._unless or self.seats:
            return [event for event, why in self.candidates(scope) if not why]
        # The usual move, a card from a zone, is listed without a scope for each card.
        found = self._choices[0](scope)
        if not isinstance(found, Zone) or (self.pays and not isinstance(self.price, str)):
            return [event for event, why in self._each(scope, (), found) if not why]
        names, seat = dict.fromkeys(found._names()), me.seat
        if not (self.pays and names):
            return [make(seat, name) for name in names]
        cards, column, purse = me._draft.cards, str(self.price), getattr(me, self.pays)
        try:
            return [make(seat, name) for name in names if getattr(cards[name], column) <= purse]
        except AttributeError:  # The price is an option, and not a column.
            return [event for event, why in self._each(scope, (), found) if not why]

    def candidates(self, scope: Scope, chosen: tuple[Any, ...] = ()) -> Iterator[tuple[Event, str]]:
        """Each with the reason why it is not allowed, or nothing."""
        if len(chosen) < len(self._choices):
            yield from self._each(scope, chosen, self._choices[len(chosen)](scope))
            return
        me = scope["me"]
        why = self._unless(scope) if self._unless else ""
        if not why and self.pays and (price := self.price_in(scope)) > getattr(me, self.pays):
            why = f"it costs {amount(price, self.pays)}, and you have {getattr(me, self.pays)}"
        yield (
            self._make(me.seat, *chosen),
            "not allowed now" if why is True else str(why or ""),
        )

    def _each(
        self, scope: Scope, chosen: tuple[Any, ...], values: Iterable[Any]
    ) -> Iterator[tuple[Event, str]]:
        name = self.parameters[len(chosen)]
        for value in dict.fromkeys(values):
            if isinstance(value, Player) != (name in self.seats):
                marked = f"`{name}: {type(scope['me']).__name__}`"
                advice = (
                    f"is not a player, so do not write {marked}"
                    if name in self.seats
                    else f"is a player, so write the parameter as {marked}"
                )
                raise GameError(f"{_where(self.method)}: {name} {advice}.")
            stored = (
                value.seat
                if name in self.seats
                else str(value)
                if isinstance(value, str)
                else value
            )
            yield from self.candidates({**scope, name: value}, (*chosen, stored))

    def price_in(self, scope: Scope) -> int:
        """A number; a lambda; or the name of the card's column, or else of an option."""
        price = self.price
        if not isinstance(price, str):
            return int(self._price(scope) if self._price else price)  # type: ignore[arg-type]
        for name in self.parameters:
            if isinstance(card := scope[name], Card) and hasattr(card, price):
                return getattr(card, price)  # type: ignore[no-any-return]
        return getattr(scope["table"], price)  # type: ignore[no-any-return]

    def chosen(self, draft: Draft, event: Event) -> Scope:
        """The event's values as the game's code knows them."""
        found = {}
        for name in self.parameters:
            value = getattr(event, name)
            if name in self.seats and value:
                found[name] = draft.players[value - 1]
            else:
                found[name] = draft.cards.get(value, value)
        return found


def _is_player(method: Callable[..., Any], hint: object) -> bool:
    hint = method.__globals__.get(hint) if isinstance(hint, str) else hint
    return isinstance(hint, type) and issubclass(hint, Player)


def _source(method: Callable[..., Any], choice: Any) -> Callable[[Scope], Any]:
    """A lambda; a fixed list; or the name of something that the player, or else the table, has."""
    if callable(choice):
        return by_names(choice)
    if not isinstance(choice, str):
        fixed = list(choice)
        return lambda scope: fixed

    def named(scope: Scope) -> Any:
        found = getattr(scope["me"], choice, None)
        found = getattr(scope["table"], choice, None) if found is None else found
        if found is None:
            known = [
                name for each in ("me", "table") for name in dir(scope[each]) if name[0] != "_"
            ]
            near = "".join(
                f" Did you mean '{name}'?" for name in get_close_matches(choice, known, 1)
            )
            raise GameError(
                f"{_where(method)} chooses from '{choice}', which neither a player nor the table has.{near}"
            )
        return found

    return named
