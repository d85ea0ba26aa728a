"""Choosing at the same time: sealed answers, and who gets a thing that several want."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from takeback.core.contract.defaults import seat_mark
from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Chance, Event, Happen
from takeback.core.kit import news
from takeback.core.kit.asked import Asked
from takeback.core.kit.asking import Answer, answer, disclose, put, values_of
from takeback.core.kit.events import Proceed, WonLot
from takeback.core.kit.freezing import freeze, thaw
from takeback.core.kit.picking import Picking
from takeback.core.kit.questions import Question
from takeback.core.kit.world import Task, World


def at_once(
    world: World, questions: Sequence[Question], first: Callable[[Any], Any] | None
) -> list[tuple[Answer, Any]]:
    """For each question, its answer and what making that returned.

    The moves are made by seat, or by `first`, the highest before the others. Between players who
    want the same thing and are level in that, a lot decides. Whoever comes too late chooses again.
    """
    if not questions:
        return []
    answers = dict(zip(questions, _sealed_answers(world, questions), strict=True))
    rank = {question: first(question.me) if first else 0 for question in questions}
    order = sorted(questions, key=rank.__getitem__, reverse=True)
    groups = _wanting_the_same(answers)
    rivals = {each for group in groups if _cannot_share(world, group, answers) for each in group}
    for level in dict.fromkeys(rank[question] for question in order if question in rivals):
        tied = [at for at, each in enumerate(order) if each in rivals and rank[each] == level]
        for at, question in zip(tied, _by_lot(world, [order[at] for at in tied]), strict=True):
            order[at] = question

    outer, world.unsealing, done = world.unsealing, [], {}
    for question in order:
        given: Answer | None = answers[question]
        if any(question in group for group in groups):
            given = _still_there(question, *answers[question])
        if given is None:
            if world.news is not None:
                world.news.append(news.Said(f"{question.me} comes too late, and chooses again"))
            given = answer(question)
        else:
            if world.news is not None:
                world.news.append(question.told(*given))
            disclose(question, *given)
        done[question] = given, question.make(*given)
    endings, world.unsealing = world.unsealing, outer
    if endings:  # They came at the same moment, so all their winners have won.
        named = [winners for _, winners in endings if winners is not None]
        world.blueprint.finish(
            world, endings[0][0], [p for ps in named for p in ps] if named else None
        )
    world.catch_up()
    return [done[question] for question in questions]


def _sealed_answers(world: World, questions: Sequence[Question]) -> list[Answer]:
    """Everybody answers unseen, in any order."""
    if not world.blueprint.has_secrets:
        raise GameError("Call ask_all and choose_all in the game's own file.")
    given: dict[int, Answer] = {}
    waiting, event, world.is_sealing = list(questions), None, True
    while waiting:
        for question in waiting if event is None else ():
            question.list_moves()
        world.questions, world.sealed = waiting, [given[seat][0] for seat in sorted(given)]
        if (event := put(world, waiting[0].prompt(sealed=True))) is not None:
            question = next(each for each in waiting if each.me.seat == event.seat)
            given[event.seat] = event, values_of(question, event)
            waiting = [each for each in waiting if each is not question]
            if world.news is not None:
                told = question.told(*given[event.seat])
                world.news.append(replace(told, is_sealed=True, follows=len(given) > 1))
    world.questions, world.sealed = (), [given[seat][0] for seat in sorted(given)]
    world.is_sealing = False
    world.referee.happen(Happen(Proceed()))
    world.sealed, world.is_secret = (), False
    return [given[question.me.seat] for question in questions]


def _wanting_the_same(answers: dict[Question, Answer]) -> list[list[Question]]:
    """A number, a player or a card of one's own is nothing that could run out."""
    wanting: dict[Any, dict[Question, None]] = {}
    for question, (_, values) in answers.items():
        for value in values:
            zone = getattr(value, "_zone", None)
            if isinstance(value, str | tuple) and (zone is None or zone._seat != question.me.seat):
                wanting.setdefault(question.world.plain(value), {})[question] = None
    return [list(group) for group in wanting.values() if len(group) > 1]


def _still_there(question: Question, event: Event, values: tuple[Any, ...]) -> Answer | None:
    """The same answer, perhaps with another copy of its card."""
    question.list_moves()
    for each in question.events:
        now = values_of(question, each)
        if type(each) is type(event) and all(a is b for a, b in zip(now, values, strict=True)):
            return each, now
    return (event, values_of(question, event)) if event in question.events else None


def _by_lot(world: World, questions: list[Question]) -> list[Question]:
    found = []
    while len(questions) > 1:
        seats = [question.me.seat for question in questions]
        seat = world.referee.chance(Chance("lot", seats, None, "Who comes first?", 0, WonLot)).seat
        found.append(questions.pop(seats.index(seat)))
        if world.news is not None:
            world.news.append(news.Said(f"by lot, {seat_mark(seat)} comes first"))
    return found + questions


class _Asks(BaseException):
    pass


class _Trial:
    """A referee that ends a trial move at its first question."""

    events: Sequence[Event] = ()

    def chance(self, *asked: object) -> Any:
        raise _Asks

    choose = happen = deal = chance


def _cannot_share(world: World, group: list[Question], answers: dict[Question, Answer]) -> bool:
    """Declared moves are tried on a copy of the table, to see whether one bars another."""
    one = group[0]
    if isinstance(one, Picking):
        return one.supply(answers[one][1][0]) < len(group)
    assert isinstance(one, Asked)
    world.todo.append(Task("", tuple(one.context.values())))
    frozen, _ = freeze(world), world.todo.pop()
    copy = World(world.blueprint, world.rules, len(world.players))
    thaw(copy, frozen)
    copy.referee, copy.round = _Trial(), world.round
    context = dict(zip(one.context, copy.todo.pop().arguments, strict=True))
    for question in group:
        event = answers[question][0]
        tried = Asked(copy.holders[question.me.seat], "", one.moves, "", False, None, context)
        tried.list_moves()
        if event not in tried.events:
            return True
        with suppress(_Asks):
            copy.queued.clear()
            copy.unsealing = []
            tried.make(event, values_of(tried, event))
    return False
