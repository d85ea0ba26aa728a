"""Commands for what a playtest teaches."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from takeback.analytics.db import archive, runs
from takeback.analytics.db.played import Played, Whose, counted, played
from takeback.analytics.documents.document import Document, Paragraph
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.loading.rule_sets import choose_rules
from takeback.core.session import narration
from takeback.core.text.spelling import normalised
from takeback.core.versions import lookup
from takeback.core.versions.history import history
from takeback.core.versions.records import Versions
from takeback.events import inputs
from takeback.events.collector import uncollected
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.tree import Tree
from takeback.tui.cli import shared
from takeback.tui.cli.progress import present, running, worker_options
from takeback.tui.cli.shared import data_option, examples, json_option, own_game_option

bot_option = click.option(
    "--bot", metavar="NAME", help="The bot that judges. [default: the game's own]"
)


@click.command(epilog=examples("review latest", "review 3fa2 --line 2 --playouts 200"))
@click.argument("session", required=False)
@click.option("--line", type=click.IntRange(1), metavar="N", help="Another line than the main one.")
@click.option("--playouts", type=click.IntRange(2, 100_000), default=60, help="For each point.")
@bot_option
@own_game_option
@worker_options
@json_option
@data_option
def review(
    jobs: int | None,
    cluster: str | None,
    session: str | None,
    line: int | None,
    playouts: int,
    bot: str | None,
    game: Game | None,
    as_json: bool,
    folder: Folder,
) -> None:
    """Chart each seat's prospects through a session, and name its turning points."""
    from takeback.analytics.playtest.prospects import Evaluator, Interrupted
    from takeback.analytics.playtest.review import Review

    with running(folder, jobs, cluster) as lab:
        opened = archive.open_to_read(folder, session, game)
        tree = opened.tree
        if line and line > len(tree.lines):
            raise Refused(f"There is no line {line}: the session has {len(tree.lines)}.")
        tip = tree.lines[line - 1].tip if line else tree.main
        done = Review(opened, tip, Evaluator(opened.game, len(tree.seats), bot), playouts, lab)
        with suppress(Interrupted):
            for number, _ in enumerate(done.run(), 1):
                lab.report(number, done.stages)
    shared.warn([*opened.notices, *lab.warnings])
    if lab.stop.is_set():
        raise click.Abort
    if as_json:
        return shared.print_json(done.data())
    recorded = opened.recorded.lines[line - 1].tip if line else opened.recorded.main
    result = narration.line_result(opened, recorded if recorded.ended else tip)
    lead = Paragraph(f"{tip.line.title}: {result}.", "lead")
    title = f"{opened.game.title}: review of {tree.title or opened.id}"
    return shared.print_document(Document(title, [lead, *done.blocks()]))


@click.command(
    epilog=examples(
        "retest latest --set target=50", "retest my_game.py", "retest pig --rules new.toml"
    )
)
@click.argument("targets", nargs=-1, metavar="[SESSION or GAME]...")
@click.option(
    "-n",
    "--games",
    type=click.IntRange(1, 1_000_000),
    default=200,
    metavar="N",
    help="How often bots finish each.",
)
@shared.rule_options
@bot_option
@own_game_option
@shared.as_in_option
@json_option
@data_option
def retest(
    targets: Sequence[str],
    games: int,
    preset: str | None,
    rule_file: Path | None,
    sets: Sequence[str],
    bot: str | None,
    game: Game | None,
    as_json: bool,
    folder: Folder,
) -> None:
    """Play recorded sessions again on today's game, or under other rules.

    A game stands for all its played sessions. Without --preset, each keeps what was set for it.
    """
    from takeback.analytics.playtest.retest import retest

    shared.note_inputs(click.get_current_context())
    trees: list[Tree] = []
    for target in targets or [archive.LATEST]:
        named = _named_game(target)
        game = named or game
        trees += counted(_played(folder, Whose.of(named))) if named else [_one_tree(folder, target)]
    if not trees:
        raise Refused("That game has had no playtest yet, so there is nothing to retest.")
    if len({tree.header.game for tree in trees}) > 1 and len(targets) > 1:
        raise Refused("These sessions are of different games. Retest one game at a time.")
    with running(folder) as lab:
        tested = game or lookup.load_today(folder, trees[0])

        def rules_for(own: Rules) -> Rules:
            return choose_rules(tested, preset, rule_file, sets, base=own)

        rules_for(tested.preset())
        run = lab.finish(retest(lab, tested, trees, rules_for, games, bot))
    present(run, as_json)


@click.command(
    epilog=examples(
        "report latest -o evening.html",
        "report pig -o history.html",
        "report run-1a2b3c4d -o result.md",
    )
)
@click.argument("target", required=False, metavar="[SESSION, GAME or RUN]")
@click.option(
    "-o", "--output", type=Path, required=True, metavar="FILE", help="An .html or .md file."
)
@click.option(
    "--playouts",
    type=click.IntRange(0, 100_000),
    default=60,
    help="For each point of the review; 0 for none.",
)
@click.option(
    "-n",
    "--games",
    type=click.IntRange(0, 100_000),
    default=200,
    metavar="N",
    help="Bot games to set beside the people's.",
)
@bot_option
@own_game_option
@worker_options
@data_option
def report(
    jobs: int | None,
    cluster: str | None,
    target: str | None,
    output: Path,
    playouts: int,
    games: int,
    bot: str | None,
    game: Game | None,
    folder: Folder,
) -> None:
    """Write up a session (the latest by default), a run, or a whole game for a publisher."""
    from takeback.analytics.db import exporting
    from takeback.analytics.documents import pages
    from takeback.analytics.reports.dossier import game_report
    from takeback.analytics.reports.playtests import playtests_of
    from takeback.analytics.reports.report import history_report, session_report

    write = pages.writer_for(output)
    exporting.check_output(folder, output)
    target = target or archive.LATEST
    run = runs.find(folder, target) if target.lower().startswith("run-") else None
    identity = lookup.stored_identity(folder, target) or normalised(target)
    with running(folder, jobs, cluster) as lab:
        if run:
            document = run.with_command()
        elif named := _reported_game(folder, target):
            playtests = playtests_of(folder, _played(folder, Whose.of(named)), named)
            document = game_report(lab, named, playtests, games, bot)
        elif sessions := _played(folder, Whose(identity, identity)):
            playtests = playtests_of(folder, sessions, game)
            document = history_report(lab, identity, playtests, games, bot)
        else:
            session = archive.open_to_read(folder, target, game)
            shared.warn(session.notices)
            document = session_report(lab, session, playouts, games, bot)
    if lab.stop.is_set():
        raise click.Abort
    shared.warn(lab.warnings)
    exporting.write_output(folder, output, write(document).encode())
    shared.say(f"The report is in {output}.")


def _named_game(target: str) -> Game | None:
    return shared.load_game(target) if shared.names_a_game(target) else None


def _reported_game(folder: Folder, target: str) -> Game | None:
    """A game that is gone, or that does not load today, is reported as its last version."""
    identity = lookup.stored_identity(folder, target)
    if identity is None:
        return _named_game(target)
    with suppress(Refused):
        last = history(Versions(folder), identity)[-1]
        return shared.whose_game(folder, target)[1] or lookup.load_version(
            folder, identity, last.id
        )
    return None


def _played(folder: Folder, whose: Whose) -> list[Played]:
    """The game's played sessions, the oldest first."""
    with uncollected():
        sessions, warnings = played(folder, whose)
        gc.freeze()  # They are kept to the end, and sweeping them would take longer than the work.
    shared.warn(warnings)
    return sessions


def _one_tree(folder: Folder, typed: str) -> Tree:
    meant = inputs.current().sessions
    tree, notices = archive.tree_of(folder, meant.get(typed, typed))
    if typed.lower() == archive.LATEST:
        meant[typed] = tree.header.session_id
    shared.warn(notices)
    return tree
