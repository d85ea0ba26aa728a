"""A training that is saved as it goes, and never at the cost of a bot that is already there."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from takeback.analytics.learning import settings
from takeback.analytics.learning.trainer import Trainer
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.core.bots import saved
from takeback.core.bots.learned.network import TrainedBot, read_trained
from takeback.events.errors import Refused
from takeback.events.records import new_id
from takeback.events.textfile import write_whole


class SavedTraining:
    """It goes on from the bot that `label` means for these rules and this number of players.

    With `fresh` it starts from nothing, and has a name of its own until it wins its `challenge`.
    """

    def __init__(
        self, lab: Lab, job: Job, seconds: float, label: str = "", fresh: bool = False
    ) -> None:
        self._job, self._game, self._players = job, job.load(), len(job.bots)
        self._wanted, holder = label, self._holder(label)
        self.is_challenger = fresh and holder is not None
        self.start = None if fresh else holder
        self.trainer = Trainer(lab, job, seconds, self.start)
        self.label = f"fresh-{new_id()[:4]}" if self.is_challenger else label
        self.path = saved.new_path(self._game, self.label, self._players)
        self.written: TrainedBot | None = None
        """What is in that file."""

    def run(self) -> Iterator[None]:
        """Yields after each update."""
        before = self.start.training.games if self.start else 0
        for _ in self.trainer.run():
            if self.trainer.best and self.trainer.best.training.games > before:
                self._write(self.trainer.best)
            yield
        best, stopped = self.trainer.best, self.trainer.lab.stop.is_set()
        if best and self.start and not stopped and best.training != self.start.training:
            self._write(
                best
            )  # Even if it found nothing better, it has now been tried on these rules.

    def challenge(self) -> str:
        """If the fresh bot is clearly stronger than the one that has its name, it takes that name.
        Returns the label that the bots which it displaced now have, if there are any."""
        new, old = self.written, self._holder(self._wanted)
        assert new is not None
        if old and not self._is_stronger(new, old):
            return ""
        displaced = [
            bot.path
            for bot in saved.bots_called(self._game, self._wanted, self._players)
            if bot.training.rules == new.training.rules
        ]
        self.label, self.is_challenger = self._wanted, False
        self.path = self._renamed(self.path, self.label)
        earlier = f"earlier-{new_id()[:4]}"
        for path in displaced:
            self._renamed(path, earlier)
        return earlier * bool(displaced)

    def _holder(self, label: str) -> TrainedBot | None:
        if not saved.bots_called(self._game, label, self._players):
            return None
        found = saved.best_saved(self._game, label, self._players, self._job.rules)
        return read_trained(found.read(), str(found.path))

    def _is_stronger(self, new: TrainedBot, old: TrainedBot) -> bool:
        """Each plays against a table of the other; or alone, in a co-operative game."""
        old = replace(old, training=replace(old.training, cooperative=new.training.cooperative))
        seconds = self.trainer.seconds * settings.FINAL_SHARE
        ours, theirs = (self.trainer.measure(*pair, seconds) for pair in ((new, old), (old, new)))
        return theirs.is_clearly_below(ours)

    def _write(self, bot: TrainedBot) -> None:
        if bot is not self.written:
            write_whole(self.path, bot.as_bytes())
            self.written = bot

    def _renamed(self, path: Path, label: str) -> Path:
        try:
            return path.rename(saved.new_path(self._game, label, self._players))
        except OSError as error:
            raise Refused(f"Cannot rename {path}: {error.strerror}.") from None
