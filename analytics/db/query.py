"""Answering a person's SQL, in a process of its own: it can be cancelled at once, it cannot use
up the machine's memory, and it cannot change the logs."""

import json
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from decimal import Decimal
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
    damaged: bool = False
    """The error may come from damage to the database."""
    warnings: list[str] = []


class Request(Struct):
    database: str
    sql: str
    most: int
    without_repeats: bool


def is_nested(sql_type: str) -> bool:
    return sql_type.endswith("]") or sql_type.startswith(("JSON", "STRUCT", "MAP", "UNION"))


def _nested(text: str) -> object:
    try:
        return json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError):
        return text


def _read_values(answer: Answer) -> None:
    """Turn the text in which they travelled back into numbers and nested values."""
    for index, sql_type in enumerate(answer.types):
        readers: dict[str, Callable[[str], object]] = {
            "DOUBLE": float,
            "FLOAT": float,
            "DECIMAL": Decimal,
        }
        read = _nested if is_nested(sql_type) else readers.get(sql_type.partition("(")[0])
        for row in answer.rows if read else ():
            row[index] = None if row[index] is None or read is None else read(row[index])


def _advice(sql: str) -> list[str]:
    names = {*re.findall(r"\w+", sql.lower())}
    if {"natural", "events"} <= names and names & {"sessions", "distinct_sessions"}:
        return [
            "events and sessions each have a column `origin`, with different meanings, so a NATURAL "
            "JOIN of the two finds nothing. Use JOIN … USING (session_id), or the view session_events."
        ]
    return []


class Query:
    def __init__(
        self, folder: Folder, sql: str, most: int = MAX_ROWS, without_repeats: bool = False
    ) -> None:
        if not sql.strip():
            raise Refused("The query is empty.")
        self._request = Request(
            str(folder.database), sql.encode(errors="replace").decode(), most, without_repeats
        )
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
        answer = self._attempt()
        if answer.damaged:
            from takeback.analytics.db import store

            # A query can raise any error that it likes, so the file itself has the last word.
            store.verify(self._folder)
            answer = self._attempt()
        if answer.error:
            raise Refused(answer.error)
        _read_values(answer)
        answer.warnings += _advice(self._request.sql)
        return answer

    def _attempt(self) -> Answer:
        command = [sys.executable, "-P", "-m", "takeback.analytics.db.query_process"]
        pipe = subprocess.PIPE
        # It starts up while the journals load, and waits for its request.
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
            assert child.stdin and child.stdout
            self._process = child
            try:
                from takeback.analytics.db import database, store

                with database.owner:
                    warnings = store.sync_or_warn(self._folder)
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
        answer.warnings = warnings
        return answer


def ask(folder: Folder, sql: str, without_repeats: bool = False) -> Answer:
    """The whole answer, or a refusal if it is too large."""
    answer = Query(folder, sql, without_repeats=without_repeats).run()
    if answer.cut:
        raise Refused(
            f"The answer has more than {MAX_ROWS:,} rows or {MAX_BYTES >> 20} MB. "
            "Narrow it with WHERE or LIMIT."
        )
    return answer
