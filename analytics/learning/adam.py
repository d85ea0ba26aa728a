"""Fitting the weights to a batch of decisions, by Adam."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from takeback.analytics.learning import settings
from takeback.analytics.learning.gradients import Batch, gradients
from takeback.core.bots.learned.vocabulary import Floats

DENSE = 0.04
"""Features in more than this share of views are multiplied as a full matrix, which is faster."""
STEADY = 3e-5
"""Adam's epsilon. It is large, so that a rare feature is not moved far by little evidence."""


class Adam:
    def __init__(self, weights: Mapping[str, Floats], rng: np.random.Generator) -> None:
        self.weights = {name: array.copy() for name, array in weights.items()}
        self.momentum = {name: np.zeros_like(array) for name, array in weights.items()}
        self.squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self._rng, self._steps = rng, 0

    def fit(self, batch: Batch, rates: Iterable[float], pull_back: float, imitation: float) -> None:
        """Once through the decisions at each of the rates."""
        weights, views, count = self.weights, batch.views, len(batch.sizes)
        common = np.bincount(views.indices, minlength=views.shape[1]) > DENSE * count
        dense, batch = views[:, common].toarray(), batch._replace(views=views[:, ~common])
        # Inputs are centred, as learning needs. The bias takes that up, so play need not know.
        dense -= (centre := dense.mean(axis=0))
        weights["first_bias"] += centre @ weights["view_weights"][common]
        for rate in rates:
            order = self._rng.permutation(count)
            for rows in np.array_split(order, max(1, count // settings.MINIBATCH)):
                part = batch.take(rows), dense[rows], common
                self._step(gradients(weights, *part, pull_back, imitation)[1], rate)
        weights["first_bias"] -= centre @ weights["view_weights"][common]

    def _step(self, slopes: dict[str, Floats], rate: float) -> None:
        self._steps += 1
        size = rate * math.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        for name, slope in slopes.items():
            momentum, squares = self.momentum[name], self.squares[name]
            momentum *= 0.9
            momentum += 0.1 * slope
            squares *= 0.99
            slope *= slope
            squares += 0.01 * slope
            np.sqrt(squares, out=slope)
            slope += STEADY
            np.divide(momentum, slope, out=slope)
            slope *= size
            self.weights[name] -= slope
            if slope.ndim > 1:
                self.weights[name] *= 1 - settings.WEIGHT_DECAY * rate
        # Numbers that fade toward zero become very slow to compute with.
        if self._steps % 100 == 0:
            for array in (*self.momentum.values(), *self.squares.values()):
                array[np.abs(array) < 1e-25] = 0
