"""What happens at a free table. A card is `?` to whoever may not know it."""

from takeback.core.contract.codec import kind_of
from takeback.core.contract.prompts import About, Event


class Act(Event, frozen=True):
    seat: int

    def about(self) -> About:
        return About(kind_of(self), (self.card,) if isinstance(self, OnCard) else ())


class OnCard(Act, frozen=True):
    card: str
    number: int
    """It tells the copies on the table apart."""


class Move(OnCard, frozen=True):
    target: str
    face_down: bool = False
    under: bool = False
    """It goes to the bottom of a deck."""


class Play(Move, frozen=True):
    pass


class Discard(Move, frozen=True):
    pass


class Take(Move, frozen=True):
    pass


class Pass(Move, frozen=True):
    pass


class Put(Move, frozen=True):
    pass


class Flip(OnCard, frozen=True):
    pass


class Turn(OnCard, frozen=True):
    pass


class Peek(OnCard, frozen=True):
    pass


class Mark(OnCard, frozen=True):
    by: int


class Draw(Act, frozen=True):
    source: str


class Deal(Act, frozen=True):
    source: str
    target: str
    """Empty for every hand."""
    count: int = 1
    face_down: bool = False


class Shuffle(Act, frozen=True):
    deck: str
    with_discards: bool = False


class Look(Act, frozen=True):
    place: str
    count: int
    """From the top of a deck. A hand is seen whole."""


class Search(Act, frozen=True):
    deck: str


class Find(Act, frozen=True):
    card: str
    """Empty if the search ends with nothing."""


class Count(Act, frozen=True):
    whose: int
    name: str
    by: int


class Roll(Act, frozen=True):
    dice: str


class GiveWay(Act, frozen=True):
    """At one keyboard, this is how somebody acts out of turn."""

    to: int


class EndTurn(Act, frozen=True):
    to: int


class Finish(Act, frozen=True):
    winners: tuple[int, ...]
    scores: tuple[int, ...]


class Restock(Act, frozen=True):
    changes: tuple[tuple[str, str, int], ...]
    """A card, its deck, and how many more copies there are."""


class Drawn(Act, frozen=True):
    card: str
    source: str
    target: str


class Shown(Act, frozen=True):
    """To that seat alone, or with 0 to all."""

    cards: tuple[str, ...]


class Rolled(Act, frozen=True):
    face: int
