"""Dive the reef six times: roll three dice at each depth, and surface before the fourth shark finds you.

Before a dive you gain 60 coins and may buy two pieces of gear. Pearls and coral go into your net, and shells pay coins
at once. The fourth shark empties the net, and you score only your rescue. There are four depths. Two coins left over
are a point. The divers take it in turns to go first.
"""

from takeback.core import kit

players = 2
round_name = "Dive"

# A dive brings about 1.3 pearls, 1.3 corals, 3 shells and 0.2 rescues. The curve: cost = 3 dives' yield + trophy.
DIALS = {
    "cards.cost": -1,
    "cards.pearl": 1,
    "cards.coral": 1,
    "cards.shell": 1,
    "cards.rescue": 1,
    "cards.trophy": 1,
    "characters.start_coins": 1,
    "characters.pearl": 1,
    "characters.coral": 1,
    "characters.shell": 1,
    "characters.rescue": 1,
}


class Gear(kit.Card):
    cost: int
    pearl: int
    coral: int
    shell: int
    rescue: int
    trophy: int


class Character(kit.Card):
    start_coins: int
    pearl: int
    coral: int
    shell: int
    rescue: int


class Diver(kit.Player):
    character = kit.Brings("characters")
    coins = kit.Tokens()
    treasure = kit.Tokens()
    net = kit.Tokens(lasts="turn")
    sharks = kit.Tokens(lasts="turn")
    gear = kit.Row()

    def worth(self, column):
        return getattr(self.character, column) + self.gear.total(column)


class Reef(kit.Tabletop[Diver]):
    cards = kit.Sheet("cards.csv", Gear)
    characters = kit.Sheet("characters.csv", Character)
    seat_bonus = kit.option(0, "Extra treasure for seat 1", 0, 50, setup_only=True)
    shop = kit.Row()
    dice = kit.Dice(["pearl", "coral", "shell", "shell", "shark", "shark"])

    def setup(self):
        self.shop.add(self.cards)
        for me in self.players:
            me.coins = me.character.start_coins
        self.players[0].treasure += self.seat_bonus

    def turn(self, me):
        me.coins += 60
        bought = me.choose_many(
            "Buy gear",
            self.shop,
            most=2,
            pays="coins",
            unless=lambda card: card in me.gear and "you have one",
        )
        for card in bought:
            card.move(me.gear)
        for depth in range(1, 5):
            self.dice.roll(3)
            me.sharks += self.dice.count("shark")
            me.coins += self.dice.count("shell") * me.worth("shell")
            me.net += sum(self.dice.count(face) * me.worth(face) for face in ("pearl", "coral"))
            if me.sharks >= 4:
                self.say(f"{me} drops the net and is hauled out.")
                me.net = me.worth("rescue")
                break
            if depth == 4 or not me.confirm("Dive deeper?"):
                break
        me.treasure += me.net
        self.dice.clear()

    def end_round(self):
        if self.round == 6:
            self.finish("the tide turns")
        self.reorder(self.players[self.round % 2])

    def score(self, me):
        return {
            "treasure": me.treasure,
            "trophies": me.gear.total("trophy"),
            "purse": me.coins // 2,
        }, me.coins


hooks = kit.build(Reef)
