"""Match the last card's suit or rank, or play an eight and name a suit. What you hold at the end
counts against you."""

from takeback.core import kit

players = range(2, 6)
RANKS, SUITS = "23456789TJQKA", "CDHS"


class Card(kit.Card):
    suit: str
    rank: str
    penalty: int


class Seat(kit.Player):
    hand = kit.Hand()


class CrazyEights(kit.Tabletop[Seat]):
    low_score_wins = True
    cards = kit.Sheet(
        [
            {"name": r + s, "suit": s, "rank": r, "penalty": 50 if r == "8" else min(n, 10)}
            for n, r in enumerate(RANKS, 2)
            for s in SUITS
        ],
        Card,
    )
    most_draws = kit.option(5, "Cards that may be drawn in a turn", 1, 20)
    stock, discards = kit.Deck(), kit.Pile()
    suit, passes = kit.Value(""), kit.Tokens(quiet=True)

    def setup(self):
        self.stock.add(self.cards)
        for me in self.players:
            me.hand.draw(self.stock, 7 if len(self.players) == 2 else 5)
        while (first := self.discards.draw_one(self.stock)).rank == "8":
            first.move(self.stock)
        self.suit = first.suit

    def turn(self, me):
        for drawn in range(self.most_draws + 1):
            may_draw = drawn < self.most_draws and self.stock
            moves = [self.play, self.take] if may_draw else [self.play]
            made = me.ask("Play a card, or draw", *moves, may_pass="" if may_draw else "Pass")
            self.passes = self.passes + 1 if not (made or self.stock) else 0
            if not made or made.kind == "play":
                break
        if self.passes > len(self.players):
            self.finish("blocked")

    def fits(self, card):
        return card.rank in ("8", self.discards[-1].rank) or card.suit == self.suit

    @kit.move(card="hand", unless=lambda table, card: not table.fits(card) and "it does not match")
    def play(self, me, card):
        card.move(self.discards)
        if not me.hand:
            self.finish("out")
        self.suit = me.choose("Name a suit", list(SUITS)) if card.rank == "8" else card.suit

    @kit.move()
    def take(self, me):
        """Draw a card"""
        me.hand.draw(self.stock)

    def score(self, me):
        return me.hand.total("penalty")


hooks = kit.build(CrazyEights)
