"""Eight seats and twenty watchers, against a local move in the real app, at 100 and 10,000 events."""

import asyncio
import json
import time
from statistics import quantiles

import aiohttp
from screen import painting

from hosts import HostProcess, chromium, visit
from sitting import play_on, sit
from takeback.events.folder import Folder

LONG_DRAFT = """
from takeback.core import kit

players = 8
max_rounds = 10_000

class Item(kit.Card):
    points: int

class Seat(kit.Player):
    hand, points = kit.Hand(), kit.Tokens()

class Table(kit.Tabletop[Seat]):
    cards = kit.Sheet([{"name": f"Card {n}", "points": n, "copies": 4} for n in range(20)], Item)
    deck, discards = kit.Deck(refill="discards"), kit.Pile()

    def setup(self):
        self.deck.add(self.cards)

    def turn(self, me):
        me.hand.fill(self.deck, 5)
        me.ask("Play one", self.play)

    @kit.move(card="hand")
    def play(self, me, card):
        me.hand.move(card, self.discards)
        me.points += card.points

hooks = kit.build(Table)
"""
MOVES = 200


async def reach_everybody(links):
    """The 95th percentile in milliseconds, from sending a move to the last device having it."""
    async with aiohttp.ClientSession() as http:
        sockets = [
            await http.ws_connect(f"{link}/socket") for link in [*links[1:], *[links[0]] * 20]
        ]
        await asyncio.sleep(0.5)
        views = []
        for socket in sockets:
            await socket.send_json({"id": 0, "command": {"type": "GoToEnd"}})
            while (message := await socket.receive_json())["type"] == "Frame":
                view = message["view"]
            views.append(view)

        async def next_frame(socket):
            while not (text := await socket.receive_str()).startswith('{"type":"Frame"'):
                pass
            return text

        times = []
        for _ in range(MOVES):
            seat = views[0]["decision"]["seat"] - 1
            began = time.perf_counter()
            await sockets[seat].send_json(
                {"id": 1, "command": views[seat]["decision"]["moves"][0]["command"]}
            )
            frames = await asyncio.gather(*map(next_frame, sockets))
            times.append(1000 * (time.perf_counter() - began))
            views = [json.loads(frame)["view"] for frame in frames[:8]]
            await asyncio.sleep(0.01)
    return quantiles(times, n=20)[-1]


def page_weight(game):
    """In kilobytes: every file, and every message from the host, until the player has sat down."""
    host, sizes = HostProcess(game), []

    def count(page):
        page.on("response", lambda r: r.request.method == "GET" and sizes.append(len(r.body())))
        page.on(
            "websocket",
            lambda line: line.on("framereceived", lambda text: sizes.append(len(text.encode()))),
        )

    try:
        with chromium() as browser:
            visit(browser, host.links[1], phone=True, prepare=count)
    finally:
        host.kill()
    return sum(sizes) / 1000


def run(place, report):
    for name in ("deck-builder", "survivalist"):
        report(f"{name}: the page is usable after", page_weight(name), "KB", at_most=300)
    (game := place / "long_draft.py").write_text(LONG_DRAFT)
    for events in (100, 10_000):
        session = sit(Folder(place / "data"), game, ["Ann"] * 8)
        while session.node.step < events:
            play_on(session, 1)
        session.close()
        local = painting("1\r" * 30, (140, 45))
        host = HostProcess(session.id)
        try:
            everybody = asyncio.run(reach_everybody(host.links))
        finally:
            host.kill()
        report(f"at {events:,} events: a local move, p95", local, "ms")
        report("a move reaches 28 devices, p95", everybody, "ms")
        report("against the local move", everybody / local, "times", at_most=1)
