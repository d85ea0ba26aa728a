"""The bot `random`."""

from random import Random
from typing import Any

from takeback.core.contract.prompts import Choose, Event


def candidates(rules: Any, view: Any, choice: Choose, rng: Random) -> list[Event]:
    """The listed moves, and one sample of each typed move."""
    samples = (form.sample(rules, view, choice.seat, rng) for form in choice.forms)
    return [*choice.moves, *(sample for sample in samples if sample is not None)]


def uniform(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
    """Any allowed move, each as likely as the next."""
    moves = candidates(rules, view, choice, rng)
    # Of Random's methods, only random() gives the same numbers in every Python version.
    return moves[int(rng.random() * len(moves))]
