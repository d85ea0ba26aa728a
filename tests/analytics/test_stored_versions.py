"""Stored code runs only with the user's agreement, and survives what journals survive."""

import shutil
import zipfile
from pathlib import Path

import pytest

from designing import edit, listed, new_game, playtest
from running import drive, refusal, takeback
from sitting import play_on, rows
from takeback.analytics.db import archive, store
from takeback.analytics.db.opened import open_folder
from takeback.core.loading import trust
from takeback.core.session.missing_game import MissingGame
from takeback.core.versions import bundles
from takeback.events.folder import Folder

TELLTALE = ("__init__.py", "players = range", "open('it-ran', 'w').close()\nplayers = range")
THUG = ("cards.csv", "Thug,3,4", "Thug,3,3")


@pytest.fixture
def sent(folder, monkeypatch):
    """A playtest as a file, and a user who has never had its game."""
    game = new_game()
    edit(game, TELLTALE)
    (game / "face.png").write_bytes(b"a picture")
    (game / "secrets.txt").write_text("Not for others")
    playtest(folder, game, 8, note="Hello")
    takeback("versions", game, "--name", "Friday")
    takeback("export", "latest", "--with-game", "-o", "friday.zip")
    shutil.rmtree(game)
    Path("it-ran").unlink()
    monkeypatch.setenv("TAKEBACK_CONFIG", "other settings")
    monkeypatch.setattr(trust, "_given", [])
    return Path("friday.zip")


def test_a_co_designer_plays_on_only_after_agreeing(sent):
    theirs = Folder(Path("theirs"))
    assert "--trust" in takeback("import", sent, "--data", theirs.path).err
    for command in (["report", "g", "-o", "r.md"], ["report", "-o", "r.md"], ["versions", "g"]):
        takeback(*command, "--data", theirs.path)
    assert "--trust" in refusal("simulate", "g@friday", "--data", theirs.path)
    assert isinstance(archive.open_to_read(theirs, "latest").game, MissingGame)
    assert not Path("it-ran").exists()

    assert takeback("import", sent, "--trust", "--data", theirs.path, "--json").json[0]["trusted"]
    session = archive.open_session(theirs, "latest")
    play_on(session)
    assert session.node.ended
    assert Path("it-ran").exists()


def test_the_file_has_the_game_and_its_art_and_nothing_stray(sent):
    names = {name for name in zipfile.ZipFile(sent).namelist() if name.startswith("game/")}
    assert names == {"game/g/__init__.py", "game/g/cards.csv", "game/g/face.png"}


def test_a_synced_data_folder_is_no_agreement(folder, sent):
    assert "--trust" in archive.open_to_read(folder, "latest").notices[0]
    assert not Path("it-ran").exists()
    takeback("versions", "g@Friday", "--trust")
    assert archive.open_to_read(folder, "latest").notices == []


def test_loading_the_same_code_from_ones_own_path_is_agreement(folder, sent):
    zipfile.ZipFile(sent).extractall("unpacked")
    assert listed("unpacked/game/g")[0]["sessions"] == 1
    shutil.rmtree("unpacked")
    assert archive.open_to_read(folder, "latest").notices == []


def test_another_game_of_the_same_name_stays_apart_on_import(sent):
    theirs = Folder(Path("theirs"))
    takeback("new", "g.py", "--data", theirs.path)
    takeback("simulate", "g.py", "-n", 1, "--jobs", 1, "--data", theirs.path)
    takeback("import", sent, "--data", theirs.path)
    assert len(rows(theirs, "SELECT DISTINCT game FROM sessions")) == 2


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in change(members).items():
            new.writestr(name, content)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda m: m | {"../outside.py": b""}, "leads outside"),
        (lambda m: m | {"C:\\outside.py": b""}, "leads outside"),
        (
            lambda m: m | {"version.json": m["version.json"].replace(b'"g/cards', b'"../cards')},
            "leads outside",
        ),
        (lambda m: m | {"game/g/__init__.py": b"other"}, "has been changed"),
        (
            lambda m: m | {"session.jsonl": m["session.jsonl"].replace(b'"parent"', b'"x"', 1)},
            "line 2",
        ),
        (lambda m: {name: m[name] for name in m if "cards" not in name}, "cards.csv"),
        (lambda m: m | {"game/zeros": bytes(2 << 20)}, "too large"),
        (None, "not a zip"),
    ],
)
def test_an_unsound_file_is_refused_and_nothing_is_written(sent, change, said, monkeypatch):
    monkeypatch.setattr(bundles, "MAX_FILE", 1 << 20)
    if change:
        rewritten(sent, change)
    else:
        sent.write_bytes(sent.read_bytes()[:-30])
    assert said in refusal("import", sent, "--trust", "--data", "theirs")
    assert not any(map(Path.exists, map(Path, ("theirs", "other settings", "it-ran"))))


def conflicted(file):
    shutil.copy(file, file.with_name(f"{file.stem} (conflicted copy){file.suffix}"))
    file.write_bytes(b"")


@pytest.mark.parametrize(
    ("harm", "needs_database"),
    [(conflicted, False), (Path.unlink, True), (lambda file: file.write_bytes(b"x"), True)],
)
def test_a_version_survives_harm_to_every_one_of_its_files(folder, harm, needs_database):
    game = new_game()
    playtest(folder, game, 4)
    if needs_database:
        store.sync(folder)
    shutil.rmtree(game)
    for file in list(folder.versions.glob("[!.]*")):
        harm(file)
    assert archive.open_to_read(open_folder(folder.path), "latest").notices == []
    assert len(listed("g")) == 1


def test_a_version_that_is_lost_for_good_still_shows_its_log(folder):
    game = new_game()
    played = playtest(folder, game, 4)
    shutil.rmtree(game)
    shutil.rmtree(folder.versions)
    session = archive.open_to_read(folder, "latest")
    assert "is not in the data folder" in session.notices[0]
    assert len(session.tree.nodes) == len(played.tree.nodes)


def test_prune_removes_only_the_versions_that_nothing_needs(folder):
    game, few = new_game(), ["-n", 1, "--jobs", 1]
    for cost, need in enumerate(["session", "nothing", "name", "bot", "run"], 4):
        edit(game, ("cards.csv", f"Thug,3,{cost}", f"Thug,3,{cost + 1}"))
        if need == "session":
            playtest(folder, game, 1)
        elif need == "name":
            takeback("versions", game, "--name", "Kept")
        elif need == "bot":
            takeback("train", game, "--set", "goal=5", "--minutes", 0.01, "--jobs", 1)
        takeback("simulate", game, *few)
    before = [each["id"] for each in listed(game)]
    takeback("prune", *[run["run_id"] for run in takeback("runs", "--json").json[1:]], "--yes")
    after = [each["id"] for each in listed(game)]
    assert after == before[:1] + before[2:]
    for version in after:
        takeback("simulate", f"g@{version}", *few)


def test_the_history_screen_shows_each_version_and_opens_its_playtest(folder):
    game = new_game()
    first = playtest(folder, game, note="Drags at the end")
    edit(game, THUG)
    playtest(folder, game, 3)

    async def script(app):
        await app.press("h")
        await app.until("2 playtests under 2 versions")
        await app.press("down")
        assert "Thug costs 3, not 4." in app.text
        await app.press("d")
        assert "+Thug,3,3" in app.text
        await app.press("escape", "down", "n")
        await app.fill("[red]First")
        await app.press("enter")
        await app.until("v1 [red]First")
        assert all(text in app.text for text in ("Drags at the end", "fun 4"))
        await app.press("enter", "enter")
        assert app.session.id == first.id

    drive(folder, script, size=(140, 45))
