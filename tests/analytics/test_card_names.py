"""A card's name may hold the very marks that part options, values and bots."""

import csv
from pathlib import Path

import pytest

from running import refusal, takeback
from takeback.core import Refused
from takeback.core.contract.options import differences, values_of
from takeback.core.loading import library
from takeback.core.loading.rule_sets import choose_rules, read_spec
from takeback.core.loading.seats import read_seats

NAMES = ["Smith, John", "Jace: Mind Sculptor", "A=B", "Mr. X=Y"]
each_name = pytest.mark.parametrize("name", NAMES)


def add_cards(path, names):
    with Path(path).open("a", newline="", encoding="utf-8") as sheet:
        csv.writer(sheet).writerows([name, 5, 1, 1, 1, "", "", ""] for name in names)


@pytest.fixture
def game():
    takeback("new", "g", "--from", "deck-builder")
    add_cards("g/cards.csv", ["Smith", *NAMES])
    return library.load("g")


def changes(game, rules):
    return differences(values_of(game.preset()), values_of(rules))


@each_name
def test_its_cells_can_be_set(game, name):
    cost, fame = f"cards.{name}.cost", f"cards.{name}.fame"
    assert changes(game, choose_rules(game, sets=[f"{cost}=3"])) == {cost: 3}
    Path("a, b.toml").write_text('"cards.Thug.cost" = 7')
    assert changes(game, read_spec(game, f"{cost}=3, {fame}=2,")) == {cost: 3, fame: 2}
    assert changes(game, read_spec(game, f"a, b.toml,{cost}=3")) == {cost: 3, "cards.Thug.cost": 7}
    with pytest.raises(Refused, match="Did you mean 'cost'"):
        read_spec(game, f"cards.{name}.cots=3")


def test_a_card_may_come_with_another_sheet(game):
    Path("other.csv").write_bytes(Path("g/cards.csv").read_bytes())
    add_cards("other.csv", ["Dr. E=mc2"])
    rules = read_spec(game, "other.csv,cards.Dr. E=mc2.cost=4")
    assert values_of(rules)["cards.Dr. E=mc2.cost"] == 4


def test_a_value_keeps_its_commas_but_swallows_no_misspelled_option(game):
    effect = "cards.Smith.effect"
    rules = read_spec(game, f"{effect}=draw 1, draw 2,cards.Smith.cost=3")
    assert changes(game, rules) == {effect: "draw 1; draw 2", "cards.Smith.cost": 3}
    for slip, meant in (("crads.Smith.cost", "cards"), ("cards.Smiht.cost", "Smith")):
        with pytest.raises(Refused, match=f"Did you mean '{meant}'"):
            read_spec(game, f"{effect}=draw 1,{slip}=3")
    vary = f'{effect}="draw 1, draw 2", draw 1'
    points = takeback("sweep", "g", "--vary", vary, "-n", 1, "--jobs", 1, "--json").json["points"]
    assert [point["options"][effect] for point in points] == ["draw 1; draw 2", "draw 1"]


def test_it_can_be_tuned(game):
    costs = [f"cards.{name}.cost" for name in NAMES]
    vary = [f"--vary={cost}=2..2" for cost in costs]
    found = takeback("tune", "g", *vary, "--goal", "9 rounds", "-n", 1, "--jobs", 1, "--json").json
    assert changes(game, choose_rules(game, file=Path(found["file"]))) == dict.fromkeys(costs, 2)


@each_name
def test_a_bot_can_be_denied_it(game, name):
    bots = f"random:no-{name}:always-Smith,random:always-buy {name}"
    run = takeback("simulate", "g", "--bots", bots, "-n", 16, "--jobs", 1, "--seed", 1, "--json")
    never, always = run.json["bots"][:2]
    taken = {m["bot"]: m["value"] for m in run.json["moves"] if m["move"] == f"buy {name}"}
    assert taken == {never: 0, always: 1}
    seats = read_seats(game, 3, f"Ann,bot:{never},Dr: No way")
    assert [seat.bot for seat in seats] == [None, never, None]


def test_a_misspelled_card_is_refused_with_the_right_one(game):
    assert "Did you mean 'Jace: Mind Sculptor'" in refusal(
        "simulate", "g", "--bots", "random:no-Jace Mind Sculptor"
    )
