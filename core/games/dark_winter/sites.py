"""A day outside: each loot and its roll, and then the way home."""

from collections.abc import Mapping
from functools import cache, lru_cache

from takeback.core import Choose, Frozen, Happen, Prompt, replace

from .daytime import end_turn
from .dice import risk_roll
from .events import Exposure, Hazard, HeadHome, Loot
from .options import WinterRules
from .skills import extra_food, ignores_cold
from .state import RESOURCES, Character, State, afflict, infect

LOOT = {resource: Loot(resource) for resource in RESOURCES}
FINDS = {
    "factory": ("wood", "alcohol"),
    "supermarket": ("food", "wood"),
    "hospital": ("alcohol", "medicine"),
}


class Site(Frozen, frozen=True):
    yields: Mapping[str, int]
    risk: int
    """The highest roll that does harm."""
    ailment: str


@lru_cache(maxsize=64)
def sites(rules: WinterRules) -> Mapping[str, Site]:
    def site(name: str, ailment: str) -> Site:
        yields = {resource: getattr(rules, f"{name}_{resource}") for resource in FINDS[name]}
        return Site(yields, getattr(rules, f"{name}_risk"), ailment)

    return {
        "factory": site("factory", "cold"),
        "supermarket": site("supermarket", "injury"),
        "hospital": site("hospital", "illness"),
    }


def harm(rules: WinterRules, site: str, explorer: Character) -> int:
    """What a bad roll at `site` would add to its ailment."""
    if site == "factory":
        return 0 if explorer.skill and ignores_cold(rules, explorer) else rules.factory_cold
    if site == "supermarket":
        return rules.supermarket_injury
    if explorer.illness:
        return explorer.illness * (rules.hospital_multiplier - 1)
    return rules.infection_illness


def ask_site(rules: WinterRules, state: State) -> Prompt:
    explorer = state.actor
    if explorer.stamina < rules.loot_stamina:
        return Happen(HeadHome(explorer.seat))
    return _looting(explorer.seat, explorer.place)


@cache
def _looting(seat: int, site: str) -> Choose:
    moves = (*(LOOT[resource] for resource in FINDS[site]), HeadHome(seat))
    return Choose(seat, moves, f"What to take from the {site}?")


def loot_amount(rules: WinterRules, explorer: Character, resource: str) -> int:
    usual = sites(rules)[explorer.place].yields[resource]
    return usual + extra_food(rules, explorer) if explorer.skill and resource == "food" else usual


def _used_skill(explorer: Character) -> Character:
    return replace(explorer, skill_uses=explorer.skill_uses + 1)


def loot(rules: WinterRules, state: State, event: Loot) -> State:
    explorer = state.actor
    pack = explorer.pack.plus(event.resource, loot_amount(rules, explorer, event.resource))
    if explorer.skill and event.resource == "food" and extra_food(rules, explorer):
        explorer = _used_skill(explorer)
    laden = replace(explorer, stamina=explorer.stamina - rules.loot_stamina, pack=pack)
    return replace(state, characters=state.having(laden), step="hazard")


def ask_hazard(rules: WinterRules, state: State) -> Prompt:
    explorer = state.actor
    site, question = explorer.place, "Does the looting do harm?"
    risk = sites(rules)[site].risk
    return risk_roll(Hazard, state.day, explorer.seat, rules.die_sides, risk, question, site)


def hazard(rules: WinterRules, state: State, event: Hazard) -> State:
    if event.hit:
        explorer, ailment = state.actor, sites(rules)[event.site].ailment
        if ailment == "illness" and not explorer.illness:
            state = infect(rules, state, explorer)
        elif ailment == "cold" and ignores_cold(rules, explorer):
            state = replace(state, characters=state.having(_used_skill(explorer)))
        else:
            state = afflict(rules, state, [explorer], ailment, harm(rules, event.site, explorer))
        if state.dying:
            return end_turn(state)
    return replace(state, step="site")


def head_home(rules: WinterRules, state: State, event: HeadHome) -> State:
    if rules.trip_infection and not state.actor.illness:
        return replace(state, step="exposure")
    return end_turn(state)


def is_last_roll(rules: WinterRules, state: State) -> bool:
    return len(state.dice) + 1 >= rules.trip_rolls


def ask_exposure(rules: WinterRules, state: State) -> Prompt:
    decisive = is_last_roll(rules, state) and max(state.dice, default=0) <= rules.trip_risk
    risk = rules.trip_risk if decisive else 0
    question = f"Infected on the way home? Roll {len(state.dice) + 1}"
    return risk_roll(Exposure, state.day, state.queue[0], rules.die_sides, risk, question)


def exposure(rules: WinterRules, state: State, event: Exposure) -> State:
    if event.hit:
        return end_turn(infect(rules, state, state.actor))
    if is_last_roll(rules, state):
        return end_turn(state)
    return replace(state, dice=(*state.dice, event.roll))


STEPS = {"site": ask_site, "hazard": ask_hazard, "exposure": ask_exposure}
REDUCERS = {Loot: loot, Hazard: hazard, HeadHome: head_home, Exposure: exposure}
