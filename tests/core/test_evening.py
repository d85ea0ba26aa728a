"""A hosted evening without a screen: who is who, take-backs, passing, the end, and another game."""

import re
from itertools import islice
from random import Random

import pytest

from playing import start, walk
from sitting import ALL, FIVE, play_on, rows, sit, write_game
from takeback.core import TABLE, Cards, Choose, Refused
from takeback.core.contract.options import changed
from takeback.core.engine.position import Position
from takeback.core.loading import library
from takeback.core.loading.seats import read_seats
from takeback.core.table import commands, take_backs
from takeback.core.table.client import Client
from takeback.core.table.foresight import is_evident, lone_pass
from takeback.core.table.live import LiveGame
from takeback.core.table.rulebook import rulebook
from takeback.events.marks import Survey
from takeback.tui.web.hosting import Hosting


def gathered(session, **options):
    """The live game, and a client for the watchers and for each seat."""
    live = LiveGame(session, **options)
    live.send(live.host, commands.KeepSeats(()))
    return live, [Client(live, live.join(seat)) for seat in range(len(session.tree.seats) + 1)]


def play(client, text=""):
    client.send(next(m.command for m in client.view().decision.moves if text in m.label.text))


def ask_to_take_back(client):
    client.send(commands.AskTakeBack(client.moment))


def test_people_are_told_apart_whatever_they_are_called(folder):
    live, (_, ann, twin) = gathered(sit(folder, "pig", ["Ann", "Ann"]))
    ann.send(commands.WriteNote(ann.moment, "", "idea", "private"))
    for client, fun in ((ann, 2), (twin, 5)):
        client.send(commands.AnswerSurvey(Survey("", fun)))
    assert twin.notes() == []
    ann.send(commands.Rename("Annabel"))
    assert ([each.note.text for each in ann.notes()], ann.survey_of("").fun) == (["private"], 2)
    ann.send(commands.AnswerSurvey(Survey("", 3)))
    with pytest.raises(Refused, match="in use"):
        twin.send(commands.Rename("annabel"))
    live.close()
    assert rows(folder, "SELECT author, fun FROM surveys ORDER BY fun") == [
        ("Annabel", 3),
        ("Ann", 5),
    ]
    assert rows(folder, "SELECT author FROM notes") == [("Annabel",)]


def test_long_names_that_begin_alike_stay_apart(folder):
    long = "Maximiliana Wolkenstein-"
    _, (watcher, *_) = gathered(sit(folder, "pig", [f"{long}East", f"{long}West"]))
    assert len({*watcher.view().names}) == 3


def test_a_revision_rises_with_what_the_seat_may_know_and_with_nothing_else(folder):
    _, (_, ann, bob) = gathered(sit(folder))
    before = ann.view().revision, bob.view().revision
    ann.send(commands.WriteNote(ann.moment, "", "idea", "private"))
    assert (ann.view().revision, bob.view().revision) == (before[0] + 1, before[1])
    play(ann)
    assert bob.view().revision == before[1] + 1


def test_each_request_for_a_take_back_gets_a_true_answer(folder):
    clock = [0.0]
    live, (_, ann, bob) = gathered(sit(folder, "tic-tac-toe"), now=lambda: clock[0])
    for client in (ann, bob):
        play(client)
    ask_to_take_back(ann)
    for client, who in ((ann, "You have"), (bob, "Ann has")):
        with pytest.raises(Refused, match=f"{who} already asked"):
            ask_to_take_back(client)
    clock[0] += take_backs.PATIENCE + 1
    assert live.tick()
    assert "has not answered" in ann.view().message[1]
    with pytest.raises(Refused, match="Nobody is asking"):
        live.send(live.host, commands.AnswerTakeBack(True))
    ask_to_take_back(ann)
    play(ann)
    assert "moved on" in ann.view().message[1]
    for granted, said in ((False, "did not take"), (True, "was taken back")):
        ask_to_take_back(ann)
        live.send(live.host, commands.AnswerTakeBack(granted))
        assert said in ann.view().message[1]
    assert (ann.view().message[0], bob.view().message[0]) == (4, 0)


@pytest.mark.parametrize(("voters", "seen"), [(1, False), (3, True)])
def test_taking_a_vote_back_after_the_count_is_not_harmless(folder, voters, seen):
    cards = {"winter_cards": 0, "crisis_cards": 0, "boom_cards": 0}
    session = sit(folder, "mad", ["Ann", "Bob", "Cy"], start_nuclears=1, nuclear_upkeep=0, **cards)
    while not session.position.prompt.secret:
        play_on(session, 1, "dove")
    live, clients = gathered(session)
    for _ in range(voters):
        play(voter := clients[live.table.asked[0]], "gainst")
    ask_to_take_back(voter)
    live.send(live.host, commands.AnswerTakeBack(True))
    assert session.tree.assists[-1][1].seen is seen


def test_a_seat_goes_back_to_its_own_bot(folder):
    live = LiveGame(sit(folder, "mad", ["Ann", "bot:hawk"]))
    hosting = Hosting(live, port=0)
    for _ in range(2):
        hosting.swap_bot(2)
    assert live.session.tree.seats[1].bot == "hawk"


@pytest.mark.parametrize(
    ("game", "typed", "seats"), [("mad", "A,B,C", 3), ("mad", "A", 4), ("pig", "A,B,C", 3)]
)
def test_there_are_as_many_seats_as_names_if_the_game_allows(game, typed, seats):
    assert len(read_seats(library.load(game), None, typed)) == seats


def test_an_attack_says_what_it_costs_and_is_asked_about_even_without_a_guard(folder):
    strong = {"cards.Urchin.effect": "rob 2", "cards.Busker.copies": 0, "head_start": 5}
    _, (_, ann, bob) = gathered(sit(folder, "deck-builder", **strong))
    play(ann, "Play Urchin")
    play(ann, "Attack")
    # Nobody has a guard yet, and all know it. So Bob gives in unasked.
    assert bob.live.session.position.state.fame == (0, 3)

    guarded = strong | {"cards.Busker.copies": 1, "cards.Busker.guard": True}
    asked = set()
    for seed in range(6):
        _, (_, ann, bob) = gathered(sit(folder, "deck-builder", seed=seed, **guarded))
        play(ann, "Play Urchin")
        play(ann, "Attack")
        *shows, give_in = bob.view().decision.moves
        assert (give_in.label.text, give_in.label.detail) == ("Give in", "fame −2")
        asked.add(len(shows))
    assert asked == {0, 1}


@pytest.mark.parametrize("game_id", ["deck-builder", "card-duel", "worker-placement"])
def test_a_pass_is_made_unasked_only_where_an_onlooker_could_have_told(game_id):
    game, verdicts = library.load(game_id), set()
    for position in islice(walk(start(game_id, 2, seed=2), "random"), 900):
        if lone_pass(position.prompt):
            verdicts.add(evident := is_evident(position, position.prompt.seat))
            for seed in range(3 * evident):
                state = game.imagine(position.rules, position.view(TABLE), TABLE, Random(seed))
                assert lone_pass(Position.of(game, position.rules, 2, 0, state).prompt)
    assert (game_id == "deck-builder") in verdicts


def test_a_take_back_goes_past_the_passes_that_were_made_for_me(folder):
    live, (_, ann, _) = gathered(sit(folder, "deck-builder"))
    while live.table.asked == [1]:
        last = live.table.present
        assert len(ann.view().decision.moves) > 1
        play(ann)
    ask_to_take_back(ann)
    assert live.take_backs.request.node is last


@pytest.mark.parametrize("game_id", ["card-duel", "deck-builder", "survivalist"])
def test_a_move_names_the_cards_on_the_table_that_it_is_made_on(folder, game_id):
    live, clients = gathered(sit(folder, game_id))
    named = 0
    for _ in range(40):
        if not isinstance(live.session.position.prompt, Choose):
            break
        view = clients[live.table.asked[0]].view()
        cards = {c.id: c.name for p in view.panels if isinstance(p, Cards) for c in p.cards}
        for move in view.decision.moves:
            on = [cards[id] for id in move.label.pieces if id in cards]
            assert all(name in move.label.text for name in on)
            assert on or not move.label.text.startswith(("Play ", "Buy ", "Cast "))
            named += len(on)
        play(clients[live.table.asked[0]])
    assert named > 5


def test_the_score_sheet_has_names_parts_and_the_reason(folder):
    _, (watcher, *_) = gathered(session := play_on(sit(folder, "worker-placement")))
    ending, totals = watcher.view().ending, session.node.entry.outcome.scores
    best, other = ending.scores
    assert (best.won, best.total, other.total) == (True, max(totals), min(totals))
    assert [*best.parts] == ["tiles", "districts", "sets", "coins"]
    assert sum(best.parts.values()) == best.total
    assert (ending.headline, ending.why) == (
        f"{session.names[best.seat]} wins",
        "The last round is over.",
    )


@pytest.mark.parametrize(("today", "goal"), [(False, 5), (True, 9)])
def test_another_game_turns_the_seats_under_the_same_or_todays_version(folder, today, goal):
    three = {"a": ("players = 1", "players = 3")}
    first = sit(folder, write_game(**three), ["Ann", "", "bot:random"], most=3)
    live, (_, ann, *_) = gathered(first)
    with pytest.raises(Refused, match="not over"):
        live.send(live.host, commands.PlayAgain())
    while not live.table.present.ended:
        play(ann)
    ann.send(commands.AskForAnother())
    assert Client(live).view().keen == [1]
    write_game(**three, b=("10**6)] = 5", "10**6)] = 9"))
    live.send(live.host, commands.PlayAgain(today))
    view = ann.view()
    assert [seat.name for seat in view.seats] == ["Player 1", "Random 2", "Ann"]
    assert (view.held, view.rules, view.keen) == ([3], {}, [])
    assert Client(live).view().rules == {"goal": goal, "most": 3}
    assert live.session.id != first.id


@pytest.mark.parametrize("game_id", [*FIVE, "weather-goals"])
def test_a_bundled_games_rules_are_for_a_player_under_every_preset(game_id):
    game = library.load(game_id)
    for preset in (None, *game.presets):
        book = rulebook(game, game.preset(preset), for_designer=False)
        assert len(re.findall(r"[.!?](?: |$)", book.about)) == 3
        assert book.turn
        assert not book.manual
        assert not re.search(r"[{}`]|takeback|preset|\bbots?\b", book.rules)
    named = re.findall(r"\{(?:if )?(\w+)", game.rules_page)
    assert {*named} <= {*game.options}


def test_the_rules_follow_the_options_in_force():
    game = library.load("weather-or-not")
    usual, other = (
        rulebook(game, changed(game.preset(), c), False)
        for c in ({}, {"target": 7, "mountains": True})
    )
    assert ("first to 10 points" in usual.rules, "mountain" in usual.rules) == (True, False)
    assert ("first to 7 points" in other.rules, "A mountain is" in other.rules) == (True, True)
    assert (len(other.tables["Changed for this game"][1]), usual.tables) == (2, {})


@pytest.mark.parametrize("game_id", ALL)
def test_every_ending_of_a_shipped_game_that_is_explained_can_be_read(folder, game_id):
    game = library.load(game_id)
    session = play_on(sit(folder, game_id, ["Ann"] * game.default_players, seed=3))
    assert not game.endings or session.node.entry.outcome.ending in game.endings
