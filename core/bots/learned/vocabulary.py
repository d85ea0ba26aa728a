"""Tokens, and the features that each stands for.

A token is one fact, such as "my gold is 7". It stands for a few features: here "my gold" as a
number, and "my gold is exactly 7". A network has weights for features, which it knows by a hash of
their names, so a fact that it has never met costs nothing and breaks nothing.
"""

from hashlib import blake2b
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int64]

MOST_TOKENS = 100_000


class Vocabulary:
    def __init__(self) -> None:
        self._ids: dict[object, int] = {}
        self.keys: list[int] = []
        self.values: list[float] = []
        self.starts = [0]
        """Token `n` has the keys and values from `starts[n]` up to `starts[n + 1]`."""
        self.size = 0
        self.flag("unknown")

    def flag(self, *names: str) -> int:
        return self.token(*((name, 1.0) for name in names))

    def token(self, *features: tuple[str, float]) -> int:
        found = self._ids.get(features)
        if found is None:
            if self.size >= MOST_TOKENS:
                return 0
            for name, value in features:
                digest = blake2b(name.encode(errors="replace"), digest_size=8).digest()
                self.keys.append(int.from_bytes(digest, "big", signed=True))
                self.values.append(value)
            self.starts.append(len(self.keys))
            found = self._ids[features] = self.size
            self.size += 1
        return found


def rows_of(known: Integers, keys: Integers) -> tuple[Integers, NDArray[np.bool_]]:
    """Where each of `keys` is among the sorted `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(keys), np.int64), np.zeros(len(keys), np.bool_)
    rows = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return rows, known[rows] == keys


class Embeddings:
    """For each token, the sum of its features' weights, worked out when it is first needed."""

    def __init__(self, vocabulary: Vocabulary, keys: Integers, weights: Floats) -> None:
        self._vocabulary, self._keys, self._weights = vocabulary, keys, weights
        self._table = np.zeros((0, weights.shape[1]))
        self._filled = 0

    def table(self) -> NDArray[np.float64]:
        vocabulary, filled = self._vocabulary, self._filled
        if filled < vocabulary.size:
            if len(self._table) < vocabulary.size:
                grown = np.zeros((2 * vocabulary.size, self._table.shape[1]))
                grown[:filled] = self._table[:filled]
                self._table = grown
            if len(self._keys):
                first = vocabulary.starts[filled]
                rows, known = rows_of(self._keys, np.array(vocabulary.keys[first:], np.int64))
                values = np.array(vocabulary.values[first:], np.float32) * known
                starts = np.array(vocabulary.starts[filled:-1]) - first
                self._table[filled : vocabulary.size] = np.add.reduceat(
                    self._weights[rows] * values[:, None], starts
                )
            self._filled = vocabulary.size
        return self._table
