"""Fitting panels into a rectangle, as shelves of columns.

The extra ones come only if they fit. Where the others do not, cards lose their texts, the players'
table shrinks to one's own row, and at last whatever is not one's own is left out.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress

from rich.text import Text

from takeback.core.contract.panels import Cards, Grid, Panel, Span, Table
from takeback.core.contract.panels import Text as Prose
from takeback.tui.drawing.colours import Colours, fitted, joined, plain
from takeback.tui.drawing.grid import Board
from takeback.tui.drawing.panels import content, in_brief

NARROWEST_PROSE = 30
LEGEND = "Legend"


class _Box:
    """A panel with its title: in a frame when there is room, else under a rule."""

    def __init__(
        self, panel: Panel, before: object, colours: Colours, roomy: bool, brief_for: int | None
    ) -> None:
        self.panel, self.before, self.colours, self.roomy = panel, before, colours, roomy
        self.content = (
            Board(panel, before, colours)
            if isinstance(panel, Grid)
            else in_brief(panel, before, colours, brief_for)
            if brief_for is not None and isinstance(panel, Cards | Table)
            else content(panel, before, colours, roomy)
        )
        self.width = max(self.content.width, plain(panel.title).cell_len + roomy) + 4 * roomy
        self._inside: dict[int, list[Text]] = {}
        self.lines = cache(self._lines)

    def fits(self, width: int) -> bool:
        return self.width <= width or (self.content.flows and width >= NARROWEST_PROSE)

    def inside(self, width: int) -> list[Text]:
        width = width if self.content.flows else min(width, self.width)
        if width not in self._inside:
            self._inside[width] = self.content.lines(width - 4 * self.roomy)
        return self._inside[width]

    def height(self, width: int) -> int:
        return len(self.inside(width)) + 1 + self.roomy

    def _lines(self, width: int, height: int) -> list[Text]:
        body = [*self.inside(width), *[Text()] * (height - self.height(width))]
        if not self.roomy:
            return [
                self.colours.heading(self.panel.title, width),
                *(fitted(t, width) for t in body),
            ]
        return framed(self.panel.title, body, width, self.colours)


_boxes: dict[object, _Box] = {}


def _box(
    panel: Panel, before: object, colours: Colours, roomy: bool, brief_for: int | None = None
) -> _Box:
    """Most panels are as they were a move ago, and are not drawn again."""
    key = repr(panel), repr(before), colours, roomy, brief_for
    if key not in _boxes:
        if len(_boxes) > 200:
            _boxes.clear()
        _boxes[key] = _Box(panel, before, colours, roomy, brief_for)
    return _boxes[key]


def framed(title: str, body: Sequence[Text], width: int, colours: Colours) -> list[Text]:
    edge = colours.tone("rule")
    side = Text("│", edge)
    return [
        Text.assemble(
            ("╭ " if title else "╭─", edge), colours.heading(title, width - 3), ("╮", edge)
        ),
        *(joined([side, fitted(t, width - 4), side], " ") for t in body),
        Text("╰" + "─" * (width - 2) + "╯", edge),
    ]


class _Shelf:
    def __init__(self, width: int, gap: int) -> None:
        self.width, self.gap = width, gap
        self.columns: list[list[_Box]] = []
        self.widths: list[int] = []

    @property
    def spare(self) -> int:
        return self.width - sum(self.widths) - self.gap * len(self.widths)

    def heights(self) -> list[int]:
        columns = zip(self.columns, self.widths, strict=True)
        return [sum(box.height(width) for box in column) for column, width in columns]

    def take(self, box: _Box) -> bool:
        """Put it under a short column, else in a new one, if there is room for either."""
        heights = self.heights()
        for index, height in enumerate(heights):
            room = self.widths[index] + self.spare + self.gap
            width = max(self.widths[index], min(box.width, room))
            if box.fits(room) and height + box.height(width) <= max(heights) + (
                height < max(heights)
            ):
                self.columns[index].append(box)
                self.widths[index] = width
                return True
        if self.columns and not box.fits(self.spare):
            return False
        self.columns.append([box])
        self.widths.append(min(box.width, self.spare))
        return True

    def lines(self) -> list[Text]:
        spare, count = self.spare + self.gap, len(self.widths)
        self.widths = [w + spare // count + (n < spare % count) for n, w in enumerate(self.widths)]
        heights, drawn = self.heights(), []
        for column, width, height in zip(self.columns, self.widths, heights, strict=True):
            stretch = [*[0] * (len(column) - 1), max(heights) - height]
            boxes = zip(column, stretch, strict=True)
            drawn.append(
                [t for box, more in boxes for t in box.lines(width, box.height(width) + more)]
            )
        return [joined(parts, " " * self.gap) for parts in zip(*drawn, strict=True)]


def with_legends(panels: Sequence[Panel], extra: bool = True) -> list[Panel]:
    signs = [piece for panel in panels if isinstance(panel, Grid) for piece in panel.legend]
    line = [
        part
        for piece in signs
        if piece.text.strip()
        for part in (
            "  ",
            Span(piece.text.strip(), piece.tone),
            f" {piece.name}".replace(" ", "\xa0"),
        )
    ]
    return [*panels, *[Prose(LEGEND, [line[1:]], extra)] * bool(line)]


def pack(
    panels: Sequence[Panel],
    before: Sequence[Panel],
    colours: Colours,
    width: int,
    height: int | None,
    roomy: bool,
    seat: int = 0,
) -> list[Text]:
    """There may be more lines than `height`, if the seat's own panels need them."""
    olds = {(type(panel), panel.title): panel for panel in before}
    # A title may hold a figure, so one that has no namesake is compared by its place.
    in_step = len(before) == len(panels)
    boxes = [
        _box(p, olds.get((type(p), p.title), before[n] if in_step else None), colours, roomy)
        for n, p in enumerate(panels)
        if roomy or height is None or not p.extra or p.title == LEGEND
    ]

    def fits(trial: Sequence[_Box], spare: int = 0) -> bool:
        needed = (max(shelf.heights()) for shelf in _shelve(trial, width, roomy))
        return height is None or sum(needed) + spare <= height

    kept, hint = [box for box in boxes if not box.panel.extra], []
    if fits(kept):
        for box in boxes:
            trial = [each for each in boxes if each in kept or each is box]
            kept = trial if box not in kept and fits(trial) else kept
    elif roomy:
        return pack(panels, before, colours, width, height, False, seat)
    else:
        kept, gone = _squeezed(kept, seat, lambda trial: fits(trial, 1))
        said = f"b shows the whole table{', with ' * bool(gone)}{', '.join(gone)}"
        hint = [fitted(plain(said, colours.tone("dim")), width)]
    return [*(line for shelf in _shelve(kept, width, roomy) for line in shelf.lines()), *hint]


def _squeezed(
    boxes: list[_Box], seat: int, fits: Callable[[Sequence[_Box]], bool]
) -> tuple[list[_Box], list[str]]:
    """Those that are kept, and the titles of the others."""
    counts = [b for b in boxes if isinstance(b.panel, Table) and seat and seat in b.panel.seats][:1]
    cards = sorted(
        (box for box in boxes if isinstance(box.panel, Cards) and box.panel.cards),
        key=lambda box: (_is_hand(box, seat), -box.height(10_000)),
    )
    own = [box in counts or _is_hand(box, seat) for box in boxes]
    for box in (*cards, *counts):
        if not fits(boxes):
            boxes[boxes.index(box)] = _box(box.panel, box.before, box.colours, False, seat)
    kept = list(compress(boxes, own)) or boxes[:1]
    for box in boxes:
        trial = [each for each in boxes if each in kept or each is box]
        kept = trial if fits(trial) else kept
    return kept, [box.panel.title for box in boxes if box not in kept]


def _is_hand(box: _Box, seat: int) -> bool:
    return isinstance(box.panel, Cards) and bool(seat) and box.panel.seat == seat


def _shelve(boxes: Sequence[_Box], width: int, roomy: bool) -> list[_Shelf]:
    shelves: list[_Shelf] = []
    for box in boxes:
        if not (shelves and shelves[-1].take(box)):
            shelves.append(_Shelf(width, 1 if roomy else 2))
            shelves[-1].take(box)
    return shelves
