"""A question to one player: its moves, what each stands for, and what each is called."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

from msgspec.structs import astuple

from takeback.core.contract.defaults import value_text
from takeback.core.contract.panels import Span
from takeback.core.contract.prompts import TABLE, Choose, Event, Happen, Label
from takeback.core.kit import news, prices
from takeback.core.kit.choices import called, has_position
from takeback.core.kit.components import Dice, Spaces
from takeback.core.kit.events import Chose, NoMove, Pass, untagged
from takeback.core.kit.maps import Map
from takeback.core.kit.parts import Kept, SeatNumber
from takeback.core.kit.pieces import Piece
from takeback.core.kit.world import World
from takeback.core.text.grammar import words

passing = cache(Pass)


class Question:
    __slots__ = ("events", "is_secret", "may_pass", "me", "picks", "repeat", "text", "world")
    repeat: bool
    events: list[Event]
    picks: list[Any]
    """What each event stands for."""
    is_secret: bool
    me: Any
    world: World
    text: str
    may_pass: str

    def list_moves(self) -> None:
        raise NotImplementedError

    def prompt(self, sealed: bool = False) -> Choose | Happen:
        seat = self.me.seat
        if not self.events:
            return Happen(NoMove(seat))
        return Choose(seat, self.events, self.text, (), (), self.is_secret or sealed)

    def values(self, event: Event) -> tuple[Any, ...]:
        """What was chosen."""
        try:
            pick = self.picks[self.events.index(event)]
        except IndexError:
            return ()
        except ValueError:
            return next((values for each, values, _ in self.barred() if each == event), ())
        return pick if type(pick) is tuple else (pick,)

    def barred(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        raise NotImplementedError

    def is_evidently_empty(self) -> bool:
        """Whether an onlooker could tell that there is nothing to choose."""
        world = self.world
        hidden, world.guessed, world.met_unseen = world.hide_from(TABLE), False, False
        try:
            is_empty = all(why for _, _, why in self._in_public())
            return is_empty and not (world.guessed or world.met_unseen)
        except Exception:  # It needs something that is hidden.
            return False
        finally:
            world.show_all(hidden)

    def _in_public(self) -> Iterator[tuple[Event, tuple[Any, ...], str]]:
        """The candidates, worked out anew from the table alone."""
        raise NotImplementedError

    def make(self, event: Event, values: tuple[Any, ...]) -> Any:
        """Carry the answer out."""
        raise NotImplementedError

    def watchers(self, event: Event, values: tuple[Any, ...]) -> int:
        """Who learns what was chosen."""
        raise NotImplementedError

    def order(self, event: Event, values: tuple[Any, ...], vague: bool = False) -> str:
        """As a command, such as 'Buy Thug'."""
        raise NotImplementedError

    def label(self, event: Event) -> Label:
        raise NotImplementedError

    def offer(self, event: Event, values: tuple[Any, ...]) -> Any:
        """The move, as a bot and the game's own code get it."""
        raise NotImplementedError

    def offers(self, events: Sequence[Event]) -> list[Any]:
        """For a bot, while the world is hidden from it."""
        picks = self.picks if events is self.events else [*map(self.values, events)]
        if self.world.last_key > self.world.first_key:
            picks = [*map(self._as_known, picks)]
        offer = self.offer
        return [
            offer(event, pick if type(pick) is tuple else (pick,))  # type: ignore[arg-type]
            for event, pick in zip_longest(events, picks, fillvalue=())
        ]

    def _as_known(self, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(self._as_known, value))
        return self.world.as_known(value) if getattr(value, "_slot", None) else value

    def told(self, event: Event, values: tuple[Any, ...]) -> news.Answered:
        if isinstance(event, Pass | NoMove):
            said = event.wording if isinstance(event, Pass) else "Have nothing to choose"
            return news.Answered(event.seat, said, said, (), self.world.everybody)
        named = tuple(
            untagged(each) if isinstance(each, str) else each
            for each in (astuple(event)[2:3] if isinstance(event, Chose) else astuple(event)[1:])
        )
        order, vague = self.order(event, values), self.order(event, values, vague=True)
        return news.Answered(self.me.seat, order, vague, named, self.watchers(event, values))

    def _look_through_options(self) -> None:
        """To choose among hidden cards by name, the player must see them."""
        bit, picks = 1 << self.me.seat, self.picks
        hidden = [
            card
            for pick in picks
            for card in (pick if type(pick) is tuple else (pick,))
            if isinstance(card, Piece)
            and card._zone is not None
            and not card._zone._watchers & bit
            and not has_position(card)
        ]
        if hidden:
            self.world.reveal(list({id(card): card for card in hidden}.values()), bit)

    def _name(self, value: Any, on: str = "") -> str:
        if isinstance(value, Piece) and value._zone is not None:
            return self._card_name(value)
        if board := self._map_of(value, on):
            return board.name(value)
        if isinstance(value, tuple | list):
            return " ".join(self._name(part, on) for part in value)
        if isinstance(value, Kept) and type(value._stored) is not SeatNumber:
            return words(next(iter(called(self.world, [value], False))))
        return ("Yes" if value else "No") if type(value) is bool else str(value)

    def _card_name(self, card: Any) -> str:
        """With whatever sets it apart from the other choices of its name."""
        zone, whose = (
            card._zone,
            f"{card._zone._world.holders[card._zone._seat]}'s " * bool(card._zone._seat),
        )
        if has_position(card):
            return f"{whose}{words(zone._about.name)} card {zone._position(card) + 1}"
        others = (c for pick in self.picks for c in (pick if type(pick) is tuple else (pick,)))
        twins = [
            c
            for c in others
            if isinstance(c, Piece)
            and c is not card
            and c._zone is not None
            and c._key == card._key
        ]
        name = f"{whose}{card}" if any(c._zone._seat != zone._seat for c in twins) else str(card)
        differs = [
            n
            for n in card._state
            if any(c._zone is zone and getattr(c, n) != getattr(card, n) for c in twins)
        ]
        return name + f" ({state_in_words(card, differs) or 'plain'})" * bool(differs)

    def _map_of(self, value: Any, on: str = "") -> Map[Any] | None:
        maps = self.world.blueprint.maps
        if not isinstance(value, str | tuple) or not maps:
            return None
        return next((b for b in ([maps[on]] if on else maps.values()) if b.square(value)), None)

    def _label(
        self,
        text: str,
        values: Sequence[Any],
        price: prices.Price | None,
        more: list[str],
        on: str,
        sources: Sequence[Any],
    ) -> Label:
        """`sources` are what the values were chosen from."""
        ids = [id_of(v._zone, v) for v in values if getattr(v, "_zone", None) is not None]
        ids += [f"seat {v.seat}" for v in values if type(getattr(v, "_stored", 0)) is SeatNumber]
        ids += [id_of(s, v) for s in sources if isinstance(s, Dice | Spaces) for v in values]
        details = [self._face(value) for value in values if isinstance(value, Piece)]
        if price is not None and not (
            len(price) == 1
            and any(re.search(rf"(cost|price) {next(iter(price.values()))}\b", d) for d in details)
        ):
            details.insert(0, f"costs {prices.in_words(price)}")
        spots = [(board, value) for value in values if (board := self._map_of(value, on))]
        detail = " · ".join(filter(None, [*details, *more, *(b.about(p) for b, p in spots[-1:])]))
        if not spots:
            return Label(text, detail, pieces=ids)
        board, place = spots[-1]
        others = {square: Span("") for b, p in spots[:-1] if b is board and (square := b.square(p))}
        return Label(text, detail, board.square(place), others or None, "", board.title, ids)

    def _face(self, card: Any) -> str:
        if not has_position(card):
            return str(card.face())
        seat, slot = self.me.seat, card._slot
        is_known = slot._watchers >> seat & 1 or self.world.knowledge(seat).known(slot._key)
        return ", ".join(
            filter(None, [f"{card}: {card.face()}" if is_known else "", state_in_words(card)])
        )


def id_of(part: Any, thing: Any) -> str:
    """For a card, a die or a space. It holds only what anybody who is shown the thing can see."""
    where = f"{part._about.name} {part._about.seat}"
    if getattr(thing, "_zone", None) is None:
        return f"{where}: {thing}"
    if has_position(thing):
        return f"{where}: #{part._position(thing)}"
    return f"{where}: {thing} {state_in_words(thing)}".rstrip()


def state_in_words(card: Any, names: Sequence[str] | None = None) -> str:
    """'2 damage, tapped': whatever is not as it started."""
    said = []
    for name in card._state if names is None else names:
        field, value = card._state[name], getattr(card, name)
        if value != field.start or (names and value):
            if type(value) is bool:
                said.append(f"{'not ' * (not value)}{words(name)}")
            elif type(value) is int:
                said.append(prices.amount(value, name))
            elif value is not None:
                board = getattr(field, "on", None)
                said.append(
                    f"at {board.name(value)}" if board else f"{words(name)} {value_text(value)}"
                )
    return ", ".join(said)
