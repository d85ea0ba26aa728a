"""The exact odds of a whole game under the rules in force."""

from functools import lru_cache
from statistics import fmean

from takeback.core import Frozen

from .day import exposure_dice
from .options import NoMaskRules
from .state import Toll


class Odds(Frozen, frozen=True):
    per_roll: float
    carrier_dies: float
    """For a carrier whose days are not cut short by another's death."""
    survivor_costs_a_life: float
    """That somebody exposed by a carrier dies, given that the carrier lives all the days."""
    nobody_dies: float
    expected: Toll
    """The mean for the whole table."""


@lru_cache(maxsize=64)
def odds(rules: NoMaskRules, carriers: int) -> Odds:
    fatal = rules.death_numbers / rules.sides
    safe = 1 - fatal
    all_contacts_live, deaths, exposed = 1.0, 0.0, 0.0
    for day in range(1, rules.days + 1):
        dice, sides = exposure_dice(rules, day)
        all_contacts_live *= fmean(safe**people for people in range(1, sides + 1)) ** dice
        for place in range(carriers):
            # The own rolls that must all have been safe for this carrier to roll today.
            before = (day - 1) * carriers + place if rules.first_death_ends_game else day - 1
            deaths += safe**before * fatal
            exposed += safe ** (before + 1) * dice * (sides + 1) / 2
    lives = safe**rules.days
    return Odds(
        per_roll=fatal,
        carrier_dies=1 - lives,
        survivor_costs_a_life=1 - all_contacts_live,
        nobody_dies=(lives * all_contacts_live) ** carriers,
        expected=Toll(deaths, exposed, exposed * fatal),
    )
