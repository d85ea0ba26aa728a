"""A player at the table: what they have, and what they can be asked."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Self, TypeVar

from takeback.core.contract.defaults import seat_mark
from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import roll
from takeback.core.kit import news, prices
from takeback.core.kit.asked import Asked
from takeback.core.kit.asking import answer, make_room
from takeback.core.kit.events import Rolled
from takeback.core.kit.fields import Tokens
from takeback.core.kit.moves import Move, named_part
from takeback.core.kit.parts import Kept
from takeback.core.kit.picking import Picking
from takeback.core.kit.pieces import StateField
from takeback.core.kit.world import World

T = TypeVar("T")
Method = Callable[..., Any]


class Holder:
    """A player or the table. Its counts and values lie in its own dict."""

    seat: int = 0
    _world: World
    _state: ClassVar[dict[str, StateField]] = {}
    _counts: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        cls._state = {name: value for name, value in own.items() if isinstance(value, StateField)}
        cls._counts = frozenset(name for name, value in own.items() if type(value) is Tokens)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._counts and not self._world.is_careful:
            self.__dict__[name] = value
        elif field := self._state.get(name):
            field._assign(self, value)
        else:
            raise AttributeError(
                f"'{name}' cannot be set, since a rewind would not bring it back. Declare it in the "
                f"class, as `{name} = Tokens()` or `{name} = Value()`."
            )


def method_name(world: World, method: Method) -> str:
    if getattr(method, "__self__", None) is not world.table:
        raise TypeError(
            "This must be a method of the game, such as self.score_round, and not a lambda or the "
            "result of a call."
        )
    return method.__name__


def declared_moves(world: World, methods: Iterable[Method]) -> list[Move]:
    try:
        return [world.blueprint.moves[method.__name__] for method in methods]
    except (KeyError, AttributeError):
        names = (method_name(world, method) for method in methods)
        name = next(name for name in names if name not in world.blueprint.moves)
        raise GameError(
            f"{name} is offered as a move, so it needs @move(…) on the line above it."
        ) from None


class Player(Holder, Kept):
    """Subclass it, and declare the zones and tokens that every player has."""

    def __repr__(self) -> str:
        """In a question or a sentence, this becomes the person's name."""
        return seat_mark(self.seat)

    @property
    def is_out(self) -> bool:
        return self._world.out[self.seat - 1]

    @property
    def others(self) -> list[Self]:
        """Those who are still in, from the next seat round."""
        players, out = self._world.players, self._world.out
        return [p for p in players[self.seat :] + players[: self.seat - 1] if not out[p.seat - 1]]

    @property
    def team(self) -> list[Self]:
        """This player and their partners."""
        world = self._world
        own = (team for team in world.table.teams() if self.seat in team)
        return [world.holders[seat] for seat in next(own, [self.seat])]

    @property
    def rivals(self) -> list[Self]:
        if not self._world.blueprint.has_teams:
            return self.others
        team = self.team
        return [player for player in self.others if player not in team]

    @property
    def left(self) -> Self:
        """The next player who is still in."""
        return (self.others or [self])[0]

    @property
    def right(self) -> Self:
        return (self.others or [self])[-1]

    # Questions

    def ask(
        self,
        question: str,
        *moves: Method,
        may_pass: str = "",
        repeat: bool = False,
        otherwise: Method | None = None,
        **context: Any,
    ) -> Any:
        """Have this player make one of these moves. Returns the last that was made, or None."""
        world, made = self._world, None
        if otherwise:
            method_name(world, otherwise)
        declared = declared_moves(world, moves)
        asked = Asked(self, question, declared, may_pass, repeat, otherwise, context)
        if world.queued or world.over or world.is_careful:
            world.catch_up()
        world.depth += 1
        if world.depth > 50:
            make_room(world.depth)
        while not world.out[self.seat - 1]:
            event, values = answer(asked)
            move = world.blueprint.move_of.get(type(event))
            result = asked.make(event, values) if move or otherwise else None
            if world.queued or world.over:
                world.catch_up()
            if move is None:
                break
            made = event, values, result
            if not repeat:
                break
        world.depth -= 1
        return made and asked.outcome(*made)

    def choose(
        self,
        question: str,
        options: Iterable[T] | str,
        may_pass: str = "",
        unless: Callable[[T], object] | None = None,
        pays: prices.Pays = "",
        price: Any = "cost",
        secret: bool | None = None,
        label: Callable[[T], str] | None = None,
    ) -> Any:
        """One of the options. None if the player passes, is out, or has nothing to choose."""
        self._world.catch_up()
        if self._world.out[self.seat - 1]:
            return None
        things = named_part(self, options) if isinstance(options, str) else options
        picking = Picking(self, question, things, may_pass, unless, pays, price, secret, label)
        return picking.make(*answer(picking))

    def choose_many(
        self,
        question: str,
        options: Iterable[T] | str,
        least: int = 0,
        most: int | None = None,
        done: str = "Done",
        **as_in_choose: Any,
    ) -> list[Any]:
        """Several of them, one at a time, in the order in which they were chosen."""
        self._world.catch_up()
        left: list[Any] = list(named_part(self, options) if isinstance(options, str) else options)
        chosen: list[Any] = []
        while left and (most is None or len(chosen) < most):
            thing = Player.choose(
                self, question, left, done * (len(chosen) >= least), **as_in_choose
            )
            if thing is None:
                break
            chosen.append(left.pop(next(at for at, each in enumerate(left) if each is thing)))
        return chosen

    def arrange(self, question: str, things: Iterable[T]) -> list[T]:
        """All of them, in the order that the player picks."""
        left = list(things)
        for thing in (first := Player.choose_many(self, question, left, len(left), len(left) - 1)):
            del left[next(at for at, each in enumerate(left) if each is thing)]
        return first + left

    def confirm(self, question: str, secret: bool = False) -> bool:
        return bool(Player.choose(self, question, (True, False), secret=secret))

    def roll(self, then: Method | None = None, sides: int = 6, dice: int = 1) -> int:
        """The total of so many dice. With `then`, that is called with the player and the total."""
        world, seat = self._world, self.seat
        stream = f"{method_name(world, then) if then else 'dice'} {seat}"
        world.catch_up()
        question = f"Roll {'a die' if dice == 1 else f'{dice} dice'}"
        total: int = world.referee.chance(
            roll(stream, partial(Rolled, seat), sides, dice, question, seat)
        ).total
        world.is_secret = False
        if world.news is not None:
            world.news.append(news.Answered(seat, f"Roll {total}", "", (), world.everybody))
        if then:
            then(self, total)
            world.catch_up()
        return total

    # Counts

    def can_pay(self, price: Mapping[str, int] | Iterable[str]) -> bool:
        return not prices.shortage(self, prices.counts_in(self, price))

    def pay(self, price: Mapping[str, int] | Iterable[str]) -> None:
        counts = prices.counts_in(self, price)
        if why := prices.shortage(self, counts):
            raise ValueError(f"Seat {self.seat} cannot pay: {why}. Ask can_pay first.")
        prices.charge(self, counts)

    def gain(self, things: Mapping[str, int] | Iterable[str]) -> None:
        prices.charge(self, prices.counts_in(self, things), 1)

    # Turns

    def drop_out(self) -> None:
        """From now on they have no turn, are asked nothing, and do not win by their score."""
        self._note(f"{self} is out")
        self._world.out[self.seat - 1] = True

    def extra_turn(self) -> None:
        """It comes right after the turn that is under way."""
        self._note(f"{self} gets another turn")
        self._world.extra_turns.append(self.seat)

    def skip_turn(self) -> None:
        self._note(f"{self} will miss a turn")
        self._world.skipped.append(self.seat)

    def _note(self, text: str) -> None:
        self._world.check_changeable()
        if self._world.news is not None:
            self._world.news.append(news.Said(text))
