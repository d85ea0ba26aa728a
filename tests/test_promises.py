"""What a release promises: its public surface stays, and what it stored still opens.

`formats/v1` and `formats/surface-14b8644.txt` were written by that release. No command makes them
again: `--snapshot-update` does not know of them.
"""

import gzip
import hashlib
import inspect
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import pytest

from running import takeback
from sitting import FIVE, RELEASED, ROOT, play_on, rows
from takeback import core as contract
from takeback.analytics.db import archive, schema
from takeback.core import kit
from takeback.core.loading import library
from takeback.core.loading.trust import settings_folder
from takeback.events import marks
from takeback.tui import cli
from takeback.tui.web.links import Links

RELEASES = {"14b8644": "6b87f15b8854"}
SAMPLES = ROOT / "tests/formats/v1"
LATER = ROOT / "tests/formats/v1-kit"


def surface():
    for name in contract.__all__:
        thing = getattr(contract, name)
        yield f"python {name}"
        if hasattr(thing, "__struct_fields__") or inspect.isfunction(thing):
            for place, (argument, p) in enumerate(inspect.signature(thing).parameters.items(), 1):
                yield f"python {name} argument {place}: {argument}{'' if p.default is p.empty else ' (optional)'}"
    for name in re.findall(
        r'given\(\s*"(\w+)"', (ROOT / "core/contract/game.py").read_text("utf-8")
    ):
        yield f"game {name}"
    context = click.Context(cli.takeback)
    for name in cli.takeback.list_commands(context):
        for parameter in cli.takeback.get_command(context, name).params:
            yield from (
                f"command {name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts)
            )
    for relation in schema.public():
        yield from (
            f"sql {relation.name}.{column.name} {column.type}" for column in relation.columns
        )
    for game in map(library.load, RELEASED):
        kinds = {
            "option": game.options,
            "preset": game.presets,
            "bot": game.bots,
            "event": game.events,
        }
        yield from (f"{game.id} {kind} {name}" for kind, names in kinds.items() for name in names)


@pytest.mark.parametrize(("release", "digest"), RELEASES.items())
def test_todays_surface_contains_that_of_every_release(release, digest):
    listed = (ROOT / f"tests/formats/surface-{release}.txt").read_text("utf-8")
    assert hashlib.sha256(listed.encode()).hexdigest()[:12] == digest, "a released list is frozen"
    today = set(surface())
    assert [line for line in listed.splitlines() if line not in today] == []

    # A new argument of a released function must be optional.
    released = {line.split()[1] for line in listed.splitlines() if line.startswith("python ")}
    added = (line for line in today - set(listed.splitlines()) if " argument " in line)
    assert [x for x in added if x.split()[1] in released and not x.endswith("(optional)")] == []


def test_the_manual_names_the_whole_public_surface():
    page = (ROOT / "docs/contract.md").read_text("utf-8")
    hooks = [line.split()[1] for line in surface() if line.startswith("game ")]
    assert [
        name for name in [*contract.__all__, *hooks] if not re.search(rf"`{name}\b", page)
    ] == []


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
