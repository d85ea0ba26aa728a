"""Storing the version on which something is played."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from takeback.core.contract.game import Game
from takeback.core.contract.options import differences, values_of
from takeback.core.contract.source_files import GameFiles, folder_digest
from takeback.core.loading import trust
from takeback.core.versions import identity
from takeback.core.versions.gallery import picture_files
from takeback.core.versions.outline import outline
from takeback.core.versions.records import Facts, Snapshot, Versions, encoded
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import now
from takeback.events.store import ART, MAX_FILE, PACKED, key_of
from takeback.events.textfile import read_raw, write_whole

MOST_ART = 256 << 20


def keep(folder: Folder, game: Game) -> None:
    """Store a designer's game as it was loaded, and set its `snapshot`. Whatever of it is in the
    data folder already is checked, and mended if need be."""
    path, files = game.path, game.files
    if path is None or files is None or game.is_stored:
        return
    versions = Versions(folder)
    if not game.snapshot:
        game.identity = identity.identify(versions, path, files)
    keys = {name: versions.put(content) for name, content in files.contents.items()}
    art = versions.put(encoded(_keep_art(versions, game, path, files)))
    looks = key_of(encoded([files.entry, keys, art]))[:6]
    game.snapshot = game.snapshot or game.version_id + looks
    identity.settle(versions, game.identity, path)
    with suppress(Refused):  # Without this it opens only while its files stay as they are.
        trust.agree_to(files)
    known = [s for s in versions.records(Snapshot, game.snapshot) if s.game == game.identity]
    if not any(versions.read(f"{snapshot.facts}.{PACKED}") for snapshot in known):
        snapshot = Snapshot(
            game=game.identity,
            at=now(),
            id=game.snapshot,
            path=str(path),
            entry=files.entry,
            files=keys,
            asked=files.asked,
            art=art,
            facts=versions.put(encoded(facts_of(game))),
            digests=digests_of(game),
        )
        versions.add(snapshot)


def digests_of(game: Game) -> list[str]:
    """Its own, and those that a journal of format 1 may have for it."""
    if not game.digests:
        found = [game.digest]
        with suppress(OSError):
            found += [folder_digest(game.home, sheets) for sheets in (game.sheet_files, ())]
        game.digests = list(dict.fromkeys(found))
    return game.digests


def facts_of(game: Game) -> Facts:
    values, presets = values_of(game.rules()), {}
    for name in game.presets:
        with suppress(Refused):
            presets[name] = differences(values, values_of(game.preset(name)))
    assert game.files is not None
    return Facts(game.title, values, presets, outline(game.files, game.sheet_names))


def _keep_art(versions: Versions, game: Game, path: Path, files: GameFiles) -> dict[str, str]:
    """Hashing it all would slow every start, so a picture whose size and times are the same as
    last time is taken to be the same."""
    memo_file = versions.path(f".{key_of(os.fsencode(path))[:12]}.seen")
    memo: dict[str, tuple[str, str]] = {}
    with suppress(Refused, msgspec.DecodeError):
        memo = msgspec.json.decode(read_raw(memo_file, MAX_FILE), type=dict[str, tuple[str, str]])
    seen, room, root = {}, MOST_ART, files.root(path)
    for file in picture_files(game):
        with suppress(OSError, ValueError):
            name, status = file.relative_to(root).as_posix(), file.stat()
            if status.st_size > min(room, MAX_FILE) or name in files.contents:
                continue
            room -= status.st_size
            stamp = f"{status.st_size}/{status.st_mtime_ns}/{status.st_ctime_ns}"
            was, key = memo.get(name, ("", ""))
            kept = versions.path(f"{key}.{ART}")
            if was != stamp or not kept.exists() or kept.stat().st_size != status.st_size:
                key = versions.put(file.read_bytes(), ART)
            seen[name] = stamp, key
    if seen != memo:
        write_whole(memo_file, encoded(seen))
    return {name: key for name, (_, key) in sorted(seen.items())}
