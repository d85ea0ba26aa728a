"""Finding any session, in a file, a journal or the database alone, and listing them."""

from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.core.contract.game import Game
from takeback.core.session import opening
from takeback.core.session.session import Session
from takeback.core.text.spelling import match
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder
from takeback.events.journal import SUFFIX, Busy
from takeback.events.reading import read_file
from takeback.events.records import FORMAT, ROOT, Entry, Header, Outcome, Seat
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


def listing(
    folder: Folder, game: str | None = None, run: str | None = None, most: int = 1000
) -> tuple[list[Listed], list[str]]:
    """Played sessions, the latest first, or the games of one run; and any warnings."""
    from takeback.analytics.db import store

    with store.reader(folder) as (db, warnings):
        found = db.execute(
            """WITH wanted AS (
                 FROM sessions WHERE run_id IS NOT DISTINCT FROM $2 AND ($1 IS NULL OR game = $1)
                 ORDER BY played_at DESC, length(session_id), session_id LIMIT $3)
               SELECT session_id, w.game, title, source, run_id, started_at,
                      list(name ORDER BY seat), ending, rounds, house_ruled, lines
               FROM wanted w JOIN results USING (session_id) JOIN seats USING (session_id)
               GROUP BY ALL
               ORDER BY max(played_at) DESC, min(length(session_id)), session_id""",
            [game, run, most],
        ).fetchall()
    return [Listed(*row) for row in found], warnings


def locate(folder: Folder, typed: str | None) -> Path | tuple[Tree, bool]:
    """A session's file; or its tree from the database, and whether it was simulated."""
    journals = folder.journal_files()
    typed = (typed or LATEST).strip()
    if typed.lower() == LATEST and journals:
        return journals[0]
    if len(Path(typed).parts) > 1 or Path(typed).suffix or Path(typed[:200]).is_file():
        return Path(typed).expanduser()
    typed = typed.lower()
    near = [path for path in journals if path.stem.startswith(typed)]
    if len(near) == 1 or folder.journal(typed) in near:
        return near[0] if len(near) == 1 else folder.journal(typed)
    return _from_database(folder, typed)


def tree_of(folder: Folder, typed: str | None) -> tuple[Tree, str]:
    """A session's records, for reading only, and what is damaged in them."""
    found = locate(folder, typed)
    if isinstance(found, Path):
        reading = read_file(found)
        return reading.tree, reading.damage
    return found[0], ""


def exported(folder: Folder, typed: str) -> tuple[Tree, str]:
    """The same, but a simulated game leaves as a copy, so importing it takes none from its run."""
    found = locate(folder, typed)
    if isinstance(found, Path) or not found[1]:
        return tree_of(folder, typed)
    tree, name = found[0], found[0].header.session_id
    tree.header = replace(tree.header, session_id=f"copy-of-{name}", origin=name)
    return tree, ""


def open_to_read(folder: Folder, typed: str | None, game: Game | None = None) -> Session:
    """A session to look at, which changes nothing in the data folder."""
    tree, damage = tree_of(folder, typed)
    session = opening.open_tree(folder, tree, game)
    session.notices += [f"Damaged: {damage}"] if damage else []
    return session


def open_session(folder: Folder, typed: str | None, game: Game | None = None) -> Session:
    """A session to play on. A file from elsewhere is imported, and a lost journal is restored."""
    found = locate(folder, typed)
    notices = []
    if isinstance(found, Path):
        if found.resolve().parent == folder.journals.resolve() and found.suffix == SUFFIX:
            return opening.open_journal(folder, folder.journals / found.name, game)
        reading = read_file(found)
        tree = reading.tree
        if reading.torn:
            notices.append(f"The last line of {found} is cut off, and was left out.")
        if reading.faults:
            session = opening.open_tree(folder, tree, game, reading.lines)
            session.notices[:0] = [f"Damaged: {reading.damage}", opening.GOES_ON_ANEW]
            return session
    else:
        tree, simulated = found
        if simulated:
            return opening.open_tree(folder, tree, game)
        notices.append("The journal was gone, so it was made again from the database.")
    try:
        folder.merge_in(tree)
    except Busy:
        pass  # Opening it below says so.
    except Refused as error:
        session = opening.open_tree(folder, tree, game)
        session.notices += [f"It was not imported: {error}", opening.GOES_ON_ANEW]
        return session
    session = opening.open_journal(folder, folder.journal(tree.header.session_id), game)
    session.notices += notices
    return session


def import_file(folder: Folder, path: Path) -> tuple[str, int, list[str]]:
    """Take a journal in. Returns its session's id, the count of new records, and any notice.

    A file that is damaged, or that breaks the rules of a game that ships here, is refused whole.
    """
    reading = read_file(path)
    header = reading.tree.header
    if reading.faults:
        raise Refused(f"{reading.damage} Nothing was imported; `open` shows what is sound.")
    if header.path is None and (illegal := opening.illegality(reading)):
        raise Refused(f"{path}: {illegal} Nothing was imported; `open` shows what is sound.")
    try:
        added = folder.merge_in(reading.tree)
    except Refused as error:
        raise Refused(f"{path} was not imported: {error}") from None
    torn = [f"The last line of {path} is cut off, and was left out."] if reading.torn else []
    return header.session_id, added, torn


def _from_database(folder: Folder, typed: str) -> tuple[Tree, bool]:
    from takeback.analytics.db import store

    with store.reader(folder) as (db, warnings):
        ids = [
            row[0]
            for row in db.execute(
                """SELECT session_id FROM sessions
                   WHERE starts_with(session_id, $1) OR ($1 = $2 AND run_id IS NULL)
                   ORDER BY session_id = $1 DESC, played_at DESC LIMIT 2""",
                [typed.encode(errors="replace").decode(), LATEST],
            ).fetchall()
        ]
        if len(ids) > 1 and typed not in (ids[0], LATEST):
            raise Refused(f"'{shorten(typed)}' could mean {ids[0]} or {ids[1]}.")
        if ids:
            played = store.stored_journal(db, ids[0])
            return (played, False) if played else (_simulated(db, ids[0]), True)
    if typed == LATEST:
        raise Refused("No session has been played yet. Start one with `takeback play GAME`.")
    try:
        match(typed, [path.stem for path in folder.journal_files()[:200]], "session")
    except Refused as error:
        raise Refused(" ".join([str(error).replace(" There are none.", ""), *warnings])) from None
    raise Refused(f"There is no session '{shorten(typed)}'.")


def _simulated(db: "DuckDBPyConnection", session_id: str) -> Tree:
    def rows(columns: str, table: str, order: str = "rowid") -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE session_id = $1 ORDER BY {order}"
        return db.execute(query, [session_id]).fetchall()

    ((game, version, seed, rules, started, path, digest),) = rows(
        "game, version, seed, rules, started_at, path, digest", "sessions"
    )
    seats = rows("name, controller, won, score", "seats", "seat")
    header = Header(
        FORMAT,
        session_id,
        game,
        version,
        seed,
        msgspec.json.decode(rules),
        tuple(Seat(name, controller) for name, controller, _, _ in seats),
        started.replace(tzinfo=UTC),
        path,
        digest or "",
    )
    entries = [
        Entry(step, step - 1 or ROOT, number, origin, kind, msgspec.json.decode(data), seat, by)
        for step, number, origin, kind, data, seat, by in rows(
            "step, round, origin, kind, data, seat, controller", "events", "step"
        )
    ]
    last_of_round = {entry.round: index for index, entry in enumerate(entries)}
    for number, figures in groupby(rows("round, name, seat, value", "rounds"), lambda row: row[0]):
        index = last_of_round[number]
        entries[index] = replace(entries[index], figures=tuple(row[1:] for row in figures))
    if entries:
        outcome = Outcome(
            rows("ending", "results")[0][0],
            tuple(n for n, seat in enumerate(seats, 1) if seat[2]),
            tuple(seat[3] for seat in seats if seat[3] is not None),
            tuple(rows("name, seat, value", "measures")),
        )
        entries[-1] = replace(entries[-1], outcome=outcome)
    return Tree(header, entries)
