"""Hang lanterns on two evenings: keep one from your hand, pass the rest on, and repeat until each player has hung six.

A hand starts with seven lanterns, and its last is thrown away. Hands go left on the first evening, then right.
Each lantern scores its glow. A streamer also scores for each of your lanterns of its colour, itself included.
A star also scores for each set of all four colours that you have. The most points win, and the most glow breaks a tie.
"""

from takeback.core import kit

players = 3
round_name = "Evening"

COLOURS = ("red", "gold", "jade", "blue")
EVENINGS = 2
HAND = 7

# The curve: 100 = glow + 5 per_match + 1.75 per_set.
DIALS = {
    "cards.glow": 1,
    "cards.per_match": 1,
    "cards.per_set": 1,
}


class Lantern(kit.Card):
    colour: str
    glow: int
    per_match: int = 0
    per_set: int = 0


class Host(kit.Player):
    hand = kit.Hand()
    porch = kit.Row()


class Lanterns(kit.Tabletop[Host]):
    cards = kit.Sheet("cards.csv", Lantern)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    deck = kit.Deck()
    discards = kit.Pile()

    def setup(self):
        self.deck.add(self.cards)

    def play_round(self):
        for me in self.players:
            me.hand.draw(self.deck, HAND)
        for _ in range(HAND - 1):
            for me, card in self.choose_all("Hang a lantern", "hand").items():
                card.move(me.porch)
            self.pass_on("hand", to_the_left=self.round % 2 == 1)
        for me in self.players:
            me.hand.move_all(self.discards)
        if self.round == EVENINGS:
            self.finish("the last evening")

    def score(self, me):
        hung = {colour: sum(card.colour == colour for card in me.porch) for colour in COLOURS}
        glow = me.porch.total("glow")
        return {
            "glow": glow,
            "matches": sum(card.per_match * hung[card.colour] for card in me.porch),
            "sets": me.porch.total("per_set") * min(hung.values()),
            "bonus": self.seat_bonus if me.seat == 1 else 0,
        }, glow


hooks = kit.build(Lanterns)
