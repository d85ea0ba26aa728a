"""A moment of a game, what may happen in it, and the moment after. Legality is judged here."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from takeback.core.contract.codec import FreshLuck, HouseRule, OverAtSetup
from takeback.core.contract.defaults import phrase
from takeback.core.contract.errors import GameError, NoMoveError
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, changed, setting
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Form, Happen, Over, Prompt
from takeback.core.engine import luck
from takeback.events.errors import Refused
from takeback.events.records import Origin


class Progress(Struct, frozen=True):
    """How far a game has come, apart from what its own state says."""

    round: int = 1
    moves: int = 0
    moved: int = 0
    """A bit for each seat that has moved in this round. In a game without `round_of`, the next
    round begins when one of them is asked again."""
    charged: bool = False
    """Whether time has been taken off a clock since the last move."""

    def after_move(self, seat: int) -> "Progress":
        return Progress(self.round, self.moves + 1, self.moved | 1 << seat)


START = Progress()


class Position(Struct, frozen=True):
    game: Game
    rules: Rules
    players: int
    seed: int
    state: Any
    prompt: Prompt
    progress: Progress

    @classmethod
    def start(cls, game: Game, rules: Rules, players: int, seed: int) -> "Position":
        with game.errors_located():
            state = game.setup(rules, players)
        return cls.of(game, rules, players, seed, state)

    @classmethod
    def of(
        cls,
        game: Game,
        rules: Rules,
        players: int,
        seed: int,
        state: Any,
        progress: Progress = START,
    ) -> "Position":
        if state is None:
            raise GameError(f"{game.source}: setup() or reduce() returned None, not a state.")
        with game.errors_located():
            prompt = game.prompt(rules, state)
            check_prompt(game, prompt, players)
            if game.round_of:
                progress = replace(progress, round=game.round_of(rules, state))
        if not (isinstance(progress.round, int) and 0 <= progress.round < 2**31):
            raise GameError(
                f"{game.source}: round_of() gave {progress.round!r:.40}, not a whole number from 0."
            )
        if not game.round_of and isinstance(prompt, Choose) and progress.moved >> prompt.seat & 1:
            progress = replace(progress, round=progress.round + 1, moved=0)
        return cls(game, rules, players, seed, state, prompt, progress)

    @property
    def round(self) -> int:
        return self.progress.round

    def after(self, event: Event, origin: Origin) -> "Position":
        """The position that `event` leads to. Ask for an `objection` first."""
        game, rules, state = self.game, self.rules, self.state
        if isinstance(event, OverAtSetup):
            return self
        if isinstance(event, FreshLuck):
            return replace(self, seed=event.seed)
        if isinstance(event, HouseRule):
            rules = changed(rules, {event.option: event.value})
        else:
            with game.errors_located():
                state = game.reduce(rules, state, event)
        progress, prompt = self.progress, self.prompt
        if isinstance(prompt, Choose) and origin == "player":
            progress = progress.after_move(prompt.seat)
        elif isinstance(prompt, Choose) and not isinstance(event, HouseRule):
            progress = replace(progress, charged=True)
        return self.of(game, rules, self.players, self.seed, state, progress)

    def view(self, seat: int) -> Any:
        with self.game.errors_located():
            return self.game.view(self.rules, self.state, seat)

    def forms(self, seat: int) -> list[Form]:
        """The typed moves that are open to `seat` now."""
        prompt = self.prompt
        if not isinstance(prompt, Choose):
            return []
        prompt = choice_of(prompt, seat)
        with self.game.errors_located():
            return [
                form
                for form in prompt.forms
                if seat in (form.seats(self.rules, self.state) if form.seats else (prompt.seat,))
            ]

    def is_secret(self) -> bool:
        """Whether the others must not watch what is asked for here."""
        prompt = self.prompt
        if not isinstance(prompt, Chance) or not self.game.has_secrets:
            return isinstance(prompt, Choose) and prompt.secret
        with self.game.errors_located():
            event = luck.event_at(prompt, luck.possible(prompt)[0])
            return self.game.seen(self.rules, self.state, event, TABLE) != event

    def is_clock_event(self, event: Event) -> bool:
        """Whether `event` is the running clock's, for some time that is still on it."""
        clock = self.prompt.clock if isinstance(self.prompt, Choose) else None
        return clock is not None and any(
            type(ms) is int and 0 < ms <= clock.left_ms and clock.elapse(ms) == event
            for ms in astuple(event)
        )

    def objection(self, event: Event, origin: Origin, seat: int) -> str | None:
        """Why `event` cannot happen now, or None if it can."""
        prompt = self.prompt
        if isinstance(prompt, Over):
            return None if isinstance(event, OverAtSetup) else "the game is over"
        if isinstance(event, FreshLuck | HouseRule):
            return self._table_objection(event)
        with self.game.errors_located():
            if isinstance(prompt, Happen):
                if origin == "rule" and event == prompt.event:
                    return None
                return f"the rules call for '{phrase(prompt.event)}'"
            if isinstance(prompt, Chance):
                if origin != "chance":
                    return f"luck comes first ({prompt.question or prompt.stream})"
                if any(luck.event_at(prompt, i) == event for i in luck.possible(prompt)):
                    return None
                return f"that cannot come up ({prompt.question or prompt.stream})"
            if origin == "player":
                return self._move_objection(prompt, event, seat)
            if origin == "rule" and self.is_clock_event(event):
                return None
        return f"it is for {_whose(prompt.seat)} to decide"

    def _move_objection(self, choice: Choose, move: Event, seat: int) -> str | None:
        choice = choice_of(choice, seat)
        if seat == choice.seat and move in choice.moves:
            return None
        for form in self.forms(seat):
            if isinstance(move, form.event):
                return form.objection(self.rules, self.state, seat, move)
        if seat != choice.seat:
            return f"it is for {_whose(choice.seat)} to decide"
        reasons = (reason for barred, reason in choice.barred if barred == move)
        return next(reasons, "it is not one of the moves here")

    def _table_objection(self, event: FreshLuck | HouseRule) -> str | None:
        if isinstance(event, FreshLuck):
            return None if 0 <= event.seed <= luck.MAX_SEED else "that is not a valid seed"
        try:
            if setting(self.rules, event.option).option.setup_only:
                return f"{event.option} only makes sense at set-up"
            changed(self.rules, {event.option: event.value})
        except Refused as error:
            return str(error).rstrip(".")
        return None


def choice_of(choice: Choose, seat: int) -> Choose:
    """The seat's own, where several choose at once."""
    others = choice.at_once if seat != choice.seat else ()
    return next((other for other in others if other.seat == seat), choice)


def seat_of(prompt: Prompt, event: Event, players: int) -> int:
    """Whose event it is: the seat that was asked, else the one that the event names."""
    if isinstance(prompt, Choose) or (isinstance(prompt, Chance) and prompt.seat):
        return prompt.seat
    seat = getattr(event, "seat", TABLE)
    return seat if type(seat) is int and 0 < seat <= players else TABLE


def check_prompt(game: Game, prompt: object, players: int) -> None:
    """Refuse, in its designer's words, what a game's `prompt` should not have returned."""
    if (
        isinstance(prompt, Choose)
        and isinstance(prompt.moves, Sequence)
        and not (prompt.moves or prompt.forms)
    ):
        raise NoMoveError(f"{game.source}: {_whose(prompt.seat)} must decide but has no move.")
    if fault := _prompt_fault(prompt, players):
        raise GameError(f"{game.source}: {fault}")


def _prompt_fault(prompt: object, players: int) -> str | None:
    if isinstance(prompt, Choose):
        if not 0 <= prompt.seat <= players:
            return f"prompt() asks seat {prompt.seat}; the seats are 1 to {players}."
        if not isinstance(prompt.moves, Sequence):
            return "the moves of a Choose must be a list or a tuple."
        if not all(isinstance(move, Event) for move in prompt.moves):
            return "every move must be an event, such as Roll() rather than Roll."
    elif isinstance(prompt, Chance):
        if not isinstance(prompt.outcomes, Sequence):
            return (
                f"the outcomes of '{prompt.stream}' must be a list or a tuple, which has an order."
            )
        if prompt.weights is not None and (
            len(prompt.weights) != len(prompt.outcomes)
            or not all(0 <= w < math.inf for w in prompt.weights)
        ):
            return f"'{prompt.stream}' needs one weight for each outcome, and none below 0: {prompt.weights!r:.80}."
        if not prompt.outcomes or (prompt.weights is not None and not any(prompt.weights)):
            return f"nothing can come up in '{prompt.stream}': is the bag empty?"
    elif isinstance(prompt, Over):
        if not isinstance(prompt.winners, Sequence) or not isinstance(prompt.scores, Sequence):
            return "the winners and scores of an Over must be lists, as in winners=[1]."
        if not isinstance(prompt.ending, str):
            return f"the ending {prompt.ending!r:.40} must be a text, as in Over('won')."
        if not all(hasattr(score, "__float__") and math.isfinite(score) for score in prompt.scores):
            return f"the scores {prompt.scores!r:.80} must all be ordinary numbers."
        if not all(isinstance(seat, int) and 1 <= seat <= players for seat in prompt.winners):
            return f"the winners are {prompt.winners}; the seats are 1 to {players}."
        if len(prompt.scores) not in (0, players):
            return "Over needs a score for each seat, or none."
    elif not isinstance(prompt, Happen):
        return f"prompt() returned {prompt!r:.60}, not a Choose, Chance, Happen or Over."
    return None


def _whose(seat: int) -> str:
    return "the table" if seat == TABLE else f"seat {seat}"
