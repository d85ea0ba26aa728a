"""The real app on a pseudo-terminal: from a key going in to the last byte of its painting."""

import sys
import time
from statistics import median, quantiles

from running import Terminal
from sitting import moves, play_on, sit
from takeback.events.folder import Folder

EMPTY = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("ready")

Empty().run()
"""
QUIET = 0.04


def start_up(text, *arguments, **options):
    began = time.perf_counter()
    with Terminal(*arguments, **options) as terminal:
        while text not in terminal.text:
            terminal.read()
        return time.perf_counter() - began


def painting(keys, size):
    """The 95th percentile, in milliseconds."""
    with Terminal("open", size=size) as terminal:
        terminal.expect("Quit")
        while terminal.read(1):
            pass
        times = []
        for key in keys:
            began = time.perf_counter()
            terminal.type(key)
            assert terminal.read(5), f"{key} painted nothing"
            painted = time.perf_counter()
            while terminal.read(QUIET):
                painted = time.perf_counter()
            times.append((painted - began) * 1000)
    return quantiles(times, n=20)[-1]


def run(place, report):
    folder = Folder(place / "data")

    def prepare(game, seats, events, **options):
        session = sit(folder, game, seats, **options)
        while session.node.step < events:
            if options:  # Aimless moves, past the round at which a simulation would stop.
                session.play(moves(session)[-1 if session.node.step % 3 else 0])
            else:
                play_on(session, 1)
            assert not session.node.ended
        session.close()

    rewinds = ("[" * 10 + "]" * 10) * 5
    for size in ((80, 24), (140, 45)):
        for game in ("dark-winter", "survivalist"):
            prepare(game, ["Ann"] * 4, 100)
            report(
                f"{game}, {size[0]}x{size[1]}: rewind, p95",
                painting(rewinds, size),
                "ms",
                at_most=50,
            )
    found = {}
    for events in (100, 10_000):
        prepare("weather-or-not", ["Ann", "Bob"], events, target=50)
        for what, keys in (("rewind", rewinds), ("move", "1\r" * 50)):
            found[what, events] = painting(keys, (140, 45))
            report(
                f"weather-or-not, 140x45, {events:,} events: {what}, p95",
                found[what, events],
                "ms",
                at_most=50,
            )
    for what in ("rewind", "move"):
        report(
            f"{what} at 10,000 events against 100",
            found[what, 10_000] / found[what, 100],
            "times",
            at_most=1.5,
        )

    trials = [
        (
            start_up("ready", "-c", EMPTY, command=[sys.executable]),
            start_up("New game"),
            start_up("Survivors", "play", "dark-winter"),
        )
        for _ in range(7)
    ]
    empty, home, table = map(median, zip(*trials, strict=True))
    report("start-up of an empty Textual app", empty, "s")
    report("start-up to the home screen, against that", home / empty, "times", at_most=3)
    report("start-up to the table, against that", table / empty, "times", at_most=3)
