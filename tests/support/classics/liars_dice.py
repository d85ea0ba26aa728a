"""Roll in secret, and bid on how many of all the dice show a face. The highest face is wild."""

from takeback.core import kit

players = 2


class Seat(kit.Player):
    cup = kit.Dice(6, secret=True)


class LiarsDice(kit.Tabletop[Seat]):
    dice = kit.option(1, "Dice for each player", 1, 5, setup_only=True)
    bid = kit.Value()

    def setup(self):
        for me in self.players:
            me.cup.roll(self.dice)

    def turn(self, me):
        bids = [(count, face) for count in range(1, 2 * self.dice + 1) for face in range(1, 7)]
        higher = [bid for bid in bids if not self.bid or bid > self.bid]
        if bid := me.choose("Make a bid", higher, may_pass="Call liar" if self.bid else ""):
            self.bid = bid
            return
        count, face = self.bid
        for player in self.players:
            player.cup.show()
        shown = sum(die in (face, 6) for player in self.players for die in player.cup)
        self.finish("called", me.left if shown >= count else me)


hooks = kit.build(LiarsDice)
