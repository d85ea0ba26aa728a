"""The effects that a sheet can name without any code. A game's own effect of the same name comes first.

They use the zones called `hand`, `deck` and `discards`: the player's, or else the table's. Failing
such a name, they use the first zone of that kind.
"""

from collections.abc import Callable, Iterable
from functools import partial, update_wrapper
from typing import Any

from takeback.core.kit import prices
from takeback.core.kit.decks import Deck
from takeback.core.kit.player import Player
from takeback.core.kit.zones import Hand, Pile, Row

_USUAL = {Hand: "hand", Deck: "deck", Pile: "discards", Row: "field"}
_LIFE = ("life", "health", "hp")
CARDS = ("card", "cards")


def _zone(me: Any, kind: type) -> Any:
    own, shared = vars(me), vars(me._world.table)
    if isinstance(zone := own.get(_USUAL[kind]), kind):
        return zone
    named = (holder.get(_USUAL[kind]) for holder in (own, shared))
    found = (zone for zone in (*named, *own.values(), *shared.values()) if isinstance(zone, kind))
    zone = next(found, None)
    if zone is None:
        raise ValueError(f"A stock effect needs a {kind.__name__}, and the game has none.")
    return zone


def _change(holder: Any, thing: str, by: int) -> int:
    """It stops at 0. Returns the change."""
    name = prices.count_called(holder, thing)
    if name is None:
        raise ValueError(f"A stock effect needs the count '{thing}'. Declare it as Tokens().")
    had = getattr(holder, name)
    setattr(holder, name, max(min(had, 0), had + by))
    return int(getattr(holder, name) - had)


def _life(me: Any) -> str:
    return next((name for name in _LIFE if prices.count_called(me, name)), _LIFE[0])


def _rival(me: Any, question: str) -> Any:
    rivals = me.rivals
    return Player.choose(me, question, rivals) if rivals[1:] else next(iter(rivals), None)


def draw(table: Any, me: Any, count: int = 1) -> None:
    """Draw {count}."""
    _zone(me, Hand).draw(_zone(me, Deck), count)


def discard(table: Any, me: Any, count: int = 1) -> None:
    """Discard {count}."""
    for card in Player.choose_many(me, "Discard a card", _zone(me, Hand), count, count):
        card._zone.move(card, _zone(me, Pile))


def trash(table: Any, me: Any, count: int = 1) -> None:
    """Trash up to {count}."""
    for card in Player.choose_many(me, "Trash a card", _zone(me, Hand), 0, count):
        card._zone._destroy(card)


def gain(table: Any, me: Any, count: int, thing: str, *, card: Any = None) -> None:
    """+{count} {thing}."""
    if thing in CARDS and not prices.count_called(me, thing):
        draw(table, me, count)
    else:
        is_own = card is not None and not prices.count_called(me, thing)
        _change(card if is_own else me, thing, count)


def lose(table: Any, me: Any, count: int, thing: str, *, card: Any = None) -> None:
    """−{count} {thing}."""
    if thing in CARDS and not prices.count_called(me, thing):
        discard(table, me, count)
    else:
        gain(table, me, -count, thing, card=card)


def steal(table: Any, me: Any, count: int, thing: str) -> None:
    """Steal {count} {thing}."""
    if rival := _rival(me, "Rob a rival"):
        if thing in CARDS and not prices.count_called(me, thing):
            _zone(me, Hand).draw(_zone(rival, Hand), count)
        else:
            _change(me, thing, -_change(rival, thing, -count))


def damage(table: Any, me: Any, count: int) -> None:
    """Deal {count} damage to a rival."""
    if rival := _rival(me, "Hit a rival"):
        _change(rival, _life(me), -count)


def heal(table: Any, me: Any, count: int) -> None:
    """Heal {count}."""
    _change(me, _life(me), count)


def make(table: Any, me: Any, count: int, name: str) -> None:
    """Make {count} {name}."""
    _zone(me, Row).add([name] * count)


def rivals_draw(table: Any, me: Any, count: int = 1) -> None:
    """Each rival draws {count}."""
    for rival in me.rivals:
        draw(table, rival, count)


def rivals_discard(table: Any, me: Any, count: int = 1) -> None:
    """Each rival discards {count}."""
    for rival in me.rivals:
        discard(table, rival, count)


def rivals_lose(table: Any, me: Any, count: int, thing: str) -> None:
    """Each rival loses {count} {thing}."""
    for rival in me.rivals:
        lose(table, rival, count, thing)


def extra_turn(table: Any, me: Any) -> None:
    """Take another turn."""
    Player.extra_turn(me)


def skip(table: Any, me: Any) -> None:
    """The next player misses a turn."""
    Player.skip_turn(me.left)


_STOCK: tuple[Callable[..., None], ...] = (
    *(draw, discard, trash, gain, lose, steal, damage, heal, make),
    *(rivals_draw, rivals_discard, rivals_lose, extra_turn, skip),
)


def stock_effects(counts: Iterable[str]) -> dict[str, Callable[..., Any]]:
    """For a game with these counts. A sheet that names any other is refused as it is read."""
    things = [*counts, *CARDS[1:]]
    found: dict[str, Any] = {each.__name__: update_wrapper(partial(each), each) for each in _STOCK}
    for effect in found.values():
        effect.allowed = {"thing": things}
    return found
