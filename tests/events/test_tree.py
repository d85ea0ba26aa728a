from random import Random

import pytest

from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import FORMAT, Entry, Header, Outcome, Seat, event_id, now
from takeback.events.tree import Tree, common_ancestor

HEADER = Header(FORMAT, "s1", "any", 1, 0, {}, (Seat("Ann"),), now())


def entry(number, parent, ending=None):
    return Entry(
        number, parent, 1, "player", "move", {"n": number}, outcome=ending and Outcome(ending)
    )


def test_until_a_line_ends_the_main_line_is_the_one_being_played():
    tree = Tree(HEADER, [entry(1, 0), entry(2, 1), entry(3, 1)])
    assert tree.main.id == 3
    tree.add(entry(4, 2))
    assert tree.main.id == 4


def test_the_first_line_to_end_stays_main():
    tree = Tree(HEADER, [entry(1, 0), entry(2, 1), entry(3, 1, "won"), entry(4, 2, "lost")])
    assert tree.main.id == 3


def test_a_promoted_line_is_main_as_it_grows_whatever_else_is_played():
    tree = Tree(
        HEADER, [entry(1, 0), entry(2, 1, "won"), entry(3, 1), marks.mark(3, marks.Promote())]
    )
    tree.add(entry(4, 3))
    tree.add(entry(5, 1, "lost"))
    assert tree.main.id == 4


def test_a_name_belongs_to_the_line_and_a_branch_starts_another():
    tree = Tree(HEADER, [entry(1, 0), marks.mark(1, marks.Name("safe")), entry(2, 1), entry(3, 1)])
    assert [(line.title, line.tip.id) for line in tree.lines] == [("safe", 2), ("Line 2", 3)]


def test_a_note_is_corrected_and_withdrawn_by_later_records():
    tree = Tree(HEADER, [marks.mark(0, marks.Note("n", "Ann", "fun", text)) for text in ("a", "b")])
    assert tree.notes["n"][1].text == "b"
    tree.add(marks.mark(0, marks.Withdraw("n")))
    assert not tree.notes
    assert len(tree.records) == 3


def test_parting_is_the_last_shared_node_in_any_tree():
    rng, tree = Random(1), Tree(HEADER)
    for number in range(1, 300):
        tree.add(entry(number, rng.randrange(max(0, number - 6), number)))
    for _ in range(500):
        a, b = rng.choices(list(tree.nodes.values()), k=2)
        assert common_ancestor(a, b) is [node for node in a.path() if node in b.path()][-1]


def test_ids_rise_along_a_line_and_tell_moves_apart():
    assert event_id(0, 1, 1, "a", {}) == event_id(0, 1, 1, "a", {}) != event_id(0, 1, 1, "b", {})
    assert event_id(0, 1, 1, "a", {}) < event_id(5, 2, 1, "a", {})


def test_copies_that_disagree_about_an_event_do_not_merge():
    other = Tree(HEADER, [Entry(1, 0, 1, "player", "cheat", {})])
    with pytest.raises(Refused, match="not the event of that id"):
        Tree(HEADER, [entry(1, 0)]).missing(other)
