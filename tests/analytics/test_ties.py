"""Headlines count sole wins, and give the ties beside them."""

from pathlib import Path

import pytest
from rich.console import Console

from running import takeback
from sitting import play_on, sit, write_game
from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import Bars, Document
from takeback.analytics.statistics import stats
from takeback.tui.drawing.documents import Drawn

CALL = """
    from typing import Annotated
    from takeback.core import *

    players = 2

    class Terms(Rules):
        share: Annotated[bool, Option("Seat 2 may share the win")] = True

    class Call(Event):
        n: int

    def setup(rules, players):
        return ()

    def prompt(rules, state):
        if len(state) < 2:
            return Choose(len(state) + 1, [Call(0), Call(1)])
        return Over("called", [1, 2] if rules.share and state[1] else [1])

    def reduce(rules, state, event):
        return (*state, event.n)

    def panels(rules, view, seat, names):
        return []

    bots = {"shy": lambda *seen: Call(0), "bold": lambda *seen: Call(1)}
"""
"""In seat 1 `bold` wins alone, and in seat 2 it shares the win with `shy`, which never wins alone."""
WINNERS = "[1, 2] if rules.share and state[1] else [1]"


def said(command, *flags, **swaps):
    game = write_game(CALL, "call", **swaps)
    return takeback(command, game, "-n", 40, "--jobs", 1, *flags).words


def test_a_simulation_leads_with_sole_wins():
    lead = said("simulate", "--bots", "bold,shy").partition(" ends in round")[0]
    assert "The bot bold wins alone most often: 50.0% (" in lead
    assert "It shares the win in another 50.0%. There is no sole winner in 50.0% (" in lead
    assert "100.0%" not in lead


@pytest.mark.parametrize(("winners", "how"), [("[1, 2]", "rivals shared"), ("[]", "nobody won")])
def test_it_is_said_when_every_game_was_tied(winners, how):
    swap = {"a": (WINNERS, winners)}
    assert f"Every finished game was tied: {how}" in said("simulate", **swap)
    assert "Every finished game was tied" in said("tournament", "--bots", "bold,shy", **swap)


def test_draws_stand_beside_the_wins():
    words = said("simulate", "--bots", "bold,shy", a=("[1, 2] if", "[] if"))
    assert "The bot bold wins most often: 50.0% (" in words
    assert "There is no sole winner in 50.0% (" in words


def test_a_team_is_not_its_own_rival():
    teams = "players = 4\ndef teams(rules, players): return [(1, 3), (2, 4)]"
    words = said("simulate", a=(WINNERS, "[1, 3]"), b=("players = 2", teams))
    assert "The team of seats 1 and 3 wins most often: 100.0%" in words


def test_a_tournament_gives_sole_wins_and_ties():
    words = said("tournament", "--bots", "bold,shy")
    assert "bold is the strongest. It wins alone in 50.0% of its games, and ties in 50.0%." in words


def test_a_comparison_does_not_lead_with_wins_that_are_only_shared():
    lead = said("compare", "--a", "share=no", "--b", "share=yes", "--bots", "bold")
    assert "B lowers sole-win:seat-1 from 100.0% to 0.0%" in lead
    assert "alone in 100.0% of its games and shares the win in 0.0%; under B, in 0.0% and" in lead


def test_a_sweep_of_wins_parts_the_sole_from_the_shared():
    words = said("sweep", "--vary", "share", "--metric", "win:seat-2", "--bots", "bold")
    assert (
        "At share=true, seat 2 wins alone in 0.0% of its games and shares the win in 100" in words
    )


def test_a_report_does_not_call_a_shared_win_a_win(folder):
    play_on(sit(folder, write_game(CALL, "call", a=(WINNERS, "[1, 2]")))).close()
    takeback("report", "latest", "-o", "r.md", "-n", 4, "--playouts", 0, "--jobs", 1)
    page = Path("r.md").read_text("utf-8")
    assert "| shared win:seat 1 | yes |" in page
    assert "| win:seat 1 |" not in page


@pytest.mark.parametrize("width", [26, 50, 80, 100])
def test_a_bars_figure_is_whole_and_within_80_columns(width):
    bars = Bars("", [estimate_bar("sensible:no-sacrifice", stats.rate(40, 40))])
    console = Console(width=width)
    with console.capture() as drawn:
        console.print(Drawn(Document("", [bars])))
    seen = " ".join(line[:80] for line in drawn.get().splitlines())
    assert all(part in seen for part in ("100.0% ", "(91.2", "100.0%)"))
