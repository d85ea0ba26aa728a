"""Race a sledge across the ice to the camp. Roll, and spend up to that many steps.

Forest and hills cost more, and nobody can cross water or another sledge. Before rolling you may
drive the dogs hard for a second die, which costs stamina; ending a move in a forest gives one back.
When a round ends with somebody in the camp, they win; several share the win.
"""

from typing import Any

from takeback.core import Square, kit

title = "Sledge Run"
players = range(2, 5)
endings = {"camp": "The round has ended with a sledge in the camp, or time has run out."}

ICE = kit.Hexes(
    """
    S . T . . ^ ^ . T .
     S . T . ~ ^ . T . C
    S . . ^ ~ ~ . ~ ^ C
     S . ^ . . ~ ^ . . C
    . . T . T . . ^ T .
     . T . ^ . T . . ^ .
    """,
    {
        "S": kit.Terrain("start"),
        "T": kit.Terrain("forest", 2, "good"),
        "^": kit.Terrain("hills", 3, "warm"),
        "~": kit.Terrain("water", None, "cold"),
        "C": kit.Terrain("camp", 1, "warn"),
    },
)


class Driver(kit.Player):
    sledge, stamina = kit.Pawn(ICE), kit.Track(0, 3, start=1)


class SledgeRun(kit.Tabletop[Driver]):
    sides = kit.option(4, "Sides of a die", 3, 12)

    def setup(self) -> None:
        for me, place in zip(self.players, ICE.find("start"), strict=False):
            me.sledge = place

    def turn(self, me: Driver) -> None:
        me.ask("How do you drive?", self.trot, self.sprint)

    @kit.move()
    def trot(self, me: Driver) -> None:
        me.roll(self.rolled, self.sides)

    @kit.move(pays="stamina", price=1)
    def sprint(self, me: Driver) -> None:
        me.roll(self.rolled, self.sides, dice=2)

    def rolled(self, me: Driver, steps: int) -> None:
        reach = ICE.within(me.sledge, steps, avoiding=[other.sledge for other in me.others])
        reach.sort(key=lambda place: -self.score(me, place))
        me.ask(f"Where to, with a {steps}?", self.drive, may_pass="Stay", reach=reach)

    @kit.move(to=lambda reach: reach)
    def drive(self, me: Driver, to: Square) -> None:
        """Drive to {to}"""
        me.sledge = to
        me.stamina += ICE.terrain(to) == "forest"

    def end_round(self) -> None:
        if any(self.score(me) == 0 for me in self.players) or self.round == 60:
            self.finish("camp")

    def score(self, me: Driver, at: Square | None = None) -> float:
        return -min(ICE.distance(at or me.sledge, camp) for camp in ICE.find("camp"))

    @kit.bot
    def sensible(self, me: Driver, move: Any) -> float:
        """Sprints whenever it can, and drives as near to the camp as it can."""
        return self.score(me, getattr(move, "to", None)) + int(move.kind == "sprint")


hooks = kit.build(SledgeRun)
