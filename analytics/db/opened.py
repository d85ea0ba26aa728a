"""A data folder as the commands and the app use it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from takeback.events.errors import Refused
from takeback.events.folder import Folder


def open_folder(
    path: Path, on_loading: Callable[[int, int], object] = lambda done, planned: None
) -> Folder:
    folder = Folder(path, on_loading)

    def mend() -> bool:
        if folder.database.exists():
            from takeback.analytics.db import store

            with suppress(Refused):
                store.sync_if_free(folder)
        return folder.database.exists()

    folder.mend = mend
    return folder
