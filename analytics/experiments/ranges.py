"""An option's values to try, as typed: `repair_wood=0..3`, `target=50..150:25`, `a,b` or bare."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from takeback.analytics.simulation.jobs import Job
from takeback.core.contract.game import Game
from takeback.core.contract.options import Option, Rules, Setting, Value, read_number, setting
from takeback.core.loading.rule_sets import split_name, with_values
from takeback.events.errors import Refused

PLAYERS = "players"
MAX_POINTS = 400
"""For a sweep in all, and for one option of a tuning."""


def read_ranges(
    job: Job, typed: Sequence[str], with_players: bool = False
) -> dict[str, list[Value]]:
    found: dict[str, list[Value]] = {}
    for text in typed:
        name, values = _read_range(job.load(), job.typed_rules, text, with_players)
        if name in found:
            raise Refused(f"{name} is varied twice.")
        found[name] = values
    if not found:
        raise Refused("Name an option to vary, as in --vary OPTION=1..5.")
    return found


def _read_range(game: Game, rules: Rules, text: str, with_players: bool) -> tuple[str, list[Value]]:
    key, rest = split_name(rules, text)
    if with_players and key.strip().casefold() == PLAYERS and PLAYERS not in game.options:
        found = Setting(PLAYERS, int, 2, (), Option("", min(game.players), max(game.players)))
        rest = rest or ",".join(map(str, game.players))
    else:
        found = setting(rules, key)
    values = rest or ""
    if found.is_sheet:
        raise Refused(
            f"Vary one cell, as in {found.name}.CARD.COLUMN=1..5. To try another sheet, use compare."
        )
    span = re.fullmatch(r"\s*(\S+?)\s*(?:\.\.|:| to )\s*([^\s:]+)\s*(?::\s*(\S+))?\s*", values)
    listed = csv.reader(values.splitlines(), skipinitialspace=True)  # Quotes keep a value's commas.
    raws: Sequence[object] = [piece for line in listed for piece in line if piece.strip()]
    if found.type in (int, float) and (span or not raws):
        ends = span.groups()[:2] if span else (found.option.low, found.option.high)
        low, high = (float(found.read(end)) for end in ends)
        step = 1 if found.type is int else (high - low) / 10 or 1
        step = read_number(span[3], "a step") if span and span[3] else step
        if step <= 0 or high < low:
            raise Refused(f"The range of {found.name} must rise, by a step above 0.")
        points = (high - low) / step + 1 + 1e-9
        if points > MAX_POINTS + 1:
            raise Refused(
                f"That is {points:,.0f} values of {found.name}; the limit is {MAX_POINTS}. "
                "Give a step, as in 0..100:10."
            )
        raws = [round(low + n * step, 10) for n in range(int(points))]
    elif not raws:
        raws = found.choices or ([False, True] if found.type is bool else [])
    if not 0 < len(raws) <= MAX_POINTS:
        raise Refused(f"Give {found.name} from 1 to {MAX_POINTS} values, as in {found.name}=a,b.")
    if found.option.file:
        base = game.preset()
        raws = [
            getattr(with_values(game, base, [(found.name, r)], Path()), found.name) for r in raws
        ]
    return found.name, list(dict.fromkeys(map(found.read, raws)))
