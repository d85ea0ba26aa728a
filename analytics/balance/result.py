"""An audit's result: the findings first, and then what they rest on."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import Cure, Finding, Section
from takeback.analytics.documents.document import Block, Document, Heading, Paragraph, TableBlock
from takeback.analytics.documents.fitting import fitted
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.statistics.stats import percent
from takeback.core.contract.options import show
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import join_with_and, plural, words

MOST_SHOWN = 3


class Reported(Struct, frozen=True):
    """A finding, as --json has it."""

    kind: str
    subject: str
    text: str
    size: float
    low: float | None
    high: float | None
    example: str | None
    at: int
    cure: Cure | None
    advice: str
    command: str
    seconds: float


def reported(prober: Prober, finding: Finding, flags: Sequence[str]) -> Reported:
    nominee, size, advice = finding.nominee, finding.size, ""
    if cure := finding.cure:
        card, _, column = cure.option.partition(".")[2].rpartition(".")
        what = f"{card}'s {words(column)}" if card else cure.option
        is_rate = nominee.kind in ("ties", "stall", "runaway-leader")
        left = percent(cure.remaining) if is_rate else prober.in_words(cure.remaining)
        advice = (
            f"Changing {what} from {show(cure.before)} to {show(cure.after)} "
            f"{'cures it' if cure.confirmed else 'makes it smaller'}: on fresh seeds, {left} is left."
        )
        advice += f" But {join_with_and(cure.moves)}." * bool(cure.moves)
    text = nominee.words(size)
    if finding.alike:
        text += f" The screening says much the same of {join_with_and(finding.alike)}, with the same numbers."
    name, *rest = nominee.command or prober.command_for(nominee.trial)
    kept = [flag for flag in flags if name != "check" or not flag.startswith("--max-rounds")]
    numbers = size.value, size.low, size.high
    command, seconds = suggested(name, *kept, *rest), round(finding.seconds, 1)
    return Reported(
        nominee.kind,
        nominee.subject,
        text,
        *numbers,
        finding.example or None,
        finding.at or 0,
        cure,
        advice,
        command,
        seconds,
    )


class Audit(JobResult, frozen=True):
    kind: ClassVar[str] = "balance"

    judge: str
    origin: str
    games: int
    seconds: float
    findings: list[Reported]
    sections: list[Section]
    undecided: list[str]
    out_of_time: str = ""
    """What it was doing, if its time ran out before it was done."""
    everything: bool = False

    @property
    def doubts(self) -> list[str]:
        said = (text for section in self.sections for text in section.doubts)
        return [f"The bots are too weak to be believed. {text}" for text in said]

    @property
    def unjudged(self) -> list[str]:
        said = [text for section in self.sections for text in section.unjudged]
        if doing := self.out_of_time.lower():
            said.insert(0, f"The time ran out while the audit was {doing}. Give it more --minutes.")
        if undecided := "; ".join(self.undecided[:4]):
            said.append(f"There is no finding on {undecided}. More time might give one.")
        return said

    @property
    def is_mostly_unjudged(self) -> bool:
        return sum(2 * known - things for known, things in (s.judged for s in self.sections)) <= 0

    def json(self) -> dict[str, Any]:
        facts = {name: value for section in self.sections for name, value in section.facts.items()}
        return {
            "findings": msgspec.to_builtins(self.findings),
            "moves": [],
            **facts,
            "not_judged": self.unjudged + self.doubts,
            "headline": self.headline,
            "bot": self.judge,
            "games": self.games,
            "seconds": round(self.seconds, 1),
            "players": len(self.job.bots),
            "seed": self.job.seed,
            "rules": self.job.rules,
        }

    @property
    def headline(self) -> str:
        count = len(self.findings)
        found = f"{plural(count, 'finding')}{', the worst first' * (count > 1)}."
        if not self.sections:
            return found if count else "There was too little time to judge the game."
        if self.is_mostly_unjudged:
            rest = f"In the rest: {found}" if count else "The rest has no finding."
            return f"Most of the game could not be judged. {rest}"
        if self.doubts and not count:
            return (
                "There is no finding, but the bots play too weakly to say that the game is sound."
            )
        care = f" Treat {'them' if count > 1 else 'it'} with care." * bool(self.doubts)
        return found + care if count else "The audit found nothing wrong."

    def document(self) -> Document:
        shown = self.findings[: None if self.everything else MOST_SHOWN]
        found = [*_findings(shown)]
        if rest := ", ".join(f"{f.subject} ({f.kind})" for f in self.findings[len(shown) :]):
            found.append(Paragraph(f"Lesser ones: {rest}."))
        unjudged: list[Block] = [Heading("What could not be judged")] * bool(self.unjudged)
        unjudged += map(Paragraph, self.unjudged)
        blocks: list[Block] = [Paragraph(self.headline, "lead")]
        blocks += [Paragraph(text, "warn") for text in self.doubts]
        if self.is_mostly_unjudged:
            blocks += [*unjudged, *[Heading("Findings")] * bool(unjudged and found), *found]
        else:
            blocks += [*found, *unjudged]
        parts = [
            [Heading(s.title), *s.blocks, *s.details * self.everything]
            for s in self.sections
            if s.blocks
        ]
        took = f"{self.seconds / 60:.1f} minutes"
        took = plural(round(self.seconds), "second") if self.seconds < 120 else took
        crossed = ", with what the seats bring crossed" * bool(self.job.lineups)
        method = (
            f"Judged by the play of {self.judge}. {self.origin} {plural(self.games, 'game')} in {took}; rules: "
            f"{name_rules(self.game, self.job.rules)}{crossed}; {plural(len(self.job.bots), 'player')}. Points are "
            "of the chance to win. Ranges are intervals of at least 95%."
        )
        foot = Paragraph(" ".join(method.split()), "aside")
        blocks = [*blocks, *chain(*parts), foot] if self.everything else fitted(blocks, parts, foot)
        return Document(f"{self.game.title}: balance", blocks)


def _findings(findings: Sequence[Reported]) -> Iterator[Block]:
    for number, each in enumerate(findings, 1):
        yield Paragraph(f"{number}. {each.text} {each.advice}".strip())
        if each.example:
            yield Paragraph("See it:", "aside", suggested("open", each.example, "--at", each.at))
        yield Paragraph("Test it:", "aside", each.command)


class Audits(JobResult, frozen=True):
    """One for each number of players."""

    kind: ClassVar[str] = "balance"

    audits: list[Audit]

    def json(self) -> dict[str, Any]:
        each = [audit.json() for audit in self.audits]
        return {
            "findings": [f | {"players": one["players"]} for one in each for f in one["findings"]],
            "not_judged": [
                f"With {one['players']}: {text}" for one in each for text in one["not_judged"]
            ],
            "moves": [],
            "seconds": round(sum(audit.seconds for audit in self.audits), 1),
            "rules": self.job.rules,
            "audits": each,
        }

    def document(self) -> Document:
        rows = [
            [
                str(len(a.job.bots)),
                "; ".join(f"{words(f.kind)} ({f.subject})" for f in a.findings) or a.headline,
            ]
            for a in self.audits
        ]
        blocks: list[Block] = [TableBlock(["players", "what was found"], rows)]
        for audit in self.audits:
            blocks.append(Heading(f"With {plural(len(audit.job.bots), 'player')}"))
            if audit.everything:
                blocks += audit.document().blocks
            else:
                blocks += [Paragraph(text, "warn") for text in audit.doubts]
                blocks += [*_findings(audit.findings[:2])] or [Paragraph(audit.headline)]
        return Document(f"{self.game.title}: balance at every number of players", blocks)
