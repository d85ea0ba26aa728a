"""The smallest change of one option or cell that cures a finding, confirmed on fresh seeds."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from takeback.analytics.balance.findings import Cure, Remedy
from takeback.analytics.balance.games import Games, Played
from takeback.analytics.balance.prober import Prober
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.contract.options import changed, setting, values_of
from takeback.events.errors import Refused

MOST_OPTIONS = 16
STEPS = 4
"""Of the search along one option."""
OTHER_LENGTH = 1.25
"""A usual game that is this many times as long, or as short, is worth a warning."""


def find_cure(
    prober: Prober, remedy: Remedy, judge: str, before: Games, seconds: float
) -> Cure | None:
    """A flaw may fade only because the game is cut short, so the cure says what it does to that."""
    cure = _best_change(prober, remedy, 0.95 * seconds)
    if cure is None:
        return None
    job = prober.seated(judge, rules={**prober.job.rules, cure.option: cure.after})
    after = prober.games(job, 0.05 * seconds, enough=400)
    return replace(cure, lengths=changed_lengths(before.played, after.played))


def changed_lengths(before: Sequence[Played], after: Sequence[Played]) -> tuple[int, int] | None:
    """The two medians, if they are far apart and it is not by chance."""
    if not before or not after:
        return None
    old, new = (stats.median([game.rounds for game in games]) for games in (before, after))
    if new.low is None or new.holds(old.value) or old.holds(new.value):
        return None
    is_far = max(old.value, new.value) >= OTHER_LENGTH * min(old.value, new.value)
    return (round(old.value), round(new.value)) if is_far else None


def _best_change(prober: Prober, remedy: Remedy, seconds: float) -> Cure | None:
    """The option for which there is a guess is tried first; and if that fails, the others."""
    usual, now = values_of(prober.game.preset()), prober.job.rules
    set_aside = [
        name
        for name in remedy.options
        if usual.get(name, now[name]) != now[name] and now[name] != ""
    ]
    if remedy.guess is None and len(set_aside) == 1 < len(remedy.options):
        # The one option that is not at its default is the first suspect.
        others = [name for name in remedy.options if name not in set_aside]
        remedy = replace(remedy, options=[*set_aside, *others], guess=usual[set_aside[0]])
    if remedy.guess is None:
        return _search(prober, remedy, seconds)
    first = _search(prober, replace(remedy, options=remedy.options[:1]), 0.8 * seconds)
    if (first and first.confirmed) or len(remedy.options) == 1:
        return first
    second = _search(prober, replace(remedy, options=remedy.options[1:], guess=None), 0.2 * seconds)
    return second if second and (second.confirmed or not first) else first


def _search(prober: Prober, remedy: Remedy, seconds: float) -> Cure | None:
    dials = [
        (option, values)
        for option in remedy.options[:MOST_OPTIONS]
        for values in _ways(prober, option)
    ]
    if not dials:
        return None
    rules, tried = prober.job.rules, dict[tuple[str, Any], Estimate]()

    def excess(option: str, value: Any, time: float) -> float | None:
        if (found := remedy.excess({**rules, option: value}, time)) is not None:
            tried[option, value] = found
        return found.value if found else None

    guessed = [dial for dial in dials if remedy.guess in dial[1] and dial[0] == remedy.options[0]]
    if guessed:
        (option, values), at, share = guessed[0], guessed[0][1].index(remedy.guess), 0.6
    else:
        # One bold step with each option shows which of them matters, and in which direction.
        steps = [_bold(values, rules[option]) for option, values in dials]
        seen = [
            excess(option, values[at], 0.35 * seconds / len(dials))
            for (option, values), at in zip(dials, steps, strict=True)
        ]
        best = min(
            range(len(dials)), key=lambda n: remedy.size if (found := seen[n]) is None else found
        )
        (option, values), at, share = dials[best], steps[best], 0.35
        if (found := seen[best]) is None or found > 0.85 * remedy.size:
            return None

    # Then a bisection, for the nearest value that is enough.
    low, high = -1, len(values)
    for _ in range(STEPS):
        found = excess(option, values[at], share * seconds / STEPS)
        is_short = found is not None and found > _allowance(remedy, tried[option, values[at]], 0.5)
        low, high = (at, high) if is_short else (low, at)
        if high - low <= 1:
            break
        at = (
            (low + high) // 2
            if high < len(values)
            else min(high - 1, at + 1 if guessed else 2 * at + 1)
        )
        at = high - 1 if guessed and low < 0 else at
    near = [(value, e) for (name, value), e in tried.items() if name == option and value in values]
    if not near:
        return None
    cured = [value for value, e in near if _is_cured(remedy, e, 0.5)]
    value = (
        min(cured, key=values.index) if cured else min(near, key=lambda each: abs(each[1].value))[0]
    )
    check = remedy.excess({**rules, option: value}, (0.4 if guessed else 0.3) * seconds)
    if (
        check is None
        or check.high is None
        or check.high >= remedy.size
        or abs(check.value) > 0.7 * remedy.size
    ):
        return None
    return Cure(option, rules[option], value, _is_cured(remedy, check, 1), check)


def _is_cured(remedy: Remedy, excess: Estimate, strictness: float) -> bool:
    left = abs(excess.value) if remedy.two_sided else excess.value
    return left <= _allowance(remedy, excess, strictness)


def _allowance(remedy: Remedy, excess: Estimate, strictness: float) -> float:
    """What is left of a large flaw also counts as nothing if it cannot be told from nothing, and
    is surely under half of the flaw."""
    reach = 0.0 if excess.high is None else excess.high - excess.value
    return strictness * max(remedy.tolerance, min(reach, remedy.size / 2 - reach))


def _bold(values: Sequence[Any], now: Any) -> int:
    """The place of a value that differs by about a half."""
    if type(now) not in (int, float):
        return 0
    return min(
        range(len(values)),
        key=lambda at: abs(
            abs(values[at] - now)
            - max(2, abs(now) / 2) * (1 if type(now) is int or abs(now) > 2 else 0.2)
        ),
    )


def _ways(prober: Prober, option: str) -> Iterator[list[Any]]:
    """The option's other values, in each direction, the nearest first."""
    rules = prober.job.typed_rules
    found, now = setting(rules, option), prober.job.rules[option]
    ways: list[list[Any]] = [[choice] for choice in found.choices if choice != now]
    if found.type is bool:
        ways = [[not now]]
    elif type(now) in (int, float):
        step = max(1, round(abs(now) / 20)) if found.type is int else abs(now) / 10 or 0.1
        least = found.option.low if now < 0 or found.option.low > -1000 else 0
        ways = [
            [
                v
                for n in range(1, 21)
                if least <= (v := round(now + sign * n * step, 6)) <= found.option.high
            ]
            for sign in (-1, 1)
        ]
    for way in ways:
        if allowed := [value for value in way if _is_allowed(rules, option, value)]:
            yield allowed


def _is_allowed(rules: Any, option: str, value: object) -> bool:
    try:
        changed(rules, {option: value})
    except Refused:
        return False
    return True
