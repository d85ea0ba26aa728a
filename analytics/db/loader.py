"""Loading the data folder's new and changed files into an open database, each thing once."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from takeback.analytics.db import rows, runs, schema, spool, version_rows
from takeback.analytics.db.journal_rows import SessionGroup, prepare_all
from takeback.core.versions.records import Versions
from takeback.events.aside import set_aside
from takeback.events.errors import Refused
from takeback.events.folder import Folder, SessionFiles, files_of
from takeback.events.records import UNFINISHED
from takeback.events.tree import Tree

BYTES_AT_ONCE = 4 << 20
"""Of journals, to one group. This is what keeps the memory flat."""
GROUPS_AT_ONCE = 10
"""To one transaction. DuckDB writes a large one once, and a small one twice."""

LISTED = "SELECT unnest($1::VARCHAR[])"
_IN_LIST = f"IN ({LISTED})"
_INHERITED = """DELETE FROM {table} WHERE rowid IN (
    SELECT t.rowid FROM {table} t JOIN internal.families USING (session_id) JOIN sessions USING (session_id)
    QUALIFY row_number() OVER (PARTITION BY root, {same} ORDER BY started_at) > 1)"""
"""What a copy of a session has from its original is there once."""


def pending_files(db: DuckDBPyConnection, folder: Folder) -> dict[Path, str]:
    """The files that are new or changed, each with its stamp, taken before it is read."""
    loaded = dict(db.execute("SELECT file, stamp FROM internal.loaded").fetchall())
    pending = dict.fromkeys(files_of(folder.spool, spool.SUFFIX), "")
    kept = [
        folder.versions / name for copies in Versions(folder).copies.values() for name in copies
    ]
    gone = {key for key in loaded if key.startswith(f"{folder.versions.name}/")} - {
        *map(_key, kept)
    }
    pending |= {folder.path / key: "" for key in gone}
    for path in [*folder.journal_files(), *files_of(folder.runs, runs.SUFFIX), *kept]:
        with suppress(FileNotFoundError):
            status = path.stat()
            stamp = f"{status.st_size}/{status.st_mtime_ns}"
            if loaded.get(_key(path)) != stamp:
                pending[path] = stamp
    return pending


def packed_journals(db: DuckDBPyConnection, sessions: str, argument: object) -> dict[str, str]:
    """By id, the journals of the sessions that this query selects. `rows.unpack` reads one."""
    tables = {"internal.packed", "internal.journals"} & {
        table for table, _ in schema.columns_in(db)
    }
    query = " UNION ALL ".join(f"FROM {table} WHERE session_id IN ({sessions})" for table in tables)
    return dict(db.execute(query, [argument]).fetchall())


def stored_tree(db: DuckDBPyConnection, session_id: str) -> Tree | None:
    found = packed_journals(db, "SELECT $1", session_id)
    return rows.unpack(found[session_id]) if found else None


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
        if self.pending:
            self._load_versions([p for p in self.pending if p.parent == self.folder.versions])

    def _load_versions(self, paths: Sequence[Path]) -> None:
        db, versions = self.db, Versions(self.folder)
        db.begin()
        if paths:
            leave_notices(db, list(version_rows.back_up(db, versions, paths)))
            version_rows.list_versions(db, versions)
            db.execute(f"DELETE FROM internal.loaded WHERE file {_IN_LIST}", [[*map(_key, paths)]])
            self._note_loaded([path for path in paths if path.exists()], {})
        version_rows.take_up(db, versions)
        db.commit()

    def load_journals(self) -> None:
        if not any(path.parent == self.folder.journals for path in self.pending):
            return
        db, done = self.db, 0
        changed = [s for s in self.folder.sessions() if any(p in self.pending for p in s.paths)]
        known = {
            name
            for (name,) in db.execute(
                "SELECT session_id FROM sessions WHERE run_id IS NULL"
            ).fetchall()
        }
        groups: list[list[SessionFiles]] = []
        size = math.inf
        for files in changed:
            if size > BYTES_AT_ONCE:
                groups.append([])
                size = 0
            groups[-1].append(files)
            size += sum(int(self.pending.get(path, "0").partition("/")[0]) for path in files.paths)

        def part(sessions: list[SessionFiles]) -> SessionGroup:
            ids = [files.session_id for files in sessions if files.session_id in known]
            return SessionGroup(
                self.folder.path, sessions, packed_journals(db, LISTED, ids) if ids else {}
            )

        db.begin()
        for number, prepared in enumerate(prepare_all(map(part, groups), len(groups)), 1):
            sessions = prepared.sessions
            if again := [name for name in prepared.loaded if name in known]:
                forget(db, LISTED, again)
            schema.insert(db, prepared.blocks)
            self._note_loaded(
                [p for files in sessions for p in files.paths if p in self.pending], prepared.faults
            )
            leave_notices(db, prepared.notices)
            if number % GROUPS_AT_ONCE == 0:
                db.execute("COMMIT; BEGIN")
            done += len(sessions)
            if len(groups) > 1:
                self.folder.on_loading(done, len(changed))
        db.execute(_INHERITED.format(table="notes", same="event_id, author, text, made_at"))
        db.execute(_INHERITED.format(table="surveys", same="author, fun, clarity, again, comment"))
        db.commit()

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
                next(iter(run.version_ids), None),
            ]
            self.db.execute("INSERT INTO runs VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", values)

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
