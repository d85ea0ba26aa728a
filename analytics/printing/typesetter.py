"""Typst, at work in a folder of its own. All that users wrote reaches it as JSON, and so stays text."""

import json
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typst

from takeback.core.contract.icons import icons
from takeback.core.versions.gallery import FONTS, is_picture
from takeback.events.errors import Refused
from takeback.events.inputs import read_text

LONGEST_WORD = 24
_LONG_WORD = re.compile(rf"(\S{{{LONGEST_WORD // 2}}})(?=\S{{{LONGEST_WORD // 2}}})")


class Typesetter:
    def __init__(self, root: Path, fonts: dict[str, bytes], template: Path | None) -> None:
        self.root, self._template = root, template
        for source in (each for each in files(__package__).iterdir() if each.name.endswith(".typ")):
            (root / source.name).write_bytes(source.read_bytes())
        (root / "icons.json").write_text(json.dumps(icons()))
        for name in ("art", "fonts", "own"):
            (root / name).mkdir()
        for number, (name, content) in enumerate(fonts.items()):
            (root / "fonts" / f"{number}{Path(name).suffix}").write_bytes(content)
        own = read_text(template) if template else '#import "/card.typ": card'
        (root / "own" / "template.typ").write_text(own, "utf-8")
        for file in template.parent.iterdir() if template else ():
            if (
                is_picture(file.name)
                and file.is_file()
                and (file.name in own or file.suffix.lower() in FONTS)
            ):
                shutil.copy(file, root / "own")
        self._characters: set[str] = set()
        self._compiler: typst.Compiler | None = None
        folders = [str(_dejavu()), str(root / "fonts"), str(root / "own")]
        self._fonts = cache(lambda with_system: typst.Fonts(with_system, font_paths=folders))

    def pdf(self, main: str, data: Any) -> bytes:
        with self._setting(main, data) as compiler:
            made = compiler.compile(format="pdf", pdf_tags=False)
        assert isinstance(made, bytes)
        return made

    def images(self, main: str, data: Any, dots_per_inch: float) -> list[bytes]:
        with self._setting(main, data) as compiler:
            made = compiler.compile(format="png", ppi=dots_per_inch)
        return made if isinstance(made, list) else [made or b""]

    def notes(self) -> list[int]:
        """The ids of the last document's cards that overflow."""
        assert self._compiler
        return list(json.loads(self._compiler.query("<note>", field="value")))

    @contextmanager
    def _setting(self, main: str, data: Any) -> Iterator[typst.Compiler]:
        text = json.dumps(data, ensure_ascii=False)
        self._characters |= {*text}
        (self.root / "data.json").write_text(text, "utf-8", "replace")
        # Searching the system's fonts can take seconds, so it is done only when they are needed.
        is_plain = not self._template and not _lacking(self._characters, [(_sans(), 0)])
        self._compiler = typst.Compiler(
            str(self.root / main), str(self.root), self._fonts(not is_plain)
        )
        try:
            yield self._compiler
        except typst.TypstError as error:
            if not self._template:
                raise
            line = re.search(r"template\.typ:(\d+)", error.diagnostic)
            where = f"{self._template}, line {line[1]}" if line else self._template
            needs = " It must define card(face, width, height)." * (not line)
            raise Refused(f"{where}: {error.message}.{needs}") from None

    def without_font(self) -> set[str]:
        if lacking := _lacking(self._characters, [(_sans(), 0)]):
            fonts = self._fonts(True).fonts()
            return _lacking(lacking, [(Path(font.path), font.index) for font in fonts if font.path])
        return set()


def breakable(text: str) -> str:
    """A very long word may be broken anywhere, and so does not run off the card."""
    tidy = "".join(
        c for c in text.replace("\t", " ") if c == "\n" or unicodedata.category(c) != "Cc"
    )
    return _LONG_WORD.sub("\\1\u200b", tidy)


def _dejavu() -> Path:
    """Matplotlib brings these fonts, and Typst has a serif of its own."""
    found = find_spec("matplotlib")
    return Path((found and found.origin) or "").parent / "mpl-data/fonts/ttf"


def _sans() -> Path:
    return _dejavu() / "DejaVuSans.ttf"


def _lacking(characters: set[str], fonts: list[tuple[Path, int]]) -> set[str]:
    visible = (
        c for c in characters if c > "ſ" and unicodedata.category(c) not in ("Cf", "Zs", "Zl")
    )
    lacking = {c for c in visible if not "\ufe00" <= c <= "\ufe0f"}
    for path, index in fonts:
        if lacking and "LastResort" not in path.name:
            lacking -= _characters_in(path, index)
    return lacking


@lru_cache(maxsize=1)
def _characters_in(font_file: Path, index: int) -> set[str]:
    from fontTools.ttLib import TTFont

    with suppress(Exception), TTFont(font_file, fontNumber=index, lazy=True) as font:
        return set(map(chr, font.getBestCmap()))
    return set()
