"""Proving that a game which was cut off had no way left to end."""

from takeback.core.contract.defaults import fields_of
from takeback.core.contract.prompts import Chance, Choose, Event, Happen, Over
from takeback.core.engine import luck
from takeback.core.engine.position import Position
from takeback.events.records import Origin

MOST_POSITIONS = 300


def closed_circle(position: Position) -> list[Event] | None:
    """The events that go round, if all that can follow from here is a few positions with no end.

    Positions that differ only in the number of the round count as one.
    """
    seen, frontier = {_key(position)}, [position]
    events: dict[Event, None] = {}
    for here in frontier:
        prompt = here.prompt
        if isinstance(prompt, Over) or (
            isinstance(prompt, Choose) and (prompt.forms or prompt.clock)
        ):
            return None
        for event, origin in _ways_on(here):
            events[event] = None
            after = here.after(event, origin)
            if (key := _key(after)) not in seen:
                seen.add(key)
                frontier.append(after)
            if len(seen) > MOST_POSITIONS:
                return None
    return list(events)


def _ways_on(position: Position) -> list[tuple[Event, Origin]]:
    prompt = position.prompt
    if isinstance(prompt, Chance):
        return [(luck.event_at(prompt, index), "chance") for index in luck.possible(prompt)]
    if isinstance(prompt, Choose):
        return [(move, "player") for move in prompt.moves]
    return [(prompt.event, "rule")] if isinstance(prompt, Happen) else []


def _key(position: Position) -> str:
    fields = fields_of(position.state)
    counters = [
        name for name, value in fields.items() if type(value) is int and value == position.round
    ]
    if position.game.round_of and counters:
        return repr({name: value for name, value in fields.items() if name not in counters})
    return repr(position.state)
