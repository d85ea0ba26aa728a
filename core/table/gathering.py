"""Who is at a table, and where their game stands."""

from takeback.core.contract.prompts import Chance, Choose
from takeback.core.session.session import Session
from takeback.core.table.viewers import Epochs, SeatViewer, SharedScreen, Viewer, awaited_seats
from takeback.core.versions.gallery import Gallery
from takeback.events.errors import Refused


class Gathering:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.host = SharedScreen(session)
        self.viewers: list[Viewer] = [self.host]
        self.present = session.node
        """Where play stands."""
        self.looking = session.in_past
        """The host is looking at the past, so play waits."""
        self.paused = False
        self.game_number = 1
        self.keen: set[int] = set()
        self.messages: dict[int, tuple[int, str]] = {}
        self.gallery = Gallery(session.storage.folder, session.game)
        self._epochs = Epochs(session)

    def join(self, seat: int) -> Viewer:
        """A viewer who has `seat` to themselves, or with TABLE only watches."""
        if not 0 <= seat <= len(self.session.tree.seats):
            raise Refused(f"There is no seat {seat}.")
        self.viewers.append(SeatViewer(self.session, seat, self.present, self._epochs))
        return self.viewers[-1]

    @property
    def is_hosting(self) -> bool:
        return self.host.kept is not None

    @property
    def is_attended(self) -> bool:
        """The others' game does not wait while the host has a dialog open."""
        return self.host.at_table or self.is_hosting

    @property
    def asked(self) -> list[int]:
        """The seats for which play waits."""
        position = self.session.at(self.present)
        if isinstance(position.prompt, Choose):
            return [*map(self.session.decider, awaited_seats(position.prompt))]
        is_typed = isinstance(position.prompt, Chance) and self.session.is_typed_roll(position)
        return [getattr(position.prompt, "seat", 0)] * is_typed

    def waits_for(self, viewer: Viewer) -> bool:
        return any(s and viewer.holds(s) and not self.session.bot_of(s) for s in self.asked)

    def tell(self, seat: int, text: str) -> None:
        self.messages[seat] = self.messages.get(seat, (0, ""))[0] + 1, text

    def start_from(self, session: Session) -> None:
        """Play goes on at that session's cursor. No moment from before is good any more."""
        if session is not self.session:
            self.gallery = Gallery(session.storage.folder, session.game)
        self.session, self.present, self.looking = session, session.node, False
        self._epochs.went_back(session, self.present)

    def follow(self) -> None:
        for viewer in self.viewers:
            viewer.follow(self.session, self.present, playing=not self.looking)
