"""One live game. Only commands change it, and each is handed to the part whose job it is."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from takeback.core.contract.errors import GameError
from takeback.core.contract.options import setting, values_of
from takeback.core.contract.prompts import TABLE, Choose, Over
from takeback.core.engine.stepping import Step
from takeback.core.session.session import Session
from takeback.core.session.storage import Mode
from takeback.core.table import commands
from takeback.core.table.bot_play import BotPlay
from takeback.core.table.bots import BotTurn
from takeback.core.table.commands import Command
from takeback.core.table.foresight import is_evident, lone_pass
from takeback.core.table.gathering import Gathering
from takeback.core.table.interpreting import annotation_for, event_for, node_at, signed
from takeback.core.table.rematches import Rematches
from takeback.core.table.sources import Sources
from takeback.core.table.take_backs import TakeBacks, is_still_open, take_back
from takeback.core.table.timekeeping import Timekeeper
from takeback.core.table.viewers import Viewer
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.tree import common_ancestor

MOST_PASSES = 40
"""That are made for people in a row. A game in which nobody can ever do more must not run away."""


class StaleCommand(Refused):
    """The game is no longer at the moment that a command was meant for."""


class LiveGame:
    def __init__(
        self,
        session: Session,
        sources: Sources | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.sources, self.table = sources or Sources(), Gathering(session)
        self.host = self.table.host
        self.bots, self.clocks = BotPlay(self.table), Timekeeper(self.table, now)
        self.take_backs, self._rematches = TakeBacks(self.table, now), Rematches(self.table)
        self.on_change: list[Callable[[], object]] = []
        self._revisions: dict[object, tuple[int, object]] = {}
        self._stamp = self.sources.stamp(session)
        self._settle()

    @property
    def session(self) -> Session:
        return self.table.session

    def start(self) -> None:
        """Deal a new session, or finish what was under way when this one was closed."""
        with self._changing():
            self.bots.warn_if_stale()
            self._run_on()

    def join(self, seat: int) -> Viewer:
        return self.table.join(seat)

    def leave(self, viewer: Viewer) -> None:
        with self._changing():
            self.table.viewers.remove(viewer)

    def close(self) -> None:
        if self._is_live:
            with suppress(Refused):  # Leaving must not wind the clock back.
                self.clocks.charge()
        self._rematches.close()
        self.session.close()

    def tick(self) -> bool:
        """Call it a few times a second. Returns whether there is something new to show."""
        self.session.guard()
        is_up = self.table.is_attended and self.clocks.left_ms(self.session.node) == 0
        if not (self.take_backs.check() or is_up):
            return bool(self.session.notices)
        with self._changing():
            if is_up:
                self.clocks.charge()
        return True

    def revision(self, viewer: Viewer) -> int:
        """It goes only by what the viewer may know, so that it tells of nobody else's notes."""
        table, tree = self.table, self.session.tree
        whose = viewer.own_seat if viewer is not self.host else None
        known = (
            (
                self.session,
                table.present,
                tree.seats,
                tree.title,
                tree.table_dice,
                len(tree.assists),
            ),
            (table.looking, table.paused, self.take_backs.request, sorted(table.keen)),
            [note for mark, note in tree.notes.values() if viewer.may_read(mark, note)],
            (table.messages.get(viewer.own_seat), viewer.survey_of(""), viewer.revealed),
        )
        number, last = self._revisions.get(whose, (0, None))
        self._revisions[whose] = number + (known != last), known
        return self._revisions[whose][0]

    @property
    def files_changed(self) -> bool:
        """Whether a watched file has been saved since the last `Reload`."""
        return self.sources.watch and self.sources.stamp(self.session) != self._stamp

    def take_sheet_news(self) -> str:
        """Once after each save of a free table's sheet: what has changed in it, if anything."""
        if self.session.game.has_rules or self.sources.watch or self.table.present.ended:
            return ""
        was, self._stamp = self._stamp, self.sources.stamp(self.session)
        return self.sources.news(self.session) if was != self._stamp else ""

    def finish_bot_turn(self, turn: BotTurn, result: Step | Refused) -> None:
        if self.bots.is_current(turn):
            with self._changing():
                self.bots.take(turn, result)
                self._pass_for_people()

    def run_bots(self) -> None:
        """Let the bots move on this thread, until a person must decide or they are paused."""
        while turn := self.bots.turn():
            self.finish_bot_turn(turn, turn.think(lambda: False))

    # Commands

    def send(self, viewer: Viewer, command: Command) -> None:
        """Carry a command out, or refuse it with the reason."""
        if isinstance(command, commands.HostCommand) and viewer is not self.host:
            raise Refused("Only the host can do that.")
        if isinstance(command, commands.SeatCommand | commands.AtMoment | commands.AskTakeBack):
            self._check_moment(viewer, command.moment, getattr(command, "seat", TABLE))
        with self._changing():
            match command:
                case commands.SeatCommand():
                    self._answer(viewer, command)
                case commands.AtMoment():
                    self._intervene(command)
                case commands.Look():
                    self._look(viewer, command)
                case commands.Attend():
                    viewer.at_table, viewer.thinking = command.at_table, command.thinking
                case commands.AskTakeBack():
                    self.take_backs.ask(viewer.own_seat)
                case commands.AskForAnother():
                    self._rematches.ask(viewer.own_seat)
                case commands.AnswerSurvey():
                    self._rematches.record(signed(command.survey, viewer), command.game_number)
                case _ if annotation := annotation_for(self.session, viewer, command):
                    self.session.annotate(*annotation)
                    if isinstance(command, commands.ChangeSeats):
                        self.bots.warn_if_stale()
                case _:
                    self._switch(command)

    def _check_moment(self, viewer: Viewer, moment: int, seat: int) -> None:
        if self.table.looking and viewer is not self.host:
            raise StaleCommand("The host is looking back, so play waits.")
        then = viewer.node_at(moment)
        if then is not self.session.node and not (then and is_still_open(self.session, then, seat)):
            raise StaleCommand("The game is no longer at that moment.")

    def _answer(self, viewer: Viewer, command: commands.SeatCommand) -> None:
        session, node = self.session, self.session.node
        event = event_for(session, viewer, command)
        if isinstance(command, commands.Roll):
            session.roll(event)
        elif event is not None:
            decider = session.decider(command.seat)
            session.play(event, command.seat, *self.clocks.read(node, decider))
            self.clocks.forget(node, decider)
        self.table.looking = False
        self._pass_for_people()

    def _pass_for_people(self) -> None:
        """Nobody is asked if all that they can do is pass, unless not asking would betray a secret."""
        session = self.session
        for _ in range(MOST_PASSES):
            position, choice = session.position, session.position.prompt
            if not isinstance(choice, Choose) or session.bot_of(choice.seat):
                return
            if not ((move := lone_pass(choice)) and is_evident(position, choice.seat)):
                return
            session.play(move)

    def _intervene(self, command: commands.AtMoment) -> None:
        session = self.session
        match command:
            case commands.TakeKeyboard():
                self.host.take_keyboard()
                return
            case commands.MakeHouseRule(option=option, value=value):
                found = setting(session.position.rules, option)
                if found.read(value) == values_of(session.position.rules)[found.name]:
                    raise Refused("The option already has that value.")
                session.house_rule(option, value)
            case commands.TryFreshLuck():
                if isinstance(session.position.prompt, Over):
                    session.step(-1)
                session.fresh_luck()
            case commands.Advance():
                session.advance()
        self.table.looking = False

    def _look(self, viewer: Viewer, command: commands.Look) -> None:
        match command:
            case commands.GoTo():
                viewer.go(node_at(viewer, command.moment))
            case commands.Browse():
                viewer.go(viewer.cursor.next_stop(command.direction, command.by_round))
            case commands.GoToStart():
                viewer.go(viewer.cursor.first_stop())
            case commands.GoToEnd():
                viewer.go(viewer.cursor.line[-1])
        if viewer is self.host:
            table, session = self.table, self.session
            table.looking = (
                session.node is not table.present if table.is_hosting else session.in_past
            )

    def _switch(self, command: Command) -> None:
        table, session = self.table, self.session
        match command:
            case commands.Pause():
                table.paused = command.on
            case commands.HurryBots():
                self.bots.hurrying, table.paused, table.looking = True, False, False
            case commands.ChangePace():
                self.bots.change_pace(command.slower)
            case commands.UseTableDice():
                session.annotate(marks.Dice(command.on))
                self._run_on()
            case commands.Reveal():
                if not session.game.has_secrets:
                    raise Refused("This game has no secrets.")
                # Secrets go up only once that is logged, but come down whatever the disk does.
                self.host.revealed = False
                session.annotate(marks.Reveal(command.on))
                self.host.revealed = command.on
            case commands.KeepSeats():
                if command.seats is not None and not table.is_hosting:
                    session.annotate(marks.Cursor())  # One that was only looked at is now a copy.
                    table.present, table.looking = session.node, False
                self.host.keep(command.seats)
                self._run_on()
            case commands.AnswerTakeBack():
                self.take_backs.answer(command.granted)
            case commands.PlayAgain():
                self._rematches.begin(self.sources, command.today)
                self._run_on()
            case commands.Reload():
                self._stamp = self.sources.stamp(session)
                table.start_from(self.sources.reload(session))
                table.paused, table.looking = False, self.session.in_past
                self._run_on()

    # After every change

    @property
    def _is_live(self) -> bool:
        return self.session.mode is Mode.WRITING and not self.session.in_past

    def _run_on(self) -> None:
        if self._is_live:
            self.session.advance()
            self._pass_for_people()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        except GameError:
            self.table.paused = self.table.paused or bool(self.bots.name)
            raise
        finally:
            self._settle()

    def _settle(self) -> None:
        table, session = self.table, self.session
        table.looking = table.looking and (table.is_hosting or session.in_past)
        if not table.looking:
            was, table.present = table.present, session.node
            if (
                common_ancestor(was, session.node) is not was
            ):  # The host has played on from the past.
                table.start_from(session)
                if table.is_hosting:
                    with suppress(Refused):
                        session.annotate(*take_back(session, was, table.present, TABLE))
        table.follow()
        self.take_backs.check()
        self.bots.hurrying = self.bots.hurrying and self.bots.is_due
        self.clocks.follow()
        for listener in self.on_change:
            listener()
