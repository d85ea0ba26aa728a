"""Gather the finest aviary in six days. A die picks who starts the first day, and after that you take turns to start.

Each day seven birds are laid out face up. You take one in turn until you each have three, and the last flies away.
At the end a bird scores its song, its flock for each bird of its habitat in your own aviary, itself included,
and its mimicry for each bird of its habitat in your rival's aviary.
Your keeper scores care for each of your birds from the keeper's habitat. The most points win.
"""

from takeback.core import kit

players = 2
round_name = "Day"

DAYS = 6
PICKS = 3
DIALS = {
    "cards.song": 1,
    "cards.flock": 1,
    "cards.mimicry": 1,
    "factions.care": 1,
}


class Bird(kit.Card):
    habitat: str
    song: int
    flock: int = 0
    mimicry: int = 0


class Keeper(kit.Card):
    habitat: str
    care: int


class Collector(kit.Player):
    faction = kit.Brings("factions")
    birds = kit.Row()


def living_in(habitat, birds):
    return sum(bird.habitat == habitat for bird in birds)


class Aviary(kit.Tabletop[Collector]):
    cards = kit.Sheet("cards.csv", Bird)
    factions = kit.Sheet("factions.csv", Keeper)
    seat_bonus = kit.option(0, "Extra points for seat 1", 0, 1000, setup_only=True)
    wild = kit.Deck()
    perch = kit.Row()
    flown = kit.Pile()

    def setup(self):
        self.wild.add(self.cards)
        self.reorder(self.players[self.players[0].roll(sides=2) - 1])

    def play_round(self):
        self.perch.fill(self.wild, 2 * PICKS + 1)
        for _ in range(PICKS):
            for me in self.in_order():
                if bird := me.choose("Take a bird", self.perch):
                    bird.move(me.birds)
        self.perch.move_all(self.flown)
        if self.round == DAYS:
            self.finish("the bird show")
        else:
            self.reorder(self.in_order()[1])

    def score(self, me):
        return {
            "song": me.birds.total("song"),
            "flock": sum(bird.flock * living_in(bird.habitat, me.birds) for bird in me.birds),
            "mimicry": sum(
                bird.mimicry * living_in(bird.habitat, me.left.birds) for bird in me.birds
            ),
            "care": me.faction.care * living_in(me.faction.habitat, me.birds),
            "bonus": self.seat_bonus * (me.seat == 1),
        }


hooks = kit.build(Aviary)
