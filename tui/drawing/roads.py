"""The roads between a map's places, as characters."""

from collections.abc import Callable, Mapping

from rich.text import Text

from takeback.core.contract.panels import Edge, Square
from takeback.tui.drawing.colours import Colours, plain


class Roads:
    def __init__(
        self,
        roads: Mapping[Edge, str],
        centre: Callable[[Square], tuple[int, int]],
        colours: Colours,
    ) -> None:
        self._style = colours.tone("dim")
        self._signs: dict[tuple[int, int], str] = {}
        labels: dict[tuple[int, int], str] = {}
        for (a, b), label in roads.items():
            (x, y), (to_x, to_y) = centre(a), centre(b)
            steps = max(abs(to_x - x), abs(to_y - y), 1)
            way = [
                (round(x + (to_x - x) * n / steps), round(y + (to_y - y) * n / steps))
                for n in range(steps + 1)
            ]
            self._signs |= dict.fromkeys(way, "─" if y == to_y else "│" if x == to_x else "·")
            x, y = way[len(way) // 2]
            labels |= {(x + n, y): sign for n, sign in enumerate(label[:3])}
        self._signs |= labels

    def piece(self, y: int, x: int, width: int) -> Text:
        if not self._signs:
            return Text(" " * width)
        return plain("".join(self._signs.get((x + n, y), " ") for n in range(width)), self._style)
