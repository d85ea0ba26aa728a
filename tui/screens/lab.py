"""The Lab: experiments, run as the very commands that one could type, and their past results."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.widgets import OptionList, Static

from takeback.analytics.db import archive, runs
from takeback.core.bots.names import bot_names
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Field
from takeback.core.loading import library, trust
from takeback.events.errors import Refused, shorten
from takeback.tui.cli.shared import DRIVEN
from takeback.tui.drawing.colours import plain
from takeback.tui.drawing.documents import Drawn
from takeback.tui.widgets.base import Page, in_background, later, refusals_shown
from takeback.tui.widgets.dialogs import FormDialog, MessageDialog, PickDialog
from takeback.tui.widgets.fields import choices

KINDS = {
    "simulate": "Many games of one rule set, summed up",
    "compare": "Two rule sets on the same seeds",
    "sweep": "One or two options over ranges",
    "tune": "Search options toward a goal",
    "expect": "Test a file of intentions, or a game's claims",
}


def first_run() -> list[str]:
    """Something to query, for a data folder that has nothing yet."""
    return ["simulate", next(iter(library.catalogue())), "-n", "300"]


def _fields(kind: str, game: Game) -> list[Field]:
    """Each is named after its flag. A space in a name lets a flag appear twice."""
    presets, options = list(game.presets) or [""], ", ".join(game.options)
    spec = f"A preset, a rule file or key=value,… Options: {options}"
    vary = f"As in name=1..5 or name=a,b. Options: {options}"
    metric = Field(
        "--metric", "metric", help="Such as rounds, win:seat-1 or a measure. Empty: the usual one."
    )
    own = {
        "simulate": [Field("--set", "change an option", help=f"key=value. Options: {options}")],
        "compare": [
            Field("--a", "rules A", presets[0], help=spec),
            Field("--b", "rules B", presets[-1], help=spec),
            Field("--blame", "each option alone", "yes", choices(["yes", "no"])),
            metric,
        ],
        "sweep": [
            Field("--vary", "vary", help=vary),
            Field("--vary 2", "and perhaps", help=vary),
            metric,
        ],
        "tune": [
            Field("--vary", "vary", help=vary),
            Field("--vary 2", "and perhaps", help=vary),
            Field("--goal", "goal", help="As in: median 10 rounds; seat 1 wins 48 to 52%"),
        ],
    }
    if kind == "expect":
        claims = "" if game.path else game.id
        return [
            Field("", "file", claims, help="A TOML file, or a game's id for its designer's claims.")
        ]
    default = [("the default", ""), *choices(game.presets)]
    return [
        *own[kind],
        *[Field("--preset", "preset", "", default)] * (kind != "compare" and bool(game.presets)),
        Field("--games", "games", 1000 if kind in ("simulate", "compare") else 300, low=1),
        Field("--players", "players", game.default_players, choices(game.players)),
        Field(
            "--bots",
            "bots",
            game.default_bot,
            help=f"One, or one a seat: {', '.join(bot_names(game))}",
        ),
    ]


def _arguments(kind: str, game: Game, given: dict[str, Any]) -> list[str]:
    if kind == "expect":
        return [kind, given[""].strip()]
    blame = ["--blame"] * (given.pop("--blame", "no") == "yes")
    flags = [f"{name.split()[0]}={str(v).strip()}" for name, v in given.items() if str(v).strip()]
    return [kind, game.reference, *flags, *blame]


class LabScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new", "New experiment"),
        Binding("s", "stop", "Stop", tooltip="The games that have finished are kept"),
        Binding("o", "open_game", "Open a game", tooltip="One of those that the run stored"),
        Binding("r", "report", "Report", tooltip="Write the run as HTML or Markdown"),
        Binding("pagedown,space", "scroll(1)", show=False, priority=True),
        Binding("pageup", "scroll(-1)", show=False, priority=True),
    ]
    heading = "Lab"

    def __init__(self, at_once: Sequence[str] = (), leave_when_done: bool = False) -> None:
        super().__init__()
        self.at_once, self.leave_when_done = at_once, leave_when_done
        self.past: list[runs.Run] = []
        self.process: subprocess.Popen[str] | None = None
        self.typed: dict[tuple[str, str], dict[str, Any]] = {}

    def body(self) -> ComposeResult:
        yield Static(id="progress")
        with Container(id="runs"):
            yield OptionList(id="past")
            with VerticalScroll(classes="page"):
                yield Static(
                    "\nNo experiment has been run yet. Press n for a new one.", id="result"
                )

    def on_mount(self) -> None:
        self._list()
        if self.at_once:
            self._start(list(self.at_once))

    def on_unmount(self) -> None:
        self.action_stop()

    def _list(self) -> None:
        self.past = runs.past(self.folder)
        listed = self.query_one(OptionList).set_options(
            plain(f"{r.started_at.astimezone():%d %b %H:%M}  {r.kind} {r.game}, {r.games:,}")
            for r in self.past
        )
        listed.highlighted = 0 if self.past else None

    @property
    def shown(self) -> runs.Run | None:
        index = self.query_one(OptionList).highlighted
        return None if index is None else self.past[index]

    def on_option_list_option_highlighted(self) -> None:
        if run := self.shown:
            self.query_one("#result", Static).update(Drawn(run.with_command()))
            self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_scroll(self, pages: int) -> None:
        result = self.query_one(VerticalScroll)
        result.scroll_relative(y=pages * (result.size.height - 2), animate=False)

    # A new experiment

    def action_new(self) -> None:
        if self.process:
            self.notify("An experiment is running. Wait for it, or stop it with s.")
            return
        kinds = [
            (plain(f"{kind:<10}{what}"), partial(self._pick_game, kind))
            for kind, what in KINDS.items()
        ]
        self.app.push_screen(PickDialog("New experiment", kinds))

    def _pick_game(self, kind: str) -> None:
        references = [
            *library.catalogue(),
            *(str(path) for path in trust.trusted() if path.exists()),
        ]
        games = [(plain(each), partial(self._ask, kind, each)) for each in references]
        self.app.push_screen(PickDialog(f"{kind.capitalize()} which game?", games))

    def _ask(self, kind: str, reference: str) -> None:
        with refusals_shown(self):
            game = library.load(reference)
            last = self.typed.setdefault((kind, reference), {})
            fields = [replace(f, default=last.get(f.name, f.default)) for f in _fields(kind, game)]

            def start(given: dict[str, Any]) -> None:
                last.update(given)
                self._start(_arguments(kind, game, given))

            self.app.push_screen(FormDialog(f"{kind.capitalize()} {game.title}", fields, start))

    def _start(self, arguments: list[str]) -> None:
        """In a process of its own, so that the screen never waits and a crash stays there."""
        process = self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "takeback.tui", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, DRIVEN: "1", "TAKEBACK_DATA": str(self.folder.path)},
        )
        command = shlex.join(arguments)

        def follow() -> str:
            said = ""
            with process:
                for line in process.stderr or ():
                    if line.startswith(DRIVEN):
                        later(self, self._progress, command, *map(int, line.split()[1:]))
                    else:
                        said = (said + line)[-2000:]
            return said.removeprefix("takeback: ") if process.returncode not in (0, 3) else ""

        self._progress(command, 0, 0)
        in_background(self, follow, self._finished)

    def _progress(self, command: str, done: int, planned: int) -> None:
        full = 20 * done // (planned or 1)
        bar = self.query_one("#progress", Static).add_class("running")
        bar.update(plain(f"{'■' * full}{'□' * (20 - full)} {done:,} of {planned:,} · {command}"))

    def _finished(self, complaint: str) -> None:
        self.process = None
        self.query_one("#progress").remove_class("running")
        self._list()
        if complaint.strip():
            self.app.push_screen(MessageDialog("The experiment did not run", complaint.strip()))
        elif self.leave_when_done and self.is_active:
            self.app.pop_screen()
            self.app.notify("The games are in. Pick a question.")

    def action_stop(self) -> None:
        if self.process and self.process.stdin:
            with suppress(OSError):
                self.process.stdin.close()

    # A past one

    def action_open_game(self) -> None:
        run, folder = self.shown, self.folder
        if run is None or not run.stored:
            self.notify("This run stored no games.")
            return

        def pick(found: tuple[list[archive.Listed], list[str]]) -> None:
            games = [
                (
                    plain(f"{g.session_id}  {g.ending}, round {g.rounds}"),
                    partial(self.open_at_table, g.session_id),
                )
                for g in found[0]
            ]
            if games and self.is_active:
                self.app.push_screen(
                    PickDialog("Open a game", games, "The SQL console finds any other.")
                )
            for warning in found[1]:
                self.notify(warning, severity="warning")

        in_background(self, lambda: archive.listing(folder, run=run.run_id, most=100), pick)

    def action_report(self) -> None:
        run, folder = self.shown, self.folder
        if run is None:
            return

        def write(given: dict[str, Any]) -> None:
            from takeback.analytics.db import exporting
            from takeback.analytics.documents import pages

            path = Path(given["path"].strip()).expanduser().absolute()
            page = pages.writer_for(path)
            if path.exists():
                raise Refused(f"{shorten(str(path), 200)} exists already. Give another name.")
            in_background(
                self,
                lambda: exporting.write_output(folder, path, page(run.with_command()).encode()),
                lambda _: self.notify(f"The report is in {path}."),
            )

        self.app.push_screen(
            FormDialog("Report", [Field("path", "File", f"{run.run_id}.html")], write)
        )
