"""What commands share: their common options, their output, and starting the app."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec

from takeback.analytics.db.opened import open_folder
from takeback.core.contract.errors import GameError
from takeback.core.contract.source_files import is_sheet
from takeback.core.engine.luck import MAX_SEED
from takeback.core.text.commands import name_data_folder
from takeback.core.text.printable import printable
from takeback.core.text.spelling import find
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.inputs import Inputs, noting
from takeback.events.textfile import MAX_TYPED_FILE, decoded

if TYPE_CHECKING:
    from rich.console import RenderableType
    from textual.screen import Screen

    from takeback.analytics.db.played import Whose
    from takeback.analytics.documents.document import Document
    from takeback.core.contract.game import Game

F = TypeVar("F", bound=Callable[..., Any])


LONGEST_TABLE = 200
_AS_IN = "as in"
SEED = click.IntRange(0, MAX_SEED)


def examples(*commands: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  takeback {c}".rstrip() for c in commands)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def data_folder(given: Path | None) -> Folder:
    from platformdirs import user_data_path

    root = click.get_current_context().find_root()
    named = given or root.obj
    chosen = named or os.environ.get("TAKEBACK_DATA")
    folder = open_folder(Path(chosen) if chosen else user_data_path("takeback"), show_loading).use()
    name_data_folder(folder.path if named else None)
    root.call_on_close(lambda: name_data_folder(None))
    return folder


def _complete_game(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from takeback.core.loading.library import catalogue

    own = map(str, Path().glob("*.py"))
    return [name for name in (*catalogue(), *own) if name.startswith(typed)]


def load_game(reference: str) -> "Game":
    from takeback.core.versions.lookup import load_given

    with redirect_stdout(sys.stderr):
        game = load_given(reference)
    warn(game.notices)
    return game


def names_a_game(typed: str) -> bool:
    """Where a session could be meant too."""
    from takeback.core.loading.library import catalogue
    from takeback.core.versions.lookup import split_version

    is_path = (
        typed.endswith(".py") or is_sheet(typed) or (Path(typed[:200]) / "__init__.py").is_file()
    )
    is_version = split_version(typed)[1] and not typed.lower().endswith((".jsonl", ".zip"))
    return bool(is_path or is_version or find(typed, catalogue()))


def is_set_up_by_flags() -> bool:
    """If not, a sheet's table is set up in a form."""
    given = click.get_current_context().params
    flags = ("players", "seats", "preset", "rule_file", "sets", "watch")
    return any(map(given.get, flags)) or given["seed"] is not None or given.get("dice") == "table"


def whose_game(folder: Folder, reference: str) -> "tuple[Whose, Game | None]":
    """For a game's history, which is there even if today's game is gone or does not load."""
    from takeback.analytics.db.played import Whose
    from takeback.core.versions.lookup import stored_identity

    try:
        game = load_game(reference)
    except Refused as error:
        identity = stored_identity(folder, reference)
        if identity is None and folder.mend():
            identity = stored_identity(folder, reference)
        if identity is None:
            raise
        if isinstance(error, GameError):
            warn([f"Today's game does not load. {error}"])
        return Whose(identity, identity), None
    return Whose.of(game), game


def _to_game(
    context: click.Context, parameter: click.Parameter, typed: str | None
) -> "Game | None":
    if typed is None or context.resilient_parsing:
        return None
    note_inputs(context)
    return load_game(typed)


def note_inputs(context: click.Context) -> None:
    """In a command that makes a run: from now on, note what is read. With `--as-in`, read what that
    run read."""
    if _AS_IN in context.meta:
        from takeback.analytics.db import runs

        run, folder = context.meta.pop(_AS_IN), context.params["folder"]
        context.with_resource(noting(runs.get(folder, run).inputs(folder) if run else Inputs()))


def game_argument(required: bool = True) -> Callable[[F], F]:
    return click.argument(
        "game", required=required, callback=_to_game, shell_complete=_complete_game
    )


data_option = click.option(
    "--data",
    "folder",
    type=Path,
    metavar="DIR",
    is_eager=True,
    callback=lambda context, parameter, given: data_folder(given),
    help="The data folder. [default: $TAKEBACK_DATA, else the user's data folder]",
)
as_in_option = click.option(
    "--as-in",
    metavar="RUN",
    is_eager=True,
    expose_value=False,
    callback=lambda context, parameter, run: context.meta.update({_AS_IN: run}),
    help="Use the game, files and trained bots as they were in that run.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
own_game_option = click.option(
    "--game",
    metavar="PATH",
    callback=_to_game,
    help="Where the session's game is now, if it is a designer's own.",
)
today_option = click.option(
    "--today", is_flag=True, help="Go on under today's version of the game, and not the session's."
)
players_option = click.option("--players", type=int, metavar="N", help="The number of seats.")
seats_option = click.option(
    "--seats", metavar="A,B,…", help="Names, or bot:NAME. Seats not named are people."
)
luck_option = click.option(
    "--seed", type=SEED, metavar="S", help="The same seed gives the same dice and cards."
)
rule_options = together(
    click.option("--preset", metavar="NAME", help="Start from this preset."),
    click.option(
        "--rules", "rule_file", type=Path, metavar="FILE", help="Then apply this TOML file."
    ),
    click.option("--set", "sets", multiple=True, metavar="KEY=VALUE", help="Then set an option."),
)


def piped_text() -> str:
    """Standard input, in whichever encoding it comes."""
    return decoded(sys.stdin.buffer.read(MAX_TYPED_FILE))


def show_loading(done: int, planned: int) -> None:
    """A bar on standard error, for somebody who is watching."""
    if sys.stderr.isatty():
        full = 30 * done // planned
        bar = f"Loading sessions {'━' * full}{' ' * (30 - full)} {done:,} of {planned:,}"
        click.echo(f"\r{bar}" if done < planned else f"\r{' ' * len(bar)}\r", nl=False, err=True)


def say(text: str) -> None:
    click.echo(printable(text, lines=True))


def warn(notices: Iterable[str]) -> None:
    for notice in notices:
        click.echo(printable(notice, lines=True), err=True)


def print_json(value: object) -> None:
    sys.stdout.write(msgspec.json.format(msgspec.json.encode(value)).decode() + "\n")


def print_rich(drawing: "RenderableType", wide: bool = False) -> None:
    """In a pipe there is no colour, and a `wide` table is not wrapped."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 100_000 if wide else 100
    console = Console(width=width, highlight=False, markup=False, emoji=False)
    with console.capture() as captured:
        console.print(drawing, crop=False)
    sys.stdout.write("".join(line.rstrip() + "\n" for line in captured.get().split("\n")[:-1]))


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A long one is only lined up, since laying it out would take longer than finding it."""
    if len(rows) <= LONGEST_TABLE:
        from takeback.tui.drawing.documents import table

        return print_rich(table(columns, rows), wide=True)
    return print_lined_up(columns, rows)


def print_lined_up(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """No row is broken over lines."""
    lines = [[printable(cell) for cell in row] for row in (columns, *rows)]
    widths = [min(60, max(map(len, column))) for column in zip(*lines, strict=True)]
    sys.stdout.writelines("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def print_document(document: "Document") -> None:
    from takeback.tui.drawing.documents import Drawn

    print_rich(Drawn(document, printed=True))


def need_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refused(
            "This opens a full screen, and there is no terminal. `takeback --help` lists the "
            "commands that work in a pipe."
        )


def launch(folder: Folder, first: "Callable[[], Screen[Any]] | None" = None) -> None:
    need_terminal()
    from takeback.tui.app import Takeback

    app = Takeback(open_folder(folder.path), first)
    app.run()
    # This also waits for any thread that is still in the database, which must not be cut short.
    if app.has_played or "duckdb" in sys.modules:
        from takeback.analytics.db import store

        store.sync_if_free(folder)
    click.get_current_context().exit(app.return_code or 0)
