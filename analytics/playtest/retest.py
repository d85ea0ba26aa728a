"""`retest`: recorded sessions played again under other rules or changed code."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from msgspec import Struct

from takeback.analytics.documents.document import Block, Document, Heading, Paragraph, TableBlock
from takeback.analytics.playtest.prospects import Evaluator, Interrupted, Start
from takeback.analytics.playtest.rerun import Rerun
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.results import Result
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Scale, estimate
from takeback.core.bots.names import stale_warnings
from takeback.core.contract.defaults import value_text
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, differences, values_of
from takeback.core.contract.prompts import Over
from takeback.core.contract.rule_changes import rule_changes
from takeback.core.engine.position import Position
from takeback.core.loading.rule_sets import name_rules
from takeback.core.session import opening
from takeback.core.text.grammar import plural, words
from takeback.core.versions.carrying import carried_over
from takeback.core.versions.changes import code_changes
from takeback.core.versions.keeping import facts_of
from takeback.events.errors import Refused
from takeback.events.records import CAPPED, Outcome
from takeback.events.tree import Node, Tree


class OutcomeRow(Struct, frozen=True):
    name: str
    real: str
    now: stats.Estimate
    is_rate: bool


class RetestedSession(Struct, frozen=True):
    session_id: str
    title: str
    about: str
    """What it was played under, and what differs now."""
    changes: dict[str, Any]
    first_difference: str | None
    parts_at: int | None
    parting: str | None
    bot: str
    finishes: int
    """How often bots finished it; 0 if the record leads to an end by itself."""
    outcomes: list[OutcomeRow]
    house_rules: list[str]
    caveat: str

    def json(self) -> dict[str, Any]:
        named = ("session_id", "changes", "parts_at", "parting", "first_difference", "bot")
        outcomes = [{"name": row.name, "real": row.real, "now": row.now} for row in self.outcomes]
        return {name: getattr(self, name) for name in named} | {"outcomes": outcomes}

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.title)
        yield Paragraph(self.about, "aside")
        if self.first_difference:
            yield Paragraph(f"It first differs in {self.first_difference}")
        if self.parting:
            yield Paragraph(f"The recorded moves stop fitting in {self.parting}", "lead")
        else:
            yield Paragraph("All its choices and rolls still apply.", "lead")
        yield from (Paragraph(warning, "warn") for warning in self.house_rules)
        heading = f"finished {self.finishes:,} times by {self.bot} (95% interval)"
        rows = [
            [
                row.name,
                row.real,
                stats.with_interval(row.now, row.is_rate)
                if self.finishes
                else stats.number(row.now.value, row.is_rate),
            ]
            for row in self.outcomes
        ]
        yield TableBlock(["", "real", heading if self.finishes else "now"], rows)
        if self.caveat:
            yield Paragraph(self.caveat, "warn")


class Retest(Result, frozen=True):
    kind: ClassVar[str] = "retest"

    game: Game
    sessions: list[RetestedSession]
    refused: dict[str, str]
    """By title, why a session could not be retested."""

    @property
    def game_id(self) -> str:
        return self.game.identity

    def json(self) -> dict[str, Any]:
        return {"sessions": [session.json() for session in self.sessions]}

    def document(self) -> Document:
        blocks = [block for session in self.sessions for block in session.blocks()]
        for title, why in self.refused.items():
            blocks += [Heading(title), Paragraph(f"It cannot be retested: {why}", "warn")]
        return Document(
            f"{self.game.title}: {plural(len(self.sessions), 'session')} retested", blocks
        )


def retest(
    lab: Lab,
    game: Game,
    trees: Sequence[Tree],
    rules_for: Callable[[Rules], Rules],
    games: int,
    bot: str | None,
) -> Retest:
    """`rules_for` makes the new rules from today's, with what was set by hand for a session."""
    sessions, refused = [], {}
    lab.plan(games * len(trees))
    for tree in trees:
        try:
            carried, doubts = carried_over(lab.folder, tree, game)
            lab.warnings += [f"{_title(tree)}: {doubt}" for doubt in doubts]
            rules = rules_for(carried)
            start = Position.start(
                game, rules, game.player_count(len(tree.seats)), tree.header.seed
            )
        except Refused as error:
            if len(trees) == 1:
                raise
            refused[_title(tree)] = str(error)
            continue
        try:
            sessions.append(_retest_one(lab, tree, start, games, bot))
        except Interrupted:
            break
    if not sessions and not refused:
        raise Stopped("Stopped before any session was retested.")
    return Retest(game, sessions, refused)


def _title(tree: Tree) -> str:
    return f"{tree.title or 'Session'} {tree.header.session_id}"


def _retest_one(
    lab: Lab, tree: Tree, start: Position, games: int, bot: str | None
) -> RetestedSession:
    main = Tree(tree.header, (node.entry for node in tree.main.path() if node.entry))
    played_on = opening.game_of(lab.folder, tree, None if start.game.is_stored else start.game)
    record = opening.open_under(lab.folder, main, played_on)
    record.tree.seats = tree.seats
    rerun, tip = Rerun(record, main.main, start), main.main
    evaluator = Evaluator(start.game, start.players, bot, lab.stop.is_set)
    lab.warnings += stale_warnings(
        start.game, values_of(start.rules), start.players, evaluator.trained
    )
    finishes = 0 if isinstance(rerun.position.prompt, Over) else games
    overs: list[Over | None] = []
    lengths = []
    for over, playout in evaluator.finishes(
        Start(rerun.position, rerun.stepper.rolls_used), "retest", range(finishes or 1)
    ):
        overs.append(over)
        lengths += [playout.round if playout.events else rerun.last_round] if over else []
        lab.count(1)
    real = tip.entry.outcome if tip.entry else None
    return RetestedSession(
        tree.header.session_id,
        _title(tree),
        _about(played_on, tree, start),
        differences(tree.header.rules, values_of(start.rules)),
        rerun.difference,
        rerun.parts_at.id if rerun.parts_at else None,
        rerun.parting,
        evaluator.name,
        finishes,
        [OutcomeRow(*row) for row in _outcomes(rerun, evaluator, real, tip, overs, lengths)],
        list(rerun.house_rules()),
        evaluator.caveat().strip(),
    )


def _about(played_on: Game, tree: Tree, start: Position) -> str:
    rules, today = tree.header.rules, start.game
    how = "; ".join(change.said for change in rule_changes(rules, values_of(start.rules)))
    said = f"Played under {name_rules(played_on, rules)}; now {how or 'the same options'}."
    if played_on.files and today.files:
        return " ".join([said, *code_changes(facts_of(played_on), facts_of(today))])
    return said


def _outcomes(
    rerun: Rerun,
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
    unended = len(overs) - len(ended)
    if not ended:
        return
    yield (
        f"last {evaluator.game.round_name.lower()}",
        was(tip.entry and tip.entry.round),
        estimate(lengths, Scale(least=0), unended),
        False,
    )
    players, names = rerun.position.players, rerun.record.names
    seats = range(1, players + 1)
    payoffs = [
        [float(n in o.winners) for n in seats] if evaluator.is_rate else o.scores or [0.0] * players
        for o in ended
    ]
    shared = not evaluator.is_rate and all(len(set(payoff)) == 1 for payoff in payoffs)
    for seat in range(1, 2 if shared else players + 1):
        mean = estimate((payoff[seat - 1] for payoff in payoffs), Scale(evaluator.is_rate), unended)
        if evaluator.is_rate:
            yield f"{names[seat]} wins", was(real and seat in real.winners), mean, True
        else:
            whose = "" if shared else f"{names[seat]}: "
            score = real.scores[seat - 1] if real and real.scores else None
            yield whose + evaluator.game.score_unit, was(score), mean, False
