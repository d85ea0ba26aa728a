"""All of a box but its cards, as the typesetter takes it."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from takeback.analytics.printing.boards import Board, token
from takeback.analytics.printing.components import Box
from takeback.core.contract.panels import Gauges, Grid, Panel, Table, Text, text_of

LARGEST_TOKEN, ON_A_TRACK = 20.0, 12.0
LONGEST_TRACK = 200


def extras(box: Box, rules: str, paper: tuple[float, float]) -> dict[str, Any]:
    boards = [Board(panel, paper) for panel in box.panels if isinstance(panel, Grid) and panel.rows]
    tokens = [token(piece) for piece in box.tokens if piece.count > 0]
    page = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(rules))
    has_tracks = any(isinstance(panel, Gauges) for panel in box.panels)
    usual = ON_A_TRACK if has_tracks and not boards else LARGEST_TOKEN
    return {
        "boards": [board.data() for board in boards],
        "tokens": tokens,
        "token_size": min([usual, *(0.85 * board.cell for board in boards)]),
        "sheets": [sheet for panel in box.panels if (sheet := _sheet(panel)) and sheet["rows"]],
        "rules": [_node(node) for node in page.children],
    }


def _sheet(panel: Panel) -> dict[str, Any] | None:
    match panel:
        case Table(title, columns, rows):
            cells = [[text_of(cell) for cell in row] for row in (*[columns] * bool(columns), *rows)]
            width = max(map(len, cells), default=0)
            return {
                "kind": "table",
                "title": title,
                "rows": [row + [""] * (width - len(row)) for row in cells],
                "has_head": bool(columns),
                "is_blank": any(not any(row[1:]) for row in cells),
            }
        case Gauges(title, gauges):
            tracks = [(each.label, min(each.most, LONGEST_TRACK)) for each in gauges]
            return {"kind": "tracks", "title": title, "rows": tracks}
        case Text(title, lines):
            return {"kind": "text", "title": title, "rows": [text_of(line) for line in lines]}
    return None


def _node(node: SyntaxTreeNode) -> Any:
    if node.type in ("text", "code_inline", "softbreak", "hardbreak"):
        return {"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content)
    children = (
        [node.content] if node.type in ("fence", "code_block") else [*map(_node, node.children)]
    )
    return {
        "kind": node.type,
        "level": int(node.tag[1]) if node.type == "heading" else 0,
        "children": children,
    }
