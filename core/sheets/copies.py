"""How many there are of a card, which may depend on the number of players."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from takeback.core.contract.options import MAX_PLAYERS
from takeback.events.errors import Refused, shorten

MAX_COPIES = 1000
TABLES = range(1, MAX_PLAYERS + 1)

Counts = tuple[int | None, ...]
"""For one player, for two, and so on. None is for a table that the sheet says nothing about."""

_PLAYERS = r"(?:players?|pl|p)"
_PLAIN = re.compile(r"[x×]?\s*(\d{1,9}(?:[.,]\d+)?(?:e\+?\d\d?)?)\s*[x×]?")
_PER_PLAYER = re.compile(
    rf"(?:(\d{{1,4}})\s*\+\s*)?(\d{{0,4}})\s*(?:per|each|a|/|x|×|\*)?\s*{_PLAYERS}"
    r"\s*(?:([-+−])\s*(\d{1,4}))?"
)
_RANGE = re.compile(rf"(\d\d?)\s*(?:(?:-|–|to)\s*(\d\d?)|(\+))?\s*{_PLAYERS}?\s*(\+)?")


def player_range(text: str) -> range | None:
    """From `3`, `2-4 players` or `5+`."""
    found = _RANGE.fullmatch(text.strip().casefold())
    if found is None or int(found[1]) not in TABLES:
        return None
    last = MAX_PLAYERS if found[3] or found[4] else int(found[2] or found[1])
    return range(int(found[1]), min(last, MAX_PLAYERS) + 1) or None


@lru_cache(maxsize=4096)
def read_copies(text: str) -> Counts:
    """From `3`, `2 per player + 1` or `2p: 4, 3-4p: 6`."""
    typed, counts = text.strip().casefold(), dict[int, float]()
    if plain := _PLAIN.fullmatch(typed):
        counts = dict.fromkeys(TABLES, float(plain[1].replace(",", ".")))
    elif (each := _PER_PLAYER.fullmatch(typed)) and not re.fullmatch(r"\d+\s*p\w*", typed):
        more = int(each[1] or 0) + int(each[4] or 0) * (1 if each[3] == "+" else -1)
        counts = {n: min(max(0, int(each[2] or 1) * n + more), MAX_COPIES + 1) for n in TABLES}
    else:
        for piece in re.split("[,;\n]", typed):
            players, _, count = piece.replace("=", ":").partition(":")
            tables = player_range(players)
            if not (tables and re.fullmatch(r"\d{1,9}", count.strip())) or counts.keys() & tables:
                counts = {}
                break
            counts |= dict.fromkeys(tables, int(count))
    if not counts or any(n != int(n) or n > MAX_COPIES for n in counts.values()):
        raise Refused(
            f"the copies are a whole number from 0 to {MAX_COPIES:,}, not '{shorten(text)}'. If "
            "they depend on the players, write '2 per player' or '2p: 4, 3-4p: 6'."
        )
    return tuple(int(counts[n]) if n in counts else None for n in TABLES)


def added(counts: Iterable[Counts]) -> Counts:
    return tuple(
        None if None in each else sum(filter(None, each)) for each in zip(*counts, strict=True)
    )


@lru_cache(maxsize=4096)
def spelled(counts: Counts) -> int | str:
    """As an option holds it: a number if it can be, and else a text that `read_copies` reads."""
    if None not in counts:
        last = counts[-1] or 0
        each = last - (counts[-2] or 0)
        more = last - each * MAX_PLAYERS
        if each >= 0 and counts == tuple(max(0, each * n + more) for n in TABLES):
            sign = f" {'+' if more > 0 else '-'} {abs(more)}" * bool(more)
            return f"{each} per player{sign}" if each else last
    return ", ".join(_runs(counts))


def _runs(counts: Counts) -> Iterator[str]:
    for count, run in groupby(TABLES, lambda players: counts[players - 1]):
        first, *rest = run
        upto = "" if not rest else "+" if rest[-1] == MAX_PLAYERS else f"-{rest[-1]}"
        if count is not None:
            yield f"{first}{upto}p: {count}"
