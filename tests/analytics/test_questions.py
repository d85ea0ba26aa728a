"""Tournaments, ladders and sequential comparisons; and a designer's next questions of a simulation."""

from pathlib import Path

import pytest

from flawed import path_of
from running import drive, refusal, takeback
from sitting import play_on, sit, write_game
from takeback.analytics.experiments.sequential import Sequential
from takeback.tui.screens.lab import LabScreen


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


def test_matchups_cross_what_is_brought_with_the_seats():
    """With 30 points against the next school, each always beats one and always loses to the other."""
    found = takeback("matchups", path_of("joust"), "--set", "cycle=30", "-n", 60, "--json").json
    wins = {(pair["a"], pair["b"]): pair["win"] for pair in found["pairs"]}
    assert [wins["Lance", "Mace"], wins["Mace", "Sword"], wins["Sword", "Lance"]] == [1, 1, 1]
    assert wins["Mace", "Lance"] == 0
    assert [each["win"] for each in (*found["sides"], *found["seats"])] == [0.5] * 5
    assert "bring nothing" in refusal("matchups", "pig", "-n", 60)


def test_a_side_that_keeps_its_seat_is_not_told_apart_from_it():
    flags = "--set", "school1=Lance", "--set", "school2=Mace", "-n", 10
    assert "cannot tell seat from side" in takeback("simulate", path_of("joust"), *flags).words
    found = takeback(
        "simulate", path_of("joust"), "--set", "schools.Mace.edge=99", "-n", 60, "--json"
    ).json
    assert (found["sides"][0]["name"], found["sides"][0]["win"]) == ("Mace", 1)


def test_matchups_are_on_the_lab_screen_and_in_the_games_report(folder):
    async def script(app):
        await app.press("n")
        await app.click("Play each faction")
        await app.click("card-duel")
        assert "games" in app.text

    drive(folder, script, LabScreen, (140, 45))
    takeback("matchups", "card-duel", "-n", 12)
    takeback("report", "card-duel", "-n", 0, "-o", "report.html")
    assert "Share of the wins, in any seat" in Path("report.html").read_text("utf-8")


RACE = """
    from takeback.core import kit
    players = range(2, 5)
    class Runner(kit.Player):
        pass
    class Race(kit.Tabletop[Runner]):
        def turn(self, me):
            me.choose("Take a step", ["walk" if self.round < 3 else "sprint"])
        def end_round(self):
            if self.round == 4:
                self.finish("done")
        def score(self, me):
            return {"laps": 5, "style": 2 * me.seat}
    hooks = kit.build(Race)
"""


def test_a_summary_says_where_the_points_come_from_and_when_things_first_happen():
    found = takeback("simulate", write_game(RACE), "-n", 5, "--json").json
    assert [list(part.values()) for part in found["points"]] == [["laps", 5, 5], ["style", 4, 2]]
    assert {each["name"]: each["usual"] for each in found["firsts"]} == {
        "take walk": 1,
        "take sprint": 3,
    }


def test_minutes_come_from_peoples_thinking_times_and_from_nothing_else(folder):
    """Each of the 16 moves of a game of four takes a second."""
    path = write_game(RACE)
    flags = "simulate", path, "--players", 4, "-n", 3, "--json"
    assert takeback(*flags).json["minutes"] is None
    for _ in range(3):
        play_on(sit(folder, path)).close()
    assert takeback(*flags).json["minutes"] == {
        "minutes": pytest.approx(16 / 60),
        "moves": 24,
        "sessions": 3,
    }


def test_a_sweep_goes_over_the_numbers_of_players():
    flags = "--vary", "players=2..4", "--metric", "score:seat-2", "-n", 2, "--json"
    points = takeback("sweep", write_game(RACE), *flags).json["points"]
    assert [(each["options"], each["value"]) for each in points] == [
        ({"players": n}, 9) for n in (2, 3, 4)
    ]
    assert "2 to 4" in refusal("sweep", write_game(RACE), "--vary", "players=2..9")


def test_a_summary_fits_two_screens_with_a_thousand_moves_and_endings():
    source = RACE.replace(
        '["walk" if self.round < 3 else "sprint"]', '[f"step {n}" for n in range(1000)]'
    )
    path = write_game(source.replace('"done"', 'f"end {self.players[0].roll(sides=99)}"'))
    brief, whole = (
        takeback("simulate", path, "-n", 60, *more).out.splitlines() for more in ([], ["--all"])
    )
    assert len(brief) <= 60 < 1000 < len(whole)
