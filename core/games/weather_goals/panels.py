"""The screen: the board, the players, one's own goals and a key to the signs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from takeback.core import Line, Names, Panel, Span, Table, Text

from .board import NOUNS, REGIONS, WEATHERS, Board, board_of
from .drawing import SIGNS, grid
from .goals import Goal
from .measures import points_of

ROOM_FOR_GOALS = 6
"""With more than these in a hand, like goals share a line."""


def panels(rules: Any, view: Any, seat: int, names: Names) -> list[Panel]:
    board = board_of(rules, view)
    found: list[Panel] = [grid(board), _players(rules, view, names)]
    for owner, goals in enumerate(view.goals, 1):
        if isinstance(goals, tuple) and (goals or owner == seat):
            found.append(Text(f"{names[owner]}'s secret goals", _goals(rules, goals)))
    found.append(Text("Key", [_key(NOUNS), _key(WEATHERS)]))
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
    columns = ["", "scored", "secret", *(SIGNS[thing].text for thing in NOUNS)]
    return Table(f"Players ({_size(view.deck)} goals in the deck)", columns, rows)


def _goals(rules: Any, goals: Sequence[str]) -> list[Line]:
    cards = [rules.cards[goal] for goal in goals]
    wanted = [(card.needs(), card.points) for card in cards]
    if len(cards) > ROOM_FOR_GOALS:
        wanted = _gathered(cards)
    lines: list[Line] = [(needs, Span(f" ({points} pts)", "strong")) for needs, points in wanted]
    return lines or [Span("none", "dim")]


def _gathered(cards: Sequence[Goal]) -> list[tuple[str, int]]:
    """Goals that differ only in their regions share a line, such as "rain in SW+NE, NW+SE"."""
    regions: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    others = []
    for card in cards:
        if card.regions() and not card.sides() and not card.mass:
            regions[card.weather, card.points].append("+".join(card.regions()))
        else:
            others.append((card.needs(), card.points))
    shared = [
        (f"{weather} in {', '.join(at)}", points) for (weather, points), at in regions.items()
    ]
    return shared + others


def _key(words: Iterable[str]) -> Line:
    return [part for word in words for part in (" ", SIGNS[word], f" {word}")][1:]


def _regions(board: Board) -> Table:
    rows: list[list[Line]] = [
        [region, ", ".join(weather for weather in WEATHERS if board.has(weather, region)) or "–"]
        for region in REGIONS
    ]
    return Table("Weather by region", (), rows, extra=True)
