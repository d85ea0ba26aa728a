"""A sheet in the terminal: from the home screen to a free table, or to paper."""

import os
from pathlib import Path

from running import drive

CARDS = "Name,Qty,Cost\nThug,20,3\n"


def test_the_usual_acts_take_one_key_and_the_set_up_is_remembered(folder):
    Path("heist.csv").write_text(CARDS)

    async def script(app):
        await app.press("f", "enter")
        await app.until("Set up Heist")
        await app.press("left", *["down"] * 5)
        await app.fill("3")
        await app.press("enter")
        await app.until("Play Thug")
        await app.press("g", "x", "1", "R")
        await app.click("Turn Thug")
        await app.press("k", "k", "j", "z", "up", "k")
        first = app.session.position.state
        await app.press("e", "escape", "f", "enter")
        await app.until("Set up Heist")
        await app.press("enter")
        await app.until("Play Thug")
        return first, app.session.position.state

    first, second = drive(folder.use(), script)
    assert [first[name].size for name in ("hand 1", "Heist discards", "Play area 1")] == [2, 1, 1]
    assert (first.counts, len(first.faces)) == ((("Score", (1,)),), 1)
    (played,) = first["Play area 1"].cards
    assert (played.turned, played.counters, played.face_down) == (True, 1, True)
    assert (second.players, second.hand(1).size) == (1, 3)


def test_saving_the_sheet_offers_the_new_cards(folder):
    (sheet := Path("heist.csv")).write_text(CARDS)

    async def script(app):
        await app.press("f", "enter")
        await app.until("Set up Heist")
        await app.press("left", "enter")
        await app.until("cost 3")
        sheet.write_text(CARDS.replace(",3", ",4"))
        os.utime(sheet, (1, 1))
        await app.until("Thug costs 4, not 3")
        await app.press("enter")
        await app.until("cost 4")
        return app.session.position.state.hand(1).size

    assert drive(folder.use(), script) == 5


def test_the_home_screen_prints_a_sheet(folder):
    Path("heist.csv").write_text(CARDS)

    async def script(app):
        await app.press("c", "enter")
        await app.until("20 cards on 3 pages")

    drive(folder.use(), script)
    assert Path("heist-v1.pdf").read_bytes().startswith(b"%PDF")
