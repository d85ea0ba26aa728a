"""`host` and `join`: each player on their own device."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from takeback.analytics.db import archive
from takeback.core.contract.game import Game
from takeback.core.engine import luck
from takeback.core.loading.seats import read_seats
from takeback.core.session.session import Session
from takeback.core.table import commands
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import BY_KEY, Sources, under_today
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.cli import shared
from takeback.tui.web import addresses

if TYPE_CHECKING:
    from takeback.tui.web.hosting import Hosting


@click.command(
    epilog=shared.examples(
        "host mad --seats Ann,Bob,bot:hawk,bot:dove --listen 0.0.0.0 --play 1",
        "host cards.xlsx --listen 0.0.0.0",
        "host latest --url https://play.example.org",
    )
)
@click.argument("target", metavar="GAME_OR_SESSION")
@shared.players_option
@shared.seats_option
@click.option("--play", type=int, metavar="SEAT", help="The seat that you play at this screen.")
@shared.luck_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="P",
    help=f"0 picks one. [default: the session's last, else {addresses.USUAL_PORT}]",
)
@click.option(
    "--listen",
    default=addresses.LOOPBACK,
    metavar="ADDRESS",
    help="0.0.0.0 lets the local network in. [default: only this computer]",
)
@click.option(
    "--url", metavar="ADDRESS", help="Where a tunnel or proxy leads here from, for the links."
)
@click.option("--no-screen", is_flag=True, help="Print the links, and run without a table.")
@shared.rule_options
@shared.own_game_option
@shared.today_option
@shared.json_option
@shared.data_option
def host(
    target: str,
    players: int | None,
    seats: str | None,
    play: int | None,
    seed: int | None,
    port: int | None,
    listen: str,
    url: str | None,
    no_screen: bool,
    preset: str | None,
    rule_file: Path | None,
    sets: Sequence[str],
    game: Game | None,
    today: bool,
    as_json: bool,
    folder: Folder,
) -> None:
    """Run a table that others join by a link, in a browser or a terminal.

    Hosting a session again brings its links back.
    """
    from takeback.tui.web.hosting import Hosting

    unattended = no_screen or as_json
    if not unattended:
        shared.need_terminal()
    elif play:
        raise Refused("--play needs the screen. Without one, open your own seat's link.")
    if url:
        addresses.clean_url(url)
    addresses.listen(listen, port, None).close()  # So that a busy port leaves no empty session.
    if shared.names_a_game(target):
        named = shared.load_game(target)
        if not (named.has_rules or unattended or shared.is_set_up_by_flags()):
            from takeback.tui.screens.setup import SetupScreen
            from takeback.tui.table.screen import TableScreen

            def table(live: LiveGame) -> TableScreen:
                return TableScreen(live, Hosting(live, listen, port, url, play))

            shared.launch(folder, lambda: SetupScreen(named, table))
        sources = Sources(False, preset, rule_file, tuple(sets), chosen_here=True)
        rules, seated = sources.rules_for(named), read_seats(named, players, seats)
        if not 0 <= (play or 0) <= len(seated):
            raise Refused(f"There is no seat {play}.")
        session = Session.begin(
            folder, named, rules, seated, luck.new_seed() if seed is None else seed
        )
    elif preset or rule_file or sets or players or seed is not None:
        raise Refused(
            f"There is no game '{target}', and a session keeps its own rules, players and seed."
        )
    else:
        how = "To go on under that, host it with --today." if unattended else BY_KEY
        session = under_today(archive.open_session(folder, target, game), today, how)
        sources = Sources()
    live = LiveGame(session, sources)
    try:
        if seats and not shared.names_a_game(target):
            reseated = read_seats(session.game, len(session.tree.seats), seats)
            live.send(live.host, commands.ChangeSeats(tuple(reseated)))
        hosting = Hosting(live, listen, port, url, 0 if unattended else play)
    except Refused:
        live.close()
        raise
    if unattended:
        _run_unattended(live, hosting, as_json, folder)
    else:
        from takeback.tui.table.screen import TableScreen

        shared.launch(folder, lambda: TableScreen(live, hosting))


def _run_unattended(live: LiveGame, hosting: "Hosting", as_json: bool, folder: Folder) -> None:
    from takeback.tui.web.unattended import WORDS, Unattended

    out, session = sys.stdout, live.session

    def ready() -> None:
        seated = list(enumerate(session.tree.seats, 1))
        with redirect_stdout(out):
            if as_json:
                seats = [
                    {"seat": n, "name": s.name, "link": hosting.link(n), "bot": s.bot}
                    for n, s in seated
                ]
                click.echo(
                    msgspec.json.encode(
                        {"session": session.id, "seats": seats, "watch": hosting.link(0)}
                    ).decode()
                )
            else:
                for seat, name in [*((n, s.name) for n, s in seated if not s.bot), (0, "To watch")]:
                    shared.say(f"{name}: {hosting.link(seat)}")
                    if out.isatty():
                        click.echo(
                            click.style(
                                addresses.qr_code(hosting.link(seat)), "bright_white", "black"
                            )
                        )
        out.flush()
        shared.warn([hosting.reach, f"This is session {session.id}. {WORDS}"])

    try:
        with redirect_stdout(sys.stderr):
            asyncio.run(Unattended(live, hosting, lambda text: shared.warn([text])).run(ready))
    finally:
        live.close()
    from takeback.analytics.db import store

    store.sync_if_free(folder)


@click.command(epilog=shared.examples("join http://192.168.1.20:8620/0123abcd…"))
@click.argument("link")
@shared.data_option
def join(link: str, folder: Folder) -> None:
    """Take your seat at somebody's table, in this terminal. You need none of the game's code."""
    from takeback.tui.table.joined import JoinedScreen
    from takeback.tui.web.remote import RemoteClient

    remote = RemoteClient(link)
    try:
        shared.launch(folder, lambda: JoinedScreen(remote))
    finally:
        remote.close()
