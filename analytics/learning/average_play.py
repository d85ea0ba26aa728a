"""One network that plays as the learner has on average.

Where there are secrets, self-play circles round the best mix of moves and never settles, but its
average does. A mean of the weights is not that average, so a network is taught to imitate it, as in
neural fictitious self-play (Heinrich and Silver, 2016).
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from takeback.analytics.learning import settings
from takeback.analytics.learning.adam import Adam
from takeback.analytics.learning.gradients import Batch, forward
from takeback.core.bots.learned.vocabulary import Floats, Integers

Keys = Mapping[str, Integers]
"""The features of views and of moves that have weights, in order."""


class AveragePlay:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._noted = rng, 0
        self._samples: list[tuple[int, Keys, Batch]] = []

    def note(self, weights: Mapping[str, Floats], keys: Keys, batch: Batch) -> None:
        """Keep some of an update's decisions, with the chances that it gave their moves."""
        batch = batch.take(self._rng.permutation(len(batch.sizes))[: settings.SAMPLED])
        batch = batch._replace(
            copied=np.exp(forward(weights, batch).scores), advantages=0 * batch.advantages
        )
        self._noted += 1
        oldest = (1 - settings.REMEMBERED) * self._noted
        self._samples = [each for each in self._samples if each[0] > oldest]
        if len(self._samples) >= settings.MOST_SAMPLES:
            del self._samples[self._rng.integers(len(self._samples))]
        self._samples.append((self._noted, dict(keys), batch))

    def imitated(self, weights: Mapping[str, Floats], keys: Keys) -> Mapping[str, Floats]:
        """Starting from these weights. With too few samples for a good copy, they stay as they are."""
        if len(self._samples) < settings.FEWEST_SAMPLES:
            return weights
        batches = [_renumbered(batch, then, keys) for _, then, batch in self._samples]
        joined = [
            sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.concatenate(parts)
            for parts in zip(*batches, strict=True)
        ]
        adam = Adam(weights, self._rng)
        adam.fit(Batch._make(joined), settings.IMITATION_RATES, 0, 1)
        return adam.weights


def _renumbered(batch: Batch, then: Keys, now: Keys) -> Batch:
    """Features that were admitted since have moved the columns."""
    views, moves = (
        sparse.csr_array(
            (rows.data, np.searchsorted(now[side], then[side])[rows.indices], rows.indptr),
            (rows.shape[0], len(now[side])),
        )
        for side, rows in (("view", batch.views), ("move", batch.moves))
    )
    return batch._replace(views=views, moves=moves)
