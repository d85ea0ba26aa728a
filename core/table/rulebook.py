"""A game's rules as anybody may read them, with or without its code."""

import re
from collections.abc import Mapping
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, sheets_of, show, values_of
from takeback.core.contract.rule_changes import rule_changes, sheet_table
from takeback.core.sheets.effects import filled
from takeback.core.table.views import Rulebook
from takeback.core.text.grammar import words

_CONDITION = re.compile(r" ?\{if (not )?(\w+)(?: is ([\w-]+))?\}")


def rulebook(game: Game, rules: Rules | None = None, for_designer: bool = True) -> Rulebook:
    rules = game.preset() if rules is None else rules
    values, sheets = values_of(rules), {words(n).capitalize(): n for n in sheets_of(rules)}
    page = players_page(game, values)
    tables: dict[str, Any] = {}
    if for_designer:
        options = [
            [n, show(values[n]), o.option.help] for n, o in game.options.items() if not o.is_sheet
        ]
        tables |= {"Options in force": (["", "", ""], options)} if options else {}
        tables |= {title: sheet_table(values, name) for title, name in sheets.items()}
    elif changes := rule_changes(values_of(game.preset()), values):
        tables["Changed for this game"] = [""], [[change.said] for change in changes]
    _, *sections = re.split(r"(?m)^## ", page)
    opening = next((p for p in page.split("\n\n") if p.strip() and not p.startswith("#")), "")
    turns = (s.partition("\n") for s in sections)
    return Rulebook(
        game.title,
        " ".join(opening.replace("**", "").split())
        if game.page("rules.md") or not game.has_rules
        else game.summary,
        game.designer,
        game.content_note,
        next((text.strip() for title, _, text in turns if "turn" in title.casefold().split()), ""),
        page,
        game.manual * (for_designer and game.manual != game.rules_page),
        {
            t: [*sheets_of(rules)[n].faces.values()]
            for t, n in sheets.items()
            if game.narrate or not game.has_rules
        },
        tables,
    )


def players_page(game: Game, values: Mapping[str, Any]) -> str:
    """`{option}` becomes its value. A line that has `{if option}` is there only while that is on, and
    a heading takes its section with it."""
    kept, is_shown = [], True
    for line in game.rules_page.splitlines():
        holds = all(
            (str(values[name]) == value if value else bool(values[name])) != bool(negated)
            for negated, name, value in _CONDITION.findall(line)
            if name in values
        )
        is_shown = holds if line.startswith("#") else is_shown
        kept += [_CONDITION.sub("", line)] * (holds and is_shown)
    numbers = {n: show(v).replace("-", "−") for n, v in values.items() if type(v) in (int, float)}
    return filled("\n".join(kept), numbers)
