"""The Lab's forms: the fields of each kind of experiment, and the experiment that they give."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from takeback.analytics.experiments import requests
from takeback.analytics.experiments.requests import Experiment
from takeback.core.bots.names import bot_names, plain_bots
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Field
from takeback.core.loading import library
from takeback.tui.widgets.fields import choices

KINDS: dict[type[Experiment], str] = {
    requests.Simulate: "Play many games and summarise them",
    requests.Compare: "Compare two rule sets, with the same luck",
    requests.Sweep: "Try one or two options over a range of values",
    requests.Tune: "Find the option values that meet a goal",
    requests.Train: "Have a bot learn a game",
    requests.Expect: "Test what you expect of a game, or its designer's claims",
    requests.Balance: "Find what is wrong with a game",
    requests.Matchups: "Play each faction or deck against each other",
    requests.Tournament: "Rate any number of bots",
}


def first_run() -> Experiment:
    """Something to query, for a data folder that has nothing yet."""
    return requests.Simulate(target=next(iter(library.catalogue())), games=300)


def fields_for(kind: type[Experiment], game: Game) -> list[Field]:
    """Each is named after the experiment's field. With a number after it, it adds to a list."""
    if kind is requests.Expect:
        hint = "A TOML file, or a game's id for its designer's claims."
        return [Field("target", "file", "" if game.path else game.id, help=hint)]
    presets, options = list(game.presets) or [""], ", ".join(game.options)
    spec = f"A preset, a rule file or key=value,… Options: {options}"
    span = f"As in name=1..5 or name=a,b. Options: {options}"
    vary = [Field("vary 1", "vary", help=span), Field("vary 2", "and perhaps", help=span)]
    metric = Field(
        "metric", "metric", help="Such as rounds, win:seat-1 or a measure. Empty: the usual one."
    )
    own: dict[type[Experiment], list[Field]] = {
        requests.Simulate: [
            Field("sets 1", "change an option", help=f"key=value. Options: {options}")
        ],
        requests.Compare: [
            Field("a", "rules A", presets[0], help=spec),
            Field("b", "rules B", presets[-1], help=spec),
            Field("blame", "each option alone", True, [("yes", True), ("no", False)]),
            metric,
        ],
        requests.Sweep: [*vary, metric],
        requests.Tune: [
            *vary,
            Field("goals 1", "goal", help="As in: median 10 rounds; seat 1 wins 48 to 52%"),
        ],
    }
    preset = Field("preset", "preset", "", [("the default", ""), *choices(game.presets)])
    players = Field("players", "players", game.default_players, choices(game.players))
    if kind is requests.Balance:
        return [
            Field(
                "minutes", "minutes", 10, low=1, help="s stops it sooner, with what it has found."
            ),
            replace(
                players,
                choices=[
                    *players.choices,
                    *[("all", requests.EVERY_COUNT)] * bool(game.players[1:]),
                ],
            ),
            *[preset] * bool(game.presets),
            *own[requests.Simulate],
            Field("bots", "bot", help=f"Empty: it trains one. Or: {', '.join(bot_names(game))}"),
        ]
    if kind is requests.Train:
        return [
            Field(
                "minutes",
                "minutes",
                10,
                low=1,
                help="s stops it sooner, and keeps the best bot so far.",
            ),
            players,
            *[preset] * bool(game.presets),
            *own[requests.Simulate],
            Field("name", "name", help="Empty: learned. A name gives learned:NAME, beside it."),
            Field(
                "fresh", "a saved bot", False, [("goes on learning", False), ("is replaced", True)]
            ),
        ]
    return [
        *own.get(kind, ()),
        *[preset] * (kind is not requests.Compare and bool(game.presets)),
        Field(
            "games",
            "games",
            1000 if kind in (requests.Simulate, requests.Compare, requests.Matchups) else 300,
            low=1,
        ),
        players,
        Field(
            "bots",
            "bots",
            ",".join(plain_bots(game)) if kind is requests.Tournament else game.default_bot,
            help=f"One, or one a seat: {', '.join(bot_names(game))}",
        ),
    ]


def experiment_from(kind: type[Experiment], game: Game, answers: Mapping[str, Any]) -> Experiment:
    given: dict[str, Any] = {"target": game.reference}
    for field, answer in answers.items():
        name, _, place = field.partition(" ")
        value = answer.strip() if isinstance(answer, str) else answer
        if value != "":
            given[name] = (*given.get(name, ()), value) if place else value
    return kind(**given)
