"""What every screen and dialog has: the data folder, the theme's ink, and background work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widgets import Footer, Static

from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.drawing.colours import Colours, colours_for, plain

if TYPE_CHECKING:
    from takeback.tui.app import Takeback

T = TypeVar("T")

WIDE = 120
BACK = Binding("escape", "app.pop_screen", "Back")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Nothing is unsaved")


def app_of(node: DOMNode) -> "Takeback":
    return cast("Takeback", node.app)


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
) -> threading.Thread:
    """A daemon thread, so that quitting never waits for it."""
    failed = failed or (lambda why: node.app.notify(why, severity="error"))

    def run() -> None:
        try:
            result = work()
        except Exception as error:
            later(node, failed, str(error) if isinstance(error, Refused) else repr(error))
        else:
            later(node, done, result)

    thread = threading.Thread(target=run, daemon=True, name="takeback")
    thread.start()
    return thread


class Page(Screen[None]):
    """A title bar, a body and a footer."""

    BINDINGS: ClassVar[list[BindingType]] = [BACK, QUIT]
    heading: str | Text = ""

    @property
    def folder(self) -> Folder:
        return app_of(self).folder

    def compose(self) -> ComposeResult:
        yield Static(plain(self.heading), classes="bar")
        yield from self.body()
        yield Footer(compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def open_at_table(self, session: str, event: Any = None) -> None:
        """Open a session, at the event of that id if there is one."""
        from takeback.analytics.db import archive
        from takeback.tui.table.screen import TableScreen

        def show(opened: Any) -> None:
            if not self.is_active:
                opened.close()
                return
            if isinstance(event, int) and event in opened.tree.nodes:
                opened.peek(opened.tree.nodes[event])
            self.app.push_screen(TableScreen(opened))

        folder = self.folder
        in_background(self, lambda: archive.open_session(folder, session), show)
