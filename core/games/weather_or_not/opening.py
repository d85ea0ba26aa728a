"""Setting up: a spot and a goal for each pawn, then any starting masses and lakes."""

from takeback.core import Chance, draw, replace, roll

from .board import board_of, name_of, square_named
from .events import Goal, Scatter, Start, StartLake
from .options import WeatherRules
from .state import COLD, SEATS, WARM, Mass, State


def ask(rules: WeatherRules, state: State) -> Chance:
    for seat, player in zip(SEATS, state.players, strict=True):
        if not player.pawn:
            return _ask_start(rules, seat)
        if not player.goal:
            return ask_goal(rules, state, seat)
    if len(state.masses) < 2 * rules.start_masses:
        return _ask_mass(rules, state)
    return _ask_lake(rules, state)


def _ask_start(rules: WeatherRules, seat: int) -> Chance:
    board = board_of(rules)
    spots = board.west if seat == 1 else board.east
    return roll(
        f"start {seat}",
        lambda face: Start(seat, spots[face - 1]),
        sides=len(spots),
        question="Which spot does the pawn start on?",
        seat=seat,
    )


def ask_goal(rules: WeatherRules, state: State, seat: int) -> Chance:
    board, pawn = board_of(rules), state.players[seat - 1].pawn
    stream, question = f"goal {seat}", "Where is the next goal?"
    if board.goals_anywhere:
        others = [name_of(square) for square in board.border if square != pawn]
        return draw(stream, lambda name: Goal(seat, square_named(name)), others, question, seat)
    spots = board.east if pawn in board.west else board.west
    return roll(stream, lambda face: Goal(seat, spots[face - 1]), len(spots), 1, question, seat)


def _ask_mass(rules: WeatherRules, state: State) -> Chance:
    each, turn = divmod(len(state.masses), 2)
    seat, kind = SEATS[turn], WARM if each % 2 else COLD
    return draw(
        "start masses",
        lambda name: Scatter(seat, kind, square_named(name)),
        [name_of(square) for square in board_of(rules).inner if not state.mass_on(square)],
        f"Where does a {kind} mass start?",
        seat,
    )


def _ask_lake(rules: WeatherRules, state: State) -> Chance:
    return draw(
        "start lakes",
        lambda name: StartLake(square_named(name)),
        [name_of(square) for square in board_of(rules).inner if square not in state.lakes],
        "Where does a lake start?",
    )


def start(rules: WeatherRules, state: State, event: Start) -> State:
    player = replace(state.players[event.seat - 1], pawn=event.square)
    return replace(state, players=state.with_player(event.seat, player))


def set_goal(rules: WeatherRules, state: State, event: Goal) -> State:
    player = replace(state.players[event.seat - 1], goal=event.square)
    state = replace(state, players=state.with_player(event.seat, player))
    return _begin_if_ready(rules, state) if state.round == 0 else replace(state, stage="action")


def scatter(rules: WeatherRules, state: State, event: Scatter) -> State:
    mass = Mass(event.square, event.mass, event.seat)
    return _begin_if_ready(rules, replace(state, masses=(*state.masses, mass)))


def start_lake(rules: WeatherRules, state: State, event: StartLake) -> State:
    return _begin_if_ready(rules, replace(state, lakes=(*state.lakes, event.square)))


def _begin_if_ready(rules: WeatherRules, state: State) -> State:
    laid_out = len(state.masses) == 2 * rules.start_masses and len(state.lakes) == rules.start_lakes
    if state.players[1].goal and laid_out:
        return replace(state, round=1, stage="move")
    return state
