"""Methods that are moves, effects, triggers or bots; and listing what a declared move can be."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, TypeVar

import msgspec
from msgspec.structs import astuple

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import About, Event
from takeback.core.kit import prices
from takeback.core.kit.choices import called
from takeback.core.kit.draws import CardEvents
from takeback.core.kit.events import Choice, untagged
from takeback.core.kit.parts import Kept, SeatNumber
from takeback.core.kit.zones import Zone
from takeback.core.text.grammar import join_with_and, words

F = TypeVar("F", bound=Callable[..., Any])
Scope = dict[str, Any]
"""What a lambda may ask for by name: `table`, `me`, the context, and the values chosen so far."""

ROLE = "_kit_role"


def move(
    *bare: object,
    unless: Callable[..., object] | None = None,
    pays: prices.Pays = "",
    price: int | str | Callable[..., Any] = "cost",
    secret: bool = False,
    on: str = "",
    **choices: str | Callable[..., Iterable[Any]] | Iterable[Any],
) -> Callable[[F], F]:
    """Mark a method as a move. Each other keyword says what one of its parameters can be."""
    if bare:
        raise TypeError(
            "write @move() with its brackets, and give it only keywords, as in card='hand'."
        )
    return lambda method: _marked(method, Move(method, choices, unless, pays, price, secret, on))


def effect(method: F) -> F:
    """Mark a method as an effect that a sheet can name. It takes the player, then the amounts."""
    return _marked(method, "effect")


def bot(method: F) -> F:
    """Mark a method as a bot. It gets its player and a move, and rates that move with a number."""
    return _marked(method, "bot")


def on(trigger: str) -> Callable[[F], F]:
    """Mark a method to be called whenever the game fires this trigger."""
    if not isinstance(trigger, str):
        raise TypeError('write @on("death"), with the name of a trigger in the brackets.')
    return lambda method: _marked(method, ("on", trigger))


def _marked(method: F, role: object) -> F:
    setattr(method, ROLE, role)
    return method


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
                f"{where(function)} asks for {missing}, but can only have {known}."
            ) from None
        if optional:
            return function(
                *arguments[:-1], *picked, **{n: scope[n] for n in optional if n in scope}
            )
        return function(*arguments[:-1], *picked)

    return call


def where(function: Callable[..., Any]) -> str:
    code = function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}: {function.__name__}"


def _about(event: Event) -> About:
    texts = (untagged(value) for value in astuple(event) if isinstance(value, str))
    return About(str(event.__struct_config__.tag), tuple(texts))


def _is_in_sight(thing: Any, seat: int) -> bool:
    zone = getattr(thing, "_zone", None)
    return zone is not None and zone._watchers >> seat & 1 and not zone._slots


def _offer_maker(kind: str, parameters: tuple[str, ...]) -> Callable[..., Any]:
    """What a bot is given, and what `ask` returns."""
    more = [("kind", str, kind), *[("result", Any, None)] * ("result" not in parameters)]
    return msgspec.defstruct("Move", [*parameters, *more])


class Move:
    def __init__(
        self,
        method: Callable[..., Any],
        choices: Mapping[str, Any],
        unless: Callable[..., object] | None,
        pays: prices.Pays,
        price: int | str | Callable[..., Any],
        secret: bool,
        on: str,
    ) -> None:
        parameters = inspect.signature(method).parameters
        allowed = {*list(parameters)[2:]} - {"seat", "kind", "table"}
        if len(parameters) < 2 or not {*choices} <= allowed:
            wanted = ", ".join(["self", "me", *choices])
            raise GameError(
                f"{where(method)} must take ({wanted}), and no choice can be called seat, kind or table."
            )
        self.method, self.name = method, method.__name__
        self.kind = self.name.strip("_").replace("_", "-")
        self.pays, self.price, self.secret, self.on = pays, price, secret, on
        self.parameters = tuple(choices)
        self.takes_only_its_choices = tuple(parameters)[2:] == self.parameters
        self._choices = [_source(method, each) for each in choices.values()]
        self.named_sources = [
            (at, s) for at, s in enumerate(choices.values()) if isinstance(s, str)
        ]
        self._unless = by_names(unless) if unless else None
        self._price = by_names(price) if callable(price) else None
        only = next(iter(choices.values()), None)
        is_usual = len(choices) == 1 and not unless and type(pays) is type(price) is str
        self._is_usual = is_usual and (isinstance(only, str) or callable(only))
        self._zone = only if isinstance(only, str) else ""
        self._column = str(price) if self._is_usual else ""
        self.as_offer = _offer_maker(self.name, self.parameters)
        fields: list[Any] = [("seat", int), *((name, Choice) for name in choices)]
        title = words(self.name).title().replace(" ", "")
        own = {} if "about" in choices else {"about": _about}
        self.event: Any = msgspec.defstruct(
            title, fields, bases=(Event,), tag=self.kind, frozen=True, namespace=own
        )
        self._make: Any = lru_cache(maxsize=4096, typed=True)(self.event)
        self._by_card = [CardEvents(partial(self.event, seat)).__getitem__ for seat in range(17)]

    def offer(self, me: Any, context: Scope, events: list[Event], picks: list[Any]) -> bool:
        """Add each allowed way of making it: its event, and the values of its parameters.

        The usual move is one card that the player sees, perhaps for the price in a column. That has a
        short way, in which the card is not put in a tuple. Returns whether it was taken."""
        world, own = me._world, me.__dict__
        if self._is_usual and not world.has_stateful_cards:
            things = own.get(self._zone)
            if things is None:
                things = world.table.__dict__.get(self._zone)
            if things is None:
                things = list(self._choices[0]({"table": world.table, "me": me, **context}))
                is_plain = all(_is_in_sight(each, me.seat) for each in things)
            elif is_plain := (
                isinstance(things, Zone) and things._watchers >> me.seat & 1 and not things._slots
            ):
                things = things._cards
            if is_plain:
                cards: Any = dict.fromkeys(things) if things else ()
                try:
                    if self.pays:
                        purse, column = own[self.pays], self.price
                        cards = [card for card in cards if card.__dict__[column] <= purse]
                except (KeyError, TypeError):  # The price is an option, a property or a `Cost`.
                    pass
                else:
                    events += map(self._by_card[me.seat], cards)
                    picks += cards
                    return True
        for event, values, why in self.candidates({"table": world.table, "me": me, **context}):
            if not why:
                events.append(event)
                picks.append(values)
        return False

    def charge(self, me: Any, context: Scope, values: tuple[Any, ...]) -> None:
        price = getattr(values[0], self._column, None) if self._column else None
        if type(price) is int and self.pays in me._counts:
            setattr(me, str(self.pays), me.__dict__[self.pays] - price)
        else:
            chosen = dict(zip(self.parameters, values, strict=False))
            scope = {"table": me._world.table, "me": me, **context, **chosen}
            prices.charge(me, self.price_in(scope))

    def candidates(
        self, scope: Scope, stored: tuple[Any, ...] = (), values: tuple[Any, ...] = ()
    ) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        """Each with its values, and the reason why it is not allowed, or nothing."""
        me = scope["me"]
        if len(values) < len(self._choices):
            name, kinds = self.parameters[len(values)], me._world.kinds
            for key, value in called(me._world, self._choices[len(values)](scope), False).items():
                value = kinds.get(value, value) if type(value) is str else value
                key = int(key) if type(key) is SeatNumber else key
                yield from self.candidates({**scope, name: value}, (*stored, key), (*values, value))
            return
        why = self._unless(scope) if self._unless else ""
        if not why and self.pays:
            why = prices.shortage(me, self.price_in(scope))
        yield (
            self._make(me.seat, *stored),
            values,
            "not allowed now" if why is True else str(why or ""),
        )

    def price_in(self, scope: Scope) -> prices.Price:
        price = self._price(scope) if self._price else self.price
        return prices.price_of(scope["me"], self.pays, price, map(scope.get, self.parameters))


def named_part(me: Any, name: str) -> Any:
    """What the player has under that name, or else the table."""
    found = getattr(me, name, None)
    found = getattr(me._world.table, name, None) if found is None else found
    if found is None:
        known = [each for holder in (me, me._world.table) for each in dir(holder) if each[0] != "_"]
        near = "".join(f" Did you mean '{each}'?" for each in get_close_matches(name, known, 1))
        raise LookupError(f"chooses from '{name}', which neither a player nor the table has.{near}")
    return found


def _source(method: Callable[..., Any], choice: Any) -> Callable[[Scope], Any]:
    """A lambda; a fixed list; or the name of something that the player, or else the table, has."""
    if callable(choice) and not isinstance(choice, Kept):
        return by_names(choice)
    if not isinstance(choice, str):
        fixed = sorted(choice, key=repr) if isinstance(choice, set | frozenset) else list(choice)
        return lambda scope: fixed

    def named(scope: Scope) -> Any:
        try:
            return named_part(scope["me"], choice)
        except LookupError as error:
            raise GameError(f"{where(method)} {error}") from None

    return named
