"""Sessions for tests, and small games written to a file."""

import textwrap
from pathlib import Path
from random import Random

from takeback.analytics.db import database, store
from takeback.core import Choose
from takeback.core.bots.names import make_bot
from takeback.core.contract.options import changed
from takeback.core.engine.stepping import Stepper
from takeback.core.loading import library
from takeback.core.loading.seats import choose_seats
from takeback.core.session.session import Session
from takeback.core.versions import lookup

ROOT = Path(__file__).parents[2]
FIVE = ["dark-winter", "mad", "no-mask", "survivalist", "weather-or-not"]
RELEASED = [*FIVE, "pig", "tic-tac-toe"]
ALL = [
    *RELEASED,
    "weather-goals",
    "deck-builder",
    "draft",
    "hex-race",
    "card-duel",
    "worker-placement",
]
AWKWARD = ["[/]", "[red", "O'Brien", "=1+1", "<b>", "李雷", "\x1b[31mred", ":smile:", "x" * 10_000]

COUNTER = """
    from typing import Annotated
    from takeback.core import *

    players = 1

    class Limits(Rules):
        goal: Annotated[int, Option("Where it ends", 1, 10**6)] = 5
        most: Annotated[int, Option("The largest step", 1, 9)] = 2

    class Add(Event):
        n: int

    def setup(rules, players):
        return 0

    def prompt(rules, state):
        if state >= rules.goal:
            return Over("done", [1])
        return Choose(1, [Add(n) for n in range(1, rules.most + 1)])

    def reduce(rules, state, event):
        return state + event.n

    def panels(rules, view, seat, names):
        return [Text("Count", [f"total={view};"])]
"""


def write_game(source=COUNTER, name="counter", **swaps):
    """Write a game into the test's folder, with each `swaps` pair (old, new) replaced."""
    text = textwrap.dedent(source)
    for old, new in swaps.values():
        assert old in text
        text = text.replace(old, new)
    path = Path(f"{name}.py").absolute()
    path.write_text(text, encoding="utf-8")
    return path


def sit(folder, game="pig", seats=("Ann", "Bob"), seed=1, preset=None, table_dice=False, **options):
    """A new session, dealt up to its first decision."""
    game = library.load(game) if game in ALL else lookup.load_given(str(game))
    rules = changed(game.preset(preset), options)
    session = Session.begin(
        folder, game, rules, choose_seats(game, len(seats), seats), seed, table_dice
    )
    session.advance()
    return session


def moves(session):
    return list(session.position.prompt.moves)


def play_on(session, count=100_000, bot=None, seed=0):
    """Make so many moves, or play to the end, as people who play like this bot."""
    position, rng = session.position, Random(seed)
    decide = count and make_bot(session.game, position.players, bot or session.game.default_bot)
    while count and not session.node.ended and session.position.round <= session.game.max_rounds:
        position, count = session.position, count - 1
        choice = position.prompt
        if isinstance(choice, Choose) and (name := session.bot_of(choice.seat)):
            session.extend([Stepper(position).next(decide, rng, name)])
        elif isinstance(choice, Choose):
            session.play(Stepper(position).decided(decide, rng, "").event, think_ms=1000)
        else:
            session.roll()
    return session


def events(session, line=None):
    return [session.moments[node.id].event for node in (line or session.cursor.line)[1:]]


def rows(folder, sql):
    """A query in this process, which is quicker than the product's sealed one."""
    store.sync(folder)
    with database.connect(folder.database, write=False) as db:
        return db.execute(sql).fetchall()
