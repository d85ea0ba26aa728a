"""What `takeback games` says, as data for --json and as a document."""

from collections.abc import Sequence
from inspect import getdoc
from typing import Any

from takeback.analytics.documents.document import Block, Document, Heading, Paragraph, TableBlock
from takeback.core.bots.names import SEARCH, plain_bots
from takeback.core.bots.saved import full_name, saved_bots
from takeback.core.contract.game import Game
from takeback.core.contract.options import differences, show, values_of
from takeback.core.contract.rule_changes import sheet_table
from takeback.core.loading import library
from takeback.core.text.grammar import join_with_and


def _facts(game: Game) -> dict[str, Any]:
    return {
        "id": game.id,
        "title": game.title,
        "kind": "own" if game.path else library.catalogue()[game.id].category,
        "summary": game.summary,
        "designer": game.designer,
        "content_note": game.content_note,
        "players": game.players,
        "default_players": game.default_players,
        "version": game.version,
    }


def all_games(games: Sequence[Game]) -> tuple[list[dict[str, Any]], Document]:
    facts = list(map(_facts, games))
    blocks: list[Block] = []
    for category, title in library.CATEGORIES.items():
        members = [
            game for game, fact in zip(games, facts, strict=True) if fact["kind"] == category
        ]
        rows = [[game.id, game.player_range, game.summary] for game in members]
        blocks += [Heading(title), TableBlock(["id", "players", ""], rows)] if rows else []
    blocks.append(
        Paragraph("`takeback games ID` tells more; `takeback new NAME` starts your own.", "aside")
    )
    return facts, Document("Takeback", blocks)


def one_game(game: Game) -> tuple[dict[str, Any], Document]:
    default = values_of(game.preset())
    presets = {name: differences(default, values_of(game.preset(name))) for name in game.presets}
    bots = {
        name: " ".join((getdoc(bot) or "").partition("\n\n")[0].split())
        for name, bot in plain_bots(game).items()
    }
    bots[SEARCH] = "Looks ahead. search:500 sets its iterations."
    for label, counts in saved_bots(game).items():
        bots.setdefault(
            full_name(label),
            f"Trained by `takeback train`, for {join_with_and(map(str, counts))} "
            f"player{'s' * (max(counts) > 1)}.",
        )
    with game.errors_located():
        rules = game.preset()
        start = (
            game.measures(rules, game.setup(rules, game.default_players)) if game.measures else {}
        )
    measures = {key if isinstance(key, str) else key[0]: "" for key in start} | dict(
        game.measure_help
    )
    options = game.options.values()
    facts = _facts(game) | {
        "options": [
            {"name": o.name, "default": o.default, "allowed": o.allowed, "help": o.option.help}
            | {"setup_only": o.option.setup_only}
            for o in options
        ],
        "presets": presets,
        "bots": bots,
        "measures": measures,
        "events": list(game.events),
    }
    changes = {n: ", ".join(f"{k}={show(v)}" for k, v in p.items()) for n, p in presets.items()}
    sections = {
        "Options": TableBlock(
            ["option", "default", "allowed", ""],
            [
                [
                    o.name,
                    join_with_and(file.name for file in game.sheet_files)
                    if o.is_sheet
                    else show(o.default),
                    o.allowed,
                    o.option.help + " (set-up only)" * o.option.setup_only,
                ]
                for o in options
            ],
        ),
        **{
            f"{o.name.capitalize()}: set any cell, as in {o.name}.NAME.COLUMN=VALUE": TableBlock(
                *sheet_table(default, o.name)
            )
            for o in options
            if o.is_sheet
        },
        "Presets": TableBlock(
            ["", ""], [[name, text or "the default"] for name, text in changes.items()]
        ),
        "Bots": TableBlock(["", ""], list(bots.items())),
        "Measures": TableBlock(["", ""], list(measures.items())),
    }
    credit = f" By {game.designer}." if game.designer else ""
    blocks: list[Block] = [
        Paragraph(f"{game.summary}{credit} For {game.players_in_words}.".strip())
    ]
    blocks += [Paragraph(f"Content note: {game.content_note}", "warn")] * bool(game.content_note)
    for title, table in sections.items():
        blocks += [Heading(title), table] if table.rows else []
    blocks.append(
        Paragraph(
            f"Any bot can be denied a kind of move or a card, as in random:no-KIND. "
            f"The kinds of event: {', '.join(game.events)}.",
            "aside",
        )
    )
    return facts, Document(game.title, blocks)
