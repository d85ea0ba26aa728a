"""The log: an event with all that it set off, as one seat saw it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from takeback.core.contract.defaults import seat_mark
from takeback.core.contract.prompts import ALL_SEEING, TABLE
from takeback.core.kit import news
from takeback.core.kit.news import BOTTOM, FACE_DOWN, TOP
from takeback.core.kit.parts import Owned
from takeback.core.kit.prices import amount
from takeback.core.kit.zones import Hand, Pile, Row
from takeback.core.text.grammar import join_with_and, plural, words

LISTED = 6
"""More cards than this are only counted."""


def sentence(told: Sequence[Any], viewer: int, players: int) -> str:
    """Names are still marks, such as `{seat 1}`."""
    teller = _Teller(told, viewer, players)
    first = told[0] if told else None
    parts = list(teller.parts())
    text = "; ".join(filter(None, parts))
    continues = (type(first) in (news.Drawn, news.Cast) and first.done) or (  # type: ignore[union-attr]
        type(first) is news.Answered
        and first.follows
        and first.seat != viewer
        and viewer != ALL_SEEING
    )
    return f"; {text}" if continues and text else text[:1].upper() + text[1:]


def watched(told: Sequence[Any], viewer: int) -> list[str]:
    """The cards that the viewer saw move or shown, by the move that the news starts with."""
    own = takewhile(lambda each: type(each) is not news.Answered, told[1:])
    moved = (each for each in own if isinstance(each, news.Moved | news.Shown))
    return [card for each in moved if each.watchers >> viewer & 1 for card in each.cards]


class _Teller:
    def __init__(self, told: Sequence[Any], viewer: int, players: int) -> None:
        self.told, self.viewer, self.players = told, viewer, players
        self.bit = -1 if viewer == ALL_SEEING else 1 << viewer
        self.actor = TABLE
        self.named: list[Any] = []
        """What the move has said already. None stands for something that it kept secret."""
        self.changes = Counter[tuple[str, int, str]]()

    def sees(self, watchers: int) -> bool:
        return self.viewer == ALL_SEEING or bool(watchers & self.bit)

    def parts(self) -> Iterator[str]:
        for each in _gathered(self.told):
            if isinstance(each, news.Counted):
                self.changes[each.name, each.seat, each.card] += each.change * self.sees(
                    each.watchers
                )  # type: ignore[assignment]
            elif isinstance(each, news.Answered):
                yield from self._changes(of_seats_only=True)
                yield self._answered(each)
            elif isinstance(each, news.Moved):
                yield self._moved(each)
            else:
                yield self._other(each)
        yield from self._changes()

    def _answered(self, move: news.Answered) -> str:
        who, self.actor = seat_mark(move.seat), move.seat
        if move.is_sealed:
            if self.viewer in (ALL_SEEING, move.seat):
                return f"{who} has chosen: {move.order}"
            return f"so has {who}" if move.follows else f"{who} has chosen"
        at = next(n for n, each in enumerate(self.told) if each is move)
        seen = self.sees(move.watchers) or (
            move.named and all(each in watched(self.told[at:], self.viewer) for each in move.named)
        )
        self.named = list(move.named) if seen else [None] * len(move.named)
        order = move.order if seen else move.vague
        if move.question:
            return f"{who} · {move.question}{':' * (move.question[-1:] not in '?:')} {order}"
        return f"{who} {_third_person(order)}"

    def _moved(self, moved: news.Moved) -> str:
        cards, source, target, named = moved.cards, moved.source, moved.target, self.named
        is_in_play = (
            source.seat and isinstance(source.thing, Row) and isinstance(target.thing, Pile)
        )
        if len(cards) == 1 and (cards[0] in named or None in named) and not is_in_play:
            named.remove(cards[0] if cards[0] in named else None)
            return ""
        is_open, from_open = (zone.thing._seen_by == "everybody" for zone in (target, source))
        what = self._cards(cards, moved.watchers)
        if target.thing._quiet or (isinstance(target.thing, Pile) and from_open and cards[1:]):
            return ""
        if isinstance(source.thing, Hand) and source.seat and is_open:
            self.actor = self.actor or source.seat
            verb = "discards" if isinstance(target.thing, Pile) else "lays"
            return (
                f"{seat_mark(source.seat)} {verb} {what}{' face down' * (moved.how == FACE_DOWN)}"
            )
        where = {TOP: "on top of", BOTTOM: "under", FACE_DOWN: "face down to"}.get(moved.how, "to")
        return f"{what} {'go' if cards[1:] else 'goes'} {where} {self._zone(target)}"

    def _other(self, each: Any) -> str:
        match each:
            case news.Drawn():
                return self._drawn(each)
            case news.Cast():
                face, about = str(each.face) * self.sees(each.watchers), each.dice
                who = seat_mark(about.seat) if about.seat else "The table"
                head = f"{who} rolls {plural(each.count, 'die', 'dice')}"
                return face if each.done else f"{head}: {face}" if face else head
            case news.Uncovered() if self.sees(each.watchers):
                return f"{self._zone(each.dice, TABLE)} show {', '.join(map(str, each.faces))}"
            case news.LookedAt():
                self.actor, card = each.seat, f": {each.card}" * self.sees(1 << each.seat)
                return f"{seat_mark(each.seat)} looks at the top of {self._zone(each.deck)}{card}"
            case news.Shown():
                return self._shown(each)
            case news.Shuffled():
                return f"{self._zone(each.deck)} is shuffled anew"
            case news.Made() if each.cards and not each.zone.thing._quiet:
                verb = "come" if each.cards[1:] else "comes"
                return f"{self._cards(each.cards, -1)} {verb} to {self._zone(each.zone)}"
            case news.Destroyed():
                return f"{each.card} leaves the game"
            case news.Flipped():
                return f"{each.card} is turned face {'up' if each.is_up else 'down'}"
            case news.Said() if each.unless_named is None or each.unless_named not in self.named:
                return each.text if self.sees(each.watchers) else each.otherwise
        return ""

    def _drawn(self, drawn: news.Drawn) -> str:
        """A run of draws is one line of the log."""
        card, source, target = drawn.card * self.sees(drawn.watchers), drawn.source, drawn.target
        self.actor = target.seat
        if drawn.done:
            return card
        what = card or "a card" if drawn.count == 1 else f"{drawn.count} cards"
        if target.seat:
            text = f"{seat_mark(target.seat)} draws {what}"
            if source.name != "deck" or source.seat not in (0, target.seat):
                text += f" from {self._zone(source)}"
        else:
            text = f"The {words(target.name)} gets {what}"
        return f"{text}: {card}" if drawn.count > 1 and card else text

    def _shown(self, shown: news.Shown) -> str:
        to_all = shown.watchers == (2 << self.players) - 1
        is_said = len(shown.cards) == 1 and shown.cards[0] in self.named and to_all
        seats = range(1, self.players + 1)
        others = [seat_mark(s) for s in seats if (shown.watchers & ~shown.knew) >> s & 1]
        whom = "everybody" if to_all else join_with_and(others)
        if is_said or not (whom and self.sees(shown.watchers | shown.knew)):
            return ""
        who = seat_mark(shown.zone.seat) if shown.zone.seat else self._zone(shown.zone)
        return f"{who} shows {counted(shown.cards) or 'no card'} to {whom}"

    def _changes(self, of_seats_only: bool = False) -> Iterator[str]:
        """What the table's own counts come to is told once, at the end."""
        changes = self.changes
        holders = dict.fromkeys(
            key[1:] for key, by in changes.items() if by and (key[1] or not of_seats_only)
        )
        for seat, card in holders:
            amounts = (
                amount(by, key[0], True)
                for key, by in changes.items()
                if by and key[1:] == (seat, card)
            )
            whose = (
                f"{seat_mark(seat)}'s " * bool(seat) + f"{card} "
                if card
                else f"{seat_mark(seat)} " * (seat not in (self.actor, TABLE))
            )
            yield whose + ", ".join(amounts).replace("-", "−")
        for key in [key for key in changes if key[1:] in holders]:
            del changes[key]

    def _zone(self, zone: Owned, actor: int | None = None) -> str:
        is_own = zone.seat == (self.actor if actor is None else actor)
        whose = "the" if not zone.seat else "their" if is_own else f"{seat_mark(zone.seat)}'s"
        return f"{whose} {words(zone.name)}"

    def _cards(self, cards: Sequence[str], watchers: int) -> str:
        if self.sees(watchers) and len({*cards}) <= LISTED:
            return counted(cards) or "no card"
        return "a card" if len(cards) == 1 else plural(len(cards), "card")


def _gathered(told: Sequence[Any]) -> list[Any]:
    """Cards that go to one zone one after the other, as one piece of news."""
    found: list[Any] = []
    for each in told:
        at = next((n for n in reversed(range(len(found))) if type(found[n]) is not news.Counted), 0)
        last = found[at] if found else None
        if (
            isinstance(each, news.Moved)
            and isinstance(last, news.Moved)
            and (each.target, each.watchers, each.how) == (last.target, last.watchers, last.how)
            and (
                each.source == last.source
                or each.source.thing._seen_by == last.source.thing._seen_by == "everybody"
            )
        ):
            found[at] = replace(each, cards=last.cards + each.cards)
        else:
            found.append(each)
    return found


def counted(cards: Iterable[str]) -> str:
    """'Penny ×3, Thug'."""
    return ", ".join(
        f"{name} ×{n}" if n > 1 else name for name, n in Counter(map(str, cards)).items()
    )


def _third_person(order: str) -> str:
    """'Buy Thug' as 'buys Thug'."""
    verb, space, rest = order.partition(" ")
    verb = verb.lower()
    if verb == "done":
        verb = "is done"
    elif verb in ("have", "be", "do"):
        verb = {"have": "has", "be": "is", "do": "does"}[verb]
    elif verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        verb += "es"
    else:
        verb = verb[:-1] + "ies" if verb[-1:] == "y" and verb[-2:-1] not in "aeiou" else verb + "s"
    return verb + (space + rest).replace(" your ", " their ")
