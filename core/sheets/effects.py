"""A cell such as `draw 2; rob 1`: calls of the game's own effects."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from takeback.core.contract.options import read_number
from takeback.core.text.grammar import plural, words
from takeback.core.text.spelling import find, match
from takeback.events.errors import Refused, shorten

KnownEffects = Mapping[str, Callable[..., Any]]


class Effects(str):
    """The type of a column of effects. As a text, it is the cell in its usual spelling."""

    calls: tuple[tuple[str, tuple[int | str, ...]], ...] = ()
    wording: str = ""
    """As it is printed on the card."""


def read_effects(text: str, known: KnownEffects) -> Effects:
    pieces = re.split(r"[;\n]|,(?!\d)|\.(?!\S)", text)
    calls = tuple(_call(piece.split(), known) for piece in pieces if piece.strip())
    found = Effects("; ".join(" ".join([words(name), *map(str, given)]) for name, given in calls))
    found.calls = calls
    found.wording = ", ".join(_wording(name, known[name], given) for name, given in calls)
    return found


def _call(typed: list[str], known: KnownEffects) -> tuple[str, tuple[int | str, ...]]:
    """An effect's name may be several words. What follows it are its amounts. `+2 coins` is short
    for `gain 2 coins`."""
    if signed := re.fullmatch(r"([-+−])(\d+)", typed[0]):
        typed = ["gain" if signed[1] == "+" else "lose", signed[2], *typed[1:]]
    length = next((n for n in range(len(typed), 1, -1) if find(" ".join(typed[:n]), known)), 1)
    if not known:
        raise Refused("The game has no effects. Mark a method for each with @effect.")
    name, given = match(" ".join(typed[:length]), known, "effect"), typed[length:]
    wanted = _parameters(known[name])
    if len(given) > len(wanted) > 0 and _is_text(wanted[-1]):  # A card's name may be several words.
        given[len(wanted) - 1 :] = [" ".join(given[len(wanted) - 1 :])]
    if not sum(p.default is p.empty for p in wanted) <= len(given) <= len(wanted):
        example = " ".join([words(name), *(p.name.upper() for p in wanted)])
        raise Refused(
            f"The effect '{words(name)}' takes {plural(len(wanted), 'value')}, as in '{example}'; "
            f"not '{shorten(' '.join(typed))}'."
        )
    allowed = getattr(known[name], "allowed", {})
    for parameter, text in zip(wanted, given, strict=False):
        choices = allowed.get(parameter.name)
        if choices and not (find(f"{text}s", choices) or find(text.removesuffix("s"), choices)):
            match(text, choices, "count called")
    return name, tuple(_value(name, p, text) for p, text in zip(wanted, given, strict=False))


def _parameters(effect: Callable[..., Any]) -> list[inspect.Parameter]:
    listed = list(inspect.signature(effect).parameters.values())[2:]
    return [parameter for parameter in listed if parameter.kind is not parameter.KEYWORD_ONLY]


def _is_text(parameter: inspect.Parameter) -> bool:
    return parameter.annotation in (str, "str") or isinstance(parameter.default, str)


def _value(effect: str, parameter: inspect.Parameter, text: str) -> int | str:
    """A whole number, unless the parameter is marked as a text."""
    if _is_text(parameter):
        return text
    number = read_number(text, f"The effect '{words(effect)}'")
    if number != int(number) or abs(number) > 1000:
        raise Refused(f"The effect '{words(effect)}' takes a whole number up to 1,000, not {text}.")
    return int(number)


def _wording(name: str, effect: Callable[..., Any], given: tuple[int | str, ...]) -> str:
    wanted = _parameters(effect)
    values = {p.name: p.default for p in wanted} | dict(
        zip((p.name for p in wanted), given, strict=False)
    )
    template = (inspect.getdoc(effect) or "").partition("\n")[0]
    text = filled(template, values).rstrip(".") or " ".join([words(name), *map(str, given)])
    return text[:1].lower() + text[1:]


def filled(template: str, values: Mapping[str, object]) -> str:
    """`{name}` becomes that value. Any other braces stay as they are."""
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), template)
