"""Fight for three waters over four tides: each turn, sail one of the four ships in your hand, and draw another.

Both players have the same deck. A ship adds its strength to the water where it lies, and each ship has a home water.
A galley is stronger at home. A pilot sends support to its home from anywhere.
A corsair gains strength, wherever it lies, for each rival ship in its home.
Your fleet adds its drill to each of your ships in the fleet's own water.
After four ships each, the stronger side in each water scores 100 points plus its lead, and all ships leave.
A roll decides who starts the first tide, and then the start alternates.
The most points win, and the most waters won break a tie.
"""

from takeback.core import kit

players = 2
round_name = "Tide"

WATERS = ("reef", "strait", "bay")
TIDES = 4
HAND = 4
SHIPS = 4
PRIZE = 100

# The curve: 64 = strength + 0.9 at_home + support + 1.75 per_rival.
DIALS = {
    "cards.strength": 1,
    "cards.at_home": 1,
    "cards.support": 1,
    "cards.per_rival": 1,
    "factions.drill": 1,
}


class Ship(kit.Card):
    home: str
    strength: int
    at_home: int = 0
    support: int = 0
    per_rival: int = 0


class Fleet(kit.Card):
    home: str
    drill: int


class Admiral(kit.Player):
    faction = kit.Brings("factions")
    spoils = kit.Tokens()
    victories = kit.Tokens()
    deck = kit.Deck()
    hand = kit.Hand()
    reef = kit.Row()
    strait = kit.Row()
    bay = kit.Row()
    discards = kit.Pile()


class Tides(kit.Tabletop[Admiral]):
    cards = kit.Sheet("cards.csv", Ship)
    factions = kit.Sheet("factions.csv", Fleet)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)

    def setup(self):
        for me in self.players:
            me.deck.add(self.cards)
            me.hand.draw(me.deck, HAND)
        self.reorder(self.players[self.players[0].roll(sides=2) - 1])

    def play_round(self):
        for _ in range(SHIPS):
            for me in self.turns():
                me.ask("Sail a ship", self.sail)
                me.hand.fill(me.deck, HAND)
        first, second = self.in_order()
        for water in WATERS:
            if lead := self.force(first, water) - self.force(second, water):
                winner = first if lead > 0 else second
                self.say(f"{winner} takes the {water} by {abs(lead)}")
                winner.spoils += PRIZE + abs(lead)
                winner.victories += 1
        for me in self.players:
            for water in WATERS:
                getattr(me, water).move_all(me.discards)
        if self.round == TIDES:
            self.finish("the last tide")
        self.reorder(second)

    @kit.move(card="hand", water=WATERS)
    def sail(self, me, card, water):
        """Sail {card} into the {water}"""
        card.move(getattr(me, water))

    def force(self, me, water):
        total = sum(s.support for w in WATERS for s in getattr(me, w) if s.home == water)
        for ship in getattr(me, water):
            total += ship.strength + ship.per_rival * len(getattr(me.left, ship.home))
            total += ship.at_home if ship.home == water else 0
            total += me.faction.drill if me.faction.home == water else 0
        return total

    def score(self, me):
        return {"spoils": me.spoils, "bonus": self.seat_bonus if me.seat == 1 else 0}, me.victories


hooks = kit.build(Tides)
