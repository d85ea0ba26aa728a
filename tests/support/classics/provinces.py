"""A deck-builder with the rules of Donald X. Vaccarino's Dominion, and ten of its kingdom cards.

Play an action, lay your treasures, buy a card, and draw five. It ends when the Provinces or any
three piles have run out. The most points win, and fewer turns break a tie.
"""

from takeback.core import kit

players = 2
COLUMNS = "name", "copies", "cost", "coins", "points", "effect"
CARDS = [
    ("Copper", 46, 0, 1, 0, ""),
    ("Silver", 40, 3, 2, 0, ""),
    ("Gold", 30, 6, 3, 0, ""),
    ("Estate", 8, 2, 0, 1, ""),
    ("Duchy", 8, 5, 0, 3, ""),
    ("Province", 8, 8, 0, 6, ""),
    ("Curse", 10, 0, 0, -1, ""),
    ("Chapel", 10, 2, 0, 0, "trash 4"),
    ("Moat", 10, 2, 0, 0, "+2 cards"),
    ("Village", 10, 3, 0, 0, "+1 card; +2 actions"),
    ("Woodcutter", 10, 3, 0, 0, "+1 buy; +2 coins"),
    ("Workshop", 10, 3, 0, 0, "obtain 4"),
    ("Smithy", 10, 4, 0, 0, "+3 cards"),
    ("Remodel", 10, 4, 0, 0, "remodel 2"),
    ("Festival", 10, 5, 0, 0, "+2 actions; +1 buy; +2 coins"),
    ("Laboratory", 10, 5, 0, 0, "+2 cards; +1 action"),
    ("Market", 10, 5, 0, 0, "+1 card; +1 action; +1 buy; +1 coin"),
]


class Card(kit.Card):
    cost: int
    coins: int = 0
    points: int = 0
    effect: kit.Effects


class Monarch(kit.Player):
    actions, buys, coins, turns = (kit.Tokens(quiet=True) for _ in range(4))
    hand, deck, discards, laid = kit.Hand(), kit.Deck(refill="discards"), kit.Pile(), kit.Row()


class Provinces(kit.Tabletop[Monarch]):
    cards = kit.Sheet([dict(zip(COLUMNS, row, strict=True)) for row in CARDS], Card)
    supply, gone = kit.Row(), kit.Value(())

    def setup(self):
        self.supply.add(self.cards)
        for me in self.players:
            me.deck.add(["Copper"] * 7 + ["Estate"] * 3)
            me.hand.draw(me.deck, 5)

    def turn(self, me):
        me.actions, me.buys, me.coins = 1, 1, 0
        me.turns += 1
        while me.actions and me.ask("Play an action", self.play, may_pass="Go on to buying"):
            pass
        for card in me.hand:
            if card.coins:
                me.coins += card.move(me.laid).coins
        while me.buys and me.ask("Buy a card", self.buy, may_pass="End the turn"):
            pass
        me.laid.move_all(me.discards)
        me.hand.move_all(me.discards)
        me.hand.draw(me.deck, 5)
        if "Province" in self.gone or len(self.gone) >= 3:
            self.finish("supply")

    @kit.move(card=lambda me: [card for card in me.hand if card.effect])
    def play(self, me, card):
        me.actions -= 1
        self.apply(card.move(me.laid).effect, me)

    @kit.move(card="supply", pays="coins")
    def buy(self, me, card):
        me.buys -= 1
        self.take(me, card)

    def take(self, me, card):
        if card.move(me.discards) not in self.supply:
            self.gone = [*self.gone, card.name]

    @kit.effect
    def obtain(self, me, most):
        """Gain a card that costs up to {most}."""
        if card := me.choose("Gain a card", [c for c in self.supply if c.cost <= most]):
            self.take(me, card)

    @kit.effect
    def remodel(self, me, more):
        """Trash a card, and gain one that costs up to {more} more."""
        if old := me.choose("Trash a card", me.hand):
            old.destroy()
            self.obtain(me, old.cost + more)

    def score(self, me):
        zones = me.hand, me.deck, me.discards, me.laid
        return sum(zone.total("points") for zone in zones), -me.turns

    @kit.bot
    def big_money(self, me, move):
        """Buys a Province, a Gold or a Silver."""
        return WANTED.get(move.card, -1) if move.kind == "buy" else 0

    @kit.bot
    def smithy(self, me, move):
        """The same, but with exactly four coins it buys a Smithy."""
        if move.kind == "buy":
            return 2 if move.card == "Smithy" and me.coins == 4 else WANTED.get(move.card, -1)
        return move.kind == "play"


WANTED = {"Province": 4, "Gold": 3, "Silver": 1}
hooks = kit.build(Provinces)
