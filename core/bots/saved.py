"""The trained bots in the data folder: `bots/GAME/NAME.PLAYERS.npz`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.rule_changes import rule_changes
from takeback.core.text.grammar import join_with_and, plural
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder, files_of

LEARNED = "learned"
SUFFIX = ".npz"
MOST_BYTES = 64 << 20

_folder: Path | None = None


def look_in(folder: Folder) -> None:
    """From now on, `learned` means a bot of this data folder."""
    global _folder
    _folder = folder.path / "bots"


def full_name(label: str) -> str:
    return f"{LEARNED}:{label}" if label else LEARNED


def read_label(typed: str) -> str:
    """What follows `learned:`, as it is stored."""
    label = normalised(typed)
    if (
        not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", label)
        or label.startswith(("no-", "always-", "careless-"))
        or label == LEARNED
    ):
        raise Refused(
            f"'{shorten(typed)}' cannot name a bot. Use up to 40 letters, digits and hyphens, and "
            "do not start with no-, always- or careless-."
        )
    return label


def path_of(game: Game, label: str, players: int) -> Path:
    if _folder is None:
        raise Refused("There is no data folder in which to look for trained bots.")
    return _folder / game.id / f"{label or LEARNED}.{players}{SUFFIX}"


def saved_bots(game: Game) -> dict[str, list[int]]:
    """By label, the player counts for which a bot has been trained."""
    found: dict[str, list[int]] = {}
    for path in files_of(_folder / game.id, SUFFIX) if _folder else ():
        if named := re.fullmatch(r"([a-z0-9-]+)\.(\d+)\.npz", path.name):
            found.setdefault("" if named[1] == LEARNED else named[1], []).append(int(named[2]))
    return found


def read_saved(game: Game, label: str, players: int) -> bytes:
    """The file of the bot that was trained for the nearest number of players."""
    from takeback.core.bots.learned.network import read_trained

    counts = saved_bots(game).get(label)
    if not counts:
        others = join_with_and(map(full_name, saved_bots(game)))
        raise Refused(
            f"No bot `{full_name(label)}` has been trained for {game.title} yet. Train one with: takeback train "
            f"{game.reference}{f' --name {label}' * bool(label)}{f' (There is {others}.)' * bool(others)}"
        )
    path = path_of(game, label, min(counts, key=lambda count: abs(count - players)))
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Refused(f"{path} is too large to be a trained bot.")
        content = path.read_bytes()
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    read_trained(content, str(path))
    return content


def staleness(
    game: Game, rules: Mapping[str, Any], players: int, label: str, content: bytes
) -> list[str]:
    """A warning, if the bot learned another game than this one."""
    from takeback.core.bots.learned.policy import policy_from

    learned = policy_from(game, content).training
    changes = [change.said for change in rule_changes(learned.rules, rules)]
    changes[4:] = [f"{len(changes) - 4} more changes"] * (len(changes) > 4)
    changes += [f"it had {plural(learned.layout.players, 'player')}"] * (
        learned.layout.players != players
    )
    changes += ["the game's code has changed"] * (
        (learned.version, learned.digest) != (game.version, game.digest)
    )
    advice = "It may play these rules badly. `takeback train` goes on training it, "
    advice += "and `compare --retrain` does so for each side."
    return [
        f"The bot `{full_name(label)}` learned other rules: {join_with_and(changes)}. {advice}"
    ] * bool(changes)
