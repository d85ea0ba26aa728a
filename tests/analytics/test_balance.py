"""`balance`: each kind of finding, the rule that decides, and what it says when it cannot tell."""

from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

import known_answers
from flawed import path_of
from running import drive, takeback
from sitting import write_game
from takeback.analytics.balance import cures, verdicts
from takeback.analytics.balance.audit import _Inquiry
from takeback.analytics.balance.games import Played, Trial
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.seats import judge_seats
from takeback.analytics.balance.verdicts import EDGE, Finding, decide
from takeback.analytics.db import archive
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.statistics.evidence import Evidence
from takeback.core.contract.codec import move_name
from takeback.core.contract.options import changed
from takeback.core.loading import library
from takeback.tui.screens.lab import LabScreen


def audit(game, *changes, bot="random", minutes=0.08, more=()):
    flags = "--bots", bot, "--minutes", minutes, "--jobs", 1, "--seed", 1, "--json"
    return takeback("balance", game, *flags, *(f"--set={each}" for each in changes), *more).json


def kinds(found):
    return [(finding["kind"], finding["subject"]) for finding in found["findings"]]


def findings_among(nominees, edge, most=6000):
    """How many of so many nominees with this true edge are confirmed, with a look every 50 games."""
    rng, found = Random(0), 0
    for _ in range(nominees):
        evidence, verdict = Evidence(lambda game: (game.edge, 1)), None
        while verdict is None and evidence.count < most:
            wins = (rng.random() < 0.5 + edge for _ in range(50))
            evidence.add(Played(0, "", 1, [won - 0.5], 0, 1, 1, (), []) for won in wins)
            verdict = decide(evidence, EDGE)
        found += bool(verdict)
    return found


def test_the_rule_keeps_to_its_share_of_error_however_often_it_looks():
    allowed = verdicts.ERROR / verdicts.MOST_NOMINEES
    assert findings_among(300, EDGE.sure) <= 300 * allowed + 1
    assert findings_among(40, 0.075) >= 34


@pytest.mark.soak
def test_the_rules_error_and_power():
    for edge in (0, 0.02, 0.035, 0.05, 0.075, 0.1):
        print(f"\nAt {edge:.1%}: {(found := findings_among(2000, edge))} of 2,000")
        assert edge > EDGE.sure or found <= 2000 * verdicts.ERROR / verdicts.MOST_NOMINEES


def test_a_spoiled_card_is_named_whatever_it_is_called_with_a_game_that_shows_it(folder):
    found = audit(
        path_of("bazaar"),
        "cards.Stop Watch.points=14",
        bot="greedy",
        minutes=0.12,
        more=["-o", "audit.html"],
    )
    assert kinds(found)[0] == ("overpowered", "buy Stop Watch")
    assert found["moves"][0]["name"] == "buy Stop Watch"
    finding = found["findings"][0]
    session = archive.open_to_read(folder, finding["example"])
    moment = session.at(session.tree.main.path()[finding["at"]])
    assert "buy Stop Watch" in map(move_name, moment.prompt.moves)
    assert "greedy:no-buy-stop-watch" in finding["command"]
    assert "is too strong" in Path("audit.html").read_text("utf-8")

    takeback("report", path_of("bazaar"), "-o", "report.html")
    page = Path("report.html").read_text("utf-8")
    for part in ("roll your purse", "is too strong", "Stop Watch: points 4 → 14"):
        assert part in page


@pytest.mark.parametrize(
    ("game", "changes", "named"),
    [
        ("climb", "head_start=10", ("seat-advantage", "seat-2")),
        ("climb", "photo_finish=10", ("ties", "game")),
        ("climb", "avalanche=100", ("stall", "game")),
        ("climb", "snowball=5", ("runaway-leader", "game")),
        ("climb", "rope=9", ("overpowered", "rope")),
        ("guild", "cards.Baker.points=-20", ("underpowered", "hire Baker")),
        ("guild", "pair=60", ("combo", "hire Baker and hire Mason")),
        ("joust", "schools.Mace.edge=8", ("overpowered", "Mace")),
        ("joust", "schools.Mace.edge=-8", ("underpowered", "Mace")),
        ("joust", "cycle=9", ("match-up", "Lance against Mace")),
        ("joust", "cards.Jab.power=15", ("overpowered", "Jab")),
        ("joust", "cards.Jab.power=-11", ("underpowered", "Jab")),
        ("joust", "pair=30", ("combo", "Feint and Jab")),
    ],
)
def test_a_gross_flaw_is_found_even_by_random_play(game, changes, named):
    found = kinds(audit(path_of(game), changes, minutes=0.2 if game == "guild" else 0.08))
    assert named in found[: 3 if named[0] == "match-up" else 1]


@pytest.mark.parametrize("game", ["climb", "joust"])
def test_a_fair_game_has_no_finding(game):
    found = audit(path_of(game), minutes=0.05)
    assert found["findings"] == []
    assert any("too weak to be believed" in text for text in found["not_judged"])


def test_a_card_is_blamed_and_not_the_deck_that_it_is_in_or_the_seat_that_has_it():
    found = audit(
        path_of("joust"),
        "cards.Jab.power=30",
        "cards.Jab.only=Mace",
        "school1=Mace",
        "school2=Lance",
    )
    assert kinds(found) == [("overpowered", "Jab")]
    assert found["findings"][0]["cure"]["option"] == "cards.Jab.power"


COIN = """
    from takeback.core import kit
    class Seat(kit.Player):
        points = kit.Tokens()
    class Toss(kit.Tabletop[Seat]):
        def turn(self, me):
            me.ask("Which?", self.left, self.right)
        @kit.move()
        def left(self, me):
            me.points += me.roll(sides=99)
        @kit.move()
        def right(self, me):
            me.points += me.roll(sides=99) + 0
        def end_round(self):
            self.finish("done")
        def score(self, me):
            return me.points
        @kit.bot
        def sensible(self, me, move):
            return move.kind == "right"
    hooks = kit.build(Toss)
"""


def test_luck_and_one_way_to_win_are_told_apart():
    assert kinds(audit(write_game(COIN), bot="sensible")) == [("luck", "game")]
    rigged = write_game(COIN, "rigged", a=("+ 0", "+ 99"))
    assert kinds(audit(rigged, bot="sensible")) == [("dominant-strategy", "right")]


def test_the_games_goal_and_a_card_that_good_play_shuns_are_no_findings():
    game = write_game(
        (Path(__file__).parents[1] / "support/classics/provinces.py").read_text("utf-8"),
        "provinces",
    )
    found = audit(game, bot="smithy", minutes=0.15, more=["--max-rounds", 40])
    assert [subject for kind, subject in kinds(found) if kind == "overpowered"] == []
    assert found["moves"][0]["name"] == "buy Province"
    worths = {move["name"]: move["worth"] for move in found["moves"]}
    assert worths["buy Copper"] < worths["buy Province"] / 2
    assert ("underpowered", "buy Estate") not in kinds(found)


def test_a_drafted_card_that_is_never_passed_on_is_still_weighed():
    game = path_of("lanterns")
    found = audit(game, "cards.Moss Globe.glow=400", bot="random:always-moss-globe", minutes=0.05)
    assert "hang Moss Globe" in [move["name"] for move in found["moves"]]


def test_a_dealt_card_is_still_judged_when_it_can_also_be_a_target():
    found = audit(path_of("sniping"), "cards.Giant.power=15")
    assert kinds(found)[:1] == [("overpowered", "Giant")]


def test_one_design_in_several_suits_is_one_finding():
    changes = (f"cards.{name} Globe.glow=400" for name in ("Moss", "Dusk"))
    found = audit(path_of("lanterns"), *changes, minutes=0.15)
    (finding,) = (each for each in found["findings"] if each["kind"] == "overpowered")
    assert ("Moss Globe" in finding["text"], "Dusk Globe" in finding["text"]) == (True, True)


def test_a_game_that_crashes_has_that_as_its_first_finding_with_the_seed():
    game = write_game(COIN, a=("+ 0", "// (me.roll() - 1)"))
    (finding, *_) = audit(game, minutes=0.03)["findings"]
    assert finding["kind"] == "crash"
    assert "ZeroDivisionError" in finding["text"]
    assert int(finding["text"].partition("seed ")[2].partition(":")[0])


def test_a_game_that_never_ends_has_that_as_its_first_finding():
    game = write_game(COIN, a=('self.finish("done")', "pass"))
    (finding, *_) = audit(game, minutes=0.03, more=["--max-rounds", 30])["findings"]
    assert (finding["kind"], "seed" in finding["text"]) == ("stall", True)


def test_an_audit_that_could_weigh_nothing_does_not_say_that_nothing_is_wrong():
    assert audit(write_game(), minutes=0.01)["headline"].startswith(
        "Most of the game could not be judged"
    )


def cure_for_a_head_start(folder, seconds):
    game = library.load(str(path_of("climb")))
    job = Job.of(game, changed(game.preset(), {"head_start": 3, "top": 10}))
    with Lab(folder, jobs=0) as lab:
        prober = Prober(lab, job, 60)
        plain = Trial(prober.seated(prober.judge))
        games = prober.games(plain, 0.3).played
        (nominee,) = judge_seats(prober, plain, {prober.judge: games}).nominees
        nominee.levers = ["top"]
        finding = Finding(nominee, Evidence(nominee.measure, games), 0)
        return cures.find_cure(prober, finding, plain, games, seconds)


@pytest.mark.parametrize("gap", [7, 10])
def test_making_the_games_ties_is_no_cure_for_a_seats_advantage(folder, monkeypatch, gap):
    monkeypatch.setattr(
        cures, "_bold_steps", lambda prober, _: [(cures._Lever(prober, "photo_finish"), gap)]
    )
    assert cure_for_a_head_start(folder, 1) is None


def test_a_cure_says_what_is_left_and_what_else_it_moves(folder):
    """A head start counts for less in a longer climb, but still counts."""
    cure = cure_for_a_head_start(folder, 3)
    assert cure.after >= 36
    assert (cure.confirmed, cure.remaining.value > 0) == (False, True)
    assert cure.moves[0].startswith("a game then lasts")


@pytest.mark.parametrize("flags", [[], ["--bots", "random"]])
def test_an_audit_does_not_wait_for_a_game_that_outlasts_its_time(flags):
    game = write_game(a=("    return 0", "    import time; time.sleep(600); return 0"))
    found = takeback("balance", game, "--minutes", 0.01, "--jobs", 1, "--json", *flags).json
    assert "The time ran out while the audit was trying the game." in found["not_judged"][0]
    assert not found["stopped"]
    assert "too little time to judge" in takeback("runs", found["run_id"]).words


def test_games_that_were_cut_off_are_not_said_to_have_ended():
    flags = "--bots", "random", "--minutes", 0.02, "--jobs", 1, "--all", "--max-rounds"
    said = takeback("balance", path_of("climb"), "--set", "photo_finish=10", *flags, 9).words
    assert "A usual game lasts 9 rounds or more" in said
    assert "of the games that ended" in said


def test_it_trains_a_bot_if_there_is_none_and_audits_a_co_operative_game(folder):
    found = takeback("balance", "dark-winter", "--minutes", 0.1, "--jobs", 1, "--json").json
    assert list(folder.path.glob("bots/dark-winter/learned.4.*.npz"))
    assert "seats" not in found


def test_every_number_of_players_is_audited_at_once():
    found = audit("draft", minutes=0.05, more=["--players", "all"])
    assert [each["players"] for each in found["audits"]] == [2, 3, 4]


def test_only_one_thing_can_be_tested_again():
    found = audit(
        path_of("joust"), "cards.Jab.power=15", "schools.Mace.edge=8", more=["--only", "jab"]
    )
    assert kinds(found) == [("overpowered", "Jab")]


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


def test_a_search_judges_the_seats_where_a_weak_bot_and_random_play_disagree(folder):
    """In tic-tac-toe, X wins 58% of random games and O 29%."""
    game = library.load("tic-tac-toe")
    with Lab(folder, jobs=0) as lab:
        prober = Prober(lab, Job.of(game, game.preset()), 60)
        random = prober.games(Trial(prober.seated("random")), 0.2).played
        prober.judge = "random:careless-1"
        inquiry = _Inquiry(prober, random)
        inquiry.screen(0.2)
        inquiry.settle_seats(0.5)
        assert inquiry.seat_trial is inquiry.trial
        inquiry.plain.played[:] = [replace(each, edges=each.edges[::-1]) for each in random]
        inquiry.settle_seats(1)
    (nominee,) = inquiry.sections[0].nominees
    assert (nominee.subject, nominee.command[-1]) == ("seat-1", "search:24")


@pytest.mark.soak
def test_the_first_seat_wins_connect_four():
    found = takeback("balance", known_answers.path_of("connect_four"), "--minutes", 3, "--json")
    assert kinds(found.json) == [("seat-advantage", "seat-1")]
    assert "has an advantage" in found.json["findings"][0]["text"]


@pytest.mark.soak
def test_in_a_dominion_neither_the_goal_nor_plain_money_is_a_flaw():
    """Among trained bots the first seat has a lead, which is near the size that matters."""
    found = takeback("balance", known_answers.path_of("provinces"), "--minutes", 3, "--json")
    assert set(kinds(found.json)) <= {("seat-advantage", "seat-1")}
