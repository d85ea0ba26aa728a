"""A session in words, from one perspective."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from msgspec.structs import astuple

from takeback.core.contract.codec import FreshLuck, HouseRule, OverAtSetup
from takeback.core.contract.defaults import phrase
from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import show
from takeback.core.contract.panels import Die
from takeback.core.contract.prompts import ALL_SEEING, TABLE, Chance, Event, Label, Names
from takeback.core.engine.position import Position
from takeback.core.session.history import History
from takeback.core.text.grammar import join_with_and, words
from takeback.events.errors import Refused
from takeback.events.marks import Assist, Hint, Reload, Reveal
from takeback.events.records import Outcome
from takeback.events.tree import Node

Perspective: TypeAlias = int
"""Whose knowledge a text is written from: a seat, TABLE for an onlooker, or ALL_SEEING."""

CONTINUES = "; "


def continues(sentence: str) -> bool:
    """Whether it belongs to the passage before it. An empty one has no line of its own."""
    return not sentence or sentence.startswith(CONTINUES)


def known(position: Position, perspective: Perspective) -> Any:
    return position.state if perspective == ALL_SEEING else position.view(perspective)


def told(error: Refused, to_host: bool) -> str:
    """The words of an error may hold a secret, and they name the designer's files."""
    return (
        str(error)
        if to_host or not isinstance(error, GameError)
        else "The game's code has failed here. The host is told why."
    )


def sentence(history: History, node: Node, perspective: Perspective, to_host: bool = True) -> str:
    """The node's event. A fault in the game's wording is told in its place."""
    event = history.moments[node.id].event
    if event is None or node.parent is None or node.entry is None:
        return "The game begins"
    if isinstance(event, OverAtSetup):
        return "The game ended before anybody moved"
    if isinstance(event, FreshLuck):
        return "Fresh luck from here"
    if isinstance(event, HouseRule):
        return f"House rule: {event.option} = {show(event.value)} from here"
    before, game = history.at(node.parent), history.game
    try:
        with game.errors_located():
            seat = node.entry.seat or TABLE
            return game.sentence(
                before.rules, before.state, event, history.names, seat, perspective
            )
    except GameError as error:
        return told(error, to_host)


def rolled(history: History, node: Node, perspective: Perspective) -> Die | None:
    """What the dice showed, if the node's event is a roll that can be seen from this perspective."""
    event, before = history.moments[node.id].event, history.at(node.parent or node)
    chance, game = before.prompt, history.game
    if not (
        event and isinstance(chance, Chance) and chance.make and type(chance.outcomes) is range
    ):
        return None
    with suppress(GameError), game.errors_located():
        if (
            perspective == ALL_SEEING
            or game.seen(before.rules, before.state, event, perspective) == event
        ):
            faces = (
                value for value in astuple(event) if type(value) is int and value in chance.outcomes
            )
            numerals = bool(chance.weights) or len(chance.outcomes) > 6
            return next(
                (Die(str(f), numerals=numerals) for f in faces if chance.make(f) == event), None
            )
    return None


def passage(history: History, node: Node, perspective: Perspective) -> str:
    """The node's sentence, with the beginning that it continues."""
    sentences = [sentence(history, node, perspective)]
    while continues(sentences[-1]) and node.parent:
        node = node.parent
        sentences.append(sentence(history, node, perspective))
    sentences = list(filter(None, sentences))
    if len(sentences) > 4:
        sentences[1:-1] = ["; …"]
    return "".join(reversed(sentences))


def passages(
    history: History, line: Sequence[Node], perspective: Perspective
) -> Iterator[tuple[Node, str]]:
    """A line's log: each run of continued sentences with the node that ends it."""
    text, last = "", None
    for node in line:
        next_one = sentence(history, node, perspective)
        if last and not continues(next_one):
            yield last, text
            text = ""
        text, last = text + next_one, node
    if last:
        yield last, text


def assist(annotation: Assist, names: Names) -> str:
    if isinstance(annotation, Reveal):
        return "All secrets are revealed"
    if isinstance(annotation, Reload):
        return "Play goes on under another version of the game"
    who = names[annotation.seat if 0 < annotation.seat < len(names) else TABLE]
    if isinstance(annotation, Hint):
        return f"{who} takes a hint"
    said = f"{who} takes a move back" if annotation.seat else "The host takes play back to here"
    return said + ", which undoes luck, moves or secrets that had been seen" * annotation.seen


def label(
    position: Position, move: Event, names: Names, perspective: Perspective, to_host: bool = True
) -> Label:
    try:
        with position.game.errors_located():
            return position.game.label(position.rules, known(position, perspective), move, names)
    except GameError as error:
        return Label(phrase(move), told(error, to_host))


def when(history: History, node: Node) -> str:
    """'Day 3': the round of the node's event."""
    number = node.entry.round if node.entry else history.at(node).round
    return round_title(history.game, number)


def round_title(game: Game, number: int) -> str:
    return f"{game.round_name} {number}" if number else "Set-up"


def result(outcome: Outcome, names: Names, unit: str = "") -> str:
    """'All dead: 7 days', 'Conquest: Ann wins'."""
    verb = "wins" if len(outcome.winners) == 1 else "win"
    said = f"{join_with_and(names[seat] for seat in outcome.winners)} {verb}" * bool(
        outcome.winners
    )
    if outcome.scores:
        each = (f"{name} {score:g}" for name, score in zip(names[1:], outcome.scores, strict=True))
        is_shared = unit and len({*outcome.scores}) == 1
        scores = (
            f"{format(outcome.scores[0], 'g') if is_shared else ', '.join(each)} {unit}".strip()
        )
        said = f"{said} ({scores})" if said else scores
    ending = words(outcome.ending).capitalize()
    return f"{ending}: {said}" if said else ending


def line_result(history: History, tip: Node) -> str:
    """How a line has come out, or how far it has come."""
    if tip.entry and tip.entry.outcome:
        return result(tip.entry.outcome, history.names, history.game.score_unit)
    return f"unfinished, {history.game.round_name.lower()} {history.at(tip).round}"
