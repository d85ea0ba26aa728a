"""Win the most favour in two evenings of six dances. Each evening you are dealt seven secret masks.

Dice give each dance a colour and a prize. Everybody picks a mask unseen, and adds a twenty-sided die to its poise.
The highest total takes the prize, and a tie shares it. A mask adds its flair to its poise in a dance of its own colour.
Win or lose, a mask scores its charm, its romance in a dance of its own colour, and its gossip for each mask of its
colour that your rivals have worn this evening, this dance included.
Your character adds grace to your poise in dances of their colour, and scores style for each mask of it that you wear.
"""

from takeback.core import kit

players = 3
round_name = "Evening"

COLOURS = ("crimson", "jade", "ivory", "violet")
DIALS = {
    "cards.poise": 1,
    "cards.flair": 1,
    "cards.charm": 1,
    "cards.romance": 1,
    "cards.gossip": 1,
    "factions.grace": 1,
    "factions.style": 1,
}


class Mask(kit.Card):
    colour: str
    poise: int
    flair: int = 0
    charm: int = 0
    romance: int = 0
    gossip: int = 0


class Character(kit.Card):
    colour: str
    grace: int
    style: int


class Guest(kit.Player):
    faction = kit.Brings("factions")
    favour = kit.Tokens()
    hand = kit.Hand()
    worn = kit.Row()


class Masquerade(kit.Tabletop[Guest]):
    cards = kit.Sheet("cards.csv", Mask)
    factions = kit.Sheet("factions.csv", Character)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    wardrobe = kit.Deck()
    music = kit.Dice(COLOURS)
    prize = kit.Dice((40, 60, 80, 100, 120, 140))

    def setup(self):
        self.wardrobe.add(self.cards)

    def play_round(self):
        for me in self.players:
            me.hand.draw(self.wardrobe, 7)
        for _ in range(6):
            self.dance()
        if self.round == 2:
            self.finish("the unmasking")
            return
        for me in self.players:
            me.hand.move_all(self.wardrobe)
            me.worn.move_all(self.wardrobe)

    def dance(self):
        (colour,) = self.music.roll()
        (prize,) = self.prize.roll()
        chosen = self.choose_all("Wear a mask", "hand")
        masks = {me: chosen[me].move(me.worn) for me in self.players}
        totals = {}
        for me, mask in masks.items():
            me.favour += self.impression(me, mask, colour)
            totals[me] = self.poise(me, mask, colour) + me.roll(sides=20)
        winners = [me for me in self.players if totals[me] == max(totals.values())]
        for me in winners:
            self.say(f"{me} leads the dance with {totals[me]} poise")
            me.favour += prize // len(winners)

    def poise(self, me, mask, colour):
        grace = me.faction.grace * (me.faction.colour == colour)
        return mask.poise + mask.flair * (mask.colour == colour) + grace

    def impression(self, me, mask, colour):
        alike = sum(other.colour == mask.colour for rival in me.others for other in rival.worn)
        style = me.faction.style * (me.faction.colour == mask.colour)
        return mask.charm + mask.romance * (mask.colour == colour) + mask.gossip * alike + style

    def score(self, me):
        return {"dances": me.favour, "bonus": self.seat_bonus * (me.seat == 1)}


hooks = kit.build(Masquerade)
