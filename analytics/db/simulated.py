"""A simulated game, put together again from its rows."""

from datetime import UTC
from itertools import groupby
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from takeback.events.records import FORMAT, OVER_AT_SETUP, ROOT, Entry, Header, Outcome, Seat
from takeback.events.tree import Tree

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def simulated_tree(db: "DuckDBPyConnection", session_id: str) -> Tree:
    def rows(columns: str, table: str, order: str = "rowid") -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE session_id = $1 ORDER BY {order}"
        return db.execute(query, [session_id]).fetchall()

    ((game, version, seed, rules, started, path, digest, version_id),) = rows(
        "game, version, seed, rules, started_at, path, digest, version_id", "sessions"
    )
    seats = rows("name, controller, won, score, brought", "seats", "seat")
    header = Header(
        FORMAT if version_id else 1,
        session_id,
        game,
        version,
        seed,
        msgspec.json.decode(rules),
        tuple(Seat(name, controller) for name, controller, *_ in seats),
        started.replace(tzinfo=UTC),
        path,
        digest or "",
        snapshot=version_id or "",
    )
    entries = [
        Entry(step, step - 1 or ROOT, number, origin, kind, msgspec.json.decode(data), seat, by)
        for step, number, origin, kind, data, seat, by in rows(
            "step, round, origin, kind, data, seat, controller", "events", "step"
        )
    ]
    ((ending, ended),) = rows("ending, ended", "results")
    if ended and not entries:
        entries = [Entry(1, ROOT, 1, "rule", OVER_AT_SETUP, {})]
    last_of_round = {entry.round: index for index, entry in enumerate(entries)}
    for number, figures in groupby(rows("round, name, seat, value", "rounds"), lambda row: row[0]):
        index = last_of_round[number]
        entries[index] = replace(entries[index], figures=tuple(row[1:] for row in figures))
    if entries:
        outcome = Outcome(
            ending,
            tuple(n for n, seat in enumerate(seats, 1) if seat[2]),
            tuple(seat[3] for seat in seats if seat[3] is not None),
            tuple(rows("name, seat, value", "measures")),
            tuple(seat[4] for seat in seats if seat[4] is not None),
        )
        entries[-1] = replace(entries[-1], outcome=outcome)
    return Tree(header, entries)
