"""Where batches are played: in this process or in a pool of processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any, Protocol, TypeVar

from takeback.events.errors import Refused

T = TypeVar("T")

GRACE = 2.0
"""Seconds that workers get to hand in their finished games once they are told to stop."""
MOST_ON_WINDOWS = 61


class WorkersLost(Refused):
    """The cluster has gone, or cannot do the work."""


class Workers(Protocol):
    """A task is a module's function that takes `stopped`, and gives up early once that is true."""

    size: int
    deaths: tuple[type[Exception], ...]
    """What a batch raises when its worker has died."""

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]: ...
    def check(self) -> None:
        """Raise `WorkersLost` if no batch can be expected any more."""

    def revive(self) -> None: ...
    def halt(self) -> None: ...
    def close(self) -> None: ...


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Here:
    size = 1
    deaths: tuple[type[Exception], ...] = ()

    def __init__(self, stopped: Callable[[], bool]) -> None:
        self.stopped = stopped

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(task(*arguments, stopped=self.stopped))
        return future

    def revive(self) -> None:
        pass

    check = halt = close = revive


class Pool:
    deaths: tuple[type[Exception], ...] = (BrokenExecutor,)

    def __init__(self, size: int) -> None:
        self.size = min(size, MOST_ON_WINDOWS) if sys.platform == "win32" else size
        # Forking is unsafe beside threads, and Windows has none.
        self._context = multiprocessing.get_context("spawn")
        self._halted = self._context.RawValue("b", 0)
        self._pool = self._start()

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.size, self._context, _start_worker, (self._halted,))

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        try:
            with _worker_environment():  # A worker starts with the first batch that needs it.
                return self._pool.submit(_work, task, *arguments)
        except BrokenExecutor as error:
            future: Future[T] = Future()
            future.set_exception(error)
            return future

    def check(self) -> None:
        pass  # A pool reports a death through the batch's future.

    def revive(self) -> None:
        self._pool.shutdown()
        self._pool = self._start()

    def halt(self) -> None:
        self._halted.value = 1

    def close(self) -> None:
        self.halt()
        # A game stuck in a loop of its own never looks at the flag.
        for process in multiprocessing.active_children():
            process.terminate()
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def _worker_environment() -> Iterator[None]:
    """With fixed hashing, a game that goes through a set of texts gives the same games in every
    worker. And each worker has one core, so NumPy is to start no threads of its own."""
    settings = {
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "VECLIB_MAXIMUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
    }
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)


_halted: Any = None


def _start_worker(halted: Any) -> None:
    global _halted
    _halted = halted
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    os.dup2(2, 1)  # A game's print() must not end up in --json.
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)


def _work(task: Callable[..., T], *arguments: Any) -> T:
    return task(*arguments, stopped=lambda: bool(_halted.value))
