"""Bots by name: `random`, a game's own, `search:200`, and any of them with `:no-KIND`."""

from collections.abc import Callable, Collection
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.core.contract.codec import kind_of
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Bot
from takeback.core.contract.prompts import Choose, Event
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

    def __str__(self) -> str:
        search = [str(self.iterations), self.playouts] if self.base == SEARCH else []
        parts = [self.base, *search, *(f"no-{kind}" for kind in self.denied)]
        return ":".join(filter(None, parts))


def plain_bots(game: Game) -> dict[str, Bot]:
    return {"random": uniform, **game.bots}


def bot_names(game: Game) -> list[str]:
    return [*plain_bots(game), SEARCH]


def read_bot(game: Game, typed: str) -> BotName:
    base, *extras = typed.strip().split(":")
    if normalised(base) == "bot" and extras:
        base, *extras = extras
    name = BotName(match(base, bot_names(game), "bot"))
    for extra in map(normalised, extras):
        if extra.startswith("no-"):
            kind = match(extra[3:], game.events, "kind of move")
            name = replace(name, denied=(*name.denied, kind))
        elif name.base != SEARCH:
            raise Refused(f"The bot {name.base} takes only ':no-KIND', not ':{shorten(extra)}'.")
        elif extra.isdecimal():
            if len(extra) > 7 or not 1 <= int(extra) <= MAX_ITERATIONS:
                raise Refused(f"search takes 1 to {MAX_ITERATIONS:,} iterations.")
            name = replace(name, iterations=int(extra))
        else:
            name = replace(name, playouts=match(extra, plain_bots(game), "bot for playouts"))
    return name


def make_bot(
    game: Game, players: int, typed: str, stopped: Callable[[], bool] = lambda: False
) -> Bot:
    """The bot of that name. One that thinks long gives its best so far once `stopped()`."""
    name = read_bot(game, typed)
    if name.base == SEARCH:
        from takeback.core.bots.search import Search

        playouts = _denying(plain_bots(game)[name.playouts or game.default_bot], name.denied)
        bot: Bot = Search(game, players, name.iterations, playouts, stopped)
    else:
        bot = plain_bots(game)[name.base]
    return _denying(bot, name.denied)


def _denying(bot: Bot, kinds: Collection[str]) -> Bot:
    """`bot`, never making a move of these kinds unless there is nothing else."""
    if not kinds:
        return bot

    def denied(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        moves = [move for move in choice.moves if kind_of(move) not in kinds]
        if not moves:
            return bot(rules, view, choice, rng)
        forms = [form for form in choice.forms if kind_of(form.event) not in kinds]
        narrowed = replace(choice, moves=moves, forms=forms)
        move = bot(rules, view, narrowed, rng)
        return uniform(rules, view, narrowed, rng) if kind_of(move) in kinds else move

    return denied
