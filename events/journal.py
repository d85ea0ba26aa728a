"""A session's journal file: one writer at a time, and every append synced or undone.

Other programs change this file too: a sync client replaces it, and a backup is restored over it.
So each write first makes sure that the file is as it was left, and else writes it whole again.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from takeback.events.aside import set_aside
from takeback.events.errors import Refused
from takeback.events.reading import MAX_JOURNAL, encode_checked, encode_tree, read
from takeback.events.records import Record, new_id
from takeback.events.textfile import sync_file, write_whole
from takeback.events.tree import Tree

SUFFIX = ".jsonl"


class Busy(Refused):
    """Another Takeback is writing this journal."""


class Journal:
    """The right to write one journal. The system takes it back if the process dies."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock, Timeout

        self.path = path
        self.notices: list[str] = []
        self._lock = FileLock(path.with_name(f".{path.stem}.lock"), thread_local=False)
        self._left: tuple[int, ...] | None = None
        """The file's status when it last held exactly the tree."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Busy(f"Session {path.stem} is open in another Takeback.") from None
        except OSError as error:
            raise Refused(f"Cannot write in {path.parent}: {error.strerror}.") from None

    def close(self) -> None:
        self._lock.release()

    @property
    def is_held(self) -> bool:
        return self._lock.is_locked

    def append(self, tree: Tree, records: Sequence[Record]) -> None:
        """Put `records` on the disk after those of `tree`, or refuse and leave the file alone."""
        content = encode_checked(records)
        if self._left is None:
            encode_checked([tree.header])
        self.guard(tree)
        if content and not self._appended(content):
            self._restore(tree, content)

    def guard(self, tree: Tree, thorough: bool = False) -> None:
        """See to it that the file holds `tree`. Unless `thorough`, its status is trusted."""
        if thorough or self._left is None or self._status() != self._left:
            self._restore(tree, b"")

    def _status(self) -> tuple[int, ...]:
        try:
            return _stamp(self.path.stat())
        except OSError:
            return ()

    def _restore(self, tree: Tree, more: bytes) -> None:
        wanted, status = encode_tree(tree) + more, self._status()
        try:
            found = self.path.read_bytes() if status else None
        except OSError as error:
            raise Refused(f"Cannot read {self.path}: {error.strerror}.") from None
        if found != wanted:
            kept = self._keep(tree, found) if found else ""
            write_whole(self.path, wanted)
            status = self._status()
            if self._left is not None:
                self.notices.append(
                    f"Another program changed {self.path}. Takeback has written it again in full.{kept}"
                )
            elif kept:
                self.notices.append(f"{self.path} has been written again in full.{kept}")
        self._left = status

    def _keep(self, tree: Tree, found: bytes) -> str:
        """Save whatever the file has that `tree` lacks, and say where."""
        beside = self.path.with_name(f"{self.path.stem}.{new_id()}")
        try:
            reading = read(found, str(self.path), tree.header)
            unknown = [*tree.missing(reading.tree), *(r for r in reading.orphans if r not in tree)]
        except Refused:
            return f" What was there is now in {set_aside(self.path, found)}."
        if unknown:
            write_whole(copy := Path(f"{beside}{SUFFIX}"), found)
            return (
                f" Its other moves are in {copy}, and are merged when the session is next opened."
            )
        if reading.faults:
            return f" The damaged file is now {set_aside(self.path, found)}."
        if reading.torn:
            write_whole(torn := Path(f"{beside}.torn"), reading.torn)
            return f" Its last line was cut off, and is now in {torn}."
        return ""

    def _appended(self, content: bytes) -> bool:
        """False if the file was replaced meanwhile, so that the write may have gone astray."""
        try:
            with self.path.open("ab", buffering=0) as file:
                size = file.tell()
                if size + len(content) > MAX_JOURNAL:
                    raise Refused(
                        f"{self.path} has reached a journal's limit, {MAX_JOURNAL:,} bytes."
                    )
                if _stamp(os.fstat(file.fileno())) != self._left:
                    return False
                try:
                    while content:
                        content = content[file.write(content) :]
                    sync_file(file.fileno())
                except OSError:
                    with suppress(OSError):
                        file.truncate(size)
                        self._left = _stamp(os.fstat(file.fileno()))
                    raise
                self._left = _stamp(os.fstat(file.fileno()))
        except OSError as error:
            raise Refused(f"Cannot write {self.path}: {error.strerror}.") from None
        return self._status() == self._left


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    # Windows gives a path and an open file different meanings of ctime.
    changed = 0 if sys.platform == "win32" else status.st_ctime_ns
    return status.st_ino, status.st_size, status.st_mtime_ns, changed
