"""The kit's speed: against the plain contract and pyminion, with a trained bot, and as a game grows."""

import logging
import subprocess
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean

from screen import painting

from running import COMMAND
from sitting import ROOT, play_on, sit
from takeback.core.bots.names import make_bot
from takeback.core.contract.options import changed, values_of
from takeback.core.engine.in_step import in_step
from takeback.core.engine.playout import Playout
from takeback.core.loading import library
from takeback.events.collector import uncollected
from takeback.events.folder import Folder

LONG_TURN = """
from takeback.core import kit
players = 1
class Seat(kit.Player):
    row = kit.Row()
class Long(kit.Tabletop[Seat]):
    cards = kit.Sheet([{"name": name, "copies": 50} for name in "ABCDEFGH"], kit.Card)
    deck, bin = kit.Deck(), kit.Pile()
    def turn(self, me):
        self.deck.add(self.cards)
        while me.confirm("Another?"):
            me.row.move_all(self.bin)
            me.row.draw(self.deck)
    @kit.bot
    def sensible(self, me, move):
        return move.choice
hooks = kit.build(Long)
"""


@uncollected()
def played(game, bots, games, rules=None, each=map):
    """The games and the events of a second, and each game's end and playout."""
    rules, seated = rules or game.preset(), [make_bot(game, 2, name) for name in bots]

    def play(seed):
        playout = Playout(game, rules, 2, game.setup(rules, 2), by_round=False)
        over = playout.run(seated[:: -1 if seed % 2 else 1], seed, Random(seed), game.max_rounds)
        return over, playout.round, len(playout.events)

    began = time.process_time()
    ends = list(each(play, range(games)))
    seconds = time.process_time() - began
    return games / seconds, sum(events for *_, events in ends) / seconds, ends


def best(*trials):
    """The fastest of three tries at each, taken in turns."""
    return [
        max(each, key=lambda found: found[0])
        for each in zip(*([t() for t in trials] for _ in range(3)), strict=True)
    ]


def by_pyminion(games):
    from pyminion.bots.examples import BigMoney, BigMoneySmithy
    from pyminion.expansions.base import base_set, smithy
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    logging.disable(logging.CRITICAL)
    game = Game([BigMoney(), BigMoneySmithy()], [base_set], [smithy], log_stdout=False)
    began = time.process_time()
    results = Simulator(game, games).run().game_results
    speed = games / (time.process_time() - began)
    winners = [
        "tie" if r.winners[1:] else "smithy" * ("smithy" in r.winners[0].player_id) for r in results
    ]
    return speed, winners, [max(seat.turns for seat in r.player_summaries) for r in results]


def by_the_kit(games):
    game = library.load(str(ROOT / "tests/support/classics/provinces.py"))
    speed, _, ends = played(game, ["big-money", "smithy"], games)
    winners = [
        "tie" if over.winners[1:] else "smithy" * (over.winners[0] == 2 - seed % 2)
        for seed, (over, _, _) in enumerate(ends)
    ]
    return speed, winners, [rounds for _, rounds, _ in ends]


def hex_race(place, side):
    source = (ROOT / "core/examples/hex_race.py").read_text("utf-8")
    rows = (
        " " * (n % 2) + "S" + " ." * (side - 2) + (" C" if n < 3 else " .") for n in range(side)
    )
    parts = source.split('"""')
    parts[3] = "\n".join(rows)
    (path := place / f"race{side}.py").write_text('"""'.join(parts))
    return library.load(str(path))


def run(place, report):
    market, random = library.load("deck-builder"), ["random"] * 2
    plain = library.load(str(Path(__file__).with_name("plain_market.py")))
    copies = {
        key: 10 * n
        for key, n in values_of(market.preset()).items()
        if key.endswith(".copies") and n < 5 and "Busker" not in key
    }
    large = changed(market.preset(), copies)
    kit, by_hand, tenfold = best(
        lambda: played(market, random, 200),
        lambda: played(plain, random, 200),
        lambda: played(market, random, 200, large),
    )
    report("deck-builder, random play", kit[0], "games/s")
    report(
        "its events a second, against the plain contract's",
        kit[1] / by_hand[1],
        "times",
        at_least=0.667,
    )
    report("an event's cost with ten times the supply", kit[1] / tenfold[1], "times", at_most=2)
    maps = [hex_race(place, side) for side in (16, 50)]
    small, wide = best(*(lambda game=game: played(game, random, 15) for game in maps))
    report("an event's cost with ten times the places", small[1] / wide[1], "times", at_most=2)

    ours, theirs = best(lambda: by_the_kit(1000), lambda: by_pyminion(1000))
    for name, (_, winners, rounds) in (("kit", ours), ("pyminion", theirs)):
        for what in ("smithy", "tie"):
            report(f"{name}: {what}, of 1,000 games", Counter(winners)[what] / 10, "%")
        report(f"{name}: rounds", fmean(rounds))
    report("Big Money and Smithy, against pyminion", ours[0] / theirs[0], "times", at_least=0.8)

    folder = Folder(place / "data").use()
    subprocess.run(
        [*COMMAND, "train", "deck-builder", "--minutes", "0.5"], check=True, capture_output=True
    )
    together, alone = best(
        *(lambda e=e: played(market, ["learned"] * 2, 200, each=e) for e in (in_step, map))
    )
    report("deck-builder, learned in both seats", together[0], "games/s")
    report("against one game at a time", together[0] / alone[0], "times")

    (path := place / "long.py").write_text(LONG_TURN)
    play_on(session := sit(folder, str(path), ["Ann"]), 100, "sensible")
    session.close()
    for what, keys in (("rewind", ("[" * 10 + "]" * 10) * 3), ("move", "1" * 40)):
        report(f"{what} in a turn of 200 events, p95", painting(keys, (140, 45)), "ms", at_most=50)
