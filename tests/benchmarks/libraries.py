"""The learner's steps in NumPy, against the same steps in PyTorch. Install a CPU build of that first."""

import math
import time
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from takeback.analytics.learning import ppo, selfplay, settings
from takeback.analytics.simulation.jobs import Job
from takeback.core.bots.learned.network import TrainedBot
from takeback.core.loading import library


def one_update(game_id):
    """A learner, and the minibatches that it made of real games."""
    game, rng = library.load(game_id), np.random.default_rng(0)
    job, learner = Job.of(game, game.preset()), ppo.Learner(ppo.new_network(rng), rng)
    bot = TrainedBot(selfplay.survey(job, 0), learner.network())
    played = selfplay.gather(job, bot, None, 0, settings.DECISIONS, math.inf, 0)
    with patch.object(ppo, "gradients", wraps=ppo.gradients) as spy:
        learner.update([played], 0)
    return learner, [call.args[1] for call in spy.call_args_list]


def torch_step(torch, learner):
    weights = {n: torch.tensor(w, requires_grad=True) for n, w in learner._weights.items()}
    adam, tensor = torch.optim.Adam(weights.values(), fused=True), torch.from_numpy

    def summed(matrix, table):
        rows, starts = (tensor(a.astype(np.int64)) for a in (matrix.indices, matrix.indptr[:-1]))
        shares = tensor(matrix.data.astype(np.float32))
        return torch.nn.functional.embedding_bag(
            rows, table, starts, mode="sum", per_sample_weights=shares
        )

    def step(batch):
        views, common = weights["view_weights"], tensor(batch.common)
        first = tensor(batch.dense) @ views[common] + summed(batch.rare, views[~common])
        second = (first + weights["first_bias"]).relu() @ weights["hidden"] + weights["hidden_bias"]
        output = second.relu() @ weights["output"] + weights["output_bias"]
        owner = torch.repeat_interleave(tensor(batch.sizes))
        scores = (output[owner, :-1] * summed(batch.moves, weights["move_weights"])).sum(1)
        scores = scores - torch.zeros(len(output)).index_add(0, owner, scores.exp()).log()[owner]
        ratio = (scores[tensor(batch.starts + batch.taken)] - tensor(batch.log_odds)).exp()
        advantages = tensor(batch.advantages)
        gain = torch.minimum(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages)
        error = output[:, -1] - tensor(batch.returns)
        adam.zero_grad()
        ((error**2 / 2 - gain).mean() + 0.01 * (scores.exp() * scores).mean()).backward()
        adam.step()

    return step


def numpy_step(learner):
    return lambda batch: learner._step(ppo.gradients(learner._weights, batch, 0.01, 0.0)[1], 1e-4)


def seconds(step, batches):
    began = time.process_time()
    for batch in batches:
        step(batch)
    return time.process_time() - began


def run(place, report):
    began = time.process_time()
    import torch

    report("importing PyTorch", time.process_time() - began, "s")
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for game in ("pig", "deck-builder", "weather-or-not"):
            learner, batches = one_update(game)
            steps = numpy_step(learner), torch_step(torch, learner)
            rounds = [[seconds(step, batches) for step in steps] for _ in range(5)]
            ours, theirs = map(min, zip(*rounds, strict=True))
            report(f"{game}: PyTorch's time for an update, against NumPy's", theirs / ours, "times")
