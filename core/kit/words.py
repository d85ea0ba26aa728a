"""A kit game's labels, and its log: each event with all that it set off, as one seat saw it."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from takeback.core.contract.defaults import phrase, seat_mark, value_text, with_names
from takeback.core.contract.panels import Span
from takeback.core.contract.prompts import ALL_SEEING, TABLE, Event, Label, Names
from takeback.core.kit.blueprint import Reading
from takeback.core.kit.draft import Draft
from takeback.core.kit.fields import Pawn
from takeback.core.kit.flow import scope_of
from takeback.core.kit.maps import Map
from takeback.core.kit.moves import Move, amount
from takeback.core.kit.secrets import Secrets
from takeback.core.kit.state import (
    Ask,
    Draw,
    Look,
    Looked,
    NoMove,
    Pass,
    Proceed,
    Rolled,
    Sealed,
)
from takeback.core.kit.zones import Hand, Pile, Zone
from takeback.core.sheets.cards import Card
from takeback.core.sheets.effects import filled
from takeback.core.text.grammar import join_with_and, plural, words

LISTED = 6
"""More cards than this are only counted."""


class Words:
    def __init__(self, secrets: Secrets) -> None:
        self.secrets, self.flow, self.blueprint = secrets, secrets.flow, secrets.blueprint

    def label(self, rules: Any, view: Any, event: Any, names: Names) -> Label | None:
        move = self.blueprint.move_of.get(type(event))
        if move is None:
            return Label(event.wording) if isinstance(event, Pass) else None
        with Reading(self.blueprint, rules, view) as draft:
            chosen = move.chosen(draft, event)
            scope = scope_of(draft, _question(view), event.seat) | chosen
            details = [value.face() for value in chosen.values() if isinstance(value, Card)]
            if move.pays and not any(f"{move.price} " in detail for detail in details):
                details.insert(0, f"costs {amount(move.price_in(scope), move.pays)}")
            details += (inspect.getdoc(move.method) or "").split("\n")[1:]
            text = self._wording(move, scope)
            spots = [
                (board, value) for value in chosen.values() if (board := self._map_of(move, value))
            ]
            details += [board.about(place) for board, place in spots[-1:]]
            detail = filled(" · ".join(filter(None, details)), scope)
            text, detail = with_names(text, names), with_names(detail, names)
            if not spots:
                return Label(text, detail)
            board, place = spots[-1]
            others = {
                square: Span("") for b, p in spots[:-1] if b is board and (square := b.square(p))
            }
            return Label(text, detail, board.square(place), others or None, board=board.title)

    def _map_of(self, move: Move, value: object) -> Map[Any] | None:
        maps = self.blueprint.maps
        boards = [maps[move.on]] if move.on else maps.values()
        return next((board for board in boards if board.square(value)), None)

    def _wording(self, move: Move, scope: dict[str, Any]) -> str:
        """The first line of the move's docstring, else its name and what was chosen."""
        shown = dict(scope)
        for name in move.parameters:
            board = self._map_of(move, scope[name])
            unseen = "somebody" if name in move.seats else f"a {words(name)}"
            shown[name] = (
                board.name(scope[name]) if board else unseen if scope[name] is None else scope[name]
            )
        usual = " ".join(
            [words(move.kind).capitalize(), *(f"{{{name}}}" for name in move.parameters)]
        )
        return filled((inspect.getdoc(move.method) or usual).partition("\n")[0].rstrip("."), shown)

    def narrate(self, rules: Any, state: Any, event: Any, names: Names, viewer: int) -> str:
        news: list[Any] = []
        self.flow.reduce(rules, state, event, news)
        seen = event if viewer == ALL_SEEING else self.secrets.seen(rules, state, event, viewer)
        with Reading(self.blueprint, rules, state) as draft:
            task = state.todo[-1]
            if isinstance(task, Draw):
                head, news = _drawn(draft, task, seen), news[1:]
            else:
                head = self._head(draft, state, seen)
            told = _named(seen) if isinstance(task, Ask) else []
            rest = self._consequences(draft, news, getattr(event, "seat", TABLE), viewer, told)
            text = "; ".join(filter(None, [head, *rest]))
        if isinstance(task, Draw) and task.done and text and not head:
            text = f"; {text}"
        return with_names(text[:1].upper() + text[1:], names)

    def _head(self, draft: Draft, state: Any, event: Any) -> str:
        who, task = seat_mark(getattr(event, "seat", TABLE)), state.todo[-1]
        match event:
            case Proceed():
                return ""
            case Sealed():
                return f"{who} has chosen" if not state.sealed else f"; so has {who}"
            case Rolled():
                return f"{who} rolls {event.total}"
            case Looked() if isinstance(task, Look):
                deck = _zone(draft.zones[task.deck], event.seat)
                return f"{who} looks at the top of {deck}" + f": {event.card}" * bool(event.card)
        if not isinstance(task, Ask):
            return f"{who} · {phrase(event)}" if getattr(event, "seat", TABLE) else phrase(event)
        return (
            f"{who} has chosen: {self._order(draft, event, task)}"
            if task.at_once
            else self._deed(draft, event, task)
        )

    def _order(self, draft: Draft, event: Any, task: Ask) -> str:
        move = self.blueprint.move_of.get(type(event))
        if move is None:
            return event.wording if isinstance(event, Pass) else "Have nothing to choose"
        return self._wording(move, scope_of(draft, task, event.seat) | move.chosen(draft, event))

    def _deed(self, draft: Draft, event: Any, task: Ask) -> str:
        if isinstance(event, NoMove) and task.repeat:
            return ""
        return f"{seat_mark(event.seat)} {_third_person(self._order(draft, event, task))}"

    def _consequences(
        self, draft: Draft, news: Sequence[Any], actor: int, viewer: int, told: list[Any]
    ) -> Iterator[str]:
        changes = Counter[tuple[str, int]]()
        for kind, *what in _gathered(news):
            if kind == "tokens":
                changes[what[0], what[1]] += what[2]
            elif kind == "made":
                yield from _changes(changes, actor, of_seats_only=True)
                event, task = what
                move, actor = self.blueprint.move_of.get(type(event)), event.seat
                if move and move.secret and viewer not in (ALL_SEEING, actor):
                    event = type(event)(actor, *[None] * len(move.parameters))
                told[:] = _named(event)
                yield self._deed(draft, event, task)
            elif kind == "cards":
                cards, source, target, watchers = what
                if len(cards) == 1 and (cards[0] in told or None in told):
                    told.remove(cards[0] if cards[0] in told else None)
                elif target._quiet:
                    continue
                elif isinstance(source, Hand) and source._seat and target._is_open:
                    verb = "discards" if isinstance(target, Pile) else "lays"
                    yield f"{seat_mark(source._seat)} {verb} {counted(cards)}"
                    actor = actor or source._seat
                elif not (isinstance(target, Pile) and source._is_open and len(cards) > 1):
                    verb = "goes" if len(cards) == 1 else "go"
                    yield f"{_cards(cards, watchers, viewer)} {verb} to {_zone(target, actor)}"
            elif kind == "shown":
                cards, zone, watchers = what
                is_known = viewer == ALL_SEEING or (watchers | zone._watchers) >> viewer & 1
                if is_known and not (
                    len(cards) == 1 and cards[0] in told and watchers == draft.everybody
                ):
                    others = range(1, len(draft.players) + 1)
                    to = [seat_mark(s) for s in others if (watchers & ~zone._watchers) >> s & 1]
                    whom = "everybody" if watchers == draft.everybody else join_with_and(to)
                    who = seat_mark(zone._seat) if zone._seat else _zone(zone, actor)
                    yield f"{who} shows {counted(cards) or 'no card'} to {whom}" * bool(whom)
            elif kind == "shuffled":
                yield f"{_zone(what[0], actor)} is shuffled anew"
            elif kind == "value":
                field, seat, value = what
                whose = f"{seat_mark(seat)}'s" if seat else "the"
                if not isinstance(field, Pawn):
                    if value not in (None, ()):
                        yield f"{whose} {words(field.name)}: {value_text(draft.revived(value))}".removeprefix(
                            "the "
                        )
                elif value not in told:
                    where = "off the map" if value is None else f"to {field.on.name(value)}"
                    yield f"{whose} {words(field.name)} goes {where}"
            else:
                yield what[0]
        yield from _changes(changes, actor)


def _question(state: Any) -> Ask:
    return next(task for task in reversed(state.todo) if isinstance(task, Ask))


def _named(event: Event) -> list[Any]:
    return [getattr(event, name) for name in event.__struct_fields__[1:]]


def _gathered(news: Sequence[Any]) -> list[Any]:
    """Cards that go to one zone one after the other, as one piece of news."""
    found: list[Any] = []
    for each in news:
        last = next((n for n in reversed(range(len(found))) if found[n][0] != "tokens"), None)
        if (
            last is not None
            and each[0] == found[last][0] == "cards"
            and each[3:] == found[last][3:]
            and (each[2] is found[last][2] or (each[2]._is_open and found[last][2]._is_open))
        ):
            found[last] = ("cards", found[last][1] + each[1], *each[2:])
        else:
            found.append(each)
    return found


def _changes(
    changes: Counter[tuple[str, int]], actor: int, of_seats_only: bool = False
) -> Iterator[str]:
    """What the table's own counts come to is told once, at the end."""
    seats = dict.fromkeys(s for (_, s), by in changes.items() if by and (s or not of_seats_only))
    for seat in seats:
        amounts = (amount(by, name, True) for (name, s), by in changes.items() if by and s == seat)
        yield f"{seat_mark(seat)} " * (seat not in (actor, TABLE)) + ", ".join(amounts).replace(
            "-", "−"
        )
    for key in [key for key in changes if key[1] in seats]:
        del changes[key]


def _drawn(draft: Draft, task: Draw, event: Any) -> str:
    """A run of draws is one line of the log."""
    if task.done:
        return f"; {event.card}" if event.card else ""
    source, target = draft.zones[task.source], draft.zones[task.target]
    count = min(task.count - len(target) * task.fill, len(source) + len(source._spare or ()))
    what = event.card or "a card" if count == 1 else f"{count} cards"
    if target._seat:
        text = f"{seat_mark(target._seat)} draws {what}"
        text += f" from {_zone(source, target._seat)}" * (
            source._name != "deck" or source._seat not in (0, target._seat)
        )
    else:
        text = f"The {words(target._name)} gets {what}"
    return f"{text}: {event.card}" if count > 1 and event.card else text


def _zone(zone: Zone[Any], actor: int) -> str:
    whose = (
        "the"
        if not zone._seat
        else "their"
        if zone._seat == actor
        else f"{seat_mark(zone._seat)}'s"
    )
    return f"{whose} {words(zone._name)}"


def _cards(cards: Sequence[str], watchers: int, viewer: int) -> str:
    if (viewer == ALL_SEEING or watchers >> viewer & 1) and len({*cards}) <= LISTED:
        return counted(cards) or "no card"
    return "a card" if len(cards) == 1 else plural(len(cards), "card")


def counted(cards: Iterable[str]) -> str:
    """'Penny ×3, Thug'."""
    return ", ".join(f"{name} ×{n}" if n > 1 else name for name, n in Counter(cards).items())


def _third_person(order: str) -> str:
    """'Buy Thug' as 'buys Thug'."""
    verb, space, rest = order.partition(" ")
    verb = verb.lower()
    if verb in ("have", "be"):
        verb = {"have": "has", "be": "is"}[verb]
    elif verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        verb += "es"
    else:
        verb = verb[:-1] + "ies" if verb[-1:] == "y" and verb[-2:-1] not in "aeiou" else verb + "s"
    return verb + (space + rest).replace(" your ", " their ")
