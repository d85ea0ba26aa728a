import json
from random import Random

import pytest

from sitting import play_on, sit
from takeback.analytics.db import archive
from takeback.core.session.opening import open_tree
from takeback.events import marks, reading
from takeback.events.errors import Refused

SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad's UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "bare UTF-16": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.fixture
def journal(folder):
    session = play_on(sit(folder, seats=("Zoë", "李雷")), 12)
    session.annotate(marks.Note("n", "Zoë", "fun", "a\u2028b"))
    session.close()
    return folder.journal(session.id)


def edited(journal, index, **fields):
    lines = journal.read_bytes().splitlines()
    lines[index] = json.dumps(json.loads(lines[index]) | fields).encode()
    return b"\n".join(lines) + b"\n"


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_journal_reads_the_same_however_it_was_saved_and_can_be_played_on(
    folder, journal, saving
):
    records = reading.read_file(journal).tree.records
    journal.write_bytes(SAVINGS[saving](journal.read_text("utf-8")))
    session = archive.open_session(folder, str(journal))
    assert session.tree.records == records
    assert not session.notices
    play_on(session, 2)
    again = reading.read_file(journal)
    assert again.tree.records == session.tree.records
    assert not again.faults


def test_broken_trees_are_reported_with_their_line(journal):
    ids = [record.id for record in reading.read_file(journal).tree.records]
    cases = {
        "repeated": edited(journal, 5, id=ids[0]),
        "missing": edited(journal, 5, parent=12345),
        "cycle": edited(journal, 5, parent=ids[7]),
        "own parent": edited(journal, 5, parent=ids[4]),
        "no seat 9": edited(journal, 5, seat=9),
        "unknown field": edited(journal, 5, colour="red"),
        "nested more than": edited(journal, 5, data=json.loads('{"a":' * 40 + "1" + "}" * 40)),
        "longer than": edited(journal, 5, kind="x" * reading.MAX_LINE),
    }
    for cause, content in cases.items():
        found = reading.read(content, "j")
        assert found.faults[0].startswith("j, line 6: ")
        assert cause in found.faults[0]
        assert len(found.tree.nodes) == 5


@pytest.mark.parametrize(
    "name", ["../up", "/etc/x", "a/b", "a\\b", "..", "nul", "a\n", "", "x" * 99]
)
def test_an_id_cannot_name_a_place(journal, name):
    with pytest.raises(Refused, match="session_id"):
        reading.read(edited(journal, 0, session_id=name), "j")


def test_a_newer_format_is_refused_by_name(journal):
    with pytest.raises(Refused, match=r"format 3.*reads formats up to 2"):
        reading.read(edited(journal, 0, format=3, novelty=True), "j")


def test_a_huge_file_is_refused_unread(journal):
    with journal.open("r+b") as file:
        file.truncate(reading.MAX_JOURNAL + 1)
    with pytest.raises(Refused, match="limit"):
        reading.read_file(journal)


def test_no_mangling_gives_anything_but_a_refusal_or_what_is_sound(folder, journal):
    sound, rng, opened = journal.read_bytes(), Random(7), 0
    junk = [
        b"",
        b"\n",
        b"\x00",
        b"\xff",
        b"[" * 5000,
        b"-1",
        b"9" * 5000,
        b"null",
        b'"',
        b"1e999",
        b"\\ud800",
        b"0",
    ]
    for _ in range(600):
        content = sound
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content = (
                content[:at] + rng.choice(junk) + content[at + rng.choice([0, 1, 1, 4, 300]) :]
            )
        try:
            session = open_tree(folder, reading.read(content, "j").tree)
        except Refused:
            continue
        opened += 1
        assert set(session.moments) == set(session.tree.nodes)
    assert opened > 300
