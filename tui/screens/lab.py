"""The Lab: experiments, each run in the background, and their past results."""

from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.widgets import OptionList, Static

from takeback.analytics.db import archive, runs
from takeback.analytics.documents.document import Document
from takeback.analytics.experiments.background import BackgroundExperiment, Report
from takeback.analytics.experiments.requests import Experiment
from takeback.core.contract.prompts import Field
from takeback.core.loading import library, trust
from takeback.events.errors import Refused, shorten
from takeback.events.textfile import typed_path
from takeback.tui.drawing.colours import plain
from takeback.tui.drawing.documents import Drawn
from takeback.tui.screens.experiment_forms import KINDS, experiment_from, fields_for
from takeback.tui.widgets.base import Page, in_background, later, refusals_shown
from takeback.tui.widgets.dialogs import FormDialog, MessageDialog, PickDialog


class LabScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new", "New experiment"),
        Binding("s", "stop", "Stop", tooltip="The games that have finished are kept"),
        Binding("o", "open_game", "Open a game", tooltip="One of those that the run stored"),
        Binding("r", "report", "Report", tooltip="Write the run as HTML or Markdown"),
        Binding("c", "copy", "Copy a command", show=False, tooltip="One that the run suggests"),
        Binding("pagedown,space", "scroll(1)", show=False, priority=True),
        Binding("pageup", "scroll(-1)", show=False, priority=True),
    ]
    heading = "Lab"

    def __init__(self, at_once: Experiment | None = None, leave_when_done: bool = False) -> None:
        super().__init__()
        self.at_once, self.leave_when_done = at_once, leave_when_done
        self._standing: Document | None = None
        self.past: list[runs.Run] = []
        self.process: BackgroundExperiment | None = None
        self.typed: dict[tuple[type[Experiment], str], dict[str, Any]] = {}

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
            self._start(self.at_once)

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
            (plain(f"{kind.__name__.lower():<12}{what}"), partial(self._pick_game, kind))
            for kind, what in KINDS.items()
        ]
        self.app.push_screen(PickDialog("New experiment", kinds))

    def _pick_game(self, kind: type[Experiment]) -> None:
        references = [
            *library.catalogue(),
            *(str(path) for path in trust.trusted() if path.exists()),
        ]
        games = [(plain(each), partial(self._ask, kind, each)) for each in references]
        self.app.push_screen(PickDialog(f"{kind.__name__} which game?", games))

    def _ask(self, kind: type[Experiment], reference: str) -> None:
        with refusals_shown(self):
            game = library.load(reference)
            last = self.typed.setdefault((kind, reference), {})
            fields = [
                replace(f, default=last.get(f.name, f.default)) for f in fields_for(kind, game)
            ]

            def start(given: dict[str, Any]) -> None:
                last.update(given)
                self._start(experiment_from(kind, game, given))

            self.app.push_screen(FormDialog(f"{kind.__name__} {game.title}", fields, start))

    def _start(self, experiment: Experiment) -> None:
        process = self.process = BackgroundExperiment(self.folder, experiment)
        command = experiment.command().removeprefix("takeback ")
        self._progress(command, Report())
        follow = partial(process.follow, partial(later, self, self._progress, command))
        in_background(self, follow, lambda _: self._finished(""), self._finished)

    def _progress(self, command: str, report: Report) -> None:
        done, planned = report.done, report.planned
        if report.standing and report.standing != self._standing:
            self._standing = report.standing
            self.query_one("#result", Static).update(Drawn(report.standing))
        full = 20 * done // (planned or 1)
        bar = self.query_one("#progress", Static).add_class("running")
        unit = "seconds" if command.startswith(("train", "balance")) else "games"
        bar.update(
            plain(f"{'■' * full}{'□' * (20 - full)} {done:,} of {planned:,} {unit} · {command}")
        )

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
        if self.process:
            self.process.stop()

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

    def action_copy(self) -> None:
        """On the screen a long command is folded, so selecting it would not copy it whole."""

        def copy(command: str) -> None:
            self.app.copy_to_clipboard(command)
            self.notify("The command is copied.")

        if run := self.shown:
            commands = [(plain(c), partial(copy, c)) for c in run.with_command().commands]
            self.app.push_screen(PickDialog("Copy a command", commands))

    def action_report(self) -> None:
        run, folder = self.shown, self.folder
        if run is None:
            return

        def write(given: dict[str, Any]) -> None:
            from takeback.analytics.db import exporting
            from takeback.analytics.documents import pages

            path = typed_path(given["path"].strip()).absolute()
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
