"""Work an orchard for six days, with two workers a day: each picks a grove, takes a card, or does chores for 30 points.

Each morning 40 fruit ripen in every grove, and the offer loses its oldest card and is filled up to five.
A grove has room for one worker, who takes all its fruit, and a little more if it is their family's favourite.
A card is paid for in its own fruit, and scores its points. A hive also scores whenever anybody later picks its grove.
A cellar also scores for each different fruit among your cards. Five fruit left over are two points.
A roll decides who starts, and the start moves on each day. The most points win, and the most fruit breaks a tie.
"""

from takeback.core import kit

players = 3
round_name = "Day"

FRUITS = ("apples", "pears", "plums", "cherries")
DAYS, WORKERS, OFFER, GROWTH, CHORES = 6, 2, 5, 40, 30

# The curve: 0.8 cost + 68 = points + 2.1 per_pick + 2.7 per_variety.
DIALS = {
    "cards.cost": -1,
    "cards.points": 1,
    "cards.per_pick": 1,
    "cards.per_variety": 1,
    "factions.stock": 1,
    "factions.knack": 1,
}


class Deed(kit.Card):
    fruit: str
    cost: int
    points: int
    per_pick: int = 0
    per_variety: int = 0


class Family(kit.Card):
    fruit: str
    stock: int  # Of each fruit, at the start.
    knack: int


class Grower(kit.Player):
    faction = kit.Brings("factions")
    apples = kit.Tokens()
    pears = kit.Tokens()
    plums = kit.Tokens()
    cherries = kit.Tokens()
    earnings = kit.Tokens()
    farm = kit.Row()


class Orchard(kit.Tabletop[Grower]):
    cards = kit.Sheet("cards.csv", Deed)
    factions = kit.Sheet("factions.csv", Family)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    deck = kit.Deck()
    offer = kit.Row()
    groves = kit.Spaces(list(FRUITS))
    ripe = kit.Value((0, 0, 0, 0))  # In the order of FRUITS.

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            me.gain(dict.fromkeys(FRUITS, me.faction.stock))
        self.reorder(self.players[self.players[0].roll(sides=3) - 1])

    def play_round(self):
        self.ripe = [count + GROWTH for count in self.ripe]
        if len(self.offer):
            self.offer[0].destroy()
        self.offer.fill(self.deck, OFFER)
        for _ in range(WORKERS):
            for me in self.turns():
                me.ask("Place a worker", self.pick, self.take, self.chores)
        if self.round == DAYS:
            self.finish("the last day")
        self.reorder(self.in_order()[1])

    @kit.move(grove="groves")
    def pick(self, me, grove):
        """Pick {grove}"""
        knack = me.faction.knack if me.faction.fruit == grove else 0
        me.gain({grove: self.ripe[FRUITS.index(grove)] + knack})
        self.ripe = [0 if fruit == grove else n for fruit, n in zip(FRUITS, self.ripe, strict=True)]
        for owner in self.players:
            owner.earnings += sum(card.per_pick for card in owner.farm if card.fruit == grove)

    @kit.move(card="offer", pays=list(FRUITS), price=lambda card: {card.fruit: card.cost})
    def take(self, me, card):
        """Take {card}"""
        card.move(me.farm)

    @kit.move()
    def chores(self, me):
        """Do chores"""
        me.earnings += CHORES

    def score(self, me):
        fruit = me.apples + me.pears + me.plums + me.cherries
        return {
            "cards": me.farm.total("points"),
            "cellars": me.farm.total("per_variety") * len({card.fruit for card in me.farm}),
            "earnings": me.earnings,
            "fruit": fruit * 2 // 5,
            "bonus": self.seat_bonus if me.seat == 1 else 0,
        }, fruit


hooks = kit.build(Orchard)
