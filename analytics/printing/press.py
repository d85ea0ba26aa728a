"""Cards, set as pages or as images, and what could not be printed as it should be."""

import io
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pypdfium2
from msgspec import Struct
from msgspec.structs import asdict

from takeback.analytics.printing import sizes
from takeback.analytics.printing.artwork import Artwork
from takeback.analytics.printing.components import Printed
from takeback.analytics.printing.typesetter import Typesetter, breakable
from takeback.core.contract.panels import Figure, Run
from takeback.core.sheets.faces import PALETTE, in_words, ink_on
from takeback.events.errors import shorten

AT_ONCE, PAGES_AT_ONCE = 30, 3
"""Images, and pages of cards. Typst needs about a megabyte for each card that it sets at once."""
THREADS = 4


class Style(Struct, frozen=True):
    size: tuple[float, float] = sizes.CARD_SIZES["poker"]
    paper: tuple[float, float] = sizes.PAPERS["a4"]
    bleed: bool = False
    backs: bool = False
    low_ink: bool = False
    template: Path | None = None


class Press:
    def __init__(
        self,
        root: Path,
        cards: Sequence[Printed],
        art: Artwork,
        style: Style,
        title: str,
        stamp: str,
    ) -> None:
        self.cards, self.style, self._art = cards, style, art
        self._typesetter = Typesetter(root, art.fonts, style.template)
        self._shared = {
            "title": breakable(title),
            "stamp": stamp,
            "size": style.size,
            "low_ink": style.low_ink,
            "own": bool(style.template),
        }
        self.overflowing: dict[str, None] = {}
        self.missing_art: dict[str, str] = {}
        """For each card, what its cell says, or the name of the damaged picture."""
        self._decks = list(dict.fromkeys(card.deck for card in cards))
        self._files = self._write_pictures()
        self._faces = [self._face(number, card) for number, card in enumerate(cards)]

    def pdf(self, extras: dict[str, Any]) -> tuple[bytes, int]:
        """Also how many pages it has."""
        style, bleed = self.style, sizes.BLEED * self.style.bleed
        grid = sizes.imposition(style.size, style.paper, bleed)
        shared = (
            self._shared
            | grid._asdict()
            | {"paper": style.paper, "bleed": bleed, "backs": style.backs}
        )
        copies = [
            face
            for face, card in zip(self._faces, self.cards, strict=True)
            for _ in range(card.copies)
        ]
        step = grid.columns * grid.rows * PAGES_AT_ONCE
        parts = [
            ("pages.typ", {"faces": copies[at : at + step]}) for at in range(0, len(copies), step)
        ]
        parts += [("extras.typ", extras)] * any(
            extras[n] for n in ("boards", "tokens", "sheets", "rules")
        )
        with pypdfium2.PdfDocument.new() as whole:
            for main, data in parts:
                with pypdfium2.PdfDocument(self._typesetter.pdf(main, shared | data)) as part:
                    whole.import_pages(part)
                self._take_notes()
            whole.save(made := io.BytesIO())
            return made.getvalue(), len(whole)

    def images(
        self, numbers: Sequence[int], dots_per_inch: float, backs: bool = False
    ) -> Iterator[bytes]:
        for start in range(0, len(numbers), AT_ONCE):
            faces = [self._faces[number] for number in numbers[start : start + AT_ONCE]]
            data = {**self._shared, "backs": backs, "faces": faces}
            made = self._typesetter.images("images.typ", data, dots_per_inch)
            self._take_notes()
            yield from made

    def back_of(self, number: int) -> tuple[str, str]:
        """Cards for which this is the same have the same back."""
        return self.cards[number].deck, self._faces[number]["back"]

    def without_font(self) -> dict[str, list[str]]:
        """For each such character, the cards that have it."""
        lacking = sorted(self._typesetter.without_font())
        texts = {
            c.name: f"{c.face.name} {in_words(c.face)} {c.face.flavour}"
            for c in self.cards
            if lacking
        }
        return {each: [name for name, text in texts.items() if each in text] for each in lacking}

    def _take_notes(self) -> None:
        numbers = (number for number in self._typesetter.notes() if number >= 0)
        self.overflowing |= dict.fromkeys(self.cards[number].name for number in numbers)

    def _write_pictures(self) -> dict[tuple[str, bool], str]:
        """For each picture, and whether it fills the card: its file, or nothing if it is damaged."""
        art, (width, height) = self._art, self.style.size
        fronts = [(art.front(card.face), bool(self.style.template)) for card in self.cards]
        backs = [(art.back(card.face), True) for card in self.cards]
        wanted = [
            each for each in dict.fromkeys([*fronts, *backs]) if each[0] and not self.style.low_ink
        ]

        def write(number: int) -> str:
            name, is_whole = wanted[number]
            size, file = (width, height if is_whole else height / 2), f"art/{number}.pdf"
            return f"/{file}" * art.write(name, size, self._typesetter.root / file)

        with ThreadPoolExecutor(THREADS) as pool:
            return dict(zip(wanted, pool.map(write, range(len(wanted))), strict=True))

    def _face(self, number: int, card: Printed) -> dict[str, Any]:
        face, front, back = card.face, self._art.front(card.face), self._art.back(card.face)
        art, back_art = (
            self._files.get((front, bool(self.style.template)), ""),
            self._files.get((back, True), ""),
        )
        missing = "" if art or self.style.low_ink else front or face.art
        if lost := missing or ("" if back_art or self.style.low_ink else back or face.back):
            self.missing_art[card.name] = lost
        name, colour = breakable(face.name), face.colour or PALETTE[-1]
        text = [asdict(Run(breakable(run.text), run.bold, run.icon)) for run in face.text]
        return {
            "id": number,
            "name": name,
            "deck": breakable(card.deck),
            "deck_shown": len(self._decks) > 1,
            "cost": [*map(_figure, face.cost)],
            "kind": breakable(face.kind),
            "art": art,
            "missing": breakable(shorten(missing)),
            "emblem": face.emblem,
            "text": text,
            "flavour": breakable(face.flavour),
            "corners": [*map(_figure, face.corners)],
            "colour": colour,
            "ink": face.ink or ink_on(colour),
            "back": back_art,
            "back_colour": PALETTE[self._decks.index(card.deck) % len(PALETTE)],
            "longest_in_name": _longest_word(name),
            "longest_in_text": _longest_word(" ".join(run["text"] for run in text)),
            "cells": card.cells if self.style.template else {},
        }


def _figure(figure: Figure) -> dict[str, str]:
    return {"value": " ".join(figure.value.split()), "name": figure.name, "icon": figure.icon}


def _longest_word(text: str) -> str:
    return max(text.replace("\u200b", " ").split(), key=len, default="")
