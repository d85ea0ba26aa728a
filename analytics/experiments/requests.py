"""Experiments as they are asked for, by a command or by the Lab screen.

Each is plain data, named as the command's flags are, and can say the command that it stands for.
"""

from pathlib import Path
from typing import TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.experiments.compare import compare
from takeback.analytics.experiments.expectations import claims_file, read_expectations
from takeback.analytics.experiments.goals import Goal
from takeback.analytics.experiments.ladder import climb
from takeback.analytics.experiments.ranges import read_ranges
from takeback.analytics.experiments.sequential import Sequential
from takeback.analytics.experiments.simulate import simulate
from takeback.analytics.experiments.sweep import sweep
from takeback.analytics.experiments.tune import tune
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.results import Result
from takeback.core.bots.habits import split_bots
from takeback.core.bots.names import read_bot, trained_files
from takeback.core.bots.saved import read_label
from takeback.core.contract.options import values_of
from takeback.core.engine import luck
from takeback.core.loading.rule_sets import choose_rules, read_spec
from takeback.core.text.commands import suggested
from takeback.core.versions import lookup
from takeback.events.errors import Refused
from takeback.events.inputs import is_input


class Experiment(Struct, frozen=True, kw_only=True, tag=str.lower):
    target: str
    """A game's id or path; for `Expect`, a file."""
    games: int | None = None

    def run(self, lab: Lab) -> Result:
        raise NotImplementedError

    def command(self) -> str:
        return suggested(*self.arguments())

    def arguments(self) -> list[str]:
        parts = [str(self.__struct_config__.tag), self.target]
        for field in msgspec.structs.fields(self)[1:]:
            value = getattr(self, field.name)
            flag = _FLAGS.get(field.name, field.name.replace("_", "-"))
            if value != field.default and isinstance(value, bool):
                parts.append(f"--{flag}" if value else f"--no-{flag}")
            elif value != field.default:
                parts += [f"--{flag}={v}" for v in (value if isinstance(value, tuple) else [value])]
        return parts


EVERY_COUNT = "all"
_FLAGS = {"rule_file": "rules", "sets": "set", "goals": "goal", "everything": "all"}


class BotGames(Experiment, frozen=True, kw_only=True):
    games: int
    seed: int = msgspec.field(default_factory=luck.new_seed)
    players: int | str | None = None
    bots: str | None = None
    max_rounds: int | None = None
    rotate: bool = True
    preset: str | None = None
    rule_file: str | None = None
    sets: tuple[str, ...] = ()

    def job(self, version: str = "") -> Job:
        """With a `version`, as in `@v2` or `GAME@v2`, of that version of the game."""
        target = lookup.split_version(self.target)[0] if version[:1] == "@" else ""
        game = lookup.load_given(target + version or self.target)
        rules = choose_rules(
            game, self.preset, Path(self.rule_file) if self.rule_file else None, self.sets
        )
        bots = split_bots(game, self.bots) if self.bots else []
        if isinstance(self.players, str):
            raise Refused(
                "Only balance takes --players all. To see a figure at each count, use sweep --vary players."
            )
        return Job.of(game, rules, self.players, bots, self.seed, self.max_rounds, self.rotate)

    def game_flags(self) -> tuple[str, ...]:
        """The game, its players and its rules, as another command takes them."""
        flags = ("--players=", "--max-rounds=", "--preset=", "--rules=", "--set=")
        _, target, *rest = self.arguments()
        return target, *(flag for flag in rest if flag.startswith(flags))

    def lineup(self) -> tuple[Job, list[str]]:
        """For an experiment that seats the bots itself: a job that any of them can play in."""
        job = replace(self, bots="random").job()
        game = job.load()
        typed = split_bots(game, self.bots) if self.bots else []
        bots = list(dict.fromkeys(str(read_bot(game, name)) for name in typed))
        return replace(job, trained=trained_files(game, len(job.bots), bots, job.rules)), bots


class Simulate(BotGames, frozen=True, kw_only=True):
    store: bool = True
    everything: bool = False

    def run(self, lab: Lab) -> Result:
        found = simulate(lab, self.job(), self.games, self.store, self.everything)
        return replace(found, flags=self.game_flags())


class Compare(BotGames, frozen=True, kw_only=True):
    a: str = ""
    b: str = ""
    bots_b: str | None = None
    blame: bool = False
    retrain: float | None = None
    metric: str | None = None
    everything: bool = False
    ladder: bool = False
    until_sure: bool = False
    within: str | None = None

    def run(self, lab: Lab) -> Result:
        if not (self.a or self.b or self.bots_b):
            raise Refused("Say what to compare: --a SPEC and --b SPEC.")
        a, b = self._side(self.a), self._side(self.b)
        if a.game != b.game:
            raise Refused(
                f"{a.game} and {b.game} are different games, and not two versions of one."
            )
        if len(a.bots) != len(b.bots):
            raise Refused("The two versions are usually for different numbers. Give --players.")
        if self.bots_b:
            game = b.load()
            others = Job.of(game, b.typed_rules, len(b.bots), split_bots(game, self.bots_b))
            b = replace(b, bots=others.bots).under(b.rules)
        if self.retrain:
            from takeback.analytics.experiments.train import retrained

            if not (a.trained or b.trained):
                raise Refused("--retrain needs a trained bot, as in --bots learned.")
            a, b = retrained(lab, a, self.retrain), retrained(lab, b, self.retrain)
        if self.ladder and self.bots_b:
            raise Refused("--ladder changes the bots itself, so it cannot go with --bots-b.")
        sequential = Sequential.read(self.within) if self.until_sure or self.within else None
        found = compare(lab, a, b, self.games, self.blame, self.metric, sequential)
        rungs = climb(lab, found.job, found.other, found.lead, found.games) if self.ladder else []
        return replace(found, rungs=rungs, everything=self.everything)

    def _side(self, spec: str) -> Job:
        """A SPEC may start with a version."""
        first, _, rest = spec.strip().partition(",")
        is_version = (
            "=" not in first and lookup.split_version(first)[1] and not is_input(Path(first))
        )
        job = self.job(first.strip() if is_version else "")
        rules = read_spec(job.load(), rest if is_version else spec, job.typed_rules, self.sets)
        return job.under(values_of(rules))


class Sweep(BotGames, frozen=True, kw_only=True):
    vary: tuple[str, ...] = ()
    metric: str | None = None

    def run(self, lab: Lab) -> Result:
        job = self.job()
        return sweep(lab, job, read_ranges(job, self.vary, True), self.games, self.metric)


class Tune(BotGames, frozen=True, kw_only=True):
    vary: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    trials: int = 30
    output: str | None = None

    def run(self, lab: Lab) -> Result:
        job = self.job()
        ranges, goals = read_ranges(job, self.vary), list(map(Goal.read, self.goals))
        if not goals:
            raise Refused("Give a goal, as in 'median 10 rounds'.")
        output = Path(self.output) if self.output else lab.folder.path / f"tuned-{lab.run_id}.toml"
        return tune(lab, job, ranges, goals, self.games, self.trials, output)


class Train(BotGames, frozen=True, kw_only=True):
    games: int = 0
    minutes: float = 10.0
    name: str = ""
    fresh: bool = False

    def run(self, lab: Lab) -> Result:
        from takeback.analytics.experiments.train import train

        return train(
            lab, self.job(), self.minutes, read_label(self.name) if self.name else "", self.fresh
        )


class Balance(BotGames, frozen=True, kw_only=True):
    games: int = 0
    minutes: float = 10.0
    only: str = ""
    everything: bool = False

    def run(self, lab: Lab) -> Result:
        from takeback.analytics.balance.audit import audit
        from takeback.analytics.balance.result import Audits

        counts = (
            lookup.load_given(self.target).players
            if self.players == EVERY_COUNT
            else [self.players]
        )
        audits = []
        for each in (replace(self, players=players) for players in counts):
            if not lab.stop.is_set():
                job, bots = each.lineup()
                minutes = self.minutes / len(counts)
                audits.append(
                    audit(lab, job, minutes, bots, each.game_flags(), self.only, self.everything)
                )
        return Audits(audits[0].job, audits) if self.players == EVERY_COUNT else audits[0]


class Matchups(BotGames, frozen=True, kw_only=True):
    def run(self, lab: Lab) -> Result:
        from takeback.analytics.experiments.matchups import matchups

        return matchups(lab, self.job(), self.games)


class Tournament(BotGames, frozen=True, kw_only=True):
    def run(self, lab: Lab) -> Result:
        from takeback.analytics.experiments.tournament import tournament

        return tournament(lab, *self.lineup(), self.games)


class Expect(Experiment, frozen=True, kw_only=True):
    ladder: bool = False
    bot: str | None = None

    def run(self, lab: Lab) -> Result:
        from takeback.analytics.experiments.expect import expect
        from takeback.analytics.experiments.recasting import recast

        listed = read_expectations(claims_file(self.target), self.games)
        if self.bot:
            if self.ladder:
                raise Refused("--ladder changes the bots itself, so it cannot go with --bot.")
            listed = [each for given in listed if (each := recast(given, self.bot))]
            if not listed:
                raise Refused("The game's usual bot plays in none of these expectations.")
        return expect(lab, listed, self.target, self.ladder)


AnyExperiment: TypeAlias = (
    Simulate | Compare | Sweep | Tune | Train | Balance | Matchups | Tournament | Expect
)
