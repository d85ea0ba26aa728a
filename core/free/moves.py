"""What a free table asks for next. The usual acts are listed, and the rest are forms."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from takeback.core.contract.prompts import (
    TABLE,
    Choose,
    Event,
    Happen,
    Over,
    Prompt,
    draw,
    lazy,
    roll,
)
from takeback.core.free import events as e
from takeback.core.free.forms import FORMS, OF_THE_TURN
from takeback.core.free.options import TableRules
from takeback.core.free.reducer import next_copies
from takeback.core.free.state import Copy, Place, State, deck_title
from takeback.core.sheets.tabs import UNKNOWN

ENDING = "finished"


def prompt(rules: TableRules, state: State) -> Prompt:
    if state.result:
        return Over(ENDING, *state.result)
    if state.showing:
        return Happen(state.showing)
    if state.dealing:
        seat, source, target = (getattr(state.dealing[0], n) for n in ("seat", "source", "target"))
        names = [copy.card for copy in next_copies(state)]
        make = partial(e.Drawn, seat, source=source, target=target)
        if len(names) == 1:
            return Happen(make(names[0]))
        drawer = state[target].owner if state[target].kind == "hand" else seat
        chance = draw(source, make, names, f"Which card comes from {source}?", drawer)
        return replace(chance, blind=state.dealing[0].face_down or state[target].kind == "deck")
    if len(state.faces) < len(state.dice):
        sides = state.dice[len(state.faces)]
        return roll(
            "dice", partial(e.Rolled, state.roller), sides, 1, f"Roll a d{sides}", state.roller
        )
    if state.searching:
        seat, deck = state.searching
        cards = dict.fromkeys([*(copy.card for copy in state[deck].shuffled), ""])
        return Choose(
            seat, [e.Find(seat, card) for card in cards], "Which card do you take?", secret=True
        )
    others = [
        Choose(
            seat,
            lazy(_moves, rules, state, seat),
            "You may act out of turn",
            forms=FORMS,
            optional=True,
        )
        for seat in state.seats
        if seat != state.acting
    ]
    question = "" if state.acting == state.turn else "Out of turn"
    moves = lazy(_moves, rules, state, state.acting)
    return Choose(state.acting, moves, question, forms=[*FORMS, *OF_THE_TURN], at_once=others)


def _moves(rules: TableRules, state: State, seat: int) -> Iterator[Event]:
    rivals = [*state.seats[seat:], *state.seats[: seat - 1]]
    zones = state.of_kind("zone", seat, TABLE)
    for copy in {copy.card: copy for copy in sorted(state.hand(seat).cards)}.values():
        card = seat, copy.card, copy.number
        yield from (e.Play(*card, zone.name) for zone in zones)
        yield e.Play(*card, zones[0].name, face_down=True)
        yield e.Discard(*card, _discards_for(state, copy, seat).name)
        yield from (e.Pass(*card, state.hand(rival).name) for rival in rivals)
    for deck in state.of_kind("deck", seat, TABLE):
        discards = state.discards_of(deck)
        if deck.size:
            yield e.Draw(seat, deck.name)
            yield e.Deal(seat, deck.name, state.of_kind("zone", deck.owner, seat, TABLE)[0].name)
            yield e.Shuffle(seat, deck.name)
        for top in discards.cards[-1:]:
            yield e.Shuffle(seat, deck.name, with_discards=True)
            yield e.Take(seat, top.card, top.number, state.hand(seat).name)
    if seat == state.acting:
        is_on_turn = seat == state.turn
        yield (
            e.EndTurn(seat, seat % state.players + 1) if is_on_turn else e.GiveWay(seat, state.turn)
        )
    yield from [e.Roll(seat, rules.roll)] * bool(rules.roll.strip())
    yield from (e.Count(seat, seat, name, by) for name, _ in state.counts for by in (1, -1, 5, -5))
    for zone in state.of_kind("zone", seat, TABLE, *rivals):
        for copy in zone.cards:
            yield from _on_table(state, seat, zone, copy)


def _on_table(state: State, seat: int, zone: Place, copy: Copy) -> Iterator[Event]:
    card = seat, copy.card if copy.is_known_to(seat) else UNKNOWN, copy.number
    take, turn = e.Take(*card, state.hand(seat).name), e.Turn(*card)
    yield from (turn, take) if zone.owner else (take, turn)
    yield e.Discard(*card, _discards_for(state, copy, zone.owner).name)
    yield e.Flip(*card)
    yield from [e.Peek(*card)] * (not copy.is_known_to(seat))
    yield from (e.Mark(*card, by) for by in (1, -1) if copy.counters + by >= 0)
    own = (
        []
        if zone.owner
        else [*state.of_kind("zone", seat)[:1], *state.of_kind("discards", seat)[:1]]
    )
    yield from (e.Put(*card, place.name, copy.face_down) for place in own)


def _discards_for(state: State, copy: Copy, owner: int) -> Place:
    """Those of its own deck. But a player who has a deck discards to that, as in a deck-builder."""
    decks = state.of_kind("deck", owner) or state.of_kind("deck", TABLE, *state.seats)
    home = (deck for deck in decks if deck.title == deck_title(copy.deck))
    return state.discards_of(next(home, decks[0]))
