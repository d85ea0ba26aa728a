"""Playing batches on a Dask cluster, and noticing when that has gone."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from takeback.analytics.simulation.workers import WorkersLost
from takeback.events.errors import Refused, shorten

T = TypeVar("T")

PATIENCE = 10.0
"""Seconds for which the cluster may be silent, or without a worker."""


async def _version_at(dask: Any, address: str) -> str:
    """Asked without a `Client`, which a scheduler of another version can leave half started and
    unable to close."""
    security = dask.Security().get_connection_args("client")
    async with dask.rpc(address, timeout=PATIENCE, connection_args=security) as scheduler:
        return str((await scheduler.versions())["packages"]["distributed"])


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise Refused(
                "--cluster needs Dask: install Takeback with its [cluster] extra."
            ) from None
        dask: Any = distributed
        # Its client logs tracebacks of what is reported here in a sentence.
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
        self.address = address
        try:
            theirs = asyncio.run(asyncio.wait_for(_version_at(dask, address), PATIENCE))
            if theirs != dask.__version__:
                raise Refused(
                    f"The scheduler at {address} has version {shorten(theirs)} of Dask, and this "
                    f"machine has {dask.__version__}. Install the same version on this machine, "
                    "the scheduler and every worker."
                )
            self._client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
        except Refused:
            raise
        except Exception as error:
            why = shorten(str(error), 200) or "it took too long."
            raise Refused(f"No Dask scheduler answers at {address}: {why}") from None
        self.size = sum(self._client.nthreads().values())
        if not self.size:
            self.close()
            raise Refused(f"The cluster at {address} has no workers.")
        self._killed: type[Exception] = dask.KilledWorker
        self.deaths: tuple[type[Exception], ...] = (self._killed,)
        self._asked = self._last_well = time.monotonic()

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        ours: Future[T] = Future()

        def finish(theirs: Any) -> None:
            try:
                ours.set_result(theirs.result(PATIENCE))
            except BaseException as error:
                ours.set_exception(self._explained(error))

        try:
            remote = self._client.submit(partial(task, *arguments), pure=False)
            remote.add_done_callback(finish)
            ours.add_done_callback(lambda _: remote)  # Dask drops a task that nobody holds.
        except Exception as error:
            ours.set_exception(self._explained(error))
        return ours

    def _explained(self, error: BaseException) -> Exception:
        if isinstance(error, Refused | self._killed):
            return error
        causes = [error, *filter(None, [error.__cause__, error.__context__])]
        if (
            any(isinstance(e, ImportError | AttributeError | RuntimeError) for e in causes)
            and self._is_connected
        ):
            return WorkersLost(
                f"The cluster at {self.address} cannot run the games. Its scheduler and every "
                f"worker need the same version of Takeback as this machine. It said: {shorten(repr(error), 200)}"
            )
        return WorkersLost(f"The scheduler at {self.address} has stopped answering.")

    @property
    def _is_connected(self) -> bool:
        return bool(self._client.status == "running")

    def check(self) -> None:
        now = time.monotonic()
        if now < self._asked + PATIENCE / 10:
            return
        self._asked = now
        try:
            workers = self._client.sync(self._client.scheduler.ncores, callback_timeout=PATIENCE)
        except Exception:
            raise WorkersLost(f"The scheduler at {self.address} has stopped answering.") from None
        if workers:
            self._last_well = now
        elif now > self._last_well + PATIENCE:
            raise WorkersLost(f"The cluster at {self.address} has lost its last worker.")

    def revive(self) -> None:
        time.sleep(0.1)  # The cluster restarts its own workers.

    def halt(self) -> None:
        pass

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)
