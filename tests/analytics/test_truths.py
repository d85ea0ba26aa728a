"""A figure is right, or says that it cannot tell."""

from pathlib import Path

import pytest
from scipy import stats as scipy

from running import takeback
from sitting import rows, write_game
from takeback.analytics.db import questions
from takeback.analytics.simulation.batches import play_batch
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.metrics import Metric
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.simulation.seatings import all_seatings
from takeback.analytics.simulation.tally import Tally
from takeback.analytics.statistics import stats
from takeback.core.contract.options import changed
from takeback.core.loading import library
from truths import truth

QUICK = ["--seed", 1, "--jobs", 1, "--json"]


def simulated(game, *flags):
    run = takeback("simulate", game, *flags, *QUICK).json
    return run | {metric["name"]: metric for metric in run["metrics"]}


def verdicts(game, *expectations, shared=""):
    Path("e.toml").write_text(
        f"game = '{game}'\ngames = 200\n{shared}"
        + "".join(f"\n[[expect]]\n{each}" for each in expectations)
    )
    return [
        each["verdict"]
        for each in takeback("expect", "e.toml", *QUICK[2:], code=None).json["expectations"]
    ]


def test_no_command_gives_a_verdict_on_the_games_that_survive_a_cap():
    game, win = truth("stalling"), ["--metric", "win:seat-1", "-n", 400]
    run = takeback("compare", game, "--b", "knob=8", *win, *QUICK).json
    change = next(each for each in run["metrics"] if each["name"] == "win:seat-1")
    assert change["a"] == pytest.approx(0.5, abs=0.08)
    assert change["low"] <= 0 <= change["high"]
    assert "Cannot tell whether win:seat-1 changed" in takeback("runs", run["run_id"]).words
    _, stalled = takeback("sweep", game, "--vary", "knob=0,8", *win, *QUICK).json["points"]
    assert stalled["low"] < 0.5 < stalled["high"]
    run = simulated(game, "--set", "knob=8")
    assert (run["win:seat-1"]["low"] < 0.5, run["rounds"]["high"]) == (True, None)
    asked = [
        "measure = 'win:seat-1'\nabove = '70%'",
        "sql = 'SELECT session_id, won AS value FROM seats WHERE seat = 1'\nabove = '70%'",
        "sql = 'SELECT avg(won::INT) FROM seats WHERE seat = 1'\nabove = '70%'",
        "measure = 'rounds'\nstatistic = 'mean'\nbelow = 3",
        "measure = 'win:seat-1'\nabove = '30%'",  # That holds however the others would end.
    ]
    assert verdicts(game, *asked, shared="rules = 'knob=8'") == ["unclear"] * 4 + ["holds"]


def test_equal_bots_do_equally_well_whoever_they_sit_beside():
    run = simulated(truth("passing"), "--bots", "ann,bob,last", "-n", 60)
    assert [run[f"win:{bot}"]["value"] for bot in ("ann", "bob", "last")] == [0.5, 0.5, 0]


def test_a_team_is_played_by_one_bot_and_its_win_is_no_tie(folder):
    run = simulated(truth("partners"), "--bots", "ann,last", "-n", 10)
    assert (run["win:ann"]["value"], "shared-wins" in run) == (1, False)
    assert (
        len(
            rows(
                folder,
                "SELECT DISTINCT list(controller ORDER BY seat) FROM seats GROUP BY session_id",
            )
        )
        == 2
    )


@pytest.mark.parametrize(("bots", "count"), [("ab", 2), ("abab", 6), ("abcd", 24), ("aab", 3)])
def test_every_distinct_seating_comes_once(bots, count):
    seatings = all_seatings(tuple(bots), ())
    assert len(seatings) == len(set(seatings)) == count


def test_games_that_all_came_out_alike_promise_nothing():
    game = truth("lottery")
    run = simulated(game, "-n", 30)
    assert (run["gold"]["value"], run["gold"]["low"], run["rounds"]["low"]) == (5, None, None)
    alike = ["measure = 'gold'\nat_most = 6", "measure = 'gold'\nversus = 'knob=0'\nbelow = 1"]
    assert verdicts(game, *alike) == ["unclear", "unclear"]


def test_a_repeated_run_is_told_apart_and_counts_once(folder):
    for games in (20, 30, 30):
        takeback("simulate", "pig", "-n", games, *QUICK)
    takeback("simulate", "pig", "-n", 5, "--bots", "random", *QUICK)
    assert rows(
        folder, "SELECT count(*), (SELECT count(*) FROM repeats) FROM distinct_sessions"
    ) == [(35, 50)]
    assert sorted(row[6] for row in rows(folder, questions.general()["Wins by seat"])) == [
        5,
        5,
        30,
        30,
    ]
    rolls = "SELECT count(*) FROM session_events WHERE kind = 'roll'"
    assert rows(folder, "SELECT sum(taken) FROM distinct_offers WHERE move = 'roll'") == rows(
        folder, rolls
    )
    asked = ["SELECT count(*) FROM results", "SELECT session_id, rounds AS value FROM results"]
    Path("e.toml").write_text("".join(f"[[expect]]\nsql = '{sql}'\nabove = 1\n" for sql in asked))
    total, each = takeback("expect", "e.toml", "--json").json["expectations"]
    assert (total["value"], each["count"]) == (35, 35)


def test_sole_and_shared_wins_are_shown_apart():
    run = simulated(truth("rolling"), "-n", 900)
    for name, share in {
        "sole-win:seat-1": 15 / 36,
        "shared-win:seat-2": 6 / 36,
        "shared-wins": 6 / 36,
    }.items():
        assert run[name]["low"] < share < run[name]["high"]
    assert "wins alone" in takeback("runs", run["run_id"]).out


def test_bots_that_always_play_one_game_are_owned_up_to():
    run = takeback("simulate", truth("passing"), "--bots", "ann", "-n", 50, *QUICK)
    assert run.json["distinct_games"] == 1
    assert "only 1 distinct game" in run.err


def test_a_game_that_did_not_end_gives_the_true_cause():
    endless = write_game(
        a=("players = 1", "players = 1\ndef round_of(rules, state): return 11"),
        b=("state + event.n", "state"),
    )
    said = takeback("simulate", endless, "-n", 1, "--no-store", "--jobs", 1).words
    assert "stopped after 100,000 events, the first of them in round 11" in said
    assert "cut off at round" not in said
    said = takeback(
        "simulate", write_game(a=("state + event.n", "1 / 0")), "-n", 2, "--jobs", 1
    ).words
    assert "Every game crashed" in said
    assert "every move was made" not in said


def sample(name, seed, games, knob=0):
    game = library.load(f"{name}.py")
    job = Job.of(game, changed(game.preset(), {"knob": knob}), seed=seed)
    return Sample(job, [batch := play_batch(job, range(games), None)]), batch


def measured(name, metric, games, knob=0, median=False):
    return lambda seed: (
        sample(name, seed, games, knob)[0].observe(Metric.parse(metric)).estimate(median=median)
    )


def compared(name, metric, games, knob):
    def difference(seed):
        a, b = (
            sample(name, seed, games, each)[0].observe(Metric.parse(metric)) for each in (0, knob)
        )
        return a.change_to(b).estimate

    return difference


def uptake(seed):
    found, batch = sample("habit", seed, 60)
    tally = Tally(found.job)
    tally.add(batch)
    return stats.share(tally.uptake["sensible", "say left"])


def noisy_difference(seed):
    a, b = (
        sample("lottery", 2 * seed + side, 60)[0].observe(Metric.parse("die")) for side in (0, 1)
    )
    return a.change_to(b).estimate


INTERVALS = {
    "a rate": ("rolling", measured("rolling", "sole-win:seat-1", 60), 15 / 36),
    "a rate with capped games": ("stalling", measured("stalling", "win:seat-1", 60, 8), 0.5),
    "a mean": ("lottery", measured("lottery", "die", 60), 100.5),
    "a mean with a rare prize": ("lottery", measured("lottery", "gold", 300, 2000), 15),
    "a median": ("lottery", measured("lottery", "die", 60, median=True), 100.5),
    "how often a move is taken": ("habit", uptake, 30 / 42),
    "a difference of rates": ("rolling", compared("rolling", "sole-win:seat-1", 100, 1), 6 / 36),
    "a difference with capped games": ("stalling", compared("stalling", "win:seat-1", 60, 8), 0),
    "a difference of means": ("lottery", noisy_difference, 0),
    "a difference with a rare prize": ("lottery", compared("lottery", "gold", 300, 2000), 10),
}


@pytest.mark.parametrize("trials", [20, pytest.param(1000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("kind", INTERVALS)
def test_each_kind_of_interval_covers_the_truth(kind, trials):
    name, measure, true_value = INTERVALS[kind]
    truth(name)
    given = [found for found in map(measure, range(trials)) if found.low is not None]
    missed = sum(not found.holds(true_value) for found in given)
    print(
        f"\n{kind}: {len(given) - missed} of {len(given)} intervals cover; {trials - len(given)} cannot tell"
    )
    assert len(given) > trials / 2
    assert missed <= scipy.binom.ppf(0.995, len(given), 0.05)
