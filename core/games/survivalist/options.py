"""Every number of the rules, and the map."""

from typing import Annotated, Literal

from takeback.core import Option, Refused, Rules

from .board import CITY, tidy


def _copies(card: str, deck: str = "Action") -> Option:
    return Option(f"{card} cards in the {deck} deck", 0, 60, setup_only=True)


def _gives(card: str, what: str) -> Option:
    return Option(f"What {card} adds to {what}", 1, 12)


class SurvivalistRules(Rules, frozen=True):
    board: Annotated[str, Option("The map, as a text file", setup_only=True, file=tidy)] = CITY
    hazards: Annotated[
        Literal["stepping", "landing"],
        Option("Whether all zombies and Infection tiles act on any step, or only on the last"),
    ] = "stepping"
    dice: Annotated[int, Option("Dice in every roll", 1, 4)] = 2
    sides: Annotated[int, Option("Sides of a die", 2, 12)] = 6

    starting_hand: Annotated[
        int, Option("Scrap cards dealt to each player", 0, 12, setup_only=True)
    ] = 2
    turn_draw: Annotated[int, Option("Scrap cards drawn each turn", 0, 4)] = 1
    hand_limit: Annotated[int, Option("Most cards in a hand", 1, 12)] = 7
    building_cards: Annotated[
        int, Option("Action cards on each building", 0, 9, setup_only=True)
    ] = 3
    loot_limit: Annotated[int, Option("Most cards a player takes from one building", 0, 9)] = 2
    infection_cards: Annotated[
        int, Option("Zombie cards on each Infection tile", 0, 9, setup_only=True)
    ] = 3
    round_cards: Annotated[int, Option("Zombie cards drawn at the end of a round", 0, 4)] = 1

    zombies_per_player: Annotated[
        int, Option("Zombies placed at set-up for each player", 0, 15, setup_only=True)
    ] = 4
    zombie_pieces: Annotated[int, Option("Zombie pieces in all", 0, 60, setup_only=True)] = 24
    stack_limit: Annotated[int, Option("Most zombies on one tile", 1, 9)] = 3
    beat_one: Annotated[int, Option("Roll that beats one zombie", 1, 50)] = 7
    beat_two: Annotated[int, Option("Roll that beats two zombies", 1, 50)] = 8
    beat_three: Annotated[int, Option("Roll that beats three; each more adds 1", 1, 50)] = 9

    clock_start: Annotated[int, Option("Immunity clock at set-up", 1, 30, setup_only=True)] = 3
    clock_max: Annotated[int, Option("Most that an immunity clock holds", 1, 30)] = 10
    clock_drop: Annotated[int, Option("Clock that an infected player loses each turn", 0, 10)] = 1
    bite_cost: Annotated[int, Option("Clock lost to a bite when already infected", 0, 10)] = 1
    virus_cost: Annotated[int, Option("Further clock lost to a bite for each Virus", 0, 10)] = 1

    luck_bonus: Annotated[int, _gives("Luck", "the roll just made")] = 1
    shortcut_move: Annotated[int, _gives("a Shortcut", "a move")] = 1
    bandage_clock: Annotated[int, _gives("a Bandage", "the clock")] = 1
    cure_clock: Annotated[int, Option("Least clock after a Full Cure", 1, 30)] = 3
    anti_virus_turns: Annotated[int, Option("Further own turns that Anti-Virus lasts", 1, 9)] = 1
    vaccine_x_clock: Annotated[int, _gives("Vaccine X", "the clock")] = 2
    vaccine_y_clock: Annotated[int, _gives("Vaccine Y", "the clock")] = 3
    vaccine_z_clock: Annotated[int, _gives("Vaccine Z", "the clock")] = 4
    adrenaline_clock: Annotated[int, _gives("Adrenaline", "the clock")] = 1
    adrenaline_move: Annotated[int, _gives("Adrenaline", "a move")] = 3
    bicycle_move: Annotated[int, _gives("a Bicycle", "every move")] = 1
    car_move: Annotated[int, _gives("a Car", "a move")] = 2
    boat_move: Annotated[int, _gives("a Boat", "a move")] = 3
    boat_uses: Annotated[int, Option("Times that a Boat adds to a move", 1, 9)] = 2
    boat_timing: Annotated[
        Literal["consecutive", "chosen"],
        Option(
            "Whether a Boat adds to consecutive rolls, or whenever its owner plays it again",
            older="chosen",
        ),
    ] = "consecutive"
    helicopter_move: Annotated[int, _gives("a Helicopter", "a move")] = 4
    tank_move: Annotated[int, _gives("a Tank", "a move")] = 2
    pistol_fight: Annotated[int, _gives("a Pistol", "a fight")] = 1
    shotgun_fight: Annotated[int, _gives("a Shotgun", "a fight")] = 3
    hook_steps: Annotated[int, Option("Steps that a Grappling Hook moves", 1, 12)] = 3
    sniper_range: Annotated[int, Option("Radius, in tiles, that a Sniper Rifle reaches", 1, 32)] = (
        12
    )
    shirt_clock: Annotated[int, _gives("a Ragged Shirt", "the clock")] = 1
    jacket_clock: Annotated[int, _gives("a Hooded Jacket", "the clock")] = 2
    armor_clock: Annotated[int, _gives("Full Body Armor", "the clock")] = 3
    ration_move: Annotated[int, _gives("Ration++", "a move")] = 2

    virus_limit: Annotated[int, Option("Most Virus cards under zombies at once", 0, 9)] = 2
    virus_rounds: Annotated[int, Option("Rounds that a Virus on all zombies lasts", 1, 12)] = 3
    mindless_steps: Annotated[int, Option("Steps of a Mindless March", 1, 6)] = 1
    sound_steps: Annotated[int, Option("Steps of a Sound March", 1, 6)] = 2
    horde_size: Annotated[int, Option("Zombies in a player's Horde", 1, 9)] = 2
    horde_armory: Annotated[int, Option("Zombies that a round's Horde puts on an armory", 0, 9)] = 1
    horde_supplies: Annotated[
        int, Option("Zombies that a round's Horde puts on a supplies tile", 0, 9)
    ] = 1
    contaminate_rounds: Annotated[
        int, Option("Rounds that a player's Contaminate closes a building", 1, 12)
    ] = 2
    hospital_rounds: Annotated[
        int, Option("Rounds that a round's Contaminate closes the hospitals", 1, 12)
    ] = 1
    spore_turns: Annotated[int, Option("Turns lost to a Fungus Spore", 1, 5)] = 1
    danger_turns: Annotated[int, Option("Turns lost to the Danger card Delay", 1, 5)] = 1

    luck_cards: Annotated[int, _copies("Luck", "Scrap")] = 14
    shortcut_cards: Annotated[int, _copies("Shortcut", "Scrap")] = 13
    bandage_cards: Annotated[int, _copies("Bandage", "Scrap")] = 13

    full_cure_cards: Annotated[int, _copies("Full Cure")] = 2
    anti_virus_cards: Annotated[int, _copies("Anti-Virus")] = 1
    vaccine_x_cards: Annotated[int, _copies("Vaccine X")] = 1
    vaccine_y_cards: Annotated[int, _copies("Vaccine Y")] = 1
    vaccine_z_cards: Annotated[int, _copies("Vaccine Z")] = 1
    adrenaline_cards: Annotated[int, _copies("Adrenaline")] = 1
    bicycle_cards: Annotated[int, _copies("Bicycle")] = 1
    car_cards: Annotated[int, _copies("Car")] = 1
    boat_cards: Annotated[int, _copies("Boat")] = 1
    helicopter_cards: Annotated[int, _copies("Helicopter")] = 1
    tank_cards: Annotated[int, _copies("Tank")] = 1
    pistol_cards: Annotated[int, _copies("Pistol")] = 1
    shotgun_cards: Annotated[int, _copies("Shotgun")] = 1
    grappling_hook_cards: Annotated[int, _copies("Grappling Hook")] = 1
    sniper_rifle_cards: Annotated[int, _copies("Sniper Rifle")] = 1
    rpg_cards: Annotated[int, _copies("RPG")] = 1
    ragged_shirt_cards: Annotated[int, _copies("Ragged Shirt")] = 2
    hooded_jacket_cards: Annotated[int, _copies("Hooded Jacket")] = 1
    full_body_armor_cards: Annotated[int, _copies("Full Body Armor")] = 1
    ration_cards: Annotated[int, _copies("Ration++")] = 2
    trap_cards: Annotated[int, _copies("Trap")] = 1
    bait_cards: Annotated[int, _copies("Bait")] = 1
    lurker_cards: Annotated[int, _copies("Lurker (Danger: a bite)")] = 2
    fumble_cards: Annotated[int, _copies("Fumble (Danger: discard a card)")] = 1
    delay_cards: Annotated[int, _copies("Delay (Danger: lose a turn)")] = 1
    alarm_cards: Annotated[int, _copies("Alarm (Danger: draw a Zombie card)")] = 1

    virus_cards: Annotated[int, _copies("Virus", "Zombie")] = 16
    mindless_march_cards: Annotated[int, _copies("Mindless March", "Zombie")] = 8
    sound_march_cards: Annotated[int, _copies("Sound March", "Zombie")] = 6
    horde_cards: Annotated[int, _copies("Horde", "Zombie")] = 6
    contaminate_cards: Annotated[int, _copies("Contaminate", "Zombie")] = 5
    fungus_spore_cards: Annotated[int, _copies("Fungus Spore", "Zombie")] = 4

    def __post_init__(self) -> None:
        if self.clock_start > self.clock_max:
            raise Refused(
                f"clock_start ({self.clock_start}) cannot be above clock_max ({self.clock_max})."
            )


presets: dict[str, dict[str, object]] = {"standard": {}, "landing": {"hazards": "landing"}}
