"""A document as one self-contained HTML file, or as Markdown."""

import base64
import re
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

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
from takeback.core.text.printable import printable
from takeback.events.errors import Refused


def writer_for(path: Path) -> Callable[[Document], str]:
    writers = {".html": as_html, ".htm": as_html, ".md": as_markdown, ".markdown": as_markdown}
    if path.suffix.lower() not in writers:
        raise Refused(f"{path} must end in .html or .md.")
    return writers[path.suffix.lower()]


def as_html(document: Document) -> str:
    import jinja2

    environment = jinja2.Environment(
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: (
            value if hasattr(value, "__html__") else printable(value, lines=True)
        ),
    )
    source = files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        document=document,
        picture=lambda chart, inches: base64.b64encode(charts.svg(chart, inches)).decode(),
        extent=_extent,
        breadth=_breadth,
        caption=_caption,
        prose=prose,
    )


def _demoted(markdown: str) -> str:
    """Without its title, and with its headings below those of the document."""
    text = re.sub(r"\A\s*# .*\n", "", printable(markdown, lines=True))
    return re.sub(r"(?m)^(#{1,5}) ", r"\1# ", text).strip()


def prose(markdown: str) -> str:
    """As HTML that loads nothing and runs nothing."""
    from markdown_it import MarkdownIt

    reader = (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .disable(["image", "link", "autolink"])
    )
    return str(reader.render(_demoted(markdown)))


def _caption(chart: Curve | HeatMap | Scatter) -> str:
    return f"{chart.y_name} by {chart.x_name}"


def _extent(chart: Bars, a: float, b: float) -> str:
    """Where a stretch between two values lies on a bar's track, as CSS."""
    ends = [0, *(v for bar in chart.bars for v in (bar.value, bar.low, bar.high) if v is not None)]
    scale = 100 / (max(ends) - min(ends) or 1)
    return f"left: {(min(a, b) - min(ends)) * scale:.1f}%; width: {abs(b - a) * scale:.1f}%"


def _breadth(table: TableBlock) -> int:
    """About how many characters it needs across, if only its long cells wrap."""
    needs = (
        [*name.split(), *cells] for name, *cells in zip(table.columns, *table.rows, strict=False)
    )
    return sum(2 + min(22, max(map(len, texts), default=0)) for texts in needs)


def as_markdown(document: Document) -> str:
    return "\n\n".join([f"# {_text(document.title)}", *map(_markdown, document.blocks)]) + "\n"


def _text(text: str) -> str:
    """Text that Markdown shows as it is."""
    escaped = re.sub(r"([\\`*_\[\]<>|&~#$])", r"\\\1", printable(text).strip())
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", escaped)


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head, *body = (" | ".join(map(_text, row)) for row in (columns, *rows))
    return "\n".join(f"| {row} |" for row in (head, " | ".join(["---"] * len(columns)), *body))


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"## {_text(block.text)}"
        case Highlights():
            return f"**{_text(str(block))}**"
        case Paragraph():
            stress = {"lead": "**", "warn": "**", "aside": "*"}.get(block.tone, "")
            command = f"\n\n    {printable(block.command)}" * bool(block.command)
            return stress + _text(block.text) + stress + command
        case TableBlock():
            return _table(block.columns, block.rows)
        case Bars():
            most = max((abs(bar.value) for bar in block.bars), default=0) or 1
            rows = [[b.label, "█" * round(20 * abs(b.value) / most), b.text] for b in block.bars]
            return _table(["", "", block.unit], rows)
        case HeatMap():
            rows = [[name, *texts] for name, texts in zip(block.rows, block.texts, strict=True)]
            return _table([f"{block.y_name} by {block.x_name}", *block.columns], rows)
        case Curve():
            return "\n".join(f"    {line}" for line in charts.text_curve(block, 76).splitlines())
        case Scatter():
            return "\n".join(f"    {line}" for line in charts.text_scatter(block, 76).splitlines())
        case Prose():
            return _demoted(block.markdown).replace("<", "&lt;")
        case Quote():
            lines = [*(f"*{_text(line)}*" for line in block.context), _text(block.text)]
            return "\n>\n".join(f"> {line}" for line in [*lines, f"— {_text(block.source)}"])
