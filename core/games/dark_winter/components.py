"""What it takes to play on paper."""

from takeback.core import Card, Cards, Gauge, Gauges, Panel, Piece, Table, Text

from .missions import terms
from .night import BAD_NIGHTS, night_sides
from .options import WinterRules
from .state import RESOURCES
from .wish_words import goal_text, skill_text

_DAYS, _STORE = 29, 29
_COUNTS = ("stamina", "cold", "hunger", "illness", "injury")
_ICONS = {"alcohol": "drop", "day": "sun", "house": "house"}


def components(rules: WinterRules, players: int) -> list[Panel | Piece]:
    start = ", ".join(f"{getattr(rules, f'start_{each}')} {each}" for each in RESOURCES)
    nights = [[str(face), night] for face, night in enumerate(BAD_NIGHTS, 1)]
    nights += [["any higher", "peace"]] * bool(rules.peaceful_nights)
    tracks = [Gauge("Day", 0, _DAYS), Gauge("Damage to the house", 0, rules.max_damage)]
    setting_up = [
        f"The store starts with {start}, and the house with {rules.start_damage} damage. Nobody has "
        "an ailment. Keep the store and the house with a token on each track, and the rest in pencil.",
        f"You need six-sided dice. For the night, roll until you get 1 to {night_sides(rules)}. For "
        f"each of the neighbour's goods, roll until you get 1 to 4: {', '.join(RESOURCES)}.",
    ]
    return [
        *_decks(rules),
        Text("Setting up", setting_up),
        Table("The night's die", (), nights),
        Table("The household", ["name", *_COUNTS], [[""] * 6 for _ in range(players)]),
        Gauges("The house", tracks),
        Gauges("The store", [Gauge(each.capitalize(), 0, _STORE) for each in RESOURCES]),
        *(Piece("", "", each, _ICONS.get(each, "")) for each in ("day", "house", *RESOURCES)),
    ]


def _decks(rules: WinterRules) -> list[Cards]:
    def sentence(text: str) -> str:
        return f"{text[:1].upper()}{text[1:]}."

    def deal(mission: str) -> str:
        give, get = (
            ", ".join(f"{goods[each]} {each}" for each in RESOURCES if goods[each]) or "nothing"
            for goods in terms(rules, mission)
        )
        return f"**Hand in** {give}.\n**Get** {get}."

    skills = [
        Card(s, sentence(skill_text(rules, s)), count=s.copies) for s in rules.skill_cards.kinds
    ]
    missions = [Card(m, deal(m), count=m.copies) for m in rules.mission_cards.kinds]
    goals = [Card(g, sentence(goal_text(g)), count=g.copies) for g in rules.goal_cards.kinds]
    return [
        Cards("Skill", skills * rules.skills),
        Cards("Mission", missions * rules.missions),
        Cards("Goal", goals * rules.personal_goals),
    ]
