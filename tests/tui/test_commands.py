import json
import os
import subprocess
import sys

import pytest

from running import COMMAND, Terminal, refusal, takeback
from sitting import ALL, play_on, sit

COMMANDS = """games play open sessions export import sql simulate compare sweep tune expect train runs prune
              review retest report new check""".split()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_examples_and_takes_data(command):
    said = takeback(command, "--help").out
    assert f"  takeback {command}" in said.partition("Examples:")[2]
    assert "--data" in said
    assert command in takeback("--help").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("simulat pig", "Did you mean 'simulate'"),
        ("play dark-wintr", "Did you mean 'dark-winter'"),
        ("play nowhere.py", "no game at nowhere.py"),
        ("play dark-winter --preset finall", "Did you mean 'final'"),
        ("play dark-winter --set repair_wood", "key=value"),
        ("play dark-winter --players 9", "1 to 4"),
        ("play pig --seats Ann,bot:rando", "Did you mean 'random'"),
        ("play pig --seed -5", "--seed"),
        ("play pig --sead 5", "--seed"),
        ("play pig --watch", "needs a file"),
        ("play pig", "no terminal"),
        ("", "no terminal"),
        ("sql", "no terminal"),
        ("simulate pig -n 0", "-n"),
        ("simulate pig --rules absent.toml", "absent.toml"),
        ("simulate pig --bots random,random,random --players 2", "3 bots"),
        ("compare pig", "what to compare"),
        ("compare dark-winter --a final --b prototype-9", "Did you mean"),
        ("open", "No session has been played"),
        ("open abc", "no session 'abc'"),
        ("open absent.jsonl", "absent.jsonl"),
        ("import .", "not a file"),
        ("report -o x.pdf", ".html or .md"),
        ("runs run-0", "no run"),
        ("new a:b", "cannot name a game"),
        ("sql SELEC", "SELEC"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(folder, arguments, said):
    assert said in refusal(*arguments.split())
    assert folder.journal_files() == []


@pytest.mark.parametrize("game", ALL)
def test_games_tells_of_each_however_its_name_is_typed(game):
    facts = takeback("games", game.upper().replace("-", " "), "--json").json
    assert facts["id"] == game
    assert {"random", "search"} <= set(facts["bots"])
    assert all(option["help"] for option in facts["options"])
    assert facts["title"] in takeback("games", game).out
    assert game in takeback("games").out


def test_sessions_lists_the_latest_first(folder):
    ids = [play_on(sit(folder, game), 2).id for game in ("pig", "tic-tac-toe")]
    assert [each["session_id"] for each in takeback("sessions", "--json").json] == ids[::-1]
    assert ids[1] not in takeback("sessions", "--game", "Pig").out


def test_version_and_completion():
    assert takeback("--version").out.startswith("takeback 0.")
    assert "complete " in takeback("completion", "bash").out
    asking = {
        "_TAKEBACK_COMPLETE": "bash_complete",
        "COMP_WORDS": "takeback play tic",
        "COMP_CWORD": "2",
    }
    assert subprocess.check_output(COMMAND, env=os.environ | asking, text=True).split() == [
        "plain,tic-tac-toe"
    ]


def test_a_pipe_gets_plain_text_and_may_close_early():
    with subprocess.Popen(
        [*COMMAND, "sql", "FROM range(300000)"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert run.stdout.readline().strip() == b"range"
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)
    out = subprocess.check_output(
        [*COMMAND, "simulate", "pig", "-n", "5"],
        env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"},
    )
    assert b"\x1b" not in out
    assert "█" in out.decode()


def test_start_up_imports_nothing_heavy():
    code = (
        "import json, sys; from pathlib import Path; import takeback.tui.cli.sessions, takeback.tui.app\n"
        "import takeback.tui.screens.home, takeback.tui.table.screen; print(json.dumps(list(sys.modules)))"
    )
    loaded = set(json.loads(subprocess.check_output([sys.executable, "-c", code])))
    assert not loaded & {
        "duckdb",
        "scipy",
        "numpy",
        "matplotlib",
        "optuna",
        "plotext",
        "distributed",
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_quitting_does_not_wait_for_a_bot_that_thinks():
    with Terminal(
        "play", "pig", "--seats", "bot:search:1000000", "--set", "target=1000", "--seed", 1
    ) as terminal:
        terminal.expect("a pot of")
        terminal.type("q")
        assert terminal.finish() == 0
