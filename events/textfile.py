"""Reading text however an editor saved it, and writing a file whole or not at all."""

import os
import secrets
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from takeback.events.errors import Refused, shorten

MAX_TYPED_FILE = 1 << 20
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
"""What an editor may make of a file that Takeback wrote."""


def typed_path(typed: str | Path) -> Path:
    """A path as somebody typed it. `~` is the home folder, and `~draft.csv` is only a name."""
    try:
        path = Path(os.path.expanduser(typed))
        path.exists()
        os.fsencode(path)
        if "\0" in str(path):
            raise ValueError
    except OSError as error:
        raise Refused(
            f"Cannot use the path {shorten(str(typed), 200)}: {error.strerror}."
        ) from None
    except ValueError:
        raise Refused(f"{shorten(str(typed), 200)!r} cannot be the name of a file.") from None
    return path


def sync_file(handle: int) -> None:
    """Wait until the file is on the disk itself. On macOS, fsync only reaches the disk's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # A network drive may not know it.
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def read_raw(path: Path, limit: int = MAX_TYPED_FILE) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Refused(f"{path} is not a file.")
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise Refused(f"{path} is {size:,} bytes; the limit for such a file is {limit:,}.")
            return file.read()
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None


def decoded(raw: bytes, encodings: Collection[str] | None = None) -> str:
    """The text, in whichever encoding it was saved. A byte that is no character becomes `\\xff`,
    which JSON refuses, so damage to a journal is never read as text."""
    import chardet

    found = chardet.detect(
        raw,
        max_bytes=len(raw) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        include_encodings=encodings,
        no_match_encoding="utf-8",
    )
    return raw.decode(found["encoding"] or "utf-8", "backslashreplace")


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path`, so that a crash leaves either the old file or the new one."""
    draft = path.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                sync_file(file.fileno())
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
