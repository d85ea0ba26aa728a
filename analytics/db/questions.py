"""Ready questions: the general ones in `questions.sql`, and those that games bring."""

import re
from importlib.resources import files
from textwrap import dedent

from takeback.core.loading import library


def general() -> dict[str, str]:
    text = files(__package__).joinpath("questions.sql").read_text(encoding="utf-8")
    _, *pieces = re.split(r"^-- \? (.*)\n", text, flags=re.MULTILINE)
    return {title: sql.strip() for title, sql in zip(pieces[::2], pieces[1::2], strict=True)}


def ready() -> dict[str, str]:
    own = {
        f"{game.title}: {title}": dedent(sql).strip()
        for game in library.load_all()[0]
        for title, sql in game.questions.items()
    }
    return general() | own
