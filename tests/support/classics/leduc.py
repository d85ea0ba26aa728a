"""Leduc poker: one secret card each, two rounds of betting, and a shared card between them."""

from takeback.core import kit

players = 2
score_unit = "chips"


class Card(kit.Card):
    rank: int


class Seat(kit.Player):
    hand, stake, won = kit.Hand(), kit.Tokens(1), kit.Tokens(quiet=True)


class Leduc(kit.Tabletop[Seat]):
    cards = kit.Sheet(
        [{"name": name, "rank": n, "copies": 2} for n, name in enumerate("JQK")], Card
    )
    deck, shared = kit.Deck(), kit.Row()

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            me.hand.draw(self.deck)

    def play_round(self):
        me, raises = self.players[0], 0
        for turn in range(4):
            is_behind = me.stake < me.left.stake
            moves = [*[self.fold] * is_behind, self.call, *[self.bet] * (raises < 2)]
            kind = me.ask("Your bet", *moves).kind
            if kind == "fold" or (kind == "call" and turn):
                break
            me, raises = me.left, raises + (kind == "bet")
        if self.round == 1:
            self.shared.draw(self.deck)
        else:
            low, high = sorted(self.players, key=self.strength)
            self.settle(high, low.stake * (self.strength(low) < self.strength(high)))

    def strength(self, me):
        return me.hand[0] in self.shared, me.hand[0].rank

    def settle(self, winner, chips):
        if not any(me.won for me in self.players):
            winner.won, winner.left.won = chips, -chips
            self.finish("settled")

    @kit.move()
    def fold(self, me):
        self.settle(me.left, me.stake)

    @kit.move()
    def call(self, me):
        me.stake = me.left.stake

    @kit.move()
    def bet(self, me):
        me.stake = me.left.stake + 2 * self.round

    def score(self, me):
        return me.won


hooks = kit.build(Leduc)
