"""What people type to choose rules: presets, rule files and `key=value`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.options import (
    SHEET_SUFFIXES,
    Rules,
    changed,
    differences,
    setting,
    sheets_of,
    show,
    values_of,
)
from takeback.core.contract.rule_changes import rule_changes
from takeback.core.loading.tomlfile import read_toml, spelled, table
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import find, normalised
from takeback.events.errors import Refused, shorten
from takeback.events.textfile import read_text, typed_path


def choose_rules(
    game: Game,
    preset: str | None = None,
    file: Path | None = None,
    sets: Iterable[str] = (),
    base: Rules | None = None,
) -> Rules:
    """The preset (else `base`), then the rule file, then each `key=value`."""
    rules = game.preset(preset) if preset or base is None else base
    if file:
        rules = with_file(game, rules, file)
    return with_values(game, rules, map(split_pair, sets), Path())


def read_spec(
    game: Game, spec: str, base: Rules | None = None, sets: Iterable[str] = (), here: Path = Path()
) -> Rules:
    """A preset, a rule file, a sheet or `key=value,…`; or one of the first followed by the last.

    A preset takes the place of `base`. `sets` come after it or the file, and before the pairs.
    """
    rules = game.preset() if base is None else base
    pieces = [spec] if _is_file(here / spec) else [p.strip() for p in spec.split(",") if p.strip()]
    if pieces and ("=" not in pieces[0] or _is_file(here / pieces[0])):
        first = pieces.pop(0)
        is_file = _is_file(here / first) or first.lower().endswith(".toml")
        if first.lower().endswith(SHEET_SUFFIXES) and sheets_of(rules):
            rules = with_values(game, rules, [(next(iter(sheets_of(rules))), first)], here)
        elif find(first, game.presets) or not is_file:
            rules = game.preset(
                find(first, game.presets) if normalised(first) == "default" else first
            )
        else:
            rules = with_file(game, rules, here / first)
    rules = with_values(game, rules, map(split_pair, sets), Path())
    return with_values(game, rules, map(split_pair, pieces), here)


def split_pair(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    if not equals:
        raise Refused(f"'{shorten(pair)}' should be key=value, with an equals sign.")
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return key.strip(), value[1:-1] if is_quoted else value


def with_values(game: Game, rules: Rules, pairs: Iterable[tuple[str, Any]], here: Path) -> Rules:
    """Set options as typed. One that holds a file's text takes a path from `here`, or the text."""
    sheets, given = sheets_of(rules), list(pairs)
    cells = [(key, value) for key, value in given if sheets and "." in key]
    values = spelled((pair for pair in given if pair not in cells), game.options, "option")
    for name, value in list(values.items()):
        if game.options[name].option.file and isinstance(value, str) and "\n" not in value:
            path = here / typed_path(value)
            if name in sheets:
                values |= sheets[name].from_file(path)
                continue
            text = read_text(path)
            try:
                values[name] = game.options[name].read(text)
            except Refused as error:
                raise Refused(f"{path}: {error}") from None
    rules = changed(rules, values)
    named = [(setting(rules, key).name, value) for key, value in cells]
    return changed(rules, spelled(named, dict(named), "cell")) if cells else rules


def with_file(game: Game, rules: Rules, path: Path) -> Rules:
    """Apply a rule file: options, bare or under `[rules]`, and perhaps `game` and `preset`."""
    content = read_toml(path)
    pairs: list[tuple[str, Any]] = []
    try:
        for key, value in content.items():
            special = None if find(key, game.options) else normalised(key)
            if special == "rules":
                pairs += table(value, key).items()
            elif special == "preset":
                rules = game.preset(str(value))
            elif special != "game":
                pairs.append((key, value))
            elif normalised(str(value)) != game.id:
                raise Refused(f"these are rules for '{shorten(str(value))}', not for {game.id}.")
        return with_values(game, rules, _dotted(pairs) if sheets_of(rules) else pairs, path.parent)
    except Refused as error:
        raise Refused(f"{path}: {error}") from None


def _dotted(pairs: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """TOML reads `cards.Thug.cost = 7` as tables within tables."""
    for key, value in pairs:
        if isinstance(value, dict):
            yield from _dotted((f"{key}.{inner}", each) for inner, each in value.items())
        else:
            yield key, value


def rule_file(game: Game, rules: Rules) -> bytes:
    """A rule file that gives exactly these rules."""
    import tomli_w

    content = {"game": game.id, **differences(values_of(game.preset()), values_of(rules))}
    return tomli_w.dumps(content, multiline_strings=True).encode()


def name_rules(game: Game, values: Mapping[str, Any]) -> str:
    """A rule set as its nearest preset and what differs from that: a SPEC that gives it."""
    presets = {name: game.preset(name) for name in game.presets} or {"default": game.preset()}
    gaps = {name: differences(values_of(rules), values) for name, rules in presets.items()}
    nearest = min(gaps, key=lambda name: len(gaps[name]))
    pairs = [f"{key}={show(value)}" for key, value in gaps[nearest].items()]
    sheets = sheets_of(presets[nearest])
    if sheets and (len(pairs) > 4 or sheets.keys() & gaps[nearest].keys()):
        changes = rule_changes(values_of(presets[nearest]), values)
        pairs = (
            [change.said for change in changes]
            if len(changes) <= 2
            else [plural(len(changes), "change")]
        )
    return ",".join(pairs if pairs and nearest == "default" else [nearest, *pairs])


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False
