"""Each turn, roll your purse and buy one of three wares. Every ware scores what it costs.

Both players meet the same odds, and neither takes anything from the other.
"""

from takeback.core import kit

players = 2
WARES = {
    "Cup": 1,
    "Bowl": 2,
    "Bell": 2,
    "Lamp": 3,
    "Stop Watch": 4,
    "Drum": 3,
    "Cloak": 4,
    "Horse": 5,
    "Sword": 5,
    "Carpet": 6,
    "Pearl": 7,
}


class Ware(kit.Card):
    cost: int
    points: int


class Trader(kit.Player):
    points, coins = kit.Tokens(), kit.Tokens()


class Bazaar(kit.Tabletop[Trader]):
    cards = kit.Sheet([{"name": n, "cost": c, "points": c} for n, c in WARES.items()], Ware)
    bonus = kit.option(0, "Points for seat 1", 0, 10)
    snowball = kit.option(0, "Percent of a lead that is added each round", 0, 100)
    stock, stall = kit.Deck(), kit.Row()

    def setup(self):
        self.stock.add(self.cards)
        self.players[0].points = self.bonus

    def turn(self, me):
        self.stall.move_all(self.stock)
        self.stall.draw(self.stock, 3)
        me.roll(self.paid, sides=8)

    def paid(self, me, coins):
        me.coins = coins
        me.ask("Buy one", self.buy, may_pass="Nothing")

    @kit.move(card="stall", pays="coins")
    def buy(self, me, card):
        me.points += card.points

    def end_round(self):
        last, first = sorted(self.players, key=self.score)
        first.points += round((first.points - last.points) * self.snowball / 100)
        if self.round == 7:
            self.finish("closed")

    def score(self, me):
        return me.points

    @kit.bot
    def greedy(self, me, move):
        return move.card.points if move.kind == "buy" else 0.5


hooks = kit.build(Bazaar)
