"""Handing a playtest on, and taking one in: a journal alone, or with its version of the game."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from takeback.core.loading import trust
from takeback.core.session import opening
from takeback.core.text.commands import suggested
from takeback.core.versions import bundles, history, lookup
from takeback.core.versions.records import Snapshot, Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.reading import Reading, read_file
from takeback.events.tree import Tree


class Imported(Struct):
    session_id: str
    records: int
    """How many are new."""
    version: str | None = None
    trusted: bool | None = None
    notices: list[str] = []


def with_game(folder: Folder, tree: Tree) -> bytes:
    header = tree.header
    if header.path is None:
        raise Refused(f"The game '{header.game}' is installed, so leave --with-game out.")
    if not tree.snapshot:
        lookup.load_played(folder, tree)  # This keeps its code, if that is still the same.
    folder.mend()
    versions = Versions(folder)
    found = history.with_code(versions, tree.digest, header.rules)
    if tree.snapshot:
        found = history.latest_first(versions.records(Snapshot, tree.version_id), header.game)
        found.sort(key=lambda snapshot: snapshot.id != tree.snapshot)
    if not found:
        raise Refused(
            f"The version on which {header.session_id} was played is not in the data folder."
        )
    return bundles.pack(versions, tree, found[0])


def import_file(folder: Folder, path: Path, agreed: bool = False) -> Imported:
    """A file that is damaged, or that breaks the rules of a game that ships here, is refused whole."""
    if bundles.is_bundle(path):
        return _import_bundle(folder, path, agreed)
    reading = read_file(path)
    header = reading.tree.header
    advice = f"Nothing was imported. To see the undamaged part: {suggested('open', path)}"
    if reading.faults:
        raise Refused(f"{reading.damage} {advice}")
    if header.path is None and (illegal := opening.illegality(reading)):
        raise Refused(f"{path}: {illegal} {advice}")
    added = _merge(folder, path, reading.tree)
    return Imported(header.session_id, added, notices=torn_notice(path, reading))


def _import_bundle(folder: Folder, path: Path, agreed: bool) -> Imported:
    bundle, versions = bundles.unpack(path), Versions(folder)
    tree, game = bundle.reading.tree, bundles.whose(versions, bundle)
    if tree.header.snapshot:
        tree.header = replace(tree.header, game=game)
    added = _merge(folder, path, tree)
    bundles.store(versions, bundle, game)
    if agreed:
        trust.agree_to(bundle.files)
    version_id, may_run = bundle.about.snapshot.version_id, trust.may_run(bundle.files)
    advice = (
        "Its game is code, which has not been run, so the session opens only as a log. If you trust "
        f"the sender, agree to it with: {suggested('versions', f'{game}@{version_id}', '--trust')}"
    )
    return Imported(tree.header.session_id, added, version_id, may_run, [advice] * (not may_run))


def _merge(folder: Folder, path: Path, tree: Tree) -> int:
    try:
        return folder.merge_in(tree)
    except Refused as error:
        raise Refused(f"{path} was not imported: {error}") from None


def torn_notice(path: Path, reading: Reading) -> list[str]:
    return [f"The last line of {path} is cut off, and was left out."] if reading.torn else []
