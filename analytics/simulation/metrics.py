"""The numbers that each simulated game gives, by the names that experiments use for them.

A capped or crashed game counts among the endings, and in no length, win or score. A capped
game's measures are those at the cut.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from takeback.analytics.simulation.jobs import Batch, GameSummary, Job
from takeback.core.contract.game import Game
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import find, match, normalised
from takeback.events.records import CAPPED, CRASHED

ROUNDS = "rounds"
ENDING = "ending:"
WIN = "win:"
SCORE = "score:"
MEASURE = "measure:"
"""Put before a game's own measure where its name is one of these."""
LEAD_CHANGES = "lead-changes"
COMEBACK = "comeback"
MOST_CAPPED = 0.1


def is_rate(name: str) -> bool:
    return name.startswith((ENDING, WIN)) or name == COMEBACK


def of_seat(name: str, seat: int | None) -> str:
    return name if seat is None else f"{name.rstrip(':')}:seat-{seat}"


def metrics_of(played: GameSummary, seating: Sequence[str]) -> dict[str, float]:
    """All but the endings, which a game has by lacking the others."""
    outcome = played.outcome
    found: dict[str, float] = {}
    if outcome.decided:
        found[ROUNDS] = played.rounds
        for seat in range(1, len(seating) + 1):
            found[of_seat(WIN, seat)] = seat in outcome.winners
        for bot in dict.fromkeys(seating) if len(set(seating)) > 1 else ():
            wins = sum(seating[seat - 1] == bot for seat in outcome.winners)
            found[WIN + bot] = wins / seating.count(bot)
            if outcome.scores:
                scores = [s for s, name in zip(outcome.scores, seating, strict=True) if name == bot]
                found[SCORE + bot] = sum(scores) / len(scores)
        for seat, score in enumerate(outcome.scores, 1):
            found[of_seat(SCORE, seat)] = score
        if played.lead_changes is not None:
            found[LEAD_CHANGES] = played.lead_changes
        if played.comeback is not None:
            found[COMEBACK] = played.comeback
    for name, whose, value in outcome.measures:
        key = of_seat(name, whose)
        taken = key in (ROUNDS, LEAD_CHANGES, COMEBACK) or key.startswith((ENDING, WIN, SCORE))
        found[MEASURE * taken + key] = value
    return found


class Sample:
    """Every game's value of every metric, by the game's index, for experiments that pair them."""

    def __init__(self, job: Job, batches: Iterable[Batch] = ()) -> None:
        self.job = job
        self.endings: dict[int, str] = {}
        self.errors: dict[int, str] = {}
        self._values: defaultdict[str, dict[int, float]] = defaultdict(dict)
        self.extend(batches)

    def extend(self, batches: Iterable[Batch]) -> None:
        seatings = self.job.seatings
        for batch in batches:
            for played in batch.games:
                self.endings[played.index] = played.outcome.ending
                if played.error:
                    self.errors[played.index] = played.error
                for name, value in metrics_of(
                    played, seatings[played.index % len(seatings)]
                ).items():
                    self._values[name][played.index] = float(value)

    @property
    def names(self) -> list[str]:
        return [*self._values, *(ENDING + name for name in sorted({*self.endings.values()}))]

    def unended(self) -> dict[str, int]:
        counted = Counter(self.endings.values())
        return {CAPPED: counted[CAPPED], CRASHED: counted[CRASHED]}

    def is_doubtful(self, name: str) -> bool:
        """Whether the games that did not end leave too little of a metric to judge it by."""
        if name.startswith(ENDING):
            return False
        needs_an_end = name in (ROUNDS, LEAD_CHANGES, COMEBACK) or name.startswith((WIN, SCORE))
        capped = self.unended()[CAPPED] > MOST_CAPPED * len(self)
        return bool(self.errors) or (needs_an_end and capped)

    def __len__(self) -> int:
        return len(self.endings)

    def values(self, name: str) -> Mapping[int, float]:
        if name.startswith(ENDING):
            return {index: float(ENDING + ending == name) for index, ending in self.endings.items()}
        return self._values.get(name, {})

    def trouble(self, label: str) -> list[str]:
        crashes = [(self.job.seed_of(index), error) for index, error in self.errors.items()]
        return [
            f"{label}: {told}"
            for told in trouble(self.job, Counter(self.endings.values()), crashes)
        ]


def trouble(job: Job, endings: Counter[str], crashes: Sequence[tuple[int, str]]) -> list[str]:
    """What must be said of the games that did not end."""
    told = []
    if endings[CAPPED]:
        told.append(
            f"{endings[CAPPED]:,} of {plural(endings.total(), 'game')} were cut off at round "
            f"{job.max_rounds}. They count in no length, win or score."
        )
    if endings[CRASHED]:
        seed, error = crashes[0]
        told.append(
            f"{endings[CRASHED]:,} of {plural(endings.total(), 'game')} crashed, and count only "
            f"among the endings. The first, with seed {seed}: {error}"
        )
    return told


def resolve(typed: str, samples: Sequence[Sample]) -> str:
    """The metric that `typed` spells.

    One that no game of these happened to give is taken on trust if the game explains it, if no
    game ended at all, or if it is an ending that does not look like a slip for another.
    """
    names = list(dict.fromkeys(name for sample in samples for name in sample.names))
    known = [*names, ROUNDS, *samples[0].job.load().measure_help]
    endings = [name[len(ENDING) :] for name in names if name.startswith(ENDING)]
    if not find(typed, dict.fromkeys(known)):
        name = normalised(typed)
        is_ending = name.startswith(ENDING)
        if ROUNDS not in names or (
            is_ending and not get_close_matches(name[len(ENDING) :], endings, 1, 0.8)
        ):
            return name
    return match(typed, dict.fromkeys(known), "metric")


def headline(game: Game, names: Iterable[str]) -> str:
    """The metric to speak of first: a game's score if it is a measure, else its length."""
    return game.score_unit if game.score_unit in names else ROUNDS
