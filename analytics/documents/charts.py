"""Charts: as SVG from Matplotlib for a page, and as text from plotext for a terminal."""

import io
import math
import threading
import warnings
from typing import Any

from takeback.analytics.documents.document import Curve, HeatMap, Scatter
from takeback.core.text.printable import printable
from takeback.events.errors import shorten

COLOURS = ("#2f6690", "#c8553d", "#3a7d44", "#8e5ea2", "#c08b10", "#3b8ea5", "#a23b72", "#555555")
MARKERS = "●◆▲■○◇△□"

_STYLE: Any = {
    "svg.fonttype": "none",  # The reader's browser then draws whatever script a name is in.
    "svg.hashsalt": "takeback",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
}
_drawing = threading.Lock()
"""Both libraries keep their settings in globals."""


def _label(text: str) -> str:
    return shorten(printable(text), 40)


def svg(chart: Curve | HeatMap | Scatter, inches: float) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(inches, 3.2), layout="constrained")
        axes = figure.subplots()
        if isinstance(chart, Curve):
            _curve(axes, chart, inches)
        elif isinstance(chart, Scatter):
            _scatter(axes, chart)
        else:
            _heat(axes, chart)
        out = io.BytesIO()
        figure.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()


def _curve(axes: Any, chart: Curve, inches: float) -> None:
    drawn = []
    for n, series in enumerate(chart.series):
        colour = COLOURS[n % len(COLOURS)]
        axes.fill_between(series.xs, series.lows, series.highs, color=colour, alpha=0.15, lw=0)
        drawn += axes.plot(series.xs, series.ys, color=colour, marker="oD^s"[n % 4], markersize=2.5)
    left, right = axes.get_xlim()
    ends: list[float] = []
    for x, label in sorted(chart.flags):
        # Each label goes on the lowest row where it is clear of the one before.
        half = (right - left) * 0.053 / inches * (len(label) + 1)
        row = next((n for n, end in enumerate(ends) if end < x - half), len(ends))
        ends[row : row + 1] = [x + half]
        axes.axvline(x, color="#999999", linewidth=0.7, linestyle=":")
        axes.text(x, 1.01 + row * 0.06, label, ha="center", transform=axes.get_xaxis_transform())
    if ticks := chart.ticks[:: math.ceil(len(chart.ticks) / (2 * inches)) or 1]:
        axes.set_xticks([x for x, _ in ticks], [_label(text) for _, text in ticks])
    axes.set(xlabel=_label(chart.x_name), ylabel=_label(chart.y_name))
    axes.grid(axis="y", color="#e6e6e6")
    if len(drawn) > 1:
        axes.legend(drawn, [_label(series.name) for series in chart.series], frameon=False)


def _scatter(axes: Any, chart: Scatter) -> None:
    axes.plot(*chart.line, color="#999999", linewidth=1, linestyle="--")
    for p in chart.points:
        reach = [[p.y - p.low], [p.high - p.y]]
        axes.errorbar(
            p.x, p.y, reach, fmt="o", markersize=4, linewidth=0.7, color=COLOURS[p.stands_out]
        )
    bottom, top = axes.get_ylim()
    last: dict[float, float] = {}
    for p in sorted(chart.points, key=lambda point: point.y):
        # Names of one price are stacked, so that none is printed over another.
        y = last[p.x] = max(p.y, last.get(p.x, -math.inf) + (top - bottom) / 20)
        weight = "bold" if p.stands_out else "normal"
        axes.annotate(
            _label(p.label),
            (p.x, y),
            (6, -3),
            textcoords="offset points",
            fontsize=8,
            weight=weight,
        )
    axes.margins(x=0.12)
    axes.set(xlabel=_label(chart.x_name), ylabel=_label(chart.y_name))


def _heat(axes: Any, chart: HeatMap) -> None:
    values = [[math.nan if value is None else value for value in row] for row in chart.values]
    mesh = axes.pcolormesh(values, cmap="Blues")
    for y, row in enumerate(chart.texts):
        for x, text in enumerate(row):
            colour = "white" if mesh.norm(values[y][x]) > 0.6 else "black"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour, fontsize=8)
    axes.set_xticks([x + 0.5 for x in range(len(chart.columns))], map(_label, chart.columns))
    axes.set_yticks([y + 0.5 for y in range(len(chart.rows))], map(_label, chart.rows))
    axes.set(xlabel=_label(chart.x_name), ylabel=_label(chart.y_name))


def text_curve(chart: Curve, width: int, height: int = 14) -> str:
    """Without colour: each series has its own marker, and the key is underneath."""
    import plotext

    shown = [series for series in chart.series if series.xs]
    if not shown:
        return "(nothing to draw)"
    with _drawing:
        plot: Any = plotext
        plot.terminal.limit(False, False)
        figure = plot.figure
        figure.clear()
        figure.plot_size(width, height)
        for n, series in enumerate(shown):
            marker = MARKERS[n % len(MARKERS)] if len(shown) > 1 else "braille"
            figure.draw(figure.signal(series.xs, series.ys, marker=marker).lines(len(shown) == 1))
        if chart.ticks:
            figure.ruler("x").ticks(
                [x for x, _ in chart.ticks], [_label(t) for _, t in chart.ticks]
            )
        drawing = str(figure.build().string(True)).rstrip()
    key = "  ".join(f"{MARKERS[n % len(MARKERS)]} {_label(s.name)}" for n, s in enumerate(shown))
    lines = [_label(chart.y_name), *drawing.splitlines(), _label(chart.x_name).center(width)]
    return "\n".join(line.rstrip() for line in [*lines, *[key] * (len(shown) > 1)])


def text_scatter(chart: Scatter, width: int, height: int = 10) -> str:
    """The points that stand out have a letter, and a key underneath."""
    (left, right), _ = chart.line
    ys = [*(point.y for point in chart.points), *chart.line[1]]
    bottom, span, across = min(ys), max(ys) - min(ys) or 1, min(width, 72) - 9
    rows = [[" "] * across for _ in range(height)]

    def column(x: float) -> int:
        return round((x - left) / (right - left or 1) * (across - 3))

    def put(x: float, y: float, sign: str) -> None:
        rows[round((1 - (y - bottom) / span) * (height - 1))][column(x)] = sign

    for x in (left + (right - left) * n / 30 for n in range(31)):
        put(x, chart.intercept + chart.slope * x, "·")
    named = dict(zip("ABCDEFGH", (p for p in chart.points if p.stands_out), strict=False))
    for sign, point in [*(("●", p) for p in chart.points), *named.items()]:
        put(point.x, point.y, sign)
    axis = [" "] * (across + 6)
    for x in sorted({point.x for point in chart.points}):
        if not "".join(axis[max(0, column(x) - 1) :]).strip():
            axis[column(x) : column(x) + len(f"{x:g}")] = f"{x:g}"
    marks = (f"{bottom + span * (1 - n / (height - 1)):+.1f}" * (n % 3 == 0) for n in range(height))
    lines = [f"{mark:>6} ┤ " + "".join(row) for mark, row in zip(marks, rows, strict=True)]
    key = "  ".join(f"{sign} {_label(point.label)}" for sign, point in named.items())
    under = [" " * 9 + text for text in ("".join(axis), f"{_label(chart.x_name)}    {key}")]
    return "\n".join(line.rstrip() for line in [_label(chart.y_name), *lines, *under])
