"""A dominant strategy: what the best bot always does, what it can do without, and what beats it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean, stdev

from msgspec.structs import replace

from takeback.analytics.balance.branching import DEALT, is_declining
from takeback.analytics.balance.findings import (
    Finding,
    Section,
    percent,
    surely_above,
    surely_below,
)
from takeback.analytics.balance.games import Games
from takeback.analytics.balance.moves import Moves
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.skill import match, shared_results
from takeback.analytics.balance.weighing import ALWAYS
from takeback.analytics.documents.document import Paragraph, TableBlock
from takeback.analytics.learning.trainer import Trainer
from takeback.analytics.statistics import stats
from takeback.core.bots.learned.network import read_trained
from takeback.core.bots.names import read_bot
from takeback.core.text.grammar import join_with_and
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused

MOST_KINDS = 8
NEEDED = 0.6
"""A bot that is denied a dominant move keeps less than this part of its fair share."""
RIVAL = "audit-rival"
RIVAL_WINS = 0.25
"""Of the way from a fair share to winning every game."""


class Strategy:
    def __init__(self, prober: Prober, moves: Moves, is_contest: bool) -> None:
        self.prober, self.moves, self.judge, self.is_contest = (
            prober,
            moves,
            moves.judge,
            is_contest,
        )
        self.section, self.fair = Section("Strategy"), 1 / len(prober.sides)
        if habit := _habits(moves.games, self.judge, prober.players * len(moves.games.played)):
            self.section.blocks.append(Paragraph(f"What {self.judge} does: {habit}."))

    def deny_each_kind(self, seconds: float) -> None:
        games, kinds = self.moves.games, Counter[str]()
        for (_, name), times in games.offered.items():
            kinds[name.partition(" ")[0]] += times * (not is_declining(name))
        tried = [kind for kind, times in kinds.most_common(MOST_KINDS) if times and len(kinds) > 1]
        unit, rows, needless = self.prober.game.score_unit, [], []
        usual = shared_results(self.prober, games)
        for kind in tried:
            bot = f"{self.judge}:no-{kind}"
            if self.is_contest:
                values, level, margin = (
                    match(self.prober, bot, self.judge, seconds / len(tried))[0],
                    self.fair,
                    0.04,
                )
            else:
                values = shared_results(
                    self.prober, self.prober.games(self.prober.seated(bot), seconds / len(tried))
                )
                level, margin = fmean(usual), 0.1 * stdev([*usual, usual[0]])
            if values:
                is_rate = self.is_contest or not unit
                found = (stats.mean_rate if is_rate else stats.mean)(values)
                rows.append(
                    [
                        kind,
                        stats.with_interval(found, is_rate),
                        stats.number(level, is_rate),
                        f"{found.count:,}",
                    ]
                )
                needless += [kind] * (
                    found.low is not None
                    and found.high is not None
                    and (
                        found.high < level + margin
                        if self.prober.game.low_score_wins and not is_rate
                        else found.low > level - margin
                    )
                )
                self.section.facts.setdefault("without", {})[kind] = found
                if self.is_contest and surely_above(values, self.fair):
                    self.section.unjudged.append(
                        f"The bots may be too weak to be believed: {bot}, which is denied '{kind}', "
                        f"takes {percent(found)} of the wins against {self.judge}."
                    )
        if rows:
            what = "share of wins" if self.is_contest else unit or "wins"
            self.section.blocks.append(
                TableBlock(["the bot without", what, "with it", "games"], rows)
            )
        if needless:
            self.section.blocks.append(Paragraph(f"Not needed at all: {join_with_and(needless)}."))

    def try_fixations(self, too_strong: Sequence[str], seconds: float) -> None:
        """A move is a dominant strategy if one must make it, and may as well make it every time."""
        moves = self.moves
        loved = (
            name
            for name, worth in moves.worths.moves.items()
            if worth.value > 0 and worth.peers and (moves.liking(name) or 0) >= ALWAYS
        )
        suspects = [
            n
            for n in dict.fromkeys([*too_strong, *loved])
            if not (n.startswith(DEALT) or moves.is_free(n) or is_declining(n))
        ]
        suspects = [
            name for name in suspects if moves.forks.offered[name] >= 0.7 * moves.forks.seats
        ][:3]
        for name in suspects if self.is_contest else ():
            with suppress(
                Refused
            ):  # A rare move may have no name by which a bot can be told of it.
                self._try_fixation(name, seconds / len(suspects) / 2)

    def _try_fixation(self, name: str, seconds: float) -> None:
        prober, fair = self.prober, self.fair
        always, never = (f"{self.judge}:{habit}-{normalised(name)}" for habit in ("always", "no"))
        without = match(prober, never, always, seconds)[0]
        if not surely_below(without, NEEDED * fair):
            return
        fixed, games, job = match(prober, always, self.judge, seconds)
        if surely_above(fixed, 0.8 * fair) and fmean(fixed) > 0.93 * fair:
            lost = stats.mean_rate(without)
            text = (
                f"Always choosing '{name}' is the way to win. A player who does so without thinking is a "
                f"match for the best bot, and one who never does takes {percent(lost)} of the wins."
            )
            command = ["tournament", "--bots", f"{self.judge},{always},{never}"]
            moment = job, games.played[0].index, 0
            self.section.findings.append(
                Finding(
                    "dominant-strategy",
                    name,
                    text,
                    lost,
                    0.8 * (1 - lost.value / fair),
                    command,
                    moment,
                )
            )

    def train_rival(self, seconds: float) -> None:
        prober, fair = self.prober, self.fair
        label = read_bot(prober.game, self.judge).label
        start = (
            read_trained(prober.job.trained[label], self.judge)
            if label in prober.job.trained
            else None
        )
        trainer = Trainer(prober.lab, prober.seated(self.judge), 0.8 * seconds, start, self.judge)
        for _ in trainer.run():
            prober.report()
        if trainer.best is None:
            return
        prober.job = replace(
            prober.job, trained={**prober.job.trained, RIVAL: trainer.best.as_bytes()}
        )
        rival = f"learned:{RIVAL}"
        values, games, job = match(prober, rival, self.judge, 0.2 * seconds)
        if not values:
            return
        rate = self.section.facts["rival"] = stats.mean_rate(values)
        text = f"A rival that was trained only to beat {self.judge} takes {percent(rate)} of the wins against it."
        self.section.blocks.append(Paragraph(text))
        if not surely_above(values, fair + RIVAL_WINS * (1 - fair)):
            return

        def liking(bot: str, name: str) -> float:
            return games.taken[bot, name] / max(1, games.offered[bot, name])

        common = [
            n
            for (bot, n), times in games.offered.items()
            if bot == rival and times > len(games.played) and not is_declining(n)
        ]
        name = max(
            common, key=lambda each: liking(rival, each) - liking(self.judge, each), default=""
        )
        # Any way of playing can be countered. A strategy dominates only if it also holds its own
        # against the bot's other moves, which shows in being chosen nearly every time.
        if (
            name
            and liking(rival, name) >= ALWAYS
            and liking(self.judge, name) < 0.6
            and not prober.game.has_secrets
        ):
            text += (
                f" It chooses '{name}' in {liking(rival, name):.0%} of its chances, and the other "
                f"in {liking(self.judge, name):.0%}."
            )
            command = [
                "tournament",
                "--bots",
                f"{self.judge},{self.judge}:always-{normalised(name)}",
            ]
            if name not in (finding.subject for finding in self.section.findings):
                self.section.findings.append(
                    Finding(
                        "dominant-strategy",
                        name,
                        text,
                        rate,
                        (rate.value - fair) / (1 - fair),
                        command,
                        (job, games.played[0].index, 0),
                    )
                )
        else:
            habit = _habits(games, rival, len(games.played) * len(prober.sides[0]))
            self.section.unjudged.append(
                f"The bots may be too weak to be believed. {text}{f' What it does: {habit}.' * bool(habit)}"
            )


def _habits(games: Games, bot: str, seats: int) -> str:
    """'its first buy is Scholar in 90% of games; it chooses …'."""
    first = Counter(
        {
            name: n
            for (whose, name), n in games.openings.items()
            if whose == bot and " " in name and not is_declining(name)
        }
    )
    said = [
        f"its first '{name.partition(' ')[0]}' is {name.partition(' ')[2]} in {n / seats:.0%} of games"
        for name, n in first.most_common(2)
        if n > 0.2 * seats
    ]
    taken = Counter(
        {
            name: n
            for (whose, name), n in games.taken.items()
            if whose == bot and not is_declining(name)
        }
    )
    usual = [
        f"'{name}' in {n / max(1, games.offered[bot, name], n):.0%}"
        for name, n in taken.most_common(3)
    ]
    return "; ".join([*said, *[f"it chooses {join_with_and(usual)} of its chances"] * bool(usual)])
