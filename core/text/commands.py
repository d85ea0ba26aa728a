"""The commands that Takeback suggests, written so that they work when they are pasted."""

from pathlib import Path

from takeback.core.text.printable import command_line

_data: Path | None = None


def name_data_folder(path: Path | None) -> None:
    """From now on, commands name this data folder. None is for the usual one."""
    global _data
    _data = path


def named_data_folder() -> Path | None:
    return _data


def suggested(*arguments: object) -> str:
    """`takeback` with these arguments. Name a game by its `reference`, which is its path."""
    data = ["--data", str(_data)] if _data else []
    return command_line(["takeback", *map(str, arguments), *data])
