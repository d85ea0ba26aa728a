"""What each event does to a free table, and how much of it a seat sees."""

from msgspec.structs import replace

from takeback.core.contract.prompts import TABLE, Event, put
from takeback.core.free import events as e
from takeback.core.free.options import Stocked, TableRules, dice_of
from takeback.core.free.state import (
    EVERYBODY,
    Copy,
    Dealing,
    Place,
    State,
    deck_and_discards,
    deck_title,
)
from takeback.core.sheets.tabs import UNKNOWN


def reduce(rules: TableRules, state: State, event: Event) -> State:
    return settled(_after(state, event))


def settled(state: State) -> State:
    """Dealing from a place stops when it is empty."""
    while state.dealing and not can_give(state, state.dealing[0]):
        state = replace(state, dealing=state.dealing[1:])
    return state if state.round or state.dealing else replace(state, round=1)


def can_give(state: State, dealing: Dealing) -> bool:
    place = state[dealing.source]
    return bool(place.shuffled or place.under if dealing.target == place.name else place.size)


def next_copies(state: State) -> tuple[Copy, ...]:
    """Those of which one is dealt next."""
    dealing = state.dealing[0]
    place = state[dealing.source]
    if place.kind == "hand":
        return tuple(sorted(place.cards))
    on_top = place.cards[-1:] * (dealing.target != place.name)
    return on_top or place.shuffled or place.under[-1:]


def _after(state: State, event: Event) -> State:
    match event:
        case e.OnCard():
            return _on_card(state, event)
        case e.Draw(seat, source):
            return replace(state, dealing=(Dealing(seat, source, state.hand(seat).name),))
        case e.Deal(seat, source, target, count, face_down):
            targets = [target] if target else [state.hand(each).name for each in state.seats]
            dealing = [Dealing(seat, source, to, face_down) for to in targets if to != source]
            return replace(state, dealing=tuple(dealing * count))
        case e.Drawn():
            return _drawn(state, event)
        case e.Shuffle(_, name, with_discards):
            discards = state.discards_of(state[name])
            emptied = [replace(discards, cards=())] * with_discards
            return state.with_places(
                _shuffled(state[name], *discards.cards * with_discards), *emptied
            )
        case e.Look(seat, name, count):
            return _looked(state, seat, state[name], count)
        case e.Search(seat, name):
            return replace(state.with_places(_shuffled(state[name])), searching=(seat, name))
        case e.Find(seat, card):
            assert state.searching
            deck, state = state[state.searching[1]], replace(state, searching=None)
            for copy in (copy for copy in deck.shuffled if copy.card == card):
                return _moved(state, seat, deck, copy, state.hand(seat).name)
        case e.Shown():
            return replace(state, showing=None)
        case e.Count(_, whose, name, by):
            counts = (
                (each, put(ns, whose - 1, ns[whose - 1] + by) if each == name else ns)
                for each, ns in state.counts
            )
            return replace(state, counts=tuple(counts))
        case e.Roll(seat, dice):
            return replace(state, roller=seat, dice=dice_of(dice), faces=())
        case e.Rolled(_, face):
            return replace(state, faces=(*state.faces, face))
        case e.GiveWay(_, to):
            return replace(state, acting=to)
        case e.EndTurn(_, to):
            return replace(state, turn=to, acting=to, round=state.round + (to <= state.turn))
        case e.Finish(_, winners, scores):
            return replace(state, result=(winners, scores))
        case e.Restock(_, changes):
            for change in changes:
                state = _restocked(state, Stocked(*change))
    return state


def _on_card(state: State, event: e.OnCard) -> State:
    found = state.locate(event.number)
    assert found
    (place, copy), seat = found, event.seat
    match event:
        case e.Move():
            state = _moved(state, seat, place, copy, event.target, event.face_down, event.under)
            is_open = _lies_open(state[event.target], event.face_down)
            sees = TABLE if is_open else seat if state[event.target] == state.hand(seat) else None
            is_news = event.card == UNKNOWN and sees is not None
            return (
                replace(state, showing=e.Shown(sees or TABLE, (copy.card,))) if is_news else state
            )
        case e.Flip():
            new = replace(copy, face_down=not copy.face_down, known=EVERYBODY)
        case e.Peek():
            new = replace(copy, known=copy.known | 1 << seat)
        case e.Mark(by=by):
            new = replace(copy, counters=copy.counters + by)
        case _:
            new = replace(copy, turned=not copy.turned)
    if event.card == UNKNOWN and new.is_known_to(seat):
        state = replace(state, showing=e.Shown(seat * isinstance(event, e.Peek), (copy.card,)))
    return state.with_places(replace(place, cards=put(place.cards, place.cards.index(copy), new)))


def _lies_open(place: Place, face_down: bool) -> bool:
    return place.kind == "discards" or (place.kind == "zone" and not face_down)


def _without(place: Place, copy: Copy) -> Place:
    for part in ("cards", "shuffled", "under"):
        copies = list(getattr(place, part))
        if copy in copies:
            copies.remove(copy)
            return replace(place, **{part: tuple(copies)})
    return place


def _moved(
    state: State,
    seat: int,
    source: Place,
    copy: Copy,
    name: str,
    face_down: bool = False,
    under: bool = False,
) -> State:
    state = state.with_places(_without(source, copy))
    target, number = state[name], state.numbered + 1
    known = 1 << target.owner if target.kind == "hand" else copy.known
    new = Copy(copy.deck, copy.card, number, EVERYBODY if _lies_open(target, face_down) else known)
    if target.kind == "zone":
        new = replace(new, face_down=face_down, turned=copy.turned, counters=copy.counters)
    if under and target.kind == "deck":
        target = replace(target, under=(new, *target.under))
    else:
        target = replace(target, cards=(*target.cards, new))
    uses = [("drawn", target.owner, copy.card)] * (target.kind == "hand" and source.kind == "deck")
    uses += [("played", seat, copy.card)] * (target.kind == "zone" and source.kind == "hand")
    return replace(state.with_places(target), numbered=number, uses=(*state.uses, *uses))


def _drawn(state: State, event: e.Drawn) -> State:
    dealing, source = state.dealing[0], state[event.source]
    copy = next(copy for copy in next_copies(state) if copy.card == event.card)
    state = replace(state, dealing=state.dealing[1:])
    if event.target != event.source:
        return _moved(state, dealing.seat, source, copy, event.target, dealing.face_down)
    seen = replace(copy, number=state.numbered + 1, known=copy.known | 1 << dealing.seat)
    source = replace(_without(source, copy), cards=(seen, *source.cards))
    return replace(state.with_places(source), numbered=seen.number)


def _shuffled(deck: Place, *more: Copy) -> Place:
    every = (*deck.cards, *deck.shuffled, *deck.under, *more)
    return replace(
        deck, cards=(), under=(), shuffled=tuple(sorted(Copy(c.deck, c.card) for c in every))
    )


def _looked(state: State, seat: int, place: Place, count: int) -> State:
    if place.kind == "hand":
        return replace(state, showing=e.Shown(seat, tuple(sorted(c.card for c in place.cards))))
    top = tuple(replace(copy, known=copy.known | 1 << seat) for copy in place.cards[-count:])
    return replace(
        state.with_places(replace(place, cards=(*place.cards[:-count], *top))),
        showing=e.Shown(seat, tuple(copy.card for copy in reversed(top))) if top else None,
        dealing=(Dealing(seat, place.name, place.name),) * (count - len(top)),
    )


def _restocked(state: State, change: Stocked) -> State:
    """New copies are shuffled in. Those that are no longer wanted leave the decks, but not a hand or
    the table, where somebody may be counting on them."""
    card, deck, more = change
    if not any(p.kind == "deck" and p.title == deck_title(deck) for p in state.places):
        state = replace(state, places=(*state.places, *deck_and_discards(deck, TABLE)))
    copy = Copy(deck, card)
    for place in [p for p in state.places if p.kind == "deck" and p.title == deck_title(deck)]:
        kept = max(0, place.shuffled.count(copy) + more)
        shuffled = sorted([*(c for c in place.shuffled if c != copy), *[copy] * kept])
        state = state.with_places(replace(place, shuffled=tuple(shuffled)))
    stock = {(s.card, s.deck): s.copies for s in state.stock}
    stock[card, deck] = stock.get((card, deck), 0) + more
    return replace(state, stock=tuple(Stocked(*key, n) for key, n in stock.items()))


def seen(rules: TableRules, state: State, event: Event, seat: int) -> Event:
    match event:
        case e.OnCard(number=number) if found := state.locate(number):
            place, copy = found
            target = state[event.target] if isinstance(event, e.Move) else None
            is_shown = isinstance(event, e.Flip) or (
                target and _gets_to_see(target, getattr(event, "face_down", False), seat)
            )
            is_followed = place.kind != "hand" or place.owner == seat
            card = event.card if is_shown or copy.is_known_to(seat) else UNKNOWN
            return replace(event, card=card, number=number * is_followed)
        case e.Drawn():
            copy = next(copy for copy in next_copies(state) if copy.card == event.card)
            is_looker = event.source == event.target and seat == event.seat
            is_shown = _gets_to_see(state[event.target], state.dealing[0].face_down, seat)
            return (
                event
                if is_looker or is_shown or copy.is_known_to(seat)
                else replace(event, card=UNKNOWN)
            )
        case e.Shown() if event.seat not in (TABLE, seat):
            return replace(event, cards=(UNKNOWN,) * len(event.cards))
        case e.Find() if event.card and event.seat != seat:
            return replace(event, card=UNKNOWN)
    return event


def _gets_to_see(target: Place, face_down: bool, seat: int) -> bool:
    return _lies_open(target, face_down) or (target.kind, target.owner) == ("hand", seat)
