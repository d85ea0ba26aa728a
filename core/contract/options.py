"""Rules as data: a frozen struct of options, and reading their values as people type them."""

import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct

from takeback.core.contract.errors import GAME_FAILURES, located
from takeback.core.contract.panels import Face
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import match, normalised
from takeback.events.errors import Refused, shorten

Value: TypeAlias = bool | int | float | str

T = TypeVar("T")

MAX_PLAYERS = 16
MAX_NUMBER = 1_000_000
MAX_TEXT = 100_000
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods")
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


class Rules(Struct, frozen=True):
    """The base of a game's options. Each is a bool, int, float, str or `Literal` of strings:

        target: Annotated[int, Option("Points that win", 1, 1000)] = 100

    To refuse a combination of values, raise `Refused` in `__post_init__`.
    """


class Cells(ABC):
    """An option that is a whole table, such as a sheet of cards. Each cell is an option too, named
    `cards.Thug.cost`, and the option `cards` itself lists the rows, one to a line."""

    @property
    @abstractmethod
    def values(self) -> Mapping[str, Value]: ...

    @property
    @abstractmethod
    def file(self) -> Path | None:
        """The game's own file of them, if it has one."""

    @property
    @abstractmethod
    def faces(self) -> Mapping[str, Face]: ...

    @abstractmethod
    def setting(self, typed: str) -> "Setting": ...

    @abstractmethod
    def from_file(self, path: Path) -> Mapping[str, Value]:
        """The values that would make this the sheet in that file."""

    @abstractmethod
    def changed(self, changes: Mapping[str, object]) -> "Cells": ...


class Option(Struct, frozen=True):
    """What a person needs to know to set an option."""

    help: str = ""
    low: float = -MAX_NUMBER
    high: float = MAX_NUMBER
    setup_only: bool = False
    """It cannot be changed by a house rule in mid-game."""
    file: Callable[[str], str] | None = None
    """The value is a text file's content. This tidies the text, or raises `Refused`."""
    older: Value | None = None
    """Its value in logs from before it existed, where that is not the default."""
    group: str = ""
    """The heading under which the set-up form lists it."""


class Setting(Struct, frozen=True):
    """One option of one game."""

    name: str
    type: type
    default: Value
    choices: tuple[str, ...]
    option: Option
    is_sheet: bool = False
    reader: Callable[[Value], Value] | None = None
    """For a cell of a sheet, which is read as its column is."""

    @property
    def allowed(self) -> str:
        if self.is_sheet:
            return "a CSV, TSV, XLSX or ODS file"
        if self.choices:
            return " or ".join(self.choices)
        if self.type is bool:
            return "true or false"
        if self.type is str:
            return "a text file" if self.option.file else "any text"
        return f"{self.option.low:.10g} to {self.option.high:.10g}"

    def read(self, raw: object) -> Value:
        """The value that `raw` stands for, whether it came typed, from TOML or from a log."""
        if not isinstance(raw, Value):
            raise Refused(f"{self.name} takes one value: {self.allowed}.")
        if self.reader:
            return self.reader(raw)
        if self.choices:
            return match(show(raw), self.choices, f"value of {self.name} called")
        if self.type is str:
            if len(str(raw)) > MAX_TEXT:
                raise Refused(f"{self.name} takes at most {MAX_TEXT:,} characters.")
            return _called(self.option.file, str(raw)) if self.option.file else str(raw)
        if self.type is bool:
            return read_truth(raw, self.name)
        number = read_number(raw, self.name)
        if self.type is int and number != int(number):
            raise Refused(f"{self.name} takes a whole number, {self.allowed}; not {show(raw)}.")
        if not self.option.low <= number <= self.option.high:
            nearest = min(max(number, self.option.low), self.option.high)
            raise Refused(
                f"{self.name} goes from {self.allowed}, so not {show(raw)}. "
                f"The nearest is {nearest:.10g}."
            )
        return int(number) if self.type is int else number


def _called(code: Callable[..., T], *arguments: Any, **named: Any) -> T:
    """What a game's reader or rules class gives. Whatever it raises becomes one line."""
    try:
        return code(*arguments, **named)
    except Refused:
        raise
    except GAME_FAILURES as error:
        if isinstance(error, ValueError) and isinstance(code, type):
            raise Refused(str(error)) from None
        frames = traceback.extract_tb(error.__traceback__)
        raise located(error, Path(frames[min(1, len(frames) - 1)].filename)) from None


def read_truth(raw: object, name: str) -> bool:
    truth = _TRUTHS.get(normalised(str(raw)))
    if truth is None:
        raise Refused(f"{name} is true or false (or yes/no, on/off), not '{shorten(str(raw))}'.")
    return truth


def read_number(raw: object, name: str) -> float:
    try:
        number = float(str(raw).replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Refused(f"{name} takes a number, not '{shorten(str(raw))}'.")
    return number


def show(value: object) -> str:
    """A value as one would type it. A file's content is only summed up."""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    return f"({plural(len(text.splitlines()), 'line')} of text)" if "\n" in text else shorten(text)


@cache
def settings(rules: type[Rules]) -> Mapping[str, Setting]:
    """The options of a rules struct, by name and in order."""
    hints = get_type_hints(rules, include_extras=True)
    found = {}
    for field in msgspec.structs.fields(rules):
        hint, option = hints[field.name], Option()
        if get_origin(hint) is Annotated:
            hint, *extras = get_args(hint)
            option = next((extra for extra in extras if isinstance(extra, Option)), option)
        if isinstance(field.default, Cells):
            rows, option = (
                field.default.values[field.name],
                msgspec.structs.replace(option, file=str),
            )
            found[field.name] = Setting(field.name, str, rows, (), option, is_sheet=True)
            continue
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        if choices and all(isinstance(choice, str) for choice in choices):
            hint = str
        if hint not in (bool, int, float, str) or not isinstance(field.default, Value):
            raise Refused(
                f"The option {field.name} needs a default, and a type of bool, int, float, str "
                "or a Literal of strings."
            )
        found[field.name] = Setting(field.name, hint, field.default, choices, option)
        if not option.file:
            found[field.name].read(field.default)
    return found


def sheets_of(rules: Rules) -> dict[str, Cells]:
    return {
        name: getattr(rules, name)
        for name, found in settings(type(rules)).items()
        if found.is_sheet
    }


def setting(rules: Rules, typed: str) -> Setting:
    """The option of that name, or the cell of one of these rules' sheets."""
    known, sheets = settings(type(rules)), sheets_of(rules)
    if sheets and "." in typed:
        return sheets[_sheet_named(rules, typed)].setting(typed)
    return known[match(typed, known, "option")]


def _sheet_named(rules: Rules, cell: str) -> str:
    name = match(cell.partition(".")[0], settings(type(rules)), "option")
    if not settings(type(rules))[name].is_sheet:
        raise Refused(f"{name} is not a sheet, so it has no cell '{shorten(cell)}'.")
    return name


def changed(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """`rules` with these options set, each checked, and then the whole."""
    values, sheets = msgspec.structs.asdict(rules), sheets_of(rules)
    cells: dict[str, dict[str, object]] = {}
    for name, raw in changes.items():
        if sheets and "." in name:  # Its row may only come with these changes.
            if not isinstance(raw, Value):
                raise Refused(f"{shorten(name)} takes one value.")
            cells.setdefault(_sheet_named(rules, name), {})[name] = raw
        elif (found := setting(rules, name)).is_sheet:
            cells.setdefault(found.name, {})[found.name] = found.read(raw)
        else:
            values[found.name] = found.read(raw)
    values |= {name: sheets[name].changed(given) for name, given in cells.items()}
    return _called(type(rules), **values)


def values_of(rules: Rules) -> dict[str, Any]:
    """Every option and every cell, as logs hold them."""
    values = msgspec.structs.asdict(rules)
    for sheet in sheets_of(rules).values():
        values |= sheet.values
    return values


def from_log(rules: type[Rules], logged: Mapping[str, object]) -> Rules:
    """The rules of a log. An option that the log lacks behaves as it did before it existed."""
    older = {
        name: found.option.older
        for name, found in settings(rules).items()
        if found.option.older is not None
    }
    return changed(rules(), {**older, **logged})


def differences(a: Mapping[str, Any], b: Mapping[str, Any]) -> dict[str, Any]:
    """The values of `b` that are not those of `a`."""
    return {name: value for name, value in b.items() if a.get(name) != value}
