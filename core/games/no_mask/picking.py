"""The set-up: Control picks the Death Numbers in secret, or has them drawn."""

from collections.abc import Collection, Mapping
from functools import partial
from random import Random
from typing import Any

from takeback.core import Chance, Choose, Field, Form, Names, Refused, replace

from .events import DrawNumbers, NumberDrawn, PickNumbers
from .notation import read_numbers
from .options import NoMaskRules
from .state import CONTROL, EVERYBODY, Outing, State


def carrier_asked(rules: NoMaskRules, state: State) -> int:
    """Whose set is being picked or drawn."""
    done = len(state.numbers) - (state.stage == "drawing")
    return state.carriers[done] if rules.numbers_per_carrier else EVERYBODY


def death_numbers(count: int) -> str:
    return "Death Number" if count == 1 else "Death Numbers"


def ask(rules: NoMaskRules, state: State) -> Choose:
    question = f"Pick the {death_numbers(rules.death_numbers)}"
    if rules.numbers_per_carrier:
        question += f", set {len(state.numbers) + 1} of {len(state.carriers)}"
    moves = (DrawNumbers(carrier_asked(rules, state)),)
    return Choose(CONTROL, moves, question, forms=(FORM,), secret=True)


def ask_draw(rules: NoMaskRules, state: State) -> Chance:
    carrier, drawn = carrier_asked(rules, state), set(state.numbers[-1])
    return Chance(
        f"death numbers {carrier}",
        [number for number in range(1, rules.sides + 1) if number not in drawn],
        question="Roll a Death Number in secret; roll again on a repeat",
        seat=CONTROL,
        make=partial(NumberDrawn, carrier),
    )


def _fields(rules: NoMaskRules, view: State, seat: int, names: Names) -> list[Field]:
    count, carrier = rules.death_numbers, carrier_asked(rules, view)
    label = death_numbers(count) + (f" for {names[carrier]}" if carrier else "")
    hint = f"One number from 1 to {rules.sides}"
    if count > 1:
        hint = f"{count} different numbers from 1 to {rules.sides}: singles or runs, as in 7, 30-32"
    return [Field("numbers", label, help=hint)]


def _build(rules: NoMaskRules, view: State, seat: int, answers: Mapping[str, Any]) -> PickNumbers:
    numbers = read_numbers(str(answers.get("numbers", "")), rules.sides)
    if not numbers:
        raise Refused(f"Type {_wanted(rules)} from 1 to {rules.sides}.")
    return PickNumbers(carrier_asked(rules, view), numbers)


def _wanted(rules: NoMaskRules) -> str:
    return f"{rules.death_numbers} {death_numbers(rules.death_numbers)}"


def _objection(rules: NoMaskRules, state: State, seat: int, move: PickNumbers) -> str | None:
    if move.carrier != carrier_asked(rules, state):
        return "that is not the set being picked"
    if len(move.numbers) != rules.death_numbers:
        return f"it takes {_wanted(rules)}, not {len(move.numbers)}"
    if len(set(move.numbers)) < len(move.numbers):
        return "the Death Numbers must all be different"
    if not all(1 <= number <= rules.sides for number in move.numbers):
        return f"a Death Number is from 1 to {rules.sides}"
    return None


def _sample(rules: NoMaskRules, view: State, seat: int, rng: Random) -> PickNumbers:
    return PickNumbers(carrier_asked(rules, view), any_set(rules.death_numbers, rules.sides, rng))


FORM = Form(PickNumbers, "Type them yourself", _fields, _build, _objection, _sample)


def any_set(
    count: int,
    sides: int,
    rng: Random,
    holding: Collection[int] = (),
    lacking: Collection[int] = (),
) -> tuple[int, ...]:
    """`count` numbers with all of `holding` and none of `lacking`, each such set as likely."""
    chosen = set(holding)
    while len(chosen) < count:
        number = 1 + int(rng.random() * sides)
        if number not in lacking:
            chosen.add(number)
    return tuple(sorted(chosen))


def pick(rules: NoMaskRules, state: State, event: PickNumbers) -> State:
    return _set_done(rules, replace(state, numbers=(*state.numbers, tuple(sorted(event.numbers)))))


def begin_draw(rules: NoMaskRules, state: State, event: DrawNumbers) -> State:
    return replace(state, numbers=(*state.numbers, ()), stage="drawing")


def add_drawn(rules: NoMaskRules, state: State, event: NumberDrawn) -> State:
    *earlier, last = state.numbers
    state = replace(state, numbers=(*earlier, tuple(sorted((*last, event.number)))))
    return _set_done(rules, state) if len(last) + 1 == rules.death_numbers else state


def _set_done(rules: NoMaskRules, state: State) -> State:
    if rules.numbers_per_carrier and len(state.numbers) < len(state.carriers):
        return replace(state, stage="picking")
    return replace(state, day=1, stage="morning", today=Outing(1, state.carriers[0]))
