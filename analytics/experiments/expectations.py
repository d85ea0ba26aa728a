"""An expectation file, read and checked. `docs/lab.md` describes its keys."""

import operator
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from takeback.analytics.simulation.jobs import MAX_GAMES, Job
from takeback.analytics.simulation.metrics import Metric
from takeback.core.bots.habits import split_bots
from takeback.core.contract.options import read_number, read_truth
from takeback.core.engine.luck import MAX_SEED
from takeback.core.loading import library
from takeback.core.loading.rule_sets import read_spec, with_values
from takeback.core.text.spelling import find, match, normalised
from takeback.core.text.tomlfile import read_toml, spelled, table
from takeback.core.versions import lookup
from takeback.events import inputs
from takeback.events.errors import Refused
from takeback.events.textfile import typed_path

MAX_EXPECTATIONS = 200
BOUNDS: Mapping[str, Callable[[float, float], bool]] = {
    "at_least": operator.ge,
    "above": operator.gt,
    "at_most": operator.le,
    "below": operator.lt,
}
_SETTING = ("game", "rules", "players", "bots", "rotate", "seed", "max_rounds")
_FIGURE = ("measure", "sql")
_SHARED = (*_SETTING, "games")
_OWN = ("name", "note", "statistic", "versus", *_FIGURE, *BOUNDS)


class Quantity(Struct, frozen=True):
    """A number for each game of a job: a metric, or a query's `value`. With no job, the query
    is put to the data folder's own sessions."""

    job: Job | None
    measure: str
    sql: str

    @property
    def metric(self) -> Metric:
        """What the measure spells, as far as that is known without a game."""
        return Metric.parse(normalised(self.measure))


class Expectation(Struct, frozen=True):
    name: str
    note: str
    games: int
    quantity: Quantity
    versus: Quantity | None
    median: bool
    bounds: dict[str, float]
    percent: bool


def claims_file(typed: str) -> Path:
    """A file; or for a game's id, the claims that ship with it."""
    if not Path(typed[:200]).is_file() and find(typed, library.catalogue()):
        return library.load(typed).home / "claims.toml"
    return typed_path(typed)


def read_expectations(path: Path, games: int | None = None) -> list[Expectation]:
    content = read_toml(path)
    where = str(path)
    try:
        shared = spelled(content.items(), (*_SHARED, "expect"), "key")
        listed = shared.pop("expect", [])
        listed = [listed] if isinstance(listed, dict) else listed
        if not isinstance(listed, list) or not 0 < len(listed) <= MAX_EXPECTATIONS:
            raise Refused(f"it needs from 1 to {MAX_EXPECTATIONS} tables headed [[expect]].")
        found = []
        for number, each in enumerate(listed, 1):
            where = f"{path}, expectation {number}"
            own = spelled(table(each, "expect").items(), (*_SHARED, *_OWN), "key")
            found.append(_read({**shared, **own}, path.parent, games))
        return found
    except Refused as error:
        raise Refused(f"{where}: {error}") from None


def _read(keys: dict[str, Any], here: Path, asked: int | None) -> Expectation:
    games = _whole(keys, "games", 0, MAX_GAMES, 1000)
    games = (asked or games) if games else 0
    quantity, versus = _quantity(keys, here, games), None
    if "versus" in keys:
        given = keys["versus"]
        given = {"rules": given} if isinstance(given, str) else table(given, "versus")
        other = spelled(given.items(), (*_SETTING[1:], *_FIGURE), "key of versus")
        kept = {k: v for k, v in keys.items() if k not in _FIGURE or not other.keys() & {*_FIGURE}}
        versus = _quantity(kept | other, here, games)
    texts = {key: str(keys[key]).strip() for key in BOUNDS if key in keys}
    bounds = {
        key: read_number(text.rstrip("% "), key) / (100 if text.endswith("%") else 1)
        for key, text in texts.items()
    }
    if not bounds:
        raise Refused(f"it needs a bound: {', '.join(BOUNDS)}.")
    if quantity.metric.is_rate and any(abs(bound) > 1 for bound in bounds.values()):
        raise Refused(f'{quantity.measure} is a rate: give its bound as 0.55 or as "55%".')
    lower = max((v for k, v in bounds.items() if k in ("at_least", "above")), default=None)
    if lower is not None and any(v < lower for k, v in bounds.items() if k in ("at_most", "below")):
        raise Refused("its upper bound lies below its lower one.")
    median = match(str(keys.get("statistic", "mean")), ("mean", "median"), "statistic") == "median"
    if median and versus:
        raise Refused("a comparison is of means, so it takes no median.")
    name = str(keys.get("name") or quantity.measure or "a query")
    percent = any(text.endswith("%") for text in texts.values())
    return Expectation(
        name, str(keys.get("note", "")), games, quantity, versus, median, bounds, percent
    )


def _quantity(keys: Mapping[str, Any], here: Path, games: int) -> Quantity:
    if ("measure" in keys) == ("sql" in keys):
        raise Refused("it needs either a measure or an sql query.")
    measure, sql = str(keys.get("measure", "")), str(keys.get("sql", ""))
    if sql and not (games and "game" in keys):
        return Quantity(None, "", sql)
    if not games or "game" not in keys:
        raise Refused("a measure needs a game, and at least 1 for games.")
    reference = str(keys["game"])
    if not find(reference, library.catalogue()):
        beside = here / typed_path(reference)
        is_there = typed_path(lookup.split_version(str(beside))[0]).exists()
        was_there = os.path.realpath(beside) in inputs.current().pinned_games
        reference = os.path.realpath(beside) if is_there or was_there else reference
    game = lookup.load_given(reference)
    spec = keys.get("rules", "")
    if isinstance(spec, dict):
        presets = [str(value) for key, value in spec.items() if normalised(key) == "preset"]
        pairs = [pair for pair in spec.items() if normalised(pair[0]) != "preset"]
        rules = with_values(game, game.preset(*presets[:1]), pairs, here)
    else:
        rules = read_spec(game, str(spec), here=here)
    bots = keys.get("bots", [])
    job = Job.of(
        game,
        rules,
        _whole(keys, "players", 1, 100, 0) or None,
        list(map(str, bots)) if isinstance(bots, list) else split_bots(game, str(bots)),
        _whole(keys, "seed", 0, MAX_SEED, 0),
        _whole(keys, "max_rounds", 1, 1_000_000, 0),
        read_truth(keys.get("rotate", True), "rotate"),
    )
    return Quantity(job, measure, sql)


def _whole(keys: Mapping[str, Any], name: str, low: int, high: int, default: int) -> int:
    if name not in keys:
        return default
    text = str(keys[name]).strip().removesuffix(".0")
    if not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
        raise Refused(f"{name} takes a whole number from {low} to {high:,}, not '{text[:40]}'.")
    return int(text)
