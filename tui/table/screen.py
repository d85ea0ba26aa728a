"""The table's screen: it turns keys into changes of the session, and then draws it again."""

import gc
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Footer

from takeback.core.contract.game import GameError
from takeback.core.contract.prompts import Choose, Event, Form, Label, Names, Over
from takeback.core.session.session import Session
from takeback.events import marks
from takeback.events.errors import Refused, shorten
from takeback.events.tree import Node
from takeback.tui.table import asking, errands, keys
from takeback.tui.table.moves import MoveList, Question
from takeback.tui.table.pacing import Pacer
from takeback.tui.table.reloading import Sources
from takeback.tui.table.secrecy import Onlookers
from takeback.tui.table.stage import Stage
from takeback.tui.table.stopwatch import Stopwatch
from takeback.tui.widgets.base import WIDE, app_of, in_background, refusals_shown
from takeback.tui.widgets.dialogs import Dialog, MessageDialog

HABIT_SECONDS = 0.7
"""An Enter so soon after a typed roll that needed none belongs to it, and does nothing."""


class TableScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = list(keys.BINDINGS)
    MORE_KEYS = keys.MORE_KEYS
    AUTO_FOCUS = "#moves"

    def __init__(self, session: Session, sources: Sources | None = None) -> None:
        super().__init__()
        self.sources = sources or Sources()
        self.onlookers = Onlookers(session)
        self.stopwatch = Stopwatch()
        self.pacer = Pacer(self, self._bot_plays, self._bot_fails)
        self.stage = Stage(self)
        self.looking = session.in_past
        """Somebody is looking at the past, so the bots wait."""
        self.typed = ""
        self.draft = ""
        """A note that was begun and put aside."""
        self._completed: float | None = None
        self._asked: object = None
        self._announced: object = session.cursor.id if session.cursor.ended else None
        self._stamp = self.sources.stamp(session)

    @property
    def session(self) -> Session:
        return self.onlookers.session

    @property
    def names(self) -> Names:
        """As short as panels and lists need them. The log tells them whole."""
        return [
            shorten(name, 20 if self.app.size.width >= WIDE else 12) for name in self.session.names
        ]

    def compose(self) -> ComposeResult:
        yield from self.stage.parts
        yield Footer(compact=True)

    def on_mount(self) -> None:
        app_of(self).has_played = True
        self.watch(self.app, "app_focus", self._keep_time, init=False)
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.show())
        if not self.app.is_headless:
            # A long session is millions of objects that never die. Sweeping them stalls a key.
            gc.freeze()
        self.set_interval(0.25, self._tick)
        if self.session.journal and not self.session.in_past:
            self.change(self.session.advance)

    def on_unmount(self) -> None:
        self.pacer.halt()
        if self.session.journal and not self.session.in_past:
            with suppress(Refused):  # Leaving must not wind the clock back.
                self.session.spend(self.stopwatch.read(self.session.cursor.id)[1])
        self.session.close()
        gc.unfreeze()

    def on_resize(self) -> None:
        self.show()

    def on_screen_resume(self) -> None:
        self.show()

    def on_screen_suspend(self) -> None:
        self.pacer.halt()
        self._keep_time()

    def on_move_list_aimed(self, event: MoveList.Aimed) -> None:
        self._keep_time()
        self.stage.board.redraw()

    # One way in for every change

    def change(self, act: Callable[[], object], plays_on: bool = True) -> None:
        """Do something to the session, tell whatever went wrong, and draw."""
        try:
            act()
        except Refused as error:
            self._complain(error)
        else:
            self.looking = self.looking and not plays_on
        self.show()

    def _complain(self, error: Refused) -> None:
        if isinstance(error, GameError):
            self.pacer.paused = bool(self._bot)
            errands.game_error(self, str(error))
        else:
            self.app.clear_notifications()
            self.notify(str(error), severity="error")

    def show(self) -> None:
        session = self.session
        self.looking = self.looking and session.in_past
        if not self.looking:
            self.onlookers.follow_the_turn()
        here = session, session.cursor.id
        if here != self._asked:
            self.typed = ""
        try:
            question = asking.question(self)
        except GameError as error:
            question = Question("The game's code failed", [], f"{error} Mend it, and press Ctrl+R.")
        self.stage.moves.ask(question, anew=here != self._asked)
        self._asked = here
        self.stage.draw()
        if session.notices:
            self.notify(" ".join(session.notices), severity="warning")
            session.notices.clear()
        self._keep_time()
        self._go_on()

    def _go_on(self) -> None:
        """Whatever comes next without a key: a bot's move, a hand-over or the end screen."""
        session, bot = self.session, self._bot
        if bot and self.bots_may_move and self.is_active:
            self.pacer.prompt(session, bot)
            return
        self.pacer.halt()
        self.pacer.skipping = False
        if self.is_active and not self.looking and self._announced != session.cursor.id:
            self._announced = session.cursor.id
            if session.cursor.ended:
                self.show_ending()
                in_background(self, partial(errands.load_database, app_of(self).folder))
            elif question_is_private(self.onlookers):
                self.ask_for_hand_over()

    # People's moves

    def choose(self, move: Event, label: Label) -> None:
        play = partial(self.change, partial(self.play, move))
        if label.confirm:
            self.app.push_screen(
                MessageDialog(
                    label.text, label.confirm, {"No": lambda: None, "Yes": play}, thinking=True
                )
            )
        else:
            play()

    def play(self, move: Event, seat: int | None = None) -> None:
        node = self.session.cursor.id
        think_ms, clock_ms = self.stopwatch.read(node)
        self.session.play(move, seat, think_ms, clock_ms)
        self.stopwatch.forget(node)
        self.looking = False

    def fill_in(self, form: Form, seats: list[int]) -> None:
        errands.fill_in(self, form, seats)

    def roll(self, event: Event | None) -> None:
        self.change(partial(self.session.roll, event))

    def throw_typed(self) -> None:
        dice, typed, self.typed = asking.dice_of(self), self.typed, ""
        make = getattr(self.session.position.prompt, "make", None)
        if dice and make:
            self.change(lambda: self.session.roll(make(dice.read(typed))))

    def on_key(self, event: events.Key) -> None:
        completed, self._completed = self._completed, None
        if event.key == "enter" and completed and time.monotonic() - completed < HABIT_SECONDS:
            event.stop()
        elif event.key == "backspace" and self.typed:
            self.typed = self.typed[:-1]
            self.show()
        elif len(event.key) == 1 and event.key in "0123456789":
            if dice := asking.dice_of(self):
                self.typed += event.key
                if dice.is_complete(self.typed):
                    self.throw_typed()
                    self._completed = time.monotonic()
                else:
                    self.show()
            elif event.key != "0":
                self.stage.moves.pick_number(int(event.key))

    def ask_for_hand_over(self) -> None:
        errands.hand_over(self)

    def show_ending(self) -> None:
        errands.ending(self)

    # Bots and time

    @property
    def _bot(self) -> str | None:
        prompt = self.session.position.prompt
        return self.session.bot_of(prompt.seat) if isinstance(prompt, Choose) else None

    @property
    def bots_may_move(self) -> bool:
        # A borrowed session is only looked at until somebody asks for more.
        writable = self.session.journal is not None or self.pacer.skipping
        return writable and not (self.looking or self.pacer.paused or self.session.read_only)

    def _bot_plays(self, move: Event, bot: str) -> None:
        before = self.session.cursor
        try:
            self.session.play(move, bot=bot)
        except Refused as error:
            self.pacer.paused = True
            self._complain(error)
        cap, bots_only = self.session.game.max_rounds, all(s.bot for s in self.session.tree.seats)
        if bots_only and self.session.at(before).round <= cap < self.session.position.round:
            self.pacer.paused = True
            self.notify(f"Paused after round {cap}, where a simulation would cut this game off.")
        self.show()

    def _bot_fails(self, why: str) -> None:
        self._complain(GameError(why))
        self.show()

    def _keep_time(self) -> None:
        top = self.app.screen_stack[-1]
        present = (top is self or (isinstance(top, Dialog) and top.thinking)) and self.app.app_focus
        deciding = isinstance(self.session.position.prompt, Choose) and not self.pacer.paused
        if present and deciding and not question_is_private(self.onlookers):
            live = not (self.session.in_past or self._bot or self.session.read_only)
            self.stopwatch.watch(self.session.cursor.id, clocked=live)
        else:
            self.stopwatch.watch(None)

    def _tick(self) -> None:
        session, prompt = self.session, self.session.position.prompt
        if isinstance(prompt, Choose) and prompt.clock and self.is_active:
            self.stage.title.redraw()
            if self.stopwatch.on_clock(session.cursor.id) >= prompt.clock.left_ms:
                self.stopwatch.forget(session.cursor.id)
                self.change(partial(session.spend, prompt.clock.left_ms))
        if self.sources.watch and (stamp := self.sources.stamp(session)) != self._stamp:
            if isinstance(self.app.screen, errands.GameErrorDialog):
                self.app.screen.action_close()
            if self.is_active:
                self._stamp = stamp
                self.action_reload()

    def action_pause(self) -> None:
        self.pacer.paused = not self.pacer.paused
        self.show()

    def action_skip(self) -> None:
        self.pacer.skip()
        self.looking = False
        self.show()

    def action_pace(self, by: int) -> None:
        self.notify(f"A bot takes {self.pacer.change_pace(by):g} seconds a move.", timeout=1.5)

    # Looking around

    def look_at(self, node: Node) -> None:
        self._look(partial(self.session.go, node))

    def _look(self, move_cursor: Callable[[], object]) -> None:
        move_cursor()
        self.looking = self.session.in_past
        if self.session.cursor.ended:
            self._announced = self.session.cursor.id
        self.show()

    def action_step(self, direction: int, by_round: bool = False) -> None:
        self._look(partial(self.session.step, direction, by_round))

    def action_start(self) -> None:
        self.look_at(self.session.first_stop())

    def action_tip(self) -> None:
        self.look_at(self.session.line[-1])

    def action_fresh_luck(self) -> None:
        if isinstance(self.session.position.prompt, Over):
            self.session.step(-1)
        self.change(self.session.fresh_luck)

    def action_leave(self) -> None:
        if self.stage.moves.square:
            self.stage.moves.narrow(None)
        elif not self.stage.moves.has_focus:
            self.stage.moves.focus()
        else:
            self.app.pop_screen()

    # Switches

    def action_dice(self) -> None:
        def switch() -> None:
            self.session.annotate(marks.Dice(not self.session.tree.table_dice))
            if not self.session.in_past:
                self.session.advance()

        self.change(switch, plays_on=False)

    def action_reload(self) -> None:
        def reload() -> None:
            self.pacer.halt()
            self.onlookers.session = self.sources.reload(self.session)
            self.pacer.paused, self.looking = False, self.session.in_past
            if not self.session.notices:
                self.notify("Reloaded. The log still holds.", timeout=2)
            if self.session.journal and not self.session.in_past:
                self.session.advance()

        self.change(reload, plays_on=False)

    def action_errand(self, name: str) -> None:
        """Open one of the table's dialogs or screens."""
        with refusals_shown(self):
            errands.BY_NAME[name](self)


def question_is_private(onlookers: Onlookers) -> bool:
    with suppress(GameError):
        return onlookers.waiting_for is not None
    return False
