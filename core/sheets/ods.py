"""An OpenDocument spreadsheet as grids.

It is read from its XML, because the libraries that read its values give a formula's error as a
blank, and say nothing of merged cells, hidden rows or how a date is shown.
"""

import re
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element, fromstring

from takeback.core.sheets.grid import Broken, Grid, Number, text_cell

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_SIGNS = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_MOST_SPACES = 100


def ods_tabs(xml: bytes) -> list[tuple[str, bool, Callable[[], Grid]]]:
    """Each tab's name, whether it is hidden, and what reads it."""
    root = fromstring(xml)
    hiding = {
        style.get(f"{STYLE}name")
        for style in root.iterfind(f"{OFFICE}automatic-styles/{STYLE}style")
        if any(part.get(f"{TABLE}display") == "false" for part in style)
    }
    return [
        (tab.get(f"{TABLE}name", ""), tab.get(f"{TABLE}style-name") in hiding, partial(_grid, tab))
        for tab in root.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table")
    ]


def _grid(tab: Element) -> Grid:
    grid, spans, number = Grid(), [], 1
    for row in tab.iter(f"{TABLE}table-row"):
        numbers, at = range(number, number := number + _times(row, "rows-repeated")), 0
        for cell in row:
            columns = range(at, at := at + _times(cell, "columns-repeated"))
            if not (text := _text(cell)):
                continue
            for each in numbers:
                for column in columns:
                    grid.put(each, column, text)
                if row.get(f"{TABLE}visibility", "visible") != "visible":
                    grid.hidden.add(each)
            down, across = _times(cell, "rows-spanned"), _times(cell, "columns-spanned")
            if down * across > 1:
                top, left = numbers[0], columns[0]
                spans.append((range(top, top + down), range(left, left + across)))
    grid.merge(spans)
    return grid


def _times(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{what}", 1)))


def _text(cell: Element) -> str:
    kind = cell.get(f"{OFFICE}value-type")
    shown = "\n".join(map(_inside, cell.findall(f"{TEXT}p")))
    if cell.get(_CALC_TYPE) == "error":
        return Broken(shown or "=")
    if kind in ("float", "percentage", "currency") and not re.match("#[A-Z]|Err:", shown):
        return Number.of(float(cell.get(f"{OFFICE}value", "")))
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value", "")
    if kind is None and cell.get(f"{TABLE}formula") and cell.find(f"{TEXT}p") is None:
        return Broken("=")
    return text_cell(shown or cell.get(f"{OFFICE}{kind}-value", ""))


def _inside(element: Element) -> str:
    sign = _SIGNS.get(element.tag, "") * min(int(element.get(f"{TEXT}c", 1)), _MOST_SPACES)
    return sign + (element.text or "") + "".join(_inside(e) + (e.tail or "") for e in element)
