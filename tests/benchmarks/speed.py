"""Today's commands against the first release's, in turns, on one worker. The best of three."""

import subprocess
import time

from released import released_command
from running import COMMAND


def seconds(command, place, *arguments):
    began = time.perf_counter()
    subprocess.run(
        [*command, *map(str, arguments), "--data", place], stdout=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - began


def best(place, *runs):
    return map(
        min,
        zip(
            *(
                [seconds(command, place, *arguments) for command, arguments in runs]
                for _ in range(3)
            ),
            strict=True,
        ),
    )


def run(place, report):
    if not (release := released_command()):
        return
    old, new = best(
        place, *((command, ["simulate", "pig", "-n", 1]) for command in (release, COMMAND))
    )
    report("`simulate pig -n 1`", new, "s")
    report("against the release", new / old, "times", at_most=0.5)
    for game, games in (("survivalist", 300), ("weather-or-not", 200)):
        flags = ["simulate", game, "--bots", "random", "--seed", 1, "--no-store", "--jobs", 1, "-n"]
        runs = [(command, [*flags, n]) for command in (release, COMMAND) for n in (1, games)]
        old_start, old, new_start, new = best(place, *runs)
        report(
            f"{game}, random play, less start-up: against the release",
            (old - old_start) / (new - new_start),
            "times",
            at_least=2,
        )
