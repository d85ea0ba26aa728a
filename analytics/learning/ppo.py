"""The learner: proximal policy optimisation of a small network, in NumPy."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from takeback.analytics.learning import settings
from takeback.analytics.learning.selfplay import Experience, Sparse
from takeback.core.bots.learned.advice import ADVICE_ODDS
from takeback.core.bots.learned.network import Network
from takeback.core.bots.learned.vocabulary import Floats, Integers, rows_of

LEAST_SIGHTINGS = 3
"""A feature gets weights once it has come up so often in one update."""
MOST_FEATURES = 12_000
DENSE = 0.04
"""Features in more than this share of views are multiplied as a full matrix, which is faster."""
STEADY = 3e-5
"""Adam's epsilon. It is large, so that a rare feature is not moved far by little evidence."""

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
    def __init__(
        self, network: Network, rng: np.random.Generator, games: int = 0, mixes: bool = False
    ) -> None:
        """`games` is how many the network has already learned from."""
        self._mixes = mixes
        self._rng, self._steps, self._updates, self._outcomes = rng, 0, 0, games
        self._keys = {"view": network.view_keys, "move": network.move_keys}
        self._weights: dict[str, Floats] = {
            name: getattr(network, name).copy() for name in _WEIGHTS
        }
        self._average = {name: array.copy() for name, array in self._weights.items()}
        self._momentum = {name: np.zeros_like(array) for name, array in self._weights.items()}
        self._squares = {name: np.zeros_like(array) for name, array in self._weights.items()}

    def network(self, averaged: bool = False) -> Network:
        arrays = {
            name: array.copy()
            for name, array in (self._average if averaged else self._weights).items()
        }
        return Network(view_keys=self._keys["view"], move_keys=self._keys["move"], **arrays)

    def update(self, parts: Sequence[Experience], stage: settings.Stage) -> None:
        wary = stage.wary
        views = self._features("view", [part.views for part in parts])
        moves = self._features("move", [part.moves for part in parts])
        choices, advised, taken, log_odds, advantages, returns = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("choices", "advised", "taken", "log_odds", "advantages", "returns")
        )
        count, scale = len(choices), float(advantages.std()) + 1e-6
        advantages = (advantages - advantages.mean()) / scale
        trajectories = sum(part.trajectories for part in parts)
        self._outcomes += trajectories
        pull_back = stage.entropy * trajectories / count / scale
        pull_back += wary * settings.CAUTION / math.sqrt(self._outcomes)
        rate = stage.rate * min(
            1.0, stage.margin + math.sqrt(trajectories / settings.FULL_EVIDENCE)
        )
        rate *= min(
            1.0, math.sqrt(settings.FEW_FACTS * count / sum(len(p.views.tokens) for p in parts))
        )
        first_move = np.cumsum(choices) - choices

        # Inputs are centred, as learning needs. The bias takes that up, so play need not know.
        common = np.bincount(views.indices, minlength=views.shape[1]) > DENSE * count
        dense, rare = views[:, common].toarray(), views[:, ~common]
        centre = dense.mean(axis=0)
        dense -= centre
        weights = self._weights
        weights["first_bias"] += centre @ weights["view_weights"][common]
        for _ in range(settings.EPOCHS):
            for batch in np.array_split(
                self._rng.permutation(count), max(1, count // settings.MINIBATCH)
            ):
                sizes = choices[batch]
                starts = np.cumsum(sizes) - sizes
                rows = np.arange(sizes.sum()) + np.repeat(first_move[batch] - starts, sizes)
                minibatch = Minibatch(
                    dense[batch],
                    rare[batch],
                    common,
                    moves[rows],
                    sizes,
                    starts,
                    advised[batch],
                    taken[batch],
                    log_odds[batch],
                    advantages[batch],
                    returns[batch],
                )
                self._step(gradients(weights, minibatch, pull_back, wary, stage.barrier)[1], rate)
        weights["first_bias"] -= centre @ weights["view_weights"][common]
        self._updates += 1
        window = settings.AVERAGING + settings.MORE_AVERAGING * self._mixes * (1 - wary) * (
            1 - stage.margin
        )
        for name, average in self._average.items():
            average += (weights[name] - average) / max(6, window * self._updates)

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
        zeros = np.zeros((len(keys), self._weights[name].shape[1]), np.float32)
        start = zeros + self._rng.normal(0, 0.06, zeros.shape).astype(np.float32) * (
            side == "view" and not len(old)
        )
        for store, rows in (
            (self._weights, start),
            (self._average, start),
            (self._momentum, zeros),
            (self._squares, zeros),
        ):
            store[name] = np.concatenate([store[name], rows])[order]

    def _step(self, slopes: dict[str, Floats], rate: float) -> None:
        """Adam."""
        self._steps += 1
        size = rate * math.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        for name, slope in slopes.items():
            momentum, squares = self._momentum[name], self._squares[name]
            momentum *= 0.9
            momentum += 0.1 * slope
            squares *= 0.99
            slope *= slope
            squares += 0.01 * slope
            np.sqrt(squares, out=slope)
            slope += STEADY
            np.divide(momentum, slope, out=slope)
            slope *= size
            self._weights[name] -= slope
            if slope.ndim > 1:
                self._weights[name] *= 1 - settings.WEIGHT_DECAY * rate
        if (
            self._steps % 100 == 0
        ):  # Numbers that fade toward zero become very slow to compute with.
            for array in (*self._momentum.values(), *self._squares.values()):
                array[np.abs(array) < 1e-25] = 0


class Minibatch(NamedTuple):
    dense: Floats
    rare: Any
    common: Any
    """Which of the view's features are in `dense`; the others are in `rare`."""
    moves: Any
    sizes: Integers
    starts: Integers
    advised: Integers
    taken: Integers
    log_odds: Floats
    advantages: Floats
    returns: Floats


def gradients(
    weights: Mapping[str, Floats], batch: Minibatch, pull_back: float, wary: float, barrier: float
) -> tuple[float, dict[str, Floats]]:
    """The loss, and its slope for every weight.

    `pull_back` is the price of straying, by Kullback and Leibler's measure: from the adviser's play
    if `wary` is 1, and from even odds if it is 0, which is the usual reward for entropy.
    """
    count, sizes, starts = len(batch.sizes), batch.sizes, batch.starts
    views = weights["view_weights"]
    first = np.maximum(
        batch.dense @ views[batch.common]
        + batch.rare @ views[~batch.common]
        + weights["first_bias"],
        0,
    )
    second = np.maximum(first @ weights["hidden"] + weights["hidden_bias"], 0)
    output = second @ weights["output"] + weights["output_bias"]
    queries, moves = np.repeat(output[:, :-1], sizes, axis=0), batch.moves @ weights["move_weights"]
    scores = np.einsum("ij,ij->i", queries, moves)
    has_advice = batch.advised >= 0
    prior = np.zeros_like(scores)
    prior[(starts + batch.advised)[has_advice]] = np.log(ADVICE_ODDS * (sizes[has_advice] - 1))
    scores += prior
    scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
    scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
    odds, chosen = np.exp(scores), starts + batch.taken
    strayed = scores - wary * prior
    variety = -np.add.reduceat(odds * strayed, starts)
    ratio = np.exp(np.minimum(scores[chosen] - batch.log_odds, 2))
    gain, clipped = (
        ratio * batch.advantages,
        np.clip(ratio, 1 - settings.CLIP, 1 + settings.CLIP) * batch.advantages,
    )
    error = output[:, -1] - batch.returns
    loss = float(
        np.mean(
            settings.VALUE_WEIGHT * error**2 / 2
            - np.minimum(gain, clipped)
            - pull_back * variety
            - barrier * np.add.reduceat(scores, starts) / sizes
        )
    )

    pull = gain * (gain <= clipped)
    by_score = odds * (np.repeat(pull, sizes) + pull_back * (strayed + np.repeat(variety, sizes)))
    by_score += barrier * (odds - np.repeat(1 / sizes, sizes)).astype(odds.dtype)
    by_score[chosen] -= pull
    by_score /= count
    by_output = np.empty_like(output)
    to_decisions = sparse.csr_array(
        (by_score, np.arange(len(scores)), np.append(starts, len(scores)))
    )
    by_output[:, :-1] = to_decisions @ moves
    by_output[:, -1] = settings.VALUE_WEIGHT * error / count
    by_second = (by_output @ weights["output"].T) * (second > 0)
    by_first = (by_second @ weights["hidden"].T) * (first > 0)
    by_views = np.empty_like(views)
    by_views[batch.common], by_views[~batch.common] = (
        batch.dense.T @ by_first,
        batch.rare.T @ by_first,
    )
    return loss, {
        "view_weights": by_views,
        "first_bias": by_first.sum(axis=0),
        "hidden": first.T @ by_second,
        "hidden_bias": by_second.sum(axis=0),
        "output": second.T @ by_output,
        "output_bias": by_output.sum(axis=0),
        "move_weights": batch.moves.T @ (queries * by_score[:, None]),
    }
