"""The files that a table's game and rules came from, and reading them again."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.contract.source_files import rule_files
from takeback.core.loading import library, trust
from takeback.core.loading.rule_sets import choose_rules
from takeback.core.session import opening
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.events.errors import Refused
from takeback.events.textfile import files_read


class Sources(Struct):
    watch: bool = False
    preset: str | None = None
    rule_file: Path | None = None
    sets: tuple[str, ...] = ()
    chosen_here: bool = False
    """The rules came from these flags, so a default changed in the code should take effect."""
    files: set[Path] = set()
    """Every file that the rules have been read from."""

    def rules_for(self, game: Game) -> Rules:
        with files_read(self.files):
            return choose_rules(game, self.preset, self.rule_file, self.sets)

    def stamp(self, session: Session) -> list[object]:
        """Differs after any of the files is saved."""
        stamps: list[object] = []
        with suppress(OSError):  # An editor is just replacing one.
            own = rule_files(session.game.path) if session.game.path else []
            for file in sorted(
                {*own, *session.game.sheet_files, *self.files, *filter(None, [self.rule_file])}
            ):
                stamps.append((file, file.stat().st_mtime_ns, file.stat().st_size))
        return stamps

    def reload(self, session: Session) -> Session:
        game, header = session.game, session.tree.header
        if isinstance(game, MissingGame):
            game = trust.load_logged(header.game, header.path)
        elif game.path:
            game = library.load_path(game.path)
        elif not (self.rule_file or self.files):
            raise Refused("There is nothing to reload: this game and its rules came from no file.")
        return opening.reloaded(session, game, self.rules_for(game) if self.chosen_here else None)
