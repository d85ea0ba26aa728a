"""One viewer's end of a live game. A screen or a test needs nothing else to play."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import values_of
from takeback.core.contract.panel_checks import check_panels
from takeback.core.contract.panels import Panel, Text
from takeback.core.contract.prompts import ALL_SEEING, TABLE, Choose, Names
from takeback.core.engine.position import Position
from takeback.core.session import narration
from takeback.core.session.session import Session
from takeback.core.session.storage import Mode
from takeback.core.table.commands import Command
from takeback.core.table.completing import completed
from takeback.core.table.decisions import decision_for
from takeback.core.table.endings import ending_of
from takeback.core.table.interpreting import line_numbered, node_at
from takeback.core.table.lines import compare_lines, ends_of, list_lines
from takeback.core.table.live import LiveGame
from takeback.core.table.log import LogReader
from takeback.core.table.rulebook import rulebook
from takeback.core.table.take_backs import last_move
from takeback.core.table.viewers import Viewer, awaited_seats
from takeback.core.table.views import (
    Asking,
    LineComparison,
    LinePreview,
    LineView,
    LogWindow,
    MoveView,
    NoteView,
    Rulebook,
    SeatView,
)
from takeback.events import marks
from takeback.events.errors import Refused, shorten
from takeback.events.tree import Node

LOOK_BACK = 300
"""Events, in search of the latest move."""


class HintRequest(Struct, frozen=True):
    """A decision, for bots to weigh from its seat's view."""

    position: Position
    rolls_used: Mapping[str, int]
    seat: int
    moves: Sequence[MoveView]
    logged: bool


class SeatClient(ABC):
    """What a screen needs to play, whether the game runs in this process or on a host."""

    longest_name = 20

    @abstractmethod
    def send(self, command: Command) -> None: ...

    @abstractmethod
    def view(self, log_rows: int = 20) -> SeatView: ...

    @abstractmethod
    def clock_ms(self) -> int | None: ...

    @abstractmethod
    def log(self, step: int, rows: int) -> LogWindow: ...

    @abstractmethod
    def rulebook(self) -> Rulebook: ...

    @abstractmethod
    def survey_of(self, author: str) -> marks.Survey: ...

    @abstractmethod
    def take_notices(self) -> list[str]: ...


class Client(SeatClient):
    def __init__(self, live: LiveGame, viewer: Viewer | None = None) -> None:
        """Without a `viewer`, it is the host's screen."""
        self.live = live
        self.viewer = viewer or live.host
        self._log = LogReader(self.viewer)
        self._drawn = lru_cache(maxsize=8)(self._draw)
        """Each view also has the panels of an earlier moment, which mostly stays the same."""

    def send(self, command: Command) -> None:
        self.live.send(self.viewer, command)

    def view(self, log_rows: int = 20) -> SeatView:
        live, viewer, session = self.live, self.viewer, self.viewer.session
        node, position, names = viewer.cursor.node, viewer.cursor.position, self._names
        game, line, perspective = session.game, viewer.cursor.line[-1].line, viewer.perspective
        number = node.entry.round if node.entry and node.ended else position.round
        phase = ""
        with suppress(GameError), game.errors_located():
            phase = game.phase(position.rules, narration.known(position, perspective))
        since = self._since()
        return SeatView(
            revision=live.revision(viewer),
            moment=self.moment,
            seat=None if perspective == ALL_SEEING else perspective,
            me=self._me(perspective),
            game_title=game.title,
            session_title=session.tree.title,
            when=narration.round_title(game, number),
            phase=phase,
            seats=session.tree.seats,
            names=names,
            rules=values_of(position.rules) if viewer.is_host else {},
            panels=self._panels(node),
            earlier_panels=self._panels(since),
            since=since.step,
            decision=decision_for(viewer, names, live.bots.may_move),
            log=self.log(node.step, log_rows),
            ending=ending_of(viewer, names) if node.ended else None,
            clock_ms=self.clock_ms(),
            line=line.number if viewer.sees_other_lines else 1,
            line_title=line.title
            if viewer.sees_other_lines and (session.tree.lines[1:] or line.name)
            else "",
            has_secrets=game.has_secrets,
            read_only=session.mode is Mode.READ_ONLY,
            revealed=viewer.revealed,
            table_dice=session.tree.table_dice,
            house_ruled=node.house_ruled,
            paused=live.table.paused,
            in_past=live.table.looking
            if live.table.is_hosting and viewer is live.host
            else node is not viewer.cursor.line[-1],
            looking=live.table.looking,
            held=[seat for seat in range(1, position.players + 1) if viewer.holds(seat)],
            take_back=asked.seat if (asked := live.take_backs.request) else TABLE,
            waiting_for=[*map(session.decider, awaited_seats(position.prompt))]
            if isinstance(position.prompt, Choose)
            else (),
            my_turn=live.table.waits_for(viewer),
            message=live.table.messages.get(viewer.own_seat, (0, "")),
            game_number=live.table.game_number,
            keen=sorted(live.table.keen),
        )

    # What a seat view holds only a part of

    @property
    def moment(self) -> int:
        return self.viewer.number_of(self.viewer.cursor.node)

    def clock_ms(self) -> int | None:
        return self.live.clocks.left_ms(self.viewer.cursor.node)

    def log(self, step: int, rows: int) -> LogWindow:
        return self._log.window(step, rows)

    def rulebook(self) -> Rulebook:
        position = self.viewer.cursor.position
        book = rulebook(position.game, position.rules, self.viewer.is_host)
        art = self.live.table.gallery.with_art
        return replace(
            book, cards={title: [*map(art, faces)] for title, faces in book.cards.items()}
        )

    def lines(self) -> list[LineView]:
        """There are none for a viewer who may not know of the others."""
        if not self.viewer.sees_other_lines:
            return []
        return list_lines(self.viewer)

    def preview(self, number: int) -> LinePreview:
        line = line_numbered(self.viewer.session, number)
        panels = self._panels(line.tip, self.viewer.perspective_on(line.tip))
        return LinePreview(*ends_of(self.viewer, line), panels)

    def compare(self, a: int, b: int, last_round: int | None = None) -> LineComparison:
        first, second = (line_numbered(self.viewer.session, number) for number in (a, b))
        return compare_lines(self.viewer, first, second, self._names, last_round)

    def notes(self) -> list[NoteView]:
        session = self.viewer.session
        pinned = (
            (session.tree.nodes[mark.event], note)
            for mark, note in session.tree.notes.values()
            if self.viewer.may_read(mark, note)
        )
        return [NoteView(note, node.order, narration.when(session, node)) for node, note in pinned]

    def survey_of(self, author: str) -> marks.Survey:
        return self.viewer.survey_of(author)

    def describe(self, moment: int) -> str:
        """'Day 3: Ann loots the pharmacy'."""
        session = self.viewer.session
        node = node_at(self.viewer, moment)
        on_line = self.viewer.cursor.is_on_line(node)
        perspective = (
            self.viewer.perspective if on_line else self.viewer.perspective_on(node.line.tip)
        )
        return f"{narration.when(session, node)}: {narration.passage(session, node, perspective)}"

    # For the host alone, since they hand over more than a view

    def take_notices(self) -> list[str]:
        notices = self._hosted().notices
        taken, notices[:] = list(notices), []
        return taken

    @property
    def game(self) -> Game:
        return self._hosted().game

    @property
    def session_id(self) -> str:
        return self._hosted().id

    def line_to_review(self) -> tuple[Session, Node]:
        if self.viewer.perspective != ALL_SEEING:
            raise Refused(
                "A review would give secrets away. Finish the game, or reveal all with v."
            )
        return self._hosted(), self.viewer.cursor.line[-1]

    def take_hint(self) -> HintRequest:
        """The decision at the cursor. Before the line has ended, this is logged."""
        session, viewer = self._hosted(), self.viewer
        choice = session.position.prompt
        if not isinstance(choice, Choose) or not choice.moves:
            raise Refused("There is no move to evaluate here. Go to a decision first.")
        decision = decision_for(viewer, self._names, bots_move=False)
        if decision.asking is not Asking.MOVE:
            raise Refused(decision.error or "This decision is another seat's secret.")
        logged = not viewer.cursor.line[-1].ended
        if logged:
            session.annotate(marks.Hint(decision.seat))
        rolls_used = dict(viewer.cursor.rolls_used())
        return HintRequest(session.position, rolls_used, decision.seat, decision.moves, logged)

    def _told(self, error: Refused) -> str:
        return narration.told(error, self.viewer.is_host)

    def _hosted(self) -> Session:
        if self.viewer is not self.live.host:
            raise Refused("Only the host can do that.")
        return self.live.session

    @property
    def _names(self) -> Names:
        whole = self.viewer.session.names
        cut = [shorten(name, self.longest_name) for name in whole]
        return [
            short
            if short == name or cut.count(short) == 1
            else f"{shorten(name, self.longest_name - 2)} {seat}"
            for seat, (name, short) in enumerate(zip(whole, cut, strict=True))
        ]

    def _me(self, perspective: narration.Perspective) -> int:
        """With nothing to hide, a shared screen is laid out for whoever is asked."""
        viewer = self.viewer
        has_a_seat = self.live.table.is_hosting or not viewer.is_host
        return (
            perspective
            if perspective != ALL_SEEING
            else viewer.own_seat * has_a_seat or viewer.asked
        )

    def _since(self) -> Node:
        """The viewer's own last move, if others have moved since. Else the moment before the latest."""
        viewer, latest = self.viewer, self._before_last_move()
        seat = viewer.own_seat or (viewer.asked if viewer.holds(viewer.asked) else TABLE)
        own = last_move(viewer.session, viewer.cursor.node, seat, LOOK_BACK)
        return own if own and own.step <= latest.step else latest

    def _before_last_move(self) -> Node:
        cursor = self.viewer.cursor
        for node in reversed(
            cursor.line[max(0, cursor.node.step - LOOK_BACK) : cursor.node.step + 1]
        ):
            if node.parent and node.entry and (node.entry.origin == "player" or node.entry.typed):
                return node.parent
        return cursor.node

    def _panels(self, node: Node, perspective: narration.Perspective | None = None) -> list[Panel]:
        perspective = self.viewer.perspective if perspective is None else perspective
        seat, names = self._me(perspective), tuple(self._names)
        return self._drawn(self.viewer.session, node.id, perspective, seat, names)

    def _draw(
        self,
        session: Session,
        node: int,
        perspective: narration.Perspective,
        seat: int,
        names: Names,
    ) -> list[Panel]:
        position = session.moments[node].position
        try:
            with position.game.errors_located():
                known = narration.known(position, perspective)
                panels = list(position.game.panels(position.rules, known, seat, list(names)))
                if position.game.path:
                    check_panels(panels)
                return [completed(each, self.live.table.gallery) for each in panels]
        except Refused as error:
            advice = "Fix the error, then press Ctrl+R to reload."
            return [Text("The panels cannot be drawn", [self._told(error), advice])]
