"""What lies on the table, and the few changes that every phase makes to it."""

from collections.abc import Iterable
from itertools import combinations

from takeback.core import Frozen, put, replace

from .options import WinterRules

RESOURCES = ("food", "wood", "alcohol", "medicine")
AILMENTS = ("cold", "hunger", "illness", "injury")
CAUSES = (*AILMENTS, "exhaustion", "sacrifice")
HOUSE = "house"


class Goods(Frozen, frozen=True):
    """An amount of each resource: the store, a pack, an offer or a price."""

    food: int = 0
    wood: int = 0
    alcohol: int = 0
    medicine: int = 0

    def __getitem__(self, resource: str) -> int:
        return getattr(self, resource)  # type: ignore[no-any-return]

    def __add__(self, other: "Goods") -> "Goods":
        return Goods(
            self.food + other.food,
            self.wood + other.wood,
            self.alcohol + other.alcohol,
            self.medicine + other.medicine,
        )

    def __sub__(self, other: "Goods") -> "Goods":
        return Goods(
            self.food - other.food,
            self.wood - other.wood,
            self.alcohol - other.alcohol,
            self.medicine - other.medicine,
        )

    def __str__(self) -> str:
        return ", ".join(f"{self[r]} {r}" for r in RESOURCES if self[r]) or "nothing"

    def plus(self, resource: str, amount: int) -> "Goods":
        return replace(self, **{resource: getattr(self, resource) + amount})

    def lacks(self, price: "Goods") -> str:
        """The first resource of which there is too little for `price`, or ""."""
        if self.food < price.food:
            return "food"
        if self.wood < price.wood:
            return "wood"
        if self.alcohol < price.alcohol:
            return "alcohol"
        return "medicine" if self.medicine < price.medicine else ""


NOTHING = Goods()


class Character(Frozen, frozen=True):
    seat: int
    cold: int = 0
    hunger: int = 0
    illness: int = 0
    injury: int = 0
    health: int = 0
    stamina: int = 0
    place: str = HOUSE
    pack: Goods = NOTHING
    woke_with: int = 0
    """This morning's stamina."""
    ill_since: int = 0
    alive: bool = True
    died_on: int = 0
    cause: str = ""
    skill: str = ""
    skill_uses: int = 0
    """How often a skill with a daily limit has been used today."""
    goal: str = ""
    goal_progress: int = 0
    goal_met_on: int = 0

    @property
    def ailments(self) -> int:
        return self.cold + self.hunger + self.illness + self.injury


class State(Frozen, frozen=True):
    characters: tuple[Character, ...]
    store: Goods = NOTHING
    damage: int = 0
    disinfected: bool = False
    day: int = 1
    step: str = "dawn"
    """Where in the day we are: a key of one phase's `STEPS`."""
    queue: tuple[int, ...] = ()
    """The seats that have yet to roll or act in this step, the present one first."""
    acted: bool = False
    """The present character has done something at home, or the table has swapped."""
    dice: tuple[int, ...] = ()
    """The rolls so far of an explorer's way home, or of the neighbour's offer."""
    dying: tuple[int, ...] = ()
    """Those who have just died. The day waits until each has had a `Death`."""
    offer: Goods = NOTHING
    neighbour_died_on: int = 0
    nights: tuple[str, ...] = ()
    """What each night brought. `rioters` becomes `defended` or `robbed`."""
    spent: Goods = NOTHING
    lost: Goods = NOTHING
    rewards: int = 0
    """How many staged rewards have arrived."""
    mission: str = ""
    """The open mission, which was drawn on `mission_day`."""
    mission_day: int = 0
    missions_drawn: tuple[str, ...] = ()
    missions_done: tuple[str, ...] = ()
    missions_declined: int = 0

    @property
    def actor(self) -> Character:
        return self.characters[self.queue[0] - 1]

    @property
    def living(self) -> list[Character]:
        return [c for c in self.characters if c.alive]

    @property
    def at_home(self) -> list[Character]:
        return [c for c in self.characters if c.alive and c.place == HOUSE]

    @property
    def packs(self) -> Goods:
        """What is on its way to the store."""
        total = NOTHING
        for character in self.characters:
            if character.pack is not NOTHING:
                total += character.pack
        return total

    @property
    def days(self) -> int:
        """The score: the nights at whose end somebody was alive."""
        return self.day - 1

    def having(self, character: Character) -> tuple[Character, ...]:
        """The characters, with this one in its seat."""
        return put(self.characters, character.seat - 1, character)


def pay(state: State, price: Goods) -> State:
    return replace(state, store=state.store - price, spent=state.spent + price)


def damaged(rules: WinterRules, state: State, amount: int) -> State:
    return replace(state, damage=min(rules.max_damage, state.damage + amount))


def die(state: State, seat: int, cause: str) -> State:
    dead = replace(
        state.characters[seat - 1], alive=False, died_on=state.day, cause=cause, health=0, stamina=0
    )
    return replace(state, characters=state.having(dead), dying=(*state.dying, seat))


def afflict(
    rules: WinterRules, state: State, victims: Iterable[Character], ailment: str, amount: int
) -> State:
    """Add to an ailment of each victim. Whoever passes the limit dies at once."""
    characters, limit, doomed = list(state.characters), rules.ailment_limit, []
    for victim in victims:
        level = getattr(victim, ailment) + amount
        if level > limit:
            level = limit
            doomed.append(victim.seat)
        characters[victim.seat - 1] = replace(victim, **{ailment: level})
    state = replace(state, characters=tuple(characters))
    for seat in doomed:
        state = die(state, seat, ailment)
    return state


def infect(rules: WinterRules, state: State, healthy: Character) -> State:
    marked = replace(healthy, ill_since=state.day)
    return afflict(rules, state, [marked], "illness", rules.infection_illness)


def parties(state: State, size: int, stamina: int) -> list[tuple[int, ...]]:
    """Each way to pick so many characters who can pay this stamina."""
    able = [c.seat for c in state.characters if c.alive and c.stamina >= stamina]
    return list(combinations(able, size))


def fight(
    rules: WinterRules, state: State, seats: Iterable[int], stamina: int, injury: int
) -> State:
    fighters = [state.characters[seat - 1] for seat in seats]
    tired = [replace(c, stamina=c.stamina - stamina) for c in fighters]
    return afflict(rules, state, tired, "injury", injury)


def too_few(size: int) -> str:
    """Why there can be no fight."""
    return f"it takes {size} {'character' if size == 1 else 'characters'} with stamina left"
