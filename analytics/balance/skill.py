"""Skill and luck: a ladder from random play to the strongest, and how often the better player wins."""

from collections.abc import Mapping, Sequence
from statistics import stdev

from takeback.analytics.balance.findings import (
    WHOLE_GAME,
    Finding,
    Section,
    percent,
    surely_above,
    surely_below,
)
from takeback.analytics.balance.games import Games
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.seats import shares
from takeback.analytics.documents.document import TableBlock
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.statistics import stats

LITTLE_SKILL = 0.2
"""Of the way from a fair share to winning every game: 60% where there are two sides."""
SEARCH = 24
"""Iterations a move, for the bot that checks on the judge."""


def match(
    prober: Prober, bot: str, field: str, seconds: float, enough: int = 3000
) -> tuple[list[float], Games, Job]:
    """The bot's part in the win of each game that was won, with the field in every other seat."""
    job = prober.seated(bot, field)
    games, seatings = prober.games(job, seconds, enough=enough), job.seatings
    found: list[float] = []
    for game in games.played:
        seating = seatings[game.index % len(seatings)]
        side = next(
            n
            for n, seats in enumerate(prober.sides)
            if seating[seats[0] - 1] == job.bots[prober.sides[0][0] - 1]
        )
        found += shares(prober, [game], side if bot != field else game.index % len(prober.sides))
    return found, games, job


def _is_open(wins: Sequence[float], limit: float) -> bool:
    return not (surely_above(wins, limit) or surely_below(wins, limit))


def judge_contest(prober: Prober, rungs: Sequence[str], seconds: float) -> Section:
    section, judge, fair = Section("Skill and luck"), rungs[-1], 1 / len(prober.sides)
    name = prober.game.default_bot if judge.startswith("search") else judge
    searcher = f"search:{SEARCH}:{name}"
    pairs = [(judge, rung) for rung in rungs[:-1]]
    results = {pair: match(prober, *pair, seconds * 0.5 / len(pairs)) for pair in pairs}
    limit = fair + LITTLE_SKILL * (1 - fair)
    if (judge, "random") in results and _is_open(results[judge, "random"][0], limit):
        results[judge, "random"][0].extend(match(prober, judge, "random", seconds)[0])
    basic = results.get((judge, "random"), ([],))[0]
    # A judge that cannot beat chance may be weak, or the game may be luck. A search tells which.
    check = (searcher, judge if surely_above(basic, limit) else "random")
    is_quick = sum(len(values) for values, _, _ in results.values()) > 600
    if ":" not in name and (is_quick or check[1] == "random"):
        results[check] = match(prober, *check, seconds * 0.5, 1000)
        if check[1] == "random" and _is_open(results[check][0], limit):
            results[check][0].extend(match(prober, *check, seconds, 1000)[0])
    rates = {pair: stats.mean_rate(values) for pair, (values, _, _) in results.items() if values}
    rows = [[*pair, percent(rate), f"{rate.count:,}"] for pair, rate in rates.items()]
    section.blocks += [
        TableBlock(
            ["the better player", "against", f"share of wins ({fair:.0%} is even)", "games"], rows
        )
    ] * bool(rows)
    section.facts["skill"] = [
        {"bot": bot, "against": field, "wins": rate} for (bot, field), rate in rates.items()
    ]

    searched = results.get(check, ([],))[0]
    if surely_above(searched, limit):
        section.unjudged.append(
            f"The bots are too weak to be believed: {searcher} takes {percent(rates[check])} of the wins "
            f"against {check[1]}. Give the audit more --minutes, or train a bot first."
        )
    elif against_chance := [pair for pair in rates if pair[1] == "random"]:
        best = max(against_chance, key=lambda pair: rates[pair].low or 0)
        values, games, job = results[best]
        # One weak bot must not be able to call a game luck. The search plays too few games to be
        # sure by itself, but it must at least agree.
        agree = all(rates[pair].value < limit for pair in against_chance)
        if agree and surely_below(values, limit):
            text = (
                f"Luck decides: the best bot takes only {percent(rates[best])} of the wins against "
                f"random play, where {fair:.0%} would be even."
            )
            command = ["tournament", "--bots", f"random,{best[0]}"]
            severity = 0.6 * min(1, (limit - rates[best].value) / (limit - fair))
            section.findings.append(
                Finding(
                    "luck",
                    WHOLE_GAME,
                    text,
                    rates[best],
                    severity,
                    command,
                    (job, games.played[0].index, 0),
                )
            )
        elif not surely_above(values, limit):
            section.unjudged.append(
                "The best bot is not clearly better than random play: it takes "
                f"{percent(rates[best])} of the wins. Treat the other findings with care."
            )
    return section


def shared_results(prober: Prober, games: Games) -> list[float]:
    """Where everybody plays for the same result: each game's score, or whether it was won."""
    game = prober.game
    sign = -1 if game.low_score_wins else 1
    return [
        sign * g.payoffs[0] if game.score_unit else float(bool(g.winners)) for g in games.played
    ]


def judge_together(prober: Prober, ladder: Mapping[str, Games]) -> Section:
    """Where everybody plays for the same result, each bot is judged by its own games."""
    section, unit = Section("Skill and luck"), prober.game.score_unit
    results = {
        bot: shared_results(prober, games) for bot, games in ladder.items() if games.played[1:]
    }
    means = {
        bot: (stats.mean if unit else stats.mean_rate)(values) for bot, values in results.items()
    }
    rows = [
        [bot, stats.with_interval(mean, not unit), f"{mean.count:,}"] for bot, mean in means.items()
    ]
    section.blocks.append(TableBlock(["every seat played by", unit or "wins", "games"], rows))
    section.facts["skill"] = [{"bot": bot, "result": mean} for bot, mean in means.items()]
    judge = list(ladder)[-1]
    if judge == "random" or not {judge, "random"} <= means.keys():
        section.unjudged.append("Only random play was tried, so nothing can be said of skill.")
        return section
    best, chance, spread = means[judge], means["random"], stdev(results["random"])
    reach = sum((each.high or 0) - (each.low or 0) for each in (best, chance)) / 2
    if spread and abs(best.value - chance.value) + reach < 0.35 * spread:
        text = (
            f"Luck decides: the best bot reaches {stats.with_interval(best, not unit)}, and random "
            f"play {stats.with_interval(chance, not unit)}."
        )
        moment = prober.seated(judge), ladder[judge].played[0].index, 0
        section.findings.append(
            Finding(
                "luck",
                WHOLE_GAME,
                text,
                best,
                0.5,
                ["tournament", "--bots", f"random,{judge}"],
                moment,
            )
        )
    return section
