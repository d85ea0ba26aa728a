"""From forks to what each move is worth beside its peers, or beside the cost curve.

Each branch's payoff is taken for its fork's own level plus its move's worth, and the worths are
found by least squares. Their errors are summed game by game, since a game's forks hang together.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.stats import theilslopes

from takeback.analytics.balance.branching import Fork, is_declining
from takeback.analytics.statistics.stats import Estimate

FEWEST_FORKS = 20
MOST_MOVES = 400
LARGE_FAMILY = 5
"""Among so many, one can stand out from the usual spread."""

Vector = NDArray[np.float64]


class Worth(Struct, frozen=True):
    name: str
    family: str
    peers: tuple[str, ...]
    value: float
    """Above its peers, or above what its price should buy."""
    error: float
    forks: int
    spread: float
    """How much its peers truly differ, by the same measure."""
    price: float | None = None
    level: float = 0.0
    """Above declining, or else above the cheapest: its height on the cost curve."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(
            self.value, self.value - 1.96 * self.error, self.value + 1.96 * self.error, self.forks
        )


class Worths:
    def __init__(self, forks: Sequence[Fork], prices: Mapping[str, float]) -> None:
        self.counts = Counter(name for fork in forks for name in fork.payoffs)
        self.names = [name for name, n in self.counts.most_common(MOST_MOVES) if n >= FEWEST_FORKS]
        self._prices, self._at = prices, {name: n for n, name in enumerate(self.names)}
        self.moves: dict[str, Worth] = {}
        self.curves: dict[str, tuple[float, float]] = {}
        """For each family with prices: the line's intercept and slope."""
        if self.names:
            groups = self._solve(forks)
            for (family, _), members in self._families(groups).items():
                self._weigh(family, members, groups)

    def _solve(self, forks: Sequence[Fork]) -> Sequence[int]:
        """Returns a number for each move, equal for those that have met, if only through others."""
        size, rows = len(self.names), []
        for fork in forks:
            known = [(self._at[name], y) for name, y in fork.payoffs.items() if name in self._at]
            rows += [
                (fork.game, a, b, y - z, 1 / len(known))
                for (a, y), (b, z) in combinations(known, 2)
            ]
        games, first, second, gaps, weights = np.array(rows or [(0, 0, 0, 0, 0)]).T
        a, b = first.astype(int), second.astype(int)
        met = np.zeros((size, size))
        np.add.at(met, (a, b), weights)
        met += met.T
        inverse = np.linalg.pinv(np.diag(met.sum(axis=1)) - met, hermitian=True, rtol=1e-9)
        self._levels = inverse @ (
            np.bincount(a, weights * gaps, size) - np.bincount(b, weights * gaps, size)
        )
        errors = weights * (gaps - self._levels[a] + self._levels[b])
        game = np.unique(games, return_inverse=True)[1] % 4096
        by_game = np.zeros((game.max() + 1, size))
        np.add.at(by_game, (game, a), errors)
        np.add.at(by_game, (game, b), -errors)
        self._covariance = inverse @ (by_game.T @ by_game) @ inverse
        return list(connected_components(met > 0)[1])

    def _families(self, groups: Sequence[int]) -> dict[tuple[str, int], list[str]]:
        """Moves of one kind belong together if there are enough; the rest are weighed as one."""
        kinds = Counter(
            (name.partition(" ")[0], group) for name, group in zip(self.names, groups, strict=True)
        )
        found: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for name, group in zip(self.names, groups, strict=True):
            kind = name.partition(" ")[0]
            is_own = kinds[kind, group] >= LARGE_FAMILY and not is_declining(name)
            found[kind if is_own else "", group].append(name)
        return found

    def gap(self, name: str, other: str) -> tuple[float, float]:
        """How much better one move is than another, and the error of that."""
        contrast = np.zeros(len(self.names))
        contrast[[self._at[name], self._at[other]]] = 1, -1
        return self._of(contrast)

    def _of(self, contrast: Vector) -> tuple[float, float]:
        return float(contrast @ self._levels), float(
            np.sqrt(max(0, contrast @ self._covariance @ contrast))
        )

    def _weigh(self, family: str, members: list[str], groups: Sequence[int]) -> None:
        group = groups[self._at[members[0]]]
        beside = [name for name in self.names if groups[self._at[name]] == group]
        real = [name for name in (members if family else beside) if not is_declining(name)]
        prices = np.array([self._prices.get(name, np.nan) for name in real])
        is_priced = len(real) >= LARGE_FAMILY and not np.isnan(prices).any() and len({*prices}) > 2
        at = np.array([self._at[name] for name in real], int)
        levels, usual = self._levels[at], np.ones(len(real), bool)
        design = np.column_stack([np.ones(len(real)), *[prices] * is_priced])
        if len(real) >= LARGE_FAMILY:
            # One broken card must not bend the line that the others are judged by.
            rest = levels - (theilslopes(levels, prices).slope * prices if is_priced else 0)
            off = np.abs(rest - np.median(rest))
            usual = off <= max(3.7 * np.median(off), np.sort(off)[LARGE_FAMILY - 2])
        declining = [self._levels[self._at[name]] for name in beside if is_declining(name)]
        ground = declining[0] if len(declining) == 1 else min(levels, default=0)
        for name in members:
            peers = usual & np.array([each != name for each in real], bool)
            contrast, spread = np.zeros(len(self.names)), 0.0
            if peers.any():
                own = [1.0, *[self._prices.get(name, 0)] * is_priced]
                fit = np.linalg.pinv(design[peers])
                contrast[at[peers]] = -(own @ fit)
                spread = self._spread(at[peers], design[peers] @ fit) * float(
                    np.sqrt(1 + contrast @ contrast)
                )
            elif others := [self._at[each] for each in beside if each != name]:
                contrast[others] = -1 / len(others)
            else:
                continue
            contrast[self._at[name]] = 1
            level, price = float(self._levels[self._at[name]] - ground), self._prices.get(name)
            named = tuple(each for each in real if each != name)
            self.moves[name] = Worth(
                name, family, named, *self._of(contrast), self.counts[name], spread, price, level
            )
        if is_priced and {*real} <= {*members}:
            intercept, slope = np.linalg.pinv(design[usual]) @ (levels[usual] - ground)
            self.curves[family] = float(intercept), float(slope)

    def _spread(self, at: NDArray[np.int_], hat: Vector) -> float:
        """Of these moves about their line, less what is only noise."""
        rest = np.eye(len(at)) - hat
        squares = float(np.sum((rest @ self._levels[at]) ** 2))
        noise = float(np.trace(rest @ self._covariance[np.ix_(at, at)] @ rest.T))
        return float(np.sqrt(max(0, squares - noise) / max(1, np.trace(rest))))
