"""A document for the terminal, whether printed or shown on a screen."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.bar import Bar
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table as Columns
from rich.text import Text

from takeback.analytics.documents import charts
from takeback.analytics.documents.document import (
    Bars,
    Block,
    Curve,
    Document,
    Heading,
    HeatMap,
    Highlights,
    Paragraph,
    Prose,
    Quote,
    Scatter,
    TableBlock,
)
from takeback.tui.drawing.colours import plain

WIDEST = 110
WIDEST_BARS = 80
SHORTEST_BAR = 6
SHADES = "·░▒▓█"
_TONES = {"lead": "bold", "aside": "dim", "warn": "yellow"}


def table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> Columns:
    """Figures to the right, words to the left; nothing is cut off."""
    drawn = Columns(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    drawn.show_header = any(columns)
    for index, name in enumerate(columns):
        cells = [str(row[index]) for row in rows]
        figures = bool(cells) and all(len(c) < 30 and c[:1] in "0123456789+−-–" for c in cells)
        justify: JustifyMethod = "right" if figures and index else "left"
        drawn.add_column(plain(name), justify=justify, overflow="fold")
    for row in rows:
        drawn.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return drawn


class Drawn:
    """A Rich renderable, so that charts take the width that they are given."""

    def __init__(self, document: Document, printed: bool = False) -> None:
        """A `printed` command runs over the edge. The terminal then folds it, and copies it whole."""
        self.document, self.printed = document, printed

    def __rich_console__(
        self, console: Console, options: ConsoleOptions
    ) -> Iterator[RenderableType]:
        yield plain(self.document.title, "bold underline")
        last: Block | None = None
        for block in self.document.blocks:
            tight = isinstance(last, Heading) or (
                isinstance(last, Paragraph) and isinstance(block, Paragraph)
            )
            if not tight:
                yield Text()
            yield _block(block, min(options.max_width, WIDEST))
            if isinstance(block, Paragraph) and block.command:
                command = plain(f"  {block.command}")
                yield Segments([Segment(f"{command.plain}\n")]) if self.printed else command
            last = block


def _block(block: Block, width: int) -> RenderableType:
    match block:
        case Heading():
            return plain(block.text, "bold cyan")
        case Highlights():
            return plain(block, "bold")
        case Paragraph():
            return plain(block.text, _TONES.get(block.tone, ""), lines=True)
        case TableBlock():
            return table(block.columns, block.rows)
        case Bars():
            return _bars(block, width)
        case Curve():
            return Text(charts.text_curve(block, width), no_wrap=True)
        case Scatter():
            return Text(charts.text_scatter(block, width), no_wrap=True)
        case Prose():
            return plain(block.markdown, lines=True)
        case HeatMap():
            return _heat(block)
        case Quote():
            context = plain("".join(f"{line}\n" for line in block.context), "dim", lines=True)
            return Text.assemble(
                context, plain(block.text, "italic", True), "\n— ", plain(block.source)
            )


def _bars(chart: Bars, width: int) -> Columns:
    values = [0, *(bar.value for bar in chart.bars)]
    least, span = min(values), max(values) - min(values) or 1
    words = max((cell_len(bar.label) for bar in chart.bars), default=0)
    figures = max((cell_len(bar.text) for bar in chart.bars), default=0)
    room = min(width, WIDEST_BARS) - figures - 2
    drawn = Columns.grid(padding=(0, 1))
    drawn.add_column(overflow="fold")
    drawn.add_column(width=max(SHORTEST_BAR, min(40, room - words)))
    # A figure is never cut off: where the labels would have no room, it takes two lines.
    drawn.add_column(no_wrap=room >= 2 * SHORTEST_BAR, overflow="fold")
    for bar in chart.bars:
        start, end = sorted((-least, bar.value - least))
        colour = "red" if bar.value < 0 else "cyan"
        drawing = Bar(span, start, end)
        drawing.style = Style(color=colour)  # On whatever ground there is.
        drawn.add_row(plain(bar.label), drawing, plain(bar.text))
    return drawn


def _heat(chart: HeatMap) -> Columns:
    known = [value for row in chart.values for value in row if value is not None]
    least, span = min(known), max(known) - min(known) or 1

    def cell(value: float | None, text: str) -> Text:
        shade = " " if value is None else SHADES[round((value - least) / span * (len(SHADES) - 1))]
        return Text.assemble((shade * 2, "cyan"), " ", plain(text))

    rows = [
        [name, *map(cell, values, texts)]
        for name, values, texts in zip(chart.rows, chart.values, chart.texts, strict=True)
    ]
    return table([f"{chart.y_name} ↓ {chart.x_name} →", *chart.columns], rows)
