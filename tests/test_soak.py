"""The two largest cases. The other long runs are the `soak` cases of ordinary tests."""

import time
from random import Random

import pytest

from running import drive, takeback
from sitting import play_on, rows, sit
from takeback.analytics.db import archive

pytestmark = pytest.mark.soak


def test_a_session_of_100_000_events_and_1000_branches(folder):
    session, rng = sit(folder, target=1000), Random(1)
    nodes = session.tree.nodes
    while len(session.tree.lines) <= 1000 or len(nodes) < 100_000:
        play_on(session, 60, "random", rng.random())
        session.go(session.cursor.line[max(0, session.node.step - rng.randrange(2, 400))])
        session.fresh_luck()
    session.close()
    began = time.perf_counter()
    again = archive.open_session(folder, session.id)
    opened = time.perf_counter()
    assert (len(again.tree.nodes), again.node.id, again.notices) == (
        len(nodes),
        session.node.id,
        [],
    )

    async def script(app):
        await app.press(
            "[",
            "{",
            "home",
            "end",
            "1",
            "t",
            "up",
            "c",
            "enter",
            "escape",
            "enter",
            "l",
            "pageup",
            "enter",
        )
        assert app.app.screen is app.table

    drive(folder, script, again, (140, 45))
    again.close()
    assert rows(folder, "SELECT count(*) FROM events") == [(len(again.tree.nodes) - 1,)]
    print(
        f"\n{len(nodes) - 1:,} events on {len(session.tree.lines):,} lines open in {opened - began:.1f} s"
    )


def test_100_000_stored_games_are_listed_opened_and_pruned(folder):
    played = play_on(sit(folder))
    run = takeback("simulate", "pig", "-n", 100_000, "--json").json
    assert rows(folder, "SELECT count(*) FROM events") == [(run["events"] + played.node.step,)]
    assert archive.open_session(folder, f"{run['run_id']}-99999").node.ended
    assert [each["session_id"] for each in takeback("sessions", "--json").json] == [played.id]
    takeback("prune", "--all", "--yes")
    assert rows(folder, "SELECT count(*) FROM events") == [(played.node.step,)]
    print(f"\n100,000 games and {run['events']:,} events stored, one opened, and all pruned")
