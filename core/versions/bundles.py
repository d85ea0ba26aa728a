"""A playtest with its version, as one ZIP file for a co-designer."""

import io
import zipfile
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.core.contract.source_files import GameFiles
from takeback.core.versions import history, identity
from takeback.core.versions.records import (
    FORMAT,
    Facts,
    Key,
    Naming,
    Snapshot,
    Versions,
    check_name,
    encoded,
)
from takeback.events.errors import Refused, shorten
from takeback.events.reading import Reading, encode_tree, read
from takeback.events.records import now
from takeback.events.store import ART, MAX_FILE, key_of
from takeback.events.textfile import read_raw
from takeback.events.tree import Tree

SUFFIX = ".zip"
MOST_BYTES = 512 << 20
MOST_FILES = 20_000
_SESSION, _ABOUT, _FACTS, _ART, _GAME = (
    "session.jsonl",
    "version.json",
    "facts.json",
    "art.json",
    "game/",
)


class _About(Struct, frozen=True):
    snapshot: Snapshot
    name: str = ""


class Bundle(Struct, frozen=True):
    """One that has been read and found sound. Nothing of it has been written or run."""

    reading: Reading
    about: _About
    files: GameFiles
    lists: list[bytes]
    art: list[bytes]


def pack(versions: Versions, tree: Tree, snapshot: Snapshot) -> bytes:
    """The game's files have their own names, so that they can be unpacked and worked on."""
    name = history.names_of(versions, snapshot.game).get(snapshot.version_id, "")
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_SESSION, encode_tree(tree))
        archive.writestr(_ABOUT, encoded(_About(snapshot, name)))
        archive.writestr(_FACTS, versions.get(snapshot.facts))
        archive.writestr(_ART, versions.get(snapshot.art))
        for file, key in snapshot.files.items():
            archive.writestr(_GAME + file, versions.get(key))
        for file, key in versions.art(snapshot).items():
            archive.writestr(_GAME + file, versions.get(key, ART), zipfile.ZIP_STORED)
    return out.getvalue()


def is_bundle(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX or (path.is_file() and zipfile.is_zipfile(path))


def unpack(path: Path) -> Bundle:
    raw = read_raw(path, MOST_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            return _read(archive, path)
    except Exception as error:  # One wrong byte can make zipfile raise nearly anything.
        why = error.args[0] if isinstance(error, KeyError) else str(error)
        raise Refused(
            f"{path} is not a sound playtest with its game: {shorten(why, 200).rstrip('.')}. "
            "Nothing was imported."
        ) from None


def _read(archive: zipfile.ZipFile, path: Path) -> Bundle:
    members = archive.infolist()
    sizes = [member.file_size for member in members]
    if len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES or max(sizes, default=0) > MAX_FILE:
        raise ValueError("it is too large")
    for member in members:
        check_name(member.filename.removesuffix("/"))

    def content(name: str, key: str | None = None) -> bytes:
        with archive.open(name) as file:  # Its stated size is not to be believed.
            found = file.read(archive.getinfo(name).file_size + 1)
        if key and key_of(found) != key:
            raise ValueError(f"{name} has been changed")
        return found

    about = msgspec.json.decode(content(_ABOUT), type=_About)
    snapshot = about.snapshot
    if snapshot.format != FORMAT:
        raise ValueError(f"it is in format {snapshot.format}, which needs a newer Takeback")
    lists = [content(_FACTS, snapshot.facts), content(_ART, snapshot.art)]
    msgspec.json.decode(lists[0], type=Facts)
    pictures = msgspec.json.decode(lists[1], type=dict[str, Key])
    contents = {name: content(_GAME + name, key) for name, key in snapshot.files.items()}
    reading = read(content(_SESSION), f"{path}, {_SESSION}")
    tree = reading.tree
    if reading.faults or reading.torn:
        raise ValueError(reading.damage or "its session is cut off")
    if tree.version_id != snapshot.version_id and tree.digest not in snapshot.digests:
        raise ValueError("its session was played on another version")
    art = [content(_GAME + name, key) for name, key in pictures.items()]
    return Bundle(reading, about, GameFiles(snapshot.entry, contents, snapshot.asked), lists, art)


def whose(versions: Versions, bundle: Bundle) -> str:
    """Its game's identity here, which need not be the one that it has for the sender."""
    theirs = bundle.about.snapshot
    same = [each for each in versions.snapshots if each.version_id == theirs.version_id]
    if same:
        return history.latest_first(same, theirs.game)[0].game
    namesakes = [
        each
        for each in versions.snapshots
        if each.game == theirs.game or Path(each.entry).name == Path(theirs.entry).name
    ]
    alike = identity.most_alike(versions, bundle.files, namesakes[-50:])
    return alike or identity.unused(versions, theirs.game.strip(".") or "game", theirs.path)


def store(versions: Versions, bundle: Bundle, game: str) -> None:
    theirs, name = bundle.about.snapshot, bundle.about.name
    for content in (*bundle.files.contents.values(), *bundle.lists):
        versions.put(content)
    for picture in bundle.art:
        versions.put(picture, ART)
    versions.add(replace(theirs, game=game))
    names = history.names_of(versions, game)
    if name and theirs.version_id not in names and name not in names.values():
        versions.add(Naming(game=game, at=now(), version_id=theirs.version_id, name=name[:60]))
