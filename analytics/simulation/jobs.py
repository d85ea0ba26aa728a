"""What a worker is asked to simulate, and what it hands back. Both cross between processes."""

import atexit
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from takeback.analytics.db.schema import RowBlock
from takeback.core.bots.names import read_bot
from takeback.core.contract.game import Game, rules_hash
from takeback.core.contract.options import Rules, values_of
from takeback.core.engine import luck
from takeback.core.loading import library
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused
from takeback.events.records import Outcome

MAX_GAMES = 10_000_000
MAX_SHIPPED = 8 << 20


class Job(Struct, frozen=True):
    """Games that differ only in their index, from which each takes its seed and its seating."""

    game: str
    version: int
    rules: dict[str, Any]
    bots: tuple[str, ...]
    """One for each seat."""
    seed: int
    max_rounds: int
    rotate: bool = True
    path: str | None = None
    digest: str = ""
    files: dict[str, bytes] = {}
    """A designer's own game, for a worker that cannot see its path or sees a later draft."""

    @classmethod
    def of(
        cls,
        game: Game,
        rules: Rules,
        players: int | None = None,
        bots: Sequence[str] = (),
        seed: int = 0,
        max_rounds: int | None = None,
        rotate: bool = True,
    ) -> "Job":
        named = [str(read_bot(game, bot)) for bot in bots or [game.default_bot]]
        if players is None and len(named) > 1 and len(named) in game.players:
            players = len(named)
        count = game.player_count(players)
        if len(named) > count:
            raise Refused(f"{len(named)} bots are named, but there are {count} players.")
        seated = tuple(named[seat % len(named)] for seat in range(count))
        cap = max_rounds or game.max_rounds
        own = (str(game.path), game.digest, _files(game.path)) if game.path else (None, "", {})
        return cls(game.id, game.version, values_of(rules), seated, seed, cap, rotate, *own)

    @property
    def rules_hash(self) -> str:
        return rules_hash(self.game, self.version, self.digest, self.rules)

    @property
    def seatings(self) -> list[tuple[str, ...]]:
        """Game `index` is played with `seatings[index % len(seatings)]`."""
        turns = range(len(self.bots) if self.rotate else 1)
        return list(dict.fromkeys(self.bots[turn:] + self.bots[:turn] for turn in turns))

    @property
    def description(self) -> str:
        """'4 players; bots: sensible; seed 7'."""
        rotated = " (seats rotate)" if len(self.seatings) > 1 else ""
        bots = ", ".join(self.bots if len(set(self.bots)) > 1 else self.bots[:1])
        return f"{plural(len(self.bots), 'player')}; bots: {bots}{rotated}; seed {self.seed}"

    def seed_of(self, index: int) -> int:
        return luck.derive(self.seed, "game", index)

    def load(self) -> Game:
        if self.path is None:
            return library.load(self.game)
        key = self.path, self.digest
        if key not in _loaded:
            _loaded[key] = library.load_path(self._place(Path(self.path)))
        return _loaded[key]

    def _place(self, path: Path) -> Path:
        if path.exists() and _files(path) == self.files:
            return path
        scratch = Path(tempfile.mkdtemp(prefix="takeback-"))
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        for name, content in self.files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        return scratch / Path(next(iter(self.files))).parts[0]


_loaded: dict[tuple[str, str], Game] = {}


def _files(path: Path) -> dict[str, bytes]:
    """A game's code, and its folder's other files as far as they are small."""
    found, room = {}, MAX_SHIPPED
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = file.relative_to(path.parent)
        wanted = not any(part.startswith((".", "__pycache__")) for part in name.parts[1:])
        if wanted and file.is_file() and (file.suffix == ".py" or file.stat().st_size < room):
            found[name.as_posix()] = file.read_bytes()
            room -= len(found[name.as_posix()])
    return found


class Destination(Struct, frozen=True):
    """Where a job's games go in the database. Game `index` is session `{prefix}-{index + 1}`."""

    run_id: str
    prefix: str
    started_at: datetime

    def session_id(self, index: int) -> str:
        return f"{self.prefix}-{index + 1}"


class GameSummary(Struct, frozen=True, array_like=True, gc=False):
    index: int
    outcome: Outcome
    rounds: int
    lead_changes: int | None = None
    comeback: bool | None = None
    """Whether a winner was behind at half time."""
    error: str | None = None


class Batch(Struct):
    games: list[GameSummary] = []
    events: int = 0
    offered: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By bot and name of move, as is `taken`."""
    taken: Counter[tuple[str, str]] = field(default_factory=Counter)
    kinds: set[str] = set()
    """The kinds of event that occurred."""
    blocks: list[RowBlock] = []
    seconds: float = 0.0
