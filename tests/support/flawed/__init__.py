"""Small games that are fair by construction, and flaws to plant in them one at a time."""

from pathlib import Path

HERE = Path(__file__).parent
FAIR = ["bazaar", "climb", "clash", "guild"]

STRONG = ("overpowered", "dominant-strategy")
FLAWS = [  # The game, the change, the kinds of finding that name it, and its subject.
    ("bazaar", "cards.Lamp.points=9", ["overpowered"], "buy Lamp"),
    ("bazaar", "cards.Carpet.cost=2", ["overpowered"], "buy Carpet"),
    ("bazaar", "cards.Horse.points=11", ["overpowered"], "buy Horse"),
    ("bazaar", "cards.Sword.points=0", ["underpowered"], "buy Sword"),
    ("bazaar", "cards.Bowl.cost=7", ["underpowered"], "buy Bowl"),
    ("bazaar", "bonus=3", ["seat-advantage"], "seat-1"),
    ("bazaar", "snowball=60", ["runaway-leader"], "game"),
    ("climb", "head_start=4", ["seat-advantage"], "seat-2"),
    ("climb", "snowball=3", ["runaway-leader"], "game"),
    ("climb", "rope=6", STRONG, "rope"),
    ("climb", "rope=0", ["underpowered"], "rope"),
    ("climb", "avalanche=60", ["stall"], "game"),
    ("climb", "photo_finish=7", ["ties"], "game"),
    ("climb", "lottery=90", ["luck"], "game"),
    ("clash", "axe=4", STRONG, "strike axe"),
    ("clash", "bow=0", ["underpowered"], "strike bow"),
    ("clash", "draws_go_to=1", ["seat-advantage"], "seat-1"),
    ("clash", "margin=8", ["ties"], "game"),
    ("clash", "fate=60", ["luck"], "game"),
    ("guild", "cards.Mason.points=9", ["overpowered"], "hire Mason"),
    ("guild", "cards.Baker.points=-3", ["underpowered"], "hire Baker"),
    ("guild", "bonus=4", ["seat-advantage"], "seat-3"),
    ("guild", "interest=70", ["runaway-leader"], "game"),
    ("guild", "rounding=20", ["ties"], "game"),
]


def path_of(game):
    return HERE / f"{game}.py"
