"""The first half of a turn: the pawn steps, and scores what it crosses or reaches."""

from functools import cache

from takeback.core import Choose, Event, Happen, replace

from .board import board_sized, edge_between
from .events import Arrive, Cross, Step
from .options import WeatherRules
from .routes import distances
from .state import NOWHERE, State

CLOSED = "the border is closed to a pawn, but for its own goal"


def ask(rules: WeatherRules, state: State) -> Choose | Happen:
    player = state.players[state.seat - 1]
    return _steps(rules.board_size, rules.goal_spots, state.seat, player.pawn, player.goal)


@cache
def _steps(size: int, spots: int, seat: int, pawn: int, goal: int) -> Choose | Happen:
    board = board_sized(size, spots)
    squares = sorted(board.steps(pawn, goal), key=distances(board, goal).__getitem__)
    if len(squares) == 1:
        return Happen(Step(seat, squares[0]))
    barred = tuple((Step(seat, s), CLOSED) for s in board.neighbours[pawn] if s not in squares)
    return Choose(seat, tuple(Step(seat, s) for s in squares), "Move the pawn", barred)


def step(rules: WeatherRules, state: State, event: Step) -> State:
    seat, (first, second) = event.seat, state.players
    player = first if seat == 1 else second
    due: Event | None = None
    if event.square == player.goal:
        due = Arrive(seat, rules.goal_points)
    elif state.weather and (marker := state.weather_on(edge_between(player.pawn, event.square))):
        due = Cross(seat, marker.kind, marker.edge, marker.maker, rules.points_for(marker.kind))
    player = replace(player, pawn=event.square)
    players = (player, second) if seat == 1 else (first, player)
    return replace(state, players=players, due=due, stage="move" if due else "action")


def cross(rules: WeatherRules, state: State, event: Cross) -> State:
    return replace(
        state,
        players=state.scored(event.seat, event.points),
        weather=state.cleared(event.edge),
        record=(*state.record, event),
        due=None,
        stage="action",
    )


def arrive(rules: WeatherRules, state: State, event: Arrive) -> State:
    player = replace(state.player, score=state.player.score + event.points, goal=NOWHERE)
    return replace(
        state,
        players=state.with_player(event.seat, player),
        record=(*state.record, event),
        due=None,
        stage="new goal",
    )
