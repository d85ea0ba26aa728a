"""Where a host listens, and the links that lead there."""

import io
import ipaddress
import os
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from takeback.events.errors import Refused, shorten

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
USUAL_PORT = 8620


def listen(address: str, port: int | None, earlier_port: int | None) -> socket.socket:
    """Unless a port is asked for, that of the session's earlier links is taken if it is free."""
    tries = [port] if port else [*filter(None, [earlier_port, USUAL_PORT * (port is None)]), 0]
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for each in tries:
        try:
            return socket.create_server((address, each), family=family)
        except (OSError, UnicodeError, TypeError) as error:
            number = getattr(error, "errno", None) or 0
            why = os.strerror(number) if number > 0 else "there is no such address"
    raise Refused(f"Cannot listen on {shorten(address)}, port {tries[-1]}: {why}.")


def base_url(listener: socket.socket, public: str | None) -> str:
    if public:
        return public.rstrip("/")
    address, port = listener.getsockname()[:2]
    address = _own_address() if ipaddress.ip_address(address).is_unspecified else address
    return f"http://{f'[{address}]' if ':' in address else address}:{port}"


def check_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and not parts.query
        ):
            return url
    except ValueError:
        pass
    raise Refused(f"'{shorten(url)}' is not a web address. It must start with http:// or https://.")


def who_can_reach(listener: socket.socket, public: str | None) -> str:
    address, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(address).is_loopback:
        return (
            f"Anybody who can reach this computer on port {port} can open a link, if they have it. "
            "The connection is not encrypted, so do this only on a network that you trust."
        )
    if public:
        return f"Only this computer can reach port {port}. Point your tunnel or proxy at it."
    return "These links work only on this computer. For other devices, use the local network or a tunnel."


def _own_address() -> str:
    """This computer's on the local network. Asking for a route sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()


def qr_code(link: str) -> str:
    """For light signs on a dark ground."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(link, error="L").terminal(drawn, border=2, compact=True)
    return drawn.getvalue().rstrip("\n")
