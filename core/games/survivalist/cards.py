"""The three decks. A pile of cards is a count for each name, in its deck's order."""

import re
from functools import lru_cache
from typing import TypeAlias

from takeback.core import plural

from .options import SurvivalistRules

Pile: TypeAlias = tuple[int, ...]

SCRAP = ("Luck", "Shortcut", "Bandage")
MEDICINE = ("Full Cure", "Anti-Virus", "Vaccine X", "Vaccine Y", "Vaccine Z", "Adrenaline")
VEHICLES = ("Bicycle", "Car", "Boat", "Helicopter", "Tank")
WEAPONS = ("Pistol", "Shotgun", "Grappling Hook", "Sniper Rifle", "RPG")
SUPPLIES = ("Ragged Shirt", "Hooded Jacket", "Full Body Armor", "Ration++", "Trap", "Bait")
DANGERS = ("Lurker", "Fumble", "Delay", "Alarm")
ACTION = MEDICINE + VEHICLES + WEAPONS + SUPPLIES + DANGERS
ZOMBIE = ("Virus", "Mindless March", "Sound March", "Horde", "Contaminate", "Fungus Spore")
SLOT = {card: slot for deck in (SCRAP, ACTION, ZOMBIE) for slot, card in enumerate(deck)}

SCRAP_BACK, ACTION_BACK = "a Scrap card", "an Action card"
BACK = {
    **dict.fromkeys((*ACTION, ACTION_BACK), ACTION_BACK),
    **dict.fromkeys((*SCRAP, SCRAP_BACK), SCRAP_BACK),
}
"""What the others see of a card in a hand."""
_RANK = {card: rank for rank, card in enumerate(BACK)}

# Each card that adds to something, and the option that says how much.
CLOCK = {
    "Bandage": "bandage_clock",
    "Vaccine X": "vaccine_x_clock",
    "Vaccine Y": "vaccine_y_clock",
    "Vaccine Z": "vaccine_z_clock",
    "Adrenaline": "adrenaline_clock",
    "Ragged Shirt": "shirt_clock",
    "Hooded Jacket": "jacket_clock",
    "Full Body Armor": "armor_clock",
}
MOVE = {
    "Shortcut": "shortcut_move",
    "Adrenaline": "adrenaline_move",
    "Car": "car_move",
    "Boat": "boat_move",
    "Helicopter": "helicopter_move",
    "Tank": "tank_move",
    "Ration++": "ration_move",
}
FIGHT = {"Pistol": "pistol_fight", "Shotgun": "shotgun_fight"}

_TEXTS = {
    "Luck": "+{r.luck_bonus} to a roll just made",
    "Full Cure": "cures you; clock at least {r.cure_clock}",
    "Anti-Virus": "no bites for a while",
    "Bicycle": "move +{r.bicycle_move} for good",
    "Boat": "move +{r.boat_move} on {boat_turns}",
    "Tank": "move +{r.tank_move}, crush zombies, no bites",
    "Grappling Hook": "an extra move of {r.hook_steps}",
    "Sniper Rifle": "kill a zombie within {r.sniper_range}",
    "RPG": "destroy a zombie and an Infection tile",
    "Trap": "kills the next zombie to enter",
    "Bait": "skip a fight and go on",
    "Lurker": "a bite",
    "Fumble": "discard a card",
    "Delay": "lose a turn",
    "Alarm": "draw a Zombie card",
}


def adds(rules: SurvivalistRules, to: dict[str, str], card: str) -> int:
    """What `card` adds to the CLOCK, a MOVE or a FIGHT."""
    return getattr(rules, to[card]) if card in to else 0


def card_text(rules: SurvivalistRules, card: str) -> str:
    if card in _TEXTS:
        return _TEXTS[card].format(r=rules, boat_turns=plural(rules.boat_uses, "turn"))
    uses = (("clock", CLOCK), ("move", MOVE), ("fight", FIGHT))
    return ", ".join(f"{word} +{adds(rules, to, card)}" for word, to in uses if card in to)


def full_pile(rules: SurvivalistRules, deck: tuple[str, ...]) -> Pile:
    return tuple(getattr(rules, _count_option(card)) for card in deck)


@lru_cache(maxsize=64)
def _count_option(card: str) -> str:
    return "_".join((*re.findall("[a-z]+", card.lower()), "cards"))


def no_cards(deck: tuple[str, ...]) -> Pile:
    return (0,) * len(deck)


def added(pile: Pile, card: str, count: int = 1) -> Pile:
    counts = list(pile)
    counts[SLOT[card]] += count
    return tuple(counts)


@lru_cache(maxsize=4096)
def with_card(hand: tuple[str, ...], *cards: str) -> tuple[str, ...]:
    """A hand is kept sorted, Action cards first, so that its order tells nothing."""
    return tuple(sorted(hand + cards, key=_RANK.__getitem__))


def without(hand: tuple[str, ...], card: str) -> tuple[str, ...]:
    at = hand.index(card)
    return hand[:at] + hand[at + 1 :]
