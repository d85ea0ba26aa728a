"""The game's usual roll, on which a low number is bad."""

from collections.abc import Callable
from functools import cache, lru_cache

from takeback.core import Chance, Event, roll


@lru_cache(maxsize=4096)
def risk_roll(
    kind: type[Event], day: int, seat: int, sides: int, risk: int, question: str, *more: str
) -> Chance:
    """A seat's roll, as the event `kind(roll, hit, *more)`. It hits on `risk` or less."""
    stream = f"{kind.__struct_config__.tag} {day} seat {seat}"
    return roll(stream, _reader(kind, sides, risk, more), sides, question=question, seat=seat)


@cache
def _reader(
    kind: Callable[..., Event], sides: int, risk: int, more: tuple[str, ...]
) -> Callable[[int], Event]:
    return {face: kind(face, face <= risk, *more) for face in range(1, sides + 1)}.__getitem__


def faces(risk: int, sides: int) -> str:
    """The rolls that hit: '1–2'."""
    return "never" if risk == 0 else "1" if risk == 1 else f"1–{min(risk, sides)}"


def odds(risk: int, sides: int, rolls: int = 1) -> str:
    """How likely all of so many rolls are to hit: '33%'."""
    return f"{min(1, risk / sides) ** rolls:.0%}"
