"""What a seat could work out for itself, found by playing on in games that it imagines."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from takeback.core.contract.codec import about
from takeback.core.contract.prompts import TABLE, Choose, Event, Happen, Prompt
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Step
from takeback.core.text.grammar import words
from takeback.events.errors import Refused

MOST_CONSEQUENCES = 50


def lone_pass(prompt: Prompt) -> Event | None:
    """The move, if all that a seat can do is to decline."""
    is_lone = isinstance(prompt, Choose) and len(prompt.moves) == 1 and not prompt.forms
    return prompt.moves[0] if is_lone and about(prompt.moves[0]).declines else None  # type: ignore[union-attr]


def is_evident(position: Position, seat: int) -> bool:
    """Whether passing for a seat unasked would tell the others nothing."""
    game = position.game
    if game.has_secrets and game.is_evident:
        with game.errors_located():
            return game.is_evident(position.rules, position.state, seat)
    return not game.has_secrets or position.view(seat) == position.view(TABLE)


def _imagined(position: Position, seat: int, count: int) -> Iterator[Position]:
    game, rules = position.game, position.rules
    if not game.has_secrets:
        yield position
    for seed in range(count * game.has_secrets):
        with game.errors_located():
            state = game.imagine(rules, position.view(seat), seat, Random(seed))
        yield Position.of(game, rules, position.players, 0, state, position.progress)


def stakes(position: Position, move: Event, seat: int) -> str:
    """'fame −2': what the move does to the seat's own figures before any luck or decision, if that is
    the same however the secrets lie. It rests on the seat's view alone, so it gives none away."""
    count, found = position.game.figures, set[str]()
    with suppress(Refused), position.game.errors_located():
        for start in _imagined(position, seat, 6) if count else ():
            end = start.after(move, "player")
            for _ in range(MOST_CONSEQUENCES):
                if isinstance(end.prompt, Happen):
                    end = end.after(end.prompt.event, "rule")
            assert count is not None
            before, after = (count(each.rules, each.state) for each in (start, end))
            own = [
                key for key in after if key in before and isinstance(key, tuple) and key[1] == seat
            ]
            changes = (
                f"{words(k[0])} {after[k] - before[k]:+g}" for k in own if after[k] != before[k]
            )
            found.add(", ".join(changes).replace(" -", " −"))
            if "" in found or len(found) > 1:
                return ""
        return "".join(found)
    return ""


def uncovers(start: Position, steps: Sequence[Step], seat: int) -> bool:
    """Whether these steps show the seat anything that it could not have foretold, as a count of votes does."""

    def view_after(position: Position) -> object:
        for step in steps:
            if position.objection(step.event, step.origin, step.seat):
                return None
            position = position.after(step.event, step.origin)
        return position.view(seat)

    with suppress(Refused):
        real = start.game.has_secrets and view_after(start)
        return bool(real) and any(view_after(each) != real for each in _imagined(start, seat, 24))
    return True
