"""Everything that happens in a day, in the order of the day.

A move that has no alternative is made by the rules, under the same kind.
"""

from takeback.core import Event

# Set-up


class SkillDealt(Event, frozen=True, tag="skill-dealt"):
    skill: str


class GoalDealt(Event, frozen=True, tag="goal-dealt"):
    goal: str


# Morning


class Dawn(Event, frozen=True, tag="dawn"):
    """A day begins, and everybody gains this much hunger."""

    hunger: int


class Reward(Event, frozen=True, tag="reward"):
    """The store gains this much of each resource."""

    amount: int


class MissionDrawn(Event, frozen=True, tag="mission-drawn"):
    mission: str


class Draught(Event, frozen=True, tag="draught"):
    """The damaged house gives everybody this much cold."""

    cold: int


class Contagion(Event, frozen=True, tag="contagion"):
    """A healthy character's roll against one ill housemate."""

    roll: int
    hit: bool


class Airing(Event, frozen=True, tag="airing"):
    """The house stops being disinfected."""


class Dose(Event, frozen=True, tag="dose"):
    """Medicine keeps an illness where it is for a day."""


class Worsen(Event, frozen=True, tag="worsen"):
    """An ill character goes without medicine."""

    seat: int


class Wake(Event, frozen=True, tag="wake"):
    """The day's health and stamina, by seat. The dead have 0."""

    health: tuple[int, ...]
    stamina: tuple[int, ...]


# Daytime


class Stay(Event, frozen=True, tag="stay"):
    """A character picks the house for the day."""


class Explore(Event, frozen=True, tag="explore"):
    site: str


class Cook(Event, frozen=True, tag="cook"):
    pass


class Fire(Event, frozen=True, tag="fire"):
    pass


class Repair(Event, frozen=True, tag="repair"):
    pass


class Heal(Event, frozen=True, tag="heal"):
    pass


class Disinfect(Event, frozen=True, tag="disinfect"):
    pass


class Sacrifice(Event, frozen=True, tag="sacrifice"):
    pass


class Rest(Event, frozen=True, tag="rest"):
    """A character at home stops with stamina left."""

    seat: int


class Loot(Event, frozen=True, tag="loot"):
    resource: str


class Hazard(Event, frozen=True, tag="hazard"):
    """The roll that follows a loot."""

    roll: int
    hit: bool
    site: str


class HeadHome(Event, frozen=True, tag="head-home"):
    """An explorer stops looting."""

    declines = True
    seat: int


class Exposure(Event, frozen=True, tag="exposure"):
    """One of a healthy explorer's rolls on the way home. Only the last can `hit`."""

    roll: int
    hit: bool


# Evening


class Dusk(Event, frozen=True, tag="dusk"):
    """The explorers are back, and this much reaches the store."""

    food: int
    wood: int
    alcohol: int
    medicine: int


class Offer(Event, frozen=True, tag="offer"):
    """The roll for one resource that the neighbour brings."""

    roll: int
    resource: str


class Swap(Event, frozen=True, tag="swap"):
    give: str
    take: str


class Dismiss(Event, frozen=True, tag="dismiss"):
    """The neighbour leaves for the night, after any swaps."""

    declines = True


class Kill(Event, frozen=True, tag="kill"):
    """These seats kill the neighbour. Where killing has no cost, there are none."""

    seats: tuple[int, ...]


class HandIn(Event, frozen=True, tag="hand-in"):
    """The table completes the open mission."""


class Postpone(Event, frozen=True, tag="postpone"):
    """The mission stays open for another evening."""

    declines = True


class Decline(Event, frozen=True, tag="decline"):
    """On the mission's last evening, the table keeps goods that it could have handed in."""

    declines = True


class MissionMissed(Event, frozen=True, tag="mission-missed"):
    """On the mission's last evening, the store does not have the goods."""


# Night


class Night(Event, frozen=True, tag="night"):
    """The night's roll, which brings `rioters`, `snowstorm`, `debris` or `peace`."""

    roll: int
    brings: str


class Defend(Event, frozen=True, tag="defend"):
    seats: tuple[int, ...]


class GiveWay(Event, frozen=True, tag="give-way"):
    """The rioters take their share of the store."""

    declines = True


class Snowstorm(Event, frozen=True, tag="snowstorm"):
    damage: int
    cold: int


class Debris(Event, frozen=True, tag="debris"):
    injury: int


class DayEnd(Event, frozen=True, tag="day-end"):
    """The night ends with this many alive, and the day counts."""

    alive: int


# At any time


class GoalMet(Event, frozen=True, tag="goal-met"):
    seat: int
    goal: str


class Death(Event, frozen=True, tag="death"):
    """The `cause` is an ailment, `exhaustion` or `sacrifice`. The store gains `food`."""

    seat: int
    cause: str
    place: str
    food: int
