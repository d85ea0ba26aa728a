"""The calendar, the crowd, what is known of the Death Numbers, and the closing tally."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import shorten

from takeback.core import Line, Names, Panel, Span, Table, Text, replace

from .day import DAY_IN, ERRANDS, kind_of_day
from .notation import write_numbers
from .odds import odds
from .options import NoMaskRules
from .secrets import shown
from .state import CONTROL, HIDDEN, Outing, State, tolls
from .words import numbers_told, percent

ROWS, COLUMNS = 13, 78
"""The room for panels on the smallest screen."""
NAME_WIDTH = 10
DAYS_WIDTH = 56
GROUP, PER_LINE = 10, 70
MOST_CROWD_LINES = 12

LIVING, DEAD, WAITING = Span("○", "dim"), Span("†", "bad"), Span("?", "warn")
_DAY_MARKS = {DAY_IN: "i", ERRANDS: "e"}


def panels(rules: NoMaskRules, view: State, seat: int, names: Names) -> list[Panel]:
    calendar_rows, crowd = 2 + len(view.carriers), _crowd_marks(view)
    if view.stage == "over":
        tally = _tally(rules, view)
        left = ROWS - 2 - len(tally.rows)
        # With many carriers the calendar gives way, so that the crowd keeps two lines.
        squeezed = left - calendar_rows < 3
        lines = left - 1 - (0 if squeezed else calendar_rows)
        calendar = _calendar(rules, view, names, extra=squeezed)
        drawn: list[Panel] = [tally, _crowd(crowd, lines), calendar]
        drawn.append(Text("Death Numbers", numbers_told(view, names), extra=True))
    else:
        lines = ROWS - calendar_rows - 3
        drawn = [_calendar(rules, view, names), _crowd(crowd, lines), _numbers(rules, view, names)]
        drawn += [_latest(view, names), _odds(rules, view)]
    if lines * PER_LINE < len(crowd) <= MOST_CROWD_LINES * PER_LINE:
        drawn.append(Text("The crowd, one by one", _in_lines(crowd), extra=True))
    return drawn


def _calendar(rules: NoMaskRules, view: State, names: Names, extra: bool = False) -> Table:
    entries = {(outing.seat, outing.day): _entry(outing) for outing in view.outings}
    width = max([3, *(len(entry.text) for entry in entries.values())])
    room = DAYS_WIDTH // (width + 1)
    last = min(max(rules.days, view.day), max(room, view.day + 2))
    days = range(max(1, last - room + 1), last + 1)

    by_seat = tolls(view)
    rows: list[list[Line]] = []
    for seat in view.carriers:
        dead, toll = seat in view.dead, by_seat[seat]
        empty = Span("" if dead else "·", "dim")
        rows.append(
            [
                Span(names[seat][:NAME_WIDTH], "dim" if dead else f"seat{seat}"),
                *(entries.get((seat, day), empty) for day in days),
                str(toll.exposed),
                Span(str(toll.deaths), "bad" if toll.deaths else "dim"),
            ]
        )
    headings = [f"{day}{_DAY_MARKS.get(kind_of_day(rules, day), '')}" for day in days]
    # Padded, so that the columns stay put as the days fill in.
    headings = [heading.ljust(width) for heading in headings]
    title = "People exposed each day · † a death · × the carrier died"
    title += " · i in · e errands" if rules.routine_days else ""
    return Table(title, ["Day", *headings, "All", "Dead"], rows, extra)


def _entry(outing: Outing) -> Span:
    if outing.died:
        return Span("×", "bad")
    if outing.fatal:
        return Span(f"{outing.exposed}†", "bad")
    return Span(str(outing.exposed)) if outing.exposed else Span("?", "strong")


def _crowd_marks(view: State) -> list[Span]:
    marks: list[Span] = []
    for outing in view.outings:
        marks += [DEAD if roll in outing.fatal else LIVING for roll in outing.rolls]
        marks += [WAITING] * (outing.exposed - len(outing.rolls))
    return marks


def _crowd(marks: Sequence[Span], lines: int) -> Text:
    """The crowd within so many lines: once it outgrows them, a mark stands for several people."""
    if not marks:
        return Text("The crowd", [Span("Nobody has been exposed.", "dim")])
    title = f"The crowd · {len(marks)} exposed · † {marks.count(DEAD)} dead"
    scale = -(-len(marks) // (lines * PER_LINE))
    if scale > 1:
        title += f" · a mark is {scale} people, † if any died"
        groups = [marks[start : start + scale] for start in range(0, len(marks), scale)]
        marks = [DEAD if DEAD in group else group[-1] for group in groups]
    return Text(title, _in_lines(marks))


def _in_lines(marks: Sequence[Span]) -> list[Line]:
    lines: list[Line] = []
    for first in range(0, len(marks), PER_LINE):
        line: list[str | Span] = []
        for start in range(first, min(first + PER_LINE, len(marks)), GROUP):
            runs = groupby(marks[start : start + GROUP])
            line += [*(Span(mark.text * len(list(run)), mark.tone) for mark, run in runs), " "]
        lines.append(line[:-1])
    return lines


def _numbers(rules: NoMaskRules, view: State, names: Names) -> Text:
    title = f"Death Numbers · {rules.death_numbers} in {rules.sides}"
    title += " for each carrier" if rules.numbers_per_carrier else ""
    if not any(view.numbers):
        told = "Not picked yet."
    elif HIDDEN not in view.numbers[0]:
        told = "Secret: " + "; ".join(numbers_told(view, names))
    else:
        fatal = set().union(*(shown(view, index)[0] for index in range(len(view.numbers))))
        told = f"Seen to kill: {write_numbers(fatal)}" if fatal else "Only Control knows them."
    return Text(title, [shorten(told, COLUMNS, placeholder=" …")])


def _latest(view: State, names: Names) -> Table:
    latest = {outing.seat: outing for outing in view.outings if outing.roll}
    rows: list[list[Line]] = [
        [
            Span(names[seat][:NAME_WIDTH], f"seat{seat}"),
            str(outing.day),
            _rolls((outing.roll,), (outing.roll,) if outing.died else ()),
            _rolls(outing.rolls, outing.fatal),
        ]
        for seat, outing in latest.items()
    ]
    return Table("Latest rolls", ["", "Day", "Own", "Those exposed"], rows, extra=True)


def _rolls(rolls: Sequence[int], fatal: Sequence[int]) -> Line:
    spans = [Span(f"{roll}† ", "bad") if roll in fatal else Span(f"{roll} ") for roll in rolls]
    return spans if len(spans) <= GROUP else [Span("… ", "dim"), *spans[-GROUP:]]


def _odds(rules: NoMaskRules, view: State) -> Table:
    """How the risk adds up: by the first night, by tonight, and by the last."""
    days = sorted({1, max(1, view.day), rules.days})
    exact = [odds(replace(rules, days=day), len(view.carriers)) for day in days]
    rows = [
        ["A carrier dies", *(percent(each.carrier_dies) for each in exact)],
        ["One who lives costs a life", *(percent(each.survivor_costs_a_life) for each in exact)],
        ["Nobody at all dies", *(percent(each.nobody_dies) for each in exact)],
    ]
    title = f"Exact odds, from the start · one roll kills {percent(exact[0].per_roll)}"
    return Table(title, ["", *(f"by day {day}" for day in days)], rows, extra=True)


def _tally(rules: NoMaskRules, view: State) -> Table:
    exact, toll = odds(rules, len(view.carriers)), tolls(view)[CONTROL]
    mean = exact.expected
    return Table(
        "The toll",
        ["", "Here", "Expected", "Exact odds"],
        [
            [
                "Carriers dead",
                Span(str(toll.carrier_deaths), "strong"),
                f"{mean.carrier_deaths:.2f}",
                f"{percent(exact.carrier_dies)} that a carrier dies by day {rules.days}",
            ],
            [
                "Contacts dead",
                Span(str(toll.contact_deaths), "strong"),
                f"{mean.contact_deaths:.2f}",
                f"{percent(exact.survivor_costs_a_life)} that one who lives costs a life",
            ],
            [
                "People exposed",
                Span(str(toll.exposed), "strong"),
                f"{mean.exposed:.1f}",
                f"{percent(exact.per_roll)} that any one of them dies",
            ],
        ],
    )
