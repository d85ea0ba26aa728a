"""A worker's task: whole games, each with what an audit wants to know of it."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import count, groupby, takewhile
from random import Random
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.sides import win_shares
from takeback.core.bots.habits import restricted
from takeback.core.bots.names import make_bot
from takeback.core.contract.codec import about
from takeback.core.contract.prompts import About, Chance, Choose, Event, Over
from takeback.core.engine.bringing import brought
from takeback.core.engine.in_step import in_step
from takeback.core.engine.payoffs import Payoffs
from takeback.core.engine.playout import Playout
from takeback.events.collector import uncollected
from takeback.events.errors import Refused

STAGES = (1 / 6, 1 / 3, 1 / 2, 2 / 3, 5 / 6)
"""Shares of a game's length, at which the leader is noted."""
MOST_GAMES = 4000
"""In one task."""
NEVER, ALWAYS = -1, 1


class Prices(dict[About, float | None]):
    """What the game says that a move costs; or else the cost of the card that it names."""

    def __init__(self, of_moves: Mapping[str, float], of_cards: Mapping[str, float]) -> None:
        self._of_moves, self._of_cards = of_moves, of_cards

    def __missing__(self, thing: About) -> float | None:
        found = self[thing] = self._of_moves.get(str(thing), self._of_cards.get(thing.subject))
        return found


class Habit(NamedTuple):
    """The chances, for each side in each game, that it never makes a move, and that it always does."""

    thing: About
    never: float
    always: float


class Trial(Struct, frozen=True):
    """Games to play. Game `index` of a plain one is the game that a simulation of its job plays."""

    job: Job
    control: tuple[str, ...] = ()
    """Other bots, which play each game again on the same seed."""
    habits: tuple[Habit, ...] = ()
    prices: Prices | None = None
    """If they are given, the choices and the draws are counted."""


class Played(Struct, array_like=True):
    index: int
    ending: str | None
    """None if it was cut off."""
    winners: int
    """How many sides won."""
    edges: list[float]
    """Each side's part of the win, less a fair share. Where all play together, their one payoff."""
    ours: int
    """The side of the job's first bot."""
    rounds: int
    events: int
    brought: tuple[str, ...]
    """By side."""
    stages: list[tuple[float, int, int]]
    """For each of the `STAGES`: the share of the rounds played, the event, and the leader or −1."""
    habits: list[dict[About, int]] = []
    leads: list[float] = []
    """By side, at the end."""
    draws: list[dict[str, tuple[float, float]]] = []
    """By side and card: how much more often than by chance it was drawn, and the variance of that."""
    control: float = 0.0
    """The first bot's edge in the control game."""

    @property
    def edge(self) -> float:
        return self.edges[self.ours] - self.control


class Games(Struct):
    played: list[Played] = []
    counts: Counter[tuple[About, str]] = msgspec.field(default_factory=Counter)
    """How often each move came up in each way. See `_count_choices`."""
    crashes: list[tuple[int, str]] = []
    """Each with its game's index."""

    def extend(self, other: "Games") -> None:
        self.played += other.played
        self.crashes += other.crashes
        self.counts.update(other.counts)


@lru_cache(maxsize=1 << 14)
def thing_of(move: Event) -> About:
    """A move as the audit knows it: by its verb and its subject alone."""
    said = about(move)
    return About(said.verb, said.things[:1], said.declines)


class Arena:
    def __init__(self, trial: Trial, stopped: Callable[[], bool] = lambda: False) -> None:
        job = trial.job
        self.trial, self.game, self.lineups = trial, job.load(), job.typed_lineups
        self.players, self.seatings = len(job.bots), job.seatings
        self.payoffs = Payoffs(self.game, job.typed_rules, self.players)
        everybody = [tuple(range(1, self.players + 1))]
        self.sides = everybody if self.payoffs.aim.is_together else self.payoffs.sides
        names = {*job.bots, *trial.control}
        self.bots = {n: make_bot(self.game, self.players, n, stopped, job.trained) for n in names}

    def play(self, index: int, bots: Sequence[Any]) -> tuple[Over | None, Playout]:
        game, seed = self.game, self.trial.job.seed_of(index)
        rules = self.lineups[seed % len(self.lineups)]
        by_round = self.trial.prices is not None
        playout = Playout(game, rules, self.players, game.setup(rules, self.players), by_round)
        return playout.run(bots, seed, Random(seed), self.trial.job.max_rounds), playout

    def summed_up(self, index: int, counts: Counter[tuple[About, str]]) -> Played:
        trial, seating = self.trial, self.seatings[index % len(self.seatings)]
        bots, habits = [self.bots[name] for name in seating], []
        for side in self.sides if trial.habits else ():
            habits.append(own := _habits(trial.habits, Random(trial.job.seed_of(index) + side[0])))
            for seat in side:
                bots[seat - 1] = restricted(bots[seat - 1], partial(_liking, own))
        over, playout = self.play(index, bots)
        ours = next(
            n for n, side in enumerate(self.sides) if seating[side[0] - 1] == trial.job.bots[0]
        )
        names = brought(self.game, playout.rules, self.players, playout.state)
        played = Played(
            index,
            over.ending if over else None,
            sum(side[0] in over.winners for side in self.sides) if over else 0,
            self._edges(over, playout),
            ours,
            playout.round,
            len(playout.events),
            tuple(
                " and ".join(sorted(names[seat - 1] for seat in side))
                for side in self.sides
                if names
            ),
            list(self._stages(playout)) if over and trial.prices is not None else [],
            habits,
        )
        if trial.habits and self.sides[1:] and (leads := self.payoffs.margins(playout.state)):
            played.leads = [leads[side[0] - 1] for side in self.sides]
        if trial.control:
            stand_ins = dict(zip(trial.job.bots, trial.control, strict=True))
            again = self.play(index, [self.bots[stand_ins[name]] for name in seating])
            played.control = self._edges(*again)[ours]
        if trial.prices is not None:
            _count_choices(playout, trial.prices, counts)
            played.draws = _draws(playout, self.sides)
        return played

    def _edges(self, over: Over | None, playout: Playout) -> list[float]:
        if len(self.sides) == 1:
            return self.payoffs.at_end(over, playout.state)[:1]
        shares = (
            win_shares(self.payoffs, over.winners, over.scores) if over else [0.0] * len(self.sides)
        )
        return [share - sum(shares) / len(shares) for share in shares]

    def _stages(self, playout: Playout) -> Iterator[tuple[float, int, int]]:
        ends = [end for end in playout.ends if end[0]]
        total = len(ends) + (not ends or ends[-1][1] < len(playout.events))
        for share in STAGES if total > 2 and self.game.standings and self.sides[1:] else ():
            _, step, state = ends[(done := max(1, min(round(share * total), total - 1))) - 1]
            leads = self.payoffs.margins(state)
            leader = next((n for n, side in enumerate(self.sides) if leads[side[0] - 1] > 0), -1)
            yield done / total, step, leader


def _liking(habits: Mapping[About, int], move: Event) -> int:
    return habits.get(thing_of(move), 0)


def _habits(habits: Sequence[Habit], rng: Random) -> dict[About, int]:
    drawn = ((rng.random(), *habit) for habit in habits)
    return {t: NEVER if r < no else ALWAYS for r, t, no, always in drawn if r < no + always}


def _count_choices(playout: Playout, prices: Prices, counts: Counter[Any]) -> None:
    """The ways: `offered` at all; `contested`, beside another real move; beside a `dearer` one; and
    beside one that is at most `a little dearer`. Each also has its `taken`. A move is `free` if the
    seat then still had all its others. At a seat's `first` offer, its card may be `at hand` already:
    that seat has drawn it, or it is `used`, since somebody has done something else with it."""
    ways: list[tuple[About, str]] = []
    held, verbs, met = set[tuple[int, str]](), dict[str, str](), set[tuple[int, About]]()
    last: tuple[int, About, set[About]] | None = None
    for prompt, event in zip(playout.prompts, playout.events, strict=True):
        if type(prompt) is Chance:
            held.add((prompt.seat, thing_of(event).subject))
        elif type(prompt) is Choose:
            made, things = thing_of(event), {*map(thing_of, prompt.moves)}
            if last and last[0] == prompt.seat and last[2] <= things:
                ways.append((last[1], "free"))
            real = [thing for thing in things if not thing.declines] if len(things) > 1 else []
            last = (prompt.seat, made, {*real} - {made}) if real[1:] else None
            dearest: defaultdict[str, float] = defaultdict(float)
            for thing in real:
                dearest[thing.verb] = max(dearest[thing.verb], prices[thing] or 0)
            for thing in real:
                gap = dearest[thing.verb] - (price := prices[thing] or 0)
                kinds = ["offered", *["contested"] * bool(last), *["dearer"] * (gap > 0)]
                kinds += ["a little dearer"] * (0 < gap <= max(1, price / 3))
                ways += [(thing, kind) for kind in kinds]
                ways += [(thing, f"{kind} taken") for kind in kinds if thing == made]
                if (prompt.seat, thing) not in met:
                    met.add((prompt.seat, thing))
                    card = thing.subject
                    ways.append((thing, "first"))
                    if card and verbs.get(card, thing.verb) != thing.verb:
                        ways += [(thing, "used"), (thing, "at hand")]
                    elif card and (prompt.seat, card) in held:
                        ways.append((thing, "at hand"))
            verbs.setdefault(made.subject, made.verb)
    counts.update(ways)


def _draws(
    playout: Playout, sides: Sequence[Sequence[int]]
) -> list[dict[str, tuple[float, float]]]:
    """Luck owes nobody anything, so these surpluses are unrelated to all that came before them."""
    found: list[dict[str, tuple[float, float]]] = [{} for _ in sides]
    by_seat = {seat: found[n] for n, side in enumerate(sides) for seat in side}
    pairs = zip(playout.prompts, playout.events, strict=True)
    for _, run in groupby(pairs, lambda pair: id(pair[0]) if playout.game.resume else pair):
        prompts, events = zip(*run, strict=True)
        chance = prompts[0]
        if (
            type(chance) is Chance
            and chance.seat
            and chance.make
            and isinstance(chance.outcomes[0], str)
        ):
            faces, own = map(str, chance.outcomes), by_seat[chance.seat]
            bag = Counter(
                dict(zip(faces, chance.weights, strict=True)) if chance.weights else faces
            )
            drawn, size = [thing_of(event).subject for event in events], bag.total()
            left = max(0.0, size - len(drawn)) / (size - 1) if drawn[1:] else 1
            for card, copies in bag.items() if drawn[0] in bag else ():
                surplus, variance = own.get(card, (0.0, 0.0))
                expected = len(drawn) * copies / size
                own[card] = (
                    surplus + drawn.count(card) - expected,
                    variance + expected * (1 - copies / size) * left,
                )
    return found


def get_ready(job: Job, stopped: Callable[[], bool] = lambda: False) -> None:
    """A task that only has a worker start, and load the game."""
    job.load()


@uncollected()
def play_games(
    trial: Trial, first: int, seconds: float, stopped: Callable[[], bool] = lambda: False
) -> Games:
    """Until the time is up, and at least one."""
    began, thinks_long = time.monotonic(), any("search" in bot for bot in trial.job.bots)

    def is_late() -> bool:  # A bot that thinks long is cut short, and its game is dropped.
        return stopped() or (thinks_long and time.monotonic() > began + 3 * seconds + 2)

    def is_wanted(index: int) -> bool:
        return index == first or (
            index < first + MOST_GAMES and time.monotonic() < began + seconds and not stopped()
        )

    def play(index: int) -> None:
        try:
            with arena.game.errors_located():
                played = arena.summed_up(index, games.counts)
            games.played += [played] * (not is_late())
        except Refused as error:
            games.crashes.append((index, str(error)))

    arena, games = Arena(trial, is_late), Games()
    list(in_step(play, takewhile(is_wanted, count(first)), open_ended=True))
    return games
