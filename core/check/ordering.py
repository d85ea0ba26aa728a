"""Finding a game whose seeds give other games in another process, as going through a set does."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from takeback.core.bots.names import plain_bots
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, changed, values_of
from takeback.core.contract.source_files import GameFiles
from takeback.core.engine.playout import Playout
from takeback.core.loading import library

GAMES = 6
PATIENCE = 60


def order_depends_on_process(game: Game, rules: Rules, players: int) -> bool:
    request = msgspec.json.encode([game.own_path, game.files, values_of(rules), players])
    command = [sys.executable, "-P", "-m", __name__]
    answers = set()
    for hashing in ("1", "2"):
        environment = {**os.environ, "PYTHONHASHSEED": hashing}
        with suppress(subprocess.SubprocessError):
            done = subprocess.run(
                command,
                input=request,
                env=environment,
                capture_output=True,
                timeout=PATIENCE,
                check=True,
            )
            answers.add(done.stdout.splitlines()[-1])
    return len(answers) > 1


def main() -> None:
    request = tuple[str, GameFiles, dict[str, Any], int]
    path, files, values, players = msgspec.json.decode(sys.stdin.buffer.read(), type=request)
    game = library.load_files(files, Path(path) if path else None)
    rules, played = changed(game.rules(), values), hashlib.sha256()
    for seed, bot in product(range(GAMES), plain_bots(game).values()):
        playout = Playout(game, rules, players, game.setup(rules, players))
        playout.run([bot] * players, seed, Random(seed), min(game.max_rounds, 30))
        played.update(repr(playout.events).encode(errors="replace"))
    print(f"\n{played.hexdigest()}")


if __name__ == "__main__":
    main()
