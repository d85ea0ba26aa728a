"""The trained bots in the data folder, and which of them a name means.

Every training has a file of its own, `NAME.PLAYERS.ID.npz`, so none can overwrite another. A name
means whichever of its files suits the game in play best, and a sync client's copy is one more file.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from takeback.core.contract.game import Game
from takeback.core.contract.options import values_of
from takeback.core.contract.rule_changes import rule_changes
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import join_with_and, plural
from takeback.core.text.spelling import normalised
from takeback.events.aside import set_aside
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder, files_of
from takeback.events.records import new_id
from takeback.events.textfile import read_raw

if TYPE_CHECKING:
    from takeback.core.bots.learned.network import Training

LEARNED = "learned"
SUFFIX = ".npz"
MOST_BYTES = 64 << 20

_data: Path | None = None
_notices: dict[Path, str] = {}


class SavedBot(NamedTuple):
    path: Path
    training: "Training"

    def read(self) -> bytes:
        return read_raw(self.path, MOST_BYTES)


def look_in(folder: Folder) -> None:
    """From now on, `learned` means a bot of this data folder."""
    global _data
    _data = folder.path
    _notices.clear()


def folder_of(game: Game) -> Path:
    """Where this game's bots are kept."""
    if _data is None:
        raise Refused("There is no data folder in which to look for trained bots.")
    return _data / "bots" / game.id


def take_notices() -> list[str]:
    """What was wrong with the files that have been passed over since this was last asked."""
    notices = list(_notices.values())
    _notices.clear()
    return notices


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


def new_path(game: Game, label: str, players: int) -> Path:
    """A file for one training, which no other will write."""
    return folder_of(game) / f"{label or LEARNED}.{players}.{new_id()[:8]}{SUFFIX}"


def _files(game: Game) -> list[tuple[str, int, Path]]:
    """Each with its label and its number of players."""
    return [
        ("" if named[1] == LEARNED else named[1], int(named[2]), path)
        for path in (files_of(folder_of(game), SUFFIX) if _data else ())
        if (named := re.match(r"([a-z0-9-]+)[^.]*\.([0-9]+)", path.name))
    ]


def saved_bots(game: Game) -> dict[str, list[int]]:
    """By label, the player counts for which a bot has been trained."""
    found: dict[str, list[int]] = {}
    for label, players in sorted({file[:2] for file in _files(game)}):
        found.setdefault(label, []).append(players)
    return found


def bots_called(game: Game, label: str, players: int | None = None) -> list[SavedBot]:
    """Those that can be read. A damaged one is set aside."""
    found = []
    for its_label, its_players, path in _files(game):
        if its_label == label and players in (None, its_players):
            try:
                status = path.stat()
                found.append(SavedBot(path, _training(path, status.st_mtime_ns, status.st_size)))
            except OSError as error:
                _notices[path] = f"Cannot read {path}: {error.strerror}."
            except Refused as error:
                _notices[path] = str(error)
    return found


@lru_cache(maxsize=1024)
def _training(path: Path, changed: int, size: int) -> "Training":
    """A file is read once for each time that it has `changed`."""
    from takeback.core.bots.learned.network import Damaged, read_trained

    try:
        return read_trained(read_raw(path, MOST_BYTES), str(path)).training
    except Damaged as error:
        raise Refused(f"{error} The file is now {set_aside(path, root=_data)}.") from None


def best_saved(
    game: Game, label: str, players: int, rules: Mapping[str, Any] | None = None
) -> SavedBot:
    """The bot for the nearest number of players, and then for the nearest rules. Among those, one
    that learned this very code, and then the one that learned from the most games.

    Without `rules`, they are the game's defaults.
    """
    values = values_of(game.preset()) if rules is None else rules
    found = bots_called(game, label)
    if not found:
        others = join_with_and(full_name(other) for other in saved_bots(game) if other != label)
        faults = take_notices()
        lack = "that can play" if faults else "trained for"
        advice = (
            f"There is no {'other ' * bool(faults)}bot `{full_name(label)}` {lack} {game.title}."
        )
        advice += f" There is {others}." * bool(others)
        command = train_command(game, label, players)
        raise Refused(" ".join([*faults, advice, f"Train one with: {command}"]))

    def misfit(bot: SavedBot) -> tuple[float, ...]:
        learned = bot.training
        return (
            abs(learned.layout.players - players),
            _distance(learned.rules, values),
            not _knows_code(learned, game),
            -learned.games,
        )

    return min(found, key=misfit)


def read_saved(
    game: Game, label: str, players: int, rules: Mapping[str, Any] | None = None
) -> bytes:
    return best_saved(game, label, players, rules).read()


def train_command(game: Game, label: str, players: int) -> str:
    flags = ["--players", str(players)] * (players != game.default_players)
    flags += ["--name", label] * bool(label)
    return suggested("train", game.reference, *flags)


def _distance(a: Mapping[str, Any], b: Mapping[str, Any]) -> float:
    """Each value that differs adds 1, and a number adds less the nearer it is."""
    return sum(
        abs(x - y) / (abs(x) + abs(y)) if {type(x), type(y)} <= {int, float} else 1
        for x, y in ((a.get(name, ""), b.get(name, "")) for name in {**a, **b})
        if x != y
    )


def _knows_code(learned: "Training", game: Game) -> bool:
    return (learned.version, learned.digest) == (game.version, game.digest)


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
    changes += ["the game's code has changed"] * (not _knows_code(learned, game))
    advice = "It may play these rules badly. Training it on them keeps what it has learned, "
    advice += "and `compare --retrain` does so for each side."
    return [
        f"The bot `{full_name(label)}` learned other rules: {join_with_and(changes)}. {advice}"
    ] * bool(changes)
