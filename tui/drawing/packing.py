"""Fitting panels into a rectangle: shelves of columns, with the extra ones only if they fit."""

from collections.abc import Sequence
from functools import cache

from rich.text import Text

from takeback.core.contract.panels import Grid, Panel
from takeback.tui.drawing.colours import Colours, fitted, joined, plain
from takeback.tui.drawing.grid import Board
from takeback.tui.drawing.panels import content

NARROWEST_PROSE = 30


class _Box:
    """A panel with its title: in a frame when there is room, else under a rule."""

    def __init__(self, panel: Panel, before: object, colours: Colours, roomy: bool) -> None:
        self.panel, self.colours, self.roomy = panel, colours, roomy
        self.content = (
            Board(panel, before, colours)
            if isinstance(panel, Grid)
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


def _box(panel: Panel, before: object, colours: Colours, roomy: bool) -> _Box:
    """Most panels are as they were a move ago, and are not drawn again."""
    key = repr(panel), repr(before), colours, roomy
    if key not in _boxes:
        if len(_boxes) > 200:
            _boxes.clear()
        _boxes[key] = _Box(panel, before, colours, roomy)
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


def pack(
    panels: Sequence[Panel],
    before: Sequence[Panel],
    colours: Colours,
    width: int,
    height: int,
    roomy: bool,
) -> list[Text]:
    """There may be more lines than `height`, if the panels that matter need them."""
    olds = {(type(panel), panel.title): panel for panel in before}
    # A title may hold a figure, so one that has no namesake is compared by its place.
    in_step = len(before) == len(panels)
    boxes = [
        _box(p, olds.get((type(p), p.title), before[n] if in_step else None), colours, roomy)
        for n, p in enumerate(panels)
        if roomy or not p.extra
    ]
    kept = [box for box in boxes if not box.panel.extra]
    for box in boxes:
        trial = [each for each in boxes if each in kept or each is box]
        if (
            box not in kept
            and sum(max(s.heights()) for s in _shelve(trial, width, roomy)) <= height
        ):
            kept = trial
    lines = [line for shelf in _shelve(kept, width, roomy) for line in shelf.lines()]
    if roomy and len(lines) > height:
        return pack(panels, before, colours, width, height, False)
    return lines


def _shelve(boxes: Sequence[_Box], width: int, roomy: bool) -> list[_Shelf]:
    shelves: list[_Shelf] = []
    for box in boxes:
        if not (shelves and shelves[-1].take(box)):
            shelves.append(_Shelf(width, 1 if roomy else 2))
            shelves[-1].take(box)
    return shelves
