"""A designer's own game: loading, trusting, changing and losing it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from running import COMMAND, drive, refusal, takeback
from sitting import COUNTER, ROOT, events, moves, play_on, rows, sit, write_game
from takeback.analytics.db import archive
from takeback.core import Refused
from takeback.core.contract.prompts import TABLE
from takeback.core.loading import library, trust
from takeback.core.session import narration, opening
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import Sources

ADD = "return state + event.n"


def test_new_writes_a_game_that_checks_plays_and_simulates(folder):
    takeback("new", "Sky Race")
    assert "exists already" in refusal("new", "Sky Race")
    assert "no fault found" in takeback("check", "Sky-Race.py", "-n", 12).out
    assert takeback("simulate", "Sky-Race.py", "-n", 20, "--json").json["endings"] == {
        "finished": 20
    }

    async def script(app):
        await app.press("1")
        assert "Ann · Walk." in app.text
        assert "spaces" in app.text

    drive(folder, script, sit(folder, "Sky-Race.py", ["Ann", "bot:gambler"]))


def test_a_folder_is_a_game_too():
    Path("mine").mkdir()
    write_game(name="mine/rules")
    Path("mine/__init__.py").write_text("from .rules import players, prompt, reduce, setup")
    assert takeback("simulate", "mine", "-n", 3, "--set", "goal=2", "--json").json["endings"] == {
        "done": 3
    }


def test_an_installed_package_offers_games_through_an_entry_point(monkeypatch, tmp_path):
    write_game(name="their_game")
    info = Path("theirs-1.0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[takeback.games]\ncount-up = their_game\nbroken = nowhere\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    listed = subprocess.run(
        [*COMMAND, "games", "--json"], capture_output=True, check=True, text=True
    )
    kinds = {game["id"]: game["kind"] for game in json.loads(listed.stdout)}
    assert (kinds["count-up"], kinds["pig"], kinds["mad"]) == ("installed", "example", "game")
    assert "broken does not load" in listed.stderr


@pytest.mark.parametrize(
    ("swap", "said"),
    [
        (("def reduce(", "def fold("), "has no reduce()"),
        (("def reduce(", "def reduce(("), "line 22: SyntaxError"),
        (("players = 1", "players = undefined"), "line 5, in <module>: NameError"),
        (("n: int", "n = 0"), "`n: int = 0`"),
        (("9)] = 2", "9)] = 20"), "most goes from 1 to 9"),
        (("n: int", "n: list[int]"), "make it a tuple"),
        (("players = 1", "def view(rules, state, seat): pass"), "needs all of"),
    ],
)
def test_a_game_that_cannot_load_says_where_and_why(swap, said):
    assert said in refusal("games", write_game(a=swap))


def test_a_crash_in_a_simulation_is_one_counted_game_with_its_seed(folder):
    game = write_game(a=(ADD, "print('noise'); return state + event.n + 0 // (state - 3)"))
    found = subprocess.run(
        [*COMMAND, "simulate", game, "-n", "40", "--json"], capture_output=True, check=True
    )
    run = json.loads(found.stdout)
    assert run["endings"]["crashed"] + run["endings"]["done"] == 40
    assert "line 23" in run["crashes"][0]["error"]
    crashed = rows(
        folder,
        "SELECT seed, session_id FROM sessions NATURAL JOIN results WHERE ending = 'crashed'",
    )
    opened = archive.open_session(folder, dict(crashed)[run["crashes"][0]["seed"]])
    assert opened.position.state == 3


def test_an_error_at_the_table_shows_its_line_and_a_reload_goes_on(folder):
    game = write_game(a=(ADD, "return state + 2 // (event.n - 1)"))
    session = sit(folder, game, ["Ann"])

    async def script(app):
        await app.press("2", "1")
        assert "line 23" in " ".join(app.text.replace("│", "").split()).replace("line  ", "line ")
        assert "ZeroDivisionError" in app.text
        write_game()
        await app.press("r", "1")
        assert "total=3" in app.text
        assert app.session.id == session.id

    drive(folder, script, session)
    assert rows(folder, "SELECT count(*) FROM events") == [(2,)]


def test_watch_goes_on_in_a_new_session_from_where_the_log_no_longer_holds(folder):
    game, rules = write_game(), Path("rules.toml")
    rules.write_text("goal = 9")
    session = sit(folder, game, ["Ann"], goal=9)

    async def script(app):
        await app.press("1", "2", "1")
        whole = folder.journal(session.id).read_bytes()
        rules.write_text("goal = 9\nmost = 1")
        await app.until(lambda: "event 2" in app.toasts)
        assert "not one of the moves" in app.toasts
        await app.press("1")
        assert "total=2" in app.text
        assert folder.journal(session.id).read_bytes() == whole

    drive(folder, script, LiveGame(session, Sources(True, None, rules, (), True)))
    assert rows(folder, "SELECT origin, rules->>'most' FROM sessions ORDER BY 2") == [
        (session.id, "1"),
        (None, "2"),
    ]


def test_a_log_never_runs_the_code_that_it_names(folder, monkeypatch):
    game = write_game(COUNTER + "\n    open('ran', 'w').close()\n")
    session = play_on(sit(folder, game, ["Ann"]))
    takeback("export", session.id, "-o", "sent.jsonl")
    Path("ran").unlink()
    monkeypatch.setattr(trust, "_given", [])
    shutil.rmtree(trust.settings_folder())

    there = ["--data", "theirs"]
    takeback("import", "sent.jsonl", *there)
    takeback("report", "latest", "-o", "r.md", *there)
    takeback("report", "counter", "-o", "r.md", *there)
    assert "--game" in refusal("review", *there)
    assert "--game" in refusal("retest", *there)
    opened = archive.open_session(type(folder)(Path("theirs")), "sent.jsonl")
    assert narration.sentence(opened, opened.cursor.line[1], TABLE).startswith("Ann · add: n ")
    assert opened.node.step == session.node.step
    with pytest.raises(Refused, match="Only the log"):
        opened.fresh_luck()

    async def script(app):
        await app.press("[", "t", "escape", "l", "escape", "r", "w", "ctrl+r", "?")

    drive(opened.storage.folder, script, opened)
    assert not Path("ran").exists()
    takeback("review", "--game", game, *there)
    assert Path("ran").exists()


def test_a_log_whose_version_is_lost_opens_as_far_as_it_can_and_stays_whole_in_sql(folder):
    session = sit(folder, write_game(), ["Ann"])
    for index in (0, 0, 1):
        session.play(moves(session)[index])
    session.close()
    write_game(a=("rules.most + 1", "2"))
    shutil.rmtree(folder.versions)
    opened = archive.open_session(folder, session.id)
    assert (opened.position.state, len(events(opened))) == (2, 2)
    assert "event 3, line 4 of the journal" in opened.notices[0]
    assert rows(folder, "SELECT count(*) FROM events") == [(3,)]


def test_an_option_added_later_behaves_as_before_in_older_logs(folder):
    session = play_on(sit(folder, write_game(), ["Ann"]), 1)
    added = 'bonus: Annotated[int, Option("Extra", 0, 9, older=0)] = 3\n    most:'
    shutil.rmtree(folder.versions)
    write_game(a=("most:", added), b=(ADD, ADD + " + rules.bonus"))
    assert archive.open_to_read(folder, session.id).position.state == session.position.state


def test_a_released_log_still_folds_after_a_rule_is_corrected(folder, monkeypatch):
    session = play_on(sit(folder))
    pig = library.load("pig")
    original = pig.prompt
    monkeypatch.setattr(pig, "version", 2)
    monkeypatch.setattr(
        pig,
        "prompt",
        lambda rules, state: original(
            rules, type(state)(state.banked, 0, state.seat, 1, state.rolling)
        ),
    )
    opened = opening.open_tree(folder, session.tree)
    assert opened.position.state == session.position.state
    assert "corrected" in opened.notices[0]


def test_two_games_of_one_name_do_not_clash():
    Path("other").mkdir()
    first, second = write_game(), write_game(name="other/counter", a=("return 0", "return 4"))
    assert [library.load(str(path)).setup(None, 1) for path in (first, second)] == [0, 4]


def test_a_type_checker_holds_a_games_hooks_to_one_state(monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(ROOT / ".typing"))
    source = (ROOT / "core/examples/pig.py").read_text("utf-8")
    game = write_game(
        source,
        a=(
            "def round_of(rules: PigRules, state: State)",
            "def round_of(rules: PigRules, state: int)",
        ),
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", game]
    assert '"Hooks"' in subprocess.run(command, capture_output=True, text=True).stdout


def test_a_game_can_give_its_functions_as_hooks():
    game = write_game(
        a=(
            "def panels",
            "hooks = Hooks(setup, prompt, reduce)\ndel setup, prompt, reduce\ndef panels",
        )
    )
    assert takeback("simulate", game, "-n", 2, "--json").json["endings"] == {"done": 2}
