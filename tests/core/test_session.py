from random import Random

import pytest

from running import python
from sitting import ALL, events, moves, play_on, rows, sit
from takeback.analytics.db import archive
from takeback.core import Choose, Refused
from takeback.core.examples.pig import Hold, Roll, Rolled
from takeback.core.loading import library
from takeback.events import marks


def reopen(session):
    session.close()
    return archive.open_session(
        session.storage.folder, str(session.storage.folder.journal(session.id))
    )


@pytest.mark.parametrize("game", ALL)
def test_any_wandering_leaves_a_log_that_folds_to_the_live_states(folder, game):
    rng, seats = Random(3), ["A", "B", "C", "D"][: library.load(game).default_players]
    session = sit(folder, game, seats)
    for _ in range(25):
        play_on(session, rng.randint(1, 8), "random", rng.random())
        session.go(rng.choice(list(session.tree.nodes.values())))
        if rng.random() < 0.2 and not session.node.ended:
            session.fresh_luck()
        session.advance()
    start = session.at(session.tree.root)
    for node in rng.sample(list(session.tree.nodes.values()), 12):
        state = start.game.setup(start.rules, start.players)
        for event in events(session, node.path()):
            state = (
                start.game.reduce(start.rules, state, event)
                if type(event) in start.game.events.values()
                else state
            )
        session.go(node)
        assert session.position.state == state

    again = reopen(session)
    assert not again.notices
    assert again.tree.records == session.tree.records
    assert (again.node.id, again.tree.main.id) == (session.node.id, session.tree.main.id)
    assert len(again.tree.lines) > 1
    for number, moment in session.moments.items():
        assert again.moments[number].event == moment.event
        assert again.moments[number].position.state == moment.position.state


def test_a_seed_gives_the_same_game_in_another_process(folder, monkeypatch):
    code = (
        "import sys, pathlib; from sitting import *; from takeback.events.folder import Folder\n"
        "for game in FIVE:\n"
        "    session = sit(Folder(pathlib.Path('other')), game, seed=5)\n"
        "    print(play_on(session, 60, 'random').node.id)"
    )
    printed = []
    for hashing in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", hashing)
        with python(code) as other:
            printed.append(other.stdout.read().split())
    # An id is a hash of the whole line that leads to it.
    assert printed[0] == printed[1]
    assert printed[0][0] == str(play_on(sit(folder, "dark-winter", seed=5), 60, "random").node.id)


def test_an_illegal_move_is_refused_with_its_reason_and_logs_nothing(folder):
    session = sit(folder)
    before = folder.journal(session.id).read_bytes()
    with pytest.raises(Refused, match="not one of the moves"):
        session.play(Hold())
    with pytest.raises(Refused, match="for seat 1 to decide"):
        session.play(Roll(), seat=2)
    with pytest.raises(Refused):
        session.play(Rolled(6))
    assert folder.journal(session.id).read_bytes() == before


def test_the_same_move_follows_its_line_and_another_branches(folder):
    session = play_on(sit(folder, "tic-tac-toe"), 4)
    played, tip = events(session), session.node
    session.go(session.tree.root)
    session.play(played[0])
    assert (len(session.tree.lines), session.cursor.line[-1]) == (1, tip)
    session.play(next(move for move in moves(session) if move != played[1]))
    assert len(session.tree.lines) == 2
    assert events(session, tip.path()) == played


def nights(session):
    line = zip(session.cursor.line, session.cursor.line[1:], strict=False)
    return [
        session.moments[node.id].event
        for before, node in line
        if node.entry.origin == "chance" and "night" in session.at(before).prompt.stream
    ]


def test_a_branch_keeps_unrelated_luck_and_fresh_luck_changes_it(folder):
    session = play_on(sit(folder, "dark-winter", "ABCD", seed=2), bot="sensible")
    first = nights(session)
    session.go(session.cursor.first_stop())
    idle = nights(play_on(session, bot="idle"))
    assert len(idle) >= 3
    assert idle == first[: len(idle)]
    tries = []
    for _ in range(8):
        session.go(session.tree.root)
        session.fresh_luck()
        tries.append(nights(play_on(session, bot="idle"))[:3])
    assert any(each != idle[:3] for each in tries)


def test_stepping_goes_by_move_and_by_round(folder):
    session = play_on(sit(folder, "dark-winter", "ABCD", seed=2))
    last = session.node.entry.round
    session.step(-1)
    assert isinstance(session.position.prompt, Choose)
    while session.position.round > 2:
        session.step(-1, by_round=True)
    session.step(-1)
    assert session.position.round == 1
    session.step(1, by_round=True)
    assert session.position.round == 2
    for _ in range(last):
        session.step(1, by_round=True)
    assert session.node.ended


def test_typed_rolls_are_asked_for_refereed_and_marked(folder):
    session = sit(folder, table_dice=True)
    session.play(Roll())
    with pytest.raises(Refused, match="cannot come up"):
        session.roll(Rolled(7))
    session.roll(Rolled(5))
    session.step(-1)  # A slip: it was a 6.
    session.roll(Rolled(6))
    session.play(Roll())
    session.roll()
    typed = rows(
        folder, "SELECT typed FROM events WHERE origin = 'chance' AND main_line ORDER BY event_id"
    )
    assert typed == [(True,), (False,)]
    assert events(session)[1] == Rolled(6)


def test_a_typed_roll_stands_when_its_line_is_followed_with_the_apps_dice(folder):
    for face in (2, 3):  # The app's own roll cannot be both.
        session = sit(folder, table_dice=True)
        session.play(Roll())
        session.roll(Rolled(face))
        session.annotate(marks.Dice(False))
        session.go(session.tree.root)
        session.play(Roll())
        assert (session.position.state.pot, len(session.tree.lines)) == (face, 1)


def test_a_house_rule_holds_from_its_moment_on_its_line_alone(folder):
    session = play_on(sit(folder), 10)
    session.step(-1)
    before = session.node
    with pytest.raises(Refused, match="only makes sense at set-up"):
        session.house_rule("head start", 5)
    session.house_rule("Target", "20")
    play_on(session)
    assert 20 <= max(session.position.state.banked) < 100
    again = reopen(session)
    assert (again.position.rules.target, again.at(before).rules.target) == (20, 100)
    assert rows(
        folder, "SELECT house_ruled, rules->>'target' FROM results JOIN sessions USING (session_id)"
    ) == [(True, "100")]
    assert rows(folder, "SELECT house_ruled FROM lines ORDER BY line") == [(False,), (True,)]


def test_time_is_its_own_event_and_does_not_make_the_same_move_a_branch(folder):
    session = sit(folder, "weather-or-not", clock_seconds=60)
    start, move = session.node, moves(session)[0]
    session.play(move, clock_ms=1500)
    time, made = (node.entry for node in session.cursor.line[start.step + 1 : start.step + 3])
    assert (time.origin, made.origin) == ("rule", "player")
    assert 1500 in time.data.values()
    session.step(-1)
    assert session.node is start
    session.play(move, clock_ms=20)
    assert len(session.tree.lines) == 1
    assert not reopen(session).notices


def test_a_move_made_after_the_deadline_is_not_made(folder):
    session = sit(folder, "weather-or-not", clock_seconds=60)
    session.play(moves(session)[0], clock_ms=61_000)
    assert session.node.entry.outcome.ending == "out-of-time"
    assert all(node.entry.origin != "player" for node in session.cursor.line[1:])
