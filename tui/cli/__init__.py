"""The `takeback` command. Each group of commands is imported only when one of it is asked for."""

import errno
import importlib
import os
import sys
from pathlib import Path
from typing import Any

import click

from takeback.core.text.printable import printable
from takeback.core.text.spelling import match
from takeback.events.errors import Refused
from takeback.tui.cli.shared import data_folder, examples, launch

_MODULES = {
    "sessions": ("games", "play", "open", "sessions", "export", "import"),
    "hosting": ("host", "join"),
    "printing": ("print",),
    "sql": ("sql",),
    "experiments": (
        "simulate",
        "compare",
        "sweep",
        "tune",
        "expect",
        "train",
        "balance",
        "matchups",
        "tournament",
    ),
    "runs": ("runs", "prune"),
    "playtest": ("review", "retest", "report"),
    "own_games": ("new", "check", "completion"),
    "sheets": ("sheet",),
    "versions": ("versions",),
}
_HOMES = {command: module for module, commands in _MODULES.items() for command in commands}
_ON_WINDOWS = sys.platform == "win32"


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad file name, but names no file."""
    is_unnamed = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (
        _ON_WINDOWS and is_unnamed and not sys.stdout.isatty()
    )


def _stop_writing() -> None:
    """Whoever was reading has seen enough. Python would complain again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_HOMES)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OSError as error:
            if not _is_closed_pipe(error):
                raise
            _stop_writing()  # Click would make it exit code 1.
            return 0

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in _HOMES:
            return None
        name = match(cmd_name, _HOMES, "command")
        module = importlib.import_module(f"{__name__}.{_HOMES[name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == name)


@click.group(
    "takeback",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples("", "play pig --seats Ann,bot:random", "simulate pig -n 1000", "sql"),
)
@click.version_option(package_name="takeback", prog_name="takeback", message="%(prog)s %(version)s")
@click.option("--data", type=Path, metavar="DIR", help="The data folder, here or after a command.")
@click.pass_context
def takeback(context: click.Context, data: Path | None) -> None:
    """A playtest bench for tabletop games. With no command, the home screen."""
    context.obj = data
    if context.invoked_subcommand is None:
        launch(data_folder(None))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(
                errors="backslashreplace", **{} if stream.isatty() else {"encoding": "utf-8"}
            )
    try:
        code = takeback.main(prog_name="takeback", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        click.echo(f"takeback: {printable(error.format_message())}", err=True)
        code = 2
    except Refused as error:
        click.echo(f"takeback: {printable(error, lines=True)}", err=True)
        code = 2
    except (click.Abort, KeyboardInterrupt):
        code = 130
    except OSError as error:
        if _is_closed_pipe(error):
            _stop_writing()
            code = 0
        else:
            click.echo(f"takeback: {printable(error)}", err=True)
            code = 2
    sys.exit(code)
