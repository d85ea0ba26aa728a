"""From a game's class to the functions of the plain contract."""

from collections.abc import Callable, Sequence
from random import Random
from types import SimpleNamespace
from typing import Any

from msgspec.structs import astuple, replace

from takeback.core.contract.codec import kind_of
from takeback.core.contract.defaults import fields_of, with_names
from takeback.core.contract.errors import GameError
from takeback.core.contract.hooks import Generated, Hooks
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import ALL_SEEING, Choose, Event, Label, Names
from takeback.core.kit import events, news, words
from takeback.core.kit.blueprint import Blueprint
from takeback.core.kit.imagining import imagine
from takeback.core.kit.observing import Observer
from takeback.core.kit.panels import panels
from takeback.core.kit.pictures import Painter
from takeback.core.kit.scoring import Noted
from takeback.core.kit.states import LiveWorld, State, View, state_of, world_of
from takeback.core.kit.tabletop import Tabletop
from takeback.core.kit.world import World


def build(game: type[Tabletop[Any]]) -> Hooks:
    """End a kit game with `hooks = build(MyGame)`."""
    if not (isinstance(game, type) and issubclass(game, Tabletop)):
        raise GameError("build() takes the game's class, which is a subclass of Tabletop.")
    kit = Kit(blueprint := Blueprint(game))
    hides, observer = blueprint.has_secrets, Observer(blueprint)
    return Generated(
        lambda rules, players: State(kit, rules, players, None, ()),
        lambda rules, state: state_of(rules, state).stop.prompt,
        lambda rules, state, event: _as_state(state).after(rules, (event,)),
        round_of=_round_of,
        phase=lambda rules, view: state_of(rules, view).stop.phase,
        label=kit.label,
        panels=lambda rules, view, seat, names: panels(
            world_of(rules, view), _seat_of(view), seat, names
        ),
        measures=lambda rules, state: kit.noted(rules, state).counts,
        figures=lambda rules, state: kit.noted(rules, state).counts,
        standings=kit.standings if blueprint.is_scored else None,
        view=(lambda rules, state, seat: View(state_of(rules, state), seat)) if hides else None,
        seen=kit.seen if hides else None,
        imagine=(lambda rules, view, seat, rng: imagine(state_of(rules, view), seat, rng))
        if hides
        else None,
        bots={name.replace("_", "-"): _bot(rate) for name, rate in blueprint.bots.items()},
        teams=kit.teams if blueprint.has_teams else None,
        invariants=kit.invariants,
        prices=kit.prices,
        brings=lambda rules, state: kit.noted(rules, state).brought,
        score_parts=(lambda rules, state: kit.noted(rules, state).parts)
        if blueprint.is_scored
        else None,
        rules=blueprint.rules,
        moves=tuple(blueprint.move_of),
        spare_events=events.EVENTS,
        narrate=kit.narrate,
        resume=lambda rules, state: LiveWorld.at(state_of(rules, state)),
        observe=lambda rules, view, seat: observer.observe(world_of(rules, view), seat),
        is_evident=lambda rules, state, seat: all(
            each.is_evidently_empty()
            for each in world_of(rules, state).questions
            if each.me.seat == seat
        ),
        cards_in_play=lambda rules, state: [
            str(card)
            for part in world_of(rules, state).parts
            for card in getattr(part, "_cards", ())
        ],
        low_score_wins=game.low_score_wins,
    )


def _as_state(thing: State | View) -> State:
    return thing._state() if isinstance(thing, View) else thing


def _seat_of(thing: State | View) -> int:
    return thing.seat if isinstance(thing, View) else ALL_SEEING


def _round_of(rules: Any, thing: State | View) -> int:
    if isinstance(thing, View):
        return world_of(rules, thing).round
    return int(thing.noted.round if thing.noted else state_of(rules, thing).stop.round)


class Kit:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self.painter = blueprint, Painter(blueprint)
        self.last_imaginer: Any = None

    note = staticmethod(Noted)

    def noted(self, rules: Any, thing: State | View) -> Noted:
        state = state_of(rules, thing)
        state.noted = state.noted or Noted(state.world())
        return state.noted  # type: ignore[no-any-return]

    def standings(self, rules: Any, thing: State | View) -> Sequence[float]:
        """Of a view, by what its seat knows."""
        if isinstance(thing, State) or not self.blueprint.has_secrets:
            return (
                self.noted(rules, thing).standings
                if isinstance(thing, State)
                else Noted(world_of(rules, thing)).standings
            )
        world = world_of(rules, thing)
        hidden = world.hide_from(thing.seat)
        try:
            return Noted(world, with_counts=False).standings
        finally:
            world.show_all(hidden)

    def teams(self, rules: Any, players: int) -> Any:
        return World(self.blueprint, rules, players).table.teams()

    def invariants(self, rules: Any, state: State) -> dict[str, bool]:
        world = world_of(rules, state)
        return {"no card is lost": len({*map(id, world.cards())}) == world.card_count}

    def prices(self, rules: Any) -> dict[str, str]:
        """For each move that is paid for, the option or the cell that holds its price."""
        called: dict[str, str] = {}
        for sheet in self.blueprint.sheets:
            cards = getattr(rules, sheet).apart_from(called).by_name
            called |= {str(card): f"{sheet}.{name}" for name, card in cards.items()}
        values, found = values_of(rules), dict[str, str]()
        for move in self.blueprint.moves.values():
            if move.pays and isinstance(move.price, str):
                cells = {
                    f"{move.kind} {card}": cell
                    for card, row in called.items()
                    if (cell := f"{row}.{move.price}") in values and move.parameters
                }
                found |= cells or {move.kind: move.price}
        return {
            move: name for move, name in found.items() if type(values.get(name)) in (int, float)
        }

    def label(self, rules: Any, view: State | View, event: Any, names: Names) -> Label | None:
        if isinstance(event, events.Pass):
            return Label(event.wording)
        if not (type(event) in self.blueprint.move_of or isinstance(event, events.Chose)):
            return None
        asked = (each for each in world_of(rules, view).questions if each.me.seat == event.seat)
        question = next(asked, None)
        if question is None:
            return None
        label: Label = question.label(event)
        return replace(
            label, text=with_names(label.text, names), detail=with_names(label.detail, names)
        )

    def narrate(self, rules: Any, state: State, event: Event, names: Names, viewer: int) -> str:
        told = state.after(rules, (event,)).stop.news
        return with_names(words.sentence(told, viewer, state.players), names)

    def seen(self, rules: Any, state: State, event: Any, seat: int) -> Event:
        if isinstance(event, events.Proceed | events.Rolled | events.WonLot):
            return event
        told = state.after(rules, (event,)).stop.news
        first = told[0] if told else None
        kind: Any = type(event)
        if isinstance(first, news.Drawn | news.Cast) and not first.watchers >> seat & 1:
            return kind(event.seat, None)  # type: ignore[no-any-return]
        if isinstance(first, news.LookedAt) and first.seat != seat:
            return events.Looked(event.seat, None)
        if not isinstance(first, news.Answered) or first.seat == seat:
            return event  # type: ignore[no-any-return]
        if first.is_sealed:
            return events.Sealed(event.seat)
        if first.watchers >> seat & 1:
            return event  # type: ignore[no-any-return]
        # Of a secret move, a seat learns only the cards that it sees arrive or leave.
        cards, public = words.watched(told, seat), 1 + isinstance(event, events.Chose)
        values = astuple(event)
        return kind(*values[:public], *(v if v in cards else None for v in values[public:]))  # type: ignore[no-any-return]


def _bot(rate: Callable[..., float]) -> Callable[..., Event]:
    def play(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        moves = choice.moves
        if len(moves) == 1:
            return moves[0]
        world, seat = world_of(rules, view), choice.seat or 1
        question = next((each for each in world.questions if each.me.seat == seat), None)
        table, me = world.table, world.holders[seat]
        hidden = world.hide_from(seat)
        try:
            if question is None:
                offers = [SimpleNamespace(**fields_of(each), kind=kind_of(each)) for each in moves]
            else:
                offers = question.offers(moves)
            rated = [rate(table, me, offer) or 0 for offer in offers]
        finally:
            world.show_all(hidden)
        top = max(rated)
        if rated.count(top) == 1:
            rng.random()  # As many numbers are used up either way.
            return moves[rated.index(top)]
        best = [event for event, rating in zip(moves, rated, strict=True) if rating == top]
        return best[int(rng.random() * len(best))]

    play.__doc__ = rate.__doc__
    return play
