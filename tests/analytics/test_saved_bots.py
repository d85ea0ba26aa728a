"""No training is ever lost, and `learned` means the best bot for the rules in play."""

import shutil
import signal
import subprocess
import sys

import pytest
from msgspec.structs import replace

from learners import learn, save
from running import COMMAND, refusal, takeback, wait_until
from takeback.analytics.simulation.jobs import Job
from takeback.core.bots import saved
from takeback.core.bots.learned.network import read_trained
from takeback.core.contract.options import changed

QUICK = ["--minutes", 0.01, "--jobs", 1, "--json"]
LONG = 900_000


def veteran(folder, games=LONG, **options):
    """A saved bot of Pig that claims a long training."""
    game, bot = learn("pig", **options)
    return game, save(folder, game, replace(bot, training=replace(bot.training, games=games)))


def games_of_learned(game, **options):
    job = Job.of(game, changed(game.preset(), options), 2, ["learned"])
    return read_trained(job.trained[""], "it").training.games


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
@pytest.mark.parametrize("flags", [["--set", "target=15", "--fresh"], ["--set", "target=5"]])
def test_an_interrupted_training_leaves_the_long_one_in_its_place(folder, flags):
    game, path = veteran(folder, target=15)
    before = path.read_bytes()
    command = [*COMMAND, "train", "pig", *flags, "--minutes", "0.3", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        wait_until(lambda: len(list(path.parent.glob("*.npz"))) > 1)
        run.send_signal(signal.SIGINT)
    assert path.read_bytes() == before
    assert games_of_learned(game, target=15) == LONG


def test_each_side_of_a_comparison_gets_the_bot_that_learned_its_rules(folder):
    game, _ = veteran(folder, 111, target=15)
    veteran(folder, 222, target=30)
    assert [games_of_learned(game, target=n) for n in (15, 17, 30, 90)] == [111, 111, 222, 222]
    flags = ["--a", "target=15", "--b", "target=30", "--bots", "learned", "-n", 4, "--jobs", 1]
    assert "learned other rules" not in takeback("compare", "pig", *flags).words


def test_two_trainings_at_once_are_both_kept(folder):
    command = [*COMMAND, "train", "pig", "--set", "target=15", *map(str, QUICK)]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    for run in runs:
        run.communicate()
    assert [run.returncode for run in runs] == [0, 0]
    assert len(list(folder.path.glob("bots/*/learned.2.*.npz"))) == 2


def test_a_bot_with_any_byte_of_its_directory_flipped_plays_or_is_set_aside(folder):
    game, path = veteran(folder, target=15)
    sound = path.read_bytes()
    outcomes = set()
    for back in range(1, 400, 7):
        content = bytearray(sound)
        content[-back] ^= 0xFF
        damaged = path.with_name(f"learned.2.{back}.npz")
        damaged.write_bytes(content)
        assert games_of_learned(game, target=15) == LONG
        outcomes.add(damaged.exists())
        assert damaged.exists() or damaged.name in " ".join(saved.take_notices())
        damaged.unlink(missing_ok=True)
    assert False in outcomes


def test_an_emptied_bot_gives_way_to_its_conflicted_copy(folder):
    _, path = veteran(folder, target=15)
    shutil.copy(path, path.with_name(f"{path.stem} (conflicted copy 2026-01-02).npz"))
    path.write_bytes(b"")
    run = takeback("simulate", "pig", "--set", "target=15", "--bots", "learned", "-n", 2)
    assert f"{path.name}isdamaged" in "".join(run.out.split())
    assert list(folder.path.glob("set-aside/**/*.npz*"))
    assert not path.exists()


def test_a_lone_damaged_bot_is_named(folder):
    _, path = veteran(folder, target=15)
    path.write_bytes(b"")
    assert path.name in refusal("simulate", "pig", "--bots", "learned")
