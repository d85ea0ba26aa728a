"""Hire a gang from the night market, and be the first to make its name.

Everybody starts with the same ten cards and draws five. On your turn the cards without an effect
are laid at once. Then play the others and buy from the market, in any order. A card gives its
coins and fame each time that it is laid. What you buy goes to your discards, and coins that you
do not spend are lost. A robbed rival loses that much fame, unless they show a guard from their hand.

When a round ends with somebody at the goal, or the last round is over, the most fame wins.
"""

from typing import Any

from takeback.core import kit

title = "Night Market"
players = range(2, 5)
endings = {"famous": "The round has ended with somebody at the goal, or it was the last."}


class Crook(kit.Card):
    cost: int
    coins: int = 0
    fame: int = 0
    effect: kit.Effects
    guard: bool = False
    starter: bool = False


class Boss(kit.Player):
    fame = kit.Tokens()
    coins = kit.Tokens(quiet=True)
    hand = kit.Hand[Crook]()
    deck = kit.Deck(refill="discards")
    discards = kit.Pile[Crook]()
    gang = kit.Row()


class NightMarket(kit.Tabletop[Boss]):
    cards = kit.Sheet("cards.csv", Crook)
    goal = kit.option(25, "Fame that ends the game", 5, 200)
    last_round = kit.option(25, "The game ends after this round at the latest", 3, 100)
    stalls = kit.option(5, "Cards in the market", 2, 8)
    head_start = kit.option(0, "Fame for each seat before yours", 0, 10, setup_only=True)
    market, supply, jail = kit.Row(), kit.Deck(), kit.Pile()

    def setup(self) -> None:
        self.supply.add(card for card in self.cards if not card.starter)
        self.market.fill(self.supply, self.stalls)
        for me in self.players:
            me.fame = self.head_start * (me.seat - 1)
            me.deck.add(card for card in self.cards if card.starter)
            me.hand.draw(me.deck, 5)

    def turn(self, me: Boss) -> None:
        for card in me.hand:
            if not card.effect:
                self.play(me, card)
        me.ask("Play a card, or buy one", self.play, self.buy, may_pass="End the turn", repeat=True)
        me.coins = 0
        me.hand.move_all(me.gang)
        me.gang.move_all(me.discards)
        me.hand.draw(me.deck, 5)

    @kit.move(card="hand")
    def play(self, me: Boss, card: Crook) -> None:
        me.hand.move(card, me.gang)
        me.coins += card.coins
        me.fame += card.fame
        self.apply(card.effect, me)

    @kit.move(card="market", pays="coins")
    def buy(self, me: Boss, card: Crook) -> None:
        self.market.move(card, me.discards)
        self.market.fill(self.supply, self.stalls)

    def end_round(self) -> None:
        if self.round >= self.last_round or any(me.fame >= self.goal for me in self.players):
            self.finish("famous")

    def score(self, me: Boss) -> int:
        return me.fame

    @kit.effect
    def rob(self, me: Boss, fame: int) -> None:
        """Rob {fame}."""
        me.ask("Who is robbed?", self.attack, fame=fame)

    @kit.effect
    def frame(self, me: Boss) -> None:
        """Jail a discard."""
        me.ask("Who goes to jail?", self.inform, may_pass="Jail nobody")

    @kit.move(rival="rivals")
    def attack(self, me: Boss, rival: Boss, fame: int) -> None:
        if not rival.ask(f"{me} attacks", self.show, may_pass="Give in"):
            rival.fame = max(0, rival.fame - fame)

    @kit.move(card=lambda me: [card for card in me.hand if card.guard])
    def show(self, me: Boss, card: Crook) -> None:
        me.hand.show(card)

    @kit.move(card="discards")
    def inform(self, me: Boss, card: Crook) -> None:
        """Jail {card}"""
        me.discards.move(card, self.jail)

    @kit.bot
    def sensible(self, me: Boss, move: Any) -> float:
        """Plays everything, buys the dearest card, attacks the leader and jails Urchins."""
        if move.kind == "buy":
            return float(move.card.cost + move.card.fame * (self.round > 4) + 0.5)
        if move.kind == "attack":
            return float(move.rival.fame)
        return (
            99 if move.kind in ("play", "show") else move.kind == "inform" and move.card == "Urchin"
        )


hooks = kit.build(NightMarket)
