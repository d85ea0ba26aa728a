"""A game's history: its design diary, version by version."""

from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from msgspec import Struct
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.widgets import OptionList, Static

from takeback.analytics.db import played
from takeback.analytics.documents.document import Document, Paragraph
from takeback.analytics.experiments.requests import Compare
from takeback.analytics.reports import bot_figures, diary
from takeback.analytics.reports.playtests import playtests_of
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Field
from takeback.core.loading import library
from takeback.core.text.grammar import plural
from takeback.core.versions import history, lookup
from takeback.core.versions.keeping import keep
from takeback.core.versions.records import Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.drawing.colours import plain
from takeback.tui.drawing.documents import Drawn
from takeback.tui.screens.lab import LabScreen
from takeback.tui.widgets.base import Page, colours_of, in_background, refusals_shown
from takeback.tui.widgets.dialogs import FormDialog, MessageDialog, PickDialog

COMPARED_GAMES = 400


class Diary(Struct):
    today: Game | None
    title: str
    round_name: str
    versions: list[history.Version]
    chapters: list[diary.Chapter]
    warnings: list[str]


def games_played(folder: Folder) -> list[str]:
    """The latest played first."""
    sessions = (files.header.game for files in folder.sessions() if files.header)
    return list(dict.fromkeys([*sessions, *(s.game for s in reversed(Versions(folder).snapshots))]))


def read_diary(folder: Folder, identity: str) -> Diary:
    today = None
    with suppress(Refused):
        if identity in library.catalogue():
            today = library.load(identity)
        elif path := lookup.path_today(folder, identity):
            today = lookup.load_given(str(path))
    whose = played.Whose.of(today) if today else played.Whose(identity, identity)
    sessions, warnings = played.played(folder, whose)
    playtests = playtests_of(folder, sessions, today)
    versions = history.history(Versions(folder), identity, today)
    chapters, figures = (
        diary.chapters_of(versions, playtests),
        bot_figures.stored(folder, whose, versions),
    )
    for chapter in chapters:
        chapter.bots = figures.get(chapter.version.id) if chapter.version else None
    game = today or (playtests[-1].game if playtests else None)
    title, round_name = (game.title, game.round_name) if game else (identity, "Round")
    return Diary(today, title, round_name, versions, chapters, warnings)


class HistoryScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open", "Open a playtest"),
        Binding("n", "name", "Name", tooltip="Give this version a name"),
        Binding("d", "diff", "Diff", tooltip="The lines that changed from the version before"),
        Binding("c", "compare", "Compare", tooltip="Have bots play it and the version before"),
        Binding("pagedown,space", "scroll(1)", show=False, priority=True),
        Binding("pageup", "scroll(-1)", show=False, priority=True),
    ]

    def __init__(self, identity: str) -> None:
        super().__init__()
        self.identity, self.heading = identity, f"History of {identity}"
        self.diary: Diary | None = None

    def body(self) -> ComposeResult:
        with Container(id="runs"):
            yield OptionList(id="past")
            with VerticalScroll(classes="page"):
                yield Static("\nLoading…", id="result")

    def on_screen_resume(self) -> None:
        folder = self.folder_reporting_to(self.query_one("#result", Static))
        in_background(self, partial(read_diary, folder, self.identity), self._list)

    def _list(self, found: Diary) -> None:
        self.diary, listed = found, self.query_one(OptionList)
        rows = [
            f"{each.since.astimezone():%d %b}  {each.title}, {plural(len(each.playtests), 'playtest')}"
            for each in reversed(found.chapters)
        ]
        highlighted = min(listed.highlighted or 0, len(rows))
        listed.set_options(map(plain, ["All versions", *rows])).highlighted = highlighted
        self.on_option_list_option_highlighted()

    @property
    def chapter(self) -> diary.Chapter | None:
        index = self.query_one(OptionList).highlighted
        return self.diary.chapters[-index] if self.diary and index else None

    def on_option_list_option_highlighted(self) -> None:
        found, chapter = self.diary, self.chapter
        if found is None:
            return
        if chapter:
            document = Document(chapter.title, [*diary.chapter_blocks(chapter, found.round_name)])
        else:
            warned = (Paragraph(warning, "warn") for warning in found.warnings)
            document = Document(
                found.title, [*warned, *diary.overview(found.chapters, found.round_name)]
            )
        self.query_one("#result", Static).update(Drawn(document))
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_scroll(self, pages: int) -> None:
        result = self.query_one(VerticalScroll)
        result.scroll_relative(y=pages * (result.size.height - 2), animate=False)

    def action_open(self) -> None:
        chapters = [self.chapter] if self.chapter else self.diary.chapters if self.diary else []
        playtests = [
            (
                plain(
                    f"{chapter.label}  {each.tree.header.started_at.astimezone():%d %b %H:%M}  {each.players}"
                ),
                partial(self.open_at_table, each.tree.header.session_id),
            )
            for chapter in reversed(chapters)
            for each in reversed(chapter.playtests)
        ]
        if playtests:
            self.app.push_screen(PickDialog("Open a playtest", playtests[:200]))
        else:
            self.notify("It has had no playtest.")

    def _version(self) -> tuple[Diary, history.Version]:
        if not (self.diary and self.chapter and self.chapter.version):
            raise Refused("Choose a version of a game of your own first.")
        return self.diary, self.chapter.version

    def action_name(self) -> None:
        with refusals_shown(self):
            found, version = self._version()

            def name(given: dict[str, Any]) -> None:
                if found.today and version.is_present:
                    keep(self.folder, found.today)
                history.give_name(Versions(self.folder), self.identity, version.id, given["name"])

            field = Field("name", "Name", version.name)
            self.app.push_screen(FormDialog(f"Name version {version.number}", [field], name))

    def action_diff(self) -> None:
        with refusals_shown(self):
            found, version = self._version()
            lines = history.diff_of(Versions(self.folder), found.versions, version, found.today)
            tones, colours = {"+": "good", "-": "bad", "@": "dim"}, colours_of(self)
            drawn = (
                plain(line, colours.tone(tones.get(line[:1], ""))) for line in lines.split("\n")
            )
            self.app.push_screen(
                MessageDialog(f"What changed in {version.title}", Text("\n").join(drawn))
            )

    def action_compare(self) -> None:
        with refusals_shown(self):
            found, version = self._version()
            if version.number == 1:
                raise Refused("This is the first version, so there is none to compare it with.")
            is_here = found.today and version.is_present
            target = (
                found.today.reference
                if found.today and is_here
                else f"{self.identity}@{version.id}"
            )
            before = f"@{found.versions[version.number - 2].id}"
            self.app.push_screen(
                LabScreen(Compare(target=target, games=COMPARED_GAMES, a=before, blame=True))
            )
