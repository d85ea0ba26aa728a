"""Non-Proliferation: the secret vote, and disarming if it passes."""

from collections.abc import Sequence

from takeback.core import Choose, Happen, Prompt, put, replace

from .deck import anyone_armed
from .events import CountVotes, Disarm, Vote
from .options import MadRules
from .state import AGAINST, DISARMING, FOR, ROUND_END, State, gaining, refund
from .trade import TRADING


def votes_needed(rules: MadRules, state: State) -> int:
    return -(-len(state.living) * rules.treaty_percent // 100)


def yet_to_vote(state: State) -> list[int]:
    return [seat for seat in state.living if not state.ballots[seat - 1]]


def _ballot(seat: int, others: Sequence[Choose]) -> Choose:
    moves = (Vote(seat, FOR), Vote(seat, AGAINST))
    return Choose(
        seat, moves, "Should everyone disarm?", forms=TRADING, secret=True, at_once=others
    )


def ask_vote(rules: MadRules, state: State) -> Prompt:
    if waiting := yet_to_vote(state):
        return _ballot(waiting[0], [_ballot(seat, ()) for seat in waiting[1:]])
    in_favour = tuple(seat for seat in state.living if state.ballots[seat - 1] == FOR)
    against = tuple(seat for seat in state.living if seat not in in_favour)
    return Happen(CountVotes(in_favour, against, len(in_favour) >= votes_needed(rules, state)))


def vote(rules: MadRules, state: State, event: Vote) -> State:
    return replace(state, ballots=put(state.ballots, event.seat - 1, event.ballot))


def count_votes(rules: MadRules, state: State, event: CountVotes) -> State:
    history = state.history
    return replace(
        state,
        step=DISARMING if event.passed else ROUND_END,
        ballots=(),
        history=replace(history, votes=history.votes + 1, treaties=history.treaties + event.passed),
    )


def ask_disarming(rules: MadRules, state: State) -> Prompt:
    seat = next(seat for seat in state.living if state.nations[seat - 1].nuclears)
    nation = state.nations[seat - 1]
    return Happen(Disarm(seat, nation.nuclears, refund(rules, nation)))


def disarm(rules: MadRules, state: State, event: Disarm) -> State:
    nations = gaining(state, event.seat, nuclears=-event.nuclears, gold=event.gold)
    state = replace(state, nations=nations)
    return state if anyone_armed(state) else replace(state, step=ROUND_END)
