"""What a character's skill changes. Without a skill, each function gives the usual rule."""

from .options import WinterRules
from .state import Character


def strength(rules: WinterRules, character: Character, effect: str) -> int:
    """The amount on this character's skill card, or 0 if it does not have that effect."""
    if not character.skill:
        return 0
    skill = rules.skill_cards.by_name[character.skill]
    return skill.amount if skill.effect == effect else 0


def extra_food(rules: WinterRules, explorer: Character) -> int:
    """What the next loot of food gives beyond the usual."""
    return 0 if explorer.skill_uses else strength(rules, explorer, "more food")


def repair_amount(rules: WinterRules, worker: Character) -> int:
    return rules.repair_amount + strength(rules, worker, "better repairs")


def alcohol_saved(rules: WinterRules, patient: Character) -> int:
    return min(rules.heal_alcohol, strength(rules, patient, "cheaper healing"))


def ignores_cold(rules: WinterRules, explorer: Character) -> bool:
    """Whether the next bad roll at the factory would do no harm."""
    return explorer.skill_uses < strength(rules, explorer, "ignore cold")
