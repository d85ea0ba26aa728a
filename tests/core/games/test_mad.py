"""M.A.D.'s rules, one by one. A nation is written (population, factories, nuclears, gold)."""

from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from playing import given, play, settle, start, why_not
from takeback.core import TABLE, Chance, Over, Refused
from takeback.core.contract.codec import HouseRule
from takeback.core.games.mad import events as e
from takeback.core.games.mad.attack import answer_odds
from takeback.core.games.mad.state import ATTACK, DRAW, GROWTH, PURCHASE, Nation, refund
from takeback.core.games.mad.trade import TRADE
from takeback.core.games.mad.words import odds

NAMES = ("The table", "Ann", "Bob", "Cy", "Di")
PLAIN = (2, 2, 0, 0)
ARMED = (2, 2, 1, 0)
RICH = (2, 2, 0, 10)


def table(*nations, step=GROWTH, rules=None, **fields):
    position = start("mad", len(nations), **(rules or {}))
    nations = tuple(Nation(*nation) for nation in nations)
    return settle(given(position, nations=nations, step=step, **fields))


def before_event(*nations, **fields):
    return table(*nations, step=DRAW, to_play=(), **fields)


def holds(position, seat):
    nation = position.state.nations[seat - 1]
    return nation.population, nation.factories, nation.nuclears, nation.gold


def bag(position):
    return dict(zip(position.prompt.outcomes, position.prompt.weights, strict=True))


def trade(position, offer):
    return play(play(position, offer, seat=offer.seat), e.Accept(offer.partner, offer.seat))


def label(position, move):
    return position.game.label(position.rules, position.state, move, NAMES)


def measures(position):
    return position.game.measures(position.rules, position.state)


def end_turns(position, *seats):
    return play(position, *map(e.EndTurn, seats))


def votes(*ballots):
    return [e.Vote(seat, ballot) for seat, ballot in enumerate(ballots, 1)]


def test_the_first_turn_grows_and_collects():
    position = start("mad")
    assert position.players == 4
    assert holds(position, 1) == (2, 2, 0, 2)
    assert holds(position, 2) == (1, 2, 0, 0)


def test_a_start_without_cards_is_refused():
    with pytest.raises(Refused, match="no field card"):
        start("mad", start_population=0, start_factories=0)


def test_unstaffed_buildings_go_by_choice_before_income():
    position = table((1, 5, 1, 0), PLAIN)
    assert list(position.prompt.moves) == [e.GiveUp(1, "Factory"), e.GiveUp(1, "Nuclear")]
    position = play(position, e.GiveUp(1, "Factory"), e.GiveUp(1, "Factory"))
    assert holds(position, 1) == (2, 3, 1, 3 - 1)


def test_a_trade_can_take_the_place_of_giving_up():
    position = table((1, 5, 0, 0), PLAIN)
    assert why_not(position, e.GiveUp(1, "Nuclear")) == "you have no Nuclear"
    assert holds(trade(position, e.Offer(1, 2, ask_population=1)), 1) == (3, 5, 0, 5)


def test_only_the_nuclears_that_cannot_be_paid_for_go():
    position = table((2, 1, 3, 1), RICH)
    assert list(position.prompt.moves) == [e.GiveUp(1, "Nuclear")]
    assert holds(play(position, e.GiveUp(1, "Nuclear")), 1) == (3, 1, 2, 0)
    assert holds(trade(position, e.Offer(1, 2, ask_gold=1)), 1) == (3, 1, 3, 0)


def test_purchases_ignore_staffing_and_come_after_the_attack():
    position = table((1, 2, 0, 7), PLAIN, step=PURCHASE)
    position = play(position, e.BuyNuclear(1, 4))
    assert why_not(position, e.BuyNuclear(1, 4)) == "it costs 4 gold and you have 3"
    assert why_not(position, e.Strike(1, 2, 2))
    position = play(position, e.BuyFactory(1, 2))
    assert holds(position, 1) == (1, 3, 1, 1)
    assert position.prompt.seat == 2
    assert measures(position)["first_nuclear_round"] == measures(position)["armed_round", 1] == 1
    assert ("armed_round", 2) not in measures(position)


def test_a_nation_without_gold_still_gets_a_moment_to_trade():
    position = table((3, 0, 0, 0), PLAIN)
    assert list(position.prompt.moves) == [e.EndTurn(1)]
    assert position.forms(1) == [TRADE]


def test_a_strike_draws_as_many_cards_as_its_power_and_spares_gold():
    position = play(table(ARMED, (2, 3, 0, 9), step=ATTACK), e.Strike(1, 2, 2))
    assert bag(position) == {"Population": 2, "Factory": 3}
    position = play(position, "Factory")
    assert bag(position) == {"Population": 2, "Factory": 2}
    position = play(position, "Population")
    assert (holds(position, 1), holds(position, 2)) == (ARMED, (1, 2, 0, 9))
    assert list(position.prompt.moves) == [e.EndTurn(1)]


def test_a_counter_strike_has_the_power_from_before_the_hit_and_no_answer():
    position = table((4, 4, 1, 0), (2, 2, 2, 0), step=ATTACK)
    position = play(position, e.Strike(1, 2, 2), "Nuclear", "Factory", e.StrikeBack(2, 1, 4))
    position = play(position, "Factory", "Factory", "Factory", "Population")
    assert holds(position, 1) == (3, 1, 1, 0)
    assert list(position.prompt.moves) == [e.EndTurn(1)]
    found = measures(position)
    assert (found["strikes"], found["counter_strikes"], found["times_struck", 2]) == (1, 1, 1)


def test_a_target_that_loses_its_last_nuclear_cannot_answer():
    position = play(table(ARMED, ARMED, step=ATTACK), e.Strike(1, 2, 2), "Nuclear", "Factory")
    assert position.prompt.seat == 1


def test_a_nuclear_just_bought_can_strike_back():
    position = table((2, 2, 0, 4), ARMED, step=PURCHASE)
    position = play(position, e.BuyNuclear(1, 4), e.Strike(2, 1, 2), "Factory", "Factory")
    assert list(position.prompt.moves) == [e.StrikeBack(1, 2, 2), e.StandDown(1)]


def test_more_strikes_a_turn_or_none():
    position = table(ARMED, (9, 0, 0, 0), step=ATTACK, rules={"strikes_per_turn": 2})
    position = play(position, e.Strike(1, 2, 2), e.Strike(1, 2, 2))
    assert holds(position, 2) == (5, 0, 0, 0)
    assert why_not(position, e.Strike(1, 2, 2))
    assert why_not(table(ARMED, PLAIN, rules={"strikes_per_turn": 0}), e.Strike(1, 2, 2))


def test_the_last_nation_wins_before_any_event():
    position = table(ARMED, (1, 1, 0, 50), step=ATTACK, winters=2)
    position = play(position, e.Strike(1, 2, 2))
    assert position.prompt == Over("conquest", (1,))
    assert holds(position, 2) == (0, 0, 0, 0)
    assert measures(position)["out_round", 2] == 1


def test_an_attacker_destroyed_by_the_answer_loses_the_rest_of_the_turn():
    position = table((1, 0, 1, 9), (3, 3, 1, 0), PLAIN, step=ATTACK)
    position = play(position, e.Strike(1, 2, 2), "Factory", "Factory", e.StrikeBack(2, 1, 2))
    assert position.state.living == (2, 3)
    assert list(position.prompt.moves) == [e.HoldFire(2), e.Strike(2, 3, 2)]


def test_targets_are_counted_by_whether_they_were_armed():
    position = table(ARMED, ARMED, PLAIN, PLAIN, step=ATTACK)
    found = measures(play(position, e.Strike(1, 3, 2)))
    assert (found["armed_targets"], found["unarmed_targets"]) == (1, 2)
    assert (found["strikes_on_armed"], found["strikes_on_unarmed"]) == (0, 1)


@pytest.mark.parametrize("nuclears", range(4))
@pytest.mark.parametrize("hit", range(1, 10))
def test_the_odds_of_an_answer_agree_with_counting_every_hit(nuclears, hit):
    cards = ["other"] * 5 + ["nuclear"] * nuclears
    hits = list(combinations(cards, min(hit, len(cards))))
    survived = sum(lost.count("nuclear") < nuclears for lost in hits)
    assert Fraction(*answer_odds(Nation(2, 3, nuclears), hit)) == Fraction(survived, len(hits))


def test_a_strike_is_labelled_with_its_odds():
    position = table(ARMED, (2, 3, 1, 0), PLAIN, step=ATTACK)
    assert label(position, e.Strike(1, 2, 2)).detail == (
        "destroys 2 of 6 cards; the chance that they can strike back for 2 is 2/3 (66.7%)"
    )
    assert label(position, e.Strike(1, 3, 2)).detail.endswith("they cannot strike back")
    assert [odds(n, 10**6) for n in (0, 1, 10**6 - 1, 10**6)] == ["0%", "<0.1%", ">99.9%", "100%"]


def test_two_nations_trade_during_the_decision_of_a_third():
    position = table(ARMED, RICH, ARMED, step=ATTACK)
    offer = e.Offer(2, 3, give_gold=5, give_factories=1, ask_nuclears=1)
    after = trade(position, offer)
    assert (holds(after, 2), holds(after, 3)) == ((2, 1, 1, 5), (2, 3, 0, 5))
    assert after.prompt == position.prompt
    assert measures(after)["trades"] == measures(after)["armed_round", 2] == 1
    refused = play(play(position, offer, seat=2), e.Refuse(3, 2))
    assert (refused.state.nations, refused.prompt) == (position.state.nations, position.prompt)


@pytest.mark.parametrize(
    ("offer", "reason"),
    [
        (e.Offer(1, 2), "empty"),
        (e.Offer(1, 1, give_gold=1), "yourself"),
        (e.Offer(2, 1, give_factories=1), "another nation"),
        (e.Offer(1, 3, give_gold=1), "in the game"),
        (e.Offer(1, 0, give_gold=1), "in the game"),
        (e.Offer(1, 2, give_gold=-1), "negative"),
        (e.Offer(1, 2, give_gold=11), "you have 10, not 11"),
        (e.Offer(1, 2, ask_nuclears=1), "they have 0, not 1"),
    ],
)
def test_a_bad_offer_says_why(offer, reason):
    position = table(RICH, PLAIN, (0, 0, 0, 0), step=PURCHASE)
    assert reason in why_not(position, offer)
    assert position.forms(3) == []


def test_the_trade_form_reads_its_answers():
    position = table(RICH, PLAIN, ARMED, step=PURCHASE)
    asking = position.rules, position.state, 2
    fields = TRADE.fields(*asking, NAMES)
    assert list(fields[0].choices) == [("Ann", 1), ("Cy", 3)]
    answers = {field.name: field.default for field in fields} | {"ask_gold": 3}
    assert TRADE.build(*asking, answers) == e.Offer(2, 1, ask_gold=3)
    with pytest.raises(Refused, match="Give gold takes a whole number"):
        TRADE.build(*asking, answers | {"give_gold": "lots"})


def test_a_person_may_offer_again_in_a_round_but_a_bot_may_not():
    position = trade(table(RICH, PLAIN, step=PURCHASE), e.Offer(1, 2, give_gold=1))
    assert why_not(position, e.Offer(1, 2, give_gold=1)) is None
    assert TRADE.sample(position.rules, position.state, 1, Random(0)) is None
    position = play(end_turns(position, 1, 2), "Nuclear Winter")
    assert TRADE.sample(position.rules, position.state, 1, Random(0))


def test_an_interrupted_offer_lapses_when_its_goods_are_gone():
    position = play(table(RICH, PLAIN, PLAIN, step=PURCHASE), e.Offer(1, 2, give_gold=10))
    position = play(position, e.Offer(3, 1, ask_gold=1), seat=3)
    log = []
    position = play(position, e.Accept(1, 3), log=log)
    assert log[-1] == e.Lapse(1, 2)
    assert (holds(position, 1), holds(position, 2)) == ((2, 2, 0, 9), PLAIN)


def test_trading_away_the_last_nuclear_forfeits_the_attack_or_the_answer():
    position = table(ARMED, ARMED, PLAIN, step=ATTACK)
    assert e.EndTurn(1) in trade(position, e.Offer(1, 3, give_nuclears=1)).prompt.moves
    position = play(position, e.Strike(1, 2, 2), "Factory", "Factory")
    assert e.EndTurn(1) in trade(position, e.Offer(2, 3, give_nuclears=1)).prompt.moves


def test_trading_away_the_last_card_is_confirmed_and_puts_a_nation_out():
    position = table(RICH, PLAIN, PLAIN, step=PURCHASE)
    position = play(position, e.Offer(3, 1, ask_population=2, ask_factories=2), seat=3)
    assert label(position, e.Accept(1, 3)).confirm
    position = play(position, e.Accept(1, 3))
    assert (position.state.living, position.prompt.seat) == ((2, 3), 2)


def test_an_event_follows_the_last_turn():
    position = end_turns(start("mad", 2), 1, 2)
    assert bag(position) == {
        "Nuclear Winter": 6,
        "Non-Proliferation": 2,
        "Economic Crisis": 2,
        "Baby Boom": 2,
    }
    position = play(position, "Nuclear Winter")
    assert (position.round, position.state.winters) == (2, 0)
    assert bag(end_turns(position, 1, 2))["Nuclear Winter"] == 5


def test_a_winter_stays_only_after_a_strike_in_that_round():
    position = play(table(ARMED, (9, 0, 0, 0), step=ATTACK), e.Strike(1, 2, 2))
    position = play(end_turns(position, 1, 2), "Nuclear Winter", e.HoldFire(1))
    assert position.state.winters == 1
    assert play(end_turns(position, 1, 2), "Nuclear Winter").state.winters == 1


def test_the_third_winter_ends_the_game_with_no_winner():
    position = play(before_event(PLAIN, PLAIN, struck=True, winters=2), "Nuclear Winter")
    assert (position.prompt, position.round) == (Over("nuclear-winter"), 1)


def test_the_deck_is_remade_without_the_winters_on_the_table():
    discards = ("Nuclear Winter",) * 4 + ("Non-Proliferation", "Economic Crisis", "Baby Boom") * 2
    position = before_event(PLAIN, PLAIN, winters=2, discards=discards)
    assert (bag(position)["Nuclear Winter"], sum(bag(position).values())) == (4, 10)


def test_a_house_rule_can_empty_the_deck():
    position = before_event(PLAIN, PLAIN, discards=("Baby Boom",))
    for card in ("winter", "treaty", "crisis", "boom"):
        assert isinstance(position.prompt, Chance)
        position = position.after(HouseRule(f"{card}_cards", 0), "player")
    assert settle(position).round == 2


def test_a_crisis_doubles_prices_and_stops_growth_for_one_round():
    position = play(before_event(RICH, PLAIN), "Economic Crisis")
    assert holds(position, 1) == (2, 2, 0, 12)
    assert list(position.prompt.moves) == [e.BuyFactory(1, 4), e.BuyNuclear(1, 8), e.EndTurn(1)]
    position = play(end_turns(position, 1, 2), "Nuclear Winter")
    assert holds(position, 1) == (3, 2, 0, 14)
    assert e.BuyFactory(1, 2) in position.prompt.moves


def test_a_reversal_lasts_until_the_next():
    position = play(before_event(PLAIN, PLAIN, PLAIN, rules={"reversal_cards": 2}), "Reversal")
    position = play(end_turns(position, 3, 2, 1), "Nuclear Winter")
    position = play(end_turns(position, 3, 2, 1), "Reversal")
    assert position.state.to_play == (1, 2, 3)


def test_half_the_votes_disarm_everyone_at_the_usual_price_even_in_a_crisis():
    position = before_event(PLAIN, ARMED, (2, 2, 2, 1), PLAIN, crisis=1)
    position = play(position, "Non-Proliferation", *votes("for", "against", "against", "for"))
    assert (holds(position, 2), holds(position, 3)) == ((2, 2, 0, 4), (2, 2, 0, 9))
    assert measures(position)["treaties"] == 1


def test_a_treaty_refunds_what_was_paid_and_the_usual_price_for_a_nuclear_got_by_trade():
    position = table((3, 2, 0, 8), ARMED, step=PURCHASE, crisis=1)
    position = trade(play(position, e.BuyNuclear(1, 8)), e.Offer(2, 1, give_nuclears=1))
    position = play(end_turns(position, 2), "Non-Proliferation")
    assert "2 Nuclears for 12 gold" in label(position, e.Vote(1, "for")).detail
    log = []
    play(position, *votes("for", "for"), log=log)
    assert e.Disarm(1, 2, 8 + 4) in log


def test_a_nuclear_got_in_exchange_for_a_dear_one_is_refunded_at_the_usual_price():
    position = play(table((3, 2, 0, 8), ARMED, step=PURCHASE, crisis=1), e.BuyNuclear(1, 8))
    position = trade(position, e.Offer(2, 1, give_nuclears=1, ask_nuclears=1))
    assert [refund(position.rules, nation) for nation in position.state.nations] == [4, 4]


def test_a_nation_parts_with_its_cheapest_nuclear_first():
    position = play(table((3, 2, 1, 8), PLAIN, step=PURCHASE, crisis=1), e.BuyNuclear(1, 8))
    position = trade(position, e.Offer(1, 2, give_nuclears=1))
    assert [refund(position.rules, nation) for nation in position.state.nations] == [8, 4]


def test_each_price_is_what_its_move_costs():
    position = table(RICH, PLAIN, step=PURCHASE, rules={"factory_price": 3, "nuclear_price": 7})
    prices = position.game.prices(position.rules)
    for move in position.prompt.moves[:2]:
        assert getattr(position.rules, prices[move.__struct_config__.tag]) == move.gold


def test_fewer_than_half_change_nothing():
    position = play(before_event(PLAIN, ARMED, PLAIN), "Non-Proliferation")
    position = play(position, *votes("for", "against", "against"))
    assert holds(position, 2) == ARMED
    assert (measures(position)["votes"], measures(position)["treaties"]) == (1, 0)


def test_there_is_no_vote_when_nobody_is_armed():
    assert play(before_event(PLAIN, PLAIN), "Non-Proliferation").round == 2


@pytest.mark.parametrize(("population", "end"), [(0, Over("all-out")), (1, Over("conquest", (1,)))])
def test_a_treaty_can_take_the_last_cards(population, end):
    position = before_event((population, 0, 1, 0), (0, 0, 2, 0))
    assert play(position, "Non-Proliferation", *votes("for", "for")).prompt == end


def test_a_ballot_is_secret_until_the_count():
    position = play(before_event(ARMED, PLAIN, PLAIN), "Non-Proliferation")
    game, rules, state = position.game, position.rules, position.state
    assert position.prompt.secret
    aye, no = play(position, e.Vote(1, "for")), play(position, e.Vote(1, "against"))
    assert aye.view(1) != no.view(1)
    for seat in (TABLE, 2, 3):
        assert aye.view(seat) == no.view(seat)
        assert game.seen(rules, state, e.Vote(1, "for"), seat) == e.Vote(1, "hidden")
    guesses = {game.imagine(rules, aye.view(2), 2, Random(seed)) for seed in range(20)}
    assert guesses == {aye.state, no.state}
    log = []
    play(aye, e.Vote(2, "against"), e.Vote(3, "against"), log=log)
    assert e.CountVotes((1,), (2, 3), False) in log


def test_the_vote_of_a_nation_that_goes_out_does_not_count():
    position = play(before_event((1, 0, 0, 0), ARMED, PLAIN), "Non-Proliferation", e.Vote(1, "for"))
    position = trade(position, e.Offer(1, 2, give_population=1))
    assert play(position, e.Vote(2, "against"), e.Vote(3, "against")).state.nations[1].nuclears


def test_bids_rise_in_seat_order_and_a_pass_is_final():
    position = play(before_event(RICH, RICH, RICH), "Baby Boom")
    assert why_not(position, e.Bid(1, 1)) == "the lowest bid is 2 gold"
    assert why_not(position, e.Bid(1, 11)) == "you have only 10 gold"
    position = play(position, e.Pass(1), e.Bid(2, 2))
    assert why_not(position, e.Bid(3, 2))
    position = play(position, e.Bid(3, 3), e.Bid(2, 9), e.Pass(3))
    assert (holds(position, 2), holds(position, 3)) == ((3, 2, 0, 1), RICH)
    assert measures(position)["booms_won", 2] == 1


def test_without_a_bid_the_population_is_discarded():
    log = []
    position = play(before_event(PLAIN, RICH), "Baby Boom", e.Pass(2), log=log)
    assert log[1:4] == [e.Pass(1), e.Pass(2), e.NoSale()]
    assert holds(position, 2) == RICH


def test_a_bid_cannot_be_traded_away():
    position = play(before_event(RICH, RICH), "Baby Boom", e.Bid(1, 6))
    assert "bid cannot be traded" in why_not(position, e.Offer(1, 2, give_gold=5), 1)
    assert "bid cannot be traded" in why_not(position, e.Offer(2, 1, ask_gold=5), 2)
    assert why_not(position, e.Offer(1, 2, give_gold=4), 1) is None
    assert why_not(play(position, e.Bid(2, 7)), e.Offer(1, 2, give_gold=10), 1) is None


def test_bidding_starts_again_if_the_top_bidder_goes_out():
    position = play(before_event(RICH, RICH, RICH), "Baby Boom", e.Bid(1, 6))
    position = trade(position, e.Offer(1, 3, give_population=2, give_factories=2))
    assert position.prompt.moves[0] == e.Bid(2, 2)


def told(position, event):
    return position.game.describe(position.rules, position.state, event, NAMES, TABLE)


def test_maintenance_shares_a_line_unless_a_trade_may_have_come_between():
    position = table(PLAIN, PLAIN)
    assert told(position, e.Collect(1, 2)) == "; collects 2 gold"
    assert told(given(position, offered=(2,)), e.Collect(1, 2)) == "Ann collects 2 gold"


def test_a_gift_is_told_as_one():
    gift = play(table(RICH, RICH), e.Offer(1, 2, give_gold=3), seat=1)
    assert told(gift, e.Accept(2, 1)) == "Bob accepts 3 gold from Ann"
    plea = play(table(RICH, RICH), e.Offer(1, 2, ask_gold=3), seat=1)
    assert told(plea, e.Accept(2, 1)) == "Bob agrees, and gives Ann 3 gold"


def test_the_trade_form_says_what_each_partner_holds():
    position = table(PLAIN, RICH, PLAIN)
    fields = {field.name: field for field in TRADE.fields(position.rules, position.state, 1, NAMES)}
    assert fields["ask_gold"].help == "Bob has 10, Cy has 0"
