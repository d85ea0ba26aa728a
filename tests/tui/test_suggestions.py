"""A command that Takeback suggests works when it is pasted."""

import io
import re
import shlex
import sys
from pathlib import Path
from unittest import mock

import pytest

from running import drive, refusal, takeback
from sitting import write_game
from takeback.tui.screens.lab import LabScreen

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="reads commands as a POSIX shell")

GAME = "My Games, and other things with a name that is too long for one line of a terminal/g"
DATA = "Ann's data"


def pasted(said):
    """The arguments of each command, taken from its line alone."""
    found = [shlex.split(line)[1:] for line in re.findall(r"takeback .*", said)]
    assert found
    return found


def works(arguments):
    """One that opens a full screen has done all else by the time that it misses the terminal."""
    if arguments[0] in ("open", "play"):
        assert "no terminal" in refusal(*arguments)
    else:
        quick = {"balance": ["--minutes", 0.01, "--bots", "random"], "runs": []}
        takeback(*arguments, *quick.get(arguments[0], ["-n", 1]))


@pytest.mark.parametrize(
    "command",
    [
        ["simulate", GAME, "-n", 2, "--set", "cards.Thug.cost=7"],
        ["compare", GAME, "--b", "cards.Thug.cost=7", "-n", 2],
        ["tune", GAME, "--vary", "cards.Thug.cost=7", "--goal", "9 rounds", "-n", 1],
        ["expect", "claims.toml"],
        ["new", "Other Games/g"],
        ["sessions"],
        ["runs", "run-none"],
    ],
    ids=lambda command: command[0],
)
def test_it_is_whole_and_names_the_game_and_the_data_folder(command):
    takeback("new", GAME, "--from", "deck-builder")
    Path("claims.toml").write_text(
        f'game = "{GAME}"\ngames = 2\n[[expect]]\nmeasure = "rounds"\nabove = 0'
    )
    result = takeback("--data", DATA, *command, code=None)
    for arguments in pasted(result.out + result.err):
        assert arguments[-2:] == ["--data", str(Path(DATA).absolute())]
        works(arguments)


def test_the_usual_data_folder_goes_without_saying():
    assert pasted(takeback("sessions").out) == [["runs"]]


def test_past_runs_are_listed_and_written_up_with_whole_commands():
    takeback("new", GAME)
    command = ["simulate", f"{GAME}.py", "-n", "1", "--seed", "1", "--json"]
    run = takeback(*command).json["run_id"]
    command += ["--as-in", run]
    with mock.patch("io.TextIOWrapper", Tty):
        assert pasted(takeback("runs").out) == [command]
    takeback("report", run, "-o", "run.md")
    assert pasted(Path("run.md").read_text("utf-8"))[-1] == command


class Tty(io.TextIOWrapper):
    def isatty(self):
        return True


def test_the_lab_screen_copies_a_command_whole(folder):
    run = takeback("simulate", write_game(), "-n", 1, "--json").json["run_id"]

    async def script(app):
        await app.press("c", "enter")
        return app.app.clipboard

    assert drive(folder, script, LabScreen) == f"takeback open {run}-1"
