"""Commands for playing, and for the sessions that come of it."""

from collections.abc import Sequence
from pathlib import Path

import click

from takeback.analytics.db import archive, sharing
from takeback.analytics.db.played import Whose
from takeback.core.contract.game import Game
from takeback.core.engine import luck
from takeback.core.loading import library
from takeback.core.loading.seats import read_seats
from takeback.core.session.session import Session
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import BY_KEY, Sources, under_today
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import find
from takeback.core.versions import bundles, lookup
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.journal import SUFFIX
from takeback.events.reading import encode_tree
from takeback.events.textfile import typed_path
from takeback.tui.cli import shared
from takeback.tui.cli.shared import data_option, examples, json_option

watch_option = click.option(
    "--watch", is_flag=True, help="Reload whenever the game's or the rules' file is saved."
)


@click.command(epilog=examples("games", "games pig", "games my_game.py --json"))
@shared.game_argument(required=False)
@json_option
@data_option
def games(game: Game | None, as_json: bool, folder: Folder) -> None:
    """List the games, or one game's options, presets, bots and measures."""
    from takeback.tui.cli import catalogue

    if game:
        facts, document = catalogue.one_game(game)
        return shared.print_json(facts) if as_json else shared.print_document(document)
    loaded, faults = library.load_all()
    shared.warn(faults)
    listed, document = catalogue.all_games(loaded)
    return shared.print_json(listed) if as_json else shared.print_document(document)


@click.command(
    epilog=examples(
        "play cards.xlsx",
        "play pig --seats Ann,bot:hold-at-20",
        "play pig --set target=50 --dice table",
        "play my_game.py --watch",
    )
)
@shared.game_argument()
@shared.players_option
@shared.seats_option
@shared.luck_option
@click.option(
    "--dice",
    type=click.Choice(["app", "table"], case_sensitive=False),
    default="app",
    help="With `table`, type in each roll and card from a real table.",
)
@shared.rule_options
@watch_option
@data_option
def play(
    game: Game,
    players: int | None,
    seats: str | None,
    seed: int | None,
    dice: str,
    preset: str | None,
    rule_file: Path | None,
    sets: Sequence[str],
    watch: bool,
    folder: Folder,
) -> None:
    """Start a game. GAME is an id, the path of your own, or a sheet of cards for a free table."""
    if not (game.has_rules or shared.is_set_up_by_flags()):
        from takeback.tui.screens.setup import SetupScreen

        return shared.launch(folder, lambda: SetupScreen(game))
    sources = Sources(watch, preset, rule_file, tuple(sets), chosen_here=True)
    rules = sources.rules_for(game)
    seated = read_seats(game, players, seats)
    if watch and not (game.path or sources.inputs.files):
        raise Refused(
            "--watch needs a file to watch: a game's path, --rules FILE or --set OPTION=FILE."
        )
    shared.need_terminal()
    from takeback.tui.table.screen import TableScreen

    seed = luck.new_seed() if seed is None else seed
    session = Session.begin(folder, game, rules, seated, seed, dice == "table")
    return shared.launch(folder, lambda: TableScreen(LiveGame(session, sources)))


@click.command("open", epilog=examples("open", "open 3fa2", "open from-a-friend.jsonl"))
@click.argument("session", required=False)
@click.option(
    "--at", type=click.IntRange(0), metavar="N", help="Go to the moment after this many events."
)
@shared.own_game_option
@shared.today_option
@watch_option
@data_option
def open_session(
    session: str | None, at: int | None, game: Game | None, today: bool, watch: bool, folder: Folder
) -> None:
    """Resume a session, by its id, the start of its id, or a file. The latest by default."""
    archive.tree_of(folder, session)
    shared.need_terminal()
    from takeback.tui.table.screen import TableScreen

    opened = archive.open_session(folder, session, game)
    opened = under_today(opened, today or watch, BY_KEY)
    if at is not None:
        line = opened.tree.main.path()
        opened.go(line[min(at, len(line) - 1)])
    shared.launch(folder, lambda: TableScreen(LiveGame(opened, Sources(watch))))


@click.command(epilog=examples("sessions", "sessions --game pig", "sessions --run run-1a2b3c4d"))
@click.option("--game", metavar="GAME", help="Only this game's.")
@click.option("--run", metavar="RUN", help="The simulated games of this run instead.")
@click.option(
    "--limit", type=click.IntRange(1, 1_000_000), default=1000, help="List at most this many."
)
@json_option
@data_option
def sessions(game: str | None, run: str | None, limit: int, as_json: bool, folder: Folder) -> None:
    """List played sessions, the latest first."""
    from takeback.analytics.db import runs

    run_id = runs.get(folder, run, archive.past_runs(folder)[0]).run_id if run else None
    listed, warnings = archive.listing(
        folder, _whose(folder, game) if game else None, run_id, limit
    )
    shared.warn(warnings)
    if as_json:
        shared.print_json(listed)
    elif listed:
        shared.print_table(archive.COLUMNS, [each.row() for each in listed])
    else:
        shared.say(f"No session has been played yet. For simulated games:\n  {suggested('runs')}")


def _whose(folder: Folder, typed: str) -> Whose:
    """Without running anything."""
    name = library.id_of(Path(typed))
    identity = lookup.stored_identity(folder, lookup.split_version(typed)[0])
    path = typed_path(typed).resolve()
    is_installed = find(typed, library.catalogue()) is not None
    return Whose(
        identity or name, name, path if path.exists() and not is_installed else None, is_installed
    )


@click.command(
    epilog=examples("export latest -o evening.jsonl", "export latest --with-game -o evening.zip")
)
@click.argument("session")
@click.option("-o", "--output", type=Path, required=True, metavar="FILE", help="Where to write.")
@click.option(
    "--with-game", is_flag=True, help="Write a .zip that also has its version of the game."
)
@data_option
def export(session: str, output: Path, with_game: bool, folder: Folder) -> None:
    """Write a session, with every line and note, as a journal that others can open."""
    from takeback.analytics.db.exporting import check_output, write_output

    tree, notices = archive.tree_of(folder, session, for_export=True)
    shared.warn(notices)
    if with_game != (output.suffix.lower() == bundles.SUFFIX):
        raise Refused("A file whose name ends in .zip goes with --with-game, and no other does.")
    check_output(folder, output, bundles.SUFFIX if with_game else SUFFIX)
    write_output(
        folder, output, sharing.with_game(folder, tree) if with_game else encode_tree(tree)
    )
    shared.say(f"Session {tree.header.session_id} is in {output}.")


@click.command(
    "import", epilog=examples("import evening.jsonl another.jsonl", "import evening.zip --trust")
)
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--trust", "agreed", is_flag=True, help="Agree to run the game that comes with it.")
@json_option
@data_option
def import_files(files: Sequence[Path], agreed: bool, as_json: bool, folder: Folder) -> None:
    """Take in playtests, with or without their game. What is here already is not added again."""
    from takeback.analytics.db import store

    done: list[dict[str, object]] = []
    refusals = []
    for path in files:
        try:
            taken = sharing.import_file(folder, path, agreed)
        except Refused as error:
            refusals.append(str(error))
            continue
        done.append({"session_id": taken.session_id, "records": taken.records})
        done[-1] |= {"version": taken.version, "trusted": taken.trusted} if taken.version else {}
        if not as_json:
            news = plural(taken.records, "new record") if taken.records else "nothing new"
            shared.say(f"{path}: session {taken.session_id}, {news}.")
        shared.warn(taken.notices)
    if done:
        store.sync_if_free(folder)
    if as_json:
        shared.print_json(done)
    if refusals:
        raise Refused("\n".join(refusals))
