"""Hands are secret. Their sizes are not, nor which deck each card is from: the backs differ."""

from functools import lru_cache
from random import Random

from takeback.core import Event, replace

from .cards import ACTION, BACK, DANGERS, SCRAP, SCRAP_BACK, SLOT, with_card
from .events import DrewAction, DrewScrap
from .options import SurvivalistRules
from .state import State


def view(rules: SurvivalistRules, state: State, seat: int) -> State:
    """Hidden cards are counted back into their decks, whose contents would give them away."""
    scrap, action = list(state.scrap_deck), list(state.action_deck)
    players = list(state.players)
    for index, player in enumerate(players):
        if player.hand and index != seat - 1:
            for card in player.hand:
                if card in SLOT:
                    (scrap if card in SCRAP else action)[SLOT[card]] += 1
            players[index] = replace(player, hand=_backs(player.hand))
    return replace(
        state, players=tuple(players), scrap_deck=tuple(scrap), action_deck=tuple(action)
    )


@lru_cache(maxsize=4096)
def _backs(hand: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(BACK[card] for card in hand)


def seen(rules: SurvivalistRules, state: State, event: Event, seat: int) -> Event:
    if isinstance(event, DrewScrap | DrewAction) and event.seat != seat:
        return event if event.card in DANGERS else replace(event, card=BACK[event.card])
    return event


def imagine(rules: SurvivalistRules, view: State, seat: int, rng: Random) -> State:
    scrap, action = list(view.scrap_deck), list(view.action_deck)

    def turned_over(card: str) -> str:
        if card in SLOT:
            return card
        deck, pile = (SCRAP, scrap) if card == SCRAP_BACK else (ACTION, action)
        held = [name for name in deck if name not in DANGERS for _ in range(pile[SLOT[name]])]
        card = held[int(rng.random() * len(held))]
        pile[SLOT[card]] -= 1
        return card

    players = tuple(
        replace(player, hand=with_card((), *map(turned_over, player.hand)))
        for player in view.players
    )
    return replace(view, players=players, scrap_deck=tuple(scrap), action_deck=tuple(action))
