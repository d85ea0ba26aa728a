"""Which column of a tab holds the names, which the copies, and which each thing that a game reads."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from takeback.core.sheets.copies import player_range, read_copies
from takeback.core.sheets.headings import NAME_HEADINGS, Headings, words_of
from takeback.core.sheets.numbers import figure
from takeback.core.text.spelling import match
from takeback.events.errors import Refused

Given = Mapping[str, str | None]
"""For a column, the heading that the designer says it has, or None if the sheet lacks it."""

_COPIES = {"copies", "qty", "quantity", "count", "duplication", "duplicates"}
_NUMBER = {"number", "num", "no", "nr", "n", "#"}
_PERHAPS_COPIES = {*_NUMBER, "amount", "amt", "x", "copy", "cards"}
_PERHAPS_COPIES |= {"frequency", "freq", "many", "repeat", "repeats", "occurrences"}
_FILLERS = {"card", "cards", "deck", "in", "of", "per", "the", "for", "with", "how", "to", "total"}
_LEAST_PLAYERS = {"min players", "minimum players", "min player count", "players min", "min player"}
_FOR_PLAYERS = re.compile(r"(?<![^\W_])(\d\d?\s*(?:\+|[-–]\s*\d\d?)?)\s*(players?|pl|p)?\b(\+)?")


def is_copies_heading(heading: str) -> bool:
    words = {*words_of(heading)}
    counts_cards = {"of", "cards"} < words or {"in", "deck"} < words
    return bool(words & _COPIES or counts_cards) and words <= _COPIES | _PERHAPS_COPIES | _FILLERS


def is_serial(cells: Sequence[str]) -> bool:
    """Whether a column numbers its rows."""
    numbers = [figure(cell) for cell in cells if cell]
    if len(numbers) < 4 or None in numbers:
        return False
    # So many different numbers are no counts, even if the sheet is sorted by something else.
    order = sorted(numbers, key=lambda number: number or 0) if len(numbers) > 12 else numbers
    steps = [(b or 0) - (a or 0) for a, b in pairwise(order)]
    return min(steps) > 0 and 2 * steps.count(1) > len(steps)


class Places:
    """`columns` are those that a game reads, besides the names and the copies."""

    def __init__(self, headings: Headings, columns: Collection[str], given: Given) -> None:
        self.headings, self.given = headings, given
        self.of: dict[str, int | None] = {}
        for column in columns:
            self.of[column] = self._given(column) if column in given else headings.find(column)
        self.name = self._given("name") if "name" in given else self._name()
        self.copies = self._given("copies")
        self.for_players: dict[int, range] = {}
        """The columns that give the copies at some numbers of players."""
        self.players = self._given("players") if "players" not in columns else None
        """The column that says at which numbers of players a row is in the game."""
        if "copies" not in given:
            for at in self._free():
                tables, rest = _split_players(headings.full[at])
                if tables and is_copies_heading(rest):
                    self.for_players[at] = tables
        self._sure = [at for at in self._free() if is_copies_heading(headings.shown[at])]
        if self._sure and "copies" not in given:
            plain = (at for at in self._sure if words_of(headings.shown[at]) == ("copies",))
            self._sure = list(plain) or self._sure
            self.copies = self._sure[0]

    @property
    def read(self) -> list[int]:
        found = [self.name, self.copies, self.players, *self.for_players, *self.of.values()]
        return [at for at in found if at is not None]

    def settle(self, rows: Sequence[Sequence[str]], needed: Collection[str], named: bool) -> None:
        """With the cards' rows in hand, ask about every column that only might be one that is read.
        Those in `needed` have no default, and `named` says that the game has a pattern for names."""
        headings = self.headings
        cells = dict(enumerate(zip(*rows, strict=True)))
        if "players" not in self.given:
            self.players = next((at for at in self._free() if self._limits(at, cells[at])), None)
        if "copies" not in self.given:
            doubtful = [at for at in self._free() if self._may_be_copies(at, cells[at])]
            if len({cells[at] for at in self._sure}) > 1:
                raise Refused(headings.which("copies", self._sure))
            if doubtful and not (self._sure or self.for_players):
                raise Refused(self._ask_copies(doubtful))
        like = [at for at in self._free() if "name" in words_of(headings.shown[at])]
        if like and self.name is None and not named and "name" not in self.given:
            raise Refused(headings.which("name", like))
        for column, place in self.of.items():
            if place is None and column not in self.given:
                if like := [at for at in headings.like(column) if at in self._free()]:
                    raise Refused(headings.which(column, like))
                if column in needed:
                    self._heading(column)

    def _free(self) -> list[int]:
        taken = {*self.read}
        return [at for at, name in enumerate(self.headings.shown) if name and at not in taken]

    def _given(self, column: str) -> int | None:
        heading = self.given.get(column)
        return self._heading(heading) if heading else None

    def _heading(self, heading: str) -> int:
        place, shown = self.headings.find(heading), self.headings.shown
        try:
            return (
                shown.index(match(heading, filter(None, shown), "column"))
                if place is None
                else place
            )
        except Refused as error:
            raise Refused(f"{self.headings.where}: {error}") from None

    def _name(self) -> int | None:
        found = (self.headings.find(name) for name in NAME_HEADINGS)
        return next((at for at in found if at is not None and at not in self.of.values()), None)

    def _limits(self, at: int, cells: Sequence[str]) -> bool:
        """A bare 3 under `Players` may mean other things, but `3+` does not."""
        heading, filled = " ".join(words_of(self.headings.shown[at])), [*filter(None, cells)]
        return heading in _LEAST_PLAYERS or (
            heading in ("players", "player count", "number of players")
            and all(map(player_range, filled))
            and any(cell.endswith("+") for cell in filled)
        )

    def _may_be_copies(self, at: int, cells: Sequence[str]) -> bool:
        heading = self.headings.shown[at]
        tables, rest = _split_players(heading)
        words = {*words_of(rest)} - (_FILLERS - {"cards"})
        is_named_so = words & _COPIES or (words <= _PERHAPS_COPIES and (words or tables))
        if is_named_so and not (words and words <= _NUMBER and is_serial(cells)):
            with suppress(Refused):
                return {read_copies(cell or "1") for cell in cells} != {read_copies("1")}
        return False

    def _ask_copies(self, doubtful: list[int]) -> str:
        question = self.headings.which("copies", doubtful)
        if any(_split_players(self.headings.shown[at])[0] for at in doubtful):
            question += " For the copies at each number of players, write 'copies 2p' and so on."
        return question

    def tables(self, cell: str) -> range | None:
        """What a cell of the column `players` says."""
        assert self.players is not None
        is_least = " ".join(words_of(self.headings.shown[self.players])) in _LEAST_PLAYERS
        return player_range(cell + "+" * (is_least and cell.isdigit()))


def _split_players(heading: str) -> tuple[range | None, str]:
    """`Qty (3-4p)` is for three or four players, and the rest of it is `Qty`."""
    found = _FOR_PLAYERS.search(heading.casefold().replace("_", " "))
    if found is None or not found[2]:
        return None, heading
    return player_range(found[1] + (found[3] or "")), found.string.replace(found[0], " ")
