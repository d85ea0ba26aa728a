"""Numbers as sheets spell them: `1.000`, `2,5`, `25%`, `$3`."""

import re
from collections.abc import Iterable

from takeback.core.sheets.grid import Number
from takeback.events.errors import Refused

_FIGURE = re.compile(r"([-+−–]?)\s?[$€£¥]?\s?([.,]?\d[\d.,'’\s]{0,30}?)\s?([%$€£¥]?)")
_SPELLINGS = {
    ".": re.compile(r"([1-9]\d{0,2}([,'’\s]\d{3})+|\d*)(\.\d*)?"),
    ",": re.compile(r"([1-9]\d{0,2}([.'’\s]\d{3})+|\d*)(,\d+)?"),
}
"""By the sign before the decimals."""


def readings(text: str) -> dict[str, float]:
    """What the text is worth with a decimal point, and with a decimal comma, where it can be."""
    if isinstance(text, Number) or (text.isascii() and text.isdigit()):
        return dict.fromkeys(_SPELLINGS, float(text))
    found = _FIGURE.fullmatch(text)
    if found is None:
        return {}
    sign, scale = -1 if found[1].strip("+") else 1, "e-2" * (found[3] == "%")
    return {
        mark: sign * float(re.sub(rf"[^\d{mark}]", "", found[2]).replace(",", ".") + scale)
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(found[2])
    }


def figure(text: str) -> float | None:
    """Roughly, for telling what kind of row or column a cell is in."""
    return next(iter(readings(text).values()), None)


class NumberColumn:
    """`1.000` is one or a thousand. The column's other cells usually say which."""

    def __init__(self, cells: Iterable[str] = (), separator: str = "", whole: bool = False) -> None:
        marks: set[str] = set()
        for text in cells:
            found = readings(text)
            if len(found) == 1:
                marks.update(found)
            elif len({*found.values()}) > 1 and separator != ";":
                # Programs that write decimal commas put semicolons between their columns.
                is_decimals = "." in text and not text.endswith("0")
                marks.update("." * (is_decimals or ("," in text and whole)))
        self.mark = marks.pop() if len(marks) == 1 else ""

    def read(self, text: str) -> float | str:
        """A text that is no number comes back as it is."""
        found = readings(text)
        values = sorted({found[self.mark]} if self.mark in found else {*found.values()})
        if len(values) > 1:
            small, large = sorted(values, key=abs)
            plain = f"{small:g}" + "0" * (len(f"{small:g}".partition(".")[2]) == 3)
            raise Refused(f"'{text}' can mean {small:g} or {large:g}. Type {plain} or {large:g}.")
        return text if not values else int(values[0]) if values[0].is_integer() else values[0]
