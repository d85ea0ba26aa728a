"""The suite that every game must pass: seeded games, with each step put to the test."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, islice, product
from random import Random

from msgspec import Struct

from takeback.core.bots.names import plain_bots
from takeback.core.check import probes
from takeback.core.check.circles import closed_circle
from takeback.core.check.faults import Fault, classify
from takeback.core.check.ordering import order_depends_on_process
from takeback.core.contract.codec import kind_of
from takeback.core.contract.defaults import phrase
from takeback.core.contract.errors import EndlessLoopError
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.options import MAX_NUMBER, Rules, changed
from takeback.core.contract.prompts import Choose, Event, Over
from takeback.core.engine import luck
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import MAX_EVENTS, Step, Stepper
from takeback.core.session.replaying import make_entry
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.errors import Refused

STALL = MAX_EVENTS // 20
"""So many events within one round mean that the game is going in circles."""
PROBED = 1500
"""A game's events past this many are played, but not each put to the test."""
SAMPLED = 6
"""Where states are worked out by replaying, later events cost more. After so many, half are tested."""
QUICK_GAMES = 25
"""For each game that is probed, so many more may be played in search of a rare event."""


class Finding(Struct, frozen=True):
    check: str
    message: str
    rules: Rules
    players: int
    seed: int
    steps: tuple[Step, ...]
    """The shortest way found to the moment of the fault."""


class Verdict(Struct):
    findings: list[Finding]
    games: int
    capped: int
    events: int


def check(
    game: Game,
    games: int = 100,
    seed: int = 0,
    progress: Callable[[], None] = lambda: None,
    thorough: bool = True,
    rules: Rules | None = None,
    players: int | None = None,
) -> Verdict:
    """Play every preset, player count and bot, and then each option moved off its default.

    Given `rules` or `players`, it keeps to those. Only a `thorough` check of the whole game goes
    on to look for an event that never happens.
    """
    presets = (
        [rules] if rules else list(dict.fromkeys([game.preset(), *map(game.preset, game.presets)]))
    )
    narrowed, usual = bool(rules or players), game.player_count(players)
    bots = list(plain_bots(game).values())
    tables = [*product(presets, [players] if players else game.players)]
    tables += [] if rules else [(varied, usual) for varied in _variations(game, presets[0])]
    suite = _Suite(game)
    for index, (each, seats) in enumerate(islice(cycle(tables), games)):
        bot = bots[(index + index // len(tables)) % len(bots)] if index % 2 else bots[0]
        suite.play(each, seats, luck.derive(seed, "check", index), bot, each in presets)
        progress()
        if suite.stuck:
            break
    if (
        thorough
        and game.path
        and not suite.found
        and order_depends_on_process(game, presets[0], usual)
    ):
        advice = (
            "A seed gives other games in another process. Something goes through a set, whose order "
            "changes from run to run: put sorted() round it."
        )
        suite.found["order", ""] = Finding("order", advice, presets[0], usual, seed, ())
    if narrowed or not thorough:
        suite.met.update(game.events.values())
    for index, (each, seats) in enumerate(islice(cycle(tables), games * QUICK_GAMES)):
        if suite.found or (suite.ended and not suite.unmet()):
            break
        bot = bots[index // len(tables) % len(bots)]
        suite.skim(each, seats, luck.derive(seed, "skim", index), bot)
    return Verdict(suite.findings(), games, suite.capped, suite.events)


def _variations(game: Game, rules: Rules) -> Iterator[Rules]:
    for name, found in game.options.items():
        values: list[object] = [*found.choices]
        if found.type is bool:
            values = [not found.default]
        elif isinstance(found.default, int | float):
            values = [found.default + 1 + (found.default == 0)]
            values += [found.option.low] if found.option.low > -MAX_NUMBER else []
        for value in values:
            with suppress(Refused):
                if (other := changed(rules, {name: value})) != rules:
                    yield other


class _Suite:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.found: dict[tuple[str, str], Finding] = {}
        self.met: set[type[Event]] = set(game.spare_events)
        self.shortest: Finding | None = None
        self.stuck = False
        self.ended = self.capped = self.events = 0

    def play(self, rules: Rules, players: int, seed: int, bot: Bot, must_end: bool) -> None:
        steps: list[Step] = []
        try:
            with self.game.errors_located():
                self._play(Position.start(self.game, rules, players, seed), bot, steps, must_end)
        except Refused as error:
            fault = error if isinstance(error, Fault) else classify(error)
            self.stuck |= isinstance(error, EndlessLoopError) or bool(
                self.game.resume and len(steps) > STALL
            )
            finding = Finding(fault.check, str(fault), rules, players, seed, tuple(steps))
            known = self.found.setdefault(fault.key, finding)
            if len(steps) < len(known.steps):
                self.found[fault.key] = finding
        if self.shortest is None or len(steps) < len(self.shortest.steps):
            self.shortest = Finding("", "", rules, players, seed, tuple(steps))
        self.events += len(steps)

    def _play(self, start: Position, bot: Bot, steps: list[Step], must_end: bool) -> None:
        game, position, rng = self.game, start, Random(start.seed)
        probing = Random(start.seed + 1)  # Its own stream, so that probing never changes the game.
        stepper = Stepper(start)
        probes.setup_is_pure(start)
        probes.invariants_hold(start, "the set-up")
        round_began = 0
        while not isinstance(prompt := position.prompt, Over):
            if position.round > game.max_rounds or len(steps) >= MAX_EVENTS:
                self.capped += 1
                if must_end:
                    _refuse_circles(position)
                if must_end and not game.may_not_end:
                    raise _endless(f"was still going after {plural(game.max_rounds, 'round')}")
                break
            if len(steps) - round_began > STALL:
                _refuse_circles(position)
                raise _endless(f"went in circles for {STALL:,} events of round {position.round}")
            step = _next_step(stepper, bot, rng)
            is_spared = game.resume and probing.random() * (SAMPLED + len(steps)) > SAMPLED
            if len(steps) < PROBED and not is_spared:
                self.met |= probes.examine(position, step, probing)
            stepper.take(step)
            after = stepper.position
            if len(steps) < PROBED:
                make_entry(0, len(steps) + 1, position, step, after)
            self.met |= _offered(prompt, step.event)
            steps.append(step)
            if game.invariants:
                probes.invariants_hold(after, f"'{phrase(step.event)}'")
            round_began = round_began if after.round == position.round else len(steps)
            position = after
        else:
            self.ended += 1
        probes.end_is_drawn(position)
        probes.replay_matches(start, steps, position)

    def skim(self, rules: Rules, players: int, seed: int, bot: Bot) -> None:
        """A quick game that only looks at what occurs. One that fails is played again in full."""
        game = self.game
        try:
            with game.errors_located():
                playout = Playout(game, rules, players, game.setup(rules, players))
                over = playout.run([bot] * players, seed, Random(seed), game.max_rounds)
        except Refused:
            self.play(rules, players, seed, bot, False)
            return
        self.ended += over is not None
        for prompt, event in zip(playout.prompts, playout.events, strict=True):
            self.met |= _offered(prompt, event)

    def unmet(self) -> list[type[Event]]:
        return [cls for cls in self.game.events.values() if cls not in self.met]

    def findings(self) -> list[Finding]:
        if self.found or self.shortest is None:
            return sorted(self.found.values(), key=lambda finding: len(finding.steps))
        # Only games that ran without a fault can show that something never happens.
        faults = [] if self.ended else [_endless("was cut off every time")]
        faults += [
            Fault(
                "never-offered",
                f"{cls.__name__} ('{kind_of(cls)}') was never offered as a move and never "
                "happened. Look at when prompt() returns it, or remove it.",
            )
            for cls in self.unmet()
        ]
        s = self.shortest
        return [Finding(f.check, str(f), s.rules, s.players, s.seed, s.steps) for f in faults]


def _next_step(stepper: Stepper, bot: Bot, rng: Random) -> Step:
    dice = random.getstate()
    step = stepper.next(bot, rng, "check")
    if step.origin == "player" and random.getstate() != dice:
        advice = "so a seed would not give the same game twice. Use its `rng` argument."
        raise Fault("impure", f"A bot uses the `random` module, {advice}", "bot")
    return step


def _offered(prompt: object, event: Event) -> set[type[Event]]:
    if not isinstance(prompt, Choose):
        return {type(event)}
    return {type(event), *map(type, prompt.moves), *(form.event for form in prompt.forms)}


def _refuse_circles(position: Position) -> None:
    if events := closed_circle(position):
        listed = join_with_and(
            [f"'{phrase(event)}'" for event in events[:3]] + ["others"] * (len(events) > 3)
        )
        raise Fault(
            "never-ends",
            f"The game goes round in circles: from here, nothing but {listed} can happen, and no "
            "choice or roll leads to an end.",
            where="circle",
        )


def _endless(how: str) -> Fault:
    return Fault(
        "never-ends",
        f"A game {how}. Look at when prompt() returns Over. If a game may really last for "
        "ever, say where to cut it off with max_rounds.",
        where="end",
    )
