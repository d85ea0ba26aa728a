"""The engine against figures that are known from elsewhere."""

from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

from scipy.stats import binomtest, chisquare

from playing import simulate, start
from takeback.core import Over, draw, roll
from takeback.core.bots.names import make_bot
from takeback.core.engine import luck
from takeback.core.examples.pig import Rolled


def test_tic_tac_toe_has_its_known_games_and_odds():
    position = start("tic-tac-toe")
    game, rules = position.game, position.rules

    @cache
    def below(state):
        """The count of games, and the chances of a first player's win and of a draw."""
        prompt = game.prompt(rules, state)
        if isinstance(prompt, Over):
            return 1, Fraction(1 in prompt.winners), Fraction(not prompt.winners)
        games, wins, draws = zip(
            *(below(game.reduce(rules, state, m)) for m in prompt.moves), strict=True
        )
        return sum(games), sum(wins) / len(wins), sum(draws) / len(draws)

    assert below(position.state) == (255_168, Fraction(737, 1260), Fraction(8, 63))
    ends = Counter(tuple(over.winners) for over, _ in simulate(position, ["random"] * 2, 20_000))
    assert binomtest(ends[1,], 20_000, 737 / 1260).pvalue > 0.001
    assert binomtest(ends[()], 20_000, 8 / 63).pvalue > 0.001


def test_the_first_of_two_who_hold_at_20_wins_53_47_percent_of_pig():
    position = start("pig")
    game, rules, bot = position.game, position.rules, make_bot(position.game, 2, "hold-at-20")

    @cache
    def turn(state):
        """The chance of each bank that seat 1's turn can leave, through the game's own rules."""
        prompt = game.prompt(rules, state)
        if isinstance(prompt, Over) or state.seat == 2:
            return {state.banked[0]: 1.0}
        nexts = (
            map(prompt.make, prompt.outcomes)
            if state.rolling
            else [bot(rules, state, prompt, None)]
        )
        banks = Counter()
        for event in nexts:
            for bank, chance in turn(game.reduce(rules, state, event)).items():
                banks[bank] += chance / (6 if state.rolling else 1)
        return banks

    # The seats do not affect each other, so the first wins if it needs no more turns.
    racing, wins = {0: 1.0}, 0.0
    for _ in range(150):
        unfinished, after = sum(racing.values()), Counter()
        for bank, chance in racing.items():
            for later, more in turn(type(position.state)((bank, 0))).items():
                after[later] += chance * more
        racing = {bank: chance for bank, chance in after.items() if bank < 100}
        wins += (unfinished - sum(racing.values())) * unfinished
    assert round(wins * 100, 2) == 53.47
    won = sum(1 in over.winners for over, _ in simulate(position, ["hold-at-20"] * 2, 3000))
    assert binomtest(won, 3000, 0.5347).pvalue > 0.001


def test_luck_has_the_odds_that_it_states():
    two_dice = Counter(luck.outcome(roll("s", Rolled, 6, 2), 1, n).face for n in range(18_000))
    assert (
        chisquare(
            [two_dice[n] for n in range(2, 13)], [500 * (6 - abs(n - 7)) for n in range(2, 13)]
        ).pvalue
        > 0.001
    )
    bag = draw("s", Rolled, {1: 3, 2: 0, 3: 1})
    drawn = Counter(luck.outcome(bag, seed, 0).face for seed in range(4000))
    assert set(drawn) == {1, 3}
    assert binomtest(drawn[1], 4000, 0.75).pvalue > 0.001


def test_luck_is_pinned_to_its_definition():
    from hashlib import blake2b

    digest = blake2b(b"7/night 3/2", digest_size=8).digest()
    assert luck.derive(7, "night 3", 2) == int.from_bytes(digest, "big") // 2
    assert Random(luck.derive(7, "a")).random() != Random(luck.derive(7, "b")).random()
