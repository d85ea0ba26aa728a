"""A game's rules as anybody may read them, with or without its code."""

from collections.abc import Mapping, Sequence
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.options import show, values_of
from takeback.core.contract.rule_changes import sheet_table
from takeback.core.table.views import Rulebook
from takeback.core.text.grammar import words


def rulebook(game: Game, values: Mapping[str, Any] | None = None) -> Rulebook:
    values = values or values_of(game.preset())
    rows = [[n, show(values[n]), o.option.help] for n, o in game.options.items() if not o.is_sheet]
    tables: dict[str, tuple[Sequence[str], Sequence[Sequence[str]]]] = {}
    if rows:
        tables["Options in force"] = ["", "", ""], rows
    for name in (name for name, found in game.options.items() if found.is_sheet):
        tables[words(name).capitalize()] = sheet_table(values, name)
    return Rulebook(game.title, game.manual, tables)
