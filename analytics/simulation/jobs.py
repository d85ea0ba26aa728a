"""What a worker is asked to simulate, and what it hands back. Both cross between processes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from takeback.analytics.db.schema import RowBlock
from takeback.analytics.simulation.course import Course
from takeback.analytics.simulation.seatings import Teams, all_seatings, first_seating
from takeback.core.bots.names import read_bot, trained_files
from takeback.core.contract.game import Game, rules_hash
from takeback.core.contract.options import Rules, changed, values_of
from takeback.core.contract.source_files import GameFiles, folder_digest
from takeback.core.engine import luck
from takeback.core.loading import library
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused
from takeback.events.records import Outcome

MAX_GAMES = 10_000_000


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
    version_id: str = ""
    files: GameFiles | None = None
    """A designer's own game, for a worker that cannot see its path or sees a later draft."""
    own_path: str = ""
    code: str = ""
    """A hash of an installed game's files, which a worker's copy must match."""
    trained: dict[str, bytes] = {}
    """By label, the files of the trained bots that play."""
    lineups: tuple[dict[str, Any], ...] = ()
    """In training and in the audit, each game's seed picks one of these changes to the rules, such
    as which seat has which deck."""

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
            raise Refused(
                f"{len(named)} bots are named, but the game is for {plural(count, 'player')}."
            )
        seated = first_seating(named, count, game.teams(rules, count))
        cap = max_rounds or game.max_rounds
        job = cls(game.identity, game.version, values_of(rules), seated, seed, cap, rotate)
        job = replace(job, trained=trained_files(game, count, seated, job.rules))
        if game.path is None:
            return replace(job, code=_installed_digest(game))
        _loaded[game.identity, game.version_id] = game
        return replace(
            job,
            path=str(game.path),
            digest=game.digest,
            version_id=game.version_id,
            files=game.files,
            own_path=game.own_path,
        )

    def under(self, rules: Mapping[str, Any]) -> "Job":
        """The same job with other rules, and the trained bots that suit those best."""
        trained = trained_files(self.load(), len(self.bots), self.bots, rules)
        return replace(self, rules=dict(rules), trained=trained)

    def for_players(self, players: int) -> "Job":
        """The same bots go round that many seats."""
        named = list(dict.fromkeys(self.bots))[:players]
        return Job.of(
            self.load(), self.typed_rules, players, named, self.seed, self.max_rounds, self.rotate
        )

    @property
    def typed_rules(self) -> Rules:
        return changed(self.load().rules(), self.rules)

    @property
    def typed_lineups(self) -> list[Rules]:
        rules = self.typed_rules
        return [changed(rules, each) for each in self.lineups] or [rules]

    @property
    def rules_hash(self) -> str:
        return rules_hash(self.game, self.version, self.digest, self.rules)

    @property
    def seatings(self) -> list[tuple[str, ...]]:
        """Game `index` is played with `seatings[index % len(seatings)]`."""
        return all_seatings(self.bots, self.teams) if self.rotate else [self.bots]

    @property
    def teams(self) -> Teams:
        return self.load().teams(self.typed_rules, len(self.bots))

    @property
    def description(self) -> str:
        """'4 players; bots: sensible; seed 7'."""
        rotated = " (seats rotate)" if len(self.seatings) > 1 else ""
        bots = ", ".join(self.bots if len(set(self.bots)) > 1 else self.bots[:1])
        return f"{plural(len(self.bots), 'player')}; bots: {bots}{rotated}; seed {self.seed}"

    def seed_of(self, index: int) -> int:
        return luck.derive(self.seed, "game", index)

    def load(self) -> Game:
        """The very game that this job was made from, on whatever machine."""
        if self.files is None:
            game = library.load(self.game)
            if (game.version, _installed_digest(game)) != (self.version, self.code):
                raise Refused(
                    f"A worker has another version of {game.title} than this machine. Install the "
                    "same version of Takeback, and of the game, on every worker."
                )
            return game
        key = self.game, self.version_id
        with library.loading:
            if key not in _loaded:
                path = Path(self.own_path) if self.own_path else None
                _loaded[key] = library.load_files(self.files, path)
            return _loaded[key]


_loaded: dict[tuple[str, str], Game] = {}


@cache
def _installed_digest(game: Game) -> str:
    return folder_digest(game.home) if game.home.exists() else ""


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
    fingerprint: int = 0
    """Equal for games with the same events."""
    too_many_events: bool = False
    """It was cut off for that, and not for its rounds."""


class Batch(Struct):
    games: list[GameSummary] = []
    events: int = 0
    uptake: Counter[tuple[str, str, int, int]] = field(default_factory=Counter)
    """In how many games a bot took a move so often, of so many times that it was offered."""
    course: Course = field(default_factory=Course)
    certain: bool = True
    """Neither luck nor a bot's chance had a part in any of its games."""
    stuck: str = ""
    """Where the game's code never returned, which ends the batch."""
    kinds: set[str] = set()
    """The kinds of event that occurred or were offered."""
    blocks: list[RowBlock] = []
    seconds: float = 0.0
