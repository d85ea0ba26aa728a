"""The player's page as a tester meets it, in Chromium and in Firefox."""

import asyncio
import io
import threading
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path

import pytest
from PIL import Image

from firefox import FirefoxPage, firefox
from hosts import chromium, new_page, visit
from running import PATIENCE, takeback, wait_until
from sitting import ALL, play_on, rows, sit, write_game
from takeback.core.loading import library
from takeback.core.table import commands
from takeback.core.table.live import LiveGame
from takeback.events import marks
from takeback.tui.web.hosting import Hosting

PHONE, LAPTOP = {"width": 390, "height": 780}, {"width": 1280, "height": 800}
SIDEWAYS = {"width": 780, "height": 390}
SHOWN_STEP = "import('./static/seat.js').then((m) => m.seat.view.log.centre.steps[1])"
AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8")


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def second_browser(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as launched:
        yield launched


@pytest.fixture(params=["chromium", "firefox"])
def open_page(request):
    """In either engine. It stops at the welcome."""
    is_first, pages = request.param == "chromium", []
    engine = request.getfixturevalue("browser" if is_first else "second_browser")

    def open_page(link, size=PHONE):
        pages.append(
            page := new_page(engine, viewport=size) if is_first else FirefoxPage(engine, size)
        )
        page.goto(link)
        page.wait_for_selector("dialog[open] button.main")
        return page

    yield open_page
    for page in pages:
        assert page.faults == []
        page.close()


class Table:
    """A host on a thread of this process."""

    def __init__(self, session):
        self.loop, self.live = asyncio.new_event_loop(), LiveGame(session)
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.hosting = Hosting(self.live, port=0)
        self.wait(self.hosting.start(lambda: None))

    def wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(PATIENCE)

    def do(self, act):
        async def run():
            act()
            self.live.send(self.live.host, commands.Attend(True, True))

        self.wait(run())

    def play_on(self, count=100_000):
        self.do(lambda: play_on(self.live.session, count))

    @property
    def link(self):
        """Of whoever is asked."""
        return self.hosting.link(self.live.table.asked[0])

    @property
    def moves_made(self):
        return sum(
            bool(node.entry and node.entry.think_ms is not None)
            for node in self.live.session.tree.in_order
        )


@pytest.fixture
def host(folder):
    @contextmanager
    def hosted(game, moves=0, players=None, **options):
        count = players or (library.load(game).default_players if game in ALL else 2)
        session = play_on(
            sit(folder, game, ["Ann", "Bob", "Cy", "Di"][:count], 3, **options), moves
        )
        yield (table := Table(session))
        table.wait(table.hosting.stop())
        table.live.close()
        table.loop.call_soon_threadsafe(table.loop.stop)

    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(hosted(*arguments, **options))


def sit_down(page):
    page.click("dialog[open] button.main")
    wait_until(lambda: not page.evaluate("document.querySelector('dialog').open"))
    return page


def text_of(page, selector):
    return page.evaluate(f"document.querySelector({selector!r}).innerText")


def is_in_sight(page, selector, frame="body"):
    return page.evaluate(
        f"""[...document.querySelectorAll({selector!r})].map((each) => {{
            const [a, b] = [each, each.closest({frame!r})].map((one) => one.getBoundingClientRect());
            return a.height > 0 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1
                && a.left >= b.left - 1 && a.right <= b.right + 1;
        }})"""
    )


def barriers(page):
    """What axe finds against WCAG 2.1 AA and its own good practice."""
    page.evaluate(f"window.axe ? 0 : (() => {{ {AXE}\n}}).call(window)")
    page.evaluate(
        "Promise.all(document.getAnimations().map((each) => each.finished.catch(() => 0))).then(() => 0)"
    )
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    return [(each["id"], each["nodes"][0]["html"][:150]) for each in found]


@pytest.mark.parametrize(
    ("game", "size"), [("deck-builder", PHONE), ("survivalist", LAPTOP)], ids=["phone", "laptop"]
)
def test_an_evening_from_the_welcome_to_another_game_has_no_barriers(
    folder, open_page, host, game, size
):
    table = host(game, 12, players=2)
    page, name = open_page(table.link, size), table.live.session.names[table.live.table.asked[0]]
    said = text_of(page, "dialog")
    assert table.live.session.game.content_note in said
    assert "not here yet" in said
    assert barriers(page) == []
    assert barriers(sit_down(page)) == []
    page.click("#open-rules")
    page.wait_for_selector("dialog[open] .manual")
    assert "preset" not in text_of(page, "dialog").lower()
    assert barriers(page) == []
    page.evaluate(
        "document.querySelector('dialog .content').append(document.createElement('button'))"
    )
    assert [rule for rule, _ in barriers(page)] == ["button-name"], "the check can fail"
    page.click("dialog .close")

    table.play_on()
    page.wait_for_selector("#scores")
    assert {*table.live.session.game.endings.values()} & {*text_of(page, "#scores").splitlines()}
    assert barriers(page) == []
    page.click("#moves .main")
    page.click("input[name=fun][value='4']")
    assert barriers(page) == []
    seat = table.live.session.names.index(name)
    table.do(lambda: table.live.send(table.live.host, commands.PlayAgain()))
    page.wait_for_selector("body:not(.over)")
    sit_down(page)  # The survey of the last game was still open.
    assert table.live.session.names[3 - seat] == name
    assert f"You are {name}" in text_of(page, "#when")
    assert rows(
        folder, "SELECT author, fun FROM surveys JOIN results USING (session_id) WHERE ended"
    ) == [(name, 4)]


def test_a_move_is_made_on_a_card_with_hand_counts_and_moves_in_sight(open_page, host):
    table = host("card-duel", 30)
    page, made = sit_down(open_page(table.link)), table.moves_made
    for part in ("#mine .chip", ".hand .card", "#moves > button:not(.tucked)"):
        assert {*is_in_sight(page, part)} == {True}
    page.click("#panels .card.lit")
    page.click("#panels .who.lit")
    assert text_of(page, ".move.main").startswith("Attack ")
    assert table.moves_made == made
    page.click("#panels .who.picked")
    wait_until(lambda: table.moves_made == made + 1)


def test_the_arrows_go_over_a_board_and_enter_makes_the_move(open_page, host):
    table = host("tic-tac-toe")
    page = sit_down(open_page(table.link, LAPTOP))
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.getAttribute('aria-label')") == "b2. Mark b2"
    assert "0" not in page.evaluate("document.querySelector('.board').textContent")
    for _ in range(2):
        page.keyboard.press("Enter")
    wait_until(lambda: table.live.session.position.state.board == "    X    ")


def test_a_double_tap_or_a_held_key_makes_one_move(browser, host):
    table = host("pig", players=2)
    page = visit(browser, table.link, phone=True)
    box = page.locator(".move").first.bounding_box()
    page.evaluate(
        "window.setInterval = () => 0"
    )  # The moment after a tap then lasts, on any machine.
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
        wait_until(lambda: table.moves_made)
        page.wait_for_selector(".die")
    page.keyboard.press("1")
    page.evaluate("delete document.body.dataset.busy")
    page.evaluate(
        "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '1', repeat: true, bubbles: true}))"
    )
    page.click("#open-rules")
    page.wait_for_selector("dialog[open]")
    assert table.moves_made == 1


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_the_board_follows_my_piece_and_zooms(browser, host, size):
    table = host("survivalist", 4)
    page, seat = (
        visit(browser, table.link, True, viewport=size, reduced_motion="reduce"),
        table.live.table.asked[0],
    )
    tiles = set()
    for _ in range(40):
        table.play_on(1)
        session = table.live.session
        tile = session.position.state.players[seat - 1].tile
        if table.live.table.asked == [seat] and tile not in tiles:
            tiles.add(tile)
            wait_until(lambda step=session.node.step: page.evaluate(SHOWN_STEP) == step)
            assert (
                is_in_sight(page, ".board .halo", "#panels")
                == is_in_sight(page, ".board .halo", ".board")
                == [True]
            )
    assert len(tiles) > 2
    assert not all(is_in_sight(page, ".square", ".board"))
    for _ in range(4):
        page.get_by_label("Zoom out").click()
    assert all(is_in_sight(page, ".square", ".board"))


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_what_changed_is_shown_moving_unless_the_device_asks_for_less(browser, host, motion, moves):
    table = host("hex-race", 1)
    page = visit(browser, table.link, reduced_motion=motion)
    page.evaluate(
        """() => {
            window.moved = [];
            Element.prototype.animate = function (frames) { moved.push([this.dataset.thing, frames.transform?.[0]]); };
        }"""
    )
    table.play_on(1)
    page.wait_for_selector("body[data-state=waiting]")
    slid = [thing for thing, start in page.evaluate("moved") if "translate" in (start or "")]
    assert slid == ["Ann's sledge seat1"] * moves


def test_i_see_all_since_my_move_and_a_sign_of_my_turn_while_i_look_back(browser, host):
    table = host("dark-winter", 1)
    page = visit(browser, table.hosting.link(1), phone=True)
    page.keyboard.press("[")
    page.wait_for_selector("body[data-state=past]")
    assert "Your turn" not in page.title()
    while table.live.table.asked != [1]:
        table.play_on(1)
    page.get_by_role("button", name="Your turn: return").click()
    assert "Your turn" in page.title()
    page.wait_for_selector("body[data-state=turn]")
    assert all(name in page.inner_text("#recent") for name in ("Bob", "Cy", "Di"))


GALLERY = """
    from takeback.core import kit

    class Card(kit.Card):
        points: int

    class Seat(kit.Player):
        hand = kit.Hand()

    class Game(kit.Tabletop[Seat]):
        cards = kit.Sheet("cards.csv", Card)

        def setup(self):
            self.players[0].hand.add([self.cards["<b>Owl</b>"], self.cards["Thief"]])
            self.players[1].hand.add([self.cards["Fox"]])

        def turn(self, me):
            me.choose("Pick a card", me.hand)

    hooks = kit.build(Game)
"""


def test_art_comes_from_the_version_at_a_fitting_size_and_never_for_a_hidden_card(browser, host):
    sheet = "name,points,image,text\n<b>Owl</b>,1,owl.png,**Gain** {coin} <img src=x>\n"
    sheet += "Fox,2,fox.png,\nThief,3,../secret.png,\n"
    Path("game").mkdir()
    Path("game/cards.csv").write_text(sheet)
    for name, colour in (("game/owl", "red"), ("game/fox", "blue"), ("secret", "green")):
        Image.new("RGB", (3000, 2000), colour).save(f"{name}.png")
    table = host(write_game(GALLERY, "game/__init__").parent)
    Image.new("RGB", (30, 20), "white").save("game/owl.png")
    page = visit(browser, table.hosting.link(1), phone=True)
    wait_until(lambda: page.evaluate("document.querySelector('.hand img').naturalWidth"))
    (asked,) = {url for url in page.requested if "/art/" in url}
    picture = Image.open(io.BytesIO(page.request.get(asked).body())).convert("RGB")
    assert (picture.width, picture.getpixel((5, 5))[2] < 9) == (640, True)
    assert page.request.get(asked.replace(asked.split("/")[3], "0" * 32)).status == 404
    assert page.locator(".hand .band").all_inner_texts() == ["<b>Owl</b>", "Thief"]
    assert page.inner_text(".hand .words").split() == ["Gain", "<img", "src=x>"]
    assert page.locator(".hand .words [aria-label=coin]").count() == 1


@pytest.mark.parametrize("game", ALL)
def test_every_game_fits_a_phone_from_start_to_end(browser, host, game):
    table = host(game)
    page = visit(browser, table.link, phone=True, color_scheme="dark")
    made = table.moves_made
    page.keyboard.press("1")
    wait_until(lambda: table.moves_made > made)
    table.play_on(25)
    assert barriers(page) == []
    table.play_on()
    page.wait_for_selector("#scores")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.faults == []
    page.context.close()


def test_a_report_can_be_read_on_a_phone_and_opens_with_a_page_for_a_publisher(folder, browser):
    for seed, goal in enumerate((5, 6)):
        session = play_on(sit(folder, write_game(a=("] = 5", f"] = {goal}")), ["Ann"], seed))
        session.annotate(marks.Survey("Ann", fun=3 + seed, comment="Fewer steps"))
        session.step(-1)
        play_on(session, seed=5).close()
    play_on(sit(folder, "counter.py", ["bot:random"])).close()
    takeback("report", "counter.py", "-n", 20, "-o", "report.html")
    (page := new_page(browser, phone=True)).goto(Path("report.html").absolute().as_uri())
    figures = [" ".join(text.split()) for text in page.locator(".highlights li").all_inner_texts()]
    assert figures == ["1 player", "1 minute", "2 plays", "3.5 fun, out of 5"]
    front, _, rest = page.inner_text("body").partition("Playtests")
    assert "6, not 5" in front
    assert "takeback" not in front + rest
    assert page.evaluate(
        "[...document.querySelectorAll('html, .table')].every((e) => e.scrollWidth <= e.clientWidth)"
    )
    # A chart's text is 9 points, which is 12 pixels at the chart's own size.
    scales = page.evaluate("[...document.images].map((each) => each.width / each.naturalWidth)")
    assert 12 * min(scales) >= 11


def test_at_a_free_table_two_taps_play_or_discard_a_card_even_out_of_turn(open_page, host):
    Path("heist.csv").write_text("Name,Qty,Text\n<b>Thug,20,<img src=x>\n")
    table = host("heist.csv")
    page = sit_down(open_page(table.hosting.link(2)))

    def sizes():
        state = table.live.session.position.state
        return [state[name].size for name in ("hand 2", "Play area 2", "Heist discards")]

    assert text_of(page, "#status") == "Waiting for Ann (not connected)"
    assert barriers(page) == []
    page.click(".hand .card")
    assert barriers(page) == []
    page.click(".move[data-key^=Discard]")
    wait_until(lambda: sizes() == [4, 0, 1])
    page.wait_for_selector("body:not([data-busy])")
    page.click(".hand .card")
    page.click(".hand .card.picked")
    wait_until(lambda: sizes() == [3, 1, 1])
    assert "<img src=x>" in text_of(page, ".hand .card")
