"""The bot `search`: information-set Monte Carlo tree search, on the contract alone.

Each iteration imagines a whole state that fits the seat's view and invents its own dice, so it
can know neither a secret nor the coming luck. The first move is chosen by sequential halving,
with every candidate tried in the same imagined worlds: luck then cancels out of the comparison,
which is what lets a small budget improve on a good playout bot. Below the first move it is UCB,
and a node is what one seat sees, so that no seat's choice can depend on what is hidden from it.
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, stdev
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import TABLE, Choose, Event, Happen, Over, Prompt
from takeback.core.engine.payoffs import Payoffs
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Progress

EXPLORATION = 0.7
TRUSTED_VISITS = 30
"""Until a node has this many visits for each of its moves, a guiding bot decides in it."""
SURE_WORLDS = 8
"""A move that wins at once in so many imagined worlds is taken for a sure win."""


class Search:
    def __init__(
        self,
        game: Game,
        players: int,
        iterations: int,
        playouts: Bot,
        guided: bool,
        stopped: Callable[[], bool],
    ) -> None:
        """`guided` means that the bot for `playouts` knows the game, and is worth following."""
        self.game = game
        self.players = players
        self.iterations = iterations
        self.playouts = playouts
        self.guided = guided
        self.stopped = stopped

    def __call__(self, rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        habit = self.playouts(rules, view, choice, rng)
        moves = [
            habit,
            *sorted((m for m in choice.moves if m != habit), key=lambda _: rng.random()),
        ]
        if len(moves) == 1:
            return habit
        tree = _Tree(self, rules, view, choice)
        if winning := next((move for move in moves if tree.wins_at_once(move)), None):
            return winning
        if self.guided:  # Else every move gets a try, even if that takes more than the iterations.
            del moves[max(2, self.iterations // 4) :]
        payoffs: dict[Event, list[float]] = {move: [] for move in moves}
        left = self.iterations
        for halvings in range(math.ceil(math.log2(len(moves))), 0, -1):
            worlds = max(1, left // halvings // len(moves))
            left -= worlds * len(moves)
            for _ in range(worlds):
                world = int(rng.random() * 2**53)
                for move in moves:
                    if self.stopped():
                        return moves[0]
                    payoffs[move].append(tree.try_move(move, world))
            moves.sort(key=lambda move: -fmean(payoffs[move]))
            if self.guided and habit in moves and not _beats(payoffs[moves[0]], payoffs[habit]):
                moves.sort(key=lambda move: move != habit)
            del moves[(len(moves) + 1) // 2 :]
        return moves[0]


def _beats(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """By more than a standard error: a game's own bot is not to be overruled by noise."""
    gaps = [a - b for a, b in zip(ours, theirs, strict=True)]
    return len(gaps) > 1 and fmean(gaps) > stdev(gaps) / math.sqrt(len(gaps))


class _Node:
    """A decision as its seat sees it. Each move has its visits and their total payoff."""

    __slots__ = ("moves", "visits")

    def __init__(self) -> None:
        self.moves: dict[Event, list[float]] = {}
        self.visits = 0


class _Tree:
    """What one decision's iterations have learned."""

    def __init__(self, search: Search, rules: Any, view: Any, choice: Choose) -> None:
        game = self.game = search.game
        self.search, self.rules, self.view, self.seat = search, rules, view, choice.seat or 1
        self.payoffs = Payoffs(game, rules, search.players)
        self.progress = Progress().after_move(choice.seat)
        self.nodes: dict[object, _Node] = {}
        self.low, self.high = math.inf, -math.inf
        self.last_round = game.max_rounds
        if game.round_of:
            ahead = game.search_rounds if game.standings else None
            self.last_round = game.round_of(rules, view) + (ahead or game.max_rounds)
        # The search keeps trying its favourite move. If that is secret, a rival who learned
        # from these tries would come to know it, so the others then only play as in a playout.
        self.seats: list[Bot] = [self._select] * search.players
        if game.has_secrets and (choice.secret or self._hides(choice.moves)):
            self.seats = [
                self._select if n == self.seat else search.playouts
                for n in range(1, search.players + 1)
            ]
        self._bots: list[Bot] = []
        self._path: list[tuple[_Node, list[float], int]] = []

    def _hides(self, moves: Sequence[Event]) -> bool:
        state = self.game.imagine(self.rules, self.view, self.seat, Random(0))
        return any(self.game.seen(self.rules, state, move, TABLE) != move for move in moves)

    def wins_at_once(self, move: Event) -> bool:
        game, rules = self.game, self.rules
        for world in range(SURE_WORLDS if game.has_secrets else 1):
            state = (
                game.imagine(rules, self.view, self.seat, Random(world))
                if game.has_secrets
                else self.view
            )
            prompt: Prompt = Happen(move)
            for _ in range(50):
                if isinstance(prompt, Happen):
                    prompt = game.prompt(rules, state := game.reduce(rules, state, prompt.event))
            if (
                game.score_unit
                or not isinstance(prompt, Over)
                or self.payoffs.of(prompt, state)[self.seat - 1] < 1
            ):
                return False
        return True

    def try_move(self, move: Event, world: int) -> float:
        """One iteration that starts with `move`; returns what its end is worth to the seat."""
        game, rules, rng = self.game, self.rules, Random(world)
        state = game.reduce(rules, game.imagine(rules, self.view, self.seat, rng), move)
        self._bots, self._path = list(self.seats), []
        playout = Playout(game, rules, self.search.players, state, by_round=False)
        over = playout.run(self._bots, world, rng, self.last_round, self.progress)
        payoffs = self.payoffs.of(over, playout.state)
        self.low, self.high = min(self.low, *payoffs), max(self.high, *payoffs)
        for node, record, seat in self._path:
            node.visits += 1
            record[0] += 1
            record[1] += payoffs[seat - 1]
        return payoffs[self.seat - 1]

    def _select(self, rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        search, moves = self.search, choice.moves
        if len(moves) < 2:
            return search.playouts(rules, view, choice, rng)
        try:
            node = self.nodes.setdefault((choice.seat, view), _Node())
        except TypeError:
            node = self.nodes.setdefault((choice.seat, repr(view)), _Node())
        known = node.moves
        if search.guided and node.visits < TRUSTED_VISITS * len(moves):
            move = search.playouts(rules, view, choice, rng)
        elif untried := [move for move in moves if move not in known or not known[move][0]]:
            move = untried[int(rng.random() * len(untried))]
        else:
            doubt = EXPLORATION * (self.high - self.low) * math.sqrt(math.log(node.visits))
            move = max(
                moves, key=lambda m: known[m][1] / known[m][0] + doubt / math.sqrt(known[m][0])
            )
        record = known.setdefault(move, [0, 0.0])
        if not record[0] or any(record is earlier for _, earlier, _ in self._path):
            # This is new ground, or a circle: the playout bot takes over.
            self._bots[:] = [search.playouts] * search.players
        self._path.append((node, record, choice.seat or 1))
        return move
