"""Bots playing a game to its end, as fast as the contract allows.

This is the fast path of `stepping.Stepper`, which defines what comes next: the same steps in
one loop, without a `Position` for each. A test holds it to the same games as the table.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot, Running
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Chance, Choose, Event, Happen, Over, Prompt
from takeback.core.engine.luck import deal, hasher_of, outcome
from takeback.core.engine.position import START, Position, Progress, check_prompt
from takeback.core.engine.stepping import MAX_EVENTS, check_bot_move
from takeback.core.engine.uniform import uniform


class Playout:
    """One game in progress. After `run`, or after it raises, this holds how far it came."""

    __slots__ = (
        "by_round",
        "ends",
        "events",
        "game",
        "players",
        "prompts",
        "round",
        "rules",
        "state",
    )

    def __init__(
        self, game: Game, rules: Rules, players: int, state: Any, by_round: bool = True
    ) -> None:
        """Without `by_round`, nobody is going to ask about the `ends`, which saves time."""
        self.by_round = by_round
        self.game = game
        self.rules = rules
        self.players = players
        self.state = state
        self.round = 0
        """The round of the last event."""
        self.events: list[Event] = []
        self.prompts: list[Prompt] = []
        """What each event answered. Time on a clock counts as a `Happen`, and a run of
        draws may all have the first one's prompt."""
        self.ends: list[tuple[int, int, Any]] = []
        """For each finished round: its number, the count of events so far, and the state."""

    def run(
        self,
        bots: Sequence[Bot],
        seed: int,
        rng: Random,
        last_round: int,
        progress: Progress = START,
        rolls_used: Mapping[str, int] | None = None,
    ) -> Over | None:
        """Play on, `bots[seat - 1]` deciding. None means that the game was cut off.

        From mid-game, give its position's `progress` and the `rolls_used`.
        """
        game, rules, players, state = self.game, self.rules, self.players, self.state
        if game.resume:
            running = game.resume(rules, state)
            return _Referee(self, running, bots, seed, rng, last_round, rolls_used).run()
        ask, reduce, round_of = game.prompt, game.reduce, game.round_of
        view = game.view if game.has_secrets else None
        keep_event, keep_prompt, random = self.events.append, self.prompts.append, rng.random
        places = dict(rolls_used) if rolls_used else {}
        now = last = round_of(rules, state) if round_of else progress.round
        moved, charged = progress.moved, progress.charged
        prompt: Any = None
        try:
            for count in range(1, MAX_EVENTS + 1):
                prompt = ask(rules, state)
                kind = type(prompt)
                if kind is Over:
                    return prompt  # type: ignore[no-any-return]
                if now > last_round:
                    return None
                if kind is Choose:
                    if round_of is None and moved >> prompt.seat & 1:
                        self.ends.append((now, count - 1, state))
                        now, moved = now + 1, 0
                        if now > last_round:
                            return None
                    clock = prompt.clock
                    if clock is not None and clock.bot_ms and not charged:
                        event = clock.elapse(min(clock.bot_ms, clock.left_ms))
                        prompt, charged = Happen(event), True
                    else:
                        listed, seat = prompt.moves, prompt.seat or 1
                        bot = bots[seat - 1]
                        if bot is uniform and not prompt.forms:
                            event = listed[int(random() * len(listed))]
                        else:
                            known = view(rules, state, seat) if view else state
                            event = bot(rules, known, prompt, rng)
                            if event not in listed:
                                self.check_typed(state, event)
                        moved |= 1 << prompt.seat
                        charged = False
                elif kind is Chance:
                    place = places.get(prompt.stream, 0)
                    places[prompt.stream] = place + 1
                    event = outcome(prompt, seed, place)
                else:
                    event = prompt.event
                state = reduce(rules, state, event)
                keep_event(event)
                keep_prompt(prompt)
                last = now
                if round_of and (now := round_of(rules, state)) != last:
                    self.ends.append((last, count, state))
            return None
        except (AttributeError, IndexError, TypeError):
            # Checking each prompt would slow every game; a bad one is explained once it bites.
            check_prompt(game, ask(rules, state), players)
            raise
        finally:
            self.state, self.round = state, last

    def check_typed(self, state: Any, move: object) -> None:
        position = Position.of(self.game, self.rules, self.players, 0, state)
        check_bot_move(position, move)


class _CutOff(BaseException):
    """It passes through the game's code, whatever that catches."""


class _Referee:
    """The same steps, for a game that runs by itself and asks as it goes."""

    __slots__ = (
        "_bots",
        "_charged",
        "_hashers",
        "_last_round",
        "_now",
        "_places",
        "_playout",
        "_prompts",
        "_rng",
        "_running",
        "_seed",
        "events",
    )

    def __init__(
        self,
        playout: Playout,
        running: Running,
        bots: Sequence[Bot],
        seed: int,
        rng: Random,
        last_round: int,
        rolls_used: Mapping[str, int] | None,
    ) -> None:
        self._playout, self._running, self._bots = playout, running, bots
        self._seed, self._rng, self._last_round = seed, rng, last_round
        self._places = dict(rolls_used) if rolls_used else {}
        self.events, self._prompts = playout.events, playout.prompts
        self._now, self._charged = -1, False
        self._hashers: dict[str, Any] = {}

    def run(self) -> Over | None:
        playout, running, is_sound = self._playout, self._running, False
        try:
            try:
                over: Over | None = running.play_with(self)
                self._turn_round()
            except _CutOff:
                over = None
            is_sound = True
            return over
        finally:
            ended = playout.ends and playout.ends[-1][1] == len(self.events)
            playout.round = playout.ends[-1][0] if ended else self._now
            playout.state = running.state(is_sound)
            running.close()

    def _turn_round(self) -> None:
        playout, now = self._playout, self._running.round
        if now != self._now and self._now >= 0:
            playout.ends.append(
                (self._now, len(self.events), self._running.state(playout.by_round))
            )
        self._now = now

    def _check_time(self) -> None:
        self._turn_round()
        if self._now > self._last_round or len(self.events) >= MAX_EVENTS:
            raise _CutOff

    def chance(self, prompt: Chance) -> Event:
        if self._running.round != self._now or len(self.events) >= MAX_EVENTS:
            self._check_time()
        places, stream = self._places, prompt.stream
        place = places.get(stream, 0)
        places[stream] = place + 1
        self.events.append(event := outcome(prompt, self._seed, place))
        self._prompts.append(prompt)
        return event

    def deal(self, prompt: Any, bag: list[Any], count: int) -> list[Any] | None:
        events, stream = self.events, prompt.stream
        if self._running.round != self._now or len(events) + count > MAX_EVENTS:
            return None
        first = self._places.get(stream, 0)
        self._places[stream] = first + count
        if (start := self._hashers.get(stream)) is None:
            start = self._hashers[stream] = hasher_of(self._seed, stream)
        faces = deal(start, first, bag, count)
        events += map(prompt.make, faces)
        self._prompts += [prompt] * count
        return faces

    def happen(self, prompt: Happen) -> Event:
        if self._running.round != self._now or len(self.events) >= MAX_EVENTS:
            self._check_time()
        self.events.append(prompt.event)
        self._prompts.append(prompt)
        return prompt.event

    def choose(self, prompt: Choose) -> Event:
        if self._running.round != self._now or len(self.events) >= MAX_EVENTS:
            self._check_time()
        listed, seat = prompt.moves, prompt.seat or 1
        if (clock := prompt.clock) is not None and clock.bot_ms:
            self._charged = not self._charged
            if self._charged:
                return self.happen(Happen(clock.elapse(min(clock.bot_ms, clock.left_ms))))
        bot = self._bots[seat - 1]
        if bot is uniform and not prompt.forms:
            event = listed[int(self._rng.random() * len(listed))]
        else:
            event = bot(self._playout.rules, self._running.view(seat), prompt, self._rng)
            if event not in listed:
                self._playout.check_typed(self._running.state(False), event)
        self.events.append(event)
        self._prompts.append(prompt)
        return event


BOT_CALL = _Referee.choose.__code__
"""While this is running, the game's own code is only waiting."""
