"""A workbook of 2,000 cards, read as a game reads it, against openpyxl opening it."""

import time

from openpyxl import load_workbook

from spreadsheets import write_xlsx
from takeback.core.loading import library

HEADINGS = ["name", "copies", "cost", "coins", "fame", "effect", "guard", "starter", "art", "story"]


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def run(place, report):
    path = place / "cards.xlsx"
    cards = [
        [
            f"Card {n}",
            1 + n % 3,
            n % 9,
            n % 4,
            n % 5,
            f"draw {n % 3}; rob {n % 4}",
            n % 2 == 0,
            "",
            f"art/{n}.png",
            f"The story of card {n}.",
        ]
        for n in range(2000)
    ]
    write_xlsx(path, Cards=[HEADINGS, *cards])
    reader = library.load("deck-builder").preset().cards.reader
    rounds = [
        (
            seconds(lambda: reader.cards_in(path)),
            seconds(lambda: load_workbook(path, data_only=True)),
        )
        for _ in range(7)
    ]
    ours, library_alone = map(min, zip(*rounds, strict=True))
    report("2,000 cards from a workbook", ours * 1000, "ms")
    report("against openpyxl opening it", ours / library_alone, "times", at_most=2)
