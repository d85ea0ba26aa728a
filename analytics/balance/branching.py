"""A worker's task: at sampled moments, play each alternative out on the same luck.

A game's true hidden cards are a fair draw of what its players cannot see, so the branches start
from the true state. Every move on them is still chosen from its seat's view.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.balance.games import Arena, timed
from takeback.analytics.simulation.jobs import Job
from takeback.core.bots.names import make_bot
from takeback.core.contract.codec import move_name
from takeback.core.contract.prompts import Chance, Choose, Event, Happen, Prompt
from takeback.core.engine import luck
from takeback.core.engine.playout import Playout
from takeback.events.collector import uncollected
from takeback.events.errors import Refused

FORKS = 3
"""In one game."""
BRANCHES = 5
"""At one fork."""
DEALT = "drawing"
"""The kind under which a card that is drawn by luck is counted."""

_DECLINING = re.compile(
    r"(pass|end|done|stop|skip|decline|ignore|refuse|wait|stay|no|nothing|stand-down|hold-fire)\b"
)


def is_declining(name: str) -> bool:
    """Doing nothing is usually the worst move, and that is no flaw."""
    return bool(_DECLINING.match(name))


class Plan(Struct, frozen=True):
    judge: str
    """The bot that plays the branches."""
    interest: Mapping[str, float] = {}
    """How much each move's forks are wanted. One that is not listed is wanted most."""
    priced: frozenset[str] = frozenset()
    """The cards that are judged by their price, and so by no other move."""
    priced_moves: frozenset[str] = frozenset()
    lead_scale: float = 0.0
    """If it is given, a close loss counts for more than a rout, which cuts the noise."""


class Fork(Struct, frozen=True, array_like=True):
    game: int
    step: int
    stage: float
    """How far the game had come, from 0 to 1."""
    made: str
    """What was done there in the game itself."""
    liked: str
    """What the judge would do."""
    payoffs: dict[str, float]
    gains: dict[str, float]
    """What each branch did to the seat's lead at once."""


class Forks(Struct):
    forks: list[Fork] = []
    seats: int = 0
    """Summed over the games."""
    offered: Counter[str] = msgspec.field(default_factory=Counter)
    """Beside another move that is more than declining."""
    taken: Counter[str] = msgspec.field(default_factory=Counter)
    free: Counter[str] = msgspec.field(default_factory=Counter)
    """How often making it left the seat with all the other moves still to choose from."""
    named_by: Counter[str] = msgspec.field(default_factory=Counter)
    """Every move that was made."""

    def extend(self, other: "Forks") -> None:
        self.forks += other.forks
        self.seats += other.seats
        for name in ("offered", "taken", "free", "named_by"):
            getattr(self, name).update(getattr(other, name))


@uncollected()
def play_forks(
    job: Job, first: int, seconds: float, plan: Plan, stopped: Callable[[], bool] = lambda: False
) -> Forks:
    brancher, found = _Brancher(Arena(job, stopped), plan, stopped), Forks()
    for index in timed(first, seconds, stopped):
        try:
            with brancher.arena.game.errors_located():
                found.forks += brancher.forks(index, found)
        except Refused:
            continue  # The audit's whole games tell of crashes.
    return found


class _Brancher:
    def __init__(self, arena: Arena, plan: Plan, stopped: Callable[[], bool]) -> None:
        self.arena, self.plan = arena, plan
        self.judge = make_bot(arena.game, arena.players, plan.judge, stopped, arena.job.trained)
        self.most = max(plan.interest.values(), default=1.0)

    def forks(self, index: int, counts: Forks) -> Iterator[Fork]:
        arena, rng = self.arena, Random(self.arena.job.seed_of(index) + 1)
        _, playout = arena.play(index)
        moments = dict(self._moments(playout, counts))
        counts.seats += arena.players
        weights = {
            step: max((self._interest(name) for name in names if not is_declining(name)), default=0)
            for step, names in moments.items()
        }
        keys = {step: rng.random() ** (self.most / w) for step, w in weights.items() if w}
        chosen = sorted(sorted(keys, key=keys.__getitem__)[-FORKS:])
        state, done = arena.game.setup(arena.rules, arena.players), 0
        for step in chosen:
            for event in playout.events[done:step]:
                state = arena.game.reduce(arena.rules, state, event)
            done, now = step, 1 + sum(count <= step for _, count, _ in playout.ends)
            yield self._fork(index, step, playout, state, now, moments[step], rng)

    def _interest(self, name: str) -> float:
        return self.plan.interest.get(name, self.most)

    def _moments(
        self, playout: Playout, counts: Forks
    ) -> Iterator[tuple[int, dict[str, list[Event]]]]:
        """Where there were differently named things to choose or to draw."""
        last: tuple[int, int, str, set[str]] | None = None
        round_ends = [count for _, count, _ in playout.ends]
        for step, (prompt, event) in enumerate(zip(playout.prompts, playout.events, strict=True)):
            names = self._alternatives(prompt)
            if isinstance(prompt, Choose):
                now, made = sum(count <= step for count in round_ends), move_name(event)
                counts.named_by[made] += 1
                if last and last[:2] == (prompt.seat, now) and last[3] <= names.keys():
                    counts.free[last[2]] += 1
                real = {name for name in names if not is_declining(name)}
                last = (prompt.seat, now, made, real - {made}) if len(real) > 1 else None
                if last:
                    counts.offered.update(real)
                    counts.taken[made] += 1
            elif len(names) > 1:
                counts.offered.update(names.keys())
            if len(names) > 1:
                yield step, names

    def _alternatives(self, prompt: Prompt) -> dict[str, list[Event]]:
        plan, found = self.plan, dict[str, list[Event]]()
        if isinstance(prompt, Choose):
            for move in prompt.moves:
                name = move_name(move)
                if name in plan.priced_moves or name.partition(" ")[2] not in plan.priced:
                    found.setdefault(name, []).append(move)
        elif (
            isinstance(prompt, Chance)
            and prompt.seat
            and prompt.make
            and isinstance(prompt.outcomes[0], str)
        ):
            for at in luck.possible(prompt):
                if (card := prompt.outcomes[at]) not in plan.priced:
                    found[f"{DEALT} {card}"] = [luck.event_at(prompt, at)]
        return found

    def _fork(
        self,
        index: int,
        step: int,
        playout: Playout,
        state: Any,
        now: int,
        names: dict[str, list[Event]],
        rng: Random,
    ) -> Fork:
        arena, prompt, made = self.arena, playout.prompts[step], playout.events[step]
        game, rules, seat = arena.game, arena.rules, getattr(prompt, "seat", 1) or 1
        order = sorted(
            names,
            key=lambda name: (
                rng.random() ** (self.most / (self._interest(name) or 1e-3 * self.most))
            ),
        )
        events, liked = {name: names[name][0] for name in order[-BRANCHES:]}, ""
        if isinstance(prompt, Choose):
            view = game.view(rules, state, seat)
            liked = move_name(self.judge(rules, view, prompt, rng))
            for name in (name for name in events if len(names[name]) > 1):
                best = self.judge(rules, view, replace(prompt, moves=names[name], forms=()), rng)
                events[name] = best if best in names[name] else rng.choice(names[name])
        seed, payoffs, gains = rng.getrandbits(60), {}, {}
        for name, event in events.items():
            after = game.reduce(rules, state, event)
            over, branch = arena.play_on(after, [self.judge] * arena.players, seed, now)
            payoffs[name] = arena.payoffs.at_end(over, branch.state)[seat - 1]
            if over and self.plan.lead_scale:
                lead = arena.leads(branch.state)[seat - 1]
                payoffs[name] = _smoothed(lead / self.plan.lead_scale)
            if game.standings:
                gains[name] = arena.payoffs.standings(self._settled(after))[seat - 1]
        done = next((name for name, events in names.items() if made in events), "")
        return Fork(index, step, step / len(playout.events), done, liked, payoffs, gains)

    def _settled(self, state: Any) -> Any:
        game, rules = self.arena.game, self.arena.rules
        for _ in range(20):
            if not isinstance(prompt := game.prompt(rules, state), Happen):
                break
            state = game.reduce(rules, state, prompt.event)
        return state


SOFTNESS = 0.6


def _smoothed(lead: float) -> float:
    """A win, blurred by a normal curve of so many spreads of the lead. The factor undoes what the
    blurring takes off a small change in the chance to win."""
    return math.hypot(1, SOFTNESS) * 0.5 * math.erfc(-lead / SOFTNESS / math.sqrt(2))
