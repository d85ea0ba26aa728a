"""The tests that the conformance suite puts one step of a game to."""

import random
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from typing import Any

from takeback.core.contract import codec
from takeback.core.contract.defaults import fields_of, phrase
from takeback.core.contract.errors import GameError, NoMoveError
from takeback.core.contract.panel_checks import PanelError, check_panels
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Over
from takeback.core.engine import luck
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Step
from takeback.events.errors import Refused


class Fault(Refused):
    def __init__(self, check: str, message: str, where: str = "") -> None:
        super().__init__(message)
        self.check = check
        self.key = (check, where)
        """Faults with the same key are one finding."""


def classify(error: Refused) -> Fault:
    if isinstance(error, NoMoveError):
        return Fault("no-move", f"{error} Offer a move to pass, or let the game go on by itself.")
    if isinstance(error, PanelError):
        return Fault("panel", str(error))
    return Fault("error", str(error), error.location if isinstance(error, GameError) else "")


def examine(position: Position, step: Step, rng: Random) -> set[type[Event]]:
    """Raise a `Fault` if anything is wrong here. Returns the kinds of event that seats saw."""
    game, rules, state, event = position.game, position.rules, position.state, step.event
    _is_pure("prompt()", lambda: _comparable(game.prompt(rules, state)), state)
    _is_pure(f"reduce(), on '{phrase(event)}',", lambda: game.reduce(rules, state, event), state)
    if game.reduce(rules, state, event) is None:
        raise Fault("error", f"reduce() returns nothing on '{phrase(event)}': is a return missing?")
    _survives_encoding(position, event)
    _moves_are_distinct(position)

    names = _names(position)
    viewer = rng.randrange(position.players + 1)
    seen = game.seen(rules, state, event, viewer)
    for view, shown in [(state, event), (position.view(viewer), seen)][not game.has_secrets :]:
        if not game.describe(rules, view, shown, names, step.seat).strip("; "):
            raise Fault("sentence", f"describe() says nothing of '{phrase(event)}'.")
        check_panels(game.panels(rules, view, viewer, names))
    if isinstance(choice := position.prompt, Choose):
        view = position.view(choice.seat or 1)
        for move in [*choice.moves[:20], *(move for move, _ in choice.barred[:20])]:
            game.label(rules, view, move, names)
        for form in position.forms(choice.seat):
            form.fields(rules, view, choice.seat, names)
    if game.has_secrets:
        for seat in {viewer, choice.seat if isinstance(choice, Choose) else viewer}:
            _imagines(position, seat, rng)
        _keeps_secrets(position, event, rng)
    return {type(seen)}


def setup_is_pure(start: Position) -> None:
    _is_pure("setup()", lambda: start.game.setup(start.rules, start.players), None)


def end_is_drawn(end: Position) -> None:
    game, names = end.game, _names(end)
    check_panels(game.panels(end.rules, end.state, TABLE, names))
    if isinstance(end.prompt, Over):
        list(game.story(end.rules, end.state, names))


def replay_matches(start: Position, steps: Sequence[Step], end: Position) -> None:
    game, rules = start.game, start.rules
    state = game.setup(rules, start.players)
    for step in steps:
        state = game.reduce(rules, state, step.event)
    if state != end.state:
        raise Fault(
            "impure",
            "Replaying the log gave another state. Something outside the state, such as a "
            "global variable, is remembered between calls.",
            "replay",
        )


def _names(position: Position) -> tuple[str, ...]:
    return ("The table", *(position.game.seat_name(n + 1) for n in range(position.players)))


def _comparable(prompt: object) -> object:
    """A prompt without its functions, which need not be the same object twice."""
    if isinstance(prompt, Choose):
        return prompt.seat, list(prompt.moves)
    if isinstance(prompt, Chance):
        return prompt.stream, list(prompt.outcomes), list(prompt.weights or ())
    return prompt


def _is_pure(what: str, call: Callable[[], object], state: object) -> None:
    before, dice = repr(state), random.getstate()
    function = what.partition("(")[0]
    first = call()
    if repr(state) != before:
        raise Fault(
            "mutation",
            f"{what} changed the state that it was given, so rewinding would show the wrong "
            "past. Hold tuples, and return a copy made with replace() and put().",
            function,
        )
    if random.getstate() != dice or call() != first:
        raise Fault(
            "impure",
            f"{what} rolls its own dice, or does not give the same answer twice, so a log could "
            "not be replayed. Ask for luck with roll() or draw() in prompt(), and keep the "
            "state in a Frozen class.",
            function,
        )


def _survives_encoding(position: Position, event: Event) -> None:
    kind = codec.kind_of(event)
    try:
        same = codec.decode(position.game.events, kind, codec.data_of(event)) == event
        why = "it comes back as another value"
    except (Refused, TypeError) as error:
        same, why = False, str(error)
    if not same:
        raise Fault(
            "encoding",
            f"{event!r:.100} cannot be stored in a log: {why}. Each field must hold what its "
            "annotation says.",
            kind,
        )


def _moves_are_distinct(position: Position) -> None:
    choice = position.prompt
    if not isinstance(choice, Choose):
        return
    if len(set(choice.moves)) < len(choice.moves):
        twice = next(move for move in choice.moves if list(choice.moves).count(move) > 1)
        raise Fault(
            "legality",
            f"'{phrase(twice)}' is offered twice, so the bot `random` favours it. Offer it once: "
            "sorted(set(hand)) gives each card of a hand once.",
            "twice",
        )
    for move, _ in choice.barred:
        if position.objection(move, "player", choice.seat) is None:
            raise Fault("legality", f"'{phrase(move)}' is both offered and barred.", "barred")


def _imagines(position: Position, seat: int, rng: Random) -> None:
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
    if asked and _comparable(game.prompt(rules, twin)) != _comparable(prompt):
        raise Fault(
            "leak",
            f"The moves offered to {_who(seat)} depend on something that it cannot see.",
            "moves",
        )


def _keeps_secrets(position: Position, event: Event, rng: Random) -> None:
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
            if alike and after_a != after_b:
                raise Fault(
                    "leak",
                    f"seen() hides '{phrase(a)}' from {_who(seat)}, but view() gives it away in "
                    f"{_differing(after_a, after_b)}.",
                    "view",
                )
            if not alike and after_a == after_b and any(x != y for x, y in views):
                raise Fault(
                    "leak",
                    f"view() hides the effect of '{phrase(a)}' from {_who(seat)}, but seen() "
                    "gives it away in the log. If it is secret, blank it in seen(). If it is "
                    "public, keep it in the state (a discard pile, say), so that bots know it too.",
                    "seen",
                )


def _who(seat: int) -> str:
    return f"seat {seat}" if seat else "an onlooker"


def _differing(a: Any, b: Any) -> str:
    theirs = fields_of(b)
    return (
        ", ".join(f"`{k}`" for k, value in fields_of(a).items() if theirs.get(k) != value) or "it"
    )
