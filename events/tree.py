"""A session's records as a tree of lines, with all that its marks say."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from msgspec.structs import replace

from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import HOUSE_RULE, ROOT, VERSION_ID, Entry, Header, Mark, Record, Seat

Signed = TypeVar("Signed", marks.Note, marks.Survey)


class LineOfPlay:
    """A run of events from where it branches off. A node's first child continues its line."""

    __slots__ = ("first", "name", "number", "parent", "tip")

    def __init__(self, number: int, parent: "LineOfPlay | None", first: "Node") -> None:
        self.number = number
        self.parent = parent
        self.first = self.tip = first
        self.name = ""

    @property
    def title(self) -> str:
        return self.name or f"Line {self.number}"


class Node:
    """The moment just after an event. The root, which has no event, is the start."""

    __slots__ = ("children", "entry", "house_ruled", "id", "line", "order", "parent", "step")
    line: LineOfPlay

    def __init__(self, entry: Entry | None, parent: "Node | None", order: int) -> None:
        self.entry = entry
        self.parent = parent
        self.order = order
        self.id = entry.id if entry else ROOT
        self.step: int = parent.step + 1 if parent else 0
        self.children: list[Node] = []
        self.house_ruled: bool = (
            parent is not None
            and entry is not None
            and (parent.house_ruled or entry.kind == HOUSE_RULE)
        )

    @property
    def ended(self) -> bool:
        return self.entry is not None and self.entry.outcome is not None

    def path(self) -> list["Node"]:
        """The nodes from the root to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def below(self) -> Iterator["Node"]:
        """This node and all that follow from it."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += node.children


def common_ancestor(a: Node, b: Node) -> Node:
    """The last moment that the ways to `a` and to `b` share."""
    while a.line is not b.line:
        if a.line.first.step < b.line.first.step:
            a, b = b, a
        a = a.line.first.parent or a
    return a if a.step < b.step else b


def _without_names(header: Header) -> Header:
    """Somebody may correct a name in a journal by hand, or know its game by another name. It is
    still the same session."""
    seats = tuple(Seat("", seat.controller) for seat in header.seats)
    return replace(header, seats=seats, game="" if header.snapshot else header.game)


class Tree:
    def __init__(self, header: Header, records: Iterable[Record] = ()) -> None:
        self.header = header
        self.records: list[Record] = []
        self.root = Node(None, None, 0)
        self.root.line = LineOfPlay(1, None, self.root)
        self.nodes = {ROOT: self.root}
        self.in_order = [self.root]
        """The nodes by their `order`, which is that in which they were added."""
        self.lines = [self.root.line]
        self.cursor = self.root
        self.seats = header.seats
        self.title = ""
        self._reload: marks.Reload | None = None
        self.table_dice = False
        self.notes: dict[str, tuple[Mark, marks.Note]] = {}
        self.surveys: dict[int | str, marks.Survey] = {}
        """By seat; or by name, for those that were answered at a shared screen."""
        self.assists: list[tuple[Mark, marks.Assist]] = []
        """Each time that somebody took a hint, revealed the secrets, took a move back or changed the version."""
        self._mark_ids: set[str] = set()
        self._promoted = self.root
        self._first_end: Node | None = None
        self._newest = self.root
        """These two look only at and below the promoted node."""
        for record in records:
            self.add(record)

    def __contains__(self, record: Record) -> bool:
        return record.id in (self.nodes if isinstance(record, Entry) else self._mark_ids)

    @property
    def main(self) -> Node:
        """The end of the main line: the first played to an end, until then the latest played."""
        return self._first_end or self._newest

    @property
    def changed_version(self) -> bool:
        """Whether some of it was played under an earlier version than its `snapshot`."""
        return self._reload is not None

    @property
    def snapshot(self) -> str:
        return (self._reload or self.header).snapshot

    @property
    def digest(self) -> str:
        return (self._reload or self.header).digest

    @property
    def version_id(self) -> str:
        return self.snapshot[:VERSION_ID]

    @property
    def played_at(self) -> datetime:
        times = (r.at for r in reversed(self.records) if isinstance(r, Entry) and r.at)
        return next(times, self.header.started_at)

    def add(self, record: Record) -> None:
        """Append a record, or refuse it and change nothing."""
        if record.id in self.nodes or record.id in self._mark_ids:
            raise Refused(f"the id {record.id} is repeated")
        if isinstance(record, Entry):
            self._add_event(record)
        else:
            self._add_mark(record)
        self.records.append(record)

    def dismantle(self) -> None:
        """Let go of its nodes, which point at each other. Collecting them later costs far more."""
        for node in self.in_order:
            node.children.clear()
            del node.line

    def missing(self, other: "Tree") -> list[Record]:
        """What another copy of this session has that this one lacks."""
        if _without_names(other.header) != _without_names(self.header):
            raise Refused("it has the id of a session here, but another game, seed or rules")
        for node in other.nodes.values():
            theirs, ours = node.entry, self.nodes.get(node.id, node).entry
            if theirs and ours and theirs.content != ours.content:
                raise Refused(f"its event {node.id} is not the event of that id here")
        return [record for record in other.records if record not in self]

    def _add_event(self, entry: Entry) -> None:
        parent, seat = self.nodes.get(entry.parent), entry.seat
        if parent is None:
            if entry.parent == entry.id:
                raise Refused(f"event {entry.id} is its own parent, which makes a cycle")
            raise Refused(f"the parent {entry.parent} is missing, or comes later as in a cycle")
        if parent.entry is not None and parent.entry.outcome is not None:
            raise Refused("an event follows the end of the game")
        if (
            entry.figures
            or entry.outcome is not None
            or not (seat is None or 0 < seat <= len(self.seats))
        ):
            self._check_seats(entry)
        node = self.nodes[entry.id] = self.cursor = Node(entry, parent, len(self.nodes))
        line = parent.line
        if parent.children:
            self.lines.append(line := LineOfPlay(len(self.lines) + 1, line, node))
        node.line, line.tip = line, node
        parent.children.append(node)
        self.in_order.append(node)
        if parent is self._newest or common_ancestor(node, self._promoted) is self._promoted:
            self._newest = node
            if entry.outcome is not None and self._first_end is None:
                self._first_end = node

    def _check_seats(self, entry: Entry) -> None:
        players, outcome = len(self.seats), entry.outcome
        seats = [entry.seat, *(seat for _, seat, _ in entry.figures)]
        if outcome:
            seats += [*outcome.winners, *(seat for _, seat, _ in outcome.measures)]
            if len(outcome.scores) not in (0, players):
                raise Refused(f"there are {len(outcome.scores)} scores for {players} seats")
        for seat in seats:
            if seat is not None and not 1 <= seat <= players:
                raise Refused(f"there is no seat {seat}")

    def _add_mark(self, mark: Mark) -> None:
        node = self.nodes.get(mark.event)
        if node is None:
            raise Refused(f"the event {mark.event} is missing")
        match annotation := marks.read(mark):
            case marks.Rewind() | marks.Cursor():
                self.cursor = node
            case marks.Promote():
                below = sorted(node.below(), key=lambda each: each.order)
                self._promoted, self._newest = node, below[-1]
                self._first_end = next((each for each in below if each.ended), None)
            case marks.Name():
                node.line.name = annotation.text
            case marks.Title():
                self.title = annotation.text
            case marks.Seats():
                if len(annotation.seats) != len(self.seats):
                    raise Refused("the number of seats cannot change")
                self.seats = annotation.seats
                self.notes = {key: (m, self._signed(note)) for key, (m, note) in self.notes.items()}
                self.surveys = {key: self._signed(each) for key, each in self.surveys.items()}
            case marks.Reload():
                self._reload = annotation
                self.assists.append((mark, annotation))
            case marks.Dice():
                self.table_dice = annotation.table
            case marks.Note():
                self.notes[annotation.note] = mark, annotation
            case marks.Withdraw():
                self.notes.pop(annotation.note, None)
            case marks.Hint() | marks.TakeBack() | marks.Reveal(on=True):
                self.assists.append((mark, annotation))
            case marks.Survey():
                self.surveys.pop(annotation.author, None)
                self.surveys[annotation.seat or annotation.author] = annotation
        self._mark_ids.add(mark.id)

    def _signed(self, said: Signed) -> Signed:
        is_seated = 0 < said.seat <= len(self.seats) and not self.seats[said.seat - 1].bot
        return replace(said, author=self.seats[said.seat - 1].name) if is_seated else said
