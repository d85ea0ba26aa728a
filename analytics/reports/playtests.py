"""A played session as a report needs it. It is replayed only if some of its log is quoted."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from takeback.analytics.db import rows
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.loading.rule_sets import name_rules
from takeback.core.session import narration, opening
from takeback.core.session.history import names_of
from takeback.core.session.missing_game import MissingGame
from takeback.core.session.session import Session
from takeback.core.text.grammar import words
from takeback.events.folder import Folder
from takeback.events.tree import Node, Tree


class Playtest:
    def __init__(
        self, tree: Tree, game: Game, replay: Callable[[], Session], number: int = 0
    ) -> None:
        self.tree, self.game, self._replay = tree, game, replay
        self.number = number
        """Its place in a game's history, from 1; 0 in a report of its own."""

    @cached_property
    def session(self) -> Session:
        return self._replay()

    @cached_property
    def controllers(self) -> list[str]:
        return rows.controllers(self.tree)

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
        """The node in the session, unless the game's present code no longer gets that far."""
        return self.session.tree.nodes.get(node.id)

    def passage(self, node: Node) -> str:
        if replayed := self.replayed(node):
            return narration.passage(self.session, replayed, ALL_SEEING)
        return words(node.entry.kind) if node.entry else ""


def playtests_of(folder: Folder, trees: Sequence[Tree], game: Game | None) -> list[Playtest]:
    """One game's sessions, the oldest first."""
    game = game or opening.open_tree(folder, trees[-1]).game
    given = None if isinstance(game, MissingGame) else game
    return [
        Playtest(
            tree, game, partial(opening.open_tree, folder, tree, given), number * (len(trees) > 1)
        )
        for number, tree in enumerate(trees, 1)
    ]


def rules_of(playtest: Playtest) -> str:
    header = playtest.tree.header
    code = f", code {header.digest[:6]}" if header.digest else ""
    return f"Rules: {re.sub(', ?', ', ', name_rules(playtest.game, header.rules))}{code}"
