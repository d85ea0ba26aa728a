"""What the data folder says of versions. `docs/format.md` describes each record."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec import Meta, Struct

from takeback.core.contract.source_files import GameFiles
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder
from takeback.events.records import VERSION_ID, Timestamp
from takeback.events.store import ART, PACKED, Lost, Store, key_of

FORMAT = 1
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
Identity = Annotated[str, Meta(pattern=r"\A[^/\\\x00]{1,300}\Z")]
Value = bool | int | float | str


class Record(Struct, frozen=True, kw_only=True):
    kind: ClassVar[str]
    format: int = FORMAT
    game: Identity
    at: Timestamp

    @property
    def label(self) -> str:
        raise NotImplementedError


class Snapshot(Record, frozen=True):
    """A game's files at one time. Snapshots that play alike are one version, and share the start
    of their ids. They differ only in art, in the manual, or in cells that the game does not read."""

    kind: ClassVar[str] = "snapshot"
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
    path: str
    """Where the game lay. Only a hint, which is never run."""
    entry: str
    files: dict[str, Key]
    asked: dict[str, str]
    art: Key
    """A file that gives the key of each picture, by its name."""
    facts: Key
    digests: list[str]
    """Every hash by which a journal may name this code."""

    def __post_init__(self) -> None:
        for name in (self.entry, *self.files, *self.asked.values()):
            check_name(name)

    @property
    def label(self) -> str:
        return self.id

    @property
    def version_id(self) -> str:
        return self.id[:VERSION_ID]


class Place(Record, frozen=True):
    """From this time on, that path was where the game lay."""

    kind: ClassVar[str] = "place"
    path: str

    @property
    def label(self) -> str:
        return key_of(ascii(self.path).encode())[:8]


class Naming(Record, frozen=True):
    kind: ClassVar[str] = "name"
    version_id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{10}\Z")]
    name: str

    @property
    def label(self) -> str:
        return self.version_id


class Facts(Struct, frozen=True):
    """What can be said of a version without running it."""

    title: str
    values: dict[str, Value]
    """Every option's default, and every cell."""
    presets: dict[str, dict[str, Value]]
    """What each changes."""
    outline: dict[str, str]
    """A hash of each function, each other statement and each data file, by what it is called."""


R = TypeVar("R", bound=Record)
T = TypeVar("T")


def check_name(name: str) -> None:
    """A file's name must stay inside whatever folder it is written to, on every system."""
    parts = re.split(r"[/\\]", name)
    leads_out = PureWindowsPath(name).anchor or any(not part.strip(". ") for part in parts)
    if leads_out or "\0" in name or len(name) > 1000:
        raise ValueError(f"the path '{shorten(name)}' leads outside the game's folder")


class Versions(Store):
    """The store, as records. Make a new one to see what another process has added."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder)
        self._facts: dict[str, Facts] = {}

    def records(self, kind: type[R], label: str = "") -> list[R]:
        """The oldest first."""
        return sorted(self.named_records(kind, label).values(), key=lambda record: record.at)

    def named_records(self, kind: type[R], label: str = "") -> dict[str, R]:
        found = {}
        for name, content in self.labelled(kind.kind, label).items():
            with suppress(msgspec.DecodeError):
                if (record := msgspec.json.decode(content, type=kind)).format == FORMAT:
                    found[name] = record
        return found

    def add(self, record: Record) -> None:
        self.put(encoded(record), record.kind, record.label)
        vars(self).pop("snapshots", None)

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        return self.records(Snapshot)

    def files(self, snapshot: Snapshot) -> GameFiles:
        contents = {name: self.get(key) for name, key in snapshot.files.items()}
        return GameFiles(snapshot.entry, contents, snapshot.asked)

    def facts(self, snapshot: Snapshot) -> Facts:
        if snapshot.facts not in self._facts:
            self._facts[snapshot.facts] = self._decoded(snapshot.facts, Facts)
        return self._facts[snapshot.facts]

    def art(self, snapshot: Snapshot) -> dict[str, str]:
        return self._decoded(snapshot.art, dict[str, Key])

    def parts(self, snapshot: Snapshot) -> Iterator[str]:
        """The names of the store's files that it needs."""
        keys = (*snapshot.files.values(), snapshot.facts, snapshot.art)
        yield from (f"{key}.{PACKED}" for key in keys)
        yield from (f"{key}.{ART}" for key in self.art(snapshot).values())

    def _decoded(self, key: str, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.get(key), type=kind)
        except msgspec.DecodeError:
            raise Lost(f"{self.path(f'{key}.{PACKED}')} is not what it should be.") from None


def encoded(value: Any) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        raise Refused("A path of the game holds bytes which are not characters.") from None
