"""Two armies fight over three lanes of a town for eight days. The one with more glory wins.

Twice a day, both secretly deploy a unit or forage. Then each lane's units strike the foremost enemy there, all at once.
Units with nobody in their way win their attack in glory, and a kill wins 20. Four supplies left over are a point.
"""

from takeback.core import kit

players = 2
round_name = "Day"

# The curve: cost + 15 (the forage that you give up) = 2 attack + health + volley + salvage + 4 for a card drawn.
DIALS = {
    "cards.cost": -1,
    "cards.attack": 1,
    "cards.health": 1,
    "cards.volley": 1,
    "cards.salvage": 1,
    "armies.start_supplies": 1,
}
LANES = ["Gate", "Wall", "Harbour"]
TOWN = kit.Places(
    {lane: (0, 2 * i) for i, lane in enumerate(LANES)}, [("Gate", "Wall"), ("Wall", "Harbour")]
)


class Unit(kit.Card):
    cost: int
    attack: int
    health: int
    volley: int
    salvage: int
    on_death: kit.Effects
    raiders: int
    legion: int
    engineers: int
    wounds = kit.Tokens()
    lane = kit.Value()


class Army(kit.Card):
    start_supplies: int


class General(kit.Player):
    army = kit.Brings("armies")
    supplies = kit.Tokens()
    glory = kit.Tokens()
    ruins = kit.Stacks(TOWN)
    deck = kit.Deck()
    hand = kit.Hand()
    front = kit.Row()
    fallen = kit.Pile()


class Siege(kit.Tabletop[General]):
    cards = kit.Sheet("cards.csv", Unit)
    armies = kit.Sheet("armies.csv", Army)
    seat_bonus = kit.option(0, "Extra starting supplies for seat 1", 0, 50, setup_only=True)

    def setup(self):
        for me in self.players:
            me.deck.add(self.cards.deck_list(me.army.name.lower()))
            me.hand.draw(me.deck, 4)
            me.supplies = me.army.start_supplies
        self.players[0].supplies += self.seat_bonus

    def play_round(self):
        for me in self.players:
            me.supplies += 110
            me.hand.draw(me.deck, 2)
        for _ in range(2):
            made = self.ask_all("Give an order", self.deploy, self.forage)
            self.fire("arrival", *[move.result for move in made.values() if move.kind == "deploy"])
        for me in self.players:
            for unit in me.front:
                if enemy := self.facing(unit):
                    enemy.wounds += unit.attack
                else:
                    me.ruins[unit.lane] += unit.attack
        self.fire(
            "death",
            *[unit for me in self.players for unit in me.front if unit.wounds >= unit.health],
        )
        if self.round == 8:
            self.finish("the siege is lifted")

    def facing(self, unit):
        return next((enemy for enemy in unit.owner.left.front if enemy.lane == unit.lane), None)

    @kit.move(card="hand", lane=LANES, pays="supplies")
    def deploy(self, me, card, lane):
        """Deploy {card} at the {lane}"""
        card.move(me.front).lane = lane
        return card

    @kit.move()
    def forage(self, me):
        """Forage for 15 supplies"""
        me.supplies += 15

    @kit.on("arrival")
    def shoot(self, unit):
        if enemy := self.facing(unit):
            enemy.wounds += unit.volley

    @kit.on("death")
    def bury(self, unit):
        unit.owner.supplies += unit.salvage
        unit.owner.left.glory += 20
        unit.move(unit.owner.fallen)

    def score(self, me):
        ruin = sum(me.ruins[lane] for lane in LANES)
        return {"ruin": ruin, "kills": me.glory, "stores": me.supplies // 4}, me.supplies


hooks = kit.build(Siege)
