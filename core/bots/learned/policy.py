"""Playing a trained bot."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, pairwise
from random import Random
from typing import Any, NamedTuple

import numpy as np

from takeback.core.bots.learned.advice import advice_bonus, decision_kind
from takeback.core.bots.learned.encoder import Encoded, encoder_for
from takeback.core.bots.learned.extras import LEAD, extra_facts
from takeback.core.bots.learned.network import TrainedBot, read_trained
from takeback.core.bots.learned.vocabulary import Embeddings
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import Choose, Event
from takeback.core.engine.in_step import together

MOST_MOVES = 400
"""Of more than this, it considers a random sample."""
SAMPLES = 2
"""Of each typed move."""
SHARPNESS = 4.0
"""In a game without secrets there is nothing to gain by being unpredictable, so it is surer."""
NEGLIGIBLE = 0.05
"""With secrets it mixes as it learned, but for moves with under this share of the best one's odds."""
FEWEST_TOGETHER = 4
"""Fewer decisions than this are scored faster one by one."""
TRIAL = 3000
MOST_REMEMBERED = 150_000
"""Decisions: to see whether remembering them pays, and in all."""


class Situation(NamedTuple):
    """A decision as the network sees it."""

    moves: Sequence[Event]
    facts: list[int]
    tokens: list[int]
    starts: list[int]
    advised: int
    scores: list[float]
    value: float
    lead: float


def advice_of(
    adviser: Bot | None, rules: Any, view: Any, choice: Choose, rng: Random
) -> Event | None:
    """None if there is no adviser, no choice, or it names a move that this bot has been denied."""
    if adviser is None or (len(choice.moves) == 1 and not choice.forms):
        return None
    advice = adviser(rules, view, choice, rng)
    if advice in choice.moves or any(isinstance(advice, form.event) for form in choice.forms):
        return advice
    return None


def candidates(
    rules: Any, view: Any, choice: Choose, rng: Random, advice: Event | None
) -> tuple[Sequence[Event], int]:
    """The moves to consider, and the place among them of the advice, or −1."""
    moves = choice.moves
    if len(moves) > MOST_MOVES:
        moves = [move for move in moves if rng.random() * len(choice.moves) < MOST_MOVES]
    if choice.forms:
        typed = (
            form.sample(rules, view, choice.seat, rng)
            for form in choice.forms
            for _ in range(SAMPLES)
        )
        moves = list(dict.fromkeys([*moves, *(move for move in typed if move is not None)]))
    if advice is None:
        return moves, -1
    return (moves, moves.index(advice)) if advice in moves else ([*moves, advice], len(moves))


class Policy:
    """Call it as any bot."""

    def __init__(self, game: Game, trained: TrainedBot) -> None:
        training, network = trained.training, trained.network
        self.training = training
        self.encoder = encoder_for(training.layout)
        self._views = Embeddings(self.encoder.views, network.view_keys, network.view_weights)
        self._moves = Embeddings(self.encoder.moves, network.move_keys, network.move_weights)
        self._adviser = game.bots.get(training.adviser)
        self._extras = partial(extra_facts, game, training.uses_features)
        self._settled = frozenset(training.settled)
        is_contest = not training.cooperative and (game.shared_win or 0) < 1
        self.mixes = game.has_secrets and is_contest
        """Being unpredictable pays only against somebody who gains by guessing."""
        self._observe = game.observe if training.observes else None
        layers = network.first_bias, network.hidden, network.hidden_bias, network.output
        self._layers = [each.astype(float) for each in (*layers, network.output_bias)]
        self._remembered: dict[object, list[float]] | None = None if training.observes else {}
        self._asked = 0

    def __call__(self, rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        advice = advice_of(self._adviser, rules, view, choice, rng)
        if self._settled and advice is not None and decision_kind(choice, advice) in self._settled:
            return advice
        moves, advised = candidates(rules, view, choice, rng, advice)
        if len(moves) == 1:
            return moves[0]
        if self._remembered is None:
            bounds = self._bounds(rules, view, choice, moves, advised)
        else:
            bounds = self._recalled(self._remembered, rules, view, choice, moves, advised)
        return moves[bisect(bounds, rng.random() * bounds[-1], 0, len(bounds) - 1)]

    def _bounds(
        self, rules: Any, view: Any, choice: Choose, moves: Sequence[Event], advised: int
    ) -> list[float]:
        """The moves' odds, added up."""
        return list(accumulate(self.odds(self._weigh(rules, view, choice, moves, advised))))

    def odds(self, seen: Situation) -> list[float]:
        """Of each move in play, where the best has 1. In training it is looser than this."""
        scores, best, least = seen.scores, max(seen.scores), NEGLIGIBLE
        if not self.mixes:
            return [math.exp(SHARPNESS * (score - best)) for score in scores]
        if seen.advised >= 0 and scores[seen.advised] == best:
            # Every move starts with some odds, so that it is tried. They are no reason to play it.
            least = max(least, 2 * math.exp(-advice_bonus(len(scores))))
        return [odds if (odds := math.exp(score - best)) > least else 0.0 for score in scores]

    def overrules(self, seen: Situation) -> bool:
        """Whether it prefers another move to the advice, or would mix one with it."""
        if seen.scores[seen.advised] < max(seen.scores):
            return True
        return self.mixes and sum(self.odds(seen)) > 1

    def _recalled(
        self,
        remembered: dict[object, list[float]],
        rules: Any,
        view: Any,
        choice: Choose,
        moves: Sequence[Event],
        advised: int,
    ) -> list[float]:
        """In a small game the same decisions come up again and again. In any other, it gives up
        remembering them."""
        key = rules, view, choice.seat, choice.question, advised, *moves
        try:
            found = remembered.get(key)
        except TypeError:
            found = self._remembered = None
        self._asked += 1
        if found is None:
            found = self._bounds(rules, view, choice, moves, advised)
            if len(remembered) > TRIAL and len(remembered) > 0.85 * self._asked:
                self._remembered = None
            elif self._remembered is not None and len(remembered) < MOST_REMEMBERED:
                remembered[key] = found
        return found

    def consider(self, rules: Any, view: Any, choice: Choose, rng: Random) -> Situation | Event:
        """For training: all that it makes of a decision, or the move if there is only one."""
        advice = advice_of(self._adviser, rules, view, choice, rng)
        moves, advised = candidates(rules, view, choice, rng, advice)
        return moves[0] if len(moves) == 1 else self._weigh(rules, view, choice, moves, advised)

    def _weigh(
        self, rules: Any, view: Any, choice: Choose, moves: Sequence[Event], advised: int
    ) -> Situation:
        seat, extras = choice.seat or 1, self._extras(rules, view, choice.seat or 1)
        known = self._observe(rules, view, seat) if self._observe else view
        with self.encoder.lock:
            encoded = self.encoder.seat(seat).encode(known, extras, choice.question, moves, advised)
        scores, value = together(self._score_all, encoded)
        if advised >= 0:
            scores[advised] += advice_bonus(len(moves))
        return Situation(moves, *encoded, advised, scores, value, extras.get(LEAD, 0))

    def _score_all(self, decisions: Sequence[Encoded]) -> list[tuple[list[float], float]]:
        """For each: its moves' scores, and its value. They are worked out in double precision, so
        that a game is the same whichever others are played beside it."""
        if 1 < len(decisions) < FEWEST_TOGETHER:
            return [self._score_all([decision])[0] for decision in decisions]
        with self.encoder.lock:
            views, moves = self._views.table(), self._moves.table()
        first_bias, hidden, hidden_bias, last, last_bias = self._layers
        first = _sums(views, [facts for facts, _, _ in decisions]) + first_bias
        output = np.maximum(np.maximum(first, 0) @ hidden + hidden_bias, 0) @ last + last_bias
        if len(decisions) == 1:
            _, tokens, starts = decisions[0]
            scores = np.add.reduceat(moves.take(tokens, 0).dot(output[0, :-1]), starts)
            return [(scores.tolist(), output.item(-1))]
        all_tokens, all_starts, counts, cuts = list[int](), list[int](), [], [0]
        for _, tokens, starts in decisions:
            all_starts += [len(all_tokens) + start for start in starts]
            all_tokens += tokens
            counts.append(len(starts))
            cuts.append(len(all_starts))
        described = _rows_added(moves, all_tokens, [*all_starts, len(all_tokens)])
        flat = np.einsum("ij,ij->i", described, output[:, :-1].repeat(counts, 0)).tolist()
        return list(
            zip((flat[a:b] for a, b in pairwise(cuts)), output[:, -1].tolist(), strict=True)
        )


def _sums(table: Any, rows: Sequence[list[int]]) -> Any:
    if len(rows) == 1:
        return _ones(len(rows[0])).dot(table.take(rows[0], 0))[None]
    return _rows_added(table, chain.from_iterable(rows), [0, *accumulate(map(len, rows))])


@cache
def _sparse_matrix() -> Any:
    """From here on NumPy uses one thread, since for matrices this small more only slow it down."""
    from scipy.sparse import csr_array
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    return csr_array


def _rows_added(table: Any, tokens: Iterable[int], bounds: list[int]) -> Any:
    indices = np.fromiter(tokens, np.int32, bounds[-1])
    layout = np.ones(len(indices)), indices, np.array(bounds, np.int32)
    return _sparse_matrix()(layout, (len(bounds) - 1, len(table))) @ table


@lru_cache(maxsize=1024)
def _ones(count: int) -> Any:
    """Multiplying by these sums rows faster than `sum` does."""
    return np.ones(count)


def pick(odds: Sequence[float], rng: Random) -> int:
    bounds = list(accumulate(odds))
    return bisect(bounds, rng.random() * bounds[-1], 0, len(bounds) - 1)


@lru_cache(maxsize=8)
def policy_from(game: Game, content: bytes) -> Policy:
    return Policy(game, read_trained(content, "The trained bot"))
