"""One press makes one move. A terminal does not say that a key is being held, so its timing must."""

import time
from collections.abc import Callable

HELD = 0.13
"""Seconds. A held key repeats faster than this, and no finger does."""
DOUBLE_TAP = 0.3
FIRST_REPEAT = 0.8
"""A held key has begun to repeat by then."""


class Repeats:
    def __init__(
        self,
        after: Callable[[float, Callable[[], object]], object],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        """`after(seconds, act)` calls back later."""
        self._after, self._now = after, now
        self._key, self._pressed, self._moved = "", 0.0, 0.0

    def forget(self) -> None:
        """The player has done something else, so the next press is meant."""
        self._key = ""

    def press(self, key: str, move: Callable[[], object]) -> None:
        now, is_same = self._now(), key == self._key
        is_repeat = now - self._pressed < HELD or now - self._moved < DOUBLE_TAP
        self._key, self._pressed = key, now

        def make() -> None:
            if self._pressed == now:
                self._moved = self._now()
                move()

        if not is_same or (not is_repeat and now - self._moved >= FIRST_REPEAT):
            make()
        elif not is_repeat:  # It may be a held key's first repeat. Then another follows at once.
            self._after(HELD, make)
