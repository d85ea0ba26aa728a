"""The night: rioters, a snowstorm, falling debris or peace."""

from takeback.core import TABLE, Choose, Happen, Prompt, replace, roll

from .events import DayEnd, Debris, Defend, GiveWay, Night, Snowstorm
from .options import WinterRules
from .state import RESOURCES, Goods, State, afflict, damaged, fight, parties

BAD_NIGHTS = ("rioters", "snowstorm", "debris")
GIVE_WAY = GiveWay()


def night_sides(rules: WinterRules) -> int:
    return len(BAD_NIGHTS) + rules.peaceful_nights


def ask_night(rules: WinterRules, state: State) -> Prompt:
    question = "The night: 1 rioters, 2 snowstorm, 3 debris"
    if rules.peaceful_nights:
        question += ", else peace"
    return roll(f"night {state.day}", _night, night_sides(rules), question=question)


def _night(face: int) -> Night:
    return Night(face, BAD_NIGHTS[face - 1] if face <= len(BAD_NIGHTS) else "peace")


def night(rules: WinterRules, state: State, event: Night) -> State:
    step = "day-end" if event.brings == "peace" else event.brings
    return replace(state, step=step, nights=(*state.nights, event.brings))


def ask_rioters(rules: WinterRules, state: State) -> Prompt:
    defenders = parties(state, rules.riot_defenders, rules.riot_stamina)
    if not defenders:
        return Happen(GIVE_WAY)
    return Choose(TABLE, (GIVE_WAY, *map(Defend, defenders)), "Rioters! Defend the house?")


def defend(rules: WinterRules, state: State, event: Defend) -> State:
    state = fight(rules, state, event.seats, rules.riot_stamina, rules.riot_injury)
    return _end_riot(damaged(rules, state, rules.riot_damage), "defended")


def plunder(rules: WinterRules, store: Goods) -> Goods:
    """What rioters would take. It is what stays that is rounded down."""
    return store - Goods(*[store[resource] // rules.riot_divisor for resource in RESOURCES])


def give_way(rules: WinterRules, state: State, event: GiveWay) -> State:
    taken = plunder(rules, state.store)
    return _end_riot(replace(state, store=state.store - taken, lost=state.lost + taken), "robbed")


def _end_riot(state: State, outcome: str) -> State:
    return replace(state, step="day-end", nights=(*state.nights[:-1], outcome))


def ask_snowstorm(rules: WinterRules, state: State) -> Prompt:
    damage = min(rules.storm_damage, rules.max_damage - state.damage)
    return Happen(Snowstorm(damage, rules.storm_cold))


def snowstorm(rules: WinterRules, state: State, event: Snowstorm) -> State:
    state = afflict(rules, damaged(rules, state, event.damage), state.living, "cold", event.cold)
    return replace(state, step="day-end")


def debris_injury(rules: WinterRules, damage: int) -> int:
    rounding = rules.debris_divisor - 1 if rules.debris_rounding == "up" else 0
    return rules.debris_injury + (damage + rounding) // rules.debris_divisor


def ask_debris(rules: WinterRules, state: State) -> Prompt:
    return Happen(Debris(debris_injury(rules, state.damage)))


def debris(rules: WinterRules, state: State, event: Debris) -> State:
    return replace(afflict(rules, state, state.living, "injury", event.injury), step="day-end")


def ask_day_end(rules: WinterRules, state: State) -> Prompt:
    return Happen(DayEnd(len(state.living)))


def day_end(rules: WinterRules, state: State, event: DayEnd) -> State:
    return replace(state, day=state.day + 1, step="dawn")


STEPS = {
    "night": ask_night,
    "rioters": ask_rioters,
    "snowstorm": ask_snowstorm,
    "debris": ask_debris,
    "day-end": ask_day_end,
}
REDUCERS = {
    Night: night,
    Defend: defend,
    GiveWay: give_way,
    Snowstorm: snowstorm,
    Debris: debris,
    DayEnd: day_end,
}
