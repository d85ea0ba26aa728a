"""Dark Winter, rule by rule."""

import pytest

from playing import given, play, settle, start, why_not
from takeback.core import TABLE, Chance, Over, Refused, replace
from takeback.core.games.dark_winter import events as e
from takeback.core.games.dark_winter.state import Character, Goods, State

NAMES = ("The table", "Ann", "Bob", "Cy", "Di")
FULL = Goods(9, 9, 9, 9)
PEACE = 4


def table(step, *people, preset=None, options=None, **fields):
    """Day 1 at this step. Each of `people` is a character's fields; stamina is 3 unless given."""
    characters = tuple(
        Character(seat, **{"stamina": 3, "health": 6, **person})
        for seat, person in enumerate(people, 1)
    )
    position = start("dark-winter", len(people), preset, **(options or {}))
    return given(position, State(characters, step=step, **fields))


def at_home(*people, store=FULL, **fields):
    return table("house", *people, queue=tuple(range(1, len(people) + 1)), store=store, **fields)


def outside(site, person=None, **fields):
    """Seat 1 is at the site, and seat 2 is looting elsewhere next."""
    first = {"place": site, **(person or {})}
    return table("site", first, {"place": "factory"}, queue=(1, 2), **fields)


def levels(position, name):
    return [getattr(c, name) for c in position.state.characters]


def deaths(position, *steps):
    log = []
    return play(position, *steps, log=log), [event for event in log if type(event) is e.Death]


def sentence(position, event):
    return position.game.describe(position.rules, position.state, event, NAMES, 0)


def label(position, move):
    return position.game.label(position.rules, position.state, move, NAMES)


# Set-up and the morning


def test_the_first_morning():
    p = start("dark-winter")
    assert (p.round, p.prompt.seat, p.state.store, p.state.damage) == (1, 1, Goods(), 0)
    assert levels(p, "hunger") == [1] * 4
    assert (levels(p, "health"), levels(p, "stamina")) == ([9] * 4, [5] * 4)


def test_the_store_can_start_with_something():
    p = start("dark-winter", start_food=1, start_wood=2, start_alcohol=3, start_medicine=4)
    assert p.state.store == Goods(1, 2, 3, 4)


def test_a_house_cannot_start_beyond_its_worst():
    with pytest.raises(Refused, match="max_damage"):
        start("dark-winter", start_damage=6)


def test_damage_chills_and_ailments_set_health_and_stamina():
    p = settle(table("dawn", {"cold": 1, "injury": 2}, {"hunger": 2}, damage=2))
    assert (levels(p, "cold"), levels(p, "hunger")) == ([3, 2], [1, 3])
    assert (levels(p, "health"), levels(p, "stamina")) == ([4, 5], [2, 3])


@pytest.mark.parametrize(
    ("person", "cause"),
    [
        ({"hunger": 5, "cold": 5}, "hunger"),
        ({"cold": 5}, "cold"),
        ({"illness": 5}, "illness"),
        ({"hunger": 3, "injury": 5}, "exhaustion"),
    ],
)
def test_a_death_in_the_morning_is_indoors(person, cause):
    rolls = [6] if "illness" in person else []
    p, died = deaths(table("dawn", person, {}, damage=1), *rolls)
    assert died == [e.Death(1, cause, "house", 4)]
    assert (p.state.store.food, p.prompt.seat) == (4, 2)


def test_an_ailment_of_5_and_a_health_of_1_are_survived():
    p = settle(table("dawn", {"hunger": 4, "injury": 4}))
    assert (levels(p, "health"), levels(p, "stamina")) == ([1], [1])


@pytest.mark.parametrize(
    ("disinfected", "roll", "illness"), [(False, 2, 2), (False, 3, 0), (True, 1, 2), (True, 2, 0)]
)
def test_contagion_and_the_newly_ill_worsen_at_once(disinfected, roll, illness):
    p = play(table("dawn", {"illness": 1}, {}, disinfected=disinfected), roll)
    assert levels(p, "illness") == [2, illness]
    assert not p.state.disinfected


def test_the_still_healthy_roll_for_each_who_was_ill_at_dawn():
    p, rollers = settle(table("dawn", {"illness": 1}, {"illness": 1}, {}, {})), []
    for roll in (1, 6, 6):
        rollers.append(p.prompt.seat)
        p = play(p, roll)
    assert (rollers, p.state.step) == ([3, 4, 4], "plan")


def test_somebody_who_starves_at_dawn_still_spreads_illness():
    p = settle(table("dawn", {"illness": 1, "hunger": 5}, {}))
    assert isinstance(p.prompt, Chance) and p.prompt.seat == 2


def test_disinfectant_wears_off_unused():
    assert not settle(table("dawn", {}, disinfected=True)).state.disinfected


def test_medicine_is_a_choice_and_cures_nothing():
    p = table("dawn", *[{"illness": 2}] * 3, store=Goods(medicine=1))
    p = play(p, e.Worsen(1), e.Dose())
    assert (levels(p, "illness"), p.state.store.medicine, p.state.step) == ([3, 2, 3], 0, "plan")


# Daytime


def test_all_pick_then_the_house_acts_and_then_the_explorers():
    p = start("dark-winter")
    p = play(p, e.Explore("factory"), e.Stay(), e.Explore("hospital"), e.Stay())
    p = play(p, e.Rest(2), e.Rest(4), e.HeadHome(1), 6, 6, e.HeadHome(3), 6, 6)
    assert (p.state.step, levels(p, "stamina")) == ("offer", [5] * 4)


def test_a_fire_warms_those_at_home():
    p = play(at_home({"cold": 4}, {"cold": 1}, {"cold": 2, "place": "factory"}), e.Fire())
    assert (levels(p, "cold"), p.state.store) == ([0, 0, 2], Goods(9, 8, 8, 9))
    assert levels(p, "stamina") == [2, 3, 3]


def test_a_meal_takes_food_for_everybody_at_home_hungry_or_not():
    p = play(at_home({"hunger": 3}, {}, {"hunger": 2, "place": "factory"}), e.Cook(), e.Cook())
    assert (levels(p, "hunger"), p.state.store) == ([1, 0, 2], Goods(5, 7, 7, 9))


def test_repairs_repeat_until_stamina_runs_out():
    p = play(at_home({"stamina": 2}, {}, damage=3), e.Repair(), e.Repair())
    assert (p.state.damage, p.state.store.wood, p.prompt.seat) == (1, 7, 2)


@pytest.mark.parametrize(("injury", "left"), [(5, 3), (1, 0)])
def test_healing_takes_the_day_and_one_stamina(injury, left):
    p = play(at_home({"injury": injury}, {"injury": 2}), e.Heal())
    assert (levels(p, "injury"), levels(p, "stamina")) == ([left, 2], [2, 3])
    assert (p.state.store, p.prompt.seat) == (Goods(9, 9, 8, 8), 2)


def test_healing_with_the_last_stamina_skips_nobody():
    assert play(at_home({"injury": 2, "stamina": 1}, {}, {}), e.Heal()).prompt.seat == 2


def test_no_healing_after_other_work():
    p = play(at_home({"injury": 2}, {"injury": 2}), e.Disinfect())
    assert (p.state.disinfected, p.state.store) == (True, Goods(9, 9, 8, 9))
    assert why_not(p, e.Heal()) == "healing must be the day's only activity"
    assert why_not(play(p, e.Rest(1)), e.Heal()) is None


def test_healing_need_not_take_the_day():
    p = at_home({"injury": 4}, options={"heal_takes_day": False})
    assert levels(play(p, e.Disinfect(), e.Heal(), e.Heal()), "injury") == [0]


def test_an_activity_must_change_something():
    p = at_home({}, {"cold": 3, "hunger": 3, "place": "factory"}, disinfected=True)
    assert list(p.prompt.moves) == [e.Rest(1), e.Sacrifice()]
    assert why_not(p, e.Repair()) == "the house is not damaged"


def test_an_activity_needs_its_whole_price():
    p = at_home({"hunger": 1}, {}, {}, store=Goods(2, 1, 1))
    assert why_not(p, e.Cook()) == "it takes 3 food; the store has 2"


def test_a_sacrifice_is_confirmed_and_feeds_the_rest():
    p = at_home({}, {"hunger": 2}, store=Goods(0, 1, 1))
    assert label(p, e.Sacrifice()).confirm
    p, died = deaths(p, e.Sacrifice(), e.Cook())
    assert (died, p.state.store) == ([e.Death(1, "sacrifice", "house", 4)], Goods(3))


@pytest.mark.parametrize(
    ("site", "resource", "amount"),
    [
        ("factory", "wood", 1),
        ("factory", "alcohol", 1),
        ("supermarket", "food", 2),
        ("supermarket", "wood", 1),
        ("hospital", "alcohol", 2),
        ("hospital", "medicine", 2),
    ],
)
def test_loot_reaches_the_store_in_the_evening(site, resource, amount):
    p = play(outside(site), e.Loot(resource), 6)
    assert (p.state.store, levels(p, "stamina")) == (Goods(), [2, 3])
    assert len(p.prompt.moves) == 3
    p = play(p, e.HeadHome(1), 6, 6, e.HeadHome(2), 6, 6)
    assert p.state.store == Goods(**{resource: amount})


@pytest.mark.parametrize(
    ("site", "resource", "ailment", "worst", "before", "after"),
    [
        ("factory", "wood", "cold", 3, 1, 2),
        ("supermarket", "food", "injury", 2, 1, 2),
        ("hospital", "medicine", "illness", 1, 0, 1),
        ("hospital", "medicine", "illness", 1, 2, 4),
    ],
)
def test_each_sites_hazard(site, resource, ailment, worst, before, after):
    p = play(outside(site, {ailment: before}), e.Loot(resource))
    assert levels(play(p, worst), ailment)[0] == after
    assert levels(play(p, worst + 1), ailment)[0] == before


def test_a_death_outside_leaves_nothing():
    p, died = deaths(outside("hospital", {"illness": 3}), e.Loot("medicine"), 1)
    assert (died, p.prompt.seat) == ([e.Death(1, "illness", "hospital", 0)], 2)
    p = play(p, e.HeadHome(2), 6, 6)
    assert (p.state.store, p.state.lost) == (Goods(), Goods(medicine=2))


@pytest.mark.parametrize(("rolls", "illness"), [((2, 2), 1), ((1, 3), 0), ((3, 1), 0)])
def test_the_way_home_infects_on_two_low_rolls(rolls, illness):
    p = play(outside("factory"), e.HeadHome(1), *rolls)
    assert (levels(p, "illness"), p.prompt.seat) == ([illness, 0], 2)


def test_a_spent_explorer_goes_home_and_an_ill_one_does_not_roll():
    p = play(outside("factory", {"illness": 1, "stamina": 1}), e.Loot("wood"), 6)
    assert (p.state.step, p.prompt.seat) == ("site", 2)


# Evening


def test_the_neighbour_offers_one_for_each_living_character():
    p = play(table("dusk", {}, {"alive": False}, {}, {}), 1, 4, 4)
    assert (p.state.offer, p.prompt.seat) == (Goods(food=1, medicine=2), TABLE)
    assert play(table("dusk", {}, {}), 2, 3).state.offer == Goods(wood=1, alcohol=1)


def test_swaps_are_one_for_one_and_spare_him():
    p = table("trade", {}, {}, offer=Goods(food=1, medicine=1), store=Goods(wood=2))
    assert why_not(p, e.Swap("alcohol", "food")) == "the store has too little alcohol"
    p = play(p, e.Swap("wood", "food"))
    assert p.state.store == Goods(1, 1)
    assert set(p.prompt.moves) == {
        e.Dismiss(),
        e.Swap("food", "medicine"),
        e.Swap("wood", "medicine"),
    }
    assert play(p, e.Swap("wood", "medicine")).state.step == "night"


def test_killing_him_pays_once():
    p = play(table("trade", {}, {}, {}, offer=Goods(1, 2)), e.Kill((1, 3)))
    assert p.state.store == Goods(5, 2)
    assert (levels(p, "stamina"), levels(p, "injury")) == ([2, 3, 2], [1, 0, 1])
    p = play(p, PEACE, *[e.Stay()] * 3, e.Rest(1), e.Rest(2), e.Rest(3))
    assert (p.round, p.state.step) == (2, "night")


def test_killing_him_takes_two_with_stamina_unless_it_is_free():
    people, fields = ({}, {"stamina": 0}), {"offer": Goods(1), "store": Goods(wood=1)}
    p = table("trade", *people, **fields)
    assert why_not(p, e.Kill(())) == "it takes 2 characters with stamina left"
    assert why_not(p, e.Kill((1, 2)))
    p = play(table("trade", *people, options={"kill_has_cost": False}, **fields), e.Kill(()))
    assert (p.state.store, levels(p, "injury")) == (Goods(5, 1), [0, 0])


def test_an_explorer_is_indoors_by_the_evening():
    p = table("dusk", {"place": "factory", "injury": 5}, {})
    assert deaths(p, 1, 1, e.Kill((1, 2)))[1] == [e.Death(1, "injury", "house", 4)]


# Night


def night(position, *steps):
    """The position after these steps of a night, stopping short of the next dawn."""
    position = position.after(position.prompt.make(steps[0]), "chance")
    for move in steps[1:]:
        assert why_not(position, move) is None
        position = position.after(move, "player")
    while position.state.step != "day-end":
        position = position.after(position.prompt.event, "rule")
    return position


def test_a_defence():
    p = table("night", {}, {"stamina": 0}, {}, {}, store=FULL)
    choice = play(p, 1).prompt
    assert choice.seat == TABLE
    assert set(choice.moves) == {e.GiveWay(), *map(e.Defend, [(1, 3), (1, 4), (3, 4)])}
    p = night(p, 1, e.Defend((1, 4)))
    assert (p.state.damage, p.state.store) == (1, FULL)
    assert (levels(p, "stamina"), levels(p, "injury")) == ([2, 0, 3, 2], [1, 0, 0, 1])


def test_without_two_defenders_the_store_is_halved_rounding_down():
    p = night(table("night", {}, {"stamina": 0}, store=Goods(5, 4, 1, 0)), 1)
    assert (p.state.store, p.state.lost, p.state.damage) == (Goods(2, 2), Goods(3, 2, 1), 0)


@pytest.mark.parametrize(("before", "after"), [(0, 1), (5, 5)])
def test_a_snowstorm(before, after):
    p = night(table("night", {}, {"cold": 2}, damage=before), 2)
    assert (p.state.damage, levels(p, "cold")) == (after, [1, 3])


@pytest.mark.parametrize(
    ("preset", "injuries"), [("final", [1, 1, 2, 2, 3, 3]), ("prototype-2", [1, 2, 2, 3, 3, 4])]
)
def test_debris(preset, injuries):
    for damage, injury in enumerate(injuries):
        p = night(table("night", {}, {}, damage=damage, preset=preset), 3)
        assert levels(p, "injury") == [injury] * 2


def test_peace():
    p = table("night", {}, {}, store=FULL)
    assert night(p, PEACE).state == replace(p.state, step="day-end", nights=("peace",))


# The end


def test_a_night_that_kills_everybody_does_not_count():
    p, died = deaths(table("night", {"injury": 5}, {"injury": 5}, day=4), 3)
    assert (len(died), p.prompt) == (2, Over("all-dead", (), (3, 3)))


def test_the_measures_and_story_of_starving_in_peace():
    p = start("dark-winter", 2, can_kill=False)
    p = play(p, e.Stay(), e.Stay(), e.Rest(1), e.Rest(2), 1, 1, PEACE)
    figures = p.game.figures(p.rules, p.state)
    assert (figures["alive"], figures["hunger"], figures["stamina", 2]) == (2, 4, 4)
    p = play(p, e.Stay(), e.Stay(), e.Sacrifice(), e.Rest(2), 1, PEACE)
    for _ in range(3):
        p = play(p, e.Stay(), e.Rest(2), 1, PEACE)
    assert p.prompt.scores == (5, 5)
    found = p.game.measures(p.rules, p.state)
    expected = {
        "days": 5,
        "person_days": 1 + 5,
        "first_death_day": 2,
        "neighbour_killed": 0,
        "food_gained": 8,
        "deaths_by_hunger": 1,
        ("death_day", 2): 6,
        ("died_of_sacrifice", 1): 1,
        ("died_of_hunger", 1): 0,
    }
    assert {name: found[name] for name in expected} == expected
    assert not {"first_illness_day", "neighbour_killed_day", "first_night_robbed"} & found.keys()
    assert p.game.story(p.rules, p.state, NAMES)[:3] == [
        "The house lasted 5 days.",
        "On day 2, Ann chose to die.",
        "On day 6, Bob died of hunger.",
    ]


# The earlier versions


def test_prototype_3_has_a_safe_way_home_and_a_safe_neighbour():
    assert play(outside("factory", preset="prototype-3"), e.HeadHome(1)).prompt.seat == 2
    p = table("trade", {}, {}, offer=Goods(1), store=Goods(wood=1), preset="prototype-3")
    assert p.prompt.moves == (e.Dismiss(), e.Swap("wood", "food"))


def test_prototype_2():
    p = at_home({}, {"injury": 3}, {}, {}, damage=1, preset="prototype-2")
    p = play(p, e.Repair(), e.Rest(1), e.Heal(), e.Sacrifice())
    assert (p.state.store, levels(p, "injury")[1]) == (Goods(11, 7, 7, 9), 1)
    p = play(outside("supermarket", preset="prototype-2"), e.Loot("food"))
    assert p.state.packs == Goods(1)


def test_prototype_1():
    p = at_home({"injury": 3}, {"injury": 1, "stamina": 1}, {}, preset="prototype-1")
    p = play(p, e.Heal())
    assert (levels(p, "injury")[0], levels(p, "stamina")[0]) == (2, 1)
    assert why_not(p, e.Heal()) == "it takes 2 stamina"
    assert play(p, e.Sacrifice()).state.store == Goods(9, 9, 9, 8)
    assert list(table("night", {}, preset="prototype-1").prompt.outcomes) == [1, 2, 3]


# Words


def test_a_loot_and_its_roll_make_one_line():
    p = outside("factory")
    looted = play(p, e.Loot("wood"))
    told = sentence(p, e.Loot("wood")) + sentence(looted, looted.prompt.make(2))
    assert told == "Ann loots wood; rolls 2: cold +1"


def test_a_label_gives_the_odds_and_warns_of_death():
    assert label(outside("supermarket"), e.Loot("food")).detail == "1 stamina; 33% injury +1"
    p = outside("hospital", {"illness": 3})
    assert label(p, e.Loot("alcohol")).detail == "1 stamina; 17% illness +3 (fatal)"
    assert "11%" in label(outside("factory"), e.HeadHome(1)).detail
