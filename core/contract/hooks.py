"""The types of a game's functions, generic in its rules `R` and its state `S`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from takeback.core.contract.options import Rules
from takeback.core.contract.panels import Panel, Piece
from takeback.core.contract.prompts import (
    Chance,
    Choose,
    E,
    Event,
    Happen,
    Label,
    Names,
    Over,
    Prompt,
    R,
    S,
)

Bot: TypeAlias = Callable[[R, S, Choose, Random], Event]
"""`(rules, view, choice, rng)`: one of the moves of `choice`."""

Figures: TypeAlias = Mapping[str | tuple[str, int], float]
"""Numbers by name: `"days"` for the table, `("exposed", 2)` for a seat."""


class Hooks(Struct, Generic[R, S, E], frozen=True):
    """A game's functions in one value, so that an editor can check them against each other.

    `hooks = Hooks(setup, prompt, reduce, panels=panels)` in a game's module gives it those
    functions. One that the module defines under the same name comes first.
    """

    setup: Callable[[R, int], S]
    prompt: Callable[[R, S], Prompt]
    reduce: Callable[[R, S, E], S]
    round_of: Callable[[R, S], int] | None = None
    phase: Callable[[R, S], str] | None = None
    describe: Callable[[R, S, E, Names], str | None] | None = None
    label: Callable[[R, S, E, Names], Label | str | None] | None = None
    panels: Callable[[R, S, int, Names], Sequence[Panel]] | None = None
    story: Callable[[R, S, Names], Sequence[str]] | None = None
    measures: Callable[[R, S], Figures] | None = None
    figures: Callable[[R, S], Figures] | None = None
    standings: Callable[[R, S], Sequence[float]] | None = None
    view: Callable[[R, S, int], S] | None = None
    seen: Callable[[R, S, E, int], Event] | None = None
    imagine: Callable[[R, S, int, Random], S] | None = None
    bots: Mapping[str, Bot[R, S]] | None = None
    features: Callable[[R, S, int], Mapping[str, float]] | None = None
    teams: Callable[[R, int], Sequence[Sequence[int]]] | None = None
    invariants: Callable[[R, S], Mapping[str, bool]] | None = None
    prices: Callable[[R], Mapping[str, str]] | None = None
    brings: Callable[[R, S], Sequence[str]] | None = None
    score_parts: Callable[[R, S], Sequence[Mapping[str, float]]] | None = None
    components: Callable[[R, int], Sequence[Panel | Piece]] | None = None


class Referee(Protocol):
    """Answers each prompt of a game that runs by itself, and keeps its events."""

    @property
    def events(self) -> Sequence[Event]: ...

    def chance(self, prompt: Chance) -> Any: ...

    def deal(self, prompt: Chance, bag: list[Any], count: int) -> list[Any] | None:
        """So many answers in a row to a prompt whose outcomes are the `bag`. Each face is taken out
        of it, and they are returned. None if it must be asked for them one at a time."""

    def choose(self, prompt: Choose) -> Any: ...

    def happen(self, prompt: Happen) -> Any: ...


class Running(Protocol):
    """A game that plays on from a state by itself, much faster than by `prompt` and `reduce`."""

    round: int

    def play_with(self, referee: Referee) -> Over: ...

    def view(self, seat: int) -> Any: ...

    def state(self, noted: bool = True) -> Any:
        """With `noted`, its figures are taken down now, since somebody is going to ask for them."""

    def close(self) -> None: ...


class Observation(NamedTuple):
    """All that a seat knows, flat, for a network to read faster than it can take a view apart."""

    values: Sequence[tuple[str, Any]]
    """Each with its name."""
    bags: Sequence[tuple[str, str, Sequence[str]]]
    """Things with no order among them: where they are, whose they are, and their names."""


class Generated(Hooks, frozen=True):
    """What a library can give a game that it writes, besides the functions."""

    rules: type[Rules] = Rules
    moves: Sequence[type[Event]] = ()
    spare_events: Sequence[type[Event]] = ()
    """Its own, of which a game may need only some."""
    narrate: Callable[[Any, Any, Any, Names, int], str] | None = None
    """`(rules, state, event, names, viewer)`: the log's sentence, from the whole state."""
    resume: Callable[[Any, Any], Running] | None = None
    observe: Callable[[Any, Any, int], Observation] | None = None
    is_evident: Callable[[Any, Any, int], bool] | None = None
    """`(rules, state, seat)`: whether an onlooker could tell that the seat can only pass."""
    cards_in_play: Callable[[Any, Any], Iterable[str]] | None = None
    """`(rules, state)`: the name of every copy, wherever it lies."""
    low_score_wins: bool = False
