"""A session as the merge of all its copies: its journal, conflicted copies, and the database's."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from takeback.events.errors import Refused
from takeback.events.reading import Reading, read_file
from takeback.events.records import Record
from takeback.events.tree import Tree


class Merged(Struct):
    tree: Tree
    readings: dict[Path, Reading]
    """Of the files that went into it."""
    refused: dict[Path, str]
    """Files that could not be merged, and why. They are left as they are."""
    stored: Tree | None

    def is_covered(self, reading: Reading) -> bool:
        """Whether the other copies make up for all that this damaged file lacks."""
        others = self.stored is not None or len(self.readings) > 1
        return others and all(record in self.tree for record in reading.orphans)

    def damage(self) -> dict[Path, str]:
        """What is wrong with files, where that could not be made good."""
        lasting = {
            p: r.damage for p, r in self.readings.items() if r.faults and not self.is_covered(r)
        }
        return self.refused | lasting


def merge(paths: Sequence[Path], stored: Tree | None = None) -> Merged:
    """`paths` are files of one session, its own journal first. Raises if none can be read."""
    readings: dict[Path, Reading] = {}
    refused: dict[Path, str] = {}
    # A second try gives a file whose first line is damaged the header of another copy.
    for path in [*paths, *paths]:
        known = next((reading.tree for reading in readings.values()), stored)
        try:
            if path not in readings:
                readings[path] = read_file(path, known.header if known else None)
            refused.pop(path, None)
        except Refused as error:
            refused[path] = str(error)
    trees = [*(reading.tree for reading in readings.values()), *filter(None, [stored])]
    if not trees:
        raise Refused(next(iter(refused.values()), "The session's file has gone."))
    if len(trees) == 1:
        return Merged(trees[0], readings, refused, stored)

    # What the database holds has been agreed on before, so a file that contradicts it is left out.
    agreed = stored or trees[0]
    for path, reading in list(readings.items()):
        try:
            agreed.missing(reading.tree)
        except Refused as error:
            refused[path] = f"{path} was left out: {error}."
            del readings[path]
    trees = [*(reading.tree for reading in readings.values()), *filter(None, [stored])]
    # The fullest copy goes first, since the order of records decides which line is the main one.
    tree = Tree(trees[0].header, max(trees, key=lambda each: len(each.records)).records)
    waiting = [record for each in trees for record in each.records]
    waiting += [record for reading in readings.values() for record in reading.orphans]
    while len(left := [record for record in waiting if not _added(tree, record)]) < len(waiting):
        waiting = left
    return Merged(tree, readings, refused, stored)


def _added(tree: Tree, record: Record) -> bool:
    with suppress(Refused):
        if record not in tree:
            tree.add(record)
        return True
    return False
