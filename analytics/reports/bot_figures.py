"""The few figures by which bots' games of one version are set beside those of another."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from takeback.analytics.db import played
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.metrics import ROUNDS, Kind, Metric
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Scale, estimate
from takeback.core.contract.game import Game
from takeback.core.text.grammar import plural
from takeback.core.versions.history import Version
from takeback.events.folder import Folder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class BotFigures(Struct, frozen=True):
    bots: str
    players: int
    rounds: stats.Estimate
    first_seat: stats.Estimate | None
    """How often it wins alone, in a game of rivals."""

    def sentence(self, unit: str) -> str:
        said = (
            f"In {plural(self.rounds.count, 'finished game')} of {plural(self.players, 'bot')} "
            f"({self.bots}), the last {unit} was {stats.with_interval(self.rounds)} on average."
        )
        first = self.first_seat and stats.with_interval(self.first_seat, True)
        return said + f" The first seat won {first} alone." * bool(first)


def simulated(lab: Lab, game: Game, players: int, games: int, bot: str | None) -> BotFigures | None:
    seats = players if players in game.players else None
    job = Job.of(game, game.preset(), seats, [bot] if bot else ())
    sample = Sample(job, lab.play(job, range(games)))
    rounds = sample.observe(ROUNDS).estimate()
    first = sample.observe(Metric(Kind.SOLE_WIN, seat=1)).estimate()
    has_rivals = first and first.value and len(job.teams or job.bots) > 1
    if rounds is None:
        return None
    return BotFigures(job.bots[0], len(job.bots), rounds, first if has_rivals else None)


def stored(
    folder: Folder, whose: played.Whose, versions: Sequence[Version]
) -> dict[str, BotFigures]:
    """By version, from the largest set of stored games that one bot played under its own defaults."""
    from takeback.analytics.db import store

    def fetch(db: "DuckDBPyConnection") -> dict[str, BotFigures]:
        where, arguments = played.condition(db, folder, whose)
        query = f"""
            WITH ours AS (FROM distinct_sessions WHERE run_id IS NOT NULL AND bots NOT LIKE '%,%' AND {where}),
            wins AS (SELECT session_id, list(seat) FILTER (won) = [1] AS first
                     FROM seats SEMI JOIN ours USING (session_id) GROUP BY ALL)
            SELECT version_id, any_value(rules), bots, players, list(rounds), count(*) FILTER (first)
            FROM ours JOIN results USING (session_id) JOIN wins USING (session_id) WHERE ended
            GROUP BY version_id, rules_hash, bots, players ORDER BY count(*)"""
        defaults = {each.id: each.facts.values for each in versions if each.facts}
        return {
            key: BotFigures(
                bots,
                players,
                estimate(rounds, Scale(least=0)),
                stats.rate(firsts, len(rounds)) if firsts and players > 1 else None,
            )
            for key, rules, bots, players, rounds, firsts in db.execute(query, arguments).fetchall()
            if msgspec.json.decode(rules) == defaults.get(key)
        }

    return store.ask(folder, fetch)[0]
