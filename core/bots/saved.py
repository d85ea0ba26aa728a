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
from takeback.events import inputs
from takeback.events.aside import set_aside
from takeback.events.errors import Refused, shorten
from takeback.events.folder import files_of, in_use
from takeback.events.records import new_id
from takeback.events.textfile import read_raw

if TYPE_CHECKING:
    from takeback.core.bots.learned.network import Training

LEARNED = "learned"
SUFFIX = ".npz"
MOST_BYTES = 64 << 20

_notices: dict[Path, str] = {}


class SavedBot(NamedTuple):
    path: Path
    training: "Training"

    def read(self) -> bytes:
        return inputs.read_input(self.path, MOST_BYTES)


def folder_of(game: Game) -> Path:
    """Where this game's bots are kept."""
    folder = in_use()
    if folder is None:
        raise Refused("There is no data folder in which to look for trained bots.")
    return folder.bots / game.identity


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
    paths = [Path(path) for path in inputs.current().pinned_files if SUFFIX in path]
    if not paths and in_use():
        # A file without an id was stored by the game's name, before games had identities.
        named = files_of(folder_of(game).with_name(game.id), SUFFIX)
        paths = [path for path in named if path.name.count(".") == 2]
        paths = list(dict.fromkeys([*files_of(folder_of(game), SUFFIX), *paths]))
    return [
        ("" if parts[1] == LEARNED else parts[1], int(parts[2]), path)
        for path in paths
        if (parts := re.match(r"([a-z0-9-]+)[^.]*\.([0-9]+)", path.name))
    ]


def saved_bots(game: Game) -> dict[str, list[int]]:
    """By label, the player counts for which a bot has been trained."""
    found: dict[str, list[int]] = {}
    for label, players in sorted({file[:2] for file in _files(game)}):
        found.setdefault(label, []).append(players)
    return found


def bots_called(game: Game, label: str, players: int | None = None) -> list[SavedBot]:
    """Those that can be read. A damaged one is set aside."""
    from takeback.core.bots.learned.network import read_trained

    found = []
    for its_label, its_players, path in _files(game):
        if its_label == label and players in (None, its_players):
            if content := inputs.current().pinned_files.get(str(path)):
                found.append(SavedBot(path, read_trained(content, str(path)).training))
                continue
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
        raise Refused(f"{error} The file is now {set_aside(path, root=path.parents[2])}.") from None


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
    return learned.version == game.version and learned.digest in (game.digest, *game.digests)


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
