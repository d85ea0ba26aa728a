"""Survivalist as a whole: its maps, invariants, secrets and bots."""

from collections import Counter
from random import Random

import pytest

from playing import simulate, start, walk
from takeback.core import TABLE, Choose, Over, Refused, Span
from takeback.core.contract.codec import FreshLuck, HouseRule
from takeback.core.games.survivalist import events as e
from takeback.core.games.survivalist.board import CITY, board_of, tidy
from takeback.core.games.survivalist.cards import ACTION, SCRAP, ZOMBIE, full_pile
from takeback.core.loading import library

GAME = library.load("survivalist")
NAMES = ("The table", "Annabelle-Louise", "Bob", "Cy", "Dee")
SMALL = "1..H..!..2\n.###=####.\nB===**===B\n.####=###.\n4..!..A.S3\n"
PLAZA = "1.!..2\n.H..S.\n..A...\n.!...!\n4..*.3\n"
BARE = "#1#\n2*3\n#4#\n"


def test_the_city_is_as_described():
    board = board_of(CITY)
    assert tidy(CITY) == CITY
    assert (board.height, board.width) == (22, 22)
    assert (len(board.buildings), len(board.infections)) == (10, 10)
    assert [board.to_safety[home] for home in board.homes] == [26] * 4


def in_cells(separator, cell="{}", row="{}\n"):
    return "".join(row.format(separator.join(map(cell.format, line))) for line in SMALL.split())


@pytest.mark.parametrize(
    "text",
    [
        "\n  \n" + SMALL.replace("\n", "  \n") + "\n\n",
        SMALL.rstrip(),
        SMALL.lower(),
        in_cells("", row="    {}\r\n"),
        in_cells(" "),
        in_cells("\t"),
        in_cells(";", cell='"{}"'),
        ",,,\n" + in_cells(",", row=",{},,\n"),
    ],
)
def test_a_map_is_read_however_it_was_typed_or_saved(text):
    assert tidy(text) == SMALL


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" \n\n", "empty"),
        (SMALL.replace("H", "x"), "row 1, column 4: 'x' is not one of the tiles"),
        (SMALL.replace("H", ","), "row 1, column 4: ',' is not one of the tiles"),
        (in_cells(",").replace("H", "H3"), "row 1, column 4: a cell holds one tile"),
        (in_cells(",").replace("A", ""), "row 5, column 7: a blank is not a tile"),
        (SMALL.replace("A", " "), "row 5, column 7: a blank is not a tile"),
        (SMALL.replace("1..", "1."), "row 1, column 10: this row is 9 wide"),
        (SMALL.replace("B\n", "B\n\n"), "row 4, column 1: a blank is not a tile"),
        (SMALL.replace("S", "2"), "row 5, column 9: there is already a home 2"),
        (SMALL.replace("3", "."), "no home 3"),
        (SMALL.replace("*", "."), "no Safe Zone"),
        ("1234*#.", "row 1, column 7: no way leads"),
        ("1234*" + "." * 28, "row 1, column 33: a map has at most"),
        ("1234*\n" + ".....\n" * 32, "row 33, column 1: a map has at most"),
    ],
)
def test_a_bad_map_is_refused(text, complaint):
    with pytest.raises(Refused, match=complaint):
        start("survivalist", board=text)


def test_a_clock_cannot_start_above_its_most():
    with pytest.raises(Refused, match="clock_max"):
        start("survivalist", clock_start=11)


def assert_conserved(rules, state):
    held = Counter(card for player in state.players for card in player.hand)
    held.update(drop.card for drop in state.dropped)
    held["Virus"] = sum(state.viruses) + bool(state.virus_until)
    for deck, *piles in (
        (SCRAP, state.scrap_deck, state.scrap_discards),
        (ACTION, state.action_deck, state.action_discards),
        (ZOMBIE, state.zombie_deck, state.zombie_remade, state.zombie_discards),
    ):
        assert min(map(min, piles)) >= 0
        found = zip(*piles, (held[card] for card in deck), strict=True)
        assert tuple(map(sum, found)) == full_pile(rules, deck)
    board = board_of(rules.board)
    on_tiles = sum(state.piles[len(board.buildings) :])
    assert sum(state.zombie_deck) == state.first_pile + on_tiles + state.buried
    assert len(state.zombies) + state.spare == rules.zombie_pieces
    assert len(state.zombies) == len(state.viruses)
    assert min(state.spare, state.first_pile, *state.piles) >= 0
    assert not board.safe.intersection(state.zombies)


@pytest.mark.parametrize("preset", ["standard", "landing"])
@pytest.mark.parametrize(("players", "bot"), [(1, "random"), (4, "random"), (4, "looter")])
def test_cards_and_pieces_are_conserved(preset, players, bot):
    for p in walk(start("survivalist", players, preset, seed=players), bot):
        assert_conserved(p.rules, p.state)
        assert max(Counter(p.state.zombies).values(), default=0) <= 3
        assert all(0 <= x.clock <= 10 and len(x.hand) <= 8 for x in p.state.players)
    assert isinstance(p.prompt, Over)


def any_value(setting, rng):
    if setting.choices:
        return rng.choice(setting.choices)
    low, high = int(setting.option.low), int(setting.option.high)
    return rng.choice([low, high, setting.default, rng.randint(low, high)])


def fuzz(seed, events=150):
    """Wild options on any map, with a wild house rule now and then."""
    rng = Random(seed)
    numbers = [setting for name, setting in GAME.options.items() if name != "board"]
    options = {
        s.name: any_value(s, rng) for s in rng.sample(numbers, rng.choice([8, len(numbers)]))
    }
    options["clock_start"] = min(options.get("clock_start", 3), options.get("clock_max", 10))
    board = rng.choice([CITY, SMALL, PLAZA, BARE])
    p = start("survivalist", rng.randint(1, 4), seed=seed, board=board, **options)
    bot = rng.choice(["random", "random", *GAME.bots])
    steps = walk(p, bot)
    while events > 0 and (p := next(steps, None)):
        events -= p.round > 0
        if rng.random() < 0.1:
            assert_conserved(p.rules, p.state)
            GAME.panels(p.rules, p.view(1), 1, NAMES)
            GAME.standings(p.rules, p.state)
            setting = rng.choice(numbers)
            rule = HouseRule(setting.name, any_value(setting, rng))
            if not p.objection(rule, "player", 1):
                p = p.after(rule, "rule")
                steps = walk(p.after(FreshLuck(rng.randrange(10**6)), "rule"), bot)


@pytest.mark.parametrize("seed", range(24))
def test_any_options_give_a_sound_game(seed):
    fuzz(seed)


def test_a_hand_shows_only_its_backs_and_changes_no_question():
    rng = Random(0)
    for p in walk(start("survivalist", seed=3), "looter"):
        view = p.view(TABLE)
        assert {card for x in view.players for card in x.hand} <= {"a Scrap card", "an Action card"}
        twin = GAME.imagine(p.rules, view, TABLE, rng)
        assert GAME.view(p.rules, twin, TABLE) == view
        assert_conserved(p.rules, twin)
        other = GAME.prompt(p.rules, twin)
        assert type(other) is type(p.prompt)
        if isinstance(other, Choose):
            assert (other.seat, other.question) == (p.prompt.seat, p.prompt.question)


def test_a_draw_is_secret_unless_it_is_a_danger():
    p = start("survivalist")
    seen = [GAME.seen(p.rules, p.state, e.DrewAction(1, "Car"), seat).card for seat in (1, 2)]
    assert seen == ["Car", "an Action card"]
    assert GAME.seen(p.rules, p.state, e.DrewAction(1, "Lurker"), 2).card == "Lurker"


def width(line):
    if isinstance(line, str | Span):
        return len(getattr(line, "text", line))
    return sum(map(width, line))


def test_the_panels_and_labels_fit_a_small_terminal():
    for p in walk(start("survivalist", seed=1), "looter"):
        if not isinstance(p.prompt, Choose):
            continue
        view = p.view(p.prompt.seat)
        city, players, *_ = GAME.panels(p.rules, view, p.prompt.seat, NAMES)
        assert (len(city.rows), len(city.rows[0])) == (22, 22)
        assert {width(cell.text) for row in city.rows for cell in row if cell.note} == {2}
        assert sum(max(map(width, column)) for column in zip(*players.rows, strict=True)) + 3 <= 32
        for move in p.prompt.moves[:8]:
            assert len(GAME.label(p.rules, view, move, NAMES).text) <= 26


def test_sensible_arrives_far_more_often_than_random():
    won = Counter()
    for over, _ in simulate(start("survivalist"), ["sensible", "random"] * 2, 25):
        won.update(over.winners)
    assert won[1] + won[3] > 2 * (won[2] + won[4]) + 10


def test_the_bots_keep_to_their_temperaments():
    totals = {}
    for bot in ("sprinter", "sensible", "looter", "ruthless"):
        p, totals[bot] = start("survivalist"), Counter()
        for _, playout in simulate(p, [bot] * 4, 16):
            measures = GAME.measures(p.rules, playout.state)
            assert {k if isinstance(k, str) else k[0] for k in measures} <= set(GAME.measure_help)
            totals[bot].update(measures)
    assert (
        0 == totals["sprinter"]["loots"] < totals["sensible"]["loots"] < totals["looter"]["loots"]
    )
    assert 0 == totals["ruthless"]["cards_left"] < totals["sensible"]["cards_taken"]
