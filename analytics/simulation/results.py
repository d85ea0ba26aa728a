"""What every experiment returns: a value, from which text, HTML and JSON are drawn."""

from typing import Any, ClassVar

from msgspec import Struct

from takeback.analytics.documents.document import Document
from takeback.analytics.simulation.jobs import Job
from takeback.core.contract.game import Game


class Result(Struct, frozen=True):
    kind: ClassVar[str]

    @property
    def game_id(self) -> str:
        raise NotImplementedError

    @property
    def exit_code(self) -> int:
        return 0

    def document(self) -> Document:
        raise NotImplementedError

    def json(self) -> dict[str, Any]:
        raise NotImplementedError


class JobResult(Result, frozen=True):
    """The result of an experiment on the games of one job, or of its variations."""

    job: Job

    @property
    def game_id(self) -> str:
        return self.job.game

    @property
    def game(self) -> Game:
        return self.job.load()
