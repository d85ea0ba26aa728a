"""Reaching a host: its addresses, its links, and a terminal's connection when things go wrong."""

import asyncio
import errno
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace
from unittest import mock

import pytest

from hosts import at_a_party
from proxies import Proxy
from running import refusal, wait_until
from sitting import sit
from takeback.events.errors import Refused
from takeback.tui.web import addresses, remote
from takeback.tui.web.remote import RemoteClient


@pytest.fixture
def beside_a_host(folder):
    """Runs `script(link)` on a thread, since a terminal's client blocks while the host answers."""
    return lambda script: at_a_party(
        sit(folder), lambda party: asyncio.to_thread(script, party.hosting.link(1))
    )


def told(client):
    notices = []
    wait_until(lambda: notices.extend(client.take_notices()) or notices)
    return notices


def roll(client):
    client.send(client.view().decision.moves[0].command)
    assert client.view().moment == 2


@pytest.mark.parametrize("ending", ["?fbclid=IwAR0", "/", "/?utm_source=chat#top", " \n"])
def test_a_link_works_with_what_chat_programs_add_to_it(beside_a_host, ending):
    def script(link):
        with closing(RemoteClient(link + ending)) as client:
            roll(client)

    beside_a_host(script)


def test_join_goes_on_while_a_tunnel_answers_404(beside_a_host):
    def script(link):
        with Proxy(link, "missing") as tunnel, ThreadPoolExecutor() as pool:
            joining = pool.submit(RemoteClient, tunnel.link)
            wait_until(lambda: tunnel.turned_away >= 2 or joining.done())
            tunnel.fault = None
            with closing(joining.result()) as client:
                assert client.take_notices() == []
                tunnel.fault, tunnel.turned_away = "missing", 0
                tunnel.hang_up()
                wait_until(lambda: tunnel.turned_away >= 2)
                assert told(client) == [f"{remote.AWAY} {remote.TRYING}"]
                tunnel.fault = None
                assert told(client) == ["You are connected again."]
                roll(client)

    beside_a_host(script)


def test_join_refuses_a_link_that_the_host_itself_does_not_know(beside_a_host):
    assert "does not lead to a seat" in beside_a_host(lambda link: refusal("join", link + "0"))


def test_join_names_a_proxy_that_does_not_forward_websockets(beside_a_host):
    def script(link):
        with Proxy(link) as proxy, closing(RemoteClient(proxy.link)) as client:
            proxy.fault = "no sockets"
            proxy.hang_up()
            wait_until(lambda: "does not forward WebSockets" in told(client)[-1])
            with (
                mock.patch.object(remote, "FIRST_PATIENCE", 2),
                pytest.raises(Refused, match="does not forward WebSockets"),
            ):
                RemoteClient(proxy.link)

    beside_a_host(script)


def test_a_terminal_notices_a_silent_line_and_tries_again_with_growing_pauses(
    beside_a_host, monkeypatch
):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(remote, "HEARTBEAT", 1)
    monkeypatch.setattr(remote, "asyncio", SimpleNamespace(**{**vars(asyncio), "sleep": sleep}))

    def script(link):
        with Proxy(link) as proxy, closing(RemoteClient(proxy.link)) as client:
            with mock.patch.object(remote, "PATIENCE", 0.05):
                proxy.fault = "silent"
                assert "cannot be reached" in told(client)[0]
                wait_until(lambda: len(pauses) >= 7)
            assert pauses[:7] == [0.5, 1, 2, 4, 8, 15, 15]
            proxy.fault = None
            wait_until(lambda: "You are connected again." in told(client))
            pauses.clear()
            proxy.hang_up()
            wait_until(lambda: pauses)
            assert pauses[0] == 0.5

    beside_a_host(script)


def test_the_host_goes_on_listening_after_an_error_in_accepting(folder, monkeypatch):
    errors = [OSError(errno.EINVAL, "The specified network name is no longer available")]
    kind = getattr(asyncio, "ProactorEventLoop", asyncio.SelectorEventLoop)

    async def accept(loop, listener, real=kind.sock_accept):
        connection, address = await real(loop, listener)
        if errors:
            connection.close()
            raise errors.pop()
        return connection, address

    async def script(party):
        address = party.hosting.link(1).split("/")[2].split(":")
        _, hasty = await asyncio.open_connection(*address)
        hasty.close()
        await (await asyncio.wait_for(party.join(1), 30)).play("Roll")

    monkeypatch.setattr(kind, "sock_accept", accept)
    at_a_party(sit(folder), script)
    assert errors == []


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this computer has no IPv6")
def test_listening_on_every_ipv6_address_lets_ipv4_in(monkeypatch):
    def on_loopback(address, real=socket.create_server, **options):
        return real(("::ffff:127.0.0.1", address[1]), **options)

    monkeypatch.setattr(socket, "create_server", on_loopback)
    with addresses.listen("::", 0, None) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()


def adapter(address, netmask="255.255.255.0", ptp=None, isup=True):
    return SimpleNamespace(
        family=socket.AF_INET, address=address, netmask=netmask, ptp=ptp, isup=isup
    )


@pytest.mark.parametrize(
    ("name", "other", "lan", "is_offered"),
    [
        ("utun4", adapter("10.8.0.6"), "172.20.10.4", True),
        ("office", adapter("192.168.0.6", ptp="192.168.0.5"), "10.0.0.23", True),
        ("Mullvad", adapter("10.0.0.2", "255.255.255.255"), "10.0.0.23", True),
        ("OpenVPN Data Channel Offload", adapter("192.168.0.6"), "192.168.1.20", True),
        ("Ethernet 2", adapter("10.20.4.77"), "192.168.1.20", True),
        ("Ethernet 3", adapter("192.168.56.1"), "10.0.0.23", True),
        ("eth1", adapter("192.168.0.9", isup=False), "10.0.0.23", False),
        ("eth1", adapter("169.254.3.4"), "172.20.10.4", False),
    ],
)
def test_links_have_the_address_of_the_local_network(monkeypatch, name, other, lan, is_offered):
    adapters = {"lo": adapter("127.0.0.1"), name: other, "Wi-Fi": adapter(lan)}
    monkeypatch.setattr("psutil.net_if_stats", lambda: adapters)
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {k: [v] for k, v in adapters.items()})
    for everywhere in ("0.0.0.0", "::"):
        listener = mock.Mock(getsockname=mock.Mock(return_value=(everywhere, 8620)))
        assert addresses.base_url(listener, None) == f"http://{lan}:8620"
        said = addresses.who_can_reach(listener, None)
        assert said.endswith(f"host again with --listen {other.address}.") == is_offered
