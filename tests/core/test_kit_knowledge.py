"""A seat knows all that follows from what it has seen, and nothing else."""

from collections import Counter, defaultdict
from functools import reduce
from operator import and_
from random import Random

import pytest

from kit_games import SHELLS, SPIES, VEILS
from playing import play, start, walk
from sitting import ROOT, write_game
from takeback.core import Chance, Choose, Happen, Over
from takeback.core.contract.codec import move_name
from takeback.core.engine import luck

NAMES = ["The table", "Ann", "Bob", "Cy", "Di"]
CLASSICS = ROOT / "tests/support/classics"


def log_of(position, state, seat):
    game, rules = position.game, position.rules
    before, said = game.setup(rules, position.players), []
    for event, _ in state.steps():
        said.append(game.sentence(rules, before, event, NAMES, getattr(event, "seat", 0), seat))
        before = game.reduce(rules, before, event)
    return said


def all_that_it_gets(position, state, seat):
    game, rules = position.game, position.rules
    view, prompt = game.view(rules, state, seat), game.prompt(rules, state)
    values, bags = game.observe(rules, view, seat)
    for_its_bot = dict(values), sorted((name, sorted(map(str, cards))) for name, _, cards in bags)
    moves = prompt.moves if isinstance(prompt, Choose) and prompt.seat == seat else ()
    labels = [game.label(rules, view, move, NAMES) for move in moves]
    screen = game.panels(rules, view, seat, NAMES)
    return view.as_data(), log_of(position, state, seat), screen, moves, labels, for_its_bot


@pytest.mark.parametrize(
    "game",
    [SPIES, VEILS, "card-duel", "deck-builder", "draft", "crazy_eights", "hearts", "liars_dice"],
    ids=lambda game: "own" if "\n" in game else game,
)
def test_a_seat_gets_the_same_in_every_game_that_it_imagines(game):
    classic = CLASSICS / f"{game[:20]}.py"
    path = write_game(game, "own") if "\n" in game else classic if classic.exists() else game
    others = []
    for seed in range(3):
        asked = [
            p
            for p in walk(start(str(path), 3 if game == "draft" else None, seed=seed))
            if isinstance(p.prompt, Choose)
        ][:40]
        for position in asked[seed::7] or asked[:1]:
            seat, rng = position.prompt.seat, Random(seed)
            twin = position.game.imagine(position.rules, position.view(seat), seat, rng)
            real = all_that_it_gets(position, position.state, seat)
            assert all_that_it_gets(position, twin, seat) == real
            others.append(twin != position.state)
    assert sum(others) > 0.5 * len(others), "it mostly imagines the truth"


def every_game(position):
    prompt = position.prompt
    if isinstance(prompt, Over):
        yield position
        return
    if isinstance(prompt, Chance):
        events = {luck.event_at(prompt, at): "chance" for at in luck.possible(prompt)}
    else:
        events = (
            {prompt.event: "rule"}
            if isinstance(prompt, Happen)
            else dict.fromkeys(prompt.moves, "player")
        )
    for event, origin in events.items():
        yield from every_game(position.after(event, origin))


def test_a_seat_knows_just_what_is_true_of_all_the_games_with_its_log():
    """Every way in which a small game can go, sorted by what each seat has read."""
    alike = defaultdict(list)
    for end in every_game(start(str(write_game(SHELLS, "shells")))):
        for seat in (1, 2):
            alike[seat, *log_of(end, end.state, seat)].append(end)
    learned = 0
    for (seat, *_), ends in alike.items():
        (view,) = {end.view(seat).as_data() for end in ends}
        for known, real in (
            (view.deck.known, [end.state.deck for end in ends]),
            (view.hand[2 - seat].known, [end.state.hand[2 - seat] for end in ends]),
        ):
            assert Counter(known) == reduce(and_, map(Counter, real))
            learned += bool(known)
    assert len(alike) > 50 < learned


def make(position, name):
    return play(position, next(m for m in position.prompt.moves if move_name(m) == name))


def test_of_two_like_cards_nobody_can_tell_which_was_played():
    position = play(start(str(write_game(SPIES, "spies")), 3), *"ABCADEEFF")
    give = next(m for m in position.prompt.moves if move_name(m) == "give A" and m.to == 2)
    position = play(position, give)
    assert position.view(3).hand[1].known == ("A",)
    assert [move_name(m) for m in position.prompt.moves].count("drop A") == 1
    assert make(position, "drop A").view(3).hand[1].known == ()


def test_a_player_who_did_not_follow_suit_is_never_imagined_to_hold_it():
    checked = 0
    for position in walk(start(str(CLASSICS / "hearts.py"), passing=0, seed=3)):
        laid = position.state.laid
        if checked < 2 and isinstance(position.prompt, Choose) and sum(map(len, laid)) == 2:
            seat = position.prompt.seat
            (led,), (next_card,) = laid[seat - 3], laid[seat - 2]
            if led[1] != next_card[1]:
                checked += 1
                for n in range(5):
                    twin = position.game.imagine(
                        position.rules, position.view(seat), seat, Random(n)
                    )
                    assert not any(card[1] == led[1] for card in twin.hand[seat - 2])
                    assert twin.hand != position.state.hand
    assert checked


def test_a_seat_loses_track_of_a_card_that_another_reorders_in_secret():
    def sort(position, *cards):
        return play(make(position, "choose sort"), *cards)

    position = play(start(str(write_game(VEILS, "veils"))), *"AAAB", 1, 1, *"CCCB", 1, 1, "D")
    position = make(sort(position, "E", "F"), "return E")
    assert [top.card for top in position.view(1).tops] == ["E"], "seat 2 has drawn the F"
    position = sort(position, "G")
    views = {make(position, f"return {card}").view(1).tops for card in "EG"}
    assert [[top.card for top in tops] for tops in views] == [["?"]]
