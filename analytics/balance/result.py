"""An audit's result: the findings first, and then what they rest on."""

from collections.abc import Iterator
from typing import Any, ClassVar

from takeback.analytics.balance.findings import Finding, Section, length_in_words
from takeback.analytics.documents.document import Block, Document, Heading, Paragraph
from takeback.analytics.simulation.results import JobResult
from takeback.core.contract.options import setting, show
from takeback.core.loading.rule_sets import name_rules, split_name
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural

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
    """The game and its rules, as a command takes them."""
    again: tuple[str, ...] = ()
    """The other flags that repeat this audit."""
    out_of_time: str = ""
    """What it was doing, if its time ran out before it was done."""

    @property
    def unjudged(self) -> list[str]:
        said = [text for section in self.sections for text in section.unjudged]
        if self.out_of_time:
            said.append(
                f"The time ran out while the audit was {self.out_of_time.lower()}. Give it more "
                "--minutes."
            )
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
            "seconds": round(self.seconds, 1),
            "players": len(self.job.bots),
            "seed": self.job.seed,
            "rules": self.job.rules,
        }
        return {"findings": findings, "moves": [], **facts, "not_judged": self.unjudged, **about}

    def _command(self, finding: Finding) -> str:
        name, *rest = finding.command
        if cure := finding.cure:
            kept = [flag for flag in self.flags if self._option_set_by(flag) != cure.option]
            value = cure.after if isinstance(cure.after, str) else show(cure.after)
            return suggested("balance", *kept, f"--set={cure.option}={value}", *self.again)
        return suggested(name, *self.flags, *rest)

    def _option_set_by(self, flag: str) -> str | None:
        name, _, pair = flag.partition("=")
        rules = self.job.typed_rules
        return setting(rules, split_name(rules, pair)[0]).name if name == "--set" else None

    def document(self) -> Document:
        count = len(self.findings)
        lead = (
            f"{plural(count, 'finding')}{', the worst first' * (count > 1)}."
            if count
            else "There was too little time to judge the game."
            if self.out_of_time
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
        judged = f"Judged by the play of {self.judge}." if self.judge else ""
        took = (
            plural(round(self.seconds), "second")
            if self.seconds < 120
            else f"{self.seconds / 60:.1f} minutes"
        )
        method = (
            f"{judged} {self.origin} {plural(self.games, 'game')} and branches in "
            f"{took}; rules: {name_rules(self.game, self.job.rules)}; "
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
        if finding.example and finding.moment:
            see = suggested("open", finding.example, "--at", finding.moment[2])
            yield Paragraph("See it:", "aside", see)
        yield Paragraph("Try next:", "aside", self._command(finding))
