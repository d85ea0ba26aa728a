"""What a hosted table has to say: its welcome, and that a player asks to take a move back."""

from collections.abc import Sequence

from takeback.core.table import commands
from takeback.core.table.take_backs import take_back
from takeback.core.text.grammar import join_with_and
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.dialogs import Action, MessageDialog


def ask_take_back(context: TableContext) -> None:
    live = context.host.live
    if (asked := live.take_backs.request) is None:
        return
    said = f"{context.view.names[asked.seat]} asks to take their last move back."
    if take_back(live.session, live.table.present, asked.node, asked.seat)[0].seen:
        said += (
            " That would undo luck, moves or secrets that have been seen, and the log would say so."
        )
    answers = {"No": False, "Yes": True}
    buttons = {name: context.button(commands.AnswerTakeBack(yes)) for name, yes in answers.items()}
    context.push(TakeBackDialog("Take a move back?", said, buttons))


def welcome(context: TableContext, here: Sequence[int]) -> None:
    rules, view = context.client.rulebook(), context.view
    others = [
        seat.name + " (a bot)" * bool(seat.bot)
        for n, seat in enumerate(view.seats, 1)
        if (n in here or seat.bot) and n not in view.held
    ]
    you = "".join(f"You are {view.seats[n - 1].name}. " for n in view.held)
    said = [
        rules.about,
        f"Content note: {rules.content_note}" * bool(rules.content_note),
        f"{you}At the table so far: {join_with_and(others, 'nobody else')}.",
    ]
    buttons: dict[str, Action] = {"Play": lambda: None, "Rules": context.button("open('help')")}
    context.push(
        MessageDialog(f"Welcome to {rules.title}", "\n\n".join(filter(None, said)), buttons)
    )


class TakeBackDialog(MessageDialog):
    def action_close(self) -> None:
        self.close_and(self.buttons["No"])
