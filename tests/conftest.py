import gc

import pytest

from takeback.core.loading import trust
from takeback.events.folder import Folder

pytest.register_assert_rewrite("playing", "running", "sitting")


@pytest.fixture(autouse=True)
def _own_machine(tmp_path, monkeypatch):
    """No test sees the user's data, settings or trusted games, or another test's."""
    monkeypatch.setenv("TAKEBACK_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("TAKEBACK_CONFIG", str(tmp_path / "config"))
    monkeypatch.setattr(trust, "_given", [])
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "data")


def pytest_collection_finish():
    """Sweeping all that has been imported, again and again, would take a tenth of the run."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
