"""A goal card: the columns of `goals.csv`, its wording, and whether a board shows it."""

from typing import Literal

from takeback.core import join_with_and, kit, plural

from .board import THUNDERSTORM, WEATHER_NOUNS, WEATHERS, Board


class Goal(kit.Card):
    """A row fills in the columns of one pattern. If it fills in several, it needs them all."""

    points: int
    mass: Literal["", "warm", "cold"] = ""
    joined: int = 0
    weather: Literal["", "sun", "rain", "thunderstorm", "snow"] = ""
    region: Literal["", "NW", "NE", "SW", "SE"] = ""
    other_region: Literal["", "NW", "NE", "SW", "SE"] = ""
    sun: int = 0
    rain: int = 0
    thunderstorm: int = 0
    snow: int = 0

    def regions(self) -> list[str]:
        """Those that need its weather."""
        return [region for region in (self.region, self.other_region) if region and self.weather]

    def sides(self) -> list[str]:
        """The weather that one square needs, with an entry for each edge."""
        return [weather for weather in WEATHERS for _ in range(getattr(self, weather))]

    def needs(self) -> str:
        sides = self.sides()
        counts = [_edges(sides.count(weather), weather) for weather in dict.fromkeys(sides)]
        parts = [
            f"{self.joined} {self.mass} masses joined" if self.mass and self.joined else "",
            f"{self.weather} in {join_with_and(self.regions())}" if self.regions() else "",
            f"{join_with_and(counts)} on one square" if sides else "",
        ]
        return "; ".join(filter(None, parts))

    def face(self) -> str:
        points = plural(self.points, "point")
        return points if self.needs().lower() == self.lower() else f"{points}: {self.needs()}"

    def is_shown(self, board: Board) -> bool:
        return (
            all(board.has(self.weather, region) for region in self.regions())
            and self.has_its_group(board)
            and self.has_its_square(board)
        )

    def has_its_group(self, board: Board) -> bool:
        if not self.mass or self.joined < 1:
            return True
        left = {square for square in board.layout.squares if board.mass(square) == self.mass}
        while len(left) >= self.joined:
            group = board.group(min(left), lambda mass: mass == self.mass)
            if len(group) >= self.joined:
                return True
            left -= group
        return False

    def has_its_square(self, board: Board) -> bool:
        wanted = {weather: getattr(self, weather) for weather in self.sides()}
        return all(board.weather.count(weather) >= n for weather, n in wanted.items()) and any(
            all(around.count(weather) >= n for weather, n in wanted.items())
            for around in map(board.around, board.layout.squares)
        )


def _edges(count: int, weather: str) -> str:
    if count == 1:
        return WEATHER_NOUNS[weather]
    return plural(count, weather) if weather == THUNDERSTORM else f"{count} edges of {weather}"
