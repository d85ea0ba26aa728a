"""Any bot with a habit: it never makes some moves, it always does, or it is careless.

Moves are named by a kind (`buy`), as one move (`buy Thug`), or by a card that they name.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, lru_cache
from random import Random
from typing import Any

from msgspec.structs import astuple, replace

from takeback.core.contract.codec import kind_of, move_name
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import Choose, Event
from takeback.core.contract.rule_changes import sheet_rows
from takeback.core.engine.playout import Playout
from takeback.core.engine.uniform import uniform
from takeback.core.text.spelling import find, match, normalised

SAMPLE_GAMES = 20


def read_moves(game: Game, typed: str) -> str:
    """What follows `no-` or `always-`, spelled right."""
    if kind := find(typed, game.events):
        return kind
    cards = _cards(game)
    known = [*game.events, *cards, *(f"{kind} {card}" for kind in game.events for card in cards)]
    if not find(typed, known):
        known += _moves_met(game)
    return normalised(match(typed, dict.fromkeys(known), "kind of move or card"))


@cache
def _moves_met(game: Game) -> list[str]:
    rules, players, found = game.preset(), game.default_players, set[str]()
    for seed in range(SAMPLE_GAMES):
        playout = Playout(game, rules, players, None)
        with suppress(Exception):  # The games that follow will tell of any fault.
            playout.state = game.setup(rules, players)
            playout.run([uniform] * players, seed, Random(seed), min(game.max_rounds, 50))
        found.update(
            move_name(m) for p in playout.prompts if isinstance(p, Choose) for m in p.moves
        )
    return sorted(found)


@cache
def _cards(game: Game) -> list[str]:
    values = values_of(game.preset())
    return [
        card
        for name, found in game.options.items()
        if found.is_sheet
        for card in sheet_rows(values, name)
    ]


def careless(bot: Bot, percent: int) -> Bot:
    """`bot`, but so many of its moves are made at random."""

    def play(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        return (uniform if rng.random() * 100 < percent else bot)(rules, view, choice, rng)

    return play if percent else bot


def narrowed(game: Game, bot: Bot, names: Collection[str], always: bool = False) -> Bot:
    """`bot`, never making such a move, or with `always` no other; unless it has nothing else."""
    if not names:
        return bot
    matches = _matching(names, _cards(game))

    def play(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        moves = [move for move in choice.moves if matches(move) == always]
        if not moves:
            return bot(rules, view, choice, rng)
        forms = [form for form in choice.forms if (kind_of(form.event) in names) == always]
        rest = replace(choice, moves=moves, forms=forms)
        move = bot(rules, view, rest, rng)
        return move if matches(move) == always else uniform(rules, view, rest, rng)

    return play


def _matching(names: Collection[str], cards: Collection[str]) -> Callable[[Event], bool]:
    wanted = {*map(normalised, names)}
    barred = {card for card in cards if normalised(card) in wanted}

    @lru_cache(maxsize=1 << 14)
    def matches(move: Event) -> bool:
        named = normalised(kind_of(move)) in wanted or normalised(move_name(move)) in wanted
        return named or any(isinstance(value, str) and value in barred for value in astuple(move))

    return matches
