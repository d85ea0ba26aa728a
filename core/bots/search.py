"""The bot `search`: information-set Monte Carlo tree search, on the contract alone.

Each iteration imagines a whole state that fits the seat's view and invents its own dice, so it
can know neither a secret nor the coming luck. The first move is chosen by sequential halving,
with every candidate tried in the same imagined worlds: luck then cancels out of the comparison,
which is what lets a small budget improve on a good playout bot. Below the first move it is UCB
with availability counts (Cowling, Powley and Whitehouse, 2012).
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, stdev
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import Chance, Choose, Event, Over
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Progress
from takeback.core.engine.stepping import MAX_EVENTS, forced_event

EXPLORATION = 0.9
TRUSTED_VISITS = 30
"""Until a node has this many visits for each of its moves, a game's own bot decides in it."""


class _Node:
    __slots__ = ("available", "children", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[Event, _Node] = {}
        self.visits = 0
        self.available = 0
        self.total = 0.0


class Search:
    def __init__(
        self,
        game: Game,
        players: int,
        iterations: int,
        playouts: Bot,
        stopped: Callable[[], bool],
    ) -> None:
        self.game = game
        self.players = players
        self.iterations = iterations
        self.playouts = playouts
        self.stopped = stopped

    def __call__(self, rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        habit = self.playouts(rules, view, choice, rng)
        others = sorted((m for m in choice.moves if m != habit), key=lambda _: rng.random())
        moves = [habit, *others][: max(2, self.iterations // 4)]
        if len(moves) == 1:
            return habit
        tree = _Tree(self, rules, view, choice.seat or 1)
        payoffs: dict[Event, list[float]] = {move: [] for move in moves}
        left = self.iterations
        for halvings in range(math.ceil(math.log2(len(moves))), 0, -1):
            worlds = max(1, left // halvings // len(moves))
            left -= worlds * len(moves)
            for _ in range(worlds):
                if self.stopped():
                    return moves[0]
                world = int(rng.random() * 2**53)
                for move in moves:
                    payoffs[move].append(tree.try_move(move, world))
            moves.sort(key=lambda move: -fmean(payoffs[move]))
            if tree.guided and habit in moves and not _beats(payoffs[moves[0]], payoffs[habit]):
                moves.sort(key=lambda move: move != habit)
            del moves[(len(moves) + 1) // 2 :]
        return moves[0]


def _beats(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """By more than a standard error: a game's own bot is not to be overruled by noise."""
    gaps = [a - b for a, b in zip(ours, theirs, strict=True)]
    return len(gaps) > 1 and fmean(gaps) > stdev(gaps) / math.sqrt(len(gaps))


class _Tree:
    """What one decision's iterations have learned."""

    def __init__(self, search: Search, rules: Any, view: Any, seat: int) -> None:
        game = self.game = search.game
        self.search, self.rules, self.view, self.seat = search, rules, view, seat
        self.root = _Node()
        self.low, self.high = math.inf, -math.inf
        self.guided = search.playouts in game.bots.values()
        self.last_round = game.max_rounds
        if game.round_of:
            ahead = game.search_rounds if game.standings else None
            self.last_round = game.round_of(rules, view) + (ahead or game.max_rounds)

    def try_move(self, move: Event, world: int) -> float:
        """One iteration that starts with `move`; returns what its end is worth to the seat."""
        game, rules, rng = self.game, self.rules, Random(world)
        state = game.imagine(rules, self.view, self.seat, rng)
        node = self.root.children.setdefault(move, _Node())
        path = [(node, self.seat)]
        state = game.reduce(rules, state, move)
        rolls_used: dict[str, int] = {}
        charged = False
        for _ in range(MAX_EVENTS):
            prompt = game.prompt(rules, state)
            if isinstance(prompt, Over) or not node.visits:
                break
            event = forced_event(prompt, world, rolls_used, not charged)
            if isinstance(prompt, Choose):
                charged = event is not None
            if event is None:
                assert isinstance(prompt, Choose)
                event = self._select(node, prompt, state, rng)
                node = node.children.setdefault(event, _Node())
                path.append((node, prompt.seat or 1))
            elif isinstance(prompt, Chance):
                rolls_used[prompt.stream] = rolls_used.get(prompt.stream, 0) + 1
                node = node.children.setdefault(game.seen(rules, state, event, self.seat), _Node())
                path.append((node, self.seat))
            state = game.reduce(rules, state, event)

        players = self.search.players
        playout = Playout(game, rules, players, state)
        over = playout.run(
            [self.search.playouts] * players,
            world,
            rng,
            self.last_round,
            Progress(charged=charged),
            rolls_used,
        )
        payoffs = self._payoffs(over, playout.state)
        self.low, self.high = min(self.low, *payoffs), max(self.high, *payoffs)
        for node, seat in path:
            node.visits += 1
            node.total += payoffs[seat - 1]
        return payoffs[self.seat - 1]

    def _select(self, node: _Node, choice: Choose, state: Any, rng: Random) -> Event:
        if not choice.moves or (self.guided and node.visits < TRUSTED_VISITS * len(choice.moves)):
            view = self.game.view(self.rules, state, choice.seat or 1)
            return self.search.playouts(self.rules, view, choice, rng)
        untried = [move for move in choice.moves if move not in node.children]
        if untried:
            return untried[int(rng.random() * len(untried))]
        spread = EXPLORATION * (self.high - self.low)

        def promise(move: Event) -> float:
            child = node.children[move]
            child.available += 1
            doubt = math.sqrt(math.log(child.available + 1) / child.visits)
            return child.total / child.visits + spread * doubt

        return max(choice.moves, key=promise)

    def _payoffs(self, over: Over | None, state: Any) -> Sequence[float]:
        game, players = self.game, self.search.players
        if over is None:
            if game.standings is None:
                return [0.0 if game.score_unit else 1 / (players + 1)] * players
            standings = game.standings(self.rules, state)
            return standings if game.score_unit else _shares(standings)
        if over.scores and game.score_unit:
            return over.scores
        if not over.winners and players == 2:  # A draw. With more seats, nobody's win is a loss.
            return [0.5, 0.5]
        return [float(seat in over.winners) for seat in range(1, players + 1)]


def _shares(standings: Sequence[float]) -> list[float]:
    """Standings as rough chances to win: between 0 and 1, and higher with a larger lead."""
    mean = fmean(standings)
    scale = 1 + fmean(map(abs, standings))
    return [0.5 + 0.45 * math.tanh((standing - mean) / scale) for standing in standings]
