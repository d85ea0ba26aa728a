"""Matching what a person typed to a name, and suggesting the nearest when it matches none."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from takeback.events.errors import Refused, shorten


def normalised(name: str) -> str:
    """The spelling in which case, `-`, `_` and spaces make no difference."""
    return re.sub(r"[-_\s]+", "-", name.strip().casefold())


def find(typed: str, choices: Iterable[str]) -> str | None:
    """The one choice that `typed` spells, if there is one."""
    choices = list(choices)
    if typed in choices:
        return typed
    found = [choice for choice in choices if normalised(choice) == normalised(typed)]
    if len(found) > 1:
        raise Refused(f"'{shorten(typed)}' could mean {' or '.join(found)}.")
    return found[0] if found else None


def match(typed: str, choices: Iterable[str], what: str) -> str:
    """The choice that `typed` spells, or a refusal that names the nearest `what`."""
    choices = list(choices)
    found = find(typed, choices)
    if found is not None:
        return found
    spellings = {normalised(choice): choice for choice in choices}
    few = len(choices) <= 12
    near = get_close_matches(normalised(typed)[:100], spellings, 1, 0.5 if few else 0.0)
    message = f"There is no {what} '{shorten(typed)}'."
    if near:
        message += f" Did you mean '{spellings[near[0]]}'?"
    if few:
        message += f" Choose from: {', '.join(choices)}." if choices else " There are none."
    raise Refused(message)
