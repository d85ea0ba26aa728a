"""Putting a question to a player, taking note of who learns the answer, and carrying it out."""

import sys
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Chance, Choose, Event, Happen
from takeback.core.kit.events import NoMove, Pass
from takeback.core.kit.knowledge import Slot
from takeback.core.kit.pieces import Piece
from takeback.core.kit.questions import Question
from takeback.core.kit.world import World

MAX_DEPTH = 2000
"""Of moves that each ask the next question."""

Answer = tuple[Event, tuple[Any, ...]]


def put(world: World, prompt: Choose | Happen | Chance) -> Any:
    """The event that answers it. None means that a house rule has come, and it must be put anew."""
    referee = world.referee
    if isinstance(prompt, Choose):
        return referee.choose(prompt)
    return referee.happen(prompt) if isinstance(prompt, Happen) else referee.chance(prompt)


def answer(question: Question) -> Answer:
    """Nothing is carried out yet."""
    world, event = question.world, None
    world.questions = (question,)
    while event is None:
        question.list_moves()
        if events := question.events:
            choice = Choose(question.me.seat, events, question.text, (), (), question.is_secret)
            event = world.referee.choose(choice)
        else:
            event = put(world, question.prompt())
    world.questions = ()
    values = () if type(event) is Pass else values_of(question, event)
    if world.news is not None and not (type(event) is NoMove and question.repeat):
        world.news.append(question.told(event, values))
    world.is_secret = disclose(question, event, values)
    return event, values


def values_of(question: Question, event: Event) -> tuple[Any, ...]:
    try:
        at = question.events.index(event)
    except ValueError:
        if type(event) is NoMove:
            return ()
        raise GameError(f"{event!r:.80} is not one of the moves here.") from None
    pick = question.picks[at] if at < len(question.picks) else ()
    return pick if type(pick) is tuple else (pick,)


def disclose(question: Question, event: Event, values: tuple[Any, ...]) -> bool:
    """Whoever hears a hidden card named knows where it is, and sees where it goes. Returns whether
    the answer is a secret."""
    world = question.world
    watchers = question.watchers(event, values) if question.is_secret else world.everybody
    world.heard.append((event, watchers))
    if watchers != world.everybody and world.last_key > world.first_key:
        _pick_up(world, question.picks, watchers)
    for value in values:
        for card in value if type(value) is tuple else (value,):
            if isinstance(card, Piece) and card._zone is not None and card._zone._is_sorted:
                place = card._slot or card._zone
                world.named.append((card, watchers))
                if watchers & ~place._watchers:
                    world.log.append((place, place, (card,), watchers | place._watchers))
    return watchers != world.everybody


def _pick_up(world: World, picks: list[Any], watchers: int) -> None:
    """To choose in secret among a deck's top cards, the player takes them in hand. So the others
    lose track of which is which."""
    values = (each for pick in picks for each in (pick if type(pick) is tuple else (pick,)))
    decks = {
        id(c._zone): c._zone for c in values if getattr(c, "_slot", None) and c._zone._is_sorted
    }
    for deck in decks.values():
        held = [card for card in deck._tops if card._slot.lookers & watchers]
        if held[1:]:
            hand = Slot(world.new_key(), 0, deck._where)
            world.log += [(card._slot, hand, (card,), watchers) for card in held]
            world.log += [(hand, card._slot, (card,), watchers) for card in held]
            for card in held:
                card._slot.lookers = watchers


def make_room(depth: int) -> None:
    """For so many moves that have each asked the next question."""
    if depth > MAX_DEPTH:
        raise ValueError(
            f"{MAX_DEPTH:,} moves in a row have each asked the next question. Use a loop."
        )
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 12 * depth))
