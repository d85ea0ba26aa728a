"""TOML as people type it: in any encoding, and with `yes` or `repair wood` left unquoted."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from takeback.core.text.spelling import match, normalised
from takeback.events.errors import Refused, shorten
from takeback.events.inputs import read_text

MAX_LINE = 10_000
MAX_DOTS = 32
"""In one key. The reader's work grows with the square of a key's depth."""
MAX_REPAIRS = 200

_NOT_KEYS = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"|#[^\n]*|' r"'''.*?(?:'''|\Z)|'[^'\n]*+'",
    re.S,
)
"""Texts and comments, whose dots say nothing of a key's depth."""
_BARE = re.compile(r"""\s*([\w -]+?)\s*=\s*("[^"]*"|'[^']*'|[^"'#\[\]{}\\]*?)\s*(#.*)?""")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise Refused(f"{path}, line {number}: longer than {MAX_LINE:,} characters.")
    bare = _NOT_KEYS.sub(lambda found: "s" + "\n" * found[0].count("\n"), text)
    for number, line in enumerate(bare.split("\n"), 1):
        if re.match(rf"""\s*\[*([\w\s"'-]+\.){{{MAX_DOTS}}}""", line):
            raise Refused(f"{path}, line {number}: nested more than {MAX_DOTS} deep.")
    # Each repair means reading the whole again, so a huge file gets fewer of them.
    repairs = min(MAX_REPAIRS, 2_000_000 // (1 + sum(map(len, lines)) + len(lines)))
    while True:
        try:
            return tomllib.loads("\n".join(lines) + "\n")
        except RecursionError:
            raise Refused(f"{path}: nested too deeply.") from None
        except ValueError as error:
            where = re.search(r" \(at line (\d+), column \d+\)", str(error))
            if where is None:
                raise Refused(f"{path}: not TOML: {shorten(str(error), 200)}.") from None
            index = int(where[1]) - 1
            quoted = _quoted(lines[index])
            repairs -= 1
            if quoted is None or repairs < 0 or "overwrite" in str(error):
                why = str(error).replace(where[0], "")
                why = "it is given twice" if "overwrite" in why else shorten(why, 200)
                said = shorten(lines[index].strip())
                raise Refused(f"{path}, line {index + 1}: cannot read '{said}': {why}.") from None
            lines[index] = quoted


def _quoted(line: str) -> str | None:
    bare = _BARE.fullmatch(line) if len(line) < 300 else None
    if bare is None or not bare[2]:
        return None
    value = bare[2] if bare[2][0] in "\"'" else f'"{bare[2]}"'
    return f'"{bare[1]}" = {value}'


def spelled(pairs: Iterable[tuple[str, Any]], known: Iterable[str], what: str) -> dict[str, Any]:
    """`pairs` under the names that their keys spell. Giving one name twice is ambiguous."""
    known = list(known)
    found: dict[str, Any] = {}
    for key, value in pairs:
        name = match(key, known, what)
        if name in found and normalised(str(found[name])) != normalised(str(value)):
            raise Refused(f"{name} is given twice, with different values.")
        found[name] = value
    return found


def table(value: object, name: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise Refused(f"{name} must be a table of keys and values.")
    return value
