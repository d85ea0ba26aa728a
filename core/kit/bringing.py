"""What seats bring: a faction, a role or a deck, whether it is set, dealt or chosen."""

from functools import partial
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Chance
from takeback.core.engine.bringing import CHOSEN, DEALT
from takeback.core.kit.events import Drew
from takeback.core.kit.player import Player
from takeback.core.kit.world import World
from takeback.core.kit.zones import Hand, Row
from takeback.core.text.grammar import words


def set_up(table: Any) -> None:
    world = table._world
    count, teams = len(world.players), table.teams()
    if teams and sorted(seat for team in teams for seat in team) != [*range(1, count + 1)]:
        raise GameError(
            f"teams() gave {teams}, but each of the {count} seats needs one team. Seats count from 1."
        )
    for each in world.blueprint.brings:
        _settle(world, each.name, each.thing.source)
    table.setup()


def _settle(world: World, name: str, source: Any) -> None:
    """No two seats are dealt or may choose the same, while there are enough to go round."""
    names = [*map(str, getattr(world.table, source).kinds)] if isinstance(source, str) else source
    wanted = {me: getattr(world.rules, f"{name}{me.seat}", DEALT) for me in world.players}
    left = [each for each in names if each not in wanted.values()]
    for me, value in wanted.items():
        left = left or [*names]
        if value == DEALT:
            question, make = f"Deal a {words(name)}", partial(Drew, me.seat)
            value = world.referee.chance(Chance(name, (*left,), None, question, me.seat, make)).card
        elif value == CHOSEN:
            value = Player.choose(me, f"Choose your {words(name)}", [*map(world.kept, left)])
        left = [each for each in left if each != value]
        setattr(me, name, value)


def brought(world: World) -> tuple[str, ...]:
    """Once the set-up is over. Without `Brings`, it is a card that each seat has by itself: in a
    row, or in a second hand."""
    if world.blueprint.brings:
        names = [each.name for each in world.blueprint.brings]
        return tuple(" and ".join(str(getattr(me, name)) for name in names) for me in world.players)
    own = [each for each in world.blueprint.fields if each.per_seat]
    hands = [each for each in own if isinstance(each.thing, Hand)]
    for each in (*(each for each in own if isinstance(each.thing, Row)), *hands[1:]):
        held = [vars(me)[each.name]._cards for me in world.players]
        if all(len(cards) == 1 for cards in held):
            return tuple(cards[0]._key for cards in held)
    return ()
