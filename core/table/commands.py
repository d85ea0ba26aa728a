"""What a viewer can ask of a live game. Commands are plain data.

A `moment` is the number that a seat view gave. A command that acts on the game is refused if the
game is no longer at that moment.
"""

from typing import Any

from msgspec import Struct

from takeback.events import marks
from takeback.events.records import Seat


class Command(Struct, frozen=True, tag=True):
    pass


class SeatCommand(Command, frozen=True):
    """What a seat says to the decision or the roll at a moment."""

    moment: int
    seat: int


class Play(SeatCommand, frozen=True):
    move: int
    """Its place in the list of moves, from 0."""


class FillIn(SeatCommand, frozen=True):
    form: int
    answers: dict[str, Any]


class Roll(SeatCommand, frozen=True):
    """With neither a typed total nor an outcome picked from the list, the app rolls."""

    total: int | None = None
    outcome: int | None = None


class Look(Command, frozen=True):
    """Moves the viewer's own cursor."""


class GoTo(Look, frozen=True):
    moment: int


class Browse(Look, frozen=True):
    """Back (−1) or forward (+1), by a move or by a round."""

    direction: int
    by_round: bool = False


class GoToStart(Look, frozen=True):
    pass


class GoToEnd(Look, frozen=True):
    pass


class Attend(Command, frozen=True):
    """Where the viewer's attention is. Any sign of life may send it again."""

    at_table: bool
    """The table is in front of them, so the bots may move and the clock may run out."""
    thinking: bool
    """The time from now on is spent on the decision."""


class WriteNote(Command, frozen=True):
    """With the id of a `note` that exists, this corrects it."""

    moment: int
    author: str
    tag: marks.Tag
    text: str
    note: str = ""


class AnswerSurvey(Command, frozen=True):
    survey: marks.Survey
    game_number: int = 0
    """The next game may have begun while it was being filled in. 0 is the present one."""


class AskTakeBack(Command, frozen=True):
    """For the viewer's own latest move. The host answers it."""

    moment: int


class Rename(Command, frozen=True):
    """A player on their own device says what they are called."""

    name: str


class AskForAnother(Command, frozen=True):
    """A player would gladly have another game. The host starts it."""


class HostCommand(Command, frozen=True):
    """Only the screen that runs the table may send one."""


class AtMoment(HostCommand, frozen=True):
    moment: int


class Advance(AtMoment, frozen=True):
    """Let luck and the rules go on to the next decision."""


class TryFreshLuck(AtMoment, frozen=True):
    pass


class MakeHouseRule(AtMoment, frozen=True):
    option: str
    value: bool | int | float | str


class TakeKeyboard(AtMoment, frozen=True):
    """The person who must decide now has the keyboard, and nobody else is looking."""


class Pause(HostCommand, frozen=True):
    on: bool


class HurryBots(HostCommand, frozen=True):
    """Let the bots play on at once, up to the next person's decision."""


class ChangePace(HostCommand, frozen=True):
    slower: int


class UseTableDice(HostCommand, frozen=True):
    on: bool


class Reveal(HostCommand, frozen=True):
    on: bool


class ChangeSeats(HostCommand, frozen=True):
    seats: tuple[Seat, ...]


class SetTitle(HostCommand, frozen=True):
    text: str


class NameLine(HostCommand, frozen=True):
    line: int
    text: str


class PromoteLine(HostCommand, frozen=True):
    line: int


class WithdrawNote(HostCommand, frozen=True):
    note: str


class AnswerTakeBack(HostCommand, frozen=True):
    granted: bool


class PlayAgain(HostCommand, frozen=True):
    """A new session for the same people, each one seat further up."""

    today: bool = False
    """Under the game's files as they are now."""


class KeepSeats(HostCommand, frozen=True):
    """The other people play on their own devices. None brings everybody back to this screen."""

    seats: tuple[int, ...] | None


class Reload(HostCommand, frozen=True):
    """Read the game's and the rules' files again."""
