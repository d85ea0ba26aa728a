"""When a live game's bots may move, and how fast."""

from contextlib import suppress

from takeback.core.bots import saved
from takeback.core.bots.names import stale_warnings, trained_files
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import Choose
from takeback.core.engine.stepping import Step
from takeback.core.session.storage import Mode
from takeback.core.table.bots import Bots, BotTurn
from takeback.core.table.gathering import Gathering
from takeback.events.errors import Refused

PACES = (0.0, 0.15, 0.3, 0.6, 1.2, 2.5)
"""Seconds from one bot's move to the next."""


class BotPlay:
    pace = 3

    def __init__(self, table: Gathering) -> None:
        self._table, self._bots = table, Bots(table.session)
        self.hurrying = False

    @property
    def name(self) -> str | None:
        """The bot whose decision it is."""
        prompt = self._table.session.position.prompt
        return self._table.session.bot_of(prompt.seat) if isinstance(prompt, Choose) else None

    @property
    def may_move(self) -> bool:
        # A session that would be copied is only looked at, until somebody asks for more.
        table, mode = self._table, self._table.session.mode
        writable = mode is Mode.WRITING or (mode is Mode.COPY_ON_WRITE and self.hurrying)
        return writable and not (table.looking or table.paused)

    @property
    def is_due(self) -> bool:
        return bool(self.name) and self.may_move and self._table.is_attended

    def change_pace(self, slower: int) -> None:
        self.pace = max(0, min(self.pace + slower, len(PACES) - 1))

    def turn(self) -> BotTurn | None:
        """The thinking to be done now, if it is a bot's turn and nothing holds it back."""
        if not self.is_due:
            return None
        if self._bots.session is not self._table.session:
            self._bots = Bots(self._table.session)
        return self._bots.turn(self.name or "", 0 if self.hurrying else PACES[self.pace])

    def is_current(self, turn: BotTurn) -> bool:
        """Play may have moved meanwhile, or the seat may have gone back to its person."""
        session = self._table.session
        is_here = turn.session is session and turn.node is session.node
        return is_here and bool(self.name) and self.may_move

    def take(self, turn: BotTurn, result: Step | Refused) -> None:
        """The step that a bot came to. A failure pauses the bots, and is raised."""
        table, session = self._table, self._table.session
        table.paused = True
        if isinstance(result, Refused):
            raise result
        session.extend([result])
        cap, bots_only = session.game.max_rounds, all(seat.bot for seat in session.tree.seats)
        table.paused = bots_only and session.at(turn.node).round <= cap < session.position.round
        if table.paused:
            session.notices.append(
                f"Paused after round {cap}, where a simulation would cut this game off."
            )

    def warn_if_stale(self) -> None:
        session, position = self._table.session, self._table.session.position
        bots, rules = [s.bot for s in session.tree.seats if s.bot], values_of(position.rules)
        with suppress(Refused):  # A bot that is not there says so when its turn comes.
            trained = trained_files(session.game, position.players, bots, rules)
            session.notices += stale_warnings(session.game, rules, position.players, trained)
        session.notices += saved.take_notices()
