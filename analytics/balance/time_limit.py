"""Ending an audit on time, even where one game takes longer than its whole share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from takeback.analytics.simulation.lab import Lab


@contextmanager
def time_limit(lab: Lab, seconds: float) -> Iterator[threading.Event]:
    """Stops the lab after so long, as Ctrl-C does, and sets the event. Afterwards the run does not
    count as stopped."""
    expired = threading.Event()

    def expire() -> None:
        if not lab.stop.is_set():
            expired.set()
            lab.stop.set()

    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire)
    timer.start()
    try:
        yield expired
    finally:
        timer.cancel()
        timer.join()
        if expired.is_set() and not lab.failure:
            lab.stop.clear()
