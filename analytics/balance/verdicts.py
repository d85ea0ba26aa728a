"""The one rule by which anything becomes a finding.

Cheap evidence only nominates. Each nominee then has one plain experiment on fresh seeds, and an
interval that stays valid however often it is looked at.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from takeback.analytics.balance.games import Games, Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.documents.document import Block
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import Estimate

Kind = Literal[
    "crash",
    "seat-advantage",
    "overpowered",
    "underpowered",
    "match-up",
    "combo",
    "dominant-strategy",
    "runaway-leader",
    "luck",
    "stall",
    "ties",
]
WHOLE_GAME = "game"

ERROR = 0.05
"""The chance, in one audit, of any finding whose true size is under its `sure`."""
MOST_NOMINEES = 12
"""They share that chance equally."""
ALPHA = 2 * ERROR / MOST_NOMINEES
"""Of one interval. Only its low end makes a finding."""


class Size(NamedTuple):
    sure: float
    """The low end of the interval must be above this."""
    matters: float
    """And the estimate must reach this."""


EDGE = Size(0.02, 0.045)
"""In the chance to win: for a seat, a faction or a card."""
PAIR = Size(0.05, 0.10)
"""The same, for a match-up or a combo. There are many pairs, and some are bound to be uneven."""
HABIT = Size(0.10, 0.15)
"""The same, for a move that names no card. Such moves are few, and each is meant to be needed."""
GROSS = Size(0.08, 0.15)
"""What is looked for early, with a bot that is still learning."""
TIES, STALLS = Size(0.15, 0.18), Size(0.02, 0.03)
"""Shares of the games."""
RUNAWAY = Size(0.30, 0.35)
"""The share of an even race's comebacks that is missing."""
LUCK = Size(0.0, 0.0)
"""How far the best bot falls short of a fifth of the way from a fair share to winning always."""

Measure = Callable[[Played], tuple[float, float] | None]
"""What one game adds to the top and to the bottom of a ratio, if anything."""


def saying(text: str, figure: Callable[[Estimate], str]) -> Callable[[Estimate], str]:
    """A finding's sentence, with its size in place of the last `{}`."""
    return lambda size: figure(size).join(text.rsplit("{}", 1))


class Cure(Struct, frozen=True):
    option: str
    before: Any
    after: Any
    confirmed: bool
    """What is left surely does not matter."""
    remaining: Estimate
    moves: Sequence[str] = ()
    """The other figures that it changes, in words."""


class Nominee(Struct, kw_only=True):
    """Something that may be wrong, with the experiment that will tell. More of it is worse."""

    kind: Kind
    subject: str
    trial: Trial
    measure: Measure
    size: Size
    guess: Estimate
    """From the screening."""
    words: Callable[[Estimate], str]
    command: Sequence[str] = ()
    """The experiment, without the game and its rules, unless it is just to play the trial."""
    levers: Sequence[str] = ()
    """The options and cells that a cure may change, the likeliest first."""
    weight: float = 1.0
    """Times its size, this ranks it among the findings."""
    explains: Sequence[tuple[str, str]] = ()
    """The kinds and subjects of what would only be its consequences."""
    usual: float = 0.0
    """So much of the measure is normal for its kind. It does not count toward the size."""


class Finding(Struct):
    """Its evidence may still grow."""

    nominee: Nominee
    evidence: Evidence[Played]
    seconds: float
    """When it was first confirmed."""
    games: int = 0
    """Played for it. In some of them it may not have come up."""
    cure: Cure | None = None
    example: str = ""
    at: int | None = None
    alike: list[str] = []
    """Other cards of its design, which it stands for."""

    @property
    def size(self) -> Estimate:
        return self.evidence.at_any_time(ALPHA)

    @property
    def flaw(self) -> float:
        return self.evidence.value - self.nominee.usual


class Section(Struct):
    title: str
    blocks: list[Block] = []
    details: list[Block] = []
    """Only for --all, and for a page."""
    nominees: list[Nominee] = []
    unjudged: list[str] = []
    doubts: list[str] = []
    """Reasons not to believe the bots."""
    judged: tuple[int, int] = (0, 0)
    """How many of its things could be weighed, of how many."""
    facts: dict[str, Any] = {}
    """For --json."""


def decide(evidence: Evidence[Played], size: Size, usual: float = 0.0) -> bool | None:
    """None while it is open. Dropping a nominee is no claim, so that takes less."""
    value, low = evidence.value - usual, (evidence.at_any_time(ALPHA).low or 0) - usual
    if value >= size.matters and low > size.sure:
        return True
    return False if value + 1.5 * evidence.error < size.matters or not evidence.count else None


class Verdicts:
    def __init__(self, prober: Prober, only: str = "") -> None:
        self.prober, self._only = prober, only.casefold()
        self.open: list[Finding] = []
        self.cleared: list[Finding] = []
        self.confirmed: list[Finding] = []

    @property
    def findings(self) -> list[Finding]:
        """The worst first, and one for each cause. One that has since shrunk is left out."""
        held = [each for each in self.confirmed if each.flaw >= 0.8 * each.nominee.size.matters]
        return sorted(_unexplained(held, held), key=lambda each: -each.nominee.weight * each.flaw)

    @property
    def rough(self) -> list[Finding]:
        """Confirmed on so few games that their size is still vague."""
        return [f for f in self.findings if f.evidence.error > max(0.012, f.flaw / 12)]

    def nominate(self, nominees: Iterable[Nominee], least: Size = LUCK) -> None:
        """The most promising, while the budget of error lasts."""
        met = {
            (f.nominee.kind, f.nominee.subject)
            for f in (*self.open, *self.cleared, *self.confirmed)
        }
        for each in sorted(nominees, key=lambda n: n.size.matters - (n.guess.low or 0) + n.usual):
            each.size, value = max(each.size, least), each.guess.value - each.usual
            error = (each.guess.value - (each.guess.low or 0)) / 1.96
            is_wanted = (
                value + error >= each.size.matters and value - 1.5 * error >= each.size.sure / 2
            )
            if self._only:
                is_wanted = self._only in each.subject.casefold() and each.guess.value > 0
            if not is_wanted or (each.kind, each.subject) in met:
                continue
            twins = (f for f in (*self.confirmed, *self.open) if self._are_alike(f.nominee, each))
            if not self._only and (twin := next(twins, None)):
                twin.alike += [each.subject] * (each.subject not in twin.alike)
            elif len(met) < MOST_NOMINEES:
                met.add((each.kind, each.subject))
                self.open.append(Finding(each, Evidence(each.measure), 0.0))

    def _are_alike(self, a: Nominee, b: Nominee) -> bool:
        """One design in two suits has the same numbers, and the screening cannot tell the two apart."""
        first, second = (sorted(str(self.prober.job.rules[n]) for n in x.levers) for x in (a, b))
        overlap = min(a.guess.high or 0, b.guess.high or 0) > max(
            a.guess.low or 0, b.guess.low or 0
        )
        is_card = a.kind == b.kind and a.kind.endswith("powered") and len(first) > 1
        return is_card and first == second and overlap

    def withdraw(self, kind: Kind) -> None:
        for each in (self.open, self.cleared, self.confirmed):
            each[:] = [finding for finding in each if finding.nominee.kind != kind]

    def play(self, seconds: float) -> tuple[Trial, Games]:
        """Some games for the nominee whose verdict is nearest."""
        nearest = min(self.open or self.rough, key=_cost)
        trial = nearest.nominee.trial
        self.add(
            trial, games := self.prober.games(trial, seconds, max(200, nearest.evidence.count // 2))
        )
        return trial, games

    def add(self, trial: Trial, games: Games) -> None:
        """They count for every nominee that has this trial."""
        for each in [f for f in (*self.open, *self.confirmed) if f.nominee.trial is trial]:
            each.evidence.add(games.played)
            each.games += len(games.played)
            verdict = decide(each.evidence, each.nominee.size, each.nominee.usual)
            if verdict is not None and not each.seconds:
                self.open, each.seconds = [f for f in self.open if f is not each], self.prober.spent
                (self.confirmed if verdict else self.cleared).append(each)
        wanted = _unexplained(self.open, self.findings)
        self.cleared += [each for each in self.open if not any(each is f for f in wanted)]
        self.open = wanted


def _unexplained(found: Sequence[Finding], causes: Sequence[Finding]) -> list[Finding]:
    explained = {each for cause in causes for each in cause.nominee.explains}
    return [f for f in found if (f.nominee.kind, f.nominee.subject) not in explained]


def _cost(open: Finding) -> float:
    """About how many games a verdict needs, and more if it would hardly be a finding, or a lesser one."""
    nominee, count = open.nominee, open.evidence.count
    value = (count * open.evidence.value + 1000 * nominee.guess.value) / (
        count + 1000
    ) - nominee.usual
    needed = 3 / max(0.01, value - nominee.size.sure) ** 2
    games = (max(needed - count, 0) + count / 2) * (open.games + 1) / (count + 1)
    return games * (1 if value >= nominee.size.matters else 3) / max(0.4, min(nominee.weight, 1))
