"""Reading text however an editor saved it, and writing a file whole or not at all."""

import codecs
import os
import secrets
from pathlib import Path

from takeback.events.errors import Refused

MAX_TYPED_FILE = 1 << 20


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content as UTF-8 without a byte-order mark. It may still hold bad bytes."""
    try:
        if path.exists() and not path.is_file():
            raise Refused(f"{path} is not a file.")
        size = path.stat().st_size
        if size > limit:
            raise Refused(f"{path} is {size:,} bytes; the limit for such a file is {limit:,}.")
        raw = path.read_bytes()
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", "replace").encode()
    if len(raw) > 3 and (raw[0] == raw[2] == 0) != (raw[1] == raw[3] == 0):
        return raw.decode("utf-16-le" if raw[0] else "utf-16-be", "replace").encode()
    return raw.removeprefix(codecs.BOM_UTF8)


def read_text(path: Path, limit: int = MAX_TYPED_FILE) -> str:
    """The text of a file that a person typed, with plain newlines."""
    raw = read_bytes(path, limit)
    try:
        text = raw.decode()
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Refused(f"{path}, line {line}: not UTF-8 text. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path`, so that a crash leaves either the old file or the new one."""
    draft = path.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(path.parent)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from None


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
