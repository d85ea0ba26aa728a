"""Cards, and the set of them that is part of a game's rules. Each cell is an option."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints
from weakref import WeakValueDictionary

from takeback.core.contract.errors import GameError
from takeback.core.contract.options import Cells, Setting, Value
from takeback.core.contract.panels import Face
from takeback.core.contract.rule_changes import sheet_values
from takeback.core.sheets.columns import NO_DEFAULT, Column, CopiesColumn
from takeback.core.sheets.copies import read_copies
from takeback.core.sheets.effects import Effects, KnownEffects, filled
from takeback.core.sheets.faces import Layout, faces_of, part_of
from takeback.core.sheets.layouts import layout_for
from takeback.core.sheets.namesakes import CardRow, told_apart
from takeback.core.sheets.numbers import NumberColumn
from takeback.core.sheets.places import Given, is_copies_heading
from takeback.core.sheets.tabs import Tab
from takeback.core.text.grammar import plural, words
from takeback.core.text.spelling import find, match, normalised
from takeback.events.errors import Refused, shorten

MAX_CELLS = 100_000

Rows = Mapping[str, Mapping[str, Value]]
"""Each card's cells, by what it is called. If that is not just its name, `name` is a cell too."""


class Card(str):
    """A row of a sheet. Subclass it, with a typed attribute for each column that the game reads.

    A card is also its name: `card == "Thug"`, and it prints as that.
    """

    name: str
    copies: int
    _unprinted = frozenset[str]()

    def face(self) -> str:
        """What is printed under its name: by default, every cell that is not at its default, or in
        the name already."""
        said = []
        for column, value in self._printed():
            if isinstance(value, str):
                said.append(f"{words(column)}: " * column.startswith("on_") + _in_words(value))
            else:
                said.append(words(column) + f" {_in_words(value)}" * (value is not True))
        return ", ".join(said)

    def _printed(self) -> Iterator[tuple[str, Any]]:
        pattern = getattr(type(self), "name", "")
        for column, value in vars(self).items():
            is_blank = not value and not (value == 0 and column in self._optional)
            if not (
                column in ("name", "copies", *self._unprinted)
                or column[0] == "_"
                or f"{{{column}}}" in pattern
                or is_blank
                or value == getattr(type(self), column, None)
            ):
                yield column, value

    def _cells(self, looks: Mapping[str, str]) -> dict[str, str]:
        """For its face. Words that the designer has written for it stand in for its effects."""
        own, printed = type(self).face is not Card.face, dict(self._printed())
        has_text = any(part_of(heading) == "text" for heading in looks)
        cells = {
            column: _in_words(value)
            for column, value in printed.items()
            if (part_of(column) not in ("", "text") or not own)
            and not (has_text and isinstance(value, Effects))
        }
        for column in cells:
            if isinstance(printed[column], Effects):
                cells[column] = cells[column][:1].upper() + cells[column][1:]
        cells |= {c: "0" for c, value in vars(self).items() if part_of(c) == "cost" and value == 0}
        return cells | ({"text": self.face()} if own and not has_text else {}) | dict(looks)

    @property
    def _optional(self) -> Collection[str]:
        return _optional_columns(type(self))


def _in_words(value: Any) -> str:
    if isinstance(value, Effects):
        return value.wording
    if isinstance(value, int | float):
        return "yes" if value is True else f"{value:g}"
    return "/".join(map(str, value)) if isinstance(value, tuple) else str(value)


@lru_cache(maxsize=64)
def _optional_columns(card: type[Card]) -> Collection[str]:
    hints = get_type_hints(card).items()
    return {name for name, hint in hints if hint in (int | None, float | None)}


C = TypeVar("C", bound=Card)


class Reader(Generic[C]):
    """How one game reads one sheet. `sheet` is the name of the option that holds it."""

    def __init__(
        self, sheet: str, card: type[C], effects: KnownEffects, tab: str, given: Given | None
    ) -> None:
        self.sheet, self.card, self.tab = sheet, card, tab
        self.columns: dict[str, Column] = {"copies": CopiesColumn()}
        for name, hint in get_type_hints(card).items():
            if name not in ("name", "copies"):
                self.columns[name] = Column(card.__name__, name, hint, self._default(name), effects)
        known = dict.fromkeys(["name", *self.columns, "players"])
        self.given = {match(name, known, "column"): h for name, h in (given or {}).items()}
        self.pattern = "" if self._default("name") is NO_DEFAULT else self._default("name")
        self.path: Path | None = None
        """The game's own file, if it has one."""
        self.looks: dict[str, dict[str, str]] = {}
        """By card, the cells of its own file that are only for a face, such as its art."""
        self.layout: Layout = {}
        self.tabs: dict[str, str] = {}
        """Of a whole workbook: the tab that each deck is in."""
        self._sets: WeakValueDictionary[str, CardSet[C]] = WeakValueDictionary()

    def _default(self, name: str) -> Any:
        own = (vars(base) for base in self.card.__mro__ if issubclass(base, Card))
        return next((given[name] for given in own if name in given), NO_DEFAULT)

    def card_set(self, rows: Rows, shared: Iterable[str] = ()) -> "CardSet[C]":
        """The same cells give the same object, so that rules are quick to hash and compare."""
        key = repr((rows, shared := sorted(shared)))
        found = self._sets.get(key)
        return self._sets.setdefault(key, CardSet(self, rows, shared)) if found is None else found

    def cards_in(self, source: Path | Iterable[Mapping[str, Any]]) -> "CardSet[C]":
        """The game's own cards: those of a file, or of a dict for each."""
        if isinstance(source, Path):
            self.path, tab = source, self.open(source)
            rows = self._rows_of(tab)
            spare = [h for h, at in tab.columns.items() if at not in tab.places.read]
            self.layout = layout_for(source, [*self.columns, *spare])
            self.looks = _looks_in(tab, rows, [h for each in self.layout.values() for h in each])
            return self.card_set(rows)
        found = []
        for number, given in enumerate(source, 1):
            cells = {
                c: each.read(_plain(given.get(c, each.default))) for c, each in self.columns.items()
            }
            found.append(self._row(number, str(given.get("name") or ""), cells))
        return self.card_set(told_apart(found, f"The list of {words(self.sheet)}"))

    def open(self, path: Path) -> Tab:
        own = [name for name in self.columns if name != "copies"]
        needed = [name for name in own if self.columns[name].is_needed]
        return Tab(path, self.tab, self.given, own, needed, bool(self.pattern))

    def rows_in(self, path: Path) -> dict[str, dict[str, Value]]:
        return self._rows_of(self.open(path))

    def _rows_of(self, tab: Tab) -> dict[str, dict[str, Value]]:
        if len(tab.rows) * len(self.columns) > MAX_CELLS:
            raise Refused(f"{tab.where}: the game would read over {MAX_CELLS:,} cells of it.")
        read = {name: _column_in(tab, self.columns[name], at) for name, at in tab.places.of.items()}
        found = [
            CardRow(n, tab.names[n] or self._name(n, cells), tab.copies[n], cells)
            for n in tab.rows
            for cells in [{name: column[n] for name, column in read.items()}]
        ]
        return told_apart(found, tab.where)

    def _row(self, number: int, name: str, cells: dict[str, Value]) -> CardRow:
        name = name or self._name(number, cells)
        return CardRow(number, name, read_copies(str(cells.pop("copies"))), cells)

    def _name(self, number: int, cells: Mapping[str, Value]) -> str:
        """Without a column for it: the class's pattern, such as `{rank} of {suit}`, or its row."""
        return filled(self.pattern or f"Card {number}", cells)


def _looks_in(tab: Tab, rows: Rows, placed: Collection[str]) -> dict[str, dict[str, str]]:
    read = tab.places.read
    spare = {
        h: at
        for at, h in enumerate(tab.headings)
        if at not in read and (h in placed or part_of(h) not in ("", "cost"))
    }
    looks = [tab.shown(row, spare) for row in tab.rows]
    if len(rows) == len(looks):
        return dict(zip(rows, looks, strict=True))
    by_name = dict(zip(tab.names.values(), looks, strict=True))
    return {name: by_name.get(str(row.get("name", name)), {}) for name, row in rows.items()}


def _plain(value: Any) -> Value:
    """What a game's own dict says, as a cell would say it."""
    if isinstance(value, Mapping):
        return ", ".join(f"{amount} {thing}" for thing, amount in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else value


def _column_in(tab: Tab, column: Column, at: int | None) -> dict[int, Value]:
    cells = {row: tab.cell(row, at) for row in tab.rows}
    distinct = {(type(text), text): row for row, text in reversed(cells.items())}
    has_numbers = column.type in (int, float)
    texts = (text for _, text in distinct if has_numbers)
    numbers, read = NumberColumn(texts, tab.separator, column.type is int), {}
    for key in sorted(distinct, key=distinct.__getitem__):
        try:
            read[key] = column.read(key[1] or column.default, numbers)
        except Refused as error:
            raise tab.refusal(distinct[key], at or 0, error) from None
    return {row: read[type(text), text] for row, text in cells.items()}


class CardSet(Cells, Generic[C]):
    """A sheet's cards. Going through it gives every copy, and `cards["Thug"]` gives one."""

    def __init__(
        self, reader: Reader[C], rows: Rows, shared: Collection[str] = (), players: int = 0
    ) -> None:
        self.reader, self.rows, self._shared, self._players = reader, rows, {*shared}, players
        self._at_tables: dict[int, CardSet[C]] = {}
        self.varies = not players and any(type(row["copies"]) is str for row in rows.values())
        """Its copies depend on a number of players that it has not been told."""
        self._given = lru_cache(maxsize=None, typed=True)(
            lambda column, kept: reader.columns[column].for_game(kept)
        )
        self.by_name = {name: self._card(name, row) for name, row in rows.items()}

    def _card(self, name: str, row: Mapping[str, Value]) -> C:
        card = self.reader.card(
            f"{name} ({words(self.reader.sheet)})" if name in self._shared else name
        )
        cells = {c: self._given(c, kept) for c, kept in row.items() if c != "name"}
        vars(card).update(cells, name=row.get("name", name))
        if type(row["copies"]) is str and self._players:
            copies = read_copies(row["copies"])[self._players - 1]
            if copies is None:
                raise Refused(
                    f"The sheet of {words(self.reader.sheet)} does not say how many copies of "
                    f"'{name}' there are with {plural(self._players, 'player')}."
                )
            vars(card)["copies"] = copies
        return card

    def for_players(self, players: int) -> "CardSet[C]":
        """The same cards, with the copies that there are at a table of so many."""
        if self.varies and players not in self._at_tables:
            self._at_tables[players] = CardSet(self.reader, self.rows, self._shared, players)
        return self._at_tables.get(players, self)

    def apart_from(self, names: Collection[str]) -> "CardSet[C]":
        """A card that has one of these names, as a card of another sheet does, adds its sheet's."""
        shared = self.rows.keys() & names
        return self if shared == self._shared else self.reader.card_set(self.rows, shared)

    def __iter__(self) -> Iterator[C]:
        if self.varies:
            raise GameError(
                f"The copies in the sheet of {words(self.reader.sheet)} depend on the number of "
                "players. Say how many there are, with .for_players(players)."
            )
        return (card for card in self.by_name.values() for _ in range(card.copies))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> C:
        if name in self.by_name:
            return self.by_name[name]
        called = {str(card): card for card in self.kinds} | self.by_name
        return called[match(name, called, "card")]

    def deck_list(self, column: str) -> list[C]:
        """Each card as often as this column says."""
        if (name := find(column, self.reader.columns)) is None:
            raise ValueError(
                f"To read the deck list '{column}', give {self.reader.card.__name__} the column "
                f"`{normalised(column).replace('-', '_')}: int = 0`."
            )
        return [card for card in self.by_name.values() for _ in range(getattr(card, name) or 0)]

    @property
    def kinds(self) -> list[C]:
        """Each card once."""
        return list(self.by_name.values())

    @cached_property
    def values(self) -> dict[str, Value]:
        return sheet_values(self.rows, self.reader.sheet)

    @cached_property
    def faces(self) -> dict[str, Face]:
        cards, looks = self.by_name.items(), self.reader.looks
        rows = [(card.name, card._cells(looks.get(name, {}))) for name, card in cards]
        return dict(zip(map(str, self.kinds), faces_of(rows, self.reader.layout), strict=True))

    @property
    def file(self) -> Path | None:
        return self.reader.path

    def setting(self, typed: str) -> Setting:
        row, column = _cell_named(self.reader, self.rows, typed)
        name = f"{self.reader.sheet}.{row}.{column}"
        return self.reader.columns[column].setting(name, self.rows[row][column])

    def from_file(self, path: Path) -> dict[str, Value]:
        return sheet_values(self.reader.rows_in(path), self.reader.sheet)

    def changed(self, changes: Mapping[str, object]) -> "CardSet[C]":
        return _changed(self, tuple((key, type(raw), raw) for key, raw in changes.items()))


def _cell_named(reader: Reader[Any], rows: Rows, typed: str) -> tuple[str, str]:
    row, _, column = typed.partition(".")[2].rpartition(".")
    if not row:
        example = f"{reader.sheet}.{next(iter(rows), 'CARD')}.{list(reader.columns)[-1]}"
        raise Refused(f"'{shorten(typed)}' should name a card and a column, as in {example}.")
    if column not in reader.columns:
        column = match("copies" if is_copies_heading(column) else column, reader.columns, "column")
    return row if row in rows else match(row, rows, "card"), column


@lru_cache(maxsize=64)
def _changed(cards: CardSet[C], changes: tuple[tuple[str, type, Any], ...]) -> CardSet[C]:
    """Every batch of games asks for the same set again."""
    reader = cards.reader
    blank = {name: column.default for name, column in reader.columns.items()}
    listed = next((str(raw) for key, _, raw in changes if key == reader.sheet), None)
    names = cards.rows if listed is None else filter(None, listed.split("\n"))
    rows = {name: dict(cards.rows.get(name, blank)) for name in names}
    for key, _, raw in changes:
        row, _, column = key.partition(".")[2].rpartition(".")
        if column == "name" and row in rows:
            rows[row]["name"] = str(raw)
        elif key != reader.sheet:
            row, column = _cell_named(reader, rows, key)
            try:
                rows[row][column] = reader.columns[column].read(raw)
            except Refused as error:
                raise Refused(f"{reader.sheet}.{row}.{column}: {error}") from None
    return reader.card_set(rows)


def read_cards(
    path: Path, card: type[C], option: str, tab: str = "", columns: Given | None = None
) -> CardSet[C]:
    """A sheet as the default of that `option`, for a game on the plain contract."""
    return Reader(option, card, {}, tab, columns).cards_in(Path(path))
