"""A saved object for Tabletop Simulator: a deck for each of the game's, cut from sheets of faces."""

import io
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from takeback.analytics.printing.press import Press
from takeback.core.sheets.faces import in_words

MOST_COLUMNS, MOST_ROWS, MOST_PIXELS = 10, 7, 4096
MOST_FACES = MOST_COLUMNS * MOST_ROWS - 1
"""The last place on a sheet is what the others see of a card in a hand."""
SHARPEST = 240
"""Dots to an inch."""


def saved_object(press: Press, folder: Path, stem: str) -> Iterator[tuple[Path, bytes]]:
    """Each file. The program shows the PNG of the object's name as its thumbnail."""
    by_back: dict[tuple[str, str], list[int]] = {}
    for number in range(len(press.cards)):
        by_back.setdefault(press.back_of(number), []).append(number)
    decks: dict[str, list[dict[str, Any]]] = {}
    sheets = 0
    for (deck, _), numbers in by_back.items():
        for start in range(0, len(numbers), MOST_FACES):
            sheets, some = sheets + 1, numbers[start : start + MOST_FACES]
            faces, back = (folder / f"{stem}-{sheets}-{side}" for side in ("faces.jpg", "back.png"))
            columns, rows, sheet, back_image = _sheet(press, some)
            yield from ((faces, sheet), (back, back_image))
            yield from [(folder / f"{stem}.png", back_image)] * (sheets == 1)
            custom = {
                "FaceURL": _url(faces),
                "BackURL": _url(back),
                "NumWidth": columns,
                "NumHeight": rows,
                "BackIsHidden": True,
                "UniqueBack": False,
                "Type": 0,
            }
            for place, card in enumerate(press.cards[number] for number in some):
                drawn = _object("Card", card.face.name, 0, in_words(card.face))
                drawn |= {"CardID": 100 * sheets + place, "CustomDeck": {str(sheets): custom}}
                decks.setdefault(deck, []).extend([drawn] * card.copies)
    states = [_deck(title, cards, 3.0 * n) for n, (title, cards) in enumerate(decks.items())]
    saved = dict.fromkeys(("SaveName", "GameMode", "Date", "Table", "Sky", "Note", "Rules"), "")
    yield folder / f"{stem}.json", json.dumps(saved | {"ObjectStates": states}, indent=1).encode()


def _sheet(press: Press, numbers: Sequence[int]) -> tuple[int, int, bytes, bytes]:
    """The program takes no grid smaller than two by two."""
    width, height = press.style.size
    places = len(numbers) + 1
    rows = min(
        MOST_ROWS,
        max(2, math.ceil(math.sqrt(places * width / height)), math.ceil(places / MOST_COLUMNS)),
    )
    columns = max(2, math.ceil(places / rows))
    dots = min(
        SHARPEST, 25.4 * (MOST_PIXELS - 2 * MOST_COLUMNS) / max(columns * width, rows * height)
    )
    back = next(press.images(numbers[:1], dots, backs=True))
    hidden = Image.open(io.BytesIO(back))
    sheet = Image.new("RGB", (columns * hidden.width, rows * hidden.height))
    for place, face in enumerate(press.images(numbers, dots)):
        row, column = divmod(place, columns)
        sheet.paste(Image.open(io.BytesIO(face)), (column * hidden.width, row * hidden.height))
    sheet.paste(hidden, (sheet.width - hidden.width, sheet.height - hidden.height))
    sheet.save(made := io.BytesIO(), "JPEG", quality=92)
    return columns, rows, made.getvalue(), back


def _deck(title: str, cards: list[dict[str, Any]], x: float) -> dict[str, Any]:
    """A deck of one card is just that card."""
    deck = _object("DeckCustom", title, x)
    if len(cards) == 1:
        return cards[0] | {"Transform": deck["Transform"]}
    return deck | {
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }


def _object(kind: str, name: str, x: float, description: str = "") -> dict[str, Any]:
    """It lies face down. The program would take what is in square brackets for markup."""
    plain = str.maketrans("[]", "()")
    place = {"posX": x, "posY": 1.0, "posZ": 0.0, "rotX": 0.0, "rotY": 180.0, "rotZ": 180.0}
    return {
        "Name": kind,
        "Transform": place | dict.fromkeys(("scaleX", "scaleY", "scaleZ"), 1.0),
        "Nickname": name.translate(plain),
        "Description": description.translate(plain),
        "ColorDiffuse": dict.fromkeys("rgb", 0.713),
        "HideWhenFaceDown": True,
        "Hands": kind == "Card",
    }


def _url(path: Path) -> str:
    """As the program writes a local file's, with nothing escaped."""
    return "file:///" + path.resolve().as_posix().lstrip("/")
