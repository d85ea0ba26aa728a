"""The method itself: how often it cries wolf, and whether it finds what is there."""

from random import Random

import pytest
from scipy import stats as scipy

from sitting import write_game
from takeback.analytics.experiments.changes import all_changes
from takeback.analytics.simulation.batches import play_batch
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats
from takeback.core.contract.options import changed
from takeback.core.loading import library


def sample(game, seed, games, **options):
    job = Job.of(game, changed(game.preset(), options), seed=seed)
    return Sample(job, [play_batch(job, range(games), None)])


@pytest.mark.parametrize(
    ("game_id", "options", "games", "trials"),
    [
        ("pig", {"target": 15}, 40, 100),
        pytest.param("dark-winter", {}, 50, 300, marks=pytest.mark.soak),
    ],
)
def test_a_rule_set_against_itself_seldom_raises_an_alarm(game_id, options, games, trials):
    game, alarms = library.load(game_id), 0
    for trial in range(trials):
        a, b = (sample(game, 2 * trial + side, games, **options) for side in (0, 1))
        alarms += any(change.significant for change in all_changes(a, b))
    print(f"\n{game_id} against itself: {alarms} alarms in {trials} comparisons")
    assert alarms <= scipy.binom.ppf(0.99, trials, 0.05)


def test_a_planted_effect_is_found_at_its_size():
    # Steps of exactly 1 take as many rounds as the goal is far.
    game = library.load(str(write_game()))
    a, b = sample(game, 1, 30, most=1, goal=5), sample(game, 2, 30, most=1, goal=8)
    (change,) = all_changes(a, b)
    assert (str(change.metric), change.significant, change.difference.estimate.value) == (
        "rounds",
        True,
        3,
    )


def test_intervals_and_tests_agree_with_scipys_own():
    rng = Random(1)
    a = [rng.gauss(0, 1) for _ in range(80)]
    b = [x + rng.gauss(0.1, 0.5) for x in a]
    found, theirs = stats.paired(a, b), scipy.ttest_rel(b, a)
    assert found.p == pytest.approx(theirs.pvalue)
    assert (found.estimate.low, found.estimate.high) == pytest.approx(
        tuple(theirs.confidence_interval())
    )
    assert stats.mean(a).high == pytest.approx(scipy.ttest_1samp(a, 0).confidence_interval().high)
    order = scipy.quantile_test(a).confidence_interval()
    assert (stats.median(a).low, stats.median(a).high) == tuple(order)
    assert stats.rate(0, 100).high == pytest.approx(1 - 0.025 ** (1 / 100))


def test_a_few_differing_pairs_are_not_enough():
    assert stats.paired([0] * 4, [3] * 4).p == 2 / 2**4
    assert stats.paired([0, 1] * 50, [0, 1] * 50, is_rate=True).estimate.high > 0
    assert stats.mean([2.5] * 3).low is None
    assert stats.paired([1] * 3, [0] * 3, is_rate=True).estimate.high > 0


def test_holm_steps_down_and_stops_at_the_first_that_fails():
    # The thresholds are 0.05/4, 0.05/3, 0.05/2 and 0.05.
    assert stats.holm([0.04, 0.01, 0.03, 0.016]) == [False, True, False, True]


def test_games_needed_follows_the_usual_formula():
    difference = stats.Difference(0, 0.1, stats.Estimate(0.1, -1, 1, 10), 0.5, 1.0)
    assert stats.games_needed(difference, 1) == 780  # (1.96 + 0.84)² / 0.1² is 785.
