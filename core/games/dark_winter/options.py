"""Every number in the rules, the designer's three earlier versions, and the testers' wishes."""

from typing import Annotated, Literal

from takeback.core import Option, Refused, Rules, kit

from .sheets import GOALS, MISSIONS, SKILLS, Goal, Mission, Skill, refuse_numbers_below

START = "Set-up, death and dice"
MORNING = "Morning: hunger, cold and illness"
AT_HOME = "Activities at home"
SITES = "Looting the sites"
NEIGHBOUR = "Evening: the neighbour"
NIGHT = "Night: riots, storms and debris"
WISHES = "The testers' wishes"


class WinterRules(Rules, frozen=True, cache_hash=True):
    start_food: Annotated[
        int, Option("Food in the store at first", 0, 99, setup_only=True, group=START)
    ] = 0
    start_wood: Annotated[
        int, Option("Wood in the store at first", 0, 99, setup_only=True, group=START)
    ] = 0
    start_alcohol: Annotated[
        int, Option("Alcohol in the store at first", 0, 99, setup_only=True, group=START)
    ] = 0
    start_medicine: Annotated[
        int, Option("Medicine in the store at first", 0, 99, setup_only=True, group=START)
    ] = 0
    start_damage: Annotated[
        int, Option("The house's damage at first", 0, 10, setup_only=True, group=START)
    ] = 0
    max_damage: Annotated[
        int, Option("The most damage that the house can have", 1, 10, setup_only=True, group=START)
    ] = 5
    ailment_limit: Annotated[
        int,
        Option(
            "The most of one ailment that a character survives", 1, 20, setup_only=True, group=START
        ),
    ] = 5
    corpse_food: Annotated[int, Option("Food that a death indoors adds", 0, 20, group=START)] = 4
    die_sides: Annotated[
        int, Option("Sides of the die for looting and infection", 2, 20, group=START)
    ] = 6

    morning_hunger: Annotated[int, Option("Hunger that each morning adds", 0, 5, group=MORNING)] = 1
    cold_per_damage: Annotated[
        int, Option("Morning cold for each point of damage", 0, 5, group=MORNING)
    ] = 1
    contagion_risk: Annotated[
        int, Option("Highest roll that catches an illness", 0, 20, group=MORNING)
    ] = 2
    disinfected_risk: Annotated[
        int,
        Option("Highest roll that catches an illness in a disinfected house", 0, 20, group=MORNING),
    ] = 1
    infection_illness: Annotated[
        int, Option("Illness of somebody newly infected", 1, 5, group=MORNING)
    ] = 1
    morning_illness: Annotated[
        int, Option("Illness that an untreated morning adds", 0, 5, group=MORNING)
    ] = 1
    dose_medicine: Annotated[
        int, Option("Medicine that stops an illness worsening for a day", 0, 5, group=MORNING)
    ] = 1
    base_health: Annotated[
        int, Option("Health before the ailments are taken off", 1, 30, group=MORNING)
    ] = 10
    health_per_stamina: Annotated[
        int, Option("Stamina is health divided by this, rounded up", 1, 10, group=MORNING)
    ] = 2

    activity_stamina: Annotated[
        int, Option("Stamina for a house activity other than healing", 1, 5, group=AT_HOME)
    ] = 1
    fire_wood: Annotated[int, Option("Wood for a fire", 0, 10, group=AT_HOME)] = 1
    fire_alcohol: Annotated[int, Option("Alcohol for a fire", 0, 10, group=AT_HOME)] = 1
    fire_cold: Annotated[int, Option("What a fire brings cold down to", 0, 5, group=AT_HOME)] = 0
    repair_wood: Annotated[int, Option("Wood for a repair", 0, 10, group=AT_HOME)] = 1
    repair_amount: Annotated[int, Option("Damage that a repair removes", 1, 10, group=AT_HOME)] = 1
    cook_food: Annotated[
        int, Option("Food for a meal, for each character at home", 0, 10, group=AT_HOME)
    ] = 1
    cook_wood: Annotated[int, Option("Wood for a meal", 0, 10, group=AT_HOME)] = 1
    cook_alcohol: Annotated[int, Option("Alcohol for a meal", 0, 10, group=AT_HOME)] = 1
    cook_amount: Annotated[int, Option("Hunger that a meal removes", 1, 10, group=AT_HOME)] = 1
    heal_stamina: Annotated[int, Option("Stamina for healing", 0, 5, group=AT_HOME)] = 1
    heal_alcohol: Annotated[int, Option("Alcohol for healing", 0, 10, group=AT_HOME)] = 1
    heal_medicine: Annotated[int, Option("Medicine for healing", 0, 10, group=AT_HOME)] = 1
    heal_amount: Annotated[int, Option("Injury that healing removes", 1, 10, group=AT_HOME)] = 2
    heal_takes_day: Annotated[
        bool, Option("Healing is a character's only activity that day", group=AT_HOME)
    ] = True
    disinfect_alcohol: Annotated[
        int, Option("Alcohol for disinfecting the house", 0, 10, group=AT_HOME)
    ] = 1

    loot_stamina: Annotated[int, Option("Stamina for one loot", 1, 5, group=SITES)] = 1
    factory_wood: Annotated[
        int, Option("Wood from one loot at the factory", 1, 10, group=SITES)
    ] = 1
    factory_alcohol: Annotated[
        int, Option("Alcohol from one loot at the factory", 1, 10, group=SITES)
    ] = 1
    factory_risk: Annotated[
        int, Option("Highest roll that gives cold at the factory", 0, 20, group=SITES)
    ] = 3
    factory_cold: Annotated[
        int, Option("Cold from a bad roll at the factory", 1, 5, group=SITES)
    ] = 1
    supermarket_food: Annotated[
        int, Option("Food from one loot at the supermarket", 1, 10, group=SITES)
    ] = 2
    supermarket_wood: Annotated[
        int, Option("Wood from one loot at the supermarket", 1, 10, group=SITES)
    ] = 1
    supermarket_risk: Annotated[
        int, Option("Highest roll that injures at the supermarket", 0, 20, group=SITES)
    ] = 2
    supermarket_injury: Annotated[
        int, Option("Injury from a bad roll at the supermarket", 1, 5, group=SITES)
    ] = 1
    hospital_alcohol: Annotated[
        int, Option("Alcohol from one loot at the hospital", 1, 10, group=SITES)
    ] = 2
    hospital_medicine: Annotated[
        int, Option("Medicine from one loot at the hospital", 1, 10, group=SITES)
    ] = 2
    hospital_risk: Annotated[
        int, Option("Highest roll that infects at the hospital", 0, 20, group=SITES)
    ] = 1
    hospital_multiplier: Annotated[
        int, Option("What a bad roll at the hospital multiplies illness by", 1, 5, group=SITES)
    ] = 2
    trip_infection: Annotated[bool, Option("A healthy explorer may come home ill", group=SITES)] = (
        True
    )
    trip_rolls: Annotated[
        int, Option("Rolls after a trip; all must be low to infect", 1, 5, group=SITES)
    ] = 2
    trip_risk: Annotated[
        int, Option("Highest roll that counts as low after a trip", 0, 20, group=SITES)
    ] = 2

    offers_per_character: Annotated[
        int,
        Option(
            "Resources that the neighbour offers for each living character", 0, 5, group=NEIGHBOUR
        ),
    ] = 1
    swap_price: Annotated[
        int, Option("What the neighbour asks for one resource", 1, 5, group=NEIGHBOUR)
    ] = 1
    can_kill: Annotated[bool, Option("The neighbour can be killed", group=NEIGHBOUR)] = True
    neighbour_food: Annotated[
        int, Option("Food from killing the neighbour, besides his offer", 0, 20, group=NEIGHBOUR)
    ] = 4
    kill_has_cost: Annotated[
        bool,
        Option(
            "Killing the neighbour takes attackers, who pay stamina and are injured",
            group=NEIGHBOUR,
        ),
    ] = True
    kill_attackers: Annotated[
        int, Option("Characters that it takes to kill the neighbour", 1, 4, group=NEIGHBOUR)
    ] = 2
    kill_stamina: Annotated[
        int, Option("Stamina that each attacker pays", 0, 5, group=NEIGHBOUR)
    ] = 1
    kill_injury: Annotated[
        int, Option("Injury that each attacker takes", 0, 5, group=NEIGHBOUR)
    ] = 1

    peaceful_nights: Annotated[
        int,
        Option("Peaceful faces on the night's die, beside its three bad ones", 0, 17, group=NIGHT),
    ] = 1
    riot_defenders: Annotated[
        int, Option("Characters that it takes to defend the house", 1, 4, group=NIGHT)
    ] = 2
    riot_stamina: Annotated[int, Option("Stamina that each defender pays", 0, 5, group=NIGHT)] = 1
    riot_injury: Annotated[int, Option("Injury that each defender takes", 0, 5, group=NIGHT)] = 1
    riot_damage: Annotated[int, Option("Damage from defending the house", 0, 5, group=NIGHT)] = 1
    riot_divisor: Annotated[
        int, Option("Giving way divides each resource by this, rounding down", 1, 10, group=NIGHT)
    ] = 2
    storm_damage: Annotated[int, Option("Damage from a snowstorm", 0, 5, group=NIGHT)] = 1
    storm_cold: Annotated[int, Option("Cold for all from a snowstorm", 0, 5, group=NIGHT)] = 1
    debris_injury: Annotated[
        int, Option("Injury from debris in an undamaged house", 0, 5, group=NIGHT)
    ] = 1
    debris_divisor: Annotated[
        int, Option("Debris adds 1 injury for every so many points of damage", 1, 10, group=NIGHT)
    ] = 2
    debris_rounding: Annotated[
        Literal["down", "up"], Option("How the injury from debris is rounded", group=NIGHT)
    ] = "down"

    staged_reward: Annotated[
        int,
        Option(
            "How much of each resource a reward brings; 0 means no rewards", 0, 20, group=WISHES
        ),
    ] = 0
    reward_every: Annotated[
        int, Option("A reward comes once in this many days", 1, 50, group=WISHES)
    ] = 5
    reward_count: Annotated[int, Option("How many rewards come in all", 1, 50, group=WISHES)] = 2
    skills: Annotated[
        bool, Option("Each character is dealt a skill", setup_only=True, group=WISHES)
    ] = False
    skill_cards: Annotated[
        kit.CardSet[Skill], Option("The sheet of skills", setup_only=True, group=WISHES)
    ] = SKILLS
    missions: Annotated[bool, Option("Missions offer goods in return for others", group=WISHES)] = (
        False
    )
    mission_first_day: Annotated[
        int, Option("The day on which the first mission is drawn", 1, 50, group=WISHES)
    ] = 2
    mission_every: Annotated[
        int, Option("Days from one mission to the next", 1, 50, group=WISHES)
    ] = 3
    mission_evenings: Annotated[
        int, Option("Evenings for which a mission stays open", 1, 10, group=WISHES)
    ] = 2
    mission_cards: Annotated[
        kit.CardSet[Mission], Option("The sheet of missions", setup_only=True, group=WISHES)
    ] = MISSIONS
    personal_goals: Annotated[
        bool, Option("Each character is dealt a personal goal", setup_only=True, group=WISHES)
    ] = False
    goal_cards: Annotated[
        kit.CardSet[Goal], Option("The sheet of personal goals", setup_only=True, group=WISHES)
    ] = GOALS

    def __post_init__(self) -> None:
        refuse_numbers_below(0, self.skill_cards.values)
        refuse_numbers_below(0, self.mission_cards.values)
        refuse_numbers_below(1, self.goal_cards.values)
        if self.start_damage > self.max_damage:
            raise Refused(
                f"start_damage ({self.start_damage}) cannot be above "
                f"max_damage ({self.max_damage})."
            )


_PROTOTYPE_3: dict[str, object] = {"trip_infection": False, "can_kill": False}
_PROTOTYPE_2 = _PROTOTYPE_3 | {
    "repair_wood": 2,
    "supermarket_food": 1,
    "corpse_food": 2,
    "heal_alcohol": 2,
    "heal_medicine": 0,
    "debris_rounding": "up",
}
_PROTOTYPE_1 = _PROTOTYPE_2 | {
    "corpse_food": 0,
    "peaceful_nights": 0,
    "heal_stamina": 2,
    "heal_alcohol": 0,
    "heal_medicine": 1,
    "heal_amount": 1,
}

presets: dict[str, dict[str, object]] = {
    "final": {},
    "prototype-1": _PROTOTYPE_1,
    "prototype-2": _PROTOTYPE_2,
    "prototype-3": _PROTOTYPE_3,
    "testers-wishes": {
        "staged_reward": 2,
        "skills": True,
        "missions": True,
        "personal_goals": True,
    },
}
