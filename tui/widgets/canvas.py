"""A widget that is given its lines ready drawn, and paints only those that have changed."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from takeback.tui.drawing.colours import Colours, Look, look_of
from takeback.tui.widgets.base import colours_of

MOST_STRIPS = 2000


class Canvas(Widget):
    """It has no border or padding of Textual's: it draws its own."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._looks: list[Look] | None = None
        self._strips: dict[Look, Strip] = {}

    @property
    def colours(self) -> Colours:
        return colours_of(self)

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    @property
    def lines(self) -> list[Look]:
        if self._looks is None:
            width, height = self.size
            drawn = self.draw(max(width, 8), max(height, 1))[:height]
            self._looks = [*map(look_of, drawn), *[look_of(Text())] * (height - len(drawn))]
        return self._looks

    def redraw(self) -> None:
        before, self._looks = self._looks, None
        if before is None or len(before) != self.size.height:
            self.refresh()
            return
        pairs = enumerate(zip(before, self.lines, strict=True))
        if changed := [Region(0, y, self.size.width, 1) for y, (a, b) in pairs if a != b]:
            self.refresh(*changed)

    def _start_afresh(self) -> None:
        self._looks = None
        self._strips.clear()

    def on_resize(self) -> None:
        self._start_afresh()
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._start_afresh()

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        if len(self.lines) != self.size.height or len(self._strips) > MOST_STRIPS:
            self._start_afresh()
        looks, width = self.lines[crop.y : crop.bottom], self.size.width
        if new := [look for look in looks if look not in self._strips]:
            base, ground, filters = (
                self.rich_style,
                self.background_colors[1],
                self.get_line_filters(),
            )
            for look in new:
                strip = Strip(_segments(look, base)).adjust_cell_length(width, base)
                for each in filters:
                    strip = strip.apply_filter(each, ground)
                self._strips[look] = strip
        return [self._strips[look].crop(crop.x, crop.right) for look in looks]

    def title_line(self, title: str, width: int) -> Text:
        """A heading that shows whether the keys go here."""
        focused = self.has_focus and len(self.screen.focus_chain) > 1
        style = self.colours.tone("accent") + self.colours.tone("strong") if focused else None
        return self.colours.heading("▸ " * focused + title, width, style)


def _segments(look: Look, base: Style) -> list[Segment]:
    def parsed(style: Style | str) -> Style:
        return Style.parse(style) if isinstance(style, str) else style

    words, own, spans = look
    cuts = sorted({0, len(words), *(min(edge, len(words)) for span in spans for edge in span[:2])})
    styles = [base + parsed(own)] * len(cuts)
    for start, end, style in spans:
        for index in range(bisect_left(cuts, start), bisect_left(cuts, end)):
            styles[index] += parsed(style)
    return [
        Segment(words[a:b], style) for (a, b), style in zip(pairwise(cuts), styles, strict=False)
    ]
