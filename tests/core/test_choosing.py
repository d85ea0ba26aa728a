from pathlib import Path
from random import Random

import pytest

from running import takeback
from sitting import FIVE, ROOT, write_game
from takeback.core import Refused
from takeback.core.contract.options import values_of
from takeback.core.loading import library
from takeback.core.loading.rule_sets import choose_rules, name_rules, read_spec, rule_file
from takeback.core.loading.seats import choose_seats

WINTER = library.load("dark-winter")
RULES = 'preset = "prototype-2"\nstart_food = 3\nkill_has_cost = false\n'
MAP = (ROOT / "core/games/survivalist/board.txt").read_text()


def from_file(content, game=WINTER):
    Path("rules.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return choose_rules(game, file=Path("rules.toml"))


@pytest.mark.parametrize(
    "content",
    [
        RULES.encode("utf-8-sig"),
        f"# Règles du café\n{RULES}".encode("cp1252"),
        RULES.replace("\n", "\r\n").encode("utf-16"),
        RULES.replace("\n", "  \r\n\r\n").rstrip(),
        'Preset = "Prototype 2"\n"Start Food" = "3"\nKILL-HAS-COST = "Off"',
        "preset = prototype_2\nstart food = 3.0  # plenty\nkill_has_cost = no",
        'game = "Dark Winter"\npreset = "prototype-2"\n'
        "[rules]\nstart_food = 3\nkill_has_cost = False",
    ],
)
def test_a_rule_file_means_the_same_however_it_is_typed_or_saved(content):
    rules = from_file(content)
    assert (rules.repair_wood, rules.start_food, rules.kill_has_cost) == (2, 3, False)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("repair_wod = 1", "Did you mean 'repair_wood'"),
        ("repair_wood = -4", "nearest is"),
        ("repair_wood = 1.5", "whole number"),
        ("repair_wood = true", "takes a number"),
        ("repair_wood = nan", "takes a number"),
        ("repair_wood = [1]", "one value"),
        ("kill_has_cost = maybe", "true or false"),
        ("repair_wood = 1\nRepair-Wood = 2", "twice"),
        ("repair_wood = 1\nrepair_wood = 2", "line 2"),
        ("\n\nrepair_wood 1", "line 3"),
        ('game = "mad"', "not for dark-winter"),
        ("[options]\nrepair_wood = 1", "no option 'options'"),
        ("a = " + "[" * 4000, "nested"),
        ("a." * 3000 + "a = 1", "nested"),
        ("#" * 20_000, "longer than"),
        ("#\n" * 600_000, "limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_rule_file_is_refused_with_its_name_and_the_cause(content, said):
    with pytest.raises(Refused, match=f"(?s)rules.toml.*{said}"):
        from_file(content)


def test_the_preset_gives_way_to_the_file_and_the_file_to_set():
    Path("r.toml").write_text("start_food = 1\nstart_wood = 1")
    rules = choose_rules(WINTER, "prototype-2", Path("r.toml"), ["start wood=2"])
    assert (rules.repair_wood, rules.start_food, rules.start_wood) == (2, 1, 2)
    assert read_spec(WINTER, "r.toml, start_wood=2", WINTER.preset("prototype-2")) == rules


@pytest.mark.parametrize("game_id", FIVE)
def test_rules_survive_a_rule_file_and_their_own_name(game_id):
    game = library.load(game_id)
    for preset in game.presets:
        rules = game.preset(preset)
        assert from_file(rule_file(game, rules), game) == rules
        assert read_spec(game, name_rules(game, values_of(rules))) == rules


def test_a_map_is_found_from_its_rule_file_and_read_in_any_encoding():
    game = library.load("survivalist")
    own = MAP.replace("1.....S", "1....S.")
    Path("maps").mkdir()
    Path("maps/own.txt").write_bytes(("\n" + own.replace("\n", " \r\n")).encode("utf-16"))
    Path("maps/r.toml").write_text('board = "own.txt"')
    assert choose_rules(game, file=Path("maps/r.toml")).board.split() == own.split()


@pytest.mark.parametrize(
    ("game_id", "text", "flag"), [("dark-winter", RULES, None), ("survivalist", MAP, "board")]
)
def test_mangled_rule_files_and_maps_are_read_or_refused_and_never_changed(game_id, text, flag):
    game, rng, path, outcomes = library.load(game_id), Random(5), Path("fuzzed"), set()
    junk = [*(bytes([c]) for c in b"\n\x00\xff\"'=[]{}#.*1B! \\"), b"", b"9" * 5000, "é".encode()]
    for _ in range(400):
        content = text.encode()
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content = content[:at] + rng.choice(junk) + content[at + rng.choice([0, 1, 1, 30]) :]
        path.write_bytes(content)
        try:
            rules = (
                choose_rules(game, sets=[f"{flag}=fuzzed"])
                if flag
                else choose_rules(game, file=path)
            )
            outcomes.add(bool(game.setup(rules, 1)))
        except Refused as error:
            assert "fuzzed" in str(error)
            outcomes.add(False)
        assert path.read_bytes() == content
    assert outcomes == {True, False}


def test_seats_not_named_are_people():
    seats = choose_seats(library.load("mad"), 4, ["Ann", "BOT:Hawk"])
    assert [seat.controller for seat in seats] == ["human", "bot:hawk", "human", "human"]
    with pytest.raises(Refused, match="3 seats are named"):
        choose_seats(library.load("mad"), 2, "abc")


def test_one_player_is_not_called_players():
    assert "For 1 player." in takeback("games", write_game()).words
    with pytest.raises(Refused, match=r"the game is for 1 player\."):
        choose_seats(WINTER, 1, "ab")
