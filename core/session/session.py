"""The table: one game being played, rewound and branched, with every record on disk first."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from takeback.core.bots.names import make_bot
from takeback.core.contract import codec
from takeback.core.contract.game import Game, GameError
from takeback.core.contract.options import Rules, setting, values_of
from takeback.core.contract.prompts import TABLE, Chance, Choose, Event, Happen, Over
from takeback.core.engine import luck
from takeback.core.engine.playout import MAX_EVENTS, check_bot_move
from takeback.core.engine.position import Position, seat_of
from takeback.core.session.cursor import Viewing
from takeback.core.session.replaying import Moment, Replay, Step, make_entry
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.journal import Journal
from takeback.events.records import FORMAT, HUMAN, ROOT, Entry, Header, Record, Seat, new_id, now
from takeback.events.tree import Node, Tree, common_ancestor


def new_header(game: Game, rules: Rules, seats: Sequence[Seat], seed: int) -> Header:
    path = str(game.path) if game.path else None
    values = values_of(rules)
    return Header(
        FORMAT,
        new_id(),
        game.id,
        game.version,
        seed,
        values,
        tuple(seats),
        now(),
        path,
        game.digest,
    )


class Session(Viewing):
    """With a journal, it appends to it. Without, it is `read_only`, or else it is borrowed:
    the first thing written to it starts a new session, and the one it came from stays whole."""

    def __init__(self, folder: Folder, fold: Replay, journal: Journal | None) -> None:
        super().__init__(fold)
        self.folder = folder
        self.journal = journal
        self.read_only = ""
        """Why nothing may be written, if that is so."""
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
        tree = Tree(new_header(game, rules, seats, seed))
        journal = Journal(folder.journal(tree.header.session_id))
        session = cls(folder, Replay(tree, {ROOT: Moment(None, start)}, []), journal)
        try:
            session._write([marks.mark(ROOT, marks.Dice(True))] if table_dice else [])
        except Refused:
            journal.close()
            raise
        return session

    def close(self) -> None:
        if self.journal:
            self.journal.close()

    def peek(self, node: Node) -> None:
        """Go there without a record: it is not a player who is looking."""
        super().go(node)

    def go(self, node: Node) -> None:
        """The cursor's place is recorded too, so that the session reopens there."""
        if node is not self.cursor and self.journal:
            back = common_ancestor(node, self.cursor) is node
            # A full disk refuses moves, but need not stop anybody from looking.
            with suppress(Refused):
                self._write([marks.mark(node.id, marks.Rewind() if back else marks.Cursor())])
        super().go(node)

    # Playing

    def play(
        self,
        move: Event,
        seat: int | None = None,
        think_ms: int | None = None,
        clock_ms: int = 0,
        bot: str | None = None,
    ) -> None:
        """Make a move at the cursor, and all that follows by itself. `seat` is for out of turn."""
        prompt = self.position.prompt
        asked = prompt.seat if isinstance(prompt, Choose) else TABLE
        by = f"bot:{bot}" if bot else HUMAN
        steps = [Step(move, "player", asked if seat is None else seat, by, think_ms)]
        if isinstance(prompt, Choose) and prompt.clock:
            self._judge(self.position, steps[0])
            made = self._made_after_time(move)
            spent = min(prompt.clock.bot_ms if bot else clock_ms, prompt.clock.left_ms)
            if made:
                steps[:0] = made
            elif spent:
                time = Step(prompt.clock.elapse(spent), "rule", asked)
                steps = [time] if spent == prompt.clock.left_ms else [time, *steps]
        self.extend(steps)

    def _made_after_time(self, move: Event) -> list[Step]:
        """The time that passed on a line where this very move came next, if there is one."""
        ways: list[tuple[Node, list[Step]]] = [(self.cursor, [])]
        for node, steps in ways:
            for child in node.children:
                event, entry = self.moments[child.id].event, child.entry
                if event == move:
                    return steps
                if event and entry and self.is_clock_event(child):
                    ways.append((child, [*steps, Step(event, "rule", entry.seat or TABLE)]))
        return []

    def spend(self, ms: int) -> None:
        """Take time off the running clock, without a move."""
        prompt = self.position.prompt
        if isinstance(prompt, Choose) and prompt.clock and ms > 0:
            elapsed = prompt.clock.elapse(min(ms, prompt.clock.left_ms))
            self.extend([Step(elapsed, "rule", prompt.seat)])

    def roll(self, event: Event | None = None) -> None:
        """Answer the roll that is asked for: as it fell on the table, or let the app roll it."""
        prompt = self.position.prompt
        if not isinstance(prompt, Chance):
            raise Refused("No roll is asked for here.")
        with self.game.errors_located():
            fell = event or luck.outcome(
                prompt, self.position.seed, self.rolls_used()[prompt.stream]
            )
        seat = seat_of(prompt, fell, self.position.players)
        self.extend([Step(fell, "chance", seat, typed=event is not None)])

    def fresh_luck(self) -> None:
        self.extend([Step(codec.FreshLuck(luck.new_seed()), "rule")])

    def house_rule(self, option: str, value: object) -> None:
        found = setting(self.game.rules, option)
        self.extend([Step(codec.HouseRule(found.name, found.read(value)), "rule")])

    def advance(self) -> None:
        """Let luck and the rules run on from the cursor, up to the next decision."""
        self.extend(())

    def bot_move(self, stopped: Callable[[], bool] = lambda: False) -> Callable[[], Event]:
        """The thinking of the bot whose decision it is, to be done on any thread."""
        position, game = self.position, self.game
        choice = position.prompt
        assert isinstance(choice, Choose)
        name = self.bot_of(choice.seat) or game.default_bot
        seat = self.decider(choice.seat)

        def think() -> Event:
            bot = make_bot(game, position.players, name, stopped)
            rng = Random(luck.derive(position.seed, "bot", position.moves))
            with game.errors_located():
                move = bot(position.rules, position.view(seat), choice, rng)
            check_bot_move(position, move)
            return move

        return think

    def extend(self, steps: Iterable[Step], run_on: bool = True) -> None:
        """Follow or grow the tree by these events and their consequences, in one write.

        If the game's code fails on the way, what came before the failure is kept.
        """
        self._check_writable()
        given, rolls_used, used = iter(steps), self.rolls_used(), Counter[str]()
        entries: list[Entry] = []
        moments: list[Moment] = []
        at, count, position = self.cursor.id, self.cursor.step, self.position
        failure = None
        try:
            while True:
                step = next(given, None)
                if step:
                    self._judge(position, step)
                elif not (run_on and (step := self._automatic(at, position, rolls_used, used))):
                    break
                elif len(entries) >= MAX_EVENTS // 10:
                    raise GameError(f"{self.game.source}: the game runs on and never asks a seat.")
                if step.origin == "chance" and isinstance(position.prompt, Chance):
                    used[position.prompt.stream] += 1
                count += 1
                entry, position = make_entry(at, count, position, step)
                at = self._place(entry)
                if at not in self.tree.nodes:
                    entries.append(replace(entry, id=at, at=now()))
                    moments.append(Moment(step.event, position))
        except GameError as error:
            failure = error
        if entries:
            self._write(entries)
            self.moments.update((e.id, moment) for e, moment in zip(entries, moments, strict=True))
            self.cursor = self.tree.cursor
        self.go(self.tree.nodes[at])
        if failure:
            raise failure

    def _place(self, entry: Entry) -> int:
        """The id of this event in the tree: that of its twin there, else one that is free."""
        parent = self.tree.nodes.get(entry.parent)
        for child in parent.children if parent else ():
            if child.entry and child.entry.content == entry.content:
                return child.id
        return next(at for at in itertools.count(entry.id) if at not in self.tree.nodes)

    def _judge(self, position: Position, step: Step) -> None:
        reason = position.objection(step.event, step.origin, step.seat)
        if reason:
            raise Refused(f"Not allowed: {reason.rstrip('.')}.")

    def _automatic(
        self, at: int, position: Position, rolls_used: Counter[str], used: Counter[str]
    ) -> Step | None:
        prompt = position.prompt
        if isinstance(prompt, Choose | Over) or self._is_typed(position):
            return None
        if isinstance(prompt, Happen):
            return Step(prompt.event, "rule", seat_of(prompt, prompt.event, position.players))
        # A replay never rolls: a roll that is on record here stands, the viewed line's first.
        node = self.tree.nodes.get(at)
        viewed = self.line[node.step + 1 : node.step + 2] if node else []
        for child in sorted(node.children, key=lambda c: c not in viewed) if node else ():
            event = self.moments[child.id].event
            if event and child.entry and child.entry.origin == "chance":
                return Step(event, "chance", child.entry.seat or TABLE)
        with self.game.errors_located():
            place = rolls_used[prompt.stream] + used[prompt.stream]
            event = luck.outcome(prompt, position.seed, place)
        return Step(event, "chance", seat_of(prompt, event, position.players))

    # Writing

    def annotate(self, annotation: marks.Annotation, node: Node | None = None) -> None:
        """Record something about `node`, or about the cursor's moment."""
        self._check_writable()
        self._write([marks.mark((node or self.cursor).id, annotation)])

    def _check_writable(self) -> None:
        if self.read_only:
            raise Refused(self.read_only)

    def _write(self, records: Sequence[Record]) -> None:
        if self.journal is None:
            self._fork()
        assert self.journal is not None
        self.journal.append(self.tree, records)
        for record in records:
            self.tree.add(record)

    def _fork(self) -> None:
        old, start = self.tree.header, self.moments[ROOT].position
        header = replace(
            new_header(self.game, start.rules, old.seats, old.seed), origin=old.session_id
        )
        journal = Journal(self.folder.journal(header.session_id))
        here = marks.mark(self.cursor.id, marks.Cursor())
        try:
            journal.append(Tree(header, self.tree.records), [here])
        except Refused:
            journal.close()
            raise
        self.tree.header, self.journal = header, journal
        self.tree.add(here)
        self.notices.append(f"This is now session {self.id}. Session {old.session_id} stays whole.")
