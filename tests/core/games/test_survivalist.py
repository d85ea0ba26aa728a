"""Survivalist's rules and cards, one at a time, mostly on a map of four straight streets."""

from random import Random

import pytest

from playing import given, play, start, why_not
from takeback.core import Chance, Choose, Over, replace
from takeback.core.contract.options import from_log
from takeback.core.games.survivalist import events as e
from takeback.core.games.survivalist.cards import ACTION, SCRAP, ZOMBIE, with_card
from takeback.core.games.survivalist.state import Dropped, Task

STREETS = """
1..H....!.......*
################*
2..S..A.........*
################*
3....B..........*
#####=##########*
4....=.H########*
"""
NAMES = ("The table", "Ann", "Bob", "Cy", "Dee")


def table(players=1, zombies=(), **options):
    """Seat 1 about to begin round 1, in seat order. No cards are drawn unless a test asks."""
    quiet = {"starting_hand": 0, "turn_draw": 0, "round_cards": 0, "zombies_per_player": 0}
    p = start("survivalist", players, **{"board": STREETS, **quiet, **options})
    if players > 1:
        p = play(p, *range(12, 12 - players, -1))
    return given(
        p, zombies=tuple(zombies), viruses=(0,) * len(zombies), spare=p.state.spare - len(zombies)
    )


def having(p, *cards, seat=1, **fields):
    players = list(p.state.players)
    players[seat - 1] = replace(players[seat - 1], hand=with_card((), *cards), **fields)
    return given(p, players=tuple(players))


def ill(p, *cards, clock=3, **fields):
    return having(p, *cards, infected=True, ticking=True, clock=clock, **fields)


def me(p, seat=1):
    return p.state.players[seat - 1]


def offered(p, kind):
    return {move.tile for move in p.prompt.moves if type(move) is kind}


def to(p, tile, kind=e.Go):
    return play(p, next(m for m in p.prompt.moves if type(m) is kind and m.tile == tile))


def card(name, seat=1):
    return e.Play(seat, name)


def drawing(p, name):
    """Seat 1 turns up this Zombie card now."""
    return play(given(p, todo=(Task("zombie-card", 1), *p.state.todo)), name)


def at_round_end(name, players=1, **options):
    p = table(players, round_cards=1, **options)
    return play(given(p, todo=p.state.todo[-3:], turn=0), name)


def count(pile, deck, name):
    return pile[deck.index(name)]


ROLL, ACCEPT = e.Roll(1), e.Accept(1)


# Set-up


def test_the_decks_and_piles_are_as_printed():
    state = start("survivalist").state
    assert state.scrap_deck == (14, 13, 13)
    assert state.zombie_deck == (16, 8, 6, 6, 5, 4)
    kinds = [state.action_deck[a:b] for a, b in ((0, 6), (6, 11), (11, 16), (16, 22), (22, 26))]
    assert list(map(sum, kinds)) == [7, 5, 5, 8, 5]
    assert state.piles == (3,) * 20
    assert (state.first_pile, state.spare) == (15, 24)
    assert [p.tile for p in state.players] == [(1, 1), (1, 22), (22, 22), (22, 1)]
    assert {p.clock for p in state.players} == {3}


def test_two_cards_and_four_zombies_each_and_three_to_a_tile():
    p = play(start("survivalist", 2), "Luck", "Luck", "Bandage", "Shortcut")
    assert [x.hand for x in p.state.players] == [("Luck", "Bandage"), ("Luck", "Shortcut")]
    for home_infection_or_safe in ("a1", "a5", "k11"):
        assert home_infection_or_safe not in p.prompt.outcomes
    p = play(p, *["b1"] * 3)
    assert "b1" not in p.prompt.outcomes
    p = play(p, *["c1"] * 3, *["d1"] * 2)
    assert (len(p.state.zombies), p.state.spare, p.prompt.question) == (
        8,
        16,
        "Roll for turn order",
    )


def test_those_tied_for_turn_order_roll_again():
    p = start("survivalist", starting_hand=0, zombies_per_player=0)
    p = play(p, 5, 9, 5, 3, 7, 7, 2, 12)
    assert (p.state.order, p.round) == ((2, 3, 1, 4), 1)


# A turn and a move


def test_a_turn_draws_scrap_and_a_hand_stops_at_seven():
    p = having(table(turn_draw=1), *["Luck"] * 7)
    p = play(p, "Bandage")
    assert set(p.prompt.moves) == {e.Discard(1, "Luck"), e.Discard(1, "Bandage")}
    assert len(me(play(p, e.Discard(1, "Luck"))).hand) == 7


def test_scrap_is_remade_from_its_discards():
    p = given(table(turn_draw=1), scrap_deck=(0, 0, 0), scrap_discards=(0, 2, 0))
    p = play(p, "Shortcut")
    assert (p.state.scrap_deck, p.state.scrap_discards) == ((0, 1, 0), (0, 0, 0))


def test_nobody_is_asked_where_there_is_one_way_and_no_card():
    p = play(table(), 2)
    assert (me(p).tile, p.round) == ((1, 3), 2)


def test_a_move_sets_off_either_way_and_a_dead_end_stops_it():
    assert offered(play(having(table(), tile=(5, 4)), 2), e.Go) == {(5, 2), (5, 6)}
    p = play(having(table(), tile=(5, 4)), 4)
    assert offered(p, e.Go) == {(5, 1), (5, 8), (7, 6)}


def test_the_safe_zone_needs_no_exact_roll_and_takes_the_infected():
    p = to(play(ill(table(), clock=1, tile=(1, 15)), 5), (1, 17))
    assert p.prompt == Over("all-safe", [1])


def test_looting_ends_the_turn_and_gives_two_cards_at_most():
    p = play(table(), 8)
    assert offered(p, e.Loot) == {(1, 4)}
    loot = e.Loot(1, (1, 4), ())
    p = play(to(p, (1, 4), e.Loot), "Pistol")
    assert (me(p).tile, p.round) == ((1, 4), 2)
    p = play(p, loot, "Car")
    assert (me(p).hand, p.round, p.state.piles[0]) == (("Car", "Pistol"), 3, 1)
    assert why_not(p, loot) == "one player may take only 2 from a building"


def test_an_empty_building_is_not_offered():
    assert me(play(table(building_cards=0), 5)).tile == (1, 6)


def test_an_infection_tile_shows_a_card_and_the_move_goes_on():
    p = to(play(having(table(), tile=(1, 7)), 5), (1, 12))
    assert me(p).tile == (1, 9)
    p = play(p, "Virus")
    assert (me(p).tile, p.state.piles[-1], p.state.first_pile) == ((1, 12), 2, 42)
    assert count(p.state.zombie_discards, ZOMBIE, "Virus") == 1


def test_under_landing_only_the_last_step_counts():
    p = having(table(zombies=[(1, 8), (1, 12)], hazards="landing"), tile=(1, 7))
    passed = to(play(p, 4), (1, 11))
    assert (passed.round, passed.state.piles[-1]) == (2, 3)
    assert to(play(p, 5), (1, 12)).prompt.stream == "fight 1"
    assert to(play(p, 2), (1, 9)).prompt.stream == "infection 1"


def test_a_card_is_left_on_the_path_and_another_takes_it():
    p = having(having(table(2), "Bandage", "Luck", tile=(5, 1)), seat=2, tile=(5, 1))
    p = play(p, ROLL, 4, e.Leave(1))
    assert offered(p, e.Carry) == {(5, column) for column in range(1, 6)}
    p = to(play(to(p, (5, 3), e.Carry), e.PutDown(1, "Bandage")), (5, 5))
    assert p.state.dropped == (Dropped((5, 3), "Bandage", 1, round=1),)
    p = play(p, 3)
    assert p.prompt.moves == [e.Take(2, "Bandage"), e.Ignore(2)]
    assert me(play(p, e.Ignore(2)), 2).tile == (5, 4)
    p = play(p, e.Take(2, "Bandage"))
    assert (me(p, 2).hand, p.state.dropped, offered(p, e.Go)) == (("Bandage",), (), {(5, 4)})


def test_a_move_leaves_one_card_even_if_it_pauses_and_the_next_move_may_leave_another():
    p = play(having(table(), "Bandage", "Luck", "Luck", tile=(1, 7)), ROLL, 4, e.Leave(1))
    p = play(to(p, (1, 8), e.Carry), e.PutDown(1, "Luck"))
    assert why_not(p, e.Leave(1)) == "you may leave only one card in a move"
    p = play(to(p, (1, 11)), "Virus")
    assert why_not(p, e.Leave(1)) == "you may leave only one card in a move"
    assert e.Leave(1) in play(to(p, (1, 11)), ROLL, 2).prompt.moves


@pytest.mark.parametrize(("rolled", "parting"), [(3, 0), (4, 1)])
def test_a_card_left_on_the_way_into_safety_is_no_gift(rolled, parting):
    p = having(having(table(2), "Bandage", tile=(5, 13)), seat=2, tile=(5, 11))
    p = to(play(p, ROLL, rolled, e.Leave(1)), (5, 14), e.Carry)
    p = play(to(play(p, 4), (5, 15)), e.Take(2, "Bandage"))

    def counts(p):
        found = p.game.measures(p.rules, p.state)
        return [found[name] for name in ("parting_cards", "gifts", "cards_used", "gifts_used")]

    assert counts(p) == [parting, 1 - parting, 0, 0]
    assert counts(play(p, card("Bandage", 2))) == [parting, 1 - parting, 1, 1 - parting]


def test_ones_own_card_stays_where_it_was_left():
    p = play(given(table(), dropped=(Dropped((1, 2), "Luck", 1),)), 2)
    assert (me(p).tile, me(p).hand) == ((1, 3), ())


# Fights and infection


@pytest.mark.parametrize(("zombies", "least"), [(1, 7), (2, 8), (3, 9)])
def test_a_fight_ends_the_move_and_needs_seven_eight_or_nine(zombies, least):
    p = play(table(zombies=[(1, 3)] * zombies), 9)
    won, lost = play(p, least), play(p, least - 1)
    assert (won.state.zombies, won.state.spare, me(won).infected) == ((), 24, False)
    assert (len(lost.state.zombies), me(lost).infected, me(lost).clock) == (zombies, True, 3)
    assert me(won).tile == me(lost).tile == (1, 3)


def test_the_winner_of_a_fight_in_a_building_may_loot_it():
    p = play(table(zombies=[(1, 4)]), 9)
    assert offered(play(p, 7), e.Loot) == {(1, 4)}
    assert play(p, 2).prompt.stream == "move 1"


def test_the_clock_starts_a_turn_after_the_bite_and_ends_in_a_zombie():
    p = play(having(table(zombies=[(5, 2)]), tile=(5, 1)), 2, 2)
    assert (me(p).clock, p.round) == (3, 2)
    p = to(play(p, 2), (5, 4))
    assert me(p).clock == 2
    p = to(play(having(p, lost_turns=1), 2), (5, 6))
    assert (me(p).clock, me(p).status, p.round) == (0, "zombie", 4)
    assert p.prompt == Over("none-safe", [])


@pytest.mark.parametrize(
    ("infected", "under", "on_all", "cost"),
    [(False, 0, 0, 0), (True, 0, 0, 1), (False, 1, 0, 1), (False, 0, 9, 1), (True, 2, 9, 4)],
)
def test_what_a_bite_costs(infected, under, on_all, cost):
    p = having(table(zombies=[(1, 2)]), infected=infected, clock=9)
    p = play(given(p, viruses=(under,), virus_until=on_all), 2, 2)
    assert me(p).clock == 9 - cost


def test_the_clock_can_be_raised_before_a_bite_and_before_it_runs_out():
    p = play(ill(table(zombies=[(1, 2)]), "Bandage", "Bandage", clock=1), ROLL, 2)
    p = play(to(p, (1, 2)), 2, card("Bandage"), ACCEPT)
    assert p.prompt.question == "The clock is running out"
    assert p.prompt.moves[-1] == ACCEPT
    assert me(play(p, card("Bandage"))).clock == 1
    turned = play(p, ACCEPT)
    assert (me(turned).hand, count(turned.state.scrap_discards, SCRAP, "Bandage")) == ((), 2)


def test_a_zombie_player_stops_on_a_survivor_and_bites_without_a_fight():
    p = having(table(2, zombies=[(5, 2)]), status="zombie", tile=(5, 1))
    p = play(having(given(p, traps=((5, 3),)), seat=2, tile=(5, 4)), 9)
    assert (me(p).tile, me(p, 2).infected, me(p, 2).tally.fights) == ((5, 4), True, 0)
    assert p.state.traps == ((5, 3),)


@pytest.mark.parametrize(("rolled", "bitten"), [(3, True), (4, False)])
def test_under_landing_a_zombie_player_bites_only_on_the_last_step(rolled, bitten):
    p = having(table(2, hazards="landing"), status="zombie", tile=(5, 1))
    p = play(having(p, seat=2, tile=(5, 4)), rolled)
    assert (me(p).tile, me(p, 2).infected) == ((5, 1 + rolled), bitten)


def test_a_zombie_player_picks_one_victim_and_keeps_out_of_the_safe_zone():
    p = having(table(3), status="zombie", tile=(5, 14))
    assert offered(play(p, 5), e.Go) == {(5, 9), (5, 16)}
    p = having(having(p, seat=2, tile=(5, 15)), seat=3, tile=(5, 15))
    p = play(to(play(p, 5), (5, 15)), e.Pounce(1, 3))
    assert (me(p, 2).infected, me(p, 3).infected) == (False, True)


def test_survivors_pass_zombie_players_and_only_the_safe_win():
    p = having(having(table(2), tile=(1, 14)), seat=2, status="zombie", tile=(1, 15))
    assert to(play(p, 4), (1, 17)).prompt == Over("some-safe", [1])


# Cards in hand


@pytest.mark.parametrize(
    ("name", "clock", "move"),
    [
        ("Bandage", 1, 0),
        ("Vaccine X", 2, 0),
        ("Vaccine Y", 3, 0),
        ("Vaccine Z", 4, 0),
        ("Ragged Shirt", 1, 0),
        ("Hooded Jacket", 2, 0),
        ("Full Body Armor", 3, 0),
        ("Adrenaline", 1, 3),
        ("Shortcut", 0, 1),
        ("Bicycle", 0, 1),
        ("Car", 0, 2),
        ("Ration++", 0, 2),
        ("Tank", 0, 2),
        ("Helicopter", 0, 4),
    ],
)
def test_cards_that_add_to_the_clock_or_the_move(name, clock, move):
    p = play(having(table(building_cards=0), name), card(name), 2)
    assert (me(p).clock, me(p).tile, me(p).hand) == (3 + clock, (1, 3 + move), ())
    assert play(having(p, tile=(5, 4)), 2).prompt.question == (
        f"Where to? {3 if name == 'Bicycle' else 2} steps"
    )


def test_the_clock_holds_ten():
    p = play(having(table(), "Vaccine Z", "Bandage", clock=8), card("Vaccine Z"))
    assert (me(p).clock, why_not(p, card("Bandage"))) == (10, "your clock is full")


def test_luck_follows_a_roll_and_a_late_move_bonus_waits():
    p = having(table(building_cards=0), "Luck", "Car")
    assert why_not(p, card("Luck")) == "it can only be added to a roll that you have just made"
    p = play(p, ROLL, 2, card("Luck"), card("Car"))
    assert (me(p).tile, me(p).boost) == ((1, 4), 2)


def test_luck_wins_a_fight():
    p = to(play(having(table(zombies=[(1, 2)]), "Luck"), ROLL, 2), (1, 2))
    assert play(p, 6, card("Luck")).state.zombies == ()


def test_a_boat_adds_three_on_this_turn_and_three_on_the_next():
    p = play(having(table(building_cards=0), "Boat", "Bait", tile=(3, 1)), card("Boat"))
    assert card("Boat") not in p.prompt.moves
    for steps in (2 + 3, 2 + 3, 2):
        p = play(p, ROLL, 2)
        assert p.prompt.question == f"Where to? {steps} steps"
        p = to(p, (3, me(p).tile[1] + steps))


def test_a_log_from_before_boat_timing_plays_its_boat_twice():
    assert from_log(table().game.rules, {}).boat_timing == "chosen"
    p = having(table(building_cards=0, boat_timing="chosen"), "Boat", tile=(3, 1))
    p = play(p, card("Boat"), ROLL, 2)
    assert me(p).tile == (3, 6)
    p = to(play(p, card("Boat"), 2), (3, 11))
    assert isinstance(p.prompt, Chance)


@pytest.mark.parametrize(("before", "after"), [(1, 3), (6, 6)])
def test_full_cure(before, after):
    p = play(ill(table(), "Full Cure", clock=before), card("Full Cure"), 2)
    assert (me(p).infected, me(p).clock, p.round) == (False, after, 2)


def test_anti_virus_lasts_to_the_end_of_the_next_turn():
    p = having(table(zombies=[(5, 2), (5, 3), (5, 4)]), "Anti-Virus", tile=(5, 1))
    p = play(p, card("Anti-Virus"), 2, 2)
    p = play(to(play(p, 2), (5, 3)), 2)
    assert not me(p).infected
    assert me(play(to(play(p, 2), (5, 4)), 2)).infected


def test_anti_virus_played_out_of_turn_covers_one_turn():
    p = drawing(having(table(2, zombies=[(3, 2)]), "Anti-Virus", seat=2), "Mindless March")
    p = play(p, e.Roll(2), 2, card("Anti-Virus", 2))
    assert (me(p, 2).infected, me(p, 2).shield) == (False, 1)


def test_a_tank_crushes_without_stopping_for_one_turn():
    p = having(table(zombies=[(1, 2), (1, 2), (1, 5), (1, 7)], building_cards=0), "Tank")
    p = play(p, card("Tank"), 3)
    assert (me(p).tile, p.state.zombies, me(p).tally.fights) == ((1, 6), ((1, 7),), 0)
    assert to(play(p, 2), (1, 7)).prompt.stream == "fight 1"


@pytest.mark.parametrize(("name", "least"), [("Pistol", 6), ("Shotgun", 4)])
def test_guns_are_played_before_the_dice(name, least):
    p = having(table(zombies=[(1, 2)]), name)
    assert why_not(p, card(name)) == "it is played in a fight, before the roll"
    p = play(to(play(p, ROLL, 2), (1, 2)), card(name))
    assert (play(p, least).state.zombies, play(p, least - 1).state.zombies) == ((), ((1, 2),))


def test_bait_skips_a_fight_and_the_move_goes_on():
    p = to(play(having(table(zombies=[(1, 2)]), "Bait"), ROLL, 2), (1, 2))
    p = play(p, card("Bait"))
    assert (me(p).tile, p.state.zombies, me(p).infected) == ((1, 3), ((1, 2),), False)


def test_a_grappling_hook_is_a_move_of_its_own():
    p = play(having(table(), "Grappling Hook"), card("Grappling Hook"))
    assert to(p, (1, 4)).round == 1
    assert play(to(p, (1, 4), e.Loot), "Car").round == 2
    p = having(table(zombies=[(1, 2)]), "Grappling Hook")
    p = play(p, ROLL, 5, card("Grappling Hook"), 7)
    assert (me(p).tile, p.prompt.question) == ((1, 2), "Where to? 5 steps")


def test_a_sniper_rifle_reaches_a_radius_of_twelve_tiles():
    # From a1: 4² + 11² = 137 is within 12² = 144, and 2² + 12² = 148 is not.
    zombies = [(1, 13), (1, 13), (1, 14), (5, 12), (3, 13), (3, 2)]
    p = given(having(table(zombies=zombies), "Sniper Rifle"), viruses=(0, 1, 0, 0, 0, 0))
    p = play(p, card("Sniper Rifle"))
    assert offered(p, e.Shoot) == {(1, 13), (5, 12), (3, 2)}
    p = play(p, e.Shoot(1, (1, 13)))
    assert (p.state.zombies.count((1, 13)), sum(p.state.viruses)) == (1, 0)
    assert "no zombie" in why_not(having(table(), "Sniper Rifle"), card("Sniper Rifle"))


def test_an_rpg_kills_anywhere_and_razes_an_infection_tile():
    p = play(having(table(zombies=[(7, 3)]), "RPG", tile=(1, 8)), card("RPG"))
    assert (p.state.zombies, p.state.razed, p.state.buried) == ((), ((1, 9),), 3)
    assert to(play(p, 2), (1, 10)).round == 2


def test_a_trap_kills_only_the_next_zombie_to_enter():
    p = play(having(table(zombies=[(1, 2), (1, 2)]), "Trap"), card("Trap"))
    p = drawing(p, "Mindless March")
    assert (p.state.zombies, p.state.traps, p.state.spare) == (((1, 1),), (), 23)
    p = drawing(given(table(), traps=((5, 5),)), "Horde")
    assert play(p, e.PlaceHorde(1, (5, 5))).state.zombies == ((5, 5),)


def test_dangers_strike_at_once():
    p = to(play(table(2), 3), (1, 4), e.Loot)
    assert me(play(p, "Lurker")).infected
    assert me(play(p, "Delay")).lost_turns == 1
    assert me(play(having(p, "Luck", "Car"), "Fumble", e.Discard(1, "Car"))).hand == ("Luck",)
    alarmed = play(p, "Alarm", "Fungus Spore")
    assert (me(alarmed).lost_turns, me(alarmed).hand, alarmed.state.first_pile) == (1, (), 41)
    assert count(alarmed.state.action_discards, ACTION, "Alarm") == 1


# Zombie cards


def test_a_players_virus_stays_under_a_zombie_until_it_dies():
    p = table(zombies=[(1, 2), (5, 5)])
    for _ in range(2):
        p = play(drawing(p, "Virus"), e.PlaceVirus(1, (1, 2)))
    p = drawing(p, "Virus")
    assert (p.state.viruses, count(p.state.zombie_discards, ZOMBIE, "Virus")) == ((2, 0), 1)
    assert count(play(p, 2, 7).state.zombie_discards, ZOMBIE, "Virus") == 3


def test_a_rounds_virus_lasts_three_rounds_and_a_second_restarts_it():
    p = having(at_round_end("Virus"), lost_turns=9, tile=(5, 1))
    p = play(p, 2, "Contaminate")
    assert play(p, "Virus").state.virus_until == 3 + 3
    p = play(p, "Contaminate")
    assert (p.round, p.state.virus_until) == (4, 4)
    p = play(p, "Contaminate")
    assert (p.state.virus_until, count(p.state.zombie_discards, ZOMBIE, "Virus")) == (0, 1)


@pytest.mark.parametrize(("name", "steps"), [("Mindless March", 1), ("Sound March", 2)])
def test_zombies_march_on_the_nearest_survivor_by_steps(name, steps):
    p = having(having(table(2, zombies=[(5, 9), (5, 12)]), tile=(5, 4)), seat=2, tile=(5, 16))
    assert drawing(p, name).state.zombies == ((5, 9 - steps), (5, 12 + steps))


def test_chance_settles_a_tie():
    p = having(having(table(2, zombies=[(5, 10)]), tile=(5, 7)), seat=2, tile=(5, 13))
    p = drawing(p, "Mindless March")
    assert set(p.prompt.outcomes) == {"east", "west"}
    assert play(p, "east").state.zombies == ((5, 11),)


def test_a_marcher_stops_on_a_survivor_and_waits_behind_a_full_tile():
    p = drawing(table(zombies=[(1, 3), (1, 2), (1, 2), (1, 2)]), "Sound March")
    assert p.state.zombies == ((1, 2), (1, 1), (1, 1), (1, 1))
    assert p.prompt.question == "Fight 3 zombies: 9 or more wins"
    assert play(p, 2).prompt.stream == "move 1"


def test_no_zombie_crosses_the_safe_zone():
    assert drawing(table(zombies=[(3, 16)]), "Sound March").state.zombies == ((3, 16),)


def test_a_fight_that_comes_in_mid_move_ends_the_move():
    p = to(play(having(table(zombies=[(1, 10)]), tile=(1, 8)), 2), (1, 10))
    p = play(p, "Mindless March", 7)
    assert (me(p).tile, p.round, me(p).tally.ambushes) == ((1, 9), 2, 1)


def test_a_players_horde_is_two_zombies_fought_together():
    p = drawing(table(2), "Horde")
    assert (1, 17) not in offered(p, e.PlaceHorde)
    p = play(p, e.PlaceHorde(1, (3, 1)))
    assert (p.prompt.seat, p.prompt.question) == (2, "Fight 2 zombies: 8 or more wins")


def test_a_horde_overflows_toward_a_survivor_and_is_limited_by_the_pieces():
    horde = e.PlaceHorde(1, (1, 6))
    p = play(drawing(table(zombies=[(1, 6)] * 2), "Horde"), horde)
    assert p.state.zombies == ((1, 6), (1, 6), (1, 6), (1, 5))
    assert play(drawing(table(zombie_pieces=1), "Horde"), horde).state.zombies == ((1, 6),)
    assert isinstance(drawing(table(zombie_pieces=0), "Horde").prompt, Chance)


def test_a_rounds_horde_goes_to_an_armory_and_a_supplies_tile():
    p = play(at_round_end("Horde"), "g3", "d3")
    assert p.state.zombies == ((3, 7), (3, 4))


def test_a_players_contaminate_closes_a_building_for_two_rounds_but_not_its_street():
    p = play(drawing(table(), "Contaminate"), e.Contaminate(1, (1, 4)))
    assert me(play(given(p, round=3), 5)).tile == (1, 6)
    assert offered(play(given(p, round=4), 5), e.Loot) == {(1, 4)}


def test_a_rounds_contaminate_closes_the_hospitals_for_one():
    assert at_round_end("Contaminate").state.closed == (((1, 4), 2), ((7, 8), 2))


def test_a_rounds_spore_takes_the_highest_roll_and_ties_roll_again():
    p = play(at_round_end("Fungus Spore", 4), 4, 9, 4, 9, 3, 2)
    assert [player.lost_turns for player in p.state.players] == [0, 1, 0, 0]


def test_the_zombie_pile_is_remade_without_the_cards_on_tiles():
    p = table(round_cards=1)
    p = play(given(p, first_pile=0, zombie_discards=(0, 2, 0, 0, 0, 0)), 2)
    assert p.prompt.weights == (0, 2, 0, 0, 0, 0)


# Bots


def left_by_sensible(p):
    """The cards on the map after seat 1's move."""
    while isinstance(p.prompt, Choose) and p.prompt.seat == 1 and p.round == 1:
        p = play(p, p.game.bots["sensible"](p.rules, p.view(1), p.prompt, Random(0)))
    return [(drop.tile, drop.card) for drop in p.state.dropped]


@pytest.mark.parametrize(
    ("other", "left"),
    [
        ({"tile": (5, 1)}, []),
        ({"tile": (5, 1), "infected": True, "clock": 2}, [((5, 8), "Vaccine Z")]),
        ({"tile": (3, 1), "infected": True, "clock": 2}, []),
        ({"tile": (5, 1), "infected": True, "clock": 1, "lost_turns": 1}, []),
    ],
    ids=["healthy", "short of time", "on another street", "cannot get there"],
)
def test_sensible_leaves_a_card_only_for_one_who_can_use_it(other, left):
    p = having(table(2), "Bandage", "Vaccine Z", tile=(5, 8))
    assert left_by_sensible(play(having(p, seat=2, **other), ROLL, 12)) == left


def test_sensible_keeps_a_card_that_it_needs_itself():
    p = having(table(2), seat=2, tile=(5, 1), infected=True, clock=2)
    for infected, left in ((True, []), (False, [((5, 8), "Bandage")])):
        giver = having(p, "Bandage", infected=infected, tile=(5, 8))
        assert left_by_sensible(play(giver, ROLL, 2)) == left


# What is shown


def test_a_route_shows_its_square_its_path_and_the_odds():
    p = play(having(table(zombies=[(1, 3)] * 2), "Luck"), ROLL, 5)
    label = p.game.label(p.rules, p.view(1), p.prompt.moves[0], NAMES)
    assert (label.text, label.cell, set(label.preview)) == (
        "Fight 2 zombies at c1",
        (0, 2),
        {(0, 1), (0, 2)},
    )
    assert label.detail == "42% to win (58% with Luck); 14 steps from safety"


def test_a_tile_notes_all_that_is_on_it():
    p = given(table(zombies=[(1, 4)]), traps=((1, 4),), dropped=(Dropped((1, 4), "Car", 1),))
    cell = p.game.panels(p.rules, p.state, 1, NAMES)[0].rows[0][3]
    assert cell.note == (
        "d1: hospital with 3 cards; 1 zombie (7 or more wins, 58%); a Trap; Car, left by Ann"
    )


def test_only_the_viewers_piece_is_solid():
    p = table(2)
    for viewer, pieces in ((0, ["@1", "@2"]), (1, ["██", "@2"]), (2, ["@1", "██"])):
        rows = p.game.panels(p.rules, p.view(viewer), viewer, NAMES)[0].rows
        assert [rows[0][0].text[-1].text, rows[2][0].text[-1].text] == pieces


def test_the_map_names_its_rows_and_columns():
    p = table(board="1234*" + "." * 23)
    city = p.game.panels(p.rules, p.state, 1, NAMES)[0]
    assert (city.row_names, city.column_names[25:]) == ([" 1"], ["z", "aa", "ab"])
    p = start("survivalist")
    city = p.game.panels(p.rules, p.state, 1, NAMES)[0]
    assert (city.column_names[10], city.row_names[21]) == ("k", "22")


def test_a_useless_hand_is_asked_like_a_useful_one():
    fights = [
        to(play(having(table(zombies=[(1, 2)]), name), ROLL, 2), (1, 2)).prompt
        for name in ("Shotgun", "Car")
    ]
    assert all(isinstance(fight, Choose) for fight in fights)
    assert fights[0].question == fights[1].question


def test_every_way_is_shaded_and_nothing_else_is():
    p = table(2, zombies=[(1, 2)])
    city = p.game.panels(p.rules, p.view(1), 1, NAMES)[0]
    shaded = [[bool(cell.fill) for cell in row] for row in city.rows]
    assert shaded == [[mark != "#" for mark in line] for line in STREETS.split()]
