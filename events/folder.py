"""The data folder: what lies where, and journals going in and out of it.

Other programs copy, rename and restore its files, so a file is known by its content, not its name.
"""

import os
import re
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from takeback.events.aside import set_aside
from takeback.events.copies import Merged, merge
from takeback.events.errors import Refused
from takeback.events.journal import SUFFIX, Journal
from takeback.events.reading import glance, read_file
from takeback.events.records import Header
from takeback.events.textfile import typed_path
from takeback.events.tree import Tree


class SessionFiles(Struct):
    session_id: str
    paths: list[Path]
    """Its own journal first, if that is there."""
    header: Header | None
    """None if no file of it can be read."""
    written: tuple[float, int]
    """The time of its last record; and, to settle a tie, that of its file."""


class Folder:
    def __init__(
        self, path: Path, on_loading: Callable[[int, int], object] = lambda done, planned: None
    ) -> None:
        self.path = typed_path(path).absolute()
        if self.path.is_file():
            raise Refused(f"The data folder {self.path} is a file.")
        self.on_loading = on_loading
        """Is told how far the database has come, when it has much to load."""
        self.database = self.path / "playtests.duckdb"
        self.journals = self.path / "journals"
        self.runs = self.path / "runs"
        self.spool = self.path / "spool"
        self.versions = self.path / "versions"
        self.bots = self.path / "bots"
        self.mend: Callable[[], bool] = lambda: False
        """Restores lost versions from the database, and says whether it could try."""

    def use(self) -> "Folder":
        """From now on, a trained bot or a version that somebody names is one of this folder's."""
        global _in_use
        _in_use = self
        return self

    def journal(self, session_id: str) -> Path:
        return self.journals / f"{session_id}{SUFFIX}"

    def journal_files(self) -> list[Path]:
        return files_of(self.journals, SUFFIX)

    def sessions(self) -> list[SessionFiles]:
        """The sessions that have a file, the latest first by the times in their records."""
        found: dict[str, SessionFiles] = {}
        for path in self.journal_files():
            header, written = None, (0.0, 0)
            with suppress(Refused, OSError):
                header, last = glance(path)
                written = last.timestamp(), path.stat().st_mtime_ns
            session_id = header.session_id if header else re.split(r"[^a-z0-9-]", path.name)[0]
            files = found.setdefault(session_id, SessionFiles(session_id, [], header, written))
            files.paths.insert(0 if path == self.journal(session_id) else len(files.paths), path)
            files.header, files.written = files.header or header, max(files.written, written)
        return sorted(found.values(), key=lambda files: files.written, reverse=True)

    def needs_repair(self, merged: Merged) -> bool:
        """Whether the session's own journal lacks something, or a damaged file can be spared."""
        own = merged.readings.get(self.journal(merged.tree.header.session_id))
        spare = any(r.faults and merged.is_covered(r) for r in merged.readings.values())
        return spare or own is None or len(own.tree.records) < len(merged.tree.records)

    def repair(self, merged: Merged, journal: Journal) -> list[str]:
        """Make the session's own journal whole, and set damaged copies aside. Says what it did."""
        own, tree = merged.readings.get(journal.path), merged.tree
        lacking = len(tree.records) - (len(own.tree.records) if own else 0)
        notices = [f"Damaged: {own.damage}"] if own and own.faults else []
        if own is None or lacking:
            source = (
                "the database" if len(merged.readings) == (own is not None) else "its other copies"
            )
            what = f"lacked {lacking:,} of its records" if own else "was missing"
            notices.append(f"{journal.path} {what}, and has been restored from {source}.")
        journal.guard(tree)
        notices += journal.notices
        journal.notices.clear()
        for path, reading in merged.readings.items():
            if path != journal.path and reading.faults and merged.is_covered(reading):
                notices.append(f"Damaged: {reading.damage} The file is now {set_aside(path)}.")
        return notices

    def merge_in(self, tree: Tree) -> int:
        """Add what this copy of a session has that the folder lacks; returns how many records."""
        path = self.journal(tree.header.session_id)
        if (
            path.exists()
            and not (own := read_file(path, tree.header)).faults
            and not own.tree.missing(tree)
        ):
            return 0
        with closing(Journal(path)) as journal:
            merged = merge([path] * path.exists(), tree)
            if damage := merged.damage():
                raise Refused(damage[path])
            journal.guard(merged.tree)
        had = merged.readings[path].tree.records if merged.readings else None
        return len(merged.tree.records) - (-1 if had is None else len(had))


_in_use: Folder | None = None


def in_use() -> Folder | None:
    return _in_use


def files_of(folder: Path, suffix: str) -> list[Path]:
    """Copies count, whatever a sync client has put after the name; hidden files do not."""
    try:
        entries = [e for e in os.scandir(folder) if suffix in e.name and e.name[0] not in ".~"]
        return [
            Path(entry.path) for entry in sorted(entries, key=lambda e: e.name) if entry.is_file()
        ]
    except (FileNotFoundError, NotADirectoryError):
        return []
