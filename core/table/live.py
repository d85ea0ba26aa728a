"""One live game: its session, its viewers, its bots and its clock. Only commands change it."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from takeback.core.bots import saved
from takeback.core.bots.names import stale_warnings, trained_files
from takeback.core.contract.errors import GameError
from takeback.core.contract.options import setting, values_of
from takeback.core.contract.prompts import TABLE, Choose, Over
from takeback.core.engine.stepping import Step
from takeback.core.session.session import Session
from takeback.core.session.storage import Mode
from takeback.core.table import commands
from takeback.core.table.bots import Bots, BotTurn
from takeback.core.table.commands import Command
from takeback.core.table.interpreting import annotation_for, as_own, event_for, node_at
from takeback.core.table.sources import Sources
from takeback.core.table.stopwatch import Stopwatch
from takeback.core.table.take_backs import before_last_move, is_still_open, take_back
from takeback.core.table.viewers import Epochs, SeatViewer, SharedScreen, Viewer, open_seats
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.tree import Node, common_ancestor

PACES = (0.0, 0.15, 0.3, 0.6, 1.2, 2.5)
"""Seconds from one bot's move to the next."""


class StaleCommand(Refused):
    """The game is no longer at the moment that a command was meant for."""


class LiveGame:
    pace = 3

    def __init__(
        self,
        session: Session,
        sources: Sources | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.session = session
        self.sources = sources or Sources()
        self.host = SharedScreen(session)
        self.viewers: list[Viewer] = [self.host]
        self.paused = False
        self.looking = session.in_past
        """The host is looking at the past, so play waits."""
        self.take_back: tuple[int, Node] | None = None
        """The seat that asks for one, and the moment to go back to."""
        self.on_change: list[Callable[[], object]] = []
        self.present = session.node
        """Where play stands."""
        self._epochs = Epochs(session)
        self._hurrying = False
        self._thinking: defaultdict[int, Stopwatch] = defaultdict(lambda: Stopwatch(now))
        """For seats on their own devices, which may think at the same time."""
        self._bots = Bots(session)
        self._stopwatch = Stopwatch(now)
        self._stamp = self.sources.stamp(session)
        self._settle()

    def start(self) -> None:
        """Deal a new session, or finish what was under way when this one was closed."""
        with self._changing():
            self._warn_of_stale_bots()
            self._run_on()

    def join(self, seat: int) -> Viewer:
        """A viewer who has `seat` to themselves, or with TABLE only watches."""
        if not 0 <= seat <= len(self.session.tree.seats):
            raise Refused(f"There is no seat {seat}.")
        self.viewers.append(SeatViewer(self.session, seat, self.present, self._epochs))
        return self.viewers[-1]

    def leave(self, viewer: Viewer) -> None:
        with self._changing():
            self.viewers.remove(viewer)

    @property
    def is_hosting(self) -> bool:
        return self.host.kept is not None

    @property
    def _is_attended(self) -> bool:
        """The others' game does not wait while the host has a dialog open."""
        return self.host.at_table or self.is_hosting

    def close(self) -> None:
        if self._is_live:
            with suppress(Refused):  # Leaving must not wind the clock back.
                self.session.spend(self._stopwatch.read(self.session.node.id)[1])
        self.session.close()

    # Commands

    def send(self, viewer: Viewer, command: Command) -> None:
        """Carry a command out, or refuse it with the reason."""
        if isinstance(command, commands.HostCommand) and viewer is not self.host:
            raise Refused("Only the host can do that.")
        if isinstance(command, commands.SeatCommand | commands.AtMoment | commands.AskTakeBack):
            self._check_moment(viewer, command.moment, getattr(command, "seat", TABLE))
        if isinstance(viewer, SeatViewer):
            command = as_own(self.session, viewer, command)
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
                    self.take_back = (
                        viewer.own_seat,
                        before_last_move(self.session, self.present, viewer.own_seat),
                    )
                case _ if annotation := annotation_for(self.session, viewer, command):
                    self.session.annotate(*annotation)
                    if isinstance(command, commands.ChangeSeats):
                        self._warn_of_stale_bots()
                case _:
                    self._switch(command)

    def _check_moment(self, viewer: Viewer, moment: int, seat: int) -> None:
        if self.looking and viewer is not self.host:
            raise StaleCommand("The host is looking back, so play waits.")
        then = viewer.node_at(moment)
        if then is not self.session.node and not (then and is_still_open(self.session, then, seat)):
            raise StaleCommand("The game is no longer at that moment.")

    def _answer(self, viewer: Viewer, command: commands.SeatCommand) -> None:
        session, node = self.session, self.session.node.id
        event = event_for(session, viewer, command)
        if isinstance(command, commands.Roll):
            session.roll(event)
        elif event is not None:
            think_ms, clock_ms = self._stopwatch.read(node)
            own = self._thinking[session.decider(command.seat)]
            session.play(
                event, command.seat, own.read(0)[0] if self.is_hosting else think_ms, clock_ms
            )
            own.forget(0)
            self._stopwatch.forget(node)
        self.looking = False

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
        self.looking = False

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
            hosting = self.is_hosting
            self.looking = (
                self.session.node is not self.present if hosting else self.session.in_past
            )

    def _switch(self, command: Command) -> None:
        session = self.session
        match command:
            case commands.Pause():
                self.paused = command.on
            case commands.HurryBots():
                self._hurrying, self.paused, self.looking = True, False, False
            case commands.ChangePace():
                self.pace = max(0, min(self.pace + command.slower, len(PACES) - 1))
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
                if command.seats is not None and not self.is_hosting:
                    session.annotate(marks.Cursor())  # One that was only looked at is now a copy.
                    self.present, self.looking = session.node, False
                self.host.keep(command.seats)
                self._run_on()
            case commands.AnswerTakeBack():
                asked, self.take_back = self.take_back, None
                if asked and command.granted:
                    session.annotate(*take_back(self.present, asked[1], asked[0]))
                    session.go(asked[1])
                    self._epochs.went_back(session, asked[1])
                    self.present, self.looking = asked[1], False
            case commands.Reload():
                self._stamp = self.sources.stamp(session)
                self.session = self.sources.reload(session)
                self._bots, self.present = Bots(self.session), self.session.node
                self.take_back = None
                self._epochs.went_back(self.session, self.present)
                self.paused, self.looking = False, self.session.in_past
                self._run_on()

    @property
    def files_changed(self) -> bool:
        """Whether a watched file has been saved since the last `Reload`."""
        return self.sources.watch and self.sources.stamp(self.session) != self._stamp

    # Bots

    @property
    def bot(self) -> str | None:
        """The bot whose decision it is."""
        prompt = self.session.position.prompt
        return self.session.bot_of(prompt.seat) if isinstance(prompt, Choose) else None

    @property
    def bots_may_move(self) -> bool:
        # A session that would be copied is only looked at, until somebody asks for more.
        mode = self.session.mode
        writable = mode is Mode.WRITING or (mode is Mode.COPY_ON_WRITE and self._hurrying)
        return writable and not (self.looking or self.paused)

    @property
    def seconds_a_move(self) -> float:
        return 0 if self._hurrying else PACES[self.pace]

    def bot_turn(self) -> BotTurn | None:
        """The thinking to be done now, if it is a bot's turn and nothing holds it back."""
        if self.bot and self.bots_may_move and self._is_attended:
            return self._bots.turn(self.bot, self.seconds_a_move)
        return None

    def finish_bot_turn(self, turn: BotTurn, result: Step | Refused) -> None:
        """Take the step that a bot came to. A failure pauses the bots, and is raised."""
        session = self.session
        if turn.session is not session or turn.node is not session.node or not self.bots_may_move:
            return
        with self._changing():
            self.paused = True
            if isinstance(result, Refused):
                raise result
            session.extend([result])
            self.paused = False
            cap, bots_only = session.game.max_rounds, all(seat.bot for seat in session.tree.seats)
            if bots_only and session.at(turn.node).round <= cap < session.position.round:
                self.paused = True
                session.notices.append(
                    f"Paused after round {cap}, where a simulation would cut this game off."
                )

    def run_bots(self) -> None:
        """Let the bots move on this thread, until a person must decide or they are paused."""
        while turn := self.bot_turn():
            self.finish_bot_turn(turn, turn.think(lambda: False))

    def _warn_of_stale_bots(self) -> None:
        session, position = self.session, self.session.position
        bots, rules = [s.bot for s in session.tree.seats if s.bot], values_of(position.rules)
        with suppress(Refused):  # A bot that is not there says so when its turn comes.
            trained = trained_files(session.game, position.players, bots, rules)
            session.notices += stale_warnings(session.game, rules, position.players, trained)
        session.notices += saved.take_notices()

    # The clock

    def clock_ms(self, node: Node) -> int | None:
        """The time that is left for the decision at `node`, if it has a clock."""
        prompt = self.session.at(node).prompt
        if not (isinstance(prompt, Choose) and prompt.clock):
            return None
        return max(0, prompt.clock.left_ms - self._stopwatch.on_clock(node.id))

    def tick(self) -> bool:
        """Call it a few times a second. Returns whether there is something new to show."""
        self.session.guard()
        node = self.session.node
        if not self._is_attended or self.clock_ms(node) != 0:
            return bool(self.session.notices)
        with self._changing():
            spent = self._stopwatch.on_clock(node.id)
            self._stopwatch.forget(node.id)
            self.session.spend(spent)
        return True

    # After every change

    @property
    def _is_live(self) -> bool:
        return self.session.mode is Mode.WRITING and not self.session.in_past

    def _run_on(self) -> None:
        if self._is_live:
            self.session.advance()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        except GameError:
            self.paused = self.paused or bool(self.bot)
            raise
        finally:
            self._settle()

    def _settle(self) -> None:
        session = self.session
        self.looking = self.looking and (self.is_hosting or session.in_past)
        if not self.looking:
            was, self.present = self.present, session.node
            if common_ancestor(was, session.node) is not was:
                self._went_back(was)
        for viewer in self.viewers:
            viewer.follow(session, self.present, playing=not self.looking)
        self._hurrying = (
            bool(self.bot) and self.bots_may_move and self._is_attended and self._hurrying
        )
        deciding = isinstance(session.position.prompt, Choose) and not self.paused
        if deciding and any(map(self._is_thinking, self.viewers)):
            clocked = not (session.in_past or self.bot or session.mode is Mode.READ_ONLY)
            self._stopwatch.watch(session.node.id, clocked)
        else:
            self._stopwatch.watch(None)
        if self.is_hosting:
            self._time_each_seat()
        for listener in self.on_change:
            listener()

    def _went_back(self, was: Node) -> None:
        """The host has played on from the past."""
        self.take_back = None
        self._epochs.went_back(self.session, self.present)
        if self.is_hosting:
            with suppress(Refused):
                self.session.annotate(*take_back(was, self.present, TABLE))

    def _time_each_seat(self) -> None:
        session, prompt = self.session, self.session.at(self.present).prompt
        asked = {*map(session.decider, open_seats(prompt))} if isinstance(prompt, Choose) else set()
        thinkers = [viewer for viewer in self.viewers if viewer.thinking and not self.paused]
        for seat in {*asked, *self._thinking}:
            if seat in asked:
                self._thinking[seat].watch(0 if any(v.holds(seat) for v in thinkers) else None)
            else:
                del self._thinking[seat]

    def _is_thinking(self, viewer: Viewer) -> bool:
        with suppress(GameError):
            if viewer.waiting_for is not None:
                return False
        # On another device, hiding the page does not stop the game's clock.
        return (viewer.thinking or viewer is not self.host) and viewer.holds(self.host.asked)
