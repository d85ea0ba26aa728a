"""A proxy on loopback that serves a host under a path, and that can go wrong as real ones do."""

import asyncio
import re
import threading
from concurrent.futures import Future
from urllib.parse import urlsplit

NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Proxy:
    """Its `fault` is None, or one of these:

    - "silent": nothing gets through, and nothing is closed;
    - "missing": it answers 404 itself, as a tunnel does while its far end is away;
    - "no sockets": it leaves out the header that asks for a WebSocket.
    """

    def __init__(self, link, fault=None):
        self.fault, self.turned_away, self._host = fault, 0, urlsplit(link)
        self._writers, self._ready = [], Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), daemon=True)

    def __enter__(self):
        self._thread.start()
        self.link = f"http://127.0.0.1:{self._ready.result()}/games{self._host.path}"
        return self

    def __exit__(self, *error):
        self._loop.call_soon_threadsafe(self._is_over.set)
        self._thread.join()

    def hang_up(self):
        self._loop.call_soon_threadsafe(self._close_all)

    def _close_all(self):
        while self._writers:
            self._writers.pop().close()

    async def _run(self):
        self._loop, self._is_over = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._ready.set_result(server.sockets[0].getsockname()[1])
        await self._is_over.wait()
        server.close()
        self._close_all()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    async def _serve(self, reader, writer):
        theirs, ours = await asyncio.open_connection(self._host.hostname, self._host.port)
        self._writers += [writer, ours]

        async def pump(source, sink, change):
            while data := await source.read(1 << 16):
                if self.fault == "missing" and source is reader:
                    self.turned_away += 1
                    writer.write(NOT_FOUND)
                elif self.fault != "silent":
                    sink.write(change(data))
            if self.fault != "silent":
                sink.close()

        await asyncio.gather(
            pump(reader, ours, self._inward), pump(theirs, writer, bytes), return_exceptions=True
        )

    def _inward(self, data):
        if self.fault == "no sockets":
            data = re.sub(rb"(?i)\r\nUpgrade: websocket", b"", data)
        return re.sub(rb"Host: \S+", b"Host: inside", data.replace(b" /games/", b" /"))
