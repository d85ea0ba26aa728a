"""One tab of a sheet: its headings, its rows, and where a cell is."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import Struct

from takeback.core.kit.sheets.files import Rows, read_tabs
from takeback.core.text.spelling import match, normalised
from takeback.events.errors import Refused, shorten

NAME_HEADINGS = ("name", "card-name", "title", "card")
COPIES_HEADINGS = ("copies", "qty", "quantity", "count")
NOTHING = {"", "-", "–", "—"}
TOTALS = {"total", "totals", "sum", "grand-total"}
MAX_COPIES = 1000
HEADINGS_WITHIN = 10
"""Rows. Above the headings there may be a title or notes."""


class Tab(Struct, frozen=True):
    path: Path
    name: str
    others: list[str]
    headings: list[str]
    rows: Rows
    """Each is as long as the headings, and a dash is a blank."""

    @property
    def where(self) -> str:
        return f"{self.path}, tab '{self.name}'" if self.name else str(self.path)

    def refusal(self, row: int, column: int, why: object) -> Refused:
        heading = f" ({shorten(self.headings[column])})" * bool(self.headings[column])
        return Refused(f"{self.where}, row {row}, column {letters(column)}{heading}: {why}")

    def column(self, names: Iterable[str]) -> int | None:
        """The place of the first of these headings that it has. Two of one name are refused."""
        for name in names:
            found = [n for n, h in enumerate(self.headings) if normalised(h) == normalised(name)]
            exact = [n for n in found if self.headings[n] == name]
            if len(found) > 1 and len(exact) != 1:
                places = " and ".join(map(letters, found))
                raise Refused(
                    f"{self.where}: columns {places} are both called '{name}'. Rename one."
                )
            if found:
                return (exact or found)[0]
        return None

    def copies(self, row: int, column: int | None) -> int:
        text = "" if column is None else self.rows[row][column]
        whole = re.fullmatch(r"[x×]?\s*(\d{1,9})([.,]0+)?\s*[x×]?", text or "1")
        if not whole or int(whole[1]) > MAX_COPIES:
            why = f"the copies are a whole number from 0 to {MAX_COPIES:,}, not '{shorten(text)}'."
            raise self.refusal(row, column or 0, why)
        return int(whole[1])


def letters(column: int) -> str:
    """A column as spreadsheets name it: A for 0, AA for 26."""
    return (letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


def read_tab(path: Path, wanted: str = "", columns: Collection[str] = ()) -> Tab:
    """The tab of that name; else the first that has most of these `columns`, or one for names."""
    tabs = read_tabs(path)
    sought = {*map(normalised, columns)}

    def fit(cells: list[str]) -> int:
        headings = {*map(normalised, cells)}
        return len(headings & sought) + (len(cells) > 1 and not headings.isdisjoint(NAME_HEADINGS))

    def heading_row(rows: Rows) -> int:
        return max(list(rows)[:HEADINGS_WITHIN], key=lambda number: fit(rows[number]))

    def promise(name: str) -> int:
        rows = tabs[name]
        return 0 if isinstance(rows, Refused) else fit(rows[heading_row(rows)]) if rows else -1

    if wanted and "" not in tabs:
        name = match(wanted, tabs, f"tab in {path.name} called")
    else:
        name = max(tabs, key=promise, default="")
    rows = tabs.get(name, {})
    if isinstance(rows, Refused):
        raise rows
    if not rows:
        raise Refused(f"{Tab(path, name, [], [], {}).where} is empty.")
    first, width = heading_row(rows), max(map(len, rows.values()))
    below = {
        number: ["" if cell in NOTHING else cell for cell in cells] + [""] * (width - len(cells))
        for number, cells in rows.items()
        if number > first
    }
    headings = [" ".join(cell.split()) for cell in rows[first]] + [""] * (width - len(rows[first]))
    others = [other for other in tabs if other != name]
    filled = {n: row for n, row in below.items() if any(cell.strip("`") for cell in row)}
    if _ends_in_totals(list(filled.values())):
        filled.popitem()
    return Tab(path, name, others, headings, filled)


def _ends_in_totals(rows: list[list[str]]) -> bool:
    """A card may be called Total, so a figure of the row must also be its column's sum."""
    if len(rows) < 3 or TOTALS.isdisjoint(normalised(cell.rstrip(":")) for cell in rows[-1]):
        return False
    return any(
        last.isdecimal()
        and last == str(sum(int(c) for c in above if c.isdecimal() and len(c) < 10))
        for *above, last in zip(*rows, strict=True)
    )
