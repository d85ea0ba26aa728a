"""A typed attribute of a game's cards. Its cells are kept as plain values, which options and
journals can hold, and are given to the game as its type says."""

import re
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from takeback.core.contract.errors import GameError
from takeback.core.contract.options import Option, Setting, Value, show
from takeback.core.sheets.copies import MAX_COPIES, read_copies, spelled
from takeback.core.sheets.costs import Cost
from takeback.core.sheets.effects import Effects, KnownEffects, read_effects
from takeback.core.sheets.numbers import NumberColumn
from takeback.core.sheets.rows import NOTHING
from takeback.events.errors import Refused

NO_DEFAULT: Any = object()
_TICKS = dict.fromkeys(("x", "y", "✓", "✔", "✔️", "☑", "✅"), "yes") | dict.fromkeys("n☐", "no")
_TYPED = NumberColumn()


class Column:
    def __init__(self, owner: str, name: str, hint: Any, default: Any, known: KnownEffects) -> None:
        self.name, self.known = name, known
        self.is_needed = default is NO_DEFAULT
        kinds = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        self.is_optional = NoneType in kinds
        hint, *others = [kind for kind in kinds if kind is not NoneType]
        self.is_list = get_origin(hint) in (list, tuple)
        self.hint = get_args(hint)[0] if self.is_list else hint
        self.choices = get_args(self.hint) if get_origin(self.hint) is Literal else ()
        is_text = self.choices or (self.hint in (Effects, Cost) and not self.is_list)
        self.type = str if is_text else self.hint
        if others or self.type not in (bool, int, float, str):
            raise GameError(
                f"The column {owner}.{name} needs a type of int, float, bool, str, Effects, Cost or "
                "a Literal of texts. It can also be a list, as in list[str], or allow for a blank, "
                "as in int | None."
            )
        self._one = Setting(name, self.type, "", self.choices, Option())
        self.blank: Value = "" if self.is_optional or self.is_list else self.type()
        self.default = self.blank
        if isinstance(default, list | tuple):
            self.default = ", ".join(map(str, default))
        elif not (self.is_needed or default is None):
            self.default = default if isinstance(default, Value) else str(default)

    def setting(self, name: str, value: Value) -> Setting:
        kind, choices = (str, ()) if self.is_list else (self.type, self.choices)
        return Setting(name, kind, value, choices, Option(), reader=self.read)

    def read(self, raw: Value, numbers: NumberColumn = _TYPED) -> Value:
        """As it is kept, from a cell, from what somebody typed, or from a journal."""
        if (self.is_optional or self.is_list) and (raw == "" or raw in NOTHING):
            return ""
        if self.is_list:
            items = filter(str.strip, re.split(r"[,;|\n]", str(raw)))
            return ", ".join(str(self._read_one(item.strip(), _TYPED)) for item in items)
        if raw == "" and (self.type is not str or self.choices):
            is_allowed = self.default in self.choices or not self.choices
            return self.default if is_allowed else self._one.read(raw)
        return self._read_one(raw, numbers)

    def _read_one(self, raw: Value, numbers: NumberColumn) -> Value:
        if self.hint is Effects:
            return str(read_effects(str(raw), self.known))
        if self.hint is Cost:
            return str(Cost(str(raw)))
        if isinstance(raw, str) and self.type in (int, float):
            number = numbers.read(raw)
            if self.type is int and isinstance(number, float):
                raise Refused(f"{self.name} takes a whole number, not {show(raw)}.")
            raw = number
        elif isinstance(raw, str) and self.type is bool:
            raw = _TICKS.get(raw.casefold(), raw)
        return self._one.read(raw)

    def for_game(self, kept: Value) -> Any:
        if kept == "" and self.is_optional:
            return None
        if self.is_list:
            return tuple(self._read_one(item, _TYPED) for item in str(kept).split(", ") if item)
        if self.hint is Effects:
            return read_effects(str(kept), self.known)
        return Cost(str(kept)) if self.hint is Cost else kept


class CopiesColumn(Column):
    def __init__(self) -> None:
        super().__init__("Card", "copies", int, 1, {})

    def setting(self, name: str, value: Value) -> Setting:
        option = Option("", 0, MAX_COPIES, setup_only=True)
        return Setting(name, int, value, (), option, reader=self.read)

    def read(self, raw: Value, numbers: NumberColumn = _TYPED) -> Value:
        return spelled(read_copies(str(raw) or "1"))
