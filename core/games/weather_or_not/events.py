"""Everything that can happen. A square is its column and row as digits: 13 is a3."""

from takeback.core import Event

from .board import Edge


class Start(Event, frozen=True, tag="start"):
    """The die puts a pawn on its first spot."""

    seat: int
    square: int


class Goal(Event, frozen=True, tag="goal"):
    """Luck sets a player's next goal."""

    seat: int
    square: int


class Scatter(Event, frozen=True, tag="scatter"):
    """One of the `start_masses` is put on the board."""

    seat: int
    mass: str
    square: int


class StartLake(Event, frozen=True, tag="start-lake"):
    """One of the `start_lakes` is put on the board."""

    square: int


class Step(Event, frozen=True, tag="step"):
    seat: int
    square: int


class Cross(Event, frozen=True, tag="cross"):
    """A pawn has stepped over weather, which scores and is removed."""

    seat: int
    weather: str
    edge: Edge
    maker: int
    points: int


class Arrive(Event, frozen=True, tag="arrive"):
    """A pawn has reached its goal."""

    seat: int
    points: int


class Take(Event, frozen=True, tag="take"):
    seat: int
    thing: str


class Place(Event, frozen=True, tag="place"):
    """What to place: a cold mass, a warm mass, or a lake with a warm mass. `Put` says where."""

    seat: int
    thing: str


class Put(Event, frozen=True, tag="put"):
    seat: int
    thing: str
    square: int


class Push(Event, frozen=True, tag="push"):
    """A mass moves onto a square that has none."""

    seat: int
    mass: str
    source: int
    square: int


class Collide(Event, frozen=True, tag="collide"):
    """A mass moves onto another. It `makes` a kind of weather, or evaporation."""

    seat: int
    makes: str
    source: int
    square: int


class WeatherForms(Event, frozen=True, tag="weather"):
    seat: int
    weather: str
    edge: Edge


class Evaporate(Event, frozen=True, tag="evaporate"):
    seat: int
    square: int


class PlaceMountain(Event, frozen=True, tag="place-mountain"):
    """A mountain removes the weather on an edge, and is used up."""

    seat: int
    weather: str
    edge: Edge


class Elapse(Event, frozen=True, tag="elapse"):
    """Time comes off a player's clock."""

    seat: int
    ms: int


class TimeOut(Event, frozen=True, tag="time-out"):
    seat: int
    points: int
