"""Every number of the rulebook."""

from typing import Annotated

from takeback.core import Option, Refused, Rules


class MadRules(Rules, frozen=True):
    start_population: Annotated[int, Option("Population at the start", 0, 10, setup_only=True)] = 1
    start_factories: Annotated[int, Option("Factories at the start", 0, 10, setup_only=True)] = 2
    start_nuclears: Annotated[int, Option("Nuclears at the start", 0, 10, setup_only=True)] = 0
    start_gold: Annotated[int, Option("Gold at the start", 0, 50, setup_only=True)] = 0

    growth: Annotated[int, Option("Population gained each turn", 0, 3)] = 1
    staffing: Annotated[int, Option("Buildings that one Population staffs", 1, 5)] = 2
    factory_price: Annotated[int, Option("Gold that a Factory costs", 1, 20)] = 2
    factory_income: Annotated[int, Option("Gold that a Factory earns each turn", 0, 5)] = 1
    nuclear_price: Annotated[int, Option("Gold that a Nuclear costs", 1, 40)] = 4
    nuclear_upkeep: Annotated[int, Option("Gold that a Nuclear costs each turn", 0, 10)] = 1
    nuclear_power: Annotated[int, Option("Cards that one Nuclear destroys", 1, 10)] = 2
    strikes_per_turn: Annotated[int, Option("Attacks allowed in one turn", 0, 3)] = 1

    winter_cards: Annotated[int, Option("Nuclear Winters in the event deck", 0, 30)] = 6
    treaty_cards: Annotated[int, Option("Non-Proliferation cards in the event deck", 0, 30)] = 2
    crisis_cards: Annotated[int, Option("Economic Crises in the event deck", 0, 30)] = 2
    boom_cards: Annotated[int, Option("Baby Booms in the event deck", 0, 30)] = 2
    reversal_cards: Annotated[int, Option("Reversals of turn order in the event deck", 0, 30)] = 0

    winters_to_end: Annotated[int, Option("Winters on the table that end the world", 1, 10)] = 3
    treaty_percent: Annotated[int, Option("Percent in favour that passes a treaty", 1, 100)] = 50
    crisis_rounds: Annotated[int, Option("Rounds that an Economic Crisis lasts", 1, 5)] = 1
    crisis_price_factor: Annotated[int, Option("A crisis multiplies prices by this", 1, 5)] = 2
    crisis_growth: Annotated[int, Option("Population gained each turn of a crisis", 0, 3)] = 0
    boom_population: Annotated[int, Option("Population auctioned in a Baby Boom", 1, 5)] = 1
    opening_bid: Annotated[int, Option("The lowest bid in a Baby Boom", 1, 20)] = 2

    def __post_init__(self) -> None:
        if not self.start_population + self.start_factories + self.start_nuclears:
            raise Refused(
                "A nation with no field card is out: raise start_population, start_factories "
                "or start_nuclears above 0."
            )


presets: dict[str, dict[str, int]] = {
    "standard": {},
    "reversal": {"reversal_cards": 2},
    "even-deck": {"winter_cards": 3, "treaty_cards": 3, "crisis_cards": 3, "boom_cards": 3},
}
