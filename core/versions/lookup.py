"""Loading the game that somebody names, or that a session was played on.

This is the only way by which stored code comes to run, and it asks `trust` first.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from takeback.core.contract.game import Game
from takeback.core.contract.source_files import is_sheet
from takeback.core.loading import library, trust
from takeback.core.text.commands import suggested
from takeback.core.text.spelling import find, normalised
from takeback.core.versions import history, identity
from takeback.core.versions.keeping import digests_of, keep
from takeback.core.versions.records import Snapshot, Versions
from takeback.events import inputs
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder, in_use
from takeback.events.records import VERSION_ID
from takeback.events.store import Lost
from takeback.events.textfile import typed_path
from takeback.events.tree import Tree

T = TypeVar("T")


class Untrusted(Refused):
    pass


def split_version(reference: str) -> tuple[str, str]:
    """`GAME@VERSION` as its two parts. A path that has an `@` in it stays whole."""
    game, at, version = reference.rpartition("@")
    is_path = (
        not at
        or "/" in version
        or os.sep in version
        or version.endswith(".py")
        or is_sheet(version)
    )
    return (reference, "") if is_path or os.path.exists(reference) else (game, version)


def load_given(reference: str) -> Game:
    """A game that the user has named: an id, a path, or either with `@VERSION`."""
    return _noted(reference, lambda: _given(reference))


def _noted(typed: str, load: Callable[[], Game]) -> Game:
    """A run remembers its games. One that is repeated gets the versions that it had."""
    noted, folder = inputs.current(), in_use()
    pinned = noted.pinned_games.get(typed)
    game = load_version(folder, *pinned) if pinned and folder else load()
    if game.path:
        noted.games[typed] = game
        if pinned:
            noted.pinned_games[game.reference] = pinned
    return game


def _given(reference: str) -> Game:
    name, version = split_version(reference)
    folder = in_use()
    if version and folder:
        return _at_version(folder, name, version.strip())
    try:
        game = library.load(name)
    except Refused:
        whose = stored_identity(folder, name) if folder else None
        if not (folder and whose) or any(
            library.holds_a_game(typed_path(name + end)) for end in ("", ".py")
        ):
            raise
        return _today_or_advice(folder, whose)
    if game.path:
        trust.remember(game.path)
        _adopt(folder, game)
    return game


def _today_or_advice(folder: Folder, whose: str) -> Game:
    if path := path_today(folder, whose):
        return _adopt(folder, library.load_path(path))
    latest = history.history(Versions(folder), whose)[-1]
    raise Refused(
        f"The game '{whose}' is not where it was. Give its path, or name one of its versions, as "
        f"in {whose}@{latest.id}. To list them: {suggested('versions', whose)}"
    )


def _adopt(folder: Folder | None, game: Game) -> Game:
    """A game from a path of the user's own may run from now on, wherever it is stored."""
    assert game.path is not None
    assert game.files is not None
    with suppress(Refused):
        trust.agree_to(game.files)
    if folder:
        versions = Versions(folder)
        game.identity = identity.identify(versions, game.path, game.files)
        has_past = identity.paths_of(versions, game.identity)
        if has_past or any(each.game == game.identity for each in versions.snapshots):
            with suppress(Refused):
                identity.settle(versions, game.identity, game.path)
    return game


def stored_identity(folder: Folder, name: str) -> str | None:
    """The stored game that a path or a name means, whether or not it is still there."""
    versions = Versions(folder)
    stored = {snapshot.game for snapshot in versions.snapshots}
    if not stored or find(name, library.catalogue()):
        return None
    path = typed_path(name).resolve()
    path = path.parent if path.name == "__init__.py" else path
    whose = identity.identity_at(versions, path)
    if whose is None and not library.holds_a_game(path):
        whose = (
            library.id_of(Path(name)) if is_sheet(name) else normalised(name.removesuffix(".py"))
        )
    return whose if whose in stored else None


def resolve_version(folder: Folder, name: str, typed: str) -> tuple[str, str]:
    """A game's identity and a version's id. None of the stored code is run."""

    def resolve() -> tuple[str, str]:
        versions, whose = Versions(folder), stored_identity(folder, name)
        # A whole id needs no path, which may lead to another game by now.
        having = [s.game for s in versions.records(Snapshot, typed) if s.version_id == typed]
        if having and whose not in having and normalised(name) in having:
            return normalised(name), typed
        whose = whose or _given(name).identity
        return whose, history.version_called(Versions(folder), whose, typed)

    return _mending(folder, resolve, Refused)


def _at_version(folder: Folder, name: str, typed: str) -> Game:
    if installed := find(name, library.catalogue()):
        game = library.load(installed)
        if normalised(typed) not in (history.TODAY, game.version_id):
            raise Refused(
                f"{game.title} is installed, so only today's version of it is here. Versions are "
                "kept of a game that you give by its path."
            )
        return game
    if normalised(typed) == history.TODAY:
        return _given(name)
    try:
        return load_version(folder, *resolve_version(folder, name, typed))
    except Refused:
        with suppress(Refused):  # Today's is listed before anything has been played on it.
            game = _given(name)
            listed = history.history(Versions(folder), game.identity, game)[-1]
            is_its_id = len(typed) >= 4 and game.version_id.startswith(typed.lower())
            if is_its_id or (listed.since is None and typed.lower() == f"v{listed.number}"):
                return game
        raise


def load_version(folder: Folder, whose: str, snapshot_id: str) -> Game:
    """With only a version's id, its latest snapshot."""

    def load() -> Game:
        versions = Versions(folder)
        found = versions.records(Snapshot, snapshot_id[:VERSION_ID])
        found = history.latest_first(found, whose)
        found.sort(key=lambda snapshot: snapshot.id != snapshot_id)
        if not found:
            raise Lost(f"Version {snapshot_id[:VERSION_ID]} of {whose} is not in the data folder.")
        return _first_that_runs(versions, found, whose)

    return _mending(folder, load, Lost)


def _mending(folder: Folder, work: Callable[[], T], fault: type[Refused]) -> T:
    try:
        return work()
    except fault:
        if not folder.mend():
            raise
        return work()


def _first_that_runs(versions: Versions, snapshots: Sequence[Snapshot], whose: str) -> Game:
    faults: list[Refused] = []
    for snapshot in snapshots:
        try:
            files = versions.files(snapshot)
        except Lost as error:
            faults.append(Lost(f"Version {snapshot.version_id} of {whose} cannot be had: {error}"))
            continue
        if not trust.may_run(files):
            reference = f"{whose}@{snapshot.version_id}"
            faults[:0] = [
                Untrusted(
                    f"Version {snapshot.version_id} of {whose} came from somebody else, and its "
                    "code has not been run. If you trust them, agree to it with: "
                    + suggested("versions", reference, "--trust")
                )
            ]
            continue
        path = path_today(versions.folder, whose)
        game = library.load_files(files, path)
        game.id, game.identity = library.id_of(Path(files.entry)), whose
        game.path, game.is_stored = path or Path(snapshot.path), True
        game.version_id, game.snapshot = snapshot.version_id, snapshot.id
        game.digests = snapshot.digests
        return game
    raise faults[0]


def path_today(folder: Folder, whose: str) -> Path | None:
    """Only a path that the user has given, never one that a file names."""
    versions = Versions(folder)
    here = (path for path in trust.trusted() if library.holds_a_game(path))
    return next((path for path in here if identity.identity_at(versions, path) == whose), None)


def load_today(folder: Folder, tree: Tree) -> Game:
    """A session's game as it is now."""
    return _noted(f"today's {tree.header.game}", lambda: _today(folder, tree))


def _today(folder: Folder, tree: Tree) -> Game:
    header = tree.header
    if header.path is None and find(header.game, library.catalogue()):
        return library.load(header.game)
    versions = Versions(folder)
    whose = header.game
    if not tree.snapshot:
        whose = identity.identity_at(versions, Path(header.path or "")) or whose
    path = path_today(folder, whose)
    namesakes = [
        each
        for each in trust.trusted()
        if library.id_of(each) == header.game
        and library.holds_a_game(each)
        and identity.identity_at(versions, each) is None
    ]
    own = [each for each in namesakes if str(each) == header.path]
    for found in filter(None, [*own, path, *namesakes]):
        game = _adopt(folder, library.load_path(found))
        if not tree.snapshot or game.identity == whose:
            return game
    raise Refused(
        f"The game '{shorten(header.game)}' is not here, or you have not given its path. "
        "To play on, open the session with --game PATH."
    )


def load_played(folder: Folder, tree: Tree, given: Game | None = None) -> Game:
    """The version that a session was played on. Failing that, `given`, or today's game."""
    header = tree.header
    if header.path is None or (given and given.is_stored):
        return given or _today(folder, tree)
    try:
        if tree.snapshot:
            return load_version(folder, header.game, tree.snapshot)
        versions = Versions(folder)
        if found := history.with_code(versions, tree.digest, header.rules):
            return _first_that_runs(versions, found, found[0].game)
    except Untrusted:
        if tree.snapshot and not given:
            with suppress(Refused):  # Loading it from the user's own path may settle that.
                if (today := _today(folder, tree)).version_id == tree.version_id:
                    return today
            raise
    except Lost as error:
        if tree.snapshot and not given:
            try:
                given = _today(folder, tree)
            except Refused:
                raise Lost(f"{error} If you have the game, give --game PATH.") from None
    game = given or _today(folder, tree)
    if is_played_on(tree, game):
        with suppress(Refused):
            keep(folder, game)
    return game


def has_moved(folder: Folder, tree: Tree, game: Game) -> None:
    """The user says that this is where the session's game is now, however much it has changed."""
    versions = Versions(folder)
    is_new = all(snapshot.game != game.identity for snapshot in versions.snapshots)
    if tree.snapshot and game.path and is_new:
        game.identity = tree.header.game
        identity.settle(versions, game.identity, game.path)


def is_played_on(tree: Tree, game: Game) -> bool:
    if tree.snapshot:
        return tree.version_id == game.version_id
    return not game.path or tree.digest in digests_of(game)
