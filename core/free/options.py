"""How a free table is laid out, from a few lines as a designer would type them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from takeback.core.contract.options import Option, Rules
from takeback.core.sheets.cards import CardSet
from takeback.core.sheets.decks import SheetCard
from takeback.core.text.spelling import find, match, normalised
from takeback.events.errors import Refused, shorten

MOST_ITEMS = 12
MOST_DEALT = 100
MOST_DICE = 30


class Stocked(NamedTuple):
    card: str
    deck: str
    copies: int


def _typed(hint: str) -> Option:
    return Option(hint, setup_only=True)


class TableRules(Rules, frozen=True, kw_only=True):
    """Each sheet has a subclass, in which `cards` has that sheet for its default."""

    cards: CardSet[SheetCard]
    deal: Annotated[str, _typed("Cards for each hand, as in 5, or 4 Items, 1 Quests")] = "5"
    lay_out: Annotated[str, _typed("Cards to turn up in the first shared zone, as in 4 Items")] = ""
    shared_zones: Annotated[str, _typed("Places on the table, as in Market, Trash")] = "Middle"
    own_zones: Annotated[str, _typed("Places in front of each player")] = "Play area"
    own_decks: Annotated[str, _typed("Decks of which each player has a copy, as in Starter")] = ""
    counts: Annotated[str, _typed("What each player keeps count of, as in Life 20, Coins")] = (
        "Score"
    )
    roll: Annotated[str, Option("The usual roll, as in 2d6")] = "1d6"
    started_with: Annotated[
        str,
        Option(
            "The decks at the start, if the sheet changed in mid-game", setup_only=True, file=str
        ),
    ] = ""

    def __post_init__(self) -> None:
        dice_of(self.roll)


def stock_in_sheet(rules: TableRules, players: int) -> tuple[Stocked, ...]:
    cards = rules.cards.for_players(players).by_name.items()
    return tuple(Stocked(name, card.deck, card.copies) for name, card in cards)


def opening_stock(rules: TableRules, players: int) -> tuple[Stocked, ...]:
    if not rules.started_with:
        return stock_in_sheet(rules, players)
    try:
        rows = [
            Stocked(str(card), str(deck), int(n))
            for card, deck, n in json.loads(rules.started_with)
        ]
    except (ValueError, TypeError):
        rows = []
    if not rows or not all(row.card in rules.cards.rows and row.copies <= 1000 for row in rows):
        raise Refused("started_with is set by Takeback, when a sheet changes in mid-game.")
    return tuple(rows)


def items_of(option: str, text: str) -> list[str]:
    items = [" ".join(item.split()) for item in re.split(r"[,;\n]", text) if item.strip()]
    if len(items) > MOST_ITEMS or any(len(item) > 60 for item in items):
        raise Refused(f"{option} takes up to {MOST_ITEMS} short items, with commas between them.")
    return items


def decks_named(text: str, decks: Sequence[str]) -> list[str]:
    return [match(item, decks, "deck") for item in items_of("own decks", text)]


def dealt_by(option: str, text: str, decks: Sequence[str]) -> Iterator[tuple[str, int]]:
    """`5` is from the first deck. `4 Items`, `4 from Items` and `Items 4` name theirs."""
    for item in items_of(option, text):
        before = re.fullmatch(r"(?P<n>\d{1,9}) ?(?:(?:[x×]|from|of) )?(?P<deck>.*)", item)
        found = before or re.fullmatch(r"(?P<deck>.+?)[ :=x×]+(?P<n>\d{1,9})", item)
        if not found or find(item, decks) or int(found["n"]) > MOST_DEALT:
            raise Refused(
                f"{option} takes up to {MOST_DEALT} cards and their deck, as in '4 {decks[0]}', "
                f"and not '{shorten(item)}'."
            )
        is_first = normalised(found["deck"]) in ("", "card", "cards", "each")
        named = find(found["deck"], decks) or (decks[0] if is_first else "")
        yield named or match(found["deck"], decks, f"deck for {option} called"), int(found["n"])


def counts_of(text: str) -> dict[str, int]:
    """`Life 20`, `Life: 20` or `20 Life`. With no number it starts at 0."""
    counts = []
    for item in items_of("counts", text.replace("−", "-")):
        found = re.fullmatch(r"(?P<n>-?\d{1,6}) (?P<name>.+)", item) or re.fullmatch(
            r"(?P<name>.+?)[ :=]+(?P<n>-?\d{1,6})", item
        )
        counts.append((found["name"], int(found["n"])) if found else (item, 0))
    refuse_twins([name for name, _ in counts], "counts")
    return dict(counts)


def refuse_twins(names: Sequence[str], what: str) -> None:
    times = Counter(map(normalised, names))
    for name in (name for name in names if times[normalised(name)] > 1):
        raise Refused(f"Two {what} would be called '{name}'. Give one of them another name.")


def dice_of(text: str) -> tuple[int, ...]:
    """The sides of each die in `2d6` or `d20 + d4`."""
    sides: list[int] = []
    for item in filter(None, re.split(r"[,+\s]+", text.casefold())):
        found = re.fullmatch(r"(\d\d?)?[dw](\d{1,3})", item)
        sides += [int(found[2])] * int(found[1] or 1) if found else [0]
    if len(sides) > MOST_DICE or min(sides, default=2) < 2:
        raise Refused(f"Write up to {MOST_DICE} dice as in 2d6 or d20 + d4, not '{shorten(text)}'.")
    return tuple(sides)
