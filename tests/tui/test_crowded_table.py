"""The terminal as a tester meets it: a crowded table, held keys, the end, and another game."""

import pytest

import known_answers
from running import drive
from sitting import play_on, sit
from takeback.tui.table.repeats import Repeats


def moves_made(*times, key="1"):
    """For presses at these times, in seconds."""
    clock, timers, made = [0.0], [], []
    repeats = Repeats(lambda delay, act: timers.append((clock[0] + delay, act)), lambda: clock[0])
    for at in (*times, 99):
        while timers and timers[0][0] <= 10 + at:
            clock[0], act = timers.pop(0)
            act()
        clock[0] = 10 + at
        if at != 99:
            repeats.press(key, lambda: made.append(1))
    return len(made)


@pytest.mark.parametrize(("delay", "gap"), [(0.25, 0.03), (0.5, 0.09), (0.66, 0.04)])
def test_a_held_key_makes_one_move(delay, gap):
    assert moves_made(0, *(delay + gap * n for n in range(60))) == 1


@pytest.mark.parametrize(("times", "made"), [((0, 0.2), 1), ((0, 0.5, 1, 1.5), 4), ((0, 2), 2)])
def test_a_double_tap_makes_one_move_and_brisk_play_makes_them_all(times, made):
    assert moves_made(*times) == made


def test_with_17_piles_my_hand_counts_and_moves_are_in_sight_and_the_rest_is_one_key_away(folder):
    async def script(app):
        state = app.session.position.state
        for shown in ("Ann's hand", "coins", "1 Buy ", "Laboratory", *state.hand[0]):
            assert shown in app.text
        assert "+2 cards, +1 action" not in app.text
        await app.press("b")
        assert "+2 cards, +1 action" in app.text

    session = sit(folder, known_answers.path_of("provinces"), ["Ann", "bot:random"])
    while "Buy" not in session.position.prompt.question:
        play_on(session, 1)
    drive(folder, script, session)


def test_with_12_creatures_in_play_my_hand_counts_and_moves_are_in_sight(folder):
    swarm = {
        f"cards.{name}.on_play": "spawn 6 Wisp" for name in ("Rat", "Ghoul", "Imp", "Seer", "Wall")
    }
    session = sit(folder, "card-duel", ["Ann", "bot:random"], **swarm, **{"cards.Wisp.attack": 0})
    while sum(map(len, session.position.state.field)) < 12 or session.position.prompt.seat != 1:
        play_on(session, 1, seed=session.node.step)

    async def script(app):
        for shown in ("Ann's hand", "life", "mana", "Ann: ", *session.position.state.hand[0]):
            assert shown in app.text
        assert "scroll" not in app.text

    drive(folder, script, session)


def test_a_map_too_tall_for_the_screen_keeps_its_letters_on_the_edge_and_follows_my_piece(folder):
    async def script(app):
        lines = app.text.splitlines()
        assert lines[1].startswith("   a b c d")
        assert lines[22].startswith("22 ")
        assert "██" in lines[22][:47]

    seats = ["bot:sensible", "bot:sensible", "Ann", "bot:sensible"]
    drive(folder, script, sit(folder, "survivalist", seats))


def test_the_end_has_a_score_sheet_and_offers_another_game(folder):
    async def script(app):
        await app.press("enter")
        for shown in ("The last round is over.", "districts", "total", "★ "):
            assert shown in app.text
        await app.press("a")
        assert app.session.names[1:] == ("Bob", "Ann")
        assert not app.session.node.ended

    drive(folder, script, play_on(sit(folder, "worker-placement")))
