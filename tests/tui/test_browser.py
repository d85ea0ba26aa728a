"""Whole games from two real browsers and a terminal, through a reload and a restart of the host."""

import sys
import time
from contextlib import ExitStack

import pytest

from hosts import HostProcess, chromium, visit
from running import Terminal, python, wait_until
from sitting import ALL, AWKWARD, rows
from takeback.events.reading import read_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def host(browser):
    with ExitStack() as stack:
        stack.callback(lambda: [context.close() for context in browser.contexts])

        def start(*arguments):
            stack.callback((process := HostProcess(*arguments)).kill)
            return process

        yield start


def state_of(page):
    return page.get_attribute("body", "data-state")


def press(page, liked):
    """Click the first move whose words are liked, or else the first of all."""
    return page.evaluate(
        """(liked) => {
            const moves = [...document.querySelectorAll("[data-state=turn] .move:not(.barred)")];
            const best = liked.map((text) => moves.find((move) => move.innerText.includes(text))).find(Boolean);
            (best ?? moves[0])?.click();
            [...document.querySelectorAll("dialog[open] button")].find((each) => each.innerText === "Yes")?.click();
            return moves.length;
        }""",
        liked,
    )


GAMES = {
    "draft": ([], []),
    "survivalist": ([], ["Roll"]),
    # On this seed a vote comes first, and then the winter that ends the game.
    "mad": (
        [
            f"--set={pair}"
            for pair in (
                "start_nuclears=1",
                "start_population=6",
                "nuclear_power=1",
                "nuclear_upkeep=0",
                "winter_cards=2",
                "treaty_cards=2",
                "crisis_cards=0",
                "boom_cards=0",
                "winters_to_end=1",
                "treaty_percent=100",
            )
        ],
        ["Accept", "Strike", "gainst", "End turn"],
    ),
}


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_to_its_end_from_two_browsers_and_a_terminal(folder, browser, host, game):
    flags, liked = GAMES[game]
    first = host(game, "--players", 3, "--seats", "Ann,Bob,Cy", "--seed", 0, *flags)
    journal = folder.journal(first.said["session"])
    phone, laptop = visit(browser, first.links[1], phone=True), visit(browser, first.links[2])

    def moves():
        return [record for record in read_file(journal).tree.records if getattr(record, "by", None)]

    with Terminal("join", first.links[3]) as terminal:
        terminal.expect("Take back")
        if game == "mad":
            laptop.get_by_role("button", name="Offer a trade").click()
            laptop.locator("select[name=partner]").select_option(index=0)
            laptop.locator("input[name=give_factories]").fill("1")
            laptop.get_by_role("button", name="Send").click()
            phone.get_by_role("button", name="Accept").wait_for()
        restarted, deadline = False, time.monotonic() + 150
        while phone.inner_text("#question") != "The game is over":
            assert time.monotonic() < deadline, phone.inner_text("body")
            if not press(phone, liked) + press(laptop, liked):
                terminal.type("1")
            while terminal.read(0.02):
                pass
            if not restarted and len(made := moves()) >= 7:
                laptop.reload()
                first.kill()
                phone.wait_for_selector("body[data-state=away]")
                again = host(first.said["session"])
                assert again.links == first.links
                assert moves()[: len(made)] == made
                phone.wait_for_selector("body:not([data-state=away])")
                restarted = True
        terminal.expect("the end")
    assert restarted
    assert phone.faults + laptop.faults == []
    origin = first.links[0].rpartition("/")[0]
    assert all(url.startswith(origin) for url in phone.requested + laptop.requested)
    assert rows(folder, "SELECT ended FROM results") == [(True,)]
    assert {move.seat for move in moves()} == {1, 2, 3}
    assert game != "mad" or {"accept", "vote"} <= {move.kind for move in moves()}


@pytest.mark.parametrize("game", ALL)
def test_every_game_fits_a_phone_and_can_be_played_by_keyboard(folder, browser, host, game):
    hosted = host(game, "--seed", 1)
    session = read_file(folder.journal(hosted.said["session"]))
    watcher = visit(browser, hosted.links[0])
    names = [seat["name"] for seat in hosted.said["seats"]]
    seat = next(
        n
        for n, name in enumerate(names, 1)
        if name in watcher.inner_text("#status").removeprefix("Waiting for")
    )
    phone = visit(browser, hosted.links[seat], phone=True)
    assert (state_of(phone), state_of(watcher)) == ("turn", "waiting")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.keyboard.press("1")
    wait_until(
        lambda: (
            len(read_file(folder.journal(hosted.said["session"])).tree.records)
            > len(session.tree.records)
        )
    )
    assert phone.faults + watcher.faults == []


def test_a_board_is_tapped_and_what_players_write_stays_text(folder, browser, host):
    name = "<img src=x onerror=alert(1)>"
    hosted = host("tic-tac-toe", "--seats", f"{name},Bob")
    phone = visit(browser, hosted.links[1], phone=True)
    square = phone.locator(".square").nth(4)
    square.tap()
    assert phone.locator(".move").all_inner_texts() == ["Mark b2"]
    square.tap()
    phone.wait_for_selector("body[data-state=waiting]")
    phone.keyboard.press("n")
    phone.get_by_label("Note", exact=True).fill(" ".join(AWKWARD[:6]))
    phone.get_by_role("button", name="Send").click()
    phone.get_by_role("button", name="Log", exact=True).click()
    assert " ".join(AWKWARD[:6]) in phone.inner_text(".remark")
    assert name in phone.inner_text("#log")
    assert phone.locator("img, b").count() == 0

    phone.get_by_role("button", name="More").click()
    phone.get_by_role("button", name="Ask to take back").click()
    phone.get_by_text("has asked the host").wait_for()
    hosted.type("yes")
    phone.wait_for_selector("body[data-state=turn]")
    phone.get_by_role("button", name="Rules").click()
    assert "Take turns marking a square" in phone.inner_text("dialog .manual")


def test_links_work_behind_a_proxy_that_adds_a_path_and_changes_the_host(browser, host):
    proxy = """
import asyncio, re, sys
async def serve(reader, writer):
    theirs, ours = await asyncio.open_connection("127.0.0.1", int(sys.argv[1]))
    async def pump(source, sink, change):
        while data := await source.read(65536):
            sink.write(change(data))
        sink.close()
    def inward(data):
        return re.sub(rb"Host: \\S+", b"Host: inside", data.replace(b" /games/", b" /"))
    await asyncio.gather(pump(reader, ours, inward), pump(theirs, writer, bytes), return_exceptions=True)
async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()
asyncio.run(main())
"""
    _, _, address, token = host("pig").links[1].split("/")
    with python(proxy, address.partition(":")[2]) as process:
        try:
            page = visit(
                browser, f"http://127.0.0.1:{process.stdout.readline().strip()}/games/{token}"
            )
            assert state_of(page) == "turn"
        finally:
            process.kill()
