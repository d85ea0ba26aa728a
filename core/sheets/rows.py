"""Which rows of a tab are cards. Among them stand titles, totals, notes and rows kept spare."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise

from takeback.core.sheets.grid import Broken, Grid
from takeback.core.sheets.numbers import figure, readings
from takeback.core.sheets.places import Places, is_serial
from takeback.events.errors import Refused, shorten

NOTHING = {"-", "–", "—"}
_UNTICKED = {"", "false", "no", "☐", "`", *NOTHING}
_TOTAL = re.compile(r"(grand |sub-?|card )?(totals?|sum)( cards| copies)?:?", re.I)
_TITLE = re.compile(r"(#+\s|//|--|==|\*\*).*|.*:|\[.*\]", re.S)


class Rows:
    """`cards` are the rows that are cards, each as long as the headings, with a dash as a blank."""

    def __init__(self, grid: Grid, places: Places) -> None:
        self._grid, self._places, headings = grid, places, places.headings
        width = len(headings.shown)
        self.cards = {
            number: ["" if c in NOTHING else c for c in cells] + [""] * (width - len(cells))
            for number, cells in grid.rows.items()
            if number > headings.row
        }
        self.left_out: dict[int, str] = {}
        """What each of the other rows is."""
        self._serial = {
            at for at, c in enumerate(zip(*self.cards.values(), strict=True)) if is_serial(c)
        }
        self._serial -= {*places.read}
        first = grid.rows[headings.row]
        self._leave_out((n for n in self.cards if grid.rows[n] == first), "the headings again")
        self._leave_out(self._totals(), "totals")
        self._leave_out(filter(self._only_continues, self.cards), "merged with the row above")
        self._leave_out(filter(self._is_spare, self.cards), "spare or without a name")
        self._leave_out(self._titles(), "a title")

    def _leave_out(self, numbers: Iterable[int], why: str) -> None:
        for number in list(numbers):
            del self.cards[number]
            self.left_out[number] = why

    def _ask(self, number: int, question: str) -> Refused:
        return Refused(f"{self._places.headings.where}, row {number}: {question}")

    def _totals(self) -> list[int]:
        """Rows that add up all the cards above them, or those since the last such row. A card may
        be called Total, so a figure of the row must be its column's sum."""
        found: list[int] = []
        above: list[list[str]] = []
        start, name = 0, self._places.name or 0
        for number, cells in self.cards.items():
            is_called_so = any(len(cell) < 20 and _TOTAL.fullmatch(cell) for cell in cells)
            if not (is_called_so or not cells[name]) or not above:
                above.append(cells)
                continue
            sums = self._sums(cells, above, above[start:])
            if any(sums) if is_called_so else len(above) > 1 and sums and all(sums):
                found.append(number)
                start = len(above)
            elif cells[name] and self._tops_all(cells, above):
                raise self._ask(
                    number,
                    "is this a row of totals? None of its figures is the sum of those above. If it "
                    "is, delete its name or mend its sums. If it is a card, make it the first.",
                )
            elif cells[name] or self._places.name is None:
                above.append(cells)
        return found

    def _sums(self, cells: list[str], *groups: list[list[str]]) -> list[bool]:
        """For each figure of the row, whether it is the sum of its column in one of the groups."""
        blank = {self._places.copies: 1}
        return [
            any(
                math.isclose(total, sum(_worth(row[at], mark, empty) for row in rows))
                for mark, total in readings(cell).items()
                for rows in groups
                for empty in {0, blank.get(at, 0)}
            )
            for at, cell in enumerate(cells)
            if figure(cell) and at not in self._serial
        ]

    def _tops_all(self, cells: list[str], above: list[list[str]]) -> bool:
        figures = {
            at: n for at, c in enumerate(cells) if (n := figure(c)) and at not in self._serial
        }
        return bool(figures) and all(
            n > (figure(row[at]) or 0) for at, n in figures.items() for row in above
        )

    def _only_continues(self, number: int) -> bool:
        return self._places.name in self._grid.merged.get(number, ()) and not any(
            at in self._places.read for at in self._grid.own(number)
        )

    def _is_spare(self, number: int) -> bool:
        """It has no name, and at most such things as a rarity, a zero or a box that is not ticked."""
        cells, places = self.cards[number], self._places
        if places.name is None:
            headed = (at for at, name in enumerate(places.headings.shown) if name)
            used = places.read if places.of else headed
            return all(cells[at].casefold() in _UNTICKED for at in used)
        return not cells[places.name].strip("`") and not any(
            re.search("[1-9]", cells[at]) and not isinstance(cells[at], Broken)
            for at in places.read
        )

    def _titles(self) -> list[int]:
        """A row with nothing but a name may be a section's title, or a card whose cells are blank."""
        grid, name = self._grid, self._places.name
        if name is None:
            return []
        own = {n: grid.own(n) for n in self.cards}
        lone = [n for n, cells in own.items() if {*cells} - self._serial == {name}]
        lone = [n for n in lone if not isinstance(own[n][name], Broken)]
        full = [self.cards[n] for n in sorted(own.keys() - {*lone})]
        if not full:
            return []
        marked = {
            n for n in lone if _TITLE.fullmatch(own[n][name]) or name + 1 in grid.merged.get(n, ())
        }
        lone = [n for n in lone if n not in marked and not grid.merged.get(n)]
        top = self._places.headings.row
        starts = {n for last, n in pairwise([top, *own]) if last == top or n - 1 not in grid.rows}
        followed = {n for n, after in pairwise(own) if after not in lone and after not in starts}
        if len(lone) > 1 and min(starts) == lone[0] and {*lone} <= starts & followed:
            return sorted({*marked, *lone})
        always = [
            at
            for at, column in enumerate(zip(*full, strict=True))
            if at != name and at not in self._serial and all(column)
        ]
        has_figures = len(always) > 1 or any(figure(full[0][at]) is not None for at in always)
        for number in lone:
            is_first = number == min(starts)
            if has_figures if is_first else number in starts or (has_figures and marked):
                raise self._ask(
                    number,
                    f"is '{shorten(own[number][name])}' a card, or a title? It has nothing but a "
                    "name. If it is a card, type - in one of its empty cells. If it is a title or "
                    "a note, end it with a colon.",
                )
        return sorted(marked)


def _worth(cell: str, mark: str, blank: int) -> float:
    found = readings(cell)
    return found.get(mark, figure(cell) or 0) if cell else blank
