"""Which code may run here: what the user has loaded from a path of their own, or has agreed to.

The lists lie with the user's settings, not in the data folder, which somebody could send along.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

from takeback.core.contract.source_files import GameFiles, is_sheet
from takeback.events.errors import Refused
from takeback.events.textfile import read_raw, write_whole

_given: list[Path] = []
"""Those given to this process, which count even if the list cannot be saved."""


def settings_folder() -> Path:
    from platformdirs import user_config_path

    return Path(os.environ.get("TAKEBACK_CONFIG") or user_config_path("takeback"))


def trusted() -> list[Path]:
    """The paths of games that the user has given, the latest first."""
    saved: list[Path] = []
    with suppress(ValueError, TypeError):
        saved = list(map(Path, json.loads(read_raw(settings_folder() / "games.json"))))
    return list(dict.fromkeys([*reversed(_given), *saved]))


def remember(path: Path) -> None:
    if trusted()[:1] != [path]:
        _given.append(path)
        with suppress(Refused):
            paths = json.dumps([str(path) for path in trusted()], indent=1)
            write_whole(settings_folder() / "games.json", paths.encode())


def may_run(files: GameFiles) -> bool:
    """A sheet on its own has no code."""
    return (is_sheet(files.entry) and files.entry in files.contents) or _token(files).exists()


def agree_to(files: GameFiles) -> None:
    if not may_run(files):
        write_whole(_token(files), b"")


def _token(files: GameFiles) -> Path:
    return settings_folder() / "trusted" / files.fingerprint
