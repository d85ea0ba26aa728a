"""Running the lab from the command line: progress, Ctrl-C and the result."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import pairwise
from typing import Any, NamedTuple

import click

from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import Document
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.workers import cores
from takeback.core.text.printable import command_line
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.cli import shared

MAX_JOBS = 256

worker_options = shared.together(
    click.option(
        "--jobs",
        type=click.IntRange(1, MAX_JOBS),
        metavar="J",
        help="Worker processes. [default: every core]",
    ),
    click.option("--cluster", metavar="ADDRESS", help="Work on this Dask scheduler instead."),
)


class Watcher(NamedTuple):
    progress: Callable[[int, int], None] = lambda done, planned: None
    show: Callable[[Document], None] = lambda document: None


@contextmanager
def progress_bar(what: str) -> Iterator[Watcher]:
    """On standard error, and only for somebody who is watching. It can show a document above it."""
    if not sys.stderr.isatty():
        yield Watcher()
        return
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    def show(document: Document) -> None:
        from takeback.tui.drawing.documents import Drawn

        live.update(Group(Drawn(document), bar))

    bar = Progress(what, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    task = bar.add_task(what, total=None)
    with Live(
        bar,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
    ) as live:
        yield Watcher(lambda done, planned: bar.update(task, completed=done, total=planned), show)


@contextmanager
def running(
    folder: Folder,
    jobs: int | None = None,
    cluster: str | None = None,
    seed: int | None = None,
    what: str = "Playing",
) -> Iterator[Lab]:
    """The first Ctrl-C stops the run and keeps what is done; a second one gives up."""
    shared.note_inputs(click.get_current_context())
    # The run adds its own --as-in.
    typed = ["", *sys.argv[1:]]
    arguments = [
        a for before, a in pairwise(typed) if "--as-in" not in (before, a.partition("=")[0])
    ]
    if seed is not None and not any(argument.startswith("--seed") for argument in arguments):
        arguments += ["--seed", str(seed)]
    command = command_line(["takeback", *arguments]).encode(errors="replace").decode()
    with (
        progress_bar(what) as watcher,
        redirect_stdout(sys.stderr),
        Lab(folder, command, jobs or cores(), cluster, watcher.progress) as lab,
    ):
        lab.show = watcher.show

        def stop(number: int, frame: Any) -> None:
            lab.stop.set()
            signal.signal(signal.SIGINT, signal.default_int_handler)

        before = signal.signal(signal.SIGINT, stop)
        try:
            yield lab
        except Refused as error:
            if not (lab.stop.is_set() and isinstance(error, Stopped)):
                raise
            if lab.failure:
                raise Refused(f"{lab.failure} {error}") from None
            shared.warn([str(error)])
            raise click.Abort from None
        finally:
            signal.signal(signal.SIGINT, before)
            shared.warn(lab.notices)


def present(run: Run, as_json: bool, code: int = 0) -> None:
    if as_json:
        shared.print_json(run.data)
        shared.warn(run.warnings)
    else:
        shared.print_document(run.document)
        shared.say(f"\nThis is {run.run_id}.")
    click.get_current_context().exit(code or 130 * run.stopped)
