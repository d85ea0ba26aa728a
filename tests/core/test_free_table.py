"""A sheet on its own, played at a free table."""

import os
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from running import takeback
from sitting import rows, sit
from spreadsheets import write_xlsx
from takeback.analytics.db import archive
from takeback.core import Choose, Refused
from takeback.core.check import conformance
from takeback.core.contract.options import changed
from takeback.core.contract.prompts import ALL_SEEING
from takeback.core.engine.position import Position, choice_of
from takeback.core.engine.stepping import Step, Stepper
from takeback.core.free import events
from takeback.core.loading import library
from takeback.core.session import narration
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import Sources
from takeback.core.versions import lookup

CARDS = "Name,Qty,Cost,Deck,Text\nThug,4,3,Gang,Hit.\nFence,3,2,gang,Sell.\nSpy,3,1,Gang,\nGem,6,0,Loot,\n"
NAMES = ["The table", "Ann", "Bob", "Cy"]


def sheet(text=CARDS, name="heist.csv"):
    path = Path(name)
    later = path.stat().st_mtime + 5 if path.exists() else None
    path.write_text(text, "utf-8")
    if later:
        os.utime(path, (later, later))
    return path


def hosted(folder, text=CARDS, seats=("Ann", "Bob"), **options):
    live = LiveGame(sit(folder, sheet(text), seats, **{"deal": "2"} | options))
    live.send(live.host, commands.KeepSeats(()))
    return live, [Client(live, live.join(seat)) for seat in range(len(seats) + 1)]


def play(client, text):
    client.send(
        next(m.command for m in client.view().decision.moves if m.label.text.startswith(text))
    )


def fill(client, title, **answers):
    form = next(form for form in client.view().decision.forms if form.title == title)
    given = {field.name: field.default for field in form.fields} | answers
    client.send(commands.FillIn(client.moment, form.seat, form.number, given))


def log(client):
    session = client.viewer.session
    passages = narration.passages(session, session.cursor.line, client.viewer.perspective)
    return [text for _, text in passages]


def table(live):
    return live.session.position.state


def every_card(state):
    return Counter(c.card for p in state.places for c in (*p.cards, *p.shuffled, *p.under))


def random_steps(game, rules, seed, count):
    """Any seat makes any move, or fills any form in, but for the one that ends the game."""
    rng, stepper = Random(seed), Stepper(Position.start(game, rules, 3, seed))
    for _ in range(count):
        position = stepper.position
        if not (step := stepper.forced()):
            choice = choice_of(position.prompt, rng.choice([1, 2, 3]))
            seat, move = choice.seat, rng.choice(list(choice.moves))
            forms = [f for f in choice.forms if f.title and f.event is not events.Finish]
            if forms and rng.random() < 0.35:
                form, view = rng.choice(forms), position.view(seat)
                fields = form.fields(rules, view, seat, NAMES)
                answers = {
                    f.name: rng.choice(f.choices)[1] if f.choices else f.default for f in fields
                }
                if answers.get("card") != "":
                    move = form.build(rules, view, seat, answers)
            step = Step(move, "player", seat)
        assert position.objection(step.event, step.origin, step.seat) is None
        yield position, step
        stepper.take(step)


def test_each_tab_and_each_value_of_a_deck_column_is_a_deck(folder):
    write_xlsx(
        "quest.xlsx",
        Heroes=[["Name", "Copies", "Cost"], ["Knight", 2, 4], ["Witch", 3, "2 gold"]],
        Sums=[["cards", 11], ["types", 4]],
        Things=[
            ["Card", "cost", "Pile"],
            ["Sword", 1, "Items"],
            ["Witch", 9, 2],
            ["Rope", 1, "items"],
        ],
    )
    session = sit(folder, "quest.xlsx", deal="")
    sizes = {place.name: place.size for place in session.position.state.of_kind("deck", 0)}
    assert sizes == {"Heroes deck": 5, "Items deck": 2, "Deck 2": 1}
    assert session.game.notices == [
        "The tab 'Sums' is left out, since it has no column of names or copies."
    ]
    faces = session.position.rules.cards.faces
    assert [faces[f"Witch ({deck})"].cost[0].value for deck in ("Heroes", "Deck 2")] == ["2", "9"]


@pytest.mark.parametrize(
    "deal", ["2 Gang, 1 Loot", "2; loot: 1", "2 cards, 1 x Loot", "gang 2, 1 from LOOT"]
)
def test_the_table_is_set_up_as_it_is_typed(folder, deal):
    options = {
        "deal": deal,
        "lay_out": "3 Loot",
        "shared_zones": "Market, Jail",
        "counts": "Life: 20, 3 Coins, Fame",
    }
    state = sit(folder, sheet(), **options).position.state
    assert Counter(c.deck for c in state.hand(2).cards) == {"Gang": 2, "Loot": 1}
    assert [state[name].size for name in ("Gang deck", "Loot deck", "Market", "Jail")] == [
        6,
        1,
        3,
        0,
    ]
    assert state.counts == (("Life", (20, 20)), ("Coins", (3, 3)), ("Fame", (0, 0)))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"deal": "3 Gong"}, "Gang"),
        ({"deal": "some"}, "as in '4 Gang'"),
        ({"roll": "two dice"}, "as in 2d6"),
        ({"counts": "Life, life"}, "Two counts"),
        ({"shared_zones": "", "own_zones": ""}, "a place to be played to"),
        ({"shared_zones": "Gang deck"}, "Two places"),
    ],
)
def test_a_set_up_that_cannot_be_read_says_why(folder, options, said):
    with pytest.raises(Refused, match=said):
        sit(folder, sheet(), **options)


def test_with_a_deck_of_their_own_each_player_draws_from_it_and_discards_to_it(folder):
    live, (_, ann, _) = hosted(folder, own_decks="Gang", lay_out="1")
    play(ann, "Put Gem in your Gang discards")
    play(ann, "Discard")
    assert [table(live)[f"Gang {n}"].size for n in ("deck 1", "deck 2", "discards 1")] == [8, 8, 2]
    play(ann, "Shuffle the discards into your")
    assert table(live)["Gang deck 1"].size == 10


@pytest.mark.parametrize("seed", range(4))
def test_no_card_is_ever_made_or_lost_and_every_event_has_words(seed):
    game = library.load(str(sheet()))
    rules = changed(game.preset(), {"deal": "2", "lay_out": "2 Loot", "own_zones": "Field, Vault"})
    for position, step in random_steps(game, rules, seed, 400):
        assert every_card(position.state) == {"Thug": 4, "Fence": 3, "Spy": 3, "Gem": 6}
        for seat in (0, 1, ALL_SEEING):
            said = game.sentence(rules, position.state, step.event, NAMES, step.seat, seat)
            assert "?" not in said
            assert said or step.origin != "player"
            game.panels(rules, narration.known(position, seat), max(seat, 0), NAMES)
        if isinstance(position.prompt, Choose):
            view = position.view(position.prompt.seat)
            assert all(game.label(rules, view, move, NAMES).text for move in position.prompt.moves)


@pytest.mark.parametrize("seed", range(6))
def test_a_seat_is_shown_only_the_cards_that_it_has_had_in_sight(seed):
    """Every card is one of a kind, and what has been in sight is worked out here, from the events."""
    cards = [f"<{n}>" for n in range(60)]
    game = library.load(str(sheet("\n".join(["Name", *cards]))))
    rules, in_sight, looking = changed(game.preset(), {"deal": "3"}), set(), None
    for position, step in random_steps(game, rules, seed, 120):
        event, before = step.event, position.state
        after = position.after(event, step.origin)
        for place in after.state.places:
            is_open = place.kind in ("zone", "discards") or place.name == "hand 1"
            in_sight |= {c.card for c in place.cards if is_open and not c.face_down}
        looking = event if step.origin == "player" else looking
        if looking and looking.seat == 1 and isinstance(looking, events.Look | events.Search):
            place = after.state[getattr(looking, "place", None) or looking.deck]
            top = (
                place.cards
                if place.kind == "hand"
                else place.cards[-getattr(looking, "count", 0) :]
            )
            in_sight |= {c.card for c in (place.shuffled if after.state.searching else top)}
        if isinstance(event, events.Peek) and event.seat == 1:
            in_sight.add(before.locate(event.number)[1].card)
        shown = [after.view(1), game.seen(rules, before, event, 1)]
        shown[0] = replace(shown[0], stock=())
        shown += [game.sentence(rules, before, event, NAMES, step.seat, 1)]
        if isinstance(after.prompt, Choose) and (own := choice_of(after.prompt, 1)).seat == 1:
            shown += [
                list(own.moves),
                *(f.fields(rules, after.view(1), 1, NAMES) for f in own.forms),
            ]
        assert {card for card in cards if card in repr(shown)} <= in_sight


def test_looking_is_logged_but_only_the_looker_learns_the_cards(folder):
    live, (watcher, ann, bob) = hosted(folder, "Name\nAce\nKing\nQueen\nJack\nTen\n")
    held = " and ".join(sorted(copy.card for copy in table(live).hand(1).cards))
    (last,) = table(live)["Heist deck"].shuffled
    fill(bob, "Look at cards", at="hand 1")
    fill(bob, "Look at cards", at="Heist deck", count=3)
    assert log(bob)[-2:] == [
        f"Bob looks at Ann's hand; that is {held}",
        f"Bob looks at the top 3 of the Heist deck; {last.card}",
    ]
    assert (
        log(ann)[-2:]
        == log(watcher)[-2:]
        == ["Bob looks at Ann's hand", "Bob looks at the top 3 of the Heist deck"]
    )


def test_a_card_on_top_is_drawn_first_and_one_underneath_last(folder):
    live, (_, ann, bob) = hosted(folder, "Name\nA\nB\nC\nD\nE\nF\n")
    top, bottom = table(live).hand(1).cards
    fill(ann, "Move a card", card=bottom.number, to="Heist deck", way=2)
    fill(ann, "Move a card", card=top.number, to="Heist deck")
    fill(bob, "Deal or draw several", count=9)
    drawn = [copy.card for copy in table(live).hand(2).cards[2:]]
    assert (len(drawn), drawn[0], drawn[-1]) == (4, top.card, bottom.card)


def test_anybody_may_act_out_of_turn_but_play_waits_only_for_one(folder):
    live, (_, ann, bob) = hosted(folder)
    play(bob, "Draw from the Loot")
    play(bob, "+5 Score")
    assert (ann.view().my_turn, bob.view().my_turn, list(bob.view().waiting_for)) == (
        True,
        False,
        [1],
    )
    assert not any("End the turn" in move.label.text for move in bob.view().decision.moves)
    for client in (ann, bob):
        play(client, "End the turn")
    assert (table(live).round, table(live).turn, table(live).counts) == (2, 1, (("Score", (0, 5)),))
    assert rows(folder, "SELECT seat FROM events WHERE kind IN ('draw', 'count')") == [(2,), (2,)]


def test_one_keyboard_shows_no_other_hand_and_can_be_handed_over_out_of_turn(folder):
    live = LiveGame(sit(folder, sheet(), deal="2"))
    screen = Client(live)
    screen.send(commands.TakeKeyboard(screen.moment))
    assert {form.seat for form in screen.view().decision.forms} == {1}
    fill(screen, "Let another player act", to=2)
    screen.send(commands.TakeKeyboard(screen.moment))
    play(screen, "Back to Ann")
    assert (table(live).turn, table(live).acting, table(live).round) == (1, 1, 1)


@pytest.mark.parametrize(
    "answers", [{"count": 0}, {"count": "3"}, {"from": "hand 9"}, {"to": None}]
)
def test_a_form_with_answers_that_it_did_not_offer_changes_nothing(folder, answers):
    live, (_, ann, _) = hosted(folder)
    before = table(live)
    with pytest.raises(Refused):
        fill(ann, "Deal or draw several", **answers)
    assert table(live) == before


def test_a_report_counts_what_was_drawn_played_and_left_and_by_winners(folder):
    live, (_, ann, bob) = hosted(folder, "Name,Qty,Deck\nThug,9,A\nGem,5,B\nDust,1,C\n")
    play(ann, "Play Thug")
    play(bob, "Draw from the B")
    play(bob, "Play Gem")
    fill(ann, "End the game", **{"won 2": 1, "score 1": 3, "score 2": 7})
    live.close()
    for subject in ("latest", "heist.csv"):
        takeback("report", subject, "-o", "report.md")
        text = " ".join(Path("report.md").read_text().replace("\\", "").split())
        for row in (
            "Thug | 4 (2) | 1 (0) | 3 (2)",
            "Gem | 1 (1) | 1 (1) | 0 (0)",
            "Dust | 0 (0) | 0 (0) | 0 (0)",
        ):
            assert row in text
    assert rows(folder, "SELECT seat, score, won FROM seats ORDER BY seat") == [
        (1, 3, False),
        (2, 7, True),
    ]


def test_a_sheet_that_is_saved_in_mid_game_is_offered_and_all_that_was_played_stays(folder):
    live, (_, ann, _) = hosted(folder, "Name,Qty,Cost\nThug,5,3\n")
    play(ann, "Play Thug")
    assert live.take_sheet_news() == ""
    sheet("Name,Qty,Cost,Text\nBrute,2,4,Hit.\n")
    assert "Brute is new" in live.take_sheet_news()
    assert live.take_sheet_news() == ""
    live.send(live.host, commands.Reload())
    assert log(ann)[-2:] == [
        "Ann plays Thug",
        "The sheet has changed the decks: −5 Thug and +2 Brute",
    ]
    assert every_card(table(live)) == {"Thug": 4, "Brute": 2}
    sheet("Name,Qty,Cost,Text\nBrute,3,5,Hit.\n")
    live.send(live.host, commands.Reload())
    play(ann, "Draw")
    hand = next(panel for panel in ann.view().panels if panel.title == "Your hand")
    assert [(card.name, card.face.cost[0].value) for card in hand.cards] == [
        ("Brute", "5"),
        ("Thug", "3"),
    ]
    fill(ann, "End the game")
    played, end = live.session.id, table(live)
    live.send(live.host, commands.PlayAgain())
    assert every_card(table(live)) == {"Brute": 3}
    live.close()
    Path("heist.csv").unlink()
    reopened = archive.open_session(folder, played, None)
    assert reopened.at(reopened.tree.main).state == end


def test_a_sheet_has_versions_and_needs_no_trust_on_another_computer(folder, monkeypatch):
    sit(folder, sheet()).close()
    session = sit(folder, sheet(CARDS.replace("Thug,4,3", "Thug,4,5")))
    session.close()
    assert "Thug costs 5, not 3" in takeback("versions", "heist.csv").words
    takeback("export", session.id, "--with-game", "-o", "evening.zip")
    Path("heist.csv").unlink()
    monkeypatch.setenv("TAKEBACK_CONFIG", "their-settings")
    takeback("import", "evening.zip", "--data", "theirs")
    takeback("report", "latest", "--data", "theirs", "-o", "report.md")
    assert "How the cards were used" in Path("report.md").read_text()


def test_the_last_set_up_is_remembered_and_flags_go_on_top(folder):
    session = sit(folder.use(), sheet(), deal="1 Loot", counts="Life 9")
    rules = Sources(sets=("roll=2d8",)).rules_for(session.game)
    assert (rules.deal, rules.counts, rules.roll) == ("1 Loot", "Life 9", "2d8")
    renamed = lookup.load_given(str(sheet(CARDS.replace("Loot", "Swag"))))
    rules = Sources().rules_for(renamed)
    assert (rules.deal, rules.counts) == ("5", "Life 9")


@pytest.mark.parametrize(
    "command",
    ["simulate heist.csv", "balance heist.csv", "train heist.csv", "check heist.csv", "review latest",
     "matchups heist.csv", "play heist.csv --seats Ann,bot:random", "compare heist.csv --a deal=1 --b deal=2",
     "tournament heist.csv", "retest latest"],
)  # fmt: skip
def test_a_command_that_needs_rules_says_so(folder, command):
    sit(folder, sheet()).close()
    said = takeback(*command.split(), code=2).err
    assert "needs rules" in said
    assert "new my-game --from" in said


@pytest.mark.parametrize(
    "text",
    [
        CARDS,
        "h1,h1,h2,H2,3rd\n1,2,5,6,9\n3,4,7,8,10\n",
        'Card;class;Coût (or);Очки;face;"a ""b"" \\";$q\nA;x;1;2;3;"1\n2";-\nB;y;-;3;4;z;5\n',
        "Name,copies\nSolo,2 per player\n",
    ],
)
def test_a_sheet_becomes_a_game_with_rules_that_runs(text):
    Path("in here").mkdir()
    takeback("new", "next", "--from", sheet(text, "in here/it's.csv"))
    game, free = library.load("next.py"), library.load("in here/it's.csv")
    assert conformance.check(game, 4, 0, lambda: None).findings == []
    assert len(game.rules().cards.for_players(3)) == len(free.rules().cards.for_players(3))
