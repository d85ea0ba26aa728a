"""Bots playing a game to its end, as fast as the contract allows.

This is the fast path of `stepping.Stepper`, which defines what comes next: the same steps in
one loop, without a `Position` for each. A test holds it to the same games as the table.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Chance, Choose, Event, Happen, Over, Prompt
from takeback.core.engine.luck import outcome
from takeback.core.engine.position import START, Position, Progress, check_prompt
from takeback.core.engine.stepping import MAX_EVENTS, check_bot_move
from takeback.core.engine.uniform import uniform


class Playout:
    """One game in progress. After `run`, or after it raises, this holds how far it came."""

    __slots__ = ("ends", "events", "game", "players", "prompts", "round", "rules", "state")

    def __init__(self, game: Game, rules: Rules, players: int, state: Any) -> None:
        self.game = game
        self.rules = rules
        self.players = players
        self.state = state
        self.round = 0
        """The round of the last event."""
        self.events: list[Event] = []
        self.prompts: list[Prompt] = []
        """What each event answered. Time on a clock counts as a `Happen`."""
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
                                self._check_typed(state, event)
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

    def _check_typed(self, state: Any, move: object) -> None:
        position = Position.of(self.game, self.rules, self.players, 0, state)
        check_bot_move(position, move)
