"""Missions: one is drawn on some mornings, and the table may hand in its goods of an evening."""

from takeback.core import TABLE, Choose, Happen, Prompt, draw, replace

from .dealing import undrawn
from .events import Decline, HandIn, MissionDrawn, MissionMissed, Postpone
from .options import WinterRules
from .state import Goods, State, pay

HAND_IN = HandIn()


def terms(rules: WinterRules, mission: str) -> tuple[Goods, Goods]:
    """What a mission asks for, and what it gives in return."""
    m = rules.mission_cards.by_name[mission]
    return (
        Goods(m.give_food, m.give_wood, m.give_alcohol, m.give_medicine),
        Goods(m.get_food, m.get_wood, m.get_alcohol, m.get_medicine),
    )


def next_mission_day(rules: WinterRules, day: int) -> int:
    """The first day from `day` on that brings a mission, or 0 if none will."""
    if not rules.missions or not len(rules.mission_cards):
        return 0
    first = rules.mission_first_day
    return first if day <= first else day + (first - day) % rules.mission_every


def last_day(rules: WinterRules, drawn_on: int) -> int:
    return drawn_on + rules.mission_evenings - 1


def ask_draw(rules: WinterRules, state: State) -> Prompt:
    # The deck is shuffled afresh whenever it runs out.
    drawn = state.missions_drawn
    since_shuffle = drawn[len(drawn) - len(drawn) % len(rules.mission_cards) :]
    deck = undrawn(rules.mission_cards, since_shuffle)
    return draw(f"mission {state.day}", MissionDrawn, deck, "Which mission is drawn?")


def opened(state: State, mission: str) -> State:
    drawn = (*state.missions_drawn, mission)
    return replace(state, mission=mission, mission_day=state.day, missions_drawn=drawn)


def ask_mission(rules: WinterRules, state: State) -> Prompt:
    last = state.day >= last_day(rules, state.mission_day)
    price, _ = terms(rules, state.mission)
    if state.store.lacks(price):
        return Happen(MissionMissed() if last else Postpone())
    return Choose(TABLE, (Decline() if last else Postpone(), HAND_IN), "Complete the mission?")


def hand_in(rules: WinterRules, state: State, event: HandIn) -> State:
    price, reward = terms(rules, state.mission)
    state = pay(state, price)
    done = (*state.missions_done, state.mission)
    return replace(state, store=state.store + reward, missions_done=done, mission="", step="night")


def postpone(rules: WinterRules, state: State, event: Postpone) -> State:
    return replace(state, step="night")


def decline(rules: WinterRules, state: State, event: Decline) -> State:
    return replace(state, mission="", missions_declined=state.missions_declined + 1, step="night")


def missed(rules: WinterRules, state: State, event: MissionMissed) -> State:
    return replace(state, mission="", step="night")


STEPS = {"mission": ask_mission}
REDUCERS = {HandIn: hand_in, Postpone: postpone, Decline: decline, MissionMissed: missed}
