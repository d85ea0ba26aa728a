"""A tab's headings: which row has them, and which of them a game means by a column's name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from takeback.core.sheets.grid import Grid, letters
from takeback.core.sheets.numbers import figure
from takeback.core.text.grammar import join_with_and
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused, shorten

NAME_HEADINGS = ("name", "card name", "title", "card", "card title", "names")
HEADINGS_WITHIN = 10
"""Rows. Above the headings there may be a title or notes."""


@lru_cache(maxsize=4096)
def words_of(heading: str) -> tuple[str, ...]:
    """Without case or punctuation: `Cost (gold):` and `CostGold` are both cost, gold."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200])
    return tuple(re.findall(r"[^\W_]+|#", spaced.casefold()))


def _letters_of(heading: str) -> str:
    return "".join(words_of(heading))


def _without_unit(heading: str) -> str:
    return _letters_of(re.sub(r"[(\[].*?[)\]]", "", heading[:200]))


def fit(cells: Iterable[str], columns: Collection[str]) -> int:
    """How many of a game's columns these are. A column of names counts as one."""
    filled = [cell for cell in cells if cell]
    found = {*map(_letters_of, filled), *map(_without_unit, filled)}
    has_names = len({*filled}) > 1 and not found.isdisjoint(map(_letters_of, NAME_HEADINGS))
    return len(found & {*map(_letters_of, columns)}) + has_names


def heading_row(grid: Grid, columns: Collection[str]) -> int:
    """The row that fits best; failing that, the first that is not much shorter than the others."""
    first = list(grid.rows)[:HEADINGS_WITHIN]
    widest = max(len(grid.own(row)) for row in first)
    return max(
        first, key=lambda row: (fit(grid.rows[row], columns), 2 * len(grid.own(row)) > widest)
    )


class Headings:
    """Where there are two rows of them, `Gives` over `wood` is also known as `Gives wood`."""

    def __init__(self, grid: Grid, where: str, columns: Collection[str]) -> None:
        self.where, self.columns = where, columns
        width = max(map(len, grid.rows.values()))

        def row(number: int) -> list[str]:
            cells = [" ".join(cell.split()) for cell in grid.rows.get(number, ())]
            return cells + [""] * (width - len(cells))

        self.row = heading_row(grid, columns)
        typed = row(self.row)
        if not fit(typed, columns) and any(figure(cell) is not None for cell in typed):
            raise Refused(
                f"{where} has no headings: row {self.row} looks like a card. Add a row above it "
                "that names the columns, as in name, cost, copies."
            )
        self.row += _is_second_row(typed, row(self.row + 1))
        lower, upper = row(self.row), row(self.row - 1)
        self.short = [a or b for a, b in zip(lower, typed, strict=True)]
        self.full = _with_groups(upper, self.short, lower, bool(grid.merged.get(self.row - 1)))
        counts = Counter(map(normalised, self.short))
        self.shown = [
            full if counts[normalised(short)] > 1 else short
            for short, full in zip(self.short, self.full, strict=True)
        ]

    def find(self, name: str) -> int | None:
        """The column of that name, by the strictest spelling that finds one."""
        for spell in (str, normalised, _letters_of, _without_unit):
            wanted = (_letters_of if spell is _without_unit else spell)(name)
            for names in (self.short, self.full):
                found = [at for at, each in enumerate(names) if wanted and spell(each) == wanted]
                if len(found) == 1:
                    return found[0]
                if found:
                    raise Refused(self._twice(name, found))
        return None

    def _twice(self, name: str, found: list[int]) -> str:
        if len({normalised(self.shown[at]) for at in found}) > 1:
            return self.which(name, found)
        places = join_with_and(map(letters, found))
        return f"{self.where}: columns {places} are both called '{name}'. Rename one."

    def like(self, name: str) -> list[int]:
        """The columns that somebody may have meant by that name."""
        return [at for at, each in enumerate(self.shown) if _is_like(name, each)]

    def which(self, name: str, found: list[int]) -> str:
        """The question to ask when these columns only might be the one of that name."""
        names = " or ".join(f"'{shorten(self.shown[at])}' (column {letters(at)})" for at in found)
        first = shorten(self.shown[found[0]])
        return (
            f"{self.where}: is {names} the column '{name}'? If so, change its heading to '{name}', "
            f'or add columns={{"{name}": "{first}"}} to Sheet(…). If not, give it a heading that is '
            f'unlike it, or add columns={{"{name}": None}}.'
        )


def _is_second_row(first: list[str], second: list[str]) -> bool:
    """It has only words, some of them under a heading that spans columns, and none of its own
    under the first heading."""
    spanned = (not a or a == left for left, a in pairwise(first))
    return (
        any(under and is_spanned for under, is_spanned in zip(second[1:], spanned, strict=True))
        and next(b in ("", a) for a, b in zip(first, second, strict=True) if a)
        and not any(figure(cell) is not None for cell in second if len(cell) > 1)
    )


def _with_groups(upper: list[str], short: list[str], lower: list[str], merged: bool) -> list[str]:
    """Without merged cells, a group's heading holds up to the next. One over all is a title."""
    groups = list(upper)
    for at in range(1, len(groups)):
        groups[at] = groups[at] or groups[at - 1] * (bool(lower[at]) and not merged)
    if len({group for group, name in zip(groups, short, strict=True) if name}) < 2:
        return short
    return [
        f"{group} {name}".strip() if name and group != name else name
        for group, name in zip(groups, short, strict=True)
    ]


def _is_like(name: str, heading: str) -> bool:
    """One has the other's words, or is a slip for it, or is short for it, as `atk` is."""
    ours, theirs = ({word.removesuffix("s") for word in words_of(n)} for n in (name, heading))
    short, long = sorted(map(_letters_of, (name, heading)), key=len)
    if not short:
        return False
    rest = iter(long)
    is_contraction = len(short) > 1 and short[0] == long[0] and not {*short[1:]} & {*"aeiou"}
    return (
        ours <= theirs
        or theirs <= ours
        or (len(short) > 2 and long.startswith(short))
        or (is_contraction and all(letter in rest for letter in short))
        or sorted(short) == sorted(long)
        or SequenceMatcher(None, short, long).ratio() >= 0.8
    )
