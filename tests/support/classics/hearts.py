"""One hand of Hearts. Pass three cards, then follow suit and take as few points as you can."""

from takeback.core import kit

players = 4
RANKS, SUITS = "23456789TJQKA", "CDHS"


class Card(kit.Card):
    suit: str
    rank: int
    points: int = 0


class Seat(kit.Player):
    hand, laid, taken = kit.Hand(), kit.Row(), kit.Pile()


def points(name):
    return 13 if name == "QS" else int(name[1] == "H")


class Hearts(kit.Tabletop[Seat]):
    low_score_wins = True
    cards = kit.Sheet(
        [
            {"name": rank + suit, "suit": suit, "rank": n, "points": points(rank + suit)}
            for n, rank in enumerate(RANKS, 2)
            for suit in SUITS
        ],
        Card,
    )
    passing = kit.option(1, "Cards are passed so many seats to the left", 0, 3)
    deck = kit.Deck()
    leader, broken = kit.Value(), kit.Value(False)

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            me.hand.draw(self.deck, 13)
        if self.passing:
            for me, cards in self.choose_all("Pass a card", "hand", 3).items():
                for card in cards:
                    card.move(me.others[self.passing - 1].hand)
        self.leader = next(me for me in self.players if "2C" in me.hand)

    def play_round(self):
        trick = {}
        for me in self.in_order(self.leader):
            card = me.choose("Play a card", self.playable(me, trick), secret=False)
            trick[card.move(me.laid)] = me
            self.broken = self.broken or card.points > 0
        led = next(iter(trick)).suit
        self.leader = trick[max(trick, key=lambda card: (card.suit == led, card.rank))]
        for card in trick:
            card.move(self.leader.taken)
        if self.round == 13:
            self.finish("played out")

    def playable(self, me, trick):
        hand = list(me.hand)
        if not trick:
            if self.round == 1:
                return [card for card in hand if card == "2C"]
            return [card for card in hand if self.broken or card.suit != "H"] or hand
        led = next(iter(trick)).suit
        harmless = [card for card in hand if self.round > 1 or not card.points]
        return [card for card in hand if card.suit == led] or harmless or hand

    def score(self, me):
        shooter = next((p for p in self.players if p.taken.total("points") == 26), None)
        return me.taken.total("points") if shooter is None else 26 * (me is not shooter)


hooks = kit.build(Hearts)
