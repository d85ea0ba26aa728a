"""The two events that are the game's own. The kit makes the others from the moves."""

from takeback.core import Event, Square


class Coin(Event, frozen=True, tag="coin"):
    """The coin picks the weather on the edge between two squares."""

    first: Square
    second: Square
    weather: str


class GoalMet(Event, frozen=True, tag="goal-met"):
    seat: int
    goal: str
    points: int
