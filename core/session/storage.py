"""Where a session's new records go: into its journal, into a copy of it, or nowhere."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, values_of
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.journal import Journal
from takeback.events.records import FORMAT, Header, Record, Seat, new_id, now
from takeback.events.tree import Node, Tree


class Mode(Enum):
    WRITING = "writing"
    """It holds its journal, and appends to it."""
    COPY_ON_WRITE = "copy on first write"
    """The first thing written starts a new session, and the one that it came from is unchanged."""
    READ_ONLY = "read-only"


def new_header(game: Game, rules: Rules, seats: Sequence[Seat], seed: int) -> Header:
    path = str(game.path) if game.path else None
    values = values_of(rules)
    return Header(
        FORMAT if game.snapshot else 1,
        new_id(),
        game.identity,
        game.version,
        seed,
        values,
        tuple(seats),
        now(),
        path,
        game.digest,
        snapshot=game.snapshot,
    )


class Storage:
    def __init__(self, folder: Folder, journal: Journal | None = None, refusal: str = "") -> None:
        self.folder = folder
        self.journal = journal
        self.refusal = refusal
        """Why nothing may be written, if that is so."""

    @property
    def mode(self) -> Mode:
        if self.refusal:
            return Mode.READ_ONLY
        return Mode.WRITING if self.journal else Mode.COPY_ON_WRITE

    def check_writable(self) -> None:
        if self.mode is Mode.READ_ONLY:
            raise Refused(self.refusal)

    def write(self, tree: Tree, records: Sequence[Record]) -> None:
        """Put `records` on the disk, and only then into `tree`."""
        assert self.journal is not None
        self.journal.append(tree, records)
        for record in records:
            tree.add(record)

    def start_copy(self, tree: Tree, header: Header, at: Node) -> None:
        """Write `tree` as a new session under `header`, and go on in that one."""
        journal = Journal(self.folder.journal(header.session_id))
        here = marks.mark(at.id, marks.Cursor())
        try:
            journal.append(Tree(header, tree.records), [here])
        except Refused:
            journal.close()
            raise
        self.close()
        tree.header, self.journal = header, journal
        tree.add(here)

    def guard(self, tree: Tree, thorough: bool = False) -> list[str]:
        """Write the journal again if another program has changed it. Returns what to tell."""
        if not (self.journal and self.journal.is_held):
            return []
        with suppress(Refused):  # The next move says so.
            self.journal.guard(tree, thorough)
        notices, self.journal.notices = self.journal.notices, []
        return notices

    def close(self) -> None:
        if self.journal:
            self.journal.close()
