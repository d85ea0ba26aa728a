"""What something costs, whether a player can pay it, and paying."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from takeback.core.kit.fields import Tokens
from takeback.core.sheets.cards import Card
from takeback.core.text.grammar import join_with_and, words
from takeback.core.text.spelling import normalised

Price = Mapping[str, int]
Pays = str | Sequence[str]


def amount(count: float, tokens: str, signed: bool = False) -> str:
    """'3 coins', '1 coin'."""
    noun = words(tokens)
    noun = noun[:-1] if abs(count) == 1 and noun.endswith("s") and not noun.endswith("ss") else noun
    return f"{count:{'+' * signed}g} {noun}"


def in_words(price: Price) -> str:
    return join_with_and([amount(n, name) for name, n in price.items() if n], "nothing")


def count_called(holder: Any, typed: str) -> str | None:
    """`coin` and `Coins` both mean the count `coins`."""
    return _count_of(holder.__class__, typed)


@lru_cache(maxsize=1024)
def _count_of(kind: Any, typed: str) -> str | None:
    counts = [name for name, field in kind._state.items() if isinstance(field, Tokens)]
    wanted = normalised(typed).removesuffix("s")
    alike = (name for name in counts if normalised(name).removesuffix("s") == wanted)
    return typed if typed in counts else next(alike, None)


def counts_in(player: Any, price: Price | Iterable[str]) -> dict[str, int]:
    """By the names of the player's own counts. A list has one of each of its items."""
    found: dict[str, int] = {}
    for thing, n in price.items() if isinstance(price, Mapping) else ((each, 1) for each in price):
        name = count_called(player, thing)
        if name is None:
            raise ValueError(
                f"A player has no count '{thing}'. Declare it as `{thing} = Tokens()`."
            )
        found[name] = found.get(name, 0) + n
    return found


def price_of(player: Any, pays: Pays, price: Any, things: Iterable[Any]) -> dict[str, int]:
    """`pays` is one count, with a `price`; several, each with a column of its own name; or the
    name of a card's column of the type `Cost`."""
    cards = [thing for thing in things if isinstance(thing, Card)]
    if isinstance(price, Mapping):
        return counts_in(player, price)
    if not isinstance(pays, str):
        return {name: getattr(cards[0], name) for name in pays}
    if cards and isinstance(cost := getattr(cards[0], pays, None), Mapping):
        return counts_in(player, cost)
    if isinstance(price, str):
        holder = next((card for card in cards if hasattr(card, price)), player._world.table)
        price = getattr(holder, price)
    return counts_in(player, price) if isinstance(price, Mapping) else {pays: price or 0}


def shortage(player: Any, price: Price) -> str:
    """Why the player cannot pay it, or nothing."""
    lacking = [name for name, n in price.items() if n > getattr(player, name)]
    if not lacking:
        return ""
    if len(price) == 1:
        return f"it costs {in_words(price)}, and you have {getattr(player, lacking[0])}"
    has = join_with_and(amount(getattr(player, name), name) for name in lacking)
    return f"it costs {in_words(price)}, and you have {has}"


def charge(player: Any, price: Price, sign: int = -1) -> None:
    for name, n in price.items():
        setattr(player, name, getattr(player, name) + sign * n)
