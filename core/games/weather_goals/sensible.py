"""The `sensible` bot. It rates a move in points for a turn, very roughly."""

import math
from collections import Counter
from functools import lru_cache
from random import Random
from typing import Any

from takeback.core import kit

from .board import COLD, MASSES, RAIN, SUN, THUNDERSTORM, WARM, Board, Layout, board_of, edge_of
from .goals import Goal
from .plans import Step, work_by_step
from .table import Forecaster, WeatherGoals

TAKING, PASSING, PLACING = 0.01, 0.02, 0.03
"""What a move is worth when it helps no goal. Their order makes an idle bot fill the board."""
EVEN_WORK = 8
"""A goal that takes this much work is thought as likely to be met as missed."""
TRIAL_BOARDS = 20


class WithBots(WeatherGoals):
    @kit.bot
    def sensible(self, me: Forecaster, move: Any) -> float:
        """Works on its own goals, draws more when that looks like a gain, and else fills the board."""
        board = board_of(self, self)
        if move.kind == "pass":
            return PASSING
        if move.kind == "draw_goals":
            return self._rate_drawing(me, board)
        if move.kind == "keep":
            return self._rate_keeping(move.goal, board)
        if move.kind == "clear":
            return self._rate_clearing(me, board, move)
        worth = _worth_by_step(board, self._chance(), tuple(map(_Same, me.goals)))
        if move.kind == "place":
            spoiled = {WARM: COLD, COLD: WARM}.get(self.holding, "")
            return worth.get((self.holding, move.at), 0) - worth.get((spoiled, move.at), 0) / 4
        best = max(
            (worth.get((move.thing, at), 0) for at in board.places_for(move.thing)), default=0
        )
        if move.thing not in MASSES:
            return best if best and (move.kind == "pick" or not me.holds(move.thing)) else -1
        # Masses are saved up to be placed together, unless the board is about to fill.
        is_ready = (
            self.masses_placed
            or me.warm + me.cold >= self.masses_per_turn
            or board.masses.count("") <= len(self.players)
        )
        if move.kind == "pick":
            return best + PLACING if is_ready else 0
        return -1 if is_ready and me.holds(move.thing) else best + TAKING

    def _chance(self) -> float:
        return self.rain_percent / 100

    def _hope(self, goal: Goal, chance: float) -> float:
        return goal.points * (chance - self.unmet_penalty * (1 - chance))

    def _rate_keeping(self, goal: Goal, board: Board) -> float:
        if _is_shown(_Same(goal), board):
            return self._hope(goal, 1)
        if work := work_by_step(board, goal, self._chance()).values():
            by_work = EVEN_WORK / (EVEN_WORK + min(work))
            return self._hope(goal, self._chance_to_meet(goal, board, by_work))
        return self._hope(goal, 0)

    def _chance_to_meet(self, goal: Goal, board: Board, by_work: float) -> float:
        """A goal may also come about by itself, as the rest of the board fills."""
        if _is_shown(_Same(goal), board):
            return 1
        return 1 - (1 - by_work) * _risk(_Same(goal), board, self._chance())

    def _rate_drawing(self, me: Forecaster, board: Board) -> float:
        """The mean hope of the best card drawn, from those whose place the bot does not know."""
        known = Counter([*me.goals, *(goal for player in self.players for goal in player.met)])
        by_work = board.masses.count("") / len(board.masses) / (1 + len(me.goals))
        hopes = sorted(
            self._hope(goal, self._chance_to_meet(goal, board, by_work))
            for goal in (Counter(self.cards) - known).elements()
        )
        drawn = min(self.goals_drawn, len(self.deck))
        total = sum(hope * math.comb(worse, drawn - 1) for worse, hope in enumerate(hopes))
        # The deck runs out, so a card that it draws is also one that a rival does not get.
        return total / math.comb(len(hopes), drawn) * (1 + 1 / (len(self.players) - 1))

    def _rate_clearing(self, me: Forecaster, board: Board, move: Any) -> float:
        after = board._replace(weather=board.with_weather({edge_of(self.peak, move.towards): SUN}))
        return sum(self._rate_keeping(goal, after) for goal in me.goals)


class _Same:
    """A card as a key. Cards are equal by name, but a house rule may have changed their cells."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def __hash__(self) -> int:
        return id(self.goal)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.goal is self.goal


@lru_cache(maxsize=256)
def _is_shown(card: _Same, board: Board) -> bool:
    return card.goal.is_shown(board)


def _risk(card: _Same, board: Board, rain_chance: float) -> float:
    """The chance that a goal which is not shown yet will be missed, if nobody works on it."""
    still_empty = board.masses.count("") / len(board.masses)
    return math.pow(_share_missed(card, board.layout, rain_chance), still_empty)


@lru_cache(maxsize=256)
def _share_missed(card: _Same, layout: Layout, rain_chance: float) -> float:
    """Of some boards that were filled at random, the share that do not show the goal."""
    missed, rng = 1, Random(0)  # Nothing is taken to be certain.
    for _ in range(TRIAL_BOARDS):
        masses = {square: MASSES[rng.random() < 0.5] for square in layout.squares}
        weather = (
            SUN if masses[a] == masses[b] else RAIN if rng.random() < rain_chance else THUNDERSTORM
            for a, b in layout.edges
        )
        full = Board(layout, tuple(masses.values()), ("",) * len(masses), tuple(weather))
        missed += not card.goal.is_shown(full)
    return missed / (1 + TRIAL_BOARDS)


@lru_cache(maxsize=16)
def _worth_by_step(board: Board, rain_chance: float, cards: tuple[_Same, ...]) -> dict[Step, float]:
    """Each step's share of the points that are at risk on the goals that it helps."""
    worth: dict[Step, float] = {}
    for card in cards:
        at_risk = 2 * card.goal.points * _risk(card, board, rain_chance)
        for step, work in work_by_step(board, card.goal, rain_chance).items():
            worth[step] = worth.get(step, 0) + at_risk / work
    return worth
