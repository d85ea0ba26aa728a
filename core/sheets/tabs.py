"""The one reading of a sheet, for a game and for anybody else: its tab, its cards and their copies."""

from collections.abc import Collection, Mapping
from pathlib import Path

from takeback.core.sheets.copies import TABLES, Counts, read_copies
from takeback.core.sheets.files import Workbook
from takeback.core.sheets.grid import Broken, Grid, TooLarge, letters
from takeback.core.sheets.headings import Headings, fit, heading_row
from takeback.core.sheets.places import Given, Places
from takeback.core.sheets.rows import Rows
from takeback.core.text.grammar import join_with_and
from takeback.core.text.spelling import match
from takeback.events.errors import Refused, shorten

MAX_CARDS = 2000
MAX_NAME = 80
UNKNOWN = "?"
"""The name of a card that a seat may not see."""


class Tab:
    """`columns` are those that a game reads, and those in `needed` have no default. `named` says
    that the game has a pattern for names."""

    def __init__(
        self,
        source: Path | Workbook,
        tab: str = "",
        given: Given | None = None,
        columns: Collection[str] = (),
        needed: Collection[str] = (),
        named: bool = False,
    ) -> None:
        book, given = source if isinstance(source, Workbook) else Workbook(source), given or {}
        sought = [*columns, *filter(None, given.values())]
        self.name, grid = _choose(book, tab, [*sought, "copies"] if columns else sought)
        self.where = book.where(self.name)
        if not grid.rows:
            raise Refused(f"{self.where} is empty.")
        self.others = [other for other in book.tabs if other != self.name]
        self.hidden_tabs, self.separator = book.hidden, grid.separator
        headings = Headings(grid, self.where, [*sought, "copies"])
        self.headings = headings.shown
        self.places = Places(headings, columns, given)
        rows = Rows(grid, self.places)
        self.rows, self.left_out = rows.cards, dict(sorted(rows.left_out.items()))
        self.hidden_rows = sorted(grid.hidden & self.rows.keys())
        if not self.rows:
            raise Refused(f"{self.where} has headings, but no cards.")
        if len(self.rows) > MAX_CARDS:
            raise Refused(f"{self.where} has more than {MAX_CARDS:,} rows of cards.")
        self.places.settle(list(self.rows.values()), needed, named)
        self.names = {row: self._name(row) for row in self.rows}
        """Each is empty if there is no column for them."""
        self.copies = {row: self._copies(row) for row in self.rows}

    @property
    def columns(self) -> dict[str, int]:
        """Each that has a heading or a cell. One without a name of its own goes by its letter."""
        found: dict[str, int] = {}
        for at, heading in enumerate(self.headings):
            if heading or any(cells[at] for cells in self.rows.values()):
                is_own = heading and heading not in found
                found[heading if is_own else f"{heading} ({letters(at)})".strip()] = at
        return found

    def refusal(self, row: int, column: int, why: object) -> Refused:
        heading = f" ({shorten(self.headings[column])})" * bool(self.headings[column])
        return Refused(f"{self.where}, row {row}, column {letters(column)}{heading}: {why}")

    def cell(self, row: int, column: int | None) -> str:
        if column is None:
            return ""
        text = self.rows[row][column]
        if isinstance(text, Broken):
            raise self.refusal(row, column, text.cause)
        return text

    def shown(self, row: int, columns: Mapping[str, int]) -> dict[str, str]:
        """Cells that are only to be looked at, by their headings. A broken one is left out."""
        cells = ((heading, self.rows[row][at]) for heading, at in columns.items())
        return {h: str(cell) for h, cell in cells if cell and not isinstance(cell, Broken)}

    def _name(self, row: int) -> str:
        at = self.places.name
        name = " ".join(self.cell(row, at).split())
        if at is not None and (not name or name == UNKNOWN or len(name) > MAX_NAME):
            why = f"a card needs a name of up to {MAX_NAME} characters."
            raise self.refusal(row, at, why + " If the row is no card, empty it." * (not name))
        return name

    def _copies(self, row: int) -> Counts:
        places = self.places
        plain = self._counts(row, places.copies)
        some = {at: self._counts(row, at) for at in places.for_players}
        counts = list(plain or read_copies("1"))
        if not plain and any(some.values()):
            counts = [None] * len(TABLES)
        for at, tables in places.for_players.items():
            for n in tables:
                counts[n - 1] = given[n - 1] if (given := some[at]) else counts[n - 1] or 0
        if limit := self.cell(row, places.players):
            if not (allowed := places.tables(limit)):
                why = f"this should be a number of players, such as 3+, not '{shorten(limit)}'."
                raise self.refusal(row, places.players or 0, why)
            counts = [count if n in allowed else 0 for n, count in enumerate(counts, 1)]
        return tuple(counts)

    def _counts(self, row: int, column: int | None) -> Counts | None:
        text = self.cell(row, column)
        try:
            return read_copies(str(text)) if text else None
        except Refused as error:
            raise self.refusal(row, column or 0, error) from None


def _choose(book: Workbook, wanted: str, columns: Collection[str]) -> tuple[str, Grid]:
    """The tab of that name; else the one in view that has most of these columns."""
    names = [name for name in book.tabs if name not in book.hidden]
    if wanted and "" not in book.tabs:
        names = [match(wanted, book.tabs, f"tab in {book.path.name} called")]
    grids, too_large = {}, []
    for name in names:
        try:
            grids[name] = book.grid(name)
        except TooLarge as error:
            too_large.append(error)
    fits = {
        name: fit(grid.rows[heading_row(grid, columns)], columns)
        for name, grid in grids.items()
        if grid.rows
    }
    if too_large and not any(fits.values()):
        raise too_large[0]
    best = [name for name in fits if fits[name] == max(fits.values())]
    if len(best) > 1:
        quoted = join_with_and(f"'{shorten(name)}'" for name in best)
        how = f'add tab="{best[0]}" to Sheet(…), or hide the others' if columns else "use --tab"
        raise Refused(f"{book.path}: the tabs {quoted} fit equally well. To say which, {how}.")
    name = next(iter(best or grids), "")
    return name, grids.get(name, Grid())
