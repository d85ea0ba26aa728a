"""Whose eyes are on the screen, and so what it may show."""

from takeback.core.contract.prompts import TABLE, Chance, Choose
from takeback.core.session.narration import Viewer
from takeback.core.session.session import Session
from takeback.events.records import HUMAN


class Onlookers:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.revealed = False
        self._holder: str | None = None
        """The person who was last handed the keyboard."""
        self._met: set[str] = set()
        """Everybody who has sat here. Seats with one name are one person's."""

    @property
    def is_open(self) -> bool:
        session = self.session
        return self.revealed or not session.game.has_secrets or session.line[-1].ended

    @property
    def asked(self) -> int:
        """The seat that must answer at the cursor, if any."""
        session, prompt = self.session, self.session.position.prompt
        if isinstance(prompt, Choose):
            return session.decider(prompt.seat)
        return (
            prompt.seat
            if isinstance(prompt, Chance) and session.is_typed_roll(session.cursor)
            else TABLE
        )

    def _person(self, seat: int) -> str | None:
        seats = self.session.tree.seats
        return seats[seat - 1].name if seat and seats[seat - 1].controller == HUMAN else None

    @property
    def viewer(self) -> Viewer:
        if self.is_open:
            return None
        seats = range(1, len(self.session.tree.seats) + 1)
        self._met |= {name for seat in seats if (name := self._person(seat)) is not None}
        holder = next(iter(self._met)) if len(self._met) == 1 else self._holder
        held = (seat for seat in (self.asked, *seats) if self._person(seat) == holder)
        return TABLE if holder is None else next(held, TABLE)

    @property
    def may_see_the_question(self) -> bool:
        """Whether the moves at the cursor give nothing away to whoever is looking."""
        if self.viewer in (None, self.asked) or not self.asked:
            return True
        position = self.session.position
        return not position.is_secret() and position.view(self.asked) == position.view(TABLE)

    @property
    def waiting_for(self) -> str | None:
        """The person to whom the keyboard must go before their question can be shown."""
        return None if self.may_see_the_question else self._person(self.asked)

    def follow_the_turn(self) -> None:
        """Once play has come to another person, the last one's secrets come down."""
        if self._person(self.asked) not in (None, self._holder):
            self._holder = None

    def hand_over(self) -> None:
        self._holder = self._person(self.asked)
