"""A game's classes, read once: its state's type, its rules, its moves, and drafts to work in."""

import copy
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from types import TracebackType
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec.structs import astuple

from takeback.core.contract.errors import GameError
from takeback.core.contract.options import Option, Rules
from takeback.core.contract.prompts import Frozen
from takeback.core.kit import state as parts
from takeback.core.kit.draft import Draft
from takeback.core.kit.fields import DeclaredOption, Sheet, StateField, Tokens, Value
from takeback.core.kit.maps import Map
from takeback.core.kit.moves import ROLE, Move
from takeback.core.kit.tabletop import Player, Tabletop
from takeback.core.kit.zones import Zone
from takeback.core.sheets.cards import Card, CardSet, Reader
from takeback.core.sheets.tabs import UNKNOWN
from takeback.core.text.grammar import words


class Declared(Frozen, frozen=True):
    """A zone or a field, of the table or of each player."""

    name: str
    thing: Any
    index: int
    per_seat: bool


class Blueprint:
    def __init__(self, table: type[Tabletop[Any]]) -> None:
        self.table = table
        named = (
            a
            for base in table.__mro__
            for o in getattr(base, "__orig_bases__", ())
            for a in get_args(o)
        )
        self.player: type[Player] = next((a for a in named if isinstance(a, type)), Player)
        own = _attributes(table)
        roles = {name: getattr(value, ROLE, None) for name, value in own.items() if callable(value)}
        self.moves: dict[str, Move] = {
            n: role for n, role in roles.items() if isinstance(role, Move)
        }
        self.move_of = {move.event: move for move in self.moves.values()}
        self.effects = {name: own[name] for name, role in roles.items() if role == "effect"}
        self.bots = {name: own[name] for name, role in roles.items() if role == "bot"}
        self.sheets = [name for name, value in own.items() if isinstance(value, Sheet)]
        self.rules = self._rules(own)
        self.fields = list(self._fields())
        self.zones = [each for each in self.fields if isinstance(each.thing, Zone)]
        self.maps = self._maps(own)
        names = [
            f"table_{f.name}" if not f.per_seat and hasattr(self.player, f.name) else f.name
            for f in self.fields
        ]
        self.state: Any = msgspec.defstruct(
            "State", [*names, *parts.FIELDS], bases=(Frozen,), frozen=True
        )
        self.has_secrets = (
            any(zone.thing._seen_by != "everybody" for zone in self.zones)
            or any(move.secret for move in self.moves.values())
            or any(
                "ask_all" in value.__code__.co_names
                for value in own.values()
                if hasattr(value, "__code__")
            )
        )
        self._idle: dict[int, list[Draft]] = {}

    def _rules(self, own: Mapping[str, Any]) -> type[Rules]:
        fields: list[Any] = []
        for name, value in own.items():
            if isinstance(value, DeclaredOption):
                kind = Literal[tuple(value.choices)] if value.choices else type(value.default)
                fields.append((name, Annotated[kind, value.option], value.default))
            elif isinstance(value, Sheet):
                about = Option(f"The sheet of {words(name)}", setup_only=True)
                fields.append((name, Annotated[CardSet, about], self._read(name, value)))
        return msgspec.defstruct("KitRules", fields, bases=(Rules,), frozen=True)  # type: ignore[return-value]

    def _read(self, name: str, sheet: Sheet[Any]) -> CardSet[Any]:
        reader = Reader(name, sheet.card, self.effects, sheet.tab, sheet.columns)
        if isinstance(sheet.source, str):
            folder = Path(sys.modules[self.table.__module__].__file__ or "").parent
            if Path(sheet.source).is_absolute() or ".." in Path(sheet.source).parts:
                raise GameError(
                    f"Keep the sheet {sheet.source} in {folder}, so that it travels with the game."
                )
            return reader.cards_in(folder / sheet.source)
        return reader.cards_in(sheet.source)

    def _fields(self) -> Iterator[Declared]:
        index = 0
        for cls, base in ((self.player, Player), (self.table, Tabletop)):
            found = {n: v for n, v in _attributes(cls).items() if isinstance(v, Zone | StateField)}
            for name in {*found, *self.moves, *self.effects} if base is Tabletop else found:
                if (
                    hasattr(base, name)
                    or name == "seat"
                    or (name in parts.FIELDS and name in found)
                ):
                    raise GameError(
                        f"The kit uses the name '{name}' itself. Give {cls.__name__}.{name} another."
                    )
            cls._writable = {n: v for n, v in found.items() if isinstance(v, Tokens | Value)}
            for name, thing in found.items():
                thing.index = index  # type: ignore[union-attr]
                yield Declared(name, thing, index, base is Player)
                index += 1

    def _maps(self, own: Mapping[str, Any]) -> dict[str, Map[Any]]:
        found = {name: value for name, value in own.items() if isinstance(value, Map)}
        for each in self.fields:
            if (board := getattr(each.thing, "on", None)) and board not in found.values():
                found["map" if "map" not in found else f"{each.name} map"] = board
        for name, board in found.items():
            board.title = words(name).capitalize()
        return found

    def first_state(self, players: int) -> Any:
        starts = (() if isinstance(f.thing, Zone) else f.thing.start for f in self.fields)
        own = [
            (start,) * players if f.per_seat else start
            for f, start in zip(self.fields, starts, strict=True)
        ]
        return self.state(*own, (False,) * players, 0, "", (), (), (), (), (), 0)

    def take(self, rules: Any, state: Any) -> Draft:
        """A draft of the state. Making one is slow, so each is used again after `give_back`."""
        players = len(state.out)
        try:
            draft = self._idle[players].pop()
        except (KeyError, IndexError):
            self._idle.setdefault(players, [])
            draft = self._new_draft(players)
        if draft.rules is not rules:
            draft.rules, draft.sheets = rules, self.sheets_at(rules, players)
            draft.cards = _by_name(draft.sheets.values())
        draft.values = [*astuple(state)]
        return draft

    def give_back(self, draft: Draft) -> None:
        """Only after all went well: one that failed midway is dropped."""
        self._idle[len(draft.players)].append(draft)

    def sheets_at(self, rules: Any, players: int) -> dict[str, CardSet[Any]]:
        """With the copies for so many players, and no name in two of them."""
        found: dict[str, CardSet[Any]] = {}
        for name in self.sheets:
            taken = {str(card) for earlier in found.values() for card in earlier.kinds}
            found[name] = getattr(rules, name).apart_from(taken).for_players(players)
        return found

    def _new_draft(self, players: int) -> Draft:
        draft = Draft(players)
        draft.table = self.table(draft)
        draft.players = [self.player(draft, seat) for seat in range(1, players + 1)]
        for each in self.zones:
            for holder in draft.players if each.per_seat else [draft.table]:
                zone = vars(holder)[each.name] = copy.copy(each.thing)
                zone._bind(draft, each.name, each.index, holder.seat)
                draft.zones[zone._where] = zone
        for zone in draft.zones.values():
            if zone._refill:
                holder = draft.players[zone._seat - 1] if zone._seat else draft.table
                zone._spare = vars(holder).get(zone._refill, vars(draft.table).get(zone._refill))
                if not isinstance(zone._spare, Zone):
                    raise GameError(
                        f"The deck '{zone._name}' is refilled from '{zone._refill}', which is not a zone."
                    )
        return draft


class Reading:
    """`with Reading(blueprint, rules, view) as draft`, where speed does not matter."""

    def __init__(self, blueprint: Blueprint, rules: Any, state: Any) -> None:
        self.blueprint, self.draft = blueprint, blueprint.take(rules, state)

    def __enter__(self) -> Draft:
        return self.draft

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if kind is None and not self.draft.queued:
            self.blueprint.give_back(self.draft)


def _by_name(sheets: Collection[CardSet[Any]]) -> dict[str, Card]:
    found: dict[str, Card] = {}
    for card in (card for cards in sheets for card in cards.kinds):
        if found.setdefault(str(card), card) is not card:
            raise GameError(f"Two sheets have a card called '{card}'. Rename one of them.")
    found[UNKNOWN] = unknown = Card(UNKNOWN)
    for cards in sheets:
        vars(unknown).update(vars(cards.unknown))
    return found


def _attributes(cls: type) -> dict[str, Any]:
    own = [base for base in reversed(cls.__mro__) if not base.__module__.endswith("kit.tabletop")]
    return {name: value for base in own for name, value in vars(base).items() if name[:2] != "__"}
