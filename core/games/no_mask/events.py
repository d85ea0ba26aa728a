"""Everything that can happen."""

from takeback.core import Event


class PickNumbers(Event, frozen=True, tag="pick-numbers"):
    """Control types a set of Death Numbers: for the seat `carrier`, or with 0 for all."""

    carrier: int
    numbers: tuple[int, ...]


class DrawNumbers(Event, frozen=True, tag="draw-numbers"):
    """Control leaves a set of Death Numbers to luck."""

    carrier: int


class NumberDrawn(Event, frozen=True, tag="number-drawn"):
    carrier: int
    number: int


class PlayDay(Event, frozen=True, tag="play-day"):
    seat: int


class OwnRoll(Event, frozen=True, tag="own-roll"):
    """The percentile roll for a carrier's own life."""

    seat: int
    roll: int


class CarrierDies(Event, frozen=True, tag="carrier-dies"):
    seat: int
    roll: int


class Expose(Event, frozen=True, tag="expose"):
    """The roll for how many people a carrier exposes today."""

    seat: int
    people: int


class ContactRoll(Event, frozen=True, tag="contact-roll"):
    """The percentile roll for one exposed person."""

    seat: int
    roll: int


class ContactDies(Event, frozen=True, tag="contact-dies"):
    """Somebody in the community of the carrier in `seat` dies."""

    seat: int
    roll: int


class DayEnds(Event, frozen=True, tag="day-ends"):
    day: int
