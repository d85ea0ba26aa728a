"""What every screen and dialog has: the data folder, the theme's colours, and background work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import ClassVar, Protocol, TypeVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, Static

from takeback.analytics.db.opened import open_folder
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.drawing.colours import Colours, colours_for, plain

T = TypeVar("T")

WIDE = 120
BACK = Binding("escape", "app.pop_screen", "Back")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Nothing is unsaved")


class HasFolder(Protocol):
    folder: Folder


class SessionChosen(Message):
    """The app opens it at the table, at the event of that id if there is one."""

    def __init__(self, page: Screen[None], session: str, event: object = None) -> None:
        super().__init__()
        self.page, self.session, self.event = page, session, event


def colours_of(node: DOMNode) -> Colours:
    return colours_for(node.app.current_theme.dark, not node.app.no_color)


@contextmanager
def refusals_shown(node: DOMNode) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        node.app.notify(str(error), severity="error")


def later(node: DOMNode, callback: Callable[..., object], *arguments: object) -> None:
    """From any thread: call back on the interface's, unless `node` has gone by then."""
    with suppress(RuntimeError):  # The app has quit.
        node.call_later(callback, *arguments)


def in_background(
    node: DOMNode,
    work: Callable[[], T],
    done: Callable[[T], object] = lambda result: None,
    failed: Callable[[str], object] | None = None,
) -> None:
    failed = failed or (lambda why: node.app.notify(why, severity="error"))

    def run() -> None:
        try:
            result = work()
        except Exception as error:
            later(node, failed, str(error) if isinstance(error, Refused) else repr(error))
        else:
            later(node, done, result)

    start_thread(run)


def start_thread(work: Callable[[], object]) -> None:
    """A daemon thread, so that quitting never waits for it."""
    threading.Thread(target=work, daemon=True, name="takeback").start()


class Page(Screen[None]):
    """A title bar, a body and a footer."""

    BINDINGS: ClassVar[list[BindingType]] = [BACK, QUIT]
    heading: str | Text = ""

    @property
    def folder(self) -> Folder:
        return cast(HasFolder, self.app).folder

    def folder_reporting_to(self, status: Static) -> Folder:
        """The data folder, for work that may first have many sessions to load."""

        def show(done: int, planned: int) -> None:
            full = 20 * done // planned
            bar = f"Loading sessions {'■' * full}{'□' * (20 - full)} {done:,} of {planned:,}"
            later(self, status.update, bar if done < planned else "")

        return open_folder(self.folder.path, show)

    def compose(self) -> ComposeResult:
        yield Static(plain(self.heading), classes="bar")
        yield from self.body()
        yield Footer(compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def open_at_table(self, session: str, event: object = None) -> None:
        self.post_message(SessionChosen(self, session, event))
