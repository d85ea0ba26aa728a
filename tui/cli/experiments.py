"""The lab's commands."""

import sys
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from takeback.analytics.db import runs
from takeback.analytics.db.runs import Run
from takeback.analytics.experiments.ranges import read_ranges
from takeback.analytics.simulation.jobs import MAX_GAMES, Job
from takeback.analytics.simulation.lab import Lab
from takeback.core.contract.game import Game
from takeback.core.contract.options import changed, values_of
from takeback.core.engine import luck
from takeback.core.loading.rule_sets import choose_rules, read_spec
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import now
from takeback.tui.cli import shared
from takeback.tui.cli.progress import present, running, worker_options
from takeback.tui.cli.shared import data_option, examples, json_option

GAMES = click.IntRange(1, MAX_GAMES)
vary_option = click.option(
    "--vary",
    multiple=True,
    metavar="KEY=RANGE",
    help="An option and its values: 1..5, 0..100:10 or a,b. Bare, its whole range.",
)
metric_option = click.option("--metric", metavar="NAME", help="The metric to speak of first.")


def experiment(games: int, each: str) -> Callable[[Callable[..., Run]], Callable[..., None]]:
    """Give a command the options that describe bot games; it gets a lab and their job."""

    def decorate(work: Callable[..., Run]) -> Callable[..., None]:
        @shared.game_argument()
        @click.option(
            "-n",
            "--games",
            type=GAMES,
            default=games,
            metavar="N",
            help=f"Games {each}. [default: {games}]",
        )
        @shared.players_option
        @click.option("--bots", metavar="B[,B…]", help="One bot for every seat, or one each.")
        @click.option(
            "--seed", type=shared.SEED, metavar="S", help="The same seed, the same games."
        )
        @click.option(
            "--max-rounds",
            type=click.IntRange(1, 1_000_000),
            metavar="R",
            help="Cut a game off here.",
        )
        @click.option(
            "--rotate/--no-rotate", default=True, help="Whether differing bots change seats."
        )
        @shared.rule_options
        @worker_options
        @json_option
        @data_option
        @wraps(work)
        def command(game: Game, folder: Folder, as_json: bool, **given: Any) -> None:
            take = given.pop
            rules = choose_rules(game, take("preset"), take("rule_file"), take("sets"))
            seed = luck.new_seed() if (asked := take("seed")) is None else asked
            bots = shared.split(take("bots"))
            job = Job.of(
                game, rules, take("players"), bots, seed, take("max_rounds"), take("rotate")
            )
            with running(folder, take("jobs"), take("cluster"), seed) as lab:
                run = work(lab, job, **given)
            present(run, as_json)

        return command

    return decorate


@click.command(epilog=examples("simulate pig -n 10000", "simulate pig --bots search:200,random"))
@experiment(1000, "to play")
@click.option("--store/--no-store", default=True, help="Whether the games go into the database.")
def simulate(lab: Lab, job: Job, games: int, store: bool) -> Run:
    """Have bots play many games, and sum them up."""
    from takeback.analytics.experiments.simulate import simulate

    return simulate(lab, job, games, store)


@click.command(
    epilog=examples(
        "compare pig --a head_start=0 --b head_start=5",
        "compare pig --a old.toml --b new.toml --blame",
    )
)
@experiment(1000, "for each side")
@click.option("--a", default="", metavar="SPEC", help="A preset, a rule file or key=value,…")
@click.option("--b", default="", metavar="SPEC", help="The rule set to compare with it.")
@click.option("--bots-b", metavar="B[,B…]", help="Other bots for side B, such as random:no-KIND.")
@click.option("--blame", is_flag=True, help="Also switch each differing option alone.")
@metric_option
def compare(
    lab: Lab,
    job: Job,
    games: int,
    a: str,
    b: str,
    bots_b: str | None,
    blame: bool,
    metric: str | None,
) -> Run:
    """Play two rule sets on the same seeds, and say what changed."""
    from takeback.analytics.experiments.compare import compare

    if not (a or b or bots_b):
        raise Refused("Say what to compare: --a SPEC and --b SPEC.")
    game = job.load()
    base, sets = changed(game.rules(), job.rules), click.get_current_context().params["sets"]
    first, second = (replace(job, rules=values_of(read_spec(game, s, base, sets))) for s in (a, b))
    if bots_b:
        second = replace(second, bots=Job.of(game, base, len(job.bots), shared.split(bots_b)).bots)
    return compare(lab, first, second, games, blame, metric)


@click.command(
    epilog=examples(
        "sweep pig --vary head_start=0..10:2 --metric win:seat-1",
        "sweep pig --vary head_start=0..8:4 --vary target=50,100",
    )
)
@experiment(300, "for each point")
@vary_option
@metric_option
def sweep(lab: Lab, job: Job, games: int, vary: Sequence[str], metric: str | None) -> Run:
    """Run one or two options over ranges, as a curve or a heat map."""
    from takeback.analytics.experiments.sweep import sweep

    return sweep(lab, job, read_ranges(job.load(), vary), games, metric)


@click.command(
    epilog=examples(
        'tune pig --vary head_start=0..10 --goal "seat 1 wins 48 to 52%" -o fair.toml',
        'tune pig --vary target=20..200:10 --goal "median 10 rounds"',
    )
)
@experiment(500, "for each trial")
@vary_option
@click.option(
    "--goal", "goals", multiple=True, required=True, metavar="TEXT", help="What to aim for."
)
@click.option("--trials", type=click.IntRange(1, 10_000), default=30, help="Rule sets to try.")
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="FILE",
    help="The rule file to write. [default: in the data folder]",
)
def tune(
    lab: Lab,
    job: Job,
    games: int,
    vary: Sequence[str],
    goals: Sequence[str],
    trials: int,
    output: Path | None,
) -> Run:
    """Search options toward a goal, confirm the best, and write it as a rule file."""
    from takeback.analytics.experiments.tune import Goal, tune

    output = output or lab.folder.path / f"tuned-{lab.run_id}.toml"
    ranges = read_ranges(job.load(), vary)
    return tune(lab, job, ranges, list(map(Goal.read, goals)), games, trials, output)


@click.command(epilog=examples("expect intentions.toml", "expect intentions.toml -n 5000 --json"))
@click.argument("file")
@click.option(
    "-n", "--games", type=GAMES, metavar="N", help="Games for each, whatever the file says."
)
@worker_options
@json_option
@data_option
def expect(
    file: str,
    games: int | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
    folder: Folder,
) -> None:
    """Test a file of intentions, or by a game's id its designer's claims.

    Exits 0 if all hold, 1 if any fails, and else 3 if any is unclear.
    """
    from takeback.analytics.experiments.expect import FAILS, UNCLEAR, expect
    from takeback.analytics.experiments.expectations import claims_file, read_expectations

    with running(folder, jobs, cluster) as lab:
        run = expect(lab, read_expectations(claims_file(file), games), file)
    present(run, as_json, 1 if run.data[FAILS] else 3 if run.data[UNCLEAR] else 0)


@click.command("runs", epilog=examples("runs", "runs run-1a2b3c4d"))
@click.argument("run", required=False)
@json_option
@data_option
def list_runs(run: str | None, as_json: bool, folder: Folder) -> None:
    """List past simulations and experiments, or show one again."""
    if run:
        found = runs.get(folder, run)
        return shared.print_json(found.data) if as_json else shared.print_document(found.document)
    past = runs.past(folder)
    if as_json:
        fields = ("run_id", "kind", "game", "started_at", "games", "stored", "command")
        return shared.print_json([{name: getattr(each, name) for name in fields} for each in past])
    return _print_runs(past) if past else shared.say("There are no runs yet.")


def _print_runs(listed: Sequence[Run]) -> None:
    from takeback.tui.drawing.documents import table

    rows = [
        [
            run.run_id,
            f"{run.started_at.astimezone():%Y-%m-%d %H:%M}",
            f"{run.stored:,}",
            run.command,
        ]
        for run in listed
    ]
    shared.print_rich(table(["run", "started", "stored", "command"], rows), wide=True)


@click.command(epilog=examples("prune run-1a2b3c4d", "prune --older-than 30", "prune --all --yes"))
@click.argument("named", nargs=-1, metavar="[RUN]...")
@click.option(
    "--older-than", type=click.IntRange(0, 100_000), metavar="DAYS", help="Every run this old."
)
@click.option("--all", "everything", is_flag=True, help="Every run.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@data_option
def prune(
    named: Sequence[str], older_than: int | None, everything: bool, yes: bool, folder: Folder
) -> None:
    """Delete runs and their simulated games. A played session is never touched."""
    from takeback.analytics.db import store

    if not named and older_than is None and not everything:
        raise Refused("Name the runs to prune, or give --older-than DAYS or --all.")
    chosen = {run.run_id: run for run in (runs.get(folder, name) for name in named)}
    if everything or older_than is not None:
        cut = now() - timedelta(days=older_than or 0)
        chosen |= {run.run_id: run for run in runs.past(folder) if run.started_at <= cut}
    if not chosen:
        return shared.say("There is no such run.")
    _print_runs(list(chosen.values()))
    if not yes:
        click.echo(
            f"Delete {plural(len(chosen), 'run')} and their games? [y/N] ", nl=False, err=True
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Refused("Nothing was deleted. To prune without being asked, give --yes.")
    games = store.prune(folder, list(chosen))
    return shared.say(
        f"Deleted {plural(len(chosen), 'run')} and {plural(games, 'simulated game')}."
    )
