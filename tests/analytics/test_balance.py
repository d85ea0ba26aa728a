"""`balance` and its kin. How many flaws it finds with its own bots is measured by `make bench`."""

from pathlib import Path
from random import Random

import pytest

from flawed import path_of
from running import drive, refusal, takeback
from sitting import play_on, sit, write_game
from takeback.analytics.balance.branching import Fork, Plan, play_forks
from takeback.analytics.balance.cures import changed_lengths, find_cure
from takeback.analytics.balance.findings import Finding, Remedy
from takeback.analytics.balance.games import Played
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.result import Audit
from takeback.analytics.balance.worth import Worths
from takeback.analytics.db import archive
from takeback.analytics.experiments.sequential import Sequential
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.statistics.stats import Estimate
from takeback.core.contract.codec import move_name
from takeback.core.contract.options import changed
from takeback.core.loading import library
from takeback.tui.screens.lab import LabScreen


def audit(game, *flags, minutes=0.06):
    return takeback(
        "balance",
        game,
        "--bots",
        "random",
        "--minutes",
        minutes,
        "--jobs",
        1,
        "--seed",
        1,
        "--json",
        *flags,
    ).json


def kinds(found):
    return [(finding["kind"], finding["subject"]) for finding in found["findings"]]


def forks_of(worths, count, seed):
    """Dear cards are on offer only to those who are ahead, which misleads any plain win rate."""
    rng = Random(seed)
    for game in range(count):
        purse = rng.randint(2, 6)
        offered = rng.sample([name for name in worths if int(name[-1]) <= purse], 2)
        payoffs = {name: 0.1 * purse + worths[name] + rng.gauss(0, 0.05) for name in offered}
        yield Fork(game, 0, 0.5, "", "", payoffs, {})


def test_worth_is_measured_against_the_cost_curve_and_its_interval_holds():
    prices = {f"buy {letter}{price}": price for price in range(1, 7) for letter in "ab"}
    truth = {name: 0.01 * price + 0.05 * (name == "buy a3") for name, price in prices.items()}
    held = 0
    for seed in range(40):
        worths = Worths(list(forks_of(truth, 1500, seed)), prices)
        assert max(worths.moves.values(), key=lambda worth: worth.value).name == "buy a3"
        held += worths.moves["buy a3"].estimate.holds(0.05)
    assert held >= 35
    assert worths.curves["buy"][1] == pytest.approx(0.01, abs=0.004)


def test_a_spoiled_card_is_named_with_a_game_that_shows_it(folder):
    found = audit(
        path_of("bazaar"), "--set", "cards.Lamp.points=14", "-o", "audit.html", minutes=0.1
    )
    assert kinds(found)[0] == ("overpowered", "buy Lamp")
    assert found["moves"][0]["name"] == "buy Lamp"
    assert found["moves"][0]["low"] > 0.1
    assert any("too weak" in text for text in found["not_judged"])
    finding = found["findings"][0]
    session = archive.open_to_read(folder, finding["example"])
    moment = session.at(session.tree.main.path()[finding["at"]])
    assert "buy Lamp" in map(move_name, moment.prompt.moves)
    assert "is too strong" in Path("audit.html").read_text("utf-8")

    takeback("report", path_of("bazaar"), "-o", "report.html")
    page = Path("report.html").read_text("utf-8")
    for part in (
        "roll your purse",
        '<td class="short">Pearl',
        "is too strong",
        "Lamp: points 3 → 14",
    ):
        assert part in page


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("head_start=10", ("seat-advantage", "seat-2")),
        ("photo_finish=10", ("ties", "game")),
        ("avalanche=100", ("stall", "game")),
        ("snowball=5", ("runaway-leader", "game")),
        ("rope=9", ("overpowered", "rope")),
    ],
)
def test_a_gross_flaw_is_found_even_by_random_play(change, named):
    assert named in kinds(audit(path_of("climb"), "--set", change))


def test_branches_go_only_where_a_wanted_move_is_on_offer():
    game = library.load(str(path_of("bazaar")))
    job = Job.of(game, game.preset())
    names = play_forks(job, 0, 0.1, Plan("random")).offered
    plan = Plan(
        "random",
        {
            **{f"buy {c}": 0.0 for c in game.preset().cards},
            **dict.fromkeys(names, 0.0),
            "buy Lamp": 1.0,
        },
    )
    forks = play_forks(job, 0, 0.2, plan).forks
    assert forks
    assert all("buy Lamp" in fork.payoffs for fork in forks)


def test_a_fair_game_has_no_finding():
    assert kinds(audit(path_of("climb"))) == []


def test_a_cure_is_proposed_and_tried():
    (finding,) = [
        f
        for f in audit("pig", "--set", "head_start=15", "--set", "target=20", minutes=0.12)[
            "findings"
        ]
        if f["kind"] == "seat-advantage"
    ]
    assert finding["cure"]["option"] in ("head_start", "target")
    assert f"--set={finding['cure']['option']}={finding['cure']['after']}" in finding["command"]


@pytest.mark.parametrize(
    ("flags", "step"), [([], "training a bot"), (["--bots", "random"], "playing whole games")]
)
def test_an_audit_does_not_wait_for_a_game_that_outlasts_its_time(flags, step):
    game = write_game(a=("    return 0", "    import time; time.sleep(600); return 0"))
    found = takeback("balance", game, "--minutes", 0.01, "--jobs", 1, "--json", *flags).json
    assert f"The time ran out while the audit was {step}." in found["not_judged"][0]
    assert not found["stopped"]
    assert found["seconds"] > 0.01 * 60 + 0.1
    assert "too little time to judge" in takeback("runs", found["run_id"]).words


def test_one_broken_card_does_not_bend_the_cost_curve():
    prices = {f"buy a{price}": price for price in range(1, 8)}
    truth = {name: 0.1 * price + 0.3 * (price == 7) for name, price in prices.items()}
    worths = Worths([Fork(game, 0, 0.5, "", "", truth, {}) for game in range(20)], prices)
    assert worths.curves["buy"][1] == pytest.approx(0.1)
    assert worths.moves["buy a7"].value == pytest.approx(0.3)


def test_games_that_were_cut_off_are_not_said_to_have_ended():
    flags = "--bots", "random", "--minutes", 0.02, "--jobs", 1, "--max-rounds"
    said = takeback("balance", path_of("climb"), "--set", "photo_finish=10", *flags, 9).words
    assert "A usual game lasts 9 rounds or more" in said
    assert "of the games that ended" in said


def lasting(*rounds):
    return [Played(0, "end", (), [], each, 0, [], [], None) for each in rounds]


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (lasting(*[5, 6, 7] * 20), (14, 6)),
        (lasting(*[20, 21, 22] * 20), (14, 21)),
        (lasting(*[14, 15, 16] * 20), None),
        (lasting(6, 6), None),
        ([], None),
    ],
)
def test_a_cure_owns_up_to_a_sure_and_large_change_of_length(after, said):
    assert changed_lengths(lasting(*[13, 14, 15] * 20), after) == said


def test_a_cure_by_a_longer_race_says_how_long_it_gets(folder):
    """A climb that is twice as high takes about twice as long."""
    game = library.load(str(path_of("climb")))
    job = Job.of(game, changed(game.preset(), {"top": 12}))

    def excess(rules, seconds):
        left = 0.0 if rules["top"] >= 24 else 0.3
        return Estimate(left, left - 0.01, left + 0.01, 1000)

    with Lab(folder, jobs=0) as lab:
        prober = Prober(lab, job, 60)
        before = prober.games(prober.seated("random"), 0.1)
        cure = find_cure(prober, Remedy(excess, 0.3, 0.03, ["top"], guess=24), "random", before, 4)
    assert cure.after == 24
    usual, longer = cure.lengths
    assert longer == pytest.approx(2 * usual, rel=0.3)
    finding = Finding(
        "luck", "game", "Luck decides.", excess(job.rules, 0), 1, ["sweep"], cure=cure
    )
    said = Audit(job, "random", "", 0, 0, [finding], [], ()).document().blocks[1].text
    assert said.endswith(f"a usual game then lasts {longer} rounds, and not {usual} rounds.")


def test_it_trains_a_bot_if_there_is_none_and_audits_a_co_operative_game(folder):
    found = takeback("balance", "dark-winter", "--minutes", 0.06, "--jobs", 1, "--json").json
    assert found["bot"] == "learned"
    assert list(folder.path.glob("bots/dark-winter/learned.4.*.npz"))
    assert "seats" not in found


def test_it_is_on_the_lab_screen(folder):
    async def script(app):
        await app.press("n")
        await app.click("Find what is wrong")
        await app.click("pig")
        await app.pilot.press("enter")
        await app.until("seconds · balance pig")
        await app.until("Training a bot")
        await app.pilot.press("s")
        await app.until("Stopped while the bot was being trained")

    drive(folder, script, LabScreen, (140, 45))


def test_a_tournament_rates_more_bots_than_seats():
    bots = ["hold-at-20", "hold-at-20:careless-60", "random"]
    found = takeback(
        "tournament", "pig", "--bots", ",".join(bots[::-1]), "-n", 300, "--seed", 1, "--json"
    ).json
    assert [bot["name"] for bot in found["bots"]] == bots
    assert found["games"] == 3 * 300
    assert sum(bot["rating"] for bot in found["bots"]) == pytest.approx(0, abs=1e-6)
    best, _, worst = found["bots"]
    expected = 1 / (1 + 10 ** ((worst["rating"] - best["rating"]) / 400))
    assert found["cross_table"]["hold-at-20"]["random"] == pytest.approx(expected, abs=0.05)
    assert best["low"] > worst["high"]
    assert "two different bots" in refusal("tournament", "pig", "--bots", "random,random")


def test_in_a_co_operative_game_a_rating_is_the_bots_own_result():
    found = takeback(
        "tournament", "dark-winter", "--bots", "random,sensible", "-n", 20, "--seed", 1, "--json"
    ).json
    alone = takeback("simulate", "dark-winter", "-n", 20, "--seed", 1, "--json").json
    days = next(metric["value"] for metric in alone["metrics"] if metric["name"] == "days")
    assert (found["bots"][0]["name"], found["bots"][0]["rating"]) == (
        "sensible",
        pytest.approx(days),
    )


def test_compare_runs_until_it_knows():
    def compared(*flags):
        return takeback(
            "compare", "pig", "--metric", "win:seat-1", "--seed", 1, "--json", *flags
        ).json

    clear = compared("--b", "head_start=50", "--until-sure")
    assert (clear["verdict"], clear["games"]) == ("changed", 100)
    same = compared("--b", "target=101", "--within", "8%")
    (change,) = (metric for metric in same["metrics"] if metric["name"] == "win:seat-1")
    assert same["verdict"] == "negligible"
    assert -0.08 < change["low"] < change["high"] < 0.08
    assert sum(alpha for _, alpha in Sequential(None).looks(10**7)) < 0.05


def test_a_verdict_that_depends_on_skill_is_said_to():
    Path("claims.toml").write_text(
        'game = "pig"\ngames = 100\n[[expect]]\nmeasure = "rounds"\nbelow = 14'
    )
    found = takeback("expect", "claims.toml", "--ladder", "--json").json["expectations"][0]
    assert (found["ladder"]["hold-at-20"], found["ladder"]["random"]) == ("holds", "fails")
    said = takeback("compare", "pig", "--b", "target=50", "--ladder", "-n", 50).words
    assert "at every level of skill that was tried" in said


def test_another_bot_takes_the_usual_ones_place_with_its_habits():
    Path("claims.toml").write_text(
        'game = "pig"\ngames = 60\n'
        '[[expect]]\nname = "a"\nbots = "hold-at-20:no-hold,random"\nmeasure = "win:random"\nabove = 0.9\n'
        '[[expect]]\nname = "b"\nbots = "hold-at-20,random"\nmeasure = "win:hold-at-20"\nbelow = 0.8\n'
        '[[expect]]\nname = "c"\nbots = "random"\nmeasure = "rounds"\nabove = 0\n'
    )
    run = takeback("expect", "claims.toml", "--bot", "hold-at-20:careless-100", "--json", code=None)
    # One who never holds never scores, and one who is always careless plays as `random` does.
    assert {e["name"]: e["verdict"] for e in run.json["expectations"]} == {
        "a": "holds",
        "b": "holds",
    }


def test_a_summary_leads_with_the_answer_and_fits_two_screens():
    brief, whole = (
        takeback("simulate", "dark-winter", "-n", 30, *flags).out.splitlines()
        for flags in ([], ["--all"])
    )
    assert brief[2].startswith("The result is")
    assert len(brief) <= 60 < len(whole)


def test_a_games_report_has_its_playtests_and_keeps_its_rules_as_text(folder):
    takeback("new", "mine", "--from", "deck-builder")
    Path("mine/manual.md").write_text("# Mine\n\n## Goal\n\n<script>x</script> **Win.**")
    play_on(sit(folder, Path("mine").absolute())).close()
    takeback("compare", "mine", "--b", "cards.Thug.cost=7", "-n", 4)
    takeback("report", "mine", "-o", "report.html", "-n", 0)
    page = Path("report.html").read_text("utf-8")
    for part in (
        "<h3>Goal</h3>",
        "&lt;script&gt;",
        "<strong>Win.",
        "Thug: cost 4 → 7",
        "1 playtest under",
    ):
        assert part in page
