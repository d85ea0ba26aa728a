"""What changed from one version to another, in a designer's words."""

import difflib
import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from takeback.core.contract.options import show
from takeback.core.contract.rule_changes import sheet_rows
from takeback.core.contract.source_files import GameFiles, is_looks
from takeback.core.text.grammar import join_with_and, words
from takeback.core.versions.records import Facts
from takeback.events.textfile import decoded

MOST_SAID = 4


def changes(old: Facts, new: Facts) -> list[str]:
    """Whole sentences: the cards first, then the options, then the code."""
    said = value_changes(old.values, new.values) + code_changes(old, new)
    return said or ["Only comments or layout in the code have changed."]


def in_brief(sentences: list[str]) -> str:
    more = len(sentences) - MOST_SAID
    return " ".join(
        sentences if more < 2 else [*sentences[:MOST_SAID], f"{more} more things have changed."]
    )


def value_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    if old == new:
        return []
    sheets = dict.fromkeys(name.partition(".")[0] for name in (*new, *old) if "." in name)
    said = [s for sheet in sheets for s in _cards(sheet_rows(old, sheet), sheet_rows(new, sheet))]
    for name in (name for name in {**new, **old} if name.partition(".")[0] not in sheets):
        if name not in new:
            said.append(f"The option {name} is gone.")
        elif name not in old:
            said.append(f"The option {name} is new, and is {_shown(new[name])}.")
        elif "\n" in f"{old[name]}{new[name]}" and old[name] != new[name]:
            said.append(f"The {words(name)} has changed.")
        elif old[name] != new[name]:
            said.append(f"The option {name} is {_shown(new[name])}, not {_shown(old[name])}.")
    return said


def code_changes(old: Facts, new: Facts) -> list[str]:
    """An option's own line is left out where `value_changes` speaks of that option."""
    options = {n for n in {**old.values, **new.values} if old.values.get(n) != new.values.get(n)}
    groups: dict[tuple[str, str], list[str]] = {}
    gone = {digest: key for key, digest in old.outline.items() if key not in new.outline}
    renamed = {
        gone[digest]: key
        for key, digest in new.outline.items()
        if digest in gone and key not in old.outline and key.startswith(("method", "function"))
    }
    for key in {**new.outline, **old.outline}:
        if key in renamed or key in renamed.values():
            continue
        kind, _, name = key.partition(" ")
        owner, _, short = name.rpartition(".")
        was, now = old.outline.get(key), new.outline.get(key)
        with_its_class = (f"class {owner}" in old.outline) != (f"class {owner}" in new.outline)
        if was != now and not with_its_class and not (kind == "value" and short in options):
            how = "changed" if was and now else "new" if now else "gone"
            groups.setdefault((kind, how), []).append(name if kind == "file" else short)
    pairs = ((was.split()[0], _short(was), _short(now)) for was, now in renamed.items())
    said = [f"The {kind} {was} is now called {now}." for kind, was, now in pairs if was != now]
    return said + [_about(kind, how, names) for (kind, how), names in groups.items()]


def _short(key: str) -> str:
    return key.partition(" ")[2].rpartition(".")[2]


def _about(kind: str, how: str, names: list[str]) -> str:
    if kind in ("text", "other"):
        return f"{'The description' if kind == 'text' else 'Other code'} has changed."
    many = len(names) > 1
    verbs = ("has changed", "have changed") if how == "changed" else (f"is {how}", f"are {how}")
    listed = join_with_and(names)
    if kind == "value":
        return f"In the code, {listed} {verbs[many]}."
    return f"The {kind}{('es' if kind == 'class' else 's') * many} {listed} {verbs[many]}."


def _cards(old: dict[str, dict[str, Any]], new: dict[str, dict[str, Any]]) -> Iterator[str]:
    before, after = ({column for row in rows.values() for column in row} for rows in (old, new))
    shared = sorted((before & after) - {"name"})
    if old and new:
        yield from (f"The column {words(c)} is new." for c in sorted(after - before - {"name"}))
        yield from (f"The column {words(c)} is gone." for c in sorted(before - after - {"name"}))
    gone = [card for card in old if card not in new]
    added = []
    for card, row in new.items():
        if card in old:
            cells = ((c, old[card][c], row[c]) for c in row if c in shared)
            yield from (_cell(card, *cell) for cell in cells if cell[1] != cell[2])
        elif twins := [g for g in gone if shared[1:] and all(old[g][c] == row[c] for c in shared)]:
            gone.remove(twins[0])
            yield f"{twins[0]} is now called {card}."
        else:
            added.append(card)
    for cards, how in ((added, "new"), (gone, "gone")):
        if len(cards) > 8:
            yield f"{len(cards)} cards are {how}, such as {join_with_and(cards[:3])}."
        elif cards:
            yield f"{join_with_and(cards)} {'are' if cards[1:] else 'is'} {how}."


def _cell(card: str, column: str, was: Any, now: Any) -> str:
    if column == "cost":
        return f"{card} costs {_shown(now)}, not {_shown(was)}."
    if column == "copies":
        return f"{card} has {now} {'copy' if now == 1 else 'copies'}, not {was}."
    if isinstance(now, bool):
        return f"{card} is {'now' if now else 'no longer'} marked {words(column)}."
    return f"{card} has {words(column)} {_shown(now)}, not {_shown(was)}."


def _shown(value: object) -> str:
    is_phrase = isinstance(value, str) and " " in value
    return f"“{show(value)}”" if is_phrase else show(value) or "blank"


def diff(old: GameFiles, new: GameFiles, labels: tuple[str, str]) -> str:
    """The code and the other texts, line by line."""
    sides = [
        {
            posixpath.relpath(name, files.entry): content
            for name, content in files.contents.items()
            if b"\0" not in content and (name.endswith(".md") or not is_looks(name))
        }
        for files in (old, new)
    ]
    lines: list[str] = []
    for name in {**sides[0], **sides[1]}:
        before, after = (side.get(name, b"") for side in sides)
        if before != after:
            shown = posixpath.basename(new.entry) if name == "." else name
            was, now = (f"{shown} in {label}" for label in labels)
            texts = [decoded(content).splitlines() for content in (before, after)]
            lines += difflib.unified_diff(texts[0], texts[1], was, now, lineterm="")
    return "\n".join(lines)
