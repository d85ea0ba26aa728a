"""Opening a recorded session at the table, as far as its journal and its game allow."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, from_log
from takeback.core.loading import library
from takeback.core.session.history import names_of
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.narration import result
from takeback.core.session.replaying import Replay, replay
from takeback.core.session.session import Session
from takeback.core.session.storage import Mode, Storage
from takeback.core.text.grammar import plural
from takeback.core.versions import lookup
from takeback.core.versions.carrying import carried_over, changes_since
from takeback.core.versions.changes import in_brief
from takeback.events import copies
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder
from takeback.events.journal import Journal
from takeback.events.reading import Reading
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


def game_of(folder: Folder, tree: Tree, given: Game | None = None) -> Game:
    """The version that the session was played on, or what stands in for it."""
    try:
        return lookup.load_played(folder, tree, given)
    except Refused as error:
        return MissingGame(tree.header, str(error))


def open_tree(
    folder: Folder, tree: Tree, given: Game | None = None, lines: Mapping[int, int] | None = None
) -> Session:
    return open_under(folder, tree, game_of(folder, tree, given), lines)


def open_under(
    folder: Folder, tree: Tree, game: Game, lines: Mapping[int, int] | None = None
) -> Session:
    """A session that is copied on its first write. Its notices say where the log and the game no longer agree."""
    header = tree.header
    try:
        if isinstance(game, MissingGame):
            raise Refused(game.why)
        if header.version > game.version and not game.path:
            raise Refused(f"It was played with a newer version of {game.title}: upgrade Takeback.")
        # What a released game recorded is a fact, even where a rule has been corrected since.
        corrected = header.version < game.version and not game.path
        done = replay(game, from_log(game.rules, header.rules), tree, check=not corrected)
    except Refused as error:
        done = replay(MissingGame(header), Rules(), tree, check=False)
        refusal = f"Only the log can be shown. {shorten(str(error), 400)}"
        session = Session(done.tree, done.moments, Storage(folder, refusal=refusal))
        session.notices.append(refusal)
        return session
    session = Session(done.tree, done.moments, Storage(folder))
    session.recorded = tree
    session.notices += _disagreements(game, done, lines)
    if tree.snapshot and not lookup.is_played_on(tree, game):
        session.notices.append(f"This is not version {tree.version_id}, on which it was played.")
    if session.notices and (entry := tree.main.entry) and entry.outcome:
        played = result(entry.outcome, names_of(tree), game.score_unit)
        session.notices.append(f"As it was played, it ended so: {played}.")
    if corrected:
        session.notices.append(f"{game.title}'s rules have been corrected since this was played.")
    return session


def offer_today(session: Session, how: str) -> None:
    """Say what has changed since, and `how` to go on under that."""
    folder, tree = session.storage.folder, session.tree
    with suppress(Refused):
        if session.game.is_stored and not session.game.own_path:
            said = changes_since(folder, tree, lookup.load_today(folder, tree))
            session.notices += [
                f"This is the version that it was played on. Since then: {in_brief(said)} {how}"
            ] * bool(said)


def reloaded(session: Session, game: Game, rules: Rules | None = None) -> Session:
    """The session replayed under another version or other rules. Without `rules`, it keeps what
    was set by hand. On a refusal it is left as it is."""
    folder, tree = session.storage.folder, session.tree
    rules, doubts = carried_over(folder, tree, game) if rules is None else (rules, [])
    done = replay(game, rules, tree)
    done.tree.cursor = done.tree.nodes.get(session.node.id, done.tree.cursor)
    refusal = "" if isinstance(session.game, MissingGame) else session.storage.refusal
    fresh = Session(done.tree, done.moments, Storage(folder, refusal=refusal))
    said, troubles = changes_since(folder, tree, game), _disagreements(game, done, None)
    fits = not troubles and _is_logged(game, rules, tree)
    fresh.notices += [f"It goes on under today's version. {in_brief(said)}"] * bool(said)
    fresh.notices += [
        *doubts,
        *troubles,
        *["The rules have changed."] * (not (fits or said or troubles)),
    ]
    if not fits:
        fresh.notices.append(GOES_ON_ANEW)
    elif session.mode is Mode.WRITING:
        fresh.storage, session.storage = session.storage, fresh.storage
        if not (tree.main.ended or lookup.is_played_on(tree, game)):
            with suppress(Refused):  # The next move says so.
                fresh.note_version()
    session.close()
    return fresh


def _is_logged(game: Game, rules: Rules, tree: Tree) -> bool:
    """Whether the session's first line would give these rules when it is opened again."""
    with suppress(Refused):
        return rules == from_log(game.rules, tree.header.rules)
    return False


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
