"""An evaluator's playouts, shared among a lab's workers."""

import math
from collections.abc import Callable

import msgspec

from takeback.analytics.playtest.prospects import Evaluator, Interrupted, Start, Trials
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.core.contract import codec
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Step, Stepper
from takeback.core.session.session import Session
from takeback.events.tree import Node


class Spread:
    """A position cannot be sent to another process, so a worker replays the line that leads to it."""

    def __init__(self, lab: Lab, evaluator: Evaluator, session: Session, tip: Node) -> None:
        start = session.at(session.tree.root)
        self.lab, self.evaluator = lab, evaluator
        self.job = Job.of(session.game, start.rules, start.players, [evaluator.name])
        self.line = msgspec.msgpack.encode(
            [(e.origin, e.kind, e.data) for n in tip.path() if (e := n.entry)]
        )
        lab.warn_of_stale_bots(self.job)

    def payoffs(
        self, step: int, viewer: int | None, moved: bool, trial: str, playouts: int
    ) -> Trials:
        """From the position after `step` events; with `moved`, after the line's next move too."""
        share = math.ceil(playouts / self.lab.size)
        parts = [range(playouts)[first : first + share] for first in range(0, playouts, share)]
        futures = [
            self.lab.submit(_play, self.job, self.line, step, viewer, moved, trial, part)
            for part in parts
        ]
        try:
            found = [payoff for future in futures for payoff in self.lab.outcome(future)]
        except Stopped:
            raise Interrupted("Stopped.") from None
        self.evaluator.played += len(found)
        self.evaluator.capped += found.count(None)
        return found


def _play(
    job: Job,
    line: bytes,
    step: int,
    viewer: int | None,
    moved: bool,
    trial: str,
    numbers: range,
    stopped: Callable[[], bool] = lambda: False,
) -> Trials:
    game, players = job.load(), len(job.bots)
    stepper = Stepper(Position.start(game, job.typed_rules, players, 0))
    recorded = msgspec.msgpack.decode(line)[: step + moved]
    steps = [Step(codec.decode(game.events, kind, data), origin) for origin, kind, data in recorded]
    for each in steps[:step]:
        stepper.take(each)
    start = Start(stepper.position, stepper.rolls_used, viewer, steps[-1].event if moved else None)
    return Evaluator(game, players, job.bots[0], stopped, job.trained).payoffs(
        start, trial, numbers
    )
