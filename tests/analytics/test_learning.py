"""`train`, and the bots that it saves. How strong they become is measured by `make bench`."""

import io
import json
import math
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from scipy import sparse

import kuhn
from exploiting import exploitability
from learners import learn, save
from playing import start, walk
from running import COMMAND, python, refusal, takeback, wait_until
from sitting import ALL, COUNTER, ROOT, sit, write_game
from takeback.analytics.learning import ppo, selfplay, settings
from takeback.analytics.learning.average_play import AveragePlay
from takeback.analytics.learning.gradients import Batch, forward, gradients
from takeback.analytics.learning.ppo import new_network
from takeback.analytics.learning.strength import Match
from takeback.analytics.learning.trainer import Trainer
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.core import Event
from takeback.core.bots.learned.advice import Departures, decision_kind
from takeback.core.bots.learned.encoder import Encoder
from takeback.core.bots.learned.layout import Survey
from takeback.core.bots.learned.network import TrainedBot, read_trained
from takeback.core.bots.learned.policy import Policy
from takeback.core.contract.options import changed
from takeback.core.engine.uniform import uniform
from takeback.core.loading import library
from takeback.core.table.live import LiveGame
from truths import truth


def made_up_batch(rng):
    return Batch(
        sparse.csr_array(rng.normal(size=(3, 2))),
        np.array([2, 3, 2]),
        np.array([1, 2, 1]),
        np.array([-0.2, -1.0, -2.0]),
        np.array([1.0, -0.5, -2.0]),
        rng.normal(size=3),
        sparse.csr_array(rng.normal(size=(7, 4))),
        rng.normal(size=7),
        rng.normal(size=7),
        np.array([0.1, 0.9, 0.2, 0.3, 0.5, 0.6, 0.4]),
    )


def test_the_kept_bot_plays_the_mean_of_the_chances_and_not_of_the_weights(monkeypatch):
    """It chose the first of two moves 99% of the time in one update in three, and else 40%. That is
    59.7% on average. The mean of the scores would give 78%."""
    monkeypatch.setattr(settings, "REMEMBERED", 1)
    rng, keys = np.random.default_rng(1), {"view": np.arange(1), "move": np.arange(2)}
    weights = {n: 0 * getattr(new_network(rng), n) for n in ppo._WEIGHTS}
    weights |= {"view_weights": np.zeros((1, 128)), "output_bias": np.ones(49)}
    none, pairs = np.zeros(800), np.zeros(1600)
    views, moves = (
        sparse.csr_array(np.ones((800, 1))),
        sparse.csr_array(np.tile(np.eye(2), (800, 1))),
    )
    batch = Batch(views, np.full(800, 2), none.astype(int), none, none, none, moves, *[pairs] * 3)
    average = AveragePlay(rng)
    for chance in [0.99, 0.4, 0.4] * 8:
        weights["move_weights"] = np.outer(np.log([chance, 1 - chance]), np.ones(48) / 48)
        average.note(weights, keys, batch)
    kept = np.exp(forward(average.imitated(weights, keys), batch).scores[0])
    assert kept == pytest.approx((0.99 + 0.4 + 0.4) / 3, abs=0.02)


def test_the_slopes_are_those_of_the_loss():
    rng = np.random.default_rng(1)
    weights = {
        name: array.astype(float)
        for name, array in msgspec.structs.asdict(new_network(rng)).items()
    }
    weights |= {
        "view_weights": rng.normal(0, 0.3, (5, 128)),
        "move_weights": rng.normal(0, 0.3, (4, 48)),
    }
    batch, ints = made_up_batch(rng), np.array
    rest = rng.normal(size=(3, 3)), ints([1, 0, 1, 1, 0], bool), 0.3, 0.2
    for name, slope in gradients(weights, batch, *rest)[1].items():
        nudge = rng.normal(0, 1e-6, slope.shape)
        higher, lower = (
            gradients(weights | {name: weights[name] + s * nudge}, batch, *rest)[0] for s in (1, -1)
        )
        assert (higher - lower) / 2 == pytest.approx((slope * nudge).sum(), rel=1e-4), name


def test_a_board_that_is_a_text_is_seen_square_by_square():
    game = library.load("tic-tac-toe")
    encoder = Encoder(selfplay.survey(Job.of(game, game.preset()), 0).layout).seat(1)
    empty = game.setup(game.preset(), 2)
    views = [replace(empty, board=board) for board in ("XO       ", "OX       ", " XO      ")]
    assert len({frozenset(encoder.encode(view, None, "", (), -1)[0]) for view in views}) == 3


class Walk(Event, frozen=True, tag="walk"):
    to: object


@pytest.mark.parametrize("square", [lambda x, y: (x, y), lambda x, y: 10 * y + x])
def test_a_square_beside_a_piece_looks_alike_all_over_the_board(square):
    class Board(msgspec.Struct, frozen=True):
        pawn: object

    survey = Survey(1)
    for corner in (square(1, 1), square(8, 8)):
        survey.look(Board(corner), {}, [Walk(corner)])
    encoder = Encoder(survey.layout()).seat(1)

    def tokens(pawn, to):
        return set(encoder.encode(Board(square(*pawn)), None, "", [Walk(square(*to))], -1)[1])

    to_the_right, to_the_left = tokens((5, 6), (6, 6)), tokens((7, 6), (6, 6))
    elsewhere = tokens((2, 3), (3, 3))
    assert len(elsewhere & to_the_right) == len(elsewhere & to_the_left) + 1


def test_it_stops_thinking_only_where_it_hardly_ever_overruled_its_adviser():
    seen = Counter(never=5000, once=5000, seldom=5000, often=1000, unfamiliar=20)
    overruled = Counter(once=1, seldom=9, often=390)  # 2% of 400 is 8.
    assert Departures(seen, overruled).settled() == ("never", "once")


def test_a_settled_decision_follows_the_adviser_and_any_other_is_thought_about():
    game, bot = learn("pig", target=15)
    rules, state = game.preset(), replace(game.setup(game.preset(), 2), pot=5)
    choice = game.prompt(rules, state)
    roll, hold = choice.moves
    rng = np.random.default_rng(0)
    wild = [  # Networks that have strong and random opinions.
        replace(bot.network, move_weights=rng.normal(0, 99, bot.network.move_weights.shape))
        for _ in range(12)
    ]

    def played(*settled):
        training = replace(bot.training, settled=settled)
        return {
            Policy(game, TrainedBot(training, n))(rules, state, choice, Random(0)) for n in wild
        }

    assert played(decision_kind(choice, roll)) == {roll}
    assert played(decision_kind(choice, hold)) == {roll, hold}


def test_it_is_wary_only_while_games_are_few():
    midway = math.sqrt(settings.FEW_GAMES * settings.MANY_GAMES)
    training = learn("pig", target=15)[1].training
    assert [settings.stage(training, 0, games).wary for games in (0, midway, 1e9)] == pytest.approx(
        [1, 0.5, 0]
    )


def test_a_game_that_drags_on_pays_less():
    game, bot = learn("pig", target=15)
    job, training = Job.of(game, changed(game.preset(), {"target": 15})), bot.training

    for_the_win = settings.stage(training, 0, 0)._replace(margin=0, trace=settings.TRACE)

    def mean_return(usual_length):
        trained = replace(bot, training=replace(training, usual_length=usual_length))
        return selfplay.gather(job, trained, "", 0, 200, for_the_win, math.inf).returns.mean()

    assert mean_return(0.01) < mean_return(1000) - 0.5  # A loss is one spread below the mean.


@pytest.mark.parametrize(("reference", "mixes"), [(kuhn.__file__, True), ("survivalist", False)])
def test_it_is_unpredictable_only_where_a_rival_could_gain_by_guessing(reference, mixes):
    assert Policy(*learn(reference, players=2)).mixes == mixes


def test_a_bot_that_declines_slowly_is_not_kept(folder, monkeypatch):
    game, bot = learn("pig", target=15)
    trainer = Trainer(Lab(folder), Job.of(game, game.preset()), 1, bot)
    for wins in (500, 550, 550, 550, 520, 490, 460):  # No step alone is two standard errors.
        results = [1.0] * wins + [0.0] * (1000 - wins)
        monkeypatch.setattr(trainer, "measure", lambda *_, r=results: Match(r, r))
        trainer._check(bot, 1000)
    assert [check.kept for check in trainer.curve] == [True] * 5 + [False] * 2


@pytest.mark.soak
def test_it_learns_tic_tac_toe_from_nothing():
    game, bot = learn("tic-tac-toe", 100, 8000)
    arena = selfplay.Arena(Job.of(game, game.preset()))
    payoffs = [
        arena.play(arena.seat(Policy(game, bot), uniform, [n % 2]), n)[1][n % 2] for n in range(300)
    ]
    assert fmean(payoffs) > 0.8  # Random play gets 0.5.


def test_random_play_at_kuhn_poker_is_as_exploitable_as_theory_says():
    found = exploitability(library.load(kuhn.__file__), uniform, 500)
    assert found == pytest.approx(11 / 24, abs=0.03)


@pytest.mark.soak
def test_it_mixes_its_play_where_there_are_secrets():
    game, bot = learn(kuhn.__file__, 100, 8000)
    assert (
        exploitability(game, Policy(game, bot), 500) < 1 / 6
    )  # No fixed choice of moves does as well.


@pytest.mark.parametrize("reference", ALL)
def test_it_trains_and_plays_only_allowed_moves_in_every_game(folder, reference):
    game, bot = learn(reference, players=2)
    save(folder, game, bot)
    assert len(list(islice(walk(start(reference, 2), "learned"), 300))) > 5


def test_it_takes_any_kind_of_state_and_a_games_own_features():
    messy = """
    def view(rules, state, seat):
        return {"n": state, "list": [[state]] * state, "set": {state}, "x": (state / 7, None, 1e999)}
    def features(rules, view, seat):
        return {"left": rules.goal - view["n"]}
    seen = lambda rules, state, event, seat: event
    imagine = lambda rules, view, seat, rng: view["n"]
    """
    _, bot = learn(write_game(COUNTER + messy))
    assert bot.training.uses_features
    assert {"features.left", "..n", "..list#"} <= bot.training.layout.numbers.keys()


def test_a_team_learns_to_win_together():
    game, bot = learn(
        write_game(truth("partners").read_text().replace("bots =", "unused =")), 12, 600
    )
    arena = selfplay.Arena(Job.of(game, game.preset()))
    assert (
        fmean(arena.play(arena.seat(Policy(game, bot), uniform, [0]), n)[1][0] for n in range(50))
        > 0.9
    )


def test_train_saves_a_bot_that_goes_on_learning_and_plays_everywhere(folder):
    flags = ["pig", "--set", "target=15", "--jobs", 1]
    assert "takeback train pig" in refusal("simulate", *flags, "--bots", "learned")
    first, second = (
        takeback("train", *flags, "--minutes", 0.01, "--name", "Ada", "--json").json
        for _ in range(2)
    )
    assert (first["bot"], second["games_in_all"] > first["games_in_all"] > 0) == (
        "learned:ada",
        True,
    )
    run = takeback(
        "simulate", *flags, "--bots", "learned:ada:no-hold,search:4:learned:ada", "-n", 2, "--json"
    )
    assert (run.json["endings"], run.err) == ({"target-reached": 2}, "")
    live = LiveGame(sit(folder, "pig", ["bot:learned:ada"] * 2, target=20))
    live.start()
    assert "target 15 → 20" in live.session.notices[0]
    live.run_bots()
    assert live.session.node.ended
    assert (
        "the bot learned:ada" in takeback("review", "--bot", "learned:ada", "--playouts", 2).words
    )


def test_compare_warns_of_stale_habits_and_can_retrain_each_side(folder):
    path = save(folder, *learn("pig", target=15))
    before, flags = (
        path.read_bytes(),
        [
            "compare",
            "pig",
            "--a",
            "target=15",
            "--b",
            "target=20",
            "--bots",
            "learned",
            "-n",
            4,
            "--jobs",
            1,
        ],
    )
    assert "learned other rules" in takeback(*flags).words
    assert "learned other rules" not in takeback(*flags, "--retrain", 0.01).words
    assert path.read_bytes() == before


def test_the_bot_for_the_number_of_players_is_taken(folder):
    for players in (2, 4):
        save(folder, *learn("pig", players=players, target=15))
    for players, warned in ((2, False), (4, False), (5, True)):
        run = takeback(
            "simulate",
            "pig",
            "--set",
            "target=15",
            "--players",
            players,
            "--bots",
            "learned",
            "-n",
            3,
            "--jobs",
            1,
            "--json",
        )
        assert ("it had 4 players" in run.err, "crashed" in run.json["endings"]) == (warned, False)


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_keeps_the_best_bot_so_far(folder):
    command = [*COMMAND, "train", "tic-tac-toe", "--minutes", "0.3", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as run:
        wait_until(lambda: list(folder.path.glob("bots/*/*.npz")))
        os.killpg(run.pid, signal.SIGINT)
        result = json.loads(run.communicate()[0])
    assert (run.returncode, result["stopped"]) == (130, True)
    assert read_trained(Path(result["file"]).read_bytes(), "it").training.games > 0


def test_a_bot_in_format_1_still_plays_as_it_learned(folder):
    shutil.copytree(ROOT / "tests/formats/bots-1", folder.path / "bots")
    run = takeback(
        "simulate",
        "tic-tac-toe",
        "--bots",
        "learned,random",
        "-n",
        200,
        "--seed",
        1,
        "--jobs",
        1,
        "--json",
    )
    wins = {metric["name"]: metric["value"] for metric in run.json["metrics"]}
    assert wins["win:learned"] > 0.7  # Random play wins 44%.


def test_a_damaged_newer_or_pickled_bot_is_refused_by_name(folder):
    game, bot = learn("pig", target=15)
    path = save(folder, game, bot)
    pickled = io.BytesIO()
    np.savez(pickled, training=np.array([print], object))
    misshapen = replace(bot, network=replace(bot.network, hidden=bot.network.output))
    newer = replace(bot, training=replace(bot.training, format=3))
    for content, said in (
        (bot.as_bytes()[:5000], "damaged"),
        (pickled.getvalue(), "damaged"),
        (misshapen.as_bytes(), "do not fit"),
        (newer.as_bytes(), "format 3"),
    ):
        path.write_bytes(content)
        assert re.search(f"{path.name}.*{said}", refusal("simulate", "pig", "--bots", "learned"))


def test_a_game_without_a_choice_has_nothing_to_learn():
    assert "nothing to learn" in refusal(
        "train", write_game(), "--set", "most=1", "--minutes", 0.01, "--jobs", 1
    )


def test_playing_it_loads_numpy_and_nothing_heavier(folder):
    save(folder, *learn("pig", target=15))
    code = (
        "import sys, pathlib; from takeback.core.bots import names, saved; from takeback.core.loading import library\n"
        "from takeback.events.folder import Folder; Folder(pathlib.Path('data')).use()\n"
        "names.make_bot(library.load('pig'), 2, 'learned'); print(*sys.modules)"
    )
    with python(code) as other:
        assert {*other.stdout.read().split()} & {"numpy", "scipy", "duckdb"} == {"numpy"}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "reference", [*ALL, kuhn.__file__], ids=lambda reference: Path(reference).stem
)
def test_any_game_passes_pettingzoos_own_tests(reference):
    checks = pytest.importorskip("pettingzoo.test")
    from takeback.analytics.pettingzoo import env

    checks.api_test(env(reference), num_cycles=20)
    checks.seed_test(lambda: env(reference), num_cycles=20)


def test_an_environment_goes_on_alike_after_pickling():
    pytest.importorskip("pettingzoo")
    from takeback.analytics.pettingzoo import env

    def play(table, moves):
        for _ in range(moves):
            table.step(int(np.argmax(table.last()[0]["action_mask"])))
        return table.agent_selection, table.last()[0]["observation"].tolist()

    for table in (env(str(write_game()), rules="goal=50"), env("pig"), env("deck-builder")):
        table.reset(seed=4)
        play(table, 5)
        assert play(pickle.loads(pickle.dumps(table)), 6) == play(table, 6)


def test_a_layout_can_be_saved_whatever_kind_of_number_a_view_holds():
    class Seat(int):
        pass

    survey = Survey(2)
    survey.look({"turn": Seat(2)}, {}, [])
    assert b"[2.0,2.0,2.0,1" in msgspec.json.encode(survey.layout())


def test_a_bot_that_learned_a_kit_game_in_format_1_plays_as_well(folder):
    """It won 96% of 200 games against random play in the release that trained it."""
    shutil.copytree(ROOT / "tests/formats/bots-1", folder.path / "bots")
    flags = "--bots", "learned,random", "-n", 100, "--seed", 1, "--jobs", 1, "--json"
    metrics = takeback("simulate", "draft", *flags).json["metrics"]
    assert next(each["value"] for each in metrics if each["name"] == "win:learned") > 0.88
