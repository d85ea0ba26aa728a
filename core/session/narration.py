"""A session in words, as one viewer may know it."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from takeback.core.contract.codec import FreshLuck, HouseRule
from takeback.core.contract.defaults import phrase
from takeback.core.contract.game import GameError
from takeback.core.contract.options import show
from takeback.core.contract.prompts import TABLE, Event, Label, Names
from takeback.core.engine.position import Position
from takeback.core.session.session import Session
from takeback.core.text.grammar import join_with_and, words
from takeback.events.marks import Hint, Reveal
from takeback.events.records import Outcome
from takeback.events.tree import Node

Viewer: TypeAlias = int | None
"""A seat, TABLE for an onlooker, or None for one who sees everything."""

CONTINUES = "; "


def known(position: Position, viewer: Viewer) -> Any:
    return position.state if viewer is None else position.view(viewer)


def sentence(session: Session, node: Node, viewer: Viewer = None) -> str:
    """The node's event. A fault in the game's wording is told in its place."""
    event = session.moments[node.id].event
    if event is None or node.parent is None or node.entry is None:
        return "The game begins"
    if isinstance(event, FreshLuck):
        return "Fresh luck from here"
    if isinstance(event, HouseRule):
        return f"House rule: {event.option} = {show(event.value)} from here"
    before, game = session.at(node.parent), session.game
    try:
        with game.errors_located():
            if viewer is not None:
                event = game.seen(before.rules, before.state, event, viewer)
            view, seat = known(before, viewer), node.entry.seat or TABLE
            return game.describe(before.rules, view, event, session.names, seat)
    except GameError as error:
        return str(error)


def passage(session: Session, node: Node, viewer: Viewer = None) -> str:
    """The node's sentence, with the beginning that it continues."""
    told = [sentence(session, node, viewer)]
    while told[-1].startswith(CONTINUES) and node.parent:
        node = node.parent
        told.append(sentence(session, node, viewer))
    if len(told) > 4:
        told[1:-1] = ["; …"]
    return "".join(reversed(told))


def passages(
    session: Session, line: Sequence[Node], viewer: Viewer = None
) -> Iterator[tuple[Node, str]]:
    """A line's log: each run of continued sentences with the node that ends it."""
    text, last = "", None
    for node in line:
        told = sentence(session, node, viewer)
        if last and not told.startswith(CONTINUES):
            yield last, text
            text = ""
        text, last = text + told, node
    if last:
        yield last, text


def assist(annotation: Hint | Reveal, names: Names) -> str:
    if isinstance(annotation, Reveal):
        return "All secrets are revealed"
    return f"{names[annotation.seat if 0 < annotation.seat < len(names) else TABLE]} takes a hint"


def label(position: Position, move: Event, names: Names, viewer: Viewer) -> Label:
    try:
        with position.game.errors_located():
            return position.game.label(position.rules, known(position, viewer), move, names)
    except GameError as error:
        return Label(phrase(move), str(error))


def when(session: Session, node: Node) -> str:
    """'Day 3': the round of the node's event."""
    number = node.entry.round if node.entry else session.at(node).round
    return f"{session.game.round_name} {number}" if number else "Set-up"


def result(outcome: Outcome, names: Names, unit: str = "") -> str:
    """'All dead: 7 days', 'Conquest: Ann wins'."""
    said = []
    if outcome.winners:
        verb = "wins" if len(outcome.winners) == 1 else "win"
        said.append(f"{join_with_and([names[seat] for seat in outcome.winners])} {verb}")
    if outcome.scores:
        shared = unit and len(set(outcome.scores)) == 1
        scores = outcome.scores[:1] if shared else outcome.scores
        if shared or outcome.winners:
            said.append(f"{' / '.join(f'{score:g}' for score in scores)} {unit}".strip())
        else:
            each = (f"{name} {score:g}" for name, score in zip(names[1:], scores, strict=True))
            said.append(f"{', '.join(each)} {unit}".strip())
    ending = words(outcome.ending).capitalize()
    return f"{ending}: {', '.join(said)}" if said else ending


def line_result(session: Session, tip: Node) -> str:
    """How a line has come out, or how far it has come."""
    if tip.entry and tip.entry.outcome:
        return result(tip.entry.outcome, session.names, session.game.score_unit)
    return f"unfinished, {session.game.round_name.lower()} {session.at(tip).round}"
