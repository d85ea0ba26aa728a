"""The morning: hunger, cold, contagion, illness, and then the day's health and stamina."""

from takeback.core import Choose, Happen, Prompt, replace

from . import missions
from .dice import risk_roll
from .events import Airing, Contagion, Dawn, Dose, Draught, MissionDrawn, Reward, Wake, Worsen
from .options import WinterRules
from .rewards import next_reward_day
from .state import Goods, State, afflict, die, infect, pay

DOSE = Dose()


# 1. Hunger


def ask_dawn(rules: WinterRules, state: State) -> Prompt:
    return Happen(Dawn(rules.morning_hunger))


def dawn(rules: WinterRules, state: State, event: Dawn) -> State:
    living = state.living
    # Lined up now, since somebody who is ill at dawn may not live until the rolls.
    healthy = tuple([c.seat for c in living if not c.illness])
    state = replace(state, queue=healthy * (len(living) - len(healthy)))
    state = afflict(rules, state, living, "hunger", event.hunger)
    if rules.staged_reward and next_reward_day(rules, state.day) == state.day:
        return replace(state, step="reward")
    return _after_reward(rules, state)


# The staged reward and a new mission, where those are in play


def ask_reward(rules: WinterRules, state: State) -> Prompt:
    return Happen(Reward(rules.staged_reward))


def reward(rules: WinterRules, state: State, event: Reward) -> State:
    store = state.store + Goods(event.amount, event.amount, event.amount, event.amount)
    return _after_reward(rules, replace(state, store=store, rewards=state.rewards + 1))


def _after_reward(rules: WinterRules, state: State) -> State:
    if not state.mission and missions.next_mission_day(rules, state.day) == state.day:
        return replace(state, step="new-mission")
    return _begin_cold(rules, state)


def mission_drawn(rules: WinterRules, state: State, event: MissionDrawn) -> State:
    return _begin_cold(rules, missions.opened(state, event.mission))


# 2. Cold


def _begin_cold(rules: WinterRules, state: State) -> State:
    if state.damage and rules.cold_per_damage:
        return replace(state, step="draught")
    return _next_contagion(state, state.queue)


def ask_draught(rules: WinterRules, state: State) -> Prompt:
    return Happen(Draught(state.damage * rules.cold_per_damage))


def draught(rules: WinterRules, state: State, event: Draught) -> State:
    return _next_contagion(afflict(rules, state, state.living, "cold", event.cold), state.queue)


# 3. Contagion


def contagion_risk(rules: WinterRules, state: State) -> int:
    return rules.disinfected_risk if state.disinfected else rules.contagion_risk


def _next_contagion(state: State, seats: tuple[int, ...]) -> State:
    if seats:
        healthy = [c.seat for c in state.living if not c.illness]
        if queue := tuple([seat for seat in seats if seat in healthy]):
            return replace(state, step="contagion", queue=queue)
    if state.disinfected:
        return replace(state, step="airing", queue=())
    return _begin_illness(state)


def ask_contagion(rules: WinterRules, state: State) -> Prompt:
    risk, question = contagion_risk(rules, state), "Does the illness spread?"
    return risk_roll(Contagion, state.day, state.queue[0], rules.die_sides, risk, question)


def contagion(rules: WinterRules, state: State, event: Contagion) -> State:
    if event.hit:
        state = infect(rules, state, state.actor)
    return _next_contagion(state, state.queue[1:])


def ask_airing(rules: WinterRules, state: State) -> Prompt:
    return Happen(Airing())


def airing(rules: WinterRules, state: State, event: Airing) -> State:
    return _begin_illness(replace(state, disinfected=False))


# 4. Illness


def _begin_illness(state: State) -> State:
    return _next_patient(state, tuple([c.seat for c in state.characters if c.alive and c.illness]))


def _next_patient(state: State, queue: tuple[int, ...]) -> State:
    return replace(state, step="illness" if queue else "wake", queue=queue)


def ask_illness(rules: WinterRules, state: State) -> Prompt:
    seat = state.queue[0]
    if state.store.medicine < rules.dose_medicine:
        return Happen(Worsen(seat))
    return Choose(seat, (DOSE, Worsen(seat)), "Take medicine against the illness?")


def dose(rules: WinterRules, state: State, event: Dose) -> State:
    return _next_patient(pay(state, Goods(medicine=rules.dose_medicine)), state.queue[1:])


def worsen(rules: WinterRules, state: State, event: Worsen) -> State:
    state = afflict(rules, state, [state.actor], "illness", rules.morning_illness)
    return _next_patient(state, state.queue[1:])


# 5. Health and stamina


def stamina_for(rules: WinterRules, health: int) -> int:
    return -(-health // rules.health_per_stamina)


def ask_wake(rules: WinterRules, state: State) -> Prompt:
    health = [max(0, rules.base_health - c.ailments) if c.alive else 0 for c in state.characters]
    return Happen(Wake(tuple(health), tuple([stamina_for(rules, each) for each in health])))


def wake(rules: WinterRules, state: State, event: Wake) -> State:
    woken = [
        replace(c, health=health, stamina=stamina, woke_with=stamina, skill_uses=0)
        for c, health, stamina in zip(state.characters, event.health, event.stamina, strict=True)
    ]
    queue = tuple([c.seat for c in woken if c.health])
    state = replace(state, characters=tuple(woken), step="plan", queue=queue)
    for character in woken:
        if character.alive and not character.health:
            state = die(state, character.seat, "exhaustion")
    return state


STEPS = {
    "dawn": ask_dawn,
    "reward": ask_reward,
    "new-mission": missions.ask_draw,
    "draught": ask_draught,
    "contagion": ask_contagion,
    "airing": ask_airing,
    "illness": ask_illness,
    "wake": ask_wake,
}
REDUCERS = {
    Dawn: dawn,
    Reward: reward,
    MissionDrawn: mission_drawn,
    Draught: draught,
    Contagion: contagion,
    Airing: airing,
    Dose: dose,
    Worsen: worsen,
    Wake: wake,
}
