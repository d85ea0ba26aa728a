"""The network's loss on some decisions, and its slope for every weight."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from takeback.analytics.learning import settings
from takeback.core.bots.learned.vocabulary import Floats, Integers


class Batch(NamedTuple):
    """Decisions. `views` has a row of features for each, and `moves` one for each of their moves."""

    views: Any
    sizes: Integers
    """How many moves each has."""
    taken: Integers
    log_odds: Floats
    advantages: Floats
    returns: Floats
    moves: Any
    prior: Floats
    """What the advice adds to each move's score."""
    anchor: Floats
    """The scores that it is pulled back to."""
    copied: Floats
    """The moves' chances in a way of playing that it is to imitate."""

    @property
    def starts(self) -> Integers:
        return np.cumsum(self.sizes) - self.sizes

    def take(self, rows: Integers) -> "Batch":
        sizes, cut = self.sizes[rows], self._fields.index("moves")
        shifts = self.starts[rows] - np.cumsum(sizes) + sizes
        moves = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
        return Batch._make(each[rows if n < cut else moves] for n, each in enumerate(self))


class Layers(NamedTuple):
    first: Floats
    second: Floats
    output: Floats
    queries: Floats
    moves: Floats
    scores: Floats
    """The logarithms of the moves' chances."""


def forward(weights: Mapping[str, Floats], batch: Batch, summed: Floats | None = None) -> Layers:
    """`summed` is the views times their weights, if that is known."""
    sizes, starts = batch.sizes, batch.starts
    summed = batch.views @ weights["view_weights"] if summed is None else summed
    first = np.maximum(summed + weights["first_bias"], 0)
    second = np.maximum(first @ weights["hidden"] + weights["hidden_bias"], 0)
    output = second @ weights["output"] + weights["output_bias"]
    queries, moves = np.repeat(output[:, :-1], sizes, axis=0), batch.moves @ weights["move_weights"]
    scores = np.einsum("ij,ij->i", queries, moves) + batch.prior
    scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
    scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
    return Layers(first, second, output, queries, moves, scores)


def gradients(
    weights: Mapping[str, Floats],
    batch: Batch,
    dense: Floats,
    common: Any,
    pull_back: float,
    imitation: float,
) -> tuple[float, dict[str, Floats]]:
    """The views' `common` features are in `dense`, and the batch has only the others.

    `pull_back` is the price of straying from the anchor, by Kullback and Leibler's measure. Where the
    anchor gives even odds, that is the usual reward for entropy. `imitation` weighs the cross-entropy.
    """
    count, sizes, starts = len(batch.sizes), batch.sizes, batch.starts
    views = weights["view_weights"]
    summed = dense @ views[common] + batch.views @ views[~common]
    first, second, output, queries, moves, scores = forward(weights, batch, summed)
    odds, chosen = np.exp(scores), starts + batch.taken
    strayed = scores - batch.anchor
    variety = -np.add.reduceat(odds * strayed, starts)
    ratio = np.exp(np.minimum(scores[chosen] - batch.log_odds, 2))
    gain, clipped = (
        ratio * batch.advantages,
        np.clip(ratio, 1 - settings.CLIP, 1 + settings.CLIP) * batch.advantages,
    )
    error = output[:, -1] - batch.returns
    losses = error**2 / 2 - np.minimum(gain, clipped) - pull_back * variety
    loss = float(losses.sum() - imitation * scores @ batch.copied) / count

    pull = gain * (gain <= clipped)
    by_score = odds * (np.repeat(pull, sizes) + pull_back * (strayed + np.repeat(variety, sizes)))
    by_score += imitation * (odds - batch.copied)
    by_score[chosen] -= pull
    by_score /= count
    by_output = np.empty_like(output)
    to_decisions = sparse.csr_array(
        (by_score, np.arange(len(scores)), np.append(starts, len(scores)))
    )
    by_output[:, :-1] = to_decisions @ moves
    by_output[:, -1] = error / count
    by_second = (by_output @ weights["output"].T) * (second > 0)
    by_first = (by_second @ weights["hidden"].T) * (first > 0)
    by_views = np.empty_like(views)
    by_views[common], by_views[~common] = dense.T @ by_first, batch.views.T @ by_first
    return loss, {
        "view_weights": by_views,
        "first_bias": by_first.sum(axis=0),
        "hidden": first.T @ by_second,
        "hidden_bias": by_second.sum(axis=0),
        "output": second.T @ by_output,
        "output_bias": by_output.sum(axis=0),
        "move_weights": batch.moves.T @ (queries * by_score[:, None]),
    }
