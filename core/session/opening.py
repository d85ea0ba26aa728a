"""Opening a recorded session at the table, as far as its journal and its game allow."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, from_log
from takeback.core.loading import library, trust
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.replaying import Replay, replay
from takeback.core.session.session import Session
from takeback.core.session.storage import Mode, Storage
from takeback.core.text.grammar import plural
from takeback.events import copies, marks
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.journal import Journal
from takeback.events.reading import Reading
from takeback.events.records import ROOT
from takeback.events.tree import Tree

GOES_ON_ANEW = "Playing on starts a new session, and this one stays as it is."


def open_copies(
    folder: Folder,
    session_id: str,
    paths: Sequence[Path],
    stored: Tree | None,
    game: Game | None = None,
) -> Session:
    """A session from all its copies in the data folder. Only the first to open it may write."""
    journal, read_only, own = None, "", folder.journal(session_id)
    try:
        journal = Journal(own)
    except Refused as error:
        read_only = f"{error} Here it is read-only."
    try:
        merged = copies.merge(paths, stored)
        damage, repairs = merged.damage(), []
        if journal and own not in damage:
            try:
                repairs = folder.repair(merged, journal)
            except Refused as error:
                read_only = f"{error} Here it is read-only."
        lines = merged.readings[own].lines if own in merged.readings and not repairs else None
        session = open_tree(folder, merged.tree, game, lines)
        disagrees = bool(session.notices)
        session.notices[:0] = [
            *repairs,
            *(f"Damaged: {why} The undamaged part is shown." for why in damage.values()),
        ]
        if read_only:
            session.storage = Storage(folder, refusal=read_only)
            session.notices.append(read_only)
        elif session.mode is Mode.READ_ONLY:
            pass
        elif disagrees or own in damage:
            session.notices.append(GOES_ON_ANEW)
        else:
            session.storage, journal = Storage(folder, journal), None
        return session
    finally:
        if journal:
            journal.close()


def open_tree(
    folder: Folder, tree: Tree, game: Game | None = None, lines: Mapping[int, int] | None = None
) -> Session:
    """A session that is copied on its first write. Its notices say where the log and the game no longer agree."""
    header = tree.header
    try:
        game = game or trust.load_logged(header.game, header.path)
        if header.version > game.version and not game.path:
            raise Refused(f"It was played with a newer version of {game.title}: upgrade Takeback.")
        # What a released game recorded is a fact, even where a rule has been corrected since.
        corrected = header.version < game.version and not game.path
        done = replay(game, from_log(game.rules, header.rules), tree, check=not corrected)
    except Refused as error:
        done = replay(MissingGame(header), Rules(), tree, check=False)
        refusal = f"{error} Only the log can be shown."
        session = Session(done.tree, done.moments, Storage(folder, refusal=refusal))
        session.notices.append(refusal)
        return session
    session = Session(done.tree, done.moments, Storage(folder))
    session.notices += _disagreements(game, done, lines)
    if corrected:
        session.notices.append(f"{game.title}'s rules have been corrected since this was played.")
    return session


def reloaded(session: Session, game: Game, rules: Rules | None = None) -> Session:
    """The session replayed under changed code or rules. On a refusal it is left as it is."""
    logged = from_log(game.rules, session.tree.header.rules)
    done = replay(game, logged if rules is None else rules, session.tree)
    done.tree.cursor = done.tree.nodes.get(session.node.id, done.tree.cursor)
    refusal = "" if isinstance(session.game, MissingGame) else session.storage.refusal
    fresh = Session(done.tree, done.moments, Storage(session.storage.folder, refusal=refusal))
    fresh.notices += _disagreements(game, done, None)
    if rules is not None and rules != logged:
        fresh.notices.append("The rules have changed.")
    if fresh.notices:
        fresh.notices.append(GOES_ON_ANEW)
    elif session.mode is Mode.WRITING:
        if game.digest != session.game.digest:
            session.annotate(marks.Reload(game.digest), session.tree.nodes[ROOT])
            fresh.tree.add(session.tree.records[-1])
        fresh.storage, session.storage = session.storage, fresh.storage
    session.close()
    return fresh


def _disagreements(game: Game, done: Replay, lines: Mapping[int, int] | None) -> list[str]:
    if done.mismatches:
        more = (
            f" The same is true on {plural(len(done.mismatches) - 1, 'other line')}."
            if len(done.mismatches) > 1
            else ""
        )
        return [
            f"The rules no longer allow what was played in {done.mismatches[0].describe(game, lines)}{more}"
        ]
    return (
        ["The same events now give other figures than those that were recorded."]
        if done.restated
        else []
    )


def illegality(reading: Reading) -> str | None:
    """Where a log of an installed game breaks the very rules that it says it was played under."""
    header = reading.tree.header
    if header.game not in library.catalogue():
        return None
    game = library.load(header.game)
    if game.version != header.version:
        return None
    try:
        mismatches = replay(game, from_log(game.rules, header.rules), reading.tree).mismatches
    except Refused as error:
        return str(error)
    return (
        f"an event is not allowed at {mismatches[0].describe(game, reading.lines)}"
        if mismatches
        else None
    )
