"""Files that are kept once, under the hash of their content, in the data folder's `versions/`.

No file here is ever changed. So a sync client's copy is as good as the original, two devices never
disagree, and damage shows as a hash that does not match.
"""

import gzip
import hashlib
import os
import re
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from takeback.events.aside import set_aside
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.textfile import read_raw, write_whole

MAX_FILE = 64 << 20
PACKED, ART = "gz", "art"
"""The two kinds of file that others refer to by key. A picture is compressed already."""

_NAME = re.compile(r"((?:\w+-)?([0-9a-f]{32}))[^.]*\.([a-z]+)")


class Lost(Refused):
    """No sound copy of a file is left."""


def key_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def proper_name(name: str) -> str | None:
    """Without whatever a sync client has added. None for a file that is not the store's."""
    found = _NAME.match(name)
    return f"{found[1]}.{found[3]}" if found else None


def unpacked(name: str, raw: bytes) -> bytes | None:
    """What a file of that name holds, unless it is damaged."""
    found = _NAME.match(name)
    with suppress(zlib.error):
        if found and found[3] == PACKED:
            raw = zlib.decompressobj(31).decompress(raw, MAX_FILE)
        return raw if found and key_of(raw) == found[2] else None
    return None


class Store:
    """A file is `KEY.KIND`, or `LABEL-KEY.KIND` if it is looked up by a label."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @cached_property
    def copies(self) -> dict[str, list[str]]:
        """By proper name, the files as they were when this was first asked."""
        found: dict[str, list[str]] = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in sorted(os.listdir(self.folder.versions), key=len):
                if proper := proper_name(name):
                    found.setdefault(proper, []).append(name)
        return found

    def read(self, name: str) -> bytes | None:
        for copy in self.copies.get(name, ()):
            with suppress(Refused):
                content = unpacked(name, read_raw(self.folder.versions / copy, 2 * MAX_FILE))
                if content is not None:
                    return content
        return None

    def get(self, key: str, kind: str = PACKED) -> bytes:
        content = self.read(f"{key}.{kind}")
        if content is None:
            raise Lost(f"{self.folder.versions / f'{key}.{kind}'} is missing or damaged.")
        return content

    def labelled(self, kind: str, label: str = "") -> dict[str, bytes]:
        """By name, the sound files of this kind whose label starts so."""
        names = (n for n in self.copies if n.startswith(label) and n.endswith(f".{kind}"))
        return {name: content for name in names if (content := self.read(name)) is not None}

    def put(self, content: bytes, kind: str = PACKED, label: str = "") -> str:
        """Returns its key. A damaged file in its place is replaced."""
        key = key_of(content)
        name = f"{f'{label}-' * bool(label)}{key}.{kind}"
        if self.read(name) is None:
            self.write(name, gzip.compress(content, mtime=0) if kind == PACKED else content)
        return key

    def write(self, name: str, raw: bytes) -> None:
        path = self.folder.versions / name
        if path.exists() and unpacked(name, read_raw(path, 2 * MAX_FILE)) is None:
            set_aside(path)
        write_whole(path, raw)
        self.copies[name] = list(dict.fromkeys([name, *self.copies.get(name, ())]))

    def path(self, name: str) -> Path:
        return self.folder.versions / name

    def delete(self, name: str) -> None:
        for copy in self.copies.pop(name, ()):
            self.path(copy).unlink(missing_ok=True)
