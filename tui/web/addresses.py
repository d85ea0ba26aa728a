"""Where a host listens, and the links that lead there."""

import io
import ipaddress
import os
import re
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from takeback.events.errors import Refused, shorten

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
USUAL_PORT = 8620

_VIRTUAL = re.compile(
    r"vpn|tunnel|virtual|wireguard|tailscale|zerotier|nordlynx|^(u?tun|tap|wg|zt|ppp|ipsec|veth)",
    re.IGNORECASE,
)


def listen(address: str, port: int | None, earlier_port: int | None) -> socket.socket:
    """Unless a port is asked for, that of the session's earlier links is taken if it is free."""
    tries = [port] if port else [*filter(None, [earlier_port, USUAL_PORT * (port is None)]), 0]
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with_ipv4 = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    for each in tries:
        try:
            return socket.create_server((address, each), family=family, dualstack_ipv6=with_ipv4)
        except (OSError, UnicodeError, TypeError) as error:
            number = getattr(error, "errno", None) or 0
            why = os.strerror(number) if number > 0 else "there is no such address"
    raise Refused(f"Cannot listen on {shorten(address)}, port {tries[-1]}: {why}.")


def base_url(listener: socket.socket, public: str | None) -> str:
    if public:
        return public
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        address = next(iter(_own_addresses()), socket.gethostname())
    return f"http://{f'[{address}]' if ':' in address else address}:{port}"


def clean_url(url: str) -> str:
    """Without what chat programs and browsers add: a query, a fragment or a last slash."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
    raise Refused(f"'{shorten(url)}' is not a web address. It must start with http:// or https://.")


def who_can_reach(listener: socket.socket, public: str | None) -> str:
    address, port = listener.getsockname()[:2]
    listening = ipaddress.ip_address(address)
    if not listening.is_loopback:
        said = (
            f"Anybody who can reach this computer on port {port} can open a link, if they have it. "
            "The connection is not encrypted, so do this only on a network that you trust."
        )
        if listening.is_unspecified and not public and (others := _own_addresses()[1:]):
            said += (
                " This computer is on several networks. If a link does not open, host again "
                f"with --listen {' or '.join(others)}."
            )
        return said
    if public:
        return f"Only this computer can reach port {port}. Point your tunnel or proxy at it."
    return "These links work only on this computer. For other devices, use the local network or a tunnel."


def _own_addresses() -> list[str]:
    """The likeliest to be on the room's network comes first. The default route would not tell,
    since a VPN takes that over."""
    import psutil

    adapters, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family != socket.AF_INET or (name in adapters and not adapters[name].isup):
                continue
            address = ipaddress.ip_address(entry.address)
            if address.is_loopback or address.is_link_local:
                continue
            doubts = (
                bool(entry.ptp or entry.netmask == "255.255.255.255" or _VIRTUAL.search(name)),
                entry.address.endswith(".1"),  # Its virtual machines know it by such a one.
                not entry.address.startswith("192.168."),  # Most homes use these, and few VPNs.
            )
            found.append((doubts, entry.address))
    return [address for _, address in sorted(found)]


def qr_code(link: str) -> str:
    """For light signs on a dark ground."""
    import segno

    drawn = io.StringIO()
    segno.make_qr(link, error="L").terminal(drawn, border=2, compact=True)
    return drawn.getvalue().rstrip("\n")
