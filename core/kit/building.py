"""From a game's class to the functions of the plain contract."""

from collections.abc import Callable
from functools import partial
from random import Random
from types import SimpleNamespace
from typing import Any

from takeback.core.contract.codec import kind_of
from takeback.core.contract.defaults import fields_of
from takeback.core.contract.errors import GameError
from takeback.core.contract.hooks import Figures, Hooks, Supplied
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import Choose, Event
from takeback.core.kit import state as parts
from takeback.core.kit.blueprint import Blueprint, Reading
from takeback.core.kit.fields import Tokens
from takeback.core.kit.flow import Flow
from takeback.core.kit.panels import panels
from takeback.core.kit.secrets import Secrets
from takeback.core.kit.tabletop import Tabletop
from takeback.core.kit.words import Words


def build(game: type[Tabletop[Any]]) -> Hooks:
    """End a kit game with `hooks = build(MyGame)`."""
    if not (isinstance(game, type) and issubclass(game, Tabletop)):
        raise GameError("build() takes the game's class, which is a subclass of Tabletop.")
    blueprint = Blueprint(game)
    flow = Flow(blueprint)
    secrets = Secrets(flow)
    words, hides = Words(secrets), blueprint.has_secrets
    scored = game.score is not Tabletop.score
    return Supplied(
        flow.setup,
        flow.prompt,
        flow.reduce,
        round_of=lambda rules, state: state.round,
        phase=lambda rules, view: view.phase,
        label=words.label,
        panels=partial(panels, blueprint),
        measures=partial(_tokens, blueprint),
        figures=partial(_tokens, blueprint),
        standings=partial(_standings, blueprint) if scored else None,
        view=secrets.view if hides else None,
        seen=secrets.seen if hides else None,
        imagine=secrets.imagine if hides else None,
        bots={
            kind: _bot(blueprint, rate)
            for name, rate in blueprint.bots.items()
            if (kind := name.replace("_", "-"))
        },
        teams=partial(_teams, blueprint) if game.teams is not Tabletop.teams else None,
        invariants=partial(_invariants, blueprint),
        rules=blueprint.rules,
        moves=tuple(blueprint.move_of),
        events=parts.EVENTS,
        narrate=words.narrate,
        prices=partial(_prices, blueprint),
        low_score_wins=game.low_score_wins,
    )


def _tokens(blueprint: Blueprint, rules: Any, state: Any) -> Figures:
    found: dict[str | tuple[str, int], float] = {}
    for each in blueprint.fields:
        if isinstance(each.thing, Tokens):
            value = getattr(state, state.__struct_fields__[each.index])
            found |= (
                {(each.name, s): v for s, v in enumerate(value, 1)}
                if each.per_seat
                else {each.name: value}
            )
    return found


def _standings(blueprint: Blueprint, rules: Any, state: Any) -> list[float]:
    with Reading(blueprint, rules, state) as draft:
        table, sign = draft.table, -1 if draft.table.low_score_wins else 1
        if table.teams():
            return [sign * sum(map(table.score, player.team)) for player in draft.players]
        return [sign * table.score(player) for player in draft.players]


def _teams(blueprint: Blueprint, rules: Any, players: int) -> Any:
    with Reading(blueprint, rules, blueprint.first_state(players)) as draft:
        return draft.table.teams()


def _invariants(blueprint: Blueprint, rules: Any, state: Any) -> dict[str, bool]:
    with Reading(blueprint, rules, state) as draft:
        return {"no card is lost": sum(map(len, draft.zones.values())) == state.card_count}


def _prices(blueprint: Blueprint, rules: Any) -> dict[str, str]:
    """For each move that is paid for, the option or the cell that holds its price."""
    found: dict[str, str] = {}
    called: dict[str, str] = {}
    for sheet in blueprint.sheets:
        cards = getattr(rules, sheet).apart_from(called).by_name
        called |= {str(card): f"{sheet}.{name}" for name, card in cards.items()}
    values = values_of(rules)
    for move in blueprint.moves.values():
        if move.pays and isinstance(move.price, str):
            cells = {
                f"{move.kind} {card}": cell
                for card, row in called.items()
                if (cell := f"{row}.{move.price}") in values and move.parameters
            }
            found |= cells or {move.kind: move.price}
    return {move: name for move, name in found.items() if type(values.get(name)) in (int, float)}


def _bot(blueprint: Blueprint, rate: Callable[..., float]) -> Callable[..., Event]:
    def play(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        if len(choice.moves) == 1:
            return choice.moves[0]
        draft, rated = blueprint.take(rules, view), []
        me = draft.players[(choice.seat or 1) - 1]
        for event in choice.moves:
            move = blueprint.move_of.get(type(event))
            chosen = move.chosen(draft, event) if move else fields_of(event)
            offer = SimpleNamespace(**chosen, kind=move.name if move else kind_of(event))
            rated.append(rate(draft.table, me, offer) or 0)
        blueprint.give_back(draft)
        top = max(rated)
        best = [event for event, rating in zip(choice.moves, rated, strict=True) if rating == top]
        return best[int(rng.random() * len(best))]

    play.__doc__ = rate.__doc__
    return play
