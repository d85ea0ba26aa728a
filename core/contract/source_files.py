"""The files that a designer's game consists of: those that it imported and read."""

import hashlib
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from takeback.core.contract.options import SHEET_SUFFIXES

ART_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ttf", ".otf")
LAYOUT_SUFFIX = ".layout.toml"
PAGES = ("manual.md", "claims.toml", "rules.md")
"""Takeback reads these from a game's folder. They do not change how it plays."""


class GameFiles(Struct, frozen=True):
    """Names are paths with `/`, from a folder that holds all of them."""

    entry: str
    """The game's own file or folder."""
    contents: dict[str, bytes]
    asked: dict[str, str] = {}
    """For each path by which the game opened a file, that file's name."""

    def root(self, path: Path) -> Path:
        """Where the names start, if the game is at `path`."""
        return path.parents[self.entry.count("/")]

    def digest(self, sheets: Collection[str]) -> str:
        """Of all that decides how it plays, but for the `sheets`, whose cells are options."""
        names = (name for name in self.contents if name not in sheets and not is_looks(name))
        return digest_of(self.contents[name] for name in sorted(names, key=code_first))

    @property
    def fingerprint(self) -> str:
        """Of all that could run, wherever the game lies. Nobody can make other code that has it."""
        found = sorted(
            (posixpath.relpath(name, self.entry), content.replace(b"\r\n", b"\n"))
            for name, content in self.contents.items()
            if not (is_looks(name) or is_sheet(name))
        )
        return hashlib.sha256(ascii(found).encode()).hexdigest()


def is_looks(name: str) -> bool:
    return (
        name.lower().endswith((*ART_SUFFIXES, LAYOUT_SUFFIX)) or posixpath.basename(name) in PAGES
    )


def is_sheet(name: str | Path) -> bool:
    return str(name).lower().endswith(SHEET_SUFFIXES)


def code_first(name: str) -> tuple[bool, tuple[str, ...]]:
    return not name.endswith(".py"), PurePosixPath(name).parts


def digest_of(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:12]


def files_in(path: Path) -> list[Path]:
    """All that a game's folder holds, but for hidden files and a data folder. The code comes first."""
    return sorted(_walk(path), key=lambda f: code_first(f.as_posix())) if path.is_dir() else [path]


def _walk(path: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(path):
        if {"journals", "runs", "spool", "versions"} & {*inner} and "__init__.py" not in names:
            inner.clear()
            continue
        inner[:] = [name for name in inner if not name.startswith((".", "__pycache__"))]
        files = (Path(folder, name) for name in names if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, files)


_NOT_RULES = {".md", ".html", ".htm", ".pdf", ".png", ".jpg", ".svg", ".jsonl", ".duckdb", ".wal"}


def folder_digest(path: Path, sheets: Collection[Path] = ()) -> str:
    """Of a whole folder. A journal of format 1 names its game's code by this."""
    contents, room = [], 8 << 20
    for file in files_in(path):
        size = 0 if file.suffix == ".py" else file.stat().st_size
        if size <= room:
            room -= size
            if not (file.suffix.lower() in _NOT_RULES or file.name == PAGES[1] or file in sheets):
                contents.append(file.read_bytes())
    return digest_of(contents)
