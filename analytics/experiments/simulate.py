"""`simulate`: many games of one rule set, and what they show."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import (
    Bar,
    Bars,
    Block,
    Document,
    Heading,
    Paragraph,
    TableBlock,
)
from takeback.analytics.documents.fitting import fitted
from takeback.analytics.experiments.course import Answers, answers
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import (
    COMEBACK,
    LEAD_CHANGES,
    ROUNDS,
    TIE,
    Kind,
    Metric,
    headline,
)
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.simulation.tally import Tally
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.records import CRASHED

MOST_BARS = 14
MOST_ROWS = 6


class Simulation(JobResult, frozen=True):
    kind: ClassVar[str] = "simulate"

    events: int
    endings: dict[str, int]
    distinct: int
    estimates: dict[Metric, Estimate]
    lengths: dict[float, int]
    """How many finished games ended in each round."""
    uptake: dict[tuple[str, str], Estimate]
    """By bot and move: how often it is taken when it is offered."""
    never_chosen: list[str]
    never_happened: list[str]
    crashes: list[tuple[int, str]]
    """The seeds and errors of the first few."""
    warnings: list[str]
    examples: dict[str, str]
    """By ending, the id of a stored game."""
    everything: bool
    no_winner: int
    """How many finished games nobody won."""
    flags: tuple[str, ...]
    """The game and its rules, as a command takes them."""
    answers: Answers

    @property
    def games(self) -> int:
        return sum(self.endings.values())

    def json(self) -> dict[str, Any]:
        job = self.job
        return {
            "games": self.games,
            "distinct_games": self.distinct,
            "events": self.events,
            "players": len(job.bots),
            "bots": job.bots,
            "seed": job.seed,
            "rules": job.rules,
            "rules_hash": job.rules_hash,
            "endings": self.endings,
            "no_winner": self.no_winner,
            "crashes": [{"seed": seed, "error": error} for seed, error in self.crashes],
            "metrics": [
                {"name": str(m), **msgspec.to_builtins(e)} for m, e in self.estimates.items()
            ],
            "moves": [
                {"bot": bot, "move": move, **msgspec.to_builtins(rate)}
                for (bot, move), rate in self.uptake.items()
            ],
            "never_chosen": self.never_chosen,
            "never_happened": self.never_happened,
            **self.answers.json(),
        }

    def document(self) -> Document:
        head: list[Block] = [
            Paragraph(self._answer(), "lead"),
            *self.answers.time(),
            *(Paragraph(warning, "warn") for warning in self.warnings),
        ]
        sections = [
            list(blocks)
            for blocks in (
                self._wins(),
                self.answers.factions(suggested("matchups", *self.flags)),
                self._endings(),
                self.answers.sources(),
                self._moves(),
                self._length(),
                self._measures(),
                self.answers.timeline(self.game.round_name.lower()),
            )
        ]
        about = (
            f"Rules: {name_rules(self.game, self.job.rules)}; {self.job.description}. Ranges in "
            "brackets are 95% intervals."
        )
        command = ""
        if self.examples:
            ids = ", ".join(f"{name} ({ending})" for ending, name in [*self.examples.items()][:4])
            about += f" Any game opens by its id, such as {ids}:"
            command = suggested("open", next(iter(self.examples.values())))
        foot = Paragraph(about, "aside", command)
        blocks = (
            [*head, *chain(*sections), foot] if self.everything else fitted(head, sections, foot)
        )
        return Document(f"{self.game.title}: {plural(self.games, 'simulated game')}", blocks)

    def _answer(self) -> str:
        game, estimates = self.game, self.estimates
        if ROUNDS not in estimates:
            return "No game came to an end."
        said = []
        if (score := headline(game, estimates)) != ROUNDS:
            said.append(
                f"The result is {stats.with_interval(estimates[score])} {game.score_unit} on average."
            )
        said += self._who_wins()
        unit, median = game.round_name.lower(), stats.median(self.lengths).value
        said.append(
            f"Every game ends in {unit} {median:g}."
            if len(self.lengths) == 1 and estimates[ROUNDS].count > 1
            else f"A game ends in {unit} {stats.with_interval(estimates[ROUNDS])} on average; the median is {median:g}."
        )
        return " ".join(said)

    def _who_wins(self) -> Iterator[str]:
        """By sole wins, with the ties beside them."""
        estimates, games = self.estimates, self.estimates[ROUNDS].count
        wins, finished = self._wins_by_side(), plural(games, "finished game")
        rivals = [metric for metric in wins if metric.name and not metric.seat] or list(wins)
        if self.no_winner == games and self.game.score_unit:
            return
        if sum(bool(metric.seat) for metric in wins) == 1:
            rate = stats.with_interval(next(iter(wins.values())), True)
            yield f"The game is won in {rate} of {finished}."
            return
        shared = round(estimates[TIE].value * games) if TIE in estimates else 0
        ties = shared + self.no_winner
        if ties == games:
            ways = ["rivals shared the win"] * bool(shared) + ["nobody won"] * bool(self.no_winner)
            yield f"Every finished game was tied: {', or '.join(ways)}."
            return

        alone = {m: estimates[_as(Kind.SOLE_WIN if shared else Kind.WIN, m)] for m in rivals}
        best, *others = sorted(alone, key=lambda metric: -alone[metric].value)
        if all((alone[best].low or 0) > (alone[other].high or 1) for other in others):
            team = f"The team of {best.name}" if best.name else f"Seat {best.seat}"
            who = team if best.seat else f"The bot {best.name}"
            yield (
                f"{who} wins{' alone' * bool(shared)} most often: "
                f"{stats.with_interval(alone[best], True)} of its games."
            )
            if shared:
                rate = stats.number(estimates[_as(Kind.SHARED_WIN, best)].value, True)
                yield f"It shares the win in another {rate}."
        else:
            yield f"No {'seat' if best.seat else 'bot'} is clearly ahead."
        if ties:
            rate = stats.with_interval(stats.rate(ties, games), True)
            yield f"There is no sole winner in {rate} of the games."

    def _of(self, *kinds: Kind) -> dict[Metric, Estimate]:
        return {metric: e for metric, e in self.estimates.items() if metric.kind in kinds}

    def _endings(self) -> Iterator[Block]:
        bars = [estimate_bar(m.name, e) for m, e in self._of(Kind.ENDING).items()]
        if len(bars) > 1:
            yield from (
                Heading(f"Endings of {plural(self.games, 'game')}"),
                Bars("% of games", bars),
            )

    def _length(self) -> Iterator[Block]:
        if len(self.lengths) < 2:
            return
        lengths, unit = Counter(self.lengths), self.game.round_name.lower()
        yield Heading(f"Length of {plural(lengths.total(), 'finished game')}, in {unit}s")
        least, most = int(min(lengths)), int(max(lengths))
        width = -(-(most - least + 1) // (MOST_BARS if self.everything else MOST_BARS // 2))
        bars = []
        for start in range(least, most + 1, width):
            games = sum(lengths[n] for n in range(start, start + width))
            label = f"{start}–{start + width - 1}" if width > 1 else str(start)
            bars.append(Bar(label, games, f"{games:,}"))
        yield Bars(f"games, by their last {unit}", bars)

    def _wins_by_side(self) -> dict[Metric, Estimate]:
        wins = self._of(Kind.WIN)
        for team in self.job.teams:  # One row stands for a whole team.
            if (first := Metric(Kind.WIN, seat=team[0])) in wins and team[1:]:
                rate = wins.pop(first)
                wins = {m: e for m, e in wins.items() if m.seat not in team}
                wins[replace(first, name=f"seats {join_with_and(map(str, team))}")] = rate
        return wins

    def _wins(self) -> Iterator[Block]:
        wins, estimates = self._wins_by_side(), self.estimates
        if any(rate.value for rate in wins.values()):
            yield Heading(f"Wins in {plural(estimates[ROUNDS].count, 'finished game')}")
            yield from self._shared_wins(wins) if TIE in estimates else [_win_bars(wins)]
        if LEAD_CHANGES in estimates and COMEBACK in estimates:
            changes, comeback = estimates[LEAD_CHANGES], estimates[COMEBACK]
            yield Paragraph(
                f"The lead changes hands {stats.with_interval(changes)} times a game. "
                f"In {stats.with_interval(comeback, True)} of {comeback.count:,} "
                "games with a winner, the winner was behind at half time."
            )

    def _shared_wins(self, wins: Mapping[Metric, Estimate]) -> Iterator[Block]:
        def cell(metric: Metric, kind: Kind) -> str:
            return stats.with_interval(self.estimates[_as(kind, metric)], True)

        if self.estimates[TIE].value == 1:  # As where the teams are secret, and differ each game.
            yield from (Paragraph("Every game has several winners."), _win_bars(wins))
            return
        yield Paragraph(f"Rivals share the win in {cell(TIE, Kind.TIE)} of them.")
        rows = [[m.whose, cell(m, Kind.SOLE_WIN), cell(m, Kind.SHARED_WIN)] for m in wins]
        yield TableBlock(["", "wins alone", "shares the win"], rows)

    def _measures(self) -> Iterator[Block]:
        kinds = [Kind.MEASURE]
        kinds += [Kind.LEAD_CHANGES] * (COMEBACK not in self.estimates)
        kinds += [Kind.SCORE] * (headline(self.game, self.estimates) == ROUNDS)
        found = self._of(*kinds)
        shared = [
            [str(m), stats.number(e.value), stats.interval(e), f"{e.count:,}"]
            for m, e in found.items()
            if not m.seat
        ]
        seats = range(1, len(self.job.bots) + 1)
        figure = stats.with_interval if self.everything else lambda e: stats.number(e.value)
        by_seat = [
            [
                m.name or m.kind.value,
                *(
                    figure(found[own]) if (own := replace(m, seat=seat)) in found else "–"
                    for seat in seats
                ),
            ]
            for m in dict.fromkeys(replace(m, seat=None) for m in found if m.seat)
        ]
        most = None if self.everything else MOST_ROWS
        if found:
            yield Heading("Measures")
        if shared:
            yield TableBlock(["measure", "mean", "95% interval", "games"], shared[:most])
        if by_seat:
            yield TableBlock(["mean for", *(f"seat {seat}" for seat in seats)], by_seat[:most])
        if rest := len(shared + by_seat) - len(shared[:most] + by_seat[:most]):
            yield Paragraph(
                f"--all shows {plural(rest, 'more measure')}, and every interval.", "aside"
            )

    def _moves(self) -> Iterator[Block]:
        if self.endings.get(CRASHED) == self.games:
            yield Paragraph("Every game crashed, so nothing can be said of the moves.", "warn")
            return
        common = sorted(self.uptake, key=lambda key: -self.uptake[key].count)[
            : None if self.everything else MOST_ROWS
        ]
        several = len(set(self.job.bots)) > 1
        rows = [
            [*[bot] * several, move, stats.with_interval(rate, True), f"{rate.count:,}"]
            for (bot, move), rate in self.uptake.items()
            if (bot, move) in common
        ]
        yield Heading("Moves, and how often each is taken when offered")
        yield TableBlock([*["bot"] * several, "move", "taken", "offered"], rows)
        if rest := len(self.uptake) - len(rows):
            yield Paragraph(
                f"--all shows {rest} more. To find what each is worth:",
                "aside",
                suggested("balance", *self.flags),
            )
        never = {
            "Offered but never chosen": self.never_chosen,
            "Never happened": self.never_happened,
        }
        for what, names in never.items():
            shown = names[: None if self.everything else MOST_ROWS]
            more = [f"{len(names) - len(shown):,} more"] * (shown != names)
            yield from [Paragraph(f"{what}: {', '.join([*shown, *more])}.")] * bool(names)


def _as(kind: Kind, metric: Metric) -> Metric:
    """Another metric of the same bot or seat. A team goes by its first seat."""
    return Metric(kind, "" if metric.seat else metric.name, metric.seat)


def _without_a_winner(tally: Tally) -> int:
    """The finished games, less those with a shared win and those that one side won."""
    job = tally.job
    seats = [team[0] for team in job.teams] or range(1, len(job.bots) + 1)
    won = [TIE, *(Metric(Kind.SOLE_WIN, seat=seat) for seat in seats)]
    counts = [tally.values.get(metric, Counter()) for metric in (ROUNDS, *won)]
    return counts[0].total() - sum(each[1] for each in counts[1:])


def _win_bars(wins: Mapping[Metric, Estimate]) -> Bars:
    return Bars(
        "% of games won, for one seat", [estimate_bar(m.whose, rate) for m, rate in wins.items()]
    )


def play(lab: Lab, job: Job, games: int, store: bool) -> Tally:
    tally = Tally(job)
    lab.plan(games)
    for batch in lab.play(job, range(games), lab.destination() if store else None):
        tally.add(batch)
    return tally


def simulate(
    lab: Lab, job: Job, games: int, store: bool = True, everything: bool = False
) -> Simulation:
    tally = play(lab, job, games, store)
    census = tally.census
    if not census.endings:
        raise Stopped("Stopped before any game had finished.")
    uptake = {key: stats.share(games) for key, games in sorted(tally.uptake.items())}
    offered, kinds = {move for _, move in uptake}, tally.kinds
    examples = {name: lab.destination().session_id(i) for name, i in tally.examples.items()}
    return Simulation(
        job,
        tally.events,
        dict(census.endings),
        census.distinct,
        tally.estimates(),
        dict(tally.values.get(ROUNDS, {})),
        uptake,
        sorted(offered - {move for (_, move), rate in uptake.items() if rate.value}),
        [
            kind
            for kind, event in job.load().events.items()
            if kind not in kinds and event not in job.load().spare_events
        ],
        census.crashes,
        census.warnings(),
        examples if store else {},
        everything,
        _without_a_winner(tally),
        (job.load().reference,),
        answers(lab.folder, job.load(), tally.course, tally.sides),
    )
