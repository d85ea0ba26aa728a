"""The SQL console."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static, TabbedContent, TabPane, TextArea, Tree

from takeback.analytics.db import exporting, questions, schema
from takeback.analytics.db.query import Answer, Query
from takeback.core.contract.prompts import Field
from takeback.core.text.grammar import plural
from takeback.core.text.printable import printable
from takeback.events.errors import Refused, shorten
from takeback.events.textfile import read_raw, typed_path, write_whole
from takeback.tui.drawing.colours import plain
from takeback.tui.drawing.documents import table
from takeback.tui.widgets.base import Page, colours_of, in_background, refusals_shown
from takeback.tui.widgets.dialogs import FormDialog, MessageDialog
from takeback.tui.widgets.help import HelpScreen
from takeback.tui.widgets.results import ResultTable

PAGE = 100
MOST_ROWS = 100_000
MOST_COLUMNS = 100
MOST_HISTORY = 100


class ConsoleScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r,f5,ctrl+j", "run", "Run", priority=True, tooltip="Answer the query"),
        Binding(
            "escape",
            "leave",
            "Cancel/back",
            priority=True,
            tooltip="Stop a running query, else go back",
        ),
        Binding(
            "ctrl+s", "export", "Export", priority=True, tooltip="Save as CSV, JSON or Parquet"
        ),
        Binding("f1", "keys", "Keys", priority=True),
        Binding("f2", "side('questions')", "Questions", False, priority=True, tooltip="Ready ones"),
        Binding(
            "f3", "side('schema')", "Schema", False, priority=True, tooltip="Tables and columns"
        ),
        Binding(
            "f4", "side('history')", "History", False, priority=True, tooltip="Earlier queries"
        ),
        Binding("right_square_bracket", "page(1)", "Next page", False, tooltip="Of the results"),
        Binding("left_square_bracket", "page(-1)", "Previous page", False),
        Binding("v", "view_row", "View the row", False, tooltip="With nothing cut short"),
    ]
    AUTO_FOCUS = "#ready"
    heading = "SQL console"

    def __init__(self) -> None:
        super().__init__()
        self.ready = questions.ready()
        self.history: list[str] = []
        self.answer: Answer | None = None
        self.page = 0
        self.running: Query | None = None

    def body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="side"):
                with TabbedContent():
                    with TabPane("Ask", id="questions"):
                        yield OptionList(*map(plain, self.ready), id="ready")
                    with TabPane("Schema", id="schema"):
                        yield self._schema()
                    with TabPane("History", id="history"):
                        yield OptionList(id="earlier")
                yield Static(id="comment")
            with Vertical():
                yield TextArea(
                    language="sql", id="editor", placeholder="Type SQL, or pick a question."
                )
                yield Static("Enter on a question answers it; ^r runs the editor.", id="status")
                yield ResultTable(zebra_stripes=True)

    def _schema(self) -> Tree[tuple[str, str]]:
        tree = Tree[tuple[str, str]]("tables")
        tree.show_root, tree.guide_depth = False, 2
        for relation in (*schema.public(), *schema.views()):
            branch = tree.root.add(relation.name, (relation.name, relation.comment))
            for column in relation.columns:
                label = Text.assemble(column.name, (f" {column.type.lower()}", "dim"))
                branch.add_leaf(label, (column.name, column.comment))
        return tree

    def on_mount(self) -> None:
        self._match_theme()
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._match_theme())
        with suppress(ValueError, TypeError):
            self._list_history([str(sql) for sql in json.loads(read_raw(self._history_file))])
        probe = Query(
            self.folder_reporting_to(self.query_one("#status", Static)),
            "SELECT count(*) FROM sessions",
        )
        in_background(self, probe.run, self._offer_games, self._fail)

    def on_unmount(self) -> None:
        if self.running:
            self.running.cancel()

    def _match_theme(self) -> None:
        self.query_one(TextArea).theme = (
            "vscode_dark" if self.app.current_theme.dark else "github_light"
        )

    def _offer_games(self, answer: Answer) -> None:
        for warning in answer.warnings:
            self.notify(warning, severity="warning")

        def simulate() -> None:
            from takeback.tui.screens.experiment_forms import first_run
            from takeback.tui.screens.lab import LabScreen

            self.app.push_screen(LabScreen(first_run(), leave_when_done=True))

        if answer.rows == [[0]] and self.is_active:
            message = "No game has been played or simulated yet. Shall bots play a few hundred?"
            buttons = {"Yes": simulate, "No": lambda: None}
            self.app.push_screen(MessageDialog("There are no games to query", message, buttons))

    # The side panel

    def action_side(self, name: str) -> None:
        self.set_focus(None)
        self.query_one(TabbedContent).active = name
        self.query_one(f"#{name}").children[0].focus()

    def on_tabbed_content_tab_activated(self) -> None:
        self.query_one("#comment", Static).update("")

    @on(Tree.NodeHighlighted)
    def _explain(self, event: Tree.NodeHighlighted[tuple[str, str]]) -> None:
        self.query_one("#comment", Static).update(
            plain(event.node.data[1] if event.node.data else "")
        )

    @on(Tree.NodeSelected)
    def _insert_name(self, event: Tree.NodeSelected[tuple[str, str]]) -> None:
        if event.node.data and not event.node.children:
            self.query_one(TextArea).insert(event.node.data[0])

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list.has_focus:
            self.query_one("#comment", Static).update(event.option.prompt)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        queries = list(self.ready.values()) if event.option_list.id == "ready" else self.history
        sql, editor = queries[event.option_index], self.query_one(TextArea)
        if editor.text.strip() not in ("", *self.ready.values(), *self.history):
            self._remember(editor.text)  # What was being typed is not lost.
        editor.text = printable(sql, lines=True)
        self.action_run()

    @property
    def _history_file(self) -> Path:
        return self.folder.path / "sql-history.json"

    def _list_history(self, history: list[str]) -> None:
        self.history = history[:MOST_HISTORY]
        lines = (plain(shorten(" ".join(sql.split()), 90)) for sql in self.history)
        self.query_one("#earlier", OptionList).set_options(lines)

    def _remember(self, sql: str) -> None:
        self._list_history(list(dict.fromkeys([sql.strip(), *self.history])))
        with suppress(Refused):
            write_whole(self._history_file, json.dumps(self.history).encode())

    # Running

    def action_run(self) -> None:
        sql = self.query_one(TextArea).text
        if self.running:
            self.running.cancel()
        with refusals_shown(self):
            query = self.running = Query(self.folder, sql, MOST_ROWS)
            self._remember(sql)
            self._say("Running… Esc cancels.")

            def finish(result: Answer | str) -> None:
                if self.running is query:
                    self.running = None
                    self._fail(result) if isinstance(result, str) else self._show(result)

            in_background(self, query.run, finish, finish)

    def action_leave(self) -> None:
        if self.running:
            self.running.cancel()
        else:
            self.app.pop_screen()

    def _say(self, text: str, failed: bool = False) -> None:
        status = self.query_one("#status", Static)
        status.update(plain(text, lines=True))
        status.set_class(failed, "failed")

    def _fail(self, why: str) -> None:
        self._say(why, failed=True)

    def _show(self, answer: Answer) -> None:
        self.answer, self.page = answer, 0
        for warning in answer.warnings:
            self.notify(warning, severity="warning")
        self.action_page(0)
        if answer.rows and not self.query_one(TextArea).has_focus:
            self.query_one(ResultTable).focus()

    def action_page(self, by: int) -> None:
        answer, dim = self.answer, colours_of(self).tone("dim")
        if answer is None:
            return
        self.page = max(0, min(self.page + by, (len(answer.rows) - 1) // PAGE))
        start = self.page * PAGE
        rows = answer.rows[start : start + PAGE]
        results = self.query_one(ResultTable).clear(columns=True)
        results.add_columns(*(plain(shorten(name)) for name in answer.columns[:MOST_COLUMNS]))
        results.add_rows(
            [
                plain("NULL", dim) if v is None else plain(shorten(exporting.text_of(v)))
                for v in row[:MOST_COLUMNS]
            ]
            for row in rows
        )
        wording = [f"{'The first ' * answer.cut}{plural(len(answer.rows), 'row')}"]
        wording += [f"{start + 1:,}–{start + len(rows):,} shown, [ ] page"] * (
            len(answer.rows) > PAGE
        )
        wording += [f"{MOST_COLUMNS} columns shown"] * (len(answer.columns) > MOST_COLUMNS)
        wording += ["Enter opens the game"] * ("session_id" in answer.columns and bool(rows))
        self._say(" · ".join(wording))

    # Using an answer

    def _row(self) -> list[tuple[str, Any]]:
        if not self.answer or not self.answer.rows:
            return []
        row = self.answer.rows[self.page * PAGE + self.query_one(ResultTable).cursor_row]
        return list(zip(self.answer.columns, row, strict=True))

    def on_data_table_row_selected(self) -> None:
        row = dict(reversed(self._row()))
        if isinstance(row.get("session_id"), str):
            # An event_id of NULL is the start of the game.
            self.open_at_table(
                row["session_id"], (row["event_id"] or 0) if "event_id" in row else None
            )
        else:
            self.action_view_row()

    def action_view_row(self) -> None:
        rows = [
            [n, "NULL" if v is None else shorten(exporting.text_of(v), 20_000)]
            for n, v in self._row()
        ]
        if rows:
            self.app.push_screen(MessageDialog("The whole row", table(["", ""], rows)))

    def action_export(self) -> None:
        answer = self.answer
        if answer is None:
            self.notify("Run a query first.")
            return

        def write(given: dict[str, Any]) -> None:
            path = typed_path(given["path"].strip()).absolute()
            if path.is_file():
                raise Refused(f"{path} exists already. Give another name.")
            exporting.export(self.folder, answer, path)
            self.notify(f"{plural(len(answer.rows), 'row')} written to {path}.")

        intro = "The ending picks the format: .csv, .json or .parquet."
        intro += " Only the rows fetched are written; `takeback sql -o` takes more." * answer.cut
        self.app.push_screen(
            FormDialog("Export", [Field("path", "File", "answer.csv")], write, intro)
        )

    def action_keys(self) -> None:
        self.app.push_screen(HelpScreen(self))
