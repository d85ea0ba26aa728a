"""`takeback sheet`: how a spreadsheet is read."""

import re
from collections import Counter
from pathlib import Path

import click

from takeback.analytics.documents.document import Block, Document, Paragraph, TableBlock
from takeback.core.kit.sheets.tabs import COPIES_HEADINGS, NAME_HEADINGS, Tab, letters, read_tab
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.errors import shorten
from takeback.events.folder import Folder
from takeback.events.textfile import typed_path
from takeback.tui.cli import shared

SHOWN_COLUMNS = 9
SHOWN_ROWS = 60


@click.command(epilog=shared.examples("sheet cards.csv", "sheet cards.xlsx --tab Monsters"))
@click.argument("file")
@click.option("--tab", default="", metavar="NAME", help="[default: the first with a name column]")
@shared.json_option
@shared.data_option
def sheet(file: str, tab: str, as_json: bool, folder: Folder) -> None:
    """Show how a CSV, TSV, XLSX or ODS file of cards is read."""
    found = read_tab(typed_path(Path(file)), tab)
    counted_in = found.column(COPIES_HEADINGS)
    copies = sum(found.copies(row, counted_in) for row in found.rows)
    columns = _columns(found)
    twice = [name for name, count in Counter(found.headings).items() if name and count > 1]
    warnings = [f"Two columns are called '{name}', so a game cannot use it." for name in twice]
    if as_json:
        rows = [
            {name: _value(cells[at]) for name, at in columns.items()}
            for cells in found.rows.values()
        ]
        tabs = {"tab": found.name, "other_tabs": found.others}
        shared.print_json({"columns": list(columns), "rows": rows, "copies": copies, **tabs})
        shared.warn(warnings)
        return
    named_in = next(
        (h for h in found.headings if h.casefold().replace(" ", "-") in NAME_HEADINGS), ""
    )
    said = f"{plural(len(found.rows), 'row')} make {plural(copies, 'card')}. "
    said += f"The names are in '{named_in}'. " if named_in else "There is no column of names. "
    said += (
        "Each row is one card."
        if counted_in is None
        else f"The copies are in '{found.headings[counted_in]}'."
    )
    shown = dict(list(columns.items())[:SHOWN_COLUMNS])
    rows_shown = list(found.rows.items())[:SHOWN_ROWS]
    blocks: list[Block] = [
        Paragraph(said, "lead"),
        *(Paragraph(warning, "warn") for warning in warnings),
        TableBlock(
            ["row", *shown],
            [
                [str(n), *(shorten(cells[at], 30) for at in shown.values())]
                for n, cells in rows_shown
            ],
        ),
        Paragraph(
            "The columns hold: "
            + "; ".join(f"{name}: {_holds(found, at)}" for name, at in columns.items())
            + ".",
            "aside",
        ),
    ]
    if len(columns) > SHOWN_COLUMNS or len(found.rows) > SHOWN_ROWS:
        blocks.append(Paragraph("--json has all the rows and columns.", "aside"))
    if found.others:
        blocks.append(
            Paragraph(f"The other tabs, for --tab: {join_with_and(found.others)}.", "aside")
        )
    shared.print_document(Document(found.where, blocks))


def _columns(tab: Tab) -> dict[str, int]:
    """One without a name of its own goes by its letter."""
    found: dict[str, int] = {}
    for at, heading in enumerate(tab.headings):
        if heading or any(cells[at] for cells in tab.rows.values()):
            found[
                heading
                if heading and heading not in found
                else f"{heading} ({letters(at)})".strip()
            ] = at
    return found


def _value(text: str) -> int | float | str:
    if re.fullmatch(r"[-+]?(0|[1-9]\d{0,14})", text):
        return int(text)
    return float(text) if re.fullmatch(r"[-+]?\d{1,15}\.\d+", text) else text


def _holds(tab: Tab, at: int) -> str:
    values = {row: _value(cells[at]) for row, cells in tab.rows.items() if cells[at]}
    texts = [row for row, value in values.items() if isinstance(value, str)]
    if not values or 2 * len(texts) > len(values):
        return "text" if values else "nothing"
    kind = "numbers" if float in map(type, values.values()) else "whole numbers"
    return (
        f"{kind}, but '{shorten(str(values[texts[0]]), 20)}' in row {texts[0]}" if texts else kind
    )
