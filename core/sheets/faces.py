"""A row of a sheet as a card's face. With no layout given, each column's heading says where it goes."""

import re
from collections.abc import Iterator, Mapping, Sequence

from takeback.core.contract.icons import icon_for, icons
from takeback.core.contract.panels import Face, Figure, Run
from takeback.core.sheets.costs import Cost
from takeback.core.sheets.headings import words_of
from takeback.core.sheets.rows import NOTHING
from takeback.core.text.grammar import words
from takeback.events.errors import Refused

Layout = Mapping[str, Sequence[str]]
"""For each part of a face, the headings of the columns that go there."""

_HEADINGS = {
    "cost": "cost, price, mana cost, casting cost",
    "type": "type, kind, card type, sort, category, class, suit, subtype",
    "art": "art, image, picture, illustration, artwork, img, pic, art file, image file",
    "text": "text, card text, rules, rules text, description, effect, ability, abilities",
    "flavour": "flavour, flavor, flavour text, flavor text, quote",
    "colour": "colour, color, frame colour, frame color",
    "back": "back, card back, back image",
}
PARTS = (*_HEADINGS, "corners")
_PART_OF = {name: part for part, names in _HEADINGS.items() for name in names.split(", ")}
LEFT_OFF = "leave off"
MOST_CORNERS = 4

PALETTE = "#33658a #a63d2f #3d7a47 #6f4e9c #9a5b13 #1f7378 #a03468 #55606e".split()
_COLOURS = {
    "red": "#b3362b",
    "orange": "#d9771e",
    "yellow": "#e8c02e",
    "gold": "#cfa42c",
    "green": "#3d7a47",
    "teal": "#1f7378",
    "blue": "#2f62a8",
    "purple": "#6f4e9c",
    "pink": "#dd7fa8",
    "brown": "#7a5233",
    "grey": "#6b7280",
    "gray": "#6b7280",
    "black": "#26282c",
    "white": "#e9e6dc",
}
_NUMBER = re.compile(r"[-+−]?(\d{1,4}([.,]\d+)?|[xX*])\+?")
_YES, _NO = ("yes", "true", "✓", "✔"), ("no", "false")
_MARKED = re.compile(r"\*\*(?P<bold>.+?)\*\*|(?P<icon>\{\w+\}|\[\w+\]|:\w+:)", re.DOTALL)


def part_of(heading: str) -> str:
    return _PART_OF.get(" ".join(words_of(heading)), "")


def usual_layout(rows: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """Columns of numbers go in the corners, and whatever else has no place goes in the text."""
    layout: dict[str, list[str]] = {part: [] for part in PARTS}
    others = []
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        cells = [cell for row in rows if _is_filled(cell := row.get(heading, ""))]
        if part := part_of(heading):
            layout[part].append(heading)
        elif heading == "deck":  # It stands in for a type, if the decks differ and there is none.
            layout[LEFT_OFF] = [heading]
        elif cells and all(map(_NUMBER.fullmatch, cells)):
            layout["corners"].append(heading)
        else:
            others.append(heading)
    layout["text"] += others
    if not layout["type"] and len({row.get("deck") for row in rows}) > 1:
        layout["type"] = layout.pop(LEFT_OFF, [])
    return layout


def whole_layout(rows: Sequence[Mapping[str, str]], given: Layout) -> Layout:
    """A column that the designer has not placed goes where it usually does, or else in the text."""
    placed = {heading for headings in given.values() for heading in headings}
    usual = {
        part: [h for h in found if h not in placed] for part, found in usual_layout(rows).items()
    }
    ousted = [h for part in ("cost", "type", "corners") if part in given for h in usual[part]]
    return {**usual, **given, "text": [*given.get("text", ()), *usual["text"], *ousted]}


def faces_of(
    cards: Sequence[tuple[str, Mapping[str, str]]], layout: Layout | None = None
) -> list[Face]:
    """Each card is its name, and its other cells by their headings."""
    whole = whole_layout([row for _, row in cards], layout or {})
    by_type: dict[str, str] = {}
    return [_face(name, row, whole, (layout or {}).get("text", ()), by_type) for name, row in cards]


def _face(
    name: str, row: Mapping[str, str], layout: Layout, texts: Sequence[str], by_type: dict[str, str]
) -> Face:
    cells = {
        part: [(h, row[h]) for h in headings if _is_filled(row.get(h, ""))]
        for part, headings in layout.items()
    }
    first = {part: found[0][1] if found else "" for part, found in cells.items()}
    corners = [Figure(cell, words(h), icon_for(h)) for h, cell in cells["corners"]]
    lines = [
        line for heading, cell in cells["text"] if (line := _line(heading, cell, heading in texts))
    ]
    lines += [f"**{each.name.capitalize()}** {each.value}" for each in corners[MOST_CORNERS:]]
    kind = " · ".join(cell for _, cell in cells["type"])
    sort = (first["colour"] or first["type"]).casefold()
    colour = _COLOURS.get(sort) or ("#" + sort.lstrip("#")) * bool(
        re.fullmatch("#?[0-9a-f]{6}", sort)
    )
    colour = colour or by_type.setdefault(sort, PALETTE[len(by_type) % len(PALETTE)])
    hints = (name, kind, *lines, *(each.icon for each in corners))
    return Face(
        name,
        [figure for heading, cell in cells["cost"] for figure in _cost(heading, cell)],
        kind,
        first["art"].replace("\\", "/"),
        next(filter(None, map(icon_for, hints)), ""),
        list(runs_of("\n".join(lines))),
        first["flavour"],
        corners[:MOST_CORNERS],
        colour,
        ink_on(colour),
        first["back"].replace("\\", "/"),
    )


def _is_filled(cell: str) -> bool:
    return bool(cell) and cell not in NOTHING


def _line(heading: str, cell: str, is_placed: bool) -> str:
    """A column that is not meant for the text has its heading before it."""
    label = words(heading).strip()
    label = label[:1].upper() + label[1:]
    if cell.casefold() in (*_YES, *_NO):
        return f"**{label}**" * (cell.casefold() in _YES)
    return cell if is_placed or part_of(heading) == "text" or not label else f"**{label}:** {cell}"


def _cost(heading: str, cell: str) -> list[Figure]:
    try:
        things = {} if _NUMBER.fullmatch(cell) or not re.search(r"\d\s", cell) else Cost(cell)
    except Refused:
        things = {}
    return [Figure(str(n), words(thing), icon_for(thing)) for thing, n in things.items()] or [
        Figure(cell)
    ]


def runs_of(text: str, bold: bool = False) -> Iterator[Run]:
    """`**so**` is bold, and `{coin}`, `[coin]` or `:coin:` is an icon. All else stays as it is typed."""
    done = 0
    for found in _MARKED.finditer(text):
        word = found[0][1:-1]
        icon = icon_for(word) if found["icon"] and word.isalpha() else ""
        if found["bold"] or icon in icons():
            yield from [Run(text[done : found.start()], bold)] * (found.start() > done)
            yield from runs_of(found["bold"], True) if found["bold"] else [Run(word, bold, icon)]
            done = found.end()
    yield from [Run(text[done:], bold)] * (len(text) > done)


def ink_on(colour: str) -> str:
    """White, unless the colour is so light that black stands out more (WCAG's contrast)."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#ffffff"


def in_words(face: Face) -> str:
    """All of it but its name, on one line."""
    cost = ", ".join(f"{each.value} {each.name}".strip() for each in face.cost)
    text = re.sub(r"(?<=[.!?:;])\n", " ", "".join(run.text for run in face.text)).replace(
        "\n", ", "
    )
    corners = (f"{each.name} {each.value}" for each in face.corners)
    return ", ".join(filter(None, [face.kind, f"cost {cost}" * bool(cost), *corners, text]))
