"""Small games that are fair by construction, until an option or a cell is changed. The audit was developed on them."""

from pathlib import Path


def path_of(game):
    folder = Path(__file__).with_name(game)
    return folder if folder.is_dir() else folder.with_suffix(".py")
