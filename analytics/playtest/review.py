"""`review`: each seat's prospects along a line, and the events that turned them.

A first pass plays out from points spread along the line. Its largest swings are narrowed to one
event each, and then measured again on fresh luck. Only that second figure is tested and reported,
so a swing that was noise in the first pass does not become a blunder.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import Any

from msgspec import Struct

from takeback.analytics.documents.document import (
    Block,
    Curve,
    Heading,
    Paragraph,
    Series,
    TableBlock,
)
from takeback.analytics.playtest.prospects import Evaluator, Start, Trials
from takeback.analytics.playtest.spread import Spread
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Observations, Scale
from takeback.core.contract.codec import HouseRule
from takeback.core.contract.prompts import ALL_SEEING, TABLE, Choose
from takeback.core.engine.aims import aim_of
from takeback.core.engine.payoffs import DRAW
from takeback.core.session import narration
from takeback.core.session.cursor import Cursor
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused
from takeback.events.tree import Node

POINTS = 48
SUSPECTS = 8
CONFIRMING = 5
"""A suspect is measured on so many times the playouts of a point."""


class TurningPoint(Struct, frozen=True):
    node: Node
    cause: str
    """`choice`, `luck` or `house rule`."""
    seat: int
    """Whose prospects these are; 0 if they are everybody's."""
    change: stats.Difference


class Review:
    def __init__(
        self,
        session: Session,
        tip: Node,
        evaluator: Evaluator,
        playouts: int = 60,
        lab: Lab | None = None,
    ) -> None:
        if isinstance(session.game, MissingGame):
            raise Refused(session.storage.refusal)
        self.session, self.evaluator, self.playouts = session, evaluator, playouts
        self.line = tip.path()
        self._spread = Spread(lab, evaluator, session, tip) if lab else None
        self._cursor = Cursor(session)
        """A cursor of its own, since the table's is in use on another thread."""
        self.points: dict[int, list[stats.Estimate | None]] = {}
        """By step: each seat's prospects just after that event."""
        self.turning_points: list[TurningPoint] = []
        self.finished = False
        self._seats = range(1, len(session.tree.seats) + 1)
        self._payoffs: dict[int, Trials] = {}
        # Prospects only move at these; the rules' own consequences were already foreseen.
        self._steps = [0, *(node.step for node in self.line[1:] if self._cause(node))]
        spread = min(POINTS, len(self._steps) - 1)
        self._planned = sorted(
            {round(n * (len(self._steps) - 1) / (spread or 1)) for n in range(spread + 1)}
        )

    @property
    def planned_steps(self) -> list[int]:
        return [self._steps[index] for index in self._planned]

    @property
    def stages(self) -> int:
        """How often `run` yields."""
        return len(self._planned) + min(SUSPECTS, len(self._planned) - 1) + 1

    @property
    def shared(self) -> bool:
        """Whether all seats have had the same prospects all along, as in a co-operative game."""
        payoffs = (payoff for found in list(self._payoffs.values()) for payoff in found if payoff)
        return len(self._seats) > 1 and all(len(set(payoff)) == 1 for payoff in payoffs)

    def run(self) -> Iterator[None]:
        """Yields whenever there is more to draw."""
        for step in self.planned_steps:
            payoffs = self._first_pass(step)
            observe = partial(self.evaluator.observe, payoffs, certain=self.line[step].ended)
            self.points[step] = [observe(seat).estimate() for seat in self._seats]
            yield
        spans = sorted(pairwise(self._planned), key=lambda span: -self._swing(*span)[0])
        suspects = []
        for low, high in spans[:SUSPECTS]:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = max((low, middle), (middle, high), key=lambda s: self._swing(*s)[0])
            swing, seat = self._swing(low, high)
            suspects += self._confirm(self.line[self._steps[high]], seat) if swing else []
            yield
        stands = stats.holm([suspect.change.p for suspect in suspects])
        sure = [suspect for suspect, sound in zip(suspects, stands, strict=True) if sound]
        self.turning_points = sorted(sure, key=lambda point: point.node.step)
        self.finished = True
        yield

    def _cause(self, node: Node) -> str:
        if isinstance(self.session.moments[node.id].event, HouseRule):
            return "house rule"
        assert node.entry and node.parent
        prompt = self.session.at(node.parent).prompt
        if node.entry.origin == "player" and isinstance(prompt, Choose):
            return "choice" if len(prompt.moves) > 1 or prompt.forms else ""
        return "luck" if node.entry.origin == "chance" else ""

    def _play(
        self, step: int, trial: str, playouts: int, viewer: int | None = None, moved: bool = False
    ) -> Trials:
        if self._spread:
            return self._spread.payoffs(step, viewer, moved, trial, playouts)
        self._cursor.go(self.line[step])
        move = self.session.moments[self.line[step + 1].id].event if moved else None
        start = Start(self._cursor.position, self._cursor.rolls_used(), viewer, move)
        return self.evaluator.payoffs(start, trial, range(playouts))

    def _first_pass(self, step: int) -> Trials:
        if step not in self._payoffs:
            self._payoffs[step] = self._play(step, "graph", self.playouts)
        return self._payoffs[step]

    def _swing(self, low: int, high: int) -> tuple[float, int]:
        """The largest change in any seat's prospects between two points, and that seat."""
        before, after = (self._first_pass(self._steps[index]) for index in (low, high))
        pairs = [(a, b) for a, b in zip(before, after, strict=True) if a and b]
        swings = [
            abs(fmean(b[s - 1] - a[s - 1] for a, b in pairs)) if pairs else 0 for s in self._seats
        ]
        entry = self.line[self._steps[high]].entry
        actor = entry.seat if entry else None
        # An event is told from the side of the seat that made it, if it moved that seat as much.
        seat = actor if actor and swings[actor - 1] >= 0.8 * max(swings) else 0
        return max(swings), seat or swings.index(max(swings)) + 1

    def _confirm(self, node: Node, seat: int) -> list[TurningPoint]:
        """In a game with secrets, a choice is judged by what its maker could see. The rest of what
        it did to the prospects is luck."""
        trial, playouts, cause = (
            f"confirm {node.step}",
            self.playouts * CONFIRMING,
            self._cause(node),
        )
        observe = partial(self.evaluator.observe, seat=seat)
        before, after = (
            observe(self._play(step, trial, playouts)) for step in (node.step - 1, node.step)
        )
        changes = {cause: before.change_to(after)}
        if cause == "choice" and self.session.game.has_secrets and node.entry:
            mover = self.session.decider(node.entry.seat or TABLE)
            usual, chosen = (
                observe(self._play(node.step - 1, trial, playouts, mover, moved))
                for moved in (False, True)
            )
            changes = {
                cause: usual.change_to(chosen),
                "luck": _shifted(before, usual, chosen).change_to(after),
            }
        whose = 0 if self.shared else seat
        return [
            TurningPoint(node, cause, whose, change) for cause, change in changes.items() if change
        ]

    # In words

    def effect(self, point: TurningPoint) -> str:
        """'cost 1.8 days (±0.3)', 'gained Ann 31 points of chance to win (±6)'."""
        e = point.change.estimate
        reach = 0 if e.low is None or e.high is None else max(e.high - e.value, e.value - e.low)
        verb = "gained" if e.value * self.evaluator.sign > 0 else "cost"
        whom = f" {self.session.names[point.seat]}" if point.seat else ""
        if self.evaluator.is_rate:
            amount = f"{abs(e.value) * 100:.0f} points of chance to win"
            return f"{verb}{whom} {amount} (±{reach * 100:.0f})"
        digits = 1 if min(abs(e.value), reach) >= 0.05 else 2
        amount = f"{abs(e.value):.{digits}f} {self.evaluator.game.score_unit}"
        return f"{verb}{whom} {amount}" + f" (±{reach:.{digits}f})" * bool(reach)

    def row_of(self, point: TurningPoint) -> list[str]:
        session, node = self.session, point.node
        return [
            narration.when(session, node),
            point.cause,
            narration.passage(session, node, ALL_SEEING),
            self.effect(point),
        ]

    def method(self) -> str:
        view = ", given only what the player could see" * self.session.game.has_secrets
        return (
            f"Judged by the bot {self.evaluator.name} in every seat: {plural(self.playouts, 'playout')} "
            f"a point, and {self.playouts * CONFIRMING} fresh ones for each suspected turning "
            "point, Holm-corrected, with 95% intervals. A choice is measured against what that "
            f"bot would have done{view}.{self._ties()}{self.evaluator.caveat()}"
        )

    def _ties(self) -> str:
        seen = {
            value for found in self._payoffs.values() for payoff in found for value in payoff or ()
        }
        aim = aim_of(self.session.game, self.session.position.rules, self.session.position.players)
        ties = {"draw": DRAW, "shared win": aim.shared_win} if aim.shared_win else {"tie": DRAW}
        return "".join(
            f" A {tie} counts as {worth:.0%} of a win."
            for tie, worth in ties.items()
            if self.evaluator.is_rate and worth in seen - {0, 1}
        )

    def series(self) -> list[Series]:
        scale, found = 100 if self.evaluator.is_rate else 1, []
        for seat in self._seats[:1] if self.shared else self._seats:
            known = [
                (step, e) for step, each in sorted(self.points.items()) if (e := each[seat - 1])
            ]
            found.append(
                Series(
                    "Everybody" if self.shared else self.session.names[seat],
                    [step for step, _ in known],
                    [e.value * scale for _, e in known],
                    [(e.value if e.low is None else e.low) * scale for _, e in known],
                    [(e.value if e.high is None else e.high) * scale for _, e in known],
                )
            )
        return found

    def blocks(self) -> Iterator[Block]:
        game, points = self.session.game, self.turning_points
        firsts = {n.entry.round: n.step for n in reversed(self.line) if n.entry and n.entry.round}
        ticks: Sequence[tuple[float, str]] = sorted((s, str(n)) for n, s in firsts.items())
        flags = [(float(point.node.step), str(n)) for n, point in enumerate(points, 1)]
        flags += [
            (float(n.step), "house rule") for n in self.line[1:] if self._cause(n) == "house rule"
        ]
        flags += [(float(n.step), "branch") for n in self.line if len(n.children) > 1][:SUSPECTS]
        unit = self.evaluator.unit + " (%)" * self.evaluator.is_rate
        yield Heading("How the chances changed")
        yield Curve(
            game.round_name, unit, self.series(), ticks[:: -(-len(ticks) // 12) or 1], flags
        )
        yield Heading("Turning points")
        if points:
            rows = [[str(n), *self.row_of(point)] for n, point in enumerate(points, 1)]
            yield TableBlock(["", "when", "cause", "what happened", "effect"], rows)
        elif self.finished:
            yield Paragraph("No single event clearly changed the players' chances.")
        else:
            yield Paragraph("The review was stopped before it came to these.", "warn")
        yield Paragraph(self.method(), "aside")

    def data(self) -> dict[str, Any]:
        return {
            "session_id": self.session.id,
            "bot": self.evaluator.name,
            "unit": self.evaluator.unit,
            "points": [
                {"event_id": self.line[step].id or None, "step": step, "seats": seats}
                for step, seats in sorted(self.points.items())
            ],
            "turning_points": [
                dict(zip(("when", "cause", "text", "effect"), self.row_of(p), strict=True))
                | {"event_id": p.node.id, "step": p.node.step, "seat": p.seat or None}
                | {"change": p.change.estimate, "before": p.change.a, "after": p.change.b}
                for p in self.turning_points
            ],
        }


def _shifted(before: Observations, usual: Observations, chosen: Observations) -> Observations:
    """`before`, with what the choice itself changed added to each playout."""
    keys = before.values.keys() & usual.values.keys() & chosen.values.keys()
    values = {key: before.values[key] + chosen.values[key] - usual.values[key] for key in keys}
    return Observations(values, Scale(), {*before.unended, *usual.unended, *chosen.unended})
