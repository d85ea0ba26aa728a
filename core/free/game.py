"""A sheet, as the module of a game."""

from pathlib import Path
from types import ModuleType

import msgspec

from takeback.core.contract.hooks import Hooks
from takeback.core.free import drawing, events, moves, reducer, state, wording
from takeback.core.free.options import TableRules
from takeback.core.sheets.cards import CardSet
from takeback.core.sheets.decks import read_decks
from takeback.events.inputs import is_input, read_text

ABOUT = "A prototype on a free table, where the players keep the rules themselves."
TURN = """
## On your turn

Do what the rules say, and then end the turn. Pick a card, a deck or one of your counts to see what
can be done with it. You may act out of turn too. Your hand is secret, and the log tells everybody
when you look at other cards.
"""

HOOKS = Hooks(
    lambda rules, players: reducer.settled(state.setup(rules, players)),
    moves.prompt,
    reducer.reduce,
    round_of=lambda rules, table: table.round,
    describe=wording.describe,
    label=wording.label,
    panels=drawing.panels,
    figures=lambda rules, table: {
        (name, seat): n for name, ns in table.counts for seat, n in enumerate(ns, 1)
    },
    view=state.view,
    seen=reducer.seen,
    imagine=state.imagine,
)


def module_for(path: Path) -> ModuleType:
    """A Markdown file of the same name, beside the sheet, is the rules for its players."""
    cards, notices = read_decks(path)
    written, title = path.with_suffix(".md"), " ".join(path.stem.replace("_", " ").split())
    module = ModuleType("a free table", f"{ABOUT}\n{TURN}")
    vars(module).update(
        {name: each for name, each in vars(events).items() if isinstance(each, type)},
        __file__=str(path),
        hooks=HOOKS,
        title=title[:1].upper() + title[1:],
        players=range(1, 9),
        default_players=2,
        notices=notices,
        rules_text=read_text(written) if is_input(written) else "",
        endings={moves.ENDING: "The players have ended the game."},
        Options=msgspec.defstruct(
            "Options", [("cards", CardSet, cards)], bases=(TableRules,), frozen=True, kw_only=True
        ),
    )
    return module
