"""Goofspiel with four cards. Both bid a card at once for each prize, and the higher takes it."""

from takeback.core import kit

players = 2


class Card(kit.Card):
    value: int


class Seat(kit.Player):
    bids, won = kit.Row(), kit.Row()


class Goofspiel(kit.Tabletop[Seat]):
    cards = kit.Sheet([{"name": f"No. {n}", "value": n} for n in range(1, 5)], Card)
    prizes, prize = kit.Deck(), kit.Row()

    def setup(self):
        for zone in (self.prizes, *(me.bids for me in self.players)):
            zone.add(self.cards)

    def play_round(self):
        prize = self.prize.draw_one(self.prizes)
        bids = self.choose_all("Bid a card", "bids")
        low, high = sorted(bids, key=lambda me: bids[me].value)
        prize.move(high.won) if bids[high].value > bids[low].value else prize.destroy()
        for card in bids.values():
            card.destroy()
        if not self.prizes:
            self.finish("scored")

    def score(self, me):
        return me.won.total("value")


hooks = kit.build(Goofspiel)
