"""One panel's content as lines of text, with what differs from an earlier drawing marked."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text as Styled

from takeback.core.contract.panels import (
    Card,
    Cards,
    Face,
    Gauge,
    Gauges,
    Line,
    Span,
    Table,
    Text,
    parts_of,
    text_of,
)
from takeback.core.sheets.faces import in_words
from takeback.tui.drawing.colours import Colours, fitted, joined, plain, wrapped

LONGEST_BAR = 10
CARD_WIDTH = 18
NARROWEST_CARD = 17


def draw_line(line: Line, colours: Colours, before: Line | None = None) -> Styled:
    """With `before`, a piece that was not there stands out."""
    text, old = Styled(), None if before is None else list(map(_content, parts_of(before)))
    for piece in parts_of(line):
        start = len(text)
        if isinstance(piece, Gauge):
            text.append_text(_gauge(piece, colours))
            start = len(text) - len(str(piece.value))
        elif isinstance(piece, Span):
            text.append_text(plain(piece.text, colours.tone(piece.tone)))
        else:
            text.append_text(plain(piece))
        if old is not None and _content(piece) not in old:
            wording = text.plain[start:]
            text.stylize(
                colours.changed, len(text) - len(wording.lstrip()), start + len(wording.rstrip())
            )
    return text


def _content(piece: object) -> object:
    """What a piece says. A change of tone alone is no news."""
    if isinstance(piece, Gauge):
        return piece.label, piece.value
    return piece.text if isinstance(piece, Span) else piece


def _gauge(gauge: Gauge, colours: Colours) -> Styled:
    length = max(0, min(int(gauge.most), LONGEST_BAR))
    full = min(length, max(0, -int(-gauge.value * length // gauge.most))) if length else 0
    return Styled.assemble(
        plain(f"{gauge.label} " if gauge.label else ""),
        ("■" * full, colours.tone(gauge.tone or "info")),
        ("□" * (length - full), colours.tone("rule")),
        f" {gauge.value}",
    )


class Rows:
    """Cells in columns. Every kind of panel but a grid is drawn as one."""

    def __init__(self, rows: list[list[Styled]], gap: int, flows: bool = False) -> None:
        self.rows, self.gap = rows, gap
        self.flows = flows
        """It is prose, which may as well wrap as not."""
        columns = zip_longest(*rows, fillvalue=Styled())
        self.widths = [max(cell.cell_len for cell in column) for column in columns]
        self.width = sum(self.widths) + gap * max(0, len(self.widths) - 1)

    def lines(self, width: int) -> list[Styled]:
        """Where room is short, the gaps close up and then the widest columns wrap."""
        widths = [min(each, width) for each in self.widths]
        gap = self.gap if self.width <= width else 1
        while widths and sum(widths) + gap * (len(widths) - 1) > width and max(widths) > 2:
            widths[widths.index(max(widths))] -= 1
        found = []
        for row in self.rows:
            cells = [wrapped(cell, room) for cell, room in zip(row, widths, strict=False)]
            for parts in zip_longest(*cells, fillvalue=Styled()):
                found.append(joined(map(fitted, parts, widths), " " * gap))
        return found


class Tabular(Rows):
    """A table with a header. It is turned on its side where that saves its words from being broken."""

    def lines(self, width: int) -> list[Styled]:
        columns = [list(column) for column in zip_longest(*self.rows, fillvalue=Styled())]
        if self.width > width and _narrowest(self.rows) <= width < _narrowest(columns):
            return Rows(columns, self.gap).lines(width)
        return super().lines(width)


def _narrowest(columns: list[list[Styled]]) -> int:
    """The width that they need, if every word is to stay whole."""
    words = ([word for cell in column for word in cell.plain.split()] for column in columns)
    return sum(max(map(cell_len, each), default=0) + 1 for each in words) - 1


class Hand:
    """Cards as cards, side by side."""

    flows = True

    def __init__(self, faces: list[tuple[Styled, Styled]], colours: Colours) -> None:
        self.faces, self.colours = faces, colours
        self.width = len(faces) * (CARD_WIDTH + 2)

    def lines(self, width: int) -> list[Styled]:
        across, edge = (
            max(1, min(len(self.faces), width // NARROWEST_CARD)),
            self.colours.tone("dim"),
        )
        inner = max(4, min(CARD_WIDTH + 6, width // across - 2))
        found = []
        for start in range(0, len(self.faces), across):
            cards = [
                [*wrapped(n, inner), *wrapped(t, inner)]
                for n, t in self.faces[start : start + across]
            ]
            found.append(Styled(f"╭{'─' * inner}╮" * len(cards), edge))
            for parts in zip_longest(*cards, fillvalue=Styled()):
                sides = (Styled.assemble(("│", edge), fitted(p, inner), ("│", edge)) for p in parts)
                found.append(joined(sides))
            found.append(Styled(f"╰{'─' * inner}╯" * len(cards), edge))
        return found


class Chips:
    """Short things that run on like words, none of which is broken."""

    flows = True

    def __init__(self, chips: list[Styled]) -> None:
        self.chips, self.width = chips, sum(chip.cell_len + 2 for chip in chips) - 2

    def lines(self, width: int) -> list[Styled]:
        rows: list[list[Styled]] = []
        room = -1
        for chip in self.chips:
            if chip.cell_len > room:
                rows.append([])
                room = width
            rows[-1].append(chip)
            room -= chip.cell_len + 2
        return [joined(row, "  ") for row in rows]


def in_brief(panel: Cards | Table, before: object, colours: Colours, seat: int) -> Chips:
    """Cards without their texts, or only this seat's row of a table."""
    dim = colours.tone("dim")
    if isinstance(panel, Cards):
        old = before.cards if isinstance(before, Cards) else panel.cards
        return Chips(
            [joined([_name(c, old, colours), plain(_figures(c), dim)]) for c in panel.cards]
        )
    at, olds = panel.seats.index(seat), _cells(before)
    cells = [
        draw_line(cell, colours, _at(olds, at, n) if olds else None)
        for n, cell in enumerate(panel.rows[at])
    ]
    labels = (plain(f"{text_of(column)} ".lstrip(), dim) for column in panel.columns)
    return Chips([joined(pair) for pair in zip(labels, cells, strict=False)])


def _figures(card: Card) -> str:
    face = card.face or Face("")
    cost, corners = ("+".join(f.value for f in face.cost), "/".join(f.value for f in face.corners))
    return (
        f" ({cost})" * bool(cost)
        + f" {corners}" * bool(corners)
        + f" [{card.state}]" * bool(card.state)
    )


def _wording(card: Card) -> str:
    return " · ".join(filter(None, [in_words(card.face) if card.face else card.text, card.state]))


def content(
    panel: Text | Table | Gauges | Cards, before: object, colours: Colours, roomy: bool
) -> Rows | Hand:
    if isinstance(panel, Cards):
        old, dim = before.cards if isinstance(before, Cards) else panel.cards, colours.tone("dim")
        faces = [(_name(card, old, colours), plain(_wording(card), dim)) for card in panel.cards]
        if roomy and 0 < len(faces) <= 8:
            return Hand(faces, colours)
        return Rows(list(map(list, faces)) or [[plain("none", dim)]], 1 + roomy, flows=True)
    rows, olds = _cells(panel), _cells(before) if type(before) is type(panel) else None
    drawn = [
        [
            draw_line(cell, colours, None if olds is None or row in olds else _at(olds, r, c))
            for c, cell in enumerate(row)
        ]
        for r, row in enumerate(rows)
    ]
    if isinstance(panel, Table) and panel.columns:
        drawn.insert(0, [plain(text_of(column), colours.tone("dim")) for column in panel.columns])
        return Tabular(drawn, 1 + roomy)
    return Rows(drawn, 1 + roomy, flows=isinstance(panel, Text))


def _cells(panel: object) -> list[list[Line]]:
    if isinstance(panel, Gauges):
        return [[g.label, Gauge("", g.value, g.most, g.tone)] for g in panel.gauges]
    if isinstance(panel, Text):
        return [[line] for line in panel.lines]
    return [list(row) for row in panel.rows] if isinstance(panel, Table) else []


def _at(rows: list[list[Line]], row: int, column: int) -> Line:
    return rows[row][column] if row < len(rows) and column < len(rows[row]) else ""


def _name(card: Card, before: Sequence[Card], colours: Colours) -> Styled:
    name = plain(
        card.name + f" ×{card.count}" * (card.count != 1), colours.tone(card.tone or "strong")
    )
    if not any(
        (old.name, old.state) == (card.name, card.state) and old.count >= card.count
        for old in before
    ):
        name.stylize(colours.changed)
    return name
