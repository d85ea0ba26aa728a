"""What the parts of an audit hand back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from takeback.analytics.documents.document import Block
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.text.grammar import plural

Kind = Literal[
    "seat-advantage",
    "overpowered",
    "underpowered",
    "dominant-strategy",
    "runaway-leader",
    "luck",
    "stall",
    "ties",
]
WHOLE_GAME = "game"
ALPHA = 0.01
"""For each kind of finding. Each must also be large enough to matter, which is the stricter test."""


class Remedy(Struct, frozen=True):
    """How to look for a cure."""

    excess: Callable[[Mapping[str, Any], float], Estimate | None]
    """Under these rules, in so many seconds: how far off it is. The finding's own is above 0."""
    size: float
    tolerance: float
    """Within this it counts as cured."""
    options: Sequence[str]
    two_sided: bool = True
    """Whether one can go too far."""
    guess: Any = None
    """A likely value for the first of the options."""


class Cure(Struct, frozen=True):
    option: str
    before: Any
    after: Any
    confirmed: bool
    remaining: Estimate
    lengths: tuple[int, int] | None = None
    """The rounds of a usual game before and after, if the change also alters that a lot."""


class Finding(Struct):
    kind: Kind
    subject: str
    text: str
    size: Estimate
    severity: float
    """From 0 to 1: roughly, the share of games that it spoils."""
    command: list[str]
    """What to try next, without the game and its rules."""
    moment: tuple[Job, int, int] | None = None
    """A job, the index of a game, and the event to look at."""
    remedy: Remedy | None = None
    cure: Cure | None = None
    example: str = ""


class Section(Struct):
    title: str
    blocks: list[Block] = []
    findings: list[Finding] = []
    unjudged: list[str] = []
    facts: dict[str, Any] = {}
    """For --json."""


def percent(estimate: Estimate) -> str:
    """'62% (58 to 66)'."""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:.0%}"
    return f"{estimate.value:.0%} ({100 * estimate.low:.0f} to {100 * estimate.high:.0f})"


def length_in_words(rounds: int, job: Job) -> str:
    """A game that reached the limit was cut off, so it might have gone on."""
    length = plural(rounds, job.load().round_name.lower())
    return f"{length} or more" if rounds >= job.max_rounds else length


def shifted(estimate: Estimate, by: float, sign: float = 1) -> Estimate:
    """`sign` times the estimate, plus `by`."""
    if estimate.low is None or estimate.high is None:
        return Estimate(sign * estimate.value + by, None, None, estimate.count)
    low, high = sorted((sign * estimate.low + by, sign * estimate.high + by))
    return Estimate(sign * estimate.value + by, low, high, estimate.count)


def surely_above(values: Sequence[float], bound: float, tests: int = 1) -> bool:
    """Of a rate."""
    low = stats.mean_rate(values, 2 * ALPHA / tests).low if len(values) else None
    return low is not None and low > bound


def surely_below(values: Sequence[float], bound: float, tests: int = 1) -> bool:
    return surely_above([1 - value for value in values], 1 - bound, tests)
