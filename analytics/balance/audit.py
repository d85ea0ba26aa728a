"""`balance`: one audit, from training a bot to looking for cures."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from takeback.analytics.balance import arc, skill
from takeback.analytics.balance.choices import Choices
from takeback.analytics.balance.cures import find_cure
from takeback.analytics.balance.draws import Draws
from takeback.analytics.balance.factions import judge_factions, names_in
from takeback.analytics.balance.games import Games, Played, Trial, get_ready
from takeback.analytics.balance.judge import train_judge
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.restricted import Worths, things_to_weigh
from takeback.analytics.balance.result import Audit, Reported, reported
from takeback.analytics.balance.seats import favoured_side, judge_seats
from takeback.analytics.balance.verdicts import GROSS, LUCK, Finding, Section, Size, Verdicts
from takeback.analytics.documents.document import Document, Paragraph
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped, time_limit
from takeback.analytics.simulation.sides import lineups_of
from takeback.analytics.statistics.evidence import Evidence
from takeback.core.bots.names import with_carelessness
from takeback.core.text.grammar import words
from takeback.events.errors import Refused
from takeback.events.records import now

PLAIN, RESTRICTED, SKILL, RIVAL, CURES = 0.08, 0.2, 0.03, 0.09, 0.12
"""Shares of the time that is left once there is a bot. The rest confirms, and then screens again."""
ENOUGH = 30_000
"""Screening games of one sort. More would show nothing that matters."""
MOST_CURES = 2
OVERTIME = 1.0
"""Seconds for which the last games are waited for, once the time is up."""


class _Inquiry:
    """The screening and the verdicts, under one judge."""

    def __init__(
        self, prober: Prober, random: Sequence[Played], only: str = "", least: Size = LUCK
    ) -> None:
        self.prober, self.least = prober, least
        self.trial = Trial(prober.seated(prober.judge), prices=prober.prices)
        self.plain, self.restricted = Games(), list[Played]()
        self.worths = Worths(prober, (), ())
        self.verdicts, self.sections = Verdicts(prober, only), list[Section]()
        self.ladder = ({"random": random} if random else {}) | {prober.judge: self.plain.played}
        self.seat_trial = self.trial

    def screen(self, seconds: float) -> None:
        prober, plain = self.prober, self.plain
        self._play(seconds * PLAIN / (PLAIN + RESTRICTED))
        if not plain.played:
            return
        if not self.restricted:
            prober.set_unit([game.edges[0] for game in plain.played])
            self.worths = Worths(prober, things_to_weigh(prober, plain), ())
        rest, things = seconds * RESTRICTED / (PLAIN + RESTRICTED), self.worths.things
        for share in (0.3, 0.7) if things else ():
            trial = Trial(self.trial.job, habits=self.worths.habits())
            self.restricted += prober.games(trial, share * rest).played
            self.worths = Worths(prober, things, self.restricted)
        if not things:
            self._play(rest)
        others = [*(thing.subject for thing in things), *names_in(plain.played)]
        self.sections = [
            Choices(prober, plain, self.worths).section(),
            Draws(prober, self.trial, plain.played, others).section(),
            arc.judge_arc(prober, self.trial, plain.played),
        ]
        if prober.sides:
            seats = judge_seats(prober, self.seat_trial, self.ladder)
            self.sections[:0] = [seats, judge_factions(prober, self.trial, plain.played)]
        self.verdicts.nominate(
            (each for section in self.sections for each in section.nominees), self.least
        )

    def settle_seats(self, seconds: float) -> None:
        """A weak bot's habits can favour a seat that good play does not. So where it and random play
        disagree, a search decides, since it has no habits."""
        prober, bot = self.prober, f"search:{skill.SEARCH}"
        if len({favoured_side(games) for games in self.ladder.values()}) > 1:
            self.seat_trial = Trial(prober.seated(bot))
            self.ladder[bot] = prober.games(self.seat_trial, seconds).played
            self.sections[0] = judge_seats(prober, self.seat_trial, self.ladder)
            self.verdicts.withdraw("seat-advantage")
            self.verdicts.nominate(self.sections[0].nominees)

    def _play(self, seconds: float) -> None:
        self.plain.extend(games := self.prober.games(self.trial, seconds))
        self.verdicts.add(self.trial, games)

    def confirm_some(self, seconds: float) -> None:
        trial, games = self.verdicts.play(seconds)
        if trial is self.trial:
            self.plain.extend(games)


class Auditor:
    def __init__(self, lab: Lab, job: Job, seconds: float, only: str = "") -> None:
        self.prober, self._only = Prober(lab, job, seconds), only
        self.inquiry: _Inquiry | None = None
        self.skill = Section("")
        self.early: list[Finding] = []
        self.origin = self.step = ""

    @property
    def findings(self) -> list[Finding]:
        """Until the trained bot has screened the game, those of the first look stand."""
        found = (
            self.inquiry.verdicts.findings if self.inquiry and self.inquiry.sections else self.early
        )
        for finding in found:
            same = (each for each in self.early if each.nominee.subject == finding.nominee.subject)
            finding.seconds = next(same, finding).seconds
        return [*filter(None, [arc.crash_finding(self.prober)]), *found]

    def run_in_time(self, bots: Sequence[str]) -> str:
        """Returns what it was doing, if its time ran out before it was done."""
        with time_limit(self.prober.lab, self.prober.seconds + OVERTIME) as expired:
            try:
                self._run(bots)
            except Stopped:
                if expired.is_set():
                    return self.step
                if not (self.inquiry or self.early):
                    raise
        return ""

    def _run(self, bots: Sequence[str]) -> None:
        prober = self.prober
        self._doing("Trying the game")
        own = prober.game.default_bot
        first = Trial(prober.seated(bots[0] if bots and "search" not in bots[0] else own))
        tried = prober.games(first, 0.005 * prober.seconds).played
        if not tried:
            return
        if not any(game.ending for game in tried):
            nominee = arc.stall_nominee(prober, first, tried)
            self.early = [Finding(nominee, Evidence(nominee.measure, tried), prober.spent)]
        self._choose_judge(bots)

        self._doing("Screening")
        seconds, judge = prober.left, prober.judge
        chance = Trial(prober.seated("random"))
        random = prober.games(chance, 0.01 * seconds, 3000).played if prober.sides else []
        inquiry = self.inquiry = _Inquiry(prober, random, self._only)
        inquiry.screen((PLAIN + RESTRICTED) * seconds)
        if not inquiry.sections:
            return
        rungs = dict.fromkeys(["random", with_carelessness(judge, 50), *(bots[1:] or [own])])
        self.skill = skill.judge_skill(prober, [r for r in rungs if r != judge], SKILL * seconds)
        inquiry.verdicts.nominate(self.skill.nominees)

        if prober.aim.has_rivalry and judge != "random" and not self._only:
            self._doing("Training a rival")
            with suppress(Refused):
                skill.train_rival(prober, self.skill, RIVAL * seconds)
            if self.skill.doubts and "search" not in judge:
                inquiry.settle_seats(2 * SKILL * seconds)
        while (
            spare := prober.left - (0.02 + CURES * bool(self.findings)) * seconds
        ) > 0.02 * seconds:
            if inquiry.verdicts.open or inquiry.verdicts.rough:
                self._doing("Confirming on fresh seeds")
                inquiry.confirm_some(min(spare, 0.03 * seconds))
            elif (
                spare > 0.1 * seconds
                and len(inquiry.restricted or inquiry.plain.played) < ENOUGH
                and not self._only
            ):
                self._doing("Screening again")
                inquiry.screen(0.45 * spare)
            else:
                break

        self._doing("Keeping a game for each finding")
        self._keep_examples()
        self._doing("Looking for cures")
        curable = [f for f in self.findings if f.nominee.kind not in ("crash", "luck")][:MOST_CURES]
        for done, finding in enumerate(curable):
            share = min(prober.left, 3 * CURES * seconds) * (0.55 if curable[done + 1 :] else 0.9)
            finding.cure = find_cure(prober, finding, inquiry.trial, inquiry.plain.played, share)

    def _choose_judge(self, bots: Sequence[str]) -> None:
        prober = self.prober
        if bots:
            prober.judge = bots[0]
            prober.lab.warn_of_stale_bots(prober.job)
            return
        self._doing("Training a bot")
        try:
            self.origin = train_judge(prober, self._first_look)
        except Stopped:
            raise
        except Refused as error:
            prober.judge, self.origin = prober.game.default_bot, f"No bot could be trained: {error}"

    def _first_look(self) -> None:
        inquiry = _Inquiry(self.prober, (), least=GROSS)
        inquiry.screen(4)
        for _ in range(5):
            if inquiry.verdicts.open:
                inquiry.confirm_some(1)
        self.early = [f for f in inquiry.verdicts.findings if f.nominee.kind != "underpowered"]
        self._doing("Training a bot")

    def _keep_examples(self) -> None:
        for finding in self.findings:
            if finding.nominee.kind != "crash":
                with suppress(Refused):
                    job, game = finding.nominee.trial.job, finding.evidence.best
                    finding.example, at = self.prober.keep(job, game.index, finding.nominee.subject)
                    finding.at = game.events // 3 if at is None else at

    def _doing(self, what: str) -> None:
        if self.prober.lab.stop.is_set():
            raise Stopped("Stopped.")
        self.step, so_far = what, {f.nominee.subject: f for f in (*self.early, *self.findings)}
        found = (Paragraph(f.nominee.words(f.size)) for f in so_far.values())
        blocks = [Paragraph(f"{what}…", "lead"), *found]
        self.prober.lab.show(Document(f"{self.prober.game.title}: balance", blocks))


def audit(
    lab: Lab,
    job: Job,
    minutes: float,
    bots: Sequence[str],
    flags: Sequence[str],
    only: str = "",
    everything: bool = False,
) -> Audit:
    """`flags` name the game and its rules in the commands that it suggests."""
    began = now() if lab.played else lab.started_at
    for future in [lab.submit(get_ready, job) for _ in range(lab.size)]:
        lab.outcome(future)
    # Getting ready counts too, unless it would leave a very short audit no time for its games.
    seconds = max(minutes * 60 - (now() - began).total_seconds(), minutes * 60 / 2)
    job, played = replace(job, lineups=lineups_of(job, keep_set=True)), lab.played
    auditor = Auditor(lab, job, seconds, only)
    out_of_time = auditor.run_in_time(bots)
    prober, inquiry = auditor.prober, auditor.inquiry
    sections = [*inquiry.sections, auditor.skill] if inquiry and inquiry.sections else []
    still_open = [*inquiry.verdicts.open, *inquiry.verdicts.cleared * bool(only)] if inquiry else []
    undecided = [
        f"{f.nominee.subject} ({words(f.nominee.kind)}), at {prober.in_words(f.evidence.estimate())}"
        for f in still_open
        if f.evidence.count
    ]
    findings: list[Reported] = [reported(prober, finding, flags) for finding in auditor.findings]
    return Audit(
        job,
        prober.judge,
        auditor.origin,
        lab.played - played,
        (now() - began).total_seconds(),
        findings,
        sections,
        undecided,
        out_of_time,
        everything,
    )
