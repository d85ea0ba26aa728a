"""`balance`: one audit, from choosing a bot to looking for cures."""

from collections.abc import Sequence
from contextlib import suppress

from takeback.analytics.balance import seats, skill
from takeback.analytics.balance.arc import Arc
from takeback.analytics.balance.cures import find_cure
from takeback.analytics.balance.findings import Finding, Section
from takeback.analytics.balance.games import Games, get_ready
from takeback.analytics.balance.judge import ladder_to, trained_judge
from takeback.analytics.balance.moves import Moves
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.result import Audit
from takeback.analytics.balance.strategy import Strategy
from takeback.analytics.balance.time_limit import time_limit
from takeback.analytics.documents.document import Document, Paragraph
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.events.errors import Refused
from takeback.events.records import now

SHORTEST_RIVAL = 15.0
"""Seconds. With less, no rival is trained."""
MOST_CURES = 3
OVERTIME = 1.0
"""Seconds for which the last games are waited for, once the time is up."""


class _Auditor:
    def __init__(self, lab: Lab, job: Job, seconds: float) -> None:
        self.prober = Prober(lab, job, seconds)
        self.sections: dict[str, Section] = {}
        self.judge = self.origin = self.step = ""

    @property
    def findings(self) -> list[Finding]:
        """The worst first."""
        return sorted((f for s in self.in_order for f in s.findings), key=lambda f: -f.severity)

    @property
    def in_order(self) -> list[Section]:
        order = ("seats", "moves", "strategy", "skill", "arc")
        return [self.sections[name] for name in order if name in self.sections]

    def run(self, bots: Sequence[str]) -> None:
        prober = self.prober
        if bots:
            self.judge = bots[0]
            prober.lab.warn_of_stale_bots(prober.job)
        else:
            self._doing("Training a bot")
            self.judge, self.origin = trained_judge(prober)
        own = (
            [prober.game.default_bot]
            if prober.game.default_bot not in ("random", self.judge)
            else []
        )
        rungs, seconds = ladder_to(self.judge, [*bots[1:]] or own), prober.left

        self._doing("Playing whole games")
        ladder = {
            bot: self._games(bot, seconds * (0.08 if bot == self.judge else 0.04 / len(rungs)))
            for bot in rungs
        }
        games = ladder[self.judge]
        if not games.played:
            raise Refused(f"No game could be played to its end. {' '.join(prober.errors[:1])}")
        is_contest = not prober.aim.is_together
        self._whole_games(ladder, is_contest)
        self.sections["skill"] = (
            skill.judge_contest(prober, rungs, 0.1 * seconds)
            if is_contest
            else skill.judge_together(prober, ladder)
        )

        self._doing("Weighing every move")
        moves = Moves(prober, self.judge, games)
        moves.measure(0.28 * seconds)
        self.sections["moves"] = moves.section(ladder)

        self._doing("Looking for a dominant strategy")
        strategy = Strategy(prober, moves, is_contest)
        self.sections["strategy"] = strategy.section
        strategy.deny_each_kind(0.06 * seconds)
        if is_contest and not bots and 0.1 * seconds >= SHORTEST_RIVAL:
            strategy.train_rival(0.1 * seconds)
        elif is_contest:
            strategy.section.unjudged.append(
                "No rival was trained to look for a better strategy: "
                f"{'--bots skips training' if bots else 'that needs more --minutes'}."
            )

        self._doing("Going back to what is still open")
        for _ in range(4):
            reserve = 0.04 * seconds + 0.2 * seconds * any(
                f.remedy for s in self.sections.values() for f in s.findings
            )
            spare, seats_open = (
                (prober.left - reserve) / 2,
                is_contest and seats.is_open(prober, games),
            )
            if spare < 0.01 * seconds or not (seats_open or moves.is_open):
                break
            if seats_open:
                games.extend(self._games(self.judge, spare / (1 + 2 * moves.is_open)))
                self._whole_games(ladder, is_contest)
            if moves.is_open:
                moves.measure(spare)
                self.sections["moves"] = moves.section(ladder)
        too_strong = [f.subject for f in self.sections["moves"].findings if f.kind == "overpowered"]
        strategy.try_fixations(too_strong, 0.04 * seconds)

        self._doing("Keeping a game for each finding")
        for finding in self.findings:
            if finding.moment:
                with suppress(Refused):
                    finding.example = prober.keep(*finding.moment[:2])

        self._doing("Looking for cures")
        curable = [finding for finding in self.findings if finding.remedy][:MOST_CURES]
        for done, finding in enumerate(curable):
            assert finding.remedy is not None
            share = finding.severity / (sum(f.severity for f in curable[done:]) or 1)
            finding.cure = find_cure(prober, finding.remedy, self.judge, games, prober.left * share)

    def _games(self, bot: str, seconds: float) -> Games:
        return self.prober.games(self.prober.seated(bot), seconds, replay=bot == self.judge)

    def _whole_games(self, ladder: dict[str, Games], is_contest: bool) -> None:
        if is_contest:
            self.sections["seats"] = seats.judge_seats(self.prober, ladder)
        self.sections["arc"] = Arc(self.prober, self.judge, ladder[self.judge], is_contest).section

    def _doing(self, what: str) -> None:
        if self.prober.lab.stop.is_set():
            raise Stopped("Stopped.")
        self.step = what
        so_far = [Paragraph(f.text) for section in self.sections.values() for f in section.findings]
        self.prober.lab.show(
            Document(f"{self.prober.game.title}: balance", [Paragraph(f"{what}…", "lead"), *so_far])
        )


def _elapsed(lab: Lab) -> float:
    return (now() - lab.started_at).total_seconds()


def audit(
    lab: Lab,
    job: Job,
    minutes: float,
    bots: Sequence[str],
    flags: Sequence[str],
    again: Sequence[str],
) -> Audit:
    """`flags` name the game and its rules in the commands that it suggests. With `again` they
    repeat the audit."""
    for future in [lab.submit(get_ready, job) for _ in range(lab.size)]:
        lab.outcome(future)
    # Getting ready counts too, unless it would leave a very short audit no time for its games.
    seconds = max(minutes * 60 - _elapsed(lab), minutes * 60 / 2)
    auditor, out_of_time = _Auditor(lab, job, seconds), ""
    with time_limit(lab, seconds + OVERTIME) as expired:
        try:
            auditor.run(bots)
        except Stopped:
            if expired.is_set():
                out_of_time = auditor.step
            elif not auditor.sections:
                raise
    prober = auditor.prober
    if prober.errors:
        lab.warnings.append(
            f"{len(prober.errors):,} games crashed, and are left out. The first: {prober.errors[0]}"
        )
    return Audit(
        job,
        auditor.judge,
        auditor.origin,
        lab.played,
        _elapsed(lab),
        auditor.findings,
        auditor.in_order,
        tuple(flags),
        tuple(again),
        out_of_time,
    )
