"""The first version of Weather or Not?!, rule by rule. A square is its row and column, from 0."""

from collections import Counter
from random import Random

import pytest

from playing import given, play, simulate, start, why_not
from takeback.core import Chance, Over
from takeback.core.games.weather_goals.board import board_of, layout_of
from takeback.core.games.weather_goals.events import GoalMet
from takeback.core.loading import library

GAME = "weather-goals"
NAMES = ("The table", "Ann", "Bob")
A1, B1, C1, D1, A2, B2, C2, B3 = (0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2), (2, 1)
FAR_GOALS = ("Snow in NW and SE", "Snow in SW and NE")


def move(kind, *chosen, seat=1):
    return library.load(GAME).events[kind](seat, *chosen)


def table(ann=FAR_GOALS[0], bob=FAR_GOALS[1], **options):
    """Ann's first turn. Each has one goal, and nine of every thing."""
    position = start(GAME, goals_dealt=1, **options)
    position = play(position, ann, move("keep", ann), bob, move("keep", bob, seat=2))
    return given(position, warm=(9, 9), cold=(9, 9), lake=(9, 9), mountain=(9, 9))


def laid(position, masses, weather=()):
    layout, weather = board(position).layout, dict(weather)
    return given(
        position,
        masses=tuple(masses.get(square, "") for square in layout.squares),
        weather=tuple(weather.get(edge, "") for edge in layout.edges),
    )


def place(thing, at, seat=1):
    return move("pick", thing, seat=seat), move("place", at, seat=seat)


STOP, BOB_WAITS = move("pass", "End your turn"), move("take", "warm", seat=2)


def board(position):
    return board_of(position.rules, position.state)


def measures(position):
    return position.game.measures(position.rules, position.state)


def shows(goal, masses=None, weather=()):
    position = laid(table(), masses or {}, weather)
    return position.rules.cards[goal].is_shown(board(position))


def test_the_board_has_36_squares_60_edges_and_four_equal_regions():
    layout = layout_of(3)
    assert len(layout.edges) == 2 * 6 * 5
    assert Counter(layout.region.values()) == dict.fromkeys(["NW", "NE", "SW", "SE"], 9)
    assert {len(edges) for edges in layout.region_edges.values()} == {12 + 6}
    assert (layout.region[0, 5], layout.region[5, 0]) == ("NE", "SW")


def test_the_deck_has_24_cards_and_the_designers_three():
    cards = start(GAME).rules.cards
    assert Counter(card.points for card in cards) == {2: 2, 3: 1, 4: 14, 5: 4, 6: 3}
    named = ("Three warm", "Rain in SW and NE", "Two thunderstorms")
    assert [cards[name].points for name in named] == [2, 4, 5]


def test_each_player_draws_three_keeps_two_and_hides_them():
    drawn = ("Three cold", "Three warm", "Five warm")
    position = play(start(GAME), *drawn, *(move("keep", goal) for goal in drawn[:2]))
    assert position.state.goals[0] == drawn[:2]
    assert len(position.state.deck) == 22
    assert "Five warm" in position.state.deck
    game, rules = position.game, position.rules
    for seat in (1, 2):
        screen = repr(game.panels(rules, game.view(rules, position.state, seat), seat, NAMES))
        assert ("3 cold masses joined" in screen) == (seat == 1)


def test_a_thing_must_be_taken_before_it_is_placed():
    position = given(table(), lake=(0, 0))
    assert "you hold none" in why_not(position, move("pick", "lake"))
    position = play(position, move("take", "lake"))
    assert (position.state.lake, position.prompt.seat) == ((1, 0), 2)


def test_like_masses_make_sun_and_two_end_the_turn():
    position = play(table(), *place("cold", A1), *place("cold", B1))
    assert board(position).on((A1, B1)) == "sun"
    assert (position.state.cold, position.prompt.seat) == ((7, 9), 2)


def test_a_second_mass_needs_an_empty_square_and_may_be_left_out():
    position = play(table(), *place("warm", A1))
    assert why_not(position, move("pick", "lake"))
    assert why_not(play(position, move("pick", "warm")), move("place", A1))
    assert play(position, STOP).prompt.seat == 2


def test_a_fair_coin_is_tossed_for_each_edge_between_warm_and_cold():
    position = play(laid(table(), {A1: "cold", C1: "cold"}), *place("warm", B1))
    assert isinstance(position.prompt, Chance)
    assert position.prompt.weights == (50, 50)
    position = play(position, "rain", "thunderstorm")
    assert board(position).around(B1) == ["rain", "thunderstorm", ""]
    assert measures(position)["coin_share"] == 1


def test_a_lake_makes_snow_now_and_later():
    masses = {A1: "cold", B1: "warm", C1: "warm"}
    position = laid(table(), masses, {(A1, B1): "thunderstorm", (B1, C1): "sun"})
    assert why_not(play(position, move("pick", "lake")), move("place", A1))
    position = play(position, *place("lake", B1), BOB_WAITS)
    assert why_not(play(position, move("pick", "mountain")), move("place", B1))
    position = play(position, *place("cold", B2), STOP)
    assert board(position).around(B1) == ["snow", "sun", "snow"]
    assert measures(position)["changes_per_edge"] == 1 / 3


def test_a_mountain_turns_one_chosen_rain_to_sun():
    masses = {A1: "cold", B1: "warm", C1: "cold", B2: "cold"}
    weather = {(A1, B1): "rain", (B1, C1): "rain", (B1, B2): "thunderstorm"}
    position = play(laid(table(), masses, weather), *place("mountain", B1))
    assert [each.towards for each in position.prompt.moves] == [A1, C1]
    position = play(position, move("clear", C1))
    assert board(position).around(B1) == ["rain", "sun", "thunderstorm"]
    assert (measures(position)["changes_by_mountain"], position.prompt.seat) == (1, 2)


def test_masses_are_joined_by_edges_and_not_by_corners():
    assert shows("Three warm", dict.fromkeys([A1, B1, B2], "warm"))
    assert not shows("Three warm", dict.fromkeys([A1, B1, C2], "warm"))
    assert not shows("Three cold", dict.fromkeys([A1, B1, B2], "warm"))
    assert not shows("Five warm", dict.fromkeys([A1, B1, C1, D1, B3], "warm"))


def test_an_edge_is_in_the_region_of_each_of_its_squares():
    assert shows("Rain in NW and NE", weather={(C1, D1): "rain"})
    assert not shows("Rain in NW and NE", weather={(B1, C1): "rain"})
    assert not shows("Rain in SW and NE", weather={(C1, D1): "rain"})
    assert not shows("Thunderstorm in NW and NE", weather={(C1, D1): "rain"})


@pytest.mark.parametrize(
    ("goal", "around", "is_met"),
    [
        ("Two thunderstorms", "thunderstorm thunderstorm thunderstorm sun", True),
        ("Two of rain", "rain thunderstorm snow sun", False),
        ("Mixed weather", "rain thunderstorm snow sun", True),
        ("Mixed weather", "rain rain snow sun", False),
        ("Three of sun", "sun sun rain sun", True),
        ("Four of sun", "sun sun rain sun", False),
    ],
)
def test_weather_on_the_edges_of_one_square(goal, around, is_met):
    assert shows(goal, weather=zip(layout_of(3).sides[B2], around.split(), strict=True)) == is_met


def test_weather_on_two_squares_does_not_add_up():
    assert not shows("Two of snow", weather={(A1, B1): "snow", (A2, B2): "snow"})


def test_a_goal_scores_after_the_turn_whoever_made_it():
    position, log = laid(table(bob="Three warm"), {A1: "warm", C1: "warm"}), []
    position = play(position, *place("warm", B1))
    assert position.state.met == ((), ())
    position = play(position, STOP, log=log)
    assert GoalMet(2, "Three warm", 2) in log
    assert measures(position)["goals_met_by_rivals", 2] == 1


def test_a_drawn_goal_that_the_board_shows_scores_at_once():
    position = laid(table(), dict.fromkeys([A1, B1, C1], "cold"))
    steps = move("draw-goals"), "Five cold", "Three cold", move("keep", "Three cold")
    position = play(position, *steps)
    assert position.state.met[0] == ("Three cold",)
    assert len(position.state.deck) == 24 - 3
    assert measures(position)["goals_met_when_drawn"] == 1


def test_an_empty_deck_cannot_be_drawn_from():
    assert "the deck is empty" in why_not(given(table(), deck=()), move("draw-goals"))


@pytest.mark.parametrize(
    ("goals", "scores", "winners"),
    [(("Three warm", "Five cold"), (2, -4), (1,)), (FAR_GOALS, (-6, -6), (1, 2))],
)
def test_a_full_board_ends_the_game_and_unmet_goals_count_against(goals, scores, winners):
    masses = dict.fromkeys(list(layout_of(3).squares)[1:], "warm")
    position = play(laid(table(*goals), masses), *place("warm", A1))
    assert position.prompt == Over("board-full", winners, scores)


@pytest.mark.parametrize("mass", ["warm", "cold"])
def test_sensible_completes_its_own_goal(mass):
    position = given(laid(table(f"Three {mass}"), {A1: mass, C1: mass}), deck=())
    game, rules, rng = position.game, position.rules, Random(0)
    for _ in range(2):
        view = game.view(rules, position.state, 1)
        position = play(position, game.bots["sensible"](rules, view, position.prompt, rng))
    assert board(position).mass(B1) == mass


def test_sensible_draws_goals_while_an_empty_board_is_likely_to_meet_them_by_itself():
    position = table()
    view = position.game.view(position.rules, position.state, 1)
    chosen = position.game.bots["sensible"](position.rules, view, position.prompt, Random(0))
    assert chosen == move("draw-goals")


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (2, {}),
        (4, {"region_size": 2, "goals_dealt": 6, "goals_dealt_kept": 6, "rain_percent": 100}),
        (3, {"region_size": 2, "masses_per_turn": 1, "things_taken": 4, "unmet_penalty": 0}),
    ],
)
def test_sensible_fills_the_board(players, options):
    for end, _ in simulate(start(GAME, players, **options), ["sensible"] * players, 2):
        assert end.ending == "board-full"
