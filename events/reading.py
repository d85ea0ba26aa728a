"""A journal's bytes to a tree and back. Reading keeps all that is sound and says what is not."""

import io
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from takeback.events.errors import Refused, shorten
from takeback.events.records import FORMAT, Entry, Header, Record
from takeback.events.textfile import UNICODE, decoded, read_raw
from takeback.events.tree import Tree

MAX_JOURNAL = 256 << 20
MAX_LINE = 1 << 20
MAX_NESTING = 32
GLANCE = 4096
MAX_FAULTS = 1000
"""After so many bad lines the rest of a file is not worth reading."""

_encoder = msgspec.json.Encoder()
_records: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
_NESTING = (list, dict)
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OverflowError)


class NotAJournal(Refused):
    """The first line is damaged, or the file is something else."""


class Reading(Struct):
    tree: Tree
    faults: list[str] = []
    """Damaged lines, which were left out along with what hangs on them."""
    torn: bytes = b""
    """A last line that was cut off as it was being written."""
    lines: dict[int, int] = {}
    """The line on which each event stands."""
    orphans: list[Record] = []
    """Sound records that hang on a damaged one. Another copy may have what they lack."""

    @property
    def damage(self) -> str:
        more = f" (and {len(self.faults) - 1} more)" if len(self.faults) > 1 else ""
        return f"{self.faults[0]}{more}." if self.faults else ""


def encode(records: Iterable[Header | Record]) -> bytes:
    try:
        content = _encoder.encode_lines(records)
    except UnicodeEncodeError:
        raise Refused("That text holds bytes which are not characters.") from None
    if _has_long_line(content):
        raise Refused(f"A journal's line may have {MAX_LINE:,} bytes, and this needs more.")
    return content


def _has_long_line(content: bytes) -> bool:
    return len(content) > MAX_LINE and max(map(len, content.split(b"\n"))) > MAX_LINE


def encode_checked(records: Sequence[Header | Record]) -> bytes:
    """The same, but it refuses whatever could not be read back."""
    content = encode(records)
    for record, line in zip(records, content.split(b"\n"), strict=False):
        try:
            read_back = _header(line, "it") if isinstance(record, Header) else _record(line)
            if _encoder.encode(read_back) != line:
                raise Refused("it would come back as something else")
        except Refused as error:
            raise Refused(
                f"Nothing was written, since a journal could not hold it: {error}."
            ) from None
    return content


def encode_tree(tree: Tree) -> bytes:
    return encode([tree.header, *tree.records])


def read_file(path: Path, header: Header | None = None) -> Reading:
    return read(read_raw(path, MAX_JOURNAL), str(path), header)


def glance(path: Path) -> tuple[Header, datetime]:
    """A journal's header and the time of its last record, without reading what lies between."""
    try:
        with path.open("rb") as file:
            first = file.readline(MAX_LINE)
            file.seek(max(0, os.fstat(file.fileno()).st_size - GLANCE))
            last_lines = file.read().split(b"\n")
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    with suppress(Refused):
        header = _header(first, str(path))
        if first.rstrip() == last_lines[0].rstrip() and not any(last_lines[1:]):
            return header, header.started_at
        for line in filter(None, reversed(last_lines)):
            with suppress(Refused):
                return header, _record(line).at or header.started_at
    tree = read_file(path).tree  # An editor has saved it, or its end is long or damaged.
    return tree.header, max([tree.header.started_at, *(r.at for r in tree.records if r.at)])


def read(content: bytes, source: str, header: Header | None = None) -> Reading:
    """With the `header` from another copy, a damaged first line is one fault among others."""
    with suppress(Refused, *_UNREADABLE):
        return _read_sound(content)
    content = decoded(content, UNICODE).encode()
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    numbered = ((n, line) for n, line in enumerate(io.BytesIO(content), 1) if not line.isspace())
    number, line = next(numbered, (1, b""))
    try:
        reading = Reading(Tree(_header(line, f"{source}, line {number}")))
    except NotAJournal as error:
        if header is None:
            raise
        reading = Reading(Tree(header), [str(error).rstrip(".")])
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
            if record and above not in reading.tree.nodes:
                reading.orphans.append(record)
            if above not in lost:
                reading.faults.append(f"{source}, line {number}: {error}")
            if isinstance(record, Entry) and record not in reading.tree:
                lost.add(record.id)
            if len(reading.faults) >= MAX_FAULTS:
                break
    return reading


def _read_sound(content: bytes) -> Reading:
    """The quick way, for a file that is just as Takeback wrote it."""
    first, _, rest = content.partition(b"\n")
    records = _records.decode_lines(rest)
    nested = [
        value for record in records for value in record.data.values() if type(value) in _NESTING
    ]
    if len(records) != rest.count(b"\n") or _has_long_line(content) or _too_deep(nested):
        raise Refused("it needs a closer look")
    lines = {record.id: n for n, record in enumerate(records, 2) if type(record) is Entry}
    return Reading(Tree(_header(first, ""), records), lines=lines)


def _header(line: bytes, where: str) -> Header:
    if not line:
        raise NotAJournal(f"{where}: the file is empty, so it is not a Takeback journal.")
    if len(line) > MAX_LINE or not _is_json(line):
        raise NotAJournal(f"{where}: not a Takeback journal's first line.")
    raw = msgspec.json.decode(line)
    if not isinstance(raw, dict) or raw.get("record") != "session":
        raise NotAJournal(f"{where}: not a Takeback journal's first line.")
    if raw.get("format") not in range(1, FORMAT + 1):
        raise Refused(
            f"{where}: the journal is in format {shorten(str(raw.get('format')))}, and this "
            f"Takeback reads formats up to {FORMAT}. A newer format needs a newer Takeback."
        )
    try:
        return msgspec.json.decode(line, type=Header)
    except _UNREADABLE as error:
        raise NotAJournal(f"{where}: {shorten(str(error), 200)}.") from None


def _record(line: bytes) -> Record:
    if len(line) > MAX_LINE + 2:
        raise Refused(f"the line is longer than {MAX_LINE:,} bytes")
    try:
        record = _records.decode(line)
    except _UNREADABLE as error:
        if repaired := _without_null_figures(line):
            return repaired
        raise Refused(f"cannot be read ({shorten(str(error), 200)})") from None
    if line.count(b"[") + line.count(b"{") > MAX_NESTING and _too_deep(record.data):
        raise Refused(f"the data is nested more than {MAX_NESTING} deep")
    return record


def _without_null_figures(line: bytes) -> Entry | None:
    """Format 1 has journals in which a standing of infinity was written as null."""
    with suppress(*_UNREADABLE, TypeError, LookupError):
        raw = msgspec.json.decode(line)
        raw["figures"] = [figure for figure in raw["figures"] if figure[2] is not None]
        return msgspec.convert(raw, Entry)
    return None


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
