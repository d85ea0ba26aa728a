"""The data folder: what lies where, and journals going in and out of it."""

from pathlib import Path

from takeback.events.errors import Refused
from takeback.events.journal import SUFFIX, Journal
from takeback.events.reading import read_file
from takeback.events.tree import Tree


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        if self.path.is_file():
            raise Refused(f"The data folder {self.path} is a file.")
        self.database = self.path / "playtests.duckdb"
        self.journals = self.path / "journals"
        self.runs = self.path / "runs"
        self.spool = self.path / "spool"

    def journal(self, session_id: str) -> Path:
        return self.journals / f"{session_id}{SUFFIX}"

    def journal_files(self) -> list[Path]:
        """The latest written first."""
        return newest_first(self.journals, SUFFIX)

    def merge_in(self, tree: Tree) -> int:
        """Add what this copy of a session has that the folder lacks; returns how many records."""
        path = self.journal(tree.header.session_id)
        if path.exists() and not read_file(path).tree.missing(tree):
            return 0
        journal = Journal(path)
        try:
            if not path.exists():
                journal.append(tree, ())
                return len(tree.records) + 1
            ours = read_file(path)
            if ours.faults:
                raise Refused(f"the journal here is damaged. {ours.damage}")
            if ours.torn:
                journal.repair(ours)
            records = ours.tree.missing(tree)
            journal.append(ours.tree, records)
            return len(records)
        finally:
            journal.close()


def newest_first(folder: Path, suffix: str) -> list[Path]:
    found = []
    for path in folder.iterdir() if folder.is_dir() else ():
        try:
            if path.suffix == suffix:
                found.append((path.stat().st_mtime_ns, path))
        except FileNotFoundError:  # Another process has just dealt with it.
            continue
    return [path for _, path in sorted(found, reverse=True)]
