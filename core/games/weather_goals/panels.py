"""The screen: the board, the players, one's own goals and a key to the signs."""

from collections import Counter
from typing import Any

from takeback.core import Card, Cards, Line, Names, Panel, Piece, Span, Table, plural

from .board import NOUNS, REGIONS, WEATHERS, Board, board_of
from .drawing import SIGNS, grid
from .measures import points_of


def panels(rules: Any, view: Any, seat: int, names: Names) -> list[Panel]:
    board = board_of(rules, view)
    found: list[Panel] = [grid(board), _players(rules, view, names)]
    for owner, goals in enumerate(view.goals, 1):
        if isinstance(goals, tuple) and (goals or owner == seat):
            held = [
                Card(
                    goal,
                    f"{rules.cards[goal].needs()} ({rules.cards[goal].points} pts)",
                    count=count,
                )
                for goal, count in Counter(goals).items()
            ]
            found.append(Cards(f"{names[owner]}'s secret goals", held, seat=owner))
    met: list[list[Line]] = [
        [_name(names, owner), goal, f"+{rules.cards[goal].points}"]
        for owner, goals in enumerate(view.met, 1)
        for goal in goals
    ]
    found += [Table("Goals met", (), met, extra=True)] * bool(met)
    return [*found, _regions(board)]


def _name(names: Names, seat: int) -> Span:
    return Span(names[seat], f"seat{seat}")


def _size(zone: Any) -> int:
    """A view has only the size of a zone that it cannot look into."""
    return len(zone) if isinstance(zone, tuple) else int(zone.size)


def _players(rules: Any, view: Any, names: Names) -> Table:
    rows: list[list[Line]] = [
        [
            _name(names, at + 1),
            str(points_of(rules, met)),
            str(_size(view.goals[at])),
            *(str(getattr(view, thing)[at] or "·") for thing in NOUNS),
        ]
        for at, met in enumerate(view.met)
    ]
    columns: list[str | Piece] = ["", "scored", "secret", *(SIGNS[thing] for thing in NOUNS)]
    return Table(f"Players ({plural(_size(view.deck), 'goal')} in the deck)", columns, rows)


def _regions(board: Board) -> Table:
    rows: list[list[Line]] = [
        [region, ", ".join(weather for weather in WEATHERS if board.has(weather, region)) or "–"]
        for region in REGIONS
    ]
    return Table("Weather by region", (), rows, extra=True)
