"""Repeating a verdict up the ladder of skill, from random play to the strongest bot."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.experiments.changes import Change, tested_together
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.sample import Sample
from takeback.core.bots.names import trained_files, with_carelessness
from takeback.core.bots.saved import LEARNED, saved_bots
from takeback.core.contract.game import Game
from takeback.core.text.grammar import join_with_and

SEARCH = "search:20"


def rungs_of(game: Game) -> list[str]:
    """The weakest first. Without a trained bot or one of the game's own, a search is the top."""
    top = LEARNED if "" in saved_bots(game) else SEARCH if game.default_bot == "random" else ""
    middle = game.default_bot if game.default_bot != "random" else top
    return list(dict.fromkeys(filter(None, ["random", with_carelessness(middle, 40), middle, top])))


def played_by(job: Job, bot: str) -> Job:
    trained = trained_files(job.load(), len(job.bots), [bot], job.rules) | job.trained
    return replace(job, bots=(bot,) * len(job.bots), trained=trained)


class Rung(Struct, frozen=True):
    bot: str
    change: Change | None

    def json(self) -> dict[str, Any]:
        return {"bot": self.bot, **(self.change.json() if self.change else {})}


def climb(lab: Lab, a: Job, b: Job, lead: Change, games: int) -> list[Rung]:
    found = {}
    bots = rungs_of(a.load())
    lab.plan(2 * games * len(bots))
    for bot in bots:
        jobs = (played_by(job, bot) for job in (a, b))
        first, second = (
            Sample(job, lab.play(job, range(games))).observe(lead.metric) for job in jobs
        )
        if difference := first.change_to(second):
            found[bot] = lead.metric, difference
    changes = dict(zip(found, tested_together(list(found.values())), strict=True))
    return [Rung(bot, changes.get(bot)) for bot in bots]


def survival(lead: Change, rungs: Sequence[Rung]) -> str:
    """Whether the verdict holds at every level of skill, in words."""

    def way(change: Change | None) -> int:
        return (
            0
            if not (change and change.significant)
            else 1
            if change.difference.estimate.value > 0
            else -1
        )

    others = [rung for rung in rungs if way(rung.change) != way(lead)]
    if not others:
        return "That is so at every level of skill that was tried."
    said = {-1: "lowers it", 0: "makes no clear difference", 1: "raises it"}
    groups = {n: [rung.bot for rung in others if way(rung.change) == n] for n in said}
    parts = (f"with {join_with_and(bots)}, B {said[n]}" for n, bots in groups.items() if bots)
    return f"That verdict does not survive at every level of skill: {'; '.join(parts)}."
