"""Seats as people type them: names, and `bot:NAME`."""

from collections.abc import Sequence

from takeback.core.bots.habits import split_bots
from takeback.core.bots.names import read_bot, trained_files
from takeback.core.contract.game import Game
from takeback.core.text.grammar import plural, words
from takeback.events.errors import Refused
from takeback.events.records import MAX_TEXT, Seat


def read_seats(game: Game, players: int | None, typed: str | None) -> list[Seat]:
    """From a list with commas, as `--seats` takes it."""
    return choose_seats(game, players, split_bots(game, typed) if typed else [])


def choose_seats(game: Game, players: int | None, typed: Sequence[str]) -> list[Seat]:
    """Seats from names and `bot:NAME`s. Where the game needs more, those not named are people."""
    if players is None:
        players = (
            len(typed) if len(typed) in game.players else max(game.default_players, len(typed))
        )
    count = game.player_count(players)
    if len(typed) > count:
        raise Refused(
            f"{len(typed)} seats are named, but the game is for {plural(count, 'player')}."
        )
    padded = [*typed, *[""] * (count - len(typed))]
    return [make_seat(game, number, text.strip()) for number, text in enumerate(padded, 1)]


def make_seat(game: Game, number: int, text: str) -> Seat:
    if text.lower().startswith("bot:"):
        trained_files(
            game, game.default_players, [text[4:]]
        )  # Refuses one that is not trained yet.
        return bot_seat(game, number, text[4:])
    if len(text) > MAX_TEXT // 10:
        raise Refused(f"A name may have {MAX_TEXT // 10:,} characters.")
    return Seat(text or game.seat_name(number))


def bot_seat(game: Game, number: int, typed: str) -> Seat:
    bot = read_bot(game, typed)
    own = number <= len(game.seat_names)
    name = game.seat_name(number) if own else f"{words(bot.base).capitalize()} {number}"
    return Seat(name, f"bot:{bot}")
