"""What a person may pick from when a roll or a card is typed in from a real table."""

import re
from random import Random
from typing import Any

from takeback.core.contract.prompts import Chance, Event
from takeback.core.engine import luck
from takeback.core.engine.position import Position

IMAGINED = 60


def outcomes_to_offer(position: Position, chance: Chance) -> list[tuple[Any, Event]]:
    """Each a face and its event: all that could come up as far as the one who draws can know.

    The true list would lack whatever the others hold in secret, and so give that away.
    """
    game, rules = position.game, position.rules
    found = _outcomes(chance)
    if not game.has_secrets:
        return found
    view, rng, by_event = (
        position.view(chance.seat),
        Random(0),
        {event: face for face, event in found},
    )
    for _ in range(IMAGINED):
        other = game.prompt(rules, game.imagine(rules, view, chance.seat, rng))
        if isinstance(other, Chance) and other is not chance:
            by_event |= {event: face for face, event in _outcomes(other)}
    # The order of a bag could tell of a secret too.
    return sorted(
        ((face, event) for event, face in by_event.items()),
        key=lambda outcome: _natural(outcome[0]),
    )


def _outcomes(chance: Chance) -> list[tuple[Any, Event]]:
    faces = {luck.event_at(chance, i): chance.outcomes[i] for i in luck.possible(chance)}
    return [(face, event) for event, face in faces.items()]


def _natural(face: object) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), repr(face))
