"""A seat view's decision as the list that the terminal shows, with its keys and hints."""

from collections.abc import Sequence

from takeback.core.contract.prompts import Label
from takeback.core.table import commands
from takeback.core.table.views import Asking, MoveView, SeatView
from takeback.core.text.grammar import join_with_and
from takeback.tui.table.dice import Dice
from takeback.tui.table.moves import Item, Question

MARKS = {"": "", "on this line": "→", "on another line": "·"}


def dice_of(view: SeatView) -> Dice | None:
    """The dice whose total is being typed, if that is what digits mean now."""
    totals = view.decision.totals
    return Dice(range(totals[0], totals[1] + 1)) if totals else None


def question_of(view: SeatView, typed: str) -> Question:
    decision, title = view.decision, view.decision.title
    match decision.asking:
        case Asking.ERROR:
            return Question(
                title, [], f"{decision.error} Fix the error, then press Ctrl+R to reload."
            )
        case Asking.LOG_ONLY:
            return Question(title, [], "Step through it with [ and ].")
        case Asking.OVER:
            afterwards = {
                "open('ending')": Label("The score sheet"),
                "open('review')": Label("Review", "r: what turned the game"),
                "open('survey')": Label("Survey", "i: a few questions each"),
                "again": Label("Another game", "a: with the seats turned"),
                "step(-1)": Label("Go back", "[ a move, { a round"),
            }
            return Question(
                title, [Item(label, action, numbered=False) for action, label in afterwards.items()]
            )
        case Asking.HAND_OVER:
            label = Label(f"Hand over to {view.names[decision.seat]}")
            return Question(
                title, [Item(label, "open('hand-over')", numbered=False)], seat=decision.seat
            )
        case Asking.ADVANCE:
            on = Item(Label("Go on", "to the next decision"), commands.Advance(view.moment))
            return Question(title, [on, Item(Label("Try again with fresh luck"), "fresh_luck")])
        case Asking.ROLL:
            return _roll(view, typed)
    return _move(view)


def _items(moves: Sequence[MoveView]) -> list[Item]:
    """A move whose key works anywhere shows that key, and not a number."""
    return [Item(m.label, m.command, MARKS[m.played], len(m.label.key) != 1) for m in moves]


def _move(view: SeatView) -> Question:
    decision, note = view.decision, ""
    if decision.asking is Asking.BOT_THINKING:
        note = "The bot is thinking. p pauses, s skips ahead."
    elif decision.by_bot:
        note = (
            "The bots are waiting. Press s to let them play."
            if view.looking
            else "Paused. Press p to resume."
        )
    if decision.asking is Asking.SECRET_MOVE:
        people = [view.names[seat] for seat in view.waiting_for]
        note = (
            f"Its moves are secret. {note}"
            if decision.by_bot
            else f"Waiting for {join_with_and(people)}."
        )
    forms = [
        Item(
            Label(f"{form.title}…", "o, at any decision" if form.out_of_turn else ""),
            f"fill_in({number})",
            numbered=not decision.by_bot,
        )
        for number, form in {form.number: form for form in decision.forms}.items()
    ]
    items = [*_items(decision.moves), *forms, *_items(decision.barred)]
    return Question(decision.title, items, note, decision.seat)


def _roll(view: SeatView, typed: str) -> Question:
    decision = view.decision
    app_rolls = commands.Roll(view.moment, decision.seat)
    if dice := dice_of(view):
        item = Item(Label("Let the app roll", "Enter"), app_rolls, numbered=False)
        if typed:
            item = Item(Label(f"Use {typed}"), "use_typed_roll", numbered=False)
        return Question(
            decision.title, [item], f"Type the roll, {dice.hint}: {typed}▁", decision.seat
        )
    items = [
        Item(Label("Let the app draw", "Enter"), app_rolls, numbered=False),
        *_items(decision.moves),
    ]
    return Question(decision.title, items, "What came up on the table?", decision.seat)
