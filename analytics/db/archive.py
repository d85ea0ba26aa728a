"""Finding any session, in a file, a journal or the database alone, and listing them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.db import played, runs, sharing
from takeback.analytics.db.simulated import simulated_tree
from takeback.analytics.documents.document import Document
from takeback.core.contract.game import Game
from takeback.core.session import opening
from takeback.core.session.session import Session
from takeback.core.text.commands import suggested
from takeback.core.text.spelling import match
from takeback.core.versions import bundles, lookup
from takeback.events import copies
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder, SessionFiles
from takeback.events.journal import Busy
from takeback.events.reading import read_file
from takeback.events.records import UNFINISHED
from takeback.events.textfile import typed_path
from takeback.events.tree import Tree

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LATEST = "latest"
COLUMNS = ("session", "game", "started", "main line", "lines", "seats", "title")


class Listed(Struct, frozen=True):
    session_id: str
    game: str
    title: str | None
    source: str
    run_id: str | None
    started_at: datetime
    seats: list[str]
    ending: str
    rounds: int
    house_ruled: bool
    lines: int

    def row(self) -> list[str]:
        """Under `COLUMNS`."""
        began = f"{self.started_at.replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M}"
        result = f"{self.ending}, round {self.rounds}" + ", house rule" * self.house_ruled
        seats = ", ".join(dict.fromkeys(self.seats))
        return [self.session_id, self.game, began, result, str(self.lines), seats, self.title or ""]


class Located(Struct):
    """Where a session's records are."""

    session_id: str = ""
    paths: list[Path] = []
    stored: Tree | None = None
    """The database's copy."""
    simulated: bool = False
    elsewhere: bool = False
    """It is one file outside the data folder."""


def listing(
    folder: Folder, game: played.Whose | None = None, run: str | None = None, most: int = 1000
) -> tuple[list[Listed], list[str]]:
    """Played sessions, the latest first, or the games of one run; and any warnings."""
    from takeback.analytics.db import store

    query = """WITH wanted AS (
                 SELECT *, count(*) OVER () AS total FROM sessions
                 WHERE run_id IS NOT DISTINCT FROM $3 AND {}
                 ORDER BY played_at DESC, length(session_id), session_id LIMIT $4)
               SELECT total, session_id, w.game, title, source, run_id, started_at,
                      list(name ORDER BY seat), ending, rounds, house_ruled, lines
               FROM wanted w JOIN results USING (session_id) JOIN seats USING (session_id)
               GROUP BY ALL
               ORDER BY max(played_at) DESC, min(length(session_id)), session_id"""

    def fetch(db: "DuckDBPyConnection") -> list[Any]:
        where, arguments = played.condition(db, folder, game) if game else ("$1 = $2", [1, 1])
        return db.execute(query.format(where), [*arguments, run, most]).fetchall()

    found, warnings = store.ask(folder, fetch)
    if found and found[0][0] > len(found):
        warnings.append(
            f"Only the first {len(found):,} of {found[0][0]:,} sessions are listed; `sessions --limit` lists more."
        )
    return [Listed(*row[1:]) for row in found], warnings


def past_runs(folder: Folder) -> tuple[list[runs.Run], list[str]]:
    """Every run, the latest first. The database knows how far an unfinished one came, and has
    those whose file is lost."""
    from takeback.analytics.db import store

    found = {run.run_id: run for run in runs.past(folder)}
    if not (found or folder.database.exists()):
        return [], []
    query = """SELECT run_id, coalesce(kind, $1), coalesce(r.game, s.game), coalesce(r.started_at, began),
                      greatest(games, found), coalesce(found, 0), coalesce(command, '')
               FROM runs r FULL JOIN (
                   SELECT run_id, min(game) AS game, min(started_at) AS began, count(*) AS found
                   FROM sessions WHERE run_id IS NOT NULL GROUP BY run_id) s USING (run_id)"""
    known, warnings = store.ask(folder, lambda db: db.execute(query, [UNFINISHED]).fetchall())
    for run_id, kind, game, began, games, stored, command in known:
        if run_id not in found and stored:
            lost = Document("This run's file is lost, but its games are in the database.", ())
            began = began.replace(tzinfo=UTC)
            found[run_id] = runs.Run(
                runs.FORMAT, run_id, kind, game, began, games, stored, command, lost, {}
            )
        elif run_id in found and not found[run_id].is_finished:
            found[run_id] = replace(found[run_id], games=games, stored=stored)
    return sorted(found.values(), key=lambda run: run.started_at, reverse=True), warnings


def locate(folder: Folder, typed: str | None) -> Located:
    typed = (typed or LATEST).strip()
    sessions = folder.sessions()
    is_file = len(Path(typed).parts) > 1 or Path(typed).suffix or Path(typed[:200]).is_file()
    if typed.lower() == LATEST:
        near = _latest(folder, sessions)
    elif is_file:
        path = typed_path(typed)
        if bundles.is_bundle(path):
            raise Refused(f"{path} has a game in it. Take it in first: {suggested('import', path)}")
        inside = (
            folder.journals / path.name
            if path.resolve().parent == folder.journals.resolve()
            else None
        )
        near = [files for files in sessions if inside in files.paths]
        if not near:
            return Located(paths=[path], elsewhere=True)
    else:
        near = [files for files in sessions if files.session_id.startswith(typed.lower())]
        near = [files for files in near if files.session_id == typed.lower()] or near
    if len(near) != 1:
        return _in_database(folder, typed.lower(), sessions)
    return _with_stored(folder, near[0])


def _with_stored(folder: Folder, files: SessionFiles) -> Located:
    if not folder.database.exists():
        return Located(files.session_id, files.paths)
    from takeback.analytics.db import loader, store

    stored = store.peek(folder, lambda db: loader.stored_tree(db, files.session_id))
    return Located(files.session_id, files.paths, stored)


def _latest(folder: Folder, sessions: Sequence[SessionFiles]) -> list[SessionFiles]:
    """The database may know of later moves than a journal that was restored or emptied."""
    played: dict[str, float] = {}
    if len(sessions) > 1 and folder.database.exists():
        from takeback.analytics.db import store

        query = "SELECT session_id, epoch(played_at) FROM sessions WHERE run_id IS NULL"
        played = dict(store.peek(folder, lambda db: db.execute(query).fetchall()) or ())
    known = [files for files in sessions if files.header or files.session_id in played] or sessions
    return sorted(known, key=lambda s: -max(s.written[0], played.get(s.session_id) or 0))[:1]


def _in_database(folder: Folder, typed: str, sessions: Sequence[SessionFiles]) -> Located:
    from takeback.analytics.db import loader, store

    def find(db: "DuckDBPyConnection") -> list[Located]:
        found = db.execute(
            """SELECT session_id, run_id FROM sessions
               WHERE starts_with(session_id, $1) OR ($1 = $2 AND run_id IS NULL)
               ORDER BY session_id = $1 DESC, played_at DESC LIMIT 2""",
            [typed.encode(errors="replace").decode(), LATEST],
        ).fetchall()
        return [
            Located(
                name,
                [],
                simulated_tree(db, name) if run else loader.stored_tree(db, name),
                bool(run),
            )
            for name, run in found
        ]

    found, warnings = store.ask(folder, find)
    if len(found) > 1 and typed not in (found[0].session_id, LATEST):
        raise Refused(
            f"'{shorten(typed)}' could mean {found[0].session_id} or {found[1].session_id}."
        )
    if found:
        return found[0]
    if typed == LATEST:
        raise Refused(f"No session has been played yet. To start one: {suggested()}")
    try:
        match(typed, [files.session_id for files in sessions[:200]], "session")
    except Refused as error:
        raise Refused(" ".join([str(error).replace(" There are none.", ""), *warnings])) from None
    raise Refused(f"There is no session '{shorten(typed)}'.")


def tree_of(folder: Folder, typed: str | None, for_export: bool = False) -> tuple[Tree, list[str]]:
    """A session's records from all its copies, for reading only, and what should be said of them."""
    found = locate(folder, typed)
    merged = copies.merge(found.paths, found.stored)
    tree, notices = merged.tree, [f"Damaged: {why}" for why in merged.damage().values()]
    own = merged.readings.get(found.paths[0]) if found.paths else None
    if own and len(own.tree.records) < len(tree.records):
        lacking = len(tree.records) - len(own.tree.records)
        notices.append(
            f"{found.paths[0]} lacks {lacking:,} of its records. They were merged in "
            "from its other copies or the database."
        )
    if (
        for_export and found.simulated
    ):  # It leaves as a copy, so importing it takes none from its run.
        tree.header = replace(
            tree.header, session_id=f"copy-of-{found.session_id}", origin=found.session_id
        )
    return tree, notices


def open_to_read(folder: Folder, typed: str | None, game: Game | None = None) -> Session:
    """A session to look at, which changes nothing in the data folder."""
    tree, notices = tree_of(folder, typed)
    session = opening.open_tree(folder, tree, game)
    session.notices += notices
    return session


def open_session(folder: Folder, typed: str | None, game: Game | None = None) -> Session:
    """A session to play on. A file from elsewhere is imported, and a lost journal is restored."""
    found = locate(folder, typed)
    if found.simulated and found.stored:
        return opening.open_tree(folder, found.stored, game)
    if not found.elsewhere:
        if game:
            lookup.has_moved(folder, copies.merge(found.paths, found.stored).tree, game)
        return opening.open_copies(folder, found.session_id, found.paths, found.stored, game)
    (path,) = found.paths
    reading = read_file(path)
    try:
        if reading.faults:
            raise Refused(f"it is damaged. {reading.damage}")
        with suppress(Busy):  # Opening it below says so.
            folder.merge_in(reading.tree)
    except Refused as error:
        session = opening.open_tree(folder, reading.tree, game, reading.lines)
        session.notices[:0] = [f"It was not imported: {error}", opening.GOES_ON_ANEW]
        return session
    session = open_session(folder, str(folder.journal(reading.tree.header.session_id)), game)
    session.notices += sharing.torn_notice(path, reading)
    return session
