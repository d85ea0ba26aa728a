"""The home screen's two offers for a sheet of cards: to play it, and to print it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from takeback.analytics.printing import sizes
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Field
from takeback.core.contract.source_files import is_sheet
from takeback.core.loading import trust
from takeback.core.table.sources import Sources
from takeback.core.versions import lookup
from takeback.events.errors import Refused
from takeback.tui.widgets.base import Page
from takeback.tui.widgets.dialogs import FormDialog, MessageDialog
from takeback.tui.widgets.fields import choices

_EXTRAS = {"backs": "for printing on both sides", "bleed": "3 mm past the cut", "low ink": "no art"}


def play_sheet(page: Page) -> None:
    from takeback.tui.screens.setup import SetupScreen

    intro = "Play with your cards at a free table, where the players keep the rules."
    _ask(page, "Play a sheet", intro, [], lambda game, _: page.app.push_screen(SetupScreen(game)))


def print_sheet(page: Page) -> None:
    fields = [
        Field("size", "card size", "poker", choices(sizes.CARD_SIZES)),
        Field("paper", "paper", "a4", [("A4", "a4"), ("Letter", "letter")]),
        *(Field(name, name, 0, [("no", 0), (f"yes, {why}", 1)]) for name, why in _EXTRAS.items()),
    ]
    intro = "The PDF is saved in the folder that you started Takeback in."

    def start(game: Game, answers: dict[str, Any]) -> None:
        page.notify("Printing…", timeout=2)
        page.run_worker(partial(_print, page, game, answers), thread=True)

    _ask(page, "Print a sheet", intro, fields, start)


def _print(page: Page, game: Game, answers: dict[str, Any]) -> None:
    from takeback.analytics.printing.press import Style
    from takeback.analytics.printing.printing import Order, print_game

    backs, bleed, low_ink = (bool(answers[name]) for name in _EXTRAS)
    style = Style(
        sizes.card_size(answers["size"]), sizes.PAPERS[answers["paper"]], bleed, backs, low_ink
    )
    try:
        done = print_game(page.folder, game, Sources().rules_for(game), Order(style))
        heading, said = "Printed", "\n\n".join([done.summary(), *done.warnings()])
    except Refused as error:
        heading, said = "It cannot be printed", str(error)
    page.call_later(_tell, page, heading, said)


def _tell(page: Page, heading: str, said: str) -> None:
    page.app.push_screen(MessageDialog(heading, said))


def _ask(
    page: Page,
    title: str,
    intro: str,
    more: list[Field],
    go_on: Callable[[Game, dict[str, Any]], object],
) -> None:
    given: list[tuple[Game, dict[str, Any]]] = []

    def load(answers: dict[str, Any]) -> None:
        if not is_sheet(path := answers["path"].strip().strip("'\"")):
            raise Refused("Give the path of a CSV, TSV, XLSX or ODS file.")
        given.append((lookup.load_given(path), answers))
        for notice in given[0][0].notices:
            page.notify(notice, severity="warning")

    path = Field("path", "sheet", _likeliest(), help="The path of a CSV, TSV, XLSX or ODS file.")
    page.app.push_screen(FormDialog(title, [path, *more], load, intro, lambda: go_on(*given[0])))


def _likeliest() -> str:
    """The latest that was saved in this folder, or else the last that was used."""
    with suppress(OSError):
        here = [f for f in Path().iterdir() if is_sheet(f) and not f.name.startswith(("~$", "."))]
        if here:
            return str(max(here, key=lambda file: file.stat().st_mtime))
    return next((str(path) for path in trust.trusted() if is_sheet(path)), "")
