"""How the table's parts and dialogs reach the game: by messages, never through the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from textual.message import Message
from textual.screen import Screen

from takeback.core.contract.prompts import Label
from takeback.core.table.client import Client, SeatClient
from takeback.core.table.commands import Command
from takeback.core.table.views import SeatView
from takeback.events.errors import Refused
from takeback.tui.drawing.colours import Colours

Request: TypeAlias = Command | str
"""A command for the game, or the name of one of the screen's actions."""


class Requested(Message):
    """Somebody picked something. If its label has a question to confirm, that is asked first."""

    def __init__(self, request: Request, label: Label | None = None) -> None:
        super().__init__()
        self.request, self.label = request, label


@dataclass
class TableContext:
    """What a dialog or a page needs."""

    client: SeatClient
    view: SeatView
    colours: Colours
    push: Callable[[Screen[Any]], object]
    post: Callable[[Message], object]
    notify: Callable[[str], object]
    draft: str = ""
    """A note that was begun and put aside."""

    @property
    def host(self) -> Client:
        """For what only the table's own screen can do."""
        if not isinstance(self.client, Client):
            raise Refused("Only the host can do that.")
        return self.client

    def button(self, request: Request, label: Label | None = None) -> Callable[[], object]:
        """Something to call later, which makes this request."""
        return lambda: self.post(Requested(request, label))
