"""Finding games: the five, the examples, those of installed packages, and a designer's own."""

import atexit
import hashlib
import importlib
import importlib.util
import pkgutil
import shutil
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.metadata import entry_points
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

from msgspec import Struct

from takeback.core.contract.errors import GAME_FAILURES, GameError, located
from takeback.core.contract.game import Game
from takeback.core.contract.source_files import GameFiles, is_sheet
from takeback.core.loading import watchdog
from takeback.core.loading.recording import Recording
from takeback.core.text.spelling import find, match, normalised
from takeback.events import inputs
from takeback.events.errors import Refused
from takeback.events.textfile import typed_path

ENTRY_POINTS = "takeback.games"
CATEGORIES = {"game": "Games", "installed": "From other packages", "example": "Examples"}

loading = threading.RLock()
"""Held while a designer's game is imported, which first takes it out of `sys.modules`."""


class Listing(Struct, frozen=True):
    """A game that can be asked for by its id."""

    module: str
    category: str
    """`game` for the five, `example`, or `installed` for another package's."""


@cache
def catalogue() -> Mapping[str, Listing]:
    found = {}
    for category in ("game", "example"):
        package = importlib.import_module(f"takeback.core.{category}s")
        for module in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
            found[normalised(module.name.rpartition(".")[2])] = Listing(module.name, category)
    for point in entry_points(group=ENTRY_POINTS):
        found.setdefault(normalised(point.name), Listing(point.module, "installed"))
    return found


def load(reference: str) -> Game:
    """The game with this id, or at this path. A path's code is read afresh and run."""
    game_id = find(reference, catalogue())
    if game_id:
        return _installed(game_id)
    path = typed_path(reference)
    if holds_a_game(path):
        return load_path(path)
    if is_sheet(path):
        raise Refused(f"There is no file {path}.")
    if path.suffix == ".py" or len(path.parts) > 1:
        raise Refused(f"There is no game at {path}: give a .py file, or a folder with __init__.py.")
    if holds_a_game(Path(f"{reference}.py")):
        raise Refused(f"There is no game '{reference}'. Did you mean the file {reference}.py?")
    return _installed(match(reference, catalogue(), "game"))


def load_all() -> tuple[list[Game], list[str]]:
    """Every game of the catalogue that loads, and what is wrong with the others."""
    games, faults = [], []
    for game_id in catalogue():
        try:
            games.append(_installed(game_id))
        except Refused as error:
            faults.append(f"{game_id} does not load. {error}")
    return games, faults


def id_of(path: Path) -> str:
    return normalised(path.stem if is_sheet(path) else path.name.removesuffix(".py"))


def load_path(path: Path, redirected: Mapping[str, Path] | None = None) -> Game:
    path = path.resolve()
    if path.name == "__init__.py":
        path = path.parent
    if not holds_a_game(path):
        raise Refused(f"There is no game at {path}.")
    name = _OwnGames.PREFIX + hashlib.sha256(bytes(path)).hexdigest()[:12]
    with loading:
        stale = [key for key in list(sys.modules) if key.partition(".")[0] == name]
        for loaded in (*stale, *_OwnGames.helpers):
            sys.modules.pop(loaded, None)
        _OwnGames.paths[name] = path
        if _OwnGames not in sys.meta_path:
            sys.meta_path.insert(0, _OwnGames)
        watchdog.watch(path)
        recording = _OwnGames.recording = Recording(path, redirected or {})
        _OwnGames.helpers = recording.helpers
        with inputs.noting(None), recording.watching():
            game = _read(name, id_of(path), path)
        game.consists_of(recording.files())
        return game


def load_files(files: GameFiles, path: Path | None) -> Game:
    """Run these very files: at `path` if it still has them, so that errors name the designer's own
    file, and else in a scratch folder."""
    with suppress(OSError, IndexError, Refused):
        root = path and files.root(path)
        if path and root and all((root / n).read_bytes() == c for n, c in files.contents.items()):
            game = load_path(path)
            if game.files and game.files.contents == files.contents:
                return game
    scratch = Path(tempfile.mkdtemp(prefix="takeback-")).resolve()
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    try:
        for name, content in files.contents.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
    except OSError as error:
        raise Refused(f"Cannot unpack the game into {scratch}: {error.strerror}.") from None
    return load_path(scratch / files.entry, {a: scratch / n for a, n in files.asked.items()})


def holds_a_game(path: Path) -> bool:
    is_file_of_one = path.suffix == ".py" or is_sheet(path)
    try:
        return (is_file_of_one and path.is_file()) or (path / "__init__.py").is_file()
    except (OSError, ValueError):
        return False


@cache
def _installed(game_id: str) -> Game:
    game = _read(catalogue()[game_id].module, game_id, None)
    if catalogue()[game_id].category == "installed":
        watchdog.watch(game.home)
    return game


def _read(module: str, game_id: str, path: Path | None) -> Game:
    if path and is_sheet(path) and path.is_file():
        from takeback.core.free.game import module_for

        return Game(module_for(path), game_id, path)
    try:
        return Game(importlib.import_module(module), game_id, path)
    except Refused:
        raise
    except GAME_FAILURES as error:
        hint = ""
        if (
            isinstance(error, ModuleNotFoundError)
            and path
            and (path.parent / f"{error.name}.py").exists()
        ):
            hint = ". A game of several files is a folder with __init__.py: use `from . import …`."
        fault = located(error, path or Path(module))
        raise GameError(f"{fault}{hint}", fault.location) from error


class _FreshLoader(SourceFileLoader):
    """Skips cached bytecode, which misses a save of the same size within one second."""

    def get_code(self, fullname: str) -> CodeType:
        source, recording = self.get_data(self.path), _OwnGames.recording
        if recording and Path(self.path).is_relative_to(recording.path):
            recording.contents[Path(self.path)] = source
        return compile(source, self.path, "exec", dont_inherit=True)


class _OwnGames:
    """Imports a designer's file or folder under a name of its own, so two never clash."""

    PREFIX = "takeback_game_"
    paths: ClassVar[dict[str, Path]] = {}
    recording: ClassVar[Recording | None] = None
    helpers: ClassVar[list[str]] = []
    """Of the game that was loaded last. The next one must import its own."""

    @classmethod
    def find_spec(
        cls, name: str, path: object = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top, *inner = name.split(".")
        if top not in cls.paths:
            return None
        base = cls.paths[top].joinpath(*inner)
        for file in (base / "__init__.py", base.with_suffix(".py")):
            if file.is_file():
                loader = _FreshLoader(name, str(file))
                return importlib.util.spec_from_file_location(name, file, loader=loader)
        return None
