"""The files that a table's game and rules came from, and reading them again."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Choose
from takeback.core.contract.source_files import files_in
from takeback.core.free.carrying import in_mid_game, restocking
from takeback.core.free.remembering import last_set_up
from takeback.core.loading import library
from takeback.core.loading.rule_sets import choose_rules
from takeback.core.session import opening
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.core.versions import lookup
from takeback.core.versions.carrying import carried_over, changes_since
from takeback.core.versions.changes import in_brief
from takeback.events.errors import Refused
from takeback.events.folder import in_use
from takeback.events.inputs import Inputs, noting

BY_KEY = "Ctrl+R goes on under today's version."


class Sources(Struct):
    watch: bool = False
    preset: str | None = None
    rule_file: Path | None = None
    sets: tuple[str, ...] = ()
    chosen_here: bool = False
    """The rules came from these flags, so a default changed in the code should take effect."""
    inputs: Inputs = field(default_factory=Inputs)
    """With every file that the rules have been read from."""

    def rules_for(self, game: Game) -> Rules:
        with noting(self.inputs):
            usual, _ = last_set_up(in_use(), game)
            return choose_rules(game, self.preset, self.rule_file, self.sets, usual)

    def stamp(self, session: Session) -> list[object]:
        """Differs after any of the files is saved."""
        game, watched = (
            session.game,
            {*map(Path, self.inputs.files), *filter(None, [self.rule_file])},
        )
        stamps: list[object] = []
        with suppress(OSError, IndexError):  # An editor is just replacing one.
            if (self.watch or not game.has_rules) and game.path and game.files:
                watched |= {game.files.root(game.path) / name for name in game.files.contents}
                watched |= {file for file in files_in(game.path) if file.suffix == ".py"}
            for file in sorted(filter(Path.exists, watched)):
                stamps.append((file, file.stat().st_mtime_ns, file.stat().st_size))
        return stamps

    def today(self, session: Session) -> tuple[Game, Rules, list[str]]:
        """Today's version of the game, with the session's rules as they carry over, and any doubts."""
        game = self._todays_game(session)
        if self.chosen_here:
            return game, self.rules_for(game), []
        return game, *carried_over(session.storage.folder, session.tree, game)

    def news(self, session: Session) -> str:
        """What today's files would change, in brief."""
        game = self._todays_game(session)
        return in_brief(changes_since(session.storage.folder, session.tree, game))

    def reload(self, session: Session) -> Session:
        """Under today's version of the game, and today's rule files."""
        game = self._todays_game(session)
        if game is session.game and not (self.rule_file or self.inputs.files):
            raise Refused("There is nothing to reload: this game and its rules came from no file.")
        if not (game.has_rules or isinstance(session.game, MissingGame)):
            return _with_new_cards(session, game)
        return opening.reloaded(session, game, self.rules_for(game) if self.chosen_here else None)

    def _todays_game(self, session: Session) -> Game:
        game = session.game
        if isinstance(game, MissingGame) or game.is_stored:
            return lookup.load_today(session.storage.folder, session.tree)
        return library.load_path(game.path) if game.path else game


def _with_new_cards(session: Session, game: Game) -> Session:
    start = session.at(session.tree.root)
    old: Any = start.rules
    today: Any = game.rules()
    fresh = opening.reloaded(session, game, in_mid_game(old, today, start.players))
    now: Any = fresh.position
    is_open = isinstance(now.prompt, Choose) and now.prompt.forms and not fresh.in_past
    if is_open and (move := restocking(now.rules, now.state, now.prompt.seat)):
        fresh.play(move)
    return fresh


def under_today(session: Session, wanted: bool, how: str) -> Session:
    """Go on under today's version of a designer's game, or else only say `how` to."""
    if not (wanted and session.tree.header.path):
        opening.offer_today(session, how)
        return session
    try:
        fresh = Sources().reload(session)
    except Refused:
        session.close()
        raise
    fresh.notices[:0] = [] if isinstance(session.game, MissingGame) else session.notices
    return fresh
