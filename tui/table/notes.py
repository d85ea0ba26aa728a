"""What people have to say at the table: notes, and the survey at the end."""

from functools import partial
from typing import TYPE_CHECKING, Any

from takeback.core.contract.prompts import Field
from takeback.core.session import narration
from takeback.events import marks
from takeback.events.errors import Refused, shorten
from takeback.events.records import Mark, new_id
from takeback.tui.drawing.colours import plain
from takeback.tui.widgets.dialogs import Action, FormDialog, MessageDialog, PickDialog
from takeback.tui.widgets.fields import choices

if TYPE_CHECKING:
    from takeback.tui.table.screen import TableScreen


def _people(table: "TableScreen") -> list[str]:
    return list(dict.fromkeys(seat.name for seat in table.session.tree.seats if not seat.bot))


def write(table: "TableScreen", old: tuple[Mark, marks.Note] | None = None) -> None:
    """A new note at the cursor, or a correction of an `old` one."""
    session, people = table.session, _people(table)
    node = session.tree.nodes[old[0].event] if old else session.cursor
    asked = session.names[table.onlookers.asked]
    author = asked if asked in people else next(iter(people), "Designer")
    note = old[1] if old else marks.Note(new_id(), author, "idea", table.draft)

    def submit(answers: dict[str, Any]) -> None:
        if not answers["text"].strip():
            raise Refused("The note is empty.")
        session.annotate(
            marks.Note(note.note, answers["author"].strip(), answers["tag"], answers["text"]), node
        )

    fields = [
        Field("text", "note", note.text),
        Field("tag", "tag (← →)", note.tag, choices(marks.TAGS)),
        Field("author", "author", note.author),
    ]
    moment = f"{narration.when(session, node)}: {narration.passage(session, node, table.onlookers.viewer)}"
    dialog = FormDialog("Correct the note" if old else "Note", fields, submit, moment)

    def keep_draft(_: None) -> None:
        if not old:
            table.draft = "" if note.note in session.tree.notes else dialog.rows[0].entry.value

    table.app.push_screen(dialog, keep_draft)


def browse(table: "TableScreen") -> None:
    session = table.session
    if not session.tree.notes:
        raise Refused("There are no notes yet. n makes one.")

    def read(mark: Mark, note: marks.Note) -> None:
        node = session.tree.nodes[mark.event]
        withdraw = partial(session.annotate, marks.Withdraw(note.note), node)
        sure: dict[str, Action] = {
            "No": lambda: None,
            "Yes": partial(table.change, withdraw, plays_on=False),
        }
        buttons: dict[str, Action] = {
            "Go there": partial(table.look_at, node),
            "Correct": partial(write, table, (mark, note)),
            "Withdraw": partial(
                table.app.push_screen, MessageDialog("Withdraw this note?", note.text, sure)
            ),
        }
        table.app.push_screen(MessageDialog(f"{note.author} ({note.tag})", note.text, buttons))

    listed = [
        (
            plain(
                f"{narration.when(session, session.tree.nodes[mark.event])} · {note.tag} · "
                f"{shorten(note.text, 100)}"
            ),
            partial(read, mark, note),
        )
        for mark, note in session.tree.notes.values()
    ]
    table.app.push_screen(PickDialog("Notes", listed))


class _SurveyDialog(FormDialog):
    def action_close(self) -> None:
        """Skipping goes on to the next person."""
        self.close_and(self.then)


def survey(table: "TableScreen", people: list[str] | None = None) -> None:
    if people is None and not (people := _people(table)):
        raise Refused("Only bots are seated, so there is nobody to ask.")
    if not people:
        return
    author, *rest = people
    old = table.session.tree.surveys.get(author, marks.Survey(author))

    def scale(name: str, label: str, low: str, high: str) -> Field:
        steps = [("no answer", 0), (f"1, {low}", 1), *choices([2, 3, 4]), (f"5, {high}", 5)]
        return Field(name, label, getattr(old, name) or 0, steps)

    def submit(answers: dict[str, Any]) -> None:
        if any(answers.values()):
            fun, clarity, again = (answers[name] or None for name in ("fun", "clarity", "again"))
            table.session.annotate(marks.Survey(author, fun, clarity, again, answers["comment"]))

    fields = [
        scale("fun", "Was it fun?", "not at all", "great fun"),
        scale("clarity", "Were the rules clear?", "I was lost", "quite clear"),
        scale("again", "Would you play again?", "never", "at once"),
        Field("comment", "What would you change?", old.comment),
    ]
    intro = "← and → answer, ↓ goes on, and Esc skips."
    table.app.push_screen(
        _SurveyDialog(f"Survey: {author}", fields, submit, intro, partial(survey, table, rest))
    )
