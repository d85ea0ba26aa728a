"""Playing many games side by side, so that one call of a network can decide for all of them.

Each game runs in a greenlet until its bot calls `together`. Games whose bots never do are simply
played one after the other.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")
Q = TypeVar("Q")
A = TypeVar("A")

WIDTH = 32


class _Lane(greenlet):  # type: ignore[misc]
    number: int


def together(answer_all: Callable[[Sequence[Q]], Sequence[A]], question: Q) -> A:
    """The answer to one question, worked out along with those of the other games."""
    lane = getcurrent()
    if type(lane) is _Lane:
        return lane.parent.switch((answer_all, question))  # type: ignore[no-any-return]
    return answer_all([question])[0]


def in_step(play: Callable[[Q], T], games: Iterable[Q], open_ended: bool = False) -> Iterator[T]:
    """Like `map`. If the games come until some time is up, say that they are `open_ended`: then
    few are under way until many have been played, so that finishing them takes little longer."""
    upcoming, done, told = enumerate(games), dict[int, T](), 0
    waiting: dict[Any, list[tuple[_Lane, Any]]] = {}
    lanes: set[_Lane] = set()

    def advance(lane: _Lane, given: Any) -> None:
        result = lane.switch(given)
        if lane.dead:
            done[lane.number] = result
            lanes.remove(lane)
        else:
            waiting.setdefault(result[0], []).append((lane, result[1]))

    try:
        while True:
            width = min(WIDTH, 1 + (told + len(done)) // 3) if open_ended else WIDTH
            if len(lanes) < width and (game := next(upcoming, None)):
                lanes.add(lane := _Lane(play))
                lane.number = game[0]
                advance(lane, game[1])
            elif waiting:
                answer_all = max(waiting, key=lambda each: len(waiting[each]))
                asked = waiting.pop(answer_all)
                answers = answer_all([question for _, question in asked])
                for (lane, _), answer in zip(asked, answers, strict=True):
                    advance(lane, answer)
            else:
                return
            while told in done:
                yield done.pop(told)
                told += 1
    finally:
        for lane in lanes:
            if lane:
                lane.throw()
