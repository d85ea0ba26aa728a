"""A day: each living carrier rolls for themselves, for whom they meet, and for each of those."""

from functools import cache, partial

from takeback.core import Chance, Choose, Happen, replace, roll

from .events import CarrierDies, ContactDies, ContactRoll, DayEnds, Expose, OwnRoll, PlayDay
from .options import NoMaskRules
from .state import Outing, Stage, State

ORDINARY, DAY_IN, ERRANDS = "ordinary", "day in", "errands"


def kind_of_day(rules: NoMaskRules, day: int) -> str:
    if rules.routine_days and day % rules.errands_every == 0:
        return ERRANDS
    if rules.routine_days and day % rules.day_in_every == 0:
        return DAY_IN
    return ORDINARY


def exposure_dice(rules: NoMaskRules, day: int) -> tuple[int, int]:
    """How many dice say how many people are exposed, and their sides."""
    kind = kind_of_day(rules, day)
    dice = rules.errand_dice if kind == ERRANDS else 1
    return dice, rules.day_in_die if kind == DAY_IN else rules.exposure_die


def ask_to_play(rules: NoMaskRules, state: State) -> Choose:
    return _play(state.today.seat)


@cache
def _play(seat: int) -> Choose:
    return Choose(seat, (PlayDay(seat),), "Another day without a mask")


def ask_own_roll(rules: NoMaskRules, state: State) -> Chance:
    return _percentile(OwnRoll, state.day, state.today.seat, rules.sides)


def ask_contact_roll(rules: NoMaskRules, state: State) -> Chance:
    return _percentile(ContactRoll, state.day, state.today.seat, rules.sides)


@cache
def _percentile(event: type[OwnRoll | ContactRoll], day: int, seat: int, sides: int) -> Chance:
    who = "the carrier" if event is OwnRoll else "somebody exposed"
    question = f"Roll for {who}"
    return roll(f"day {day}, seat {seat}, {who}", partial(event, seat), sides, 1, question, seat)


def ask_exposure(rules: NoMaskRules, state: State) -> Chance:
    return _exposure(state.day, state.today.seat, *exposure_dice(rules, state.day))


@cache
def _exposure(day: int, seat: int, dice: int, sides: int) -> Chance:
    question = "How many people are exposed?" + (" (0 is 10)" if sides == 10 else "")
    return roll(
        f"day {day}, seat {seat}, exposure", partial(Expose, seat), sides, dice, question, seat
    )


def ask_carrier_death(rules: NoMaskRules, state: State) -> Happen:
    return Happen(CarrierDies(state.today.seat, state.today.roll))


def ask_contact_death(rules: NoMaskRules, state: State) -> Happen:
    return Happen(ContactDies(state.today.seat, state.today.rolls[-1]))


def ask_night(rules: NoMaskRules, state: State) -> Happen:
    return Happen(DayEnds(state.day))


def play(rules: NoMaskRules, state: State, event: PlayDay) -> State:
    return replace(state, stage="own roll")


def own_roll(rules: NoMaskRules, state: State, event: OwnRoll) -> State:
    stage: Stage = "carrier dies" if _kills(state, event) else "exposing"
    return replace(state, today=replace(state.today, roll=event.roll), stage=stage)


def carrier_dies(rules: NoMaskRules, state: State, event: CarrierDies) -> State:
    state = replace(state, today=replace(state.today, died=True), dead=(*state.dead, event.seat))
    if len(state.dead) == len(state.carriers):
        return replace(state, stage="over", ending="all-dead")
    if rules.first_death_ends_game:
        return replace(state, stage="over", ending="first-death")
    return _next_carrier(state)


def expose(rules: NoMaskRules, state: State, event: Expose) -> State:
    return replace(state, today=replace(state.today, exposed=event.people), stage="contact roll")


def contact_roll(rules: NoMaskRules, state: State, event: ContactRoll) -> State:
    today = replace(state.today, rolls=(*state.today.rolls, event.roll))
    if _kills(state, event):
        return replace(state, today=today, stage="contact dies")
    return _next_contact(state, today)


def contact_dies(rules: NoMaskRules, state: State, event: ContactDies) -> State:
    return _next_contact(state, replace(state.today, fatal=(*state.today.fatal, event.roll)))


def end_day(rules: NoMaskRules, state: State, event: DayEnds) -> State:
    if state.day >= rules.days:
        return replace(state, stage="over", ending="symptoms")
    return _next_carrier(replace(state, day=state.day + 1))


def _kills(state: State, event: OwnRoll | ContactRoll) -> bool:
    return event.roll in state.numbers[state.set_of(event.seat)]


def _next_contact(state: State, today: Outing) -> State:
    state = replace(state, today=today, stage="contact roll")
    return state if len(today.rolls) < today.exposed else _next_carrier(state)


def _next_carrier(state: State) -> State:
    last = state.today
    for seat in state.carriers:
        if (seat > last.seat or state.day > last.day) and seat not in state.dead:
            today = Outing(state.day, seat)
            return replace(state, past=(*state.past, last), today=today, stage="morning")
    return replace(state, stage="night")
