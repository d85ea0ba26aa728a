"""Bots by name: `random`, a game's own, `search:200`, `learned`, and any of them with habits."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.core.bots.habits import careless, narrowed, read_moves, split_bots
from takeback.core.bots.saved import (
    LEARNED,
    best_saved,
    full_name,
    read_label,
    read_saved,
    saved_bots,
    staleness,
)
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.options import Rules, values_of
from takeback.core.engine.uniform import uniform
from takeback.core.text.spelling import match, normalised
from takeback.events.errors import Refused, shorten

SEARCH = "search"
DEFAULT_ITERATIONS = 200
MAX_ITERATIONS = 1_000_000


class BotName(Struct, frozen=True):
    """A bot's name, read and spelled right."""

    base: str
    iterations: int = DEFAULT_ITERATIONS
    playouts: str = ""
    denied: tuple[str, ...] = ()
    label: str = ""
    """Which trained bot plays, or plays out for `search`."""
    always: tuple[str, ...] = ()
    careless: int = 0

    def __str__(self) -> str:
        search = [str(self.iterations), self.playouts] if self.base == SEARCH else []
        parts = [self.base, *search, self.label, *(f"no-{kind}" for kind in self.denied)]
        parts += [f"always-{kind}" for kind in self.always]
        parts += [f"careless-{self.careless}"] * bool(self.careless)
        return ":".join(filter(None, parts))

    @property
    def is_trained(self) -> bool:
        return LEARNED in (self.base, self.playouts)


def plain_bots(game: Game) -> dict[str, Bot]:
    return {"random": uniform, **game.bots}


def bot_names(game: Game) -> list[str]:
    trained = [full_name(label) for label in saved_bots(game) if LEARNED not in game.bots]
    return [*plain_bots(game), SEARCH, *trained] * game.has_rules


def read_bot(game: Game, typed: str) -> BotName:
    game.need_rules("A bot")
    base, *extras = split_bots(game, typed.strip(), ":")
    if normalised(base) == "bot" and extras:
        base, *extras = extras
    name = BotName(match(base, dict.fromkeys([*plain_bots(game), SEARCH, LEARNED]), "bot"))
    for extra in map(normalised, extras):
        if extra.startswith("no-"):
            kind = read_moves(game, extra[3:])
            name = replace(name, denied=(*name.denied, kind))
        elif extra.startswith("always-"):
            name = replace(name, always=(*name.always, read_moves(game, extra[7:])))
        elif extra.startswith("careless-"):
            if not re.fullmatch("[0-9][0-9]?|100", extra[9:]):
                raise Refused("careless takes a percentage of moves, as in careless-25.")
            name = replace(name, careless=int(extra[9:]))
        elif name.is_trained and not name.label and not (name.base == SEARCH and extra.isdecimal()):
            name = replace(name, label=read_label(extra))
        elif name.base != SEARCH:
            raise Refused(
                f"The bot {name.base} takes only no-KIND, always-KIND or careless-25, not ':{shorten(extra)}'."
            )
        elif extra.isdecimal():
            if len(extra) > 7 or not 1 <= int(extra) <= MAX_ITERATIONS:
                raise Refused(f"search takes 1 to {MAX_ITERATIONS:,} iterations.")
            name = replace(name, iterations=int(extra))
        else:
            name = replace(
                name,
                playouts=match(
                    extra, dict.fromkeys([*plain_bots(game), LEARNED]), "bot for playouts"
                ),
            )
    return name


def trained_files(
    game: Game, players: int, names: Iterable[str], rules: Mapping[str, Any] | None = None
) -> dict[str, bytes]:
    """By label, the files of the trained bots that these need: the best for these rules."""
    read = [read_bot(game, name) for name in names if LEARNED not in game.bots]
    labels = {name.label for name in read if name.is_trained}
    return {label: read_saved(game, label, players, rules) for label in labels}


def stale_warnings(
    game: Game, rules: Mapping[str, Any], players: int, trained: Mapping[str, bytes]
) -> list[str]:
    return [
        w
        for label, content in trained.items()
        for w in staleness(game, rules, players, label, content)
    ]


def make_bot(
    game: Game,
    players: int,
    typed: str,
    stopped: Callable[[], bool] = lambda: False,
    trained: Mapping[str, bytes] | None = None,
) -> Bot:
    """The bot of that name. One that thinks long gives its best so far once `stopped()`.

    A trained bot comes from `trained`, if that is given. Otherwise it is the data folder's best
    for whatever rules it is asked to play.
    """
    name = read_bot(game, typed)
    simple = (name.playouts or game.default_bot) if name.base == SEARCH else name.base
    bot = plain_bots(game).get(simple)
    if bot is None:
        bot = _trained_bot(game, players, name.label, trained)
    if name.base == SEARCH:
        from takeback.core.bots.search import Search

        playouts = _with_habits(game, bot, name)
        bot = Search(game, players, name.iterations, playouts, simple != "random", stopped)
    return _with_habits(game, careless(bot, name.careless), name)


def _trained_bot(game: Game, players: int, label: str, trained: Mapping[str, bytes] | None) -> Bot:
    from takeback.core.bots.learned.policy import policy_from

    if trained:
        return policy_from(game, trained[label])
    best_saved(game, label, players)  # Refuses one that is not trained yet.

    @cache
    def best_for(rules: Rules) -> Bot:
        return policy_from(game, read_saved(game, label, players, values_of(rules)))

    return lambda rules, view, choice, rng: best_for(rules)(rules, view, choice, rng)


def _with_habits(game: Game, bot: Bot, name: BotName) -> Bot:
    return narrowed(game, narrowed(game, bot, name.always, always=True), name.denied)


def with_carelessness(name: str, percent: int) -> str:
    return name if name == "random" else f"{name}:careless-{percent}"
