"""The table at one moment, and the sums that every phase needs."""

from takeback.core import Frozen, put, replace

from .events import Offer
from .options import MadRules

POPULATION, FACTORY, NUCLEAR = "Population", "Factory", "Nuclear"

WINTER = "Nuclear Winter"
TREATY = "Non-Proliferation"
CRISIS = "Economic Crisis"
BOOM = "Baby Boom"
REVERSAL = "Reversal"
EVENT_CARDS = (WINTER, TREATY, CRISIS, BOOM, REVERSAL)

FOR, AGAINST, HIDDEN = "for", "against", "hidden"

# The steps of a turn.
GROWTH, STAFFING, UPKEEP = "growth", "staffing", "upkeep"
ATTACK, HIT, ANSWER = "attack", "hit", "answer"
PURCHASE, BUYING_MORE = "purchase", "buying more"

# The steps of the event that ends a round.
DRAW, FALLOUT, VOTE, DISARMING, AUCTION = "draw", "fallout", "vote", "disarming", "auction"
ROUND_END = "round end"


class Nation(Frozen, frozen=True):
    population: int = 0
    factories: int = 0
    nuclears: int = 0
    gold: int = 0
    paid: tuple[int, ...] = ()
    """The price of each Nuclear that the nation bought and still holds, the dearest first."""

    @property
    def buildings(self) -> int:
        return self.factories + self.nuclears

    @property
    def cards(self) -> int:
        return self.population + self.factories + self.nuclears

    def field(self) -> dict[str, int]:
        return {POPULATION: self.population, FACTORY: self.factories, NUCLEAR: self.nuclears}


class Record(Frozen, frozen=True):
    """What a nation has done so far. No rule reads it. A round of 0 means never."""

    armed_round: int = 0
    out_round: int = 0
    strikes: int = 0
    counter_strikes: int = 0
    times_struck: int = 0
    trades: int = 0
    booms_won: int = 0


class History(Frozen, frozen=True):
    """What the table has seen so far. No rule reads it."""

    offers: int = 0
    votes: int = 0
    treaties: int = 0
    armed_targets: int = 0
    unarmed_targets: int = 0
    strikes_on_armed: int = 0


class Exchange(Frozen, frozen=True):
    """A strike, and perhaps its answer, being resolved."""

    attacker: int
    target: int
    answer_power: int
    """The target's power before the hit."""
    victim: int
    """Who is losing cards: the target, then in a counter-strike the attacker."""
    to_lose: int


class Auction(Frozen, frozen=True):
    bidders: tuple[int, ...]
    """Those who have not passed, the next to speak first."""
    leader: int = 0
    bid: int = 0


class State(Frozen, frozen=True):
    nations: tuple[Nation, ...]
    living: tuple[int, ...]
    to_play: tuple[int, ...]
    """Who has yet to finish a turn this round, the nation in play first."""
    records: tuple[Record, ...]
    history: History = History()
    round: int = 1
    step: str = GROWTH
    backwards: bool = False
    crisis: int = 0
    """Rounds of Economic Crisis left, this one included."""

    attacks: int = 0
    """Made in this turn."""
    struck: bool = False
    """Whether anybody has struck in this round."""
    exchange: Exchange | None = None

    offers: tuple[Offer, ...] = ()
    """Awaiting an answer. The last is answered first."""
    offered: tuple[int, ...] = ()
    """Who has made an offer in this round."""

    card: str = ""
    """This round's event, once drawn."""
    discards: tuple[str, ...] = ()
    winters: int = 0
    ballots: tuple[str, ...] = ()
    """During a vote, one for each seat: empty until cast."""
    auction: Auction | None = None


def gaining(
    state: State,
    seat: int,
    population: int = 0,
    factories: int = 0,
    nuclears: int = 0,
    gold: int = 0,
) -> tuple[Nation, ...]:
    """The nations, after `seat` gains these amounts. Its dearest Nuclears are the last to go."""
    old = state.nations[seat - 1]
    new = Nation(
        old.population + population,
        old.factories + factories,
        old.nuclears + nuclears,
        old.gold + gold,
        old.paid[: old.nuclears + nuclears],
    )
    return put(state.nations, seat - 1, new)


def losing(state: State, seat: int, card: str, count: int) -> tuple[Nation, ...]:
    if card == POPULATION:
        return gaining(state, seat, population=-count)
    if card == FACTORY:
        return gaining(state, seat, factories=-count)
    return gaining(state, seat, nuclears=-count)


def counting(records: tuple[Record, ...], seat: int, deed: str) -> tuple[Record, ...]:
    """The records, with one more of `deed` for `seat`."""
    record = records[seat - 1]
    return put(records, seat - 1, replace(record, **{deed: getattr(record, deed) + 1}))


def noting_arms(state: State, seat: int) -> State:
    """Note the round if `seat` holds a Nuclear for the first time."""
    record = state.records[seat - 1]
    if record.armed_round or not state.nations[seat - 1].nuclears:
        return state
    armed = replace(record, armed_round=state.round)
    return replace(state, records=put(state.records, seat - 1, armed))


def without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(other for other in seats if other != seat)


def power(rules: MadRules, nation: Nation) -> int:
    return nation.nuclears * rules.nuclear_power


def refund(rules: MadRules, nation: Nation) -> int:
    """What a treaty pays: the price paid for each Nuclear, or the usual one if none was paid."""
    return sum(nation.paid) + (nation.nuclears - len(nation.paid)) * rules.nuclear_price


def spare_staff(rules: MadRules, nation: Nation) -> int:
    """How many more buildings could be staffed: negative if some are not."""
    return nation.population * rules.staffing - nation.factories - nation.nuclears


def net_income(rules: MadRules, nation: Nation) -> int:
    return nation.factories * rules.factory_income - nation.nuclears * rules.nuclear_upkeep


def prices(rules: MadRules, state: State) -> tuple[int, int]:
    """Of a Factory and of a Nuclear, in this round."""
    factor = rules.crisis_price_factor if state.crisis else 1
    return rules.factory_price * factor, rules.nuclear_price * factor
