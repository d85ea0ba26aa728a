"""How long a command takes to start, and random play on one worker. The best of three."""

import subprocess
import time

from running import COMMAND


def seconds(place, *arguments):
    command, times = [*COMMAND, *map(str, arguments), "--data", place], []
    for _ in range(3):
        began = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - began)
    return min(times)


def run(place, report):
    report("`simulate pig -n 1`", seconds(place, "simulate", "pig", "-n", 1), "s")
    for game, games in (("survivalist", 300), ("weather-or-not", 200)):
        flags = ["simulate", game, "--bots", "random", "--seed", 1, "--no-store", "--jobs", 1, "-n"]
        spent = seconds(place, *flags, 1 + games) - seconds(place, *flags, 1)
        report(f"{game}, random play, less start-up", games / spent, "games/s")
