"""Where cards lie. A zone says who sees into it, and every movement is logged with who saw it."""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, Generic, Self, overload

from typing_extensions import TypeVar

from takeback.core.kit import draws, news
from takeback.core.kit.knowledge import Place, Slot
from takeback.core.kit.news import BOTTOM, FACE_DOWN, TOP
from takeback.core.kit.parts import Owned, Part, Secret
from takeback.core.kit.pieces import Unseen
from takeback.core.sheets.cards import Card
from takeback.core.text.grammar import plural

C = TypeVar("C", bound=Card, default=Any)


class Zone(Place, Part, Generic[C]):
    """The usual movements have a short way, since most of a simulation's time goes here. `_transfer`
    is the whole rule, and the short ways do the same."""

    __slots__ = (
        "_about",
        "_cards",
        "_is_open",
        "_is_sorted",
        "_quiet",
        "_seat",
        "_slots",
        "_stored",
        "_world",
    )
    _world: Any
    _about: Owned
    _seat: int
    _is_open: bool
    _is_sorted: bool
    _cards: list[Any]
    """Where not everybody sees them, they are sorted, so that their order tells nothing."""
    _slots: int
    """Above 0 if any of its cards has, or would get, a slot of its own."""
    _seen_by = "everybody"
    _forgets = True
    """A card that comes here loses its state."""

    def __init__(self, quiet: bool = False) -> None:
        """With `quiet`, the log does not mention cards that come here, nor the screen its size."""
        self._quiet = quiet

    def _bound(self, world: Any, about: Owned) -> Self:
        zone = object.__new__(type(self))
        zone._world, zone._about, zone._quiet = world, about, self._quiet
        seat = zone._seat = about.seat
        zone._key = about.number
        zone._stored, zone._where = about.stored, about.where
        seen_by = self._seen_by
        zone._is_open = seen_by == "everybody"
        zone._is_sorted = seen_by in ("owner", "nobody")
        own = 1 << seat if seat and seen_by == "owner" else 0
        zone._watchers = world.everybody if zone._is_open else own
        zone._cards, zone._slots = [], int(seen_by == "others")
        return zone

    # Reading

    def _read(self) -> list[Any]:
        viewer = self._world.viewer
        if viewer is None or (self._watchers >> viewer & 1 and not self._slots):
            return self._cards
        return self._as_seen(viewer)

    def _as_seen(self, viewer: int) -> list[Any]:
        world = self._world
        if world.is_drawing and self._quiet and self._is_sorted:
            raise Secret(f"'{self._about.name}' is quiet.")
        if not self._is_sorted:
            return [world.as_known(card) if card._slot else card for card in self._cards]
        knowledge, kinds = world.knowledge(viewer), world.kinds
        found = [kinds[name] for name in knowledge.known(self._key)]
        if unknown := len(self._loose()) - len(found):
            found += [Unseen(world, [kinds[n] for n in knowledge.candidates(self._key)])] * unknown
        found += [world.as_known(card) for fixed in self._order() for card in fixed]
        return sorted(found, key=lambda card: (type(card) is Unseen, card))

    def __iter__(self) -> Iterator[C]:
        return iter((self._cards if self._world.viewer is None else self._read())[:])

    def __len__(self) -> int:
        return len(self._read() if self._world.is_drawing else self._cards)

    def __contains__(self, card: object) -> bool:
        return card in self._read()

    @overload
    def __getitem__(self, index: int) -> C: ...
    @overload
    def __getitem__(self, index: slice) -> list[C]: ...
    def __getitem__(self, index: Any) -> Any:
        cards = self._read()
        if isinstance(index, int) and not -len(cards) <= index < len(cards):
            raise IndexError(f"'{self._about.name}' has only {plural(len(cards), 'card')} now.")
        return cards[index]

    def count(self, card: str) -> int:
        return self._read().count(card)

    def total(self, column: str) -> Any:
        """The sum of a column over its cards."""
        viewer = self._world.viewer
        is_hidden = viewer is not None and self._is_sorted and not self._watchers >> viewer & 1
        if is_hidden and not (self._slots or self._world.is_drawing):
            kinds, cell = self._world.kinds, attrgetter(column)
            shares = self._world.knowledge(viewer).shares(self._key)
            return sum([share * sum([cell(kinds[n]) for n in names]) for share, names in shares])
        return sum(map(attrgetter(column), self._read()))

    def _loose(self) -> list[Any]:
        return [card for card in self._cards if card._slot is None] if self._slots else self._cards

    def _find(self, card: Any, doing: str) -> Any:
        """That very card; or for a name, the first that has it."""
        if getattr(card, "_zone", None) is self:
            return card
        for each in self._cards:
            if each == card:
                return each
        raise ValueError(f"'{card}' cannot be {doing}, since it is not in '{self._about.name}'.")

    # Changing

    def add(self, cards: Iterable[str]) -> list[C]:
        """Bring new cards into the game. Everybody knows which they are."""
        world = self._world
        world.check_changeable()
        made: list[Any] = world.new_pieces([cards] if isinstance(cards, str) else cards, self)
        if self._slots:
            for card in made:
                world.log.append((None, self._receive(card, ""), (card,), world.everybody))
        else:
            self._cards += made
            if self._is_sorted:
                self._cards.sort()
                world.log.append((None, self, made, world.everybody))
        if world.news is not None and world.round:
            world.news.append(news.Made(news.names(made), self._about))
        return made[:]

    def move(
        self,
        card: str,
        to: "Zone[C]",
        on_top: bool = False,
        at_bottom: bool = False,
        face_down: bool = False,
    ) -> None:
        """A card that goes into a deck is shuffled in, unless it is put on top or at the bottom."""
        world = self._world
        piece: Any = card if getattr(card, "_zone", None) is self else self._find(card, "moved")
        if to._is_open and not (world.is_careful or self._slots or face_down or piece._state):
            cards = self._cards
            at = cards.index(piece)
            while cards[at] is not piece:
                at += 1
            del cards[at]
            to._cards.append(piece)
            piece.__dict__["_zone"] = to
            if not self._is_open:
                world.log.append((self, to, (piece,), world.everybody))
            return
        how = TOP if on_top else BOTTOM if at_bottom else FACE_DOWN if face_down else ""
        if piece._slot is None:
            self._shuffle()  # Searching a deck ends what was known of its order.
        if not how:
            to._shuffle()
        self._transfer(piece, to, how, world.naming(piece))

    def move_all(self, to: "Zone[C]") -> None:
        world, cards = self._world, self._cards
        if not cards or to is self:
            return
        if world.is_careful:
            world.check_changeable()
        if self._slots or to._slots:
            self._shuffle()
            to._shuffle()
            if self._slots or to._slots:
                for card in cards[:]:
                    self._transfer(card, to)
                return
        self._cards = []
        for card in cards:
            card.__dict__["_zone"] = to
        if world.has_stateful_cards and to._forgets:
            for card in cards:
                _forget(card)
        to._cards += cards
        if to._is_sorted:
            to._cards.sort()
        watchers = self._watchers | to._watchers
        if not (self._is_open and to._is_open):
            world.log.append((self, to, cards, watchers))
        if world.news is not None:
            world.news.append(news.Moved(news.names(cards), self._about, to._about, watchers))

    def draw(self, source: "Zone[C]", count: int = 1, face_down: bool = False) -> list[C]:
        """Take cards from a deck's top, or blind from any other zone."""
        world = self._world
        if world.queued or world.over or world.is_careful:
            world.catch_up()
        return draws.draw(self, source, count, face_down)

    def draw_one(self, source: "Zone[C]") -> C | None:
        return next(iter(self.draw(source)), None)

    def fill(self, source: "Zone[C]", size: int) -> list[C]:
        """Draw until it holds so many."""
        self._world.catch_up()
        return draws.draw(self, source, size - len(self._cards), False)

    def show(self, card: str | None = None, to: Any = None) -> None:
        """Show one of its cards, or all, to some players or to everybody. They remember it, and
        the others do not learn that it was shown."""
        world = self._world
        world.check_changeable()
        cards = self._cards[:] if card is None else [self._find(card, "shown")]
        watchers = world.audience(to)
        if card is None or cards[0]._slot is None:
            self._shuffle()
        world.reveal(cards, watchers)
        if world.news is not None:
            world.news.append(news.Shown(news.names(cards), self._about, watchers, self._watchers))

    def _flip(self, card: Any) -> None:
        if not self._is_open:
            raise ValueError(
                f"Only a card in a Row or a Pile can be flipped, not in '{self._about.name}'."
            )
        world, at = self._world, self._position(card)
        watchers = self._transfer(card, self, FACE_DOWN * (card._slot is None))
        self._cards.insert(at, self._cards.pop())
        if world.news is not None:
            world.news[-1] = news.Flipped(card._key, self._about, watchers, card._slot is None)

    def _destroy(self, card: Any) -> None:
        world = self._world
        world.check_changeable()
        world.log.append((self._lift(card), None, (card,), world.everybody))
        vars(card)["_zone"] = None
        world.card_count -= 1
        if world.news is not None:
            world.news.append(news.Destroyed(card._key, self._about))

    def _transfer(self, card: Any, to: "Zone[C]", how: str = "", watchers: int = 0) -> int:
        """`watchers` know which card it is, as do those who see either place. Returns all of them."""
        world = self._world
        world.check_changeable()
        origin, place = self._lift(card), to._receive(card, how)
        watchers |= origin._watchers | place._watchers
        if isinstance(place, Slot):
            place.lookers = watchers | (origin.lookers if isinstance(origin, Slot) else 0)
        if to._forgets and to is not self:
            _forget(card)
        if origin._watchers & place._watchers != world.everybody:
            world.log.append((origin, place, (card,), watchers))
        if world.news is not None:
            seen = watchers | (origin.lookers if isinstance(origin, Slot) else 0)
            world.news.append(news.Moved((card._key,), self._about, to._about, seen, how))
        return watchers

    def _position(self, card: Any) -> int:
        return next(at for at, each in enumerate(self._cards) if each is card)

    def _lift(self, card: Any) -> Place:
        del self._cards[self._position(card)]
        slot: Slot | None = vars(card).pop("_slot", None)
        self._slots -= slot is not None
        return slot or self

    def _receive(self, card: Any, how: str) -> Place:
        vars(card)["_zone"] = self
        if self._is_sorted:
            insort(self._cards, card)
            return self
        self._cards.append(card)
        if not self._is_open:  # Only the other seats see it.
            return self._slot_for(card, self._world.everybody & ~(1 << self._seat | 1))
        return self._slot_for(card, 0) if how == FACE_DOWN else self

    def _slot_for(self, card: Any, watchers: int) -> Slot:
        if not self._world.blueprint.has_secrets:
            raise ValueError(
                "Turn cards face down in the game's own file, so that the kit can tell."
            )
        slot = vars(card)["_slot"] = Slot(self._world.new_key(), watchers, self._where)
        self._slots += 1
        return slot

    # What only a deck does

    def _next(self) -> Any:
        return None

    def _shuffle(self) -> None:
        pass

    def _refill(self) -> bool:
        return False

    def _spare_count(self) -> int:
        return 0

    def _order(self) -> Sequence[Sequence[Any]]:
        return ()


def _forget(card: Any) -> None:
    for name, field in card._state.items():
        vars(card)[name] = field.start


class Row(Zone[C]):
    """Face up and spread out, in the order in which they came: a market, a trick, a tableau."""

    __slots__ = ()
    _forgets = False


class Pile(Zone[C]):
    """Face up in a heap, as discards are. `pile[-1]` is the top card."""

    __slots__ = ()


class Hand(Zone[C]):
    """Only its owner sees these. With `facing_out`, only the other players do."""

    __slots__ = ("_seen_by",)

    def __init__(self, quiet: bool = False, facing_out: bool = False) -> None:
        super().__init__(quiet)
        self._seen_by = "others" if facing_out else "owner"


def pass_along(zones: Sequence[Zone[Any]]) -> None:
    """Each zone's cards go to the next zone, and the last one's to the first."""
    world = zones[0]._world
    world.check_changeable()
    for zone in zones:
        zone._shuffle()
    held = [zone._cards[:] for zone in zones]
    targets = [*zones[1:], zones[0]]
    if any(zone._slots for zone in zones):
        told, world.news = world.news, None
        for zone, to, cards in zip(zones, targets, held, strict=True):
            for card in cards:
                zone._transfer(card, to, FACE_DOWN * card.face_down)
        world.news = told
        return
    # They are all picked up before any is put down, so that no two hands mix.
    aloft = [Slot(world.new_key(), zone._watchers, zone._where) for zone in zones]
    for zone, slot, cards in zip(zones, aloft, held, strict=True):
        world.log += [(zone, slot, cards, zone._watchers)] * bool(cards)
    for slot, to, cards in zip(aloft, targets, held, strict=True):
        world.log += [(slot, to, cards, slot._watchers | to._watchers)] * bool(cards)
        to._cards = cards[:]
        for card in cards:
            vars(card)["_zone"] = to
