"""The table, whose subclass has a game's rules as its methods."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic

from typing_extensions import TypeVar

from takeback.core.contract.defaults import phrase, seat_mark
from takeback.core.contract.prompts import TABLE, Over, Prompt
from takeback.core.kit import news
from takeback.core.kit.asked import Asked
from takeback.core.kit.asking import put
from takeback.core.kit.at_once import at_once
from takeback.core.kit.moves import named_part
from takeback.core.kit.parts import Kept
from takeback.core.kit.picking import Picking
from takeback.core.kit.player import Holder, Method, Player, declared_moves, method_name
from takeback.core.kit.world import Task
from takeback.core.kit.zones import pass_along

Seated = TypeVar("Seated", bound=Player, default=Player)
_task: Any = tuple.__new__


class Tabletop(Holder, Generic[Seated]):
    """Subclass it, declare what lies on the table, and write the game's steps as its methods."""

    low_score_wins = False

    # For a game to define

    def setup(self) -> None:
        """Put the cards out and deal."""

    def play_round(self) -> None:
        """It is called again and again, until the game is finished."""
        world = self._world
        world.queued += [_task(Task, ("turn", (), seat, None)) for seat in world.order]
        world.queued.append(_END_ROUND)

    def turn(self, me: Seated) -> None:
        raise NotImplementedError("The game needs a method turn(self, me), or play_round(self).")

    def end_round(self) -> None:
        pass

    def score(self, me: Seated) -> Any:
        """A number; a dict of named parts; or a tuple of either and its tie-breaks."""
        return 0

    def teams(self) -> Sequence[Sequence[int]]:
        """The seats that win together, as in `[(1, 3), (2, 4)]`."""
        return ()

    # The players

    @property
    def players(self) -> list[Seated]:
        """Everybody, by seat."""
        return self._world.players[:]

    @property
    def still_in(self) -> list[Seated]:
        out = self._world.out
        return [player for player in self._world.players if not out[player.seat - 1]]

    @property
    def round(self) -> int:
        return self._world.round

    def in_order(self, first: Seated | None = None) -> list[Seated]:
        """Those who are still in, in the turn order."""
        world = self._world
        return [world.holders[seat] for seat in self._seats(first) if not world.out[seat - 1]]

    def turns(self, first: Seated | None = None) -> Iterator[Seated]:
        """One turn for everybody, for a loop of the game's own, with extra and missed turns."""
        world = self._world
        seats = list(self._seats(first))
        while seats or world.extra_turns:
            seat = (world.extra_turns or seats).pop(0)
            if not world.out[seat - 1] and world.begin_turn(seat):
                yield world.holders[seat]
                world.catch_up()
                world.end_turn()

    def reorder(self, players: Iterable[Seated] | Seated) -> None:
        """Set the turn order; or, given one player, have it start with them."""
        world = self._world
        world.check_changeable()
        seats = self._seats(players) if isinstance(players, Player) else [p.seat for p in players]
        order = tuple(dict.fromkeys([*seats, *world.order]))
        if world.news is not None and order != world.order:
            world.news.append(news.Said(f"the order is now {', '.join(map(seat_mark, order))}"))
        world.order = order

    def _seats(self, first: Player | None) -> Sequence[int]:
        order = self._world.order
        at = order.index(first.seat) if first else 0
        return order[at:] + order[:at]

    # Questions for several

    def ask_all(
        self,
        question: str,
        *moves: Method,
        players: Iterable[Seated] | None = None,
        may_pass: str = "",
        otherwise: Method | None = None,
        first: Callable[[Seated], Any] | None = None,
        **context: Any,
    ) -> dict[Seated, Any]:
        """Everybody chooses a move at once, unseen, and then they are made."""
        world = self._world
        if first is not None and not callable(first):  # It is meant for the moves, like any other.
            first, context = None, context | {"first": first}
        declared, asked = declared_moves(world, moves), self._asked(players)
        questions = [
            Asked(me, question, declared, may_pass, False, otherwise, context) for me in asked
        ]
        return {
            each.me: each.outcome(event, values, result)
            if type(event) in world.blueprint.move_of
            else None
            for each, ((event, values), result) in zip(
                questions, at_once(world, questions, first), strict=True
            )
        }

    def choose_all(
        self,
        question: str,
        options: Any,
        count: int | None = None,
        players: Iterable[Seated] | None = None,
        first: Callable[[Seated], Any] | None = None,
        exclusive: bool | None = None,
        **as_in_choose: Any,
    ) -> dict[Seated, Any]:
        """What each has chosen at once, unseen. With a `count`, a list of so many."""
        asked, taken = self._asked(players), list[Any]()
        chosen: dict[Seated, list[Any]] = {me: [] for me in asked}
        for _ in range(count or 1):
            questions = []
            for me in asked:
                things = named_part(me, options) if isinstance(options, str) else options
                things = things(me) if callable(things) and not isinstance(things, Kept) else things
                questions.append(Picking(me, question, things, **as_in_choose))
                questions[-1].share(taken, chosen[me], exclusive)
            for me, (_, thing) in zip(asked, at_once(self._world, questions, first), strict=True):
                chosen[me] += [thing] * (thing is not None)
        return chosen if count else {me: next(iter(things), None) for me, things in chosen.items()}

    def _asked(self, players: Iterable[Seated] | None) -> list[Seated]:
        world = self._world
        seats = sorted({player.seat for player in (world.players if players is None else players)})
        world.catch_up()
        return [world.holders[seat] for seat in seats if not world.out[seat - 1]]

    def plain(self, prompt: Callable[[], Prompt], reduce: Callable[[Any], None]) -> None:
        """Ask any prompt of the plain contract, such as a form or a clock. `reduce` gets its event."""
        world, event = self._world, None
        world.catch_up()
        while event is None:
            asked = prompt()
            if isinstance(asked, Over):
                world.over = asked
                return
            event = put(world, asked)
        world.is_secret = False
        if world.news is not None:
            who = f"{seat_mark(event.seat)} · " if getattr(event, "seat", TABLE) else ""
            world.news.append(news.Said(who + phrase(event)))
        reduce(event)
        world.catch_up()

    # Effects and triggers

    def apply(self, effects: str, me: Seated, card: Any = None) -> None:
        """Carry a cell's effects out for a player now, one after the other."""
        if effects:
            Tabletop.resolve(self, effects, me, card)
            self._world.catch_up()

    def fire(self, trigger: str, *things: Any, me: Seated | None = None) -> None:
        """For each thing in turn: a card's own effects in the column `on_TRIGGER`, for its owner or
        for `me`; and then the methods marked `@on(TRIGGER)`, from the top of the class down."""
        blueprint = self._world.blueprint
        column, listeners = blueprint.trigger(trigger)
        for thing in things:
            if effects := getattr(thing, column, None):
                zone = thing._zone
                owner = me or (
                    self._world.holders[zone._seat] if zone is not None and zone._seat else None
                )
                if owner is None:
                    raise ValueError(f"'{thing}' is in no player's zone, so say whose it is: me=…")
                Tabletop.apply(self, effects, owner, thing)
            for name in listeners:
                blueprint.calls[name](self, thing)

    # Putting things off, until the next draw or question or the method's end

    def then(self, method: Method, *arguments: Any) -> None:
        world = self._world
        name = (
            method.__name__
            if getattr(method, "__self__", None) is self
            else method_name(world, method)
        )
        world.queued.append(_task(Task, (name, (*map(world.kept, arguments),), 0, None)))

    def in_turn(self, method: Method, first: Seated | None = None) -> None:
        """Call `method(player)` for everybody who is still in, one after the other."""
        name = method_name(self._world, method)
        self._world.queued += [Task(name, (), seat) for seat in self._seats(first)]

    def resolve(self, effects: str, me: Seated, card: Any = None) -> None:
        if effects:
            world = self._world
            for effect, given in (
                getattr(effects, "calls", ()) or world.blueprint.read_effects(effects).calls
            ):
                name, wants_card = world.blueprint.effect_calls[effect]
                if wants_card is True and card is None:
                    raise ValueError(
                        f"The effect '{effect}' needs its card, as in apply(card.effect, me, card)."
                    )
                world.queued.append(
                    _task(Task, (name, (me, *given), 0, None if wants_card is False else card))
                )

    def phase(self, name: str) -> None:
        """From here on in the order of things, the title bar says this."""
        self._world.queued.append(Task("_enter", (str(name),)))

    def _enter(self, name: str) -> None:
        self._world.phase = str(name)

    # The rest

    def pass_on(self, zone: str, to_the_left: bool = True) -> None:
        """Everybody who is still in hands the cards of that zone to their neighbour."""
        zones = [getattr(player, zone) for player in self.still_in]
        if len(zones) > 1:
            pass_along(zones if to_the_left else zones[::-1])
            self.say(f"everybody passes their {zone} to the {'left' if to_the_left else 'right'}")

    def say(self, text: str) -> None:
        """A remark in the log, for everybody to read."""
        if self._world.news is not None and self._world.viewer is None:
            self._world.news.append(news.Said(str(text)))

    def finish(self, ending: str, winners: Iterable[Seated] | Seated | None = None) -> None:
        """End the game. By default the best score wins, and a team's scores are added up."""
        named = (
            [winners] if isinstance(winners, Player) else None if winners is None else list(winners)
        )
        self._world.blueprint.finish(self._world, ending, named)


_END_ROUND = Task("end_round")
