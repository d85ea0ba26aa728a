"""A worker's tasks in training: a first look at the game, and games to learn from."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain, takewhile
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from takeback.analytics.learning import settings
from takeback.analytics.simulation.jobs import Job
from takeback.core.bots.learned import network
from takeback.core.bots.learned.advice import Departures, decision_kind
from takeback.core.bots.learned.extras import extra_facts
from takeback.core.bots.learned.layout import Survey
from takeback.core.bots.learned.network import TrainedBot, Training
from takeback.core.bots.learned.policy import (
    Policy,
    Situation,
    advice_of,
    candidates,
    pick,
)
from takeback.core.bots.learned.vocabulary import Floats, Integers, Vocabulary
from takeback.core.bots.names import make_bot
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import Choose, Event, Over
from takeback.core.engine import luck
from takeback.core.engine.in_step import in_step
from takeback.core.engine.payoffs import Payoffs
from takeback.core.engine.playout import Playout
from takeback.core.engine.uniform import uniform
from takeback.events.collector import uncollected
from takeback.events.errors import Refused

MOST_SPREADS = 5
"""A larger lead counts for no more, and a seat that is out is so far behind."""


class Ending(NamedTuple):
    over: Over | None
    payoffs: list[float]
    events: int
    rounds: int
    leads: list[float]


class Arena:
    """A job's game, ready to be played by any bots."""

    def __init__(self, job: Job) -> None:
        self.job, self.game, self.players = job, job.load(), len(job.bots)
        self.rules, self._lineups = job.typed_rules, job.typed_lineups
        self.payoffs = Payoffs(self.game, self.rules, self.players)

    def play(self, bots: Sequence[Bot], seed: int, last_round: float = math.inf) -> Ending:
        game, rules = self.game, self._lineups[seed % len(self._lineups)]
        with game.errors_located():
            playout = Playout(game, rules, self.players, game.setup(rules, self.players), False)
            over = playout.run(bots, seed, Random(seed), int(min(self.job.max_rounds, last_round)))
            payoffs, leads = (
                self.payoffs.at_end(over, playout.state),
                self.payoffs.margins(playout.state),
            )
            return Ending(over, payoffs, len(playout.events), playout.round, leads)

    def seat(self, ours: Bot, theirs: Bot, sides: Collection[int]) -> list[Bot]:
        """Ours plays these sides, by their index, and theirs the others."""
        mine = {seat for side in sides for seat in self.payoffs.sides[side]}
        return [ours if seat in mine else theirs for seat in range(1, self.players + 1)]


def survey(job: Job, seconds: float, stopped: Callable[[], bool] = lambda: False) -> Training:
    """Play some games with a mix of the game's own bot and chance, to see its shape and payoffs."""
    arena, deadline = Arena(job), time.monotonic() + seconds
    game, shapes, rng = arena.game, Survey(arena.players), Random(job.seed)
    adviser = game.default_bot if game.default_bot in game.bots else next(iter(game.bots), "")
    with_features, looks, decisions, noise = game.features is not None, 0, 0, 0.0

    def look(rules: Any, view: Any, choice: Choose, dice: Random) -> Event:
        nonlocal looks, decisions
        decisions += 1
        advice = advice_of(game.bots.get(adviser), rules, view, choice, dice)
        moves, advised = candidates(rules, view, choice, dice, advice)
        if len(moves) > 1 and (looks < 100 or rng.random() < 0.2):
            extras = extra_facts(game, with_features, rules, view, choice.seat or 1)
            known = game.observe(rules, view, choice.seat or 1) if game.observe else view
            shapes.look(known, extras, sorted(moves, key=lambda _: rng.random())[:12])
            looks += 1
        return moves[
            advised if advised >= 0 and rng.random() > noise else int(rng.random() * len(moves))
        ]

    results: list[Ending] = []
    while len(results) < 4 or (
        decisions < settings.SURVEYED
        and len(results) < 1000
        and time.monotonic() < deadline
        and not stopped()
    ):
        noise = (0.02, 0.1, 0.02, 0.4)[len(results) % 4]
        ending = arena.play([look] * arena.players, luck.derive(job.seed, "survey", len(results)))
        results.append(ending)
    if not looks:
        raise Refused(
            f"In {len(results):,} games of {game.title} nobody had a choice to make, so there is nothing to learn."
        )
    payoffs = np.array([each.payoffs for each in results])
    mean, spread = (
        float(payoffs.mean()),
        max(float(payoffs.std()), 0.0 if game.score_unit else 0.3) or 1.0,
    )
    shape = (shapes.layout(), adviser, with_features, arena.payoffs.aim.is_together, mean, spread)
    return Training(
        network.FORMAT,
        job.game,
        job.version,
        job.digest,
        job.rules,
        *shape,
        version_id=job.version_id,
        usual_length=fmean(each.events for each in results),
        lead_spread=_lead_spread(arena, results),
        usual_rounds=fmean(each.rounds for each in results),
        observes=game.observe is not None,
    )


def _lead_spread(arena: Arena, games: Sequence[Ending]) -> float:
    pairs = [
        (lead, seat in game.over.winners)
        for game in games
        if game.over
        for seat, lead in enumerate(game.leads, 1)
        if lead
    ]
    aim = arena.payoffs.aim
    if (
        aim.unit
        or not aim.has_rivalry
        or sum((lead > 0) == won for lead, won in pairs) <= 0.9 * len(pairs)
    ):
        return 0.0
    return 2 * math.sqrt(fmean(lead**2 for lead, _ in pairs))


class Sparse(NamedTuple):
    """Rows of tokens, with the features of each token."""

    tokens: NDArray[np.int32]
    starts: Integers
    keys: Integers
    values: Floats
    key_starts: Integers


class Experience(NamedTuple):
    games: int
    trajectories: int
    """How many times a seat played a game and had something to decide."""
    views: Sparse
    moves: Sparse
    choices: Integers
    """How many moves each decision had."""
    advised: Integers
    taken: Integers
    log_odds: Floats
    advantages: Floats
    returns: Floats
    departures: Departures


Chains = defaultdict[int, list[int]]
"""For each seat of one game, the places of its decisions among all."""


class _Recorder:
    """The learner at play, keeping what it saw and did."""

    def __init__(self, policy: Policy, stage: settings.Stage) -> None:
        self.policy, self._margin, self._trace = policy, stage.margin, stage.trace
        self.steps: list[tuple[Situation, int, float]] = []
        self.advantages: list[float] = []
        self.returns: list[float] = []
        self.trajectories = 0
        self.departures = Departures()

    def decide(self, chains: Chains, rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        seen = self.policy.consider(rules, view, choice, rng)
        if isinstance(seen, Event):
            return seen
        if seen.advised >= 0:
            kind = decision_kind(choice, seen.moves[seen.advised])
            self.departures.seen[kind] += 1
            self.departures.overruled[kind] += self.policy.overrules(seen)
        best = max(seen.scores)
        odds = [math.exp(score - best) for score in seen.scores]
        taken, total = pick(odds, rng), sum(odds)
        chains[choice.seat or 1].append(len(self.steps))
        self.steps.append((seen, taken, seen.scores[taken] - best - math.log(total)))
        return seen.moves[taken]

    def _worth(self, lead: float) -> float:
        spreads = lead / self.policy.training.lead_spread if self._margin and lead == lead else 0
        return self._margin * max(-MOST_SPREADS, min(spreads, MOST_SPREADS))

    def finish_game(self, chains: Chains, payoffs: Sequence[float], leads: Sequence[float]) -> None:
        """Each seat's decisions are one chain, since a seat's values rest on its own view. The
        network's value is only what is still to come beyond the present lead."""
        training = self.policy.training
        for numbers in (self.advantages, self.returns):
            numbers += [0.0] * (len(self.steps) - len(numbers))
        for seat, indices in chains.items():
            later = (
                (1 - self._margin)
                * (payoffs[seat - 1] - training.payoff_mean)
                / training.payoff_spread
            )
            later, advantage = later + self._worth(leads[seat - 1] if leads else 0), 0.0
            for index in reversed(indices):
                seen, taken, _ = self.steps[index]
                value = seen.value + self._worth(seen.lead)
                advantage = self.advantages[index] = later - value + self._trace * advantage
                if not self.policy.mixes:
                    # It will not play as loosely as it trains, so what came of a move that it only
                    # tried is kept out of the values, and out of the moves before.
                    advantage *= math.exp(seen.scores[taken] - max(seen.scores))
                later, self.returns[index] = value, seen.value + advantage
        self.trajectories += len(chains)

    def experience(self, games: int) -> Experience:
        seen = [situation for situation, _, _ in self.steps]
        encoder, move_starts, length = self.policy.encoder, [], 0
        for each in seen:
            move_starts += [length + start for start in each.starts]
            length += len(each.tokens)
        view_starts = np.cumsum([0, *(len(each.facts) for each in seen)])
        with encoder.lock:
            views = _sparse(encoder.views, (each.facts for each in seen), view_starts)
            moves = _sparse(
                encoder.moves, (each.tokens for each in seen), np.array([*move_starts, length])
            )
        return Experience(
            games,
            self.trajectories,
            views,
            moves,
            np.array([len(each.starts) for each in seen], np.int64),
            np.array([each.advised for each in seen], np.int64),
            np.array([taken for _, taken, _ in self.steps], np.int64),
            np.array([log_odds for _, _, log_odds in self.steps], np.float32),
            np.array(self.advantages, np.float32),
            np.array(self.returns, np.float32),
            self.departures,
        )


def _sparse(vocabulary: Vocabulary, rows: Iterable[list[int]], starts: Integers) -> Sparse:
    tokens = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    keys, values = np.array(vocabulary.keys, np.int64), np.array(vocabulary.values, np.float32)
    return Sparse(tokens, starts, keys, values, np.array(vocabulary.starts))


@uncollected()
def gather(
    job: Job,
    trained: TrainedBot,
    field: str,
    seed: int,
    games: int,
    stage: settings.Stage,
    seconds: float,
    stopped: Callable[[], bool] = lambda: False,
) -> Experience:
    """Play so many games, unless the training's time is up first. If `field` names a bot, that is
    its only opponent."""
    arena, rng, deadline = Arena(job), Random(seed), time.monotonic() + seconds
    game, sides = arena.game, range(len(arena.payoffs.sides))
    learner = _Recorder(Policy(game, trained), stage)
    # Against itself alone it would meet few kinds of position. But with secrets, learning to
    # exploit random play would make it easier to exploit.
    own = list(game.bots.values()) or [uniform] * (not game.has_secrets)
    rivals: list[tuple[Bot | None, float]] = [
        (bot, settings.AGAINST_GAMES_BOTS / len(own)) for bot in own
    ]
    rivals = [] if trained.training.cooperative else rivals
    rivals.append((None, 1 - sum(share for _, share in rivals)))
    if field:
        rivals = [(make_bot(game, arena.players, field, stopped, job.trained), 1)]
    # Short games against one bot must not be drowned by long ones against another.
    made = [rng.random() for _ in rivals]
    too_long = settings.PATIENCE * trained.training.usual_length or math.inf

    last_round = (
        math.inf
        if game.score_unit
        else settings.CUT_OFF * trained.training.usual_rounds or math.inf
    )

    def is_wanted(number: int) -> bool:
        return not number or (time.monotonic() < deadline and not stopped())

    def play(number: int) -> None:
        turn = min(range(len(rivals)), key=lambda n: made[n] / rivals[n][1])
        made[turn] += (guess := stage.decisions / games)
        chains: Chains = defaultdict(list)
        ours = partial(learner.decide, chains)
        bots: list[Bot] = [ours] * arena.players
        if rival := rivals[turn][0]:
            bots = arena.seat(ours, rival, rng.sample(sides, rng.randrange(1, len(sides))))
        _, payoffs, events, _, leads = arena.play(
            bots, luck.derive(seed, "game", number), last_round
        )
        if events > too_long and not game.score_unit:
            payoffs = [payoff * too_long / events for payoff in payoffs]
        learner.finish_game(chains, payoffs, leads)
        made[turn] += 1 + sum(map(len, chains.values())) - guess

    return learner.experience(len([*in_step(play, takewhile(is_wanted, range(games)))]))
