"""Cards, and the set of them that is part of a game's rules. Each cell is an option."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints
from weakref import WeakValueDictionary

from takeback.core.contract.errors import GameError
from takeback.core.contract.options import Cells, Option, Setting, Value
from takeback.core.contract.rule_changes import sheet_values
from takeback.core.kit.sheets.effects import Effects, KnownEffects, filled, read_effects
from takeback.core.kit.sheets.tabs import COPIES_HEADINGS, MAX_COPIES, NAME_HEADINGS, Tab, read_tab
from takeback.core.text.grammar import words
from takeback.core.text.spelling import match, normalised
from takeback.events.errors import Refused, shorten

UNKNOWN = "?"
MAX_NAME = 80
MAX_CELLS = 20_000


class Card(str):
    """A row of a sheet. Subclass it, with a typed attribute for each column that the game reads.

    A card is also its name: `card == "Thug"`, and it prints as that.
    """

    name: str
    copies: int

    def face(self) -> str:
        """What is printed under its name: by default, every cell that is not at its default, or in
        the name already."""
        said, pattern = [], getattr(type(self), "name", "")
        for column, value in vars(self).items():
            if (
                column in ("name", "copies")
                or f"{{{column}}}" in pattern
                or not value
                or value == getattr(type(self), column, None)
            ):
                continue
            if isinstance(value, str):
                said.append(value.wording if isinstance(value, Effects) else value)
            else:
                said.append(words(column) if value is True else f"{words(column)} {value:g}")
        return ", ".join(said)


C = TypeVar("C", bound=Card)


class Columns(Generic[C]):
    """How one game reads one sheet."""

    def __init__(self, sheet: str, card: type[C], effects: KnownEffects, tab: str) -> None:
        self.sheet, self.card, self.effects, self.tab = sheet, card, effects, tab
        self.hints = {name: hint for name, hint in get_type_hints(card).items() if name != "name"}
        self.settings = {name: self._setting(name, hint) for name, hint in self.hints.items()}
        self._sets: WeakValueDictionary[str, CardSet[C]] = WeakValueDictionary()

    def card_set(self, rows: Mapping[str, Mapping[str, Value]]) -> "CardSet[C]":
        """The same cells give the same object, so that rules are quick to hash and compare."""
        return self._sets.setdefault(repr(rows), CardSet(self, rows))

    def _setting(self, name: str, hint: Any) -> Setting:
        if name == "copies":
            return Setting(name, int, 1, (), Option("", 0, MAX_COPIES, setup_only=True))
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        kind = str if choices or hint is Effects else hint
        if kind not in (bool, int, float, str):
            raise GameError(
                f"The column {self.card.__name__}.{name} needs a type of int, float, bool, str, "
                "Effects or a Literal of texts."
            )
        default = self._default(name)
        return Setting(name, kind, kind() if default is None else default, choices, Option())

    def _default(self, name: str) -> Any:
        own = (vars(base) for base in self.card.__mro__ if issubclass(base, Card))
        return next((given[name] for given in own if name in given), None)

    def read(self, column: str, raw: object) -> Value:
        found = self.settings[column]
        if raw == "" and (found.type is not str or found.choices):
            return (
                found.default
                if found.default in found.choices or not found.choices
                else found.read(raw)
            )
        if self.hints[column] is Effects:
            return str(read_effects(str(raw), self.effects))
        if found.type in (int, float) and re.fullmatch(r"-?\d+,(\d\d?|\d{4,})", str(raw)):
            raw = str(raw).replace(",", ".") if found.type is float else raw
        return found.read("yes" if found.type is bool and raw in ("x", "X", "y", "Y", "✓") else raw)

    def rows_in(self, path: Path) -> dict[str, dict[str, Value]]:
        tab = read_tab(path, self.tab, self.settings)
        places = {column: self._place(tab, column) for column in self.settings}
        named_in = tab.column(h for h in NAME_HEADINGS if h not in self.settings)
        used = [place for place in (named_in, *places.values()) if place is not None]
        found: dict[str, dict[str, Value]] = {}
        first_row: dict[str, int] = {}
        for number, cells in tab.rows.items():
            if not any(cells[place] for place in used):
                continue
            row = {column: self._cell(tab, number, column, at) for column, at in places.items()}
            name = (
                self.name_of(row, number) if named_in is None else " ".join(cells[named_in].split())
            )
            if not name or name == UNKNOWN or len(name) > MAX_NAME:
                why = (
                    f"a card needs a name of up to {MAX_NAME} characters. Keep sums on another tab."
                )
                raise tab.refusal(number, named_in or 0, why)
            earlier = first_row.setdefault(normalised(name), number)
            if earlier == number:
                found[name] = row
            elif name in found and found[name] | {"copies": 0} == row | {"copies": 0}:
                found[name]["copies"] = int(found[name]["copies"]) + int(row["copies"])
            else:
                why = f"row {earlier} has another card called '{name}'. Rename one of them."
                raise tab.refusal(number, named_in or 0, why)
        if not found:
            raise Refused(f"{tab.where} has headings, but no cards.")
        if len(found) * len(places) > MAX_CELLS:
            raise Refused(f"{tab.where}: the game would read over {MAX_CELLS:,} cells of it.")
        return found

    def name_of(self, row: Mapping[str, Value], number: int) -> str:
        """Without a column for it: the class's pattern, such as `{rank} of {suit}`, or its row."""
        return filled(self._default("name") or f"Card {number}", row)

    def _place(self, tab: Tab, column: str) -> int | None:
        if column == "copies":
            return tab.column(h for h in COPIES_HEADINGS if h == column or h not in self.settings)
        place = tab.column([column])
        if place is None and self._default(column) is None:
            try:
                match(column, filter(None, tab.headings), "column")
            except Refused as error:
                raise Refused(f"{tab.where}: {error}") from None
        return place

    def _cell(self, tab: Tab, number: int, column: str, place: int | None) -> Value:
        if column == "copies":
            return tab.copies(number, place)
        try:
            text = "" if place is None else tab.rows[number][place]
            if re.fullmatch(r"#(REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|ERROR!)", text):
                raise Refused(f"its formula has the error {text}")
            return self.read(
                column,
                text or ("" if self.settings[column].choices else self.settings[column].default),
            )
        except Refused as error:
            raise tab.refusal(number, place or 0, error) from None


class CardSet(Cells, Generic[C]):
    """A sheet's cards. Going through it gives every copy, and `cards["Thug"]` gives one."""

    def __init__(self, columns: Columns[C], rows: Mapping[str, Mapping[str, Value]]) -> None:
        self.columns, self.rows = columns, rows
        self.by_name = {name: self._card(name, row) for name, row in rows.items()}
        self.unknown = self._card(UNKNOWN, {c: s.type() for c, s in columns.settings.items()})

    def _card(self, name: str, row: Mapping[str, Value]) -> C:
        card = self.columns.card(name)
        vars(card).update(row, name=name)
        for column, hint in self.columns.hints.items():
            if hint is Effects:
                vars(card)[column] = read_effects(str(row[column]), self.columns.effects)
        return card

    def __iter__(self) -> Iterator[C]:
        return (card for card in self.by_name.values() for _ in range(card.copies))

    def __len__(self) -> int:
        return sum(card.copies for card in self.by_name.values())

    def __getitem__(self, name: str) -> C:
        return self.by_name[match(name, self.by_name, "card")]

    @property
    def kinds(self) -> list[C]:
        """Each card once."""
        return list(self.by_name.values())

    @cached_property
    def values(self) -> dict[str, Value]:
        return sheet_values(self.rows, self.columns.sheet)

    def setting(self, typed: str) -> Setting:
        row, _, column = typed.partition(".")[2].rpartition(".")
        if not row:
            example = list(self.values)[-1]
            raise Refused(f"'{shorten(typed)}' should name a card and a column, as in {example}.")
        row = match(row, self.rows, "card")
        if normalised(column) in COPIES_HEADINGS and column not in self.columns.settings:
            column = "copies"
        found = self.columns.settings[match(column, self.columns.settings, "column")]
        name = f"{self.columns.sheet}.{row}.{found.name}"
        return Setting(name, found.type, self.rows[row][found.name], found.choices, found.option)

    def from_file(self, path: Path) -> dict[str, Value]:
        return sheet_values(self.columns.rows_in(path), self.columns.sheet)

    def changed(self, changes: Mapping[str, object]) -> "CardSet[C]":
        return _changed(self, tuple((key, type(raw), raw) for key, raw in changes.items()))


@lru_cache(maxsize=64)
def _changed(cards: CardSet[C], changes: tuple[tuple[str, type, object], ...]) -> CardSet[C]:
    """Every batch of games asks for the same set again."""
    columns = cards.columns
    blank = {name: found.default for name, found in columns.settings.items()}
    listed = next((str(raw) for key, _, raw in changes if key == columns.sheet), None)
    names = cards.rows if listed is None else filter(None, listed.split("\n"))
    rows = {name: dict(cards.rows.get(name, blank)) for name in names}
    spelled = CardSet(columns, rows)
    for key, _, raw in changes:
        if key != columns.sheet:
            name = key if key in spelled.values else spelled.setting(key).name
            row, _, column = name.partition(".")[2].rpartition(".")
            try:
                rows[row][column] = columns.read(column, raw)
            except Refused as error:
                raise Refused(f"{name}: {error}") from None
    return columns.card_set(rows)


def read_cards(path: Path, card: type[C], option: str, tab: str = "") -> CardSet[C]:
    """A sheet as the default of that `option`, for a game on the plain contract."""
    columns = Columns(option, card, {}, tab)
    return columns.card_set(columns.rows_in(path))
