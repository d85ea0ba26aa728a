"""Where cards lie. A zone says who sees into it, and moving a card keeps each seat's knowledge."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic

from typing_extensions import TypeVar

from takeback.core.kit.draft import Draft, Part
from takeback.core.kit.state import (
    CARD_COUNT,
    MEMORY,
    MIXED,
    TOPS,
    Draw,
    Hidden,
    Look,
    Top,
    Where,
    ZoneAt,
)
from takeback.core.sheets.cards import Card
from takeback.core.sheets.tabs import UNKNOWN
from takeback.core.text.grammar import plural

C = TypeVar("C", bound=Card, default=Any)


class Zone(Part, Generic[C]):
    """Cards only ever go from one zone to another, so none can be lost."""

    _seen_by = "everybody"
    _refill = ""

    def __init__(self, quiet: bool = False) -> None:
        """With `quiet`, the log does not mention cards that come here, nor the screen its size."""
        self._quiet = quiet

    def _bind(self, draft: Draft, name: str, field: int, seat: int) -> None:
        self._draft, self._name, self._field, self._seat = draft, name, field, seat
        self._stored, self._where = ZoneAt(field, seat), (field, seat)
        self._is_open = self._seen_by == "everybody"
        own = 1 << seat if seat and self._seen_by == "owner" else 0
        self._watchers = draft.everybody if self._is_open else own
        self._spare: Zone[C] | None = None

    def _names(self) -> tuple[str, ...]:
        draft = self._draft
        if draft.incoming and self._where in draft.incoming:
            raise ValueError(
                f"The cards for '{self._name}' are drawn only after this method has ended. Go on "
                "in another one, with self.then(…)."
            )
        cards = draft.values[self._field]
        cards = cards[self._seat - 1] if self._seat else cards
        if type(cards) is Hidden:
            return (*cards.known, *[UNKNOWN] * (cards.size - len(cards.known)))
        return cards  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[C]:
        return map(self._draft.cards.__getitem__, self._names())  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self._names())

    def __contains__(self, card: object) -> bool:
        return card in self._names()

    def __getitem__(self, index: int) -> C:
        names = self._names()
        if isinstance(index, int) and not -len(names) <= index < len(names):
            raise IndexError(
                f"'{self._name}' has only {plural(len(names), 'card')} now. Draws, questions and turns "
                "happen after the running method: go on with self.then(self.method), without brackets."
            )
        return self._draft.cards[names[index]]  # type: ignore[return-value]

    def count(self, card: str) -> int:
        return self._names().count(card)

    def total(self, column: str) -> Any:
        """The sum of a column over its cards."""
        return sum([getattr(card, column) for card in self])

    def add(self, cards: Iterable[str]) -> None:
        """Put cards into the game. Only `setup` may, and everybody knows what is put where."""
        draft = self._draft
        if not draft.setting_up:
            raise ValueError(
                "New cards can be added only in setup(). Later, move them from a zone."
            )
        names = [str(card) for card in ([cards] if isinstance(cards, str) else cards)]
        if unknown := [name for name in names if name not in draft.cards]:
            raise ValueError(f"There is no card '{unknown[0]}' on any sheet.")
        self._receive(names)
        draft.values[CARD_COUNT] += len(names)

    def move(self, card: str, to: "Zone[C]", on_top: bool = False) -> None:
        """With `on_top`, into a deck, it is the next card to be drawn; else it is shuffled in."""
        draft = self._draft
        if to._is_open:
            self._give(card, to, draft.everybody)
        else:
            watchers = draft.everybody if card in draft.shown else 1 << draft.actor & ~1
            self._give(card, to, watchers, on_top)

    def move_all(self, to: "Zone[C]") -> None:
        draft, names = self._draft, self._names()
        if not names or to is self:
            return
        watchers = self._watchers | to._watchers
        draft.set(self._field, self._seat, ())
        to._receive(names)
        if draft.news is not None:
            draft.tell("cards", names, self, to, watchers)
        if draft.values[TOPS]:
            self._shuffle()
            to._shuffle()
        if watchers != draft.everybody:
            self._mix(to)
        if draft.values[MEMORY] or not (to._is_open or isinstance(to, Deck)):
            known = self._forget()
            to._remember(watchers, names)
            for seat, cards in known.items():
                to._remember(1 << seat & ~watchers, cards)

    def draw(self, source: "Zone[C]", count: int = 1) -> None:
        """Take cards from a deck's top, or blind from any other zone, once this method has ended."""
        self._draft.queued.append(Draw(source._where, self._where, count))
        self._draft.incoming.append(self._where)

    def fill(self, source: "Zone[C]", size: int) -> None:
        """Draw until it holds so many."""
        self._draft.queued.append(Draw(source._where, self._where, size, fill=True))
        self._draft.incoming.append(self._where)

    def show(self, card: str | None = None, to: Any = None) -> None:
        """Show one of its cards, or all, to some players or to everybody. They remember it, and
        the others do not learn that it was shown."""
        draft, names = self._draft, self._names()
        if card is not None and card not in names:
            raise ValueError(f"'{card}' cannot be shown, since it is not in '{self._name}'.")
        shown = names if card is None else (str(card),)
        viewers: Any = [to] if isinstance(to, Part) else to
        watchers = draft.everybody if to is None else sum({1 << player.seat for player in viewers})
        self._shuffle()
        known = self._forget()
        for seat in range(len(draft.players) + 1):
            had = known.get(seat, ())
            if watchers >> seat & 1:
                had = shown if card is None else had if card in had else (*had, *shown)
            self._remember(1 << seat, had)
        draft.tell("shown", shown, self, watchers)

    # Keeping track of who knows what

    def _give(
        self, card: str, to: "Zone[C]", watchers: int, on_top: bool = False, blind: bool = False
    ) -> None:
        """`watchers` know which card it is, as do those who see into either zone."""
        draft = self._draft
        values = draft.values
        try:
            name = shift(values, card, self._where, to._where, to._is_open)
        except ValueError:
            raise ValueError(
                f"'{card}' cannot be moved, since it is not in '{self._name}'."
            ) from None
        if to._is_open and not (values[TOPS] or values[MEMORY]) and draft.news is None:
            return
        watchers |= self._watchers | to._watchers
        if values[TOPS]:
            watchers |= self._lift(name, watchers, blind)
            if not on_top:
                to._shuffle()
        if values[MEMORY] and not self._is_open:
            for seat, known in self._forget().items():
                # Whoever did not see which card left is no longer sure of any.
                if watchers >> seat & 1:
                    at = known.index(name) if name in known else len(known)
                    self._remember(1 << seat, known[:at] + known[at + 1 :])
        if watchers != draft.everybody:
            self._mix(to)
        if on_top and isinstance(to, Deck):
            values[TOPS] += (Top(to._where, name, watchers),)
        elif watchers != to._watchers:
            to._remember(watchers, (name,))
        draft.tell("cards", (name,), self, to, watchers)

    def _receive(self, names: Iterable[str]) -> None:
        """A zone that is not open is kept sorted, so that its order tells nothing."""
        cards = (*self._draft.get(self._field, self._seat), *names)
        self._draft.set(self._field, self._seat, cards if self._is_open else tuple(sorted(cards)))

    def _lift(self, name: str, watchers: int, blind: bool) -> int:
        """Take a card off the top of a deck, and give those who knew it. Searching a deck for a
        card that was not seen on top shuffles it."""
        tops = list(self._draft.values[TOPS])
        for at in reversed(range(len(tops))):
            top = tops[at]
            if (
                top.deck == self._where
                and top.card == name
                and (blind or top.watchers >> self._draft.actor & 1)
            ):
                del tops[at]
                self._draft.values[TOPS] = tuple(tops)
                return int(top.watchers)
        self._shuffle()
        return 0

    def _shuffle(self) -> None:
        values = self._draft.values
        values[TOPS] = tuple(top for top in values[TOPS] if top.deck != self._where)

    def _forget(self) -> dict[int, tuple[str, ...]]:
        """Take what each seat knows of it out of the state."""
        values, where = self._draft.values, self._where
        known = {seat: cards for at, seat, cards in values[MEMORY] if at == where}
        if known:
            values[MEMORY] = tuple([each for each in values[MEMORY] if each[0] != where])
        return known

    def _remember(self, watchers: int, names: tuple[str, ...]) -> None:
        watchers &= ~self._watchers
        if watchers and names:
            values, where, kept = self._draft.values, self._where, []
            known = {seat: () for seat in range(watchers.bit_length()) if watchers >> seat & 1}
            for each in values[MEMORY]:
                if each[0] == where and each[1] in known:
                    known[each[1]] = each[2]
                else:
                    kept.append(each)
            kept += [(where, seat, tuple(sorted(had + names))) for seat, had in known.items()]
            values[MEMORY] = tuple(sorted(kept))

    def _mix(self, other: "Zone[C]") -> None:
        values, ours, theirs = self._draft.values, self._where, other._where
        for group in values[MIXED]:
            if ours in group and theirs in group:
                return
        apart = [group for group in values[MIXED] if ours not in group and theirs not in group]
        joined = {ours, theirs}.union(*(group for group in values[MIXED] if group not in apart))
        values[MIXED] = tuple(sorted([*apart, tuple(sorted(joined))]))


class Row(Zone[C]):
    """Face up and spread out, in the order in which they came: a market, a trick, a tableau."""


class Pile(Zone[C]):
    """Face up in a heap, as discards are. `pile[-1]` is the top card."""


class Hand(Zone[C]):
    """Only its owner sees these."""

    _seen_by = "owner"


class Deck(Zone[C]):
    """Face down. It has no order until somebody looks, or puts a card on top."""

    _seen_by = "nobody"

    def __init__(self, refill: str = "", quiet: bool = False) -> None:
        """When it has run out, the zone named `refill` is shuffled to make it anew."""
        super().__init__(quiet)
        self._refill = refill

    def look(self, player: Any, count: int = 1) -> None:
        """Once this method has ended, the player sees the top cards. They stay where they are."""
        self._draft.queued.append(Look(self._where, player.seat, count))

    @property
    def top(self) -> list[C]:
        """The cards that have been looked at or put on top, the uppermost first."""
        draft = self._draft
        tops = reversed(draft.values[TOPS])
        return [draft.cards[top.card] for top in tops if top.deck == self._where]  # type: ignore[misc]

    def shuffle(self) -> None:
        self._shuffle()


def shift(values: list[Any], card: str, source: Where, target: Where, is_open: bool) -> str:
    """Move a card among a state's values. Most of a game's time goes here, so it calls little."""
    field, seat = source
    if seat:
        each = [*values[field]]
        cards = [*each[seat - 1]]
        name: str = cards.pop(cards.index(card))
        each[seat - 1] = (*cards,)
        values[field] = (*each,)
    else:
        cards = [*values[field]]
        name = cards.pop(cards.index(card))
        values[field] = (*cards,)
    field, seat = target
    if seat:
        each = [*values[field]]
        held = each[seat - 1] + (name,)
        each[seat - 1] = held if is_open else (*sorted(held),)
        values[field] = (*each,)
    else:
        held = values[field] + (name,)
        values[field] = held if is_open else (*sorted(held),)
    return name


def pass_along(zones: list[Zone[Any]]) -> None:
    """Each zone's cards go to the next zone, and the last one's to the first."""
    held = [(zone._names(), zone._forget()) for zone in zones]
    for zone, to, (names, known) in zip(zones, [*zones[1:], zones[0]], held, strict=True):
        draft = zone._draft
        draft.set(to._field, to._seat, names)
        zone._shuffle()
        if not to._is_open:
            zone._mix(to)
            kept = {**known, zone._seat: names} if zone._watchers else known
            new = [(to._where, s, c) for s, c in kept.items() if c and not to._watchers >> s & 1]
            draft.values[MEMORY] = tuple(sorted([*draft.values[MEMORY], *new]))
