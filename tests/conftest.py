import gc
import multiprocessing
import os
import shutil
import sys

import pytest

from takeback.analytics.db import database
from takeback.core.loading import trust
from takeback.events.folder import Folder

pytest.register_assert_rewrite("playing", "running", "sitting")


@pytest.fixture(autouse=True)
def _own_machine(tmp_path, monkeypatch):
    """No test sees the user's data, settings or trusted games, or another test's."""
    monkeypatch.setenv("TAKEBACK_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("TAKEBACK_CONFIG", str(tmp_path / "config"))
    monkeypatch.setattr(trust, "_given", [])
    monkeypatch.setattr("takeback.events.folder._in_use", None)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def _quick_starts(tmp_path_factory):
    """Two costs that hundreds of tests would pay. A command in a process of its own still does."""
    database._write_empty(empty := tmp_path_factory.mktemp("empty") / "playtests.duckdb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "_write_empty", lambda path: shutil.copy(empty, path))
        if sys.platform == "linux":  # Workers are copied from one that has done its imports.
            context = multiprocessing.get_context("forkserver")
            context.set_forkserver_preload(
                ["takeback.analytics.simulation.batches", "takeback.analytics.simulation.workers"]
            )
            patch.setattr(
                multiprocessing,
                "get_context",
                lambda method=None, real=multiprocessing.get_context: (
                    context if method == "spawn" else real(method)
                ),
            )
        yield


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "data")


def pytest_collection_finish():
    # Hundreds of child processes would each compile Takeback again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Nothing that has been imported is garbage, so it need not be swept again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
