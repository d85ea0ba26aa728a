"""Between records and positions: making an event's record, and replaying a log."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.core.contract import codec
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import TABLE, Choose, Over
from takeback.core.engine.figures import STANDING, outcome_of, round_figures
from takeback.core.engine.position import Position, choice_of
from takeback.core.engine.stepping import Step
from takeback.core.session.history import Moment
from takeback.core.text.grammar import words
from takeback.events.errors import Refused, shorten
from takeback.events.records import ROOT, Entry, event_id
from takeback.events.tree import Node, Tree

_ALWAYS_KEPT = ("note", "withdraw", "survey", "title", "reload")
"""Where their event is no longer allowed, these move back to the last one that is."""


class Mismatch(Struct, frozen=True):
    """Where a log stops being true under the game as it is now."""

    node: Node
    reason: str

    def describe(self, game: Game, lines: Mapping[int, int] | None = None) -> str:
        entry = self.node.entry
        assert entry is not None
        line = f", line {lines[entry.id]} of the journal" if lines and entry.id in lines else ""
        where = f"{game.round_name} {entry.round}, event {self.node.step}{line}"
        return f"{where} ({shorten(words(entry.kind))}): {self.reason.rstrip('.')}."


def make_entry(parent: int, count: int, before: Position, step: Step, after: Position) -> Entry:
    """The record of the `count`-th event of a line."""
    game, prompt, seat = before.game, before.prompt, step.seat or None
    with game.errors_located():
        kind, data = codec.kind_of(step.event), codec.stored_data(game.events, step.event)
        entry = Entry(
            event_id(parent, count, seat, kind, data),
            parent,
            before.round,
            step.origin,
            kind,
            data,
            seat,
            step.by,
            step.think_ms,
            step.typed,
        )
        if step.origin == "player" and isinstance(prompt, Choose):
            move, offered = codec.taken_and_offered(choice_of(prompt, step.seat), step.event)
            entry = replace(entry, move=move, offered=offered)
    return with_figures(entry, before, after)


def with_figures(entry: Entry, before: Position, after: Position) -> Entry:
    game, over = after.game, after.prompt if isinstance(after.prompt, Over) else None
    closes = over is not None or after.round != before.round
    with game.errors_located():
        return replace(
            entry,
            round=before.round,
            figures=round_figures(game, after.rules, after.players, after.state) if closes else (),
            outcome=over and outcome_of(game, after.rules, after.players, after.state, over),
        )


class Replay(Struct):
    """A log as far as it holds."""

    tree: Tree
    moments: dict[int, Moment]
    mismatches: list[Mismatch]
    restated: bool = False
    """Some recorded figure or outcome is not what the game now makes of the same events."""


def replay(game: Game, rules: Rules, tree: Tree, check: bool = True) -> Replay:
    """Replay every line. Without `check` the events are taken as facts, allowed today or not."""
    header = tree.header
    start = Position.start(game, rules, game.player_count(len(header.seats)), header.seed)
    done = Replay(Tree(header), {ROOT: Moment(None, start)}, [])
    for record in tree.records:
        if not isinstance(record, Entry):
            if record.event in done.moments:
                done.tree.add(record)
            elif record.kind in _ALWAYS_KEPT:
                way = [
                    node.id for node in tree.nodes[record.event].path() if node.id in done.moments
                ]
                done.tree.add(replace(record, event=way[-1]))
        elif record.parent in done.moments:
            before = done.moments[record.parent].position
            try:
                moment = _replay(before, record, check)
                entry = with_figures(record, before, moment.position) if check else record
                done.tree.add(entry)
            except Refused as error:
                done.mismatches.append(Mismatch(tree.nodes[record.id], str(error)))
                continue
            done.moments[record.id] = moment
            done.restated |= _facts(game, entry) != _facts(game, record)
    if tree.cursor.id not in done.moments:
        sound = [node for node in tree.cursor.path() if node.id in done.moments]
        done.tree.cursor = done.tree.nodes[sound[-1].id]
    return done


def _replay(before: Position, entry: Entry, check: bool) -> Moment:
    event = before.game.decode(entry)
    reason = before.objection(event, entry.origin, entry.seat or TABLE) if check else None
    if reason:
        raise Refused(reason)
    return Moment(event, before.after(event, entry.origin))


def _facts(game: Game, entry: Entry) -> tuple[Any, ...]:
    """What the game itself says of an event. Without `round_of`, the rounds are Takeback's count.
    Which seats have a standing, and what they brought, are Takeback's too."""
    outcome = entry.outcome and replace(entry.outcome, brought=())
    figures = [figure for figure in entry.figures if figure[0] != STANDING]
    return (entry.round, figures, outcome) if game.round_of else (outcome,)
