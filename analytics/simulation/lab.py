"""One run of the lab: its workers, its progress, what it stores, and its record afterwards."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from types import TracebackType
from typing import Any, TypeVar

from takeback.analytics.db import runs
from takeback.analytics.db.schema import RowBlock
from takeback.analytics.db.spool import write_spool
from takeback.analytics.documents.document import Document, Paragraph
from takeback.analytics.simulation import workers
from takeback.analytics.simulation.batches import crashed_batch, play_batch
from takeback.analytics.simulation.cluster import Cluster
from takeback.analytics.simulation.jobs import MAX_GAMES, Batch, Destination, Job
from takeback.analytics.simulation.results import Result
from takeback.analytics.statistics import stats
from takeback.core.bots.names import stale_warnings
from takeback.core.bots.saved import take_notices
from takeback.core.contract.errors import EndlessLoopError
from takeback.core.versions.keeping import keep
from takeback.events import inputs
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import UNFINISHED, new_id, now
from takeback.events.store import Store

T = TypeVar("T")

BATCH_SECONDS = 0.3
MAX_BATCH = 4000
SPOOL_BYTES = 16 << 20
SPOOL_SECONDS = 10.0
"""Finished games go to the disk when either is reached."""
LOST = "A worker process stopped unexpectedly, so the run has ended early."
DIED = "A worker process stopped unexpectedly. Another one played its games again."


class Stopped(Refused):
    """The run was stopped before it had anything to say."""


class Lab:
    """Use it in a `with` block. `jobs=0` plays in this process, and None on every core."""

    def __init__(
        self,
        folder: Folder,
        command: str = "",
        jobs: int | None = None,
        cluster: str | None = None,
        progress: Callable[[int, int], None] = lambda done, planned: None,
    ) -> None:
        self.folder = folder
        self.command = command
        self.inputs = inputs.current()
        self.run_id = f"run-{new_id()[:8]}"
        self.started_at = now()
        self.stop = threading.Event()
        self.played = self.planned = self.stored = 0
        self.warnings: list[str] = []
        self.notices: list[str] = []
        """Of the data folder, and so no part of the result."""
        self._warned_stale = False
        self.show: Callable[[Document], object] = lambda document: None
        """Is given how things stand, by a run that has more to show than a count."""
        self.failure = ""
        """Why the run stopped, if nobody asked it to."""
        self._jobs, self._cluster, self._progress = jobs, cluster, progress
        self._workers: workers.Workers | None = None
        self._unfinished = ""
        """The game of a run that has stored games, but has no result yet."""
        self._unspooled: list[RowBlock] = []
        self._spooled_at = time.monotonic()
        self._loader = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None

    def __enter__(self) -> "Lab":
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            self._spool()
            if self._unfinished:
                self._record_unfinished()
        finally:
            self._loader.shutdown()
            if self._workers:
                self._workers.close()

    def destination(self, part: str = "") -> Destination:
        """A place in the database for one job of this run."""
        return Destination(self.run_id, f"{self.run_id}-{part}".rstrip("-"), self.started_at)

    def plan(self, games: int) -> None:
        if self.planned + games > MAX_GAMES:
            raise Refused(f"That is {self.planned + games:,} games; a run may have {MAX_GAMES:,}.")
        self.planned += games

    def count(self, games: int) -> None:
        self.played += games
        self.report(self.played, max(self.played, self.planned))

    def report(self, done: int, planned: int, standing: Document | None = None) -> None:
        """Say how far the run has come, and perhaps how things stand."""
        self._progress(done, planned)
        if standing:
            self.show(standing)

    def play(
        self, job: Job, indices: range, destination: Destination | None = None, store: bool = True
    ) -> Iterator[Batch]:
        """The games in order, in batches. Once `stop` is set, only those that have finished.

        With a `destination` the batches carry their rows, which go into the database if `store` is set.
        """
        self.warn_of_stale_bots(job)
        for batch in self._until_lost(self._batches(job, indices, destination)):
            self.count(len(batch.games))
            if destination and store:
                if not self._unfinished:
                    self._unfinished = job.game
                    self._record_unfinished()
                self.stored += len(batch.games)
                self._unspooled += batch.blocks
                size = sum(len(chunk) for block in self._unspooled for chunk in block.chunks)
                if size > SPOOL_BYTES or time.monotonic() > self._spooled_at + SPOOL_SECONDS:
                    self._spool()
            if batch.stuck:
                raise EndlessLoopError(batch.stuck)
            yield batch

    def warn_of_stale_bots(self, job: Job) -> None:
        stale = (
            stale_warnings(job.load(), job.rules, len(job.bots), job.trained) if job.trained else []
        )
        if stale and not self._warned_stale:
            self.warnings += stale
            self._warned_stale = True

    @property
    def size(self) -> int:
        """How many tasks run at once."""
        return self._pool().size

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        """Any other work for the workers. `outcome` waits for it."""
        return self._pool().submit(task, *arguments)

    def outcome(self, future: Future[T]) -> T:
        """Raises `Stopped` if the run is stopped first, or has lost its workers."""
        losses: tuple[type[Exception], ...] = (workers.WorkersLost, *self._pool().deaths)
        try:
            if self._wait(future):
                return future.result()
        except losses as error:
            self._fail(str(error) if isinstance(error, Refused) else LOST)
        raise Stopped("Stopped.")

    def _until_lost(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Losing the cluster stops the run, as Ctrl-C does, and keeps what has finished."""
        try:
            yield from batches
        except workers.WorkersLost as error:
            if not self.played:
                raise
            self._fail(str(error))

    def _fail(self, why: str) -> None:
        self.failure = why
        self.warnings.append(why)
        self.stop.set()

    def finish(self, result: Result) -> runs.Run:
        """Record the run, and see its games into the database if that is free."""
        if self.stop.is_set():
            done = f"Stopped after {self.played:,}{f' of {self.planned:,}' * bool(self.planned)} games."
            done += " They are kept." * bool(self.stored)
            self.warnings.insert(0, done)
        self.warnings += take_notices()
        if self.stored:
            self.warnings += self.settle()
        document, game = result.document(), result.game_id
        warned = [*(Paragraph(warning, "warn") for warning in self.warnings), *document.blocks]
        data = {"run_id": self.run_id, "game": game, **result.json(), "stopped": self.stop.is_set()}
        if own := next(iter(self.inputs.games.values()), None):
            data["version_id"] = own.version_id
        self._unfinished = ""
        return self._record(result.kind, game, Document(document.title, warned), data)

    def _record_unfinished(self) -> None:
        """So that its games can be found and pruned, come what may."""
        self._record(UNFINISHED, self._unfinished, Document("This run did not finish.", ()), {})

    def _record(self, kind: str, game: str, said: Document, data: dict[str, Any]) -> runs.Run:
        self._keep_games()
        store, read = Store(self.folder), self.inputs
        snapshots = {typed: (each.identity, each.snapshot) for typed, each in read.games.items()}
        files = {path: store.put(content) for path, content in read.files.items()}
        pin = f" --as-in {self.run_id}" * bool(snapshots or files or read.sessions)
        about = (kind, game, self.started_at, self.played, self.stored, self.command + pin)
        run = runs.Run(
            runs.FORMAT, self.run_id, *about, said, data, snapshots, files, read.sessions
        )
        runs.save(self.folder, run)
        return run

    def _keep_games(self) -> None:
        for game in self.inputs.games.values():
            if not game.snapshot:
                keep(self.folder, game)

    def settle(self) -> list[str]:
        """Load all that has been stored so far. Returns a warning if that has to wait."""
        from takeback.analytics.db import store

        self._spool()
        try:
            warnings = store.sync(self.folder, patience=1)
        except Refused as error:
            return [f"{error} The games wait in {self.folder.spool} for the next query."]
        self.notices += warnings
        return []

    def _spool(self) -> None:
        self._spooled_at = time.monotonic()
        if self._unspooled:
            from takeback.analytics.db import store

            blocks, self._unspooled = self._unspooled, []
            write_spool(self.folder, self.run_id, blocks)
            # Waiting here keeps a load, and with it memory, to one spooled file.
            if self._loading:
                self._loading.result()
            self._loading = self._loader.submit(store.sync_if_free, self.folder)

    def _pool(self) -> workers.Workers:
        if self._workers is None:
            self._keep_games()
            if self._cluster:
                self._workers = Cluster(self._cluster)
            elif self._jobs == 0:
                self._workers = workers.Here(self.stop.is_set)
            else:
                self._workers = workers.Pool(self._jobs or workers.cores())
        return self._workers

    def _batches(
        self, job: Job, indices: range, destination: Destination | None
    ) -> Iterator[Batch]:
        pool, size = self._pool(), 1
        flying: deque[tuple[range, Future[Batch]]] = deque()
        while indices or flying:
            while indices and len(flying) < 3 * pool.size and not self.stop.is_set():
                share = min(size, -(-len(indices) // (2 * pool.size)))
                flying.append(
                    (indices[:share], pool.submit(play_batch, job, indices[:share], destination))
                )
                indices = indices[share:]
            stats.distributions()  # They load while the workers start.
            if not flying or not self._wait(flying[0][1]):
                yield from self._salvage([future for _, future in flying])
                return
            part, future = flying.popleft()
            if isinstance(future.exception(), pool.deaths):
                self.warnings += [DIED] * (DIED not in self.warnings)
                lost = [(part, future), *flying]
                flying.clear()
                for _, each in lost:
                    self._wait(each)
                pool.revive()
                yield from itertools.chain(*(self._again(job, *each, destination) for each in lost))
                continue
            batch = future.result()
            pace = BATCH_SECONDS * len(batch.games) / (batch.seconds + 1e-9)
            size = max(1, min(int(pace), 8 * len(part), MAX_BATCH))
            yield batch

    def _again(
        self, job: Job, part: range, tried: Future[Batch] | None, destination: Destination | None
    ) -> Iterator[Batch]:
        """Play a lost part alone, halving it until a game that kills its worker stands out."""
        pool = self._pool()
        future = (
            tried
            if tried and tried.done() and not tried.exception()
            else pool.submit(play_batch, job, part, destination)
        )
        if not self._wait(future):
            return
        if not isinstance(future.exception(), pool.deaths):
            yield future.result()
            return
        pool.revive()
        if len(part) == 1:
            yield crashed_batch(job, part[0], destination)
        else:
            for half in (part[: len(part) // 2], part[len(part) // 2 :]):
                yield from self._again(job, half, None, destination)

    def _wait(self, future: Future[Any]) -> bool:
        while not future.done() and not self.stop.is_set():
            if not wait([future], 0.1).done:
                self._pool().check()
        return future.done()

    def _salvage(self, futures: list[Future[Batch]]) -> Iterator[Batch]:
        self._pool().halt()
        wait(futures, workers.GRACE)
        yield from (f.result() for f in futures if f.done() and not f.exception())


@contextmanager
def time_limit(lab: Lab, seconds: float) -> Iterator[threading.Event]:
    """Stops the lab after so long, as Ctrl-C does, even in the middle of a game, and sets the event.
    Afterwards the run does not count as stopped."""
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
