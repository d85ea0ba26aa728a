"""Choosing the bot whose play an audit goes by, and training one if there is none."""

from collections.abc import Callable

from msgspec.structs import replace

from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.skill import edge_against
from takeback.analytics.learning.trainer import Trainer
from takeback.analytics.simulation.lab import Stopped
from takeback.core.bots import saved
from takeback.core.bots.learned.network import read_trained
from takeback.events.textfile import write_whole

TRAINING = 0.42
RETRAINING = 0.25
"""Shares of the audit's time: for a new bot, and for one that learned other rules."""
FIRST_LOOK = 25.0
"""Seconds into a training of over twice that, when the bot so far looks for gross flaws."""


def train_judge(prober: Prober, first_look: Callable[[], None]) -> str:
    """Returns a sentence on where it came from."""
    game, job, players = prober.game, prober.job, prober.players
    prober.judge = saved.LEARNED
    if saved.LEARNED in game.bots:
        return ""
    is_saved = saved.bots_called(game, "", players)
    content = saved.read_saved(game, "", players, job.rules) if is_saved else None
    origin = "It was trained before."
    if content is None or job.lineups or saved.staleness(game, job.rules, players, "", content):
        start = read_trained(content, saved.LEARNED) if content else None
        trainer = Trainer(
            prober.lab, job, prober.seconds * (RETRAINING if start else TRAINING), start
        )
        has_looked = trainer.seconds < 1.5 * FIRST_LOOK
        for _ in trainer.run():
            prober.report()
            if not has_looked and trainer.best and trainer.elapsed > FIRST_LOOK:
                prober.job = replace(job, trained={"": trainer.best.as_bytes()})
                has_looked, began = True, prober.spent
                first_look()
                trainer.seconds += prober.spent - began
        if prober.lab.stop.is_set() or trainer.best is None:
            raise Stopped("Stopped while the bot was being trained.")
        write_whole(saved.new_path(game, "", players), content := trainer.best.as_bytes())
        origin = f"It was trained{' further' * bool(start)} for this audit on {trainer.games:,} games, and is saved."
    prober.job = replace(job, trained={"": content})
    own = game.default_bot
    if (
        own in game.bots
        and (edge_against(prober, own, saved.LEARNED, 0.015 * prober.seconds).low or 0) > 0.01
    ):
        prober.judge = own
        return "It beat the trained bot, which needs more training."
    return origin
