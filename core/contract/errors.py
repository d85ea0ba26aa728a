"""Faults in a game's own code."""

import traceback
from pathlib import Path

from takeback.events.errors import Refused


class GameError(Refused):
    """A fault in a game's own code."""

    def __init__(self, message: str, location: str = "") -> None:
        super().__init__(message)
        self.location = location
        """'file, line 12', where that is known."""


class NoMoveError(GameError):
    """A seat is asked to decide, and has nothing to choose from."""


class EndlessLoopError(GameError):
    """One call of the game's code did not return."""


class Stuck(BaseException):
    """Raised inside code that does not return. A game's own `except Exception` lets it through."""


GAME_FAILURES = (Exception, SystemExit, Stuck)


def located(error: BaseException, home: Path) -> GameError:
    """An error as 'file, line: what', at the last line that it passed in the code under `home`."""
    if isinstance(error, SyntaxError):
        location = f"{error.filename}, line {error.lineno}"
        return GameError(f"{location}: SyntaxError: {error.msg}", location)
    kind, what = GameError, f"{type(error).__name__}: {error}"
    if isinstance(error, Stuck):
        kind, what = (
            EndlessLoopError,
            "this was stopped, since it never returned. Is it an endless loop?",
        )
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(home):
            location = f"{frame.filename}, line {frame.lineno}"
            return kind(f"{location}, in {frame.name}: {what}", location)
    return kind(f"{home}: {what}")


def faulty(function: object, source: Path, why: str) -> GameError:
    """An error in what a game defines, at the line where that starts if it is a function."""
    code = getattr(function, "__code__", None)
    location = f"{code.co_filename}, line {code.co_firstlineno}" if code else ""
    return GameError(f"{location or source}: {why}", location)
