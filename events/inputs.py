"""What a command has read from people's files, so that it can watch them, or read the same again."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from msgspec import Struct

from takeback.events.textfile import MAX_TYPED_FILE, decoded, read_raw


class Inputs(Struct):
    files: dict[str, bytes] = {}
    """By path, as it was typed."""
    games: dict[str, Any] = {}
    """The designers' own games, by what was typed for each."""
    sessions: dict[str, str] = {}
    """The id that was meant by what was typed, such as `latest`."""
    pinned_files: dict[str, bytes] = {}
    pinned_games: dict[str, tuple[str, str]] = {}
    """What an earlier run had, to be used in place of today's: a game's identity and snapshot."""


_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def noting(inputs: Inputs | None) -> Iterator[None]:
    token = _current.set(inputs)
    try:
        yield
    finally:
        _current.reset(token)


def current() -> Inputs:
    """If nobody is noting them, these are thrown away."""
    return _current.get() or Inputs()


def is_input(path: Path) -> bool:
    try:
        return str(path) in current().pinned_files or path.is_file()
    except (OSError, ValueError):
        return False


def read_input(path: Path, limit: int = MAX_TYPED_FILE) -> bytes:
    inputs = current()
    inputs.files.setdefault(str(path), b"")  # One that cannot be read yet is worth watching too.
    pinned = inputs.pinned_files.get(str(path))
    content = inputs.files[str(path)] = read_raw(path, limit) if pinned is None else pinned
    return content


def read_text(path: Path) -> str:
    """The text of a file that a person typed, with plain newlines."""
    return decoded(read_input(path)).replace("\r\n", "\n").replace("\r", "\n")
