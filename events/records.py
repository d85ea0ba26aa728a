"""What a journal holds: one header, then events and marks. `docs/format.md` describes each."""

import json
import secrets
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

FORMAT = 2
"""Format 1 is the same without snapshots and `brought`. A journal that names no snapshot says 1."""
VERSION_ID = 10
"""So many characters of a snapshot's id are its version's."""
ROOT = 0
"""The id of the moment before the first event."""

FRESH_LUCK = "fresh-luck"
HOUSE_RULE = "house-rule"
OVER_AT_SETUP = "over-at-set-up"
HUMAN = "human"
CAPPED, CRASHED, UNFINISHED = "capped", "crashed", "unfinished"

MAX_TEXT = 100_000
"""The most characters in a name, a note or a title."""

Origin: TypeAlias = Literal["player", "chance", "rule"]
Natural = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Small = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Timestamp = Annotated[datetime, Meta(tz=True)]
# A session's id becomes a file's name, so it can hold no separator, dot or device name.
SessionId = Annotated[
    str, Meta(pattern=r"\A(?!(con|prn|aux|nul|com\d|lpt\d)\Z)[a-z0-9][a-z0-9-]{0,63}\Z")
]
SnapshotId = Annotated[str, Meta(pattern=r"\A([0-9a-f]{10}([0-9a-f]{6})?)?\Z")]
Figure: TypeAlias = tuple[str, Small | None, float]
"""A name, a seat or None for the table, and a value."""


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Seat(Part, frozen=True):
    name: str
    controller: str = HUMAN
    """`human`, or `bot:` and the bot's name."""

    @property
    def bot(self) -> str | None:
        return None if self.controller == HUMAN else self.controller.removeprefix("bot:")


class Outcome(Part, frozen=True):
    ending: str
    winners: tuple[Small, ...] = ()
    scores: tuple[float, ...] = ()
    measures: tuple[Figure, ...] = ()
    brought: tuple[str, ...] = ()
    """Each seat's faction, role or deck, in a game that has them."""

    @property
    def decided(self) -> bool:
        """Whether the game came to an end of its own."""
        return self.ending not in (CAPPED, CRASHED, UNFINISHED)


class Header(Part, frozen=True, tag="session", tag_field="record"):
    format: int
    session_id: SessionId
    game: str
    version: Small
    seed: Natural
    rules: dict[str, bool | int | float | str]
    seats: Annotated[tuple[Seat, ...], Meta(min_length=1, max_length=16)]
    started_at: Timestamp
    path: str | None = None
    """Where a designer's own game lay. Only a hint: a log never causes code to run."""
    digest: str = ""
    origin: SessionId | None = None
    """The session that this one was continued from."""
    snapshot: SnapshotId = ""
    """The stored files of a designer's own game."""


class Entry(Part, frozen=True, tag="event", tag_field="record", gc=False):
    """An event, with all that SQL shows of it, so that loading needs no game."""

    id: Natural
    parent: Natural
    round: Small
    origin: Origin
    kind: str
    data: dict[str, Any]
    seat: Small | None = None
    by: str | None = None
    """The controller that made a move."""
    think_ms: Small | None = None
    typed: bool = False
    """A roll or a card that was entered from a real table."""
    move: str | None = None
    """What a move is counted as, and with `offered`, what else could have been chosen."""
    offered: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    """The figures of the round that this event ends."""
    outcome: Outcome | None = None
    at: Timestamp | None = None

    @property
    def content(self) -> tuple[object, ...]:
        """What makes two records the same event, whoever made them and when."""
        return self.parent, self.seat, self.kind, self.data


class Mark(Part, frozen=True, tag="mark", tag_field="record"):
    """Anything that is said about the tree rather than played in it. See `marks.py`."""

    id: Annotated[str, Meta(max_length=64)]
    event: Natural
    kind: str
    data: dict[str, Any]
    at: Timestamp


Record: TypeAlias = Entry | Mark


def now() -> datetime:
    moment = datetime.now(UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def new_id() -> str:
    return secrets.token_hex(5)


def event_id(parent: int, step: int, seat: int | None, kind: str, data: dict[str, Any]) -> int:
    """The step, then nine digits of a hash of what happened after what.

    So ids rise along a line, and two copies of a session that are continued apart give the
    same move the same id and different moves different ones.
    """
    content = json.dumps([parent, seat, kind, data], sort_keys=True).encode()
    return step * 10**9 + int.from_bytes(blake2b(content, digest_size=8).digest(), "big") % 10**9
