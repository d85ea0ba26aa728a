"""`view`, `seen` and `imagine` for a kit game. They follow from who sees into each zone."""

from functools import cache, lru_cache
from random import Random
from typing import Any

from msgspec.structs import astuple, replace

from takeback.core.contract.prompts import Choose, Event
from takeback.core.kit.flow import Flow
from takeback.core.kit.state import (
    MEMORY,
    SEALED,
    TOPS,
    Ask,
    Draw,
    Hidden,
    Look,
    NoMove,
    Sealed,
    Top,
    Where,
)
from takeback.core.sheets.tabs import UNKNOWN


class Secrets:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.blueprint = flow, flow.blueprint
        self._groups = lru_cache(maxsize=1024)(self._hidden_groups)
        self._blank: Any = cache(
            lambda kind, seat: kind(seat, *[None] * (len(kind.__struct_fields__) - 1))
        )

    def sees(self, where: Where, seat: int) -> bool:
        seen_by = self.blueprint.fields[where[0]].thing._seen_by
        return bool(seen_by == "everybody" or (seen_by == "owner" and seat and where[1] == seat))

    def _hidden_groups(
        self, players: int, mixed: tuple[tuple[Where, ...], ...], seat: int
    ) -> list[list[Where]]:
        """The zones that the seat cannot see into. It knows which cards each group holds in all."""
        every = [
            (zone.index, owner)
            for zone in self.blueprint.zones
            for owner in (range(1, players + 1) if zone.per_seat else [0])
        ]
        alone = [(where,) for where in every if not any(where in group for group in mixed)]
        groups = ([w for w in group if not self.sees(w, seat)] for group in (*mixed, *alone))
        return list(filter(None, groups))

    def view(self, rules: Any, state: Any, seat: int) -> Any:
        values = list(astuple(state))
        known = {where: cards for where, whose, cards in state.memory if whose == seat}
        tops = [top for top in state.tops if top.watchers >> seat & 1]
        for group in self._groups(len(state.out), state.mixed, seat):
            held = [values[field][owner - 1] if owner else values[field] for field, owner in group]
            unseen = held[0] if len(held) == 1 else tuple(sorted(sum(held, ())))
            if known or tops:
                sure = [card for where in group for card in known.get(where, ())]
                sure += [top.card for top in tops if top.deck in group]
                unseen = _without(unseen, sure)
            for where, cards in zip(group, held, strict=True):
                _put(values, where, Hidden(len(cards), known.get(where, ()), unseen))
                unseen = ()
        values[MEMORY] = ()
        if state.tops:
            values[TOPS] = tuple(
                top if top in tops else replace(top, card=UNKNOWN) for top in state.tops
            )
        if state.sealed:
            values[SEALED] = tuple(e if e.seat == seat else Sealed(e.seat) for e in state.sealed)
        return self.blueprint.state(*values)

    def seen(self, rules: Any, state: Any, event: Any, seat: int) -> Event:
        task = state.todo[-1]
        if isinstance(task, Draw):
            top = next((top for top in reversed(state.tops) if top.deck == task.source), None)
            knew = top is not None and top.watchers >> seat & 1
            hidden = not (knew or self.sees(task.source, seat) or self.sees(task.target, seat))
        elif isinstance(task, Look):
            hidden = task.seat != seat
        elif isinstance(task, Ask) and event.seat != seat:
            if task.at_once:
                return Sealed(event.seat)
            move = self.blueprint.move_of.get(type(event))
            if move and move.secret:
                return self._as_watched(rules, state, event, seat)
            hidden = False
        else:
            hidden = False
        return self._blank(type(event), event.seat) if hidden else event  # type: ignore[no-any-return]

    def _as_watched(self, rules: Any, state: Any, event: Any, seat: int) -> Event:
        """Of a secret move, a seat learns only the cards that it sees arrive or leave."""
        news: list[Any] = []
        self.flow.reduce(rules, state, event, news)
        watched = [card for n in news if n[0] == "cards" and n[4] >> seat & 1 for card in n[1]]
        mover, *values = astuple(event)
        return type(event)(mover, *(v if v in watched else None for v in values))  # type: ignore[no-any-return]

    def imagine(self, rules: Any, view: Any, seat: int, rng: Random) -> Any:
        values, tops, memory = list(astuple(view)), list(view.tops), []
        for group in self._groups(len(view.out), view.mixed, seat):
            zones = [values[field][owner - 1] if owner else values[field] for field, owner in group]
            unseen = sorted(zones[0].unseen, key=lambda _: rng.random())
            for where, hidden in zip(group, zones, strict=True):
                on_top = [top.card for top in tops if top.deck == where and top.card != UNKNOWN]
                cards = [*hidden.known, *on_top]
                cards += [unseen.pop() for _ in range(hidden.size - len(cards))]
                for at, top in enumerate(tops):
                    if top.deck == where and top.card == UNKNOWN:
                        free = _without(tuple(cards), on_top)
                        on_top.append(free[int(rng.random() * len(free))])
                        tops[at] = Top(where, on_top[-1], top.watchers)
                _put(values, where, tuple(sorted(cards)))
                memory += [(where, seat, hidden.known)] * bool(hidden.known)
        values[TOPS], values[MEMORY] = tuple(tops), tuple(sorted(memory))
        state = self.blueprint.state(*values)
        if view.sealed:
            state = replace(
                state, sealed=tuple(self._guess(rules, state, e, rng) for e in view.sealed)
            )
        return state

    def _guess(self, rules: Any, state: Any, event: Event, rng: Random) -> Event:
        if not isinstance(event, Sealed):
            return event
        task = next(task for task in reversed(state.todo) if isinstance(task, Ask))
        choice = self.flow.choice(rules, state, task, event.seat)
        moves = choice.moves if isinstance(choice, Choose) else [NoMove(event.seat)]
        return moves[int(rng.random() * len(moves))]


def _put(values: list[Any], where: Where, cards: object) -> None:
    field, owner = where
    values[field] = (*values[field][: owner - 1], cards, *values[field][owner:]) if owner else cards


def _without(cards: tuple[str, ...], gone: list[str]) -> tuple[str, ...]:
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(left)
