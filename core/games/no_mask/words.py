"""The log's sentences, the labels of moves, and the closing story."""

from takeback.core import Event, Label, Names

from . import events as e
from .day import DAY_IN, ERRANDS, ORDINARY, exposure_dice, kind_of_day
from .notation import write_numbers
from .odds import odds
from .options import NoMaskRules
from .picking import death_numbers
from .state import CONTROL, HIDDEN, State, tolls

_SPENDING = {
    ORDINARY: ("Go about your day", "goes out"),
    DAY_IN: ("Spend the day in", "stays in"),
    ERRANDS: ("Run your errands", "runs errands"),
}


def percent(chance: float) -> str:
    """To two places, but never rounded to a certainty that it is not."""
    if 0 < chance < 0.0001:
        return "<0.01%"
    if 0.9999 < chance < 1:
        return ">99.99%"
    return f"{100 * chance:.2f}".rstrip("0").rstrip(".") + "%"


def people(count: float) -> str:
    return "1 person" if count == 1 else f"{count} people"


def describe(rules: NoMaskRules, view: State, event: Event, names: Names) -> str | None:
    def the_set(carrier: int) -> str:
        whose = f"{names[carrier]}'s" if carrier else "the"
        return f"{whose} {death_numbers(rules.death_numbers)}"

    match event:
        case e.PickNumbers(carrier, numbers):
            told = " in secret" if HIDDEN in numbers else f": {write_numbers(numbers)}"
            return f"{names[CONTROL]} picks {the_set(carrier)}{told}"
        case e.DrawNumbers(carrier):
            return f"{names[CONTROL]} has {the_set(carrier)} drawn in secret"
        case e.NumberDrawn(_, number):
            return f"; {'?' if number == HIDDEN else number}"
        case e.PlayDay(seat):
            return f"{names[seat]} {_SPENDING[kind_of_day(rules, view.day)][1]}"
        case e.OwnRoll(_, roll):
            return f"; rolls {roll}"
        case e.CarrierDies(seat, roll):
            return f"† {names[seat]} dies: {roll} is a Death Number"
        case e.Expose(_, count):
            return f"; lives, and exposes {people(count)}"
        case e.ContactRoll(_, roll):
            return f"; {roll}" if view.today.rolls else f"; they roll {roll}"
        case e.ContactDies(seat, _):
            return f"; † that one kills somebody in {names[seat]}'s community"
        case e.DayEnds(day):
            toll = tolls(view)[CONTROL]
            ends = "ends, and symptoms show" if day >= rules.days else "ends"
            return f"Day {day} {ends}: {toll.exposed} exposed and {toll.deaths} dead in all"
    return None


def label(rules: NoMaskRules, view: State, move: Event, names: Names) -> Label | None:
    match move:
        case e.DrawNumbers(carrier):
            count, whose = rules.death_numbers, f" for {names[carrier]}" if carrier else ""
            text = "Have it drawn" if count == 1 else "Have them drawn"
            return Label(text, f"{count} at random from 1 to {rules.sides}{whose}, in secret")
        case e.PickNumbers(_, numbers):
            return Label(
                "Pick in secret" if HIDDEN in numbers else f"Pick {write_numbers(numbers)}"
            )
        case e.PlayDay():
            dice, sides = exposure_dice(rules, view.day)
            risk = percent(rules.death_numbers / rules.sides)
            return Label(
                _SPENDING[kind_of_day(rules, view.day)][0],
                f"{risk} that you die; then {risk} for each of {dice}d{sides} people",
            )
    return None


def numbers_told(state: State, names: Names) -> list[str]:
    """Each set of Death Numbers, with whose it is where they differ."""
    if len(state.numbers) == 1:
        return [write_numbers(state.numbers[0])]
    sets = zip(state.carriers, state.numbers, strict=False)
    return [f"{names[seat]}: {write_numbers(numbers)}" for seat, numbers in sets]


def story(rules: NoMaskRules, state: State, names: Names) -> list[str]:
    one = sum(map(len, state.numbers)) == 1
    told = "; ".join(numbers_told(state, names))
    lines = [f"The Death Number was {told}." if one else f"The Death Numbers were {told}."]
    died_on = {outing.seat: outing.day for outing in state.outings if outing.died}
    by_seat = tolls(state)
    for seat in state.carriers:
        toll = by_seat[seat]
        fate = f"died on day {died_on[seat]}" if seat in died_on else "lived"
        met = f"{people(toll.exposed)}, of whom {toll.contact_deaths or 'none'} died"
        lines.append(f"{names[seat]} {fate}, having exposed {met if toll.exposed else 'nobody'}.")
    exact = odds(rules, len(state.carriers))
    return [
        *lines,
        f"At {percent(exact.per_roll)} a roll, the chance that such a game passes without a "
        f"death is {percent(exact.nobody_dies)}.",
    ]
