"""A new game's first files: the starter, a copy of an example, or first rules for a sheet."""

import re
from importlib.resources import files
from pathlib import Path

from takeback.core.contract.source_files import files_in, is_sheet
from takeback.core.loading import library
from takeback.core.text.grammar import words
from takeback.core.text.spelling import match
from takeback.events.errors import Refused, shorten
from takeback.events.textfile import typed_path, write_whole


def write_starter(name: str, example: str | None = None) -> Path:
    given = Path(name.removesuffix(".py"))
    if not re.fullmatch(r"\w[\w -]{0,60}", given.name):
        raise Refused(f"'{shorten(name)}' cannot name a game: use letters, digits, - and _.")
    path, title = given.with_name(given.name.replace(" ", "-") + ".py"), words(given.name).title()
    if example is None:
        starter = files("takeback.core.loading").joinpath("starter.txt").read_text(encoding="utf-8")
        contents = {path: starter.replace("$TITLE", title).replace("$FILE", path.name).encode()}
    elif is_sheet(example):
        from takeback.core.loading.sheet_starter import code_for

        sheet = typed_path(example)
        if not sheet.resolve().is_relative_to(path.resolve().parent):
            path = sheet.with_name(path.name)  # A game's sheet must be in its folder.
        contents = {path: code_for(sheet, path, title).encode()}
    else:
        examples = [
            game for game, listing in library.catalogue().items() if listing.category == "example"
        ]
        home = library.load(match(example, examples, "example")).home
        path = path.with_suffix("") if home.is_dir() else path
        contents = {
            path / file.relative_to(home): re.sub(
                rb'(?m)^title = ".*"', f'title = "{title}"'.encode(), file.read_bytes()
            )
            for file in files_in(home)
        }
    if path.exists():
        raise Refused(f"{path} exists already, and is left as it is.")
    for file, content in contents.items():
        write_whole(file, content)
    return path
