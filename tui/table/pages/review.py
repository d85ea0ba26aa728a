"""The review at the table: a graph that is drawn as it is computed, and the turning points."""

import threading
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static

from takeback.analytics.playtest.prospects import Evaluator, judging_bot
from takeback.analytics.playtest.review import Review
from takeback.analytics.statistics import stats
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.session import narration
from takeback.core.table import commands
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.drawing.curves import plot
from takeback.tui.table.context import Requested, TableContext
from takeback.tui.table.pages.base import TablePage
from takeback.tui.widgets.base import colours_of, in_background, later
from takeback.tui.widgets.canvas import Canvas

MARGIN = 12


class Graph(Canvas, can_focus=True):
    """A curve for each seat. Unlike a library's chart, each column can be picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "slide(-1)", show=False),
        Binding("right", "slide(1)", show=False),
        Binding("enter", "go", "Go there"),
    ]

    def __init__(self, review: Review) -> None:
        super().__init__(id="graph")
        self.review = review
        self.steps = review.planned_steps
        self.index = 0
        self._columns: list[int] = []

    def action_slide(self, by: int) -> None:
        self.index = max(0, min(self.index + by, len(self.steps) - 1))
        self.redraw()

    def action_go(self) -> None:
        self.post_message(Requested(commands.GoTo(self.review.line[self.steps[self.index]].order)))

    def aim_at(self, step: int) -> None:
        self.index = self._index_of(step)
        self.redraw()

    def _index_of(self, step: int) -> int:
        return next(n for n, each in enumerate(self.steps) if each >= step)

    def on_click(self, event: events.Click) -> None:
        if self.lines and 0 <= event.x - MARGIN < len(self._columns):
            self.index = self._columns[event.x - MARGIN]
            self.action_go()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        review, colours, rate = self.review, self.colours, self.review.evaluator.is_rate
        points, session, room = dict(review.points), review.session, max(1, width - MARGIN)
        self._columns = [x * len(self.steps) // room for x in range(room)]
        shared = review.shared
        seats = [1] if shared else list(range(1, len(session.tree.seats) + 1))
        values = [e.value for each in points.values() for e in each if e]
        low, high = _scale(values, rate)
        rows = max(2, height - 5)
        curves = {
            seat: [
                (estimate.value - low) / (high - low) if estimate else None
                for index in self._columns
                for estimate in [
                    points[self.steps[index]][seat - 1] if self.steps[index] in points else None
                ]
            ]
            for seat in seats
        }
        labelled = {0, rows - 1, *[(rows - 1) // 2] * (rows > 4)}
        lines = [self.title_line(review.evaluator.unit.capitalize(), width)]
        for row, cells in enumerate(plot(curves, rows)):
            level = high - (high - low) * row / (rows - 1)
            label = f"{stats.number(level, rate)} ┤" if row in labelled else "│"
            line = Text.assemble((f"{label:>{MARGIN}}", colours.tone("dim")))
            for index, (stroke, seat) in zip(self._columns, cells, strict=True):
                style = colours.seat(seat)
                line.append(
                    stroke, style + colours.fill("accent") if index == self.index else style
                )
            lines.append(line)
        return [*lines, *self._axis(), *self._reading(points, seats, width)]

    def _axis(self) -> list[Text]:
        review, dim = self.review, self.colours.tone("dim")
        rounds, flags, last = "", [" "] * len(self._columns), None
        for x, index in enumerate(self._columns):
            number = review.session.at(review.line[self.steps[index]]).round
            if number != last and len(rounds) <= x <= len(flags) - len(str(number)):
                rounds, last = f"{rounds:<{x}}{number} ", number
        marked = [
            (self._index_of(p.node.step), str(n)) for n, p in enumerate(review.turning_points, 1)
        ]
        for index, flag in [(self.index, "▲"), *marked]:
            if index in self._columns:
                flags[self._columns.index(index)] = flag
        return [
            Text.assemble(" " * MARGIN, ("".join(flags), self.colours.tone("accent"))),
            Text.assemble(
                fitted(plain(review.session.game.round_name, dim), MARGIN), (rounds, dim)
            ),
        ]

    def _reading(
        self, points: dict[int, list[stats.Estimate | None]], seats: list[int], width: int
    ) -> list[Text]:
        review, step = self.review, self.steps[self.index]
        node, rate = review.line[step], review.evaluator.is_rate
        said = f"{narration.when(review.session, node)}: {narration.passage(review.session, node, ALL_SEEING)}"
        figures = Text("  ").join(
            plain(f"{name} {stats.with_interval(estimate, rate)}", self.colours.seat(seat))
            for seat in seats
            for name in ["Everybody" if review.shared else shorten(review.session.names[seat], 12)]
            if step in points and (estimate := points[step][seat - 1])
        )
        return [fitted(plain(said[:400]), width), fitted(figures, width)]


def _scale(values: Sequence[float], is_rate: bool) -> tuple[float, float]:
    """From the least to the greatest, but not so narrow that noise looks like drama."""
    low, high = min(values, default=0), max(values, default=1)
    spare = max(0, (0.2 if is_rate else max(1, abs(high) / 10)) - (high - low)) / 2
    low, high = low - spare, high + spare
    return (max(0, low), min(1, high)) if is_rate else (low, high)


class ReviewScreen(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "stop", "Stop")]
    heading = "Review: ← → pick a point, and Tab reaches the turning points."

    def __init__(self, context: TableContext) -> None:
        super().__init__(context)
        session, tip = context.host.line_to_review()
        self.stopped = threading.Event()
        evaluator = Evaluator(
            session.game,
            len(session.tree.seats),
            judging_bot(session.game, session.tree.seats),
            stopped=self.stopped.is_set,
        )
        self.review = Review(session, tip, evaluator)

    def body(self) -> ComposeResult:
        yield Graph(self.review)
        yield OptionList(id="turns")
        yield Static("Playing out…", id="method", classes="dim")

    def on_mount(self) -> None:
        def work() -> None:
            for stage, _ in enumerate(self.review.run(), 1):
                later(self, self._progress, stage)

        in_background(self, work, lambda _: self._finish(""), self._finish)

    def on_unmount(self) -> None:
        self.stopped.set()

    def action_stop(self) -> None:
        self.stopped.set()

    def _progress(self, stage: int) -> None:
        self.query_one(Graph).redraw()
        wording = f"Playing out, {stage} of {self.review.stages}, with the bot {self.review.evaluator.name}."
        self.query_one("#method", Static).update(plain(wording))

    def _finish(self, trouble: str) -> None:
        review, colours = self.review, colours_of(self)
        self.query_one(Graph).redraw()
        self.query_one(OptionList).set_options(
            Text.assemble(
                (f"{number} ", colours.tone("accent")),
                plain(f"{when}, {cause}: {shorten(what, 200)}. "),
                plain(
                    f"That {effect}.",
                    colours.tone(
                        "good" if point.change.estimate.value * review.evaluator.sign > 0 else "bad"
                    ),
                ),
            )
            for number, point in enumerate(review.turning_points, 1)
            for when, cause, what, effect in [review.row_of(point)]
        )
        quiet = "No single event clearly changed the players' chances. " * (
            not review.turning_points
        )
        self.query_one("#method", Static).update(plain(trouble or quiet + review.method()))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one(Graph).aim_at(self.review.turning_points[event.option_index].node.step)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """Goes to just before it, where something else could be tried."""
        node = self.review.turning_points[event.option_index].node
        self.post_message(Requested(commands.GoTo((node.parent or node).order)))
