"""The first release, unpacked from git, for benchmarks and tests that set today's code beside it."""

import atexit
import compileall
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from sitting import ROOT

RELEASE = "14b8644"


@cache
def released_command():
    """The command that runs it; None in a copy without that commit."""
    place = Path(tempfile.mkdtemp(prefix="takeback-release-"))
    atexit.register(shutil.rmtree, place, ignore_errors=True)
    folders = ["events", "core", "analytics", "tui"]
    archived = subprocess.run(["git", "archive", RELEASE, *folders], cwd=ROOT, capture_output=True)
    if archived.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archived.stdout)) as archive:
        archive.extractall(place / "takeback", filter="data")
    (place / "takeback/__init__.py").touch()
    compileall.compile_dir(place, quiet=1)
    return ["env", f"PYTHONPATH={place}", sys.executable, "-P", "-m", "takeback.tui"]
