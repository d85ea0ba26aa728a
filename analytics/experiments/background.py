"""An experiment in a process of its own, so that a screen never waits and a crash stays there."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.db.opened import open_folder
from takeback.analytics.documents.document import Document
from takeback.analytics.experiments.requests import AnyExperiment, Experiment
from takeback.analytics.simulation.lab import Lab
from takeback.core.text.commands import name_data_folder, named_data_folder
from takeback.core.text.printable import printable
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.inputs import Inputs, noting

HEARTBEAT = 0.1
"""Seconds between reports. The child stops when its request's file is gone, or nobody listens."""
_NAMED = "--named"
"""Tells the child that the commands which it suggests must name the data folder."""


class Report(Struct, frozen=True):
    done: int = 0
    planned: int = 0
    error: str = ""
    standing: Document | None = None


class BackgroundExperiment:
    def __init__(self, folder: Folder, experiment: Experiment) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="takeback-")
        self._request = Path(self._scratch.name) / "experiment.json"
        self._request.write_bytes(msgspec.json.encode(experiment))
        self._errors = Path(self._scratch.name) / "errors"
        named = [_NAMED] * (named_data_folder() is not None)
        with self._errors.open("wb") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, folder.path, self._request, *named],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
            )

    def stop(self) -> None:
        """The games that have finished are kept."""
        self._request.unlink(missing_ok=True)

    def follow(self, progress: Callable[[Report], object]) -> None:
        """Wait for its end. Raises `Refused` if it did not run."""
        report = Report()
        with self._scratch, self._process as process:
            for line in process.stdout or ():
                report = msgspec.json.decode(line, type=Report)
                progress(report)
            if process.wait():
                raise Refused(self._errors.read_text("utf-8", "replace")[-2000:])
        if report.error:
            raise Refused(report.error)


def main(folder: Folder, request: Path) -> None:
    pipe = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # A game's print() must not end up among the reports.
    folder.use()
    finished, error = threading.Event(), ""

    latest = Report()

    def count(done: int, planned: int) -> None:
        nonlocal latest
        latest = replace(latest, done=done, planned=planned)

    def show(standing: Document) -> None:
        nonlocal latest
        latest = replace(latest, standing=standing)

    def report(lab: Lab) -> None:
        with suppress(OSError):
            while request.exists() and not finished.wait(HEARTBEAT):
                pipe.write(msgspec.json.encode(latest) + b"\n")
        if not finished.is_set():
            lab.stop.set()

    try:
        experiment = msgspec.json.decode(request.read_bytes(), type=AnyExperiment)
        with noting(Inputs()), Lab(folder, experiment.command(), progress=count) as lab:
            lab.show = show
            threading.Thread(target=report, args=(lab,), daemon=True).start()
            lab.finish(experiment.run(lab))
    except FileNotFoundError:
        pass  # It was stopped before it began.
    except Refused as refusal:
        error = str(refusal)
    finished.set()
    with suppress(OSError):
        pipe.write(msgspec.json.encode(Report(error=printable(error, lines=True))) + b"\n")


if __name__ == "__main__":
    name_data_folder(Path(sys.argv[1]) if _NAMED in sys.argv[3:] else None)
    main(open_folder(Path(sys.argv[1])), Path(sys.argv[2]))
