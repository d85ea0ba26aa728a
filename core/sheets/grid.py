"""The cells of one tab as texts, whatever kind of file they came from."""

import re
from collections.abc import Iterable

from takeback.events.errors import Refused

MAX_ROWS = 2500
"""Room for the most cards that a sheet may have, with titles and totals between them."""
MAX_COLUMNS = 500

_ERROR = re.compile(
    r"#(REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|ERROR!|SPILL!|CALC!|FIELD!|BLOCKED!|BUSY!"
    r"|CONNECT!|UNKNOWN!|PYTHON!|EXTERNAL!|GETTING_DATA)|Err:\d{3}"
)


class Number(str):
    """A cell that its file stores as a number, so that its point is surely a decimal point."""

    @classmethod
    def of(cls, value: float) -> "Number":
        return cls(f"{value:.15g}")  # As many digits as a spreadsheet shows, and no `.0`.


class Broken(str):
    """A formula that has no value. The text is its error, or `=` if it was never worked out."""

    @property
    def cause(self) -> str:
        if self == "=":
            return (
                "its formula has never been worked out. Open the file in a spreadsheet program "
                "and save it again."
            )
        return f"its formula has the error {self}"


def text_cell(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    return Broken(text) if _ERROR.fullmatch(text) else text


def letters(column: int) -> str:
    """A column as spreadsheets name it: A for 0, AA for 26."""
    return (letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


class TooLarge(Refused):
    """The message says only what there is too much of."""


class Grid:
    def __init__(self) -> None:
        self.rows: dict[int, list[str]] = {}
        """Those that are not empty, by the number that a spreadsheet program shows."""
        self.hidden: set[int] = set()
        self.merged: dict[int, set[int]] = {}
        """In each row, the columns that only repeat a merged cell."""
        self.separator = ""
        """Between the columns of a text file."""

    def put(self, row: int, column: int, text: str) -> None:
        """Columns count from 0."""
        if not text:
            return
        cells = self.rows.setdefault(row, [])
        if column >= MAX_COLUMNS:
            raise TooLarge(f"more than {MAX_COLUMNS} columns")
        if len(self.rows) > MAX_ROWS:
            raise TooLarge(f"more than {MAX_ROWS:,} rows")
        if column >= len(cells):
            cells += [""] * (column + 1 - len(cells))
        cells[column] = text

    def merge(self, spans: Iterable[tuple[range, range]]) -> None:
        """Give every cell of these rows and columns the first one's text. Empty rows stay empty."""
        width, room = max(map(len, self.rows.values()), default=0), MAX_ROWS * MAX_COLUMNS
        for rows, columns in spans:
            text = "".join(self.rows.get(rows[0], [])[columns[0] : columns[0] + 1])
            if not text:
                continue
            rows, columns = rows[:MAX_ROWS], range(columns[0], min(columns.stop, width))
            if (room := room - len(rows) * len(columns)) < 0:
                raise TooLarge("too many merged cells")
            for row in filter(self.rows.__contains__, rows):
                repeats = columns[row == rows[0] :]
                self.merged.setdefault(row, set()).update(repeats)
                for column in repeats:
                    self.put(row, column, text)

    def own(self, row: int) -> dict[int, str]:
        """What was typed in that row, by column."""
        merged = self.merged.get(row, ())
        cells = enumerate(self.rows.get(row, ()))
        return {column: text for column, text in cells if text and column not in merged}
