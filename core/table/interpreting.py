"""What a command stands for in a session: an event, an annotation or a node."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from takeback.core.contract.prompts import Chance, Choose, Event, put
from takeback.core.engine.position import choice_of
from takeback.core.session.session import Session
from takeback.core.table import commands
from takeback.core.table.commands import Command
from takeback.core.table.typed_luck import outcomes_to_offer
from takeback.core.table.viewers import SeatViewer, Viewer
from takeback.core.text.spelling import normalised
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import new_id
from takeback.events.tree import LineOfPlay, Node

T = TypeVar("T")

LONGEST_NAME = 40


def node_at(viewer: Viewer, moment: int) -> Node:
    node = viewer.node_at(moment)
    if node is None:
        raise Refused("There is no such moment.")
    return node


def line_numbered(session: Session, number: int) -> LineOfPlay:
    return _numbered(session.tree.lines, number - 1, "line")


def event_for(session: Session, viewer: Viewer, command: commands.SeatCommand) -> Event | None:
    """The event that a viewer's answer stands for; None where the app is to roll."""
    position, prompt, seat = session.position, session.position.prompt, command.seat
    prompt = choice_of(prompt, seat) if isinstance(prompt, Choose) else prompt
    if not (0 <= seat <= position.players and viewer.holds(seat)):
        raise Refused(f"Seat {seat} is not yours.")
    on_turn = isinstance(prompt, Choose | Chance) and seat == prompt.seat
    if not (on_turn or isinstance(command, commands.FillIn)):
        raise Refused(f"It is not for seat {seat} to decide.")
    if on_turn and not viewer.may_see_moves:
        raise Refused("This decision is another seat's secret.")
    with position.game.errors_located():
        match command, prompt:
            case commands.Play(move=move), Choose(moves=moves):
                return _numbered(moves, move, "move")
            case commands.FillIn(form=number, answers=answers), Choose(forms=forms):
                form = _numbered(forms, number, "form")
                if form in position.forms(seat):
                    built: Event = form.build(position.rules, position.view(seat), seat, answers)
                    return built
            case commands.Roll(total=None, outcome=None), Chance():
                return None
            case commands.Roll(total=int(total)), Chance(make=make) if make:
                return make(total)
            case commands.Roll(outcome=int(outcome)), Chance() as chance:
                return _numbered(outcomes_to_offer(position, chance), outcome, "outcome")[1]
    raise Refused("That is not what is asked for here.")


def annotation_for(
    session: Session, viewer: Viewer, command: Command
) -> tuple[marks.Annotation, Node] | None:
    """For a command that only adds a mark: the mark, and the node that it is about."""
    here = session.node
    match command:
        case commands.WriteNote():
            if not command.text.strip():
                raise Refused("The note is empty.")
            old = session.tree.notes.get(command.note)
            author, seat = command.author.strip(), 0
            if isinstance(viewer, SeatViewer):
                author, seat = _signature(viewer)
                if command.note and not (old and viewer.has_written(old[1])):
                    raise Refused("There is no such note of yours.")
            elif old and old[1].author == author:
                seat = old[1].seat
            note = marks.Note(command.note or new_id(), author, command.tag, command.text, seat)
            return note, node_at(viewer, command.moment)
        case commands.WithdrawNote():
            if command.note not in session.tree.notes:
                raise Refused("There is no such note.")
            pinned, _ = session.tree.notes[command.note]
            return marks.Withdraw(command.note), session.tree.nodes[pinned.event]
        case commands.ChangeSeats():
            if len(command.seats) != len(session.tree.seats):
                raise Refused("The number of seats cannot change.")
            return marks.Seats(command.seats), here
        case commands.Rename():
            return _renamed(session, viewer, command.name.strip()), here
        case commands.SetTitle():
            return marks.Title(command.text.strip()), here
        case commands.NameLine():
            return marks.Name(command.text.strip()), line_numbered(session, command.line).first
        case commands.PromoteLine():
            return marks.Promote(), line_numbered(session, command.line).tip
    return None


def _renamed(session: Session, viewer: Viewer, name: str) -> marks.Seats:
    seats, seat = session.tree.seats, viewer.own_seat
    if not (isinstance(viewer, SeatViewer) and seat and 0 < len(name) <= LONGEST_NAME):
        raise Refused(f"A player's name has 1 to {LONGEST_NAME} characters.")
    taken = {note.author for _, note in session.tree.notes.values() if not note.seat}
    taken = {*taken, *(key for key in session.tree.surveys if isinstance(key, str))} - {viewer.name}
    taken |= {each.name for n, each in enumerate(seats, 1) if n != seat}
    if normalised(name) in map(normalised, taken):
        raise Refused("That name is in use at this table.")
    return marks.Seats(put(seats, seat - 1, replace(seats[seat - 1], name=name)))


def _signature(viewer: SeatViewer) -> tuple[str, int]:
    """What a player writes is their own, whatever their device says."""
    if not viewer.seat:
        raise Refused("Only the players can write notes and answer the survey.")
    return viewer.name, viewer.seat


def signed(survey: marks.Survey, viewer: Viewer) -> marks.Survey:
    author, seat = _signature(viewer) if isinstance(viewer, SeatViewer) else (survey.author, 0)
    return replace(survey, author=author, seat=seat)


def _numbered(items: Sequence[T], index: int, what: str) -> T:
    if not 0 <= index < len(items):
        raise Refused(f"There is no such {what}.")
    return items[index]
