"""How the cards were used at a free table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from takeback.analytics.documents.document import Block, Heading, Paragraph, TableBlock
from takeback.analytics.reports.playtests import Playtest
from takeback.core.free.state import State
from takeback.core.text.grammar import plural

USES = ("drawn", "played", "left in hand")


def card_use(playtests: Sequence[Playtest]) -> Iterator[Block]:
    ends = [each.session.at(each.session.tree.main).state for each in playtests]
    tables = [end for end in ends if isinstance(end, State)]
    counts: defaultdict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for table in tables:
        winners = table.result[0] if table.result else ()
        held = [(USES[2], seat, c.card) for seat in table.seats for c in table.hand(seat).cards]
        for card in (each.card for each in table.stock if each.copies):
            counts[card].update(())
        for use, seat, card in (*table.uses, *(held if table.result else ())):
            counts[card][use, seat in winners] += 1
    rows = [
        [card, *(f"{n[use, False] + n[use, True]} ({n[use, True]})" for use in USES)]
        for card, n in counts.items()
    ]
    if rows:
        finished = sum(bool(table.result) for table in tables)
        yield Heading("How the cards were used")
        yield Paragraph(
            f"This counts the main line of {plural(len(tables), 'game')}, of which {finished:,} went "
            "to the end. In brackets is how often it was by a winner. A card is drawn when it goes "
            "from a deck to a hand, and played when it goes from a hand to the table."
        )
        yield TableBlock(["card", *USES], rows)
