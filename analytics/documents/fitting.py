"""Cutting a summary down to two screens, whatever the game."""

from collections.abc import Sequence

from msgspec.structs import replace

from takeback.analytics.documents.document import Bars, Block, Heading, Paragraph, TableBlock

LINES = 54
WIDTH = 96
CHART = 16
"""Lines, for any chart but bars."""
ROWS = (12, 8, 6, 4)
"""The most in a table, tried in this order."""
MOST_LETTERS = 600
"""In a paragraph."""


def fitted(head: Sequence[Block], sections: Sequence[Sequence[Block]], foot: Block) -> list[Block]:
    """Each section starts with its heading. Long tables lose their last rows, and then the last
    sections that do not fit are only named."""
    for rows in ROWS:
        short = [[_cut(block, rows) for block in part] for part in (head, *filter(None, sections))]
        room = LINES - _lines([foot])
        if sum(map(_lines, short)) <= room:
            break
    kept, left_out = short[0], list[str]()
    for part in short[1:]:
        if _lines([*kept, *part]) <= room:
            kept += part
        else:
            left_out += [
                block.text[0].lower() + block.text[1:]
                for block in part
                if isinstance(block, Heading)
            ]
    if left_out:
        kept.append(Paragraph(f"--all also shows: {'; '.join(left_out)}.", "aside"))
    elif kept != [*head, *(block for part in sections for block in part)]:
        kept.append(Paragraph("--all shows the rest of these lists.", "aside"))
    return [*kept, foot]


def _cut(block: Block, rows: int) -> Block:
    if isinstance(block, TableBlock):
        return replace(block, rows=block.rows[:rows])
    if isinstance(block, Bars):
        return replace(block, bars=block.bars[: max(rows, 8)])
    if isinstance(block, Paragraph) and len(block.text) > MOST_LETTERS:
        return replace(block, text=block.text[:MOST_LETTERS].rpartition(" ")[0] + " …")
    return block


def _lines(blocks: Sequence[Block]) -> int:
    total = 0
    for block in blocks:
        if isinstance(block, Paragraph):
            total += 1 + len(block.text) // WIDTH + bool(block.command)
        elif isinstance(block, TableBlock):
            total += len(block.rows) + 3
        else:
            total += (
                len(block.bars) + 1
                if isinstance(block, Bars)
                else 1
                if isinstance(block, Heading)
                else CHART
            )
    return total
