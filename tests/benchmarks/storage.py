"""Dark Winter with `sensible`, as the whole command that a designer would type."""

import os
import subprocess
import time

from running import COMMAND
from sitting import play_on, rows, sit
from takeback.analytics.db import query
from takeback.analytics.db import questions as ready
from takeback.events.folder import Folder


def simulate(data, games, *flags):
    """Seconds, and the peak memory of the largest process in megabytes."""
    command = [
        *COMMAND,
        "simulate",
        "dark-winter",
        "-n",
        str(games),
        "--seed",
        "1",
        "--data",
        data,
        *flags,
    ]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def run(place, report):
    one, _ = simulate(place / "a", 10_000, "--no-store", "--jobs", "1")
    two, _ = simulate(place / "a", 10_000, "--no-store", "--jobs", "2")
    kept, memory = simulate(place / "b", 10_000, "--jobs", "2")
    report("10,000 games, unstored, one worker", one, "s")
    report("10,000 games, unstored, two workers", two, "s")
    report("10,000 games, stored, two workers", kept, "s", at_most=60)
    report("two workers against one", one / two, "times", at_least=1.7)
    report("stored against unstored", kept / two, "times", at_most=1.3)
    more, more_memory = simulate(place / "c", 100_000, "--jobs", "2")
    report("100,000 stored games against 10,000: time", more / kept, "times", at_most=11)
    report("peak memory at 10,000", memory, "MB")
    report(
        "100,000 stored games against 10,000: peak memory",
        more_memory / memory,
        "times",
        at_most=1.5,
    )
    report(
        "the database of 100,000 games", Folder(place / "c").database.stat().st_size / 2**20, "MB"
    )


def questions(place, report):
    folder, events = Folder(place / "data"), 0
    play_on(sit(folder, "dark-winter", "ABCD")).close()
    while events < 10_000_000:
        simulate(folder.path, 10_000)
        events = rows(folder, "SELECT count(*) FROM events")[0][0]
    report("events in the database", events)
    times = {}
    for title, sql in ready.ready().items():
        began = time.perf_counter()
        query.ask(folder, sql)
        times[title] = time.perf_counter() - began
    for title in sorted(times, key=times.get)[-3:]:
        report(f"of {len(times)}, a slowest: {title}"[:60], times[title], "s", at_most=1)
