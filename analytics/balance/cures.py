"""A change of one option or cell that makes a finding smaller, with what is left on fresh seeds."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from takeback.analytics.balance import factions, seats
from takeback.analytics.balance.games import Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import EDGE, WHOLE_GAME, Cure, Finding, Measure
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import shifted
from takeback.core.contract.options import changed, setting, values_of
from takeback.core.engine.bringing import seat_options
from takeback.events.errors import Refused

MOST_LEVERS = 6
STEPS = 3
"""Of the search along the best lever."""
OTHER_LENGTH = 0.15
"""A change of the games' length by this share is worth telling."""
SPOILED = 0.15
"""A change that leaves so many more of the games without a sole winner is no cure. A game that nobody
can win is fair to every seat."""


class _Lever:
    """An option as a number that can be turned. In a text such as `draw 2`, it is the first number."""

    def __init__(self, prober: Prober, option: str) -> None:
        self.option, self.now = option, prober.job.rules[option]
        self._rules = prober.job.typed_rules
        self.start = self.number_in(self.now)

    def number_in(self, value: Any) -> float:
        found = re.search(r"\d+", value) if isinstance(value, str) else None
        return int(found[0]) if found else 0 if isinstance(value, str) else float(value)

    def at(self, number: float) -> Any:
        """The value that is nearest to it, or None if that is no change or is not allowed."""
        option = setting(self._rules, self.option).option
        number = max(
            option.low if self.start < 0 or option.low > -1000 else 0, min(number, option.high)
        )
        value = (
            re.sub(r"\d+", str(round(number)), self.now, count=1)
            if isinstance(self.now, str)
            else round(number, 3)
            if type(self.now) is float
            else type(self.now)(round(number))
        )
        try:
            changed(self._rules, {self.option: value})
        except Refused:
            return None
        return None if value == self.now else value


def find_cure(
    prober: Prober, finding: Finding, plain: Trial, before: Sequence[Played], seconds: float
) -> Cure | None:
    nominee, flaw = finding.nominee, finding.flaw
    tried: dict[tuple[_Lever, Any], float] = {}

    def under(trial: Trial, lever: _Lever, value: Any, time: float) -> list[Played]:
        job = replace(trial.job, rules=prober.job.rules | {lever.option: value})
        games = prober.games(replace(trial, job=job), time, enough=4000).played
        # A change may even turn rivals into one side, which is another game.
        return [game for game in games if len(game.edges) == (len(prober.sides) or 1)]

    def attempt(lever: _Lever, value: Any, time: float) -> None:
        evidence = Evidence(nominee.measure, games := under(nominee.trial, lever, value, time))
        is_sound = evidence.count and not spoils(games)
        tried[lever, value] = evidence.value - nominee.usual if is_sound else flaw

    def spoils(games: Sequence[Played]) -> bool:
        old, new = (Evidence(_is_undecided, each) for each in (before, games))
        return bool(prober.sides) and new.value - new.error - old.value > SPOILED

    bold = list(_bold_steps(prober, nominee.levers))
    if not bold:
        return None
    for lever, value in bold:
        attempt(lever, value, 0.35 * seconds / len(bold))
    # A lever's usual value or a price is preferred, unless another does much more.
    lever, value = min(bold, key=lambda step: tried[step] - flaw / 4 * (step[0] is bold[0][0]))
    if tried[lever, value] > 0.8 * flaw:
        return None
    for _ in range(STEPS):
        if abs(left := tried[lever, value]) < nominee.size.sure or left >= flaw:
            break
        further = min(2.5, flaw / (flaw - left))
        nearer = lever.at(lever.start + further * (lever.number_in(value) - lever.start))
        if nearer is None or (lever, nearer) in tried:
            break
        attempt(lever, nearer, 0.25 * seconds / STEPS)
        value = min(value, nearer, key=lambda each: abs(tried[lever, each]))
    games = under(nominee.trial, lever, value, 0.25 * seconds)
    remaining = shifted(Evidence(nominee.measure, games).estimate(), -nominee.usual)
    if not remaining.count or (remaining.high or 0) >= flaw or abs(remaining.value) > 0.8 * flaw:
        return None
    after = games if nominee.trial is plain else under(plain, lever, value, 0.15 * seconds)
    if spoils(after) or (nominee.kind == "underpowered" and _is_harder(prober, before, after)):
        return None
    overshot = remaining.value < -max(EDGE.matters, nominee.size.matters)
    is_gone = (remaining.high or 0) < nominee.size.matters and not overshot
    moves = [
        said for about, said in other_changes(prober, before, after) if about != nominee.subject
    ]
    return Cure(lever.option, lever.now, value, is_gone, remaining, moves)


def _is_harder(prober: Prober, before: Sequence[Played], after: Sequence[Played]) -> bool:
    """Where all play together, a weak move costs less in a game that goes badly anyway."""
    old, new = (Evidence(lambda g: (g.edges[0] / prober.unit, 1), each) for each in (before, after))
    return not prober.sides and old.value - new.value - new.error > EDGE.matters


def _is_undecided(game: Played) -> tuple[float, float]:
    return game.winners != 1, 1


def _bold_steps(prober: Prober, named: Sequence[str]) -> Iterator[tuple[_Lever, Any]]:
    """What is not at its default is the first suspect. Any other lever is turned both ways by half."""
    rules, usual = prober.job.rules, values_of(prober.game.preset())
    brought = {
        name for names in seat_options(prober.game, prober.players).values() for name in names
    }
    own = [
        n for n, found in prober.game.options.items() if found.type is not str and n not in brought
    ]
    cells = prober.cells_of(*prober.cells)
    set_aside = [
        name for name in named or (*own, *cells) if usual.get(name, rules[name]) != rules[name]
    ]
    for name in set_aside[:MOST_LEVERS]:
        yield _Lever(prober, name), usual[name]
    for name in [] if set_aside else (named or own)[:MOST_LEVERS]:
        lever = _Lever(prober, name)
        step = max(2 if type(lever.now) is not float else 0.1, abs(lever.start) / 2)
        if lever.start or not named:  # A blank cell is one that this card does not use.
            values = (lever.at(lever.start + sign * step) for sign in (1, -1))
            yield from ((lever, value) for value in values if value is not None)


def other_changes(
    prober: Prober, before: Sequence[Played], after: Sequence[Played]
) -> Iterator[tuple[str, str]]:
    """The figures that have surely moved by enough to matter: what each is about, and a sentence."""

    def both(measure: Measure) -> tuple[float, float] | None:
        old, new = (Evidence(measure, games) for games in (before, after))
        is_sure = abs(old.value - new.value) > 2.5 * (old.error**2 + new.error**2) ** 0.5
        return (old.value, new.value) if is_sure else None

    unit, pair = prober.game.round_name.lower(), both(lambda game: (game.rounds, 1))
    if pair and abs(pair[1] - pair[0]) >= OTHER_LENGTH * pair[0]:
        yield "", f"a game then lasts {pair[1]:.0f} {unit}s instead of {pair[0]:.0f}"
    if not prober.sides:
        return
    shares: dict[str, tuple[str, Measure, float]] = {}
    for n, side in enumerate(prober.sides[: 1 if len(prober.sides) == 2 else None]):
        said = f"seat {side[0]} takes {{}} of the wins"
        shares[f"seat-{side[0]}"] = said, seats.edge_of(n), prober.fair
    for name in factions.names_in(before):
        shares[name] = f"{name} takes {{}} of the wins", factions.edge_of(name), prober.fair
    shares[WHOLE_GAME] = "{} of the games have no sole winner", _is_undecided, 0
    for about, (said, measure, base) in shares.items():
        if (pair := both(measure)) and abs(pair[0] - pair[1]) >= EDGE.matters:
            old, new = (f"{base + each:.0%}" for each in pair)
            yield about, f"{said.replace('{}', new)} instead of {old}"
