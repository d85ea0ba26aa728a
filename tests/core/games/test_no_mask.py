"""No Mask, rule by rule, and its simulated figures against the exact ones."""

from collections import Counter
from random import Random
from statistics import fmean, stdev

import pytest

from playing import play, simulate, start, walk, why_not
from takeback.core import TABLE, Over, Refused, Text
from takeback.core.contract.codec import HouseRule
from takeback.core.games.no_mask.events import DrawNumbers, NumberDrawn, PickNumbers, PlayDay
from takeback.core.games.no_mask.notation import write_numbers
from takeback.core.games.no_mask.odds import odds

GAME = "no-mask"
NAMES = ("The table", "Cy", "Ann", "Bob", *(f"A carrier with a long name {n}" for n in range(5)))


def begun(players=3, **options):
    """Day 1, with 42 as the Death Number."""
    return play(start(GAME, players, **options), PickNumbers(0, (42,)))


def quiet_days(position, count):
    """So many carriers' days on which the fewest people are exposed and nobody dies."""
    for _ in range(count):
        position = play(position, PlayDay(position.prompt.seat), 1)
        fewest = position.prompt.outcomes[0]
        position = play(position, fewest, *[1] * fewest)
    return position


def typed(text, preset="half-percent"):
    position = start(GAME, preset=preset)
    return position.prompt.forms[0].build(position.rules, position.state, 1, {"numbers": text})


def measures(position):
    return position.game.measures(position.rules, position.state)


def panels(position, seat=TABLE):
    names = NAMES[: position.players + 1]
    return position.game.panels(position.rules, position.view(seat), seat, names)


def text(line):
    return "".join(getattr(p, "text", p) for p in (line if isinstance(line, list) else [line]))


def test_control_picks_in_secret_by_typing_or_by_a_draw():
    choice = start(GAME).prompt
    assert (choice.seat, choice.secret, choice.moves) == (1, True, (DrawNumbers(0),))
    assert [form.event for form in choice.forms] == [PickNumbers]


@pytest.mark.parametrize(
    ("entry", "numbers"),
    [
        ("12, 300-302, 941", (12, 300, 301, 302, 941)),
        (" 941 300 – 302;012,", (12, 300, 301, 302, 941)),
        ("996-000", (996, 997, 998, 999, 1000)),
    ],
)
def test_numbers_are_typed_as_singles_and_runs(entry, numbers):
    assert typed(entry) == PickNumbers(0, numbers)
    assert typed(write_numbers(numbers)).numbers == numbers


def test_double_zero_is_100():
    assert typed("00", "one-percent").numbers == (100,)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (" , ", "Type 5 Death Numbers from 1 to 1000"),
        ("12, ten", "'ten' is not a number"),
        ("-5", "not a number"),
        ("1-2-3", "not a number"),
        ("²", "not a number"),
        ("9" * 5000, "not a number"),
        ("0", "0 cannot be rolled"),
        ("1-999999999", "999999999 cannot be rolled"),
        ("302-300", "Write it as 300-302"),
        ("1-4, 3", "3 is there twice"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_entry_is_refused_with_its_reason(entry, reason):
    with pytest.raises(Refused, match=reason):
        typed(entry)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (PickNumbers(0, (1, 2, 3)), "it takes 5 Death Numbers, not 3"),
        (PickNumbers(0, (1, 1, 2, 3, 4)), "different"),
        (PickNumbers(0, (1, 2, 3, 4, 1001)), "from 1 to 1000"),
        (PickNumbers(2, (1, 2, 3, 4, 5)), "not the set"),
    ],
)
def test_a_bad_set_is_not_allowed(move, reason):
    assert reason in why_not(start(GAME, preset="half-percent"), move)


def test_half_percent_draws_five_different_numbers_and_rolls_to_1000():
    position = play(start(GAME, preset="half-percent"), DrawNumbers(0), 1000, 7, 8, 9)
    assert 7 not in position.prompt.outcomes
    position = play(position, 3, PlayDay(2))
    assert position.state.numbers == ((3, 7, 8, 9, 1000),)
    assert position.prompt.outcomes == range(1, 1001)


def test_one_key_plays_a_day_and_every_roll_is_told_on_one_line():
    position, told = begun(), ""
    assert position.prompt.moves == (PlayDay(2),)
    log = []
    after = play(position, PlayDay(2), 77, 3, 5, 42, 100, log=log)
    for event in log:
        told += position.game.describe(position.rules, position.view(2), event, NAMES, 2)
        position = position.after(event, "rule")
    assert told == (
        "Ann goes out; rolls 77; lives, and exposes 3 people; they roll 5; 42"
        "; † that one kills somebody in Ann's community; 100"
    )
    assert after.prompt.moves == (PlayDay(3),)
    counted = measures(after)
    assert [counted[name, 2] for name in ("carrier_deaths", "exposed", "contact_deaths")] == [
        0,
        3,
        1,
    ]


def test_a_dead_carrier_exposes_nobody_and_the_others_play_on():
    position = play(begun(), PlayDay(2), 42)
    assert (measures(position)["carrier_deaths", 2], measures(position)["exposed"]) == (1, 0)
    position = quiet_days(position, 1)
    assert (position.round, position.prompt.seat) == (2, 3)


def test_the_game_ends_with_no_carrier_alive_and_scores_are_lives_lost():
    position = play(begun(), PlayDay(2), 1, 2, 42, 42, PlayDay(3), 42, PlayDay(2), 42)
    assert position.prompt == Over("all-dead", (), [-4, -3, -1])


def test_the_first_death_of_a_carrier_can_end_the_game():
    position = play(begun(first_death_ends_game=True), PlayDay(2), 1, 1, 42, PlayDay(3), 42)
    assert position.prompt.ending == "first-death"


def test_symptoms_show_after_day_14_and_nobody_wins():
    position = quiet_days(begun(), 2 * 14)
    assert (position.prompt, position.round) == (Over("symptoms", (), [0, 0, 0]), 14)
    assert (measures(position)["exposed"], measures(position)["survivor_cost_a_life", 2]) == (28, 0)


def test_cutting_the_days_short_lets_the_present_day_finish():
    position = quiet_days(begun(), 5).after(HouseRule("days", 1), "rule")
    assert quiet_days(position, 1).prompt.ending == "symptoms"


def test_each_carrier_can_have_numbers_of_their_own():
    position = start(GAME, numbers_per_carrier=True)
    position = play(position, PickNumbers(2, (10,)), DrawNumbers(3), 20)
    position = play(position, PlayDay(2), 20, 2, 20, 10, PlayDay(3), 10, 1, 10)
    counted = measures(position)
    assert (counted["carrier_deaths"], counted["contact_deaths", 2]) == (0, 1)
    assert (counted["contact_deaths", 3], counted["lowest_death_number", 3]) == (0, 20)


@pytest.mark.parametrize(
    ("routine", "day", "low", "high"),
    [
        (False, 5, 1, 10),
        (False, 7, 1, 10),
        (True, 4, 1, 10),
        (True, 5, 1, 4),
        (True, 10, 1, 4),
        (True, 7, 4, 40),
        (True, 35, 4, 40),
    ],
)
def test_routine_days_change_the_exposure_dice(routine, day, low, high):
    position = quiet_days(begun(2, routine_days=routine, days=35), day - 1)
    assert play(position, PlayDay(2), 1).prompt.outcomes == range(low, high + 1)


def test_only_control_sees_the_numbers_until_the_end():
    first = start(GAME, 2)
    a, b = play(first, PickNumbers(0, (42,))), play(first, PickNumbers(0, (43,)))
    for seat in (TABLE, 2):
        assert a.view(seat) == b.view(seat)
        assert "42" not in repr(panels(a, seat))
        for event in (PickNumbers(0, (42,)), NumberDrawn(0, 42)):
            assert "42" not in repr(first.game.seen(first.rules, first.state, event, seat))
    assert "42" in repr(panels(a, 1))
    assert play(a, PlayDay(2), 42).view(2).numbers == ((42,),)


def test_imagined_numbers_are_any_that_the_rolls_have_left_possible():
    position = play(begun(death_numbers=1), PlayDay(2), 1, 9, *range(2, 11))
    rng, view = Random(0), position.view(3)
    found = Counter(
        position.game.imagine(position.rules, view, 3, rng).numbers for _ in range(2000)
    )
    assert set(found) == {((number,),) for number in range(11, 101)}


@pytest.mark.parametrize("own_sets", [False, True])
def test_imagined_numbers_would_have_given_the_same_game(own_sets):
    first = start(GAME, days=3, death_numbers=12, numbers_per_carrier=own_sets, seed=3)
    rng = Random(0)
    for position in walk(first):
        twin = position.game.imagine(position.rules, position.view(2), 2, rng)
        state = position.state
        for outing in (outing for outing in state.outings if outing.roll):
            real, imagined = (s.numbers[s.set_of(outing.seat)] for s in (state, twin))
            assert len(set(imagined)) == 12
            assert all((r in real) == (r in imagined) for r in (outing.roll, *outing.rolls))


def test_the_exact_odds_are_those_of_the_arithmetic():
    exact = odds(start(GAME).rules, 1)
    assert exact.carrier_dies == pytest.approx(0.1313, abs=5e-5)
    assert exact.survivor_costs_a_life == pytest.approx(0.5361, abs=5e-5)
    assert exact.expected.exposed == pytest.approx(5.5 * sum(0.99**day for day in range(1, 15)))
    half = odds(start(GAME, preset="half-percent").rules, 1)
    assert half.carrier_dies == pytest.approx(1 - 0.995**14)


@pytest.mark.parametrize(
    ("players", "games", "options"),
    [
        (3, 500, {}),
        (3, 150, {"preset": "half-percent", "routine_days": True, "numbers_per_carrier": True}),
        (4, 600, {"death_numbers": 8, "days": 3, "first_death_ends_game": True}),
    ],
)
def test_simulated_figures_agree_with_the_exact_ones(players, games, options):
    first = start(GAME, players, **options)
    ends = [
        first.game.measures(first.rules, playout.state)
        for _, playout in simulate(first, ["random"] * players, games)
    ]
    exact = odds(first.rules, players - 1)
    for name, expected in [
        ("carrier_deaths", exact.expected.carrier_deaths),
        ("exposed", exact.expected.exposed),
        ("contact_deaths", exact.expected.contact_deaths),
        ("anybody_died", 1 - exact.nobody_dies),
        (("survivor_cost_a_life", 2), exact.survivor_costs_a_life),
    ]:
        sample = [end[name] for end in ends if name in end]
        assert fmean(sample) == pytest.approx(
            expected, abs=3.5 * stdev(sample) / len(sample) ** 0.5
        )


def test_the_calendar_and_the_crowd_mark_the_dead():
    position = play(begun(), PlayDay(2), 1, 3, 5, 42, 6, PlayDay(3), 42)
    calendar, crowd, numbers, *_ = panels(position)
    assert [[text(cell) for cell in row[:3]] for row in calendar.rows] == [
        ["Ann", "3†", "?"],
        ["Bob", "×", ""],
    ]
    assert [text(line) for line in crowd.lines] == ["○†○"]
    assert numbers.lines == ["Seen to kill: 42"]


def test_the_closing_tally_stands_beside_the_exact_odds():
    tally = panels(quiet_days(begun(), 28))[0]
    assert [text(row[1]) for row in tally.rows] == ["0", "0", "28"]
    assert "13.13%" in tally.rows[0][3]
    assert "53.61%" in tally.rows[1][3]


def assert_fits(position):
    rows = 0
    for panel in (panel for panel in panels(position, 1) if not panel.extra):
        if isinstance(panel, Text):
            widths = [len(text(line)) for line in panel.lines]
        else:
            columns = zip(panel.columns, *panel.rows, strict=True)
            width = sum(max(len(text(cell)) for cell in column) + 1 for column in columns) - 1
            widths = [width] * (1 + len(panel.rows))
        assert max(len(panel.title), *widths) <= 78
        rows += 1 + len(widths)
    assert rows <= 13


@pytest.mark.parametrize("players", range(2, 9))
def test_any_options_give_a_sound_game_that_fits_the_smallest_screen(players):
    rng = Random(players)
    for round_ in range(4):
        options = {}
        for name, found in start(GAME).game.options.items() if round_ else ():
            low, high = (0, 1) if found.type is bool else (found.option.low, found.option.high)
            options[name] = rng.choice([low, high, rng.randint(low, high), found.default])
        for count, position in enumerate(walk(start(GAME, players, seed=round_, **options))):
            if count % 200 == 0:
                assert_fits(position)
            if count > 2000:
                break
        assert_fits(position)
        counted = measures(position)
        for name in ("carrier_deaths", "exposed", "contact_deaths"):
            assert counted[name] == sum(counted[name, seat] for seat in range(2, players + 1))
        assert counted["contact_deaths"] <= counted["exposed"]


@pytest.mark.parametrize(
    ("bot", "numbers"), [("lowest", (1, 2, 3, 4, 5)), ("highest", (996, 997, 998, 999, 1000))]
)
def test_a_control_of_fixed_habit_picks_one_end_for_every_carrier(bot, numbers):
    table = start("no-mask", 3, "half-percent", numbers_per_carrier=True, days=1)
    *_, end = walk(table, bot)
    assert end.state.numbers == (numbers, numbers)


def test_the_odds_are_shown_by_the_first_night_by_tonight_and_by_the_last():
    table = next(p for p in walk(start("no-mask", 3), "lowest") if p.round == 2)
    shown = table.game.panels(table.rules, table.state, 1, ("", "Ann", "Bob", "Cy"))
    exact = next(panel for panel in shown if panel.title.startswith("Exact odds"))
    assert list(exact.rows[0]) == ["A carrier dies", "1%", "1.99%", "13.13%"]
