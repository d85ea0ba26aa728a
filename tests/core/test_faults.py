"""What goes wrong around a table, tried with real processes and real files."""

import os
import re
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import pytest

from running import Terminal, holding, python, refusal, takeback
from sitting import play_on, rows, sit, write_game
from takeback.analytics.db import archive, database, store
from takeback.core import Refused
from takeback.core.session.storage import Mode
from takeback.events.folder import Folder
from takeback.events.reading import read_file

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal or Unix limits")


@posix
@pytest.mark.parametrize("kills", [4, pytest.param(200, marks=pytest.mark.soak)])
def test_kill_9_loses_no_move_that_was_shown(folder, kills):
    rng, game, shown = Random(kills), write_game(), 0
    sit(folder, game, ["bot:random"], goal=10**6).close()
    for number in range(kills):
        if number % 10 == 9:
            sit(folder, game, ["bot:random"], goal=10**6).close()
        with Terminal("open") as terminal:
            terminal.expect("total=")
            terminal.type("s")
            until = time.monotonic() + 0.1 + rng.random() * 0.5
            while time.monotonic() < until:
                terminal.read(0.001)
            terminal.kill()
        highest = max(map(int, re.findall(r"total=(\d+);", terminal.text)))
        session = archive.open_session(folder, None)
        assert session.position.state >= highest
        assert session.mode is Mode.WRITING, session.notices
        session.close()
        shown += highest
    assert shown > 0
    print(f"\n{kills} kills, and no shown move lost")


def test_a_torn_last_line_is_set_aside_with_a_notice(folder):
    session = play_on(sit(folder, "tic-tac-toe"), 3)
    session.close()
    path = folder.journal(session.id)
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    again = archive.open_session(folder, str(path))
    assert "cut off" in again.notices[0]
    assert again.node.step == 2
    assert next(folder.journals.glob("*.torn")).read_bytes() == whole.splitlines()[-1][:-19]
    play_on(again, 2)
    assert again.id == session.id
    assert read_file(path).tree.main.step == 4


def test_damage_with_no_other_copy_opens_what_is_sound_and_leaves_the_file_alone(folder):
    session = play_on(sit(folder, "tic-tac-toe"), 5)
    session.close()
    path = folder.journal(session.id)
    lines = path.read_bytes().splitlines(keepends=True)
    damaged = b"".join([*lines[:3], b"#garbage\n", *lines[4:]])
    path.write_bytes(damaged)
    again = archive.open_session(folder, str(path))
    assert "line 4" in again.notices[0]
    assert again.node.step == 2
    play_on(again, 1, seed=9)
    assert path.read_bytes() == damaged
    assert rows(folder, f"SELECT origin FROM sessions WHERE session_id = '{again.id}'") == [
        (session.id,)
    ]
    assert rows(folder, f"SELECT count(*) FROM events WHERE session_id = '{session.id}'") == [(2,)]
    assert "line 4" in takeback("sql", "SELECT 1").err


def test_an_illegal_move_in_a_journal_is_reported(folder):
    session = play_on(sit(folder, "tic-tac-toe"), 3)
    text = folder.journal(session.id).read_text()
    first, _, third = re.findall(r'"square":\d', text)
    Path("forged.jsonl").write_text(text.replace(third, first))
    assert "event 3, line 4" in refusal("import", "forged.jsonl", "--data", "elsewhere")
    opened = archive.open_session(Folder(Path("third")), "forged.jsonl")
    assert "not one of the moves" in opened.notices[0]
    assert opened.node.step == 2


@posix
def test_two_games_at_once_both_work_and_one_session_twice_is_read_only(folder):
    game = write_game()
    with Terminal("play", game) as one, Terminal("play", game, "--set", "goal=9") as two:
        for terminal, key in ((one, "1"), (two, "2")):
            terminal.expect("total=0")
            terminal.type(key)
            terminal.expect(f"total={key}")
        second = archive.open_session(folder, None)
        with pytest.raises(Refused, match="open in another Takeback"):
            play_on(second, 1)
        second.step(-1)
        assert second.position.state == 0
        one.type("q")
        two.type("\x03")
        assert (one.finish(), two.finish()) == (0, 0)
    assert rows(folder, "SELECT data->>'n' AS n FROM events ORDER BY n") == [("1",), ("2",)]
    assert archive.open_session(folder, None).mode is Mode.WRITING


@pytest.mark.parametrize("read_only", [False, True])
def test_a_held_database_stops_no_play_and_sql_says_who_holds_it(folder, monkeypatch, read_only):
    monkeypatch.setattr(database, "PATIENCE", 0.2)
    store.sync(folder)
    with holding(folder.database, read_only) as other:
        session = play_on(sit(folder))
        store.sync_if_free(folder)
        if read_only:
            assert f"without {session.id}.jsonl, not loaded yet" in takeback("sql", "SELECT 1").err
        else:
            assert re.search(
                f"locked by another program.*PID {other.pid}", refusal("sql", "FROM events")
            )
        assert session.id in takeback("sessions").out
        assert "wait in" in takeback("simulate", "pig", "-n", 5, "--jobs", 1).words
    assert rows(folder, "SELECT source, count(*) FROM sessions GROUP BY 1 ORDER BY 1") == [
        ("bot", 5),
        ("human", 1),
    ]


def test_a_deleted_database_gets_its_played_sessions_back_and_says_what_it_lacks(folder):
    play_on(sit(folder)).close()
    run = takeback("simulate", "pig", "-n", 3, "--jobs", 1, "--json").json
    query = "FROM events WHERE session_id NOT LIKE 'run-%' ORDER BY event_id"
    played, seeds = rows(folder, query), rows(folder, "SELECT seed FROM sessions ORDER BY 1")
    folder.database.unlink()
    assert rows(folder, query) == played
    assert run["run_id"] in takeback("sql", "SELECT 1").err
    takeback(*takeback("runs", "--json").json[0]["command"].split()[1:])
    assert rows(folder, "SELECT seed FROM sessions ORDER BY 1") == seeds


def test_a_session_whose_journal_is_gone_opens_from_the_database(folder):
    session = play_on(sit(folder), 9)
    session.step(-1, by_round=True)
    session.fresh_luck()
    session.close()
    store.sync(folder)
    folder.journal(session.id).unlink()
    again = archive.open_session(folder, session.id[:5])
    assert again.tree.records == session.tree.records
    assert play_on(again, 1).id == session.id


FULL_DISK = """
import pathlib, resource, sys
from running import drive
from sitting import *
from takeback.events.folder import Folder

folder = Folder(pathlib.Path(sys.argv[1]))
session = play_on(sit(folder, "tic-tac-toe"), 2)
path = folder.journal(session.id)
before = path.read_bytes()

async def script(app):
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 30, -1))
    await app.press("1")
    assert "Cannot write" in app.toasts and session.node.step == 2
    assert path.read_bytes() == before
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
    await app.press("1")

drive(folder, script, session)
"""


@posix
def test_on_a_full_disk_the_move_is_refused_visibly_and_can_be_made_later(folder):
    with python(FULL_DISK, folder.path) as other:
        assert other.wait() == 0
    found = read_file(folder.journal_files()[0])
    assert (found.tree.main.step, found.faults, found.torn) == (3, [], b"")


READ_ONLY = """
import os, pathlib, sys
from sitting import *
from takeback.analytics.db import archive
from takeback.events.folder import Folder

folder = Folder(pathlib.Path(sys.argv[1]))
session = play_on(sit(folder, "tic-tac-toe"), 2)
for path in [*folder.journals.iterdir(), folder.journals]:
    path.chmod(0o555)
if os.getuid() == 0:  # Root may write anywhere.
    os.setuid(65534)
for each in (session, None):
    try:
        play_on(each or archive.open_session(folder, str(folder.journal(session.id))), 1)
    except ValueError as error:
        print(error, session.node.step)
    session.close()
"""


@posix
def test_on_a_read_only_disk_the_move_is_refused():
    with tempfile.TemporaryDirectory() as place:
        os.chmod(place, 0o755)
        with python(READ_ONLY, place) as other:
            said = other.stdout.read().splitlines()
    assert len(said) == 2
    assert all("Permission denied" in line and line.endswith(" 2") for line in said)


def test_importing_twice_adds_nothing_and_two_continuations_are_two_branches(folder):
    original = play_on(sit(folder, "tic-tac-toe"), 2)
    original.close()
    takeback("export", original.id, "-o", "sent.jsonl")
    for index, friend in enumerate(("ann", "bob")):
        theirs = archive.open_session(Folder(Path(friend)), "sent.jsonl")
        theirs.play(theirs.position.prompt.moves[index])
        play_on(theirs).close()
        takeback("export", "latest", "-o", f"{friend}.jsonl", "--data", friend)
    assert all(
        each["records"] for each in takeback("import", "ann.jsonl", "bob.jsonl", "--json").json
    )
    counted = rows(folder, "SELECT count(*) FROM events")
    assert takeback("import", "ann.jsonl", "bob.jsonl", "sent.jsonl").out.count("nothing new") == 3
    assert rows(folder, "SELECT count(*) FROM events") == counted
    assert rows(folder, "SELECT lines, (SELECT count(*) FROM results) FROM sessions") == [(2, 1)]
