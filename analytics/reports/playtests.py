"""A played session as a report needs it. It is replayed only if some of its log is quoted."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

from takeback.analytics.db import rows
from takeback.analytics.db.played import Played
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.loading.rule_sets import name_rules
from takeback.core.session import narration, opening
from takeback.core.session.history import names_of
from takeback.core.session.session import Session
from takeback.core.text.grammar import join_with_and, words
from takeback.events import marks
from takeback.events.folder import Folder
from takeback.events.records import HUMAN, Mark
from takeback.events.tree import Node, Tree

BREAK_MINUTES = 10
"""A longer gap between two records is a break, not play."""


class Playtest:
    def __init__(
        self,
        tree: Tree,
        game: Callable[[], Game],
        replay: Callable[[Game], Session],
        number: int = 0,
        version_id: str | None = None,
        counts: bool = True,
    ) -> None:
        self.tree, self._game, self._replay, self.version_id = tree, game, replay, version_id
        """The tree is as it was recorded, whatever the game's code makes of it now."""
        self.number = number
        """Its place in a game's history, from 1; 0 in a report of its own."""
        self.counts = counts
        """If not, a copy or its original stands for it, under the same number."""
        self.inherited: set[str | marks.Survey] = set()
        """The notes' ids and the surveys that it has only because it is a copy."""

    @cached_property
    def game(self) -> Game:
        return self._game()

    @cached_property
    def session(self) -> Session:
        return self._replay(self.game)

    @cached_property
    def controllers(self) -> list[str]:
        return rows.controllers(self.tree)

    @property
    def players(self) -> str:
        kinds = {HUMAN: "", "mixed": " (a person and a bot in turn)"}
        seated = zip(self.tree.seats, self.controllers, strict=True)
        shown = (seat.name + kinds.get(by, f" (the bot {by[4:]})") for seat, by in seated)
        return join_with_and(list(dict.fromkeys(shown)))

    @property
    def rounds(self) -> int:
        return self.tree.main.entry.round if self.tree.main.entry else 0

    @property
    def minutes(self) -> int:
        return math.ceil(minutes(self.tree))

    @property
    def rules(self) -> str:
        named = re.sub(", ?", ", ", name_rules(self.game, self.tree.header.rules))
        if version_id := self.version_id or self.tree.version_id:
            return f"Rules: {named}, version {version_id}"
        return f"Rules: {named}" + f", code {self.tree.digest[:6]}" * bool(self.tree.digest)

    @property
    def result(self) -> str:
        """How the main line has come out, or how far it has come."""
        entry, game = self.tree.main.entry, self.game
        if entry and entry.outcome:
            return narration.result(entry.outcome, names_of(self.tree), game.score_unit)
        return f"unfinished, {game.round_name.lower()} {entry.round if entry else 1}"

    def where(self, node: Node) -> str:
        """'Playtest 2, Day 3, Line 2', without what goes without saying."""
        number = node.entry.round if node.entry else 0
        when = narration.round_title(self.game, number)
        which = [f"Playtest {self.number}"] * bool(self.number)
        return ", ".join([*which, when, *[node.line.title] * (len(self.tree.lines) > 1)])

    def replayed(self, node: Node) -> Node | None:
        """The node in the session, unless its version is lost and today's does not get that far."""
        return self.session.tree.nodes.get(node.id)

    def passage(self, node: Node) -> str:
        if replayed := self.replayed(node):
            return narration.passage(self.session, replayed, ALL_SEEING)
        return words(node.entry.kind) if node.entry else ""


def minutes(tree: Tree) -> float:
    """Of play. Notes that are added afterwards do not make a game longer."""
    end = tree.main.entry.at if tree.main.ended and tree.main.entry else None
    times = [record.at for record in tree.records if record.at and not (end and record.at > end)]
    gaps = (b - a for a, b in pairwise([tree.header.started_at, *times]))
    return sum(gap for each in gaps if 0 < (gap := each.total_seconds() / 60) <= BREAK_MINUTES)


def all_notes(sessions: Sequence[Playtest]) -> list[tuple[Playtest, Mark, marks.Note]]:
    """Each once, where it was first written."""
    return [
        (each, mark, note)
        for each in sessions
        for mark, note in each.tree.notes.values()
        if mark.id not in each.inherited
    ]


def all_surveys(sessions: Sequence[Playtest]) -> list[tuple[Playtest, marks.Survey]]:
    """Each person's last answers about each playtest."""
    found = {
        (each.number, author): (each, survey)
        for each in sessions
        for author, survey in each.tree.surveys.items()
        if survey not in each.inherited
    }
    return list(found.values())


def playtests_of(folder: Folder, sessions: Sequence[Played], today: Game | None) -> list[Playtest]:
    """One game's sessions, the oldest first. Each version is loaded once, and only if it is needed."""
    trees = {each.tree.header.session_id: each.tree for each in sessions}
    numbers = {name: n for n, name in enumerate(dict.fromkeys(s.counts_as for s in sessions), 1)}
    games: dict[tuple[str, str], Callable[[], Game]] = {}
    found = []
    for tree, version_id, counts_as in sessions:
        load = cache(partial(opening.game_of, folder, tree, today))
        playtest = Playtest(
            tree,
            games.setdefault((tree.version_id, tree.digest), load),
            partial(opening.open_under, folder, tree),
            numbers[counts_as] * (len(numbers) > 1),
            version_id,
            counts_as == tree.header.session_id,
        )
        if original := trees.get(tree.header.origin or ""):
            notes = (mark.id for mark, _ in original.notes.values())
            playtest.inherited = {*notes, *original.surveys.values()}
        found.append(playtest)
    return found
