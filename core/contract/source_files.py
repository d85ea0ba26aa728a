"""The files that a designer's game consists of: its code, and the data beside it."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

MAX_DATA = 8 << 20
"""Bytes of a folder's files other than code."""

_NOT_RULES = {".md", ".html", ".htm", ".pdf", ".png", ".jpg", ".svg", ".jsonl", ".duckdb", ".wal"}


def game_files(path: Path) -> list[Path]:
    """In an order that is the same on every system: the code first."""
    if not path.is_dir():
        return [path]
    found = []
    for folder, inner, names in os.walk(path):
        is_data_folder = {"journals", "runs", "spool"} & {*inner} and "__init__.py" not in names
        inner[:] = (
            [] if is_data_folder else [n for n in inner if not n.startswith((".", "__pycache__"))]
        )
        found += [
            Path(folder, n) for n in names if not (n.startswith((".", "~$")) or is_data_folder)
        ]
    found = [file for file in found if file.is_file()]
    kept, room = [], MAX_DATA
    for file in sorted(found, key=lambda each: (each.suffix != ".py", each.parts)):
        size = 0 if file.suffix == ".py" else file.stat().st_size
        if size <= room:
            kept.append(file)
            room -= size
    return kept


def rule_files(path: Path) -> list[Path]:
    """Those that can change how the game plays."""
    files = game_files(path)
    return [f for f in files if f.suffix.lower() not in _NOT_RULES and f.name != "claims.toml"]


def source_digest(path: Path, sheets: Collection[Path] = ()) -> str:
    """Tells a designer's drafts apart, since few raise `version` at each save. Logs carry the
    cells of the `sheets` themselves."""
    content = b"".join(file.read_bytes() for file in rule_files(path) if file not in sheets)
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def shipped_files(path: Path, sheets: Collection[Path] = ()) -> dict[str, bytes]:
    """For a worker, by their names from the folder that holds the game."""
    files = [*game_files(path), *sheets]
    return {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files}
