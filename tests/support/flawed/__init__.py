"""Small games that are fair by construction, with options that plant a flaw. The audit was developed on them."""

from pathlib import Path


def path_of(game):
    return Path(__file__).with_name(f"{game}.py")
