"""Which game a path holds. Its identity is the name under which it was first played.

A game keeps that when it is moved or renamed. Another game of the same name gets a suffix.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from takeback.core.contract.source_files import GameFiles
from takeback.core.loading import library
from takeback.core.versions.records import Place, Snapshot, Versions
from takeback.events.records import now
from takeback.events.store import Lost, key_of

ALIKE = 0.6
"""The share of their lines that a new game must have in common with one that has gone, to be it."""


def identity_at(versions: Versions, path: Path) -> str | None:
    """The game that is, or last was, at this path. It need not load."""
    places = versions.records(Place)
    last = next((place for place in reversed(places) if place.path == str(path)), None)
    if last is None:
        return None
    later = [place for place in _current(places) if place.game == last.game and place.at > last.at]
    has_left = library.holds_a_game(path) and _any_is_here(later)
    return None if has_left else last.game


def identify(versions: Versions, path: Path, files: GameFiles) -> str:
    if known := identity_at(versions, path):
        return known
    places = _current(versions.records(Place))
    gone = [
        snapshot
        for game, snapshot in {each.game: each for each in versions.snapshots}.items()
        if not _any_is_here(place for place in places if place.game == game)
    ]
    return most_alike(versions, files, gone) or unused(versions, library.id_of(path), str(path))


def most_alike(versions: Versions, files: GameFiles, among: Iterable[Snapshot]) -> str | None:
    ours, scored = _lines(files), []
    for snapshot in among:
        with suppress(Lost):
            theirs = _lines(versions.files(snapshot))
            share = 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
            scored += [(share, snapshot.at, snapshot.game)] * (share >= ALIKE)
    return max(scored)[2] if scored else None


def unused(versions: Versions, name: str, salt: str) -> str:
    places = _current(versions.records(Place))
    taken = {*library.catalogue(), *(snapshot.game for snapshot in versions.snapshots)}
    taken |= {place.game for place in places if place.path != salt and _any_is_here([place])}
    identity = name
    while identity in taken:
        identity = f"{name}-{key_of(ascii([identity, salt]).encode())[:4]}"
    return identity


def settle(versions: Versions, identity: str, path: Path) -> None:
    """Record that the game is at this path now."""
    places = [p for p in versions.records(Place) if p.game == identity or p.path == str(path)]
    if not places or (places[-1].game, places[-1].path) != (identity, str(path)):
        versions.add(Place(game=identity, at=now(), path=str(path)))


def start_anew(versions: Versions, path: Path) -> None:
    """A game that has just been written is none that was played before, however like one it is."""
    if versions.snapshots:
        settle(versions, unused(versions, library.id_of(path), str(path)), path)


def paths_of(versions: Versions, identity: str) -> list[str]:
    """Wherever it has been."""
    return [place.path for place in versions.records(Place) if place.game == identity]


def _current(places: Iterable[Place]) -> list[Place]:
    return list({place.path: place for place in places}.values())


def _any_is_here(places: Iterable[Place]) -> bool:
    return any(library.holds_a_game(Path(place.path)) for place in places)


def _lines(files: GameFiles) -> set[bytes]:
    texts = (text for name, text in files.contents.items() if name.endswith((".py", "sv")))
    return {line.strip() for text in texts for line in text.splitlines()} - {b""}
