"""Build a deck and sail furthest in fourteen legs. Each leg has its own wind, and the boats take turns to start.

On your turn you may buy one card from the market into your hand. Then draw up to four cards and play them all.
A sail adds its trim in its own wind. A crew adds its teamwork for each card of its wind in your hand, itself included.
A chart is used only once, and adds its chase if you began the leg behind. Your club pays less for cards of its wind.
The oldest card leaves the market after each leg. At the end, each coin left over counts as one length.
"""

from takeback.core import kit

players = 2
round_name = "Leg"

WINDS = ("north", "east", "west")
DIALS = {
    "cards.cost": -1,
    "cards.speed": 1,
    "cards.trim": 1,
    "cards.teamwork": 1,
    "cards.chase": 1,
    "factions.purse": 1,
    "factions.discount": 1,
}


class Tackle(kit.Card):
    wind: str
    cost: int = 0
    coins: int = 0
    speed: int = 0
    trim: int = 0
    teamwork: int = 0
    chase: int = 0
    once: bool = False


class Club(kit.Card):
    wind: str
    purse: int
    discount: int


class Boat(kit.Player):
    faction = kit.Brings("factions")
    lengths = kit.Tokens()
    coins = kit.Tokens()
    deck = kit.Deck(refill="discards")
    hand = kit.Row()
    discards = kit.Pile()


class Regatta(kit.Tabletop[Boat]):
    cards = kit.Sheet("cards.csv", Tackle)
    starters = kit.Sheet("starters.csv", Tackle)
    factions = kit.Sheet("factions.csv", Club)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    weather = kit.Dice(WINDS)
    supply = kit.Deck(refill="unsold")
    market = kit.Row()
    unsold = kit.Pile()

    def setup(self):
        self.supply.add(self.cards)
        for me in self.players:
            me.deck.add(self.starters)
            me.coins = me.faction.purse
        self.reorder(self.players[self.players[0].roll(sides=2) - 1])

    def play_round(self):
        (wind,) = self.weather.roll()
        front = max(me.lengths for me in self.players)
        for me in self.in_order():
            self.market.fill(self.supply, 4)
            me.ask("Buy a card?", self.buy, may_pass="Keep your coins")
            self.sail(me, wind, behind=me.lengths < front)
        self.market[0].move(self.unsold)
        self.reorder(self.in_order()[1])
        if self.round == 14:
            self.finish("the last leg")

    @kit.move(
        card="market",
        pays="coins",
        price=lambda me, card: max(
            0, card.cost - me.faction.discount * (card.wind == me.faction.wind)
        ),
    )
    def buy(self, me, card):
        """Buy {card}"""
        card.move(me.hand)

    def sail(self, me, wind, behind):
        me.hand.fill(me.deck, 4)
        winds = [card.wind for card in me.hand]
        me.coins += me.hand.total("coins")
        for card in me.hand:
            extra = card.trim * (card.wind == wind) + card.teamwork * winds.count(card.wind)
            me.lengths += card.speed + extra + card.chase * behind
            if card.once:
                card.destroy()
        me.hand.move_all(me.discards)

    def score(self, me):
        return {"sailed": me.lengths, "purse": me.coins, "bonus": self.seat_bonus * (me.seat == 1)}


hooks = kit.build(Regatta)
