"""Output into a pipe whose reader has gone, as Windows reports it."""

import subprocess

import pytest

from running import python

FAILING_OUTPUT = """
import errno, io, os, sys
from takeback.tui import cli

class Output(io.FileIO):
    def write(self, data):
        if data and not os.path.samestat(os.fstat(1), os.stat(os.devnull)):
            raise OSError(errno.EINVAL, "Invalid argument", *named)
        return len(data)

_, system, name, *sys.argv[1:] = sys.argv
named, cli._ON_WINDOWS = [name] * bool(name), system == "windows"
sys.stdout = io.TextIOWrapper(Output(1, "w", closefd=False))
cli.main()
"""


@pytest.mark.parametrize(
    ("system", "name", "command", "is_quiet"),
    [
        ("windows", "", "games", True),
        ("windows", "", "--help", True),
        ("windows", "what?.txt", "games", False),
        ("linux", "", "games", False),
    ],
)
def test_only_a_closed_pipe_ends_a_command_quietly(system, name, command, is_quiet):
    process = python(FAILING_OUTPUT, system, name, command, stderr=subprocess.PIPE)
    said = process.communicate()[1]
    if is_quiet:
        assert (process.returncode, said) == (0, "")
    else:
        assert process.returncode == 2
        assert "Invalid argument" in said
