"""A kit game's states and views. A state is its events, and all else is worked out when it is needed.

To work a state out, the game's code is run from the latest frozen table and is fed the events since,
up to the first question that has no answer yet. There it waits, in a greenlet. So the next state
usually only has to feed it one more event.
"""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from greenlet import getcurrent, greenlet
from msgspec.structs import replace

from takeback.core.contract.hooks import Referee
from takeback.core.contract.prompts import (
    ALL_SEEING,
    Chance,
    Choose,
    Deferred,
    Event,
    Happen,
    Over,
    Prompt,
    lazy,
)
from takeback.core.kit.events import NoMove
from takeback.core.kit.freezing import freeze, thaw
from takeback.core.kit.pieces import Piece
from takeback.core.kit.world import World

FREEZE_EVERY = 12
"""Events, at the least."""
WAITING_RUNS = 4
"""On each thread."""

Step = tuple[Event, Any]
"""An event, and the rules under which it came."""


class Checkpoint(NamedTuple):
    frozen: Any
    rules: Any
    events: int
    """How many came before it."""


class Stop(NamedTuple):
    """What running up to a state has shown."""

    prompt: Prompt
    round: int
    phase: str
    news: tuple[Any, ...]
    """Of its last event."""


class State(Deferred):
    """It has the first `length` of `events` after those of `before`."""

    __slots__ = (
        "_data",
        "_next",
        "_stop",
        "before",
        "checkpoint",
        "count",
        "events",
        "imaginers",
        "kit",
        "length",
        "noted",
        "players",
        "rules",
    )

    def __init__(
        self, kit: Any, rules: Any, players: int, before: "State | None", events: Sequence[Event]
    ) -> None:
        self.kit, self.rules, self.players, self.before = kit, rules, players, before
        self.events, self.length = events, len(events)
        self.count: int = self.length + (before.count if before else 0)
        self.checkpoint: Checkpoint | None = before.checkpoint if before else None
        self.noted: Any = None
        """The figures that a playout took down in passing."""
        self.imaginers: Any = None
        self._stop: Stop | None = None
        self._next: State | None = None
        self._data: Any = None

    def after(self, rules: Any, events: tuple[Event, ...]) -> "State":
        """With no events, the same state under other rules."""
        same_rules = rules is self.rules or rules == self.rules
        if same_rules and not events:
            return self
        known = self._next
        if known is None or known.events != events or known.rules is not rules:
            known = self._next = State(self.kit, rules, self.players, self, events)
        return known

    def steps(self, since: int = 0) -> list[Step]:
        found: list[Step] = []
        state: State | None = self
        while state is not None and state.count > since:
            own = state.events[max(0, since - state.count + state.length) : state.length]
            found += [(event, state.rules) for event in reversed(own)]
            state = state.before
        return found[::-1]

    def start(self, kind: type[World] = World) -> tuple[Any, list[Step]]:
        """A world at the latest frozen table, and the steps from there."""
        before, frozen = self.before, self.checkpoint
        if (
            before
            and before.checkpoint
            and not (frozen and frozen.events >= before.checkpoint.events)
        ):
            frozen = self.checkpoint = before.checkpoint
        rules = frozen.rules if frozen else self.first_rules
        world = kind(self.kit.blueprint, rules, self.players)
        if frozen:
            thaw(world, frozen.frozen)
        return world, self.steps(frozen.events if frozen else 0)

    @property
    def first_rules(self) -> Any:
        state = self
        while state.before is not None:
            state = state.before
        return state.rules

    @property
    def stop(self) -> Stop:
        if self._stop is None:
            _run_to(self)
        assert self._stop is not None
        return self._stop

    def world(self) -> World:
        """As it waits here. It is only to be read, and only until another state is worked out."""
        return _run_to(self).world

    def as_data(self) -> Any:
        if self._data is None:
            self._data = self.kit.painter.picture(self.world(), ALL_SEEING)
        return self._data

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State) or (other.count, other.players) != (
            self.count,
            self.players,
        ):
            return False
        if other is self or other.kit is not self.kit:
            return other is self
        since = self.before.count if self.before is not None and self.before is other.before else 0
        return self.rules == other.rules and self.steps(since) == other.steps(since)

    def __hash__(self) -> int:
        return hash((self.count, *self.steps(self.count - 1)[-1:]))


class View(Deferred):
    """What a seat knows of a state. Only the kit's `imagine` looks behind it."""

    __slots__ = ("_data", "_length", "_source", "seat")

    def __init__(self, source: "State | LiveWorld", seat: int, length: int = 0) -> None:
        self._source, self.seat, self._length = source, seat, length
        self._data: Any = None

    def _state(self) -> State:
        if isinstance(self._source, LiveWorld):
            self._source = self._source.state_after(self._length)
        return self._source

    def world(self) -> World:
        source = self._source
        if isinstance(source, LiveWorld) and source.is_at(self._length):
            return source
        return self._state().world()

    def as_data(self) -> Any:
        if self._data is None:
            self._data = self._source.kit.painter.picture(self.world(), self.seat)
        return self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self.as_data() == other.as_data()

    def __hash__(self) -> int:
        return hash(self.as_data())


def state_of(rules: Any, thing: State | View) -> State:
    state = thing._state() if isinstance(thing, View) else thing
    return state if rules is state.rules else state.after(rules, ())


def world_of(rules: Any, thing: State | View) -> World:
    if isinstance(thing, View) and isinstance(thing._source, LiveWorld):
        return thing.world()
    return state_of(rules, thing).world()


class Replay:
    """A referee that answers from a record, and passes on to `beyond` once that has run out."""

    def __init__(self, world: World, steps: Sequence[Step], rules: Any) -> None:
        self.world, self.steps, self.rules = world, deque(steps), rules
        self.events: list[Event] = []

    def answer(self, prompt: Any) -> Any:
        world, steps = self.world, self.steps
        rules = steps[0][1] if steps else self.rules
        if rules is not world.rules:
            world.take_rules(rules)
            if type(prompt) is Choose or (type(prompt) is Happen and type(prompt.event) is NoMove):
                return None
        if not steps:
            return self.beyond(prompt)
        self.events.append(event := steps.popleft()[0])
        self.taking(prompt, event)
        return event

    chance = choose = happen = answer

    def deal(self, prompt: Chance, bag: list[Any], count: int) -> None:
        return None

    def taking(self, prompt: Any, event: Event) -> None:
        pass

    def beyond(self, prompt: Any) -> Any:
        raise NotImplementedError


class _Run(Replay):
    """The game's code, waiting at a state."""

    def __init__(self, state: State) -> None:
        world, steps = state.start()
        super().__init__(world, steps, state.rules)
        world.referee, world.on_pause = self, self._freeze
        self.state, self._code = state, greenlet(world.play)

    def go_to(self, state: State) -> None:
        if state is not self.state:
            self.steps += state.steps(self.state.count)
            state.checkpoint = self.state.checkpoint
            self.state, self.rules = state, state.rules
        world = self.world
        world.write_news(None)
        self._code.parent = getcurrent()
        prompt = self._code.switch() if not self._code.dead else world.over
        news = tuple(world.news or ())
        state._stop = state._stop or Stop(self._shown(prompt), world.round, world.phase, news)

    def close(self) -> None:
        if self._code:
            self._code.parent = getcurrent()
            self._code.throw()

    def taking(self, prompt: Any, event: Event) -> None:
        if not self.steps:
            self.world.write_news([])

    def beyond(self, prompt: Any) -> Any:
        assert self._code.parent is not None
        self._code.parent.switch(prompt)
        return self.answer(prompt)

    def _freeze(self) -> None:
        state, last = self.state, self.state.checkpoint
        if not self.steps and state.count >= FREEZE_EVERY + (last.events if last else 0):
            state.checkpoint = Checkpoint(freeze(self.world), self.world.rules, state.count)

    def _shown(self, prompt: Any) -> Any:
        """It holds no piece, and has what only the table needs."""
        if isinstance(prompt, Chance) and prompt.outcomes and isinstance(prompt.outcomes[0], Piece):
            return replace(prompt, outcomes=tuple(map(str, prompt.outcomes)))
        if not (isinstance(prompt, Choose) and self.world.questions):
            return prompt
        is_sealed = self.world.is_sealing
        asked = [each.prompt(is_sealed) for each in self.world.questions if each.events]
        first, *others = (replace(c, barred=lazy(_barred, self.state, c.seat)) for c in asked)
        return replace(first, at_once=others)


def _barred(state: State, seat: int) -> Iterator[tuple[Event, str]]:
    question = next(each for each in state.world().questions if each.me.seat == seat)
    return ((event, why) for event, _, why in question.barred())


class _Waiting(threading.local):
    def __init__(self) -> None:
        self.runs: list[_Run] = []


_waiting = _Waiting()


def _run_to(state: State) -> _Run:
    runs = _waiting.runs
    run = next((each for each in runs if each.state is state), None)
    if run is None:
        run = next((each for each in runs if each.state is state.before), None)
        if run:
            runs.remove(run)
        run = run or _Run(state)
        run.go_to(state)
    else:
        runs.remove(run)
    runs.insert(0, run)
    while len(runs) > WAITING_RUNS:
        runs.pop().close()
    return run


class _HandOver(Replay):
    def __init__(self, world: World, steps: Sequence[Step], rules: Any, referee: Referee) -> None:
        super().__init__(world, steps, rules)
        self._referee = referee

    def beyond(self, prompt: Any) -> Any:
        referee = self.world.referee = self._referee
        if type(prompt) is Choose:
            return referee.choose(prompt)
        return referee.chance(prompt) if type(prompt) is Chance else referee.happen(prompt)


class LiveWorld(World):
    """A game that a playout runs once, from a state on, calling its bots from inside the questions."""

    __slots__ = ("_events", "_is_running", "_start", "_steps", "kit")
    kit: Any
    _start: State
    _steps: list[Step]
    _is_running: bool

    @classmethod
    def at(cls, state: State) -> "LiveWorld":
        started, steps = state.start(cls)
        world: LiveWorld = started
        world.kit, world._start, world._steps, world._is_running = state.kit, state, steps, False
        return world

    def play_with(self, referee: Referee) -> Over:
        self._events, self._is_running, start = referee.events, True, self._start
        is_there = not self._steps and self.rules is start.rules
        self.referee = referee if is_there else _HandOver(self, self._steps, start.rules, referee)
        return self.play()

    def close(self) -> None:
        self._is_running = False
        self.release()

    def is_at(self, length: int) -> bool:
        return self._is_running and len(self._events) == length

    def view(self, seat: int) -> View:
        return View(self, seat, len(self._events))

    def state(self, noted: bool = True) -> State:
        state = self.state_after(len(self._events))
        state.noted = self.kit.note(self) if noted else None
        return state

    def state_after(self, length: int) -> State:
        start = self._start
        state = State(self.kit, start.rules, start.players, start, self._events)
        state.length, state.count = length, start.count + length
        return state
