"""The lab's commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from takeback.analytics.experiments import requests
from takeback.analytics.simulation.jobs import MAX_GAMES
from takeback.events.folder import Folder
from takeback.tui.cli import shared
from takeback.tui.cli.progress import present, running, worker_options
from takeback.tui.cli.shared import data_option, examples, json_option

GAMES = click.IntRange(1, MAX_GAMES)
MOST_UNTIL_SURE = 51_200
MINUTES = click.FloatRange(0.01, 100_000)
max_rounds_option = click.option(
    "--max-rounds", type=click.IntRange(1, 1_000_000), metavar="R", help="Cut a game off here."
)
vary_option = click.option(
    "--vary",
    multiple=True,
    metavar="KEY=RANGE",
    help="An option and its values: 1..5, 0..100:10 or a,b. With no values, its whole range.",
)
all_option = click.option(
    "--all", "everything", is_flag=True, help="Show every figure, and not only the main ones."
)
ladder_option = click.option(
    "--ladder", is_flag=True, help="Repeat it from random play up to the strongest bot."
)
metric_option = click.option("--metric", metavar="NAME", help="The metric to report first.")


timed_game_options = shared.together(
    click.option("--seed", type=shared.SEED, metavar="S", help="The seed of its games."),
    max_rounds_option,
    shared.rule_options,
    shared.as_in_option,
    worker_options,
    json_option,
    data_option,
)
"""For a command that plays for a time, and not a number of games."""


def _count_or_all(context: click.Context, option: click.Parameter, typed: str | None) -> Any:
    if typed is None or typed.casefold() == requests.EVERY_COUNT:
        return typed and requests.EVERY_COUNT
    return click.INT(typed, option, context)


def bot_game_options(games: int, each: str) -> Callable[[Any], Any]:
    """The options that describe bot games."""
    return shared.together(
        shared.game_argument(),
        click.option(
            "-n",
            "--games",
            type=GAMES,
            default=games,
            metavar="N",
            help=f"Games {each}. [default: {games}]",
        ),
        shared.players_option,
        click.option("--bots", metavar="B[,B…]", help="One bot for every seat, or one each."),
        click.option(
            "--seed", type=shared.SEED, metavar="S", help="The same seed gives the same games."
        ),
        max_rounds_option,
        click.option(
            "--rotate/--no-rotate",
            default=True,
            help="Whether different bots take turns in each seat.",
        ),
        shared.rule_options,
        shared.as_in_option,
        worker_options,
        json_option,
        data_option,
    )


def run_experiment(
    kind: type[requests.Experiment],
    folder: Folder,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
    page: Path | None = None,
    **flags: Any,
) -> None:
    if game := flags.pop("game", None):
        flags["target"] = game.reference
    given: dict[str, Any] = {
        name: str(v) if isinstance(v, Path) else v for name, v in flags.items() if v is not None
    }
    experiment = kind(**given)
    if page:
        from takeback.analytics.db import exporting
        from takeback.analytics.documents import pages

        write = pages.writer_for(page)
        exporting.check_output(folder, page)
    with running(
        folder,
        jobs,
        cluster,
        getattr(experiment, "seed", None),
        "Seconds" if hasattr(experiment, "minutes") else "Playing",
    ) as lab:
        result = experiment.run(lab)
        run = lab.finish(result)
    if page:
        exporting.write_output(folder, page, write(run.with_command()).encode())
        shared.warn([f"It is also in {page}."])
    present(run, as_json, 2 if lab.failure else result.exit_code)


@click.command(epilog=examples("simulate pig -n 10000", "simulate pig --bots search:200,random"))
@bot_game_options(1000, "to play")
@click.option("--store/--no-store", default=True, help="Whether the games go into the database.")
@all_option
def simulate(**flags: Any) -> None:
    """Have bots play many games, and sum them up."""
    run_experiment(requests.Simulate, **flags)


@click.command(
    epilog=examples(
        "compare pig --a head_start=0 --b head_start=5",
        "compare pig --a old.toml --b new.toml --blame",
    )
)
@bot_game_options(1000, "for each side")
@click.option("--a", default="", metavar="SPEC", help="A preset, a rule file or key=value,…")
@click.option("--b", default="", metavar="SPEC", help="The rule set to compare with it.")
@click.option("--bots-b", metavar="B[,B…]", help="Other bots for side B, such as random:no-KIND.")
@click.option(
    "--retrain",
    type=MINUTES,
    is_flag=False,
    flag_value=1.0,
    metavar="[MINUTES]",
    help="First train `learned` further on each side's rules, for this long. [default: 1]",
)
@click.option("--blame", is_flag=True, help="Also try each changed option by itself.")
@metric_option
@click.option(
    "--until-sure",
    is_flag=True,
    help=f"Play until the metric's change is clear, or -n is reached. [default then: {MOST_UNTIL_SURE}]",
)
@click.option(
    "--within", metavar="X", help="The same, or until no change as large as X is left possible."
)
@ladder_option
@all_option
def compare(**flags: Any) -> None:
    """Play two rule sets on the same seeds, and say what changed."""
    is_default = (
        click.get_current_context().get_parameter_source("games") is ParameterSource.DEFAULT
    )
    if is_default and (flags["until_sure"] or flags["within"]):
        flags["games"] = MOST_UNTIL_SURE
    run_experiment(requests.Compare, **flags)


@click.command(
    epilog=examples(
        "sweep pig --vary head_start=0..10:2 --metric win:seat-1",
        "sweep pig --vary head_start=0..8:4 --vary target=50,100",
    )
)
@bot_game_options(300, "for each point")
@vary_option
@metric_option
def sweep(**flags: Any) -> None:
    """Run one or two options over ranges, as a curve or a heat map."""
    run_experiment(requests.Sweep, **flags)


@click.command(
    epilog=examples(
        'tune pig --vary head_start=0..10 --goal "seat 1 wins 48 to 52%" -o fair.toml',
        'tune pig --vary target=20..200:10 --goal "median 10 rounds"',
    )
)
@bot_game_options(500, "for each trial")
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
def tune(**flags: Any) -> None:
    """Find the option values that meet a goal, confirm the best, and write it as a rule file."""
    run_experiment(requests.Tune, **flags)


@click.command(epilog=examples("expect intentions.toml", "expect intentions.toml -n 5000 --json"))
@click.argument("file")
@click.option(
    "-n", "--games", type=GAMES, metavar="N", help="Games for each, whatever the file says."
)
@click.option("--bot", metavar="BOT", help="Put this bot in the place of the game's usual one.")
@ladder_option
@shared.as_in_option
@worker_options
@json_option
@data_option
def expect(file: str, **flags: Any) -> None:
    """Test a file of intentions, or by a game's id its designer's claims.

    Exits 0 if all hold, 1 if any fails, and else 3 if any is unclear.
    """
    run_experiment(requests.Expect, target=file, **flags)


@click.command(epilog=examples("train pig --minutes 2", "train my_game.py --players 3 --name trio"))
@shared.game_argument()
@click.option("--minutes", type=MINUTES, default=10.0, metavar="M", help="How long. [default: 10]")
@click.option("--name", metavar="NAME", help="Save it as learned:NAME, beside any others.")
@click.option("--fresh", is_flag=True, help="Start again, instead of going on with the saved bot.")
@shared.players_option
@timed_game_options
def train(**flags: Any) -> None:
    """Have a bot learn a game by playing it, and save it as `learned`.

    Ctrl-C keeps the best bot so far, and the same command goes on from there.
    """
    run_experiment(requests.Train, **flags)


@click.command(
    epilog=examples("balance deck-builder", "balance my_game.py --minutes 2 -o audit.html")
)
@shared.game_argument()
@click.option(
    "--minutes",
    type=MINUTES,
    default=10.0,
    metavar="M",
    help="Run for at most this long. [default: 10]",
)
@click.option("--bots", metavar="B", help="Judge by this bot's play, instead of training one.")
@click.option(
    "-o", "--output", "page", type=Path, metavar="FILE", help="Also write it as .html or .md."
)
@click.option("--only", metavar="NAME", help="Test just this card, faction or seat.")
@all_option
@click.option("--players", callback=_count_or_all, metavar="N", help="The number of seats, or all.")
@timed_game_options
def balance(**flags: Any) -> None:
    """Find what is wrong with a game: seats, cards, strategies, luck and its arc."""
    flags["everything"] |= bool(flags["page"])
    run_experiment(requests.Balance, **flags)


@click.command(epilog=examples("tournament pig --bots random,hold-at-20,search:20 -n 100"))
@bot_game_options(200, "for each line-up")
def tournament(**flags: Any) -> None:
    """Have any number of bots play each other in all seatings, and rate them."""
    run_experiment(requests.Tournament, **flags)


@click.command(
    epilog=examples("matchups card-duel", "matchups worker-placement --players 3 -n 5000")
)
@bot_game_options(2000, "in all")
@click.option(
    "-o", "--output", "page", type=Path, metavar="FILE", help="Also write it as .html or .md."
)
def matchups(**flags: Any) -> None:
    """Play each faction, role or deck against each other, in all seatings."""
    run_experiment(requests.Matchups, **flags)
