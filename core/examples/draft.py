"""Gather a garden: everybody picks a card at once, and passes the rest of the hand to the left.

A card scores its points, and its bonus for every other card in your garden of the sort that it
likes. After three hands the best garden wins.
"""

from takeback.core import kit

title = "Seed Swap"
players = range(2, 5)
endings = {"harvest": "The third hand has been picked."}

COLUMNS = "name", "copies", "sort", "points", "likes", "bonus"
PLANTS = [
    ("Rose", 12, "flower", 3, "", 0),
    ("Daisy", 18, "flower", 1, "flower", 1),
    ("Beehive", 9, "animal", 0, "flower", 1),
    ("Oak", 12, "tree", 4, "", 0),
    ("Owl", 9, "animal", 1, "tree", 2),
    ("Pond", 9, "water", 1, "animal", 1),
    ("Frog", 12, "animal", 2, "water", 2),
]


class Plant(kit.Card):
    sort: str
    points: int
    likes: str
    bonus: int

    def face(self) -> str:
        return f"{self.sort}: {self.points}" + f", +{self.bonus} per {self.likes}" * bool(
            self.likes
        )


class Gardener(kit.Player):
    hand, garden = kit.Hand[Plant](), kit.Row[Plant]()


class SeedSwap(kit.Tabletop[Gardener]):
    cards = kit.Sheet([dict(zip(COLUMNS, row, strict=True)) for row in PLANTS], Plant)
    deck = kit.Deck()

    def setup(self) -> None:
        self.deck.add(self.cards)

    def play_round(self) -> None:
        for me in self.players:
            me.hand.draw(self.deck, 5)
        for _ in range(5):
            self.ask_all("Pick a card for your garden", self.pick)
            self.pass_on("hand")
        if self.round == 3:
            self.finish("harvest")

    @kit.move(card="hand")
    def pick(self, me: Gardener, card: Plant) -> None:
        card.move(me.garden)

    def score(self, me: Gardener) -> int:
        sorts = [card.sort for card in me.garden]
        return sum(
            c.points + c.bonus * (sorts.count(c.likes) - (c.sort == c.likes)) for c in me.garden
        )


hooks = kit.build(SeedSwap)
