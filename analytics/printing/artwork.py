"""The pictures on cards. Each is cut to size, so the typesetter never meets a designer's own file."""

import io
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

from takeback.core.contract.game import Game
from takeback.core.contract.panels import Face
from takeback.core.versions.gallery import FONTS, Gallery, Pictures, picture_files
from takeback.core.versions.records import Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.store import ART, key_of

DOTS_PER_MM = 300 / 25.4
MOST_PIXELS = 80_000_000


class Artwork:
    def __init__(self, folder: Folder, game: Game) -> None:
        """A stored version has the pictures that it had. Today's has those in its folder."""
        self._readers: Mapping[str, Callable[[], bytes]]
        if game.is_stored:
            kept = Gallery(folder, game).kept.items()
            self._readers = {n: partial(Versions(folder).get, key, ART) for n, key in kept}
        else:
            home = (game.path or game.home).parent
            self._readers = {
                f.relative_to(home).as_posix(): f.read_bytes for f in picture_files(game)
            }
        self._pictures = Pictures(self._readers)
        self.fingerprint = cache(self._fingerprint)

    def front(self, face: Face) -> str:
        return self._pictures.of(face)

    def back(self, face: Face) -> str:
        return self._pictures.named(face.back or "back")

    @property
    def fonts(self) -> dict[str, bytes]:
        return {n: read() for n, read in self._readers.items() if n.lower().endswith(FONTS)}

    def _fingerprint(self, name: str) -> str:
        try:
            return name and key_of(self._readers[name]())
        except (OSError, Refused):
            return ""

    def write(self, name: str, size: tuple[float, float], path: Path) -> bool:
        """Just large enough to cover so many millimetres. False if it is damaged.

        It is a JPEG inside a PDF, which Typst copies as it is. A bare one it would keep unpacked.
        """
        from PIL import Image, ImageOps

        wanted = [round(side * DOTS_PER_MM) for side in size]
        try:
            content = self._readers[name]()
            opened = Image.open(
                io.BytesIO(_rasterised(content) if name.lower().endswith(".svg") else content)
            )
            if opened.width * opened.height > MOST_PIXELS:
                return False
            opened.draft("RGB", (wanted[0], wanted[1]))
            picture = ImageOps.exif_transpose(opened)
            picture = picture if picture.mode == "RGB" else picture.convert("RGBA")
            if (scale := max(wanted[0] / picture.width, wanted[1] / picture.height)) < 0.8:
                smaller = round(picture.width * scale), round(picture.height * scale)
                picture = picture.resize(smaller, Image.Resampling.BILINEAR, reducing_gap=1.5)
            if picture.mode == "RGBA":
                picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
            picture.convert("RGB").save(path, "PDF", quality=88, title=None)
        except Exception:  # The libraries raise many kinds for a damaged file.
            return False
        return True


def _rasterised(svg: bytes) -> bytes:
    """In an empty folder, where a link in it leads nowhere."""
    from tempfile import TemporaryDirectory

    import typst

    with TemporaryDirectory() as empty:
        Path(empty, "art.svg").write_bytes(svg)
        Path(empty, "art.typ").write_text(
            "#set page(width: auto, height: auto, margin: 0pt)\n"
            '#image("art.svg", width: 90mm, height: auto)'
        )
        drawn = typst.compile(str(Path(empty, "art.typ")), format="png", ppi=300, root=empty)
    assert isinstance(drawn, bytes)
    return drawn
