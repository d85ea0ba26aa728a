"""Make the most money in six days at the mine. The prospectors take turns to start the day.

Each dig rolls three dice, which show gold, silver, copper or a rockfall. After your first dig you may hire one piece of
equipment for the day. Then dig on or go home and sell your nuggets for 20 each. A third rockfall buries the day's haul.
A tool pays its premium for each nugget of its ore that you sell, and a safe pays its salvage for each one buried.
A contract kit pays its bounty if you sell four or more nuggets of its ore. The store has new stock every day.
Your company earns its knack on each nugget of its own ore that you sell, and gets a discount on equipment for that ore.
"""

from takeback.core import kit

players = 2
round_name = "Day"

ORES = ("gold", "silver", "copper")
DIALS = {
    "cards.cost": -1,
    "cards.premium": 1,
    "cards.salvage": 1,
    "cards.bounty": 1,
    "factions.stake": 1,
    "factions.knack": 1,
    "factions.discount": 1,
}


class Equipment(kit.Card):
    ore: str
    cost: int
    premium: int = 0
    salvage: int = 0
    bounty: int = 0


class Company(kit.Card):
    ore: str
    stake: int
    knack: int
    discount: int


class Prospector(kit.Player):
    faction = kit.Brings("factions")
    money = kit.Tokens()
    gear = kit.Row()


class Prospectors(kit.Tabletop[Prospector]):
    cards = kit.Sheet("cards.csv", Equipment)
    factions = kit.Sheet("factions.csv", Company)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    supply = kit.Deck(refill="returned")
    store = kit.Row()
    returned = kit.Pile()
    dice = kit.Dice((*ORES, "rockfall"))
    haul = kit.Value((), quiet=True)

    def setup(self):
        self.supply.add(self.cards)
        for me in self.players:
            me.money = me.faction.stake
        self.reorder(self.players[self.players[0].roll(sides=2) - 1])

    def turn(self, me):
        self.store.fill(self.supply, 4)
        self.haul = sorted(self.dice.roll(3))
        if not self.buried():
            me.ask("Hire equipment?", self.hire, may_pass="Go without")
        while not self.buried() and me.ask("Dig on?", self.dig, may_pass="Go home"):
            pass
        found = self.haul.count
        if self.buried():
            self.say(f"The roof falls on the haul of {me}")
            me.money += sum(card.salvage * found(card.ore) for card in me.gear)
        else:
            me.money += 20 * sum(map(found, ORES)) + me.faction.knack * found(me.faction.ore)
            for card in me.gear:
                me.money += card.premium * found(card.ore) + card.bounty * (found(card.ore) >= 4)
        me.gear.move_all(self.returned)

    def buried(self):
        return self.haul.count("rockfall") >= 3

    @kit.move(
        card="store",
        pays="money",
        price=lambda me, card: max(
            0, card.cost - me.faction.discount * (card.ore == me.faction.ore)
        ),
    )
    def hire(self, me, card):
        """Hire {card}"""
        card.move(me.gear)

    @kit.move()
    def dig(self, me):
        """Dig deeper"""
        self.haul = sorted([*self.haul, *self.dice.roll(3)])

    def end_round(self):
        self.store.move_all(self.returned)
        self.reorder(self.in_order()[1])
        if self.round == 6:
            self.finish("the last day")

    def score(self, me):
        return {"earned": me.money, "bonus": self.seat_bonus * (me.seat == 1)}


hooks = kit.build(Prospectors)
