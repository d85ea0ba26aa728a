"""The tests that the conformance suite puts one step of a game to."""

import random
from collections.abc import Callable, Mapping, Sequence
from random import Random

from takeback.core.check.faults import Fault, comparable
from takeback.core.check.leaks import check_being_asked, check_imagining, check_log_and_view
from takeback.core.contract import codec
from takeback.core.contract.defaults import phrase, value_text
from takeback.core.contract.game import Game
from takeback.core.contract.panel_checks import check_panels
from takeback.core.contract.prompts import ALL_SEEING, TABLE, Choose, Event, Over
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Step
from takeback.events.errors import Refused


def examine(position: Position, step: Step, rng: Random) -> set[type[Event]]:
    """Raise a `Fault` if anything is wrong here. Returns the kinds of event that seats saw."""
    game, rules, state, event = position.game, position.rules, position.state, step.event
    _is_pure("prompt()", lambda: comparable(game.prompt(rules, state)), state)
    _is_pure(f"reduce(), on '{phrase(event)}',", lambda: game.reduce(rules, state, event), state)
    if game.reduce(rules, state, event) is None:
        raise Fault("error", f"reduce() returns nothing on '{phrase(event)}': is a return missing?")
    _survives_encoding(position, event)
    _moves_are_distinct(position)

    names = _names(position)
    viewer = rng.randrange(position.players + 1)
    seen = game.seen(rules, state, event, viewer)
    for view, reader in [(state, ALL_SEEING), (position.view(viewer), viewer)][
        not game.has_secrets :
    ]:
        sentence = game.sentence(rules, state, event, names, step.seat, reader)
        if sentence and not sentence.strip("; "):
            raise Fault("sentence", f"describe() says nothing of '{phrase(event)}'.")
        check_panels(game.panels(rules, view, viewer, names), strict=True)
    if isinstance(choice := position.prompt, Choose):
        view = position.view(choice.seat or 1)
        for move in [*choice.moves[:20], *(move for move, _ in choice.barred[:20])]:
            game.label(rules, view, move, names)
        for form in position.forms(choice.seat):
            form.fields(rules, view, choice.seat, names)
    if game.has_secrets:
        for seat in {viewer, choice.seat if isinstance(choice, Choose) else viewer}:
            check_imagining(position, seat, rng)
        check_log_and_view(position, event, rng)
        check_being_asked(position, event, viewer, rng)
    return {type(seen)}


def invariants_hold(position: Position, after: str) -> None:
    """`invariants` gives truths by name. It may also assert, or give the sentences that are broken."""
    game, arguments = position.game, (position.rules, position.state)
    given = game.invariants(*arguments) if callable(game.invariants) else game.invariants
    if isinstance(given, Mapping):
        broken = [
            name
            for name, holds in given.items()
            if not (holds(*arguments) if callable(holds) else holds)
        ]
    elif given is None or isinstance(given, bool | str):
        broken = ["invariants()"] * (given is False) + [given] * (
            isinstance(given, str) and given != ""
        )
    else:
        items = [
            (
                getattr(item, "__name__", "invariants()"),
                item(*arguments) if callable(item) else item,
            )
            for item in given
        ]
        broken = [
            name if item is False else item
            for name, item in items
            if item is False or isinstance(item, str)
        ]
    if broken:
        raise Fault(
            "invariant", f"'{broken[0]}' is no longer true after {after}.", str(broken[0])[:30]
        )


def setup_is_pure(start: Position) -> None:
    _is_pure("setup()", lambda: start.game.setup(start.rules, start.players), None)


def end_is_drawn(end: Position) -> None:
    game, names = end.game, _names(end)
    check_panels(game.panels(end.rules, end.state, TABLE, names), strict=True)
    if isinstance(end.prompt, Over):
        list(game.story(end.rules, end.state, names))
        _winners_fit_scores(game, end.prompt)


def _winners_fit_scores(game: Game, over: Over) -> None:
    """In a game that is played for a score, bots go by the score alone."""
    scores = [-score if game.low_score_wins else score for score in over.scores]
    if (
        game.score_unit
        and scores
        and over.winners
        and max(scores[seat - 1] for seat in over.winners) < max(scores)
    ):
        advice = "remove `low_score_wins`" if game.low_score_wins else "add `low_score_wins = True`"
        raise Fault(
            "scores",
            f"The scores are {value_text(over.scores)}, but the winner is seat {over.winners[0]}. Bots play "
            f"for the {'lowest' if game.low_score_wins else 'highest'} score. If that is the wrong way round, "
            f"{advice}. If winning is what counts, remove `score_unit`.",
        )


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
