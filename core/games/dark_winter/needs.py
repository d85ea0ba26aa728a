"""How the bots size up the household: what it is short of, and who is near death."""

from .house import COOK, prices
from .missions import terms
from .options import WinterRules
from .state import RESOURCES, Character, State

DAYS_OF_MEALS = 2
DAYS_OF_DOSES = 3
WORTH_HEALING = 2
WORTH = {"food": 0.5, "wood": 1.0, "alcohol": 1.0, "medicine": 1.0}
"""A missing food counts for less, since it comes in pairs and goes by the handful."""


def shortage(rules: WinterRules, view: State) -> dict[str, float]:
    """How badly each resource is wanted for the next days. Below 0, there is some to spare.

    Until it is time to hand them in, the goods for an open mission count as spoken for.
    """
    living = hunger = 0
    heals = doses = 1
    has = view.store + view.packs
    if view.mission and view.step != "mission":
        has -= terms(rules, view.mission)[0]
    for c in view.characters:
        if c.alive:
            living += 1
            hunger += c.hunger
            heals += c.injury >= WORTH_HEALING
            doses += DAYS_OF_DOSES if c.illness else 0
    meals = (hunger / living + DAYS_OF_MEALS * rules.morning_hunger) / rules.cook_amount
    repairs = (view.damage + 0.5) / rules.repair_amount
    wood = meals * rules.cook_wood + rules.fire_wood + repairs * rules.repair_wood
    alcohol = meals * rules.cook_alcohol + rules.fire_alcohol + heals * rules.heal_alcohol
    return {
        "food": (meals * rules.cook_food * living - has.food) * WORTH["food"],
        "wood": wood - has.wood,
        "alcohol": alcohol - has.alcohol,
        "medicine": doses * rules.dose_medicine + heals * rules.heal_medicine - has.medicine,
    }


def mission_pays(rules: WinterRules, view: State) -> bool:
    """Whether handing in the open mission's goods would leave the house better supplied."""
    price, reward = terms(rules, view.mission)
    short, change = shortage(rules, view), reward - price
    after = {r: short[r] - change[r] * WORTH[r] for r in RESOURCES}
    return _hardship(after) < _hardship(short)


def _hardship(short: dict[str, float]) -> float:
    """One deep shortage is worse than several slight ones, and a surplus is worth a little."""
    return sum([n + max(0, n) ** 2 for n in short.values()])


def meals_in_store(rules: WinterRules, view: State, eaters: int, most: int) -> int:
    price = prices(rules, eaters)[COOK]
    return min([most, *[view.store[r] // price[r] for r in RESOURCES if price[r]]])


def margin(rules: WinterRules, view: State, character: Character) -> int:
    """Tomorrow's health after a quiet night, with medicine. At 0 or less it is death."""
    hunger = character.hunger + rules.morning_hunger
    cold = character.cold + view.damage * rules.cold_per_damage
    if hunger > rules.ailment_limit or cold > rules.ailment_limit:
        return 0
    return rules.base_health - hunger - cold - character.illness - character.injury


def famine(rules: WinterRules, view: State) -> bool:
    """Somebody is over halfway to starving, and the store cannot feed everybody once."""
    living = view.living
    return view.store.food < rules.cook_food * len(living) and any(
        2 * c.hunger > rules.ailment_limit for c in living
    )


def days_left(rules: WinterRules, view: State) -> float:
    """A guess at how many more nights somebody will see, for `search` to stop on.

    The weights are a least-squares fit to games of `sensible` under the final rules, where the
    guess is typically a day and a half out. A hoard counts only as far as it can soon be used.
    """
    margins = [max(0, margin(rules, view, c)) for c in view.living]
    if not any(margins):
        return 0
    has = view.store + view.packs
    health = 0.3 * max(margins) + 0.13 * sum(margins)
    food = 0.12 * min(has.food / len(margins), 4)
    goods = 0.47 * min(has.wood, 6) + 0.18 * min(has.alcohol, 6) + 0.03 * min(has.medicine, 6)
    return max(0, health + food + goods - 0.8)
