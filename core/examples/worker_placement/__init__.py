"""Build a harbour town over five rounds, with three workers each.

A space takes one worker, or two with three or more players. Gather wood, stone, fish or coins, roll
the tide dice, or build a tile next to the town. Coins are kept behind your screen. At the end, score
your tiles, 5 and 2 for the most tiles in each district, 3 for each set of kinds, and 1 for 2 coins.
"""

from takeback.core import Square, kit

title = "Harbour"
players = range(2, 5)
endings = {"last tide": "The last round is over."}

DISTRICTS = {"w": kit.Terrain("west", tone="good"), "m": kit.Terrain("middle")}
DISTRICTS["e"] = kit.Terrain("east", tone="cold")
TOWN = kit.Squares(
    "wwwmmmeee\nwwwmmmeee\nwwwmQmeee\nwwwmmmeee\nwwwmmmeee",
    {**DISTRICTS, "Q": kit.Terrain("quay", tone="warn")},
)
SPACES = ("forest", "quarry", "nets", "bank", "tide", "yard", "guild")


class Tile(kit.Card):
    cost: kit.Cost
    points: int
    kind: str


class Faction(kit.Card):
    extra_wood: int = 0
    extra_fish: int = 0
    extra_dice: int = 0
    start_coins: int = 0
    tie_break: bool = False


class Family(kit.Player):
    faction = kit.Brings("factions")
    wood, stone, fish, coins = kit.Tokens(), kit.Tokens(), kit.Tokens(), kit.Tokens(secret=True)
    dice = kit.Dice(["wood", "wood", "stone", "fish", "coin", "blank"])
    built = kit.Row[Tile]()


class Harbour(kit.Tabletop[Family]):
    tiles, factions = kit.Sheet("tiles.csv", Tile), kit.Sheet("factions.csv", Faction)
    rounds = kit.option(5, "Rounds", 2, 9)
    majority = kit.option(5, "Points for a district", 0, 12)
    spaces = kit.Spaces(SPACES, room=lambda table, space: 1 if len(table.players) < 3 else 2)
    stack, offer, town = kit.Deck(), kit.Row(), kit.Marks(TOWN)

    def setup(self) -> None:
        self.stack.add(self.tiles)
        self.offer.fill(self.stack, 4)
        for me in self.players:
            me.coins = me.faction.start_coins

    def play_round(self) -> None:
        for _ in range(3):
            for me in self.turns():
                self.work(me, me.choose("Place a worker", self.spaces, may_pass="Rest"))
        self.reorder(self.in_order()[1])
        if self.round == self.rounds:
            self.finish("last tide")

    def work(self, me: Family, space: str | None) -> None:
        if space == "forest":
            me.wood += 3 + me.faction.extra_wood
        elif space == "quarry":
            me.stone += 2
        elif space == "nets":
            me.fish += 2 + me.faction.extra_fish
        elif space == "bank":
            me.coins += 3
        elif space == "tide":
            me.dice.roll(3 + me.faction.extra_dice)
            if face := me.choose("Reroll a die?", me.dice, may_pass="Keep them"):
                me.dice.reroll(face)
            me.gain(face for face in me.dice if face != "blank")
            me.dice.clear()
        elif space:
            me.ask("Build a tile", self.build, may_pass="Build nothing")

    def frontier(self) -> set[Square]:
        used = {*self.town, *TOWN.find("quay")}
        return {near for place in used for near in TOWN.neighbours(place)} - used

    @kit.move(tile="offer", at=lambda table: table.frontier(), pays="cost")
    def build(self, me: Family, tile: Tile, at: Square) -> None:
        """Build {tile} at {at}"""
        tile.move(me.built)
        self.town[at] = me
        self.offer.fill(self.stack, 4)

    def rank(self, me: Family, district: str) -> tuple[int, bool]:
        held = sum(owner is me and TOWN.terrain(at) == district for at, owner in self.town.items())
        return held, held > 0 and me.faction.tie_break

    def score(self, me: Family) -> dict[str, int]:
        districts = 0
        for name, _, _ in DISTRICTS.values():
            if (own := self.rank(me, name))[0]:
                ahead = sum(self.rank(other, name) >= own for other in me.others)
                districts += (self.majority, 2, 0, 0)[ahead]
        kinds = [tile.kind for tile in me.built]
        sets = min(map(kinds.count, ("dock", "trade", "civic")))
        tiles = me.built.total("points")
        return {"tiles": tiles, "districts": districts, "sets": 3 * sets, "coins": me.coins // 2}


hooks = kit.build(Harbour)
