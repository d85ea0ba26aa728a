"""A day at home: cooking, the fire, repairs, healing, disinfecting and sacrifice."""

from collections.abc import Mapping
from functools import lru_cache

from takeback.core import Choose, Event, Happen, Prompt, replace

from .daytime import end_turn
from .events import Cook, Disinfect, Fire, Heal, Repair, Rest, Sacrifice
from .options import WinterRules
from .skills import alcohol_saved, repair_amount
from .state import HOUSE, NOTHING, Character, Goods, State, die, pay

COOK, FIRE, REPAIR, HEAL = Cook(), Fire(), Repair(), Heal()
DISINFECT, SACRIFICE = Disinfect(), Sacrifice()


@lru_cache(maxsize=256)
def prices(rules: WinterRules, eaters: int) -> Mapping[Event, Goods]:
    """What each activity takes from the store, with so many characters at home."""
    return {
        COOK: Goods(rules.cook_food * eaters, rules.cook_wood, rules.cook_alcohol),
        FIRE: Goods(wood=rules.fire_wood, alcohol=rules.fire_alcohol),
        REPAIR: Goods(wood=rules.repair_wood),
        HEAL: Goods(alcohol=rules.heal_alcohol, medicine=rules.heal_medicine),
        DISINFECT: Goods(alcohol=rules.disinfect_alcohol),
        SACRIFICE: NOTHING,
    }


def prices_for(rules: WinterRules, worker: Character, eaters: int) -> Mapping[Event, Goods]:
    """The prices for one character, whose skill may make healing cheaper."""
    usual = prices(rules, eaters)
    if worker.skill and (saved := alcohol_saved(rules, worker)):
        return {**usual, HEAL: usual[HEAL].plus("alcohol", -saved)}
    return usual


def effort(rules: WinterRules, activity: Event) -> int:
    return rules.heal_stamina if type(activity) is Heal else rules.activity_stamina


def ask_house(rules: WinterRules, state: State) -> Prompt:
    actor, home, store = state.actor, state.at_home, state.store
    hungry = chilled = False
    for character in home:
        hungry = hungry or character.hunger > 0
        chilled = chilled or character.cold > rules.fire_cold
    busy = state.acted and rules.heal_takes_day
    pointless = (
        "" if hungry else "nobody at home is hungry",
        "" if chilled else "a fire would warm nobody at home",
        "" if state.damage else "the house is not damaged",
        "there is no injury to heal"
        if not actor.injury
        else "healing must be the day's only activity"
        if busy
        else "",
        "the house is already disinfected" if state.disinfected else "",
        "",
    )
    moves: list[Event] = []
    barred = []
    for (move, price), reason in zip(
        prices_for(rules, actor, len(home)).items(), pointless, strict=True
    ):
        if reason:
            barred.append((move, reason))
        elif actor.stamina < effort(rules, move):
            barred.append((move, f"it takes {effort(rules, move)} stamina"))
        elif short := store.lacks(price):
            barred.append((move, f"it takes {price[short]} {short}; the store has {store[short]}"))
        else:
            moves.append(move)
    if not moves:
        return Happen(Rest(actor.seat))
    moves.insert(len(moves) - (moves[-1] is SACRIFICE), Rest(actor.seat))
    return Choose(actor.seat, moves, "What to do at home?", barred)


def _work(rules: WinterRules, state: State, activity: Event) -> State:
    """Pay for an activity. The turn ends with the last stamina."""
    actor = state.actor
    tired = replace(actor, stamina=actor.stamina - effort(rules, activity))
    state = pay(state, prices_for(rules, actor, len(state.at_home))[activity])
    state = replace(state, characters=state.having(tired), acted=True)
    free_healing = tired.injury and not rules.heal_stamina and not rules.heal_takes_day
    return state if tired.stamina or free_healing else end_turn(state)


def cook(rules: WinterRules, state: State, event: Cook) -> State:
    fed = [
        replace(c, hunger=max(0, c.hunger - rules.cook_amount))
        if c.alive and c.place == HOUSE
        else c
        for c in state.characters
    ]
    return _work(rules, replace(state, characters=tuple(fed)), event)


def fire(rules: WinterRules, state: State, event: Fire) -> State:
    warmed = [
        replace(c, cold=min(c.cold, rules.fire_cold)) if c.alive and c.place == HOUSE else c
        for c in state.characters
    ]
    return _work(rules, replace(state, characters=tuple(warmed)), event)


def repair(rules: WinterRules, state: State, event: Repair) -> State:
    damage = max(0, state.damage - repair_amount(rules, state.actor))
    return _work(rules, replace(state, damage=damage), event)


def heal(rules: WinterRules, state: State, event: Heal) -> State:
    actor = state.actor
    healed = replace(actor, injury=max(0, actor.injury - rules.heal_amount))
    after = _work(rules, replace(state, characters=state.having(healed)), event)
    return end_turn(after) if rules.heal_takes_day and after.queue == state.queue else after


def disinfect(rules: WinterRules, state: State, event: Disinfect) -> State:
    return _work(rules, replace(state, disinfected=True), event)


def sacrifice(rules: WinterRules, state: State, event: Sacrifice) -> State:
    return end_turn(die(state, state.queue[0], "sacrifice"))


def rest(rules: WinterRules, state: State, event: Rest) -> State:
    return end_turn(state)


STEPS = {"house": ask_house}
REDUCERS = {
    Cook: cook,
    Fire: fire,
    Repair: repair,
    Heal: heal,
    Disinfect: disinfect,
    Sacrifice: sacrifice,
    Rest: rest,
}
