"""A host on loopback, in this process or in its own, and guests to join it."""

import asyncio
import json
import os
import shutil
import subprocess
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import pytest

from running import COMMAND, PATIENCE
from takeback.core.table.live import LiveGame
from takeback.tui.web.hosting import Hosting


class Device:
    """A guest that keeps every byte that it is sent."""

    def __init__(self, socket):
        self.socket, self.received, self.frame, self.count = socket, [], None, 0

    async def ask(self, kind, **fields):
        self.count += 1
        await self.socket.send_json({"id": self.count, "command": {"type": kind, **fields}})
        return await self.reply()

    async def reply(self):
        while True:
            self.received.append(text := await self.socket.receive_str(timeout=PATIENCE))
            if (message := json.loads(text))["type"] == "Reply":
                return message
            self.frame = message

    async def look(self):
        await self.ask("Attend", at_table=True, thinking=True)
        return self.frame["view"]

    async def command(self, text=""):
        moves = (await self.look())["decision"]["moves"]
        return next(move["command"] for move in moves if text in move["label"]["text"])

    async def send(self, command):
        fields = {name: value for name, value in command.items() if name != "type"}
        return (await self.ask(command["type"], **fields)).get("refusal")

    async def play(self, text=""):
        assert await self.send(await self.command(text)) is None


class Party:
    def __init__(self, hosting, http):
        self.hosting, self.live, self.http = hosting, hosting.live, http

    async def join(self, seat):
        return Device(await self.http.ws_connect(f"{self.hosting.link(seat)}/socket"))

    def host(self, command):
        self.live.send(self.live.host, command)


@asynccontextmanager
async def hosted(session, now=None, **options):
    live = LiveGame(session, **{"now": now} if now else {})
    hosting = Hosting(live, port=0, **options)
    await hosting.start(lambda: None)
    try:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            yield Party(hosting, http)
    finally:
        await hosting.stop()
        live.close()


def at_a_party(session, script, **options):
    async def run():
        async with hosted(session, **options) as party:
            return await script(party)

    return asyncio.run(run())


class HostProcess:
    def __init__(self, *arguments):
        command = [*COMMAND, "host", *map(str, arguments), "--port", "0", "--json"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, text=True, **pipes)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.said = json.loads(line)
        self.links = [self.said["watch"], *(seat["link"] for seat in self.said["seats"])]

    def type(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def kill(self):
        self.process.kill()
        self.process.communicate()


@contextmanager
def chromium():
    path = os.environ.get("TAKEBACK_BROWSER") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        assert not os.environ.get("TAKEBACK_NEEDS_BROWSER"), "Chromium is not installed"
        pytest.skip(
            "The browser tests are SKIPPED: install Chromium, or set TAKEBACK_BROWSER to its path."
        )
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


def new_page(browser, phone=False, **options):
    size = {"width": 390, "height": 780} if phone else {"width": 1280, "height": 800}
    page = browser.new_context(**{"viewport": size, "has_touch": phone} | options).new_page()
    page.set_default_timeout(PATIENCE * 1000)
    page.faults, page.requested = [], []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on(
        "console", lambda said: "Content Security" in said.text and page.faults.append(said.text)
    )
    page.on("request", lambda request: page.requested.append(request.url))
    return page


def visit(browser, link, phone=False, prepare=lambda page: None, **options):
    prepare(page := new_page(browser, phone, **options))
    page.goto(link)
    page.wait_for_selector("#panels > *", state="attached")
    if not page.locator("#scores").count():
        page.locator("dialog[open] button.main").click()
        page.locator("dialog[open]").wait_for(state="detached")
    return page
