"""A fault that `check` has found, and its kind."""

from takeback.core.contract.errors import EndlessLoopError, GameError, NoMoveError
from takeback.core.contract.panel_checks import PanelError
from takeback.core.contract.prompts import Chance, Choose
from takeback.events.errors import Refused


class Fault(Refused):
    def __init__(self, check: str, message: str, where: str = "") -> None:
        super().__init__(message)
        self.check = check
        self.key = (check, where)
        """Faults with the same key are one finding."""


def classify(error: Refused) -> Fault:
    if isinstance(error, NoMoveError):
        return Fault("no-move", f"{error} Offer a move to pass, or let the game go on by itself.")
    if isinstance(error, EndlessLoopError):
        return Fault("endless-loop", str(error), error.location)
    if isinstance(error, PanelError):
        return Fault("panel", str(error))
    return Fault("error", str(error), error.location if isinstance(error, GameError) else "")


def comparable(prompt: object) -> object:
    """A prompt without its functions, which need not be the same object twice."""
    if isinstance(prompt, Choose):
        forms = [form.title for form in prompt.forms]
        return prompt.seat, list(prompt.moves), list(prompt.barred), prompt.question, forms
    if isinstance(prompt, Chance):
        return prompt.stream, list(prompt.outcomes), list(prompt.weights or ())
    return prompt
