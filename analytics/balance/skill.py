"""Skill and luck: whether better play wins, and whether the judge plays well enough to be believed."""

from collections.abc import Sequence

from msgspec.structs import replace

from takeback.analytics.balance.games import Played
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import LUCK, WHOLE_GAME, Nominee, Section
from takeback.analytics.documents.document import Paragraph, TableBlock
from takeback.analytics.learning.trainer import Trainer
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import Estimate, percent, shifted
from takeback.core.bots.learned.network import read_trained
from takeback.core.bots.names import read_bot

LITTLE_SKILL = 0.2
"""Of the way from a fair share to winning every game: 60% where there are two sides."""
SEARCH = 24
"""Iterations a move, for the bot that checks on a judge which does not beat chance."""
RIVAL = "audit-rival"
SHORTEST_RIVAL = 8.0
"""Seconds. With less, no rival is trained."""


def edge_against(prober: Prober, bot: str, field: str, seconds: float) -> Estimate:
    games = prober.games(prober.match(bot, field), seconds, enough=1500).played
    return Evidence(lambda game: (game.edge / prober.unit, 1), games).estimate()


def _enough(prober: Prober) -> float:
    return LITTLE_SKILL * (1 - prober.fair if prober.sides else 0.5)


def _said(prober: Prober, edge: Estimate) -> str:
    return percent(shifted(edge, prober.fair)) if prober.sides else prober.in_words(edge, True)


def judge_skill(prober: Prober, others: Sequence[str], seconds: float) -> Section:
    section, judge, enough = Section("Skill and luck"), prober.judge, _enough(prober)
    if judge == "random":
        section.doubts.append("Random play says little of how people play.")
        return section
    edges = {
        (judge, other): edge_against(prober, judge, other, seconds / len(others))
        for other in others
    }
    basic, trial = edges[judge, "random"], prober.match(judge, "random")
    if basic.value < enough and ":" not in judge and "search" not in judge:
        # The judge may be weak, or the game may be luck. A search tells which.
        pair = f"search:{SEARCH}:{judge}", "random"
        edges[pair] = edge_against(prober, *pair, 2 * seconds)
        if (edges[pair].low or 0) > basic.value and edges[pair].value > enough:
            section.doubts.append(
                f"A short search does far better against random play than {judge} does."
            )
    what = f"share of wins ({prober.fair:.0%} is even)" if prober.sides else "does better by"
    rows = [
        [*pair, _said(prober, edge), f"{edge.count:,}"]
        for pair, edge in edges.items()
        if edge.count
    ]
    section.blocks.append(TableBlock(["the better player", "against", what, "games"], rows))
    section.facts["skill"] = [
        {
            "bot": bot,
            "against": field,
            "wins" if prober.sides else "gain": shifted(edge, prober.fair * bool(prober.sides)),
        }
        for (bot, field), edge in edges.items()
    ]

    def shortfall(game: Played) -> tuple[float, float]:
        return enough - game.edge / prober.unit, 1

    section.nominees = [
        Nominee(
            kind="luck",
            subject=WHOLE_GAME,
            trial=trial,
            measure=shortfall,
            size=LUCK,
            guess=shifted(basic, enough, -1),
            words=lambda size: (
                f"Luck decides: against random play, the best bot {'takes' if prober.sides else 'gains'} only "
                f"{_said(prober, shifted(size, enough, -1))}{' of the wins' * bool(prober.sides)}."
            ),
            weight=2,
        )
    ] * (not section.doubts)
    return section


def train_rival(prober: Prober, section: Section, seconds: float) -> None:
    """Any way of playing can be countered a little. One that is beaten easily is not good play."""
    judge = prober.judge
    if seconds < SHORTEST_RIVAL:
        section.unjudged.append(
            "There was no time to train a rival, which would test how good the bot is."
        )
        return
    bot = read_bot(prober.game, judge)
    content = prober.job.trained.get(bot.label) if bot.is_trained else None
    start = read_trained(content, judge) if content else None
    trainer = Trainer(prober.lab, prober.seated(judge), 0.85 * seconds, start, judge)
    for _ in trainer.run():
        prober.report()
    if trainer.best is None:
        return
    prober.job = replace(prober.job, trained={**prober.job.trained, RIVAL: trainer.best.as_bytes()})
    edge = edge_against(prober, f"learned:{RIVAL}", judge, 0.15 * seconds)
    section.facts["rival"] = shifted(edge, prober.fair)
    text = f"A rival that was trained to beat {judge} takes {_said(prober, edge)} of the wins against it."
    if edge.value > _enough(prober) and (edge.low or 0) > 0:
        section.doubts.append(text)
    else:
        section.blocks.append(Paragraph(text))
