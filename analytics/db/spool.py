"""Simulated games on the disk, waiting for the database. A file is known by its content."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from takeback.analytics.db.schema import RowBlock
from takeback.events.folder import Folder
from takeback.events.records import new_id
from takeback.events.textfile import write_whole

SUFFIX = ".rows"
_MAGIC = b"takeback rows 1\n"
_DIGEST = 16


def write_spool(folder: Folder, run_id: str, blocks: Sequence[RowBlock]) -> None:
    content = msgspec.msgpack.encode(blocks)
    write_whole(
        folder.spool / f"{run_id}.{new_id()}{SUFFIX}", _MAGIC + _checksum(content) + content
    )


def read_spool(path: Path) -> tuple[str, list[RowBlock]]:
    """The file's id, which all its copies share, and its rows. Raises `ValueError` on damage."""
    content = memoryview(path.read_bytes())
    stated = None
    if content[: len(_MAGIC)] == _MAGIC:  # A file of format 1 may have no checksum.
        stated, content = content[len(_MAGIC) :][:_DIGEST], content[len(_MAGIC) + _DIGEST :]
    checksum = _checksum(content)
    if stated is not None and stated != checksum:
        raise ValueError("the checksum differs")
    try:
        return checksum.hex(), msgspec.msgpack.decode(content, type=list[RowBlock])
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def _checksum(content: bytes | memoryview) -> bytes:
    return hashlib.sha256(content).digest()[:_DIGEST]
