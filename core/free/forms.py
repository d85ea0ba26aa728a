"""The less usual acts, which are filled in as forms."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from takeback.core.contract.options import MAX_NUMBER
from takeback.core.contract.prompts import TABLE, Event, Field, Form, Names
from takeback.core.free import events as e
from takeback.core.free.options import MOST_DEALT, TableRules, dice_of
from takeback.core.free.state import Copy, Place, State
from takeback.core.free.wording import card_called, place_called
from takeback.core.sheets.tabs import UNKNOWN
from takeback.events.errors import Refused

Answers = Mapping[str, Any]
_GONE = "the table has changed, so that can no longer be done"
_WAYS = [("face up, or on top", 0), ("face down", 1), ("at the bottom of the deck", 2)]


def _form(
    event: type[Event],
    title: str,
    fields: Callable[[TableRules, State, int, Names], list[Field]],
    build: Callable[[State, int, Answers], Event],
    is_allowed: Callable[[State, int, Any], object],
) -> Form:
    def checked(rules: TableRules, view: State, seat: int, answers: Answers) -> Event:
        for field in fields(rules, view, seat, [""] * (view.players + 1)):
            answer = answers.get(field.name)
            if field.choices and answer not in [value for _, value in field.choices]:
                raise Refused(f"{_GONE.capitalize()}.")
            is_number = type(field.default) is int and not field.choices
            if is_number and not (type(answer) is int and field.low <= answer <= field.high):
                raise Refused(f"Give a whole number from {field.low:,} to {field.high:,}.")
        return build(view, seat, answers)

    def objection(rules: TableRules, state: State, seat: int, move: Any) -> str | None:
        return None if move.seat == seat and is_allowed(state, seat, move) else _GONE

    return Form(event, title, fields, checked, objection, lambda *_: None)


def _choice(name: str, label: str, choices: list[tuple[str, Any]], empty: str = "") -> Field:
    choices = choices or [(empty, "")]
    return Field(name, label, choices[0][1], choices)


def _places(view: State, seat: int, names: Names, *kinds: str) -> list[tuple[str, str]]:
    owners = dict.fromkeys([seat, TABLE, *view.seats])
    found = (place for kind in kinds for place in view.of_kind(kind, *owners))
    return [(place_called(place, names, seat), place.name) for place in found]


def _is(state: State, name: str, *kinds: str) -> bool:
    return any(place.name == name and place.kind in kinds for place in state.places)


def _in_reach(state: State, seat: int) -> Iterator[tuple[Place, Copy]]:
    for place in sorted(state.places, key=lambda place: place.kind != "hand"):
        if place.kind != "hand" or place.owner == seat:
            copies = (
                c for c in reversed(place.cards) if place.kind != "deck" or c.is_known_to(seat)
            )
            yield from ((place, copy) for copy in copies)


def _put_fields(rules: TableRules, view: State, seat: int, names: Names) -> list[Field]:
    cards = [
        (f"{card_called(copy.card)} ({place_called(place, names, seat)})", copy.number)
        for place, copy in _in_reach(view, seat)
    ]
    return [
        _choice("card", "Card", cards, "there is none"),
        _choice("to", "To", _places(view, seat, names, "deck", "zone", "discards", "hand")),
        _choice("way", "How", list(_WAYS)),
    ]


def _put(view: State, seat: int, answers: Answers) -> Event:
    for _, copy in (each for each in _in_reach(view, seat) if each[1].number == answers["card"]):
        return e.Put(
            seat, copy.card, copy.number, answers["to"], answers["way"] == 1, answers["way"] == 2
        )
    raise Refused("There is no card to move.")


def _may_put(state: State, seat: int, move: e.Put) -> bool:
    return _is(state, move.target, "deck", "zone", "discards", "hand") and any(
        (copy.number, copy.card if copy.is_known_to(seat) else UNKNOWN) == (move.number, move.card)
        for _, copy in _in_reach(state, seat)
    )


def _deal_fields(rules: TableRules, view: State, seat: int, names: Names) -> list[Field]:
    sources = _places(view, seat, names, "deck", "discards", "zone")
    sources += [(f"{said}, at random", name) for said, name in _places(view, seat, names, "hand")]
    mine, *others = _places(view, seat, names, "hand", "zone", "discards", "deck")
    return [
        Field("count", "Cards", 1, low=1, high=MOST_DEALT, help="It stops when there are no more."),
        _choice("from", "From", sources),
        _choice("to", "To", [mine, ("every hand", ""), *others]),
        _choice("way", "How", list(_WAYS[:2])),
    ]


def _may_deal(state: State, seat: int, move: e.Deal) -> bool:
    names = [place.name for place in state.places]
    return move.source in names and move.target in ("", *names) and 0 < move.count <= MOST_DEALT


def _look_fields(rules: TableRules, view: State, seat: int, names: Names) -> list[Field]:
    places = [
        each
        for each in _places(view, seat, names, "deck", "hand")
        if each[1] != view.hand(seat).name
    ]
    hint = "From the top of a deck. The others are told that you looked."
    return [
        _choice("at", "At", places),
        Field("count", "Cards", 1, low=1, high=MOST_DEALT, help=hint),
    ]


def _count_fields(rules: TableRules, view: State, seat: int, names: Names) -> list[Field]:
    return [
        _choice("whose", "Whose", [(names[s], s) for s in dict.fromkeys([seat, *view.seats])]),
        _choice("name", "Count", [(name, name) for name, _ in view.counts], "there is none"),
        Field("by", "By", 1, low=-MAX_NUMBER, help="With a minus sign, it goes down."),
    ]


def _roll(view: State, seat: int, answers: Answers) -> Event:
    dice = " ".join(str(answers.get("dice")).split())
    return e.Roll(seat, dice if dice_of(dice) else "1d6")


def _finish_fields(rules: TableRules, view: State, seat: int, names: Names) -> list[Field]:
    kept = (ns for name, ns in view.counts if name.casefold() in ("score", "points", "vp"))
    scores = next(kept, (0,) * view.players)
    return [
        field
        for s, score in zip(view.seats, scores, strict=True)
        for field in (
            Field(
                f"won {s}",
                names[s],
                int(any(scores) and score == max(scores)),
                [("has lost", 0), ("has won", 1)],
            ),
            Field(f"score {s}", "with a score of", score, low=-MAX_NUMBER),
        )
    ]


def _finish(view: State, seat: int, answers: Answers) -> Event:
    scores = tuple(answers[f"score {s}"] for s in view.seats)
    return e.Finish(seat, tuple(s for s in view.seats if answers[f"won {s}"]), scores * any(scores))


def _who(rules: TableRules, view: State, seat: int, names: Names) -> list[Field]:
    return [_choice("to", "Who", [(names[s], s) for s in [*view.seats[seat:], *view.seats[:seat]]])]


FORMS = [
    _form(e.Put, "Move a card", _put_fields, _put, _may_put),
    _form(
        e.Deal,
        "Deal or draw several",
        _deal_fields,
        lambda view, seat, a: e.Deal(seat, a["from"], a["to"], a["count"], a["way"] == 1),
        _may_deal,
    ),
    _form(
        e.Look,
        "Look at cards",
        _look_fields,
        lambda view, seat, a: e.Look(seat, a["at"], a["count"]),
        lambda state, seat, move: (
            _is(state, move.place, "deck", "hand") and 0 < move.count <= MOST_DEALT
        ),
    ),
    _form(
        e.Search,
        "Search a deck",
        lambda rules, view, seat, names: [
            _choice("deck", "Deck", _places(view, seat, names, "deck"))
        ],
        lambda view, seat, a: e.Search(seat, a["deck"]),
        lambda state, seat, move: _is(state, move.deck, "deck"),
    ),
    _form(
        e.Count,
        "Change a count",
        _count_fields,
        lambda view, seat, a: e.Count(seat, a["whose"], a["name"], a["by"]),
        lambda state, seat, move: move.whose in state.seats and move.name in dict(state.counts),
    ),
    _form(
        e.Roll,
        "Roll other dice",
        lambda rules, view, seat, names: [
            Field("dice", "Dice", rules.roll, help="As in 2d6, or d20 + d4.")
        ],
        _roll,
        lambda state, seat, move: dice_of(move.dice),
    ),
    _form(
        e.Finish,
        "End the game",
        _finish_fields,
        _finish,
        lambda state, seat, move: (
            {*move.winners} <= {*state.seats} and len(move.scores) in (0, state.players)
        ),
    ),
    Form(
        e.Restock,
        "",
        lambda *_: (),
        lambda rules, view, seat, answers: e.Restock(seat, ()),
        lambda rules, state, seat, move: (
            _GONE if any(abs(n) > 1000 for *_, n in move.changes) else None
        ),
        lambda *_: None,
    ),
]

OF_THE_TURN = [
    _form(
        event,
        title,
        _who,
        lambda view, seat, answers, event=event: event(seat, answers["to"]),  # type: ignore[misc]
        lambda state, seat, move: move.to in state.seats,
    )
    for event, title in ((e.GiveWay, "Let another player act"), (e.EndTurn, "Give the turn to"))
]
