"""Small trained bots for tests."""

import math

import numpy as np
from msgspec.structs import replace

from takeback.analytics.learning import selfplay, settings
from takeback.analytics.learning.ppo import Learner, new_network
from takeback.analytics.simulation.jobs import Job
from takeback.core.bots import saved
from takeback.core.bots.learned.network import TrainedBot
from takeback.core.contract.options import changed
from takeback.core.loading import library
from takeback.events.textfile import write_whole


def learn(reference, updates=1, decisions=300, players=None, **options):
    """So many updates, however long they take, so that the outcome is the same on any machine."""
    game = library.load(str(reference))
    job, rng = Job.of(game, changed(game.preset(), options), players), np.random.default_rng(0)
    training, learner = selfplay.survey(job, 0), Learner(new_network(rng), rng)
    for update in range(updates):
        stage, games = (
            settings.stage(training, update, 0),
            math.ceil(2 * decisions / training.usual_length),
        )
        bot = TrainedBot(training, learner.network())
        learner.update([selfplay.gather(job, bot, "", update, games, stage, math.inf)], stage)
    return game, TrainedBot(replace(training, games=1), learner.network(averaged=updates > 30))


def save(folder, game, bot, label=""):
    folder.use()
    write_whole(path := saved.new_path(game, label, bot.training.layout.players), bot.as_bytes())
    return path
