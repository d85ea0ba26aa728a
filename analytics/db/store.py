"""Keeping the database in step with the data folder, and going on when it is locked or damaged."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from duckdb import DuckDBPyConnection

from takeback.analytics.db import database, rows, schema
from takeback.analytics.db.loader import (
    Loader,
    leave_notices,
    packed_journals,
    pending_files,
)
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.aside import set_aside
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import UNFINISHED

T = TypeVar("T")

BACKGROUND_MEMORY = "256MB"
"""DuckDB takes all the memory that it may when it merges rows, so a long simulation's would grow.
A load that needs more than this is left for the next query, which is allowed more."""


def sync(folder: Folder, patience: float | None = None) -> list[str]:
    """Load whatever is new. Returns what a reader of the database should be warned of."""
    return recovering(folder, partial(_sync, folder, patience))


def sync_if_free(folder: Folder) -> None:
    """For when nobody is waiting for an answer: a locked database can catch up later."""

    def attempt() -> None:
        with database.connect(folder.database, True, 0) as db:
            db.execute(f"SET memory_limit = '{BACKGROUND_MEMORY}'")
            load(db, folder)

    with suppress(Refused):
        recovering(folder, attempt)


def sync_or_warn(folder: Folder) -> list[str]:
    """Before a query. If another reader keeps new files from being loaded, it says which."""
    try:
        return sync(folder, patience=1)
    except database.Locked:
        with database.connect(folder.database, False) as db:
            pending = [path.name for path in pending_files(db, folder)]
            names = join_with_and(
                [*pending[:3], *[f"{len(pending) - 3} more"] * (len(pending) > 3)]
            )
            waiting = f"Another program is reading the database, so this answer is without {names}, not loaded yet."
            return [*[waiting] * bool(pending), *_warnings(db, folder)]


def ask(folder: Folder, work: Callable[[DuckDBPyConnection], T]) -> tuple[T, list[str]]:
    """Run one of Takeback's own queries on an up-to-date database; with warnings to pass on.

    If the database cannot be had, it runs on one in memory that holds the played sessions alone.
    """

    def attempt() -> tuple[T, list[str]]:
        warnings = _sync(folder, patience=1)
        with database.connect(folder.database, False) as db:
            return work(db), warnings

    with database.owner:
        try:
            return recovering(folder, attempt)
        except Refused as error:
            with database.in_memory() as db:
                schema.create(db)
                Loader(db, folder, pending_files(db, folder)).load_journals()
                return work(db), [f"{error} Only sessions with a journal are shown."]


def peek(folder: Folder, work: Callable[[DuckDBPyConnection], T]) -> T | None:
    """Read the database as it is, without loading or waiting long. None if it cannot be had."""
    if folder.database.exists():
        with suppress(Refused), database.connect(folder.database, False, 1) as db:
            return work(db)
    return None


def verify(folder: Folder) -> None:
    """Read every block of the database, and replace it if one is damaged."""

    def read_all() -> None:
        with database.connect(folder.database, False) as db:
            for table in {table for table, _ in schema.columns_in(db)} & schema.relations().keys():
                db.execute(f"SELECT max(hash(COLUMNS(*))) FROM {table}").fetchall()

    recovering(folder, read_all)


def recovering(folder: Folder, work: Callable[[], T]) -> T:
    """Do `work`. If the database turns out to be damaged, make a new one and do it again."""
    with database.owner:
        try:
            return work()
        except database.Damaged as error:
            _replace_damaged(folder, error)
            return work()


def _replace_damaged(folder: Folder, error: Refused) -> None:
    # Sessions whose journals are gone or short have their only whole copy in there.
    played = "SELECT session_id FROM sessions WHERE run_id IS NOT DISTINCT FROM $1"
    for content in (peek(folder, lambda db: packed_journals(db, played, None)) or {}).values():
        with suppress(Refused):
            folder.merge_in(rows.unpack(content))
    kept = set_aside(folder.database, root=folder.path)
    with suppress(OSError):
        Path(f"{folder.database}.wal").replace(f"{kept}.wal")
    with database.connect(folder.database, True) as db:
        leave_notices(
            db,
            [
                f"{error} The damaged file is now {kept}, and a new one has been made from the journals."
            ],
        )


def _sync(folder: Folder, patience: float | None) -> list[str]:
    with database.connect(folder.database, False, patience) as db:
        is_current = schema.format_of(db) == schema.FORMAT
        if is_current and not pending_files(db, folder) and not _notices(db):
            return _warnings(db, folder)
    with database.connect(folder.database, True, patience) as db:
        load(db, folder)
        warnings = [*_notices(db), *_warnings(db, folder)]
        db.execute("DELETE FROM internal.notices")
        return warnings


def load(db: DuckDBPyConnection, folder: Folder) -> None:
    if schema.format_of(db) < schema.FORMAT:
        schema.create(db)
    Loader(db, folder, pending_files(db, folder)).load()


def _notices(db: DuckDBPyConnection) -> list[str]:
    return [text for (text,) in db.execute("FROM internal.notices").fetchall()]


def _warnings(db: DuckDBPyConnection, folder: Folder) -> list[str]:
    faults = db.execute(
        "SELECT file, fault FROM internal.loaded WHERE fault IS NOT NULL"
    ).fetchall()
    lacking = db.execute(
        """SELECT run_id FROM runs
           LEFT JOIN (SELECT run_id, count(*) AS found FROM sessions GROUP BY run_id) USING (run_id)
           WHERE coalesce(found, 0) < stored AND kind <> $1 ORDER BY started_at DESC""",
        [UNFINISHED],
    ).fetchall()
    warnings = [
        f"Some sessions could not be loaded. {fault}"
        for f, fault in faults
        if (folder.path / f).exists()
    ]
    if lacking:
        warnings.append(
            f"The database lacks simulated games of {plural(len(lacking), 'run')}, such as "
            f"{lacking[0][0]}.\nTo list the commands that make them again: {suggested('runs')}\n"
            f"To forget that run: {suggested('prune', lacking[0][0])}"
        )
    return warnings
