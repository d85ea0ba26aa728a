"""Which of a game's events are still secrets to a seat, and what else each could have been.

A draw is a secret until the seat sees that card. Cards are followed by their names: where a seat sees
one of two like cards, it is taken for the one that it saw last, so that no identity is in this.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from takeback.core.contract.prompts import Chance, Choose, Event
from takeback.core.kit.asking import values_of
from takeback.core.kit.events import Drew, Looked, Proceed, RolledDie
from takeback.core.kit.pieces import Piece
from takeback.core.kit.states import Replay, State, Step
from takeback.core.kit.world import World


class Stopped(BaseException):
    """A replay has come as far as it should."""


class Token:
    """A card where the seat cannot see it."""

    __slots__ = ("events", "name", "place", "seen")

    def __init__(self, name: str, seen: int) -> None:
        self.name, self.seen = name, seen
        """`seen` is the number of the last event at which the seat saw it."""
        self.events: list[int] = []
        """Those that have named it since."""
        self.place: tuple[int, int] = (0, 0)
        """Where it is now: a place's key, and whose that is."""


class Secret:
    def __init__(self, number: int, truth: Event, is_sealed: bool = False) -> None:
        self.number, self.truth, self.is_sealed = number, truth, is_sealed
        self.tokens: list[Token] = []
        """The hidden cards that it names."""
        self.among: list[Token] = []
        """All those that lay where they did."""

    @property
    def is_of_cards(self) -> bool:
        return any(token.seen < self.number for token in self.tokens)

    def options(self, prompt: Chance | Choose, world: World | None) -> list[Event]:
        """Without the cards that the seat is going to see there, and so knows to have stayed."""
        staying = Counter(token.name for token in self.among if token.seen >= self.number)
        if isinstance(prompt, Chance):
            assert prompt.make is not None
            faces = Counter(
                face._key if isinstance(face, Piece) else face for face in prompt.outcomes
            )
            return [*map(prompt.make, (faces - staying).elements())]
        moves = [m for m in prompt.moves if self.is_sealed or type(m) is type(self.truth)]
        question = (
            next((q for q in world.questions if q.me.seat == prompt.seat), None) if world else None
        )
        named = [token.name for token in self.tokens if token.seen >= self.number]
        found = []
        for move in moves:
            cards = hidden_cards(values_of(question, move)) if question else []
            if named:
                fits = not question or [card._key for card in cards] == [
                    t.name for t in self.tokens
                ]
            else:
                fits = all(card._zone._cards.count(card) > staying[card._key] for card in cards)
            found += [move] * fits
        return found


def hidden_cards(values: Sequence[Any]) -> list[Any]:
    parts = (part for value in values for part in (value if type(value) is tuple else (value,)))
    return [p for p in parts if isinstance(p, Piece) and p._zone is not None and p._zone._is_sorted]


class SecretEvents(Replay):
    def __init__(self, state: State, steps: Sequence[Step], seat: int) -> None:
        world = World(state.kit.blueprint, state.first_rules, state.players)
        super().__init__(world, steps, state.rules)
        self.prompts: list[Any] = []
        self.pauses = [0]
        """After so many events, none of the game's code was running."""
        self._bit, self._done = 1 << seat, 0
        self._lying: defaultdict[int, list[Token]] = defaultdict(list)
        self._owners: dict[int, int] = {}
        self._found: dict[int, Secret] = {}
        self._dice: dict[int, int] = {}
        self._sealed: list[tuple[Secret, bool]] = []
        self._chosen: list[Token] = []
        world.referee, world.on_pause = self, lambda: self.pauses.append(len(self.events))
        with suppress(Stopped):
            world.play()
        self._follow(len(self.events) - 1)

        shown = {serial for serial, watchers in world.sightings if watchers & self._bit}
        self.secrets = {
            number: secret
            for number, secret in self._found.items()
            if self._dice.get(number) not in shown
            and (
                secret.is_of_cards
                or isinstance(self.prompts[number], Choose)
                or number in self._dice
            )
        }
        self.free_tokens = []
        for place, tokens in self._lying.items():
            for token in tokens:
                token.place = place, self._owners.get(place, 0)
                self.free_tokens.append(token)
        world.release()

    def beyond(self, prompt: Any) -> Any:
        raise Stopped

    def taking(self, prompt: Any, event: Any) -> None:
        world, number = self.world, len(self.events) - 1
        self._follow(number - 1)
        self.prompts.append(prompt)
        kind = type(event)
        if kind is Proceed:
            for secret, is_public in self._sealed:
                secret.is_sealed = False
                if is_public:
                    del self._found[secret.number]
            self._sealed.clear()
        elif kind is RolledDie:
            self._found[number], self._dice[number] = Secret(number, event), world.last_key + 1
        elif kind in (Drew, Looked) and isinstance(prompt, Chance):
            face = prompt.outcomes[0]
            if isinstance(face, Piece) and not face._zone._watchers & self._bit:
                self._note(Secret(number, event), [(face._zone._key, event.card)])
        elif world.questions and 1 << event.seat != self._bit:
            question = next(each for each in world.questions if each.me.seat == event.seat)
            values = values_of(question, event)
            is_public = (
                not question.is_secret or question.watchers(event, values) == world.everybody
            )
            if world.is_sealing or not is_public:
                self.prompts[-1] = question.prompt()
                cards = [((c._slot or c._zone)._key, c._key) for c in hidden_cards(values)]
                self._note(secret := Secret(number, event, world.is_sealing), cards)
                self._sealed += [(secret, is_public)] * world.is_sealing

    def _note(self, secret: Secret, cards: Sequence[tuple[int, str]]) -> None:
        self._found[secret.number] = secret
        for place, name in cards:
            there = self._lying[place]
            like = [token for token in there if token.name == name]
            if like:
                token = next((each for each in like if each not in self._chosen), like[0])
                token.events.append(secret.number)
                secret.tokens.append(token)
                secret.among += there
                self._chosen.append(token)

    def _follow(self, number: int) -> None:
        bit, lying, log = self._bit, self._lying, self.world.log
        for source, target, cards, watchers in log[self._done :]:
            moved = []
            for card in cards:
                token = None
                if source is not None and not source._watchers & bit:
                    like = [each for each in lying[source._key] if each.name == card._key]
                    chosen = [
                        each for each in like if each in self._chosen and source is not target
                    ]
                    token = chosen[0] if chosen else max(like, key=lambda each: each.seen)
                    lying[source._key].remove(token)
                    if chosen:
                        self._chosen.remove(token)
                token = token or Token(card._key, number)
                if watchers & bit:
                    token.seen, token.events = number, []
                moved.append(token)
            if target is not None and not target._watchers & bit:
                lying[target._key] += moved
                self._owners[target._key] = target._where[1]
        self._done = len(log)
