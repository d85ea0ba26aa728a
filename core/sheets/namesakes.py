"""One name on several rows: copies of one card if the rows are alike, and else different cards."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from takeback.core.contract.options import Value, show
from takeback.core.sheets.copies import MAX_COPIES, Counts, added, spelled
from takeback.core.text.grammar import words
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

MAX_LABEL = 24


class CardRow(NamedTuple):
    number: int
    name: str
    copies: Counts
    cells: dict[str, Value]


def told_apart(rows: Iterable[CardRow], where: str) -> dict[str, dict[str, Value]]:
    """Each card's cells, in the order of the sheet. Two Soldiers become `Soldier (red)` and
    `Soldier (blue)`, and keep `Soldier` in a cell called `name`."""
    by_name: dict[str, dict[tuple[Value, ...], list[CardRow]]] = {}
    for row in rows:
        kinds = by_name.setdefault(normalised(row.name), {})
        kinds.setdefault(tuple(row.cells.values()), []).append(row)
        first = next(iter(kinds.values()))[0]
        if first.name != row.name:
            raise Refused(
                f"{where}, row {row.number}: row {first.number} has another card called "
                f"'{first.name}'. Spell the two alike, or rename one of them."
            )
    found = []
    for kinds in by_name.values():
        labels = _labels([alike[0] for alike in kinds.values()])
        for label, (first, *more) in zip(labels, kinds.values(), strict=True):
            counts = added(row.copies for row in (first, *more)) if more else first.copies
            called = f"{first.name} ({label})" if label else first.name
            if label and normalised(called) in by_name:
                raise Refused(f"{where}, row {first.number}: two cards would be called '{called}'.")
            if more and max(filter(None, counts), default=0) > MAX_COPIES:
                raise Refused(f"{where}: there are over {MAX_COPIES:,} copies of '{called}'.")
            cells = {"copies": spelled(counts), **first.cells}
            found.append((first.number, called, cells | {"name": first.name} if label else cells))
    return {called: cells for _, called, cells in sorted(found, key=lambda each: each[0])}


def _labels(kinds: Sequence[CardRow]) -> list[str]:
    """By one column that tells them all apart; else by all that differ; else by their order."""
    if len(kinds) == 1:
        return [""]
    differing = [c for c in kinds[0].cells if len({kind.cells[c] for kind in kinds}) > 1]
    texts_first = sorted(differing, key=lambda c: not isinstance(kinds[0].cells[c], str))
    for columns in (*([column] for column in texts_first), differing):
        labels = [", ".join(_said(c, kind.cells[c]) for c in columns) for kind in kinds]
        if len({*map(normalised, labels)}) == len(kinds) and max(map(len, labels)) <= MAX_LABEL:
            return labels
    return [str(number) for number in range(1, len(kinds) + 1)]


def _said(column: str, value: Value) -> str:
    if value is True or value is False or value == "":
        return "no " * (not value) + words(column)
    return " ".join(value.split()) if isinstance(value, str) else f"{words(column)} {show(value)}"
