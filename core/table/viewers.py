"""Who is looking, and so what they may see and for which seats they may answer."""

from abc import ABC, abstractmethod

from takeback.core.contract.prompts import ALL_SEEING, TABLE, Chance, Choose
from takeback.core.session.cursor import Cursor
from takeback.core.session.narration import Perspective
from takeback.core.session.session import Session
from takeback.events.errors import Refused
from takeback.events.marks import Note, Survey, TakeBack
from takeback.events.records import Mark, new_id
from takeback.events.tree import Node

EPOCH = 10_000_000


class Epochs:
    """Other devices number a moment by its place on the line, and by how often play has gone back."""

    def __init__(self, session: Session) -> None:
        self.current = sum(isinstance(used, TakeBack) for _, used in session.tree.assists)
        self.undone: set[object] = set()
        """The marks on moments that have been taken back."""

    def went_back(self, session: Session, present: Node) -> None:
        self.current += 1
        kept, tree = {node.id for node in present.path()}, session.tree
        pinned = (mark for mark, _ in (*tree.assists, *tree.notes.values()))
        self.undone |= {mark.id for mark in pinned if mark.event not in kept}


def open_seats(choice: Choose) -> list[int]:
    return [choice.seat, *(other.seat for other in choice.at_once)]


def awaited_seats(choice: Choose) -> list[int]:
    return [choice.seat, *(other.seat for other in choice.at_once if not other.optional)]


class Viewer(ABC):
    cursor: Cursor
    is_host = False

    def __init__(self, session: Session) -> None:
        self.id = new_id()
        """Tells viewers apart, as their names need not."""
        self.session = session
        self.revealed = False
        self.at_table = self.thinking = True

    @abstractmethod
    def follow(self, session: Session, present: Node, playing: bool) -> None:
        """Catch up after any change. Play stands at `present`, and waits unless `playing`."""

    @abstractmethod
    def go(self, node: Node) -> None: ...

    @abstractmethod
    def holds(self, seat: int) -> bool:
        """Whether it may answer for `seat`."""

    @property
    @abstractmethod
    def own_seat(self) -> int:
        """The seat whose secrets it may see now, or TABLE."""

    @property
    @abstractmethod
    def may_see_moves(self) -> bool:
        """Whether what can be done at the cursor may be shown."""

    def number_of(self, node: Node) -> int:
        """What its views and commands call a moment."""
        return node.order

    def node_at(self, moment: int) -> Node | None:
        nodes = self.session.tree.in_order
        return nodes[moment] if 0 <= moment < len(nodes) else None

    @property
    def sees_other_lines(self) -> bool:
        """That play is following an earlier line again would tell that a secret move was the same."""
        return True

    def may_read(self, mark: Mark, note: Note | None = None) -> bool:
        return True

    def survey_of(self, name: str) -> Survey:
        return self.session.tree.surveys.get(name, Survey(name))

    @property
    def waiting_for(self) -> str | None:
        """The person to whom the keyboard must go before their moves can be shown."""
        return None

    @property
    def asked(self) -> int:
        """The seat that must answer at the cursor, if any."""
        position = self.cursor.position
        if isinstance(position.prompt, Choose):
            own = (seat for seat in open_seats(position.prompt) if self.holds(seat))
            return self.session.decider(next(own, position.prompt.seat))
        if isinstance(position.prompt, Chance) and self.session.is_typed_roll(position):
            return position.prompt.seat
        return TABLE

    @property
    def perspective(self) -> Perspective:
        return self.perspective_on(self.cursor.line[-1])

    def perspective_on(self, *tips: Node) -> Perspective:
        """A finished line has no secrets left, but it opens no other line."""
        is_open = self.revealed or not self.session.game.has_secrets
        return ALL_SEEING if is_open or all(tip.ended for tip in tips) else self.own_seat


class SharedScreen(Viewer):
    """The host's screen, whose keyboard goes from person to person."""

    is_host = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cursor = session.cursor
        self._holder: str | None = None
        """The person who was last handed the keyboard."""
        self._met: set[str] = set()
        """Everybody who has sat here. Seats with one name are one person's."""
        self.kept: tuple[int, ...] | None = None
        """While it hosts other devices: the seats that are played here."""

    def keep(self, seats: tuple[int, ...] | None) -> None:
        self.kept, self._holder = seats, None
        self._met = set()

    def follow(self, session: Session, present: Node, playing: bool) -> None:
        self.session, self.cursor = session, session.cursor
        seats = range(1, len(session.tree.seats) + 1)
        self._met |= {name for seat in seats if (name := self._person(seat)) is not None}
        # Once play has come to another person, the last one's secrets come down.
        if playing and self._person(self.asked) not in (None, self._holder):
            self._holder = None

    def go(self, node: Node) -> None:
        if self.kept is None:
            self.session.go(node)
        else:  # It is only looking: after a crash, play is to go on where it stood.
            self.cursor.go(node)

    def holds(self, seat: int) -> bool:
        if self.kept is None:
            return True
        if isinstance(self.cursor.position.prompt, Chance) and (
            not seat or self.session.bot_of(seat)
        ):
            return True
        return self._person(self.session.decider(seat)) is not None

    @property
    def sees_other_lines(self) -> bool:
        return not self.kept or self.perspective == ALL_SEEING

    def may_read(self, mark: Mark, note: Note | None = None) -> bool:
        """A host who plays does not read the others' notes until the secrets are out."""
        if note is None or self.sees_other_lines:
            return True
        return note.seat in (self.kept or ()) if note.seat else note.author in self._met

    def take_keyboard(self) -> None:
        self._holder = self._person(self.asked)

    @property
    def own_seat(self) -> int:
        holder = next(iter(self._met)) if len(self._met) == 1 else self._holder
        seats = (self.asked, *range(1, len(self.session.tree.seats) + 1))
        held = (seat for seat in seats if self._person(seat) == holder)
        return TABLE if holder is None else next(held, TABLE)

    @property
    def may_see_moves(self) -> bool:
        if not self.holds(self.asked):
            return False
        if self.perspective in (ALL_SEEING, self.asked) or not self.asked:
            return True
        position = self.cursor.position
        return not position.is_secret() and position.view(self.asked) == position.view(TABLE)

    @property
    def waiting_for(self) -> str | None:
        return None if self.may_see_moves else self._person(self.asked)

    def _person(self, seat: int) -> str | None:
        seats = self.session.tree.seats
        is_here = seat and (self.kept is None or seat in self.kept)
        return seats[seat - 1].name if is_here and not seats[seat - 1].bot else None


class SeatViewer(Viewer):
    """Somebody who has one seat to themselves, or with TABLE only watches.

    They can look back along the line that is being played, and no further ahead than play has come.
    """

    def __init__(self, session: Session, seat: int, present: Node, epochs: Epochs) -> None:
        super().__init__(session)
        self._epochs = epochs
        self.seat = seat
        self.cursor = Cursor(session)
        self.cursor.go(present, tip=present)

    def follow(self, session: Session, present: Node, playing: bool) -> None:
        node, was_present = self.cursor.node, self.cursor.node is self.cursor.line[-1]
        if session is not self.session:
            self.session, self.cursor = session, Cursor(session)
        self.cursor.go(present, tip=present)
        if not was_present and self.cursor.is_on_line(node):
            self.go(node)

    def go(self, node: Node) -> None:
        if not self.cursor.is_on_line(node):
            raise Refused("That moment is not on the line that is being played.")
        self.cursor.go(node, tip=self.cursor.line[-1])

    def holds(self, seat: int) -> bool:
        mine = self.seat != TABLE and self.session.decider(seat) == self.seat
        return mine and not self.session.bot_of(seat)

    @property
    def own_seat(self) -> int:
        return self.seat

    @property
    def may_see_moves(self) -> bool:
        return self.asked == self.seat and self.holds(self.seat)

    def number_of(self, node: Node) -> int:
        return self._epochs.current * EPOCH + node.step

    def node_at(self, moment: int) -> Node | None:
        epoch, step = divmod(moment, EPOCH)
        line = self.cursor.line
        return line[step] if epoch == self._epochs.current and step < len(line) else None

    @property
    def sees_other_lines(self) -> bool:
        return False

    @property
    def name(self) -> str:
        return self.session.names[self.seat]

    def has_written(self, note: Note) -> bool:
        """One that was typed at the shared screen has only a name."""
        return self.seat != TABLE and (
            note.seat == self.seat if note.seat else note.author == self.name
        )

    def may_read(self, mark: Mark, note: Note | None = None) -> bool:
        """A note may tell of its author's secrets, so each player reads only their own."""
        return (note is None or self.has_written(note)) and mark.id not in self._epochs.undone

    def survey_of(self, name: str) -> Survey:
        own = self.session.tree.surveys.get(self.seat)
        return own or (super().survey_of(self.name) if self.seat else Survey(""))
