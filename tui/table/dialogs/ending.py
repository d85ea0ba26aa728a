"""Where play stops: the end of a game, and an error in its code."""

from collections.abc import Mapping
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Names
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.core.table.views import Ending
from takeback.core.text.grammar import words
from takeback.tui.drawing.colours import plain
from takeback.tui.drawing.documents import table
from takeback.tui.table.context import Requested, TableContext
from takeback.tui.widgets.dialogs import Action, MessageDialog


class GameErrorDialog(MessageDialog):
    pass


def game_error(context: TableContext, error: GameError) -> GameErrorDialog:
    message = f"{error}\n\nThe session is safe. Fix the error, then reload (Ctrl+R at the table)."
    buttons = {"Reload": context.button("reload"), "Close": lambda: None}
    return GameErrorDialog("An error in the game's code", message, buttons)


class EndingDialog(MessageDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left_square_bracket", "back(False)", show=False),
        Binding("left_curly_bracket", "back(True)", show=False),
    ]

    def __init__(
        self, context: TableContext, message: RenderableType, buttons: Mapping[str, Action]
    ) -> None:
        super().__init__(f"{context.view.game_title}: the end", message, buttons)
        self.context = context

    def action_back(self, by_round: bool) -> None:
        self.close_and(self.context.button(commands.Browse(-1, by_round)))


def score_sheet(ending: Ending, names: Names) -> tuple[list[str], list[list[str]]]:
    parts = list(dict.fromkeys(part for score in ending.scores for part in score.parts))
    rows = [
        [
            f"{'★' if score.won else ' '} {names[score.seat]}",
            *(
                f"{figure:g}"
                for figure in (*(score.parts.get(p, 0) for p in parts), score.total or 0)
            ),
        ]
        for score in ending.scores
    ]
    return ["", *map(words, parts), ending.unit or ("total" if parts else "score")], rows


def another_game(context: TableContext) -> None:
    if not context.host.game.path and not context.host.live.sources.rule_file:
        context.post(Requested(commands.PlayAgain()))
        return
    buttons = {
        "Same version": context.button(commands.PlayAgain()),
        "Today's version": context.button(commands.PlayAgain(today=True)),
    }
    said = "Everybody moves one seat up. Today's version is the game's files as they are saved now."
    context.push(MessageDialog("Another game", said, buttons))


def show_ending(context: TableContext) -> None:
    ending, colours = context.view.ending, context.colours
    if ending is None:
        return
    lines: list[RenderableType] = [Text(), plain(ending.headline[:500], colours.title)]
    lines += [plain(ending.why[:500]), Text()]
    if any(score.total is not None for score in ending.scores):
        lines += [table(*score_sheet(ending, context.view.names)), Text()]
    lines += [plain(line[:500]) for line in ending.story]
    lines.append(plain("\n[ or { goes back, to try another line.", colours.tone("dim"), lines=True))
    buttons: dict[str, Action] = {
        "Close": lambda: None,
        "Review": context.button("open('review')"),
        "Survey (i)": context.button("open('survey')"),
        "Another game": context.button("again"),
    }
    if not isinstance(context.client, Client):
        del buttons["Review"]
    if ending.main_line:
        warning = f"This is a branch: SQL and reports count {ending.main_line[:60]}."
        lines.append(plain(warning, colours.tone("warn")))
        buttons["Make main"] = context.button(commands.PromoteLine(context.view.line))
    context.push(EndingDialog(context, Group(*lines), buttons))
