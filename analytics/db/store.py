"""Keeping the database in step with the data folder's journals, runs and spooled games."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from takeback.analytics.db import database, rows, runs, schema
from takeback.analytics.db.schema import RowBlock
from takeback.events.errors import Refused
from takeback.events.folder import Folder, newest_first
from takeback.events.reading import read, read_file
from takeback.events.records import new_id
from takeback.events.textfile import write_whole
from takeback.events.tree import Tree

SPOOLED = ".rows"
RECORDS_AT_ONCE = 50_000


def spool(folder: Folder, run_id: str, blocks: Sequence[RowBlock]) -> None:
    """Put simulated games on the disk, where they wait for the next `sync`."""
    write_whole(folder.spool / f"{run_id}.{new_id()}{SPOOLED}", msgspec.msgpack.encode(blocks))


def sync(folder: Folder, patience: float | None = None) -> list[str]:
    """Load whatever is new. Returns what a reader of the database should be warned of."""
    with database.connect(folder.database, False, patience) as db:
        if not _pending(db, folder):
            return _warnings(db, folder)
    with database.connect(folder.database, True, patience) as db:
        _load(db, folder, _pending(db, folder))
        return _warnings(db, folder)


def sync_if_free(folder: Folder) -> None:
    """For when nobody is waiting for an answer: a locked database can catch up later."""
    with suppress(Refused), database.connect(folder.database, True, 0) as db:
        _load(db, folder, _pending(db, folder))


@contextmanager
def reader(folder: Folder) -> Iterator[tuple[DuckDBPyConnection, list[str]]]:
    """An up-to-date connection for Takeback's own queries, with warnings to pass on.

    If the database cannot be had, this one is in memory and holds the played sessions alone.
    """
    with database.owner:
        try:
            warnings = sync(folder, patience=1)
        except Refused as error:
            with database.in_memory() as db:
                schema.create(db)
                _load(db, folder, dict.fromkeys(folder.journal_files(), ""))
                yield db, [f"{error} Only sessions with a journal are shown."]
            return
        with database.connect(folder.database, False) as db:
            yield db, warnings


def prune(folder: Folder, run_ids: Sequence[str]) -> int:
    """Delete these runs and their simulated games, and count them. Played sessions have no run."""
    with database.connect(folder.database, True) as db:
        _load(db, folder, _pending(db, folder))
        ours = "run_id IN (SELECT unnest($1::VARCHAR[]))"
        (games,) = db.execute(f"SELECT count(*) FROM sessions WHERE {ours}", [run_ids]).fetchall()[
            0
        ]
        db.begin()
        _forget(db, f"SELECT session_id FROM sessions WHERE {ours}", run_ids)
        for table in ("offers", "runs"):
            db.execute(f"DELETE FROM {table} WHERE {ours}", [run_ids])
        db.commit()
        for run_id in run_ids:
            runs.path_of(folder, run_id).unlink(missing_ok=True)
    return int(games)


def _key(path: Path) -> str:
    return f"{path.parent.name}/{path.name}".encode(errors="replace").decode()


def _pending(db: DuckDBPyConnection, folder: Folder) -> dict[Path, str]:
    """The files that are new or changed, each with its stamp, taken before it is read."""
    loaded = dict(db.execute("SELECT file, stamp FROM internal.loaded").fetchall())
    spooled = newest_first(folder.spool, SPOOLED)
    pending = {}
    for path in [*reversed(spooled), *folder.journal_files(), *newest_first(folder.runs, ".json")]:
        with suppress(FileNotFoundError):
            status = path.stat()
            stamp = f"{status.st_size}/{status.st_mtime_ns}"
            if loaded.get(_key(path)) != stamp:
                pending[path] = stamp
    return pending


def _load(db: DuckDBPyConnection, folder: Folder, pending: dict[Path, str]) -> None:
    """One transaction: a file's rows and the note that it was loaded stand or fall together."""
    if not pending:
        return
    faults: dict[Path, str] = {}
    trees: dict[str, Tree] = {}
    db.begin()
    for path in pending:
        try:
            if path.parent == folder.spool:
                _load_spooled(db, path)
            elif path.parent == folder.runs:
                _load_run(db, runs.read(path))
            else:
                reading = read_file(path)
                faults[path] = reading.damage
                _gather(db, trees, reading.tree)
        except Refused as error:
            faults[path] = str(error)
        if sum(len(tree.records) for tree in trees.values()) > RECORDS_AT_ONCE:
            _load_trees(db, trees)
    _load_trees(db, trees)
    keys = list(map(_key, pending))
    db.execute("DELETE FROM internal.loaded WHERE file IN (SELECT unnest($1::VARCHAR[]))", [keys])
    notes = [faults.get(path, "").encode(errors="replace").decode() or None for path in pending]
    done = schema.block("internal.loaded", file=keys, stamp=list(pending.values()), fault=notes)
    schema.insert(db, [done])
    db.commit()
    for path in pending:
        if path.parent == folder.spool and path not in faults:
            path.unlink(missing_ok=True)


def _load_spooled(db: DuckDBPyConnection, path: Path) -> None:
    # A crash between loading a file and deleting it leaves it behind, perhaps with a new stamp.
    if db.execute(
        "FROM internal.loaded WHERE file = $1 AND fault IS NULL", [_key(path)]
    ).fetchall():
        return
    try:
        blocks = msgspec.msgpack.decode(path.read_bytes(), type=list[RowBlock])
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Refused(f"{path} is damaged, so some simulated games are missing.") from None
    schema.insert(db, blocks)


def _load_run(db: DuckDBPyConnection, run: runs.Run) -> None:
    db.execute("DELETE FROM runs WHERE run_id = $1", [run.run_id])
    values = [run.kind, run.game, rows.stamp(run.started_at), run.games, run.stored, run.command]
    db.execute("INSERT INTO runs VALUES ($1, $2, $3, $4, $5, $6, $7)", [run.run_id, *values])


def _gather(db: DuckDBPyConnection, trees: dict[str, Tree], tree: Tree) -> None:
    """Join a journal to what is already known of its session, so damage takes nothing away."""
    session_id = tree.header.session_id
    known = trees.get(session_id) or stored_journal(db, session_id)
    if known and tree.missing(known):
        for record in known.missing(tree):
            known.add(record)
        tree = known
    trees[session_id] = tree


def stored_journal(db: DuckDBPyConnection, session_id: str) -> Tree | None:
    query = "SELECT content FROM internal.journals WHERE session_id = $1"
    found = db.execute(query, [session_id]).fetchall()
    return read(found[0][0].encode(), "the database").tree if found else None


def _load_trees(db: DuckDBPyConnection, trees: dict[str, Tree]) -> None:
    known = "SELECT session_id FROM sessions WHERE session_id IN (SELECT unnest($1::VARCHAR[]))"
    if trees and db.execute(known, [list(trees)]).fetchall():
        _forget(db, "SELECT unnest($1::VARCHAR[])", list(trees))
    schema.insert(db, rows.blocks(list(trees.values())))
    trees.clear()


def _forget(db: DuckDBPyConnection, sessions: str, argument: Sequence[str]) -> None:
    for table in schema.session_tables():
        db.execute(f"DELETE FROM {table} WHERE session_id IN ({sessions})", [argument])


def _warnings(db: DuckDBPyConnection, folder: Folder) -> list[str]:
    faults = db.execute(
        "SELECT file, fault FROM internal.loaded WHERE fault IS NOT NULL"
    ).fetchall()
    lacking = db.execute(
        """SELECT run_id FROM runs ANTI JOIN sessions USING (run_id)
           WHERE stored > 0 ORDER BY started_at DESC"""
    ).fetchall()
    warnings = [f"Not all was loaded. {fault}" for f, fault in faults if (folder.path / f).exists()]
    if lacking:
        warnings.append(
            f"The database was rebuilt and lacks the simulated games of {len(lacking)} run(s), "
            f"such as {lacking[0][0]}. `takeback runs` has the commands that make them again, "
            "and `takeback prune` forgets them."
        )
    return warnings
