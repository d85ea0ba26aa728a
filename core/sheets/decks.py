"""A workbook on its own, with no game to say what its columns are: every deck, and every cell as text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from takeback.core.contract.options import Value
from takeback.core.sheets.cards import MAX_CELLS, Card, CardSet, Reader
from takeback.core.sheets.faces import part_of
from takeback.core.sheets.files import Workbook
from takeback.core.sheets.headings import NAME_HEADINGS, heading_row, words_of
from takeback.core.sheets.layouts import layout_for
from takeback.core.sheets.namesakes import CardRow, told_apart
from takeback.core.sheets.places import is_copies_heading
from takeback.core.sheets.tabs import Tab
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

_DECK_HEADINGS = (("deck",), ("deck", "name"), ("pile",))


class SheetCard(Card):
    deck: str

    def _cells(self, looks: Mapping[str, str]) -> dict[str, str]:
        return {c: cell for c, cell in vars(self).items() if c not in ("name", "copies")}


def tabs_of_cards(path: Path) -> tuple[list[Tab], list[str]]:
    """Also what to say of the tabs that are left out."""
    book = Workbook(path)
    filled = [
        name for name in book.tabs if name not in book.hidden and len(book.grid(name).rows) > 1
    ]
    chosen = [name for name in filled if _has_cards(book, name)] or filled
    notices = [
        f"The tab '{name}' is left out, since it has no column of names or copies."
        for name in filled
        if name not in chosen
    ]
    tabs = [Tab(book, name) for name in chosen or [""]]
    twice = (h for tab in tabs for h, n in Counter(tab.headings).items() if h and n > 1)
    return tabs, [*notices, *(f"Two columns are called '{heading}'." for heading in twice)]


def read_decks(path: Path) -> tuple[CardSet[SheetCard], list[str]]:
    tabs, notices = tabs_of_cards(path)
    spelling: dict[str, str] = {}
    by_tab = {tab.name: list(_rows(tab, path, spelling, len(tabs) > 1)) for tab in tabs}
    rows = [row for own in by_tab.values() for row in own]
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    if len(rows) * len(columns) > MAX_CELLS:
        raise Refused(f"{path} has over {MAX_CELLS:,} cells of cards.")
    whole = (row._replace(cells=dict.fromkeys(columns, "") | row.cells) for row in rows)
    card = type("SheetCard", (SheetCard,), {"__annotations__": dict.fromkeys(columns, str)})
    reader: Reader[SheetCard] = Reader("cards", card, {}, "", None)
    reader.path, reader.layout = path, layout_for(path, columns)
    reader.tabs = {str(row.cells["deck"]): tab for tab, own in by_tab.items() for row in own}
    order = list(reader.tabs)
    cards = sorted(
        told_apart(whole, str(path)).items(), key=lambda card: order.index(str(card[1]["deck"]))
    )
    return reader.card_set(dict(cards)), notices


def _has_cards(book: Workbook, tab: str) -> bool:
    grid = book.grid(tab)
    headings = grid.rows[heading_row(grid, ())]
    return any(" ".join(words_of(h)) in NAME_HEADINGS or is_copies_heading(h) for h in headings)


def _tidied(cell: str) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", str(cell).replace("\xa0", " "))


def _rows(tab: Tab, path: Path, spelling: dict[str, str], several: bool) -> Iterator[CardRow]:
    """`spelling` has each heading and deck as it was first met, since tabs may differ in case."""
    columns: dict[str, int] = {}
    for heading, at in tab.columns.items():
        name = " ".join(heading.replace(".", " ").lstrip("_").split())
        if at not in tab.places.read and (
            not several or any(cells[at] for cells in tab.rows.values())
        ):
            name = name if name.isupper() and len(name) < 4 and not part_of(name) else name.lower()
            name = "deck" if words_of(name) in _DECK_HEADINGS and "deck" not in columns else name
            name = spelling.setdefault(normalised(name), name) if several else name
            columns[f"{name} ({at + 1})" if name in ("", "name", "copies", *columns) else name] = at
    own = tab.name if several else path.stem.replace("_", " ")
    for row in tab.rows:
        cells: dict[str, Value] = {name: _tidied(tab.cell(row, at)) for name, at in columns.items()}
        deck = " ".join(str(cells.pop("deck", "") or own).split())[:60]
        deck = f"Deck {deck}" if deck.isdigit() else deck[:1].upper() + deck[1:]
        deck = spelling.setdefault(f"deck {normalised(deck)}", deck)
        yield CardRow(
            row, tab.names[row] or f"Card {row}", tab.copies[row], {"deck": deck, **cells}
        )
