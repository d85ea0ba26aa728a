"""Send orders to the borderlands. After each of six rounds, the stronger side in a region scores its worth."""

from takeback.core import kit

title = "Marches"
players = 2

# One supply buys 1 muster, 1 strike, 1 glory, 3 march or 3 banners. An order is worth its cost plus 10.
# For a house, 1 income is 6 treasury, and 2 garrison (which must march out to count) is 1 renown.
DIALS = {
    "cards.cost": -1,
    "cards.muster": 1,
    "cards.march": 1,
    "cards.strike": 1,
    "cards.banners": 1,
    "cards.glory": 1,
    "houses.income": 1,
    "houses.treasury": 1,
    "houses.garrison": 1,
    "houses.renown": 1,
}
WORTH = {"Fen": 9, "Ford": 13, "Moor": 11, "Crag": 7, "Weald": 8}
HOMES = ("West", "East")
LAND = kit.Places(
    {
        "West": (2, 0),
        "Crag": (0, 2),
        "Fen": (1, 2),
        "Ford": (2, 2),
        "Moor": (3, 2),
        "Weald": (4, 2),
        "East": (2, 4),
    },
    [(home, region) for home in HOMES for region in ("Fen", "Ford", "Moor")]
    + [("Crag", "Fen"), ("Fen", "Ford"), ("Ford", "Moor"), ("Moor", "Weald")],
)


class Order(kit.Card):
    cost: int
    muster: int
    march: int
    strike: int
    banners: int
    glory: int


class House(kit.Card):
    income: int
    treasury: int
    garrison: int
    renown: int


class Lord(kit.Player):
    house = kit.Brings("houses")
    supply = kit.Tokens()
    glory = kit.Tokens()
    banners = kit.Tokens(lasts="round")
    rally = kit.Value(lasts="round")
    troops = kit.Stacks(LAND)
    hand = kit.Hand()


def reach(me):
    return [
        p
        for p in WORTH
        if me.troops[p] or any(me.troops[n] for n in LAND.neighbours(p)) or p == "Ford"
    ]


class Marches(kit.Tabletop[Lord]):
    cards = kit.Sheet("orders.csv", Order)
    houses = kit.Sheet("houses.csv", House)
    seat_bonus = kit.option(0, "Extra glory for seat 1", 0, 50, setup_only=True)
    deck = kit.Deck(refill="discards")
    discards = kit.Pile()

    def setup(self):
        self.deck.add(self.cards)
        for me, home in zip(self.players, HOMES, strict=True):
            me.gain({"supply": me.house.treasury, "glory": me.house.renown})
            me.troops[home] += me.house.garrison
        self.players[0].glory += self.seat_bonus

    def play_round(self):
        first, second = self.in_order(self.players[(self.round - 1) % 2])
        for me in (first, second):
            me.supply += me.house.income
            me.hand.fill(self.deck, 4)
        for me in (first, second, second, first):
            me.ask("Give an order", self.order, may_pass="Forage", otherwise=self.forage)
        self.fire("harvest", *WORTH)
        if self.round == 6:
            self.finish("winter")

    def forage(self, me):
        self.apply(kit.Effects("gain 6 supply; draw 1"), me)

    @kit.move(card="hand", place=lambda me: reach(me), pays="supply")
    def order(self, me, card, place):
        """Send {card} to {place}"""
        card.move(self.discards)
        me.troops[place] += card.muster
        me.left.troops[place] -= min(card.strike, me.left.troops[place])
        me.glory += card.glory
        if card.banners:
            me.banners, me.rally = card.banners, place
        camps = [p for p in LAND.within(place, 2) if me.troops[p]]
        if card.march and (camp := me.choose("March from", camps, may_pass="Stay")):
            moved = min(card.march, me.troops[camp])
            me.troops[camp] -= moved
            me.troops[place] += moved

    @kit.on("harvest")
    def harvest(self, place):
        might = {
            me: me.troops[place] + (me.banners if me.rally == place else 0) for me in self.players
        }
        for me in self.players:
            if might[me] > might[me.left]:
                me.glory += WORTH[place]

    def score(self, me):
        return {"glory": me.glory, "stores": me.supply // 2}, sum(me.troops[p] for p in WORTH)


hooks = kit.build(Marches)
