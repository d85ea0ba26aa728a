"""Three hosts draft guests over three evenings: invite one from your hand, all at once, and pass the rest on.

A guest scores their charm, their rapport for each other guest of yours in their circle, and their envy for each guest
of that circle in your left neighbour's salon. Your gossip scores once for each rival who has less. After the first
evening you secretly favour a circle, whose guests score 30 more each. Most gossip breaks a tie.
"""

from takeback.core import kit

players = 3
round_name = "Evening"

# The curve: charm + 6 rapport + 5 envy + 1.25 gossip = 200.
DIALS = {"cards.charm": 1, "cards.rapport": 1, "cards.envy": 1, "cards.gossip": 1}
CIRCLES = ["letters", "music", "science"]


class Guest(kit.Card):
    circle: str
    charm: int
    rapport: int
    envy: int
    gossip: int


class Host(kit.Player):
    hand = kit.Hand()
    salon = kit.Row()
    favourite = kit.Value(secret=True)


def guests_in(host, circle):
    return sum(guest.circle == circle for guest in host.salon)


class Salon(kit.Tabletop[Host]):
    cards = kit.Sheet("cards.csv", Guest)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 50, setup_only=True)
    deck = kit.Deck()
    snubbed = kit.Pile()

    def setup(self):
        self.deck.add(self.cards)

    def play_round(self):
        for me in self.players:
            me.hand.draw(self.deck, 6)
        for _ in range(5):
            for me, guest in self.choose_all("Invite a guest", "hand").items():
                guest.move(me.salon)
            self.pass_on("hand", to_the_left=self.round != 2)
        for me in self.players:
            me.hand.move_all(self.snubbed)
        if self.round == 1:
            for me, circle in self.choose_all("Favour a circle", CIRCLES, secret=True).items():
                me.favourite = circle
        if self.round == 3:
            self.finish("the season closes")

    def score(self, me):
        gossip = me.salon.total("gossip")
        parts = {
            "charm": me.salon.total("charm") + (self.seat_bonus if me.seat == 1 else 0),
            "rapport": sum(guest.rapport * (guests_in(me, guest.circle) - 1) for guest in me.salon),
            "envy": sum(guest.envy * guests_in(me.left, guest.circle) for guest in me.salon),
            "gossip": gossip * sum(gossip > rival.salon.total("gossip") for rival in me.others),
            "favour": 30 * guests_in(me, me.favourite),
        }
        return parts, gossip


hooks = kit.build(Salon)
