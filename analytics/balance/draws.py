"""Cards that are dealt, as in a fixed deck. The shuffle has run the experiment already: those who
drew a card are compared with those who drew another in its place."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean, median

from takeback.analytics.balance.games import Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.verdicts import EDGE, PAIR, Measure, Nominee, Section, saying
from takeback.analytics.documents.document import TableBlock
from takeback.analytics.statistics.evidence import Evidence
from takeback.analytics.statistics.stats import shifted
from takeback.core.text.grammar import some

STANDS_OUT = 2.0
"""Times the spread among the other cards. In a pack that runs from 2 to ace, the ace is no flaw."""
MOST_PAIRED = 16
MOST_GAMES = 12_000


class Draws:
    def __init__(
        self, prober: Prober, plain: Trial, games: Sequence[Played], others: Collection[str]
    ) -> None:
        """`others` are judged as choices, or as what seats bring."""
        self.prober, self.plain, self.games = prober, plain, games[-MOST_GAMES:]
        self._mean = 0.0 if prober.sides else fmean(game.edges[0] for game in games)
        met = Counter(
            c for game in games[:500] for own in game.draws for c, (_, v) in own.items() if v
        )
        cards = [
            c
            for c in met
            if c not in others and (prober.cells_of(c) or not prober.game.sheet_files)
        ]
        self.worths = {card: Evidence(self._worth(card), self.games) for card in cards[:100]}

    def _worth(self, *cards: str, sign: int = 1) -> Measure:
        """Of drawing a card; or of drawing two, beyond what each is worth alone."""

        def measure(game: Played) -> tuple[float, float]:
            top = bottom = 0.0
            for edge, own in zip(game.edges, game.draws, strict=True):
                if cards[0] in own and cards[-1] in own:
                    surplus, variance = own[cards[0]]
                    if cards[1:]:
                        surplus *= own[cards[1]][0]
                        variance *= own[cards[1]][1]
                    top, bottom = top + surplus * (edge - self._mean), bottom + variance
            return sign * top / self.prober.unit, bottom

        return measure

    def section(self) -> Section:
        section, worths = Section("Cards that are dealt"), self.worths
        known = {card: each for card, each in worths.items() if each.error < EDGE.matters}
        section.judged = len(known), len(worths)
        if rare := [card for card in worths if card not in known]:
            section.unjudged.append(f"{some(rare)} came up too seldom in the draws to be weighed.")
        if not known:
            return section
        ranked = sorted(known, key=lambda card: -known[card].value)
        section.facts["draws"] = [
            {"name": c, "worth": (e := known[c].estimate()).value, "low": e.low, "high": e.high}
            for c in ranked
        ]
        notable = sorted(ranked, key=lambda card: -abs(known[card].value))
        rows = [[card, self.prober.in_words(known[card].estimate(), True)] for card in notable]
        section.blocks = [TableBlock(["card", "drawing it, and not another"], rows)]
        section.nominees = [self._nominee(card) for card in known if self._stands_out(card, known)]
        section.nominees += self._combos(notable)
        return section

    def _stands_out(self, card: str, known: Mapping[str, Evidence[Played]]) -> bool:
        others = [each for name, each in known.items() if name != card]
        if len(others) < 4:
            return False
        centre = median(each.value for each in others)
        scatter = 1.48 * median(abs(each.value - centre) for each in others)
        spread = math.sqrt(max(0, scatter**2 - median(each.error for each in others) ** 2))
        return abs(known[card].value - centre) > STANDS_OUT * spread

    def _nominee(self, card: str) -> Nominee:
        prober, worth = self.prober, self.worths[card].estimate()
        sign = 1 if worth.value > 0 else -1
        kind = "overpowered" if sign > 0 else "underpowered"
        holders = Counter(
            name
            for game in self.games[:1000]
            for name, own in zip(game.brought, game.draws, strict=False)
            if card in own
        )
        decks = [name for name in holders if holders[name] > 0.8 * holders.total()]

        way, than = ("strong", "more") if sign > 0 else ("weak", "less")
        said = f"{card}{''.join(f', in {deck},' for deck in decks)} is too {way}: drawing it is worth {{}}"
        return Nominee(
            kind=kind,  # type: ignore[arg-type]
            subject=card,
            trial=self.plain,
            measure=self._worth(card, sign=sign),
            size=EDGE,
            guess=shifted(worth, 0, sign),
            words=saying(f"{said} {than} than another card.", prober.in_words),
            command=["balance", "--bots", prober.judge, "--only", card],
            levers=prober.cells_of(card),
            usual=max(0, sign * median(each.value for each in self.worths.values())),
            explains=[(kind, deck) for deck in decks],
        )

    def _combos(self, cards: Sequence[str]) -> Iterator[Nominee]:
        prober, games = self.prober, self.games[-MOST_GAMES // 4 :]
        for a, b in combinations(sorted(cards[:MOST_PAIRED]), 2):
            together = Evidence(self._worth(a, b), games)
            if together.value > 3.5 * together.error:
                said = f"{a} and {b} are strong together: drawing both is worth {{}}"
                yield Nominee(
                    kind="combo",
                    subject=f"{a} and {b}",
                    trial=self.plain,
                    measure=self._worth(a, b),
                    size=PAIR,
                    guess=together.estimate(),
                    words=saying(f"{said} more than the two are worth apart.", prober.in_words),
                    command=["balance", "--bots", prober.judge, "--only", f"{a} and {b}"],
                    levers=prober.cells_of(a, b),
                    explains=[("overpowered", a), ("overpowered", b)]
                    * (together.value > max(self.worths[c].value for c in (a, b))),
                )
