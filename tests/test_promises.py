"""What a release promises: the names that its docs showed still work, and what it stored still opens.

`formats/documented-names.txt` lists those names for the latest release. To renew it for a release:
`PYTHONPATH=tests/support .venv/bin/python tests/test_promises.py`.
"""

import gzip
import inspect
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import click
import pytest

from running import takeback
from sitting import ALL, FIVE, RELEASED, ROOT, play_on, rows
from takeback import core as contract
from takeback.analytics import pettingzoo
from takeback.analytics.db import archive, schema
from takeback.core import kit
from takeback.core.loading import library
from takeback.core.loading.trust import settings_folder
from takeback.events import marks
from takeback.events.folder import Folder
from takeback.tui import cli
from takeback.tui.web.links import Links

DOCUMENTED = ROOT / "tests/formats/documented-names.txt"
SAMPLES = ROOT / "tests/formats/v1"
LATER = ROOT / "tests/formats/v1-kit"
KIT_CLASSES = (
    kit.Dice,
    kit.Spaces,
    kit.Tabletop,
    kit.Player,
    kit.Deck,
    kit.Card,
    kit.CardSet,
    kit.Squares,
)


def hooks():
    return re.findall(r'given\(\s*"(\w+)"', (ROOT / "core/contract/game.py").read_text("utf-8"))


def with_parameters(name, thing):
    yield name
    with suppress(TypeError, ValueError):  # It is not callable, or it has no signature.
        yield from (f"{name} {p}" for p in inspect.signature(thing).parameters if p != "self")


def offered():
    """The product's names, each after what it belongs to, as in `kit Deck draw count`."""
    for prefix, module in (("core", contract), ("kit", kit)):
        for name in module.__all__:
            yield from with_parameters(f"{prefix} {name}", getattr(module, name))
    for cls in KIT_CLASSES:
        for name, member in inspect.getmembers(cls):
            if name[0] != "_" and not (issubclass(cls, str) and hasattr(str, name)):
                yield from with_parameters(f"kit {cls.__name__} {name}", member)
    yield from with_parameters("pettingzoo env", pettingzoo.env)
    yield from (f"game {name}" for name in hooks())
    context = click.Context(cli.takeback)
    for name in cli.takeback.list_commands(context):
        yield f"takeback {name}"
        for parameter in cli.takeback.get_command(context, name).params:
            flags = (*parameter.opts, *parameter.secondary_opts)
            yield from (f"takeback {name} {flag}" for flag in flags if flag[0] == "-")
    for relation in (*schema.public(), *schema.views()):
        yield f"sql {relation.name}"
        yield from (f"sql {relation.name} {column.name}" for column in relation.columns)
    for game in map(library.load, ALL):
        yield from (f"{game.id} {name}" for name in (*game.options, *game.presets, *game.bots))


def user_docs():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("core/games/*/manual.md")]
    for_developers = ("architecture.md", "benchmarks.md")
    return "\n".join(page.read_text("utf-8") for page in pages if page.name not in for_developers)


def words_in_code(markdown):
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", markdown, re.S))
    return {*re.findall(r"[\w-]+", code), *re.findall(r"\w+", code)}


def unannounced(released, today, changelog):
    """The names that have left without an entry in the changelog's newest section.

    An entry names both the thing and what it belonged to. It covers the thing's own parts too.
    """
    newest = "".join(re.split(r"^## ", changelog, flags=re.M)[:2])
    entries = [words_in_code(entry) for entry in re.split(r"\n\n|\n(?=[-|] )", newest)]
    gone = set(released) - set(today)
    return sorted(
        name
        for name in gone
        if name.rpartition(" ")[0] not in gone
        and not any(set(name.split()[1:][-2:]) <= entry for entry in entries)
    )


def test_a_name_that_the_release_showed_leaves_only_if_the_changelog_names_it():
    released = DOCUMENTED.read_text("utf-8").splitlines()
    assert unannounced(released, offered(), (ROOT / "CHANGELOG.md").read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("changelog", "missing"),
    [
        ("## Next\n\n- `takeback tune` is gone.\n- `Sheet` has no `tab`.", []),
        ("## Next\n\n- Do not tune.\n- `Sheet` has no `tab`.", ["takeback tune"]),
        ("## Next\n\n- `tune` is gone.\n- `Sheet` is faster.\n- `tab`", ["kit Sheet tab"]),
        ("## Next\n\n- `tune` is gone.\n\n## Older\n\n- `Sheet(tab=…)`", ["kit Sheet tab"]),
    ],
)
def test_only_a_new_entry_about_a_name_lets_it_leave(changelog, missing):
    released = ["kit Sheet", "kit Sheet tab", "takeback tune", "takeback tune --goal"]
    assert unannounced(released, ["kit Sheet"], changelog) == missing


def test_what_the_docs_show_exists():
    docs, names = user_docs(), set(offered())
    shown = set()
    for command, rest in re.findall(r"(?:^|`|^\$ )(takeback [a-z]+)([^`#\n]*)", docs, re.M):
        shown |= {
            command,
            *(f"{command} {flag}" for flag in re.findall(r" (--?[a-z][\w-]*)", rest)),
        }
    tables = (ROOT / "docs/sql.md").read_text("utf-8")
    for table, text in re.findall(r"^### `(\w+)`\n(.*?)(?=^#)", tables, re.S | re.M):
        first_cells = " ".join(re.findall(r"^\|[^|]*", text, re.M))
        shown |= {f"sql {table} {column}" for column in words_in_code(first_cells)}
    assert sorted(shown - names) == []

    # A flag on its own, and a call at the head of a row, do not say what they belong to.
    loose = re.findall(r"`(--[a-z][\w-]*)", docs) + re.findall(
        r"^\| `(?:\w+\.)?(\w+)\(", docs, re.M
    )
    assert sorted(set(loose) - {name.split()[-1] for name in names}) == []


def test_the_manual_names_the_whole_public_surface():
    page = (ROOT / "docs/contract.md").read_text("utf-8")
    names = [*contract.__all__, *hooks()]
    assert [name for name in names if not re.search(rf"`{name}\b", page)] == []


def test_the_kits_page_names_all_that_the_kit_offers():
    page = (ROOT / "docs/kit.md").read_text("utf-8")
    classes = (kit.Tabletop, kit.Player, kit.Deck, kit.Card, kit.Sheet)
    members = [n for cls in classes for n in dir(cls) if n[0] != "_" and not hasattr(str, n)]
    assert [name for name in [*kit.__all__, *members] if not re.search(rf"\b{name}\b", page)] == []


@pytest.mark.parametrize("game", RELEASED)
def test_a_version_1_journal_opens_whole(folder, game):
    sample = SAMPLES / f"{game}.jsonl"
    records = len(sample.read_bytes().splitlines()) - 1
    session = archive.open_session(folder, str(sample))
    assert len(session.tree.records) == records
    assert session.tree.main.ended
    assert (len(session.tree.lines), len(session.tree.notes), session.tree.title) == (
        2,
        1,
        "Sample",
    )
    assert rows(
        folder, "SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM records)"
    ) == [(records,)]
    play_on(session, 1)


@pytest.mark.parametrize("sample", sorted(LATER.glob("*.jsonl")), ids=lambda path: path.stem)
def test_a_journal_with_the_kit_and_take_backs_replays_whole(folder, sample):
    session = archive.open_session(folder, str(sample))
    assert len(session.tree.records) == len(sample.read_bytes().splitlines()) - 1
    assert [used for _, used in session.tree.assists] == [marks.TakeBack(1, True)]
    assert session.node is session.tree.main
    assert sample.stem != "deck-builder" or session.position.rules.cards["Thug"].cost == 7


def test_stored_links_still_lead_to_their_seats():
    (place := settings_folder() / "links").mkdir(parents=True)
    shutil.copy(LATER / "links.json", place / "sample.json")
    assert Links.of("sample", 2).seat_of("2" * 32) == 2


def test_a_version_1_data_folder_opens_whole(folder):
    shutil.copytree(SAMPLES / "runs", folder.runs)
    folder.database.write_bytes(gzip.decompress((SAMPLES / "playtests.duckdb.gz").read_bytes()))
    sessions = rows(folder, "SELECT session_id, count(*) FROM events GROUP BY 1")
    assert len(sessions) == len(RELEASED) + 3
    for session_id, events in sessions:
        assert len(archive.open_to_read(folder, session_id).tree.nodes) == events + 1
    (run,) = takeback("runs", "--json").json
    assert "3 simulated games" in takeback("runs", run["run_id"]).out


def test_a_version_2_data_folder_opens_whole(folder):
    sample = ROOT / "tests/formats/v2"
    zipfile.ZipFile(sample / "data.zip").extractall(folder.path)
    versions = takeback("versions", "g", "--json").json["versions"]
    assert [(each["name"], each["sessions"]) for each in versions] == [("First", 1), (None, 1)]
    for version in versions:
        takeback("versions", f"g@{version['id']}", "--trust")
    for session_id, events in rows(folder, "SELECT session_id, count(*) FROM events GROUP BY 1"):
        session = archive.open_to_read(folder, session_id)
        assert (session.notices, len(session.tree.nodes)) == ([], events + 1)
    (run,) = takeback("runs", "--json").json
    takeback(*run["command"].split()[1:])
    assert rows(folder, "SELECT count(*) FROM repeats") == [(2,)]

    takeback("import", sample / "playtest.zip", "--data", "elsewhere")
    assert archive.open_to_read(Folder(Path("elsewhere")), "latest").tree.main.ended


def test_a_free_tables_playtest_opens_whole(folder):
    """The free table's code is Takeback's own, so no version of the sheet holds it."""
    takeback("import", ROOT / "tests/formats/v2/free-table.zip")
    session = archive.open_to_read(folder, "latest")
    kinds = {node.entry.kind for node in session.tree.main.path()[1:]}
    assert (session.notices, session.tree.main.ended, kinds) == ([], True, {*session.game.events})


def test_a_version_1_rule_file_still_means_the_same():
    rules = takeback(
        "simulate", "dark-winter", "--rules", SAMPLES / "rules.toml", "-n", 1, "--json"
    ).json["rules"]
    assert (rules["repair_wood"], rules["start_food"]) == (2, 4)


def test_the_wheel_has_one_top_level_name_and_all_that_it_needs(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "tests", "docs", "sessions", "build", "*.egg-info"),
    )
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        source,
    ]
    subprocess.run(build, check=True)
    names = set(zipfile.ZipFile(next(Path().glob("*.whl"))).namelist())
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"takeback"}
    for top in ("events", "core", "analytics", "tui"):
        shipped = (p for p in (source / top).rglob("*.*") if p.is_file() and p.suffix != ".pyc")
        assert {f"takeback/{path.relative_to(source).as_posix()}" for path in shipped} <= names
    assert all(f"takeback/core/games/{game.replace('-', '_')}/manual.md" in names for game in FIVE)


if __name__ == "__main__":
    words = words_in_code(user_docs())
    documented = sorted({name for name in offered() if set(name.split()[1:]) <= words})
    DOCUMENTED.write_text("\n".join(documented) + "\n", "utf-8")
