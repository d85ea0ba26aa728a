"""`simulate`: many games of one rule set, and what they show."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import (
    Bar,
    Bars,
    Block,
    Document,
    Heading,
    Paragraph,
    TableBlock,
)
from takeback.analytics.simulation import metrics
from takeback.analytics.simulation.jobs import Batch, Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import COMEBACK, LEAD_CHANGES, ROUNDS, SCORE, WIN
from takeback.analytics.statistics import stats
from takeback.core.contract.game import Game
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural

MOST_BARS = 14
MOST_MOVES = 40
MOST_CRASHES = 20


class Tally:
    """Counts of values rather than the values, so that memory does not grow with the games."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.endings: Counter[str] = Counter()
        self.examples: dict[str, int] = {}
        self.values: defaultdict[str, Counter[float]] = defaultdict(Counter)
        self.crashes: list[tuple[int, str]] = []
        self.offered: Counter[tuple[str, str]] = Counter()
        self.taken: Counter[tuple[str, str]] = Counter()
        self.kinds: set[str] = set()
        self.events = 0

    def add(self, batch: Batch) -> None:
        seatings = self.job.seatings
        # Games that came out alike are counted once, which is most of a small game's.
        alike: dict[object, list[Any]] = {}
        for p in batch.games:
            turn = p.index % len(seatings)
            key = turn, p.outcome, p.rounds, p.lead_changes, p.comeback
            alike.setdefault(key, [p, turn, 0])[2] += 1
            if p.error and len(self.crashes) < MOST_CRASHES:
                self.crashes.append((self.job.seed_of(p.index), p.error))
        for played, turn, times in alike.values():
            self.endings[played.outcome.ending] += times
            self.examples.setdefault(played.outcome.ending, played.index)
            for name, value in metrics.metrics_of(played, seatings[turn]).items():
                self.values[name][float(value)] += times
        self.offered += batch.offered
        self.taken += batch.taken
        self.kinds |= batch.kinds
        self.events += batch.events


def play(lab: Lab, job: Job, games: int, store: bool) -> Tally:
    tally = Tally(job)
    lab.plan(games)
    for batch in lab.play(job, range(games), lab.destination() if store else None):
        tally.add(batch)
    return tally


def simulate(lab: Lab, job: Job, games: int, store: bool = True) -> Run:
    tally = play(lab, job, games, store)
    if not tally.endings:
        raise Stopped("Stopped before any game had finished.")
    summary = _Summary(job.load(), tally)
    blocks = list(summary.blocks())
    if store:
        ids = (
            f"{lab.destination().session_id(i)} ({ending})" for ending, i in tally.examples.items()
        )
        blocks.append(Paragraph(f"Any game opens with `takeback open`: {', '.join(ids)}.", "aside"))
    title = f"{summary.game.title}: {plural(tally.endings.total(), 'simulated game')}"
    return lab.finish("simulate", job.game, Document(title, blocks), summary.data())


def setting_of(game: Game, job: Job) -> str:
    """'4 players, sensible, seed 7'."""
    rotated = " (seats rotate)" if len(job.seatings) > 1 else ""
    bots = ", ".join(job.bots if len(set(job.bots)) > 1 else job.bots[:1])
    return f"{plural(len(job.bots), 'player')}; bots: {bots}{rotated}; seed {job.seed}"


def bar(label: str, estimate: stats.Estimate, is_rate: bool = True) -> Bar:
    scale = 100 if is_rate else 1
    low, high = (None if end is None else end * scale for end in (estimate.low, estimate.high))
    return Bar(label, estimate.value * scale, stats.with_interval(estimate, is_rate), low, high)


class _Summary:
    def __init__(self, game: Game, tally: Tally) -> None:
        self.game, self.tally, self.job = game, tally, tally.job
        total = tally.endings.total()
        self.endings = {name: stats.rate(n, total) for name, n in tally.endings.most_common()}
        self.means = {name: stats.mean(values) for name, values in tally.values.items()}
        self.uptake = {
            key: stats.rate(tally.taken[key], n) for key, n in sorted(tally.offered.items())
        }
        offered = {move for _, move in tally.offered}
        self.never_chosen = sorted(offered - {move for _, move in +tally.taken})
        kinds = tally.kinds | {move.partition(" ")[0] for move in offered}
        self.never_happened = [kind for kind in game.events if kind not in kinds]

    def blocks(self) -> Iterator[Block]:
        game, job, tally = self.game, self.job, self.tally
        yield Paragraph(
            f"Rules: {name_rules(game, job.rules)}; {setting_of(game, job)}. "
            "Brackets hold 95% intervals.",
            "aside",
        )
        for told in metrics.trouble(job, tally.endings, tally.crashes):
            yield Paragraph(told, "warn")
        yield from self._length()
        yield Heading(f"Endings of {plural(tally.endings.total(), 'game')}")
        yield Bars("% of games", [bar(name, rate) for name, rate in self.endings.items()])
        yield from self._wins()
        yield from self._measures()
        yield from self._moves()

    def _length(self) -> Iterator[Block]:
        if ROUNDS not in self.means:
            return
        lengths, mean = self.tally.values[ROUNDS], self.means[ROUNDS]
        unit = self.game.round_name.lower()
        yield Heading(f"Length of {plural(mean.count, 'finished game')}")
        yield Paragraph(
            f"A game ends in {unit} {stats.with_interval(mean)} on average; the median is "
            f"{stats.median(lengths).value:g}."
        )
        least, most = int(min(lengths)), int(max(lengths))
        width = -(-(most - least + 1) // MOST_BARS)
        bars = []
        for start in range(least, most + 1, width):
            games = sum(lengths[n] for n in range(start, start + width))
            label = f"{start}–{start + width - 1}" if width > 1 else str(start)
            bars.append(Bar(label, games, f"{games:,}"))
        yield Bars(f"games, by their last {unit}", bars)

    def _wins(self) -> Iterator[Block]:
        wins = {n: mean for n, mean in self.means.items() if n.startswith(WIN)}
        if any(mean.value for mean in wins.values()):
            yield Heading(f"Wins in {plural(self.means[ROUNDS].count, 'finished game')}")
            bars = [bar(name[len(WIN) :].replace("seat-", "seat "), m) for name, m in wins.items()]
            yield Bars("% of games won, for one seat", bars)
        if LEAD_CHANGES in self.means and COMEBACK in self.means:
            yield Paragraph(
                f"The lead changes hands {stats.with_interval(self.means[LEAD_CHANGES])} times a game. "
                f"In {stats.with_interval(self.means[COMEBACK], True)} of {self.means[COMEBACK].count:,} "
                "games with a winner, the winner was behind at half time."
            )

    def _measures(self) -> Iterator[Block]:
        told = {ROUNDS, COMEBACK, *[LEAD_CHANGES] * (COMEBACK in self.means)}
        names = [n for n in self.means if not n.startswith(WIN) and n not in told]
        if self.game.score_unit in names:
            names = [name for name in names if not name.startswith(SCORE)]
        rows = [
            [name, stats.number(m.value), stats.interval(m), f"{m.count:,}"]
            for name in names
            for m in [self.means[name]]
        ]
        if rows:
            yield Heading("Measures")
            yield TableBlock(["measure", "mean", "95% interval", "games"], rows)

    def _moves(self) -> Iterator[Block]:
        common = {key for key, _ in self.tally.offered.most_common(MOST_MOVES)}
        several = len(set(self.job.bots)) > 1
        rows = [
            [*[bot] * several, move, stats.with_interval(rate, True), f"{rate.count:,}"]
            for (bot, move), rate in self.uptake.items()
            if (bot, move) in common
        ]
        yield Heading("Moves, and how often each is taken when offered")
        yield TableBlock([*["bot"] * several, "move", "taken", "offered"], rows)
        if len(self.uptake) > len(rows):
            rest = len(self.uptake) - len(rows)
            yield Paragraph(f"{rest} rarer ones are in --json and in the table `offers`.", "aside")
        never = [
            ("Offered but never chosen", self.never_chosen),
            ("Never happened", self.never_happened),
        ]
        yield Heading("What never happened")
        yield from (Paragraph(f"{what}: {', '.join(it)}.") for what, it in never if it)
        if not self.never_chosen and not self.never_happened:
            yield Paragraph("Nothing: every move was made, and every kind of event occurred.")

    def data(self) -> dict[str, Any]:
        job, tally = self.job, self.tally
        every = {metrics.ENDING + name: rate for name, rate in self.endings.items()} | self.means
        return {
            "games": tally.endings.total(),
            "events": tally.events,
            "players": len(job.bots),
            "bots": job.bots,
            "seed": job.seed,
            "rules": job.rules,
            "rules_hash": job.rules_hash,
            "endings": dict(tally.endings),
            "crashes": [{"seed": seed, "error": error} for seed, error in tally.crashes],
            "metrics": [{"name": name, **msgspec.to_builtins(m)} for name, m in every.items()],
            "moves": [
                {"bot": bot, "move": move, **msgspec.to_builtins(rate)}
                for (bot, move), rate in self.uptake.items()
            ],
            "never_chosen": self.never_chosen,
            "never_happened": self.never_happened,
        }
