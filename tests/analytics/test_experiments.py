"""In the counter game with `most=1`, a game lasts exactly `goal` rounds."""

import shlex
from pathlib import Path

import pytest

from running import refusal, takeback
from sitting import FIVE, play_on, sit, write_game
from takeback.analytics.db import archive
from takeback.analytics.experiments.goals import Goal
from takeback.analytics.experiments.requests import Compare
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.metrics import Kind, Metric

IDLE = ("most:", 'idle: Annotated[bool, Option("Does nothing")] = False\n    most:')
QUICK = ["--set", "most=1", "--jobs", 1, "--seed", 1]


def test_compare_says_what_changed_and_blames_the_right_option():
    game = write_game(a=IDLE)
    arguments = [
        "compare",
        game,
        "--a",
        "goal=5",
        "--b",
        "goal=8,idle=yes",
        "--blame",
        "-n",
        20,
        *QUICK,
    ]
    run = takeback(*arguments, "--json").json
    assert {
        "name": "rounds",
        "a": 5,
        "b": 8,
        "difference": 3,
        "low": 3,
        "high": 3,
        "significant": True,
    }.items() <= run["metrics"][0].items()
    assert [(b["option"], b["difference"], b["significant"]) for b in run["blame"]] == [
        ("goal", 3, True),
        ("idle", 0, False),
    ]
    said = takeback("runs", run["run_id"]).words
    assert "B raises rounds from 5.00 to 8.00" in said
    assert "What mattered, the most first: goal. No clear effect alone: idle." in said


def test_compare_says_when_it_cannot_tell_and_what_it_would_take():
    said = takeback(
        "compare",
        "pig",
        "--a",
        "target=100",
        "--b",
        "target=104",
        "-n",
        12,
        "--seed",
        2,
        "--metric",
        "rounds",
    ).words
    assert "Cannot tell whether rounds changed" in said
    assert "would take about" in said


@pytest.mark.parametrize(
    ("flags", "repairs"),
    [
        ("--preset prototype-2 --b prototype-3", (2, 1)),
        ("--set repair_wood=3 --a prototype-2 --b p3.toml", (3, 3)),
        ("--set repair_wood=3 --b final,repair_wood=0", (3, 0)),
    ],
)
def test_each_side_of_a_comparison_gets_the_rules_that_were_asked_for(flags, repairs):
    Path("p3.toml").write_text('preset = "prototype-3"')
    run = takeback("compare", "dark-winter", *flags.split(), "-n", 2, "--jobs", 1, "--json").json
    assert (run["a"]["repair_wood"], run["b"]["repair_wood"]) == repairs


def test_a_measure_cannot_pass_for_the_length():
    game = write_game(
        a=("players = 1", "players = 1\ndef measures(rules, state): return {'rounds': 99}")
    )
    found = {
        m["name"]: m["value"]
        for m in takeback("simulate", game, "-n", 2, *QUICK, "--json").json["metrics"]
    }
    assert (found["rounds"], found["measure:rounds"]) == (5, 99)


def test_tune_is_not_fooled_by_games_that_do_not_end_or_by_too_few_and_spares_other_files():
    common = ["tune", "pig", "--seed", 1, "--jobs", 1]
    capped = ["--vary", "target=40,100", "--max-rounds", 9, "--goal", "7 to 9 rounds", "-n", 60]
    assert takeback(*common, *capped, "--json").json["options"] == {"target": 40}
    few = ["--vary", "head_start=0,1", "--goal", "seat 1 wins 50%", "-n", 5]
    assert takeback(*common, *few, "--json").json["goals"][0]["verdict"] == "unclear"
    assert "left as it is" in refusal(*common, *few, "-o", write_game())


def test_a_sweep_is_a_curve_or_a_heat_map():
    game = write_game(a=IDLE)
    run = takeback("sweep", game, "--vary", "goal=2..8:3", "-n", 3, *QUICK, "--json").json
    assert [(p["options"]["goal"], p["value"]) for p in run["points"]] == [(2, 2), (5, 5), (8, 8)]
    assert "┤" in takeback("runs", run["run_id"]).out
    both = takeback("sweep", game, "--vary", "goal=2,4", "--vary", "idle", "-n", 3, *QUICK)
    assert "██ 4.00" in both.out
    takeback("report", both.out.split()[-1].rstrip("."), "-o", "heat.html")
    assert "data:image/svg+xml" in Path("heat.html").read_text("utf-8")
    assert "limit is 400" in refusal("sweep", game, "--vary", "goal")
    assert "400 points" in refusal("sweep", game, "--vary", "goal=1..100", "--vary", "most")
    assert "'rounds'" in refusal("sweep", game, "--vary", "goal=1,2", "--metric", "ronds", "-n", 2)


def test_tune_reports_only_the_figure_from_fresh_seeds_and_writes_a_rule_file():
    game = write_game()
    arguments = [
        "tune",
        game,
        "--vary",
        "goal=1..40",
        "--goal",
        "median 17 rounds",
        "-n",
        3,
        *QUICK,
    ]
    run = takeback(*arguments, "--trials", 25, "-o", "best.toml", "--json").json
    assert run["options"] == {"goal": 17}
    assert (run["goals"][0]["verdict"], run["goals"][0]["count"]) == ("met", 12)
    assert takeback("simulate", game, "--rules", "best.toml", "-n", 1, "--json").json["rules"] == {
        "goal": 17,
        "most": 1,
    }
    assert (
        "misses the goal"
        in takeback(
            "tune", game, "--vary", "goal=1..3", "--goal", "9 rounds", "-n", 5, *QUICK
        ).words
    )


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("median 10 days", ("days", True, 10, 10)),
        ("Seat 1 wins 48 to 52%", ("win:seat-1", False, 0.48, 0.52)),
        ("win:seat-2 48%-52%", ("win:seat-2", False, 0.48, 0.52)),
        ("mean strikes = 2.5", ("strikes", False, 2.5, 2.5)),
        ("ending:all-out 5%", ("ending:all-out", False, 0.05, 0.05)),
    ],
)
def test_goals_are_read_as_they_are_said(text, read):
    goal = Goal.read(text)
    assert (goal.metric, goal.median, goal.low, goal.high) == read


EXPECTATIONS = """game = "counter.py"
games = 40
rules = "most=1"

[[expect]]
name = "five rounds"
measure = "rounds"
at_least = 5
at_most = 5

[[expect]]
name = "a longer way takes longer"
measure = "rounds"
rules = { most = 1, goal = 7 }
versus = "most=1"
above = 1.5

[[expect]]
name = "only ones"
sql = "SELECT session_id, bool_and((data->>'n') = '1') AS value FROM events GROUP BY ALL"
above = "80%"
"""


@pytest.mark.parametrize(
    ("more", "verdict", "code"),
    [
        ("measure = 'rounds'\nstatistic = 'median'\nbelow = 6", "holds", 0),
        ("measure = 'rounds'\nabove = 5", "fails", 1),
        ("measure = 'win:seat-1'\nat_least = '99%'", "unclear", 3),
        ("measure = 'ending:capped'\nat_most = 0", "holds", 0),
        ("measure = 'ending:capped'\nat_most = 0\nmax_rounds = 2", "fails", 1),
        (
            "measure = 'rounds'\nrules = 'most=2'\nmax_rounds = 3\nbelow = 4\ngames = 99",
            "unclear",
            3,
        ),
        ("games = 0\nsql = 'SELECT count(*) FROM sessions'\nat_most = 0", "fails", 1),
    ],
)
def test_expectations_hold_fail_or_are_unclear_with_a_game_to_open(folder, more, verdict, code):
    write_game()
    play_on(sit(folder), 1)
    Path("e.toml").write_bytes(
        f"{EXPECTATIONS}\n[[expect]]\n{more}".replace("\n", " \r\n").encode("utf-16")
    )
    found = takeback("expect", "e.toml", "--jobs", 1, "--json", code=code).json["expectations"]
    assert [each["verdict"] for each in found] == ["holds"] * 3 + [verdict]
    assert archive.open_session(folder, found[1]["example"]).position.state == 7


@pytest.mark.parametrize(
    ("more", "said"),
    [
        (
            "measure = 'rounds'\nat_lest = 1",
            "expectation 4: There is no key 'at_lest'. Did you mean 'at_least'",
        ),
        ("measure = 'rounds'", "needs a bound"),
        ("measure = 'win:seat-1'\nbelow = 55", "is a rate"),
        ("above = 1", "either a measure or"),
        ("measure = 'rounds'\nabove = 3\nbelow = 1", "below its lower"),
        ("measure = 'rounds'\nabove = 1\ngames = -1", "games takes a whole number"),
        ("measure = 'runds'\nabove = 1", "Did you mean 'rounds'"),
        ("sql = 'SELECT 1, 2'\nabove = 1", "one number"),
    ],
)
def test_a_bad_expectation_is_refused_with_its_place(more, said):
    write_game()
    Path("e.toml").write_text(f"{EXPECTATIONS}\n[[expect]]\n{more}")
    message = refusal("expect", "e.toml", "-n", 2, "--jobs", 1)
    assert "e.toml" in message
    assert said in message


@pytest.mark.parametrize(("game", "claims"), list(zip(FIVE, (7, 7, 3, 3, 4), strict=True)))
def test_every_claim_of_a_game_ships_as_an_expectation(game, claims):
    found = takeback("expect", game, "-n", 2, "--jobs", 1, "--json", code=None).json["expectations"]
    assert {int(each["name"][0]) for each in found if each["name"][0].isdigit()} == set(
        range(1, claims + 1)
    )


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("rounds", Metric(Kind.ROUNDS)),
        ("win:seat-2", Metric(Kind.WIN, "", 2)),
        ("win:search:50", Metric(Kind.WIN, "search:50")),
        ("ending:draw", Metric(Kind.ENDING, "draw")),
        ("gold:seat-3", Metric(Kind.MEASURE, "gold", 3)),
        ("measure:rounds", Metric(Kind.MEASURE, "rounds")),
        ("measure:score:seat-1", Metric(Kind.MEASURE, "score", 1)),
        ("score", Metric(Kind.MEASURE, "score")),
    ],
)
def test_a_metric_and_its_name_give_each_other(name, metric):
    assert (Metric.parse(name), str(metric)) == (metric, name)


def test_an_experiment_gives_a_typed_result_and_the_command_that_repeats_it(folder):
    experiment = Compare(
        target=str(write_game()), games=9, sets=("most=1",), b="goal=8", blame=True, rotate=False
    )
    with Lab(folder, jobs=0) as lab:
        result = experiment.run(lab)
    assert (result.lead.metric, result.lead.difference.estimate.value) == (Metric(Kind.ROUNDS), 3)
    assert (
        takeback(*shlex.split(experiment.command())[1:], "--json").json["blame"]
        == result.json()["blame"]
    )
