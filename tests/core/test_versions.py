"""A game changes between playtests, and each playtest stays what it was."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from designing import COUNTER_BY_FILE, edit, listed, new_game, playtest
from running import refusal, takeback
from sitting import COUNTER, moves, play_on, rows, sit, write_game
from takeback.analytics.db import archive
from takeback.core.table import commands
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import under_today
from takeback.core.versions import lookup

THUG = ("cards.csv", "Thug,3,4", "Thug,3,3")
GOAL = ("__init__.py", 'option(25, "Fame', 'option(75, "Fame')
RENAME = ("__init__.py", "buy", "hire")
HEAT = (
    "__init__.py",
    "    fame = kit.Tokens()",
    "    fame = kit.Tokens()\n    heat = kit.Tokens()",
)
FAME = ("__init__.py", "me.fame += card.fame", "me.fame += 2 * card.fame")
FEW = ["-n", 6, "--seed", 1, "--jobs", 1, "--json"]


def in_words(names, scores):
    return ", ".join(f"{name} {score:g}" for name, score in zip(names[1:], scores, strict=True))


def test_five_edits_leave_six_playtests_that_open_and_compare(folder):
    game, played = new_game(), []
    for change in (None, THUG, FAME, RENAME, HEAT, GOAL):
        edit(game, change)
        played.append(playtest(folder, game, 12))
    found = listed(game)
    assert [each["sessions"] for each in found] == [1] * 6
    assert [each["changes"][0] for each in found[1:]] == [
        "Thug costs 3, not 4.",
        "The method play has changed.",
        "The method buy is now called hire.",
        "In the code, heat is new.",
        "The option goal is 75, not 25.",
    ]
    shutil.rmtree(game)
    for before, version in zip(played, found, strict=True):
        session = archive.open_session(folder, before.id)
        assert (session.notices, len(session.tree.nodes)) == ([], len(before.tree.nodes))
        assert repr(session.position.state) == repr(before.position.state)
        session.step(-1)
        session.play(moves(session)[-1])
        assert (session.id, session.game.version_id) == (before.id, version["id"])
        session.close()
    run = takeback("compare", "g@v6", "--a", "@v1", "--metric", "rounds", *FEW).json
    assert (run["a"]["goal"], run["b"]["goal"]) == (25, 75)


def test_a_report_and_a_review_give_the_result_and_notes_as_they_were(folder):
    game = new_game()
    session = playtest(folder, game, note="Too slow")
    scores = in_words(session.names, session.node.entry.outcome.scores)
    edit(game, FAME)
    for target in ("latest", game):
        takeback("report", target, "-o", "r.md", "--playouts", 0, "-n", 0)
        assert all(text in Path("r.md").read_text() for text in (scores, "Too slow"))
    assert scores in takeback("review", "--playouts", 2, "--jobs", 1).words


def test_a_session_goes_on_under_its_own_version_unless_asked(folder):
    game = new_game()
    first = playtest(folder, game, 6)
    edit(game, GOAL)
    own = under_today(archive.open_session(folder, "latest"), False, "Press it.")
    assert own.position.rules.goal == 25
    assert "The option goal is 75, not 25. Press it." in own.notices[0]
    own.close()

    today = under_today(archive.open_session(folder, "latest"), True, "")
    play_on(today)
    today.close()
    assert max(today.node.entry.outcome.scores) > 25 * 1.5 or today.node.entry.round == 25
    query = "SELECT number, origin, house_ruled FROM sessions NATURAL JOIN versions JOIN results USING (session_id)"
    assert sorted(rows(folder, query)) == [(1, None, False), (2, first.id, True)]
    assert rows(folder, "SELECT session_id FROM distinct_sessions") == [(today.id,)]
    assert rows(folder, "SELECT session_id FROM records WHERE kind = 'reload'") == [(today.id,)]


def test_a_reload_that_changes_nothing_played_stays_one_session_under_the_new_version(folder):
    game = new_game()
    live = LiveGame(session := sit(folder, game))
    edit(game, ("__init__.py", "Who is robbed?", "Whom do you rob?"))
    live.send(live.host, commands.Reload())
    play_on(live.session, 2)
    live.close()
    assert rows(folder, "SELECT session_id, number FROM sessions NATURAL JOIN versions") == [
        (session.id, 2)
    ]
    assert archive.open_to_read(folder, "latest").game.version_id == live.session.game.version_id


def test_opening_writes_no_copy_and_a_copys_past_counts_once(folder):
    game = new_game()
    playtest(folder, game, note="Only once")
    edit(game, HEAT)
    for today in (False, True, True):
        live = LiveGame(under_today(archive.open_session(folder, "latest"), today, ""))
        live.start()
        live.close()
    assert len(folder.journal_files()) == 1

    copy = under_today(archive.open_session(folder, "latest"), True, "")
    copy.step(-1, by_round=True)
    copy.fresh_luck()
    copy.close()
    assert len(folder.journal_files()) == 2
    takeback("report", game, "-o", "r.md", "-n", 0)
    text = Path("r.md").read_text()
    assert ("1 playtest under 1 version" in text, text.count("Only once")) == (True, 1)
    assert rows(folder, "SELECT count(*) FROM notes") == [(1,)]
    assert [each["sessions"] for each in listed(game)] == [1, 0]


def test_a_retest_has_todays_whole_game_with_what_was_set_by_hand(folder):
    game = new_game()
    sit(folder, game, stalls=4, **{"cards.Thug.fame": 2, "cards.Runner.cost": 1}).close()
    edit(game, GOAL)
    edit(game, ("cards.csv", "Runner,3,3,,,draw 2", "Ferryman,3,5,,,draw 3"))
    run = takeback("retest", "latest", "-n", 2, "--json")
    changes = run.json["sessions"][0]["changes"]
    assert (changes["goal"], changes["cards.Ferryman.cost"]) == (75, 5)
    assert "Runner" not in changes["cards"]
    assert not {"stalls", "cards.Thug.fame"} & changes.keys()
    assert "cards.Runner.cost is left out" in run.err


def test_only_what_the_game_imports_and_reads_makes_a_version(folder):
    game = new_game()
    before = takeback("simulate", game, *FEW).json
    for name in ("todo.txt", "scratch.py", "art.png", "manual.md"):
        (game / name).write_text("Something")
    sheet = (game / "cards.csv").read_text().splitlines()
    (game / "cards.csv").write_text("\r\n".join(f"{row},story" for row in sheet))
    after = takeback("simulate", game, *FEW).json
    assert after["rules_hash"] == before["rules_hash"]
    assert len(listed(game)) == 1
    assert rows(folder, "SELECT count(*) FROM distinct_sessions") == [(6,)]


@pytest.mark.parametrize("how", COUNTER_BY_FILE)
def test_a_file_that_a_game_reads_is_part_of_its_version(folder, how):
    game, data = COUNTER_BY_FILE[how]()
    found = []
    for start in (1, 3):
        data.write_text(f"START = {start}" if data.suffix == ".py" else json.dumps(start))
        found.append(takeback("simulate", game, "--set", "most=1", *FEW).json)
    assert found[0]["rules_hash"] != found[1]["rules_hash"]
    data.unlink()
    again = [takeback("simulate", f"{game}@v{n}", "--set", "most=1", *FEW).json for n in (1, 2)]
    assert [run["events"] / 6 for run in again] == [5 - 1, 5 - 3]


def test_two_games_of_one_name_stay_apart_and_a_moved_game_stays_one(folder):
    for place in ("a", "b"):
        Path(place).mkdir()
    first, second = new_game("a/game"), write_game(name="b/game")
    playtest(folder, first, 2, note="About the first")
    sit(folder, second, ["Ann"]).close()
    takeback("report", second, "-o", "r.md", "-n", 0)
    assert "About the first" not in Path("r.md").read_text()
    folder.use()
    identities = [lookup.load_given(str(path)).identity for path in (first, second)]
    assert identities[0] == "game" != identities[1]

    moved = first.rename("heist")
    edit(moved, THUG)
    playtest(folder, moved, 2)
    assert [each["sessions"] for each in listed(moved)] == [1, 1]
    assert len(takeback("sessions", "--game", moved, "--json").json) == 2
    assert len(listed(second)) == 1


def test_a_copy_and_a_new_game_have_no_past(folder):
    game = new_game()
    playtest(folder, game, 2)
    assert listed(shutil.copytree(game, "copy"))[0]["sessions"] == 0
    shutil.rmtree(game)
    assert listed(new_game())[0]["sessions"] == 0


def test_a_runs_command_repeats_it_whatever_has_changed(folder):
    game = new_game()
    Path("long.toml").write_text("goal = 30")
    first = takeback("simulate", game, "--rules", "long.toml", *FEW).json
    (run,) = takeback("runs", "--json").json
    edit(game, FAME)
    edit(game, THUG)
    Path("long.toml").unlink()
    again = takeback(*shlex.split(run["command"])[1:]).json
    assert (again["rules_hash"], again["metrics"]) == (first["rules_hash"], first["metrics"])
    assert takeback("runs", "--json").json[0]["command"].count("--as-in") == 1


def test_blame_covers_the_cells_the_options_and_the_code(folder):
    game = new_game()
    takeback("versions", game, "--name", "Friday night")
    for change in (THUG, FAME, ("__init__.py", 'option(5, "Cards', 'option(6, "Cards')):
        edit(game, change)
    flags = ["--a", "@friday-night", "--blame", "--metric", "rounds", *FEW]
    blame = takeback("compare", game, *flags).json["blame"]
    assert blame[0]["option"] == "the code"  # Double fame halves the game.
    assert {each["option"] for each in blame} == {"the code", "Thug", "stalls"}


def test_versions_are_named_and_their_lines_shown(folder):
    game = new_game()
    takeback("versions", game, "--name", "First")
    edit(game, FAME)
    assert "+        me.fame += 2 * card.fame" in takeback("versions", game, "--diff").out
    assert "already" in refusal("versions", game, "--name", "first")
    assert "Did you mean 'First'" in refusal("simulate", "g@Frist")
    assert "installed" in refusal("simulate", "pig@v7")
    assert takeback("versions", "pig", "--json").json["versions"][0]["sessions"] == 0
    (game / "__init__.py").write_text("not a game(")
    assert [each["name"] for each in listed(game)] == ["First"]
    takeback("check", "g@first", "-n", 2)


def test_a_session_without_a_version_keeps_its_record_and_takes_one_up(folder):
    """The sample was played with the release of format 1, with a stray file in the folder."""
    sample = Path(__file__).parents[1] / "formats/v1-own"
    game = Path(shutil.copytree(sample / "g", "g"))
    takeback("import", sample / "session.jsonl")
    last = [json.loads(line) for line in (sample / "session.jsonl").read_text().splitlines()]
    scores = next(r["outcome"]["scores"] for r in last if "outcome" in r)
    edit(game, RENAME)
    takeback("report", "latest", "--game", game, "-o", "r.md", "--playouts", 0, "-n", 0)
    text = Path("r.md").read_text()
    assert all(said in text for said in (in_words(["", "Ann", "Bob"], scores), "A late note"))
    assert len(archive.open_to_read(folder, "latest").tree.notes) == 1
    assert listed(game)[0]["sessions"] == 0

    shutil.copytree(sample / "g", game, dirs_exist_ok=True)
    assert listed(game)[0]["sessions"] == 1
    edit(game, RENAME)
    session = archive.open_to_read(folder, "latest")
    assert (session.notices, session.tree.main.ended) == ([], True)


def test_a_one_file_game_that_is_renamed_keeps_its_rule_set(folder):
    game = write_game(COUNTER)
    before = takeback("simulate", game, *FEW).json
    after = takeback("simulate", game.rename("tally.py"), *FEW).json
    assert (after["game"], after["rules_hash"]) == ("counter", before["rules_hash"])
