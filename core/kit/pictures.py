"""A world as plain data, for one viewer: what a state's or a view's attributes are."""

from functools import cache, lru_cache
from typing import Any

import msgspec

from takeback.core.contract.prompts import ALL_SEEING, Frozen
from takeback.core.kit.asked import Asked
from takeback.core.kit.blueprint import VIEW_FIELDS, Blueprint
from takeback.core.kit.components import Hidden
from takeback.core.kit.decks import Deck
from takeback.core.kit.events import Sealed
from takeback.core.kit.knowledge import Where
from takeback.core.kit.parts import Part
from takeback.core.kit.pieces import Piece
from takeback.core.kit.world import World
from takeback.core.kit.zones import Row, Zone
from takeback.core.sheets.tabs import UNKNOWN

# A trained bot knows these classes and their fields by name.


class Top(Frozen, frozen=True):
    """A card whose depth in a deck is fixed. It still counts among the deck's cards."""

    deck: Where
    card: str
    watchers: int


class Call(Frozen, frozen=True, cache_hash=True):
    method: str
    arguments: tuple[Any, ...] = ()


class Turn(Frozen, frozen=True, cache_hash=True):
    method: str
    seat: int


class Ask(Frozen, frozen=True, cache_hash=True):
    seats: tuple[int, ...]
    question: str
    moves: tuple[str, ...]
    may_pass: str = ""
    repeat: bool = False
    otherwise: str = ""
    context: tuple[tuple[str, Any], ...] = ()
    at_once: bool = False


_turn = cache(Turn)


class Painter:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        names = [
            f"table_{f.name}" if not f.per_seat and hasattr(blueprint.player, f.name) else f.name
            for f in blueprint.fields
        ]
        self._stateful = [
            each.name
            for each in blueprint.fields
            if isinstance(each.thing, Zone) and not isinstance(each.thing, Deck)
        ] * blueprint.has_stateful_cards
        more = ["card_states", "turn_order", "bottoms"]
        more = [name + "_" * (name in names) for name in more]
        self.kind: Any = msgspec.defstruct(
            "State", [*names, *VIEW_FIELDS, *more], bases=(Frozen,), frozen=True
        )
        fields = ["zone", "seat", "card", *blueprint.card_fields]
        self._piece: Any = msgspec.defstruct(
            "Piece",
            [f + "_" * (n > 2 and f in fields[:3]) for n, f in enumerate(fields)],
            bases=(Frozen,),
            frozen=True,
        )
        self._leaders = lru_cache(maxsize=1024)(self._hidden_groups)
        self._plan = cache(self._make_plan)

    def _make_plan(self, players: int) -> list[tuple[str, int, bool, range | None]]:
        """For each field: its name, whether it is a value (0), a zone (1) or another part (2),
        whether it is secret, and its seats."""
        return [
            (
                each.name,
                1 if isinstance(each.thing, Zone) else 2 * isinstance(each.thing, Part),
                getattr(each.thing, "secret", False),
                range(1, players + 1) if each.per_seat else None,
            )
            for each in self.blueprint.fields
        ]

    def _hidden_groups(self, players: int, mixed: Any, seat: int) -> dict[int, list[Any]]:
        """For the first zone of each group that the seat cannot see into: all the group's zones.
        The seat knows which cards a group holds in all."""
        zones = [a for a in self.blueprint.seating(players).parts if isinstance(a.thing, Zone)]
        alone = [
            ((a.field, a.seat),) for a in zones if not any((a.field, a.seat) in g for g in mixed)
        ]
        found = {}
        for group in (*mixed, *alone):
            members = [about for about in zones if (about.field, about.seat) in group]
            closed = [
                about
                for about in members
                if about.thing._seen_by == "nobody"
                or (about.thing._seen_by == "owner" and not (seat and about.seat == seat))
            ]
            if closed:
                found[closed[0].number] = [(about.seat, about.name) for about in members]
        return found

    def picture(self, world: World, seat: int) -> Any:
        holders, players = [each.__dict__ for each in world.holders], len(world.out)
        knows_all = seat == ALL_SEEING or not self.blueprint.has_secrets
        knowledge: Any = None if knows_all else world.knowledge(seat)
        groups = {} if knows_all else self._leaders(players, knowledge.mixed, seat)
        bit, plain = -1 if knows_all else 1 << seat, world.plain

        def seen(card: Any) -> str:
            place = card._slot or card._zone
            if knows_all or place._watchers & bit or (card._slot and knowledge.known(place._key)):
                return card._key  # type: ignore[no-any-return]
            return UNKNOWN

        def cards(zone: Any) -> Any:
            if knows_all or (zone._watchers & bit and not zone._slots):
                return tuple([card._key for card in zone._cards])
            if not zone._is_sorted:
                return tuple(map(seen, zone._cards))
            unseen: list[str] = []
            for whose, name in groups.get(zone._key, ()):
                other = holders[whose][name]
                if other._slots:
                    unseen += [
                        c._key for c in other._cards if not (c._slot or other)._watchers & bit
                    ]
                elif not other._watchers & bit:
                    unseen += [card._key for card in other._cards]
            unseen.sort()
            return Hidden(len(zone._cards), (*knowledge.known(zone._key),), (*unseen,))

        values: list[Any] = []
        for name, kind, secret, seats in self._plan(players):
            things = [holders[n][name] for n in seats] if seats else [holders[0][name]]
            if kind:
                shown = [
                    cards(each) if kind == 1 else each._pictured(ALL_SEEING if knows_all else seat)
                    for each in things
                ]
            else:
                shown = [each if type(each) is int else plain(each) for each in things]
                if secret and not knows_all:
                    shown = [
                        value if seats and n == seat else None for n, value in enumerate(shown, 1)
                    ]
            values.append((*shown,) if seats else shown[0])

        def kept(value: Any) -> Any:
            if isinstance(value, tuple | list):
                return tuple(map(kept, value))
            return (
                seen(value)
                if isinstance(value, Piece) and value._zone is not None
                else plain(value)
            )

        todo: list[Any] = [
            _turn(t.method, t.seat) if t.seat else Call(t.method, kept(t.arguments))
            for t in world.todo
        ]
        if world.questions:
            todo.append(_ask(world, kept))
        decks = [part for part in world.parts if type(part) is Deck and part._slots]
        tops, bottoms = (
            (
                tuple(
                    Top(d._where, seen(c), c._slot.lookers)
                    for d in decks
                    for c in d._order()[end][::-1]
                )
                for end in (0, 1)
            )
            if decks
            else ((), ())
        )
        sealed = tuple(e if knows_all or e.seat == seat else Sealed(e.seat) for e in world.sealed)
        pieces = tuple(
            self._piece(
                zone._about.name,
                world.holders[zone._seat]._stored if zone._seat else 0,
                seen(card),
                *(kept(vars(card).get(n)) for n in self.blueprint.card_fields),
            )
            for zone in (world.parts if self._stateful else ())
            if isinstance(zone, Zone) and (knows_all or not zone._is_sorted or zone._watchers & bit)
            for card in zone._cards
            if card._state
            and (
                isinstance(zone, Row)
                or any(vars(card)[n] != f.start for n, f in card._state.items())
            )
        )
        mixed = () if knows_all else knowledge.mixed
        order = world.order if world.order != tuple(sorted(world.order)) else ()
        return self.kind(
            *values,
            (*world.out,), world.round, world.phase, (*todo,), sealed, tops, mixed, world.card_count,
            pieces, order, bottoms,
        )  # fmt: skip


def _ask(world: World, kept: Any) -> Ask:
    question = world.questions[0]
    seats = (question.me.seat,)
    if world.is_sealing:
        seats = tuple(
            sorted([*(q.me.seat for q in world.questions), *(e.seat for e in world.sealed)])
        )
    if not isinstance(question, Asked):
        return Ask(seats, question.text, (), question.may_pass, at_once=world.is_sealing)
    return Ask(
        seats,
        question.text,
        tuple([move.name for move in question.moves]),
        question.may_pass,
        question.repeat,
        question.otherwise.__name__ if question.otherwise else "",
        tuple([(name, kept(value)) for name, value in question.context.items()]),
        world.is_sealing,
    )
