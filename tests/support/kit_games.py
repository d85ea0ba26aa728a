"""Kit games for tests. Between them they use every part of the kit."""

SPIES = '''
"""Every way in which a card can move unseen."""
from takeback.core.kit import *

players = range(3, 5)

class Paper(Card):
    rank: int

class Spy(Player):
    hand, safe, shown = Hand(), Deck(), Row()
    nerve = Track(0, 3, start=2)

class Spies(Tabletop[Spy]):
    cards = Sheet([{"name": name, "rank": n, "copies": 3} for n, name in enumerate("ABCDEF")], Paper)
    deck, bin, vault = Deck(refill="bin"), Pile(), Deck()
    chief = Value()

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            me.hand.draw(self.deck, 3)

    def turn(self, me):
        me.ask("Well?", self.peek, self.put_back, self.slip, self.give, self.steal, self.flash,
               self.burn, self.drop, self.lock_up, self.unlock, self.take, self.faint, self.rotate)

    def end_round(self):
        self.ask_all("Stash one", self.stash, self.lay, may_pass="Keep all")
        if self.round == 6 or len(self.still_in) < 2:
            self.then(self.finish, "done")

    def score(self, me):
        return me.shown.total("rank")

    @move()
    def peek(self, me):
        self.deck.look(me, 2)

    @move(card="hand", secret=True)
    def put_back(self, me, card):
        me.hand.move(card, self.deck, on_top=True)

    @move(card="hand", secret=True)
    def slip(self, me, card):
        me.hand.move(card, me.left.hand)

    @move(card="hand", to="others")
    def give(self, me, card, to: Spy):
        me.hand.move(card, to.hand)
        self.chief = to

    @move(victim="others")
    def steal(self, me, victim: Spy):
        me.hand.draw(victim.hand)

    @move(to="others")
    def flash(self, me, to: Spy):
        me.hand.show(to=to)

    @move()
    def burn(self, me):
        self.vault.draw(self.deck)

    @move(card="hand")
    def drop(self, me, card):
        me.hand.move(card, self.bin)

    @move(card="hand")
    def lock_up(self, me, card):
        me.hand.move(card, me.safe)

    @move()
    def unlock(self, me):
        me.safe.move_all(me.hand)

    @move()
    def take(self, me):
        me.hand.draw(self.deck, 2)

    @move(pays="nerve", price=2)
    def faint(self, me):
        me.drop_out()

    @move()
    def rotate(self, me):
        self.pass_on("hand", to_the_left=False)

    @move(card="hand", secret=True)
    def stash(self, me, card):
        me.hand.move(card, self.vault)

    @move(card="hand")
    def lay(self, me, card):
        me.hand.move(card, me.shown)

hooks = build(Spies)
'''

TRADERS = '''
"""Two boards, teams, marks, and a prompt of the plain contract."""
from takeback.core import Choose, Event
from takeback.core.kit import *

players = 4

TOWNS = Places(
    {"Ash": (0, 0), "Bay": (0, 2), "Cove": (2, 0), "Dale": (2, 2), "Elm": (1, 1)},
    [("Ash", "Bay", 3), ("Ash", "Cove"), ("Cove", "Dale"), ("Dale", "Bay"), ("Elm", "Dale", 2)],
)
FIELDS = Squares("...\\n.#.\\n...", {"#": Terrain("rock", None)})

class Wager(Event):
    coins: int

class Trader(Player):
    cart, coins = Pawn(TOWNS, "Ash"), Tokens(1)

class Traders(Tabletop[Trader]):
    towns, fields = TOWNS, FIELDS
    claims = Marks(FIELDS)
    rent = option(1, "What a field costs", 0, 5)
    pot = Tokens()

    def teams(self):
        return [(1, 3), (2, 4)]

    def turn(self, me):
        me.ask("Go or claim?", self.go, self.claim)

    @move(town=lambda me: TOWNS.neighbours(me.cart))
    def go(self, me, town):
        me.coins += int(TOWNS.distance(me.cart, town))
        me.cart = town

    @move(field=FIELDS.find("open ground"), pays="coins", price="rent",
          unless=lambda table, field: field in table.claims and "it is taken")
    def claim(self, me, field):
        self.claims[field] = me

    def end_round(self):
        self.plain(self.wager, self.wagered)

    def wager(self):
        return Choose(1, [Wager(0), Wager(1)], "How much?")

    def wagered(self, event):
        self.pot += event.coins
        if self.round == 3:
            self.finish("market day")

    def score(self, me):
        return sum(owner is me for owner in self.claims.values())

hooks = build(Traders)
'''

VEILS = '''
"""Face-down cards, a hand that faces out, secret counts and dice, and both ends of a deck."""
from takeback.core.kit import *

class Mask(Card):
    marks = Tokens()

class Guest(Player):
    hand, brow, laid = Hand(), Hand(facing_out=True), Row()
    coins, cup = Tokens(3, secret=True), Dice(3, secret=True)

class Veils(Tabletop[Guest]):
    cards = Sheet([{"name": name, "copies": 4} for name in "ABCDEFGH"], Mask)
    deck, bin = Deck(refill="bin"), Pile()

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            me.hand.draw(self.deck, 3)
            me.brow.draw(self.deck)
            me.cup.roll(2)

    def turn(self, me):
        me.hand.draw(self.deck)
        deed = me.choose("What now?", ["hide", "flip", "mark", "bury", "bribe", "guess", "sort"])
        laid = [card for player in self.players for card in player.laid]
        if deed == "hide":
            me.choose("Hide a card", me.hand).move(me.laid, face_down=True)
        elif deed == "flip" and laid:
            me.choose("Flip a card", laid).flip()
        elif deed == "mark" and laid:
            me.choose("Mark a card", laid).marks += 1
        elif deed == "bury":
            me.choose("Bury a card", me.hand).move(self.deck, at_bottom=True)
        elif deed == "bribe":
            me.coins -= me.choose("How much?", range(me.coins + 1), secret=True)
        elif deed == "guess":
            me.choose("Discard a card", me.brow).move(self.bin)
            me.brow.draw(self.deck)
        elif deed == "sort":
            for card in me.arrange("Return a card", self.deck.look(me, 2)):
                card.move(self.deck, on_top=True)
        if self.round == 8:
            self.finish("dawn")

    def score(self, me):
        return me.coins + sum(me.cup)

hooks = build(Veils)
'''

SHELLS = '''
"""Small enough to play in every way."""
from takeback.core.kit import *

class Dealer(Player):
    hand = Hand()

class Shells(Tabletop[Dealer]):
    cards = Sheet([{"name": "A", "copies": 2}, {"name": "B"}, {"name": "C"}], Card)
    deck, bin = Deck(), Pile()

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            me.hand.draw(self.deck)

    def turn(self, me):
        deed = me.choose("What now?", ["show", "drop", "slip", "draw", "return"])
        if deed == "draw":
            me.hand.draw(self.deck)
        elif deed == "show":
            me.hand.show()
        else:
            to = {"drop": self.bin, "slip": me.left.hand, "return": self.deck}[deed]
            me.choose("Pick a card", me.hand).move(to)

    def end_round(self):
        self.finish("done")

hooks = build(Shells)
'''
