"""What it takes to play on paper."""

from takeback.core import Panel, Piece, Table, Text

from .options import NoMaskRules


def components(rules: NoMaskRules, players: int) -> list[Panel | Piece]:
    carriers = [f"Carrier {n}" for n in range(1, players)]
    dice = f"You need a pencil, {rules.percentile_dice} ten-sided dice and a d{rules.exposure_die}."
    owners = carriers if rules.numbers_per_carrier else ["Everybody"]
    days = [[f"Day {day}", *[""] * len(carriers)] for day in range(1, rules.days + 1)]
    return [
        Text(
            "Setting up", [dice, "Control writes the Death Numbers down, and folds the page over."]
        ),
        Table("Death Numbers", (), [[owner, ""] for owner in owners]),
        Table(
            "People exposed, and the dead",
            ["", *carriers],
            [*days, ["Total", *[""] * len(carriers)]],
        ),
    ]
