"""A game's classes, read once: its rules, its moves, and how to lay a table out for it."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_type_hints

import msgspec

from takeback.core.contract.errors import GameError
from takeback.core.contract.options import Option, Rules
from takeback.core.engine.bringing import CHOSEN, DEALT
from takeback.core.kit import bringing, scoring
from takeback.core.kit.components import Spaces
from takeback.core.kit.decks import Deck
from takeback.core.kit.draws import draw_facts
from takeback.core.kit.fields import Brings, DeclaredOption, Sheet, Tokens
from takeback.core.kit.maps import Map
from takeback.core.kit.moves import ROLE, Move
from takeback.core.kit.parts import Owned, Part, PartAt, SeatNumber
from takeback.core.kit.pieces import Card, StateField
from takeback.core.kit.player import Player
from takeback.core.kit.stock import stock_effects
from takeback.core.kit.tabletop import Tabletop
from takeback.core.kit.world import World
from takeback.core.kit.zones import Zone
from takeback.core.sheets.cards import CardSet, Reader
from takeback.core.sheets.effects import read_effects
from takeback.core.text.grammar import words
from takeback.core.text.spelling import normalised

_RESERVED = {
    Player: "is_out others team rivals left right ask roll drop_out",
    Tabletop: "low_score_wins setup play_round turn end_round score teams players still_in then "
    "in_turn ask_all resolve pass_on say plain finish",
}
"""A game may use the name of any other method of the kit for something of its own."""
VIEW_FIELDS = ("out", "round", "phase", "todo", "sealed", "tops", "mixed", "card_count")
_SECRECY = {"ask_all", "choose_all", "secret", "face_down", "flip"}


class Declared(NamedTuple):
    """A part or a field, of the table or of each player."""

    name: str
    thing: Any
    field: int
    per_seat: bool


class _Draws(dict[tuple[int, int], Any]):
    def __init__(self, owned: list[Owned]) -> None:
        self._owned = owned

    def __missing__(self, zones: tuple[int, int]) -> Any:
        facts = self[zones] = draw_facts(*(self._owned[number] for number in zones))
        return facts


class Seating:
    """What there is at a table of so many players."""

    def __init__(self, fields: list[Declared], players: int) -> None:
        copies = [
            (each, seat)
            for each in fields
            for seat in (range(1, players + 1) if each.per_seat else [0])
        ]
        self.owned = [
            Owned(*each[:3], seat, number, PartAt(each.field, seat), (each.field, seat))
            for number, (each, seat) in enumerate(copies)
        ]
        self.parts = [about for about in self.owned if isinstance(about.thing, Part)]
        values = [about for about in self.owned if not isinstance(about.thing, Part)]
        self.secret = [about for about in values if about.thing.secret]
        self.counts = [about for about in values if isinstance(about.thing, Tokens)]
        self.starts: list[dict[str, Any]] = [{"seat": 0}]
        self.starts += [{"seat": n, "_stored": SeatNumber(n)} for n in range(1, players + 1)]
        for about in values:
            self.starts[about.seat][about.name] = about.thing.start
        self.draws = _Draws(self.owned)


class _Calls(dict[str, Callable[..., Any]]):
    """The table's methods, by their names."""

    def __init__(self, table: type) -> None:
        self._table = table

    def __missing__(self, name: str) -> Callable[..., Any]:
        method = self[name] = getattr(self._table, name)
        return method  # type: ignore[no-any-return]


class Blueprint:
    finish = staticmethod(scoring.finish)
    brought = staticmethod(bringing.brought)

    def __init__(self, table: type[Tabletop[Any]]) -> None:
        self.table, own = table, _attributes(table)
        bases = (base for cls in table.__mro__ for base in vars(cls).get("__orig_bases__", ()))
        named = (kind for base in bases for kind in get_args(base) if isinstance(kind, type))
        self.player: type[Player] = next(named, Player)
        self.is_scored = table.score is not Tabletop.score
        self.has_teams = table.teams is not Tabletop.teams
        self.sheets = {name: value for name, value in own.items() if isinstance(value, Sheet)}
        self.card_classes = list(dict.fromkeys(sheet.card for sheet in self.sheets.values()))
        self.card_fields = {
            n: f for cls in self.card_classes for n, f in getattr(cls, "_state", {}).items()
        }
        self.has_stateful_cards = bool(self.card_fields)

        roles = _roles(table)
        self.moves: dict[str, Move] = {n: r for n, r in roles.items() if isinstance(r, Move)}
        self.move_of = {move.event: move for move in self.moves.values()}
        self.bots = {name: own[name] for name, role in roles.items() if role == "bot"}
        self._listeners = {name: role[1] for name, role in roles.items() if type(role) is tuple}
        self.fields = list(self._fields({*self.moves, *(n for n in roles if roles[n] == "effect")}))
        self.brings = [each for each in self.fields if isinstance(each.thing, Brings)]
        deck_lists = {normalised(name) for each in self.brings for name in each.thing.listed}
        for cls in self.card_classes:
            lists = {name for name in get_type_hints(cls) if normalised(name) in deck_lists}
            cls._unprinted = frozenset({*getattr(cls, "_state", ()), *lists})
        self.calls = _Calls(table)
        self.calls["setup"] = bringing.set_up
        self.effects, self.effect_calls = self._effects([n for n in roles if roles[n] == "effect"])
        self.rules = self._rules(own)
        self.maps = self._maps(own)

        things = [*(each.thing for each in self.fields), *self.card_fields.values()]
        self.has_spaces = any(isinstance(thing, Spaces) for thing in things)
        self.has_lasting_things = any(getattr(thing, "lasts", "") for thing in things)
        self.has_secret_values = any(isinstance(t, StateField) and t.secret for t in things)
        self.has_secrets = (
            any(getattr(thing, "_seen_by", "everybody") != "everybody" for thing in things)
            or any(getattr(thing, "secret", False) for thing in (*things, *self.moves.values()))
            or any(_SECRECY & _words_in(code) for code in self._code())
        )
        self.seating = cache(lambda players: Seating(self.fields, players))
        self.under = lru_cache(maxsize=64)(self._under)
        self.read_effects = lru_cache(maxsize=1024)(lambda text: read_effects(text, self.effects))
        self.trigger = cache(self._trigger)

    def lay_out(self, world: World) -> None:
        seating, holders = world.seating, world.holders
        for start in seating.starts:
            holders.append(object.__new__(self.player if holders else self.table))
            holders[-1].__dict__.update(start, _world=world)
        for about in seating.parts:
            world.parts.append(part := about.thing._bound(world, about))
            holders[about.seat].__dict__[about.name] = part

    def _under(self, rules: Any, players: int) -> tuple[dict[str, Any], dict[str, Any], Any]:
        """The table's options and sheets; the cards by name; and what each new piece starts from."""
        settings, kinds = msgspec.structs.asdict(rules), dict[str, Any]()
        for name in self.sheets:
            cards = settings[name] = settings[name].apart_from(kinds).for_players(players)
            for card in cards.kinds:
                if kinds.setdefault(str(card), card) is not card:
                    raise GameError(f"Two sheets have a card called '{card}'. Rename one of them.")
        templates = {
            name: (
                type(card),
                name,
                {**vars(card), "_key": name} | {n: f.start for n, f in card._state.items()},
            )
            for name, card in kinds.items()
        }
        return settings, kinds, templates

    def _trigger(self, typed: str) -> tuple[str, list[str]]:
        """Its column, and the methods that listen for it."""
        column = "on_" + normalised(typed).replace("-", "_")
        listeners = [
            n for n, heard in self._listeners.items() if normalised(heard) == normalised(typed)
        ]
        if not (listeners or any(column in get_type_hints(cls) for cls in self.card_classes)):
            raise ValueError(
                f"No card has a column {column}, and no method is marked @on({typed!r})."
            )
        return column, listeners

    def _fields(self, methods: set[str]) -> Iterator[Declared]:
        found = [
            (cls, name, thing)
            for cls in (self.player, self.table)
            for name, thing in _attributes(cls).items()
            if isinstance(thing, Part | StateField)
        ]
        for cls, name in [*(each[:2] for each in found), *((self.table, n) for n in methods)]:
            taken = _RESERVED[Player if cls is self.player else Tabletop].split()
            if name in (*taken, "seat", *(("round", "phase") if name in methods else VIEW_FIELDS)):
                raise GameError(
                    f"The kit uses the name '{name}' itself. Give {cls.__name__}.{name} another."
                )
        zones = {name for _, name, thing in found if isinstance(thing, Zone)}
        for number, (cls, name, thing) in enumerate(found):
            if isinstance(thing, Deck) and thing._spare and thing._spare not in zones:
                raise GameError(
                    f"The deck '{name}' is refilled from '{thing._spare}', which is not a zone."
                )
            yield Declared(name, thing, number, cls is self.player)

    def _effects(self, own: list[str]) -> tuple[dict[str, Any], dict[str, tuple[str, bool | None]]]:
        """By name: each effect; and its call, with whether it needs its card or may take it."""
        declared = [(each.name, each.thing) for each in self.fields if each.per_seat]
        counts = [
            n for n, thing in (*declared, *self.card_fields.items()) if isinstance(thing, Tokens)
        ]
        effects = {name: getattr(self.table, name) for name in own}
        effects |= {name: each for name, each in stock_effects(counts).items() if name not in own}
        calls = {}
        for name, effect in effects.items():
            card = inspect.signature(effect).parameters.get("card")
            takes = card is not None and card.kind is card.KEYWORD_ONLY
            wants = (card.default is card.empty or None) if card and takes else False
            calls[name] = name if name in own else f"stock {name}", wants
            self.calls[calls[name][0]] = effect
        return effects, calls

    def _rules(self, own: Mapping[str, Any]) -> type[Rules]:
        fields: list[Any] = []
        for name, value in own.items():
            if isinstance(value, DeclaredOption):
                kind = Literal[tuple(value.choices)] if value.choices else type(value.default)
                fields.append((name, Annotated[kind, value.option], value.default))
            elif isinstance(value, Sheet):
                about = Option(f"The sheet of {words(name)}", setup_only=True)
                fields.append((name, Annotated[CardSet, about], self._read(name, value)))
        sheets = {name: default for name, _, default in fields if name in self.sheets}
        counts = getattr(sys.modules[self.table.__module__], "players", 2)
        for each in self.brings:
            source = each.thing.source
            if isinstance(source, str) and source not in sheets:
                raise GameError(f"{each.name} is brought from '{source}', which is not a sheet.")
            names = map(str, sheets[source].kinds) if isinstance(source, str) else source
            kind = Literal[(*names, DEALT, CHOSEN)]
            for seat in range(1, (counts if isinstance(counts, int) else max(counts)) + 1):
                about = Option(f"Seat {seat}'s {words(each.name)}", setup_only=True)
                fields.append(
                    (f"{each.name}{seat}", Annotated[kind, about], each.thing.usual_for(seat))
                )
        return msgspec.defstruct("KitRules", fields, bases=(Rules,), frozen=True)  # type: ignore[return-value]

    def _read(self, name: str, sheet: Sheet[Any]) -> CardSet[Any]:
        if not issubclass(sheet.card, Card):
            raise GameError(f"The cards of the sheet '{name}' need a subclass of kit.Card.")
        reader = Reader(name, sheet.card, self.effects, sheet.tab, sheet.columns)
        if isinstance(sheet.source, str):
            owner = next(cls for cls in self.table.__mro__ if vars(cls).get(name) is sheet)
            folder = Path(sys.modules[owner.__module__].__file__ or "").parent
            if Path(sheet.source).is_absolute() or ".." in Path(sheet.source).parts:
                raise GameError(
                    f"Keep the sheet {sheet.source} in {folder}, so that it travels with the game."
                )
            return reader.cards_in(folder / sheet.source)
        return reader.cards_in(sheet.source)

    def _maps(self, own: Mapping[str, Any]) -> dict[str, Map[Any]]:
        found = {name: value for name, value in own.items() if isinstance(value, Map)}
        for name, thing in (*(each[:2] for each in self.fields), *self.card_fields.items()):
            if (board := getattr(thing, "on", None)) and board not in found.values():
                found["map" if "map" not in found else f"{name} map"] = board
        for name, board in found.items():
            board.title = words(name).capitalize()
        return found

    def _code(self) -> Iterator[CodeType]:
        """All that the designer wrote in the files of the game's classes."""
        classes = [
            cls for each in (self.table, self.player, *self.card_classes) for cls in each.__mro__
        ]
        own = [
            cls
            for cls in classes
            if not cls.__module__.startswith(
                ("takeback.core.kit", "takeback.core.sheets", "builtins", "typing")
            )
        ]
        modules = {sys.modules[cls.__module__] for cls in own if cls.__module__ in sys.modules}
        for scope in (*own, *modules):
            for value in vars(scope).values():
                if inspect.isfunction(value) and not value.__module__.startswith(
                    "takeback.core.kit"
                ):
                    yield value.__code__


def _words_in(code: CodeType) -> set[str]:
    """The attributes and the keywords that it uses."""
    found = {*code.co_names}
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            found |= _words_in(constant)
        elif type(constant) is tuple:
            found |= {each for each in constant if type(each) is str}
    return found


def _roles(table: type) -> dict[str, Any]:
    """A variant's method has the role of the one that it replaces, unless it is marked itself."""
    marked = (
        (name, role)
        for cls in reversed(table.__mro__)
        for name, value in vars(cls).items()
        if callable(value) and (role := getattr(value, ROLE, None))
    )
    return {name: role for name, role in marked if callable(getattr(table, name))}


def _attributes(cls: type) -> dict[str, Any]:
    own = [
        base
        for base in reversed(cls.__mro__)
        if not base.__module__.startswith("takeback.core.kit")
    ]
    return {name: value for base in own for name, value in vars(base).items() if name[:2] != "__"}
