"""What lies where on a free table, and who knows it."""

from collections.abc import Iterator
from random import Random
from typing import Literal

from msgspec.structs import replace

from takeback.core.contract.prompts import TABLE, Frozen
from takeback.core.free import options
from takeback.core.free.events import Shown
from takeback.core.free.options import Stocked, TableRules
from takeback.core.sheets.tabs import UNKNOWN
from takeback.events.errors import Refused

EVERYBODY = -1
MOST_CARDS = 20_000


class Copy(Frozen, frozen=True, order=True):
    deck: str
    """Anybody can tell this from its back."""
    card: str
    number: int = 0
    known: int = 0
    """A bit for each seat that knows which card it is."""
    face_down: bool = False
    turned: bool = False
    counters: int = 0

    def is_known_to(self, seat: int) -> bool:
        return bool(self.known >> seat & 1)


class Place(Frozen, frozen=True):
    name: str
    """As events have it: the title, and the owner's seat."""
    kind: Literal["deck", "discards", "hand", "zone"]
    title: str
    owner: int = TABLE
    cards: tuple[Copy, ...] = ()
    """The top one is last. In a deck, they lie on the shuffled ones."""
    shuffled: tuple[Copy, ...] = ()
    """They have no order until they are drawn."""
    under: tuple[Copy, ...] = ()

    @property
    def size(self) -> int:
        return len(self.cards) + len(self.shuffled) + len(self.under)


class Dealing(Frozen, frozen=True):
    """One card that is about to move. If the target is the source, it is only looked at."""

    seat: int
    source: str
    target: str
    face_down: bool = False


class State(Frozen, frozen=True):
    stock: tuple[Stocked, ...]
    places: tuple[Place, ...]
    counts: tuple[tuple[str, tuple[int, ...]], ...]
    players: int
    round: int = 0
    turn: int = 1
    acting: int = 1
    numbered: int = 0
    dealing: tuple[Dealing, ...] = ()
    showing: Shown | None = None
    searching: tuple[int, str] | None = None
    roller: int = TABLE
    dice: tuple[int, ...] = ()
    faces: tuple[int, ...] = ()
    result: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    uses: tuple[tuple[str, int, str], ...] = ()
    """Each time that a card was `drawn` or `played`: which of the two, by which seat, and the card."""

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    def __getitem__(self, name: str) -> Place:
        return next(place for place in self.places if place.name == name)

    def of_kind(self, kind: str, *owners: int) -> list[Place]:
        """Those of the first owner come first."""
        return [p for owner in owners for p in self.places if (p.kind, p.owner) == (kind, owner)]

    def hand(self, seat: int) -> Place:
        return self.of_kind("hand", seat)[0]

    def discards_of(self, deck: Place) -> Place:
        return self.places[self.places.index(deck) + 1]

    def locate(self, number: int) -> tuple[Place, Copy] | None:
        found = ((p, copy) for p in self.places for copy in p.cards if copy.number == number)
        return next(found, None)

    def with_places(self, *changed: Place) -> "State":
        new = {place.name: place for place in changed}
        return replace(self, places=tuple(new.get(place.name, place) for place in self.places))


def _place(kind: Literal["deck", "discards", "hand", "zone"], title: str, owner: int) -> Place:
    return Place(f"{title} {owner}" if owner else title, kind, title, owner)


def deck_and_discards(deck: str, owner: int) -> tuple[Place, Place]:
    return _place("deck", deck_title(deck), owner), _place("discards", f"{deck} discards", owner)


def deck_title(deck: str) -> str:
    return deck if "deck" in deck.casefold().split() else f"{deck} deck"


def setup(rules: TableRules, players: int) -> State:
    stock, seats = options.opening_stock(rules, players), range(1, players + 1)
    decks = list(dict.fromkeys(each.deck for each in stock))
    own = options.decks_named(rules.own_decks, decks)
    if sum(n * (players if deck in own else 1) for _, deck, n in stock) > MOST_CARDS:
        raise Refused(f"A table holds up to {MOST_CARDS:,} cards, and this sheet has more.")
    places = []
    for deck in decks:
        cards = sorted(Copy(deck, c) for c, home, n in stock if home == deck for _ in range(n))
        for owner in seats if deck in own else [TABLE]:
            pile, discards = deck_and_discards(deck, owner)
            places += [replace(pile, shuffled=tuple(cards)), discards]
    shared = options.items_of("shared zones", rules.shared_zones)
    places += [_place("zone", title, TABLE) for title in shared]
    for seat in seats:
        places += [_place("zone", t, seat) for t in options.items_of("own zones", rules.own_zones)]
        places.append(_place("hand", "hand", seat))
    options.refuse_twins([place.name for place in places], "places")
    if not any(place.kind == "zone" for place in places):
        raise Refused("Cards need a place to be played to. Name a shared zone or an own zone.")
    counts = tuple((name, (n,) * players) for name, n in options.counts_of(rules.counts).items())
    dealing = _opening_deal(rules, [*own, *(d for d in decks if d not in own)], own, shared, seats)
    return State(stock, tuple(places), counts, players, dealing=tuple(dealing))


def _opening_deal(
    rules: TableRules, decks: list[str], own: list[str], zones: list[str], seats: range
) -> Iterator[Dealing]:
    for deck, count in options.dealt_by("deal", rules.deal, decks):
        for seat in [*seats] * count:
            pile, _ = deck_and_discards(deck, seat * (deck in own))
            yield Dealing(TABLE, pile.name, _place("hand", "hand", seat).name)
    shared = [deck for deck in decks if deck not in own]
    if rules.lay_out.strip() and not (zones and shared):
        raise Refused("lay out needs a shared deck and a shared zone.")
    for deck, count in options.dealt_by("lay out", rules.lay_out, shared):
        yield from [Dealing(TABLE, deck_title(deck), zones[0])] * count


def view(rules: TableRules, state: State, seat: int) -> State:
    def as_seen(place: Place, copies: tuple[Copy, ...]) -> tuple[Copy, ...]:
        if state.searching == (seat, place.name) or (place.kind, place.owner) == ("hand", seat):
            return copies
        if place.kind == "hand":  # Their order and numbers would let a card be followed.
            return tuple(sorted(Copy(copy.deck, UNKNOWN) for copy in copies))
        return tuple(c if c.is_known_to(seat) else replace(c, card=UNKNOWN) for c in copies)

    places = tuple(
        replace(
            p, cards=as_seen(p, p.cards), shuffled=as_seen(p, p.shuffled), under=as_seen(p, p.under)
        )
        for p in state.places
    )
    return replace(state, places=places, uses=(), showing=None)


def imagine(rules: TableRules, seen: State, seat: int, rng: Random) -> State:
    """Each unknown card becomes one of its deck. Without rules there is no more to go on."""
    decks = {deck: [s.card for s in seen.stock if s.deck == deck] for _, deck, _ in seen.stock}

    def filled(copies: tuple[Copy, ...]) -> tuple[Copy, ...]:
        return tuple(
            replace(c, card=rng.choice(decks[c.deck])) if c.card == UNKNOWN else c for c in copies
        )

    places = (
        replace(p, cards=filled(p.cards), shuffled=filled(p.shuffled), under=filled(p.under))
        for p in seen.places
    )
    return replace(seen, places=tuple(places))
