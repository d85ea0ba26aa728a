"""The two classes that a kit game is written in: the table, and a player at it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic, Self

from typing_extensions import TypeVar

from takeback.core.contract.defaults import seat_mark
from takeback.core.contract.prompts import Prompt
from takeback.core.kit.draft import Draft, Part
from takeback.core.kit.fields import Tokens, Value
from takeback.core.kit.state import (
    OUT,
    PHASE,
    ROUND,
    Ask,
    Call,
    Dice,
    Finish,
    Plain,
    SeatNumber,
    Turn,
)
from takeback.core.kit.zones import pass_along
from takeback.core.sheets.effects import Effects

Method = Callable[..., Any]


class _Holder:
    seat: int
    _draft: Draft
    _writable: ClassVar[dict[str, Tokens | Value[Any]]]

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._writable.get(name)
        if field is None:
            raise AttributeError(
                f"'{name}' cannot be set, since a rewind would not bring it back. Declare it in the "
                f"class, as `{name} = Tokens()` or `{name} = Value()`."
            )
        draft, seat = self._draft, self.seat
        if type(field) is Tokens and seat and draft.news is None:  # The usual case, made short.
            each = draft.values[field.index]
            if each[seat - 1] != value:
                each = [*each]
                each[seat - 1] = value
                draft.values[field.index] = (*each,)
        else:
            field.__set__(self, value)

    def _ask(
        self,
        seats: tuple[int, ...],
        question: str,
        moves: tuple[Method, ...],
        may_pass: str,
        repeat: bool,
        otherwise: Method | None,
        context: dict[str, Any],
        at_once: bool = False,
    ) -> None:
        draft = self._draft
        given = (
            tuple([(key, draft.stored(value)) for key, value in context.items()]) if context else ()
        )
        instead = draft.name_of(otherwise) if otherwise else ""
        names = draft.names.get(moves) or draft.names.setdefault(
            moves, (*map(draft.name_of, moves),)
        )
        draft.queued.append(Ask(seats, question, names, may_pass, repeat, instead, given, at_once))


class Player(_Holder, Part):
    """Subclass it, and declare the zones and tokens that every player has."""

    def __init__(self, draft: Draft, seat: int) -> None:
        vars(self).update(_draft=draft, seat=seat, _stored=SeatNumber(seat))

    def __repr__(self) -> str:
        """In a question or a sentence, this becomes the person's name."""
        return seat_mark(self.seat)

    @property
    def is_out(self) -> bool:
        return bool(self._draft.values[OUT][self.seat - 1])

    @property
    def others(self) -> list[Self]:
        """Those who are still in, from the next seat round."""
        players, out = self._draft.players, self._draft.values[OUT]
        return [p for p in players[self.seat :] + players[: self.seat - 1] if not out[p.seat - 1]]

    @property
    def team(self) -> list[Self]:
        """This player and their partners."""
        draft = self._draft
        own = (team for team in draft.table.teams() if self.seat in team)
        return [draft.players[seat - 1] for seat in next(own, [self.seat])]

    @property
    def rivals(self) -> list[Self]:
        team = self.team
        return [player for player in self.others if player not in team]

    @property
    def left(self) -> Self:
        """The next player who is still in."""
        return (self.others or [self])[0]

    @property
    def right(self) -> Self:
        return (self.others or [self])[-1]

    def ask(
        self,
        question: str,
        *moves: Method,
        may_pass: str = "",
        repeat: bool = False,
        otherwise: Method | None = None,
        **context: Any,
    ) -> None:
        """Have this player choose one of these moves, once the running method has ended."""
        self._ask((self.seat,), question, moves, may_pass, repeat, otherwise, context)

    def roll(self, then: Method, sides: int = 6, dice: int = 1) -> None:
        """Roll once the running method has ended, and call `then(player, total)`."""
        self._draft.queued.append(Dice(self.seat, self._draft.name_of(then), sides, dice))

    def drop_out(self) -> None:
        """From now on they have no turn, are asked nothing, and do not win by their score."""
        self._draft.set(OUT, self.seat, True)
        self._draft.tell("say", f"{self} is out")


Seated = TypeVar("Seated", bound=Player, default=Player)


class Tabletop(_Holder, Generic[Seated]):
    """Subclass it, declare what lies on the table, and write the game's steps as its methods."""

    seat = 0
    low_score_wins = False

    def __init__(self, draft: Draft) -> None:
        vars(self).update(_draft=draft)

    # For a game to define

    def setup(self) -> None:
        """Put the cards out and deal."""

    def play_round(self) -> None:
        """It is called again and again, until the game is finished."""
        self.in_turn(self.turn)
        self.then(self.end_round)

    def turn(self, me: Seated) -> None:
        raise NotImplementedError("The game needs a method turn(self, me), or play_round(self).")

    def end_round(self) -> None:
        pass

    def score(self, me: Seated) -> float:
        """It decides who is ahead, and who wins unless `finish` is told."""
        return 0

    def teams(self) -> Sequence[Sequence[int]]:
        """The seats that win together, as in `[(1, 3), (2, 4)]`."""
        return ()

    # For a game to use

    @property
    def players(self) -> list[Seated]:
        """Everybody, by seat."""
        return list(self._draft.players)

    @property
    def still_in(self) -> list[Seated]:
        out = self._draft.values[OUT]
        return [player for player in self._draft.players if not out[player.seat - 1]]

    @property
    def round(self) -> int:
        return int(self._draft.values[ROUND])

    def then(self, method: Method, *arguments: Any) -> None:
        """Call it after all that the running method has asked for so far."""
        draft = self._draft
        draft.queued.append(Call(draft.name_of(method), tuple(map(draft.stored, arguments))))

    def in_turn(self, method: Method, first: Seated | None = None) -> None:
        """Call `method(player)` for everybody who is still in, one after the other."""
        draft, start = self._draft, first.seat - 1 if first else 0
        name, count = draft.name_of(method), len(draft.players)
        draft.queued += [Turn(name, (start + n) % count + 1) for n in range(count)]

    def ask_all(
        self,
        question: str,
        *moves: Method,
        players: Iterable[Seated] | None = None,
        may_pass: str = "",
        otherwise: Method | None = None,
        **context: Any,
    ) -> None:
        """Everybody chooses at once, unseen. Then the moves are made, in the order of the seats."""
        seats = tuple(sorted({p.seat for p in (self.still_in if players is None else players)}))
        self._ask(seats, question, moves, may_pass, False, otherwise, context, at_once=True)

    def resolve(self, effects: Effects, me: Seated) -> None:
        """Carry out a card's effects for a player, one after the other."""
        if effects:
            self._draft.queued += [
                Call(name, (me._stored, *given)) for name, given in effects.calls
            ]

    def pass_on(self, zone: str, to_the_left: bool = True) -> None:
        """Everybody who is still in hands the cards of that zone to their neighbour."""
        zones = [getattr(player, zone) for player in self.still_in]
        if len(zones) > 1:
            pass_along(zones if to_the_left else zones[::-1])
            self.say(f"everybody passes their {zone} to the {'left' if to_the_left else 'right'}")

    def phase(self, name: str) -> None:
        """From here on in the order of things, the title bar says this."""
        self.then(self._enter, name)

    def _enter(self, name: str) -> None:
        self._draft.values[PHASE] = str(name)

    def say(self, text: str) -> None:
        """A remark in the log, for everybody to read."""
        self._draft.tell("say", text)

    def plain(self, prompt: Callable[[], Prompt], reduce: Callable[[Any], None]) -> None:
        """Ask any prompt of the plain contract, such as a form or a clock. `reduce` gets its event."""
        self._draft.queued.append(Plain(self._draft.name_of(prompt), self._draft.name_of(reduce)))

    def finish(self, ending: str, winners: Iterable[Seated] | None = None) -> None:
        """End the game now. By default the best score wins, and a team's scores are added up."""
        scored = type(self).score is not Tabletop.score
        scores = tuple(self.score(player) for player in self.players) if scored else ()
        if winners is None:
            sign = -1 if self.low_score_wins else 1
            totals = {p: sign * sum(map(self.score, p.team)) for p in self.still_in}
            winners = [mate for p in totals if totals[p] == max(totals.values()) for mate in p.team]
        seats = tuple(sorted({player.seat for player in winners}))
        self._draft.queued.insert(0, Finish(ending, seats, scores))
