"""A session's journal file: one writer at a time, and every append synced or undone."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from takeback.events.errors import Refused
from takeback.events.reading import MAX_JOURNAL, Reading, encode, encode_tree
from takeback.events.records import Record, new_id
from takeback.events.textfile import write_whole
from takeback.events.tree import Tree

SUFFIX = ".jsonl"


class Busy(Refused):
    """Another Takeback is writing this journal."""


class Journal:
    """The right to write one journal. The system takes it back if the process dies."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock, Timeout

        self.path = path
        self._lock = FileLock(path.with_name(f".{path.stem}.lock"), thread_local=False)
        self._tidy = False
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Busy(f"Session {path.stem} is open in another Takeback.") from None
        except OSError as error:
            raise Refused(f"Cannot write in {path.parent}: {error.strerror}.") from None

    def close(self) -> None:
        self._lock.release()

    def repair(self, reading: Reading) -> str:
        """Set a torn last line aside, and return a notice of it."""
        aside = self.path.with_name(f"{self.path.stem}.{new_id()}.torn")
        write_whole(aside, reading.torn)
        write_whole(self.path, encode_tree(reading.tree))
        return f"The journal's last line was cut off as it was written. It is now in {aside}."

    def append(self, tree: Tree, records: Sequence[Record]) -> None:
        """Put `records` on the disk after those of `tree`, or refuse and leave the file alone."""
        content = encode(records)
        try:
            if not self.path.exists() or not (self._tidy or self._is_plain()):
                write_whole(self.path, encode_tree(tree) + content)
            else:
                self._append(content)
            self._tidy = True
        except OSError as error:
            raise Refused(f"Cannot write {self.path}: {error.strerror}.") from None

    def _is_plain(self) -> bool:
        """Whether the file is UTF-8 and ends a line, as it may not after an editor's save."""
        with self.path.open("rb") as file:
            start = file.read(2)
            file.seek(-1, os.SEEK_END)
            return start == b'{"' and file.read() == b"\n"

    def _append(self, content: bytes) -> None:
        with self.path.open("ab", buffering=0) as file:
            size = file.tell()
            if size + len(content) > MAX_JOURNAL:
                raise Refused(f"{self.path} has reached a journal's limit, {MAX_JOURNAL:,} bytes.")
            try:
                while content:
                    content = content[file.write(content) :]
                os.fsync(file.fileno())
            except OSError:
                self._tidy = False
                with suppress(OSError):
                    file.truncate(size)
                raise
