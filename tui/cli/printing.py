"""`takeback print`."""

from collections.abc import Sequence
from pathlib import Path

import click

from takeback.analytics.printing import sizes
from takeback.core.contract.game import Game
from takeback.core.table.sources import Sources
from takeback.events.folder import Folder
from takeback.tui.cli import shared


@click.command(
    "print",
    epilog=shared.examples(
        "print cards.xlsx",
        "print cards.xlsx --tab Items --size mini --paper letter --backs",
        "print cards.xlsx --since v2",
        "print my_game.py -o prototype.pdf",
        "print deck-builder --tts tts --png images",
    ),
)
@shared.game_argument()
@click.option("--tab", default="", metavar="NAME", help="Only the cards of this tab or deck.")
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="FILE.pdf",
    help="[default: after the game and its version]",
)
@click.option(
    "--paper",
    type=click.Choice(list(sizes.PAPERS), case_sensitive=False),
    default="a4",
    help="[default: a4]",
)
@click.option(
    "--size",
    default="poker",
    metavar="SIZE",
    help=f"{', '.join(sizes.CARD_SIZES)}, or as in 59x91. [default: poker]",
)
@click.option("--bleed", is_flag=True, help="Run each card's colour 3 mm past the cut.")
@click.option("--backs", is_flag=True, help="Add the backs, for printing on both sides.")
@click.option("--low-ink", is_flag=True, help="Outlines only, with no art.")
@click.option(
    "--since", default="", metavar="VERSION", help="Only what is new or changed since then."
)
@click.option("--template", type=Path, metavar="FILE.typ", help="Your own card, written in Typst.")
@click.option(
    "--tts", type=Path, metavar="DIR", help="Write a saved object for Tabletop Simulator."
)
@click.option("--png", type=Path, metavar="DIR", help="Write an image of each card.")
@shared.players_option
@shared.rule_options
@shared.json_option
@shared.data_option
def print_cards(
    game: Game,
    tab: str,
    output: Path | None,
    paper: str,
    size: str,
    bleed: bool,
    backs: bool,
    low_ink: bool,
    since: str,
    template: Path | None,
    tts: Path | None,
    png: Path | None,
    players: int | None,
    preset: str | None,
    rule_file: Path | None,
    sets: Sequence[str],
    as_json: bool,
    folder: Folder,
) -> None:
    """Make a print-and-play PDF of a sheet of cards, or of a whole game."""
    from takeback.analytics.printing.press import Style
    from takeback.analytics.printing.printing import Order, print_game

    style = Style(sizes.card_size(size), sizes.PAPERS[paper], bleed, backs, low_ink, template)
    rules = Sources(False, preset, rule_file, tuple(sets)).rules_for(game)
    done = print_game(folder, game, rules, Order(style, players, tab, since, output, png, tts))
    shared.warn(done.warnings())
    return shared.print_json(done) if as_json else shared.say(done.summary())
