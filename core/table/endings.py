"""The end of a game as its players are told it: who won, why it is over, and the score sheet."""

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Names
from takeback.core.session import narration
from takeback.core.table.viewers import Viewer
from takeback.core.table.views import Ending, Score
from takeback.core.text.grammar import join_with_and, words
from takeback.events.records import Outcome


def ending_of(viewer: Viewer, names: Names) -> Ending:
    session, node = viewer.session, viewer.cursor.node
    position, game, main = session.at(node), session.game, session.tree.main
    assert node.entry and node.entry.outcome
    outcome, parts = node.entry.outcome, list[dict[str, float]]()
    try:
        with game.errors_located():
            story = list(game.story(position.rules, position.state, names))
            parts += map(
                dict, game.score_parts(position.rules, position.state) if game.score_parts else ()
            )
    except GameError as error:
        story = [narration.told(error, viewer.is_host)]
    totals = outcome.scores or [None] * position.players
    scores = [
        Score(
            seat,
            seat in outcome.winners,
            total,
            parts[seat - 1] if any(len(p) > 1 for p in parts) else {},
        )
        for seat, total in enumerate(totals, 1)
    ]
    sign = 1 if game.low_score_wins else -1
    scores.sort(key=lambda score: (not score.won, sign * (score.total or 0)))
    is_shared = game.score_unit and len({*outcome.scores}) == 1
    named = f"It ended in {narration.when(session, node).lower()}: {words(outcome.ending)}."
    return Ending(
        _headline(outcome, session.names, game.score_unit if is_shared else ""),
        game.endings.get(outcome.ending, named),
        scores * (not is_shared and bool(outcome.scores or outcome.winners)),
        game.score_unit,
        story or [narration.passage(session, node, viewer.perspective)],
        "" if node is main or not viewer.sees_other_lines else main.line.title,
    )


def _headline(outcome: Outcome, names: Names, shared_unit: str) -> str:
    winners = [names[seat] for seat in outcome.winners]
    if shared_unit:
        return f"Your score is {outcome.scores[0]:g} {shared_unit}"
    return f"{join_with_and(winners, 'Nobody')} win{'s' * (len(winners) < 2)}"
