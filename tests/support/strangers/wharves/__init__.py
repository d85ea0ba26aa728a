"""Build the richest waterfront in sixteen weeks. You start with 60 coins.

A die picks who starts the first week, and after that you take turns to start. Each week you both collect 36 coins and
the income of your buildings, and five buildings are laid out face up. In turn you each buy one, or haul cargo for
25 coins. The buildings that are left are shuffled back into the deck.
Your company takes its discount off the cost of buildings that deal in its good.
At the end a building scores its prestige, and its trade for each of your buildings of its good, itself included.
Every two coins left score a point. The most points win.
"""

from takeback.core import kit

players = 2
round_name = "Week"

WEEKS = 16
RENT = 36
HAULAGE = 25
DIALS = {
    "cards.cost": -1,
    "cards.income": 1,
    "cards.prestige": 1,
    "cards.trade": 1,
    "factions.discount": 1,
}


class Building(kit.Card):
    good: str
    cost: int
    prestige: int
    income: int = 0
    trade: int = 0


class Company(kit.Card):
    good: str
    discount: int


class Merchant(kit.Player):
    faction = kit.Brings("factions")
    coins = kit.Tokens(60)
    buildings = kit.Row()


class Wharves(kit.Tabletop[Merchant]):
    cards = kit.Sheet("cards.csv", Building)
    factions = kit.Sheet("factions.csv", Company)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    plans = kit.Deck()
    market = kit.Row()

    def setup(self):
        self.plans.add(self.cards)
        self.reorder(self.players[self.players[0].roll(sides=2) - 1])

    def play_round(self):
        for me in self.players:
            me.coins += RENT + me.buildings.total("income")
        self.market.fill(self.plans, 5)
        for me in self.in_order():
            me.ask("Buy a building or haul cargo", self.buy, self.haul)
        if self.round == WEEKS:
            self.finish("the close of the season")
        else:
            self.market.move_all(self.plans)
            self.reorder(self.in_order()[1])

    @kit.move(
        card="market", pays="coins", price=lambda table, me, card: table.asking_price(me, card)
    )
    def buy(self, me, card):
        """Buy {card}"""
        card.move(me.buildings)

    @kit.move()
    def haul(self, me):
        """Haul cargo"""
        me.coins += HAULAGE

    def asking_price(self, me, card):
        return max(0, card.cost - me.faction.discount * (card.good == me.faction.good))

    def score(self, me):
        goods = [building.good for building in me.buildings]
        return {
            "prestige": me.buildings.total("prestige"),
            "trade": sum(building.trade * goods.count(building.good) for building in me.buildings),
            "savings": me.coins // 2,
            "bonus": self.seat_bonus * (me.seat == 1),
        }


hooks = kit.build(Wharves)
