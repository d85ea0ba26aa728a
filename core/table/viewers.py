"""Who is looking, and so what they may see and for which seats they may answer."""

from abc import ABC, abstractmethod

from takeback.core.contract.prompts import ALL_SEEING, TABLE, Chance, Choose
from takeback.core.session.cursor import Cursor
from takeback.core.session.narration import Perspective
from takeback.core.session.session import Session
from takeback.events.errors import Refused
from takeback.events.records import new_id
from takeback.events.tree import Node


class Viewer(ABC):
    cursor: Cursor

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

    @property
    def waiting_for(self) -> str | None:
        """The person to whom the keyboard must go before their moves can be shown."""
        return None

    @property
    def asked(self) -> int:
        """The seat that must answer at the cursor, if any."""
        position = self.cursor.position
        if isinstance(position.prompt, Choose):
            return self.session.decider(position.prompt.seat)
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

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cursor = session.cursor
        self._holder: str | None = None
        """The person who was last handed the keyboard."""
        self._met: set[str] = set()
        """Everybody who has sat here. Seats with one name are one person's."""

    def follow(self, session: Session, present: Node, playing: bool) -> None:
        self.session, self.cursor = session, session.cursor
        self._met |= {seat.name for seat in session.tree.seats if not seat.bot}
        # Once play has come to another person, the last one's secrets come down.
        if playing and self._person(self.asked) not in (None, self._holder):
            self._holder = None

    def go(self, node: Node) -> None:
        self.session.go(node)

    def holds(self, seat: int) -> bool:
        return True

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
        if self.perspective in (ALL_SEEING, self.asked) or not self.asked:
            return True
        position = self.cursor.position
        return not position.is_secret() and position.view(self.asked) == position.view(TABLE)

    @property
    def waiting_for(self) -> str | None:
        return None if self.may_see_moves else self._person(self.asked)

    def _person(self, seat: int) -> str | None:
        seats = self.session.tree.seats
        return seats[seat - 1].name if seat and not seats[seat - 1].bot else None


class SeatViewer(Viewer):
    """Somebody who has one seat to themselves, or with TABLE only watches.

    They can look back along the line that is being played, and no further ahead than play has come.
    """

    def __init__(self, session: Session, seat: int, present: Node) -> None:
        super().__init__(session)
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
        return self.seat != TABLE and self.asked == self.seat
