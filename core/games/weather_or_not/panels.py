"""The board, the scores and hands, and the reference card."""

from takeback.core import Line, Names, Panel, Span, Table, Text

from .board import board_of, name_of
from .drawing import GLYPHS, PAWNS, grid
from .measures import measures
from .options import WeatherRules
from .state import (
    LAKE,
    MOUNTAIN,
    RAIN,
    SEATS,
    SNOW,
    THINGS,
    THUNDERSTORM,
    WEATHERS,
    State,
    ms_left,
)
from .words import REASONS, minutes, signed

NAME_WIDTH = 9


def panels(rules: WeatherRules, view: State, seat: int, names: Names) -> list[Panel]:
    return [
        grid(board_of(rules), view, names),
        _players(rules, view, names),
        _reference(rules),
        _points(rules, view, names),
        Text("Why weather forms", [[GLYPHS[w], f" {REASONS[w]}"] for w in WEATHERS], extra=True),
    ]


def _name(seat: int, names: Names) -> Line:
    return [PAWNS[seat], Span(f"{seat} {names[seat][:NAME_WIDTH]}", f"seat{seat}")]


def _players(rules: WeatherRules, view: State, names: Names) -> Table:
    things = [thing for thing in THINGS if thing != MOUNTAIN or rules.mountains]
    rows: list[list[Line]] = [
        [
            _name(seat, names),
            Span(str(player.score).replace("-", "−"), "strong"),
            *(str(player.holds(thing) or "·") for thing in things),
            minutes(ms_left(rules, player))
            if rules.clock_seconds
            else (name_of(player.goal) if player.goal else ""),
        ]
        for seat, player in zip(SEATS, view.players, strict=True)
    ]
    hand = [GLYPHS[thing] for thing in things]
    title = f"Scores and hands · {rules.target} wins" if rules.target else "Scores and hands"
    return Table(title, ["", "Pts", *hand, "Time" if rules.clock_seconds else "Goal"], rows)


def _reference(rules: WeatherRules) -> Table:
    cold, warm = Span("cold", "cold"), Span("warm", "warm")
    on_lake = [warm, GLYPHS[LAKE]]

    def makes(weather: str) -> Line:
        glyph = GLYPHS[weather]
        return [glyph, Span(f" {weather} {signed(rules.points_for(weather))}", glyph.tone)]

    return Table(
        "Push your mass onto another",
        (),
        [
            [[cold, " onto ", *on_lake], makes(SNOW)],
            [[cold, " onto ", warm], makes(THUNDERSTORM)],
            [[warm, " onto ", cold], makes(RAIN)],
            [[warm, " onto ", *on_lake], "the lake dries up"],
        ],
    )


def _points(rules: WeatherRules, view: State, names: Names) -> Table:
    counted = measures(rules, view)
    rows: list[list[Line]] = [
        [
            _name(seat, names),
            *(signed(int(counted[f"points_{source}", seat])) for source in ("goals", *WEATHERS)),
        ]
        for seat in SEATS
    ]
    return Table("Points so far", ("", "Goals", "Snow", "Rain", "Storms"), rows, extra=True)
