"""Everything that can happen. A tile is its row and column, from 1 at the top left."""

from takeback.core import Event

from .board import Tile

# Set-up


class ZombiePlaced(Event, frozen=True, tag="zombie-placed"):
    tile: Tile


class ContestRolled(Event, frozen=True, tag="contest-rolled"):
    """A roll for the turn order, or for who takes a Fungus Spore."""

    seat: int
    total: int


class OrderSet(Event, frozen=True, tag="order-set"):
    seats: tuple[int, ...]


# A turn


class TurnBegan(Event, frozen=True, tag="turn-began"):
    seat: int


class TurnLost(Event, frozen=True, tag="turn-lost"):
    seat: int


class DrewScrap(Event, frozen=True, tag="drew-scrap"):
    seat: int
    card: str


class Reshuffled(Event, frozen=True, tag="reshuffled"):
    deck: str


class Roll(Event, frozen=True, tag="roll"):
    """Play no more cards, and pick up the dice."""

    seat: int


class MoveRolled(Event, frozen=True, tag="move-rolled"):
    seat: int
    total: int


class ClockDropped(Event, frozen=True, tag="clock-dropped"):
    seat: int
    clock: int


class RoundEnded(Event, frozen=True, tag="round-ended"):
    round: int


# Moving


class Route(Event, frozen=True):
    """Setting off for `tile`. The walk pauses wherever a card is to be drawn or found."""

    seat: int
    tile: Tile
    path: tuple[Tile, ...]


class Go(Route, frozen=True, tag="go"):
    """Go as far as the move leads; with no path, stay and loot nothing."""


class Loot(Route, frozen=True, tag="loot"):
    """Stop at a building for its top card."""


class Carry(Route, frozen=True, tag="carry"):
    """Walk to the tile where a card is to be left."""


class Leave(Event, frozen=True, tag="leave"):
    """Decide to leave a card on the way. `carry` says where, and `put-down` which."""

    seat: int


class PutDown(Event, frozen=True, tag="put-down"):
    seat: int
    card: str


class Take(Event, frozen=True, tag="take"):
    seat: int
    card: str


class Ignore(Event, frozen=True, tag="ignore"):
    """Let the cards on this tile lie."""

    declines = True
    seat: int


class DrewAction(Event, frozen=True, tag="drew-action"):
    seat: int
    card: str


class Arrived(Event, frozen=True, tag="arrived"):
    """A survivor is in the Safe Zone, and has won."""

    seat: int


# Cards in hand


class Play(Event, frozen=True, tag="play"):
    seat: int
    card: str


class Discard(Event, frozen=True, tag="discard"):
    seat: int
    card: str


class Shoot(Event, frozen=True, tag="shoot"):
    seat: int
    tile: Tile


class Raze(Event, frozen=True, tag="raze"):
    """An RPG turns an Infection tile into street."""

    seat: int
    tile: Tile


# Fights and infection


class FightRolled(Event, frozen=True, tag="fight-rolled"):
    seat: int
    total: int


class FightWon(Event, frozen=True, tag="fight-won"):
    seat: int
    zombies: int


class Crushed(Event, frozen=True, tag="crushed"):
    """A Tank kills the zombies on a tile."""

    seat: int
    tile: Tile
    zombies: int


class Accept(Event, frozen=True, tag="accept"):
    """Play no more cards against a lost fight, a bite or the clock's last drop."""

    declines = True
    seat: int


class Pounce(Event, frozen=True, tag="pounce"):
    """A zombie player goes for a survivor on their tile."""

    seat: int
    victim: int


class Bitten(Event, frozen=True, tag="bitten"):
    """A bite `by` "zombies", a "player" or a "Lurker", which takes `cost` off the clock."""

    seat: int
    by: str
    cost: int


class Spared(Event, frozen=True, tag="spared"):
    """An Anti-Virus or a Tank stops a bite."""

    seat: int
    card: str


class Turned(Event, frozen=True, tag="turned"):
    """A survivor's clock is at 0: they have lost, and play on as a zombie."""

    seat: int


# Zombie cards


class DrewZombie(Event, frozen=True, tag="drew-zombie"):
    """Seat 0 is the card that ends a round."""

    seat: int
    card: str


class PlaceVirus(Event, frozen=True, tag="place-virus"):
    seat: int
    tile: Tile


class VirusFaded(Event, frozen=True, tag="virus-faded"):
    """The Virus on all zombies has had its rounds."""


class PlaceHorde(Event, frozen=True, tag="place-horde"):
    seat: int
    tile: Tile


class HordeAimed(Event, frozen=True, tag="horde-aimed"):
    """Chance picks a building for the Horde at a round's end."""

    tile: Tile


class Summoned(Event, frozen=True, tag="summoned"):
    tile: Tile
    trapped: bool


class Overflowed(Event, frozen=True, tag="overflowed"):
    """A summoned zombie finds its tile full, and tries `tile`; with none, it does not come."""

    tile: Tile | None


class Contaminate(Event, frozen=True, tag="contaminate"):
    seat: int
    tile: Tile


class Spored(Event, frozen=True, tag="spored"):
    seat: int


class Veered(Event, frozen=True, tag="veered"):
    """Chance settles which of two equally short ways the zombies on `tile` march."""

    tile: Tile
    direction: str


class Marched(Event, frozen=True, tag="marched"):
    """One step of a march: where each piece now is, and which (from 0) walked into traps."""

    tiles: tuple[Tile, ...]
    trapped: tuple[int, ...]
