"""Everything that can happen, in the order of a round."""

from takeback.core import Event


class Grow(Event, frozen=True, tag="grow"):
    """A turn begins. In a crisis the growth may be 0."""

    seat: int
    population: int


class GiveUp(Event, frozen=True, tag="give-up"):
    """A building is lost for want of staff or of gold."""

    seat: int
    card: str


class Collect(Event, frozen=True, tag="collect"):
    seat: int
    gold: int


class PayUpkeep(Event, frozen=True, tag="pay-upkeep"):
    seat: int
    gold: int


class HoldFire(Event, frozen=True, tag="hold-fire"):
    """A nation does not attack."""

    declines = True
    seat: int


class Strike(Event, frozen=True, tag="strike"):
    seat: int
    target: int
    power: int


class Lose(Event, frozen=True, tag="lose"):
    """Cards destroyed by a hit: drawn one by one, or together where luck has no say."""

    seat: int
    card: str
    count: int = 1


class StrikeBack(Event, frozen=True, tag="strike-back"):
    seat: int
    target: int
    power: int


class StandDown(Event, frozen=True, tag="stand-down"):
    """A nation that was hit does not strike back."""

    declines = True
    seat: int


class BuyFactory(Event, frozen=True, tag="buy-factory"):
    seat: int
    gold: int


class BuyNuclear(Event, frozen=True, tag="buy-nuclear"):
    seat: int
    gold: int


class EndTurn(Event, frozen=True, tag="end-turn"):
    declines = True
    seat: int


class Offer(Event, frozen=True, tag="offer"):
    """`seat` proposes a trade to `partner`."""

    seat: int
    partner: int
    give_gold: int = 0
    give_population: int = 0
    give_factories: int = 0
    give_nuclears: int = 0
    ask_gold: int = 0
    ask_population: int = 0
    ask_factories: int = 0
    ask_nuclears: int = 0


class Accept(Event, frozen=True, tag="accept"):
    """`seat` takes the latest offer, which `partner` made."""

    seat: int
    partner: int


class Refuse(Event, frozen=True, tag="refuse"):
    """`seat` turns down the latest offer, which `partner` made."""

    declines = True
    seat: int
    partner: int


class Lapse(Event, frozen=True, tag="lapse"):
    """The offer of `seat` to `partner` can no longer be honoured."""

    seat: int
    partner: int


class Eliminated(Event, frozen=True, tag="eliminated"):
    seat: int


class Reshuffle(Event, frozen=True, tag="reshuffle"):
    """The discards become the event deck."""


class DrawEvent(Event, frozen=True, tag="draw-event"):
    card: str


class WinterFalls(Event, frozen=True, tag="winter-falls"):
    """A Nuclear Winter stays on the table, where there are now `winters`."""

    winters: int


class Vote(Event, frozen=True, tag="vote"):
    """`ballot` is `for` or `against`. The other nations see `hidden`."""

    seat: int
    ballot: str


class CountVotes(Event, frozen=True, tag="count-votes"):
    in_favour: tuple[int, ...]
    against: tuple[int, ...]
    passed: bool


class Disarm(Event, frozen=True, tag="disarm"):
    """Under a treaty, a nation gives up its `nuclears` for `gold`."""

    seat: int
    nuclears: int
    gold: int


class Bid(Event, frozen=True, tag="bid"):
    seat: int
    gold: int


class Pass(Event, frozen=True, tag="pass"):
    """A nation leaves the auction for good."""

    declines = True
    seat: int


class WinAuction(Event, frozen=True, tag="win-auction"):
    seat: int
    population: int
    gold: int


class NoSale(Event, frozen=True, tag="no-sale"):
    """An auction ends without a bid."""


class EndRound(Event, frozen=True, tag="end-round"):
    pass
