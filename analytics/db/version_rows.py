"""Versions in the database: their rows, and a spare copy of all their files but the art."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from takeback.analytics.db import rows, schema
from takeback.core.versions import history
from takeback.core.versions.records import Versions
from takeback.events.aside import set_aside
from takeback.events.errors import Refused
from takeback.events.store import ART, MAX_FILE, proper_name, unpacked
from takeback.events.textfile import read_raw


def back_up(db: DuckDBPyConnection, versions: Versions, paths: Sequence[Path]) -> Iterator[str]:
    """`paths` are new, changed or gone. Yields what it had to mend."""
    spare = {name for (name,) in db.execute("SELECT name FROM internal.spares").fetchall()}
    new = {}
    for path in paths:
        name, raw = proper_name(path.name) or "", b""
        with suppress(Refused):
            raw = read_raw(path, 2 * MAX_FILE)
        if unpacked(name, raw) is not None:
            if name not in spare and not name.endswith(ART):
                new[name] = base64.b64encode(raw).decode()
            continue
        with suppress(Refused):
            said = f"{path} was damaged, and is now {set_aside(path)}." if path.exists() else ""
            if versions.read(name) is None and name in spare:
                query = "SELECT content FROM internal.spares WHERE name = $1"
                versions.write(name, base64.b64decode(db.execute(query, [name]).fetchall()[0][0]))
                said = f"{said or f'{path} was missing.'} It has been restored from the database."
            yield from filter(None, [said])
    schema.insert(db, [schema.block_of_rows("internal.spares", "name content", new.items())])


def list_versions(db: DuckDBPyConnection, versions: Versions) -> None:
    found = [
        (each.id, game, each.number, each.name or None, rows.stamp(each.since), said or None)
        for game in dict.fromkeys(snapshot.game for snapshot in versions.snapshots)
        for each in history.history(versions, game)
        for said in [" ".join(each.changes)]
        if each.since
    ]
    db.execute("DELETE FROM versions")
    names = "version_id game number name kept_at changes"
    schema.insert(db, [schema.block_of_rows("versions", names, found)])


def take_up(db: DuckDBPyConnection, versions: Versions) -> None:
    """Sessions that name only a hash of their code get its version, once that is stored."""
    waiting = "version_id IS NULL AND digest IS NOT NULL"
    query = f"SELECT rules_hash, any_value(digest), any_value(rules) FROM sessions WHERE {waiting}"
    for rule_set, digest, rules in db.execute(f"{query} GROUP BY rules_hash").fetchall():
        if found := history.taken_up(versions, digest, msgspec.json.decode(rules)):
            db.execute(
                f"UPDATE sessions SET version_id = $1 WHERE rules_hash = $2 AND {waiting}",
                [found.version_id, rule_set],
            )
