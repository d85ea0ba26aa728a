"""A hosted table, through its connections."""

import asyncio
import json
from random import Random
from unittest import mock

import aiohttp
import pytest

from hosts import Device, at_a_party
from playing import start
from running import drive, refusal, takeback
from sitting import ALL, AWKWARD, events, rows, sit
from takeback.core import Chance, Choose
from takeback.core.bots.names import make_bot
from takeback.core.engine import luck
from takeback.core.engine.stepping import Step, Stepper
from takeback.core.engine.uniform import candidates
from takeback.core.session.session import Session
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.events.records import HUMAN, Seat
from takeback.tui.web import addresses, guests, hosting, protocol

THREE = ("Ann", "Bob", "Cy")


def twins(game_id, seat):
    """Two ways that a game may go which differ, as far as they can, only in what `seat` cannot see."""
    first = start(game_id, seed=3)
    game, rules, rng = first.game, first.rules, Random(3)
    ours = Stepper(type(first).start(game, rules, first.players, 3))
    bot, steps, positions = make_bot(game, first.players, game.default_bot), [], []
    while len(steps) < 400 and isinstance(ours.position.prompt, Chance | Choose) | bool(
        ours.forced()
    ):
        positions.append(ours.position)
        steps.append(ours.next(bot, rng, "test"))
        ours.take(steps[-1])
    decisions = [n for n, p in enumerate(positions) if isinstance(p.prompt, Choose)]
    best = steps[: decisions[len(decisions) // 2]], None
    for at, (position, step) in enumerate(zip(positions, steps, strict=True)):
        prompt = position.prompt
        others = (
            [luck.event_at(prompt, i) for i in luck.possible(prompt)]
            if isinstance(prompt, Chance)
            else candidates(rules, position.view(prompt.seat), prompt, rng)
            if isinstance(prompt, Choose)
            else ()
        )
        seen = game.seen(rules, position.state, step.event, seat)
        other = next(
            (
                e
                for e in others
                if e != step.event and game.seen(rules, position.state, e, seat) == seen
            ),
            None,
        )
        if other is None:
            continue
        twin, end = position.after(other, step.origin), at + 1
        while end < len(steps) and twin.view(seat) == positions[end].view(seat):
            if end in decisions and (best[1] is None or end - at > len(best[0]) - best[2]):
                best = (
                    steps[:end],
                    [
                        *steps[:at],
                        Step(other, step.origin, step.seat, step.by),
                        *steps[at + 1 : end],
                    ],
                    at,
                )
            if twin.objection(steps[end].event, steps[end].origin, steps[end].seat):
                break
            twin, end = twin.after(steps[end].event, steps[end].origin), end + 1
    assert best[1] or not game.has_secrets, "there was no secret to change"
    return first, best[0], best[1] or best[0]


@pytest.mark.parametrize("seat", [0, 2])
# That game's hidden coins all follow from open moves, so no two of its games differ only in secret.
@pytest.mark.parametrize("game", [each for each in ALL if each != "worker-placement"])
def test_the_bytes_that_a_seat_is_sent_do_not_depend_on_any_secret(folder, monkeypatch, game, seat):
    monkeypatch.setattr(
        "takeback.core.table.live.MOST_PASSES", 0
    )  # Each twin would go on by its own luck.
    first, *ways = twins(game, seat)

    async def script(party):
        device = await party.join(seat)
        await device.look()
        await device.ask("ReadLog", step=0, rows=200)
        await device.ask("ReadRules")
        for _ in range(6):
            await device.ask("Browse", direction=-1)
        frames = [protocol.decode(text) for text in device.received]
        assert any(isinstance(frame, protocol.Frame) and frame.view.panels for frame in frames)
        return device.received

    received = []
    for seed, steps in zip((11, 12), ways, strict=True):
        seats = [Seat(f"P{n}") for n in range(first.players)]
        session = Session.begin(folder, first.game, first.rules, seats, seed)
        session.extend(steps, run_on=False)
        received.append(at_a_party(session, script))
    assert received[0] == received[1]


def test_after_a_take_back_nobody_can_tell_whether_a_secret_move_was_made_again(folder):
    def told(second):
        async def script(party):
            ann, bob = await party.join(1), await party.join(2)
            moves = (await ann.look())["decision"]["moves"]
            await ann.send(moves[0]["command"])
            await ann.ask("AskTakeBack", moment=ann.frame["view"]["moment"])
            party.host(commands.AnswerTakeBack(True))
            await bob.look()
            bob.received.clear()
            await ann.send((await ann.look())["decision"]["moves"][second]["command"])
            await bob.look()
            return bob.received

        return at_a_party(sit(folder, "draft"), script)

    assert told(0) == told(1)


def test_a_move_for_another_seat_a_past_moment_or_sent_twice_is_refused(folder):
    async def script(party):
        ann, bob, watcher = await party.join(1), await party.join(2), await party.join(0)
        roll = await ann.command("Roll")
        assert "not yours" in await bob.send(roll)
        assert "not yours" in await watcher.send(roll)
        assert (await bob.look())["decision"]["moves"] == []
        assert await ann.send(roll) is None
        made = len(events(party.live.session))
        assert "no longer" in await ann.send(roll)
        await ann.ask("GoToStart")
        assert "no longer" in await ann.send(roll)
        for text in (
            '{"id": 1, "command": {"type": "Reveal", "on": true}}',
            "[" * 5000,
            "null",
            '{"id":1,"command":{"type":"Play","moment":-1,"seat":1,"move":0}}',
        ):
            await ann.socket.send_str(text)
            assert (await ann.reply())["refusal"]
        assert len(events(party.live.session)) == made

    at_a_party(sit(folder), script)


def test_choices_at_once_are_made_in_any_order_and_each_is_timed(folder):
    clock = [0.0]

    async def script(party):
        devices = [await party.join(seat) for seat in (1, 2, 3)]
        picks = [await device.command() for device in devices]
        for seat in (3, 1, 2):
            clock[0] += 2
            assert await devices[seat - 1].send(picks[seat - 1]) is None
            assert "no longer" in await devices[seat - 1].send(picks[seat - 1])
        return party.live.session

    session = at_a_party(sit(folder, "draft", THREE), script, now=lambda: clock[0])
    assert list(map(len, session.position.state.garden)) == [1, 1, 1]
    assert rows(folder, "SELECT seat, think_ms FROM events WHERE kind = 'pick' ORDER BY step") == [
        (3, 2000),
        (1, 4000),
        (2, 6000),
    ]


def test_a_trade_comes_in_out_of_turn(folder):
    async def script(party):
        ann, cy = await party.join(1), await party.join(3)
        view = await cy.look()
        (form,) = view["decision"]["forms"]
        answers = {field["name"]: field["default"] for field in form["fields"]} | {
            "partner": 1,
            "give_factories": 1,
        }
        await cy.ask("FillIn", moment=view["moment"], seat=3, form=form["number"], answers=answers)
        await ann.play("Accept")
        return [nation.factories for nation in party.live.session.position.state.nations]

    assert at_a_party(sit(folder, "mad", THREE), script) == [3, 2, 1]


def test_a_take_back_is_the_hosts_to_grant_and_the_log_says_what_it_undid(folder):
    async def script(party):
        ann, bob = await party.join(1), await party.join(2)
        assert (
            "no move"
            in (await bob.ask("AskTakeBack", moment=(await bob.look())["moment"]))["refusal"]
        )
        await ann.play("Roll")
        for granted in (False, True):
            await ann.ask("AskTakeBack", moment=ann.frame["view"]["moment"])
            assert (await bob.look())["take_back"] == 1
            party.host(commands.AnswerTakeBack(granted))
            assert (await bob.look())["log"]["centre"]["steps"][1] == (0 if granted else 2)
        assert bob.frame["view"]["log"]["centre"]["assists"] == [
            "Ann takes a move back, which undoes luck, moves or secrets that had been seen"
        ]
        await ann.play("Roll")

    at_a_party(sit(folder), script)
    assert rows(folder, "SELECT data->>'seen' FROM records WHERE kind = 'take-back'") == [("true",)]


def test_notes_are_under_their_own_name_and_private(folder):
    async def script(party):
        ann, bob, watcher = await party.join(1), await party.join(2), await party.join(0)
        note = {"moment": (await ann.look())["moment"], "author": "Bob", "tag": "fun"}
        for text in AWKWARD:
            assert "refusal" not in await ann.ask("WriteNote", **note, text=text)
        assert (await watcher.ask("WriteNote", **note, text="hi"))["refusal"]
        (first, *_) = ann.frame["view"]["log"]["centre"]["notes"]
        assert (await bob.ask("WriteNote", **note, text="mine now", note=first["note"]))["refusal"]
        assert (await bob.look())["log"]["centre"]["notes"] == []
        assert (await bob.ask("Rename", name="Ann"))["refusal"]
        await bob.ask("Rename", name="<b>Bo")
        await bob.ask("AnswerSurvey", survey={"author": "Ann", "fun": 5})
        return party.hosting.link(1).rpartition("/")[2]

    token = at_a_party(session := sit(folder), script)
    assert set(rows(folder, "SELECT author, text FROM notes")) == {
        ("Ann", text) for text in AWKWARD
    }
    assert rows(folder, "SELECT author, fun FROM surveys") == [("<b>Bo", 5)]
    takeback("export", session.id, "-o", folder.path / "out.jsonl", code=None)
    assert not any(
        token.encode() in file.read_bytes() for file in folder.path.rglob("*") if file.is_file()
    )


def test_a_host_who_plays_sees_only_their_own_seat(folder):
    async def script(party):
        own = Client(party.live)
        await (await party.join(1)).play()
        view = own.view()
        assert (view.seat, view.held, view.waiting_for) == (3, [3], [2, 3])
        assert [panel.title for panel in view.panels if "hand" in panel.title] == ["Cy's hand"]
        own.send(view.decision.moves[0].command)
        assert own.view().decision.moves == ()

    at_a_party(sit(folder, "draft", THREE), script, host_seat=3)


def test_a_seat_goes_to_a_bot_and_back_and_a_link_is_renewed(folder):
    async def script(party):
        ann, old = await party.join(1), party.hosting.link(1)
        roll = await ann.command("Roll")
        party.hosting.swap_bot(1)
        assert "not yours" in await ann.send(roll)
        party.live.run_bots()
        party.hosting.swap_bot(1)
        assert party.live.session.tree.seats[0] == Seat("Ann", HUMAN)
        assert (party.hosting.status(1), party.hosting.status(2)) == ("connected", "not connected")
        party.hosting.renew(1)
        async for _ in ann.socket:
            pass
        assert ann.socket.close_code == protocol.RENEWED
        assert (await party.http.get(old)).status == 404
        assert (await party.http.get(party.hosting.link(1))).status == 200

    at_a_party(sit(folder), script)


def test_another_sites_page_cannot_act_for_a_player(folder):
    async def script(party):
        link = party.hosting.link(1)
        page = await party.http.get(link)
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        assert "connect-src 'self' ws: wss:;" in page.headers["Content-Security-Policy"], "Safari"
        assert "Access-Control-Allow-Origin" not in page.headers
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await party.http.ws_connect(f"{link}/socket", origin="https://elsewhere.example")
        for path in ("/", "/static/../links.py", "/static/table.html", f"/{'0' * 32}", "/else/"):
            assert (await party.http.get(link.rpartition("/")[0] + path)).status == 404

    at_a_party(sit(folder), script)


def test_the_limits_hold_and_a_stalled_or_noisy_guest_holds_up_nobody(folder, monkeypatch):
    monkeypatch.setattr(hosting, "MOST_WATCHERS", 2)
    monkeypatch.setattr(guests, "RATE", 0.001)

    async def script(party):
        stalled, noisy, third, ann = [await party.join(seat) for seat in (0, 0, 0, 1)]
        assert (await third.socket.receive()).data == protocol.TOO_MUCH
        await stalled.look()
        party.hosting.guests[0].send = lambda message: asyncio.sleep(3600)
        for n in range(guests.BURST + 200):
            await noisy.socket.send_json({"id": n, "command": {"type": "GoToEnd"}})
        await ann.play("Roll")
        assert ann.frame["view"]["moment"] == 2
        await ann.socket.send_str(json.dumps("x" * guests.MOST_BYTES))
        assert (await ann.socket.receive()).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
        while (await noisy.reply())["id"] < guests.BURST - 1:
            pass
        with pytest.raises(TimeoutError):  # The rest of its messages have to wait.
            await asyncio.wait_for(noisy.reply(), 0.2)

    at_a_party(sit(folder), script)


def test_a_move_that_cannot_be_written_is_shown_to_nobody(folder, monkeypatch):
    async def script(party):
        ann, bob = await party.join(1), await party.join(2)
        roll = await ann.command("Roll")
        with monkeypatch.context() as patch:
            patch.setattr(
                "os.fsync", lambda handle: (_ for _ in ()).throw(OSError(28, "No space left"))
            )
            assert "No space" in await ann.send(roll)
        assert (await bob.look())["moment"] == roll["moment"]

    at_a_party(sit(folder), script)


def test_bad_flags_are_refused_before_a_session_begins(folder):
    assert "web address" in refusal("host", "pig", "--no-screen", "--url", "example.org")
    assert "--play needs the screen" in refusal("host", "pig", "--no-screen", "--play", 1)
    assert "not a web address" in refusal("join", "nonsense")
    assert folder.journal_files() == []


def test_any_table_can_be_hosted_with_a_key(folder):
    async def script(app):
        await app.press("escape", "H", "enter")
        await app.until("Send each player")
        table = app.table.hosting
        assert table.link(1) in app.text
        assert "you play here" in app.text
        assert "▀" in app.text, "a QR code"
        async with aiohttp.ClientSession() as http:
            bob = Device(await http.ws_connect(f"{table.link(2)}/socket"))
            await bob.look()
            await app.until(lambda: app.text.count("not connected") == 0)
            await app.press("escape")
            await bob.play()
            await bob.ask("AskTakeBack", moment=bob.frame["view"]["moment"])
            await app.until("Bob asks to take their last move back")
            await app.press("y", "1")
            assert (await bob.look())["waiting_for"] == [2]
            assert "Waiting for Bob" in app.text

    with mock.patch.object(addresses, "USUAL_PORT", 0):
        drive(folder, script, sit(folder, "draft"))
