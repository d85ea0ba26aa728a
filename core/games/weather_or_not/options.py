"""The rule options, and the versions that the game went through."""

from typing import Annotated

from takeback.core import Option, Refused, Rules


class WeatherRules(Rules, frozen=True):
    target: Annotated[int, Option("Points that win at once; 0 for no target", 0, 100)] = 10
    goal_points: Annotated[int, Option("Points for reaching one's goal", 0, 10)] = 2
    snow_points: Annotated[int, Option("Points for crossing snow", 0, 10)] = 1
    rain_points: Annotated[int, Option("Points for crossing rain", -10, 0)] = -1
    thunderstorm_points: Annotated[int, Option("Points for crossing a thunderstorm", -10, 0)] = -2
    board_size: Annotated[int, Option("Squares along a side", 6, 9, setup_only=True)] = 8
    goal_spots: Annotated[
        int,
        Option("Where goals lie: 8 is four a side, 28 the whole border", 2, 32, setup_only=True),
    ] = 8
    start_masses: Annotated[
        int, Option("Masses of each player that start on the board", 0, 8, setup_only=True)
    ] = 0
    start_lakes: Annotated[int, Option("Lakes that start on the board", 0, 8, setup_only=True)] = 0
    mountains: Annotated[bool, Option("Mountains can be taken, and remove weather")] = False
    clock_seconds: Annotated[int, Option("Each player's time; 0 for no clock", 0, 3600)] = 0
    timeout_points: Annotated[int, Option("Points for running out of time", -10, 0)] = -2
    bot_seconds: Annotated[int, Option("Time that a bot is charged for a turn", 1, 60)] = 5

    def __post_init__(self) -> None:
        sides, border = 2 * (self.board_size - 2), 4 * (self.board_size - 1)
        if self.goal_spots != border and (self.goal_spots % 2 or self.goal_spots > sides):
            raise Refused(
                f"With board_size {self.board_size}, goal_spots is an even number up to {sides}, "
                f"or {border} for the whole border; not {self.goal_spots}."
            )
        if not self.target and not self.clock_seconds:
            raise Refused("With neither a target nor clock_seconds, the game could never end.")

    def points_for(self, weather: str) -> int:
        points: int = getattr(self, f"{weather}_points")
        return points


_VERSION_2 = {"mountains": True, "clock_seconds": 300, "target": 0}

presets = {
    "final": {},
    "version-2": _VERSION_2,
    "version-2-early": {**_VERSION_2, "goal_spots": 28},
}
