"""The README's and the manual's code, commands and SQL, run in the order in which they are told.

A block with a file's name after its language is added to that file, each `$ takeback` line of a
console block is run, and each SQL block must have an answer.
"""

import re
import shlex
import sys
from pathlib import Path

import pytest

from running import Terminal, takeback
from sitting import ROOT, play_on, rows, sit

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.S | re.M)


def run(command):
    arguments = shlex.split(command, comments=True)[1:]
    if arguments[:1] not in ([], ["play"], ["open"]) and arguments != ["sql"]:
        takeback(*arguments)
    elif sys.platform != "win32":
        with Terminal(*arguments) as terminal:
            terminal.expect("Quit|Hand over")
            terminal.type("\x03")
            assert terminal.finish() == 0


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if re.search(r"```(console|sql)", p.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_a_page_works_as_written(folder, page):
    session = play_on(sit(folder, "dark-winter", "ABCD"))
    session.step(-1, by_round=True)
    session.fresh_luck()
    session.close()
    for language, name, body in BLOCK.findall(page.read_text("utf-8")):
        if name:
            with Path(name).open("a", encoding="utf-8") as file:
                file.write(body + "\n\n")
        elif language == "sql":
            assert rows(folder, body), body
        elif language == "console":
            for command in re.findall(r"^\$ (takeback.*)", body, re.M):
                run(command)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
