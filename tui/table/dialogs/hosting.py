"""A player asks the host to take a move back."""

from takeback.core.table import commands
from takeback.core.table.take_backs import take_back
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.dialogs import MessageDialog


def ask_take_back(context: TableContext) -> None:
    live = context.host.live
    if live.take_back is None:
        return
    seat, node = live.take_back
    said = f"{context.view.names[seat]} asks to take their last move back."
    if take_back(live.present, node, seat)[0].seen:
        said += " That would undo luck or other players' moves that have been seen, and the log would say so."
    answers = {"No": False, "Yes": True}
    buttons = {name: context.button(commands.AnswerTakeBack(yes)) for name, yes in answers.items()}
    context.push(_TakeBackDialog("Take a move back?", said, buttons))


class _TakeBackDialog(MessageDialog):
    def action_close(self) -> None:
        self.close_and(self.buttons["No"])
