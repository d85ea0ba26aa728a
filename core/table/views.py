"""What a viewer is given: plain data, with nothing in it that the viewer may not know.

An event's id is a hash of its content, from which a few guesses recover a hidden card. So a view
names a moment by its place in the session, and carries neither those ids nor the seed.
"""

from collections.abc import Sequence
from enum import Enum
from typing import Any, Literal

from msgspec import Struct

from takeback.core.contract.panels import Die, Face, Panel
from takeback.core.contract.prompts import TABLE, Field, Label
from takeback.core.table.commands import Play, Roll
from takeback.events import marks
from takeback.events.records import Seat


class MoveView(Struct, frozen=True):
    label: Label
    command: Play | Roll | None
    """None for a move that is not allowed; its label's detail says why."""
    played: Literal["", "on this line", "on another line"] = ""


class FormView(Struct, frozen=True):
    """A typed move that one seat may make. `FillIn` answers it."""

    number: int
    title: str
    seat: int
    out_of_turn: bool
    fields: Sequence[Field]


class Asking(Enum):
    MOVE = "move"
    ROLL = "roll"
    SECRET_MOVE = "secret move"
    """Somebody else decides, and their moves may not be shown here."""
    BOT_THINKING = "bot thinking"
    HAND_OVER = "hand-over"
    """The keyboard must go to the person who decides."""
    ADVANCE = "advance"
    """The cursor lies between two decisions."""
    OVER = "over"
    LOG_ONLY = "log only"
    ERROR = "error"


class Decision(Struct, frozen=True):
    asking: Asking
    title: str
    seat: int = TABLE
    moves: Sequence[MoveView] = ()
    barred: Sequence[MoveView] = ()
    forms: Sequence[FormView] = ()
    totals: tuple[int, int] | None = None
    """The lowest and highest total, of a roll that is typed as a number."""
    by_bot: bool = False
    error: str = ""


class NoteView(Struct, frozen=True):
    note: marks.Note
    moment: int
    when: str


class Sentence(Struct, frozen=True, omit_defaults=True):
    text: str
    mover: int
    """The seat whose move it is; TABLE for luck and consequences."""
    typed: bool
    ahead: bool
    """It lies after the viewer's cursor."""
    die: Die | None = None


class Passage(Struct, frozen=True):
    """Sentences of the log that run together, with what is pinned to them."""

    steps: tuple[int, int]
    """The places of its first and last event on the line."""
    moment: int
    heading: str
    """The name of the round, if this passage begins one."""
    sentences: Sequence[Sentence]
    at_cursor: bool
    forks: bool
    assists: Sequence[str]
    notes: Sequence[marks.Note]


class LogWindow(Struct, frozen=True):
    """A stretch of the log around one passage."""

    before: Sequence[Passage]
    centre: Passage
    after: Sequence[Passage]


class LineView(Struct, frozen=True):
    number: int
    title: str
    name: str
    depth: int
    branches_in: str
    """The round in which it leaves its parent; empty for the first line."""
    result: str
    tip: int
    is_main: bool
    is_current: bool
    house_ruled: bool
    notes: int
    rounds: tuple[int, int]
    """Those of its first and last events."""


class LinePreview(Struct, frozen=True):
    opening: str
    """Its first passage."""
    closing: Sequence[str]
    """Its last few."""
    panels: Sequence[Panel]
    """The table as it stands at the line's end."""


class LineComparison(Struct, frozen=True):
    titles: Sequence[str]
    rounds: Sequence[int]
    """The rounds after which the two lines can be compared."""
    parted: str
    compared_at: str
    openings: Sequence[str]
    results: Sequence[str]
    differences: Sequence[Sequence[str]]
    logs: Sequence[Sequence[str]]


class Score(Struct, frozen=True):
    seat: int
    won: bool
    total: float | None
    parts: dict[str, float]


class Ending(Struct, frozen=True):
    headline: str
    """Who has won."""
    why: str
    scores: Sequence[Score]
    """The best first."""
    unit: str
    story: Sequence[str]
    main_line: str
    """The title of the line that counts instead, if this one is a branch."""


class Rulebook(Struct, frozen=True):
    title: str
    about: str
    """The game in a few sentences."""
    designer: str
    content_note: str
    turn: str
    """A summary of the turn, in Markdown, as the next two are."""
    rules: str
    manual: str
    """For the designer alone, if it says more than the rules."""
    cards: dict[str, Sequence[Face]]
    """By the title of their sheet."""
    tables: dict[str, tuple[Sequence[str], Sequence[Sequence[str]]]]
    """Headings and rows, by their titles."""


class SeatView(Struct, frozen=True):
    revision: int
    """It rises whenever the table has changed for this viewer's seat."""
    moment: int
    seat: int | None
    """Whose secrets it holds: a seat's, nobody's (TABLE), or everybody's (None)."""
    me: int
    """Whose hand and counts are laid out."""
    game_title: str
    session_title: str
    when: str
    phase: str
    seats: Sequence[Seat]
    names: Sequence[str]
    """As short as panels and lists need them. The log has them whole."""
    rules: dict[str, Any]
    """For the host alone, since a sheet may have cells that are not on its cards."""
    panels: Sequence[Panel]
    earlier_panels: Sequence[Panel]
    """From the viewer's last move, or else from before the latest, so that what changed can stand out."""
    since: int
    """The place on the line of that moment. What comes after it is news."""
    decision: Decision
    log: LogWindow
    ending: Ending | None
    clock_ms: int | None
    line: int
    line_title: str
    """Empty while there is only one line, and it has no name."""
    has_secrets: bool
    read_only: bool
    revealed: bool
    table_dice: bool
    house_ruled: bool
    paused: bool
    in_past: bool
    looking: bool
    """The host is looking at the past, so play waits."""
    take_back: int = TABLE
    """The seat that is asking to take a move back."""
    held: Sequence[int] = ()
    """The seats that the viewer plays."""
    waiting_for: Sequence[int] = ()
    """The seats that have yet to answer at the cursor."""
    my_turn: bool = False
    """Play waits for the viewer, wherever their cursor is."""
    message: tuple[int, str] = (0, "")
    """The latest that was told to this seat alone, with its number."""
    game_number: int = 1
    """Of those that these people have played in a row."""
    keen: Sequence[int] = ()
    """The seats that have asked for another game."""
