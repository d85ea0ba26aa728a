"""A free table's moves and log, in words."""

from takeback.core.contract.prompts import TABLE, Event, Label, Names
from takeback.core.free import events as e
from takeback.core.free.options import TableRules
from takeback.core.free.state import Place, State
from takeback.core.sheets.tabs import UNKNOWN
from takeback.core.text.grammar import join_with_and, plural


def card_called(card: str) -> str:
    return "a card" if card == UNKNOWN else card


def place_called(place: Place, names: Names, reader: int = TABLE) -> str:
    if not place.owner:
        return f"the {place.title}"
    return (
        f"your {place.title}" if place.owner == reader else f"{names[place.owner]}'s {place.title}"
    )


def piece_of(place: Place, card: str = "", number: int = 0) -> str:
    """The id by which a move names a card that is drawn, or a whole pile."""
    if place.kind == "hand":
        return f"hand: {card}"
    return f"card {number}" if place.kind == "zone" else f"pile: {place.name}"


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def label(rules: TableRules, view: State, move: Event, names: Names) -> Label | None:
    match move:
        case e.OnCard(seat, card, number) if found := view.locate(number):
            text, key, is_main = _on_card(view, found[0], move, names)
            pieces = [piece_of(found[0], card, number)]
            if isinstance(move, e.Pass):
                pieces.append(f"seat {view[move.target].owner}")
            where = place_called(found[0], names, seat) * (found[0].kind == "zone" and is_main)
            return Label(text, where, pieces=pieces, key=key, minor=not is_main)
        case e.Draw(seat, source):
            said = f"Draw from {place_called(view[source], names, seat)}"
            first = next(deck for deck in view.of_kind("deck", seat, TABLE) if deck.size)
            key, pieces = "g" * (source == first.name), [piece_of(view[source])]
            return Label(said, f"{view[source].size} left", pieces=pieces, key=key)
        case e.Deal(seat, source, target):
            said = f"Turn a card up in {place_called(view[target], names, seat)}"
            return Label(said, pieces=[piece_of(view[source])], key="z turn up", minor=True)
        case e.Shuffle(seat, deck, with_discards):
            said = (
                "Shuffle "
                + "the discards into " * with_discards
                + place_called(view[deck], names, seat)
            )
            is_main = with_discards and not view[deck].size
            key = "y with discards" if with_discards else "S shuffle"
            return Label(said, pieces=[piece_of(view[deck])], key=key, minor=not is_main)
        case e.Count(name=name, by=by):
            key = {1: "k up", -1: "j down"}.get(by, "")
            return Label(f"{_signed(by)} {name}", pieces=[f"count: {name}"], key=key, minor=by != 1)
        case e.Find(card=card):
            return Label(
                f"Take {card}" if card else "Take nothing", pieces=[f"found: {card}"] * bool(card)
            )
        case e.Roll(dice=dice):
            return Label(f"Roll {dice}", key="R")
        case e.EndTurn():
            return Label("End the turn", key="e")
        case e.GiveWay(to=to):
            return Label(f"Back to {names[to]}", key="e")
    return None


def _on_card(view: State, place: Place, move: e.OnCard, names: Names) -> tuple[str, str, bool]:
    """The move's text and key, and whether it is what is usually done with that card."""
    card, seat = card_called(move.card), move.seat
    to = place_called(view[move.target], names, seat) if isinstance(move, e.Move) else ""
    match move:
        case e.Play(face_down=True):
            return f"Play {card} face down", "z face down", False
        case e.Play(target=target):
            is_usual = target == view.of_kind("zone", seat, TABLE)[0].name
            return f"Play {card}" + f" to {to}" * (not is_usual), "", is_usual
        case e.Discard():
            return f"Discard {card}", "x discard", False
        case e.Pass(target=target):
            return f"Pass {card} to {names[view[target].owner]}", "", False
        case e.Take():
            said = f"Take {card}" + " from the discards" * (place.kind == "discards")
            return said, "", place.kind == "discards" or not place.owner
        case e.Move():
            return f"Put {card} in {to}", "", False
        case e.Flip():
            return f"Flip {card}", "z flip", False
        case e.Peek():
            return "Look at it", "", False
        case e.Mark(by=by):
            return f"{_signed(by)} counter on {card}", "k counter" if by > 0 else "j off", False
    return f"Turn {card}", "y turn", bool(place.owner)


def describe(rules: TableRules, view: State, event: Event, names: Names) -> str | None:
    if not isinstance(event, e.Act):
        return None
    match event:
        case e.Drawn():
            return _drawn(view, event, names)
        case e.Shown(cards=cards):
            said = f"; that is {join_with_and(cards)}" if cards else "; it is empty"
            return said * (UNKNOWN not in cards)
        case e.Rolled(face=face):
            is_last = 0 < len(view.faces) == len(view.dice) - 1
            return f"; {face}" + f", which makes {sum(view.faces) + face}" * is_last
        case e.Restock(changes=changes):
            said = join_with_and(f"{_signed(more)} {card}" for card, _, more in changes)
            return f"The sheet has changed the decks: {said}" * bool(changes)
    return f"{names[event.seat]} {_did(view, event, names)}"


def _drawn(view: State, event: e.Drawn, names: Names) -> str:
    target = view[event.target]
    if not view.round:
        return "" if view.numbered else "The cards are dealt"
    is_another = target.kind == "hand" and target.owner != event.seat
    return (
        ""
        if event.card == UNKNOWN
        else f"; {event.card}" + f" for {names[target.owner]}" * is_another
    )


def _did(view: State, event: e.Act, names: Names) -> str:
    def at(name: str) -> str:
        place = view[name]
        return f"their {place.title}" if place.owner == event.seat else place_called(place, names)

    if isinstance(event, e.OnCard):
        card, found = card_called(event.card), view.locate(event.number)
        lies = found and found[0].kind != "hand" and found[0].name
        whence = f" from {at(lies)}" if lies else ""
        where = f" in {at(lies)}" if lies else ""
    match event:
        case e.Play(target=target, face_down=face_down):
            is_usual = target == view.of_kind("zone", event.seat, TABLE)[0].name
            return f"plays {card}" + " face down" * face_down + f" to {at(target)}" * (not is_usual)
        case e.Discard():
            return f"discards {card}{whence}"
        case e.Take():
            return f"takes {card}{whence}"
        case e.Pass(target=target):
            return f"passes {card} to {names[view[target].owner]}"
        case e.Move(target=target, face_down=face_down, under=under):
            kind = view[target].kind
            way = ("under" if under else "on") if kind == "deck" else "in"
            return f"puts {card}{whence} {way} {at(target)}" + ", face down" * (
                face_down and kind == "zone"
            )
        case e.Flip():
            return f"flips {card}{where} face {'up' if found and found[1].face_down else 'down'}"
        case e.Turn():
            return f"{'straightens' if found and found[1].turned else 'turns'} {card}{where}"
        case e.Peek():
            return f"looks at a card{where}"
        case e.Mark(by=by):
            return f"puts a counter on {card}" if by > 0 else f"takes a counter off {card}"
        case e.Draw(source=source):
            return f"draws from {at(source)}"
        case e.Deal(_, source, target, count, face_down):
            cards = plural(min(count, view[source].size), "card") + " face down" * face_down
            return f"deals {cards} from {at(source)} to {at(target) if target else 'every hand'}"
        case e.Shuffle(_, deck, with_discards):
            return f"shuffles {'the discards into ' * with_discards}{at(deck)}"
        case e.Look(_, place, count):
            return f"looks at {f'the top {count} of ' * (view[place].kind == 'deck')}{at(place)}"
        case e.Search(deck=deck):
            return f"searches {at(deck)}"
        case e.Find(card=card):
            return f"takes {card_called(card) or 'nothing'}, and shuffles"
        case e.Count(seat, whose, name, by):
            now = dict(view.counts)[name][whose - 1] + by
            own = "their" if whose == seat else f"{names[whose]}'s"
            return f"changes {own} {name} by {_signed(by)}, to {now}"
        case e.Roll(dice=dice):
            return f"rolls {dice}"
        case e.GiveWay(to=to):
            return f"lets {names[to]} {'go on' if to == view.turn else 'act'}"
        case e.EndTurn(seat, to):
            return (
                "ends the turn"
                if to == seat % view.players + 1
                else f"gives the turn to {names[to]}"
            )
    return "ends the game"
