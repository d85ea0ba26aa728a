"""What if: each move's prospects at this decision, and a key to branch into one."""

import threading
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from takeback.analytics.playtest import prospects
from takeback.analytics.statistics import stats
from takeback.core.contract.prompts import Choose
from takeback.core.session import narration
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.widgets.base import colours_of, in_background, later
from takeback.tui.widgets.dialogs import Dialog

if TYPE_CHECKING:
    from takeback.tui.table.screen import TableScreen


class WhatIf(Dialog):
    def __init__(self, table: "TableScreen") -> None:
        session, position = table.session, table.session.position
        choice = position.prompt
        if not isinstance(choice, Choose) or not choice.moves:
            raise Refused("There is no move to weigh here. Go to a decision first.")
        if not table.onlookers.may_see_the_question:
            raise Refused("This decision is another seat's secret.")
        self.table, self.position, self.seat = table, position, session.decider(choice.seat)
        self.is_hint = not session.line[-1].ended
        if self.is_hint:
            session.annotate(marks.Hint(self.seat))
        self.stopped = threading.Event()
        self.evaluator = prospects.Evaluator(
            session.game, position.players, stopped=self.stopped.is_set
        )
        self.moves = list(dict.fromkeys(choice.moves))
        self.labels = [
            narration.label(position, move, table.names, self.seat) for move in self.moves
        ]
        super().__init__(f"What if: {table.names[self.seat]}'s {self.evaluator.unit}")

    def body(self) -> ComposeResult:
        yield OptionList(*(plain(label.text) for label in self.labels))
        yield Static("Playing out…", classes="dim")

    def on_mount(self) -> None:
        rolls_used = Counter(self.table.session.rolls_used())

        def work() -> None:
            # Always from the seat's own view: a move is judged by what its maker could know.
            for options in prospects.what_if(self.evaluator, self.position, rolls_used, self.seat):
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
                f"intervals.{self.evaluator.caveat()}{' This hint is logged.' * self.is_hint} "
                "Enter plays a move.",
                lines=True,
            )
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        index = event.option_index
        self.close_and(partial(self.table.choose, self.moves[index], self.labels[index]))
