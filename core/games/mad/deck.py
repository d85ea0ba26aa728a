"""The event card that ends a round. The vote and the auction have files of their own."""

from takeback.core import Happen, Prompt, draw, replace

from .events import DrawEvent, EndRound, Reshuffle, WinterFalls
from .options import MadRules
from .state import (
    AUCTION,
    BOOM,
    CRISIS,
    FALLOUT,
    GROWTH,
    REVERSAL,
    ROUND_END,
    TREATY,
    VOTE,
    WINTER,
    Auction,
    State,
)

_END_ROUND = Happen(EndRound())


def full_deck(rules: MadRules) -> dict[str, int]:
    return {
        WINTER: rules.winter_cards,
        TREATY: rules.treaty_cards,
        CRISIS: rules.crisis_cards,
        BOOM: rules.boom_cards,
        REVERSAL: rules.reversal_cards,
    }


def deck(rules: MadRules, state: State) -> dict[str, int]:
    """The cards not yet drawn. A house rule may have left fewer than have been."""
    counts = full_deck(rules)
    counts[WINTER] -= state.winters
    for card in state.discards:
        counts[card] -= 1
    return {card: count for card, count in counts.items() if count > 0}


def next_draw(rules: MadRules, state: State) -> dict[str, int]:
    """What the next event is drawn from, after any reshuffle."""
    return deck(rules, state) or deck(rules, replace(state, discards=()))


def winter_odds(rules: MadRules, state: State) -> float:
    cards = next_draw(rules, state)
    return cards[WINTER] / sum(cards.values()) if WINTER in cards else 0.0


def anyone_armed(state: State) -> bool:
    return any(nation.nuclears for nation in state.nations)


def ask_draw(rules: MadRules, state: State) -> Prompt:
    cards = deck(rules, state)
    if cards:
        return draw("event deck", DrawEvent, cards, "Draw an event card")
    return Happen(Reshuffle()) if state.discards else _END_ROUND


def reshuffle(rules: MadRules, state: State, event: Reshuffle) -> State:
    return replace(state, discards=())


def draw_event(rules: MadRules, state: State, event: DrawEvent) -> State:
    card = event.card
    if card == WINTER and state.struck:
        return replace(state, card=card, step=FALLOUT)
    state = replace(state, card=card, discards=(*state.discards, card), step=ROUND_END)
    if card == TREATY and anyone_armed(state):
        return replace(state, step=VOTE, ballots=("",) * len(state.nations))
    if card == BOOM:
        return replace(state, step=AUCTION, auction=Auction(state.living))
    return state


def ask_fallout(rules: MadRules, state: State) -> Prompt:
    return Happen(WinterFalls(state.winters + 1))


def winter_falls(rules: MadRules, state: State, event: WinterFalls) -> State:
    return replace(state, winters=event.winters, step=ROUND_END)


def ask_round_end(rules: MadRules, state: State) -> Prompt:
    return _END_ROUND


def end_round(rules: MadRules, state: State, event: EndRound) -> State:
    backwards = state.backwards != (state.card == REVERSAL)
    return replace(
        state,
        round=state.round + 1,
        step=GROWTH,
        to_play=state.living[::-1] if backwards else state.living,
        backwards=backwards,
        crisis=rules.crisis_rounds if state.card == CRISIS else max(0, state.crisis - 1),
        struck=False,
        offered=(),
        card="",
    )
