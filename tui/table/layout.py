"""The table's parts, each given its piece of a seat view and its place on the screen."""

from textual.geometry import Region, Size

from takeback.core.contract import panels as kinds
from takeback.core.table.client import Client, SeatClient
from takeback.core.table.views import SeatView
from takeback.tui.drawing.colours import Colours
from takeback.tui.drawing.grid import Board
from takeback.tui.drawing.packing import pack, with_legends
from takeback.tui.table import geometry
from takeback.tui.table.board import BoardView, PanelsView
from takeback.tui.table.lines import LineList
from takeback.tui.table.log import LogView
from takeback.tui.table.moves import MoveList
from takeback.tui.table.title import TitleBar


class TableLayout:
    def __init__(self, client: SeatClient, view: SeatView) -> None:
        self.client = client
        self.title = TitleBar(view)
        self.moves = MoveList()
        self.board = BoardView(self.moves)
        self.panels = PanelsView()
        self.log = LogView(view.log, client.log)
        self.lines = LineList()
        self.widgets = [self.title, self.moves, self.board, self.panels, self.log, self.lines]
        self.main_board = 0
        self._placed: dict[str, Region] = {}
        self._tallest: dict[tuple[int, int], int] = {}

    def draw(self, view: SeatView, colours: Colours, screen: Size) -> None:
        width, height = max(screen.width, 40), max(screen.height - 2, 12)
        roomy = geometry.is_roomy(width, height)
        now, before = with_legends(view.panels), view.earlier_panels

        grids, old_grids = ([p for p in ps if isinstance(p, kinds.Grid)] for ps in (now, before))
        self.moves.boards = [each.title for each in grids]
        self.main_board = self.moves.board
        grid, old_grid = (next(iter(gs[self.main_board :]), None) for gs in (grids, old_grids))
        board = Board(grid, old_grid, colours, geometry.board_room(width, height)) if grid else None
        is_framed = bool(
            board and roomy and board.height + 12 <= height and board.width < width // 2
        )
        self.board.board, self.board.is_framed, self.board.seat = board, is_framed, view.me
        now, before = [p for p in now if p is not grid], [p for p in before if p is not old_grid]

        def measure(across: int, most: int) -> int:
            self.panels.drawing = pack(now, before, colours, across, most, roomy, view.me)
            # Growing but never shrinking keeps the moves from jumping about.
            key = across, most
            self._tallest[key] = max(self._tallest.get(key, 0), len(self.panels.drawing))
            return self._tallest[key]

        size = (board.width + 4 * is_framed, board.height + 2 * is_framed) if board else None
        regions = {
            n: r.translate((0, 1))
            for n, r in geometry.arrange(width, height, size, measure).items()
        }
        lines = (
            self.client.lines() if "lines" in regions and isinstance(self.client, Client) else []
        )
        if "lines" in regions and not lines:
            regions["log"] = regions["log"].union(regions.pop("lines"))
        self.panels.can_focus = len(self.panels.drawing) > regions["panels"].height
        self._place(regions | {"title": Region(0, 0, width, 1)})
        self.title.show(view)
        self.log.show(view.log, view.since)
        if "lines" in regions:
            self.lines.show(lines, view.line, can_branch=not view.read_only)
        for part in (self.board, self.panels):
            part.redraw()

    def _place(self, regions: dict[str, Region]) -> None:
        for part in self.widgets if regions != self._placed else ():
            region = regions.get(part.id or "")
            part.display = bool(region)
            if region:
                part.styles.offset = region.offset
                part.styles.width, part.styles.height = region.size
        self._placed = regions
