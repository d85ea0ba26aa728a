"""What people type to choose rules: presets, rule files and `key=value`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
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
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import find, normalised
from takeback.core.text.tomlfile import read_toml, spelled, table
from takeback.events.errors import Refused, shorten
from takeback.events.inputs import is_input, read_text
from takeback.events.textfile import typed_path

_BLANK = ", \t\r\n"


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
    return _with_pairs(game, rules, sets, Path())


def read_spec(
    game: Game, spec: str, base: Rules | None = None, sets: Iterable[str] = (), here: Path = Path()
) -> Rules:
    """A preset, a rule file, a sheet or `key=value,…`; or one of the first followed by the last.

    A preset takes the place of `base`. `sets` come after it or the file, and before the pairs.
    """
    rules = game.preset() if base is None else base
    first, rest = _split_start(game, spec.strip(_BLANK), here)
    if first:
        is_file = is_input(here / first) or first.lower().endswith(".toml")
        if first.lower().endswith(SHEET_SUFFIXES) and sheets_of(rules):
            rules = with_values(game, rules, [(next(iter(sheets_of(rules))), first)], here)
        elif find(first, game.presets) or not is_file:
            rules = game.preset(
                find(first, game.presets) if normalised(first) == "default" else first
            )
        else:
            rules = with_file(game, rules, here / first)
    rules = _with_pairs(game, rules, sets, Path())
    return _with_pairs(game, rules, _split_pairs(game, rest), here)


def _split_start(game: Game, spec: str, here: Path) -> tuple[str, str]:
    """The preset or file that a SPEC starts with, if any, and the pairs that follow."""
    for end in reversed([found.start() for found in re.finditer(r",|\Z", spec)]):
        if is_input(here / spec[:end].strip()):
            return spec[:end].strip(), spec[end + 1 :]
    first, _, rest = (part.strip() for part in spec.partition(","))
    is_pair = "=" in first or (
        _starts_a_pair(game, spec) and not first.lower().endswith((".toml", *SHEET_SUFFIXES))
    )
    return ("", spec) if is_pair else (first, rest)


def _split_pairs(game: Game, text: str) -> list[str]:
    """A card's name and a value may hold commas, so only a comma before an option parts pairs."""
    pairs, start = [], 0
    for comma in re.finditer(",", text):
        if "=" in text[start : comma.start()] and _starts_a_pair(game, text[comma.end() :]):
            pairs.append(text[start : comma.start()])
            start = comma.end()
    return [pair for each in (*pairs, text[start:]) if (pair := each.strip(_BLANK))]


def _starts_a_pair(game: Game, text: str) -> bool:
    """A misspelled option counts too, so that it is refused and not taken for part of a value."""
    found = re.match(r"([^,.=]+)(\..+)?=", text)
    if not found:
        return False
    names = [normalised(n) for n, option in game.options.items() if option.is_sheet or not found[2]]
    return bool(get_close_matches(normalised(found[1]), names, 1, 0.8))


def split_name(rules: Rules, text: str) -> tuple[str, str | None]:
    """An option's name, and what follows its `=`, if it has one. A card's name may hold `=` too."""
    first, equals, value = text.partition("=")
    splits = [(first.strip(), value if equals else None)]
    if "." in first:
        splits = [
            (text[: found.start()].strip(), text[found.end() :] if found[0] else None)
            for found in re.finditer(r"=|\Z", text)
        ]
        for name, rest in splits:
            with suppress(Refused):
                setting(rules, name)
                return name, rest
    # For the clearest refusal, take what looks most like a sheet, a card and a column.
    likely = (each for each in splits[-2::-1] if re.fullmatch(r".+\..+\.[^.=]+", each[0]))
    return next(likely, splits[0])


def _split_pair(rules: Rules, pair: str) -> tuple[str, str]:
    key, value = split_name(rules, pair)
    if value is None:
        raise Refused(f"'{shorten(pair)}' should be key=value, with an equals sign.")
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return key, value[1:-1] if is_quoted else value


def _with_pairs(game: Game, rules: Rules, pairs: Iterable[str], here: Path) -> Rules:
    """Cells come last, since another pair may bring the sheet that has their card."""
    given = list(pairs)
    cells = [pair for pair in given if "." in pair.partition("=")[0]]
    for group in ([pair for pair in given if pair not in cells], cells):
        rules = with_values(game, rules, [_split_pair(rules, pair) for pair in group], here)
    return rules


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
            elif normalised(str(value)) not in (game.id, game.identity):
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
