"""Taking a session's rules over to another version of its game."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, changed, differences, from_log, values_of
from takeback.core.contract.rule_changes import sheet_rows
from takeback.core.text.grammar import join_with_and
from takeback.core.versions import history
from takeback.core.versions.changes import changes
from takeback.core.versions.keeping import facts_of
from takeback.core.versions.records import Facts, Snapshot, Versions
from takeback.events.folder import Folder
from takeback.events.store import Lost
from takeback.events.tree import Tree


def facts_played(folder: Folder, tree: Tree) -> Facts | None:
    versions = Versions(folder)
    if tree.snapshot:
        found = versions.records(Snapshot, tree.version_id)
    else:
        found = list(filter(None, [history.taken_up(versions, tree.digest, tree.header.rules)]))
    for snapshot in found:
        with suppress(Lost):
            return versions.facts(snapshot)
    return None


def changes_since(folder: Folder, tree: Tree, today: Game) -> list[str]:
    if not today.files or tree.version_id == today.version_id:
        return []
    played = facts_played(folder, tree)
    if played is None:
        return ["The code has changed."] * (tree.digest != today.digest)
    return [] if played == (now := facts_of(today)) and not tree.snapshot else changes(played, now)


def set_by_hand(played: Facts, values: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The preset that these values were made from, if any, and what was set besides."""
    presets = {"": {}, **played.presets}
    gaps = {name: differences(played.values | presets[name], values) for name in presets}
    preset = min(gaps, key=lambda name: len(gaps[name]))
    sheets = {name.partition(".")[0] for name in values if "." in name} & gaps[preset].keys()
    whole = {name: value for name, value in values.items() if name.partition(".")[0] in sheets}
    return preset, gaps[preset] | whole  # Another list of cards is another sheet.


def carried_over(folder: Folder, tree: Tree, game: Game) -> tuple[Rules, list[str]]:
    """The rules of `game`, with what was set by hand for the session; and what to say of that."""
    values, played = tree.header.rules, facts_played(folder, tree)
    if not game.path:
        return from_log(game.rules, values), []
    if played is None:
        options = {n: v for n, v in values.items() if n in game.options}
        kept = {n: v for n, v in options.items() if not game.options[n].is_sheet}
        doubt = "This session's version is not known. So it keeps all its options, and gets today's cards."
        return from_log(game.rules, kept), [doubt] * bool(
            differences(values_of(game.rules()), values)
        )
    preset, by_hand = set_by_hand(played, values)
    if preset and preset not in game.presets:
        preset, by_hand = "", played.presets[preset] | by_hand
    base = game.preset(preset)
    fitting = that_fit(base, by_hand)
    lost = [name for name in by_hand if name not in fitting]
    said = (
        f"What was set for {join_with_and(lost[:5])} is left out, since the game no longer has it."
    )
    return changed(base, fitting), [said] * bool(lost)


def that_fit(rules: Rules, values: Mapping[str, Any]) -> dict[str, Any]:
    """Without the options, the cards and the columns that these rules do not have."""
    known = values_of(rules)
    sheets = {name.partition(".")[0] for name in known if "." in name}
    columns = {s: {c for row in sheet_rows(known, s).values() for c in row} for s in sheets}

    def fits(name: str) -> bool:
        sheet, column = name.partition(".")[0], name.rpartition(".")[2]
        comes_with_its_sheet = sheet in values and column in {"name", *columns.get(sheet, ())}
        return (sheet in sheets and "." in name and comes_with_its_sheet) or (
            name in known and not ("." in name and sheet in values)
        )

    return {name: value for name, value in values.items() if fits(name)}
