"""What a host and its guests say to each other: JSON, one message to a WebSocket frame."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.core.contract.panels import Grid, Panel
from takeback.core.table import commands
from takeback.core.table.views import LogWindow, MoveView, Rulebook, SeatView
from takeback.events import marks

VERSION = 2
RENEWED = 4001
"""A code with which the host closes a connection: its link is no longer good."""
TOO_MUCH = 4002
PING = '{"type":"Ping"}'
"""The host echoes this. A page cannot see a WebSocket's own pings, so it sends these."""
OWN_HEADER = "Takeback-Host"
"""Tells the host's own answers from those that a tunnel gives while the host is away."""


class ReadLog(Struct, frozen=True, tag=True):
    step: int
    rows: int


class ReadRules(Struct, frozen=True, tag=True):
    pass


class Request(Struct, frozen=True):
    """From a guest. A host's own commands are not among these, so they cannot even be read."""

    id: int
    command: (
        commands.Play
        | commands.FillIn
        | commands.Roll
        | commands.GoTo
        | commands.Browse
        | commands.GoToStart
        | commands.GoToEnd
        | commands.Attend
        | commands.WriteNote
        | commands.AnswerSurvey
        | commands.AskTakeBack
        | commands.AskForAnother
        | commands.Rename
        | ReadLog
        | ReadRules
    )


class Reply(Struct, frozen=True, tag=True, omit_defaults=True):
    id: int
    refusal: str = ""
    log: LogWindow | None = None
    rules: Rulebook | None = None
    rules_html: str = ""
    turn_html: str = ""


class Frame(Struct, frozen=True, tag=True):
    """All that a guest shows. Each one replaces the last, so catching up takes just one."""

    version: int
    seat: int
    connected: Sequence[int]
    survey: marks.Survey
    view: SeatView


_encoder = msgspec.json.Encoder(enc_hook=list)
_KEYED_BY_SQUARES = ("edges", "roads", "preview")


def encode(message: Request | Reply | Frame) -> bytes:
    if isinstance(message, Frame):
        view, decision = message.view, message.view.decision
        decision = replace(decision, moves=list(map(_sendable_move, decision.moves)))
        now, before = (list(map(_sendable, each)) for each in (view.panels, view.earlier_panels))
        message = replace(
            message, view=replace(view, panels=now, earlier_panels=before, decision=decision)
        )
    return _encoder.encode(message)


def _by_text(keyed: Mapping[Any, Any] | None) -> Any:
    """JSON's keys are texts: '1,2' for a square, and '1,2,1,3' for an edge."""
    return keyed and {
        ",".join(map(str, (*k[0], *k[1]) if isinstance(k[0], tuple) else k)): v
        for k, v in keyed.items()
    }


def _sendable(panel: Panel) -> Panel:
    if not isinstance(panel, Grid):
        return panel
    return replace(
        panel,
        rows=[[*row] if isinstance(row, str) else row for row in panel.rows],
        edges=_by_text(panel.edges),
        roads=_by_text(panel.roads),
        column_names=list(map(str, panel.column_names)),
        row_names=list(map(str, panel.row_names)),
    )


def _sendable_move(move: MoveView) -> MoveView:
    preview = move.label.preview
    return replace(move, label=replace(move.label, preview=_by_text(preview))) if preview else move


def decode(text: str | bytes) -> Reply | Frame:
    found: Reply | Frame = msgspec.convert(_by_squares(msgspec.json.decode(text)), Reply | Frame)
    return found


def _by_squares(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(_by_squares, data))
    if not isinstance(data, dict):
        return data
    return {
        name: {_square(key): each for key, each in part.items()}
        if name in _KEYED_BY_SQUARES and isinstance(part, dict)
        else _by_squares(part)
        for name, part in data.items()
    }


def _square(text: str) -> tuple[Any, ...]:
    numbers = tuple(map(int, text.split(",")))
    return (numbers[:2], numbers[2:]) if len(numbers) == 4 else numbers
