"""The course of a batch's games: when things first happen, who decides how much, and the scores' parts."""

from bisect import bisect_right
from collections import Counter

import msgspec
from msgspec import Struct

from takeback.core.contract.codec import about, kind_of
from takeback.core.contract.prompts import Chance, Choose, Over
from takeback.core.engine.playout import Playout


class Course(Struct):
    games: int = 0
    firsts: Counter[tuple[str, int]] = msgspec.field(default_factory=Counter)
    """In how many games a move or an event first came in that round."""
    decisions: Counter[str] = msgspec.field(default_factory=Counter)
    """By the kind of the move that was made."""
    parts: Counter[tuple[str, bool]] = msgspec.field(default_factory=Counter)
    """The points from each source, for the seats that won and for the others."""
    seats: Counter[bool] = msgspec.field(default_factory=Counter)

    def add(self, playout: Playout, over: Over | None) -> None:
        game, events = playout.game, playout.events
        steps = [n for n, prompt in enumerate(playout.prompts) if type(prompt) is not Chance]
        first = {events[step]: step for step in reversed(steps)}
        counts, rounds = (
            [end[1] for end in playout.ends],
            [*(end[0] for end in playout.ends), playout.round],
        )
        named: dict[str, int] = {}
        for event, step in first.items():
            is_move, said = type(playout.prompts[step]) is Choose, about(event)
            if not said.declines and (is_move or type(event) not in game.spare_events):
                name = f"{said.verb} {said.subject}".strip() if is_move else said.verb
                named[name] = min(step, named.get(name, step))
        self.firsts.update(
            [(name, rounds[bisect_right(counts, step)]) for name, step in named.items()]
        )
        made = Counter([type(events[n]) for n in steps if type(playout.prompts[n]) is Choose])
        self.decisions.update({kind_of(kind): times for kind, times in made.items()})
        self.games += 1
        if over and game.score_parts:
            for seat, parts in enumerate(game.score_parts(playout.rules, playout.state), 1):
                self.seats[won := seat in over.winners] += 1
                self.parts.update({(str(name), won): points for name, points in parts.items()})

    def extend(self, other: "Course") -> None:
        self.games += other.games
        for name in ("firsts", "decisions", "parts", "seats"):
            getattr(self, name).update(getattr(other, name))
