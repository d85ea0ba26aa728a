"""The rule options, and the two death rates."""

from typing import Annotated

from takeback.core import Option, Rules


class NoMaskRules(Rules, frozen=True):
    days: Annotated[int, Option("Days until symptoms show", 1, 60)] = 14
    percentile_dice: Annotated[
        int, Option("d10s in the percentile roll: 2 read to 100, 3 to 1000", 2, 3, setup_only=True)
    ] = 2
    death_numbers: Annotated[int, Option("Death Numbers in a set", 1, 100, setup_only=True)] = 1
    numbers_per_carrier: Annotated[
        bool, Option("Each carrier has a set of Death Numbers of their own", setup_only=True)
    ] = False
    first_death_ends_game: Annotated[bool, Option("The game ends when any carrier dies")] = False
    exposure_die: Annotated[int, Option("Sides of the die for people exposed", 1, 20)] = 10
    routine_days: Annotated[bool, Option("Some days are spent in, and some on errands")] = False
    day_in_every: Annotated[int, Option("Every so many days is a day in", 1, 60)] = 5
    day_in_die: Annotated[int, Option("Sides of the die for a day in", 1, 20)] = 4
    errands_every: Annotated[int, Option("Every so many days is a day of errands", 1, 60)] = 7
    errand_dice: Annotated[int, Option("Exposure dice summed on a day of errands", 1, 8)] = 4

    @property
    def sides(self) -> int:
        """The highest percentile roll."""
        return 100 if self.percentile_dice == 2 else 1000


presets = {
    "one-percent": {},
    "half-percent": {"percentile_dice": 3, "death_numbers": 5},
}
