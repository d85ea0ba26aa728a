"""The pictures of the version that a game is played on. No others are ever shown."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from takeback.core.contract.game import Game
from takeback.core.contract.options import sheets_of, values_of
from takeback.core.contract.panels import Face
from takeback.core.contract.source_files import ART_SUFFIXES, files_in
from takeback.core.text.spelling import normalised
from takeback.core.versions.records import Snapshot, Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.store import ART

FONTS = (".ttf", ".otf")
MOST_FOLDERS = 100
ART_FOLDERS = ("art", "artwork", "assets", "illustrations", "images", "img")
"""Beside a game of one file, only here is a picture taken for a card's just because of its name."""


class Pictures:
    """Finds the picture that a cell means, among those of a game's folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[str, str] = {}
        for name in sorted(names, key=lambda name: (name.count("/"), name)):
            parts = normalised(name).split("/") * (not name.lower().endswith(FONTS))
            for ending in ("/".join(parts[at:]) for at in range(len(parts))):
                self._by_ending.setdefault(ending, name)
                self._by_ending.setdefault(posixpath.splitext(ending)[0], name)

    def named(self, typed: str) -> str:
        """Its folders, its suffix and the case of its letters may be left out. Empty if there is none."""
        return self._by_ending.get(normalised(typed).removeprefix("./"), "")

    def of(self, face: Face) -> str:
        """With no art in its row, a card has the picture that is named after it."""
        return self.named(face.art or face.name)


def picture_files(game: Game) -> list[Path]:
    """All in the game's folder. A game of one file may lie among anything, so it has only those that
    its options and cards name, from the folder that it is in and the folders in that."""
    home = game.path or game.home
    if home.is_dir():
        found = files_in(home)
    else:
        home, rules = home.parent, game.rules()
        faces = [face for sheet in sheets_of(rules).values() for face in sheet.faces.values()]
        typed = [value for value in values_of(rules).values() if isinstance(value, str)]
        typed += [name for face in faces for name in (face.art, face.back)]
        found = [Path(os.path.normpath(home / name)) for name in typed if is_picture(name)]
        near = list(_pictures_near(home) if faces else ())
        art_folders = ("", (game.path or home).stem.casefold(), *ART_FOLDERS)
        cited = Pictures(near)
        unasked = Pictures(n for n in near if posixpath.dirname(n).casefold() in art_folders)
        for face in faces:
            front = (cited if face.art else unasked).of(face)
            back = cited.named(face.back) if face.back else unasked.named("back")
            found += [home / name for name in (front, back) if name]
    inside = home.resolve()
    pictures = (file for file in dict.fromkeys(found) if is_picture(file.name))
    return [f for f in pictures if os.path.isfile(f) and f.resolve().is_relative_to(inside)]


def is_picture(name: str) -> bool:
    return name.lower().endswith(ART_SUFFIXES)


def _pictures_near(home: Path) -> Iterator[str]:
    for folder, inner, names in islice(os.walk(home), MOST_FOLDERS):
        inner[:] = sorted(name for name in inner if folder == str(home) and name[0] != ".")
        yield from (Path(folder, n).relative_to(home).as_posix() for n in names if is_picture(n))


class Gallery:
    def __init__(self, folder: Folder, game: Game) -> None:
        self._versions, self._game = Versions(folder), game

    @cached_property
    def kept(self) -> dict[str, str]:
        """Each picture's key in the store, by its name."""
        with suppress(Refused):
            label = self._game.snapshot
            for snapshot in self._versions.records(Snapshot, label) if label else ():
                return self._versions.art(snapshot)
        return {}

    @cached_property
    def _pictures(self) -> Pictures:
        return Pictures(self.kept)

    def with_art(self, face: Face) -> Face:
        """Its art is then a key, or empty. A back is left out, since it could tell cards apart."""
        key = self.kept.get(self._pictures.of(face), "")
        return replace(face, art=key, back="") if key or face.art or face.back else face

    def picture(self, key: str) -> tuple[str, bytes] | None:
        """Its name and its content."""
        with suppress(Refused):
            for name in (name for name, own in self.kept.items() if own == key):
                return name, self._versions.get(key, ART)
        return None
