"""M.A.D. over whole games: invariants, every option, the screen's budget and the bots."""

from collections import Counter
from itertools import islice, pairwise
from random import Random

import pytest

from playing import given, play, simulate, start, walk
from takeback.core import TABLE, Choose, Gauge, Refused, Span, Table, replace
from takeback.core.bots.names import make_bot
from takeback.core.contract.codec import HouseRule
from takeback.core.contract.options import changed
from takeback.core.engine.playout import Playout
from takeback.core.games.mad import events as e
from takeback.core.games.mad.state import ATTACK, PURCHASE, VOTE, Nation
from takeback.core.games.mad.trade import TRADE
from takeback.core.loading import library

GAME = library.load("mad")
NAMES = ("The table", *(f"A very long name {seat}" for seat in range(1, 7)))


def assert_sound(state):
    for seat, nation in enumerate(state.nations, 1):
        assert min(nation.population, nation.factories, nation.nuclears, nation.gold) >= 0
        assert seat in state.living or nation == Nation()
    if state.auction and state.auction.leader:
        assert state.nations[state.auction.leader - 1].gold >= state.auction.bid


def totals(state):
    goods = ("population", "factories", "nuclears", "gold")
    return [sum(getattr(nation, good) for nation in state.nations) for good in goods]


@pytest.mark.parametrize("players", range(2, 7))
def test_invariants_of_random_play(players):
    for seed in range(5):
        for before, position in pairwise(walk(start("mad", players, seed=seed))):
            state, prompt = position.state, position.prompt
            assert_sound(state)
            if len(state.offers) < len(before.state.offers):
                assert totals(state) == totals(before.state)
            if state.step != VOTE:
                assert all(position.view(seat) == position.view(TABLE) for seat in state.living)
            if isinstance(prompt, Choose):
                assert prompt.seat in state.living
                assert all(TRADE in position.forms(seat) for seat in state.living)


def any_value(setting, rng):
    low, high = setting.option.low, setting.option.high
    return rng.choice([low, high, setting.default, rng.randint(low, high)])


@pytest.mark.parametrize("seed", range(40))
def test_any_options_play_and_may_change_in_mid_game(seed):
    rng = Random(seed)
    options = {name: any_value(setting, rng) for name, setting in GAME.options.items()}
    try:
        position = start("mad", rng.choice(GAME.players), seed=seed, **options)
    except Refused as error:
        assert "no field card" in str(error)
        return
    changeable = [setting for setting in GAME.options.values() if not setting.option.setup_only]
    for _ in range(12):
        bot = rng.choice(["random", *GAME.bots])
        *_, position = islice(walk(position, bot), rng.randint(2, 40))
        assert_sound(position.state)
        GAME.panels(position.rules, position.view(TABLE), TABLE, NAMES)
        setting = rng.choice(changeable)
        position = position.after(HouseRule(setting.name, any_value(setting, rng)), "player")


def width(line):
    if isinstance(line, Gauge):
        return len(line.label) + min(line.most, 10) + len(str(line.value)) + 2
    if isinstance(line, Span | str):
        return len(getattr(line, "text", line))
    return sum(map(width, line))


def size(panel):
    if isinstance(panel, Table):
        rows = [panel.columns, *panel.rows]
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
        return sum(widths) + len(widths) - 1, 1 + len(rows)
    return max(map(width, panel.lines)), 1 + sum(-(-width(line) // 78) for line in panel.lines)


@pytest.mark.parametrize("seed", range(3))
def test_six_nations_fit_a_small_screen(seed):
    for position in walk(start("mad", 6, "reversal", seed)):
        panels = GAME.panels(position.rules, position.view(TABLE), TABLE, NAMES)
        nations, world, *rest = [size(panel) for panel in panels if not panel.extra]
        assert nations[0] + 2 + world[0] <= 78
        assert max(nations[1], world[1]) + sum(rows for _, rows in rest) <= 13


def test_every_event_has_a_sentence_and_every_measure_its_help():
    for _, playout in simulate(start("mad", preset="reversal"), ["random"] * 4, 10):
        state = start("mad", preset="reversal").state
        for event in playout.events:
            assert GAME._describe(playout.rules, state, event, NAMES)
            state = GAME.reduce(playout.rules, state, event)
        for key in GAME.measures(playout.rules, state):
            assert (key if isinstance(key, str) else key[0]) in GAME.measure_help


def test_sensible_clearly_beats_random():
    wins = Counter()
    for bots in (["sensible", "random"], ["random", "sensible"]):
        for over, _ in simulate(start("mad", 2), bots, 30):
            wins.update(bots[seat - 1] for seat in (over.winners if over else ()))
    assert wins["sensible"] >= 42
    assert wins["random"] <= 6


def test_bots_keep_their_characters_and_offer_once_a_round():
    for _, playout in simulate(start("mad"), ["dove", "hawk", "random", "sensible"], 20):
        assert not playout.state.records[0].armed_round
        assert e.HoldFire(2) not in [
            event
            for event, prompt in zip(playout.events, playout.prompts, strict=True)
            if isinstance(prompt, Choose)
        ]
        offered = set()
        for event in playout.events:
            if isinstance(event, e.Offer):
                assert event.seat not in offered
                offered.add(event.seat)
            elif isinstance(event, e.EndRound):
                offered.clear()


def test_a_hawk_arms_as_soon_as_two_turns_pay_for_it():
    rules = changed(GAME.preset(), {"crisis_cards": 0, "boom_cards": 0})
    playout = Playout(GAME, rules, 2, GAME.setup(rules, 2))
    playout.run([GAME.bots["hawk"], GAME.bots["sleeper"]], 0, Random(0), 3)
    assert [record.armed_round for record in playout.state.records] == [2, 0]


def decide(bot, position):
    return make_bot(GAME, position.players, bot)(
        position.rules, position.state, position.prompt, Random(0)
    )


def facing(*nations, **fields):
    return given(start("mad", len(nations)), nations=tuple(Nation(*n) for n in nations), **fields)


def test_sensible_strikes_only_when_it_is_safe():
    me, armed, unarmed = (3, 5, 1), (3, 4, 2), (3, 6, 0)
    assert decide("sensible", facing(me, armed, unarmed, step=ATTACK)) == e.Strike(1, 3, 2)
    assert decide("sensible", facing(me, armed, step=ATTACK)) == e.HoldFire(1)
    assert decide("sensible", facing(me, unarmed, step=ATTACK, winters=2)) == e.HoldFire(1)


def test_sensible_fires_an_arsenal_that_it_cannot_keep():
    # The rival's 60 power destroys all 55 cards, whether as an answer or on its own turn.
    rival = (20, 20, 30, 100)
    assert decide("sensible", facing((20, 5, 30, 0), rival, step=ATTACK)) == e.Strike(1, 2, 60)
    assert decide("sensible", facing((20, 5, 30, 99), rival, step=ATTACK)) == e.HoldFire(1)


def test_sensible_buys_a_knockout_only_if_the_rival_cannot_buy_its_way_out():
    me = (10, 16, 6, 100)
    assert decide("sensible", facing(me, (8, 8, 0, 0), step=PURCHASE)) == e.BuyNuclear(1, 4)
    assert decide("sensible", facing(me, (8, 8, 0, 100), step=PURCHASE)) == e.EndTurn(1)


def test_sensible_keeps_the_gold_that_its_upkeep_needs():
    # Upkeep is 6 and income 4, so both gold are needed. A Factory would bring back only one.
    assert decide("sensible", facing((9, 4, 6, 2), (9, 18, 0), step=PURCHASE)) == e.EndTurn(1)


def test_sensible_arms_an_ally_against_the_leader():
    position = facing((3, 4, 2), (9, 12, 5), (3, 4, 0, 3), step=PURCHASE)
    offer = decide("sensible", position)
    assert (offer.partner, offer.give_nuclears) == (3, 1)
    assert decide("sensible", play(position, offer)) == e.Accept(3, 1)
    assert decide("dove", play(position, offer)) == e.Refuse(3, 1)
    assert not isinstance(decide("sensible:no-offer", position), e.Offer)


def test_sensible_does_not_sell_its_nation_at_any_price():
    position = facing((3, 4, 0, 500), (2, 2, 0), step=PURCHASE)
    offer = e.Offer(1, 2, give_gold=500, ask_population=2, ask_factories=2)
    assert decide("sensible", play(position, offer)) == e.Refuse(2, 1)


def test_standings_rank_nations_and_search_takes_a_win():
    position = facing((3, 4, 2), (1, 2, 0), step=ATTACK)
    first, second = GAME.standings(position.rules, position.state)
    assert first > second
    assert decide("search:20", position) == e.Strike(1, 2, 4)
    assert GAME.standings(position.rules, replace(position.state, nations=(Nation(),))) == [0]
