"""How long a person has spent on each decision, leaving out time away."""

import time
from collections import Counter
from collections.abc import Callable

AWAY_SECONDS = 600
"""With no key or click for this long, nobody was at the table."""


class Stopwatch:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._thinking: Counter[int] = Counter()
        self._on_clock: Counter[int] = Counter()
        self._node: int | None = None
        self._clocked = False
        self._since = now()

    def watch(self, node: int | None, clocked: bool = False) -> None:
        """Count time toward this node's decision from now on, or toward none. Any sign of life
        calls this."""
        passed = self._passed()
        if self._node is not None:
            self._thinking[self._node] += passed if passed < AWAY_SECONDS * 1000 else 0
            self._on_clock[self._node] += passed * self._clocked
        self._node, self._clocked, self._since = node, clocked, self._since + passed / 1000

    def _passed(self) -> int:
        return int((self._now() - self._since) * 1000)

    def on_clock(self, node: int) -> int:
        return self._on_clock[node] + self._passed() * (self._clocked and node == self._node)

    def read(self, node: int) -> tuple[int, int]:
        """The thinking time, and the time on the game's clock."""
        self.watch(self._node, self._clocked)
        return self._thinking[node], self._on_clock[node]

    def forget(self, node: int) -> None:
        self.watch(None)
        del self._thinking[node], self._on_clock[node]
