"""What comes next in a game. The table, `check` and `retest` ask here; `Playout` unrolls it."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from msgspec import Struct

from takeback.core.contract.defaults import phrase
from takeback.core.contract.errors import GameError
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Happen, Prompt
from takeback.core.engine import luck
from takeback.core.engine.position import Position, seat_of
from takeback.events.records import Origin

MAX_EVENTS = 100_000
"""A game that goes on this long is cut off even if its rounds do not advance."""


class Step(Struct, frozen=True):
    """An event as it is offered to the table."""

    event: Event
    origin: Origin
    seat: int = TABLE
    by: str | None = None
    think_ms: int | None = None
    typed: bool = False


def forced_event(
    prompt: Prompt, seed: int, rolls_used: Mapping[str, int], charge_bot: bool
) -> Event | None:
    """The event that follows without a decision, if there is one: a consequence of the rules,
    a roll, or with `charge_bot` the time that a bot pays before its move."""
    if isinstance(prompt, Happen):
        return prompt.event
    if isinstance(prompt, Chance):
        return luck.outcome(prompt, seed, rolls_used.get(prompt.stream, 0))
    if charge_bot and isinstance(prompt, Choose) and prompt.clock and prompt.clock.bot_ms:
        return prompt.clock.elapse(min(prompt.clock.bot_ms, prompt.clock.left_ms))
    return None


class Stepper:
    """A position that moves forward one step at a time, and counts the luck that it uses."""

    def __init__(self, position: Position, rolls_used: Mapping[str, int] | None = None) -> None:
        self.position = position
        self.rolls_used = Counter(rolls_used)

    def forced(self, bot_decides: bool = False) -> Step | None:
        """The next step, unless a seat must decide or the game is over."""
        position, prompt = self.position, self.position.prompt
        charge_bot = bot_decides and not position.progress.charged
        with position.game.errors_located():
            event = forced_event(prompt, position.seed, self.rolls_used, charge_bot)
        if event is None:
            return None
        origin: Origin = "chance" if isinstance(prompt, Chance) else "rule"
        return Step(event, origin, seat_of(prompt, event, position.players))

    def decided(self, bot: Bot, rng: Random, name: str) -> Step:
        """The move that `bot` makes here, from its seat's view."""
        position, choice = self.position, self.position.prompt
        assert isinstance(choice, Choose)
        with position.game.errors_located():
            move = bot(position.rules, position.view(choice.seat or 1), choice, rng)
        check_bot_move(position, move)
        return Step(move, "player", choice.seat, f"bot:{name}")

    def next(self, bot: Bot, rng: Random, name: str) -> Step:
        """The next step of a game that is not over, with `bot` in every seat."""
        return self.forced(bot_decides=True) or self.decided(bot, rng, name)

    def take(self, step: Step) -> None:
        prompt = self.position.prompt
        self.position = self.position.after(step.event, step.origin)
        if step.origin == "chance" and isinstance(prompt, Chance):
            self.rolls_used[prompt.stream] += 1


def check_bot_move(position: Position, move: object) -> None:
    assert isinstance(position.prompt, Choose)
    source = position.game.source
    if not isinstance(move, Event):
        raise GameError(f"{source}: a bot returned {move!r:.60}, not a move.")
    reason = position.objection(move, "player", position.prompt.seat)
    if reason:
        raise GameError(f"{source}: a bot tried '{phrase(move)}', but {reason}.")
