"""Routes found by corridors are those that a walk tile by tile finds."""

import pytest

from takeback.core import replace
from takeback.core.games.survivalist import SurvivalistRules, setup
from takeback.core.games.survivalist.board import CITY, board_of
from takeback.core.games.survivalist.events import Go
from takeback.core.games.survivalist.routes import pauses, routes
from takeback.core.games.survivalist.state import SURVIVOR, UNDEAD, Task, edited

OPEN = "1.!.2\n.H...\n..!#.\n3.*.4\n"
RING = "1.H.!2\n.####.\n!####S\n3.A..4\n##*###\n"


def walked(exits, start, steps, blockers, waits):
    """The first path to each end, for each kind of first pause."""
    ends, front = {}, [(start,)]
    for step in range(1, steps + 1):
        walks = [(*w, tile) for w in front for tile in exits[w[-1]] if (tile,) != w[-2:-1]]
        front = []
        for walk in walks:
            if step == steps or walk[-1] in blockers or len(exits[walk[-1]]) == 1:
                pause = next((waits[tile] for tile in walk[1:-1] if tile in waits), "")
                ends.setdefault((walk[-1], pause), walk[1:])
            else:
                front.append(walk)
    return list(ends.values())


@pytest.mark.parametrize("status", [SURVIVOR, UNDEAD])
@pytest.mark.parametrize(
    ("text", "steps"), [(CITY, 12), (OPEN, 7), (RING, 20)], ids=["city", "open", "ring"]
)
def test_corridors_lead_where_single_steps_do(text, steps, status):
    rules, board = SurvivalistRules(board=text), board_of(text)
    first = replace(setup(rules, 1), zombies=board.buildings[:1])
    exits = board.zombie_exits if status == UNDEAD else board.exits
    blockers = set() if status == UNDEAD else {*board.safe, *first.zombies}
    for start in board.zombie_exits:
        state = replace(first, players=edited(first, 1, tile=start, status=status))
        paths = walked(exits, start, steps, blockers, pauses(rules, state, 1))
        found = routes(rules, state, Task("move", 1, steps))
        assert [route.path for route in found if type(route) is Go] == sorted(
            paths, key=lambda path: board.to_safety[path[-1]]
        )
