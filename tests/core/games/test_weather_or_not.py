"""Weather or Not?!, rule by rule. A square is its column and row as digits: 34 is c4."""

from random import Random

import pytest

from playing import given, play, simulate, start, walk, why_not
from takeback.core import Choose, Happen, Over, Refused, replace
from takeback.core.contract.codec import HouseRule
from takeback.core.games.weather_or_not.events import (
    Collide,
    Elapse,
    Place,
    PlaceMountain,
    Push,
    Put,
    Step,
    Take,
)
from takeback.core.games.weather_or_not.state import Mass, Player, Weather

GAME = "weather-or-not"
NAMES = ("The table", "Ann", "Bob")


def table(stage="action", masses=(), lakes=(), weather=(), player=None, **options):
    """Ann's turn in round 1, on c4 and bound for h4. Bob is on f6, bound for a3."""
    ann = replace(Player(34, 84), **(player or {}))
    return given(
        start(GAME, **options),
        players=(ann, Player(66, 13)),
        masses=tuple(Mass(*mass) for mass in masses),
        lakes=lakes,
        weather=tuple(Weather(*marker) for marker in weather),
        round=1,
        stage=stage,
    )


def ann(position):
    return position.state.players[0]


def measures(position):
    return position.game.measures(position.rules, position.state)


def label(position, move):
    return position.game.label(position.rules, position.state, move, NAMES)


def house_rule(position, option, value):
    return position.after(HouseRule(option, value), "rule")


def text(line):
    return "".join(getattr(p, "text", p) for p in (line if isinstance(line, list) else [line]))


def test_a_d4_picks_each_start_and_goal_and_the_step_off_the_border_is_made_for_seat_1():
    position = start(GAME)
    assert list(position.prompt.outcomes) == [1, 2, 3, 4]
    position = play(position, 1, 4, 2, 3)
    assert position.state.players == (Player(pawn=23, goal=86), Player(pawn=84, goal=15))
    assert (position.round, position.prompt.seat) == (1, 1)


def test_a_pawn_must_step_orthogonally_and_the_shortest_way_is_listed_first():
    moves = table("move").prompt.moves
    assert moves[0] == Step(1, 44)
    assert set(moves) == {Step(1, square) for square in (44, 24, 33, 35)}


def test_the_border_is_closed_but_for_ones_own_goal():
    assert "border is closed" in why_not(table("move", player={"pawn": 75}), Step(1, 85))
    assert "border is closed" in why_not(table("move", player={"pawn": 23}), Step(1, 13))
    assert why_not(table("move", player={"pawn": 74}), Step(1, 84)) is None


def test_pawns_ignore_masses_lakes_and_each_other():
    position = table("move", [(66, "warm", 2)], (66,), player={"pawn": 56})
    assert ann(play(position, Step(1, 66))).pawn == 66


@pytest.mark.parametrize(("kind", "points"), [("snow", 1), ("rain", -1), ("thunderstorm", -2)])
@pytest.mark.parametrize(("maker", "by"), [(1, "maker"), (2, "opponent")])
def test_crossing_weather_scores_and_removes_it_whoever_made_it(kind, points, maker, by):
    position = play(table("move", weather=[((24, 34), kind, maker)]), Step(1, 24))
    assert (ann(position).score, position.state.weather) == (points, ())
    counted = measures(position)
    assert counted[f"points_{kind}", 1] == points
    assert counted[f"{kind}_crossed_by_{by}", maker] == counted[f"{kind}_crossed_by_{by}"] == 1


def test_weather_beside_the_way_is_left_alone():
    position = play(table("move", weather=[((44, 45), "rain", 2)]), Step(1, 44))
    assert (ann(position).score, len(position.state.weather)) == (0, 1)


def test_the_goal_scores_2_and_the_next_is_on_the_opposite_side():
    position = play(table("move", player={"pawn": 74}), Step(1, 84), 3)
    assert (ann(position).score, ann(position).goal) == (2, 15)
    assert Take(1, "cold") in position.prompt.moves
    assert measures(position)["points_goals", 1] == 2


def test_ten_points_win_at_once():
    by_goal = play(table("move", player={"pawn": 74, "score": 9}), Step(1, 84))
    assert by_goal.prompt == Over("target-reached", (1,), (11, 0))
    by_snow = table("move", weather=[((34, 44), "snow", 2)], player={"score": 9})
    assert play(by_snow, Step(1, 44)).prompt == Over("target-reached", (1,), (10, 0))


def test_one_action_ends_the_turn_and_the_second_turn_ends_the_round():
    position = play(table(), Take(1, "lake"))
    assert (ann(position).hand, position.prompt.seat, position.round) == ((0, 0, 1, 0), 2, 1)
    position = play(position, Step(2, 56), Take(2, "cold"))
    assert (position.prompt.seat, position.round) == (1, 2)


def test_placing_needs_the_things_in_hand():
    assert table().prompt.moves == [Take(1, "cold"), Take(1, "warm"), Take(1, "lake")]
    assert "cold mass" in why_not(table(), Place(1, "cold"))
    assert "warm mass" in why_not(table(player={"hand": (1, 0, 1, 0)}), Place(1, "lake"))


def test_a_mass_goes_on_any_inner_square_without_one():
    position = table(masses=[(55, "warm", 2)], lakes=(44,), player={"hand": (1, 0, 0, 0)})
    position = play(position, Place(1, "cold"))
    assert len(position.prompt.moves) == 6 * 6 - 1
    assert why_not(position, Put(1, "cold", 55)) == "a mass is already there"
    position = play(position, Put(1, "cold", 44))
    assert (position.state.mass_on(44), ann(position).hand) == (Mass(44, "cold", 1), (0, 0, 0, 0))


def test_a_lake_comes_with_a_warm_mass_where_there_is_no_lake():
    position = play(table(lakes=(44,), player={"hand": (0, 1, 1, 0)}), Place(1, "lake"))
    assert why_not(position, Put(1, "lake", 44)) == "a lake is already there"
    state = play(position, Put(1, "lake", 55)).state
    assert (state.masses, state.lakes) == ((Mass(55, "warm", 1),), (44, 55))
    assert state.players[0].hand == (0, 0, 0, 0)


def test_nothing_is_placed_where_no_square_is_free():
    lakes = tuple(10 * column + row for column in range(2, 8) for row in range(2, 8))
    position = table(lakes=lakes, player={"hand": (0, 1, 1, 0)})
    assert why_not(position, Place(1, "lake")) == "no square is free"
    assert why_not(position, Place(1, "warm")) is None


def test_only_an_own_mass_is_pushed_never_onto_the_border_and_its_lake_stays():
    position = table(masses=[(22, "warm", 1), (55, "cold", 2)], lakes=(22,))
    pushes = {move for move in position.prompt.moves if isinstance(move, Push)}
    assert pushes == {Push(1, "warm", 22, 32), Push(1, "warm", 22, 23)}
    assert "border" in why_not(position, Push(1, "warm", 22, 12))
    state = play(position, Push(1, "warm", 22, 23)).state
    assert (state.mass_on(22), state.mass_on(23), state.lakes) == (None, Mass(23, "warm", 1), (22,))


@pytest.mark.parametrize("owner", [1, 2])
@pytest.mark.parametrize(
    ("moving", "met", "lakes", "makes", "reason"),
    [
        ("cold", "warm", (), "thunderstorm", "a cold front"),
        ("cold", "warm", (44,), "thunderstorm", "a cold front"),
        ("warm", "cold", (), "rain", "a warm front"),
        ("warm", "cold", (54,), "rain", "a warm front"),
        ("cold", "warm", (54,), "snow", "lake-effect"),
    ],
)
def test_a_collision_makes_weather_and_says_why(moving, met, lakes, makes, reason, owner):
    before, log = table(masses=[(44, moving, 1), (54, met, owner)], lakes=lakes), []
    after = play(before, Collide(1, makes, 44, 54), log=log)
    assert after.state.weather == (Weather((44, 54), makes, 1),)
    assert (after.state.masses, after.state.lakes) == ((), lakes)
    assert measures(after)[f"{makes}_made", 1] == 1
    assert reason in before.game.describe(before.rules, before.state, log[1], NAMES, 1)


def test_warm_onto_a_warm_lake_evaporates_it():
    position = table(masses=[(44, "warm", 1), (54, "warm", 2)], lakes=(54,))
    state = play(position, Collide(1, "evaporation", 44, 54)).state
    assert state.masses == state.lakes == state.weather == ()


@pytest.mark.parametrize(("kind", "lakes"), [("cold", ()), ("cold", (54,)), ("warm", (44,))])
def test_no_other_collision_is_allowed(kind, lakes):
    position = table(masses=[(44, kind, 1), (54, kind, 2)], lakes=lakes)
    assert not any(isinstance(move, Collide) for move in position.prompt.moves)
    reason = {"cold": "both are cold air", "warm": "that needs a lake"}[kind]
    assert why_not(position, Push(1, kind, 44, 54)) == reason


def test_new_weather_replaces_old():
    position = table(masses=[(54, "warm", 1), (44, "cold", 2)], weather=[((44, 54), "snow", 2)])
    assert play(position, Collide(1, "rain", 54, 44)).state.weather == (
        Weather((44, 54), "rain", 1),
    )


def test_a_mountain_removes_weather_and_itself():
    rain, move = [((44, 54), "rain", 2)], PlaceMountain(1, "rain", (44, 54))
    assert why_not(table(), Take(1, "mountain"))
    assert ann(play(table(mountains=True), Take(1, "mountain"))).hand == (0, 0, 0, 1)
    assert "mountain" in why_not(table(weather=rain, mountains=True), move)
    position = play(table(weather=rain, mountains=True, player={"hand": (0, 0, 0, 1)}), move)
    assert (position.state.weather, ann(position).hand) == ((), (0, 0, 0, 0))


def test_with_28_spots_a_goal_is_any_other_border_square():
    position = play(table("move", player={"pawn": 74}, goal_spots=28), Step(1, 84))
    assert len(position.prompt.outcomes) == 27
    assert "h4" not in position.prompt.outcomes
    position = play(position, "h5", Take(1, "cold"), Step(2, 56), Take(2, "cold"))
    assert set(position.prompt.moves) == {Step(1, 85), Step(1, 74)}


def test_a_corner_is_entered_and_left_diagonally():
    assert Step(1, 11) in table("move", player={"pawn": 22, "goal": 11}, goal_spots=28).prompt.moves
    for pawn, goal in [(12, 11), (11, 12)]:
        position = table("move", player={"pawn": pawn, "goal": goal}, goal_spots=28)
        assert position.prompt == Happen(Step(1, 22))


@pytest.mark.parametrize(("score", "winners"), [(3, (1,)), (2, ()), (1, (2,))])
def test_running_out_of_time_costs_2_and_the_higher_score_wins(score, winners):
    position = play(table(preset="version-2", player={"score": score}), Elapse(1, 299_000))
    assert position.prompt.clock.left_ms == 1000
    assert play(position, Elapse(1, 1000)).prompt == Over("out-of-time", winners, (score - 2, 0))


def test_a_bot_is_charged_once_a_turn():
    [(over, playout)] = simulate(start(GAME, preset="version-2"), ["sensible"] * 2, 1)
    assert (over.ending, playout.round) == ("out-of-time", 300 // 5)
    assert table().prompt.clock is None


def test_house_rules_take_effect_at_once():
    position = table(player={"score": 4, "used_ms": 20_000}, clock_seconds=60)
    assert house_rule(position, "target", 4).prompt.winners == (1,)
    assert play(house_rule(position, "clock_seconds", 10)).prompt.ending == "out-of-time"


def test_start_masses_lie_on_different_inner_squares():
    position = play(start(GAME, start_masses=2), 1, 1, 1, 1, "b2", "c3", "d4")
    assert len(position.prompt.outcomes) == 36 - 3
    assert play(position, "e5").state.masses == (
        Mass(22, "cold", 1),
        Mass(33, "cold", 2),
        Mass(44, "warm", 1),
        Mass(55, "warm", 2),
    )


@pytest.mark.parametrize("options", [{"goal_spots": 7}, {"goal_spots": 14}, {"target": 0}])
def test_rules_that_make_no_game_are_refused(options):
    with pytest.raises(Refused):
        start(GAME, **options)


def test_a_push_previews_what_it_would_make():
    position = table(masses=[(44, "cold", 1), (54, "warm", 2)], lakes=(54,))
    shown = label(position, Collide(1, "snow", 44, 54))
    assert shown.cell == (4, 4)
    assert shown.preview[(4, 3), (4, 4)].name == "snow"
    assert "snow (+1)" in shown.detail


def test_the_board_shows_owners_lakes_and_weather_without_colour():
    masses = [(34, "warm", 2), (44, "cold", 1), (54, "warm", 1)]
    position = table(masses=masses, lakes=(34, 54), weather=[((64, 74), "rain", 1)])
    grid = position.game.panels(position.rules, position.state, 1, NAMES)[0]
    assert "|".join(text(cell.text) for cell in grid.rows[4]) == " 2 |   |●w2| C1|≈W1|   |   | ○ "
    assert grid.edges[(4, 5), (4, 6)].text == "/"


def any_start(rng):
    options = {}
    for name, found in start(GAME).game.options.items():
        low, high = int(found.option.low), int(found.option.high)
        options[name] = rng.choice([low, high, rng.randint(low, high), found.default])
    size = options["board_size"]
    options["mountains"] = rng.random() < 0.5
    options["goal_spots"] = rng.choice([2, 8, 2 * (size - 2), 4 * (size - 1)])
    options["target"] = options["target"] or int(not options["clock_seconds"])
    return start(GAME, seed=rng.randrange(1000), **options)


@pytest.mark.parametrize(
    "bot", ["random", "walker", "saboteur", "snowmaker", "mountaineer", "sensible"]
)
def test_invariants_hold_and_panels_fit_under_any_options(bot):
    rng = Random(bot)
    for _ in range(5):
        for count, position in enumerate(walk(any_start(rng), bot)):
            state, size = position.state, position.rules.board_size
            squares = [mass.square for mass in state.masses]
            edges = [marker.edge for marker in state.weather]
            assert all(len(set(each)) == len(each) for each in (squares, edges, state.lakes))
            for square in (*squares, *state.lakes, *(end for edge in edges for end in edge)):
                assert 1 < square // 10 < size and 1 < square % 10 < size
            assert all(min(player.hand) >= 0 for player in state.players)
            if count % 50 == 0:
                assert_fits(position)
            if position.round > 60:
                break
        counted = measures(position)
        for seat, player in enumerate(state.players, 1):
            sources = ("goals", "snow", "rain", "thunderstorm", "clock")
            assert player.score == sum(counted.get((f"points_{s}", seat), 0) for s in sources)


def assert_fits(position):
    names = ("The table", "A very long name indeed", "Bob")
    grid, scores, card, *_ = position.game.panels(position.rules, position.state, 1, names)
    assert all(len(text(cell.text)) <= 3 for row in grid.rows for cell in row)
    room = 78 - (4 * len(grid.rows) + 3) - 2
    for panel in (scores, card):
        rows = [panel.columns, *panel.rows] if panel.columns else panel.rows
        assert sum(max(len(text(c)) for c in col) + 1 for col in zip(*rows, strict=True)) <= room
    assert 3 + 1 + len(scores.rows) + len(card.rows) <= 10
    if isinstance(position.prompt, Choose):
        assert all(len(label(position, move).text) <= 24 for move in position.prompt.moves)


@pytest.mark.parametrize(
    ("better", "worse"),
    [("sensible", "random"), ("sensible", "walker"), ("saboteur", "walker"), ("walker", "random")],
)
def test_bots_rank_as_their_play_suggests(better, worse):
    wins = 0
    for seat, bots in [(1, [better, worse]), (2, [worse, better])]:
        ends = [over for over, _ in simulate(start(GAME), bots, 10)]
        wins += sum(over is not None and over.winners == (seat,) for over in ends)
    assert wins >= 16


@pytest.mark.parametrize(
    ("bot", "made"),
    [
        ("walker", set()),
        ("mountaineer", set()),
        ("saboteur", {"thunderstorm"}),
        ("snowmaker", {"snow"}),
    ],
)
def test_each_plain_bot_makes_only_its_own_weather(bot, made):
    events = [e for _, playout in simulate(start(GAME), [bot] * 2, 3) for e in playout.events]
    assert {event.makes for event in events if isinstance(event, Collide)} == made


def test_sensible_walks_round_a_storm_or_levels_it():
    storm = [((34, 44), "thunderstorm", 2)]
    walking = table("move", weather=storm)
    levelling = table(weather=storm, mountains=True, player={"hand": (0, 0, 0, 1)})
    bot = walking.game.bots["sensible"]
    assert bot(walking.rules, walking.state, walking.prompt, Random(0)).square in (33, 35)
    move = bot(levelling.rules, levelling.state, levelling.prompt, Random(0))
    assert move == PlaceMountain(1, "thunderstorm", (34, 44))


def decide(bot, position):
    return position.game.bots[bot](position.rules, position.state, position.prompt, Random(0))


@pytest.mark.parametrize("bot", ["sensible", "mountaineer"])
def test_a_mountain_is_taken_before_the_snow_falls_and_used_only_on_the_opponents_snow(bot):
    assert decide(bot, table(masses=[(56, "cold", 2)], mountains=True)) == Take(1, "mountain")
    holding = {"mountains": True, "player": {"hand": (0, 0, 0, 1)}}
    beside_bob = table(weather=[((56, 66), "snow", 2)], **holding)
    assert decide(bot, beside_bob) == PlaceMountain(1, "snow", (56, 66))
    beside_ann = table(weather=[((34, 44), "snow", 2)], **holding)
    assert not isinstance(decide(bot, beside_ann), PlaceMountain)


def test_sensible_makes_no_snow_while_the_opponent_holds_a_mountain():
    masses, hand = [(34, "cold", 1), (44, "warm", 1)], (0, 0, 0, 1)
    position = table(masses=masses, lakes=(44,), mountains=True)
    snow = Collide(1, "snow", 34, 44)
    assert decide("sensible", position) == snow
    guarded = given(position, players=(ann(position), Player(66, 13, hand=hand)))
    assert decide("sensible", guarded) != snow


def test_start_lakes_lie_on_different_inner_squares():
    position = play(start(GAME, start_lakes=2), 1, 4, 2, 3)
    assert len(position.prompt.outcomes) == 6 * 6
    position = play(position, "c4")
    assert len(position.prompt.outcomes) == 6 * 6 - 1
    state = play(position, "g7").state
    assert (state.lakes, state.masses, state.round) == ((34, 77), (), 1)


def test_start_lakes_leave_the_rest_of_a_seeds_set_up_alone():
    def opening(**options):
        positions = walk(start(GAME, seed=5, start_masses=2, **options))
        return next(position.state for position in positions if position.state.round)

    with_lakes = opening(start_lakes=3)
    assert len(with_lakes.lakes) == 3
    assert replace(with_lakes, lakes=()) == opening()


def test_every_action_and_its_explanation_fit_beside_the_board_in_80_columns():
    for position in walk(start(GAME, preset="version-2", seed=1, start_masses=4, start_lakes=4)):
        if position.state.stage != "action" or not isinstance(position.prompt, Choose):
            continue
        details = [(move, label(position, move).detail) for move in position.prompt.moves]
        for move, detail in (*details, *dict(position.prompt.barred).items()):
            assert len(label(position, move).text) <= 21
            assert len(detail) <= 18 or "replacing" in detail


def test_squares_to_place_on_are_listed_down_the_board():
    position = play(table(player={"hand": (1, 0, 0, 0)}), Place(1, "cold"))
    assert [move.square for move in position.prompt.moves[:7]] == [27, 26, 25, 24, 23, 22, 37]


def test_rain_takes_five_actions_and_a_mountain_undoes_it_in_two():
    position = table(mountains=True)
    rain = [
        [Take(1, "cold")],
        [Take(1, "warm")],
        [Place(1, "cold"), Put(1, "cold", 52)],
        [Place(1, "warm"), Put(1, "warm", 42)],
        [Collide(1, "rain", 42, 52)],
    ]
    for action in rain:
        position = given(play(position, *action), seat=1, stage="action")
    assert position.state.weather == (Weather((42, 52), "rain", 1),)
    for move in (Take(2, "mountain"), PlaceMountain(2, "rain", (42, 52))):
        position = play(given(position, seat=2, stage="action"), move)
    assert position.state.weather == ()
