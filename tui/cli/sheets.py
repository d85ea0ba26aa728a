"""`takeback sheet`: how a spreadsheet is read."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from takeback.analytics.documents.document import Block, Document, Paragraph, TableBlock
from takeback.core.contract.options import SHEET_SUFFIXES, sheets_of
from takeback.core.sheets.cards import CardSet
from takeback.core.sheets.copies import added, spelled
from takeback.core.sheets.numbers import NumberColumn
from takeback.core.sheets.tabs import Tab
from takeback.core.text.grammar import join_with_and, plural
from takeback.core.text.spelling import match
from takeback.core.versions import lookup
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder
from takeback.events.textfile import typed_path
from takeback.tui.cli import shared

SHOWN_COLUMNS = 9
SHOWN_ROWS = 60
SHOWN_NUMBERS = 10


@click.command(
    epilog=shared.examples(
        "sheet cards.csv",
        "sheet cards.xlsx --tab Monsters --column copies=Amount",
        "sheet deck-builder",
    )
)
@click.argument("file")
@click.option("--tab", default="", metavar="NAME", help="A workbook's tab, or a game's sheet.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="WHAT=HEADING",
    help="Which column has the name, the copies or the players. Leave HEADING out for none.",
)
@shared.json_option
@shared.data_option
def sheet(file: str, tab: str, columns: tuple[str, ...], as_json: bool, folder: Folder) -> None:
    """Show how a CSV, TSV, XLSX or ODS file of cards is read, or how a game reads its own."""
    path = typed_path(Path(file))
    if path.suffix.lower() in SHEET_SUFFIXES or (path.suffix != ".py" and path.is_file()):
        pairs = (each.partition("=") for each in columns)
        known = ("name", "copies", "players")
        found = Tab(path, tab, {match(c, known, "--column"): h or None for c, _, h in pairs})
    else:
        found = _of_game(file, tab)
    values = {name: _values(found, at) for name, at in found.columns.items()}
    copies = spelled(added(found.copies.values()))
    if not as_json:
        shared.print_document(Document(found.where, list(_blocks(found, values, copies))))
        return
    shared.print_json(
        {
            "columns": list(values),
            "rows": [{name: cells[row] for name, cells in values.items()} for row in found.rows],
            "copies": copies,
            "tab": found.name,
            "other_tabs": found.others,
            "hidden_rows": found.hidden_rows,
            "left_out": [{"row": row, "why": why} for row, why in found.left_out.items()],
        }
    )
    shared.warn(list(_warnings(found)))


def _of_game(reference: str, name: str) -> Tab:
    game = lookup.load_given(reference)
    sheets = sheets_of(game.rules()).items()
    readers = {n: c.reader for n, c in sheets if isinstance(c, CardSet) and c.reader.path}
    if not readers:
        raise Refused(f"{game.title} reads no sheet from a file.")
    if len(readers) > 1 and not name:
        raise Refused(
            f"{game.title} has the sheets {join_with_and(readers)}. Say which with --tab."
        )
    reader = readers[match(name or next(iter(readers)), readers, "sheet")]
    assert reader.path
    return reader.open(reader.path)


def _blocks(tab: Tab, values: dict[str, dict[int, Any]], copies: int | str) -> Iterator[Block]:
    yield Paragraph(" ".join(_summary(tab, copies)), "lead")
    yield from (Paragraph(warning, "warn") for warning in _warnings(tab))
    shown = dict(list(tab.columns.items())[:SHOWN_COLUMNS])
    yield TableBlock(
        ["row", *shown],
        [
            [str(row), *(shorten(cells[at], 30) for at in shown.values())]
            for row, cells in list(tab.rows.items())[:SHOWN_ROWS]
        ],
    )
    for why in dict.fromkeys(tab.left_out.values()):
        rows = [row for row in tab.left_out if tab.left_out[row] == why]
        yield Paragraph(f"Left out, as {why}: {_rows(rows)}.", "aside")
    held = "; ".join(f"{name}: {_holds(cells)}" for name, cells in values.items())
    yield Paragraph(f"The columns hold: {held}.", "aside")
    if len(values) > SHOWN_COLUMNS or len(tab.rows) > SHOWN_ROWS:
        yield Paragraph("--json has all the rows and columns.", "aside")
    if tab.others:
        others = (name + " (hidden)" * (name in tab.hidden_tabs) for name in tab.others)
        yield Paragraph(f"The other tabs, for --tab: {join_with_and(others)}.", "aside")


def _summary(tab: Tab, copies: int | str) -> Iterator[str]:
    places, rows = tab.places, plural(len(tab.rows), "row") + " make" + "s" * (len(tab.rows) == 1)
    if isinstance(copies, int):
        yield f"{rows} {plural(copies, 'card')}."
    else:
        yield f"{rows} a number of cards that depends on the players ({copies})."
    if places.name is None:
        yield "There is no column of names."
    else:
        yield f"The names are in '{tab.headings[places.name]}'."
    counted_in = [
        at for at in (places.copies, *places.for_players, places.players) if at is not None
    ]
    quoted = join_with_and(f"'{tab.headings[at]}'" for at in counted_in)
    yield f"The copies are in {quoted}." if quoted else "Each row is one card."


def _warnings(tab: Tab) -> Iterator[str]:
    for name, count in Counter(tab.headings).items():
        if name and count > 1:
            yield f"Two columns are called '{name}', so a game cannot use it."
    if tab.hidden_rows:
        yield f"Hidden in the sheet, but read like the others: {_rows(tab.hidden_rows)}."
    if twice := [name for name, count in Counter(tab.names.values()).items() if name and count > 1]:
        more = ["others"] * (len(twice) > SHOWN_NUMBERS)
        yield (
            f"On several rows: {join_with_and([*twice[:SHOWN_NUMBERS], *more])}. Rows that are "
            "alike are copies of one card, and the others are different cards."
        )


def _rows(numbers: list[int]) -> str:
    more = [f"{len(numbers) - SHOWN_NUMBERS} more"] * (len(numbers) > SHOWN_NUMBERS)
    listed = join_with_and([*map(str, numbers[:SHOWN_NUMBERS]), *more])
    return f"row{'s' * (len(numbers) > 1)} {listed}"


def _values(tab: Tab, at: int) -> dict[int, Any]:
    """The column as a game would read it, if it takes what looks like a number for one."""
    is_read = at in tab.places.read or not tab.places.of
    cells = {row: tab.cell(row, at) if is_read else each[at] for row, each in tab.rows.items()}
    numbers, found = NumberColumn(cells.values(), tab.separator), dict[int, Any]()
    for row, text in cells.items():
        is_code = at == tab.places.name or re.match(r"0\d", text)
        try:
            value = text if is_code else numbers.read(text)
        except Refused as error:
            if is_read:
                raise tab.refusal(row, at, error) from None
            value = text
        found[row] = str(value) if isinstance(value, str) else value
    return found


def _holds(cells: dict[int, Any]) -> str:
    values = {row: value for row, value in cells.items() if value != ""}
    texts = [row for row, value in values.items() if isinstance(value, str)]
    if not values or 2 * len(texts) > len(values):
        return "text" if values else "nothing"
    kind = "numbers" if float in map(type, values.values()) else "whole numbers"
    return f"{kind}, but '{shorten(values[texts[0]], 20)}' in row {texts[0]}" if texts else kind
