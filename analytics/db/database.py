"""Short connections to playtests.duckdb, and what to say when there cannot be one."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from takeback.analytics.db import schema
from takeback.events.errors import Refused, shorten
from takeback.events.records import new_id

PATIENCE = 5.0
"""Seconds to wait for the lock, since another Takeback holds it only briefly."""

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "storage_compatibility_version": "v1.4.0",
    "memory_limit": "1GB",
}

owner = threading.RLock()
"""Held by whichever thread is using the database: a process cannot open it in two ways at once."""


class Locked(Refused):
    """Another program has the database."""


class Damaged(Refused):
    """The database's file is not as DuckDB left it."""


def is_damage(error: Exception) -> bool:
    """DuckDB has no type for it. A full disk or a missing right is not damage."""
    signs = (
        "orrupt|checksum|not a valid DuckDB|not read (all|enough) bytes|replaying WAL|deserialize"
    )
    of_the_query = isinstance(error, duckdb.ProgrammingError | duckdb.DataError)
    return not of_the_query and bool(re.search(signs, str(error)))


@contextmanager
def connect(path: Path, write: bool, patience: float | None = None) -> Iterator[DuckDBPyConnection]:
    """A connection to a database in the current format, which is made if it is missing."""
    if "?" in str(path):
        raise Refused(f"DuckDB cannot keep a database under a path with '?' in it: {path}.")
    with owner:
        try:
            if not path.exists():
                _create(path)
            with _open(path, write, PATIENCE if patience is None else patience) as db:
                _check_format(db, path)
                yield db
        except OSError as error:
            raise Refused(f"Cannot write {path}: {error.strerror}.") from None
        except (duckdb.ProgrammingError, duckdb.DataError):
            raise
        except duckdb.Error as error:
            kind = Damaged if is_damage(error) else Refused
            raise kind(f"The database {path} cannot be used: {first_line(error)}") from None


def in_memory() -> DuckDBPyConnection:
    return duckdb.connect(":memory:", config=_SETTINGS)


def first_line(error: Exception) -> str:
    return shorten(str(error).strip().partition("\n")[0], 400)


def _create(path: Path) -> None:
    """Build it under another name, so that a crash never leaves half a database."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{new_id()}.draft")
    try:
        _write_empty(draft)
        from filelock import FileLock

        with FileLock(path.with_name(".database.lock")):
            if not path.exists():
                # A log left by a deleted database must not be replayed into the new one.
                path.with_name(path.name + ".wal").unlink(missing_ok=True)
                draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _write_empty(path: Path) -> None:
    with duckdb.connect(path, config=_SETTINGS) as db:
        schema.create(db)


def _open(path: Path, write: bool, patience: float) -> DuckDBPyConnection:
    deadline = time.monotonic() + patience
    while True:
        try:
            return duckdb.connect(path, read_only=not write, config=_SETTINGS)
        except duckdb.Error as error:
            text = str(error)
            if not re.search("lock on file|being used by another|already open|same database", text):
                kind = Damaged if is_damage(error) else Refused
                raise kind(f"The database {path} cannot be opened: {first_line(error)}") from None
            if time.monotonic() >= deadline:
                holder = re.search(r"(?:held|open) in\s+(.*?\(PID \d+\))", text)
                raise Locked(
                    f"The database {path} is locked by another program"
                    f"{f', {holder[1]}' if holder else ''}. Close it there and try again; "
                    "play goes on meanwhile, and nothing is lost."
                ) from None
            time.sleep(0.1)


def _check_format(db: DuckDBPyConnection, path: Path) -> None:
    try:
        version = schema.format_of(db)
    except duckdb.CatalogException:
        raise Refused(f"{path} is not Takeback's database. Move it away.") from None
    if not 0 < version <= schema.FORMAT:
        raise Refused(
            f"The database {path} is in format {version}, and this Takeback reads formats up to "
            f"{schema.FORMAT}. A newer format needs a newer Takeback."
        )
