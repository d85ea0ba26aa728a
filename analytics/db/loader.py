"""Loading the data folder's new and changed files into an open database, each thing once."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from takeback.analytics.db import rows, runs, schema, spool
from takeback.events import copies
from takeback.events.aside import set_aside
from takeback.events.collector import uncollected
from takeback.events.errors import Refused
from takeback.events.folder import Folder, SessionFiles, files_of
from takeback.events.journal import Journal
from takeback.events.reading import read
from takeback.events.records import UNFINISHED
from takeback.events.tree import Tree

BYTES_AT_ONCE = 4 << 20
"""Of journals, to one transaction. This is what keeps the memory flat."""

_IN_LIST = "IN (SELECT unnest($1::VARCHAR[]))"


def pending_files(db: DuckDBPyConnection, folder: Folder) -> dict[Path, str]:
    """The files that are new or changed, each with its stamp, taken before it is read."""
    loaded = dict(db.execute("SELECT file, stamp FROM internal.loaded").fetchall())
    pending = dict.fromkeys(files_of(folder.spool, spool.SUFFIX), "")
    for path in [*folder.journal_files(), *files_of(folder.runs, runs.SUFFIX)]:
        with suppress(FileNotFoundError):
            status = path.stat()
            stamp = f"{status.st_size}/{status.st_mtime_ns}"
            if loaded.get(_key(path)) != stamp:
                pending[path] = stamp
    return pending


def stored_journals(db: DuckDBPyConnection, session_ids: Sequence[str]) -> dict[str, Tree]:
    query = f"SELECT session_id, content FROM internal.journals WHERE session_id {_IN_LIST}"
    found = db.execute(query, [list(session_ids)]).fetchall()
    return {name: read(content.encode(), "the database").tree for name, content in found}


def forget(db: DuckDBPyConnection, sessions: str, argument: Sequence[str]) -> None:
    """Delete the sessions that this query selects."""
    for table in schema.session_tables():
        db.execute(f"DELETE FROM {table} WHERE session_id IN ({sessions})", [argument])


def leave_notices(db: DuckDBPyConnection, notices: Sequence[str]) -> None:
    """They wait until somebody is there to be told."""
    texts = [[notice.encode(errors="replace").decode()] for notice in notices]
    if texts:
        db.executemany("INSERT INTO internal.notices VALUES ($1)", texts)


class Loader:
    """A file's rows and the note that it was loaded stand or fall together."""

    def __init__(self, db: DuckDBPyConnection, folder: Folder, pending: Mapping[Path, str]) -> None:
        self.db, self.folder, self.pending = db, folder, pending

    def load(self) -> None:
        inside = {
            place: [p for p in self.pending if p.parent == place]
            for place in (self.folder.spool, self.folder.runs)
        }
        for path in inside[self.folder.spool]:
            self._load_spooled(path)
        if inside[self.folder.runs]:
            self._load_runs(inside[self.folder.runs])
        if any(inside.values()):
            self._count_unfinished()
        self.load_journals()

    def load_journals(self) -> None:
        if not any(path.parent == self.folder.journals for path in self.pending):
            return
        changed = [s for s in self.folder.sessions() if any(p in self.pending for p in s.paths)]
        chunk, size = [], 0
        for done, files in enumerate(changed, 1):
            chunk.append(files)
            size += sum(int(self.pending.get(path, "0").partition("/")[0]) for path in files.paths)
            if size > BYTES_AT_ONCE or done == len(changed):
                with uncollected():
                    self._load_sessions(chunk)
                if len(chunk) < len(changed):
                    self.folder.on_loading(done, len(changed))
                chunk, size = [], 0

    def _load_sessions(self, sessions: Sequence[SessionFiles]) -> None:
        """Each is the merge of its files and of what the database had, so damage takes nothing."""
        db, trees, notices = self.db, [], []
        stored = stored_journals(db, [files.session_id for files in sessions])
        faults: dict[Path, str] = {}
        for files in sessions:
            try:
                merged = copies.merge(files.paths, stored.get(files.session_id))
            except Refused as error:
                faults |= dict.fromkeys(files.paths, str(error))
                continue
            faults |= merged.damage()
            notices += self._repair(merged)
            if merged.tree.header.session_id == files.session_id:  # Else it has just been replaced.
                trees.append(merged.tree)
        db.begin()
        if known := [tree.header.session_id for tree in trees if tree.header.session_id in stored]:
            forget(db, "SELECT unnest($1::VARCHAR[])", known)
        schema.insert(db, rows.blocks(trees))
        self._note_loaded(
            [p for files in sessions for p in files.paths if p in self.pending], faults
        )
        leave_notices(db, notices)
        db.commit()

    def _repair(self, merged: copies.Merged) -> list[str]:
        own, notices = self.folder.journal(merged.tree.header.session_id), []
        if merged.stored and merged.stored.header != merged.tree.header:
            notices.append(
                f"A name in the first line of {next(iter(merged.readings))} was edited, and is now used."
            )
        if self.folder.needs_repair(merged) and own not in merged.damage():
            # A table that has the session open looks after its journal itself.
            with suppress(Refused), closing(Journal(own)) as journal:
                notices += self.folder.repair(merged, journal)
        return notices

    def _load_spooled(self, path: Path) -> None:
        db = self.db
        db.begin()
        try:
            spool_id, blocks = spool.read_spool(path)
            keys = [f"spool/{spool_id}", _key(path)]
            if not db.execute(
                f"FROM internal.loaded WHERE file {_IN_LIST} AND fault IS NULL", [keys]
            ).fetchall():
                schema.insert(db, blocks)
                db.execute("INSERT INTO internal.loaded VALUES ($1, '', NULL)", keys[:1])
        except FileNotFoundError:
            db.rollback()
        except (ValueError, LookupError, duckdb.DataError, duckdb.ProgrammingError):
            db.rollback()
            where = set_aside(path)
            leave_notices(
                db,
                [f"{path} is damaged, so some simulated games may be missing. It is now {where}."],
            )
        else:
            db.commit()
            path.unlink(missing_ok=True)

    def _load_runs(self, paths: Sequence[Path]) -> None:
        db, faults = self.db, {}
        db.begin()
        for path in paths:
            try:
                run = runs.read(path)
            except runs.DamagedRun as error:
                with suppress(Refused):
                    leave_notices(db, [f"{error} It is now {set_aside(path)}."])
            except Refused as error:
                faults[path] = str(error)
            else:
                self._load_run(run)
        self._note_loaded([path for path in paths if path.exists()], faults)
        db.commit()

    def _load_run(self, run: runs.Run) -> None:
        known = self.db.execute("SELECT kind FROM runs WHERE run_id = $1", [run.run_id]).fetchall()
        if not known or run.is_finished:
            self.db.execute("DELETE FROM runs WHERE run_id = $1", [run.run_id])
            values = [
                run.run_id,
                run.kind,
                run.game,
                rows.stamp(run.started_at),
                run.games,
                run.stored,
                run.command,
            ]
            self.db.execute("INSERT INTO runs VALUES ($1, $2, $3, $4, $5, $6, $7)", values)

    def _count_unfinished(self) -> None:
        """A run that was killed could not say how far it had come."""
        self.db.execute(
            """UPDATE runs SET stored = found, games = greatest(games, found)
               FROM (SELECT run_id AS id, count(*) AS found FROM sessions GROUP BY run_id)
               WHERE run_id = id AND kind = $1""",
            [UNFINISHED],
        )

    def _note_loaded(self, paths: Sequence[Path], faults: Mapping[Path, str]) -> None:
        keys = list(map(_key, paths))
        self.db.execute(f"DELETE FROM internal.loaded WHERE file {_IN_LIST}", [keys])
        notes = [faults.get(path, "").encode(errors="replace").decode() or None for path in paths]
        stamps = [self.pending[path] for path in paths]
        schema.insert(
            self.db, [schema.block("internal.loaded", file=keys, stamp=stamps, fault=notes)]
        )


def _key(path: Path) -> str:
    return f"{path.parent.name}/{path.name}".encode(errors="replace").decode()
