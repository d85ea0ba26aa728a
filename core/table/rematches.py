"""Another game for the same people. Each moves one seat up, and the first goes to the last."""

from msgspec.structs import replace

from takeback.core.contract.game import Game
from takeback.core.engine import luck
from takeback.core.free.carrying import afresh
from takeback.core.loading.seats import bot_seat
from takeback.core.session.session import Session
from takeback.core.table.gathering import Gathering
from takeback.core.table.sources import Sources
from takeback.core.table.viewers import SeatViewer
from takeback.core.versions.carrying import changes_since
from takeback.core.versions.changes import in_brief
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import Seat


class Rematches:
    def __init__(self, table: Gathering) -> None:
        self._table = table
        self._last: Session | None = None
        """It stays open, for the surveys that are still being filled in."""

    def ask(self, seat: int) -> None:
        if not (seat and self._table.present.ended):
            raise Refused("The players can ask for another game once this one is over.")
        self._table.keen.add(seat)

    def begin(self, sources: Sources, today: bool) -> None:
        table, old = self._table, self._table.session
        if not table.present.ended:
            raise Refused("This game is not over yet.")
        game, rules, said = old.game, old.at(old.tree.root).rules, list[str]()
        if today:
            game, rules, said = sources.today(old)
            changes = changes_since(old.storage.folder, old.tree, game)
            said[:0] = [f"This is today's version. {in_brief(changes)}"] * bool(changes)
        count, seats = len(old.tree.seats), old.tree.seats
        turned = [_moved(game, seats[n % count], n % count + 1, n) for n in range(1, count + 1)]
        seed, folder, rules = luck.new_seed(), old.storage.folder, afresh(rules)
        session = Session.begin(folder, game, rules, turned, seed, old.tree.table_dice)
        session.notices += said
        self.close()
        self._last = old
        for viewer in table.viewers:
            if isinstance(viewer, SeatViewer) and viewer.seat:
                viewer.seat = (viewer.seat - 2) % count + 1
        kept, table.host.revealed = table.host.kept, False
        table.host.keep(kept and tuple((seat - 2) % count + 1 for seat in kept))
        table.game_number, table.keen, table.messages, table.paused = (
            table.game_number + 1,
            set(),
            {},
            False,
        )
        table.start_from(session)

    def record(self, survey: marks.Survey, game_number: int) -> None:
        table, last = self._table, self._last
        if game_number in (0, table.game_number):
            table.session.annotate(survey)
        elif last and game_number == table.game_number - 1:
            seat = survey.seat and survey.seat % len(last.tree.seats) + 1
            author = last.names[seat] if seat else survey.author
            last.annotate(replace(survey, author=author, seat=seat))
        else:
            raise Refused("That game is too long ago for its survey.")

    def close(self) -> None:
        if self._last:
            self._last.close()


def _moved(game: Game, seat: Seat, was: int, now: int) -> Seat:
    """A name that only stood for the seat, such as Player 2, stays with the seat."""
    if seat.bot and seat == bot_seat(game, was, seat.bot):
        return bot_seat(game, now, seat.bot)
    return replace(seat, name=game.seat_name(now)) if seat.name == game.seat_name(was) else seat
