"""Drawing the table: the title bar, and the game's panels laid out with the other parts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text
from textual.geometry import Region

from takeback.core.check.probes import check_panels
from takeback.core.contract import panels as kinds
from takeback.core.contract.game import GameError
from takeback.core.contract.prompts import TABLE, Choose
from takeback.core.session import narration
from takeback.events.errors import Refused, shorten
from takeback.events.tree import Node
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.drawing.grid import Board
from takeback.tui.drawing.packing import pack
from takeback.tui.table import geometry
from takeback.tui.table.board import BoardView, PanelsView
from takeback.tui.table.lines import LinesView
from takeback.tui.table.log import LogView
from takeback.tui.table.moves import MoveList
from takeback.tui.widgets.base import colours_of
from takeback.tui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from takeback.tui.table.screen import TableScreen

LOOK_BACK = 300


class TitleBar(Canvas):
    def __init__(self, table: "TableScreen") -> None:
        super().__init__(id="title")
        self.table = table

    def draw(self, width: int, height: int) -> Sequence[Text]:
        table, colours = self.table, self.colours
        session, position = table.session, table.session.position
        game = session.game
        try:
            with game.errors_located():
                phase = game.phase(
                    position.rules, narration.known(position, table.onlookers.viewer)
                )
        except GameError:
            phase = ""
        number = (
            (session.cursor.entry.round if session.cursor.entry else 0)
            if session.cursor.ended
            else position.round
        )
        parts = dict.fromkeys([f"{game.round_name} {number}" if number else "Set-up", phase])
        left = Text.assemble(
            " ", plain(game.title, colours.title), plain("".join(f" · {p}" for p in parts if p))
        )
        right = Text("  ").join(
            plain(text, colours.tone(tone) + colours.tone("strong")) for text, tone in self._flags()
        )
        if session.tree.title:
            left.append_text(plain(f" · {session.tree.title[:200]}", colours.tone("dim")))
        line = Text.assemble(fitted(left, max(20, width - right.cell_len - 2)), " ", right, " ")
        line.stylize_before(colours.fill("warn" if session.in_past else "info", 0.18))
        return [line]

    def _flags(self) -> list[tuple[str, str]]:
        table, session = self.table, self.table.session
        prompt, flags = session.position.prompt, []
        if isinstance(prompt, Choose) and prompt.clock:
            seconds = -(
                -max(0, prompt.clock.left_ms - table.stopwatch.on_clock(session.cursor.id)) // 1000
            )
            flags.append((f"{seconds // 60}:{seconds % 60:02}", "bad" if seconds < 30 else "good"))
        if viewer := table.onlookers.viewer:
            flags.append((f"{table.names[viewer]}'s view", f"seat{(viewer - 1) % 8 + 1}"))
        states = {
            "read-only": session.read_only,
            "revealed": table.onlookers.revealed,
            "table dice": session.tree.table_dice,
            "house rule": session.cursor.house_ruled,
            "paused": table.pacer.paused,
            "◂ past": session.in_past,
        }
        flags += [(name, "warn") for name, holds in states.items() if holds]
        if len(session.tree.lines) > 1 or session.line[-1].line.name:
            flags.append((shorten(session.line[-1].line.title, 20), "info"))
        return flags


class Stage:
    def __init__(self, table: "TableScreen") -> None:
        self.table = table
        self.title = TitleBar(table)
        self.moves = MoveList()
        self.board = BoardView(self.moves)
        self.panels = PanelsView()
        self.log = LogView(table.onlookers, table.look_at)
        self.lines = LinesView(table.onlookers, lambda line: table.look_at(line.tip))
        self.parts = [self.title, self.moves, self.board, self.panels, self.log, self.lines]
        self._placed: dict[str, Region] = {}
        self._tallest: dict[tuple[int, int], int] = {}

    def draw(self) -> None:
        table, colours = self.table, colours_of(self.table)
        width, height = max(table.app.size.width, 40), max(table.app.size.height - 2, 12)
        roomy = geometry.is_roomy(width, height)
        now, before = self._panels(table.session.cursor), self._panels(self._last_look())

        grid, old_grid = (
            next((p for p in ps if isinstance(p, kinds.Grid)), None) for ps in (now, before)
        )
        board = Board(grid, old_grid, colours, geometry.board_room(width, height)) if grid else None
        is_framed = bool(
            board and roomy and board.height + 12 <= height and board.width < width // 2
        )
        self.board.board, self.board.is_framed = board, is_framed
        now, before = [p for p in now if p is not grid], [p for p in before if p is not old_grid]

        def measure(across: int, most: int) -> int:
            self.panels.drawing = pack(now, before, colours, across, most, roomy)
            # Growing but never shrinking keeps the moves from jumping about.
            key = across, most
            self._tallest[key] = max(self._tallest.get(key, 0), len(self.panels.drawing))
            return self._tallest[key]

        size = (board.width + 4 * is_framed, board.height + 2 * is_framed) if board else None
        regions = {
            n: r.translate((0, 1))
            for n, r in geometry.arrange(width, height, size, measure).items()
        }
        self.panels.can_focus = len(self.panels.drawing) > regions["panels"].height
        self._place(regions | {"title": Region(0, 0, width, 1)})
        self.log.follow()
        self.lines.follow()
        for part in (self.title, self.board, self.panels):
            part.redraw()

    def _place(self, regions: dict[str, Region]) -> None:
        for part in self.parts if regions != self._placed else ():
            region = regions.get(part.id or "")
            part.display = bool(region)
            if region:
                part.styles.offset = region.offset
                part.styles.width, part.styles.height = region.size
        self._placed = regions

    def _last_look(self) -> Node:
        """The moment before the latest move or typed roll, against which changes stand out."""
        session = self.table.session
        for node in reversed(
            session.line[max(0, session.cursor.step - LOOK_BACK) : session.cursor.step + 1]
        ):
            if node.parent and node.entry and (node.entry.origin == "player" or node.entry.typed):
                return node.parent
        return session.cursor

    def _panels(self, node: Node) -> list[kinds.Panel]:
        table = self.table
        position, viewer = table.session.at(node), table.onlookers.viewer
        seat = table.onlookers.asked if viewer is None else viewer
        try:
            with position.game.errors_located():
                known = narration.known(position, viewer)
                panels = list(
                    position.game.panels(position.rules, known, seat or TABLE, table.names)
                )
                if position.game.path:
                    check_panels(panels)
                return panels
        except Refused as error:
            return [
                kinds.Text("The panels cannot be drawn", [str(error), "Mend it, and press Ctrl+R."])
            ]
