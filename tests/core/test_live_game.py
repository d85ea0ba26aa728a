"""A live game, played through commands and seat views alone."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from sitting import ALL, events, rows, sit, write_game
from takeback.analytics.db import archive
from takeback.core import Refused
from takeback.core.bots.names import make_bot
from takeback.core.engine.playout import Playout
from takeback.core.loading import library
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.core.table.live import LiveGame, StaleCommand
from takeback.core.table.views import Asking

GUESS = """
    from takeback.core import *

    class Dealt(Event):
        card: str | None

    class Wait(Event):
        pass

    class Guess(Event):
        card: str

    CARDS = ("walrus", "wombat", "zebra")

    def setup(rules, players):
        return ()

    def prompt(rules, state):
        if not state:
            return draw("deal", Dealt, CARDS, seat=1)
        if len(state) == 1:
            return Choose(1, [Wait()])
        if len(state) == 2:
            return Choose(2, [Guess(card) for card in CARDS])
        return Over("shown", [2 if state[0] == state[2] else 1])

    def reduce(rules, state, event):
        return (*state, getattr(event, "card", "wait"))

    def view(rules, state, seat):
        return state if seat == 1 or not state else (None, *state[1:])

    def seen(rules, state, event, seat):
        return Dealt(None) if isinstance(event, Dealt) and seat != 1 else event

    def imagine(rules, view, seat, rng):
        return (view[0] or rng.choice(CARDS), *view[1:]) if view else view

    def panels(rules, view, seat, names):
        return [Text("Card", [view[0] or "?"] if view else [])]
"""


def seated(folder, game=None, seats=("Ann", "Bob"), **options):
    """A live game, and a client for a watcher and for each seat."""
    live = LiveGame(sit(folder, game or write_game(GUESS), seats, **options))
    return live, *(Client(live, live.join(seat)) for seat in range(len(seats) + 1))


def pick(client, text=""):
    command = next(move.command for move in client.view().decision.moves if text in move.label.text)
    client.send(command)
    return command


def card(client):
    return client.view().panels[0].lines[0]


def test_a_game_with_secrets_is_played_through_commands_and_views(folder):
    _, watcher, ann, bob = seated(folder)
    secret = card(ann)
    assert (card(bob), card(watcher)) == ("?", "?")
    assert [c.view().decision.asking for c in (ann, bob)] == [Asking.MOVE, Asking.SECRET_MOVE]
    pick(ann)
    bob.send(commands.GoToStart())
    assert (bob.view().in_past, ann.view().in_past, card(bob)) == (True, False, "?")
    bob.send(commands.GoToEnd())
    bob.send(commands.WriteNote(bob.view().moment, "Bob", "fun", "I know it"))
    pick(bob, secret)
    assert watcher.view().ending.headline == "Bob wins"
    assert card(watcher) == secret
    assert rows(folder, "SELECT name FROM seats WHERE won UNION ALL SELECT text FROM notes") == [
        ("Bob",),
        ("I know it",),
    ]


def test_a_view_is_the_same_bytes_whatever_the_secret_the_seed_and_the_ids(folder):
    secrets, sent = set(), set()
    for seed in range(8):
        _, watcher, ann, bob = seated(folder, seed=seed)
        secrets.add(card(ann))
        before = bob.view()
        pick(ann)
        sent.add(msgspec.msgpack.encode([before, bob.view(), watcher.view(), bob.lines()]))
    assert (len(secrets), len(sent)) == (3, 1)


def test_a_command_for_a_past_moment_another_seat_or_the_host_is_refused(folder):
    live, watcher, ann, bob = seated(folder)
    waiting = ann.view().decision.moves[0].command
    for other in (bob, watcher):
        with pytest.raises(Refused, match="not yours"):
            other.send(waiting)
    with pytest.raises(Refused, match="not for seat 2"):
        bob.send(replace(waiting, seat=2))
    with pytest.raises(Refused, match="no such move"):
        ann.send(replace(waiting, move=-1))
    with pytest.raises(Refused, match="Only the host"):
        bob.send(commands.Reveal(True))
    ann.send(waiting)
    with pytest.raises(StaleCommand):
        ann.send(waiting)
    assert len(events(live.session)) == 2


def test_the_shared_screen_shows_no_secret_until_the_keyboard_is_taken(folder):
    host = Client(seated(folder)[0])
    view = host.view()
    assert (view.decision.asking, card(host)) == (Asking.HAND_OVER, "?")
    with pytest.raises(Refused, match="secret"):
        host.send(commands.Play(view.moment, 1, 0))
    host.send(commands.TakeKeyboard(view.moment))
    assert card(host) != "?"
    pick(host)
    assert card(host) == "?"


def test_the_host_looking_at_a_finished_line_opens_nothing_to_a_seat(folder):
    live, _, ann, bob = seated(folder)
    host = Client(live)
    pick(ann)
    guessing = host.view().moment
    pick(bob)
    host.send(commands.GoTo(0))
    host.send(commands.TryFreshLuck(0))
    host.send(commands.GoTo(guessing))
    assert card(host) != "?"
    assert card(bob) == "?"


def simulated(session, bots, last_round):
    start = session.at(session.tree.root)
    playout = Playout(start.game, start.rules, start.players, start.state)
    seated = [make_bot(start.game, start.players, bot) for bot in bots]
    playout.run(seated, start.seed, Random(start.seed), last_round)
    return playout.events


@pytest.mark.parametrize(
    ("game", "options"), [*((game, {}) for game in ALL), ("weather-or-not", {"clock_seconds": 60})]
)
def test_bots_play_the_game_of_a_simulation_at_the_table_even_when_it_is_reopened(
    folder, game, options
):
    bots = ["random", library.load(game).default_bot]
    live = LiveGame(sit(folder, game, [f"bot:{bot}" for bot in bots], seed=11, **options))
    for number in range(120):
        if number == 4:
            live.close()
            live = LiveGame(archive.open_session(folder, live.session.id))
        if turn := live.bots.turn():
            live.finish_bot_turn(turn, turn.think(lambda: False))
    played, expected = events(live.session), simulated(live.session, bots, 40)
    assert played == (expected if live.session.node.ended else expected[: len(played)])
    assert any(map(live.session.is_clock_event, live.session.cursor.line)) == bool(options)


def test_search_is_charged_for_the_clock_as_it_looks_ahead(folder):
    # Dawdling wins more, but the two decisions that follow it cost more time than there is.
    game = write_game("""
        from takeback.core import *
        players = 1
        score_unit = "points"
        class Go(Event):
            how: str
        class Tick(Event):
            ms: int
        def setup(rules, players):
            return (), 25
        def prompt(rules, state):
            made, left = state
            if not left or made == ("now",) or len(made) == 3:
                return Over("done", scores=[len(made) * bool(left)])
            return Choose(1, [Go("later")] if made else [Go("later"), Go("now")], clock=Clock(left, Tick, 10))
        def reduce(rules, state, event):
            made, left = state
            return (made, left - event.ms) if isinstance(event, Tick) else ((*made, event.how), left)
    """)
    live = LiveGame(sit(folder, game, ["bot:search:40"]))
    live.run_bots()
    assert live.session.position.prompt.scores == [1]


def test_the_clock_runs_only_while_somebody_is_at_the_table(folder):
    seconds = [0]
    live = LiveGame(sit(folder, "weather-or-not", clock_seconds=60), now=lambda: seconds[0])
    host = Client(live)
    for attending, passing in ((True, 10), (False, 500), (True, 49)):
        host.send(commands.Attend(attending, attending))
        seconds[0] += passing
    assert (host.view().clock_ms, live.tick()) == (1000, False)
    seconds[0] += 1
    assert live.tick()
    assert host.view().ending.why == "A clock has run out."
