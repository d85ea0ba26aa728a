"""A data folder of 2,000 played sessions that the database has not seen yet."""

import os
import subprocess
import time

from running import COMMAND
from sitting import play_on, sit
from takeback.events import marks
from takeback.events.folder import Folder


def fill(folder, count):
    """Twenty different games of Dark Winter, each under many ids."""
    originals = []
    for seed in range(20):
        session = play_on(
            sit(Folder(folder.path.parent / "originals"), "dark-winter", "ABCD", seed)
        )
        session.annotate(marks.Note("n", "A", "fun", "A note"))
        session.close()
        originals.append((session.id.encode(), session.storage.journal.path.read_bytes()))
    folder.journals.mkdir(parents=True)
    for number in range(count):
        name, content = originals[number % 20]
        folder.journal(f"s{number}").write_bytes(content.replace(name, b"s%d" % number))


def timed(folder, *arguments):
    """Seconds, and peak memory in megabytes."""
    began = time.perf_counter()
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([*COMMAND, *arguments, "--data", folder.path], **quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def run(place, report):
    many = Folder(place / "many")
    fill(many, 2000)
    fill(most := Folder(place / "most"), 6000)
    seconds, memory = timed(many, "sessions")
    report("the first `sessions`, of 2,000", seconds, "s")
    report("its peak memory", memory, "MB")
    report(
        "the peak for 6,000 sessions, against that",
        timed(most, "sessions")[1] / memory,
        "times",
        at_most=1.5,
    )
    report(
        "`report dark-winter`", timed(many, "report", "dark-winter", "-o", place / "r.html")[0], "s"
    )
