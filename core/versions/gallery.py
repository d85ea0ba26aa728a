"""The pictures of the version that a game is played on. No others are ever shown."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from takeback.core.contract.game import Game
from takeback.core.contract.panels import Face
from takeback.core.text.spelling import normalised
from takeback.core.versions.records import Snapshot, Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.store import ART

FONTS = (".ttf", ".otf")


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


class Gallery:
    def __init__(self, folder: Folder, game: Game) -> None:
        self._versions, self._game = Versions(folder), game

    @cached_property
    def _kept(self) -> dict[str, str]:
        """Each picture's key in the store, by its name."""
        with suppress(Refused):
            label = self._game.snapshot
            for snapshot in self._versions.records(Snapshot, label) if label else ():
                return self._versions.art(snapshot)
        return {}

    @cached_property
    def _pictures(self) -> Pictures:
        return Pictures(self._kept)

    def with_art(self, face: Face) -> Face:
        """Its art is then a key, or empty. A back is left out, since it could tell cards apart."""
        key = self._kept.get(self._pictures.of(face), "")
        return replace(face, art=key, back="") if key or face.art or face.back else face

    def picture(self, key: str) -> tuple[str, bytes] | None:
        """Its name and its content."""
        with suppress(Refused):
            for name in (name for name, own in self._kept.items() if own == key):
                return name, self._versions.get(key, ART)
        return None
