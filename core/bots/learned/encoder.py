"""A decision as tokens, for any game: the seat's view, its moves, and how the two are related."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from takeback.core.bots.learned.bearings import Bearings
from takeback.core.bots.learned.layout import Layout
from takeback.core.bots.learned.places import (
    MOST_REMEMBERED,
    Bag,
    Side,
    Tokens,
    is_square,
    is_thing,
)
from takeback.core.bots.learned.vocabulary import Vocabulary
from takeback.core.contract.codec import kind_of, move_name
from takeback.core.contract.hooks import Observation
from takeback.core.contract.prompts import Event, as_data

MOST_RANKS = 12

Encoded = tuple[list[int], list[int], list[int]]
"""The view's tokens; all the moves' tokens in a row; and where each move's begin."""


class _Move(NamedTuple):
    tokens: Tokens
    things: tuple[tuple[str, dict[int, str]], ...]
    """Each thing that it names: its field, and the tokens of a view that would speak of it."""
    bearings: Bearings | None
    advised: int
    as_advice: int
    """The view's token for this being the advice."""
    ranks: list[int]


class SeatEncoder:
    def __init__(self, layout: Layout, views: Vocabulary, moves: Vocabulary, seat: int) -> None:
        self._view, self._moves = Side(layout, views, seat), Side(layout, moves, seat)
        self._root = self._view.root(".")
        self._extras = cache(lambda name: self._view.root("features").inner(f".{name}", f".{name}"))
        self._places = cache(lambda name: self._view.root(f".{name}", 7))
        self._bags = cache(lambda name, whose: Bag(self._places(name), whose).__getitem__)
        self._questions: dict[str, int] = {}
        self._known: dict[Event, _Move] = {}
        self._ranks: dict[str, list[int]] = {}
        self._links: dict[tuple[str, str], int] = {}
        self._bearings = lru_cache(MOST_REMEMBERED)(partial(Bearings, self._view, self._moves))

    def encode(
        self,
        view: object,
        extras: Mapping[str, float] | None,
        question: str,
        moves: Sequence[Event],
        advised: int,
    ) -> Encoded:
        """`advised` is the place of the move that the game's own bot would make, or −1."""
        asked = self._questions.get(question) or self._question(question)
        if type(view) is Observation:
            facts = [asked]
            for name, value in view.values:
                facts += self._places(name)[value]
            for name, whose, things in view.bags:
                facts += map(self._bags(name, whose), things if whose else Counter(things).items())
        else:
            facts = [asked, *self._root.fresh(as_data(view))]
        for name, value in extras.items() if extras else ():
            facts += self._extras(name).tokens(value)
        tokens: list[int] = []
        starts: list[int] = []
        present: set[int] | None = None
        landmarks: list[int] | None = None
        for rank, each in enumerate(moves):
            move = self._known.get(each) or self._describe(each)
            starts.append(len(tokens))
            tokens += move.tokens
            tokens.append(move.ranks[rank if rank < MOST_RANKS else MOST_RANKS])
            if rank == advised:
                tokens.append(move.advised)
                facts.append(move.as_advice)
            if move.bearings is not None:
                if landmarks is None:
                    landmarks = [*filter(self._view.landmarks.__contains__, facts)]
                tokens += chain.from_iterable(map(move.bearings.__getitem__, landmarks))
            for field, holders in move.things:
                if holders:
                    present = present or set(facts)
                    for fact in present.intersection(holders):
                        link = field, holders[fact]
                        tokens.append(self._links.get(link) or self._link(link))
        return facts, tokens, starts

    def _question(self, question: str) -> int:
        bare = re.sub(r"\d+", "", question)
        token = self._view.vocabulary.flag(f"seat {self._view.seat}", f"asked {bare}")
        if len(self._questions) < MOST_REMEMBERED:
            self._questions[question] = token
        return token

    def _link(self, link: tuple[str, str]) -> int:
        """The move names a thing that is also at this place of the view: a square with a zombie."""
        token = self._links[link] = self._moves.vocabulary.flag(" is at ".join(link))
        return token

    def _describe(self, move: Event) -> _Move:
        if len(self._known) > 5 * MOST_REMEMBERED:
            self._known.clear()
        kind, name, flag = kind_of(move), move_name(move), self._moves.vocabulary.flag
        fields = zip(move.__struct_fields__, astuple(move), strict=True)
        things = [
            (field + "[]" * (thing is not value), thing)
            for field, value in fields
            for thing in (
                value[:MOST_RANKS] if type(value) is tuple and not is_square(value) else [value]
            )
            if is_thing(thing)
        ]
        # What is learned of a card or a square with one kind of move carries over to the others.
        shared = [flag(f"any {field}={thing}") for field, thing in things if "[]" not in field]
        if kind not in self._ranks:
            self._ranks[kind] = [
                flag(f"rank {n}", f"{kind} rank {n}") for n in range(MOST_RANKS + 1)
            ]
        squares = [(f"{kind}.{field}", thing) for field, thing in things if type(thing) is not str]
        found = self._known[move] = _Move(
            (*self._moves.root(kind, 7).fresh(move), *shared),
            tuple((f"{kind}.{field}", self._view.holders[thing]) for field, thing in things),
            self._bearings(*squares[-1]) if squares else None,
            flag("advised", f"advised {name}"),
            self._view.vocabulary.flag(f"advice {kind}", f"advice is {name}"),
            self._ranks[kind],
        )
        return found


class Encoder:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.views, self.moves = Vocabulary(), Vocabulary()
        self.lock = threading.Lock()
        self.seat: Callable[[int], SeatEncoder] = cache(
            partial(SeatEncoder, layout, self.views, self.moves)
        )


@lru_cache(maxsize=8)
def _encoder(layout: bytes) -> Encoder:
    return Encoder(msgspec.json.decode(layout, type=Layout))


def encoder_for(layout: Layout) -> Encoder:
    """Bots with one layout share an encoder, and so all that it remembers."""
    return _encoder(msgspec.json.encode(layout))
