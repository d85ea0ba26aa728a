"""Three players each hire one of three workers a turn. All score alike, and more in their season."""

from takeback.core import kit

players = 3
WORKERS = ["Mason", "Baker", "Smith", "Weaver", "Cooper", "Miller", "Tanner", "Potter"]


class Worker(kit.Card):
    points: int
    season: int


class Master(kit.Player):
    points, hired = kit.Tokens(), kit.Value((), quiet=True)


class Guild(kit.Tabletop[Master]):
    cards = kit.Sheet(
        [{"name": n, "points": 3, "season": at % 2} for at, n in enumerate(WORKERS)], Worker
    )
    bonus = kit.option(0, "Points for seat 3", 0, 10)
    interest = kit.option(0, "Percent that points grow each round", 0, 100)
    rounding = kit.option(1, "Scores count in whole steps of this", 1, 30)
    pair = kit.option(0, "Points for having hired both a Mason and a Baker", 0, 60)
    season = kit.Tokens()
    town, queue = kit.Deck(), kit.Row()

    def setup(self):
        self.town.add(self.cards)
        self.players[2].points = self.bonus

    def turn(self, me):
        self.season = self.round % 2
        self.queue.move_all(self.town)
        self.queue.draw(self.town, 3)
        me.ask("Hire one", self.hire)

    @kit.move(card="queue")
    def hire(self, me, card):
        me.points += (
            me.points * self.interest // 100 + card.points + 3 * (card.season == self.season)
        )
        me.hired = [*me.hired, card.name]
        me.roll(self.earn)

    def earn(self, me, face):
        me.points += face

    def end_round(self):
        if self.round == 6:
            self.finish("done")

    def score(self, me):
        return (me.points + self.pair * ({"Mason", "Baker"} <= {*me.hired})) // self.rounding


hooks = kit.build(Guild)
