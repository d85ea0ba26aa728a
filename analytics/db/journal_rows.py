"""Journals as rows, ready to insert. Many at once are shared among processes."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, closing, redirect_stderr, suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from takeback.analytics.db import rows
from takeback.analytics.db.schema import RowBlock
from takeback.events import copies
from takeback.events.collector import uncollected
from takeback.events.errors import Refused
from takeback.events.folder import Folder, SessionFiles
from takeback.events.journal import Journal
from takeback.events.tree import Tree

WORTH_PROCESSES = 8
"""So many parts."""


class SessionGroup(Struct):
    """Some sessions, with the database's copies of those that it knows."""

    folder: Path
    sessions: Sequence[SessionFiles]
    stored: Mapping[str, str]


class Prepared(Struct):
    sessions: Sequence[SessionFiles]
    loaded: list[str] = []
    blocks: list[RowBlock] = []
    faults: dict[Path, str] = {}
    notices: list[str] = []


@uncollected()
def prepare(part: SessionGroup) -> Prepared:
    done = Prepared(part.sessions)
    done.blocks = rows.blocks(_merged_trees(part, done))
    return done


def _merged_trees(part: SessionGroup, done: Prepared) -> Iterator[Tree]:
    """Each session is the merge of its files and the database's copy, so damage takes nothing."""
    folder = Folder(part.folder)
    for files in part.sessions:
        stored = part.stored.get(files.session_id)
        try:
            merged = copies.merge(files.paths, rows.unpack(stored) if stored else None)
        except Refused as error:
            done.faults |= dict.fromkeys(files.paths, str(error))
            continue
        done.faults |= merged.damage()
        done.notices += _repair(folder, merged)
        if merged.tree.header.session_id == files.session_id:  # Else it has just been replaced.
            done.loaded.append(files.session_id)
            yield merged.tree
        merged.tree.dismantle()


def _repair(folder: Folder, merged: copies.Merged) -> list[str]:
    notices = []
    own = folder.journal(merged.tree.header.session_id)
    if merged.stored and merged.stored.header != merged.tree.header:
        notices.append(
            f"A name in the first line of {next(iter(merged.readings))} was edited, and is now used."
        )
    if folder.needs_repair(merged) and own not in merged.damage():
        # A table that has the session open looks after its journal itself.
        with suppress(Refused), closing(Journal(own)) as journal:
            notices += folder.repair(merged, journal)
    return notices


def prepare_all(parts: Iterator[SessionGroup], count: int) -> Iterator[Prepared]:
    """In order, and with only a few parts in memory at a time."""
    size = min(os.cpu_count() or 1, 4)
    if count < WORTH_PROCESSES or size == 1:
        yield from map(prepare, parts)
        return
    with ExitStack() as stack:
        with redirect_stderr(sys.__stderr__):  # Inside the app, a process cannot start without it.
            context = multiprocessing.get_context("spawn")
            pool = ProcessPoolExecutor(
                size, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)
            )
            stack.callback(pool.shutdown, cancel_futures=True)
            flying = deque(pool.submit(prepare, part) for part in islice(parts, 2 * size))
        try:
            while flying:
                yield flying.popleft().result()
                flying.extend(pool.submit(prepare, part) for part in islice(parts, 1))
        except BrokenExecutor:
            raise Refused(
                "Loading the sessions was cut short. Try again: it goes on from there."
            ) from None
