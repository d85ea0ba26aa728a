"""The bots of a live game: what each does at a moment, whatever thread it thinks on."""

from array import array
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from random import Random
from typing import TypeAlias

from msgspec import Struct

from takeback.core.bots.names import make_bot
from takeback.core.contract.prompts import Choose
from takeback.core.engine import luck
from takeback.core.engine.stepping import Step, Stepper
from takeback.core.session.session import Session
from takeback.events.errors import Refused
from takeback.events.records import FRESH_LUCK, HUMAN
from takeback.events.tree import Node

IsStopped: TypeAlias = Callable[[], bool]


class BotTurn(Struct, frozen=True):
    session: Session
    node: Node
    seconds: float
    """How long it should appear to take, so that people can follow."""
    think: Callable[[IsStopped], Step]
    """It changes nothing, and gives up early once it is stopped."""


class Bots:
    """As in a simulation, all bots draw from one generator that starts from the game's seed, so
    a table of bots plays the game that a simulation plays on that seed. After a person's move or
    fresh luck, the generator starts again from the seed and the number of moves."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._generators: dict[tuple[int, str], tuple[array[int], float | None]] = {}
        """The generator as a bot left it, by the node at which it thought and its name."""

    def turn(self, name: str, seconds: float) -> BotTurn:
        """What the bot `name` does next at the session's cursor."""
        session, node = self.session, self.session.node
        step = self._recorded() or Stepper(session.position).forced(bot_decides=True)
        choice = session.position.prompt
        assert isinstance(choice, Choose)
        if step and step.origin != "player":
            seconds = 0
        elif len(choice.moves) == 1:
            seconds /= 2

        def think(stopped: IsStopped) -> Step:
            return step or self._decide(node, name, self._generator(node, stopped), stopped)

        return BotTurn(session, node, seconds, think)

    def _recorded(self) -> Step | None:
        """On a line that is being followed, a bot does what its seat did there."""
        session = self.session
        for node in session.cursor.line[session.node.step + 1 : session.node.step + 2]:
            step, seat = session.step_to(node), getattr(session.position.prompt, "seat", None)
            if (
                step
                and step.seat == seat
                and (step.origin == "player" or session.is_clock_event(node))
            ):
                return step
        return None

    def _decide(self, node: Node, name: str, rng: Random, stopped: IsStopped) -> Step:
        position = self.session.at(node)
        bot = make_bot(position.game, position.players, name, stopped)
        step = Stepper(position).decided(bot, rng, name)
        if not stopped():
            _, words, spare = rng.getstate()
            self._generators[node.id, name] = array("I", words), spare
        return step

    def _generator(self, node: Node, stopped: IsStopped) -> Random:
        """The bots' generator at `node`. Moves from before the session was opened are thought
        through again, back to the last person's move."""
        rng, unknown = Random(self.session.tree.header.seed), []
        while node.parent and node.entry:
            by = node.entry.by or ""
            key = node.parent.id, by.removeprefix("bot:")
            if key in self._generators:
                words, spare = self._generators[key]
                rng.setstate((Random.VERSION, tuple(words), spare))
                break
            if by == HUMAN or node.entry.kind == FRESH_LUCK:
                position = self.session.at(node)
                rng.seed(luck.derive(position.seed, "bot", position.progress.moves))
                break
            if by:
                unknown.append((node.parent, key[1]))
            node = node.parent
        for earlier, name in takewhile(lambda _: not stopped(), reversed(unknown)):
            with suppress(Refused):  # That bot is no longer there.
                self._decide(earlier, name, rng, stopped)
        return rng
