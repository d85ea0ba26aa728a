"""`balance`: one audit, from choosing a bot to looking for cures."""

from collections.abc import Sequence
from contextlib import suppress

from takeback.analytics.balance import seats, skill
from takeback.analytics.balance.arc import Arc
from takeback.analytics.balance.cures import find_cure
from takeback.analytics.balance.findings import Section
from takeback.analytics.balance.games import Games, Played
from takeback.analytics.balance.judge import ladder_to, trained_judge
from takeback.analytics.balance.moves import Moves
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.result import Audit
from takeback.analytics.balance.strategy import Strategy
from takeback.analytics.documents.document import Document, Paragraph
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.events.errors import Refused

SHORTEST_RIVAL = 15.0
"""Seconds. With less, no rival is trained."""
MOST_CURES = 3


class _Auditor:
    def __init__(self, lab: Lab, job: Job, seconds: float) -> None:
        self.prober = Prober(lab, job, seconds)
        self.sections: dict[str, Section] = {}
        self.judge = self.origin = ""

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
        rungs, time = ladder_to(self.judge, [*bots[1:]] or own), prober.left

        self._doing("Playing whole games")
        ladder = {
            bot: self._games(bot, time * (0.08 if bot == self.judge else 0.04 / len(rungs)))
            for bot in rungs
        }
        games = ladder[self.judge]
        if not games.played:
            raise Refused(f"No game could be played to its end. {' '.join(prober.errors[:1])}")
        is_contest = _is_contest(prober, [game for each in ladder.values() for game in each.played])
        self._whole_games(ladder, is_contest)
        self.sections["skill"] = (
            skill.judge_contest(prober, rungs, 0.1 * time)
            if is_contest
            else skill.judge_together(prober, ladder)
        )

        self._doing("Weighing every move")
        moves = Moves(prober, self.judge, games)
        moves.measure(0.28 * time)
        self.sections["moves"] = moves.section(ladder)

        self._doing("Looking for a dominant strategy")
        strategy = Strategy(prober, moves, is_contest)
        self.sections["strategy"] = strategy.section
        strategy.deny_each_kind(0.06 * time)
        if is_contest and not bots and 0.1 * time >= SHORTEST_RIVAL:
            strategy.train_rival(0.1 * time)
        elif is_contest:
            strategy.section.unjudged.append(
                "No rival was trained to look for a better strategy: "
                f"{'--bots skips training' if bots else 'that needs more --minutes'}."
            )

        self._doing("Going back to what is still open")
        for _ in range(4):
            reserve = 0.04 * time + 0.2 * time * any(
                f.remedy for s in self.sections.values() for f in s.findings
            )
            spare, seats_open = (
                (prober.left - reserve) / 2,
                is_contest and seats.is_open(prober, games),
            )
            if spare < 0.01 * time or not (seats_open or moves.is_open):
                break
            if seats_open:
                games.extend(self._games(self.judge, spare / (1 + 2 * moves.is_open)))
                self._whole_games(ladder, is_contest)
            if moves.is_open:
                moves.measure(spare)
                self.sections["moves"] = moves.section(ladder)
        too_strong = [f.subject for f in self.sections["moves"].findings if f.kind == "overpowered"]
        strategy.try_fixations(too_strong, 0.04 * time)

        self._doing("Looking for cures")
        curable = sorted(
            (f for s in self.sections.values() for f in s.findings if f.remedy),
            key=lambda f: -f.severity,
        )[:MOST_CURES]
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
        so_far = [Paragraph(f.text) for section in self.sections.values() for f in section.findings]
        self.prober.lab.show(
            Document(f"{self.prober.game.title}: balance", [Paragraph(f"{what}…", "lead"), *so_far])
        )


def _is_contest(prober: Prober, played: Sequence[Played]) -> bool:
    """Whether the sides play against each other, and not all for the same result."""
    sides = len(prober.sides)
    if sides > 1 and any(len({*game.payoffs}) > 1 for game in played):
        return True
    return sides == 2 and not prober.game.score_unit and not any(game.winners for game in played)


def audit(lab: Lab, job: Job, minutes: float, bots: Sequence[str], flags: Sequence[str]) -> Audit:
    """`flags` name the game and its rules, as the commands that it suggests must."""
    auditor = _Auditor(lab, job, minutes * 60)
    try:
        auditor.run(bots)
    except Stopped:
        if not auditor.sections:
            raise
    prober = auditor.prober
    order = ("seats", "moves", "strategy", "skill", "arc")
    sections = [auditor.sections[name] for name in order if name in auditor.sections]
    findings = sorted(
        (f for section in sections for f in section.findings), key=lambda f: -f.severity
    )
    for finding in findings:
        if finding.moment and not lab.stop.is_set():
            with suppress(Refused):
                finding.example = prober.keep(*finding.moment[:2])
    if prober.errors:
        lab.warnings.append(
            f"{len(prober.errors):,} games crashed, and are left out. The first: {prober.errors[0]}"
        )
    return Audit(
        job,
        auditor.judge,
        auditor.origin,
        lab.played,
        prober.seconds - prober.left,
        findings,
        sections,
        tuple(flags),
    )
