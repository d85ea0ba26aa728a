"""Which designers' games may run here: those whose path the user has given on this machine.

The list lies with the user's settings, not in the data folder, which somebody could send along.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

from takeback.core.contract.game import Game
from takeback.core.loading import library
from takeback.core.text.spelling import find
from takeback.events.errors import Refused, shorten
from takeback.events.textfile import read_raw, write_whole

_given: list[Path] = []
"""Those given to this process, which count even if the list cannot be saved."""


def settings_folder() -> Path:
    from platformdirs import user_config_path

    return Path(os.environ.get("TAKEBACK_CONFIG") or user_config_path("takeback"))


def trusted() -> list[Path]:
    """The latest given first."""
    saved: list[Path] = []
    with suppress(ValueError, TypeError):
        saved = list(map(Path, json.loads(read_raw(settings_folder() / "games.json"))))
    return list(dict.fromkeys([*reversed(_given), *saved]))


def load_given(reference: str) -> Game:
    """Load a game that the user has named, and remember its path if it has one."""
    game = library.load(reference)
    if game.path and trusted()[:1] != [game.path]:
        _given.append(game.path)
        with suppress(Refused):
            paths = json.dumps([str(path) for path in trusted()], indent=1)
            write_whole(settings_folder() / "games.json", paths.encode())
    return game


def load_logged(game_id: str, logged_path: str | None) -> Game:
    """The game that a log names, if it is installed or trusted. Never runs the logged path."""
    if logged_path is None and find(game_id, library.catalogue()):
        return library.load(game_id)
    namesakes = [path for path in trusted() if library.id_of(path) == game_id and path.exists()]
    if not namesakes:
        raise Refused(
            f"The game '{shorten(game_id)}' is not here, or you have not given its path. "
            "To play on, open the session with --game PATH."
        )
    return library.load_path(min(namesakes, key=lambda path: str(path) != logged_path))
