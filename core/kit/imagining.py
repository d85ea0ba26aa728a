"""A state that a seat could not tell from the real one.

The game is played again from before its earliest event that is still a secret to the seat. Each such
event is made afresh, and all the others are kept. If the seat would have seen anything else on the
way, as when a player who did not follow suit now could have, that try is thrown away.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from random import Random
from typing import Any

from msgspec.structs import astuple

from takeback.core.contract.prompts import Chance, Choose, Event
from takeback.core.kit import news
from takeback.core.kit.freezing import freeze, thaw
from takeback.core.kit.secret_events import SecretEvents, Stopped, Token
from takeback.core.kit.states import Checkpoint, Replay, State, Step
from takeback.core.kit.world import World

BLIND_TRIES = 4
GUIDED_TRIES = 12
STUDY = 150
STUDIED_EVENTS = 8000
"""The most tries, and the most events in all, that are spent on finding out what cannot be."""

Plan = Mapping[int, Event]
"""By their numbers, the secret events that are to be otherwise than they were."""


class _Contradiction(BaseException):
    def __init__(self, seat: int) -> None:
        self.seat = seat
        """Whose event it was."""


class _Try(Replay):
    def __init__(self, imaginer: "Imaginer", plan: Plan | None, rng: Random | None) -> None:
        """With no `plan`, every secret is left to `rng`."""
        state, base = imaginer.state, imaginer.base
        world = World(state.kit.blueprint, base.rules, state.players)
        if base.frozen:
            thaw(world, base.frozen)
        super().__init__(world, imaginer.steps[base.events :], state.rules)
        world.referee, world.on_pause = self, self._freeze
        self.checkpoint: Checkpoint | None = None
        self.imaginer, self.plan, self.rng = imaginer, plan, rng
        self.seen: list[Any] = []
        self._seat = 0

    def run(self) -> "_Try":
        self.world.write_news([])
        with suppress(Stopped):
            self.world.play()
            self._compare()
            if self.steps:
                raise _Contradiction(self._seat)
        return self

    def _freeze(self) -> None:
        """So that playing on from the imagined game need not replay it."""
        count = self.imaginer.base.events + len(self.events)
        if self.rng and count == self.imaginer.last_pause:
            self.checkpoint = Checkpoint(freeze(self.world), self.world.rules, count)

    def answer(self, prompt: Any) -> Any:
        truth = super().answer(prompt)
        if truth is None:
            return None
        event = self._event(self.imaginer.base.events + len(self.events) - 1, prompt, truth)
        self.events[-1] = event
        return event

    chance = choose = happen = answer

    def taking(self, prompt: Any, event: Event) -> None:
        self._compare()

    def beyond(self, prompt: Any) -> Any:
        self._compare()
        raise Stopped

    def _compare(self) -> None:
        bit, world, truth = 1 << self.imaginer.seat, self.world, self.imaginer.seen
        self.seen.append([seen for item in world.news or () if (seen := _as_seen(item, bit))])
        if truth is not None and self.seen[-1] != truth[len(self.seen) - 1]:
            raise _Contradiction(self._seat)
        world.news = []

    def _event(self, number: int, prompt: Any, truth: Any) -> Event:
        secret, was = self.imaginer.secrets.get(number), self.imaginer.prompts[number]
        seat = self._seat = getattr(truth, "seat", 0)
        if self.world.is_sealing and (
            own := [q for q in self.world.questions if q.me.seat == seat]
        ):
            prompt = own[0].prompt(sealed=True)
        elif type(prompt) is not type(was) or getattr(prompt, "question", "") != getattr(
            was, "question", ""
        ):
            raise _Contradiction(getattr(prompt, "seat", seat))
        if type(prompt) not in (Chance, Choose):
            return prompt.event  # type: ignore[no-any-return]
        if secret and self.plan is None and self.rng:
            if options := secret.options(prompt, self.world):
                return options[int(self.rng.random() * len(options))]
            raise _Contradiction(seat)
        event = self.plan.get(number, truth) if self.plan else truth
        if not _allows(prompt, event):
            raise _Contradiction(seat)
        return event


def _allows(prompt: Chance | Choose, event: Any) -> bool:
    if isinstance(prompt, Choose):
        return bool(prompt.forms or prompt.clock) or event in prompt.moves
    return not hasattr(event, "card") or event.card in prompt.outcomes


def _as_seen(item: Any, bit: int) -> Any:
    kind = type(item)
    if kind is news.LookedAt:
        return item if 1 << item.seat == bit else kind
    if kind is news.Answered and item.is_sealed:
        return item if 1 << item.seat == bit else kind
    if getattr(item, "watchers", -1) & bit:
        return item
    if kind is news.Moved:
        return len(item.cards), item.source.number, item.target.number
    return item.vague if kind is news.Answered else None


class Imaginer:
    def __init__(self, state: State, seat: int) -> None:
        self.state, self.seat, self.steps = state, seat, state.steps()
        found = SecretEvents(state, self.steps, seat)
        self.secrets, self.prompts, self.tokens = found.secrets, found.prompts, found.free_tokens
        self.seen: list[Any] | None = None
        self.last_pause, self._last = found.pauses[-1], (-1.0, state)
        if self.secrets:
            self.base = self._checkpoint(max(n for n in found.pauses if n <= min(self.secrets)))
            self._start = _chain(state, None, self.steps[: self.base.events])
            self._start.checkpoint = self.base if self.base.frozen else None
            truth = _Try(self, {}, None).run()
            self.seen, self._picture = truth.seen, state.kit.painter.picture(truth.world, seat)

    def imagine(self, rng: Random) -> State:
        """A search tries each of its moves in the same imagined game."""
        if not self.secrets:
            return self.state
        seed = rng.random()
        if seed != self._last[0]:
            self._last = seed, self._search(Random(seed))
        return self._last[1]

    def _search(self, rng: Random) -> State:
        for number in range(BLIND_TRIES + GUIDED_TRIES):
            is_blind = number < BLIND_TRIES
            with suppress(_Contradiction):
                tried = self._try(None if is_blind else self._plan(rng, number - BLIND_TRIES), rng)
                rules = (rules for _, rules in self.steps[self.base.events :])
                twin = _chain(self.state, self._start, list(zip(tried.events, rules, strict=True)))
                twin.checkpoint = tried.checkpoint or twin.checkpoint
                return twin.after(self.state.rules, ())
        return self.state  # Nothing else has been found that fits all that the seat has seen.

    def _try(self, plan: Plan | None, rng: Random | None) -> _Try:
        tried = _Try(self, plan, rng).run()
        if self.state.kit.painter.picture(tried.world, self.seat) != self._picture:
            raise _Contradiction(0)
        tried.world.release()
        return tried

    def _checkpoint(self, count: int) -> Checkpoint:
        state = self.state
        if not count:
            return Checkpoint(None, state.first_rules, 0)
        world = World(state.kit.blueprint, state.first_rules, state.players)
        replay = world.referee = Replay(world, self.steps, state.rules)

        def pause() -> None:
            if len(replay.events) == count:
                raise Stopped

        world.on_pause = pause
        with suppress(Stopped):
            world.play()
        return Checkpoint(freeze(world), world.rules, count)

    # Where blind tries fail, it changes one thing at a time to learn what can be otherwise.

    def _fault(self, plan: Plan) -> int | None:
        try:
            self._try(plan, None)
        except _Contradiction as contradiction:
            return contradiction.seat
        return None

    def _renamed(self, names: Mapping[Token, str]) -> dict[int, Event]:
        plan: dict[int, Event] = {}
        for token, name in names.items():
            for number in token.events if name != token.name else ():
                event = plan.get(number, self.steps[number][0])
                plan[number] = type(event)(
                    *(name if v == token.name else v for v in astuple(event))
                )
        return plan

    @cached_property
    def _possible(self) -> tuple[set[tuple[Any, str]], dict[int, list[Event]]]:
        """The cards that can lie in each place, and what each other secret event can have been."""
        tries = allowed = min(STUDY, STUDIED_EVENTS // (len(self.steps) - self.base.events))
        tokens, rng = self.tokens, Random(0)
        fits, barred = {(token.place, token.name) for token in tokens}, set[tuple[Any, str]]()
        others: dict[int, list[Event]] = {}
        for number in sorted(
            (n for n, s in self.secrets.items() if not s.is_of_cards), reverse=True
        ):
            truth, options = (
                self.steps[number][0],
                self.secrets[number].options(self.prompts[number], None),
            )
            options = rng.sample(options, min(len(options), 8, max(0, tries - allowed // 2)))
            others[number] = [
                truth,
                *(e for e in options if e != truth and self._fault({number: e}) is None),
            ]
            tries -= len(options)
        places = {place: list(group) for place, group in groupby(tokens, lambda token: token.place)}
        for place, held in places.items():
            for other in tokens * 2:
                able = [
                    t for t in held if (other.place, t.name) not in barred and t.name != other.name
                ]
                if {(place, other.name)} & (fits | barred) or not able or tries <= 0:
                    continue
                one, tries = rng.choice(able), tries - 1
                seat = self._fault(self._renamed({one: other.name, other: one.name}))
                if seat is None:
                    fits |= {(place, other.name), (other.place, one.name)}
                elif (
                    seat
                    and seat == other.place[1] != place[1]
                    and (other.place, one.name) not in fits
                ):
                    barred.add((other.place, one.name))
                else:
                    barred.add((place, other.name))
        return fits, others

    def _plan(self, rng: Random, failures: int) -> Plan:
        """After each failure it changes less."""
        (fits, others), tokens, share = self._possible, self.tokens, 0.6 ** max(0, failures - 3)
        names = {token: token.name for token in tokens}
        for _ in range(int(len(tokens) * 12 * share**2) if len(tokens) > 1 else 0):
            a, b = (tokens[int(rng.random() * len(tokens))] for _ in range(2))
            if (a.place, names[b]) in fits and (b.place, names[a]) in fits:
                names[a], names[b] = names[b], names[a]
        plan = self._renamed(names)
        for number, options in others.items():
            if rng.random() < share:
                plan[number] = options[int(rng.random() * len(options))]
        return plan


def _chain(like: State, start: State | None, steps: Sequence[Step]) -> State:
    state = start or State(like.kit, like.first_rules, like.players, None, ())
    for _, run in groupby(steps, lambda step: id(step[1])):
        events, rules = zip(*run, strict=True)
        state = State(like.kit, rules[0], like.players, state, events)
    return state


def imagine(state: State, seat: int, rng: Random) -> State:
    """A search imagines one state many times, so the last one's findings are kept."""
    last = state.kit.last_imaginer
    if last is None or last.state is not state or last.seat != seat:
        last = state.kit.last_imaginer = Imaginer(state, seat)
    return last.imagine(rng)  # type: ignore[no-any-return]
