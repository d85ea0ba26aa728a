"""Dark Winter's staged reward, skills, missions and personal goals."""

from random import Random

import pytest

from playing import given, play, settle, simulate, start, why_not
from takeback.core import TABLE, Refused
from takeback.core.contract.codec import HouseRule
from takeback.core.games.dark_winter import events as e
from takeback.core.games.dark_winter.missions import terms
from takeback.core.games.dark_winter.state import RESOURCES, Character, Goods, State

NAMES = ("The table", "Ann", "Bob", "Cy", "Di")


def table(step, *people, options=None, **fields):
    """This step under the testers' wishes. Each of `people` is a character's fields."""
    characters = tuple(
        Character(seat, **{"stamina": 3, "health": 6, **person})
        for seat, person in enumerate(people or [{}], 1)
    )
    position = start("dark-winter", len(characters), "testers-wishes", **(options or {}))
    return given(position, State(characters, step=step, **fields))


def turn(person, **fields):
    step = "site" if "place" in person else "house"
    return table(step, person, {}, queue=(1, 2), **fields)


def first(position):
    return position.state.characters[0]


def measures(position):
    return position.game.measures(position.rules, position.state)


def events_of(count, **options):
    games = simulate(start("dark-winter", **options), ["sensible"] * 4, count)
    return [playout.events for _, playout in games]


def test_the_wishes_are_off_by_default():
    new = (e.Reward, e.SkillDealt, e.GoalDealt, e.MissionDrawn)
    assert not any(isinstance(event, new) for events in events_of(5) for event in events)


def test_every_option_is_in_one_of_a_few_groups():
    groups = {setting.option.group for setting in start("dark-winter").game.options.values()}
    assert "" not in groups and 6 <= len(groups) <= 8


@pytest.mark.parametrize(("day", "gain"), [(1, 0), (4, 0), (5, 2), (6, 0), (10, 2), (15, 0)])
def test_the_reward_comes_on_days_5_and_10(day, gain):
    assert settle(table("dawn", day=day)).state.store == Goods(gain, gain, gain, gain)


def test_each_character_is_dealt_a_different_skill_and_goal():
    for events in events_of(5, preset="testers-wishes"):
        assert {x.skill for x in events[:4]} == {"Forager", "Carpenter", "Medic", "Hardy"}
        assert len({x.goal for x in events[4:8]}) == 4


def test_the_last_seat_goes_without_when_the_skills_run_out():
    p = start("dark-winter", skills=True, **{"skill_cards.Medic.copies": 0})
    p = play(p, "Hardy", "Forager", "Carpenter")
    assert [c.skill for c in p.state.characters] == ["Hardy", "Forager", "Carpenter", ""]
    assert p.state.step == "plan"


@pytest.mark.parametrize(("amount", "food"), [(1, 3 + 2), (4, 6 + 2)])
def test_the_forager_gains_on_the_first_food_loot_only(amount, food):
    options = {"skill_cards.Forager.amount": amount}
    p = turn({"skill": "Forager", "place": "supermarket"}, options=options)
    p = play(p, e.Loot("wood"), 6, e.Loot("food"), 6, e.Loot("food"), 6)
    assert first(p).pack == Goods(food, 1)


def test_hardy_ignores_only_the_first_cold_of_each_day():
    p = play(turn({"skill": "Hardy", "place": "factory"}), e.Loot("wood"), 6, e.Loot("wood"), 1)
    assert first(p).cold == 0
    assert first(play(p, e.Loot("wood"), 1)).cold == 1
    tomorrow = settle(table("dawn", {"skill": "Hardy", "skill_uses": 1}))
    assert first(play(tomorrow, e.Explore("factory"), e.Loot("wood"), 1)).cold == 0


@pytest.mark.parametrize(("skill", "left"), [("Carpenter", 1), ("Medic", 2)])
def test_the_carpenter_repairs_one_more(skill, left):
    p = play(turn({"skill": skill}, damage=3, store=Goods(wood=1)), e.Repair())
    assert (p.state.damage, p.state.store) == (left, Goods())


def test_only_the_medic_heals_without_alcohol():
    store = Goods(medicine=1)
    p = play(turn({"skill": "Medic", "injury": 3}, store=store), e.Heal())
    assert (first(p).injury, p.state.store) == (1, Goods())
    assert "alcohol" in why_not(turn({"skill": "Hardy", "injury": 3}, store=store), e.Heal())


def test_missions_are_drawn_on_day_2_and_every_third_day_after():
    days = [d for d in range(1, 12) if settle(table("dawn", day=d)).state.step == "new-mission"]
    assert days == [2, 5, 8, 11]


def test_every_mission_gives_more_of_other_goods():
    rules = start("dark-winter").rules
    for mission in rules.mission_cards:
        price, reward = terms(rules, mission)
        assert not any(price[r] and reward[r] for r in RESOURCES)
        assert 0 < sum(price[r] for r in RESOURCES) < sum(reward[r] for r in RESOURCES)


def test_no_mission_comes_twice_until_the_deck_runs_out():
    deck = tuple(map(str, start("dark-winter").rules.mission_cards))
    assert table("new-mission", missions_drawn=deck[1:]).prompt.outcomes == deck[:1]
    assert table("new-mission", missions_drawn=deck).prompt.outcomes == deck


def soup_kitchen(day, food, **fields):
    """The neighbour has gone. The mission, drawn on day 2, asks 4 food for 3 wood and 2 alcohol."""
    mission = {"mission": "Soup kitchen", "mission_day": 2, "missions_drawn": ("Soup kitchen",)}
    return settle(
        table("dusk", day=day, store=Goods(food), neighbour_died_on=1, **mission, **fields)
    )


@pytest.mark.parametrize("day", [2, 3])
def test_a_mission_is_handed_in_on_either_evening(day):
    p = soup_kitchen(day, 5)
    assert p.prompt.seat == TABLE
    p = play(p, e.HandIn())
    assert (p.state.store, p.state.mission, p.state.step) == (Goods(1, 3, 2), "", "night")
    found = measures(p)
    assert (found["missions_done"], found["food_spent"], found["wood_gained"]) == (1, 4, 3)


def test_a_mission_can_wait_one_evening_and_is_then_declined_or_missed():
    assert play(soup_kitchen(2, 4), e.Postpone()).state.mission == "Soup kitchen"
    assert soup_kitchen(2, 3).state.mission == "Soup kitchen"
    declined, missed = play(soup_kitchen(3, 4), e.Decline()), soup_kitchen(3, 3)
    assert (declined.state.mission, declined.state.store) == ("", Goods(4))
    assert (missed.state.mission, missed.state.store) == ("", Goods(3))
    assert [measures(p)["missions_declined"] for p in (declined, missed)] == [1, 0]


def test_sensible_hands_in_spare_food_but_not_the_wood_that_it_needs():
    def choice(p):
        return p.game.bots["sensible"](p.rules, p.state, p.prompt, Random(0))

    assert choice(soup_kitchen(2, 20)) == e.HandIn()
    p = given(soup_kitchen(2, 0), step="mission", mission="Broken bridge", store=Goods(20, 3, 9, 9))
    assert choice(p) == e.Postpone()


@pytest.mark.parametrize(
    ("person", "met"),
    [
        ({"goal": "Survivor", "goal_progress": 6}, 0),
        ({"goal": "Survivor", "goal_progress": 7}, 1),
        ({"goal": "Survivor", "goal_progress": 7, "hunger": 4, "injury": 5}, 0),
        ({"goal": "Untouched", "goal_progress": 5}, 1),
        ({"goal": "Untouched", "goal_progress": 5, "illness": 1}, 0),
    ],
)
def test_a_goal_for_a_day_is_met_by_living_through_its_morning(person, met):
    assert measures(settle(table("dawn", person)))["goal_met", 1] == met


def test_the_goal_to_be_alive_on_day_8_is_met_on_day_8():
    others = ("Untouched", "Orderly", "Scavenger", "Provider", "Woodcutter", "Cook", "Builder")
    options = {f"goal_cards.{name}.copies": 0 for name in others}
    p = start("dark-winter", personal_goals=True, **options)
    days = set()
    for _, playout in simulate(p, ["sensible"] * 4, 10):
        days.add(p.game.measures(p.rules, playout.state).get(("goal_met_day", 1)))
    assert days - {None} == {8}


@pytest.mark.parametrize(
    ("person", "met"),
    [
        ({"goal": "Orderly", "goal_progress": 2, "place": "hospital"}, True),
        ({"goal": "Orderly", "goal_progress": 1, "place": "hospital"}, False),
        ({"goal": "Orderly", "goal_progress": 2, "place": "factory"}, False),
        ({"goal": "Orderly", "goal_progress": 2, "place": "hospital", "alive": False}, False),
        ({"goal": "Provider", "goal_progress": 4, "place": "supermarket", "pack": Goods(6)}, True),
        (
            {"goal": "Provider", "goal_progress": 4, "place": "supermarket", "pack": Goods(4, 2)},
            False,
        ),
    ],
)
def test_trips_and_loot_count_in_the_evening(person, met):
    assert bool(first(settle(table("dusk", person, {}))).goal_met_on) == met


def test_an_activity_counts_for_whoever_does_it_and_the_story_tells():
    builder = {"goal": "Builder"}
    p = table("house", builder, builder, queue=(1, 2), damage=3, store=Goods(wood=3))
    p = play(p, e.Repair(), e.Repair())
    assert (measures(p)["goals_met"], measures(p)["days"]) == (1, 0)
    story = p.game.story(p.rules, p.state, NAMES)
    assert "On day 1, Ann met the goal to repair twice." in story
    assert "Bob has not yet met the goal to repair twice." in story


def test_a_house_rule_changes_a_card_at_once():
    p = turn({"goal": "Cook", "goal_progress": 2})
    p = settle(p.after(HouseRule("goal_cards.Cook.amount", 2), "player"))
    assert first(p).goal_met_on == 1


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("skill_cards.Medic.amount", -1),
        ("mission_cards.Signal fire.get_wood", -1),
        ("goal_cards.Cook.amount", 0),
    ],
)
def test_a_number_that_makes_no_sense_is_refused(cell, value):
    with pytest.raises(Refused, match=cell):
        start("dark-winter", **{cell: value})
