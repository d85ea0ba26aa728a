"""Past simulations and experiments: one small file each, which outlives the database."""

from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from takeback.analytics.documents.document import Document, Paragraph
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder, newest_first
from takeback.events.records import SessionId
from takeback.events.textfile import read_bytes, write_whole

FORMAT = 1
MAX_RUN_FILE = 32 << 20


class Run(Struct, frozen=True):
    format: int
    run_id: SessionId
    kind: str
    game: str
    started_at: datetime
    games: int
    stored: int
    command: str
    document: Document
    data: dict[str, Any]
    """What `--json` prints."""

    def with_command(self) -> Document:
        made = Paragraph(f"This is {self.run_id}, made by: {self.command}", "aside")
        return Document(self.document.title, [*self.document.blocks, made])

    @property
    def stopped(self) -> bool:
        return bool(self.data.get("stopped"))

    @property
    def warnings(self) -> list[str]:
        paragraphs = (b for b in self.document.blocks if isinstance(b, Paragraph))
        return [paragraph.text for paragraph in paragraphs if paragraph.tone == "warn"]


def path_of(folder: Folder, run_id: str) -> Path:
    return folder.runs / f"{run_id}.json"


def save(folder: Folder, run: Run) -> None:
    write_whole(path_of(folder, run.run_id), msgspec.json.encode(run))


def read(path: Path) -> Run:
    try:
        raw = msgspec.json.decode(read_bytes(path, MAX_RUN_FILE))
        if isinstance(raw, dict) and raw.get("format", FORMAT) != FORMAT:
            raise Refused(f"{path} is in format {raw['format']}; this Takeback reads {FORMAT}.")
        return msgspec.convert(raw, Run)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise Refused(f"{path} is not a run's file: {shorten(str(error), 200)}.") from None


def past(folder: Folder) -> list[Run]:
    """Every run that can be read, the latest first. Loading the database reports the others."""
    found = []
    for path in newest_first(folder.runs, ".json"):
        try:
            found.append(read(path))
        except Refused:
            continue
    return sorted(found, key=lambda run: run.started_at, reverse=True)


def find(folder: Folder, typed: str) -> Run | None:
    """The run whose id starts so."""
    typed = typed.strip().lower()
    paths = [p for p in newest_first(folder.runs, ".json") if typed and p.stem.startswith(typed)]
    if len(paths) > 1:
        raise Refused(f"'{typed}' could mean {paths[0].stem} or {paths[1].stem}.")
    return read(paths[0]) if paths else None


def get(folder: Folder, typed: str) -> Run:
    run = find(folder, typed)
    if run is None:
        raise Refused(f"There is no run '{shorten(typed)}'. `takeback runs` lists them.")
    return run
