"""The example `deck-builder` on the plain contract, as quick as plain code usually is.

It has the same events, so that the two can be timed against each other. Random play needs no view.
"""

from functools import partial

from takeback.core import Chance, Choose, Event, Frozen, Happen, Over, put, replace
from takeback.core.loading import library

CARDS = library.load("deck-builder").preset().cards.by_name


class Drew(Event):
    seat: int
    card: str


class Play(Event):
    seat: int
    card: str


class Buy(Event):
    seat: int
    card: str


class Show(Event):
    seat: int
    card: str


class Inform(Event):
    seat: int
    card: str


class Attack(Event):
    seat: int
    rival: int


class Pass(Event):
    seat: int


class Proceed(Event):
    pass


class Boss(Frozen):
    deck: tuple
    fame: int
    coins: int = 0
    hand: tuple = ()
    discards: tuple = ()
    gang: tuple = ()


class State(Frozen):
    bosses: tuple
    supply: tuple
    todo: tuple
    market: tuple = ()
    jail: tuple = ()
    round: int = 1


def copies(starter):
    return tuple(n for n, c in CARDS.items() if c.starter == starter for _ in range(c.copies))


def without(cards, card):
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def setup(rules, players):
    todo = (*[("stock", 0, 0)] * 5, *(("draw", s + 1, 5) for s in range(players)), ("begin", 1, 0))
    return State(tuple(Boss(copies(True), n) for n in range(players)), copies(False), todo)


def round_of(rules, state):
    return state.round


def prompt(rules, state):
    task, seat, _ = state.todo[0]
    me = state.bosses[seat - 1]
    if task == "draw":
        return Chance(f"deck {seat}", me.deck, None, "Draw", seat, partial(Drew, seat))
    if task == "turn":
        moves = [Play(seat, card) for card in dict.fromkeys(me.hand)]
        moves += [Buy(seat, c) for c in dict.fromkeys(state.market) if CARDS[c].cost <= me.coins]
        return Choose(seat, [*moves, Pass(seat)], "Play or buy")
    if task == "stock":
        return Chance("supply", state.supply, None, "Draw", 0, partial(Drew, 0))
    if task == "begin":
        return Happen(Proceed())
    if task == "rob":
        return Choose(
            seat, [Attack(seat, n + 1) for n in range(len(state.bosses)) if n + 1 != seat]
        )
    if task == "defend":
        return Choose(
            seat, [*(Show(seat, c) for c in dict.fromkeys(me.hand) if CARDS[c].guard), Pass(seat)]
        )
    if task == "frame":
        return Choose(
            seat, [*(Inform(seat, card) for card in dict.fromkeys(me.discards)), Pass(seat)]
        )
    fame = [boss.fame for boss in state.bosses]
    return Over("famous", [n for n, each in enumerate(fame, 1) if each == max(fame)], fame)


def laid(me, card):
    coins, fame = me.coins + CARDS[card].coins, me.fame + CARDS[card].fame
    return replace(me, hand=without(me.hand, card), gang=(*me.gang, card), coins=coins, fame=fame)


def reduce(rules, state, event):
    (task, seat, amount), todo = state.todo[0], state.todo[1:]
    me, kind = state.bosses[seat - 1], type(event)
    if task == "draw":
        me = replace(me, deck=without(me.deck, event.card), hand=(*me.hand, event.card))
        todo = ((task, seat, amount - 1), *todo) if amount > 1 else todo
    elif task == "stock":
        state = replace(
            state, supply=without(state.supply, event.card), market=(*state.market, event.card)
        )
    elif task == "begin":
        for card in me.hand:
            me = me if CARDS[card].effect else laid(me, card)
        todo = (("turn", seat, 0),)
    elif kind is Play:
        effects = ((name, seat, sum(given)) for name, given in CARDS[event.card].effect.calls)
        me, todo = laid(me, event.card), (*effects, *state.todo)
    elif kind is Buy:
        me = replace(
            me, coins=me.coins - CARDS[event.card].cost, discards=(*me.discards, event.card)
        )
        state = replace(state, market=without(state.market, event.card))
        todo = (("stock", 0, 0),) * bool(state.supply) + state.todo
    elif kind is Attack:
        todo = (("defend", event.rival, amount), *todo)
    elif kind is Inform:
        me, state = (
            replace(me, discards=without(me.discards, event.card)),
            replace(state, jail=(*state.jail, event.card)),
        )
    elif kind is Pass and task == "defend":
        me = replace(me, fame=max(0, me.fame - amount))
    elif task == "turn":
        me = replace(me, coins=0, hand=(), gang=(), discards=me.discards + me.gang + me.hand)
        ends = seat == len(state.bosses)
        over = ends and (state.round >= 25 or any(boss.fame >= 25 for boss in state.bosses))
        todo = (
            ("draw", seat, 5),
            ("over", 0, 0) if over else ("begin", 1 if ends else seat + 1, 0),
        )
        state = replace(state, round=state.round + (ends and not over))
    if todo[0][0] == "draw" and todo[0][1] == seat and not me.deck:
        me, todo = replace(me, deck=me.discards, discards=()), todo if me.discards else todo[1:]
    return replace(state, bosses=put(state.bosses, seat - 1, me), todo=todo)
