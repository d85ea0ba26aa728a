"""A history that grows: moves, rolls and marks, each on disk before it is in the tree."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from takeback.core.contract import codec
from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, setting
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event
from takeback.core.engine import luck
from takeback.core.engine.position import Position, seat_of
from takeback.core.engine.stepping import Step, Stepper
from takeback.core.session.cursor import Cursor
from takeback.core.session.extension import Extension, check_allowed
from takeback.core.session.history import History, Moment
from takeback.core.session.storage import Mode, Storage, new_header
from takeback.core.versions.keeping import keep
from takeback.core.versions.lookup import is_played_on
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.journal import Journal
from takeback.events.records import HUMAN, ROOT, Entry, Record, Seat
from takeback.events.tree import Node, Tree, common_ancestor


class Session(History):
    def __init__(self, tree: Tree, moments: dict[int, Moment], storage: Storage) -> None:
        super().__init__(tree, moments)
        self.storage = storage
        self.recorded = tree
        """As it was played. `tree` differs only if it is replayed under another version."""
        self.cursor = Cursor(self)
        """Where the next move is made. The session reopens there."""
        self.notices: list[str] = []
        """What the person should be told. Whoever shows one removes it."""

    @classmethod
    def begin(
        cls,
        folder: Folder,
        game: Game,
        rules: Rules,
        seats: Sequence[Seat],
        seed: int,
        table_dice: bool = False,
    ) -> "Session":
        """A new session, at its very start: `advance` deals it."""
        start = Position.start(game, rules, game.player_count(len(seats)), seed)
        keep(folder, game)
        tree = Tree(new_header(game, rules, seats, seed))
        storage = Storage(folder, Journal(folder.journal(tree.header.session_id)))
        try:
            storage.write(tree, [marks.mark(ROOT, marks.Dice(True))] if table_dice else [])
        except Refused:
            storage.close()
            raise
        return cls(tree, {ROOT: Moment(None, start)}, storage)

    def guard(self) -> None:
        """Call it now and then: a sync client may replace the journal at any time."""
        self.notices += self.storage.guard(self.tree)

    def close(self) -> None:
        self.notices += self.storage.guard(self.tree, thorough=True)
        self.storage.close()

    @property
    def mode(self) -> Mode:
        return self.storage.mode

    @property
    def node(self) -> Node:
        return self.cursor.node

    @property
    def position(self) -> Position:
        return self.cursor.position

    @property
    def in_past(self) -> bool:
        return bool(self.node.children)

    def go(self, node: Node) -> None:
        """Move the cursor, and record that."""
        if node is not self.node and self.mode is Mode.WRITING:
            back = common_ancestor(node, self.node) is node
            # A full disk refuses moves, but need not stop anybody from looking.
            with suppress(Refused):
                self._write([marks.mark(node.id, marks.Rewind() if back else marks.Cursor())])
        self.cursor.go(node)

    def step(self, direction: int, by_round: bool = False) -> None:
        self.go(self.cursor.next_stop(direction, by_round))

    def play(
        self, move: Event, seat: int | None = None, think_ms: int | None = None, clock_ms: int = 0
    ) -> None:
        """Make a person's move, and all that follows by itself. `seat` is for out of turn."""
        prompt = self.position.prompt
        asked = prompt.seat if isinstance(prompt, Choose) else TABLE
        steps = [Step(move, "player", asked if seat is None else seat, HUMAN, think_ms)]
        if isinstance(prompt, Choose) and prompt.clock:
            check_allowed(self.position, steps[0])
            spent = min(clock_ms, prompt.clock.left_ms)
            if recorded := self._time_before(move):
                steps[:0] = recorded
            elif spent:
                time = Step(prompt.clock.elapse(spent), "rule", asked)
                steps = [time] if spent == prompt.clock.left_ms else [time, *steps]
        self.extend(steps)

    def _time_before(self, move: Event) -> list[Step]:
        """The time that passed on a line where this very move came next, if there is one."""
        ways: list[tuple[Node, list[Step]]] = [(self.node, [])]
        for node, steps in ways:
            for child in node.children:
                step = self.step_to(child)
                if step and step.event == move:
                    return steps
                if step and self.is_clock_event(child):
                    ways.append((child, [*steps, step]))
        return []

    def spend(self, ms: int) -> None:
        """Take time off the running clock, without a move."""
        prompt = self.position.prompt
        if isinstance(prompt, Choose) and prompt.clock and ms > 0:
            elapsed = prompt.clock.elapse(min(ms, prompt.clock.left_ms))
            self.extend([Step(elapsed, "rule", prompt.seat)])

    def roll(self, event: Event | None = None) -> None:
        """Answer the roll that is asked for: as it fell on the table, or let the app roll it."""
        position, prompt = self.position, self.position.prompt
        if not isinstance(prompt, Chance):
            raise Refused("No roll is asked for here.")
        if event is not None:
            seat = seat_of(prompt, event, position.players)
            self.extend([Step(event, "chance", seat, typed=True)])
        elif step := Stepper(position, self.cursor.rolls_used()).forced():
            self.extend([step])

    def fresh_luck(self) -> None:
        self.extend([Step(codec.FreshLuck(luck.new_seed()), "rule")])

    def house_rule(self, option: str, value: object) -> None:
        found = setting(self.position.rules, option)
        self.extend([Step(codec.HouseRule(found.name, found.read(value)), "rule")])

    def advance(self) -> None:
        """Let luck and the rules run on from the cursor, up to the next decision."""
        self.extend(())

    def extend(self, steps: Iterable[Step], run_on: bool = True) -> None:
        """Follow or grow the tree by these steps and their consequences, in one write.

        If the game's code fails on the way, what came before the failure is kept.
        """
        self.storage.check_writable()
        extension = Extension(self.cursor)
        try:
            for step in steps:
                extension.add(step)
            if run_on:
                extension.run_on()
        except GameError:
            self._commit(extension)
            raise
        self._commit(extension)

    def annotate(self, annotation: marks.Annotation, node: Node | None = None) -> None:
        """Record something about `node`, or about the cursor's moment."""
        self._write([marks.mark((node or self.node).id, annotation)])

    def _commit(self, extension: Extension) -> None:
        if extension.entries:
            self._write(extension.entries)
            self.moments.update(extension.moments)
            self.cursor.go(self.tree.nodes[extension.end])
        else:
            self.go(self.tree.nodes[extension.end])

    def note_version(self) -> None:
        """Record that play goes on under this version of the game."""
        keep(self.storage.folder, self.game)
        reload = marks.Reload(self.game.digest, self.game.snapshot)
        self.storage.write(self.tree, [marks.mark(self.node.id, reload)])

    def _write(self, records: Sequence[Record]) -> None:
        """A finished game stays what it was, so another version's moves go into a copy."""
        self.storage.check_writable()
        is_other = not is_played_on(self.tree, self.game)
        plays_on = is_other and any(isinstance(record, Entry) for record in records)
        if self.mode is Mode.COPY_ON_WRITE or (plays_on and self.tree.main.ended):
            keep(self.storage.folder, self.game)
            old = self.tree.header
            header = new_header(self.game, self.at(self.tree.root).rules, old.seats, old.seed)
            self.storage.start_copy(self.tree, replace(header, origin=old.session_id), self.node)
            self.notices.append(
                f"This is now session {self.id}. Session {old.session_id} is unchanged."
            )
            self.recorded, plays_on = self.tree, is_other
        if plays_on:
            self.note_version()
        self.storage.write(self.tree, records)
        self.guard()
