"""Each side draws three soldiers and sends them out. Then it shoots at one of the rival's, or at the camp."""

from takeback.core import kit

players = 2
SOLDIERS = ["Archer", "Drummer", "Giant", "Lancer", "Scout", "Slinger"]


class Soldier(kit.Card):
    power: int


class Side(kit.Player):
    deck, hand, field, luck = kit.Deck(), kit.Hand(), kit.Row(), kit.Tokens()


class Sniping(kit.Tabletop[Side]):
    cards = kit.Sheet([{"name": name, "power": 2} for name in SOLDIERS], Soldier)

    def setup(self):
        for me in self.players:
            me.deck.add(self.cards)
            me.hand.draw(me.deck, 3)

    def play_round(self):
        for me in [*self.players] * 3:
            me.choose("Send", me.hand).move(me.field)
        for me in self.players:
            me.choose("Shoot at", ["the flag", "the tent", *(card.name for card in me.left.field)])
            me.luck = me.roll(sides=20)
        self.finish("nightfall")

    def score(self, me):
        return me.luck + me.field.total("power")


hooks = kit.build(Sniping)
