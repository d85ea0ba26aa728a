"""The kinds of mark: what people say about a session, and where they look in it."""

from typing import Annotated, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta

from takeback.events.errors import Refused, shorten
from takeback.events.records import MAX_TEXT, Mark, Part, Seat, SnapshotId, new_id, now

Words = Annotated[str, Meta(max_length=MAX_TEXT)]
Tag: TypeAlias = Literal["confusing", "broken", "fun", "slow", "idea"]
TAGS: tuple[Tag, ...] = get_args(Tag)


class Rewind(Part, frozen=True):
    """The cursor went back along its line."""


class Cursor(Part, frozen=True):
    """The cursor went forward, or to another line."""


class Promote(Part, frozen=True):
    """The line through this event is the main line."""


class Name(Part, frozen=True):
    """A name for the line that this event is on."""

    text: Words


class Title(Part, frozen=True):
    text: Words


class Seats(Part, frozen=True):
    seats: tuple[Seat, ...]


class Dice(Part, frozen=True):
    """Whether rolls are typed in from a real table."""

    table: bool


class Reveal(Part, frozen=True):
    on: bool


class Hint(Part, frozen=True):
    seat: int


class TakeBack(Part, frozen=True):
    """At a hosted table, play went back to here. Seat 0 is the host."""

    seat: int
    seen: bool
    """It undid luck, another seat's move, or the showing of a secret."""


class Reload(Part, frozen=True):
    """Play went on under another version of the game."""

    digest: Words
    snapshot: SnapshotId = ""


class Note(Part, frozen=True):
    """A later note with the same `note` corrects this one."""

    note: Words
    author: Words
    tag: Tag
    text: Words
    seat: int = 0
    """The seat from whose own device it came. Its author is then whatever that player is called."""


class Withdraw(Part, frozen=True):
    note: Words


class Survey(Part, frozen=True):
    """One person's answers. A question that was skipped is None."""

    author: Words
    fun: Annotated[int, Meta(ge=1, le=5)] | None = None
    clarity: Annotated[int, Meta(ge=1, le=5)] | None = None
    again: Annotated[int, Meta(ge=1, le=5)] | None = None
    comment: Words = ""
    seat: int = 0


Assist: TypeAlias = Hint | Reveal | TakeBack | Reload
Annotation: TypeAlias = (
    Rewind
    | Cursor
    | Promote
    | Name
    | Title
    | Seats
    | Dice
    | Reveal
    | Hint
    | TakeBack
    | Reload
    | Note
    | Withdraw
    | Survey
)

_BY_KIND: dict[str, type[Annotation]] = {
    "rewind": Rewind,
    "cursor": Cursor,
    "promote": Promote,
    "name": Name,
    "title": Title,
    "seats": Seats,
    "dice": Dice,
    "reveal": Reveal,
    "hint": Hint,
    "take-back": TakeBack,
    "reload": Reload,
    "note": Note,
    "withdraw": Withdraw,
    "survey": Survey,
}
_KIND = {cls: kind for kind, cls in _BY_KIND.items()}


def mark(event: int, annotation: Annotation) -> Mark:
    made = Mark(new_id(), event, _KIND[type(annotation)], msgspec.to_builtins(annotation), now())
    read(made)  # What could not be read back must not be written.
    return made


def read(made: Mark) -> Annotation:
    if made.kind not in _BY_KIND:
        raise Refused(f"there is no kind of mark '{shorten(made.kind)}'")
    try:
        return msgspec.convert(made.data, _BY_KIND[made.kind])
    except msgspec.ValidationError as error:
        raise Refused(f"not a valid {made.kind}: {error}") from None
