"""A Dask cluster on this machine's loopback, and what other systems need."""

import asyncio
import hashlib
import multiprocessing
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from running import refusal, takeback
from sitting import rows, write_game
from takeback.analytics.experiments.simulate import simulate
from takeback.analytics.simulation import cluster, workers
from takeback.analytics.simulation.batches import play_batch
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.core.contract.source_files import folder_digest
from takeback.core.loading import library
from takeback.core.text.printable import command_line
from takeback.events.errors import Refused
from takeback.events.textfile import write_whole

dask, distributed = map(pytest.importorskip, ("dask", "distributed"))


@pytest.fixture
def local(monkeypatch):
    """In this process, with several threads to its one worker, as Dask has by default."""
    monkeypatch.setattr(cluster, "PATIENCE", 1.0)
    options = {"n_workers": 1, "threads_per_worker": 4, "host": "127.0.0.1", "protocol": "tcp"}
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),  # Or closing waits for 30.
        distributed.LocalCluster(processes=False, dashboard_address=None, **options) as running,
    ):
        yield running


def folder_game(start):
    Path("mine").mkdir(exist_ok=True)
    write_game(
        name="mine/rules",
        a=("return 0", "return START"),
        b=(
            "players = 1",
            "import pathlib\nplayers = 1\nSTART = int(pathlib.Path(__file__).with_name('start.txt').read_text())",
        ),
    )
    Path("mine/__init__.py").write_text("from .rules import players, prompt, reduce, setup")
    Path("mine/start.txt").write_text(str(start))


def test_a_cluster_plays_a_folder_game_as_it_is_now(local):
    found = []
    for start in (0, 3):
        folder_game(start)
        run = takeback(
            "simulate",
            "mine",
            "--set",
            "most=1",
            "-n",
            40,
            "--cluster",
            local.scheduler_address,
            "--json",
        ).json
        found.append((run["events"] / 40, run["rules_hash"]))
    assert [rounds for rounds, _ in found] == [5, 2]
    assert found[0][1] != found[1][1]


def test_a_cluster_plays_two_versions_of_a_game_that_is_gone(local):
    for start in (0, 3):
        folder_game(start)
        takeback("versions", "mine", "--name", f"from {start}")
    shutil.rmtree("mine")
    flags = ["--set", "most=1", "-n", 8, "--cluster", local.scheduler_address, "--json"]
    run = takeback("compare", "mine@from 3", "--a", "@from 0", *flags).json
    assert next((m["a"], m["b"]) for m in run["metrics"] if m["name"] == "rounds") == (5, 2)


def test_an_audit_trains_its_bot_and_plays_on_a_cluster(local):
    flags = ["--set", "head_start=20", "--set", "target=21", "--minutes", 0.08]
    found = takeback("balance", "pig", *flags, "--cluster", local.scheduler_address, "--json").json
    assert found["bot"] in ("learned", "hold-at-20")
    assert ("seat-advantage", "seat-2") in [(f["kind"], f["subject"]) for f in found["findings"]]


def test_threads_that_load_one_game_at_once_do_not_race(monkeypatch):
    folder_game(0)
    game = library.load("mine")
    job = Job.of(game, game.preset())
    for _ in range(5):
        monkeypatch.setattr("takeback.analytics.simulation.jobs._loaded", {})
        with ThreadPoolExecutor(8) as threads:
            assert len(set(threads.map(lambda _: job.load(), range(8)))) == 1


@pytest.mark.parametrize("other", [{"version": 2}, {"code": "0" * 12}])
def test_a_worker_with_another_version_of_a_game_refuses(other):
    pig = library.load("pig")
    with pytest.raises(Refused, match="another version of Pig"):
        play_batch(replace(Job.of(pig, pig.preset()), **other), range(1), None)


@pytest.mark.parametrize(
    ("part", "said"), [("worker", "last worker"), ("scheduler", "stopped answering")]
)
def test_a_lost_cluster_is_reported_and_the_finished_games_are_kept(folder, local, part, said):
    pig, lost = library.load("pig"), local.scheduler if part == "scheduler" else local.workers[0]

    def lose(done, planned):
        if done > 10 and not closing:
            closing.append(local.sync(lost.close))

    closing = []
    with Lab(folder, cluster=local.scheduler_address, progress=lose) as lab:
        run = lab.finish(simulate(lab, Job.of(pig, pig.preset()), 1_000_000))
    assert said in " ".join(run.warnings)
    assert rows(folder, "SELECT count(*) FROM results") == [(run.data["games"],)]


def test_a_scheduler_without_takeback_is_reported(local, monkeypatch):
    def refuse(*arguments, **named):
        raise ModuleNotFoundError("No module named 'takeback'")

    monkeypatch.setattr("distributed.scheduler._materialize_graph", refuse)
    assert "need the same version of Takeback" in refusal(
        "simulate", "pig", "--cluster", local.scheduler_address
    )


def test_windows_gets_at_most_61_workers_and_its_own_quotes(monkeypatch):
    monkeypatch.setattr(workers.Pool, "_start", lambda pool: None)
    monkeypatch.setattr(multiprocessing.get_context("spawn"), "RawValue", lambda *arguments: None)
    monkeypatch.setattr(sys, "platform", "win32")
    assert workers.Pool(64).size == 61
    assert (
        command_line(["takeback", "--goal=median 9 days", "a&b"])
        == 'takeback "--goal=median 9 days" "a&b"'
    )


@pytest.mark.skipif(sys.platform == "win32", reason="has no fcntl")
def test_macos_is_asked_for_a_full_sync(monkeypatch):
    asked = []
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda handle, request: asked.append(request))
    monkeypatch.setattr(sys, "platform", "darwin")
    write_whole(Path("a"), b"a")
    assert asked == [51]


def test_a_digest_takes_files_in_one_order_on_every_system():
    for name in ("B.py", "a.py", "a/z.py", "_c.py", "data.csv", "manual.md"):
        write_whole(Path("game", name), name.encode())
    assert (
        folder_digest(Path("game"))
        == hashlib.sha256(b"B.py_c.pya/z.pya.pydata.csv").hexdigest()[:12]
    )


def test_a_scheduler_of_another_version_is_named(local, monkeypatch):
    async def older(dask, address):
        return "2024.1.0"

    assert (
        asyncio.run(cluster._version_at(distributed, local.scheduler_address)) == dask.__version__
    )
    monkeypatch.setattr(cluster, "_version_at", older)
    said = refusal("simulate", "pig", "--cluster", local.scheduler_address)
    assert "version 2024.1.0 of Dask" in said
