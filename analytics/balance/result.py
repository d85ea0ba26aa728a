"""An audit's result: the findings first, and then what they rest on."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import Cure, Finding, Section
from takeback.analytics.documents.document import (
    Block,
    Document,
    Heading,
    Paragraph,
    TableBlock,
)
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
    alike = f" The screening says much the same of {join_with_and(finding.alike)}, with the same numbers."
    name, *rest = nominee.command
    kept = [flag for flag in flags if name != "check" or not flag.startswith("--max-rounds")]
    numbers = size.value, size.low, size.high
    command, seconds = suggested(name, *kept, *rest), round(finding.seconds, 1)
    return Reported(
        nominee.kind,
        nominee.subject,
        nominee.words(size) + alike * bool(finding.alike),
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
        return [
            f"The bots are too weak to be believed. {text}"
            for s in self.sections
            for text in s.doubts
        ]

    @property
    def unjudged(self) -> list[str]:
        said = [
            f"The time ran out while the audit was {self.out_of_time.lower()}. Give it more --minutes."
        ]
        said = said * bool(self.out_of_time) + [
            text for section in self.sections for text in section.unjudged
        ]
        return said + [
            f"There is no finding on {'; '.join(self.undecided[:4])}. More time might give one."
        ] * bool(self.undecided)

    @property
    def is_mostly_unjudged(self) -> bool:
        return 2 * sum(s.judged[0] for s in self.sections) <= sum(
            s.judged[1] for s in self.sections
        )

    def json(self) -> dict[str, Any]:
        facts = {name: value for section in self.sections for name, value in section.facts.items()}
        about = {
            "bot": self.judge,
            "games": self.games,
            "seconds": round(self.seconds, 1),
            "players": len(self.job.bots),
            "seed": self.job.seed,
            "rules": self.job.rules,
        }
        findings, unjudged = msgspec.to_builtins(self.findings), self.unjudged + self.doubts
        return {
            "findings": findings,
            "moves": [],
            **facts,
            "not_judged": unjudged,
            "headline": self.headline,
            **about,
        }

    @property
    def headline(self) -> str:
        count = len(self.findings)
        found = f"{plural(count, 'finding')}{', the worst first' * (count > 1)}."
        if not self.sections:
            return found if count else "There was too little time to judge the game."
        if self.is_mostly_unjudged:
            return "Most of the game could not be judged. " + (
                f"In the rest: {found}" if count else "The rest has no finding."
            )
        if self.doubts:
            return (
                f"{found} Treat {'them' if count > 1 else 'it'} with care."
                if count
                else "There is no finding, but the bots play too weakly to say that the game is sound."
            )
        return found if count else "The audit found nothing wrong."

    def document(self) -> Document:
        shown = self.findings[: None if self.everything else MOST_SHOWN]
        found = [
            block for number, finding in enumerate(shown, 1) for block in _finding(number, finding)
        ]
        if rest := self.findings[len(shown) :]:
            found.append(
                Paragraph(f"Lesser ones: {', '.join(f'{f.subject} ({f.kind})' for f in rest)}.")
            )
        unjudged: list[Block] = [
            Heading("What could not be judged"),
            *map(Paragraph, self.unjudged),
        ] * bool(self.unjudged)
        blocks: list[Block] = [
            Paragraph(self.headline, "lead"),
            *(Paragraph(text, "warn") for text in self.doubts),
        ]
        blocks += (
            [*unjudged, *[Heading("Findings")] * bool(unjudged and found), *found]
            if self.is_mostly_unjudged
            else [*found, *unjudged]
        )
        parts = [
            [Heading(s.title), *s.blocks, *s.details * self.everything]
            for s in self.sections
            if s.blocks
        ]
        took = (
            plural(round(self.seconds), "second")
            if self.seconds < 120
            else f"{self.seconds / 60:.1f} minutes"
        )
        crossed = ", with what the seats bring crossed" * bool(self.job.lineups)
        method = (
            f"Judged by the play of {self.judge}. {self.origin} {plural(self.games, 'game')} in {took}; rules: "
            f"{name_rules(self.game, self.job.rules)}{crossed}; {plural(len(self.job.bots), 'player')}. Points are "
            "of the chance to win. Ranges are intervals of at least 95%."
        )
        foot = Paragraph(" ".join(method.split()), "aside")
        blocks = [*blocks, *chain(*parts), foot] if self.everything else fitted(blocks, parts, foot)
        return Document(f"{self.game.title}: balance", blocks)


def _finding(number: int, finding: Reported) -> Iterator[Block]:
    yield Paragraph(f"{number}. {finding.text} {finding.advice}".strip())
    if finding.example:
        yield Paragraph("See it:", "aside", suggested("open", finding.example, "--at", finding.at))
    yield Paragraph("Test it:", "aside", finding.command)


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
                blocks += [
                    block for n, f in enumerate(audit.findings[:2], 1) for block in _finding(n, f)
                ] or [Paragraph(audit.headline)]
        return Document(f"{self.game.title}: balance at every number of players", blocks)
