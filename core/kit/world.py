"""A game as it is being played: mutable pieces, and the calls that have been put off.

The game's own code runs on this from top to bottom. Whenever it needs luck or a decision, it asks
the `referee`, which replays a record, rolls dice or calls a bot.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from takeback.core.contract.errors import GameError
from takeback.core.contract.hooks import Referee
from takeback.core.contract.prompts import Happen, Over
from takeback.core.kit.events import Proceed
from takeback.core.kit.knowledge import Knowledge, Movement, Place
from takeback.core.kit.parts import Kept, Part
from takeback.core.kit.pieces import Piece, Unseen

MAX_STEPS = 5_000
"""Calls that were put off, between one event and the next."""

_PLAIN = {int, bool, float, type(None)}
_PROCEED = Happen(Proceed())
_new_text = str.__new__
_set_cells = vars(Piece)["__dict__"].__set__


class Task(NamedTuple):
    """A call that has been put off. It holds a method's name, since code cannot be frozen."""

    method: str
    arguments: tuple[Any, ...] = ()
    seat: int = 0
    """For a turn, which is left out if this seat has dropped out by then."""
    card: Any = None
    """For an effect, the card that it is on."""


class Ended(BaseException):
    """Unwinds the game's code. Its own `except Exception` lets this through."""


_SETUP, _ROUND = Task("setup"), Task("play_round")


class World:
    __slots__ = (
        "blueprint",
        "brought",
        "card_count",
        "depth",
        "draws",
        "everybody",
        "extra_turns",
        "first_key",
        "guessed",
        "has_stateful_cards",
        "heard",
        "holders",
        "is_careful",
        "is_drawing",
        "is_sealing",
        "is_secret",
        "kinds",
        "known",
        "last_key",
        "log",
        "met_unseen",
        "named",
        "news",
        "on_pause",
        "order",
        "out",
        "over",
        "parts",
        "phase",
        "players",
        "questions",
        "queued",
        "referee",
        "round",
        "rules",
        "sealed",
        "seating",
        "sightings",
        "skipped",
        "table",
        "templates",
        "todo",
        "turn_base",
        "unsealing",
        "viewer",
    )
    referee: Referee
    kinds: Mapping[str, Any]
    """The rows of the sheets, by their names."""

    def __init__(self, blueprint: Any, rules: Any, players: int) -> None:
        self.blueprint, self.everybody = blueprint, (2 << players) - 1
        """As a set of watchers: every seat, and the onlookers."""
        self.has_stateful_cards: bool = blueprint.has_stateful_cards
        self.holders: list[Any] = []
        """The table, and then each player."""
        self.parts: list[Any] = []
        self.seating = blueprint.seating(players)
        blueprint.lay_out(self)
        self.table, self.players = self.holders[0], self.holders[1:]
        self.draws = self.seating.draws
        self.out, self.order = [False] * players, tuple(range(1, players + 1))
        self.skipped: list[int] = []
        self.extra_turns: list[int] = []
        self.round = self.card_count = self.depth = 0
        self.first_key = self.last_key = len(self.seating.owned)
        """Slots and dice are numbered on from the zones."""
        self.turn_base, self.phase = -1, ""
        self.brought: tuple[str, ...] = ()
        self.todo: list[Task] = [_SETUP]
        """The next one last."""
        self.queued: list[Task] = []
        """What the method that is running has put off, in order."""
        self.over: Over | None = None
        self.is_secret = False
        """Whether the last event was one that not everybody saw."""
        self.questions: Sequence[Any] = ()
        self.sealed: Sequence[Any] = ()
        self.is_sealing = False
        self.sightings: list[tuple[int, int]] = []
        """Each time that a die was seen: its number, and by whom."""
        self.unsealing: list[Any] | None = None
        """While moves that were chosen at once are made: the endings that they have called for."""
        self.named: list[tuple[Any, int]] = []
        """Hidden cards that have just been chosen, each with who knows that it is the one."""
        self.heard: list[tuple[Any, int]] = []
        """The moves so far, each with who knows what was chosen."""
        self.log: list[Movement] = []
        self.known: list[Any] = [None] * (players + 1)
        self.news: list[Any] | None = None
        self.viewer: int | None = None
        self.is_careful = self.is_drawing = self.guessed = self.met_unseen = False
        """`is_careful` turns the short ways off, while there is news to write or a viewer to guard."""
        self.on_pause: Any = None
        """Called whenever none of the game's code is running, so that the table can be frozen."""
        self.take_rules(rules)

    def take_rules(self, rules: Any) -> None:
        """A house rule takes effect at once, on the cards that are in play too."""
        self.rules = rules
        settings, self.kinds, self.templates = self.blueprint.under(rules, len(self.out))
        self.table.__dict__.update(settings)
        for card in self.cards() if self.card_count else ():
            vars(card).update(vars(self.kinds[card._key]))

    def release(self) -> None:
        """Its parts point at each other. Collecting them later would cost more than this."""
        for part in self.parts:
            if isinstance(part, Place):
                part._cards = part._world = None  # type: ignore[attr-defined]
        for holder in self.holders:
            holder.__dict__.clear()
        del (
            self.log,
            self.referee,
            self.holders,
            self.parts,
            self.table,
            self.players,
            self.questions,
        )

    # The order of play

    def play(self) -> Over:
        with suppress(Ended):
            self._work(-1)
        assert self.over is not None
        return self.over

    def catch_up(self) -> None:
        """Before luck or a decision, whatever the running method has put off comes first."""
        if self.viewer is not None:
            self.check_changeable()
        if self.queued or self.over:
            self._work(len(self.todo))

    def _work(self, base: int) -> None:
        """Until only `base` tasks are left. With −1, round after round."""
        todo, queued, calls = self.todo, self.queued, self.blueprint.calls
        turn_base, steps, count = self.turn_base if base < 0 else -1, 0, -1
        while not self.over:
            if queued:
                todo += reversed(queued)
                queued.clear()
            if self.extra_turns and len(todo) <= turn_base:
                todo.append(Task("turn", (), self.extra_turns.pop(0)))
            if len(todo) <= base:
                return
            if base < 0:
                self.named.clear()
                if not todo:
                    self._next_round()
                    turn_base = -1
                if self.on_pause:
                    self.on_pause()
            if self.is_secret:
                self.referee.happen(_PROCEED)
                self.is_secret = False
            method, arguments, seat, card = todo.pop()
            if seat:
                if method == "turn":
                    turn_base = len(todo)
                    self.turn_base = turn_base if base < 0 else self.turn_base
                if not self.out[seat - 1] and (method != "turn" or self.begin_turn(seat)):
                    calls[method](self.table, self.holders[seat])
            elif card is None:
                if method == "end_round":
                    self.end_turn()
                calls[method](self.table, *arguments)
            else:
                calls[method](self.table, *arguments, card=card)
            steps += 1
            if steps > MAX_STEPS:
                if len(self.referee.events) == count:
                    raise GameError(
                        "The game goes on and on without asking anybody. Is a call of finish() missing?"
                    )
                steps, count = 0, len(self.referee.events)
        raise Ended

    def _next_round(self) -> None:
        if not self.round:
            self.brought = self.blueprint.brought(self)
        self.round += 1
        self.turn_base = -1
        if self.blueprint.has_lasting_things:
            self._expire(("round", "turn"))
        self.todo.append(_ROUND)

    def begin_turn(self, seat: int) -> bool:
        """False if the seat misses this one."""
        if self.skipped and seat in self.skipped:
            self.skipped.remove(seat)
            return False
        self.end_turn()
        return True

    def end_turn(self) -> None:
        if self.blueprint.has_lasting_things:
            self._expire(("turn",))

    def _expire(self, spans: tuple[str, ...]) -> None:
        for about in self.seating.owned:
            if getattr(about.thing, "lasts", "") in spans:
                own = vars(self.holders[about.seat])
                if isinstance(about.thing, Part):
                    own[about.name].clear()
                else:
                    own[about.name] = about.thing.start
        for card in self.cards() if self.has_stateful_cards else ():
            vars(card).update((n, f.start) for n, f in card._state.items() if f.lasts in spans)

    # Pieces and values

    def cards(self) -> Iterator[Any]:
        return (card for part in self.parts if isinstance(part, Place) for card in part._cards)  # type: ignore[attr-defined]

    def new_pieces(self, names: Iterable[str], zone: Any) -> list[Any]:
        made, last = [], None
        for name in names:
            if name is not last:
                try:
                    kind, key, cells = self.templates[last := name]
                except KeyError:
                    raise ValueError(f"There is no card '{name}' on any sheet.") from None
                copy = (cells | {"_zone": zone}).copy
            made.append(card := _new_text(kind, key))
            _set_cells(card, copy())
        self.card_count += len(made)
        return made

    def new_key(self) -> int:
        self.last_key += 1
        return self.last_key

    def kept(self, value: Any) -> Any:
        """A value that the table can hold and be frozen with. A card's name becomes that card."""
        kind = type(value)
        if kind in _PLAIN or isinstance(value, Kept | Piece):
            return value
        if isinstance(value, str):
            return self.kinds.get(value) or str(value)
        if isinstance(value, tuple | list):
            return tuple(map(self.kept, value))
        raise TypeError(
            f"{value!r:.60} cannot be kept for later. Give numbers, texts, cards, players, zones "
            "or lists of them."
        )

    def plain(self, value: Any) -> Any:
        """As a view holds it."""
        if type(value) in _PLAIN:
            return value
        if isinstance(value, Kept):
            return value._stored
        if isinstance(value, str):
            return str(value)
        return tuple(map(self.plain, value)) if isinstance(value, tuple | list) else None

    # Who knows what

    def knowledge(self, seat: int) -> Knowledge:
        found = self.known[seat]
        if not isinstance(found, Knowledge):
            found = self.known[seat] = Knowledge(seat, found) if found else Knowledge(seat)
        found.follow(self.log, self.everybody)
        return found

    def audience(self, to: Any) -> int:
        """One player, several, or for None everybody, as a set of watchers."""
        players: Any = [to] if isinstance(to, Kept) else to
        return self.everybody if to is None else sum({1 << player.seat for player in players})

    def reveal(self, cards: Sequence[Any], watchers: int) -> None:
        """They stay where they are."""
        places: dict[Any, list[Any]] = {}
        for card in cards:
            places.setdefault(card._slot or card._zone, []).append(card)
        for place, there in places.items():
            if watchers & ~place._watchers:
                self.log.append((place, place, there, watchers | place._watchers))

    def naming(self, card: Any) -> int:
        """Who knows that this is the card that was chosen, and so sees where it goes."""
        watchers = 0
        for each, who in self.named:
            watchers |= who if each is card else 0
        if watchers:
            self.named = [pair for pair in self.named if pair[0] is not card]
        return watchers

    def as_known(self, card: Any) -> Any:
        """A card that has a slot of its own: itself if the viewer knows it, and else a stand-in."""
        assert self.viewer is not None
        knowledge, slot = self.knowledge(self.viewer), card._slot
        if slot._watchers >> self.viewer & 1 or knowledge.known(slot._key):
            return card
        names = knowledge.candidates(slot._key)
        return Unseen(self, [self.kinds[name] for name in names], card)

    def check_changeable(self) -> None:
        if self.viewer is not None:
            raise ValueError("A bot may only look at the table, and not change it.")

    def write_news(self, news: list[Any] | None) -> None:
        self.news, self.is_careful = news, news is not None

    def hide_from(self, seat: int) -> list[tuple[dict[str, Any], str, Any]]:
        """Until `show_all`, the game's code finds only what that seat may know. Returns the secret
        values that it has taken out of their holders."""
        self.viewer, self.is_careful = seat, True
        if not self.blueprint.has_secret_values:
            return []
        return [
            (own, about.name, own.pop(about.name))
            for about in self.seating.secret
            if not (seat and about.seat == seat)
            and about.name in (own := vars(self.holders[about.seat]))
        ]

    def show_all(self, hidden: list[tuple[dict[str, Any], str, Any]]) -> None:
        self.viewer, self.is_careful = None, self.news is not None
        for own, name, value in hidden:
            own[name] = value
