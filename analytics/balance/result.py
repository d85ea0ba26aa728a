"""An audit's result: the findings first, and then what they rest on."""

from collections.abc import Iterator
from typing import Any, ClassVar

from takeback.analytics.balance.findings import Finding, Section, length_in_words
from takeback.analytics.documents.document import Block, Document, Heading, Paragraph
from takeback.analytics.simulation.results import JobResult
from takeback.core.contract.options import show
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural
from takeback.core.text.printable import command_line

MOST_SHOWN = 8


class Audit(JobResult, frozen=True):
    kind: ClassVar[str] = "balance"

    judge: str
    origin: str
    games: int
    seconds: float
    findings: list[Finding]
    sections: list[Section]
    flags: tuple[str, ...]

    @property
    def unjudged(self) -> list[str]:
        said = [text for section in self.sections for text in section.unjudged]
        if self.judge == "random":
            said.append(
                "The bots are too weak to be believed: random play says little of how people play."
            )
        return said

    def json(self) -> dict[str, Any]:
        facts = {name: value for section in self.sections for name, value in section.facts.items()}
        findings = [
            {
                "kind": f.kind,
                "subject": f.subject,
                "text": f.text,
                "size": f.size.value,
                "low": f.size.low,
                "high": f.size.high,
                "example": f.example or None,
                "at": f.moment[2] if f.moment else None,
                "cure": f.cure,
                "command": self._command(f),
            }
            for f in self.findings
        ]
        about = {
            "bot": self.judge,
            "games": self.games,
            "players": len(self.job.bots),
            "seed": self.job.seed,
            "rules": self.job.rules,
        }
        return {"findings": findings, "moves": [], **facts, "not_judged": self.unjudged, **about}

    def _command(self, finding: Finding) -> str:
        name, *rest = finding.command
        if cure := finding.cure:
            kept = [
                flag
                for flag in self.flags
                if not flag.casefold().startswith(f"--set={cure.option}=".casefold())
            ]
            return command_line(
                ["takeback", "balance", *kept, f"--set={cure.option}={show(cure.after)}"]
            )
        return command_line(["takeback", name, *self.flags, *rest])

    def document(self) -> Document:
        count = len(self.findings)
        lead = (
            f"{plural(count, 'finding')}{', the worst first' * (count > 1)}."
            if count
            else "The audit found nothing wrong."
        )
        blocks: list[Block] = [Paragraph(lead, "lead")]
        for number, finding in enumerate(self.findings[:MOST_SHOWN], 1):
            blocks += self._finding(number, finding)
        if rest := self.findings[MOST_SHOWN:]:
            blocks.append(
                Paragraph(
                    f"Lesser ones, in --json: {', '.join(f'{f.subject} ({f.kind})' for f in rest)}."
                )
            )
        if self.unjudged:
            blocks.append(Heading("What could not be judged"))
            blocks += [
                Paragraph(text, "warn" if "too weak" in text else "") for text in self.unjudged
            ]
        for section in self.sections:
            blocks += [Heading(section.title), *section.blocks] * bool(section.blocks)
        method = (
            f"Judged by the play of {self.judge}. {self.origin} {plural(self.games, 'game')} and branches in "
            f"{self.seconds / 60:.1f} minutes; rules: {name_rules(self.game, self.job.rules)}; "
            f"{plural(len(self.job.bots), 'player')}. The ranges in brackets are 95% intervals."
        )
        return Document(
            f"{self.game.title}: balance", [*blocks, Paragraph(" ".join(method.split()), "aside")]
        )

    def _finding(self, number: int, finding: Finding) -> Iterator[Block]:
        text = f"{number}. {finding.text}"
        if cure := finding.cure:
            change = f"{cure.option} from {show(cure.before)} to {show(cure.after)}"
            text += (
                f" Changing {change} cured it on fresh seeds."
                if cure.confirmed
                else f" Changing {change} helps, but a cure could not be confirmed."
            )
            if cure.lengths:
                before, after = (length_in_words(rounds, self.job) for rounds in cure.lengths)
                text += f" But a usual game then lasts {after}, and not {before}."
        yield Paragraph(text)
        see = (
            f"   See it: takeback open {finding.example} --at {finding.moment[2]}\n"
            if finding.example and finding.moment
            else ""
        )
        yield Paragraph(f"{see}   Try next: {self._command(finding)}", "aside")
