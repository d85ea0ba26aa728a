"""The ways in which a game can give a secret away."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Any

from msgspec.structs import replace

from takeback.core.check.faults import Fault, comparable
from takeback.core.contract.defaults import fields_of, phrase
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Happen, Prompt
from takeback.core.engine import luck
from takeback.core.engine.position import Position
from takeback.events.records import Origin


def check_imagining(position: Position, seat: int, rng: Random) -> None:
    game, rules, prompt = position.game, position.rules, position.prompt
    view = position.view(seat)
    twin = game.imagine(rules, view, seat, rng)
    if (other := game.view(rules, twin, seat)) != view:
        raise Fault(
            "imagine",
            f"imagine() made a state that {_who(seat)} could tell from the real one, by "
            f"{_differing(view, other)}.",
        )
    asked = isinstance(prompt, Choose) and prompt.seat == seat
    if asked and comparable(game.prompt(rules, twin)) != comparable(prompt):
        raise Fault(
            "leak",
            f"The moves offered to {_who(seat)}, or the reasons why others are barred, depend on "
            "something that it cannot see.",
            "moves",
        )
    if _asking(game.prompt(rules, twin)) != _asking(prompt) and isinstance(prompt, Choose):
        raise _question_tells(prompt, seat)


def check_being_asked(position: Position, event: Event, seat: int, rng: Random) -> None:
    """Is somebody asked after `event` only because of a secret, as in "Will you block?" put only
    to a player who can? It counts if they may then answer so that nothing else would tell."""
    game, rules = position.game, position.rules
    after = game.reduce(rules, position.state, event)
    choice = game.prompt(rules, after)
    if not isinstance(choice, Choose) or choice.seat in (seat, TABLE):
        return
    twin = replace(
        position,
        state=(state := game.imagine(rules, position.view(seat), seat, rng)),
        prompt=game.prompt(rules, state),
    )
    origin: Origin = (
        "player"
        if isinstance(position.prompt, Choose)
        else "chance"
        if isinstance(position.prompt, Chance)
        else "rule"
    )
    if twin.objection(event, origin, getattr(position.prompt, "seat", TABLE)):
        return
    unasked = game.reduce(rules, state, event)
    if _asking(game.prompt(rules, unasked)) == _asking(choice):
        return
    quiet = _settled_view(position, unasked, seat)
    if any(
        _settled_view(position, game.reduce(rules, after, move), seat) == quiet
        for move in choice.moves[:20]
    ):
        raise _question_tells(choice, seat)


def _settled_view(position: Position, state: Any, seat: int) -> Any:
    game, rules = position.game, position.rules
    for _ in range(100):
        if not isinstance(prompt := game.prompt(rules, state), Happen):
            break
        state = game.reduce(rules, state, prompt.event)
    return game.view(rules, state, seat)


def _asking(prompt: Prompt) -> object:
    """What everybody sees of a prompt."""
    return (prompt.seat, prompt.question) if isinstance(prompt, Choose) else None


def _question_tells(choice: Choose, seat: int) -> Fault:
    question = f" ('{choice.question}')" if choice.question else ""
    return Fault(
        "leak",
        f"That seat {choice.seat} is asked here{question} tells {_who(seat)} a secret. Ask the same "
        "question whatever is hidden, even if the only move is to pass.",
        "asked",
    )


def check_log_and_view(position: Position, event: Event, rng: Random) -> None:
    game, rules, state, prompt = position.game, position.rules, position.state, position.prompt
    # What if luck, or the seat that decided, had gone another way?
    others: Sequence[Event] = ()
    if isinstance(prompt, Chance):
        indices = luck.possible(prompt)
        others = [luck.event_at(prompt, i) for i in rng.sample(indices, min(2, len(indices)))]
    elif isinstance(prompt, Choose) and event in prompt.moves:
        others = rng.sample(prompt.moves, min(2, len(prompt.moves)))
    afters = {each: game.reduce(rules, state, each) for each in (event, *others)}
    everyone = range(position.players + 1)
    for a, b in combinations(afters, 2):
        views = [(game.view(rules, afters[a], s), game.view(rules, afters[b], s)) for s in everyone]
        for seat, (after_a, after_b) in enumerate(views):
            alike = game.seen(rules, state, a, seat) == game.seen(rules, state, b, seat)
            if alike and after_a != after_b and _told_alike(position, a, b, seat):
                raise Fault(
                    "leak",
                    f"seen() hides '{phrase(a)}' from {_who(seat)}, but view() gives it away in "
                    f"{_differing(after_a, after_b)}.",
                    "view",
                )
            # Where the log is not written from `seen`, a move without a public trace is no slip.
            if not (alike or game.narrate) and after_a == after_b and any(x != y for x, y in views):
                raise Fault(
                    "leak",
                    f"view() hides the effect of '{phrase(a)}' from {_who(seat)}, but seen() "
                    "gives it away in the log. If it is secret, blank it in seen(). If it is "
                    "public, keep it in the state (a discard pile, say), so that bots know it too.",
                    "seen",
                )


def _told_alike(position: Position, a: Event, b: Event, seat: int) -> bool:
    """A log that is written from the whole state may say openly what a secret has led to."""
    narrate, names = position.game.narrate, [""] * (position.players + 1)
    said = {narrate(position.rules, position.state, e, names, seat) for e in (a, b) if narrate}
    return len(said) < 2


def _who(seat: int) -> str:
    return f"seat {seat}" if seat else "an onlooker"


def _differing(a: Any, b: Any) -> str:
    theirs = fields_of(b)
    return (
        ", ".join(f"`{k}`" for k, value in fields_of(a).items() if theirs.get(k) != value) or "it"
    )
