"""What the table asks at the cursor: a move, a roll, a hand-over, or nothing."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Form, Label, Over
from takeback.core.engine import luck
from takeback.core.session import narration
from takeback.tui.table.dice import Dice
from takeback.tui.table.moves import Item, Question

if TYPE_CHECKING:
    from takeback.tui.table.screen import TableScreen


def question(table: "TableScreen") -> Question:
    session, onlookers = table.session, table.onlookers
    prompt, names = session.position.prompt, table.names
    if isinstance(prompt, Over):
        return _ending(table)
    if onlookers.waiting_for is not None:
        name = names[onlookers.asked]
        item = Item(Label(f"Hand over to {name}"), table.ask_for_hand_over, numbered=False)
        return Question(f"{name} decides in private", [item], seat=onlookers.asked)
    if isinstance(prompt, Choose):
        return _decision(table, prompt)
    if isinstance(prompt, Chance) and session.is_typed_roll(session.cursor):
        return _roll(table, prompt)
    on = Item(Label("Go on", "to the next decision"), partial(table.change, session.advance))
    luck_item = Item(Label("Try again with fresh luck"), table.action_fresh_luck)
    return Question("Between decisions", [on, luck_item])


def dice_of(table: "TableScreen") -> Dice | None:
    """The dice whose total is being typed, if that is what digits mean now."""
    session, prompt = table.session, table.session.position.prompt
    if not (isinstance(prompt, Chance) and prompt.make and session.is_typed_roll(session.cursor)):
        return None
    numbers = all(type(face) is int and face > 0 for face in prompt.outcomes)
    if numbers and table.onlookers.may_see_the_question:
        return Dice(range(min(prompt.outcomes), max(prompt.outcomes) + 1))
    return None


def open_forms(table: "TableScreen") -> dict[Form, list[int]]:
    """The typed moves that people may make now, each with the seats that may."""
    session, prompt = table.session, table.session.position.prompt
    found: dict[Form, list[int]] = {}
    if isinstance(prompt, Choose):
        # The seat on turn comes first. A person may also stand in for a bot that is waiting.
        for seat in dict.fromkeys([prompt.seat, *range(1, session.position.players + 1)]):
            standing_in = seat == prompt.seat and not table.bots_may_move
            hidden = seat == prompt.seat and not table.onlookers.may_see_the_question
            if (standing_in or not session.bot_of(seat)) and not hidden:
                for form in session.position.forms(seat):
                    found.setdefault(form, []).append(seat)
    return found


def _decision(table: "TableScreen", choice: Choose) -> Question:
    session, names, position = table.session, table.names, table.session.position
    decider, bot = session.decider(choice.seat), session.bot_of(choice.seat)
    who = names[decider] if choice.seat else f"The table ({names[decider]})"
    title = f"{who}: {choice.question}" if choice.question else f"{who} to move"
    forms = [
        Item(
            Label(f"{form.title}…", "o, at any decision" if form.seats else ""),
            partial(table.fill_in, form, seats),
            numbered=not bot,
        )
        for form, seats in open_forms(table).items()
    ]
    if bot and table.bots_may_move:
        return Question(title, forms, "The bot is thinking. p pauses, s skips ahead.", decider)
    note = ""
    if bot:
        note = "Bots wait. s lets them go on." if table.looking else "Paused. p goes on."
    if not table.onlookers.may_see_the_question:
        return Question(title, forms, f"Its moves are secret. {note}", decider)

    viewer = None if table.onlookers.is_open else decider
    taken = _taken(table)
    items = []
    for move in choice.moves:
        label = narration.label(position, move, names, viewer)
        items.append(Item(label, partial(table.choose, move, label), taken.get(move, "")))
    barred = [
        Item(
            replace(
                narration.label(position, move, names, viewer), detail=why, cell=None, preview=None
            ),
            None,
        )
        for move, why in choice.barred
    ]
    return Question(title, [*items, *forms, *barred], note, decider)


def _taken(table: "TableScreen") -> dict[Event | None, str]:
    """The events that already follow from here."""
    session = table.session
    taken: dict[Event | None, str] = {}
    nodes = list(session.cursor.children)
    for node in nodes:
        if session.is_clock_event(node):
            nodes += node.children
        elif taken.get(event := session.moments[node.id].event) != "→":
            taken[event] = "→" if node in session.line[node.step : node.step + 1] else "·"
    return taken


def _roll(table: "TableScreen", chance: Chance) -> Question:
    who = f"{table.names[chance.seat]}: " if chance.seat != TABLE else ""
    title = who + (chance.question or chance.stream.capitalize())
    app_rolls = partial(table.roll, None)
    if dice := dice_of(table):
        entry = Label(f"Use {table.typed}") if table.typed else Label("Let the app roll", "Enter")
        item = Item(entry, table.throw_typed if table.typed else app_rolls, numbered=False)
        return Question(title, [item], f"Type the roll, {dice.hint}: {table.typed}▁", chance.seat)
    items = [Item(Label("Let the app draw", "Enter"), app_rolls, numbered=False)]
    position, taken = table.session.position, _taken(table)
    with position.game.errors_located():
        view = position.view(chance.seat)
        for index in luck.possible(chance):
            event, face = luck.event_at(chance, index), chance.outcomes[index]
            if not isinstance(face, str):
                told = position.game.describe(position.rules, view, event, table.names, chance.seat)
                face = told.removeprefix(narration.CONTINUES)
            # An outcome that the game puts on a square is picked there, as a move is.
            cell = narration.label(position, event, table.names, chance.seat).cell
            label = Label(face[:1].upper() + face[1:], cell=cell)
            items.append(Item(label, partial(table.roll, event), taken.get(event, "")))
    return Question(title, items, "What came up on the table?", chance.seat)


def _ending(table: "TableScreen") -> Question:
    session = table.session
    if not session.cursor.ended:
        return Question("The log alone", [], "Step through it with [ and ].")
    items = [
        Item(Label("The story"), table.show_ending, numbered=False),
        Item(
            Label("Review", "r: what turned the game"),
            partial(table.action_errand, "review"),
            numbered=False,
        ),
        Item(
            Label("Survey", "i: a few questions each"),
            partial(table.action_errand, "survey"),
            numbered=False,
        ),
        Item(
            Label("Go back", "[ a move, { a round"), partial(table.action_step, -1), numbered=False
        ),
    ]
    return Question(narration.line_result(session, session.cursor), items)
