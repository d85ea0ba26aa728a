"""Answering a person's SQL, in a process of its own: it can be cancelled at once, it cannot use
up the machine's memory, and it cannot change the logs."""

import subprocess
import sys
import threading
from typing import Any

import msgspec
from msgspec import Struct

from takeback.events.errors import Refused
from takeback.events.folder import Folder

MAX_ROWS = 1_000_000
MAX_BYTES = 128 << 20
MAX_MEMORY = 3 << 30


class Cancelled(Refused):
    pass


class Answer(Struct):
    """Numbers, truths and text are themselves; JSON, lists and structs are nested values; dates
    and the like are text."""

    columns: list[str] = []
    types: list[str] = []
    rows: list[list[Any]] = []
    cut: bool = False
    """There were more rows than were asked for."""
    error: str = ""
    warnings: list[str] = []


class Query:
    def __init__(self, folder: Folder, sql: str, most: int = MAX_ROWS) -> None:
        if not sql.strip():
            raise Refused("The query is empty.")
        self._request = [str(folder.database), sql.encode(errors="replace").decode(), most]
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop it, from any thread."""
        self._cancelled.set()
        if self._process:
            self._process.kill()

    def run(self) -> Answer:
        """Load what is new, then fetch the whole answer, so that no lock outlasts the call."""
        command = [sys.executable, "-P", "-m", "takeback.analytics.db.query_process"]
        pipe = subprocess.PIPE
        # It starts up while the journals load, and waits for its request.
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
            assert child.stdin and child.stdout
            self._process = child
            try:
                from takeback.analytics.db import database, store

                with database.owner:
                    warnings = store.sync(self._folder)
                    if not self._cancelled.is_set():
                        child.stdin.write(msgspec.json.encode(self._request) + b"\n")
                        child.stdin.flush()
                    reply = b"" if self._cancelled.is_set() else child.stdout.read()
                    child.kill()
                    child.wait()
            except BrokenPipeError:
                reply = b""
            finally:
                child.kill()
        if self._cancelled.is_set():
            raise Cancelled("The query was cancelled.")
        try:
            answer = msgspec.json.decode(reply, type=Answer)
        except msgspec.DecodeError:
            raise Refused(f"The query needs more than {MAX_MEMORY >> 30} GB of memory.") from None
        if answer.error:
            raise Refused(answer.error)
        answer.warnings = warnings
        return answer


def ask(folder: Folder, sql: str) -> Answer:
    """The whole answer, or a refusal if it is too large."""
    answer = Query(folder, sql).run()
    if answer.cut:
        raise Refused(
            f"The answer has more than {MAX_ROWS:,} rows or {MAX_BYTES >> 20} MB. "
            "Narrow it with WHERE or LIMIT."
        )
    return answer
