"""A game's module, read into one object in which everything optional has a value."""

import hashlib
import inspect
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, TypeVar

import msgspec

from takeback.core.contract import codec, defaults
from takeback.core.contract.errors import GAME_FAILURES, GameError, faulty, located
from takeback.core.contract.hooks import Bot, Figures, Generated, Hooks
from takeback.core.contract.options import MAX_PLAYERS, Cells, Rules, changed, settings, values_of
from takeback.core.contract.panels import Panel
from takeback.core.contract.prompts import ALL_SEEING, Event, Label, Names, Prompt
from takeback.core.contract.source_files import GameFiles, is_sheet
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import words
from takeback.core.text.spelling import match
from takeback.events.errors import Refused
from takeback.events.records import VERSION_ID, Entry
from takeback.events.textfile import decoded, read_raw

T = TypeVar("T")

PLAYED_FOR = ("rivals", "together")


class Game:
    """Each attribute is the module's of the same name, or its default."""

    def __init__(self, module: ModuleType, game_id: str, path: Path | None = None) -> None:
        self.near_misses: dict[str, str] = {}
        """Names in the module that look like slips for ones that Takeback would have used."""

        hooks = getattr(module, "hooks", None)

        def own(name: str, default: Any) -> Any:
            """A file such as bots.py in the game's folder is an attribute too, but is no hook."""
            found = getattr(module, name, default)
            return default if isinstance(found, ModuleType) else found

        def given(name: str, default: Any) -> Any:
            if isinstance(hooks, Hooks) and getattr(hooks, name, None) is not None:
                return own(name, getattr(hooks, name))
            for slip in {name.capitalize(), name.removesuffix("s"), name + "s"} - {name}:
                ours = getattr(getattr(module, slip, None), "__module__", "").startswith(
                    "takeback."
                )
                if hasattr(module, slip) and not hasattr(module, name) and not ours:
                    self.near_misses[slip] = name
            return own(name, default)

        def function(name: str, *parameters: str, or_value: bool = False) -> Any:
            found = given(name, None)
            try:
                if found is not None and (callable(found) or not or_value):
                    inspect.signature(found).bind(*parameters)
            except (TypeError, ValueError):
                raise faulty(
                    found,
                    self.source,
                    f"Takeback expects `{name}` to be a function {name}({', '.join(parameters)}). "
                    "If yours is something else, give it another name.",
                ) from None
            return found

        self.id = game_id
        self.identity = game_id
        """What its sessions, runs and bots are filed under. See `core/versions/identity.py`."""
        self.path = path
        """Where a designer's own game was loaded from; None for an installed one."""
        self.source = Path(getattr(module, "__file__", None) or "the game")
        self.home = self.source.parent if hasattr(module, "__path__") else self.source
        made = hooks if isinstance(hooks, Generated) else None
        self.files: GameFiles | None = None
        self.sheet_names: list[str] = []
        self.digest = self.snapshot = ""
        """A hash of its code, and the id under which its files are stored, once they are."""
        self.digests: list[str] = []
        self.is_stored = False
        """It was loaded from the data folder, and `path` may hold another version or nothing."""

        missing = [n for n in ("setup", "prompt", "reduce") if not callable(given(n, None))]
        if missing:
            raise GameError(
                f"{self.source} is not a game: it has no {' or '.join(missing)}(), and no line such "
                "as `hooks = kit.build(MyGame)`."
            )
        self.setup: Callable[[Any, int], Any] = given("setup", None)
        self.prompt: Callable[[Any, Any], Prompt] = given("prompt", None)
        self.reduce: Callable[[Any, Any, Any], Any] = given("reduce", None)

        about = inspect.cleandoc(module.__doc__ or "")
        self.title: str = given("title", words(game_id).title())
        self.summary = " ".join(about.partition("\n\n")[0].split())
        self.designer: str = given("designer", "")
        self.content_note: str = given("content_note", "")
        self.version: int = given("version", 1)
        self._about = about
        self.has_rules = not is_sheet(self.source)
        """If not, it is a sheet on a free table, which only people can play."""
        self.notices: Sequence[str] = () if self.has_rules else module.notices
        """What to tell whoever has loaded it."""
        self.rules_text: str = "" if self.has_rules else module.rules_text
        """What its designer has written beside the sheet."""
        counts = given("players", 2)
        self.players: tuple[int, ...] = (counts,) if isinstance(counts, int) else tuple(counts)
        if not self.players or not all(1 <= n <= MAX_PLAYERS for n in self.players):
            raise GameError(f"{self.source}: players must be from 1 to {MAX_PLAYERS}.")
        self.default_players: int = given("default_players", self.players[0])
        self.seat_names: Sequence[str] = given("seat_names", ())

        rules = _leaves(module, Rules)
        if len(rules) > 1:
            raise GameError(f"{self.source} has more than one subclass of Rules.")
        if rules and made:
            raise GameError(
                f"{self.source}: its options are declared with option(…), so it cannot have Rules too."
            )
        self.rules: type[Rules] = made.rules if made else rules[0] if rules else Rules
        self.options = settings(self.rules)
        self.version_id = f"v{self.version}"
        self.presets: Mapping[str, Mapping[str, object]] = given("presets", {})
        self.spare_events = tuple(made.spare_events) if made else ()
        """Those that need never happen."""
        self.events = codec.by_kind(
            [*(made.moves if made else ()), *_leaves(module, Event), *self.spare_events]
        )

        self.round_of: Callable[[Any, Any], int] | None = given("round_of", None)
        self.round_name: str = given("round_name", "Round")
        self.max_rounds: int = given("max_rounds", 1000)
        self.may_not_end = hasattr(module, "max_rounds")
        self.phase: Callable[[Any, Any], str] = given("phase", lambda rules, view: "")
        self._describe = given("describe", None)
        self.narrate = made.narrate if made else None
        self.observe = made.observe if made else None
        self.is_evident = made.is_evident if made else None
        self.cards_in_play = made.cards_in_play if made else None
        self.resume = made.resume if made else None
        """A faster way to play on from a state, if the game has one."""
        self._labels = [given("label", None), made.label if made else None]
        self.panels: Callable[[Any, Any, int, Names], Sequence[Panel]] = given(
            "panels", defaults.panels
        )
        self.story: Callable[[Any, Any, Names], Sequence[str]] = given(
            "story", lambda rules, state, names: ()
        )

        self.components = function("components", "rules", "players")
        """What to print so that it can be played on paper."""

        self.endings: Mapping[str, str] = given("endings", {})
        """For the name of an ending, a sentence that says why the game is over."""
        if not isinstance(self.endings, Mapping):
            raise GameError(
                f"{self.source}: `endings` must be a dict. If yours is something else, rename it."
            )

        self.measures: Callable[[Any, Any], Figures] | None = given("measures", None)
        self.figures: Callable[[Any, Any], Figures] | None = given("figures", None)
        self.standings: Callable[[Any, Any], Sequence[float]] | None = given("standings", None)
        self.brings: Callable[[Any, Any], Sequence[str]] | None = function(
            "brings", "rules", "state"
        )
        self.score_parts = function("score_parts", "rules", "state")
        self.measure_help: Mapping[str, str] = given("measure_help", {})
        self.score_unit: str = given("score_unit", "")
        self.questions: Mapping[str, str] = given("questions", {})

        self.low_score_wins = given("low_score_wins", False) is True
        shared_win = given("shared_win", None)
        self.shared_win = float(shared_win) if isinstance(shared_win, int | float) else None
        self.no_winner = given("no_winner", None)
        self.played_for: str = given("played_for", "")
        if self.played_for not in ("", *PLAYED_FOR):
            raise GameError(f"{self.source}: played_for is {' or '.join(map(repr, PLAYED_FOR))}.")
        self.features = function("features", "rules", "view", "seat")
        self._teams = function("teams", "rules", "players", or_value=True)
        self.invariants = given("invariants", None)
        self._prices = function("prices", "rules", or_value=True)

        self.bots: Mapping[str, Bot] = given("bots", {})
        self.default_bot: str = given(
            "default_bot", "sensible" if "sensible" in self.bots else "random"
        )
        self.search_rounds: int | None = given("search_rounds", None)

        secrecy = [name for name in ("view", "seen", "imagine") if callable(given(name, None))]
        if 0 < len(secrecy) < 3:
            raise GameError(
                f"{self.source} has {' and '.join(secrecy)}; a game with secrets needs all of "
                "view, seen and imagine."
            )
        self.has_secrets = bool(secrecy)
        self.view: Callable[[Any, Any, int], Any] = given("view", lambda rules, state, seat: state)
        self.seen: Callable[[Any, Any, Any, int], Event] = given(
            "seen", lambda rules, state, event, seat: event
        )
        self.imagine: Callable[[Any, Any, int, Random], Any] = given(
            "imagine", lambda rules, view, seat, rng: view
        )

    def consists_of(self, files: GameFiles) -> None:
        """Games that have the same code, defaults and cells are one version."""
        assert self.path is not None
        root = files.root(self.path)
        sheets = {Path(os.path.abspath(file)) for file in self.sheet_files}
        self.files, self.sheet_names = files, [n for n in files.contents if root / n in sheets]
        self.digest = files.digest(self.sheet_names)
        with self.errors_located():
            values = values_of(self.rules())
        self.version_id = rules_hash("", self.version, self.digest, values)[:VERSION_ID]

    @property
    def sheet_files(self) -> list[Path]:
        defaults = (field.default for field in msgspec.structs.fields(self.rules))
        return [cells.file for cells in defaults if isinstance(cells, Cells) and cells.file]

    @property
    def own_path(self) -> str:
        """A path from which another process may load it: never one that a stored file only hints at."""
        return str(self.path) if self.path and self.home == self.path else ""

    @property
    def reference(self) -> str:
        """What to type to get this game."""
        if not self.is_stored:
            return str(self.path or self.id)
        return f"{self.identity}@{self.version_id}"

    @property
    def manual(self) -> str:
        """For its designer, in Markdown: the folder's `manual.md`, else the rules for a player."""
        return self.page("manual.md") or self.rules_page

    @property
    def rules_page(self) -> str:
        """For a player: the folder's `rules.md`, else its `manual.md`, else the module's docstring."""
        written = self.rules_text or self.page("rules.md") or self.page("manual.md")
        return written or f"# {self.title}\n\n{self._about}"

    def page(self, name: str) -> str:
        file = self.home / name
        return decoded(read_raw(file)).replace("\r\n", "\n") if file.is_file() else ""

    def decode(self, entry: Entry) -> Event:
        return codec.decode(self.events, entry.kind, entry.data)

    def describe(self, rules: Rules, view: Any, event: Event, names: Names, seat: int) -> str:
        """The sentence for an event of `seat`, from the view before it. It may be empty."""
        text = self._describe(rules, view, event, names) if self._describe else None
        return defaults.sentence(event, names, seat) if text is None else str(text)

    def sentence(
        self, rules: Rules, state: Any, event: Event, names: Names, seat: int, viewer: int
    ) -> str:
        """The same from the whole state, as `viewer` may know it."""
        view, seen = state, event
        if viewer != ALL_SEEING and (self._describe or not self.narrate):
            view, seen = self.view(rules, state, viewer), self.seen(rules, state, event, viewer)
        if self.narrate and (
            not self._describe or self._describe(rules, view, seen, names) is None
        ):
            return self.narrate(rules, state, event, names, viewer)
        return self.describe(rules, view, seen, names, seat)

    def prices(self, rules: Rules) -> dict[str, str]:
        """By a move's name, the option that holds its price."""
        if self._prices is None:
            return {}
        with self.errors_located():
            given = self._prices(rules) if callable(self._prices) else self._prices
        values = values_of(rules)
        if not isinstance(given, Mapping) or not all(
            isinstance(name, str) and type(values.get(name)) in (int, float)
            for name in given.values()
        ):
            raise faulty(
                self._prices,
                self.source,
                f"`prices` gives {given!r:.80}, but it must name an option that is a number for "
                'each move, as in {"buy-tank": "tank_price"}.',
            )
        return dict(given)

    def label(self, rules: Rules, view: Any, move: Event, names: Names) -> Label:
        label = next(
            filter(None, (each(rules, view, move, names) for each in self._labels if each)), None
        )
        return label if isinstance(label, Label) else Label(label or defaults.phrase(move))

    def teams(self, rules: Rules, players: int) -> tuple[tuple[int, ...], ...]:
        """The seats that win together, in groups."""
        if self._teams is None:
            return ()
        with self.errors_located():
            given = self._teams(rules, players) if callable(self._teams) else self._teams
            given = list(given) if isinstance(given, Iterable) else [given] * bool(given)
        teams = tuple(tuple(team) if isinstance(team, Iterable) else () for team in given)
        seats = Counter(seat for team in teams for seat in team if isinstance(seat, int))
        if teams and not (all(teams) and seats == Counter(range(1, players + 1))):
            raise faulty(
                self._teams,
                self.source,
                f"`teams` gives {given!r:.80}, but each of the {players} seats needs one team. "
                "Seats count from 1.",
            )
        return teams

    def preset(self, typed: str | None = None) -> Rules:
        changes = self.presets[match(typed, self.presets, "preset")] if typed else {}
        return changed(self.rules(), changes)

    def player_count(self, asked: int | None) -> int:
        if asked is not None and asked not in self.players:
            raise Refused(f"{self.title} takes {self.players_in_words}, not {asked}.")
        return asked or self.default_players

    @property
    def player_range(self) -> str:
        low, high = min(self.players), max(self.players)
        if len(self.players) == high - low + 1 > 2:
            return f"{low} to {high}"
        return " or ".join(map(str, self.players))

    @property
    def players_in_words(self) -> str:
        return f"{self.player_range} player{'s' * (max(self.players) > 1)}"

    def need_rules(self, what: str) -> None:
        if not self.has_rules:
            raise Refused(
                f"{what} needs rules, and {self.source.name} has only cards. To start a game that "
                f"has rules from it: {suggested('new', 'my-game', '--from', self.path or self.source)}"
            )

    def seat_name(self, seat: int) -> str:
        return self.seat_names[seat - 1] if seat <= len(self.seat_names) else f"Player {seat}"

    @contextmanager
    def errors_located(self) -> Iterator[None]:
        """Turn whatever the game's code raises into a `GameError`."""
        try:
            yield
        except Refused:
            raise
        except GAME_FAILURES as error:
            raise located(error, self.home) from error


def rules_hash(game_id: str, version: int, digest: str, values: Mapping[str, object]) -> str:
    """The name of a rule set: sessions that share it were played under the same rules."""
    text = json.dumps([game_id, version, digest, values], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _leaves(module: ModuleType, base: type[T]) -> list[type[T]]:
    """The subclasses of `base` in a module or package, less those that are only bases."""
    inside = [m for name, m in list(sys.modules.items()) if name.startswith(module.__name__ + ".")]
    found = dict.fromkeys(
        value
        for each in (module, *inside)
        for value in vars(each).values()
        if inspect.isclass(value) and issubclass(value, base) and value is not base
    )
    for cls in found:
        annotated = inspect.get_annotations(cls)
        for name, value in vars(cls).items():
            if (
                isinstance(value, int | float | str)
                and name not in (*annotated, "declines")
                and name[0] != "_"
            ):
                hint = f"{name}: {type(value).__name__} = {value!r}"
                raise GameError(
                    f"{cls.__name__}.{name} needs a type to be a field, as in `{hint}`."
                )
    return [cls for cls in found if not any(cls in other.__mro__[1:] for other in found)]
