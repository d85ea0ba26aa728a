"""What differs between two rule sets, as a designer would list it: an option, or a whole card."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from takeback.core.contract.options import differences, show
from takeback.core.text.grammar import words


class RuleChange(Struct, frozen=True):
    subject: str
    """An option, or the name of a card."""
    before: Any
    after: Any
    said: str
    """'repair_wood 3 → 2', or 'Thug: cost 4 → 7'."""
    values: Mapping[str, Any]
    """The first rule set, with only this changed."""


def rule_changes(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[RuleChange]:
    sheets = dict.fromkeys(name.partition(".")[0] for name in (*a, *b) if "." in name)
    found = [
        RuleChange(
            name,
            a.get(name),
            new,
            f"{name} {show(a.get(name, 'not there'))} → {show(new)}",
            {**a, name: new},
        )
        for name, new in differences(a, b).items()
        if name.partition(".")[0] not in sheets
    ]
    return found + [change for sheet in sheets for change in _card_changes(sheet, a, b)]


def sheet_rows(values: Mapping[str, Any], sheet: str) -> dict[str, dict[str, Any]]:
    """The cells of each card, by their columns."""
    rows: dict[str, dict[str, Any]] = {}
    for key, value in values.items():
        if key.startswith(f"{sheet}."):
            card, _, column = key[len(sheet) + 1 :].rpartition(".")
            rows.setdefault(card, {})[column] = value
    return rows


def sheet_values(rows: Mapping[str, Mapping[str, Any]], sheet: str) -> dict[str, Any]:
    """The other way round: the list of cards and every cell, as logs hold them."""
    cells = {f"{sheet}.{n}.{c}": value for n, row in rows.items() for c, value in row.items()}
    return {sheet: "".join(f"{name}\n" for name in rows), **cells}


def sheet_table(values: Mapping[str, Any], sheet: str) -> tuple[list[str], list[list[str]]]:
    """A sheet's headings and rows, for people to read."""
    rows = sheet_rows(values, sheet)
    columns = [column for column in next(iter(rows.values()), ()) if column != "name"]
    has_blanks = {c for row in rows.values() for c in columns if row[c] == ""}

    def shown(column: str, value: Any) -> str:
        """A zero is left out, unless it has to be told from a blank."""
        return "yes" if value is True else str(value if column in has_blanks else value or "")

    cells = [[card, *(shown(c, row[c]) for c in columns)] for card, row in rows.items()]
    return ["name", *map(words, columns)], cells


def _card_changes(sheet: str, a: Mapping[str, Any], b: Mapping[str, Any]) -> Iterator[RuleChange]:
    old, new = sheet_rows(a, sheet), sheet_rows(b, sheet)
    rest = {name: value for name, value in a.items() if not name.startswith(f"{sheet}.")}
    for card in (card for card in {**old, **new} if old.get(card) != new.get(card)):
        if card in old and card in new:
            cells = [
                (c, old[card].get(c, ""), value)
                for c, value in differences(old[card], new[card]).items()
            ]
            before, after = (
                ", ".join(f"{words(cell[0])} {_shown(cell[n])}" for cell in cells) for n in (1, 2)
            )
            said = ", ".join(f"{words(c)} {_shown(was)} → {_shown(now)}" for c, was, now in cells)
        else:
            before, after, said = (
                ("not there", "added", "added") if card in new else ("there", "removed", "removed")
            )
        rows = {name: row for name, row in {**old, card: new.get(card)}.items() if row}
        values = rest | sheet_values(rows, sheet)
        yield RuleChange(card, before, after, f"{card}: {said}", values)


def _shown(value: object) -> str:
    return show(value) or "nothing"
