"""What if: each move's prospects at this decision, and a key to branch into one."""

import threading

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from takeback.analytics.playtest import prospects
from takeback.analytics.statistics import stats
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.base import colours_of, in_background, later
from takeback.tui.widgets.dialogs import Dialog


class WhatIf(Dialog):
    def __init__(self, context: TableContext) -> None:
        self.context, self.hint = context, context.host.take_hint()
        self.stopped = threading.Event()
        position = self.hint.position
        self.evaluator = prospects.Evaluator(
            position.game,
            position.players,
            prospects.judging_bot(position.game, context.view.seats),
            stopped=self.stopped.is_set,
        )
        self.labels = [move.label for move in self.hint.moves]
        super().__init__(f"What if: {context.view.names[self.hint.seat]}'s {self.evaluator.unit}")

    def body(self) -> ComposeResult:
        yield OptionList(*(plain(label.text) for label in self.labels))
        yield Static("Playing out…", classes="dim")

    def on_mount(self) -> None:
        hint = self.hint

        def work() -> None:
            # Always from the seat's own view: a move is judged by what its maker could know.
            for options in prospects.what_if(
                self.evaluator, hint.position, hint.rolls_used, hint.seat
            ):
                later(self, self._show, options)

        in_background(self, work, failed=lambda why: self.query_one(Static).update(plain(why)))

    def on_unmount(self) -> None:
        self.stopped.set()

    def _show(self, options: list[prospects.MoveProspects]) -> None:
        colours, listed = colours_of(self), self.query_one(OptionList)
        for index, (label, option) in enumerate(zip(self.labels, options, strict=True)):
            figure = (
                stats.with_interval(option.prospects, self.evaluator.is_rate)
                if option.prospects
                else "–"
            )
            worse = (" clearly worse" * option.worse, colours.tone("bad"))
            listed.replace_option_prompt_at_index(
                index, Text.assemble(fitted(plain(label.text), 26), f" {figure}", worse)
            )
        playouts = self.evaluator.played // len(options)
        self.query_one(Static).update(
            plain(
                f"\n{playouts} playouts a move by the bot {self.evaluator.name}, from this seat's "
                "view; 95% "
                f"intervals.{self.evaluator.caveat()}{' This hint is logged.' * self.hint.logged} "
                "Enter plays a move.",
                lines=True,
            )
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        move = self.hint.moves[event.option_index]
        if move.command:
            self.close_and(self.context.button(move.command, move.label))
