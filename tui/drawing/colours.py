"""Tones as colours, and the one way in which data becomes text on the screen."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeAlias

from rich.console import Console
from rich.style import Style
from rich.text import Span, Text

from takeback.core.text.printable import printable

_TONES = {  # On a dark ground, and on a light one.
    "good": ("#8fd694", "#1e7a34"),
    "bad": ("#ff8577", "#b3261e"),
    "warn": ("#f2c14e", "#8a5d00"),
    "info": ("#7fb8e8", "#1f5f9e"),
    "cold": ("#86d8f0", "#0b6e8a"),
    "warm": ("#ffab70", "#b44c0b"),
    "dim": ("#8793a3", "#6b7480"),
    "rule": ("#435062", "#b9bfc7"),
    "accent": ("#f2c14e", "#8a5d00"),
    "seat1": ("#6cc5f5", "#0b62a4"),
    "seat2": ("#f590c0", "#ad2a72"),
    "seat3": ("#b5dc6b", "#4a7506"),
    "seat4": ("#c3a6ff", "#6440b8"),
    "seat5": ("#ffb86b", "#a85400"),
    "seat6": ("#6be0cf", "#06746a"),
    "seat7": ("#e6df8a", "#6f6a00"),
    "seat8": ("#d7b7a3", "#7a4e33"),
}
GROUNDS = ("#161b22", "#faf8f3")
_WRAPPER = Console(width=1000, color_system=None)


def plain(value: object, style: Style | str = "", lines: bool = False) -> Text:
    """Data as text: never markup, never an emoji code, and with its controls made visible."""
    return Text(printable(value, lines), style)


Look: TypeAlias = tuple[str, Style | str, tuple[Span, ...]]


def look_of(text: Text) -> Look:
    """Equal for texts that look the same. From one move to the next, most lines do."""
    return text.plain, text.style, tuple(text.spans)


def wrapped(text: Text, width: int) -> list[Text]:
    if text.cell_len <= width and "\n" not in text.plain:
        return [text]
    return [line.copy() for line in _wrapped(look_of(text), max(width, 2))]


@lru_cache(maxsize=1024)
def _wrapped(look: Look, width: int) -> list[Text]:
    """Rich would break a line at a no-break space, so a character that is no space stands in."""
    text = Text(look[0].replace("\xa0", "\u2800"), look[1], spans=list(look[2]))
    lines = list(text.wrap(_WRAPPER, width, overflow="fold"))
    for line in lines:
        line.plain = line.plain.replace("\u2800", " ")
    return lines


def joined(parts: Iterable[Text], gap: str = "") -> Text:
    """What `Text.join` gives, several times as fast: a drawing joins thousands of pieces."""
    plains: list[str] = []
    spans: list[Span] = []
    at = 0
    for part in parts:
        plains.append(words := part.plain)
        if part.style:
            spans.append(Span(at, at + len(words), part.style))
        if part.spans:
            spans += [Span(start + at, end + at, style) for start, end, style in part.spans]
        at += len(words) + len(gap)
    return Text(gap.join(plains), spans=spans)


def fitted(text: Text, width: int) -> Text:
    """A copy of exactly `width` cells: padded, or cut with an ellipsis."""
    line, spare = joined([text]), width - text.cell_len
    if spare > 0:
        line.pad_right(spare)
    elif spare < 0:
        line.truncate(max(width, 0), overflow="ellipsis", pad=True)
    return line


class Colours:
    """The styles of one theme. Without colour, what a tint would mark is marked by shape."""

    def __init__(self, dark: bool, colour: bool) -> None:
        self._side, self.colour = 0 if dark else 1, colour
        self._tones = {name: Style(color=pair[self._side]) for name, pair in _TONES.items()}
        self._tones["strong"] = Style(bold=True)
        self._fills: dict[tuple[str, float], Style] = {}
        self.title = Style(bold=True) + self.tone("info")
        self.changed = self.fill("accent", 0.28) + Style(bold=True, underline=not colour)
        self.lit = self.fill("good", 0.35) + Style(underline=not colour)
        self.chosen = self.fill("info", 0.3) + Style(bold=True, reverse=not colour)
        self.aimed = Style(bold=True, reverse=True) + self.tone("accent")

    def tone(self, name: str) -> Style:
        return self._tones.get(name, Style.null())

    def seat(self, seat: int | None) -> Style:
        return self.tone(f"seat{(seat - 1) % 8 + 1}" if seat else "")

    def fill(self, tone: str, strength: float = 0.16) -> Style:
        """The ground, tinted with a tone."""
        if tone not in _TONES or not self.colour:
            return Style.null()
        if (tone, strength) not in self._fills:
            pair = (bytes.fromhex(c[1:]) for c in (GROUNDS[self._side], _TONES[tone][self._side]))
            mixed = bytes(round(a + (b - a) * strength) for a, b in zip(*pair, strict=True))
            self._fills[tone, strength] = Style(bgcolor=f"#{mixed.hex()}")
        return self._fills[tone, strength]

    def heading(self, title: str, width: int, style: Style | None = None) -> Text:
        """A title, and a rule to the edge."""
        line = Text.assemble(plain(title, style or self.title))
        rest = width - line.cell_len - bool(title)
        line.append(" " * bool(title) + "─" * rest if rest > 0 else "", self.tone("rule"))
        return fitted(line, width)


@cache
def colours_for(dark: bool = True, colour: bool = True) -> Colours:
    return Colours(dark, colour)
