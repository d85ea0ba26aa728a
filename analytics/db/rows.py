"""A played session's tree as rows of the database."""

import base64
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import UTC, datetime
from typing import Any

import msgspec

from takeback.analytics.db.schema import RowBlock, block_of_rows, relations
from takeback.core.contract.game import rules_hash
from takeback.events.reading import encode_tree, read
from takeback.events.records import HUMAN, UNFINISHED, Entry, Mark
from takeback.events.tree import Node, Tree

Rows = tuple[str, Iterable[tuple[Any, ...]]]
"""A table's name, and rows with a value for each of its columns after `session_id`."""

_encode = msgspec.json.Encoder().encode


def blocks(trees: Iterable[Tree]) -> list[RowBlock]:
    tables: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
    ids: defaultdict[str, list[str]] = defaultdict(list)
    for tree in trees:
        for table, rows in _rows(tree):
            tables[table] += rows
            ids[table] += [tree.header.session_id] * (len(tables[table]) - len(ids[table]))
    return [
        block_of_rows(
            table,
            " ".join(c.name for c in relations()[table].columns[1:]),
            rows,
            session_id=ids[table],
        )
        for table, rows in tables.items()
    ]


def pack(tree: Tree) -> str:
    """A journal as a text of a tenth of its size, which is that much quicker to store."""
    return base64.b64encode(zlib.compress(encode_tree(tree), 1)).decode()


def unpack(content: str) -> Tree:
    """A database of format 1 may hold a journal as it is."""
    raw = (
        content.encode() if content.startswith("{") else zlib.decompress(base64.b64decode(content))
    )
    return read(raw, "the database").tree


def hash_of(tree: Tree) -> str:
    header = tree.header
    return rules_hash(header.game, header.version, tree.digest, header.rules)


def as_json(value: object) -> str:
    return _encode(value).decode()


def stamp(moment: datetime) -> str | None:
    try:
        return moment.astimezone(UTC).replace(tzinfo=None).isoformat()
    except OverflowError:
        return None


def controllers(tree: Tree, main_line: Sequence[Entry] | None = None) -> list[str]:
    """Who played each seat on the main line."""
    made = {(entry.seat, entry.by) for entry in main_line or _entries(tree.main) if entry.by}
    by_seat = [[by for seat, by in made if seat == n] for n in range(1, len(tree.seats) + 1)]
    return [
        "mixed" if bys[1:] else bys[0] if bys else seat.controller
        for bys, seat in zip(by_seat, tree.seats, strict=True)
    ]


def source_of(tree: Tree, main_line: Sequence[Entry] | None = None) -> str:
    main_line = main_line or _entries(tree.main)
    played = {entry.by for entry in main_line} | {*controllers(tree, main_line)}
    kinds = {each == HUMAN for each in played - {"mixed", None}}
    return "mixed" if len(kinds) > 1 else "human" if True in kinds else "bot"


def bots_of(seated: Iterable[str]) -> str | None:
    return ",".join(sorted({c[4:] for c in seated if c.startswith("bot:")})) or None


def _entries(tip: Node) -> list[Entry]:
    return [node.entry for node in tip.path() if node.entry]


def _ending(tip: Node) -> tuple[str, int]:
    entry = tip.entry
    return (
        entry.outcome.ending if entry and entry.outcome else UNFINISHED,
        entry.round if entry else 0,
    )


def _is_decided(tip: Node) -> bool:
    return bool(tip.entry and tip.entry.outcome and tip.entry.outcome.decided)


def _rows(tree: Tree) -> Iterator[Rows]:
    h, main = tree.header, tree.main
    main_line = _entries(main)
    seated = controllers(tree, main_line)
    started, played = stamp(h.started_at), stamp(tree.played_at)
    rule_set = (as_json(h.rules), hash_of(tree))
    game = (h.version, h.path, tree.digest or None)
    who = (source_of(tree, main_line), None, len(h.seats))
    rest = (
        tree.title or None,
        *game,
        h.origin,
        len(tree.lines),
        bots_of(seated),
        tree.version_id or None,
    )
    yield "sessions", [(h.game, *who, h.seed, *rule_set, started, played, *rest)]
    is_mixed = main.house_ruled or tree.changed_version
    yield "results", [(h.game, *_ending(main), is_mixed, None, _is_decided(main))]
    yield "internal.packed", [(pack(tree),)]
    yield from _history(tree, {entry.id for entry in main_line})
    yield from _main_line(tree, main_line, seated)
    for line in tree.lines:
        fork = line.first.parent
        branches = (line.parent and line.parent.number, (fork and fork.id) or None)
        flags = (line is main.line, line.tip.house_ruled)
        tip = line.tip.id or None
        yield (
            "lines",
            [(line.number, line.name or None, tip, *branches, *flags, *_ending(line.tip))],
        )
    yield (
        "notes",
        [(m.event or None, n.author, n.tag, n.text, stamp(m.at)) for m, n in tree.notes.values()],
    )
    yield (
        "surveys",
        [(s.author, s.fun, s.clarity, s.again, s.comment or None) for s in tree.surveys.values()],
    )


def _history(tree: Tree, on_main: Set[int]) -> Iterator[Rows]:
    yield (
        "records",
        [
            (r.event or None, r.kind, as_json(r.data), position, stamp(r.at))
            for position, r in enumerate(tree.records, 1)
            if type(r) is Mark
        ],
    )
    yield (
        "events",
        [
            (
                e.id,
                e.parent or None,
                node.step,
                node.line.number,
                e.id in on_main,
                e.round,
                e.seat,
                e.origin,
                e.kind,
                _encode(e.data).decode(),
                e.think_ms,
                e.by,
                e.typed,
            )
            for node in tree.in_order
            if (e := node.entry)
        ],
    )


def _main_line(tree: Tree, entries: Sequence[Entry], seated: Sequence[str]) -> Iterator[Rows]:
    yield "rounds", [(entry.round, *figure) for entry in entries for figure in entry.figures]
    offered: dict[tuple[str | None, str], int] = {}
    pure = [e for e in entries if e.offered and not tree.nodes[e.id].house_ruled]
    taken = Counter((entry.by, entry.move) for entry in pure)
    for (by, moves), times in Counter((entry.by, entry.offered) for entry in pure).items():
        for move in moves:
            offered[by, move] = offered.get((by, move), 0) + times
    rule_set = (None, tree.header.game, hash_of(tree))
    yield "offers", [(*rule_set, *key, times, taken[key]) for key, times in offered.items()]
    outcome = entries[-1].outcome if entries else None
    yield "measures", outcome.measures if outcome else ()
    for n, (seat, controller) in enumerate(zip(tree.seats, seated, strict=True), 1):
        won = n in outcome.winners if outcome and outcome.decided else None
        score = outcome.scores[n - 1] if outcome and outcome.scores else None
        brought = outcome.brought[n - 1] if outcome and outcome.brought[n - 1 :] else None
        yield "seats", [(n, seat.name, controller, won, score, brought)]
