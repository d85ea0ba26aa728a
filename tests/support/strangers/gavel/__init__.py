"""Bid in secret for twelve lots. The highest bidder pays the second bid and the fee. Coins left over are points."""

from takeback.core import kit

title = "Gavel"
players = 3

# Every lot nets 30: prestige + rebate + pair / 2 - fee. A pair scores if you own another lot of that style.
# For a patron, 12 purse is 4 allowance (paid three times), 3 premium (on four lots) or 14 standing.
DIALS = {
    "cards.fee": -1,
    "cards.prestige": 1,
    "cards.rebate": 1,
    "cards.pair": 1,
    "commissions.bonus": 1,
    "patrons.purse": 1,
    "patrons.allowance": 1,
    "patrons.premium": 1,
    "patrons.standing": 1,
}


class Lot(kit.Card):
    style: str
    fee: int
    prestige: int
    rebate: int
    pair: int


class Commission(kit.Card):
    style: str
    bonus: int


class Patron(kit.Card):
    purse: int
    allowance: int
    premium: int
    standing: int


class Bidder(kit.Player):
    patron = kit.Brings("patrons")
    coins = kit.Tokens(secret=True)
    standing = kit.Tokens()
    windfall = kit.Dice(6, secret=True)
    hand = kit.Hand()
    promises = kit.Row()
    collection = kit.Row()


class Gavel(kit.Tabletop[Bidder]):
    cards = kit.Sheet("lots.csv", Lot)
    commissions = kit.Sheet("commissions.csv", Commission)
    patrons = kit.Sheet("patrons.csv", Patron)
    seat_bonus = kit.option(0, "Extra standing for seat 1", 0, 50, setup_only=True)
    deck = kit.Deck()
    letters = kit.Deck()
    block = kit.Row()

    def setup(self):
        self.deck.add(self.cards)
        self.letters.add(self.commissions)
        for me in self.players:
            me.coins = me.patron.purse + sum(me.windfall.roll(1))
            me.standing = me.patron.standing + (self.seat_bonus if me.seat == 1 else 0)
            me.hand.draw(self.letters, 3)
        for me in self.players:
            for card in me.choose_many("Accept two commissions", me.hand, least=2, most=2):
                card.move(me.promises, face_down=True)

    def play_round(self):
        if self.round % 4 == 0:
            for me in self.players:
                me.coins += me.patron.allowance
        lot = self.block.draw_one(self.deck)
        bids = self.choose_all(
            "Bid for the lot",
            lambda me: [n for n in range(0, 45, 3) if n == 0 or n + lot.fee <= me.coins],
            secret=True,
            label=lambda n: f"{n} coins" if n else "nothing",
        )
        winner, second, _ = sorted(
            self.in_order(self.players[(self.round - 1) % 3]), key=lambda me: -bids[me]
        )
        if bids[winner]:
            self.say(f"{winner} takes {lot.name} for {bids[second]} and the fee")
            winner.coins -= bids[second] + lot.fee
            self.fire("sold", lot.move(winner.collection))
        else:
            lot.destroy()
        if self.round == 12:
            for me in self.players:
                for card in me.promises:
                    card.flip()
            self.finish("last lot")

    @kit.on("sold")
    def sold(self, lot):
        lot.owner.gain({"coins": lot.rebate, "standing": lot.owner.patron.premium})

    def score(self, me):
        styles = [lot.style for lot in me.collection]
        return {
            "lots": me.collection.total("prestige"),
            "pairs": sum(lot.pair for lot in me.collection if styles.count(lot.style) > 1),
            "commissions": sum(card.bonus * styles.count(card.style) for card in me.promises),
            "standing": me.standing,
            "cash": me.coins,
        }, me.coins


hooks = kit.build(Gavel)
