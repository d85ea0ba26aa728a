"""Win the most renown in three years of elections in four cantons.

A die picks who starts the first year, and the start then passes to the left. Each year dice give every canton a prize,
you are dealt six secret cards, and your house puts its following in its home canton as votes.
In turn you play one card at a time, until everybody has played four. A card puts its votes in its own canton, scores
its renown at once, and sends its travellers, as votes, to one canton of your choice.
Then in each canton everybody adds a twenty-sided die to their votes, and scores the prize once for each rival with
a lower total. All votes are cleared, and all cards are shuffled back. The most renown wins.
"""

from takeback.core import kit

players = 3
round_name = "Year"

YEARS = 3
CANTONS = ("Alp", "Lake", "Gorge", "Vale")
LAND = kit.Places(
    {"Alp": (0, 0), "Lake": (0, 2), "Gorge": (2, 0), "Vale": (2, 2)},
    [("Alp", "Lake"), ("Lake", "Vale"), ("Vale", "Gorge"), ("Gorge", "Alp")],
)
DIALS = {
    "cards.votes": 1,
    "cards.travellers": 1,
    "cards.renown": 1,
    "factions.following": 1,
}


class Supporter(kit.Card):
    canton: str
    votes: int
    travellers: int = 0
    renown: int = 0


class House(kit.Card):
    canton: str
    following: int


class Candidate(kit.Player):
    faction = kit.Brings("factions")
    renown = kit.Tokens()
    votes = kit.Stacks(LAND)
    hand = kit.Hand()
    played = kit.Row()


class Cantons(kit.Tabletop[Candidate]):
    cards = kit.Sheet("cards.csv", Supporter)
    factions = kit.Sheet("factions.csv", House)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    deck = kit.Deck()
    prizes = kit.Stacks(LAND)

    def setup(self):
        self.deck.add(self.cards)
        self.reorder(self.players[self.players[0].roll(sides=3) - 1])

    def play_round(self):
        for canton in CANTONS:
            self.prizes[canton] = 34 + 9 * self.in_order()[0].roll()
        for me in self.in_order():
            me.hand.draw(self.deck, 6)
            me.votes[me.faction.canton] += me.faction.following
        for _ in range(4):
            for me in self.in_order():
                self.campaign(me)
        for canton in CANTONS:
            self.hold_election(canton)
        if self.round == YEARS:
            self.finish("the federal diet")
            return
        for me in self.players:
            me.hand.move_all(self.deck)
            me.played.move_all(self.deck)
        self.reorder(self.in_order()[1])

    def campaign(self, me):
        card = me.choose("Play a card", me.hand).move(me.played)
        me.votes[card.canton] += card.votes
        me.renown += card.renown
        if card.travellers > 0:
            me.votes[me.choose("Send the travellers to a canton", CANTONS)] += card.travellers

    def hold_election(self, canton):
        totals = {me: me.votes[canton] + me.roll(sides=20) for me in self.in_order()}
        for me, total in totals.items():
            self.say(f"{me} polls {total} in {canton}")
            me.renown += self.prizes[canton] * sum(total > totals[rival] for rival in me.others)
            me.votes[canton] = 0

    def score(self, me):
        return {"campaigns": me.renown, "bonus": self.seat_bonus * (me.seat == 1)}


hooks = kit.build(Cantons)
