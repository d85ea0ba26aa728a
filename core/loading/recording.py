"""Finding out which files a game consists of, by watching what it imports and opens as it loads."""

import builtins
import io
import os
import re
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from takeback.core.contract.source_files import PAGES, GameFiles, files_in
from takeback.events.store import MAX_FILE

_TAKEBACK = Path(__file__).resolve().parents[2]
_NOT_A_GAMES = (
    *(_TAKEBACK / package for package in ("events", "core/kit", "core/sheets", "core/loading")),
    *(Path(place) for place in ("/proc", "/sys", "/dev", "/etc")),
    Path(os.__file__).resolve().parent,
)
_DATA_NAME = re.compile(rb"""["'/]([\w .-]+\.(?:json|toml|ya?ml|[ct]sv|txt|xlsx|ods|xml))["']""")
_LATE_IMPORT = re.compile(rb"^[ \t]+from (\.+)([\w.]*) import \(?([\w, ]+)", re.M)


class Recording:
    def __init__(self, path: Path, redirected: Mapping[str, Path]) -> None:
        """A stored game may ask for a file by its old path. `redirected` says where that is now."""
        self.path, self.redirected = path, redirected
        self.contents: dict[Path, bytes] = {}
        self.helpers: list[str] = []
        """Modules beside the game that it imported under their own names."""
        self._asked: dict[str, Path] = {}
        self._written: set[Path] = set()
        self._open = io.open

    @contextmanager
    def watching(self) -> Iterator[None]:
        """An audit hook could see the same, but not redirect it, and would slow all later play."""
        thread, modules, search_path = threading.get_ident(), {*sys.modules}, [*sys.path]

        def watched(file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
            if threading.get_ident() == thread and isinstance(file, str | os.PathLike):
                file = self._opening(os.fspath(file), mode)
            return self._open(file, mode, *rest, **named)

        vars(builtins)["open"] = vars(io)["open"] = watched
        try:
            yield
        finally:
            vars(builtins)["open"] = vars(io)["open"] = self._open
            added = [Path(place).resolve() for place in sys.path if place not in search_path]
            homes = [*added, self.path.parent]
            for name in [name for name in list(sys.modules) if name not in modules]:
                file = Path(vars(sys.modules[name]).get("__file__") or "")
                is_near = any(map(file.is_relative_to, homes)) and file.suffix == ".py"
                if is_near and file not in self.contents and not name.startswith("takeback."):
                    self.helpers += [name] * self.read(file)

    def read(self, file: Path) -> bool:
        """Count a file in, unless it is a library's or the system's."""
        is_library = "site-packages" in file.parts or any(map(file.is_relative_to, _NOT_A_GAMES))
        if file not in self.contents and (file.is_relative_to(self.path) or not is_library):
            with suppress(OSError):
                if file.is_file() and file.stat().st_size <= MAX_FILE:
                    with self._open(file, "rb") as opened:
                        self.contents[file] = opened.read()
        return file in self.contents

    def _opening(self, asked: str, mode: str) -> str | Path:
        file = self.redirected.get(asked) or Path(os.path.abspath(asked))
        if {*"wax+"} & {*mode}:
            self._written.add(file)
            return asked
        if self.read(file):
            self._asked[asked] = file
        return self.redirected.get(asked, asked)

    def files(self) -> GameFiles:
        seen: set[Path] = set()
        while unseen := [file for file in self.contents if file not in seen]:
            seen.update(unseen)
            for file in (file for file in unseen if file.suffix == ".py"):
                for named in self._named_in(file):
                    self.read(named)
        for page in PAGES:
            self.read(self.path / page)
        kept = sorted(self.contents.keys() - self._written)
        # Without their drives, all paths have a folder in common.
        places = [Path("/", *path.parts[1:]) for path in (self.path, *kept)]
        root = os.path.commonpath([place.parent for place in places])
        entry, *names = (place.relative_to(root).as_posix() for place in places)
        name_of = dict(zip(kept, names, strict=True))
        return GameFiles(
            entry,
            {name: self.contents[file] for file, name in name_of.items()},
            {asked: name_of[file] for asked, file in self._asked.items() if file in name_of},
        )

    def _named_in(self, module: Path) -> Iterator[Path]:
        """What it will import or read only once it is played."""
        source = self.contents[module]
        for dots, package, names in _LATE_IMPORT.findall(source):
            base = Path(module, *[".."] * len(dots), *package.decode().split("."))
            for each in (base, *(base / name.decode() for name in re.findall(rb"\w+", names))):
                each = Path(os.path.normpath(each))
                yield from (each / "__init__.py", each.parent / f"{each.name}.py")
        unread = {name.decode() for name in _DATA_NAME.findall(source)}
        if unread := unread - {file.name for file in self.contents}:
            yield from (module.with_name(name) for name in unread)
            yield from (file for file in files_in(self.path) if file.name in unread)
