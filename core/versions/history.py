"""A game's versions in order, their names, and which of them a session was played on."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct

from takeback.core.contract.game import Game
from takeback.core.contract.options import differences
from takeback.core.contract.source_files import GameFiles
from takeback.core.text.spelling import find, match, normalised
from takeback.core.versions.changes import changes, diff
from takeback.core.versions.keeping import facts_of
from takeback.core.versions.records import Facts, Naming, Snapshot, Versions
from takeback.events.errors import Refused, shorten
from takeback.events.folder import in_use
from takeback.events.records import now
from takeback.events.store import Lost

TODAY = "today"


class Version(Struct):
    number: int
    id: str
    name: str
    since: datetime | None
    """None for today's, if nothing has been played on it yet."""
    facts: Facts | None
    """None if its files are lost."""
    changes: list[str]
    """From the version before it."""
    is_present: bool = False

    @property
    def title(self) -> str:
        return f"v{self.number} {self.name}".strip()

    def changes_from(self, other: "Version") -> list[str]:
        return changes(other.facts, self.facts) if other.facts and self.facts else self.changes


def history(versions: Versions, identity: str, today: Game | None = None) -> list[Version]:
    """The oldest first."""
    names, found = names_of(versions, identity), dict[str, Version]()
    for snapshot in (each for each in versions.snapshots if each.game == identity):
        key = snapshot.version_id
        new = Version(len(found) + 1, key, names.get(key, ""), snapshot.at, None, [])
        version = found.setdefault(key, new)
        version.facts = version.facts or _facts(versions, snapshot)
    if today and today.files:
        new = Version(len(found) + 1, today.version_id, "", None, None, [])
        version = found.setdefault(today.version_id, new)
        version.facts, version.is_present = version.facts or facts_of(today), True
    before = None
    for version in found.values():
        if version.facts is None:
            version.changes = ["Its files are missing or damaged."]
        elif before:
            version.changes = changes(before, version.facts)
        before = version.facts or before
    return list(found.values())


def _facts(versions: Versions, snapshot: Snapshot) -> Facts | None:
    try:
        return versions.facts(snapshot)
    except Lost:
        return None


def diff_of(versions: Versions, listed: Sequence[Version], new: Version, today: Game | None) -> str:
    """The lines that differ from the version before."""
    if new.number == 1:
        raise Refused("This is the first version, so there is none to compare it with.")

    def files(version: Version) -> GameFiles:
        if today and today.files and version.is_present:
            return today.files
        return versions.files(versions.records(Snapshot, version.id)[-1])

    old = listed[new.number - 2]
    return diff(files(old), files(new), (old.title, new.title)) or " ".join(new.changes)


def names_of(versions: Versions, identity: str) -> dict[str, str]:
    return {
        each.version_id: each.name for each in versions.records(Naming) if each.game == identity
    }


def title_of(identity: str, version_id: str) -> str:
    """As the data folder in use lists it."""
    listed = history(Versions(folder), identity) if (folder := in_use()) else []
    return next((each.title for each in listed if each.id == version_id), version_id)


def give_name(versions: Versions, identity: str, version_id: str, name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= 60 or re.search(r"[@,=/\\]", name) or normalised(name) == TODAY:
        raise Refused(
            f"'{shorten(name)}' cannot name a version. Use up to 60 characters, without @ , = or "
            f"a slash, and not the word {TODAY}."
        )
    for other, its_name in names_of(versions, identity).items():
        if other != version_id and normalised(its_name) == normalised(name):
            raise Refused(f"Version {other} is called '{its_name}' already. Choose another name.")
    versions.add(Naming(game=identity, at=now(), version_id=version_id, name=name))


def version_called(versions: Versions, identity: str, typed: str) -> str:
    """The id of the version with this name, this number, as in `v3`, or an id that starts so."""
    ids = list(dict.fromkeys(s.version_id for s in versions.snapshots if s.game == identity))
    named = {name: key for key, name in names_of(versions, identity).items()}
    if name := find(typed, named):
        return named[name]
    called = named | {f"v{number}": key for number, key in enumerate(ids, 1)}
    near = [key for key in ids if len(typed) >= 4 and key.startswith(typed.lower())]
    if len(near) > 1:
        raise Refused(f"'{typed}' could mean version {near[0]} or {near[1]}.")
    return near[0] if near else called[match(typed, called, f"version of {identity} called")]


def with_code(versions: Versions, digest: str, values: Mapping[str, Any]) -> list[Snapshot]:
    """For a journal of format 1: the snapshots of its code, those nearest to its rules first."""
    fitting = [(s, _facts(versions, s)) for s in versions.snapshots if digest in s.digests]
    gaps = [(len(differences(f.values, values)), n, s) for n, (s, f) in enumerate(fitting) if f]
    return [snapshot for *_, snapshot in sorted(gaps)]


def taken_up(versions: Versions, digest: str, values: Mapping[str, Any]) -> Snapshot | None:
    """Its version, if that is known: the one with its code and its cards."""
    for snapshot in with_code(versions, digest, values):
        sheets = {name.partition(".")[0] for name in values if "." in name}
        defaults = versions.facts(snapshot).values
        cells = [name for name in differences(defaults, values) if name.split(".")[0] in sheets]
        if not cells:
            return snapshot
    return None


def latest_first(snapshots: Sequence[Snapshot], identity: str) -> list[Snapshot]:
    """Its own come before those of another game that was once the same."""
    return sorted(snapshots, key=lambda each: (each.game == identity, each.at), reverse=True)
