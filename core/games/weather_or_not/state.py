"""What is on the table."""

from typing import Literal, TypeAlias

from takeback.core import Event, Frozen, replace

from .board import Edge
from .options import WeatherRules

COLD, WARM, LAKE, MOUNTAIN = THINGS = ("cold", "warm", "lake", "mountain")
SNOW, RAIN, THUNDERSTORM = WEATHERS = ("snow", "rain", "thunderstorm")
EVAPORATION = "evaporation"
SEATS = (1, 2)
NOWHERE = 0

Stage: TypeAlias = Literal["set-up", "move", "new goal", "action", "placing", "out of time"]


class Player(Frozen, frozen=True, gc=False):
    pawn: int = NOWHERE
    goal: int = NOWHERE
    score: int = 0
    hand: tuple[int, ...] = (0,) * len(THINGS)
    """How many of each of the `THINGS`."""
    used_ms: int = 0

    def holds(self, thing: str) -> int:
        return self.hand[THINGS.index(thing)]


class Mass(Frozen, frozen=True, cache_hash=True):
    square: int
    kind: str
    owner: int


class Weather(Frozen, frozen=True, cache_hash=True):
    edge: Edge
    kind: str
    maker: int


class State(Frozen, frozen=True, gc=False):
    players: tuple[Player, Player] = (Player(), Player())
    masses: tuple[Mass, ...] = ()
    lakes: tuple[int, ...] = ()
    weather: tuple[Weather, ...] = ()
    round: int = 0
    seat: int = 1
    stage: Stage = "set-up"
    placing: str = ""
    """What was chosen, while the stage is "placing"."""
    due: Event | None = None
    """The consequence of the last move, until it has happened."""
    record: tuple[Event, ...] = ()
    """Whatever has scored, or made or removed weather or a lake. The measures count these."""

    @property
    def player(self) -> Player:
        return self.players[self.seat - 1]

    def with_player(self, seat: int, player: Player) -> tuple[Player, Player]:
        return (player, self.players[1]) if seat == 1 else (self.players[0], player)

    def scored(self, seat: int, points: int) -> tuple[Player, Player]:
        player = self.players[seat - 1]
        return self.with_player(seat, replace(player, score=player.score + points))

    def mass_on(self, square: int) -> Mass | None:
        return next((mass for mass in self.masses if mass.square == square), None)

    def weather_on(self, edge: Edge) -> Weather | None:
        for marker in self.weather:
            if marker.edge == edge:
                return marker
        return None

    def cleared(self, edge: Edge) -> tuple[Weather, ...]:
        return tuple(marker for marker in self.weather if marker.edge != edge)


def other(seat: int) -> int:
    return 3 - seat


def ms_left(rules: WeatherRules, player: Player) -> int:
    return max(0, 1000 * rules.clock_seconds - player.used_ms)
