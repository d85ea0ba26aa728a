"""`balance` on fair games, and on the same games with one flaw planted.

Each audit trains its own bot, and has $AUDIT_MINUTES in all (half a minute unless you set it).
$ONLY picks games or changes, as in ONLY="climb axe=4", and $FAIR_RUNS is for each fair game.
"""

import os
import tempfile

from learning import command

from flawed import FAIR, FLAWS, path_of


def findings(game, seed, *flags):
    with tempfile.TemporaryDirectory() as data:
        minutes = os.environ.get("AUDIT_MINUTES", "0.5")
        return command(
            "balance", path_of(game), "--minutes", minutes, "--seed", seed, "--data", data, *flags
        )["findings"]


def listed(found):
    return "; ".join(
        f"{f['kind']} {f['subject']}"
        + (
            f" → {c['option']}={c['after']}{'' if c['confirmed'] else '?'}"
            if (c := f["cure"])
            else ""
        )
        for f in found
    )


def run(place, report):
    only, named, false = os.environ.get("ONLY", "").split(), [], []
    for seed, (game, change, kinds, subject) in enumerate(FLAWS):
        if not only or game in only or change in only:
            found = findings(game, seed, "--set", change)
            named.append(any(f["kind"] in kinds and f["subject"] == subject for f in found))
            print(
                f"  {'named ' if named[-1] else 'MISSED'} {game} {change}: {listed(found)}",
                flush=True,
            )
    report(f"planted flaws that were named, of {len(named)}", sum(named), at_least=0.9 * len(named))
    for game in FAIR:
        for seed in range(100, 100 + int(os.environ.get("FAIR_RUNS", "5"))):
            false.append(bool(found := findings(game, seed)))
            print(f"  {'FALSE ' if found else 'sound '} {game}: {listed(found)}", flush=True)
    report(f"fair games with a false finding, of {len(false)}", sum(false), at_most=len(false) / 10)
