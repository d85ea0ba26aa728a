"""A world as an immutable value, and back. This works only while none of the game's code is running."""

from typing import Any

from takeback.core.kit.knowledge import Slot
from takeback.core.kit.parts import CardAt, Kept, Part, PartAt, SeatNumber
from takeback.core.kit.world import Task, World
from takeback.core.kit.zones import Zone

_AS_THEY_ARE = ("brought", "is_secret", "last_key", "order", "phase", "round", "turn_base")
_LISTS = ("out", "skipped", "extra_turns", "heard")


def freeze(world: World) -> Any:
    def frozen(value: Any) -> Any:
        if isinstance(value, Kept):
            return value._stored
        if isinstance(value, str):
            zone = getattr(value, "_zone", None)
            return str(value) if zone is None else CardAt(zone._key, zone._position(value))
        return tuple(map(frozen, value)) if type(value) is tuple else value

    def card(each: Any) -> Any:
        slot = each._slot
        if slot is None and not each._state:
            return each._key
        state = tuple(frozen(vars(each)[name]) for name in each._state)
        return each._key, state, slot and (slot._key, slot._watchers, slot.lookers)

    things = []
    for about in world.seating.owned:
        thing = vars(world.holders[about.seat])[about.name]
        if isinstance(about.thing, Zone):
            order = tuple(tuple(map(thing._position, fixed)) for fixed in thing._order())
            things.append((tuple(map(card, thing._cards)), order))
        else:
            things.append(thing._frozen(frozen) if isinstance(about.thing, Part) else frozen(thing))
    seats = range(len(world.holders)) if world.blueprint.has_secrets else ()
    return (
        tuple(things),
        tuple(Task(t.method, frozen(t.arguments), t.seat, frozen(t.card)) for t in world.todo),
        tuple(world.knowledge(seat).frozen() for seat in seats),
        tuple(getattr(world, name) for name in _AS_THEY_ARE),
        tuple(tuple(getattr(world, name)) for name in _LISTS),
    )


def thaw(world: World, frozen: Any) -> None:
    """Whatever the world held before is replaced."""
    things, todo, known, plain, lists = frozen
    owned = world.seating.owned
    parts = {part._stored: part for part in world.parts}

    def thawed(value: Any) -> Any:
        kind = type(value)
        if kind is SeatNumber:
            return world.holders[value]
        if kind is PartAt:
            return parts[value]
        if kind is CardAt:
            return parts[owned[value.zone].field, owned[value.zone].seat]._cards[value.position]
        if kind is str:
            return world.kinds.get(value, value)
        return tuple(map(thawed, value)) if kind is tuple else value

    world.card_count, stateful = 0, []
    for about, thing in zip(owned, things, strict=True):
        if isinstance(about.thing, Zone):
            stateful += _restore(vars(world.holders[about.seat])[about.name], *thing)
    for card, state in stateful:
        vars(card).update(zip(card._state, thawed(state), strict=True))
    for about, thing in zip(owned, things, strict=True):
        own = vars(world.holders[about.seat])
        if not isinstance(about.thing, Part):
            own[about.name] = thawed(thing)
        elif not isinstance(about.thing, Zone):
            own[about.name]._restore(thing, thawed)
    world.todo[:] = [Task(t.method, thawed(t.arguments), t.seat, thawed(t.card)) for t in todo]
    world.log, world.known = [], [*known] or world.known
    for name, value in zip(_AS_THEY_ARE, plain, strict=True):
        setattr(world, name, value)
    for name, items in zip(_LISTS, lists, strict=True):
        setattr(world, name, list(items))


def _restore(zone: Zone[Any], cards: Any, order: Any) -> list[tuple[Any, Any]]:
    """Returns the cards that have a state, which may name cards of other zones."""
    names = [each if type(each) is str else each[0] for each in cards]
    made = zone._cards = zone._world.new_pieces(names, zone)
    zone._slots, stateful = int(not (zone._is_open or zone._is_sorted)), []
    for card, each in zip(made, cards, strict=True):
        if type(each) is not str:
            stateful.append((card, each[1]))
            if each[2]:
                key, watchers, lookers = each[2]
                vars(card)["_slot"] = Slot(key, watchers, zone._where, lookers)
                zone._slots += 1
    for fixed, positions in zip(zone._order(), order, strict=True):
        fixed[:] = [made[at] for at in positions]  # type: ignore[index]
    return stateful
