"""Firefox as it is installed, driven over WebDriver BiDi. Playwright needs a build of its own."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import aiohttp
import pytest

from running import PATIENCE, wait_until


class Firefox:
    def __init__(self, address):
        self._loop, self._count = asyncio.new_event_loop(), 0
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.faults = []

        async def connect():
            self._http = aiohttp.ClientSession()
            self._socket = await self._http.ws_connect(f"{address}/session", max_msg_size=0)

        self._wait(connect())
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])

    def _wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(3 * PATIENCE)

    def ask(self, method, **params):
        async def exchange():
            self._count += 1
            await self._socket.send_json({"id": self._count, "method": method, "params": params})
            while (message := await self._socket.receive_json()).get("id") != self._count:
                if message["params"].get("type") == "javascript":
                    self.faults.append(message["params"]["text"])
            assert message["type"] == "success", message
            return message["result"]

        return self._wait(exchange())

    def close(self):
        self._wait(self._http.close())
        self._loop.call_soon_threadsafe(self._loop.stop)


class FirefoxPage:
    """With the few methods of Playwright's pages that the tests of both engines use."""

    def __init__(self, browser, size):
        self._browser, self.faults = browser, browser.faults
        self._context = browser.ask("browsingContext.create", type="window")["context"]
        self._ask("browsingContext.setViewport", viewport=size)
        self.keyboard = SimpleNamespace(press=self._press)

    def _ask(self, method, **params):
        return self._browser.ask(method, context=self._context, **params)

    def goto(self, link):
        self._ask("browsingContext.navigate", url=link, wait="complete")

    def close(self):
        self._ask("browsingContext.close")

    def evaluate(self, expression):
        whole = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        found = self._browser.ask(
            "script.evaluate",
            expression=whole,
            target={"context": self._context},
            awaitPromise=True,
        )
        assert found["type"] == "success", found["exceptionDetails"]["text"]
        return json.loads(found["result"]["value"])

    def wait_for_selector(self, selector):
        wait_until(lambda: self.evaluate(f"!!document.querySelector({json.dumps(selector)})"))

    def click(self, selector):
        self.wait_for_selector(f"body:not([data-busy]) {selector}")
        x, y = self.evaluate(
            f"""((each) => {{
                each.scrollIntoView({{block: "nearest"}});
                const box = each.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})(document.querySelector({json.dumps(selector)}))"""
        )
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def _press(self, key):
        value = {"Enter": "\ue007", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}.get(key, key)
        self._act("key", [{"type": kind, "value": value} for kind in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        self._ask("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])


@contextmanager
def firefox(profile):
    path = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if path is None:
        assert not os.environ.get("TAKEBACK_NEEDS_BROWSER"), "Firefox is not installed"
        pytest.skip("The tests in a second browser are SKIPPED: install Firefox.")
    flags = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"
    environment = os.environ | {"HOME": str(profile)}
    with subprocess.Popen(
        [path, *flags], stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield (browser := Firefox(address))
            browser.close()
        finally:
            process.kill()
