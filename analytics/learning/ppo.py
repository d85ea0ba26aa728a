"""The learner: proximal policy optimisation of a small network, in NumPy."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from takeback.analytics.learning import settings
from takeback.analytics.learning.adam import Adam
from takeback.analytics.learning.average_play import AveragePlay
from takeback.analytics.learning.gradients import Batch, forward
from takeback.analytics.learning.selfplay import Experience, Sparse
from takeback.core.bots.learned.advice import ADVICE_ODDS
from takeback.core.bots.learned.network import Network
from takeback.core.bots.learned.vocabulary import Floats, Integers, rows_of

LEAST_SIGHTINGS = 3
"""A feature gets weights once it has come up so often in one update."""
MOST_FEATURES = 12_000

_WEIGHTS = [name for name in Network.__struct_fields__ if not name.endswith("keys")]


def new_network(rng: np.random.Generator) -> Network:
    """It has no features yet, so all moves are alike to it."""
    first, second, query = settings.FIRST_LAYER, settings.SECOND_LAYER, settings.QUERY

    def normal(spread: float, *shape: int) -> Floats:
        return (rng.standard_normal(shape) * spread).astype(np.float32)

    output, nothing = normal(0.3 / math.sqrt(second), second, query + 1), np.zeros(0, np.int64)
    hidden = normal(math.sqrt(2 / first), first, second)
    return Network(
        nothing,
        normal(0, 0, first),
        normal(0.1, first),
        hidden,
        normal(0, second),
        output,
        normal(0.1, query + 1),
        nothing,
        normal(0, 0, query),
    )


class Learner:
    def __init__(self, network: Network, rng: np.random.Generator, mixes: bool = False) -> None:
        self._mixes, self._rng, self._updates = mixes, rng, 0
        self._keys = {"view": network.view_keys, "move": network.move_keys}
        self._average: dict[str, Floats] = {n: getattr(network, n).copy() for n in _WEIGHTS}
        self._adam, self._average_play = Adam(self._average, rng), AveragePlay(rng)

    def network(self, averaged: bool = False) -> Network:
        weights = (
            self._average_play.imitated(self._average, self._keys)
            if averaged
            else self._adam.weights
        )
        arrays = {name: array.copy() for name, array in weights.items()}
        return Network(view_keys=self._keys["view"], move_keys=self._keys["move"], **arrays)

    def update(self, parts: Sequence[Experience], stage: settings.Stage) -> None:
        batch, weights = self._batch(parts, stage.wary), self._adam.weights
        count, scale = len(batch.sizes), float(batch.advantages.std()) + 1e-6
        batch = batch._replace(advantages=(batch.advantages - batch.advantages.mean()) / scale)
        trajectories = sum(part.trajectories for part in parts)
        per_game = trajectories / count / scale
        pull_back = stage.entropy * per_game
        if self._mixes and stage.mixing:
            self._average_play.note(weights, self._keys, batch)
            pull_back += (magnet := settings.MAGNET * stage.mixing * per_game)
            batch.anchor[:] += (
                (forward(self._average, batch).scores - batch.anchor) * magnet / pull_back
            )
        facts = sum(len(part.views.tokens) for part in parts) / count
        rate = stage.rate * min(1.0, math.sqrt(settings.FEW_FACTS / facts))
        self._adam.fit(batch, [rate] * settings.EPOCHS, pull_back, stage.barrier)
        self._updates += 1
        for name, average in self._average.items():
            average += (weights[name] - average) / max(6, settings.AVERAGING * self._updates)

    def _batch(self, parts: Sequence[Experience], wary: float) -> Batch:
        views = self._features("view", [part.views for part in parts])
        moves = self._features("move", [part.moves for part in parts])
        sizes, advised, *outcomes = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("choices", "advised", "taken", "log_odds", "advantages", "returns")
        )
        prior, told = np.zeros(sizes.sum(), np.float32), advised >= 0
        prior[(np.cumsum(sizes) - sizes + advised)[told]] = np.log(ADVICE_ODDS * (sizes[told] - 1))
        even = np.repeat(1 / sizes, sizes).astype(np.float32)
        return Batch._make((views, sizes, *outcomes, moves, prior, wary * prior, even))

    def _features(self, side: str, parts: Sequence[Sparse]) -> Any:
        """A matrix with a row for each view or move, and a column for each known feature."""
        sightings = [
            np.repeat(np.bincount(p.tokens, minlength=len(p.key_starts) - 1), np.diff(p.key_starts))
            for p in parts
        ]
        keys, inverse = np.unique(
            np.concatenate([part.keys for part in parts]), return_inverse=True
        )
        seen = np.bincount(inverse, np.concatenate(sightings))
        new = (seen >= LEAST_SIGHTINGS) & ~rows_of(self._keys[side], keys)[1]
        self._admit(
            side, keys[new][np.argsort(-seen[new])[: MOST_FEATURES - len(self._keys[side])]]
        )
        matrices, known_keys = [], self._keys[side]
        for part in parts:
            columns, known = rows_of(known_keys, part.keys)
            size = len(part.key_starts) - 1
            features = sparse.csr_array(
                (part.values * known, columns, part.key_starts), (size, max(1, len(known_keys)))
            )
            ones = np.ones(len(part.tokens), np.float32)
            matrices.append(
                sparse.csr_array((ones, part.tokens, part.starts), (len(part.starts) - 1, size))
                @ features
            )
        return sparse.vstack(matrices, "csr")[:, : len(known_keys)]

    def _admit(self, side: str, keys: Integers) -> None:
        """New features start without effect, but for the very first, which break the symmetry."""
        name, old = f"{side}_weights", self._keys[side]
        if not len(keys):
            return
        order = np.argsort(merged := np.concatenate([old, keys]))
        self._keys[side] = merged[order]
        zeros = np.zeros((len(keys), self._average[name].shape[1]), np.float32)
        start = zeros + self._rng.normal(0, 0.06, zeros.shape).astype(np.float32) * (
            side == "view" and not len(old)
        )
        for store, rows in (
            (self._adam.weights, start),
            (self._average, start),
            (self._adam.momentum, zeros),
            (self._adam.squares, zeros),
        ):
            store[name] = np.concatenate([store[name], rows])[order]
