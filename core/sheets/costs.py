"""A cell such as `2 wood, 1 stone`."""

import re
from collections.abc import Iterator, Mapping

from takeback.core.contract.options import MAX_NUMBER
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused, shorten

_THING = r"([^\W\d_][^\d:×]*?)"
_AMOUNT_FIRST = re.compile(rf"(\d{{1,9}})?\s*(?:[x×]\s+|×)?{_THING}")
_AMOUNT_LAST = re.compile(rf"{_THING}\s*(?:[:×]|\sx)?\s*(\d{{1,9}})")


def _key(thing: str) -> str:
    return normalised(thing).removesuffix("s")


class Cost(Mapping[str, int]):
    """The type of a column of several things, each with its amount. It works as a dict in which
    `coin` and `coins` are the same, and whatever it does not list is 0."""

    def __init__(self, text: str = "") -> None:
        self._amounts: dict[str, tuple[str, int]] = {}
        for piece in filter(str.strip, re.split(r"[,;+&\n]|\band\b", text.casefold())):
            piece = " ".join(piece.split())
            if piece in ("0", "free", "none", "nothing"):
                continue
            if found := len(piece) < 100 and _AMOUNT_FIRST.fullmatch(piece):
                amount, thing = found.groups("1")
            elif found := len(piece) < 100 and _AMOUNT_LAST.fullmatch(piece):
                thing, amount = found.groups()
            if not found or int(amount) > MAX_NUMBER or re.search(r"/|\bor\b", piece):
                raise Refused(
                    f"'{shorten(piece)}' should be a whole amount of one thing. Write a cost as in "
                    "'2 wood, 1 stone'."
                )
            name, before = self._amounts.get(_key(thing), (thing.replace(" ", "_"), 0))
            self._amounts[_key(thing)] = name, before + int(amount)

    def __getitem__(self, thing: str) -> int:
        return self._amounts.get(_key(thing), ("", 0))[1]

    def __contains__(self, thing: object) -> bool:
        return isinstance(thing, str) and _key(thing) in self._amounts

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._amounts.values())

    def __len__(self) -> int:
        return len(self._amounts)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return ", ".join(f"{amount} {thing.replace('_', ' ')}" for thing, amount in self.items())
