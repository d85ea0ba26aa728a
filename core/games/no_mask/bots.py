"""Two Controls with fixed habits, to show that the choice of Death Numbers changes nothing."""

from random import Random

from takeback.core import Choose, Event

from .events import PickNumbers
from .options import NoMaskRules
from .picking import carrier_asked
from .state import State


def lowest(rules: NoMaskRules, view: State, choice: Choose, rng: Random) -> Event:
    """As Control, picks the lowest numbers."""
    return _run_from(1, rules, view, choice)


def highest(rules: NoMaskRules, view: State, choice: Choose, rng: Random) -> Event:
    """As Control, picks the highest numbers."""
    return _run_from(rules.sides - rules.death_numbers + 1, rules, view, choice)


def _run_from(first: int, rules: NoMaskRules, view: State, choice: Choose) -> Event:
    if not choice.forms:
        return choice.moves[0]
    numbers = tuple(range(first, first + rules.death_numbers))
    return PickNumbers(carrier_asked(rules, view), numbers)


bots = {"lowest": lowest, "highest": highest}
