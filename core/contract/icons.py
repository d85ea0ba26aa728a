"""The icons that cards, pieces and counts are drawn with, on a screen and on paper."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files


@cache
def icons() -> dict[str, str]:
    """Each SVG path, under each of its names."""
    drawn = tomllib.loads(files(__package__).joinpath("icons.toml").read_text("utf-8"))
    return {name: path for names, path in drawn.items() for name in names.split()}


@lru_cache(maxsize=4096)
def icon_for(text: str) -> str:
    """The name of the icon for 'Coins' or 'dark forest', or nothing. Later words count for more."""
    for word in reversed(re.findall(r"[a-z]+", text.casefold())):
        for name in (word, word.removesuffix("s"), re.sub("ies$", "y", word)):
            if name in icons():
                return name
    return ""
