import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from running import COMMAND, refusal, takeback, wait_until
from sitting import ALL, play_on, rows, sit, write_game
from takeback.analytics.db import archive
from takeback.events.folder import Folder

GAMES = """SELECT seed, step, round, seat, origin, kind, data, controller
           FROM events JOIN sessions USING (session_id) ORDER BY ALL""".replace(
    "origin", "events.origin"
)
ADD = "return state + event.n"


def simulate(*arguments):
    return takeback("simulate", *arguments, "--json").json


def metric(run, name):
    return next((each for each in run["metrics"] if each["name"] == name), None)


def test_the_same_seed_gives_the_same_games_for_any_jobs():
    runs = [
        simulate(
            "mad", "-n", 30, "--bots", "hawk,random", "--seed", 3, "--jobs", jobs, "--data", jobs
        )
        for jobs in (1, 3)
    ]
    assert runs[0]["metrics"] == runs[1]["metrics"]
    assert rows(Folder(Path("1")), GAMES) == rows(Folder(Path("3")), GAMES)


def test_a_cluster_gives_the_same_games_of_a_designers_own_game():
    distributed = pytest.importorskip("distributed")
    game = write_game()
    simulate(game, "-n", 50, "--seed", 3, "--jobs", 1, "--data", "here")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster:
        simulate(
            game, "-n", 50, "--seed", 3, "--cluster", cluster.scheduler_address, "--data", "there"
        )
    assert rows(Folder(Path("here")), GAMES) == rows(Folder(Path("there")), GAMES) != []


def test_a_worker_that_cannot_see_the_games_file_uses_the_copy_that_came_with_the_job():
    from takeback.analytics.simulation.batches import play_batch
    from takeback.analytics.simulation.jobs import Job
    from takeback.core.loading import library

    game = library.load(str(write_game()))
    job = Job.of(game, game.preset())
    game.path.unlink()
    assert [played.outcome.ending for played in play_batch(job, range(2), None).games] == [
        "done"
    ] * 2


@pytest.mark.parametrize("game", ALL)
def test_a_simulated_game_opens_at_the_table_and_its_rows_are_those_of_a_played_one(folder, game):
    run = simulate(game, "-n", 2, "--seed", 1, "--jobs", 1)
    name = f"{run['run_id']}-2"
    opened = archive.open_session(folder, name)
    assert not any("no longer allow" in notice for notice in opened.notices)
    assert (
        opened.node.step
        == rows(folder, f"SELECT count(*) FROM events WHERE session_id = '{name}'")[0][0]
    )
    if opened.node.ended:
        opened.step(-1)
        opened.fresh_luck()  # Playing on copies it, with figures worked out by the table.
        for table in ("rounds", "measures", "results", "seats"):
            both = (
                rows(
                    folder,
                    f"SELECT * EXCLUDE session_id FROM {table} WHERE session_id = '{s}' ORDER BY ALL",
                )
                for s in (name, opened.id)
            )
            assert next(both) == next(both)
        assert opened.id != name


def test_importing_a_simulated_game_takes_none_from_its_run(folder):
    run = simulate("pig", "-n", 2, "--jobs", 1)["run_id"]
    takeback("export", f"{run}-1", "-o", "one.jsonl")
    takeback("import", "one.jsonl", "one.jsonl")
    assert rows(folder, "SELECT count(run_id), count(*), max(origin) FROM sessions") == [
        (2, 3, f"{run}-1")
    ]
    assert "left as it is" in refusal("export", f"{run}-1", "-o", write_game())


def test_seats_rotate_and_wins_are_counted_by_seat_and_by_bot(folder):
    run = simulate("pig", "-n", 200, "--bots", "hold-at-20,random", "--seed", 1)
    seated = rows(
        folder,
        "SELECT count(*), sum(won::INT) FROM seats WHERE controller = 'bot:random' GROUP BY seat",
    )
    assert [games for games, _ in seated] == [100, 100]
    assert metric(run, "win:random")["value"] == sum(wins for _, wins in seated) / 200
    assert metric(run, "win:hold-at-20")["low"] > 0.5
    holds = rows(
        folder, "SELECT count(*) FROM events WHERE kind = 'hold' AND controller = 'bot:random'"
    )[0][0]
    uptake = next(m for m in run["moves"] if (m["bot"], m["move"]) == ("random", "hold"))
    assert round(uptake["value"] * uptake["count"]) == holds
    assert uptake["low"] < 0.5 < uptake["high"]


def test_a_capped_game_is_neither_a_draw_nor_left_unsaid(folder):
    run = takeback("simulate", "pig", "-n", 100, "--max-rounds", 8, "--seed", 1, "--json")
    capped = run.json["endings"]["capped"]
    assert 0 < capped < 100
    assert f"{capped} of 100 games were cut off" in run.err
    assert (
        metric(run.json, "win:seat-1")["count"]
        == metric(run.json, "rounds")["count"]
        == 100 - capped
    )
    assert rows(
        folder,
        "SELECT DISTINCT won, rounds FROM seats NATURAL JOIN results WHERE ending = 'capped'",
    ) == [(None, 8)]


def test_lead_changes_comebacks_and_what_never_happened():
    # Seat 1 leads for three rounds, then seat 2 leads and wins.
    game = write_game(
        a=(
            "players = 1",
            "players = 2\nclass Rest(Event): pass\ndef round_of(rules, state): return state + 1\n"
            "def standings(rules, state): return (3.5, state)\nbots = {'slow': lambda *a: Add(1)}",
        ),
        b=('Over("done", [1])', 'Over("done", [2])'),
    )
    run = simulate(game, "-n", 4, "--bots", "slow")
    assert (metric(run, "lead-changes")["value"], metric(run, "comeback")["value"]) == (1, 1)
    assert run["never_happened"] == ["rest"]


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_keeps_the_finished_games(folder):
    game = write_game(
        a=("return 0", "open('begun', 'a').write('.'); import time; time.sleep(0.01); return 0")
    )
    command = [*COMMAND, "simulate", game, "-n", "100000", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    ) as run:
        wait_until(lambda: Path("begun").exists() and Path("begun").stat().st_size > 30)
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate()
    games = json.loads(out)["games"]
    assert (run.returncode, b"Traceback" in err) == (130, False)
    assert rows(folder, "SELECT count(*) FROM results WHERE ending = 'done'") == [(games,)]
    assert Path("begun").stat().st_size - os.cpu_count() <= games < 100_000


def test_a_dead_worker_loses_no_game(folder):
    once = "import os; (state == 4 and not os.path.exists('died')) and (open('died', 'w'), os._exit(9))"
    game = write_game(a=(ADD, f"{once}; {ADD}"))
    run = takeback("simulate", game, "-n", 60, "--seed", 1, "--json")
    assert run.json["endings"] == {"done": 60}
    assert "worker process stopped" in run.err
    assert rows(folder, "SELECT count(DISTINCT session_id), count(*) FROM sessions") == [(60, 60)]


def test_a_game_that_always_kills_its_worker_is_crashed(folder):
    game = write_game(a=(ADD, "import os; os._exit(9)"))
    assert simulate(game, "-n", 2, "--jobs", 1)["endings"] == {"crashed": 2}
    assert rows(folder, "SELECT count(*) FROM results WHERE ending = 'crashed'") == [(2,)]


def test_the_games_of_a_run_that_failed_can_be_pruned(folder):
    refusal("compare", "pig", "--b", "target=9", "-n", 2, "--metric", "nonsense", "--jobs", 1)
    assert "4 simulated games" in takeback("prune", "--all", "--yes").out


def test_pruning_asks_first_and_never_touches_a_played_session(folder):
    play_on(sit(folder)).close()
    kept, chosen = (simulate("pig", "-n", 3, "--jobs", 1)["run_id"] for _ in range(2))
    branch = archive.open_session(folder, f"{chosen}-1")
    branch.step(-1)
    branch.fresh_luck()
    played = rows(folder, "FROM events WHERE session_id NOT LIKE 'run-%' ORDER BY ALL")
    assert "Nothing was deleted" in refusal("prune", chosen)
    assert "3 simulated games" in takeback("prune", chosen, stdin="y\n").out
    assert [run["run_id"] for run in takeback("runs", "--json").json] == [kept]
    takeback("prune", "--all", "--yes")
    assert rows(folder, "FROM events ORDER BY ALL") == played
    assert rows(folder, "SELECT count(*) FROM offers WHERE run_id IS NOT NULL") == [(0,)]
    assert len(folder.journal_files()) == 2
