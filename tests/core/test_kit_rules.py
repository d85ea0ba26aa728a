"""What a rulebook can say on the kit. Each game here is a few lines round one rule."""

import textwrap
from collections import Counter

import pytest

from playing import play, simulate, start, walk, why_not
from running import takeback
from sitting import rows, write_game
from takeback.core import About, Chance, Choose, Over, Refused
from takeback.core.contract.codec import about, move_name
from takeback.core.engine.figures import outcome_of
from takeback.core.kit import Hexes, Places, Terrain

NAMES = ["The table", "Ann", "Bob", "Cy"]
GAME = """
from takeback.core.kit import *
players = {players}
class Item(Card):
    cost: int = 0
    effect: Effects
    on_death: Effects
{card}
class Seat(Player):
    hand, row, coins = Hand(), Row(), Tokens()
{player}
class Game(Tabletop[Seat]):
    cards = Sheet({cards!r}, Item)
    deck, bin = Deck(refill="bin"), Pile()
{rules}
hooks = build(Game)
"""


def path_of(rules, player="", card="", cards="ABCDEF", players=2):
    parts = {"rules": rules, "player": player, "card": card}
    parts = {name: textwrap.indent(textwrap.dedent(text), "    ") for name, text in parts.items()}
    listed = [each if isinstance(each, dict) else {"name": each} for each in cards]
    return str(write_game(GAME.format(players=players, cards=listed, **parts), "rule"))


def game(*texts, **more):
    return start(path_of(*texts, **more))


def pick(position, *texts, seat=None):
    """Make the moves that have these labels."""
    for text in texts:
        choices = (position.prompt, *position.prompt.at_once)
        choice = next(each for each in choices if seat in (None, each.seat))
        position = play(position, labels(position, choice)[text], seat=choice.seat)
    return position


def labels(position, choice=None):
    choice = choice or position.prompt
    view = position.view(choice.seat)
    return {position.game.label(position.rules, view, m, NAMES).text: m for m in choice.moves}


def endings(position, games=40, bot="random"):
    return Counter(over.ending for over, _ in simulate(position, [bot] * position.players, games))


def test_a_draw_a_question_and_a_roll_return_their_answers_inside_a_loop():
    position = game("""
        def turn(self, me):
            self.deck.add(self.cards)
            said = []
            while me.confirm("More?"):
                said += [*me.hand.draw(self.deck, 2), me.choose("How many?", range(3)), me.roll()]
            self.finish(" ".join(map(str, said)))
    """)
    position = play(pick(play(pick(position, "Yes"), "E", "B"), "2"), 5)
    assert pick(position, "No").prompt.ending == "E B 2 5"


def test_several_things_an_order_and_a_player_can_be_chosen():
    position = game(
        """
        def turn(self, me):
            some = me.choose_many("Take a card", me.row.add(self.cards), least=1, most=3)
            self.finish("".join(me.arrange("Which next?", some)) + str(me.choose("Who?", me.others).seat))
    """,
        players=3,
    )
    assert "Done" not in labels(position)
    assert pick(position, "C", "A", "Done", "A", "Cy").prompt.ending == "AC3"
    assert pick(position, "C", "A", "F", "F", "C", "Bob").prompt.ending == "FCA2"


def test_like_cards_are_one_choice_until_their_states_differ():
    position = game(
        """
        def setup(self):
            self.players[0].row.add(["A"] * 3)
        def turn(self, me):
            while card := me.choose("Hit a card", me.row, may_pass="Stop"):
                card.damage += 1
                if card.damage == 2:
                    card.move(self.bin).move(me.row)
            self.finish(" ".join(str(card.damage) for card in me.row))
    """,
        card="damage = Tokens()",
    )
    assert list(labels(position)) == ["A", "Stop"]
    position = pick(position, "A")
    assert list(labels(position)) == ["A (1 damage)", "A (plain)", "Stop"]
    assert pick(position, "A (plain)", "Stop").prompt.ending == "1 1 0"
    assert pick(position, "A (1 damage)", "Stop").prompt.ending == "0 0 0"


def test_triggers_run_card_by_card_with_the_cards_own_effect_first():
    cards = [{"name": "A", "on_death": "+2 coins"}, {"name": "B", "on_death": "+1 coin"}]
    position = game(
        """
        def turn(self, me):
            self.fire("death", *me.row.add(["A", "B"]))
            self.finish(str(me.coins))
        @on("death")
        def double(self, card):
            card.owner.coins *= 2
        @on("death")
        def vanish(self, card):
            card.destroy()
    """,
        cards=cards,
    )
    assert (position.prompt.ending, position.state.row) == (str((2 * 2 + 1) * 2), ((), ()))


def test_what_lasts_a_turn_or_a_round_wears_off():
    position = game("""
        def turn(self, me):
            self.seen = [*self.seen, (self.boost, self.mood)]
            self.boost += 1
            self.mood += 1
        def end_round(self):
            if self.round == 2:
                self.finish(str(self.boost))
        boost, mood, seen = Tokens(lasts="turn"), Tokens(lasts="round"), Value(())
    """)
    assert position.state.seen == ((0, 0), (0, 1), (0, 0), (0, 1))
    assert position.prompt.ending == "0"


def test_a_deck_has_a_top_and_a_bottom():
    position = game("""
        def turn(self, me):
            self.deck.add(["C", "D"])
            a, b, e = me.row.add(["A", "B", "E"])
            a.move(self.deck, at_bottom=True)
            b.move(self.deck, at_bottom=True)
            e.move(self.deck, on_top=True)
            self.finish("".join(me.hand.draw(self.deck, 9)))
    """)
    assert endings(position).keys() == {"ECDAB", "EDCAB"}


def test_taking_a_card_that_was_looked_at_leaves_the_others_in_place():
    position = game("""
        def turn(self, me):
            self.deck.add(self.cards)
            first, second, _ = self.deck.look(me, 3)
            self.deck.move(second, me.hand)
            self.finish("kept" if me.row.draw_one(self.deck) == first else "shuffled")
    """)
    assert endings(position).keys() == {"kept"}


def test_a_refill_goes_under_what_is_left_and_may_leave_the_top_discard():
    position = game("""
        deck = Deck(refill="bin", keep=1)
        def turn(self, me):
            self.deck.add(["A"])
            self.bin.add(list("BCDEF"))
            seen = self.deck.look(me, 3)
            self.finish(f"{len(seen)} {seen[0]} {len(self.deck)} {''.join(self.bin)}")
    """)
    assert endings(position).keys() == {"3 A 5 F"}


PURSE = """
    def setup(self):
        for me in self.players:
            me.used.add(["A", "A", "A", "A"])
            me.hand.draw(me.own)
    def turn(self, me):
        me.gold += me.choose("Earn?", [0, 1], secret=True)
        if self.round == 3 and me.seat == 2:
            self.finish("counted")
    def score(self, me):
        return me.gold
    @bot
    def auditor(self, me, move):
        return move.choice == (me.own.total("cost") == 3 == sum(c.cost for c in me.own))
"""


def purse():
    own = 'gold, own, used = Tokens(secret=True), Deck(refill="used"), Pile()'
    return game(PURSE, own, cards=[{"name": "A", "cost": 1}])


def test_a_bot_knows_what_was_shuffled_into_its_deck():
    assert {over.scores for over, _ in simulate(purse(), ["auditor"] * 2, 5)} == {(3, 3)}


def test_nothing_on_the_screen_shows_a_secret_count():
    first = play(purse(), "A", "A")
    screens = [
        [first.game.panels(first.rules, pick(first, n).view(seat), seat, NAMES) for n in "01"]
        for seat in (1, 2)
    ]
    assert [a == b for a, b in screens] == [False, True]


def test_an_unknown_card_reads_as_the_average_of_what_it_may_be():
    position = game(
        """
        def setup(self):
            self.deck.add(self.cards)
            self.players[1].hand.draw(self.deck)
        def turn(self, me):
            self.finish(str(me.choose("Guess", range(9))))
        @bot
        def guess(self, me, move):
            return move.choice == me.left.hand[0].cost == me.left.hand.total("cost")
    """,
        cards=[{"name": "A", "cost": 2}, {"name": "B", "cost": 6}],
    )
    assert endings(position, 8, "guess").keys() == {"4"}


def test_dice_with_any_faces_are_kept_and_rerolled():
    position = game(
        """
        def turn(self, me):
            me.dice.roll(3)
            me.dice.reroll(me.choose_many("Reroll a die", me.dice))
            self.finish(" ".join(me.dice))
    """,
        'dice = Dice(["hit", "hit", "miss"])',
    )
    assert position.prompt.outcomes == ("hit", "hit", "miss")
    position = pick(play(position, "miss", "hit", "miss"), "Miss", "Done")
    assert play(position, "hit").prompt.ending == "hit hit miss"


def test_a_cost_of_several_things_is_paid_or_bars_the_move():
    cards = [
        {"name": "Hut", "price": "2 wood, 1 coin"},
        {"name": "Hall", "price": "3 wood, 2 coins"},
    ]
    position = game(
        """
        def turn(self, me):
            me.gain({"wood": 2, "coins": 2})
            me.choose("Build a house", self.cards.kinds, pays="price")
            self.finish(f"{me.wood} {me.coins}")
    """,
        "wood = Tokens()",
        "price: Cost",
        cards,
    )
    ((hall, _),) = position.prompt.barred
    assert why_not(position, hall) == "it costs 3 wood and 2 coins, and you have 2 wood"
    assert pick(position, "Hut").prompt.ending == "0 1"


@pytest.mark.parametrize(
    "asking", ['choose("Place a worker", self.spaces)', 'ask("Where?", self.work)']
)
def test_a_space_takes_so_many_workers_until_the_round_ends(asking):
    position = game(
        """
        spaces = Spaces(["mill", "inn"], room={"inn": 2})
        def turn(self, me):
            me.ASKING
        @move(space="spaces")
        def work(self, me, space):
            "{space}"
    """.replace("ASKING", asking),
        players=3,
    )
    assert list(labels(pick(position, "Mill", "Inn"))) == ["Inn"]
    assert list(labels(pick(position, "Inn", "Inn"))) == ["Mill"]
    assert list(labels(pick(position, "Inn", "Inn", "Mill"))) == ["Mill", "Inn"]


def test_several_pieces_stand_on_a_place():
    position = game(
        """
        def turn(self, me):
            me.troops[me.choose("Where?", Seat.troops.on.places)] += me.seat
    """,
        'troops = Stacks(Squares(".."))',
    )
    position = pick(position, "A1", "A1", "A1")
    assert position.state.troops == ((((0, 0), 2),), (((0, 0), 2),))


def test_the_order_changes_and_turns_are_gained_and_missed():
    position = game(
        """
        had = Value(())
        def turn(self, me):
            self.had = [*self.had, me.seat]
            if len(self.had) == 1:
                me.extra_turn()
                me.left.skip_turn()
        def end_round(self):
            self.reorder(reversed(self.in_order()))
            if self.round == 2:
                self.finish("done")
    """,
        players=3,
    )
    assert position.state.had == (1, 1, 3, 3, 2, 1)


def test_a_score_has_named_parts_and_tie_breaks():
    position = game("""
        def turn(self, me):
            me.coins = me.choose("Keep how many?", range(3))
        def end_round(self):
            self.finish("scored")
        def score(self, me):
            return {"land": me.seat, "trade": 5 - me.seat}, me.coins
    """)
    assert pick(position, "1", "2").prompt == Over("scored", (2,), (5, 5))
    assert (end := pick(position, "1", "1")).prompt.winners == (1, 2)
    assert ("trade_points", 2, 3) in outcome_of(
        end.game, end.rules, 2, end.state, end.prompt
    ).measures


def test_who_is_out_is_not_ahead():
    path = path_of(
        """
        def turn(self, me):
            me.coins = (9, 2, 1)[me.seat - 1]
            me.drop_out() if me.seat == 1 else me.confirm("Ready?")
        def end_round(self):
            if self.round == 4:
                self.finish("scored")
        def score(self, me):
            return me.coins
    """,
        players=3,
    )
    metrics = {
        m["name"]: m["value"] for m in takeback("simulate", path, "-n", 5, "--json").json["metrics"]
    }
    assert (metrics["comeback"], metrics["win:seat-2"]) == (0, 1)


def test_a_named_winners_team_wins_too():
    position = game(
        """
        def teams(self):
            return [(1, 3), (2,)]
        def turn(self, me):
            self.finish("flag", me)
    """,
        players=3,
    )
    assert position.prompt.winners == (1, 3)


def test_those_who_finish_at_the_same_moment_share_the_win():
    position = game("""
        def play_round(self):
            self.ask_all("Dash?", self.dash)
        @move()
        def dash(self, me):
            self.finish("flag", [me])
    """)
    assert pick(position, "Dash", "Dash").prompt.winners == (1, 2)


GRAB = """
    offer = Row()
    def play_round(self):
        self.offer.add(["A", "B"])
        self.players[1].coins = 1
        {}
        self.finish(self.players[0].row[0])
    @move(card="offer")
    def take(self, me, card):
        card.move(me.row)
"""
CHOOSE = "[card.move(me.row) for me, card in self.choose_all('Take a card', self.offer{}).items()]"


@pytest.mark.parametrize("asking", ["self.ask_all('Which?', self.take{})", CHOOSE])
def test_of_two_who_want_one_card_the_game_or_a_lot_says_who_gets_it(asking):
    def both_want_a(first):
        position = game(GRAB.format(asking.format(first)))
        a = next(text for text in labels(position) if text.endswith("A"))
        return pick(position, a, a)

    lot = both_want_a("")
    assert isinstance(lot.prompt, Chance)
    assert [play(lot, seat).prompt.seat for seat in lot.prompt.outcomes] == [2, 1]
    late = both_want_a(", first=lambda me: me.coins")
    assert (late.prompt.seat, pick(late, *labels(late)).prompt.ending) == (1, "B")


def test_what_seats_bring_is_dealt_set_or_chosen_and_stored(folder):
    path = path_of(
        """
        def turn(self, me):
            self.finish("-".join(player.clan for player in self.players))
    """,
        'clan = Brings(["elf", "orc", "ent"])',
    )
    assert len(dealt := endings(start(path), 80)) == 6
    assert "orc-orc" not in dealt
    assert endings(start(path, clan1="orc")).keys() == {"orc-elf", "orc-ent"}
    assert list(labels(start(path, clan1="chosen", clan2="elf"))) == ["Orc", "Ent"]
    takeback("simulate", path, "-n", 3, "--set", "clan2=ent")
    assert rows(folder, "SELECT DISTINCT brought FROM seats WHERE seat = 2") == [("ent",)]


def test_stock_effects_need_no_code():
    cell = "+3 coins; draw 2; steal 2 coins; damage 4; heal 1; make 2 B; rivals draw 1; discard 1"
    position = game(
        """
        def turn(self, me):
            self.deck.add(["A"] * 4)
            me.left.coins = 1
            self.apply(self.cards["A"].effect, me)
            self.apply("rivals lose 5 coins; heal 2", me)
            self.finish("done")
    """,
        "life = Tokens(10)",
        cards=[{"name": "A", "effect": cell}, "B"],
    )
    *_, end = walk(position)
    state = end.state
    assert (state.coins, state.life, state.row[0]) == ((4, 0), (13, 6), ("B", "B"))
    assert (state.hand, state.bin) == ((("A",), ("A",)), ("A",))


def test_a_move_says_what_it_is_whatever_its_card_is_called():
    position = game(
        """
        def turn(self, me):
            me.choose("Buy a card", self.cards.kinds, may_pass="Buy nothing")
    """,
        cards=["Stop Thief"],
    )
    card, nothing = position.prompt.moves
    assert (about(card), about(nothing).declines) == (About("buy", ("Stop Thief",)), True)


def test_a_variant_leaves_the_game_that_it_subclasses_alone():
    source = GAME.format(
        players=2,
        cards=[{"name": "A"}],
        card="",
        player="",
        rules="""
    def turn(self, me):
        me.ask("Well?", self.earn)
        self.finish(str(me.coins))
    @move()
    def earn(self, me):
        me.coins += 1
first = build(Game)
class Game(Game):
    extra = Tokens(5)
    def earn(self, me):
        me.coins += self.extra
""",
    )
    assert endings(start(str(write_game(source, "variant")))).keys() == {"5"}
    assert endings(start(str(write_game(source + "hooks = first", "parent")))).keys() == {"1"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("me.hand.add(['Z'])", "no card 'Z'"),
        ("self.cards['A'].move(self.bin)", "lies in no zone"),
        ("me.row.add(['A'])[0].tapped = True", "tapped = Tokens()"),
        ("me.choose('Which?', [object()])", "cannot be a choice"),
        ("me.pay({'coins': 1})", "can_pay"),
        ("self.fire('dawn')", "on_dawn"),
        ("me.hand[0]", "only 0 cards"),
    ],
)
def test_an_error_names_the_designers_line(line, message):
    path = path_of(f"def turn(self, me):\n    {line}")
    with open(path) as file:
        number = next(n for n, text in enumerate(file, 1) if line in text)
    with pytest.raises(Refused, match=f"line {number}\\b") as refusal:
        start(path)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ("while True: me.coins += 1", "in turn"),
        ("while True: me.confirm('Again?')", "circles"),
        ("pass", "finish()"),
    ],
)
def test_a_turn_that_never_ends_is_explained(turn, message, monkeypatch):
    monkeypatch.setenv("TAKEBACK_PATIENCE", "0.5")
    monkeypatch.setattr("takeback.core.check.conformance.STALL", 100)
    path = path_of(f"def turn(self, me):\n    {turn}")
    assert message in takeback("check", path, "-n", 2, code=1).words


def test_the_shorter_of_two_roads_counts_and_a_road_may_be_free():
    towns = {"Ash": (0, 0), "Bay": (0, 2)}
    assert Places(towns, [("Ash", "Bay", 2), ("Ash", "Bay", 5)]).distance("Ash", "Bay") == 2
    assert Places(towns, [("Ash", "Bay", 0)]).distance("Ash", "Bay") == 0


def test_hexes_lie_as_they_are_typed():
    board = Hexes(" . .\n. M .\n . .", {"M": Terrain("middle")})
    assert len(board.neighbours(*board.find("middle"))) == 6
    with pytest.raises(Refused, match="do not line up"):
        Hexes("  . .\n. . .\n . .")


def test_a_turn_is_the_same_at_the_table_and_in_a_playout():
    for name in ("card-duel", "worker-placement"):
        position = start(name, seed=0)
        ((_, playout),) = simulate(position, ["random"] * 2, 1)
        *_, end = walk(position)
        assert [event for event, _ in end.state.steps()] == playout.events
        assert sum(isinstance(prompt, Choose) for prompt in playout.prompts) > 20
        assert len({*map(move_name, playout.events)}) > 10


def test_a_crowd_on_one_place_is_counted():
    rules = "def turn(self, me):\n    me.row.add(['A'] * 14)\n    me.confirm('Ready?')"
    position = game(rules, card="at = Pawn(Squares('..'), (0, 0))")
    board = position.game.panels(position.rules, position.view(1), 1, NAMES)[0]
    assert [(sign.text, sign.count) for sign in board.rows[0][0].text[1:]] == [("A×14", 14)]
    assert [about(move).declines for move in position.prompt.moves] == [False, True]
