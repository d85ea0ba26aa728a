"""Any bot with a habit: it never makes some moves, it always does, or it is careless.

Moves are named by a kind (`buy`), as one move (`buy Thug`), or by a card that they name.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from random import Random
from typing import Any

from msgspec.structs import replace

from takeback.core.contract.codec import about, kind_of
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import Choose, Event, Form
from takeback.core.contract.rule_changes import sheet_rows
from takeback.core.engine.playout import Playout
from takeback.core.engine.uniform import uniform
from takeback.core.text.spelling import find, match, normalised

SAMPLE_GAMES = 20
_HABIT = re.compile(r":\s*(?:no|always)[-_\s]+", re.IGNORECASE)


def split_bots(game: Game, typed: str, mark: str = ",") -> list[str]:
    """A list's bots or seats, or with `:` the parts of one bot's name. A mark inside the name of a
    card or a move, as in `sensible:no-Smith, John`, parts nothing."""
    names = [
        range(habit.end(), habit.end() + _name_length(game, typed[habit.end() :]))
        for habit in _HABIT.finditer(typed)
    ]
    cuts = [at for at, sign in enumerate(typed) if sign == mark and not any(at in n for n in names)]
    return [typed[start + 1 : end] for start, end in pairwise([-1, *cuts, len(typed)])]


def _name_length(game: Game, text: str) -> int:
    """Of the longest name of moves that `text` starts with, and 0 if it starts with none."""
    ends = [found.start() for found in re.finditer(r"[,:]|\Z", text)]
    for source in (_kinds_and_cards, _moves_met):
        known = source(game)
        if lengths := [end for end in ends if normalised(text[:end]) in known]:
            return max(lengths)
    return 0


def read_moves(game: Game, typed: str) -> str:
    """What follows `no-` or `always-`, spelled right."""
    if kind := find(typed, game.events):
        return kind
    known = _kinds_and_cards(game)
    if normalised(typed) not in known:
        known = known | _moves_met(game)
    return normalised(match(typed, known.values(), "kind of move or card"))


@cache
def _kinds_and_cards(game: Game) -> dict[str, str]:
    """By their normal spelling, the names that are known without playing."""
    cards = _cards(game)
    names = [*game.events, *cards, *(f"{kind} {card}" for kind in game.events for card in cards)]
    return {normalised(name): name for name in names}


@cache
def _moves_met(game: Game) -> dict[str, str]:
    rules, players, found = game.preset(), game.default_players, set[str]()
    for seed in range(SAMPLE_GAMES):
        playout = Playout(game, rules, players, None)
        with suppress(Exception):  # The games that follow will tell of any fault.
            playout.state = game.setup(rules, players)
            playout.run([uniform] * players, seed, Random(seed), min(game.max_rounds, 50))
        found.update(
            name
            for p in playout.prompts
            if isinstance(p, Choose)
            for m in p.moves
            for name in _names_of(m)
        )
    return {normalised(name): name for name in sorted(found)}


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
    wanted = {*map(normalised, names)}
    cards, sign = {card for card in _cards(game) if normalised(card) in wanted}, 1 if always else -1

    @lru_cache(maxsize=1 << 14)
    def liking(move: Event) -> int:
        is_named = not wanted.isdisjoint(map(normalised, _names_of(move)))
        return sign * (is_named or not cards.isdisjoint(about(move).things))

    return restricted(bot, liking, lambda form: sign * (kind_of(form.event) in names))


def restricted(
    bot: Bot, liking: Callable[[Event], int], of_form: Callable[[Form], int] = lambda form: 0
) -> Bot:
    """`bot`, choosing only among the moves that are liked most."""

    def play(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        liked, typed = [*map(liking, choice.moves)], [*map(of_form, choice.forms)]
        most = max(liked, default=0)
        if most < 0 or not (any(liked) or any(typed)):
            return bot(rules, view, choice, rng)
        moves = [move for move, each in zip(choice.moves, liked, strict=True) if each == most]
        forms = [form for form, each in zip(choice.forms, typed, strict=True) if each >= most]
        rest = replace(choice, moves=moves, forms=forms)
        move = bot(rules, view, rest, rng)
        return move if liking(move) >= most else uniform(rules, view, rest, rng)

    return play


def _names_of(move: Event) -> tuple[str, ...]:
    said = about(move)
    return kind_of(move), said.verb, f"{said.verb} {said.subject}".strip(), str(said)
