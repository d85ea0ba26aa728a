"""`setup`, `prompt` and `reduce` for a kit game: working through the queue of tasks."""

from collections.abc import Iterator
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import astuple, replace

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Chance, Choose, Event, Happen, Over, Prompt, lazy, roll
from takeback.core.kit import state as parts
from takeback.core.kit.blueprint import Blueprint, Reading
from takeback.core.kit.draft import Draft
from takeback.core.kit.moves import Move, Scope, by_names
from takeback.core.kit.state import (
    OUT,
    ROUND,
    SEALED,
    TODO,
    TOPS,
    Ask,
    Call,
    Dice,
    Draw,
    Drew,
    Finish,
    Look,
    Looked,
    NoMove,
    Pass,
    Plain,
    Proceed,
    Rolled,
    Task,
    Top,
    Turn,
    Wait,
)
from takeback.core.kit.zones import shift
from takeback.core.text.grammar import words

MAX_STEPS = 10_000
"""Of the game's methods, between one event and the next."""

_WAIT, _PROCEED = Wait(), Happen(Proceed())
_pass, _by_names = cache(Pass), cache(by_names)


_NEXT_ROUND = Call("play_round")
_CODE = (Call, Turn)


class _DrawFacts(NamedTuple):
    stream: str
    question: str
    seat: int
    make: Any
    bag: Any
    into_open: bool
    is_secret: bool


def _next_draw(task: Draw) -> Draw:
    return Draw(task.source, task.target, task.count - (not task.fill), task.fill, task.done + 1)


class Flow:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self._draws = cache(self._describe_draw)

    def setup(self, rules: Any, players: int) -> Any:
        draft = self.blueprint.take(rules, self.blueprint.first_state(players))
        teams = draft.table.teams()
        if teams and sorted(seat for team in teams for seat in team) != [*range(1, players + 1)]:
            raise GameError(
                f"teams() gave {teams}, but each of the {players} seats needs one team. Seats count from 1."
            )
        draft.setting_up = True
        draft.table.setup()
        draft.setting_up = False
        return self._run(draft, [], secret=False)

    # What comes next

    def prompt(self, rules: Any, state: Any) -> Prompt:
        task = state.todo[-1]
        kind = type(task)
        if kind is Draw:
            source = task.source
            stream, question, seat, make, bag, _, _ = self._draws(source, task.target)
            if state.tops and (tops := [top for top in state.tops if top.deck == source]):
                return Happen(make(tops[-1].card))
            cards = bag(state)[source[1] - 1] if source[1] else bag(state)
            return Chance(stream, cards, None, question, seat, make)
        if kind is Ask:
            return self._ask(rules, state, task)
        if kind is Wait:
            return _PROCEED
        if kind is Dice:
            question = f"Roll {'a die' if task.dice == 1 else f'{task.dice} dice'}"
            stream = f"{task.method} {task.seat}"
            return roll(
                stream, partial(Rolled, task.seat), task.sides, task.dice, question, task.seat
            )
        if kind is Look:
            return self._ask_look(state, task)
        if kind is Plain:
            with Reading(self.blueprint, rules, state) as draft:
                return getattr(draft.table, task.prompt)()  # type: ignore[no-any-return]
        return Over(task.ending, task.winners, task.scores)

    def _cards_in(self, state: Any, where: parts.Where) -> tuple[str, ...]:
        cards = getattr(state, state.__struct_fields__[where[0]])
        return cards[where[1] - 1] if where[1] else cards  # type: ignore[no-any-return]

    def _describe_draw(self, source: parts.Where, target: parts.Where) -> _DrawFacts:
        zones = [self.blueprint.fields[field].thing for field, _ in (source, target)]
        name, seat = words(self.blueprint.fields[source[0]].name), target[1]
        seen_by = [zone._seen_by == "everybody" for zone in zones]
        stream = f"{name} {source[1]}" if source[1] else name
        bag = attrgetter(self.blueprint.state.__struct_fields__[source[0]])
        return _DrawFacts(
            stream,
            f"Draw from the {name}",
            seat,
            cache(partial(Drew, seat)),
            bag,
            seen_by[1],
            not any(seen_by),
        )

    def _ask_look(self, state: Any, task: Look) -> Prompt:
        tops = [top for top in reversed(state.tops) if top.deck == task.deck]
        cards, name = (
            list(self._cards_in(state, task.deck)),
            words(self.blueprint.fields[task.deck[0]].name),
        )
        for top in tops:
            if not top.watchers >> task.seat & 1:
                return Happen(Looked(task.seat, top.card))
            cards.remove(top.card)
        stream = f"{name} {task.deck[1]}" if task.deck[1] else name
        return Chance(
            stream,
            cards,
            None,
            f"Look at the top of the {name}",
            task.seat,
            partial(Looked, task.seat),
        )

    def _ask(self, rules: Any, state: Any, task: Ask) -> Prompt:
        if not task.at_once:
            return self.choice(rules, state, task, task.seats[0])
        chosen = [event.seat for event in state.sealed]
        first, *others = [seat for seat in task.seats if seat not in chosen]
        return self.choice(
            rules, state, task, first, lazy(self._others, rules, state, task, others)
        )

    def _others(self, rules: Any, state: Any, task: Ask, seats: list[int]) -> Iterator[Choose]:
        choices = (self.choice(rules, state, task, seat) for seat in seats)
        return (choice for choice in choices if isinstance(choice, Choose))

    def choice(
        self, rules: Any, state: Any, task: Ask, seat: int, others: Any = ()
    ) -> Choose | Happen:
        blueprint = self.blueprint
        draft = blueprint.take(rules, state)
        scope, secret = scope_of(draft, task, seat), task.at_once
        moves: list[Event] = []
        for name in task.moves:
            move = blueprint.moves.get(name) or self._unmarked(name)
            moves += move.allowed(scope)
            secret = secret or move.secret
        blueprint.give_back(draft)
        if task.may_pass:
            moves.append(_pass(seat, task.may_pass))
        if not moves:
            return Happen(NoMove(seat))
        barred = lazy(self._barred, rules, state, task, seat)
        return Choose(seat, moves, task.question, barred, (), secret, None, others)

    def _unmarked(self, name: str) -> Move:
        raise GameError(f"{name} is offered as a move, so it needs @move(…) on the line above it.")

    def _barred(self, rules: Any, state: Any, task: Ask, seat: int) -> list[tuple[Event, str]]:
        with Reading(self.blueprint, rules, state) as draft:
            scope, moves = scope_of(draft, task, seat), self.blueprint.moves
            return [
                each for name in task.moves for each in moves[name].candidates(scope) if each[1]
            ]

    # What an event does

    def reduce(self, rules: Any, state: Any, event: Any, news: list[Any] | None = None) -> Any:
        todo = [*state.todo]
        task = todo.pop()
        kind, secret = type(task), False
        if (
            kind is Draw
            and task.done
            and not (task.fill or state.tops or state.memory)
            and news is None
        ):
            # Most events are a draw after the first of a run, which changes nothing but two zones.
            values, (field, seat) = [*astuple(state)], task.source
            size = len(values[field][seat - 1] if seat else values[field])
            if (size > 1 and task.count > 1) or (
                task.count == 1 and todo and type(todo[-1]) in _CODE
            ):
                is_open, is_secret = self._draws(task.source, task.target)[5:]
                if task.count > 1 or is_secret:
                    shift(values, event.card, task.source, task.target, is_open)
                    todo.append(_next_draw(task) if task.count > 1 else _WAIT)
                    values[TODO] = (*todo,)
                    return type(state)(*values)
        draft = self.blueprint.take(rules, state)
        draft.news = news
        if kind is Draw:
            source, target = draft.zones[task.source], draft.zones[task.target]
            source._give(event.card, target, 0, False, True)
            secret = not (target._is_open or source._is_open)
            if task.fill or task.count > 1:
                todo.append(_next_draw(task))
        elif kind is Ask:
            secret = self._answer(draft, todo, task, event)
        elif kind is Wait and state.sealed:
            self._unseal(draft, todo)
        elif kind is Dice:
            getattr(draft.table, task.method)(draft.players[task.seat - 1], event.total)
        elif kind is Look:
            _look(draft, task, event.card)
            todo.append(task)
            secret = True
        elif kind is Plain:
            getattr(draft.table, task.reduce)(event)
        return self._run(draft, todo, secret)

    def _answer(self, draft: Draft, todo: list[Task], task: Ask, event: Any) -> bool:
        """Returns whether the answer was a secret."""
        if task.at_once:
            if not self.blueprint.has_secrets:
                raise GameError("Call ask_all in a method of the game itself.")
            sealed = draft.values[SEALED] = tuple(sorted([*draft.values[SEALED], event], key=_seat))
            todo += [task, _WAIT] if len(sealed) == len(task.seats) else [task]
            return True
        move = self.blueprint.move_of.get(type(event))
        if move and task.repeat:
            todo.append(task)
        self._make(draft, task, move, event)
        return bool(move and move.secret)

    def _unseal(self, draft: Draft, todo: list[Any]) -> None:
        task, sealed = todo.pop(), draft.values[SEALED]
        draft.values[SEALED] = ()
        for event in sealed:
            draft.tell("made", event, task)
            self._make(draft, task, self.blueprint.move_of.get(type(event)), event)
            draft.incoming.clear()

    def _make(self, draft: Draft, task: Ask, move: Move | None, event: Any) -> None:
        scope = scope_of(draft, task, event.seat)
        me, draft.actor = scope["me"], event.seat
        if move:
            if move.parameters:
                chosen = move.chosen(draft, event)
                scope |= chosen
                draft.shown = () if move.secret else tuple(chosen.values())
            if move.pays:
                setattr(me, move.pays, getattr(me, move.pays) - move.price_in(scope))
            move.call(draft.table, me, scope)
        elif task.otherwise:
            _by_names(getattr(type(draft.table), task.otherwise), 2)(draft.table, me, scope)
        draft.shown, draft.actor = (), 0

    def _run(self, draft: Draft, todo: list[Any], secret: bool) -> Any:
        """Go on until luck or a player is needed, and freeze the draft."""
        values, table, queued = draft.values, draft.table, draft.queued
        for _ in range(MAX_STEPS):
            if queued:
                todo += reversed(queued)
                queued.clear()
                draft.incoming.clear()
            task = todo[-1] if todo else None
            kind = type(task)
            if kind is Draw:
                if _can_draw(draft, task):  # type: ignore[arg-type]
                    break
                todo.pop()
            elif kind is Ask:
                if any(values[OUT]) and not _leave_out(draft, todo):
                    continue
                if task.seats:  # type: ignore[union-attr]
                    break
                todo.pop()
            elif kind is Look:
                if _can_look(draft, task):  # type: ignore[arg-type]
                    break
                todo.pop()
            elif task is None:
                values[ROUND] += 1
                todo.append(_NEXT_ROUND)
            elif kind is not Call and kind is not Turn:
                break
            elif secret:
                todo.append(_WAIT)
                break
            elif type(task := todo.pop()) is Call:
                getattr(table, task.method)(*map(draft.revived, task.arguments))
            elif not values[OUT][task.seat - 1]:
                getattr(table, task.method)(draft.players[task.seat - 1])
        else:
            raise GameError(
                "The game goes on and on without asking anybody. Is a call of finish() missing?"
            )
        values[TODO] = (task,) if kind is Finish else (*todo,)
        draft.news = None
        state = self.blueprint.state(*values)
        self.blueprint.give_back(draft)
        return state


def scope_of(draft: Draft, task: Ask, seat: int) -> Scope:
    scope = {"table": draft.table, "me": draft.players[seat - 1]}
    for key, value in task.context:
        scope[key] = draft.revived(value)
    return scope


def _seat(event: Any) -> int:
    return int(event.seat)


def _leave_out(draft: Draft, todo: list[Any]) -> bool:
    """Take those who have dropped out off the next question. Returns whether there were none."""
    task, out = todo[-1], draft.values[OUT]
    seats = tuple(seat for seat in task.seats if not out[seat - 1])
    todo[-1] = replace(task, seats=seats)
    return bool(seats == task.seats)


def _can_draw(draft: Draft, task: Draw) -> bool:
    wanted = task.count - len(draft.get(*task.target)) if task.fill else task.count
    return wanted > 0 and bool(draft.get(*task.source) or _refill(draft, task.source))


def _refill(draft: Draft, where: parts.Where) -> bool:
    deck = draft.zones[where]
    if not deck._spare:
        return False
    news, draft.news = draft.news, None
    deck._spare.move_all(deck)
    draft.news = news
    draft.tell("shuffled", deck)
    return True


def _can_look(draft: Draft, task: Look) -> bool:
    size = len(draft.get(*task.deck)) or (_refill(draft, task.deck) and len(draft.get(*task.deck)))
    tops = [top for top in reversed(draft.values[TOPS]) if top.deck == task.deck][: task.count]
    return sum(top.watchers >> task.seat & 1 for top in tops) < min(task.count, size)


def _look(draft: Draft, task: Look, card: str) -> None:
    """The seat sees the uppermost card that it does not know yet."""
    tops, bit = list(draft.values[TOPS]), 1 << task.seat
    for at in reversed(range(len(tops))):
        if tops[at].deck == task.deck and not tops[at].watchers & bit:
            tops[at] = Top(task.deck, card, tops[at].watchers | bit)
            break
    else:
        tops.insert(0, Top(task.deck, card, bit))
    draft.values[TOPS] = tuple(tops)
    draft.zones[task.deck]._forget()  # A card that is known to be in the deck may be this one.
