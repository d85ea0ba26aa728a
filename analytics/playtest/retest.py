"""`retest`: recorded sessions played again under other rules or changed code."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import Block, Document, Heading, Paragraph, TableBlock
from takeback.analytics.playtest.prospects import Evaluator, Interrupted
from takeback.analytics.playtest.rerun import Rerun
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.statistics import stats
from takeback.core.contract.defaults import value_text
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, differences, from_log, show, values_of
from takeback.core.contract.prompts import Over
from takeback.core.engine.position import Position
from takeback.core.loading.rule_sets import name_rules
from takeback.core.session import opening
from takeback.core.text.grammar import plural, words
from takeback.events.errors import Refused
from takeback.events.records import CAPPED, Outcome
from takeback.events.tree import Node, Tree


def retest(
    lab: Lab,
    game: Game,
    trees: Sequence[Tree],
    rules_for: Callable[[Rules], Rules],
    games: int,
    bot: str | None,
) -> Run:
    """`rules_for` makes the new rules from a session's own."""
    blocks: list[Block] = []
    found = []
    lab.plan(games * len(trees))
    for tree in trees:
        main = Tree(tree.header, (node.entry for node in tree.main.path() if node.entry))
        main.seats = tree.seats
        title = f"{tree.title or 'Session'} {tree.header.session_id}"
        try:
            logged = {k: v for k, v in tree.header.rules.items() if k in game.options}
            rules = rules_for(from_log(game.rules, logged))
            start = Position.start(
                game, rules, game.player_count(len(tree.seats)), tree.header.seed
            )
        except Refused as error:
            if len(trees) == 1:
                raise
            blocks += [Heading(title), Paragraph(f"It cannot be retested: {error}", "warn")]
            continue
        record = opening.open_tree(lab.folder, main, game)
        record.tree.seats = tree.seats
        replay = Rerun(record, main.main, start)
        evaluator = Evaluator(game, len(tree.seats), bot, lab.stop.is_set)
        try:
            said, data = _finish(lab, replay, evaluator, main.main, games)
        except Interrupted:
            break
        changes = differences(tree.header.rules, values_of(rules))
        how = ", ".join(
            f"{k} {show(tree.header.rules.get(k, '–'))} → {show(v)}" for k, v in changes.items()
        )
        setting = (
            f"Played under {name_rules(game, tree.header.rules)}; now {how or 'the same options'}."
        )
        blocks += [Heading(title), Paragraph(setting, "aside"), *said]
        found.append({"session_id": tree.header.session_id, "changes": changes, **data})
    if not blocks:
        raise Stopped("Stopped before any session was retested.")
    document = Document(f"{game.title}: {plural(len(found), 'session')} retested", blocks)
    return lab.finish("retest", game.id, document, {"sessions": found})


def _finish(
    lab: Lab, replay: Rerun, evaluator: Evaluator, tip: Node, games: int
) -> tuple[list[Block], dict[str, Any]]:
    position, parting, differs = replay.position, replay.parting, replay.difference
    real = tip.entry.outcome if tip.entry else None
    blocks: list[Block] = [Paragraph(f"It first differs in {differs}")] if differs else []
    if parting:
        blocks.append(Paragraph(f"It parts from its record in {parting}", "lead"))
    else:
        blocks.append(Paragraph("All its choices and rolls still apply.", "lead"))

    blocks += [Paragraph(told, "warn") for told in replay.house_rules()]
    overs: list[Over | None] = []
    lengths = []
    certain = isinstance(position.prompt, Over)
    for over, playout in evaluator.finishes(
        position, replay.rolls_used, "retest", range(1 if certain else games)
    ):
        overs.append(over)
        lengths += [playout.round if playout.events else replay.last_round] if over else []
        lab.count(1)
    rows = list(_outcomes(replay, evaluator, real, tip, overs, lengths))

    def cell(estimate: stats.Estimate, rate: bool) -> str:
        return (
            stats.number(estimate.value, rate) if certain else stats.with_interval(estimate, rate)
        )

    heading = "now" if certain else f"finished {games:,} times by {evaluator.name} (95% interval)"
    blocks.append(
        TableBlock(["", "real", heading], [[n, was, cell(e, rate)] for n, was, e, rate in rows])
    )
    if evaluator.capped:
        blocks.append(Paragraph(evaluator.caveat().strip(), "warn"))
    return blocks, {
        "parts_at": replay.parts_at.id if replay.parts_at else None,
        "parting": parting,
        "first_difference": differs,
        "bot": evaluator.name,
        "outcomes": [{"name": name, "real": was, "now": e} for name, was, e, _ in rows],
    }


def _outcomes(
    replay: Rerun,
    evaluator: Evaluator,
    real: Outcome | None,
    tip: Node,
    overs: Sequence[Over | None],
    lengths: Sequence[int],
) -> Iterator[tuple[str, str, stats.Estimate, bool]]:
    """Each a name, the real game's value, the finishes' estimate, and whether it is a rate."""

    def was(value: object) -> str:
        return value_text(value) if real else "unfinished"

    endings = Counter(over.ending if over else CAPPED for over in overs)
    for ending in dict.fromkeys([*([real.ending] if real else []), *endings]):
        happened = was(real and real.ending == ending)
        yield f"ends in {words(ending)}", happened, stats.rate(endings[ending], len(overs)), True
    ended = [over for over in overs if over]
    if not ended:
        return
    yield (
        f"last {evaluator.game.round_name.lower()}",
        was(tip.entry and tip.entry.round),
        stats.mean(lengths),
        False,
    )
    players, names = replay.position.players, replay.record.names
    payoffs = [evaluator.payoff(over, players) for over in ended]
    shared = not evaluator.is_rate and all(len(set(payoff)) == 1 for payoff in payoffs)
    for seat in range(1, 2 if shared else players + 1):
        mean = stats.mean(payoff[seat - 1] for payoff in payoffs)
        if evaluator.is_rate:
            yield f"{names[seat]} wins", was(real and seat in real.winners), mean, True
        else:
            whose = "" if shared else f"{names[seat]}: "
            score = real.scores[seat - 1] if real and real.scores else None
            yield whose + evaluator.game.score_unit, was(score), mean, False
