"""The files that a table's game and rules came from, and reading them again."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from takeback.core.contract.game import source_files
from takeback.core.loading import library, trust
from takeback.core.loading.rule_sets import choose_rules
from takeback.core.session import opening
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.events.errors import Refused


class Sources(Struct, frozen=True):
    watch: bool = False
    preset: str | None = None
    rule_file: Path | None = None
    sets: tuple[str, ...] = ()
    chosen_here: bool = False
    """The rules came from these flags, so a default changed in the code should take effect."""

    def stamp(self, session: Session) -> list[object]:
        """Differs after any of the files is saved."""
        files = source_files(session.game.path) if session.game.path else []
        stamps: list[object] = []
        for file in [*files, *([self.rule_file] if self.rule_file else [])]:
            with suppress(OSError):
                stamps.append((file, file.stat().st_mtime_ns, file.stat().st_size))
        return stamps

    def reload(self, session: Session) -> Session:
        game, header = session.game, session.tree.header
        if isinstance(game, MissingGame):
            game = trust.load_logged(header.game, header.path)
        elif game.path:
            game = library.load_path(game.path)
        elif not self.rule_file:
            raise Refused("There is nothing to reload: this game and its rules came from no file.")
        rules = (
            choose_rules(game, self.preset, self.rule_file, self.sets) if self.chosen_here else None
        )
        return opening.reloaded(session, game, rules)
