"""Running Takeback as its users do: as a command, in a terminal, and on a screen with keys."""

import asyncio
import io
import json
import os
import re
import select
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from textual._context import active_app

from takeback.core.session.session import Session
from takeback.core.table.bot_play import BotPlay
from takeback.core.table.live import LiveGame
from takeback.tui.app import Takeback
from takeback.tui.cli import main
from takeback.tui.table.dialogs.secrets import HandOver
from takeback.tui.table.screen import TableScreen

COMMAND = [sys.executable, "-P", "-m", "takeback.tui"]
PATIENCE = 90


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """The output, however its lines were wrapped."""
        return " ".join(self.out.split())


def takeback(*arguments, code=0, stdin=""):
    """A command, in this process."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        mock.patch.multiple(
            sys,
            argv=["takeback", *map(str, arguments)],
            stdin=io.TextIOWrapper(io.BytesIO(stdin.encode()), "cp1252"),
        ),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as done:
            said = (stream.buffer.getvalue().decode() for stream in (out, err))
            result = Result(done.code or 0, *said)
    assert code is None or result.code == code, result.out + result.err
    return result


def refusal(*arguments):
    result = takeback(*arguments, code=2)
    assert "Traceback" not in result.err
    return result.err


def python(code, *arguments, **options):
    """A process of its own that runs `code`, with the tests' support modules at hand."""
    environment = {**os.environ, "PYTHONPATH": os.path.dirname(__file__)}
    command = [sys.executable, "-c", code, *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, text=True, env=environment, **pipes, **options)


@contextmanager
def holding(database, read_only=False):
    """Another program has the database."""
    code = f"import duckdb, sys; db = duckdb.connect(sys.argv[1], {read_only}); input('\\n')"
    with python(code, database) as other:
        other.stdout.readline()
        try:
            yield other
        finally:
            other.kill()


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Terminal:
    """The real app in a process of its own, on a pseudo-terminal."""

    def __init__(self, *arguments, command=COMMAND, size=(100, 30)):
        import pty

        self.screen, theirs = pty.openpty()
        size = {"COLUMNS": str(size[0]), "LINES": str(size[1]), "TERM": "xterm-256color"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            env={**os.environ, **size},
            start_new_session=True,
            **streams,
        )
        os.close(theirs)
        self.shown = b""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        os.close(self.screen)

    def read(self, seconds=0.02):
        try:
            if select.select([self.screen], [], [], seconds)[0]:
                self.shown += os.read(self.screen, 1 << 16)
                return True
        except OSError:  # The other side has closed.
            pass
        return False

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;?<>]*[ $]?[a-zA-Z]", "", self.shown.decode(errors="replace"))

    def expect(self, text):
        def is_shown():
            while self.read(0):
                pass
            return re.search(text, self.text) or self.process.poll() is not None

        wait_until(is_shown)
        assert re.search(text, self.text), self.text[-2000:]

    def type(self, keys):
        os.write(self.screen, keys.encode())

    def kill(self):
        self.process.kill()
        self.process.wait()
        while self.read(0):
            pass

    def finish(self):
        wait_until(lambda: not self.read() and self.process.poll() is not None)
        return self.process.returncode


async def _until_idle(min_sleep=0, max_sleep=1):
    """In place of Textual's own wait, which sleeps until the process has been quiet for a while:
    go round the event loop until nothing is left to run, painting as soon as that is due."""
    loop, app, quiet = asyncio.get_running_loop(), active_app.get(), 0
    for _ in range(2000):  # Bots at full speed may never leave it idle.
        await asyncio.sleep(0)
        quiet = 0 if loop._ready else quiet + 1
        if quiet == 1 and app.screen_stack:
            app.screen._on_timer_update()
        elif quiet == 3:
            return


class Driver:
    """The app without a terminal."""

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def table(self):
        return next(s for s in reversed(self.app.screen_stack) if isinstance(s, TableScreen))

    @property
    def session(self):
        return self.table.live.session

    @property
    def text(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips) + "\n"

    @property
    def toasts(self):
        return " ".join(toast.message for toast in self.app._notifications)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def fill(self, text):
        """Paste over whatever the focused input holds."""
        self.app.focused.value = text
        await self.pilot.pause()

    async def settle(self):
        """Wait until no bot is thinking and no query is running."""
        for _ in range(2):
            await self.until(lambda: not any(t.name == "takeback" for t in threading.enumerate()))
            await self.pilot.pause()
        if any(t.name == "takeback" for t in threading.enumerate()):
            await self.settle()

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not (holds in self.text if isinstance(holds, str) else holds()):
            assert time.monotonic() < deadline, f"{holds}\n{self.text}"
            await asyncio.sleep(0.005)

    async def click(self, text):
        """Click on the first place where `text` is shown."""
        lines = self.text.splitlines()
        y = next(n for n, line in enumerate(lines) if text in line)
        await self.pilot.click(offset=(lines[y].index(text), y))
        await self.settle()


def drive(folder, script, first=None, size=(80, 24)):
    """Run `await script(driver)` against the app. `first` is a session, a live game, or makes a screen."""
    if isinstance(first, Session):
        first = LiveGame(first)

    async def run():
        make = first if first is None or callable(first) else lambda: TableScreen(first)
        app = Takeback(folder, make)
        async with app.run_test(size=size, notifications=True) as pilot:
            driver = Driver(app, pilot)
            await driver.settle()
            return await script(driver)

    with (
        mock.patch.object(BotPlay, "pace", 0),
        mock.patch.object(HandOver, "guard", 0),
        mock.patch("textual.app.wait_for_idle", _until_idle),
        mock.patch("textual.pilot.wait_for_idle", _until_idle),
    ):
        return asyncio.run(run())
