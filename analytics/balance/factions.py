"""What seats bring: a faction or a deck that is too strong or too weak, and lopsided match-ups."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from takeback.analytics.balance.games import Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import (
    EDGE,
    PAIR,
    WHOLE_GAME,
    Measure,
    Nominee,
    Section,
    saying,
)
from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import Bars
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import Estimate, percent, shifted

MOST_NAMES = 16
MOST_NOMINATED = 3


def edge_of(name: str, sign: int = 1, without: Collection[str] = ()) -> Measure:
    """In the games that it plays against something else, and in which none of those others is."""

    def measure(game: Played) -> tuple[float, float] | None:
        own = [edge for edge, each in zip(game.edges, game.brought, strict=False) if each == name]
        is_telling = len(own) < len(game.edges) and not {*game.brought}.intersection(without)
        return (sign * sum(own), len(own)) if is_telling else None

    return measure


def names_in(games: Sequence[Played]) -> list[str]:
    """None if there are so many that they are hands rather than factions, or always the same."""
    names = sorted({name for game in games for name in game.brought})
    return names if len(names) <= MOST_NAMES and len({game.brought for game in games}) > 1 else []


def judge_factions(prober: Prober, plain: Trial, games: Sequence[Played]) -> Section:
    section, fair = Section("What seats bring"), prober.fair
    names = names_in(games)
    edges = {name: found for name in names if (found := Evidence(edge_of(name), games)).count}
    if not edges:
        return section
    rates = {
        n: shifted(edges[n].estimate(), fair) for n in sorted(edges, key=lambda n: -edges[n].value)
    }
    section.facts["sides"] = [
        {"name": n, "win": e.value, "low": e.low, "high": e.high} for n, e in rates.items()
    ]
    section.blocks = [
        Bars("% of the wins, in any seat", [estimate_bar(*each) for each in rates.items()])
    ]
    section.judged = sum(each.error < EDGE.matters for each in edges.values()), len(edges)

    # One that is far ahead puts all the others behind, so each is judged without those before it.
    apart: list[str] = []
    for name in sorted(edges, key=lambda name: -abs(edges[name].value) - 1e-9 * edges[name].value):
        left = Evidence(edge_of(name, 1, apart), games)
        if left.count and left.value * edges[name].value > 0 and len(apart) < MOST_NOMINATED:
            section.nominees += [_nominee(prober, plain, name, left.estimate(), [*apart], names)]
            apart += [name] * (abs(left.value) >= EDGE.matters)
    if len(prober.sides) == 2 and len(names) > 2:
        section.nominees += _match_ups(prober, plain, names, games)
    return section


def _nominee(
    prober: Prober,
    plain: Trial,
    name: str,
    edge: Estimate,
    apart: Sequence[str],
    names: Sequence[str],
) -> Nominee:
    sign, fair = 1 if edge.value > 0 else -1, prober.fair
    where = f" in games without {' or '.join(apart)}" * bool(apart)
    pairs = (
        f"{name} against {other}" if sign > 0 else f"{other} against {name}" for other in names
    )
    return Nominee(
        kind="overpowered" if sign > 0 else "underpowered",
        subject=name,
        trial=plain,
        measure=edge_of(name, sign, apart),
        size=EDGE,
        guess=shifted(edge, 0, sign),
        words=lambda size: (
            f"{name} is too {'strong' if sign > 0 else 'weak'}: whoever has it takes "
            f"{percent(shifted(size, fair, sign))} of the wins{where}, where {fair:.0%} would be fair."
        ),
        command=["matchups", "--bots", prober.judge],
        levers=prober.cells_of(name),
        weight=0.5 if apart else 1,
        explains=[
            *(("match-up", pair) for pair in pairs),
            *[("runaway-leader", WHOLE_GAME)] * (abs(edge.value) > 0.1),
        ],
    )


def _match_ups(
    prober: Prober, plain: Trial, names: Sequence[str], games: Sequence[Played]
) -> Iterator[Nominee]:
    for pair in combinations(names, 2):
        others = set(names) - {*pair}
        a, b = pair if Evidence(edge_of(pair[0], 1, others), games).value > 0 else pair[::-1]
        said = f"{a} against {b} is lopsided: {a} takes {{}} of their wins."
        yield Nominee(
            kind="match-up",
            subject=f"{a} against {b}",
            trial=plain,
            measure=edge_of(a, 1, others),
            size=PAIR,
            guess=Evidence(edge_of(a, 1, others), games).estimate(),
            words=saying(said, lambda size: percent(shifted(size, 0.5))),
            command=["matchups", "--bots", prober.judge],
            levers=prober.cells_of(a, b),
            weight=0.4,
        )
