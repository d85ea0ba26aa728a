"""`compare --until-sure`: looking again and again, without fooling oneself.

The games double from one look to the next, and look `k` may err with the chance 5% / (k (k + 1)).
Those chances add up to 5%, so the interval holds whenever the run stops.
"""

from collections.abc import Iterator

from msgspec import Struct

from takeback.analytics.statistics import stats
from takeback.core.contract.options import read_number
from takeback.events.errors import Refused

FIRST_LOOK = 100


class Sequential(Struct, frozen=True):
    within: float | None
    """A difference smaller than this does not matter."""

    @classmethod
    def read(cls, typed: str | None) -> "Sequential":
        if typed is None:
            return cls(None)
        size = read_number(typed.strip().rstrip("%"), "--within") / (100 if "%" in typed else 1)
        if size <= 0:
            raise Refused("--within takes a size above 0, such as 0.5 or 2%.")
        return cls(size)

    def looks(self, most: int) -> Iterator[tuple[int, float]]:
        """The number of games at each, and its chance to err."""
        look, games = 0, 0
        while games < most:
            look, games = look + 1, min(most, FIRST_LOOK << look)
            yield games, stats.ALPHA / (look * (look + 1))

    def is_negligible(self, change: stats.Estimate) -> bool:
        low, high = change.low, change.high
        return bool(
            self.within and low is not None and high is not None and max(-low, high) < self.within
        )
