"""`make bench`: each figure beside its target, as ratios within this one run.

`make bench ARGS="screen engine"` runs only those parts. It needs a Unix system.
"""

import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import balance
import engine
import growth
import hosting
import kit
import learning
import printing
import screen
import searching
import sheets
import speed
import storage
import versions

PARTS = {
    "screen": screen.run,
    "hosting": hosting.run,
    "engine": engine.run,
    "kit": kit.run,
    "sheets": sheets.run,
    "printing": printing.run,
    "versions": versions.run,
    "storage": storage.run,
    "speed": speed.run,
    "search": searching.run,
    "growth": growth.run,
    "questions": storage.questions,
}
ON_REQUEST = {"learning": learning.run, "balance": balance.run}


def report(what, value, unit="", at_most=None, at_least=None):
    target = f"at most {at_most}" if at_most else f"at least {at_least}" if at_least else ""
    met = value <= at_most if at_most else value >= at_least if at_least else None
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    print(f"{what:<62}{figure:>11} {unit:<8}{target:<14}{verdict}", flush=True)


def run_part(name):
    # An installed copy is compiled. A checkout is not, where PYTHONDONTWRITEBYTECODE is set.
    for package in ("events", "core", "analytics", "tui"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with tempfile.TemporaryDirectory() as place:
        os.environ |= {"TAKEBACK_DATA": f"{place}/data", "TAKEBACK_CONFIG": f"{place}/config"}
        print(f"\n{name}")
        (PARTS | ON_REQUEST)[name](Path(place), report)


if __name__ == "__main__":
    if len(names := sys.argv[1:] or PARTS) == 1:
        run_part(*names)
    else:  # A process for each part, since a command's peak memory starts from its parent's.
        for name in names:
            subprocess.run([sys.executable, __file__, name], check=True)
