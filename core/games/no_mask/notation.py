"""Death Numbers as people write them: singles and runs, such as `12, 300-302, 941`."""

import re
from collections.abc import Iterable
from itertools import groupby

from takeback.core import Refused

_DASH = re.compile(r" ?[-–—−] ?")
_PART = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_QUOTED = 20


def read_numbers(text: str, sides: int) -> tuple[int, ...]:
    """The numbers in `text`, in order. A refusal says which part is wrong."""
    parts = re.findall(r"[^,; ]+", _DASH.sub("-", " ".join(text.split())))
    found: set[int] = set()
    for part in parts:
        match = _PART.fullmatch(part)
        if not match:
            quoted = part if len(part) <= _QUOTED else f"{part[:_QUOTED]}…"
            raise Refused(f"'{quoted}' is not a number such as 12, or a run such as 30-32.")
        low, high = _number(match[1], sides), _number(match[2] or match[1], sides)
        if low > high:
            raise Refused(f"The run {part} goes backwards. Write it as {high}-{low}.")
        run = range(low, high + 1)
        if twice := found.intersection(run):
            raise Refused(f"{min(twice)} is there twice. Death Numbers must all be different.")
        found.update(run)
    return tuple(sorted(found))


def _number(digits: str, sides: int) -> int:
    zeros = str(sides)[1:]
    number = sides if digits == zeros else int(digits)
    if not 1 <= number <= sides:
        raise Refused(f"{digits} cannot be rolled. The dice read 1 to {sides}; {zeros} is {sides}.")
    return number


def write_numbers(numbers: Iterable[int]) -> str:
    parts: list[str] = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts)
