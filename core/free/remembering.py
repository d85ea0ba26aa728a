"""A free table is set up as it was last time."""

from contextlib import suppress

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, changed
from takeback.core.free.carrying import set_up_of
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import Seat

_NAME_DECKS = ("deal", "lay_out", "own_decks")


def last_set_up(folder: Folder | None, game: Game) -> tuple[Rules, tuple[Seat, ...]]:
    """For any other game, and for a sheet's first, these are the defaults and no seats."""
    for files in folder.sessions() if folder and not game.has_rules else ():
        if (header := files.header) and header.game == game.identity:
            last = set_up_of(header.rules)
            for values in (last, {n: v for n, v in last.items() if n not in _NAME_DECKS}):
                with suppress(Refused):  # A deck that it names may have left the sheet.
                    game.setup(rules := changed(game.preset(), values), len(header.seats))
                    return rules, tuple(header.seats)
    return game.preset(), ()
