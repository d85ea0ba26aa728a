"""What people have to say at the table: notes, and the survey at the end."""

from collections.abc import Callable
from functools import partial
from typing import Any

from takeback.core.contract.prompts import Field
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.core.table.views import NoteView, SeatView
from takeback.events import marks
from takeback.events.errors import Refused, shorten
from takeback.tui.drawing.colours import plain
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.dialogs import Action, FormDialog, MessageDialog, PickDialog
from takeback.tui.widgets.fields import choices


def _people(view: SeatView) -> list[str]:
    return list(
        dict.fromkeys(
            seat.name for n, seat in enumerate(view.seats, 1) if not seat.bot and n in view.held
        )
    )


class _NoteDialog(FormDialog):
    """What was typed is kept if the dialog is put aside."""

    put_aside: Callable[[str], object] | None = None

    def action_close(self) -> None:
        if self.put_aside:
            self.put_aside(self.rows[0].entry.value)
        super().action_close()


def write_note(context: TableContext, old: NoteView | None = None) -> None:
    """A new note at the cursor, or a correction of an `old` one."""
    view, people = context.view, _people(context.view)
    asked = view.seats[view.decision.seat - 1].name if view.decision.seat else None
    author = asked if asked and asked in people else next(iter(people), "Designer")
    moment = old.moment if old else view.moment
    note = old.note if old else marks.Note("", author, "idea", context.draft)

    def submit(answers: dict[str, Any]) -> None:
        context.client.send(commands.WriteNote(moment, note=note.note, **answers))
        context.draft = context.draft if old else ""

    fields = [
        Field("text", "note", note.text),
        Field("tag", "tag (← →)", note.tag, choices(marks.TAGS)),
        Field("author", "author", note.author),
    ]
    about = context.host.describe(moment) if isinstance(context.client, Client) else view.when
    dialog = _NoteDialog("Correct the note" if old else "Note", fields, submit, about)
    dialog.put_aside = None if old else partial(setattr, context, "draft")
    context.push(dialog)


def browse_notes(context: TableContext) -> None:
    def read(pinned: NoteView) -> None:
        note = pinned.note
        sure = {"No": lambda: None, "Yes": context.button(commands.WithdrawNote(note.note))}
        buttons: dict[str, Action] = {
            "Go there": context.button(commands.GoTo(pinned.moment)),
            "Correct": partial(write_note, context, pinned),
            "Withdraw": partial(
                context.push, MessageDialog("Withdraw this note?", note.text, sure)
            ),
        }
        context.push(MessageDialog(f"{note.author} ({note.tag})", note.text, buttons))

    listed = [
        (
            plain(f"{each.when} · {each.note.tag} · {shorten(each.note.text, 100)}"),
            partial(read, each),
        )
        for each in context.host.notes()
    ]
    if not listed:
        raise Refused("There are no notes yet. n makes one.")
    context.push(PickDialog("Notes", listed))


class _SurveyDialog(FormDialog):
    def action_close(self) -> None:
        """Skipping goes on to the next person."""
        self.close_and(self.then)


def survey(context: TableContext, people: list[str] | None = None) -> None:
    if people is None and not (people := _people(context.view)):
        raise Refused("No person plays at this screen, so there is nobody to ask.")
    if not people:
        return
    author, *rest = people
    old, number = context.client.survey_of(author), context.view.game_number

    def scale(name: str, label: str, low: str, high: str) -> Field:
        steps = [("no answer", 0), (f"1, {low}", 1), *choices([2, 3, 4]), (f"5, {high}", 5)]
        return Field(name, label, getattr(old, name) or 0, steps)

    def submit(answers: dict[str, Any]) -> None:
        if any(answers.values()):
            fun, clarity, again = (answers[name] or None for name in ("fun", "clarity", "again"))
            answered = marks.Survey(author, fun, clarity, again, answers["comment"])
            context.client.send(commands.AnswerSurvey(answered, number))

    fields = [
        scale("fun", "Was it fun?", "not at all", "great fun"),
        scale("clarity", "Were the rules clear?", "I was lost", "quite clear"),
        scale("again", "Would you play again?", "never", "at once"),
        Field("comment", "What would you change?", old.comment),
    ]
    intro = "← and → answer, ↓ goes on, and Esc skips."
    context.push(
        _SurveyDialog(f"Survey: {author}", fields, submit, intro, partial(survey, context, rest))
    )
