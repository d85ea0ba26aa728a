"""An Excel workbook as grids."""

import io
import re
from collections.abc import Callable
from datetime import date, datetime, time
from functools import partial
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from takeback.core.sheets.grid import Broken, Grid, Number, text_cell

_DATE_PARTS = re.compile(r'\[[^\]]*\]|"[^"]*"|\\.|am/pm|y+|m+|d+|h+|s+|.', re.I)
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
"""Excel shows these two formats as the computer's country would, which the file does not say."""


def xlsx_tabs(content: bytes) -> list[tuple[str, bool, Callable[[], Grid]]]:
    """Each tab's name, whether it is hidden, and what reads it."""
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return [
        (tab.title, tab.sheet_state != "visible", partial(_grid, tab)) for tab in book.worksheets
    ]


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's public readers take a formula that has no saved value for a blank, and the one
    that streams drops merged cells and hidden rows. The parser under both of them has it all."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        is_missing = cell["value"] is None and element.get("t") != "str"
        if is_missing and element.find(FORMULA_TAG) is not None:
            cell.update(value="=", data_type="e")
        return cell


def _grid(tab: Any) -> Grid:
    grid, book = Grid(), tab.parent
    with tab._get_source() as source:
        parser = _Parser(source, tab._shared_strings, True, book.epoch, book._date_formats)
        for number, cells in parser.parse():
            for cell in cells:
                if cell["value"] is not None:
                    grid.put(number, cell["column"] - 1, _text(tab, cell))
    hidden = (
        row for row, has in parser.row_dimensions.items() if has.get("hidden") in ("1", "true")
    )
    grid.hidden.update(map(int, hidden))
    grid.merge(
        (range(span.min_row, span.max_row + 1), range(span.min_col - 1, span.max_col))
        for span in (parser.merged_cells.mergeCell if parser.merged_cells else ())
    )
    return grid


def _text(tab: Any, cell: dict[str, Any]) -> str:
    value = cell["value"]
    if isinstance(value, str):
        return Broken(value) if cell["data_type"] == "e" else text_cell(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date | time):
        pattern = ReadOnlyCell(tab, **cell).number_format
        return _as_shown(value, _LOCAL_DATES.get(pattern, pattern))
    return Number.of(value) if isinstance(value, int | float) else str(value)


def _as_shown(value: date | time, pattern: str) -> str:
    """A date in one of Excel's formats, such as `d-mmm`. Months and days have English names."""
    if pattern == "General":
        return value.isoformat()
    if isinstance(value, time):
        value = datetime.combine(date.min, value)
    parts = _DATE_PARTS.findall(pattern.partition(";")[0])
    units = [part[0].lower() for part in parts if part[0].isalpha()]
    hour = "%I" if "am/pm" in pattern.lower() else "%H"
    codes = {"y": "%y %y %Y %Y", "m": "%m %m %b %B", "d": "%d %d %a %A", "h": hour, "s": "%S"}
    shown, at = "", 0
    for part in parts:
        unit = part[0].lower()
        if unit in codes:
            is_minute = unit == "m" and ("h" in units[:at][-1:] or "s" in units[at + 1 : at + 2])
            lengths = ["%M"] if is_minute else codes[unit].split()
            text = value.strftime(lengths[min(len(part), len(lengths)) - 1])
            shown += str(int(text)) if len(part) == 1 and unit != "y" else text
        elif part.lower() == "am/pm":
            shown += value.strftime("%p")
        elif unit != "[":
            shown += part.strip('"').removeprefix("\\")
        at += unit.isalpha()
    return shown
