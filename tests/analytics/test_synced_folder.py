"""A data folder that other programs copy, rename, damage and restore."""

import os
import shutil
import time
from pathlib import Path
from random import Random

import pytest

from running import python, refusal, takeback
from sitting import moves, play_on, rows, sit
from takeback.analytics.db import archive, store
from takeback.core.session.storage import Mode
from takeback.events.folder import Folder
from takeback.events.reading import read_file


def played(folder, count=6, game="pig", **options):
    session = play_on(sit(folder, game, **options), count)
    session.close()
    return session, folder.journal(session.id)


def ids(tree):
    return {record.id for record in tree.records}


def zero(path, start, length=4096):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(min(length, path.stat().st_size - start)))


@pytest.mark.parametrize("moves_after", [0, 3])
@pytest.mark.parametrize("change", ["replace", "overwrite", "empty", "delete", "zero"])
def test_a_journal_that_is_changed_while_open_loses_nothing_that_was_shown(
    folder, change, moves_after
):
    session = play_on(sit(folder), 3)
    path = folder.journal(session.id)
    older = Path(shutil.copy(path, "older"))
    play_on(session, 3)
    {
        "replace": lambda: older.replace(path),
        "overwrite": lambda: path.write_bytes(older.read_bytes()),
        "empty": lambda: path.write_bytes(b""),
        "delete": path.unlink,
        "zero": lambda: zero(path, 400, 300),
    }[change]()
    play_on(session, moves_after).close()
    reading = read_file(path)
    assert (reading.tree.records, reading.faults) == (session.tree.records, [])
    assert str(path) in session.notices[0]


def test_moves_from_another_device_that_replace_an_open_journal_become_a_branch(folder):
    session, path = played(folder, 2, "tic-tac-toe")
    theirs = archive.open_session(Folder(Path("laptop")), str(path))
    theirs.play(moves(theirs)[0])
    ours = archive.open_session(folder, session.id)
    ours.play(moves(ours)[1])
    shutil.copy(Folder(Path("laptop")).journal(session.id), path)
    play_on(ours, 1).close()
    merged = archive.open_session(folder, session.id)
    assert ids(merged.tree) == ids(ours.tree) | ids(theirs.tree)
    assert rows(folder, "SELECT lines FROM sessions") == [(2,)]


@pytest.mark.parametrize("kept", [0, 0.01, 0.3])
def test_an_older_or_emptied_journal_is_merged_with_the_databases_copy(folder, kept):
    _, path = played(folder, 10_000)
    whole = path.read_bytes()
    store.sync(folder)
    path.write_bytes(whole[: int(len(whole) * kept)])
    assert str(path) in takeback("export", "latest", "-o", "out.jsonl").err
    assert Path("out.jsonl").read_bytes() == whole
    assert str(path) in takeback("report", "pig", "-o", "r.md", "-n", 0).err
    assert "unfinished" not in Path("r.md").read_text("utf-8")
    assert (path.read_bytes(), takeback("sql", "SELECT 1").err) == (whole, "")


def test_two_copies_with_different_damage_make_up_for_each_other(folder):
    session, path = played(folder, 60)
    copy = Path(shutil.copy(path, path.with_name(f"{session.id} (conflicted copy).jsonl")))
    zero(path, 0, 900)
    zero(copy, 5000, 900)
    assert ids(archive.open_session(folder, session.id).tree) == ids(session.tree)
    assert len(list((folder.path / "set-aside").iterdir())) == 2


def simulate_without_loading(folder, monkeypatch, games=50):
    with monkeypatch.context() as patch:
        patch.setattr(store, "sync", lambda *arguments, **named: [])
        patch.setattr(store, "sync_if_free", lambda folder: None)
        return takeback("simulate", "pig", "-n", games, "--jobs", 1, "--json").json["run_id"]


@pytest.mark.parametrize("memory", ["1MB", "4MB", "8MB"])
def test_a_background_load_that_runs_out_of_memory_loses_nothing(folder, monkeypatch, memory):
    simulate_without_loading(folder, monkeypatch, games=1000)
    monkeypatch.setattr(store, "BACKGROUND_MEMORY", memory)
    store.sync_if_free(folder)
    assert list(folder.spool.iterdir())
    assert rows(folder, "SELECT count(*) FROM results") == [(1000,)]
    assert not (folder.path / "set-aside").exists()


def test_copies_of_spool_and_run_files_count_once_and_are_pruned_together(folder, monkeypatch):
    run = simulate_without_loading(folder, monkeypatch)
    for path in [*folder.spool.iterdir(), *folder.runs.iterdir()]:
        for name in (f"{path.stem} (conflicted copy){path.suffix}", f"other{path.suffix}"):
            shutil.copy(path, path.with_name(name))
    assert rows(folder, "SELECT count(*), (SELECT count(*) FROM runs) FROM sessions") == [(50, 1)]
    assert [each["run_id"] for each in takeback("runs", "--json").json] == [run]
    assert takeback("runs", run, "--json").json["games"] == 50
    takeback("prune", run, "--yes")
    assert takeback("runs", "--json").json == []


@pytest.mark.parametrize(
    "command", [["sql", "FROM results"], ["sessions"], ["prune", "--all", "--yes"]]
)
def test_a_damaged_spool_file_is_named_and_set_aside(folder, monkeypatch, command):
    played(folder)
    simulate_without_loading(folder, monkeypatch)
    (path,) = folder.spool.iterdir()
    zero(path, 20_000)
    assert path.name in takeback(*command).err
    assert not path.exists()
    assert rows(folder, "SELECT source FROM sessions") == [("human",)]


@pytest.mark.parametrize(
    "command",
    [["sql", "SELECT max(COLUMNS(*)) FROM events"], ["sessions"], ["prune", "--all", "-y"]],
)
def test_a_damaged_database_is_named_and_set_aside(folder, command):
    session, _ = played(folder)
    takeback("simulate", "pig", "-n", 20, "--jobs", 1)
    for start in range(20_000, folder.database.stat().st_size, 1 << 18):
        zero(folder.database, start - 7000)
    assert "playtests.duckdb" in takeback(*command).err
    assert next((folder.path / "set-aside").glob("*playtests.duckdb"))
    assert rows(folder, "SELECT session_id FROM sessions") == [(session.id,)]


def test_a_query_that_only_claims_damage_sets_nothing_aside(folder):
    played(folder)
    refusal("sql", "FROM read_blob('Corrupt database checksum')")
    refusal("sql", "SELECT error('Corrupt database file: checksum')")
    assert not (folder.path / "set-aside").exists()


def test_the_latest_goes_by_the_records_and_strays_are_ignored(folder):
    first, path = played(folder)
    time.sleep(0.002)  # Records are timed to the millisecond.
    second, _ = played(folder, game="tic-tac-toe")
    os.utime(path, (time.time() + 100,) * 2)
    for name in (".DS_Store", f"._{first.id}.jsonl", "desktop.ini", "Thumbs.db"):
        (folder.journals / name).write_bytes(b"\0\5junk")
    assert archive.open_to_read(folder, None).id == second.id
    assert takeback("sessions").err == ""


def test_a_killed_run_is_listed_as_unfinished_with_its_true_count(folder):
    code = (
        "import os; from running import takeback; from takeback.analytics.simulation.lab import Lab\n"
        "Lab.finish = lambda lab, result: (lab.settle(), os._exit(9))\n"
        "takeback('simulate', 'pig', '-n', 37, '--jobs', 1)"
    )
    with python(code) as killed:
        assert killed.wait() == 9
    (run,) = takeback("runs", "--json").json
    assert (run["kind"], run["stored"], run["games"]) == ("unfinished", 37, 37)
    assert rows(folder, "SELECT kind, stored FROM runs") == [("unfinished", 37)]


@pytest.mark.parametrize(
    ("old", "new", "name"), [("Ann", "Anna", "Anna"), ('"seed":1', '"seed":2', "Ann")]
)
def test_an_edited_first_line_is_named(folder, old, new, name):
    _, path = played(folder)
    store.sync(folder)
    path.write_text(path.read_text("utf-8").replace(old, new, 1) + "\n", "utf-8")
    assert path.name in takeback("sql", "SELECT 1").err
    assert rows(
        folder, "SELECT name, seed FROM seats JOIN sessions USING (session_id) WHERE seat = 1"
    ) == [(name, 1)]


def test_many_sessions_load_in_parts_with_progress_and_all_are_reported(folder, monkeypatch):
    session, path = played(folder, 10_000, target=10)
    for number in range(1100):
        folder.journal(f"s{number}").write_bytes(
            path.read_bytes().replace(session.id.encode(), b"s%d" % number)
        )
    monkeypatch.setattr("takeback.analytics.db.loader.BYTES_AT_ONCE", 500 * path.stat().st_size)
    progress = []
    store.sync(Folder(folder.path, lambda *told: progress.append(told)))
    assert (len(progress), progress[-1]) == (3, (1101, 1101))
    assert "first 1,000 of 1,101" in takeback("sessions", "--json").err
    takeback("report", "pig", "-o", "r.md", "-n", 0)
    assert "1,101 playtests" in Path("r.md").read_text("utf-8")


class Weather:
    """Does to a folder what sync clients, backups and failing disks do, and keeps count of what
    must survive: every record that still has a whole copy somewhere."""

    def __init__(self, folder, rng):
        self.folder, self.rng, self.backups = folder, rng, []

    def strike(self):
        rng, folder = self.rng, self.folder
        files = [*folder.journal_files(), *folder.runs.glob("*.json")]
        if not files:
            return
        path = rng.choice(files)
        size, other = (
            path.stat().st_size,
            path.with_name(f"{path.name[:10]} ({rng.randrange(10**6)}){path.suffix}"),
        )
        self.backups.append((path, path.read_bytes()))
        match rng.choice(["copy", "rename", "truncate", "zero", "restore"]):
            case "copy":
                shutil.copy(path, other)
            case "rename":
                path.rename(other)
            case "truncate":
                os.truncate(path, rng.randrange(size + 1))
            case "zero":
                zero(path, rng.randrange(size + 1), rng.choice([1, 300, 4096]))
            case "restore":
                path, content = rng.choice(self.backups)
                path.write_bytes(content)

    def strike_database(self):
        path = self.folder.database
        if self.rng.random() < 0.3:
            os.truncate(path, self.rng.randrange(path.stat().st_size))
        else:
            zero(path, self.rng.randrange(path.stat().st_size // 4096) * 4096)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.soak) for n in range(2, 32))]
)
def test_whatever_happens_to_one_copy_of_everything_nothing_is_lost_or_counted_twice(folder, seed):
    rng = Random(seed)
    weather, shown = Weather(folder, rng), {}
    takeback("simulate", "pig", "-n", 5, "--jobs", 1)
    for _ in range(8 if seed < 2 else 25):
        # During a session the table holds the other copy; between commands, the database does.
        known = rng.random() < 0.6 and shown
        session = (
            archive.open_session(folder, rng.choice(sorted(shown)))
            if known
            else sit(folder, seed=rng.randrange(99), target=1000)
        )
        assert ids(session.tree) >= shown.get(session.id, set())
        assert session.mode is Mode.WRITING, session.notices
        store.sync(folder)
        for _ in range(3):
            play_on(session, rng.randrange(4), "random", rng.random())
            weather.strike()
            session.step(-rng.randrange(2) or 1)
        session.close()
        shown[session.id] = ids(session.tree)
        store.sync(folder)
        if rng.random() < 0.2:
            weather.strike_database()
            store.verify(folder)
            store.sync(folder)
        weather.strike()
        takeback(*rng.choice([["sessions"], ["runs"], ["export", session.id, "-o", "out.jsonl"]]))
        counts = rows(
            folder,
            """SELECT session_id, count(*) FROM (SELECT session_id FROM events UNION ALL SELECT session_id FROM records)
               SEMI JOIN (FROM sessions WHERE run_id IS NULL) USING (session_id) GROUP BY 1""",
        )
        assert dict(counts) == {name: len(records) for name, records in shown.items() if records}
        assert rows(folder, "SELECT count(run_id) FROM sessions")[0][0] in (0, 5)
