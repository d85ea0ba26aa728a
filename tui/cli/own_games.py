"""Commands for a designer's own game, and for the shell."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from itertools import count as counting
from pathlib import Path
from typing import Any

import click

from takeback.core.check import conformance
from takeback.core.contract.errors import located
from takeback.core.contract.game import Game
from takeback.core.contract.options import values_of
from takeback.core.loading import library
from takeback.core.loading.rule_sets import choose_rules, name_rules
from takeback.core.loading.starters import write_starter
from takeback.core.session.session import Session
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import find
from takeback.core.versions.identity import start_anew
from takeback.core.versions.records import Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import Seat
from takeback.tui.cli import shared
from takeback.tui.cli.progress import progress_bar
from takeback.tui.cli.shared import data_option, examples


@click.command(
    epilog=examples(
        "new sky-race", "new my-game --from cards.xlsx", "new my-cards --from deck-builder"
    )
)
@click.argument("name")
@click.option(
    "--from", "example", metavar="SHEET", help="Start from your sheet of cards, or from an example."
)
@data_option
def new(name: str, example: str | None, folder: Folder) -> None:
    """Write a small, working game to start from: NAME.py, or a folder NAME for an example with a sheet."""
    path = write_starter(name, example)
    with suppress(Refused):
        start_anew(Versions(folder), path.resolve())
    shared.say(f"Wrote {path}. Next:\n")
    shown = f"./{path}" if path.is_dir() and find(str(path), library.catalogue()) else path
    for command, *flags in (["play", "--watch"], ["check"], ["simulate", "-n", "1000"]):
        shared.say(f"  {suggested(command, shown, *flags)}")
    if path.is_file() and find(path.stem, library.catalogue()):
        shared.say(f"\nKeep the .py when you name it: '{path.stem}' alone is an installed game.")


@click.command(epilog=examples("check my_game.py", "check my_game.py -n 1000"))
@shared.game_argument()
@click.option(
    "-n",
    "--games",
    type=click.IntRange(1, 100_000),
    default=100,
    metavar="N",
    help="Games to examine. [default: 100]",
)
@click.option(
    "--seed", type=shared.SEED, default=0, metavar="S", help="Another seed checks other games."
)
@shared.players_option
@shared.rule_options
@shared.json_option
@data_option
def check(
    game: Game,
    games: int,
    seed: int,
    players: int | None,
    preset: str | None,
    rule_file: Path | None,
    sets: Sequence[str],
    as_json: bool,
    folder: Folder,
) -> None:
    """Look for faults in a game, by playing it. Exits 1 on a finding.

    It tries every preset, player count and option, unless you name the rules or the players.
    """
    game.need_rules("A check")
    rules = choose_rules(game, preset, rule_file, sets) if preset or rule_file or sets else None
    shared.warn(f"`{slip}` is ignored. Did you mean `{n}`?" for slip, n in game.near_misses.items())
    with redirect_stdout(sys.stderr), progress_bar("Checking") as watcher:
        done = counting(1)
        try:
            verdict = conformance.check(
                game,
                games,
                seed,
                lambda: watcher.progress(next(done), games),
                rules=rules,
                players=players,
            )
        except KeyboardInterrupt as stop:  # Perhaps the game's own code never returns.
            shared.warn([f"Stopped at {located(stop, game.home).location or game.home}."])
            raise
        found: list[dict[str, Any]] = [
            {
                "check": finding.check,
                "message": finding.message,
                "rules": name_rules(game, values_of(finding.rules)),
                "players": finding.players,
                "seed": finding.seed,
                "events": len(finding.steps),
                "log": _write_log(folder, game, finding),
            }
            for finding in verdict.findings
        ]
    if as_json:
        counts = {"games": verdict.games, "capped": verdict.capped, "events": verdict.events}
        shared.print_json({"game": game.id, **counts, "findings": found})
    else:
        for each in found:
            shared.say(f"✗ {each['check']}: {each['message']}")
            shared.say(
                f"  After {plural(each['events'], 'event')}, with {plural(each['players'], 'player')} "
                f"and {each['rules']} rules."
            )
            shared.say(f"  See it: {suggested('open', each['log'])}\n" if each["log"] else "")
        capped = f" ({verdict.capped} cut off)" * bool(verdict.capped)
        outcome = plural(len(found), "finding") if found else "no fault found"
        shared.say(
            f"{game.title}: {outcome} in {plural(games, 'game')}{capped} "
            f"and {plural(verdict.events, 'event')}."
        )
    click.get_current_context().exit(bool(found))


def _write_log(folder: Folder, game: Game, finding: conformance.Finding) -> str | None:
    """The way to the fault as a journal, kept apart from the playtests."""
    seats = [Seat(game.seat_name(seat)) for seat in range(1, finding.players + 1)]
    scratch = Folder(folder.path / "checks")
    try:
        session = Session.begin(scratch, game, finding.rules, seats, finding.seed)
    except Refused:
        return None  # The game fails as it is set up, so there is no table to show.
    with suppress(Refused):
        session.extend(finding.steps, run_on=False)
    session.close()
    return str(scratch.journal(session.id))


@click.command(
    epilog="\b\nIn your shell's start-up file:\n"
    '  eval "$(takeback completion bash)"\n  takeback completion fish | source'
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@data_option
def completion(shell: str, folder: Folder) -> None:
    """Print the script that makes Tab complete commands, flags and games."""
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    root = click.get_current_context().find_root().command
    click.echo(completer(root, {}, "takeback", "_TAKEBACK_COMPLETE").source())
