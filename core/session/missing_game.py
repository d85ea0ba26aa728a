"""What stands in for a game that is missing, so that its log can still be read at the table."""

from types import ModuleType
from typing import Any

from takeback.core.contract.defaults import value_text
from takeback.core.contract.game import Game
from takeback.core.contract.panels import Table
from takeback.core.contract.prompts import Event, Frozen, Names, Over
from takeback.core.text.grammar import words
from takeback.events.records import Entry, Header


class Logged(Event, frozen=True, tag="logged"):
    round: int
    seat: int
    text: str
    figures: tuple[tuple[str, str], ...]


class State(Frozen, frozen=True):
    round: int = 1
    figures: tuple[tuple[str, str], ...] = ()


class MissingGame(Game):
    def __init__(self, header: Header, why: str = "") -> None:
        self.why = why
        module = ModuleType("takeback_stand_in", "This game's code is not here; only its log is.")
        vars(module).update(
            players=len(header.seats),
            version=header.version,
            setup=lambda rules, players: State(),
            prompt=lambda rules, state: Over("unknown"),
            reduce=lambda rules, state, event: State(event.round, event.figures or state.figures),
            round_of=lambda rules, state: state.round,
            describe=_describe,
            panels=lambda rules, view, seat, names: [Table("Last figures", (), view.figures)],
        )
        super().__init__(module, header.game)

    def decode(self, entry: Entry) -> Event:
        text = words(entry.kind) + (f": {value_text(entry.data)}" if entry.data else "")
        figures = (*entry.figures, *(entry.outcome.measures if entry.outcome else ()))
        rows = tuple((f"{name} {seat or ''}", value_text(value)) for name, seat, value in figures)
        return Logged(entry.round, entry.seat or 0, text, rows)


def _describe(rules: Any, view: State, event: Logged, names: Names) -> str:
    return f"{names[event.seat]} · {event.text}" if event.seat else event.text
