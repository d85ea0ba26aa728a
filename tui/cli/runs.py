"""Commands for past runs."""

import sys
from collections.abc import Sequence
from datetime import timedelta

import click

from takeback.analytics.db import archive, runs
from takeback.analytics.db.runs import Run
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import now
from takeback.tui.cli import shared
from takeback.tui.cli.shared import data_option, examples, json_option


@click.command("runs", epilog=examples("runs", "runs run-1a2b3c4d"))
@click.argument("run", required=False)
@json_option
@data_option
def list_runs(run: str | None, as_json: bool, folder: Folder) -> None:
    """List past simulations and experiments, or show one again."""
    if run:
        found = runs.get(folder, run)
        return shared.print_json(found.data) if as_json else shared.print_document(found.document)
    past, warnings = archive.past_runs(folder)
    shared.warn(warnings)
    if as_json:
        fields = ("run_id", "kind", "game", "started_at", "games", "stored", "command")
        return shared.print_json([{name: getattr(each, name) for name in fields} for each in past])
    return _print_runs(past) if past else shared.say("There are no runs yet.")


def _print_runs(listed: Sequence[Run]) -> None:
    rows = [
        [
            run.run_id,
            f"{run.started_at.astimezone():%Y-%m-%d %H:%M}",
            f"{run.stored:,}" + " (unfinished)" * (not run.is_finished),
            run.command,
        ]
        for run in listed
    ]
    shared.print_lined_up(["run", "started", "stored", "command"], rows)


@click.command(epilog=examples("prune run-1a2b3c4d", "prune --older-than 30", "prune --all --yes"))
@click.argument("named", nargs=-1, metavar="[RUN]...")
@click.option(
    "--older-than",
    type=click.IntRange(0, 100_000),
    metavar="DAYS",
    help="Every run that is at least this old.",
)
@click.option("--all", "everything", is_flag=True, help="Every run.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@data_option
def prune(
    named: Sequence[str], older_than: int | None, everything: bool, yes: bool, folder: Folder
) -> None:
    """Delete runs and their simulated games. A played session is never touched."""
    from takeback.analytics.db import pruning, store

    if not named and older_than is None and not everything:
        raise Refused("Name the runs to prune, or give --older-than DAYS or --all.")
    past, warnings = archive.past_runs(folder)
    shared.warn(warnings)
    chosen = {run.run_id: run for run in (runs.get(folder, name, past) for name in named)}
    if everything or older_than is not None:
        cut = now() - timedelta(days=older_than or 0)
        chosen |= {run.run_id: run for run in past if run.started_at <= cut}
    if not chosen:
        return shared.say("There is no such run.")
    _print_runs(list(chosen.values()))
    if not yes:
        click.echo(
            f"Delete {plural(len(chosen), 'run')} and their games? [y/N] ", nl=False, err=True
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Refused("Nothing was deleted. To prune without being asked, give --yes.")
    games = pruning.prune(folder, list(chosen))
    shared.warn(store.sync_or_warn(folder))
    return shared.say(
        f"Deleted {plural(len(chosen), 'run')} and {plural(games, 'simulated game')}."
    )
