"""`train` with its defaults, and then each bot on seeds that it has not met.

$MINUTES shortens the training, and $ONLY picks cases, as in ONLY="pig mad-2".
"""

import json
import os
import subprocess
import time
from pathlib import Path

import known_answers
from running import COMMAND
from takeback.core.bots.learned.policy import policy_from
from takeback.core.loading import library

MAD_BOTS = ["sensible", "dove", "hawk", "sleeper"]
CASES = {  # The game, the bots that it meets, and the games against each.
    "dark-winter": (["dark-winter", "--preset", "prototype-3"], ["sensible"], 1000),
    "mad-2": (["mad", "--players", 2], MAD_BOTS, 1000),
    "mad-4": (["mad", "--players", 4], MAD_BOTS, 2000),
    "weather-or-not": (["weather-or-not"], ["sensible"], 2000),
    "survivalist": (["survivalist", "--players", 4], ["sensible"], 10_000),
    "pig": (["pig"], ["hold-at-20"], 40_000),
}


def command(*arguments):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments), "--json"], capture_output=True, check=True
    )
    return json.loads(done.stdout)


def simulate(flags, bots, games, *more):
    run = command(
        "simulate", *flags, "--bots", bots, "-n", games, "--seed", 2027, "--no-store", *more
    )
    return {metric["name"]: metric for metric in run["metrics"]}


def cost(flags, bot, seconds=5):
    """Seconds for a game with the bot in every seat, less start-up, from about so long a run."""

    def timed(count):
        began = time.perf_counter()
        simulate(flags, bot, count, "--jobs", 1)
        return time.perf_counter() - began

    few, games = min(timed(20), timed(20)), 200
    while (spent := timed(20 + games) - few) < seconds / 2:
        games = min(10 * games, int(games * seconds / max(spent, 0.01)))
    return spent / games


def known_answer(name, report):
    """Three minutes on a game that the learner was not tuned on."""
    trained = command("train", path := known_answers.path_of(name), "--minutes", 3, "--seed", 1)
    report(f"{name}: games learned from in 3 minutes", trained["games"])
    policy = policy_from(library.load(path), Path(trained["file"]).read_bytes())
    share = known_answers.share_of_random(name, policy)
    report("exploitable, against random play", 100 * share, "%", at_most=8)


def without_a_bot(place, show, report):
    """It learns a copy of the game that has no bots, and then meets one."""
    source = Path(known_answers.path_of("provinces")).read_text("utf-8")
    (path := place / "provinces.py").write_text(source.replace("@kit.bot", ""))
    trained = command("train", path, "--minutes", 5, "--seed", 1)
    report("provinces: games learned from in 5 minutes", trained["games"])
    path.write_text(source)
    found = simulate([path], "learned,smithy", 1000)
    for bot in ("learned", "smithy"):
        show(f"% won alone by {bot}", found.get(f"sole-win:{bot}") or found[f"win:{bot}"], 100)


def run(place, report):
    def show(what, metric, scale=1):
        low, high = (
            f"{metric[end] * scale:.2f}" if metric[end] is not None else "?"
            for end in ("low", "high")
        )
        report(f"{what} ({low} to {high})", metric["value"] * scale)

    minutes = os.environ.get("MINUTES", "10")
    for name in os.environ.get("ONLY", "").split() or [
        *CASES,
        "liars_dice",
        "goofspiel",
        "provinces",
    ]:
        if name not in CASES:
            known_answer(name, report) if name in known_answers.GAMES else without_a_bot(
                place, show, report
            )
            continue
        flags, rivals, games = CASES[name]
        trained = command("train", *flags, "--minutes", minutes, "--seed", 1)
        report(f"{name}: games learned from in {minutes} minutes", trained["games"])
        for rival in rivals:
            if trained["against"] is None:
                for bot in ("learned", rival):
                    show(f"{bot}: days", simulate(flags, bot, games)["days"])
            else:
                found = simulate(flags, "learned" + f",{rival}" * (trained["players"] - 1), games)
                for bot in ("learned", rival):
                    show(f"against {rival}, % won by a seat of {bot}", found[f"win:{bot}"], 100)
        ratio = cost(flags, "learned") / cost(flags, rivals[0])
        report(f"a game's cost, against {rivals[0]}'s", ratio, "times", at_most=4)
