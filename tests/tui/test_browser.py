"""The page in a real browser: whole games, old phones, and connections that go wrong."""

import sys
import time
from contextlib import ExitStack
from itertools import cycle

import pytest

from hosts import HostProcess, chromium, new_page, visit
from proxies import Proxy
from running import Terminal, wait_until
from sitting import AWKWARD, rows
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
        terminal.expect("Welcome to")
        terminal.type("p")
        if game == "mad":
            laptop.get_by_role("button", name="Offer a trade").click()
            laptop.locator("select[name=partner]").select_option(index=0)
            laptop.locator("input[name=give_factories]").fill("1")
            laptop.get_by_role("button", name="Send").click()
            phone.get_by_role("button", name="Accept").wait_for()
        keys = cycle("1\r")
        restarted, deadline = False, time.monotonic() + 150
        while phone.inner_text("#question") != "The game is over":
            assert time.monotonic() < deadline, phone.inner_text("body")
            if not press(phone, liked) + press(laptop, liked):
                terminal.type(next(keys))  # One key again and again would be taken for a held one.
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


def test_a_board_is_tapped_and_what_players_write_stays_text(folder, browser, host):
    name = "<img src=x onerror=alert(1)>"
    hosted = host("tic-tac-toe", "--seats", f"{name},Bob")
    phone = visit(browser, hosted.links[1], phone=True)
    square = phone.locator(".square").nth(4)
    square.tap()
    assert phone.locator(".move").all_inner_texts() == ["Mark b2"]
    square.tap()
    phone.wait_for_selector("body[data-state=waiting]")
    phone.wait_for_selector("body:not([data-busy])")
    phone.keyboard.press("n")
    phone.get_by_label("Note", exact=True).fill(" ".join(AWKWARD[:6]))
    phone.get_by_role("button", name="Send").click()
    phone.get_by_role("button", name="Log", exact=True).click()
    assert " ".join(AWKWARD[:6]) in phone.inner_text(".remark")
    assert name in phone.inner_text("#log")
    assert phone.locator("img, main b").count() == 0

    phone.get_by_role("button", name="More").click()
    phone.get_by_role("button", name="Ask to take back").click()
    phone.get_by_text("has asked the host").wait_for()
    hosted.type("yes")
    phone.wait_for_selector("body[data-state=turn]")
    phone.get_by_role("button", name="Rules").click()
    assert "Take turns marking a square" in phone.inner_text("dialog .manual")


@pytest.mark.parametrize("ending", ["", "/", "/?fbclid=IwAR0"])
def test_links_work_behind_a_proxy_that_adds_a_path_and_changes_the_host(browser, host, ending):
    with Proxy(host("pig").links[1]) as proxy:
        assert state_of(visit(browser, proxy.link + ending)) == "turn"


def test_a_proxy_that_does_not_forward_websockets_is_named(browser, host):
    with Proxy(host("pig").links[1], "no sockets") as proxy:
        (page := new_page(browser)).goto(proxy.link)
        page.get_by_text("does not forward WebSockets").wait_for()
        proxy.fault = None
        page.wait_for_selector("body[data-state=turn]")


def stop_time(page):
    """The page's timers then run only by `skip()`, which runs the latest and returns its delay."""
    page.add_init_script(
        """{
            const timers = new Map();
            let count = 0;
            window.setTimeout = (act, delay) => (timers.set(++count, [act, delay]), count);
            window.clearTimeout = (id) => timers.delete(id);
            window.due = () => [...timers.values()].pop()?.[1];
            window.skip = () => {
                const [id, [act, delay]] = [...timers].pop();
                timers.delete(id);
                act();
                return delay;
            };
        }"""
    )


PATIENCE, QUIET = 8000, 7000


def until_due(page, condition):
    wait_until(lambda: page.evaluate(f"due() {condition}"))


def test_a_waiting_page_notices_a_silent_line_and_catches_up(browser, host):
    hosted = host("tic-tac-toe")
    with Proxy(hosted.links[2]) as proxy:
        bob = visit(browser, proxy.link, prepare=stop_time)
        for _ in range(3):  # A line that is only quiet answers its test.
            until_due(bob, f"=== {QUIET}")
            bob.evaluate("skip()")
        until_due(bob, f"=== {QUIET}")
        assert state_of(bob) == "waiting"

        proxy.fault = "silent"
        press(ann := visit(browser, hosted.links[1]), [])
        ann.wait_for_selector("body[data-state=waiting]")
        assert bob.evaluate("[skip(), skip()]") == [QUIET, PATIENCE]
        assert "cannot be reached" in bob.inner_text("#status")

        assert bob.evaluate("[skip(), skip()]") == [500, PATIENCE], "a try that hangs is given up"
        until_due(bob, f"=== {PATIENCE}")
        assert bob.evaluate("[skip(), due()]") == [PATIENCE, 1000]
        proxy.fault = None
        proxy.hang_up()
        bob.evaluate("skip()")
        bob.wait_for_selector("body[data-state=turn]")
        assert bob.faults == []


def test_a_page_tries_again_with_growing_pauses_while_a_tunnel_answers_404(browser, host):
    hosted = host("pig")
    with Proxy(hosted.links[1]) as tunnel:
        page = visit(browser, tunnel.link, prepare=stop_time)
        for _ in range(2):  # The pauses are short again after a success.
            tunnel.fault = "missing"
            tunnel.hang_up()
            page.wait_for_selector("body[data-state=away]")
            for pause in (500, 1000, 2000, 4000):
                until_due(page, f"=== {pause}")
                assert "cannot be reached" in page.inner_text("#status")
                page.evaluate("pause => pause < 4000 && skip()", pause)
            tunnel.fault = None
            page.evaluate("dispatchEvent(new Event('online'))")
            page.wait_for_selector("body[data-state=turn]")

        tunnel.hang_up()
        page.wait_for_selector("body[data-state=away]")
        hosted.type("renew 1")
        wait_until(lambda: page.request.head(hosted.links[1]).status == 404)
        page.evaluate("skip()")
        page.get_by_text("no longer leads to a seat").wait_for()


def test_only_a_mouse_previews_a_move_by_arriving_over_it(browser, host):
    page = visit(browser, host("tic-tac-toe").links[1], phone=True)
    page.get_by_role("button", name="List all 9").tap()
    move, picked = page.locator(".move").first, page.locator(".square.picked")
    for event in ("pointerover", "pointerenter", "mouseover", "mouseenter", "mousemove"):
        move.dispatch_event(event, {"pointerType": "touch"})
    assert picked.count() == 0, "iOS would send no click"
    move.hover()
    assert picked.count() == 1


def test_the_page_works_without_what_safari_15_lacks(browser, host):
    def as_safari(page):
        page.add_init_script(
            """delete Array.prototype.at;
            delete Navigator.prototype.userActivation;
            delete Navigator.prototype.vibrate;
            for (const name of ["showModal", "close", "open"]) delete HTMLDialogElement.prototype[name];"""
        )

    page = visit(browser, host("tic-tac-toe").links[1], phone=True, prepare=as_safari)
    page.get_by_role("button", name="More").tap()
    page.get_by_role("button", name="Change my name").tap()
    page.get_by_label("Your name").fill("Ann ")
    page.keyboard.press("1")
    page.get_by_role("button", name="Send").tap()
    page.get_by_role("dialog").wait_for(state="hidden")
    assert "You are Ann 1" in page.inner_text("#when")
    page.get_by_role("button", name="List all 9").tap()
    page.locator(".move").first.tap()
    page.wait_for_selector("body[data-state=waiting]")
    assert page.faults == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_colours_follow_the_system_until_the_player_chooses(browser, host, scheme):
    page = visit(browser, host("tic-tac-toe").links[1], color_scheme=scheme)
    fills = {"light": "rgb(230, 225, 210)", "dark": "rgb(48, 59, 73)"}

    def fill():
        return page.locator(".square rect").first.evaluate("each => getComputedStyle(each).fill")

    assert fill() == fills.pop(scheme)
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Light or dark").click()
    wait_until(lambda: fill() in fills.values())
    page.reload()
    assert fill() in fills.values()
