"""Both pick a weapon at once, six times. Each weapon beats one other, and one is favoured by the ground."""

from takeback.core import kit

players = 2
WEAPONS = ["axe", "bow", "club"]


class Fighter(kit.Player):
    hits, weapon = kit.Tokens(), kit.Value("")


class Clash(kit.Tabletop[Fighter]):
    axe = kit.option(0, "Extra hits of the axe", 0, 6)
    bow = kit.option(1, "Times the bow's hits", 0, 3)
    draws_go_to = kit.option(0, "The seat that scores on equal weapons", 0, 2)
    margin = kit.option(0, "A gap that still counts as level", 0, 12)
    fate = kit.option(2, "Sides of the die that adds hits", 1, 100)
    ground = kit.Value("")

    def play_round(self):
        self.players[0].roll(self.arrive, 3)
        self.ask_all("Pick", self.strike)
        self.in_turn(self.turn)
        self.then(self.end_round)

    def arrive(self, me, face):
        self.ground = WEAPONS[face - 1]

    @kit.move(weapon=WEAPONS)
    def strike(self, me, weapon):
        me.weapon = weapon

    def turn(self, me):
        gap = (WEAPONS.index(me.left.weapon) - WEAPONS.index(me.weapon)) % 3
        hits = (
            3 * (gap == 1)
            + 2 * (me.weapon == self.ground)
            + (gap == 0 and me.seat == self.draws_go_to)
        )
        me.hits += hits * (self.bow if me.weapon == "bow" else 1) + self.axe * (me.weapon == "axe")
        me.roll(self.add, self.fate)

    def add(self, me, face):
        me.hits += face

    def end_round(self):
        first, second = self.players
        if self.round == 6:
            self.finish(
                "over", self.players if abs(first.hits - second.hits) <= self.margin else None
            )

    def score(self, me):
        return me.hits


hooks = kit.build(Clash)
