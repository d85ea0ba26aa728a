"""The types of a game's functions, generic in its rules `R` and its state `S`."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Generic, TypeAlias

from msgspec import Struct

from takeback.core.contract.options import Rules
from takeback.core.contract.panels import Panel
from takeback.core.contract.prompts import Choose, E, Event, Label, Names, Prompt, R, S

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


class Supplied(Hooks, frozen=True):
    """What the kit gives a game besides its functions."""

    rules: type[Rules] = Rules
    moves: Sequence[type[Event]] = ()
    events: Sequence[type[Event]] = ()
    """The kit's own, of which a game may need only some."""
    narrate: Callable[[Any, Any, Any, Names, int], str] | None = None
    """`(rules, state, event, names, viewer)`: the log's sentence, from the whole state."""
    low_score_wins: bool = False
