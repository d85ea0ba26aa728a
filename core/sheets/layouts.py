"""Which column goes where on a card, as a designer says it in `cards.layout.toml` beside `cards.xlsx`."""

from collections.abc import Sequence
from pathlib import Path

from takeback.core.contract.source_files import LAYOUT_SUFFIX
from takeback.core.sheets.faces import LEFT_OFF, PARTS, Layout
from takeback.core.text.spelling import match, normalised
from takeback.core.text.tomlfile import read_toml
from takeback.events.errors import Refused
from takeback.events.inputs import is_input

_SPELLINGS = {"color": "colour", "flavor": "flavour"}


def layout_for(sheet: Path, headings: Sequence[str]) -> Layout:
    """Empty if there is no such file. Columns are given as a list, or with commas between them."""
    path = sheet.with_name(sheet.stem + LAYOUT_SUFFIX)
    layout = {}
    for key, given in read_toml(path).items() if is_input(path) else ():
        named = given if isinstance(given, list) else str(given).split(",")
        try:
            part = match(_SPELLINGS.get(normalised(key), key), (*PARTS, LEFT_OFF), "part of a card")
            layout[part] = [match(h, headings, "column") for h in map(str, named) if h.strip()]
        except Refused as error:
            raise Refused(f"{path}: {error}") from None
    return layout
