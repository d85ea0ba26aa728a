import gc
import os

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
    # Hundreds of child processes would each compile Takeback again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Nothing that has been imported is garbage, so it need not be swept again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
