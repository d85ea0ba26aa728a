"""Which of the database's sessions are one game's."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from takeback.core.contract.game import Game
from takeback.core.loading import library
from takeback.core.versions.identity import identity_at
from takeback.core.versions.keeping import digests_of
from takeback.core.versions.records import Versions
from takeback.events.folder import Folder, files_of
from takeback.events.journal import SUFFIX
from takeback.events.tree import Tree

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Whose(NamedTuple):
    """A game, whether or not its code is at hand."""

    identity: str
    name: str
    path: Path | None = None
    is_installed: bool = False

    @classmethod
    def of(cls, game: Game) -> "Whose":
        return cls(game.identity, game.id, game.path, game.path is None)


class Played(NamedTuple):
    tree: Tree
    version_id: str | None
    counts_as: str
    """The id of the session that stands for it and its copies."""


def condition(db: "DuckDBPyConnection", folder: Folder, whose: Whose) -> tuple[str, list[object]]:
    """SQL that picks the game's rows of `sessions`, with the arguments $1 and $2."""
    versions = Versions(folder)
    stored = {(snapshot.game, snapshot.version_id) for snapshot in versions.snapshots}

    def belongs(game: str, path: str | None, version_id: str | None) -> bool:
        if whose.is_installed or path is None:
            return path is None and whose.path is None
        if (game, version_id) in stored:
            return game == whose.identity
        # All that such a session says of its game is a name and a path.
        there = identity_at(versions, Path(path))
        has_gone = there is None and not library.holds_a_game(Path(path))
        return there == whose.identity or Path(path) == whose.path or has_gone or not whose.path

    key = "concat_ws('/', game, version_id, path)"
    query = f"SELECT DISTINCT {key}, game, path, version_id FROM sessions WHERE game IN $1"
    names = [whose.identity, whose.name]
    keys = [key for key, *row in db.execute(query, [names]).fetchall() if belongs(*row)]
    return f"game IN $1 AND {key} IN (SELECT unnest($2::VARCHAR[]))", [names, keys]


def played(folder: Folder, whose: Whose) -> tuple[list[Played], list[str]]:
    """Every played session of a game, the oldest first; and any warnings."""
    from takeback.analytics.db import loader, rows, store

    def fetch(db: "DuckDBPyConnection") -> list[Played]:
        where, arguments = condition(db, folder, whose)
        query = f"""SELECT session_id, version_id, coalesce(counts_as, session_id)
                    FROM sessions LEFT JOIN internal.families USING (session_id)
                    WHERE run_id IS NULL AND {where} ORDER BY started_at, session_id"""
        found = db.execute(query, arguments).fetchall()
        packed = loader.packed_journals(db, loader.LISTED, [row[0] for row in found])
        return [Played(rows.unpack(packed[name]), *rest) for name, *rest in found]

    return store.ask(folder, fetch)


def counted(sessions: Sequence[Played]) -> list[Tree]:
    """Each playtest once, however often it was copied."""
    return [each.tree for each in sessions if each.counts_as == each.tree.header.session_id]


def session_counts(folder: Folder, whose: Whose) -> tuple[dict[str, tuple[int, int]], list[str]]:
    """By version, how many playtests and how many simulated games are stored."""
    from takeback.analytics.db import store

    def fetch(db: "DuckDBPyConnection") -> dict[str, tuple[int, int]]:
        where, arguments = condition(db, folder, whose)
        query = f"""SELECT coalesce(version_id, if(path IS NULL, 'v' || version, '')),
                           count(*) FILTER (counts_as = session_id), count(run_id)
                    FROM sessions LEFT JOIN internal.families USING (session_id)
                    WHERE {where} GROUP BY ALL"""
        return {row[0]: row[1:] for row in db.execute(query, arguments).fetchall()}

    return store.ask(folder, fetch)


def thinking_times(folder: Folder, whose: Whose) -> tuple[dict[str, tuple[int, int]], int]:
    """By kind of move: how many people have made, and in how many milliseconds; and in how many
    playtests. The database is not opened for a folder in which nobody has played."""
    if not files_of(folder.journals, SUFFIX):
        return {}, 0
    from takeback.analytics.db import store

    def fetch(db: "DuckDBPyConnection") -> tuple[dict[str, tuple[int, int]], int]:
        where, arguments = condition(db, folder, whose)
        query = f"""SELECT kind, count(*), sum(think_ms), count(DISTINCT session_id)
                    FROM events SEMI JOIN (
                        SELECT session_id FROM sessions JOIN internal.families USING (session_id)
                        WHERE counts_as = session_id AND run_id IS NULL AND {where}) USING (session_id)
                    WHERE think_ms IS NOT NULL AND controller = 'human' GROUP BY ROLLUP (kind)"""
        found = {kind: rest for kind, *rest in db.execute(query, arguments).fetchall()}
        sessions = found.pop(None)[2]
        return {kind: (count, int(total)) for kind, (count, total, _) in found.items()}, sessions

    return store.ask(folder, fetch)[0]


def has_code(folder: Folder, game: Game) -> bool:
    """Whether a session without a version was played on this game's code."""
    from takeback.analytics.db import store

    query = "FROM sessions WHERE version_id IS NULL AND digest IN $1 LIMIT 1"
    return bool(store.peek(folder, lambda db: db.execute(query, [digests_of(game)]).fetchall()))
