"""The audit's blind trial: each stranger's game as it was written, and then with flaws planted in it.

Each audit trains its own bot, and has $AUDIT_MINUTES in all (three unless you set it). It meets two
plants, one mild and one gross. $ROUNDS says how many such audits each game gets, and $ONLY picks games,
which may also be those in `flawed` that have `DIALS`.
The trial takes hours, so with $RECORD it keeps its results in that folder, and goes on from there.
"""

import json
import os
import tempfile
from pathlib import Path

import msgspec
from msgspec.structs import replace
from planting import GROSS, MILD, Plant, Planter

import flawed
from strangers import GAMES
from takeback.analytics.balance.audit import Auditor
from takeback.analytics.balance.prober import Prober
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.sides import lineups_of
from takeback.analytics.statistics.evidence import Evidence
from takeback.core.contract.options import changed
from takeback.core.loading import library
from takeback.events.folder import Folder

MINUTES = float(os.environ.get("AUDIT_MINUTES", "3"))
SORTS = [
    ("faction", "card"),
    ("card", "faction"),
    ("card", "seat"),
    ("card", "card"),
    ("seat", "card"),
]
"""Of the gross plant, and of the mild one, which is measured with the other in place."""
LONG_RUN = 3000
ALL = [*GAMES, *map(flawed.path_of, ("jewellers", "lanterns", "tides"))]


class WithoutCures(Auditor):
    """It stops once its findings are settled. The time for cures is still set aside."""

    def _keep_examples(self):
        raise Stopped("Stopped.")


def job_of(path, seed, plants=()):
    game = library.load(str(path))
    job = Job.of(
        game, changed(game.preset(), {p.option: p.value for p in plants}), None, ["random"], seed
    )
    return replace(job, lineups=lineups_of(job, keep_set=True))


def audited(path, seed, plants, data):
    """Each finding, and whether a long run of its experiment puts it under half of what matters.
    The rest is for reading why a plant was missed."""
    with Lab(Folder(Path(data)).use()) as lab:
        auditor = WithoutCures(lab, job_of(path, seed, plants), 60 * MINUTES)
        auditor.run_in_time(())
        prober, found, runs = auditor.prober, [], {}
        for each in auditor.findings:
            nominee, truth = each.nominee, None
            if (nominee.kind, nominee.subject) not in [(p.kind, p.subject) for p in plants]:
                if id(nominee.trial) not in runs:
                    runs[id(nominee.trial)] = prober.games(
                        nominee.trial, 15, enough=LONG_RUN
                    ).played
                truth = Evidence(nominee.measure, runs[id(nominee.trial)]).value - nominee.usual
            is_false = truth is not None and truth < nominee.size.matters / 2
            found.append(
                {
                    "kind": nominee.kind,
                    "subject": nominee.subject,
                    "size": each.flaw,
                    "truth": truth,
                }
                | {"false": is_false, "seconds": each.seconds}
            )
        verdicts = auditor.inquiry.verdicts
        tested = [
            f"{state} {(n := f.nominee).kind} {n.subject}: {n.guess.value:.3f}, then {f.evidence.value:.3f} "
            f"in {f.games} games, less {n.usual:.3f}"
            for state in ("confirmed", "open", "cleared")
            for f in getattr(verdicts, state)
        ]
        screened = {
            name: facts for each in auditor.inquiry.sections for name, facts in each.facts.items()
        }
    return {"findings": found, "tested": tested, "screened": screened, "games": lab.played}


def planted(path, number, data):
    with Lab(Folder(Path(data)).use()) as lab:
        job = job_of(path, 1000 + number)
        trained = Job.of(job.load(), job.typed_rules, None, ["learned"]).trained
        prober = Prober(lab, replace(job, trained=trained), 1e6)
        prober.judge, plants = "learned", []
        planter = Planter(prober, number)
        for sort, band in zip(SORTS[number % len(SORTS)], (GROSS, MILD), strict=True):
            planter.rules = planter.rules | {p.option: p.value for p in plants}
            avoid = [name for name in prober.cells if any(f".{name}." in p.option for p in plants)]
            plant = planter.plant(sort, band, avoid) or (
                sort != "card" and planter.plant("card", band, avoid)
            )
            plants += [plant] * bool(plant)
    return plants


def trial(record, path, round_number):
    """Round 0 is the game as it was written. Its bot then measures the plants."""
    file, number = record / f"{path.name}-{round_number}.json", ALL.index(path) + 3 * round_number
    if not file.exists():
        with tempfile.TemporaryDirectory() as scratch:
            own = record / path.name
            plants = planted(path, number, own) if round_number else []
            audit = audited(path, number, plants, scratch if round_number else own)
        file.write_text(json.dumps({"plants": plants, **msgspec.to_builtins(audit)}))
    done = json.loads(file.read_text())
    plants, found = [Plant(*each) for each in done["plants"]], done["findings"]
    said = "; ".join(
        f"{f['kind']} {f['subject']} {f['size']:.2f}{' FALSE' * f['false']}" for f in found
    )
    print(
        f"  {path.name} {[f'{p.option}={p.value} {p.size:.2f}' for p in plants]}: {said}",
        flush=True,
    )
    return plants, found


def run(place, report):
    (record := Path(os.environ.get("RECORD", place))).mkdir(exist_ok=True)
    games = [path for path in ALL if path.name in os.environ.get("ONLY", "").split()] or GAMES
    rounds = [
        {path: trial(record, path, n) for path in games}
        for n in range(int(os.environ.get("ROUNDS", "3")) + 1)
    ]
    own = {
        path: {(f["kind"], f["subject"]) for f in found if not f["false"]}
        for path, (_, found) in rounds[0].items()
    }
    ranks = []
    for path, (plants, found) in (pair for each in rounds[1:] for pair in each.items()):
        listed = [(f["kind"], f["subject"]) for f in found]
        for plant in plants:
            before = listed[: listed.index(plant[1:3])] if plant[1:3] in listed else None
            new = before and [each for each in before if each not in own[path]]
            ranks.append(
                (
                    plant.size <= MILD[1],
                    *(each is not None and len(each) < 2 for each in (before, new)),
                    before is not None,
                )
            )
    for name, part in (("plants", ranks), ("mild plants", [each for each in ranks if each[0]])):
        for at, what in enumerate(
            ("in the first two findings", "the same, less the game's own flaws", "found at all"), 1
        ):
            share = 100 * sum(each[at] for each in part) / max(1, len(part))
            report(
                f"{len(part)} {name}: {what}",
                share,
                "%",
                at_least=90 if part is ranks and at == 1 else None,
            )
    findings = [f for each in rounds for _, found in each.values() for f in found]
    report(
        f"of {len(findings)} findings, contradicted",
        sum(f["false"] for f in findings),
        at_most=len(findings) / 20,
    )
    fair = [found for path, (_, found) in rounds[0].items() if not own[path]]
    report(
        f"of {len(games)} games as written, with a flaw that a long run bears out",
        len(games) - len(fair),
    )
    report(
        f"of the other {len(fair)}, with any finding", sum(map(bool, fair)), at_most=len(fair) / 10
    )
