"""A played session's tree as rows of the database."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec

from takeback.analytics.db.schema import RowBlock, block_of_rows, relations
from takeback.core.contract.game import rules_hash
from takeback.events.reading import encode_tree
from takeback.events.records import HUMAN, UNFINISHED, Entry, Header, Mark, Outcome
from takeback.events.tree import Node, Tree

Row = tuple[str, tuple[Any, ...]]
"""A table's name, and a value for each of its columns after `session_id`."""


def blocks(trees: Sequence[Tree]) -> list[RowBlock]:
    tables: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for tree in trees:
        for table, values in _rows(tree):
            tables[table].append((tree.header.session_id, *values))
    return [
        block_of_rows(table, " ".join(c.name for c in relations()[table].columns), rows)
        for table, rows in tables.items()
    ]


def hash_of(header: Header) -> str:
    return rules_hash(header.game, header.version, header.digest, header.rules)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def stamp(moment: datetime) -> str | None:
    try:
        return moment.astimezone(UTC).replace(tzinfo=None).isoformat()
    except OverflowError:
        return None


def controllers(tree: Tree) -> list[str]:
    """Who played each seat on the main line."""
    made: defaultdict[int | None, set[str]] = defaultdict(set)
    for entry in _entries(tree.main):
        if entry.by:
            made[entry.seat].add(entry.by)
    return [
        "mixed" if len(made[n]) > 1 else next(iter(made[n]), seat.controller)
        for n, seat in enumerate(tree.seats, 1)
    ]


def source_of(tree: Tree) -> str:
    played = {entry.by for entry in _entries(tree.main) if entry.by}
    kinds = {each == HUMAN for each in {*played, *controllers(tree)} - {"mixed"}}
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


def _rows(tree: Tree) -> Iterator[Row]:
    h, main = tree.header, tree.main
    started, played = stamp(h.started_at), stamp(tree.played_at)
    rule_set = (as_json(h.rules), hash_of(h))
    game = (h.version, h.path, h.digest or None)
    who = (source_of(tree), None, len(h.seats))
    rest = (tree.title or None, *game, h.origin, len(tree.lines), bots_of(controllers(tree)))
    yield "sessions", (h.game, *who, h.seed, *rule_set, started, played, *rest)
    yield "results", (h.game, *_ending(main), main.house_ruled, None, _is_decided(main))
    yield "internal.journals", (encode_tree(tree).decode(),)
    yield from _history(tree)
    yield from _main_line(tree)
    for line in tree.lines:
        fork = line.first.parent
        branches = (line.parent and line.parent.number, (fork and fork.id) or None)
        flags = (line is main.line, line.tip.house_ruled)
        tip = line.tip.id or None
        yield "lines", (line.number, line.name or None, tip, *branches, *flags, *_ending(line.tip))
    for mark, note in tree.notes.values():
        yield "notes", (mark.event or None, note.author, note.tag, note.text, stamp(mark.at))
    for s in tree.surveys.values():
        yield "surveys", (s.author, s.fun, s.clarity, s.again, s.comment or None)


def _history(tree: Tree) -> Iterator[Row]:
    on_main = {node.id for node in tree.main.path()}
    for position, r in enumerate(tree.records, 1):
        if isinstance(r, Mark):
            yield "records", (r.event or None, r.kind, as_json(r.data), position, stamp(r.at))
        else:
            node = tree.nodes[r.id]
            place = (r.id, r.parent or None, node.step, node.line.number, r.id in on_main, r.round)
            what = (r.seat, r.origin, r.kind, as_json(r.data))
            yield "events", (*place, *what, r.think_ms, r.by, r.typed)


def _main_line(tree: Tree) -> Iterator[Row]:
    offered: Counter[tuple[str | None, str]] = Counter()
    taken: Counter[tuple[str | None, str | None]] = Counter()
    outcome: Outcome | None = None
    for node in tree.main.path():
        if entry := node.entry:
            outcome = entry.outcome
            yield from (("rounds", (entry.round, *figure)) for figure in entry.figures)
            if not node.house_ruled:
                offered.update((entry.by, move) for move in entry.offered)
                taken[entry.by, entry.move] += 1
    rule_set = (None, tree.header.game, hash_of(tree.header))
    for key, times in offered.items():
        yield "offers", (*rule_set, *key, times, taken[key])
    yield from (("measures", figure) for figure in (outcome.measures if outcome else ()))
    for n, (seat, controller) in enumerate(zip(tree.seats, controllers(tree), strict=True), 1):
        won = n in outcome.winners if outcome and outcome.decided else None
        score = outcome.scores[n - 1] if outcome and outcome.scores else None
        yield "seats", (n, seat.name, controller, won, score)
