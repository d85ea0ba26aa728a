"""What keeping versions costs, for a game with 20 MB of art."""

import os
import subprocess
import time
from random import Random
from unittest import mock

from running import COMMAND
from takeback.core.loading import library
from takeback.core.loading.recording import Recording
from takeback.core.loading.starters import write_starter
from takeback.core.versions import lookup
from takeback.core.versions.keeping import keep
from takeback.events.folder import Folder

VERSIONS = 500
START = """
import os, sys
from takeback.tui.cli import main
from takeback.tui.app import Takeback
Takeback.run = lambda app: (app._first(), os._exit(0))
sys.stdin.isatty = sys.stdout.isatty = lambda: True
main()
"""


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def run(place, report):
    os.chdir(place)
    folder, game, rng = Folder(place / "data").use(), write_starter("g", "deck-builder"), Random(0)
    (game / "art").mkdir()
    for number in range(100):
        (game / f"art/{number}.png").write_bytes(rng.randbytes(200_000))
    source = (game / "__init__.py").read_text()
    for number in range(VERSIONS):
        (game / "__init__.py").write_text(f"{source}\nDRAFT = {number}\n")
        keep(folder, lookup.load_given("g"))
    used = sum(file.stat().st_blocks * 512 for file in folder.versions.iterdir())
    report(f"{VERSIONS} versions with 20 MB of art, on the disk", used / 1e6, "MB", at_most=30)

    def command(*arguments):
        return seconds(lambda: subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL))

    listings = [command(*COMMAND, "versions", "g", "--json") for _ in range(4)]
    report("listing them, the first time", listings[0], "s")
    report("listing them again", min(listings[1:]), "s")

    def plain():
        with mock.patch.object(Recording, "_named_in", lambda *_: ()):
            library.load("g")

    start = min(command(COMMAND[0], "-c", START, "play", "g") for _ in range(5))
    rounds = [
        (seconds(lambda: keep(folder, lookup.load_given("g"))), seconds(plain)) for _ in range(9)
    ]
    kept, bare = map(min, zip(*rounds, strict=True))
    report("starting a game, before its first paint", start * 1000, "ms")
    report("of which for its version", 100 * (kept - bare) / start, "%", at_most=5)
