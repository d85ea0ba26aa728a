"""What a screen shows is the same whatever the secrets that its viewer may not know."""

import re
from random import Random

from running import drive
from sitting import play_on, rows, sit, write_game
from takeback.core import TABLE

SPIES = """
    from takeback.core import *

    class Drew(Event):
        word: str

    class Say(Event):
        word: str

    def setup(rules, players):
        return ()

    def prompt(rules, state):
        if len(state) < 2:
            return draw("deal", Drew, [["walrus", "wombat"], ["zebra", "zebu"]][len(state)], seat=len(state) + 1)
        seat = len(state) % 2 + 1
        return Over("told") if len(state) == 6 else Choose(seat, [Say(state[seat - 1]), Say("pass")])

    def reduce(rules, state, event):
        return (*state, event.word)

    def view(rules, state, seat):
        return tuple(word if n % 2 + 1 == seat else "?" for n, word in enumerate(state))

    def seen(rules, state, event, seat):
        return event if len(state) % 2 + 1 == seat else type(event)("?")

    def imagine(rules, view, seat, rng):
        return view
"""
TOUR = ["[", "[", "l", "escape", "t", "escape", "n", "escape", "w", "end"]


def knows(app):
    return {
        name for name, hint in (("Ann", "w[ao][lm]"), ("Bob", "zeb")) if re.search(hint, app.text)
    }


def test_a_hand_over_comes_before_each_persons_secrets_and_rewinding_shows_no_others(folder):
    session = sit(folder, write_game(SPIES))

    async def script(app):
        for name in ("Ann", "Bob", "Ann"):
            assert f"Pass the keyboard to {name}" in app.text
            await app.press("escape")
            assert knows(app) == set()
            await app.press("enter", "enter")
            assert knows(app) == {name}
            for key in TOUR:
                await app.press(key)
                assert knows(app) <= {name}, key
                if key == "w" and app.app.screen is not app.table:
                    await app.press("escape")
            await app.press("1")
        await app.press("enter", "1", "escape")
        assert knows(app) == {"Ann", "Bob"}

    drive(folder, script, session, (140, 45))


def test_one_person_gets_no_hand_over_and_sees_a_bots_secrets_only_by_the_logged_switch(folder):
    session = sit(folder, write_game(SPIES), ["Ann", "bot:random"])

    async def script(app):
        for key in ["1", *TOUR[:-2], "r", "]", "w"]:
            await app.press(key)
            assert knows(app) <= {"Ann"}
            assert "Hand over" not in app.text
        assert "secret" in app.toasts
        await app.press("v", "y")
        assert "All secrets are revealed" in app.text
        assert knows(app) == {"Ann", "Bob"}

    drive(folder, script, session, (140, 45))
    assert rows(folder, "SELECT data FROM records WHERE kind = 'reveal'") == [('{"on":true}',)]


def test_neither_a_second_enter_nor_a_change_of_seats_skips_the_hand_over(folder):
    async def script(app):
        app.app.screen.guard = 999
        await app.press("enter")
        assert knows(app) == set()
        await app.press("space", "c", "right", "enter")
        assert "Pass the keyboard to Bob" in app.text
        await app.press("escape")
        assert knows(app) == set()

    drive(folder, script, sit(folder, write_game(SPIES)))


def test_a_vote_is_handed_over_and_nothing_else_in_that_game_is(folder):
    session = sit(folder, "mad", ["Ann", "Bob", "Cy"], seed=1, treaty_cards=30)
    while not session.position.prompt.secret:
        assert all(
            session.position.view(seat) == session.position.view(TABLE) for seat in (1, 2, 3)
        )
        play_on(session, 1, "random", Random(session.node.id).random())

    async def script(app):
        assert "Pass the keyboard" in app.text
        await app.press("enter", "1")
        assert "Pass the keyboard" in app.text

    drive(folder, script, session)


def test_any_person_trades_out_of_turn(folder):
    session = sit(folder, "mad", ["Ann", "Bob"])

    async def script(app):
        assert "Hand over" not in app.text
        await app.press("o", "down", "enter", "down")
        await app.fill("9")
        await app.press("enter")
        assert app.app.screen is not app.table  # Bob has no 9 of anything.
        await app.fill("0")
        await app.press("down")
        await app.fill("1")
        await app.press("enter")
        assert (session.node.entry.seat, session.position.prompt.seat) == (2, 1)

    drive(folder, script, session)
