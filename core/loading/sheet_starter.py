"""The code of a small kit game that runs on a designer's own sheet."""

import json
import keyword
import re
import unicodedata
from collections.abc import Collection
from importlib.resources import files
from pathlib import Path
from string import Template

from takeback.core import kit
from takeback.core.sheets.decks import tabs_of_cards
from takeback.core.sheets.faces import part_of
from takeback.core.sheets.headings import words_of
from takeback.core.sheets.rows import NOTHING
from takeback.core.sheets.tabs import Tab

_LOOKS = ("art", "text", "flavour", "colour", "back")
_OWN_NAMES = "deck hand_size last_round play kit title hooks player game points hand played".split()


def code_for(sheet: Path, path: Path, title: str) -> str:
    """It reads the sheet where that lies, so there is still only one copy of the cards."""
    tabs, _ = tabs_of_cards(sheet)
    source = _quoted(sheet.resolve().relative_to(path.resolve().parent).as_posix())
    taken, classes, sheets, adding = [*_OWN_NAMES, *dir(kit.Tabletop)], [], [], []
    typed = [_columns(tab) for tab in tabs]
    for tab, columns in zip(tabs, typed, strict=True):
        name = _identifier(tab.name if tabs[1:] else "cards", taken, "cards")
        taken.append(name)
        card = name.title().replace("_", "") + "Card" if tabs[1:] else "Card"
        fields = [f"    {column}: {hint}" for column, (_, hint) in columns.items()]
        classes.append("\n".join([f"class {card}(kit.Card):", *(fields or ["    pass"])]))
        renamed = {c: h for c, (h, _) in columns.items() if words_of(c) != words_of(h)}
        arguments = [source, card, *[f"tab={_quoted(tab.name)}"] * bool(tab.others)]
        arguments += [f"columns={_quoted(renamed)}"] * bool(renamed)
        sheets.append(f"    {name} = kit.Sheet({', '.join(arguments)})")
        adding.append(f"        self.deck.add(self.{name})")
    numbers = [c for c in typed[0] if all(each.get(c, ("", ""))[1] == "int = 0" for each in typed)]
    numbers.sort(key=lambda column: not re.search("point|score|vp|fame|value", column))
    template = files("takeback.core.loading").joinpath("sheet_starter.txt").read_text("utf-8")
    return Template(template).substitute(
        TITLE=_quoted(title),
        FILE=path.name,
        WINNER=f"whoever has played the most {numbers[0] if numbers else 'cards'}",
        CLASSES="\n\n\n".join(classes),
        SHEETS="\n".join(sheets),
        ADDING="\n".join(adding),
        POINTS=f"card.{numbers[0]}" if numbers else "1",
    )


def _columns(tab: Tab) -> dict[str, tuple[str, str]]:
    """For each attribute, its heading and its type. Two columns of one name cannot be read."""
    found: dict[str, tuple[str, str]] = {}
    spellings = ["".join(words_of(heading)) for heading in tab.headings]
    for at, heading in enumerate(tab.headings):
        is_own = spellings[at] and spellings.count(spellings[at]) == 1
        if is_own and at not in tab.places.read and part_of(heading) not in _LOOKS:
            cells = [
                cell for row in tab.rows if (cell := tab.cell(row, at)) and cell not in NOTHING
            ]
            is_whole = cells and all(re.fullmatch(r"-?(0|[1-9]\d{0,5})", cell) for cell in cells)
            name = _identifier(
                heading, [*found, "name", "copies", "players", *dir(kit.Card)], "column"
            )
            found[name] = heading, "int = 0" if is_whole else 'str = ""'
    return found


def _identifier(text: str, taken: Collection[str], sort: str) -> str:
    name = "_".join(words_of(unicodedata.normalize("NFKC", text)))
    name = name if f"_{name}".isidentifier() else ""
    while not name.isidentifier() or keyword.iskeyword(name) or name in taken:
        name = f"{sort}_{name}".rstrip("_")
    return name


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
