"""Review, retest and report."""

import html
import json
import re
from pathlib import Path

import msgspec
import pytest

import kuhn
from running import refusal, takeback
from sitting import AWKWARD, FIVE, moves, play_on, rows, sit, write_game
from takeback.analytics.db import questions
from takeback.analytics.playtest import prospects
from takeback.analytics.playtest.prospects import Evaluator
from takeback.analytics.playtest.review import Review
from takeback.analytics.reports import sections
from takeback.analytics.reports.playtests import Playtest
from takeback.core.engine import luck
from takeback.events import marks

# Take 3 or 0 points; wave, which does nothing; roll a d6 for 10 times its face; roll a die that
# does nothing; and then a d6 for its face. The bot takes 3, so the start is worth 3 + 35 + 3.5.
KNOWN = """
    from takeback.core import *

    players = 1
    score_unit = "points"

    class Take(Event):
        n: int

    class Rolled(Event):
        n: int

    def setup(rules, players):
        return ()

    def prompt(rules, state):
        if len(state) == 5:
            return Over("scored", scores=[state[0] + 10 * state[2] + state[4]])
        return Choose(1, [Take(3), Take(0)]) if len(state) < 2 else roll(f"die {len(state)}", Rolled)

    def reduce(rules, state, event):
        return (*state, event.n)

    bots = {"sensible": lambda rules, view, choice, rng: Take(3)}
"""


def known_game(folder, faces):
    session = sit(folder, write_game(KNOWN), ["Ann"], table_dice=True)
    for _ in range(2):
        session.play(moves(session)[1])
    for face in faces:
        session.roll(luck.event_at(session.position.prompt, face - 1))
    return session


def test_review_finds_the_true_values_and_no_blunder_in_noise(folder):
    session = known_game(folder, [6, 1, 1])
    review = Review(session, session.node, Evaluator(session.game, 1), playouts=200)
    list(review.run())
    truths = [41.5, 38.5, 38.5, 63.5, 63.5, 61]
    for (estimate,), truth in zip(review.points.values(), truths, strict=True):
        assert abs(estimate.value - truth) <= 1.7 * (estimate.high - estimate.value)
    found = [
        (point.node.step, point.cause, point.change.estimate.value)
        for point in review.turning_points
    ]
    assert found == [
        (1, "choice", -3),
        (3, "luck", pytest.approx(25, abs=1.7)),
        (5, "luck", pytest.approx(-2.5, abs=0.2)),
    ]
    assert review.effect(review.turning_points[0]).startswith("cost Ann 3.00 points")
    assert "the bot sensible" in review.method()


def test_what_if_tells_moves_apart_only_where_they_differ(folder):
    session = known_game(folder, [])
    evaluator = Evaluator(session.game, 1)
    *_, first = prospects.what_if(evaluator, session.at(session.cursor.line[0]), {}, 1, 100)
    *_, second = prospects.what_if(evaluator, session.at(session.cursor.line[1]), {}, 1, 100)
    assert first[0].prospects.value - first[1].prospects.value == pytest.approx(3)
    assert [option.worse for option in (*first, *second)] == [False, True, False, False]


def test_retest_shows_where_a_session_parts_and_sets_outcomes_beside_the_real_one(folder):
    session = sit(folder, write_game(), ["Ann"])
    for index in (0, 0, 1, 0):
        session.play(moves(session)[index])
    (found,) = takeback("retest", session.id, "--set", "most=1", "-n", 20, "--json").json[
        "sessions"
    ]
    assert found["parts_at"] == session.cursor.line[3].id
    assert "not one of the moves" in found["parting"]
    length = next(row for row in found["outcomes"] if row["name"] == "last round")
    assert (length["real"], length["now"]["value"]) == ("4", 5)
    assert (
        "All its choices and rolls still apply" in takeback("retest", "counter.py", "-n", 2).words
    )
    write_game(a=("state + event.n", "state + 2 * event.n"))
    assert "the game is over" in takeback("retest", "-n", 2).words
    assert "'most'" in refusal("retest", "--set", "mast=1")


def test_retest_goes_on_past_a_consequence_that_differs(folder):
    session = play_on(sit(folder, "dark-winter", "ABCD", seed=2), bot="idle")
    # Nobody ever eats or trades, so food changes what the log says but no choice or roll.
    (found,) = takeback("retest", "--set", "corpse_food=1", "--json").json["sessions"]
    assert found["parting"] is None
    assert "store food is 1, not 4" in found["first_difference"]
    assert found["outcomes"][-1]["now"]["value"] == session.node.entry.outcome.scores[0]


def test_retest_owns_up_to_a_house_rule_and_a_rewind_counts_where_the_branch_was_made(folder):
    session = play_on(sit(folder, write_game(), ["Ann"], most=1, goal=9), 6)
    session.go(session.tree.root)
    for _ in range(3):
        session.step(1)
    fork = session.node
    session.house_rule("goal", 4)
    play_on(session)
    assert (
        "house rule, goal = 4. It is played again too"
        in takeback("retest", "--set", "goal=20").words
    )
    assert rows(folder, questions.general()["Most rewound moments"]) == [
        (session.id, fork.id, "counter", 1)
    ]
    (_, table) = sections.rewinds([Playtest(session.tree, lambda: session.game, lambda _: session)])
    assert [(row[0], *row[2:]) for row in table.rows] == [("Round 3, Line 1", "1", "1")]


def evening(folder, game, seats):
    """Typed dice, three notes, a branch with a house rule, a title and a survey."""
    session = sit(folder, game, seats, seed=6, table_dice=True)
    for number, tag in enumerate(["confusing", "fun", "idea"]):
        play_on(session, 6)
        session.annotate(marks.Note(str(number), "Ann", tag, f"note {number}"))
    session.annotate(marks.Dice(False))
    session.advance()
    fork = session.node
    play_on(session)
    session.annotate(marks.Title("Thursday"))
    session.annotate(marks.Survey("Ann", 4, 2, None, "Shorter nights"))
    session.go(fork)
    name, option = next(
        (n, o) for n, o in session.game.options.items() if o.type is int and not o.option.setup_only
    )
    session.house_rule(name, option.default + 1)
    return play_on(session, 5), f"{name} = {option.default + 1}"


@pytest.mark.parametrize("game", [*FIVE, "pig"])
def test_an_evening_gives_a_review_a_retest_and_reports(folder, game):
    session, rule = evening(folder, game, ["Ann", "Bob"])
    review = takeback("review", "--playouts", 2, "--json").json
    assert review["points"][-1]["step"] <= session.tree.main.step
    assert "still apply" in takeback("retest", "-n", 2).words
    takeback("report", session.id, "-o", "one.html", "--playouts", 2, "-n", 4)
    page = html.unescape(Path("one.html").read_text("utf-8"))
    for truth in (
        "Thursday",
        "3 notes: 1 confusing, 1 fun, 1 idea",
        "note 2",
        rule,
        "Shorter nights",
        "Most rewound",
        "Slowest",
    ):
        assert truth in page
    assert not re.search(r"(src|href)=\"(?!data:)|<script", page)

    play_on(sit(folder, game, ["Cy", "Di"], **{rule.split()[0]: rule.split()[-1]}), 3)
    takeback("report", game, "-o", "all.md", "-n", 4)
    history = Path("all.md").read_text("utf-8").replace("\\", "")
    assert "2 playtests under 2 rule sets" in history
    assert f"The option {rule.split()[0]} is {rule.split()[-1]}, not" in history


def test_a_report_tells_the_true_result_and_keeps_people_apart_from_bots(folder):
    play_on(sit(folder, write_game(), ["Ann"], most=1, goal=7))
    takeback("report", "-o", "r.md", "-n", 20)
    text = Path("r.md").read_text("utf-8")
    assert "Ann played. Done: Ann wins." in text
    assert "| rounds | 7 | 7.00 (exact), 20 games |" in text


def test_users_text_stays_text_in_reports(folder):
    session = play_on(sit(folder, "pig", ["<b>$x^$", "_李雷|\x1b"], target=10))
    session.annotate(marks.Title("<script>alert(1)</script>"))
    for number, text in enumerate(AWKWARD):
        session.annotate(marks.Note(str(number), text, "fun", text))
    for name in ("r.html", "r.md"):
        takeback("report", "-o", name, "--playouts", 2, "-n", 2)
    page, markdown = (Path(name).read_text("utf-8") for name in ("r.html", "r.md"))
    assert not re.search("<b>|<script|\x1b", page)

    from markdown_it import MarkdownIt

    rendered = MarkdownIt("commonmark").enable("table").render(markdown)
    assert not re.search("<b>|<script|\x1b", rendered)
    for text in AWKWARD:
        assert text.replace("\x1b", "␛") in html.unescape(page)
        assert text.replace("\x1b", "␛") in html.unescape(rendered)


def test_review_judges_a_choice_by_what_its_maker_could_see(folder):
    # With the queen, a call wins 2 from the jack and loses 2 to the king, and a fold loses 1. So
    # against random bets it gains 0.5 on a coin's choice, although here it runs into the king.
    session = sit(folder, kuhn.__file__, table_dice=True)
    for card in ("king", "queen"):
        session.roll(session.position.prompt.make(card))
    for _ in ("bet", "call"):
        session.play(moves(session)[1])
    session.close()
    found = takeback("review", "--playouts", 200, "--json").json["turning_points"]
    last = {point["cause"]: point["change"]["value"] for point in found if point["step"] == 4}
    assert last == {"choice": pytest.approx(0.5, abs=0.2), "luck": pytest.approx(-1, abs=0.2)}


def test_review_is_the_same_on_any_number_of_workers(folder):
    session = play_on(sit(folder, target=20))
    here = Review(session, session.node, Evaluator(session.game, 2), 6)
    list(here.run())
    expected = json.loads(msgspec.json.encode(here.data()))
    assert takeback("review", "--playouts", 6, "--jobs", 2, "--json").json == expected
