"""`host --no-screen`: the bots and the clock run without a table, and the host types a few words."""

import asyncio
import gc
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from takeback.core.contract.errors import GameError
from takeback.core.engine.stepping import Step
from takeback.core.table import commands
from takeback.core.table.bots import BotTurn
from takeback.core.table.live import LiveGame
from takeback.core.text.grammar import join_with_and
from takeback.events.errors import Refused
from takeback.tui.web.hosting import Hosting

WORDS = (
    "Type `who` to see who is connected, `yes` or `no` to answer a take-back, `bot 2` to hand seat 2 "
    "to a bot or back, `renew 2` for a new link, `again` or `again today` for another game, or `quit`."
)


class Unattended:
    def __init__(self, live: LiveGame, hosting: Hosting, say: Callable[[str], object]) -> None:
        self.live, self.hosting, self.say = live, hosting, say
        self._has_news, self._is_over = asyncio.Event(), False
        self._asked: object = None
        self._keen: set[int] = set()

    async def run(self, ready: Callable[[], object]) -> None:
        live, loop = self.live, asyncio.get_running_loop()
        await self.hosting.start(self._has_news.set)
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(
                NotImplementedError, RuntimeError, ValueError
            ):  # Windows has its own Ctrl-C.
                loop.add_signal_handler(number, self._obey, "quit")
        if live.session.tree.table_dice:  # Nobody is here to type the table's rolls in.
            self._try(partial(live.send, live.host, commands.UseTableDice(False)))
        self._try(live.start)
        gc.freeze()  # Sweeping a long session's objects, which never die, would stall a move.
        ready()
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()
        bots = asyncio.create_task(self._run_bots())
        try:
            while not self._is_over:
                self._try(live.tick)
                self._try(self._offer_new_cards)
                self._report()
                await asyncio.sleep(0.1)
        finally:
            gc.unfreeze()
            bots.cancel()
            await self.hosting.stop()

    async def _run_bots(self) -> None:
        while True:
            self._has_news.clear()
            if turn := self.live.bots.turn():
                result, _ = await asyncio.gather(
                    asyncio.to_thread(self._think, turn), asyncio.sleep(turn.seconds)
                )
                self._try(partial(self.live.finish_bot_turn, turn, result))
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_news.wait(), 0.25)

    def _think(self, turn: BotTurn) -> Step | Refused:
        try:
            return turn.think(lambda: self._is_over)
        except Exception as error:
            return error if isinstance(error, Refused) else GameError(repr(error))

    def _try(self, act: Callable[[], object]) -> None:
        try:
            act()
        except Refused as error:
            self.say(str(error))

    def _offer_new_cards(self) -> None:
        if news := self.live.take_sheet_news():
            self.say(f"The sheet has been saved. {news} Type `reload` to use the new cards.")

    def _report(self) -> None:
        live = self.live
        while live.session.notices:
            self.say(live.session.notices.pop(0))
        if (asked := live.take_backs.request) and asked is not self._asked:
            self.say(f"{live.session.names[asked.seat]} asks to take a move back. Type yes or no.")
        self._asked, table = asked, live.table
        if table.keen != self._keen:
            self._keen, seats = {*table.keen}, live.session.tree.seats
            if table.keen >= {n for n, seat in enumerate(seats, 1) if not seat.bot}:
                self._try(partial(self._obey, "again"))
            elif table.keen:
                keen = join_with_and(live.session.names[seat] for seat in sorted(table.keen))
                self.say(
                    f"{keen} would like another game. It begins when all would, or you type again."
                )

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        if hasattr(
            signal, "SIGTTIN"
        ):  # In the background, reading the terminal would stop the host.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
        with suppress(OSError, ValueError, RuntimeError, AttributeError):
            # Unbuffered, since Python cannot exit while a thread holds the usual stream's lock.
            for line in open(sys.stdin.fileno(), "rb", buffering=0, closefd=False):  # noqa: SIM115
                loop.call_soon_threadsafe(
                    self._try, partial(self._obey, line.decode(errors="replace"))
                )

    def _obey(self, line: str) -> None:
        live, hosting = self.live, self.hosting
        seats = [*range(1, len(live.session.tree.seats) + 1), 0]
        match line.lower().split():
            case ["quit"]:
                self._is_over = True
            case ["yes" | "no" as answer]:
                live.send(live.host, commands.AnswerTakeBack(answer == "yes"))
            case ["again"] | ["again", "today"] as typed_words:
                live.send(live.host, commands.PlayAgain(today="today" in typed_words))
                self.say(
                    f"Another game has begun, with the seats turned. It is session {live.session.id}."
                )
            case ["reload"]:
                live.send(live.host, commands.Reload())
            case ["who"]:
                for seat in seats:
                    self.say(
                        f"{seat} {live.session.names[seat] if seat else 'Watchers'}: {hosting.status(seat)}"
                    )
            case ["bot", typed] if typed in map(str, seats):
                hosting.swap_bot(int(typed))
                self.say(f"Seat {typed}: {hosting.status(int(typed))}")
            case ["renew", typed] if typed in map(str, seats):
                hosting.renew(int(typed))
                self.say(hosting.link(int(typed)))
            case [_, *_]:
                self.say(WORDS)
