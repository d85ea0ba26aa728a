"""Run a jeweller's shop for fourteen weeks: each turn, take your income, then buy a card or prospect for 60 of a gem.

Your income is 10 of each gem, and more from your guild and your mines. Cards are paid for in gems.
The market holds five cards. It is refilled after each purchase, and its oldest card is replaced after each week.
Every card scores its prestige, and a showroom also scores for each of your cards of its gem, itself included.
Two gems left over are a point. The most points win, and the most prestige breaks a tie. A roll decides who starts.
"""

from takeback.core import kit

players = 2
round_name = "Week"

GEMS = ("ruby", "sapphire", "emerald")
WEEKS = 14
MARKET = 5
WAGE = 10
FIND = 60

# The curve: price + 60 (the prospecting that you give up) = prestige + 6.6 income + 6 per_match.
DIALS = {
    "cards.ruby": -1,
    "cards.sapphire": -1,
    "cards.emerald": -1,
    "cards.prestige": 1,
    "cards.income": 1,
    "cards.per_match": 1,
    "factions.stock": 1,
    "factions.income": 1,
}


class Asset(kit.Card):
    gem: str
    ruby: int = 0
    sapphire: int = 0
    emerald: int = 0
    prestige: int = 0
    income: int = 0
    per_match: int = 0


class Guild(kit.Card):
    gem: str
    stock: int  # Of each gem, at the start.
    income: int


class Jeweller(kit.Player):
    faction = kit.Brings("factions")
    ruby = kit.Tokens()
    sapphire = kit.Tokens()
    emerald = kit.Tokens()
    shop = kit.Row()


class Jewellers(kit.Tabletop[Jeweller]):
    cards = kit.Sheet("cards.csv", Asset)
    factions = kit.Sheet("factions.csv", Guild)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    deck = kit.Deck(refill="discards")
    discards = kit.Pile()
    market = kit.Row()

    def setup(self):
        self.deck.add(self.cards)
        self.market.fill(self.deck, MARKET)
        for me in self.players:
            me.gain(dict.fromkeys(GEMS, me.faction.stock))
        self.reorder(self.players[self.players[0].roll(sides=2) - 1])

    def turn(self, me):
        income = dict.fromkeys(GEMS, WAGE)
        for source in (me.faction, *me.shop):
            income[source.gem] += source.income
        me.gain(income)
        me.ask("Buy a card or prospect", self.buy, self.prospect)
        self.market.fill(self.deck, MARKET)

    @kit.move(card="market", pays=list(GEMS))
    def buy(self, me, card):
        """Buy {card}"""
        card.move(me.shop)

    @kit.move(gem=GEMS)
    def prospect(self, me, gem):
        """Prospect for {gem}"""
        me.gain({gem: FIND})

    def end_round(self):
        if self.round == WEEKS:
            self.finish("the last week")
        else:
            self.market[0].move(self.discards)
            self.market.fill(self.deck, MARKET)

    def score(self, me):
        owned = [card.gem for card in me.shop]
        prestige = me.shop.total("prestige")
        return {
            "prestige": prestige,
            "showrooms": sum(card.per_match * owned.count(card.gem) for card in me.shop),
            "gems": (me.ruby + me.sapphire + me.emerald) // 2,
            "bonus": self.seat_bonus if me.seat == 1 else 0,
        }, prestige


hooks = kit.build(Jewellers)
