"""The kit: what follows from a game's declarations."""

import math
from pathlib import Path

import pytest

from kit_games import SPIES, TRADERS, VEILS
from playing import play, simulate, start, walk, why_not
from running import refusal, takeback
from sitting import play_on, sit, write_game
from takeback.core import Chance, Choose, Refused, replace
from takeback.core.check import conformance
from takeback.core.contract.codec import move_name
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.kit import Hexes, Places, Squares, Terrain
from takeback.core.kit.components import Hidden
from takeback.core.loading import library
from takeback.core.session import narration

NAMES = ["The table", "Ann", "Bob", "Cy", "Di"]


def own(source, name="own", **swaps):
    return str(write_game(source, name, **swaps))


def make(position, name, seat=None, **fields):
    moves = (m for m in position.prompt.moves if move_name(m) == name)
    return play(position, next(m for m in moves if replace(m, **fields) == m), seat=seat)


def spies(*hands):
    return play(start(own(SPIES), len(hands)), *"".join(hands))


@pytest.mark.parametrize("source", [SPIES, TRADERS, VEILS], ids=["spies", "traders", "veils"])
def test_every_part_of_the_kit_passes_the_check(source):
    assert conformance.check(library.load(own(source)), 10, thorough=False).findings == []


def test_a_seat_remembers_a_hand_that_it_passed_on():
    position = make(spies("AAB", "CCD", "EEF"), "rotate")
    assert position.state.hand == (("C", "C", "D"), ("E", "E", "F"), ("A", "A", "B"))
    assert position.view(1).hand[2].known == ("A", "A", "B")
    assert position.view(1).hand[1].known == position.view(0).hand[2].known == ()
    # Seat 2 knows seat 1's hand until a card leaves it unseen.
    position = make(make(position, "drop E"), "drop A")
    assert position.view(1).hand[2].known == ("A", "B")


def test_only_those_who_are_shown_a_card_learn_that_it_was_shown():
    position = spies("AAB", "CCD", "EEF")
    move = next(m for m in position.prompt.moves if move_name(m) == "flash" and m.to == 2)
    said = [
        position.game.sentence(position.rules, position.state, move, NAMES, 1, n) for n in (2, 3)
    ]
    assert said == ["Ann flashes Bob; Ann shows A ×2, B to Bob", "Ann flashes Bob"]


def test_a_card_put_on_top_is_known_to_one_seat_and_drawn_next():
    position = make(spies("AAB", "CCD", "EEF"), "put-back B")
    assert [position.view(seat).tops[0].card for seat in (0, 1, 2)] == ["?", "B", "?"]
    position = make(position, "take")
    assert isinstance(position.prompt, Chance), "only the second card is left to luck"
    position = play(position, "F")
    assert position.state.hand[1] == ("B", "C", "C", "D", "F")


def test_looking_fixes_the_top_cards_without_taking_them():
    position = play(make(spies("AAB", "CCD", "EEF"), "peek"), "F", "A")
    assert len(position.state.deck) == 18 - 9
    position = make(position, "take")
    assert position.state.hand[1] == ("A", "C", "C", "D", "F")
    assert position.view(1).hand[1].known == ("A", "F")
    assert position.view(3).hand[1] == Hidden(5)


def test_an_empty_deck_is_remade_from_the_discards():
    position = start("deck-builder", 2)
    for position in walk(position, "sensible"):  # noqa: B020
        if position.round == 3:
            break
    state = position.state
    owned = [*state.deck[0], *state.hand[0], *state.discards[0], *state.gang[0]]
    assert len(state.hand[0]) + len(state.gang[0]) == 5
    assert (owned.count("Urchin"), owned.count("Busker")) == (7, 3)


def test_those_who_choose_at_once_may_answer_in_any_order():
    position = spies("AAB", "CCD", "EEF")
    for _ in range(3):
        position = make(position, "flash", to=position.prompt.seat % 3 + 1)
    assert [choice.seat for choice in position.prompt.at_once] == [2, 3]
    third = next(m for m in position.prompt.at_once[1].moves if move_name(m) == "lay F")
    assert why_not(position, third, seat=2)
    position = play(position, third, seat=3)
    assert position.state.shown == ((), (), ())
    assert [type(e).__name__ for e in position.view(1).sealed] == ["Sealed"]
    position = make(make(position, "lay A"), "stash D")
    assert (position.state.shown, position.state.vault) == ((("A",), (), ("F",)), ("D",))


def test_a_seat_that_drops_out_is_passed_over():
    position = make(spies("AAB", "CCD", "EEF"), "faint")
    asked = {p.prompt.seat for p in walk(position) if isinstance(p.prompt, Choose)}
    assert asked == {2, 3}


def test_an_attack_is_answered_whether_or_not_the_target_holds_a_guard():
    answers = [
        {move_name(move) for move in p.prompt.moves}
        for seed in range(12)
        for p in walk(start("deck-builder", 2, seed=seed), "sensible")
        if isinstance(p.prompt, Choose) and p.prompt.question.endswith("attacks")
    ]
    assert {"pass Give in"} in answers
    assert any(len(moves) > 1 for moves in answers)


def test_five_draws_are_one_line_of_the_log(folder):
    session = sit(folder, "deck-builder")

    def log(viewer):
        return [text for _, text in narration.passages(session, session.cursor.line, viewer)]

    assert log(0)[2:4] == ["Ann draws 5 cards", "Bob draws 5 cards"]
    assert log(2)[2] == "Ann draws 5 cards"
    hand = log(2)[3].removeprefix("Bob draws 5 cards: ").split("; ")
    assert tuple(sorted(hand)) == session.position.state.hand[1]
    assert log(ALL_SEEING)[2].startswith("Ann draws 5 cards: ")


def test_a_price_is_paid_and_bars_what_is_too_dear():
    position = start(own(TRADERS), rent=2)
    claim = position.prompt.barred[0][0]
    assert why_not(position, claim) == "it costs 2 coins, and you have 1"
    position = make(start(own(TRADERS)), "claim", field=(0, 1))
    claim = position.prompt.barred[0][0]
    assert (position.state.coins[0], dict(position.state.claims)) == (0, {(0, 1): 1})
    assert (claim.field, why_not(position, claim)) == ((0, 1), "it is taken")


def test_a_team_wins_by_its_scores_together():
    for over, _ in simulate(start(own(TRADERS)), ["random"] * 4, 10):
        odd, even = sum(over.scores[::2]), sum(over.scores[1::2])
        assert over.winners == ((1, 3) if odd > even else (2, 4) if even > odd else (1, 2, 3, 4))


def test_maps_know_their_neighbours_distances_and_paths():
    hexes = Hexes("...\n...\n...")
    assert hexes.neighbours((1, 1)) == [(0, 1), (0, 2), (1, 0), (1, 2), (2, 1), (2, 2)]
    assert hexes.neighbours((2, 0)) == [(1, 0), (2, 1)]
    assert (hexes.distance((0, 0), (2, 1)), hexes.distance((0, 0), (2, 2))) == (2, 3)

    squares = Squares(".m.\n.#.\n...", {"m": Terrain("marsh", 7), "#": Terrain("wall", None)})
    assert squares.path((0, 0), (0, 2)) == [(1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]
    assert squares.path((0, 0), (0, 2), avoiding=[(2, 1)]) == [(0, 1), (0, 2)]
    assert (squares.distance((0, 0), (1, 1)), squares.path((0, 0), (1, 1))) == (math.inf, [])
    assert squares.within((0, 0), 2) == [(1, 0), (2, 0)]
    assert Squares("..\n..", diagonal=True).distance((0, 0), (1, 1)) == 1

    towns = Places(
        {"A": (0, 0), "B": (0, 1), "C": (1, 0)}, [("A", "B", 5), ("A", "C"), ("C", "B", 2)]
    )
    assert (towns.distance("B", "A"), towns.path("B", "A")) == (3, ["C", "A"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("self.chief = to", "self.boss = to", "boss = Value()"),
        ("me.hand.move(card, self.bin)", "me.shown.move('Z', self.bin)", "not in 'shown'"),
        ('self.then(self.finish, "done")', "self.then(lambda: 1)", "must be a method"),
        ("@move()\n    def peek", "def peek", "needs @move"),
        ('@move(to="others")', '@move(to="otters")', "Did you mean 'others'"),
        (
            "    def score(",
            "    def teams(self):\n        return [(0, 2), (1,)]\n\n    def score(",
            "count from 1",
        ),
    ],
)
def test_a_slip_is_explained(old, new, message):
    found = takeback("check", own(SPIES, slip=(old, new)), "-n", 4, code=1)
    assert message in found.words


def test_a_game_that_is_never_built_says_so():
    assert "build(MyGame)" in refusal("check", own(SPIES, slip=("hooks = build(Spies)", "")))


@pytest.mark.parametrize(
    "example", ["card-duel", "deck-builder", "draft", "hex-race", "pig", "worker-placement"]
)
def test_a_new_game_can_start_from_any_example(example):
    takeback("new", "my game", "--from", example)
    (path,) = Path().glob("my-game*")
    assert library.load(str(path)).title == "My Game"
    assert takeback("simulate", path, "-n", 4, "--json").json["games"] == 4
    assert "exists already" in refusal("new", "my game", "--from", example)


def test_a_bot_can_be_denied_one_card():
    def bought(bot):
        games = simulate(start("deck-builder"), [bot] * 2, 10)
        return {move_name(event) for _, playout in games for event in playout.events}

    assert "buy Thug" in bought("sensible")
    for bot in ("sensible:no-thug", "sensible:no-buy-Thug"):
        assert "buy Thug" not in bought(bot)
        assert "buy Fence" in bought(bot)
    with pytest.raises(Refused, match="Did you mean 'Thug'"):
        bought("sensible:no-thgu")


def test_real_cards_can_be_typed_in(folder):
    session = sit(folder, "deck-builder", table_dice=True)
    assert isinstance(session.position.prompt, Chance)
    session.roll(session.position.prompt.make("Countess"))
    assert session.position.state.market == ("Countess",)
    assert play_on(session).node.ended


def test_a_file_named_like_a_hook_is_not_taken_for_one(tmp_path):
    folder = tmp_path / "spies"
    folder.mkdir()
    source = Path(own(SPIES)).read_text()
    (folder / "bots.py").write_text("LEVEL = 1\n")
    (folder / "__init__.py").write_text(f"from .bots import LEVEL\n{source}")
    assert dict(library.load(str(folder)).bots) == {}
