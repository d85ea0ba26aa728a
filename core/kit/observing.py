"""What a seat knows, as the flat facts that a network reads. Seats are counted on from its own."""

from functools import cache, lru_cache
from typing import Any

from msgspec.structs import astuple

from takeback.core.contract.codec import kind_of
from takeback.core.contract.hooks import Observation
from takeback.core.contract.prompts import Event
from takeback.core.kit.asked import Asked
from takeback.core.kit.blueprint import Blueprint
from takeback.core.kit.parts import Part
from takeback.core.kit.world import World
from takeback.core.kit.zones import Pile, Zone

REMEMBERED = 8
"""So many of the latest moves."""
_LAST = [f"last {age}" for age in range(1, REMEMBERED + 1)]


class _Plan:
    """For one seat at a table of so many: what everything is called."""

    def __init__(self, blueprint: Blueprint, players: int, seat: int) -> None:
        self.who = ["", *(f"+{(other - seat) % players}" for other in range(1, players + 1))]
        self.values: list[tuple[str, int, str]] = []
        self.zones: list[tuple[str, int, str, str, str]] = []
        self.parts: list[tuple[str, int, str]] = []
        self.names: dict[int, tuple[str, str]] = {}
        """By a zone's key: what it is called, and whose it is."""
        for about in blueprint.seating(players).owned:
            thing, who = about.thing, self.who[about.seat]
            entry = f"{who} {about.name}", about.seat, about.name
            if isinstance(thing, Zone):
                self.zones.append((*entry, who, f"{entry[0]} size"))
                self.names[about.number] = entry[0], who
            elif isinstance(thing, Part):
                self.parts.append(entry)
            elif not thing.secret or about.seat == seat:
                self.values.append(entry)


class Observer:
    def __init__(self, blueprint: Blueprint) -> None:
        self._plan = cache(lambda players, seat: _Plan(blueprint, players, seat))

    def observe(self, world: World, seat: int) -> Observation:
        plan, bit = self._plan(len(world.out), seat), 1 << seat
        holders = [holder.__dict__ for holder in world.holders]
        values: list[tuple[str, Any]] = [("round", world.round), ("phase", world.phase)]
        bags: list[tuple[str, str, Any]] = []
        for called, whose, name in plan.values:
            value = holders[whose][name]
            values.append((called, value if type(value) is int else world.plain(value)))
        for called, whose, name in plan.parts:
            values.append((called, holders[whose][name]._pictured(seat)))
        knowledge = world.knowledge(seat) if world.blueprint.has_secrets else None
        for called, whose, name, who, size in plan.zones:
            zone = holders[whose][name]
            cards = zone._cards
            values.append((size, len(cards)))
            if not cards:
                continue
            if zone._slots or world.has_stateful_cards:
                cards = _one_by_one(world, zone, seat, called, values, bags)
            elif not zone._watchers & bit:
                continue
            if cards:
                bags.append((called, who, cards))
                if not whose and type(zone) is Pile:
                    values.append((f"{called} top", str(cards[-1])))
        if knowledge:
            for places, cards in knowledge.groups():
                named = [plan.names[place] for place in places if place in plan.names]
                if len(places) > 1:
                    owners = {who for _, who in named}
                    who = owners.pop() if len(owners) == 1 else ""
                    bags.append((f"{who} unseen", who, cards))
                elif named:
                    bags.append((*named[0], cards))
            heard = [
                _said(plan.who[event.seat], event if watchers & bit else None)
                for event, watchers in world.heard[: -REMEMBERED - 1 : -1]
            ]
            values += zip(_LAST, heard, strict=False)
            bags.append(("heard", "anybody", heard))
        if True in world.out:
            values += [(f"{plan.who[n]} out", True) for n, out in enumerate(world.out, 1) if out]
        if world.order[0] != 1:
            values.append(("first", plan.who[world.order[0]]))
        for question in world.questions:
            if isinstance(question, Asked) and question.context and question.me.seat == seat:
                values += [(f"with {k}", world.plain(v)) for k, v in question.context.items()]
        return Observation(values, bags)


def _one_by_one(
    world: World, zone: Any, seat: int, called: str, values: list[Any], bags: list[Any]
) -> list[str]:
    """The names of the cards that the seat sees. Their states and a deck's top are facts too."""
    bit, seen = 1 << seat, []
    for card in zone._cards if zone._slots or zone._watchers & bit else ():
        slot = card._slot
        is_known = (slot or zone)._watchers & bit or (
            slot and world.knowledge(seat).known(slot._key)
        )
        name = card._key if is_known else "?"
        seen += [name] * bool(is_known)
        if zone._watchers & bit or not zone._is_sorted:
            for field, declared in card._state.items():
                if (value := card.__dict__[field]) != declared.start:
                    values.append((f"{called} {name} {field}", world.plain(value)))
                    bags.append((f"{called} with", "anybody", (field,)))
        if is_known and slot and zone._next() is card:
            values.append((f"{called} top", name))
    return seen


@lru_cache(maxsize=1 << 14)
def _said(who: str, event: Event | None) -> str:
    return f"{who} {kind_of(event)} {astuple(event)[1:]}" if event else f"{who} in secret"
