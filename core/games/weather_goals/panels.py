"""The screen: the board, the players, one's own goals and a key to the signs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from takeback.core import Line, Names, Panel, Span, Table, Text, plural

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
    return Table(f"Players ({plural(_size(view.deck), 'goal')} in the deck)", columns, rows)


def _goals(rules: Any, goals: Sequence[str]) -> list[Line]:
    cards = [rules.cards[goal] for goal in goals]
    if len(cards) > ROOM_FOR_GOALS:
        return _gathered(cards)
    lines: list[Line] = [(card.needs(), Span(f" ({card.points} pts)", "strong")) for card in cards]
    return lines or [Span("none", "dim")]


def _gathered(cards: Sequence[Goal]) -> list[Line]:
    """Goals of one pattern share a line, such as "rain in NW+SE, SW+NE (4 each)"."""
    patterns: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for card in cards:
        start, rest = _in_brief(card)
        patterns[start].append((card.points, rest))
    return [[start, *_listed(sorted(goals))] for start, goals in sorted(patterns.items())]


def _listed(goals: Sequence[tuple[int, str]]) -> list[str | Span]:
    if len(goals) > 1 and len({points for points, _ in goals}) == 1:
        return [", ".join(text for _, text in goals), Span(f" ({goals[0][0]} each)", "strong")]
    parts: list[str | Span] = [
        part for points, text in goals for part in (", ", text, Span(f" ({points})", "strong"))
    ]
    return parts[1:]


def _in_brief(card: Goal) -> tuple[str, str]:
    """The words that it shares with its pattern, and its own."""
    regions, sides = card.regions(), Counter(card.sides())
    if bool(regions) + bool(sides) + bool(card.mass) != 1:
        return "", card.needs()
    if regions:
        return f"{card.weather} in ", "+".join(regions)
    if sides:
        counts = (f"{count} " * (count > 1) + weather for weather, count in sides.items())
        return "on one square: ", "+".join(counts)
    return "joined: ", f"{card.joined} {card.mass}"


def _key(words: Iterable[str]) -> Line:
    return [part for word in words for part in (" ", SIGNS[word], f" {word}")][1:]


def _regions(board: Board) -> Table:
    rows: list[list[Line]] = [
        [region, ", ".join(weather for weather in WEATHERS if board.has(weather, region)) or "–"]
        for region in REGIONS
    ]
    return Table("Weather by region", (), rows, extra=True)
