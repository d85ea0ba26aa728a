"""Choosing the bot whose play an audit goes by, and training one if there is none."""

from msgspec.structs import replace

from takeback.analytics.balance.findings import surely_above
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.skill import match
from takeback.analytics.learning.trainer import Trainer
from takeback.analytics.simulation.lab import Stopped
from takeback.core.bots import saved
from takeback.core.bots.learned.network import read_trained
from takeback.core.bots.names import with_carelessness
from takeback.events.textfile import write_whole

TRAINING = 0.4
RETRAINING = 0.25
"""Shares of the audit's time: for a new bot, and for one that learned other rules."""


def trained_judge(prober: Prober) -> tuple[str, str]:
    """Its name, and a sentence on where it came from."""
    game, job, players = prober.game, prober.job, prober.players
    if saved.LEARNED in game.bots:
        return saved.LEARNED, ""
    is_saved = saved.bots_called(game, "", players)
    content = saved.read_saved(game, "", players, job.rules) if is_saved else None
    origin = "It was trained before."
    if content is None or saved.staleness(game, job.rules, players, "", content):
        start = read_trained(content, saved.LEARNED) if content else None
        trainer = Trainer(
            prober.lab, job, prober.seconds * (RETRAINING if start else TRAINING), start
        )
        for _ in trainer.run():
            prober.report()
        if prober.lab.stop.is_set() or trainer.best is None:
            raise Stopped("Stopped while the bot was being trained.")
        content = trainer.best.as_bytes()
        origin = "A copy of it was first trained further on these rules."
        if start is None:
            write_whole(saved.new_path(game, "", players), content)
            origin = f"It was trained for this audit on {trainer.games:,} games, and is saved."
    prober.job = replace(job, trained={"": content})
    own = game.default_bot
    if own in game.bots and len(prober.sides) > 1:
        wins = match(prober, own, saved.LEARNED, 0.02 * prober.seconds)[0]
        if surely_above(wins, 1.05 / len(prober.sides)):
            return own, "It beat the trained bot, which needs more training."
    return saved.LEARNED, origin


def ladder_to(judge: str, others: list[str]) -> list[str]:
    """From random play up to the judge."""
    rungs = ["random", with_carelessness(judge, 50), *(others or [with_carelessness(judge, 15)])]
    return [*dict.fromkeys(rung for rung in rungs if rung != judge), judge]
