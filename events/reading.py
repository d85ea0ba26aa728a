"""A journal's bytes to a tree and back. Reading keeps all that is sound and says what is not."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from takeback.events.errors import Refused, shorten
from takeback.events.records import FORMAT, Entry, Header, Record
from takeback.events.textfile import read_bytes
from takeback.events.tree import Tree

MAX_JOURNAL = 256 << 20
MAX_LINE = 1 << 20
MAX_NESTING = 32
MAX_FAULTS = 1000
"""After so many bad lines the rest of a file is not worth reading."""

_encoder = msgspec.json.Encoder()
_records: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OverflowError)


class Reading(Struct):
    tree: Tree
    faults: list[str] = []
    """Damaged lines, which were left out along with what hangs on them."""
    torn: bytes = b""
    """A last line that was cut off as it was being written."""
    lines: dict[int, int] = {}
    """The line on which each event stands."""

    @property
    def damage(self) -> str:
        more = f" (and {len(self.faults) - 1} more)" if len(self.faults) > 1 else ""
        return f"{self.faults[0]}{more}." if self.faults else ""


def encode(records: Iterable[Header | Record]) -> bytes:
    try:
        lines = [_encoder.encode(record) for record in records]
    except UnicodeEncodeError:
        raise Refused("That text holds bytes which are not characters.") from None
    if any(len(line) > MAX_LINE for line in lines):
        raise Refused(f"A journal's line may have {MAX_LINE:,} bytes, and this needs more.")
    return b"".join(line + b"\n" for line in lines)


def encode_tree(tree: Tree) -> bytes:
    return encode([tree.header, *tree.records])


def read_file(path: Path) -> Reading:
    return read(read_bytes(path, MAX_JOURNAL), str(path))


def read_header(path: Path) -> Header:
    """A glance at a journal that Takeback wrote, however long it is."""
    try:
        with path.open("rb") as file:
            return _header(file.readline(MAX_LINE), str(path))
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None


def read(content: bytes, source: str) -> Reading:
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    numbered = ((n, line) for n, line in enumerate(io.BytesIO(content), 1) if not line.isspace())
    number, line = next(numbered, (1, b""))
    reading = Reading(Tree(_header(line, f"{source}, line {number}")))
    lost: set[int] = set()
    for number, line in numbered:
        record = None
        try:
            record = _record(line)
            reading.tree.add(record)
            if isinstance(record, Entry):
                reading.lines[record.id] = number
        except Refused as error:
            if record is None and not line.endswith(b"\n") and not _is_json(line):
                reading.torn = line
                continue
            above = record and (record.parent if isinstance(record, Entry) else record.event)
            if above not in lost:
                reading.faults.append(f"{source}, line {number}: {error}")
            if isinstance(record, Entry) and record not in reading.tree:
                lost.add(record.id)
            if len(reading.faults) >= MAX_FAULTS:
                break
    return reading


def _header(line: bytes, where: str) -> Header:
    if not line:
        raise Refused(f"{where}: the file is empty, so it is not a Takeback journal.")
    if len(line) > MAX_LINE or not _is_json(line):
        raise Refused(f"{where}: not a Takeback journal's first line.")
    raw = msgspec.json.decode(line)
    if not isinstance(raw, dict) or raw.get("record") != "session":
        raise Refused(f"{where}: not a Takeback journal's first line.")
    if raw.get("format") != FORMAT:
        raise Refused(
            f"{where}: the journal is in format {shorten(str(raw.get('format')))}, and this "
            f"Takeback reads format {FORMAT}. A newer format needs a newer Takeback."
        )
    try:
        return msgspec.json.decode(line, type=Header)
    except _UNREADABLE as error:
        raise Refused(f"{where}: {shorten(str(error), 200)}.") from None


def _record(line: bytes) -> Record:
    if len(line) > MAX_LINE + 2:
        raise Refused(f"the line is longer than {MAX_LINE:,} bytes")
    try:
        record = _records.decode(line)
    except _UNREADABLE as error:
        raise Refused(f"cannot be read ({shorten(str(error), 200)})") from None
    if line.count(b"[") + line.count(b"{") > MAX_NESTING and _too_deep(record.data):
        raise Refused(f"the data is nested more than {MAX_NESTING} deep")
    return record


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line[: MAX_LINE + 2])
    except _UNREADABLE:
        return False
    return True


def _too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
    return bool(level)
