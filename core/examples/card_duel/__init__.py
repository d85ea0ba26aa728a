"""Bring a deck of twenty cards, and beat your rival down from 20 life with creatures.

Draw four, or five if you go second. You may redraw once, and then put a card under your deck. Each
turn you untap, draw, and have one more mana, up to 8. A creature arrives tapped unless it has haste.
Attacking taps it, guards must be attacked first, and damage stays. A draw from an empty deck costs 3 life.
"""

from typing import Any, Literal

from takeback.core import kit

title = "Skirmish"
endings = {"knocked out": "Somebody has no life left."}
SLOTS = 6


class Card(kit.Card):
    type: Literal["creature", "spell", "token"]
    cost: int
    attack: int = 0
    health: int = 0
    haste: bool = False
    guard: bool = False
    aura: int = 0
    on_play: kit.Effects
    on_death: kit.Effects
    on_turn: kit.Effects
    on_ally_death: kit.Effects
    swarm: int = 0
    stone: int = 0
    blaze: int = 0
    damage, counters, tapped = kit.Tokens(), kit.Tokens(), kit.Value(False, quiet=True)

    def power(self) -> int:
        return int(self.attack + self.counters + self.zone.total("aura") - self.aura)


class Mage(kit.Player):
    life, mana = kit.Track(0, 30, start=20), kit.Tokens(quiet=True)
    colours = kit.Brings(["swarm", "stone", "blaze"])
    hand, deck, field, grave = kit.Hand[Card](), kit.Deck(), kit.Row[Card](), kit.Pile()


class Skirmish(kit.Tabletop[Mage]):
    cards = kit.Sheet("cards.csv", Card)

    def setup(self) -> None:
        for me in self.players:
            me.deck.add(self.cards.deck_list(me.colours))
            me.hand.draw(me.deck, 3 + me.seat)
            if me.confirm("Draw a new hand?"):
                me.hand.move_all(me.deck)
                me.hand.draw(me.deck, 3 + me.seat)
                me.choose("Bury a card", me.hand).move(me.deck, at_bottom=True)

    def turn(self, me: Mage) -> None:
        me.mana = min(8, self.round)
        for card in me.field:
            card.tapped = False
        self.fire("turn", *me.field)
        me.life -= 0 if me.hand.draw(me.deck) else 3
        self.clear_the_dead()
        me.ask("Your move", self.cast, self.attack, may_pass="End the turn", repeat=True)

    @kit.move(card="hand", pays="mana", unless=lambda me, card: no_room(me, card))
    def cast(self, me: Mage, card: Card) -> None:
        card.move(me.grave if card.type == "spell" else me.field)
        card.tapped = card.type != "spell" and not card.haste
        self.fire("play", card)
        self.clear_the_dead()

    @kit.move(
        card=lambda me: [card for card in me.field if not card.tapped],
        target=lambda me: [c for c in me.left.field if c.guard] or [me.left, *me.left.field],
    )
    def attack(self, me: Mage, card: Card, target: Card | Mage) -> None:
        """Attack {target} with {card}"""
        card.tapped = True
        card.damage += target.power() if isinstance(target, Card) else 0
        self.zap(me, card.power(), target=target)

    def clear_the_dead(self) -> None:
        for me in self.players:
            for card in [card for card in me.field if card.damage >= card.health + card.counters]:
                card.destroy() if card.type == "token" else card.move(me.grave)
                self.fire("death", card, me=me)
                self.fire("ally death", *me.field)
        if any(me.life == 0 for me in self.players):
            self.finish("knocked out")

    def score(self, me: Mage) -> int:
        return me.life

    @kit.effect
    def spawn(self, me: Mage, count: int, token: str) -> None:
        """Make {count} {token}."""
        for card in me.field.add([token] * min(count, SLOTS - len(me.field))):
            card.tapped = True

    @kit.effect
    def zap(self, me: Mage, damage: int, *, target: Any = None) -> None:
        """Deal {damage} to anything."""
        target = target or me.choose("Hit a target", [me.left, *me.left.field])
        if isinstance(target, Card):
            target.damage += damage
        else:
            target.life -= damage
        self.clear_the_dead()

    @kit.effect
    def scry(self, me: Mage) -> None:
        """Look at your top card, and you may bury it."""
        if card := me.choose("Bury a card?", me.deck.look(me), may_pass="Leave it"):
            card.move(me.deck, at_bottom=True)


def no_room(me: Mage, card: Card) -> str:
    return "there is no room" if card.type != "spell" and len(me.field) >= SLOTS else ""


hooks = kit.build(Skirmish)
