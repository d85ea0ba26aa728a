"""Each knight brings a school, draws three blows from a deck of their own, and adds a die."""

from takeback.core import kit

players = 2
SCHOOLS, BLOWS = ["Lance", "Mace", "Sword"], ["Jab", "Feint", "Lunge", "Parry", "Shove", "Stop Hit"]


class School(kit.Card):
    edge: int = 0


class Blow(kit.Card):
    power: int
    only: str = ""


class Knight(kit.Player):
    school, hand, throw = kit.Brings("schools"), kit.Hand(), kit.Tokens()
    deck = kit.Deck()


class Joust(kit.Tabletop[Knight]):
    schools = kit.Sheet([{"name": name} for name in SCHOOLS], School)
    cards = kit.Sheet([{"name": name, "power": 2} for name in BLOWS], Blow)
    cycle = kit.option(0, "Points against the next school", 0, 30)
    pair = kit.option(0, "Points for a Jab with a Feint, less 40% of that for each", 0, 60)

    def setup(self):
        for me in self.players:
            me.deck.add(card for card in self.cards if card.only in ("", me.school))
            me.hand.draw(me.deck, 3)

    def turn(self, me):
        me.throw = me.roll(sides=20) + me.choose("Press on?", [0, 4])

    def end_round(self):
        self.finish("unhorsed")

    def score(self, me):
        beats = SCHOOLS[SCHOOLS.index(me.school) - 2] == me.left.school
        held = ("Jab" in me.hand) + ("Feint" in me.hand)
        luck = me.throw + me.hand.total("power") + self.pair * ((held == 2) - held * 0.4)
        return luck + me.school.edge + self.cycle * beats


hooks = kit.build(Joust)
