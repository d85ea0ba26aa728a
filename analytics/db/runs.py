"""Past simulations and experiments: one small file each, which outlives the database."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from takeback.analytics.documents.document import Document, Paragraph
from takeback.core.text.commands import suggested
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder, files_of
from takeback.events.inputs import Inputs
from takeback.events.records import UNFINISHED, VERSION_ID, SessionId
from takeback.events.store import Store
from takeback.events.textfile import UNICODE, decoded, read_raw, write_whole

FORMAT = 1
SUFFIX = ".json"
MAX_RUN_FILE = 32 << 20


class DamagedRun(Refused):
    pass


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
    snapshots: dict[str, tuple[str, str]] = {}
    """By what was typed for each of the designer's games, its identity and its snapshot."""
    files: dict[str, str] = {}
    """By path, the key under which each rule file, sheet and trained bot that it read is stored."""
    sessions: dict[str, str] = {}

    @property
    def version_ids(self) -> list[str]:
        return list(dict.fromkeys(key[:VERSION_ID] for _, key in self.snapshots.values()))

    def inputs(self, folder: Folder) -> Inputs:
        """With these, its command reads what it read then."""
        folder.mend()
        store = Store(folder)
        files = {path: store.get(key) for path, key in self.files.items()}
        return Inputs(
            sessions={**self.sessions}, pinned_files=files, pinned_games={**self.snapshots}
        )

    def with_command(self) -> Document:
        made = Paragraph(f"This is {self.run_id}, made by:", "aside", self.command)
        return Document(self.document.title, [*self.document.blocks, made])

    @property
    def is_finished(self) -> bool:
        return self.kind != UNFINISHED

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
        raw = msgspec.json.decode(decoded(read_raw(path, MAX_RUN_FILE), UNICODE))
        if isinstance(raw, dict) and raw.get("format", FORMAT) != FORMAT:
            raise Refused(f"{path} is in format {raw['format']}; this Takeback reads {FORMAT}.")
        return msgspec.convert(raw, Run)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise DamagedRun(
            f"{path} is damaged, or is not a run's file: {shorten(str(error), 200)}."
        ) from None


def _readable(folder: Folder) -> Iterator[tuple[Path, Run]]:
    """Loading the database reports the others."""
    for path in files_of(folder.runs, SUFFIX):
        with suppress(Refused):
            yield path, read(path)


def past(folder: Folder) -> list[Run]:
    """Every run once, the latest first. Of a run's copies, the one that had come furthest counts."""
    copies = sorted((run for _, run in _readable(folder)), key=lambda r: (r.is_finished, r.games))
    return sorted(
        {run.run_id: run for run in copies}.values(), key=lambda run: run.started_at, reverse=True
    )


def delete(folder: Folder, run_ids: Collection[str]) -> None:
    for path, run in list(_readable(folder)):
        if run.run_id in run_ids:
            path.unlink(missing_ok=True)


def find(folder: Folder, typed: str, among: Sequence[Run] | None = None) -> Run | None:
    """The run whose id starts so."""
    typed = typed.strip().lower()
    found = [
        run
        for run in (past(folder) if among is None else among)
        if typed and run.run_id.startswith(typed)
    ]
    if len(found) > 1:
        raise Refused(f"'{typed}' could mean {found[0].run_id} or {found[1].run_id}.")
    if not found and re.fullmatch(r"run-\w+", typed) and path_of(folder, typed[:99]).exists():
        return read(path_of(folder, typed))  # This says what is wrong with it.
    return found[0] if found else None


def get(folder: Folder, typed: str, among: Sequence[Run] | None = None) -> Run:
    run = find(folder, typed, among)
    if run is None:
        raise Refused(f"There is no run '{shorten(typed)}'. To list them: {suggested('runs')}")
    return run
