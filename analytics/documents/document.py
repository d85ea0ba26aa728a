"""What a run or a report has to say, as data. The terminal, HTML and Markdown each draw it."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct


class _Block(Struct, frozen=True, tag=True):
    pass


class Heading(_Block, frozen=True, tag="heading"):
    text: str
    new_page: bool = False
    """In print."""


class Highlights(_Block, frozen=True, tag="highlights"):
    """A few figures in large type, each with what it counts."""

    figures: Sequence[tuple[str, str]]

    def __str__(self) -> str:
        return " · ".join(map(" ".join, self.figures))


class Paragraph(_Block, frozen=True, tag="paragraph"):
    text: str
    tone: str = ""
    """`lead` for a conclusion, `aside` for a method or a caveat, `warn` for trouble."""
    command: str = ""
    """A command that the text introduces. It gets a line of its own, which is never broken."""


class TableBlock(_Block, frozen=True, tag="table"):
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class Bar(Struct, frozen=True):
    label: str
    value: float
    text: str
    low: float | None = None
    high: float | None = None


class Bars(_Block, frozen=True, tag="bars"):
    unit: str
    bars: Sequence[Bar]


class Series(Struct, frozen=True):
    name: str
    xs: Sequence[float]
    ys: Sequence[float]
    lows: Sequence[float]
    highs: Sequence[float]


class Curve(_Block, frozen=True, tag="curve"):
    x_name: str
    y_name: str
    series: Sequence[Series]
    ticks: Sequence[tuple[float, str]] = ()
    flags: Sequence[tuple[float, str]] = ()
    """Places on the x axis to point at, each with a short label."""


class HeatMap(_Block, frozen=True, tag="heat-map"):
    x_name: str
    y_name: str
    columns: Sequence[str]
    rows: Sequence[str]
    values: Sequence[Sequence[float | None]]
    texts: Sequence[Sequence[str]]


class Point(Struct, frozen=True):
    label: str
    x: float
    y: float
    low: float
    high: float
    stands_out: bool = False


class Scatter(_Block, frozen=True, tag="scatter"):
    """Named points, about a straight line."""

    x_name: str
    y_name: str
    points: Sequence[Point]
    intercept: float
    slope: float

    @property
    def line(self) -> tuple[list[float], list[float]]:
        ends = [pick(point.x for point in self.points) for pick in (min, max)]
        return ends, [self.intercept + self.slope * x for x in ends]


class Prose(_Block, frozen=True, tag="prose"):
    """A page of Markdown, such as a game's rules. HTML in it stays text."""

    markdown: str


class Quote(_Block, frozen=True, tag="quote"):
    """Somebody's words, with the lines of the log that led up to them."""

    text: str
    source: str
    context: Sequence[str] = ()


Block: TypeAlias = (
    Heading | Highlights | Paragraph | TableBlock | Bars | Curve | HeatMap | Scatter | Prose | Quote
)


class Document(Struct, frozen=True):
    title: str
    blocks: Sequence[Block]

    @property
    def commands(self) -> list[str]:
        return [b.command for b in self.blocks if isinstance(b, Paragraph) and b.command]
