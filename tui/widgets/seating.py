"""A seat as two fields of a form, at set-up and in mid-game."""

from collections.abc import Mapping
from typing import Any

from takeback.core.bots.names import bot_names
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Field
from takeback.core.loading.seats import bot_seat, make_seat
from takeback.events.records import Seat


def seat_fields(
    game: Game, seat: int, bot: str | None, name: str = "", label: str = ""
) -> list[Field]:
    bots = dict.fromkeys([*bot_names(game), *([bot] if bot else [])])
    who = [("a person", ""), *((f"bot: {each}", each) for each in bots)]
    hint = "A name for the seat. Give several seats one name if one person holds them."
    return [
        Field(f"who {seat}", f"seat {seat}", bot or "", who, help="← and → change who plays it."),
        Field(f"name {seat}", label, name, help=hint),
    ]


def seat_from(game: Game, seat: int, given: Mapping[str, Any]) -> Seat:
    bot, name = given[f"who {seat}"], given[f"name {seat}"].strip()
    if not bot:
        return make_seat(game, seat, name)
    seated = bot_seat(game, seat, bot)
    return Seat(name or seated.name, seated.controller)
