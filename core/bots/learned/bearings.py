"""Where a move's square lies from the pieces in a view, such as "one to the left of their pawn".

What is learned of such a bearing holds all over the board. A square is a pair of numbers or one
number, and nothing else is known of the board's shape.
"""

from typing import Any

from takeback.core.bots.learned.places import FINEST, KNOTS, Place, Side, Tokens, is_square

NEAR = 3
"""Further than this along one direction is just far."""
SAME_BOARD = 0.75
"""Two numbers are taken for squares of one board if the highest values that they reach are so alike."""


class Bearings(dict[int, Tokens]):
    """Of one square in a move: from each landmark of a view to the token for its bearing, if any."""

    def __init__(self, view: Side, moves: Side, field: str, square: Any) -> None:
        self._view, self._moves, self._field, self._square = view, moves, field, square

    def __missing__(self, landmark: int) -> Tokens:
        place, there = self._view.landmarks[landmark]
        offset, found = self._offset(place, there), Tokens()
        if offset is not None:
            found = (self._moves.vocabulary.flag(f"{self._field} is {offset} from {place.name}"),)
        self[landmark] = found
        return found

    def _offset(self, place: Place, there: Any) -> object:
        here, numbers = self._square, self._view.layout.numbers
        if is_square(here) and is_square(there):
            return [_near(here[0] - there[0]), _near(here[1] - there[1])]
        if type(here) is type(there) is int and {self._field, place.path} <= numbers.keys():
            scale = numbers[place.path]
            lower, higher = sorted([scale.high, numbers[self._field].high])
            # Other numbers may share a token, which then does not say where the piece is.
            is_exact = scale.low <= there <= scale.high <= scale.low + FINEST * KNOTS
            return here - there if is_exact and lower > SAME_BOARD * higher else None
        return None


def _near(steps: int) -> int:
    return NEAR if steps > NEAR else -NEAR if steps < -NEAR else steps
