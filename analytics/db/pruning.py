"""Deleting runs, with their games and whatever was kept for them alone."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from duckdb import DuckDBPyConnection

from takeback.analytics.db import database, runs, store
from takeback.analytics.db.loader import forget
from takeback.core.versions.records import Naming, Snapshot, Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder, files_of
from takeback.events.records import VERSION_ID
from takeback.events.store import PACKED, Lost


def prune(folder: Folder, run_ids: Sequence[str]) -> int:
    """Delete these runs and their simulated games, and count them. Played sessions have no run."""
    ours = "run_id IN (SELECT unnest($1::VARCHAR[]))"

    def delete() -> int:
        with database.connect(folder.database, True) as db:
            store.load(db, folder)
            going = [run for run in runs.past(folder) if run.run_id in run_ids]
            counted = db.execute(f"SELECT count(*) FROM sessions WHERE {ours}", [run_ids])
            games = int(counted.fetchall()[0][0])
            db.begin()
            forget(db, f"SELECT session_id FROM sessions WHERE {ours}", run_ids)
            for table in ("offers", "runs"):
                db.execute(f"DELETE FROM {table} WHERE {ours}", [run_ids])
            db.commit()
            runs.delete(folder, run_ids)
            with suppress(Lost):  # While anything is damaged, nobody can say what it needs.
                _delete_versions(db, folder, going)
        return games

    return store.recovering(folder, delete)


def _delete_versions(db: DuckDBPyConnection, folder: Folder, gone: Collection[runs.Run]) -> None:
    """Only those of the deleted runs, since a session may still be on its way from another device."""
    versions, staying = Versions(folder), runs.past(folder)
    spare = {key for run in gone for key in run.version_ids}
    spare -= _needed(db, versions, staying) if spare else set()
    snapshots = versions.named_records(Snapshot)
    if len(snapshots) < sum(name.endswith(Snapshot.kind) for name in versions.copies):
        raise Lost("A snapshot cannot be read.")
    going = {name: each for name, each in snapshots.items() if each.version_id in spare}
    files = {f"{key}.{PACKED}" for run in gone for key in run.files.values()}
    files |= {part for each in going.values() for part in versions.parts(each)}
    files -= {f"{key}.{PACKED}" for run in staying for key in run.files.values()}
    for name in snapshots.keys() - going.keys():
        files -= {*versions.parts(snapshots[name])}
    names = [*going, *files]
    db.execute("DELETE FROM internal.spares WHERE name IN (SELECT unnest($1::VARCHAR[]))", [names])
    for name in names:
        versions.delete(name)
    store.load(db, folder)


def _needed(db: DuckDBPyConnection, versions: Versions, staying: Sequence[runs.Run]) -> set[str]:
    """By a session, a run, a trained bot or a name."""
    from takeback.core.bots.learned.network import read_trained

    query = """SELECT version_id FROM sessions UNION SELECT data->>'snapshot' FROM records
               WHERE kind = 'reload'"""
    needed = {key[:VERSION_ID] for (key,) in db.execute(query).fetchall() if key}
    sessions = versions.folder.sessions()
    needed |= {each.header.snapshot[:VERSION_ID] for each in sessions if each.header}
    needed |= {key for run in staying for key in run.version_ids}
    needed |= {naming.version_id for naming in versions.records(Naming)}
    digests = {
        row[0]
        for row in db.execute(
            "SELECT DISTINCT digest FROM sessions WHERE version_id IS NULL"
        ).fetchall()
    }
    for game in versions.folder.bots.glob("*/"):
        for file in files_of(game, ".npz"):
            with suppress(Refused, OSError):
                training = read_trained(file.read_bytes(), str(file)).training
                needed.add(training.version_id)
                digests |= {training.digest} if not training.version_id else set()
    return needed | {s.version_id for s in versions.snapshots if digests & {*s.digests}}
