"""What is asked of a viewer at their cursor: a move, a roll, a hand-over, or nothing."""

from typing import Literal

from msgspec.structs import replace

from takeback.core.contract.codec import about
from takeback.core.contract.defaults import phrase, with_names
from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import (
    ALL_SEEING,
    TABLE,
    Chance,
    Choose,
    Event,
    Label,
    Names,
    Over,
)
from takeback.core.engine.position import choice_of
from takeback.core.session import narration
from takeback.core.table import commands
from takeback.core.table.foresight import stakes
from takeback.core.table.typed_luck import outcomes_to_offer
from takeback.core.table.viewers import Viewer
from takeback.core.table.views import Asking, Decision, FormView, MoveView


def decision_for(viewer: Viewer, names: Names, bots_move: bool) -> Decision:
    try:
        with viewer.session.game.errors_located():
            return _decision(viewer, names, bots_move)
    except GameError as error:
        return Decision(
            Asking.ERROR, "The game's code failed", error=narration.told(error, viewer.is_host)
        )


def _decision(viewer: Viewer, names: Names, bots_move: bool) -> Decision:
    session, node, position = viewer.session, viewer.cursor.node, viewer.cursor.position
    prompt = position.prompt
    if isinstance(prompt, Over):
        if not node.ended:
            return Decision(Asking.LOG_ONLY, "The log alone")
        return Decision(Asking.OVER, narration.line_result(session, node))
    if viewer.waiting_for is not None:
        return Decision(Asking.HAND_OVER, f"{names[viewer.asked]} decides in private", viewer.asked)
    if isinstance(prompt, Choose):
        return _move(viewer, choice_of(prompt, viewer.asked), names, bots_move)
    if isinstance(prompt, Chance) and session.is_typed_roll(position):
        return _roll(viewer, prompt, names)
    return Decision(Asking.ADVANCE, "Between decisions")


def _move(viewer: Viewer, choice: Choose, names: Names, bots_move: bool) -> Decision:
    session, position = viewer.session, viewer.cursor.position
    decider, by_bot = session.decider(choice.seat), bool(session.bot_of(choice.seat))
    who = names[decider] if choice.seat else f"The table ({names[decider]})"
    title = f"{who}: {with_names(choice.question, names)}" if choice.question else f"{who} to move"
    forms = _forms(viewer, choice, names, bots_move)
    if (by_bot and bots_move) or not viewer.may_see_moves:
        asking = Asking.BOT_THINKING if by_bot and bots_move else Asking.SECRET_MOVE
        return Decision(asking, title, decider, forms=forms, by_bot=by_bot)

    perspective = ALL_SEEING if viewer.perspective == ALL_SEEING else decider
    entry = viewer.cursor.node.entry
    is_handed_over = bool(entry and entry.seat != choice.seat)

    def label(move: Event) -> Label:
        found, said = (
            narration.label(position, move, names, perspective, viewer.is_host),
            about(move),
        )
        if said.declines and is_handed_over and not found.detail:
            found = replace(found, detail=stakes(position, move, decider))
        return replace(found, pieces=found.pieces or said.things)

    moment, played = viewer.number_of(viewer.cursor.node), _played(viewer)
    moves = [
        MoveView(label(move), commands.Play(moment, choice.seat, number), played.get(move, ""))
        for number, move in enumerate(choice.moves)
    ]
    barred = [
        MoveView(replace(label(move), detail=why, cell=None, preview=None), None)
        for move, why in choice.barred
    ]
    return Decision(Asking.MOVE, title, decider, moves, barred, forms, by_bot=by_bot)


def _forms(viewer: Viewer, choice: Choose, names: Names, bots_move: bool) -> list[FormView]:
    """The seat on turn comes first. A person may also stand in for a bot that is waiting."""
    position, found = viewer.cursor.position, []
    asked = position.prompt
    assert isinstance(asked, Choose)
    for seat in dict.fromkeys([choice.seat, *range(1, position.players + 1)]):
        on_turn = seat == choice.seat
        is_free = not viewer.session.bot_of(seat) or (on_turn and not bots_move)
        is_private = choice_of(asked, seat).optional and not on_turn
        if (
            viewer.holds(seat)
            and is_free
            and (viewer.may_see_moves or not on_turn)
            and not is_private
        ):
            for form in (form for form in position.forms(seat) if form.title):
                fields = form.fields(position.rules, position.view(seat), seat, names)
                number = choice_of(asked, seat).forms.index(form)
                found.append(FormView(number, form.title, seat, bool(form.seats), fields))
    return found


def _roll(viewer: Viewer, chance: Chance, names: Names) -> Decision:
    position, seat = viewer.cursor.position, chance.seat
    who = f"{names[seat]}: " if seat != TABLE else ""
    title = who + (chance.question or chance.stream.capitalize())
    if not viewer.may_see_moves:
        return Decision(Asking.SECRET_MOVE, title, seat)
    outcomes = outcomes_to_offer(position, chance)
    faces = [face for face, _ in outcomes]
    if chance.make and all(type(face) is int and face > 0 for face in faces):
        return Decision(Asking.ROLL, title, seat, totals=(min(faces), max(faces)))
    view, played, moves = position.view(seat), _played(viewer), []
    for number, (face, event) in enumerate(outcomes):
        if not isinstance(face, str):
            sentence = position.game.describe(position.rules, view, event, names, seat)
            face = sentence.removeprefix(narration.CONTINUES) or phrase(event)
        # An outcome that the game puts on a square is picked there, as a move is.
        cell = narration.label(position, event, names, seat).cell
        command = commands.Roll(viewer.number_of(viewer.cursor.node), seat, outcome=number)
        label = Label(face[:1].upper() + face[1:], cell=cell)
        moves.append(MoveView(label, command, played.get(event, "")))
    return Decision(Asking.ROLL, title, seat, moves)


def _played(viewer: Viewer) -> dict[Event | None, Literal["on this line", "on another line"]]:
    """The events that already follow from the cursor."""
    session = viewer.session
    played: dict[Event | None, Literal["on this line", "on another line"]] = {}
    nodes = list(viewer.cursor.node.children) if viewer.sees_other_lines else []
    for node in nodes:
        if session.is_clock_event(node):
            nodes += node.children
        elif played.get(event := session.moments[node.id].event) != "on this line":
            played[event] = "on this line" if viewer.cursor.is_on_line(node) else "on another line"
    return played
