"""Build a trading house in twelve seasons: on each turn, buy one holding or send your caravan down a road.

Holdings pay gold and renown at the start of each later turn, and prestige at the end. Two gold left over are a point.
Each road takes one caravan in a season. The first player moves one seat on every season.
"""

from takeback.core import kit

players = range(2, 5)
default_players = 3
round_name = "Season"

# The curve: cost + 50 (the journey that you give up) = 6 income + 5 renown + prestige.
DIALS = {
    "cards.cost": -1,
    "cards.income": 1,
    "cards.renown": 1,
    "cards.prestige": 1,
    "factions.start_gold": 1,
    "factions.income": 1,
    "factions.discount": 1,
    "factions.haggle": 1,
}


class Holding(kit.Card):
    cost: int
    income: int
    renown: int
    prestige: int


class Faction(kit.Card):
    start_gold: int
    income: int
    discount: int
    haggle: int


class Road(kit.Card):
    reward: kit.Effects


class Merchant(kit.Player):
    faction = kit.Brings("factions")
    gold = kit.Tokens()
    renown = kit.Tokens()
    holdings = kit.Row()


class Caravan(kit.Tabletop[Merchant]):
    cards = kit.Sheet("cards.csv", Holding)
    factions = kit.Sheet("factions.csv", Faction)
    routes = kit.Sheet("routes.csv", Road)
    seat_bonus = kit.option(0, "Extra starting gold for seat 1", 0, 50, setup_only=True)
    market = kit.Row()
    roads = kit.Spaces("routes")

    def setup(self):
        self.market.add(self.cards)
        for me in self.players:
            me.gold = me.faction.start_gold
        self.players[0].gold += self.seat_bonus

    def turn(self, me):
        me.gold += me.faction.income + me.holdings.total("income")
        me.renown += me.holdings.total("renown")
        me.ask("Buy a holding or travel", self.buy, self.travel)

    @kit.move(
        card="market", pays="gold", price=lambda me, card: max(0, card.cost - me.faction.discount)
    )
    def buy(self, me, card):
        """Buy {card}"""
        card.move(me.holdings)

    @kit.move(road="roads")
    def travel(self, me, road):
        """Travel the {road}"""
        me.gold += me.faction.haggle
        self.apply(road.reward, me)

    @kit.effect
    def venture(self, me, stake):
        """Roll two dice, and gain {stake} gold for each pip."""
        me.gold += stake * me.roll(dice=2)

    def end_round(self):
        if self.round == 12:
            self.finish("the last season")
        self.reorder(self.players[self.round % len(self.players)])

    def score(self, me):
        return {
            "renown": me.renown,
            "prestige": me.holdings.total("prestige"),
            "purse": me.gold // 2,
        }, me.gold


hooks = kit.build(Caravan)
