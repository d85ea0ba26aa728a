"""A designer's evening: starting a game, editing it and playing it."""

from pathlib import Path

from running import takeback
from sitting import ROOT, play_on, sit, write_game
from takeback.events import marks


def new_game(name="g"):
    """The deck-builder as it was released, so that the edits in tests always find their lines."""
    takeback("new", name, "--from", "deck-builder")
    for file in ("__init__.py", "cards.csv"):
        Path(name, file).write_bytes((ROOT / "tests/formats/v1-own/g" / file).read_bytes())
    return Path(name)


def edit(game, change):
    if change:
        name, old, new = change
        text = (game / name).read_text()
        assert old in text
        (game / name).write_text(text.replace(old, new))


def playtest(folder, game, count=100_000, note=""):
    """A script makes the moves."""
    session = sit(folder, game)
    play_on(session, count)
    if note:
        session.annotate(marks.Note("1", "Ann", "slow", note))
        session.annotate(marks.Survey("Ann", fun=4))
    session.close()
    return session


def listed(game):
    return takeback("versions", game, "--json").json["versions"]


def _counter(start, prelude="", name="counter"):
    imports = f"import json, pathlib, sys\nHERE = pathlib.Path(__file__).parent\n{prelude}\n"
    return write_game(
        name=name, a=("return 0", f"return {start}"), b=("players = 1", f"{imports}players = 1")
    )


def _in_a_folder(start, prelude, data):
    Path("mine/data").mkdir(parents=True)
    _counter(start, prelude, "mine/__init__")
    return Path("mine"), Path("mine", data)


def _beside(prelude, data="tuning.json"):
    return _counter("START", prelude.replace("$CWD", str(Path.cwd()))), Path(data)


COUNTER_BY_FILE = {
    "beside it": lambda: _beside("START = json.loads((HERE / 'tuning.json').read_text())"),
    "in the working folder": lambda: _beside("START = json.load(open('tuning.json'))"),
    "by its whole path": lambda: _beside("START = json.load(open('$CWD/tuning.json'))"),
    "as a module": lambda: _beside(
        "sys.dont_write_bytecode = True; sys.path.insert(0, str(HERE))\n"
        "from tuned_start import START\nsys.path.pop(0)",
        "tuned_start.py",
    ),
    "above its folder": lambda: _in_a_folder(
        "START", "START = json.loads((HERE.parent / 'up.json').read_text())", "../up.json"
    ),
    "only in play": lambda: _in_a_folder(
        "json.loads((HERE / 'data' / 'late.json').read_text())", "", "data/late.json"
    ),
    "imported only in play": lambda: _in_a_folder(
        "late()", "def late():\n    from .numbers import START\n    return START", "numbers.py"
    ),
}
"""Games that count up to 5 from a number in a file. Each gives the game's path and that file's."""
