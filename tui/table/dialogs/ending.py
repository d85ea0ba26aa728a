"""Where play stops: the end of a game, and an error in its code."""

from collections.abc import Mapping
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType

from takeback.core.contract.errors import GameError
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.tui.drawing.colours import plain
from takeback.tui.table.context import TableContext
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


def show_ending(context: TableContext) -> None:
    ending, colours = context.view.ending, context.colours
    if ending is None:
        return
    lines = [Text(), plain(ending.result[:500], colours.title), Text()]
    lines += [plain(line[:500]) for line in ending.story]
    lines.append(plain("\n[ or { goes back, to try another line.", colours.tone("dim"), lines=True))
    buttons: dict[str, Action] = {
        "Close": lambda: None,
        "Review": context.button("open('review')"),
        "Survey (i)": context.button("open('survey')"),
    }
    if not isinstance(context.client, Client):
        del buttons["Review"]
    if ending.main_line:
        warning = f"This is a branch: SQL and reports count {ending.main_line[:60]}."
        lines.append(plain(warning, colours.tone("warn")))
        buttons["Make main"] = context.button(commands.PromoteLine(context.view.line))
    context.push(EndingDialog(context, Group(*lines), buttons))
