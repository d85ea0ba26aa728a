"""`print`: from a game or a sheet to its files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from takeback.analytics.db.exporting import check_output, write_output
from takeback.analytics.printing.artwork import Artwork
from takeback.analytics.printing.components import Box, Printed, box_of
from takeback.analytics.printing.extras import extras
from takeback.analytics.printing.press import Press, Style
from takeback.analytics.printing.reprinting import reprint
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, changed, differences, sheets_of, values_of
from takeback.core.free.remembering import last_set_up
from takeback.core.table.rulebook import rulebook
from takeback.core.text.grammar import join_with_and, plural, some
from takeback.core.text.spelling import match
from takeback.core.versions import history, lookup
from takeback.core.versions.carrying import that_fit
from takeback.core.versions.keeping import keep
from takeback.core.versions.records import Snapshot, Versions
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder
from takeback.events.textfile import typed_path

MOST_CARDS = 10_000
PNG_DOTS = 300


class Order(Struct, frozen=True):
    style: Style = Style()
    players: int | None = None
    deck: str = ""
    since: str = ""
    pdf: Path | None = None
    png: Path | None = None
    tts: Path | None = None


class Delivery(Struct):
    cards: int
    """Copies."""
    pages: int
    files: list[str]
    version: str
    take_out: dict[str, int]
    overflowing: list[str]
    missing_art: dict[str, str]
    missing_characters: dict[str, list[str]]

    def summary(self) -> str:
        made = " on ".join(
            plural(n, what) for n, what in ((self.cards, "card"), (self.pages, "page")) if n
        )
        where = join_with_and(
            dict.fromkeys(f if f.endswith(".pdf") else str(Path(f).parent) for f in self.files)
        )
        said = [
            f"Version {self.version}: {made}, in {where}."
            if self.files
            else "No card is new or changed."
        ]
        said += ["Print it at actual size, not fitted to the page."] * bool(self.pages)
        gone = [f"  {copies} × {name}" for name, copies in self.take_out.items()]
        return "\n".join([" ".join(said), *["Take out:"] * bool(gone), *gone])

    def warnings(self) -> Iterator[str]:
        for name in self.overflowing:
            yield f"'{name}' has more than fits, so some is cut off. Shorten it, or use a larger --size."
        for name, picture in self.missing_art.items():
            yield f"'{name}' has a placeholder: '{shorten(picture, 80)}' is damaged, or not in the game's folder."
        for character, names in self.missing_characters.items():
            on = f", on {some(names)}" * bool(names)
            yield f"No font here has {character} (U+{ord(character):04X}){on}. Install one that has it."


def print_game(folder: Folder, game: Game, rules: Rules, order: Order) -> Delivery:
    if order.pdf and order.pdf.suffix.lower() != ".pdf":
        raise Refused(f"{order.pdf} must end in .pdf.")
    players, art = _players(folder, game, rules, order.players), Artwork(folder, game)
    box, take_out = _box(game, rules, players, order.deck), dict[str, int]()
    if order.since:
        box, take_out = _changed_since(folder, game, rules, players, order, box, art)
    cards = [card for card in box.cards if card.copies > 0]
    if (total := sum(card.copies for card in cards)) > MOST_CARDS:
        raise Refused(
            f"That would be {total:,} cards. Up to {MOST_CARDS:,} can be printed at once."
        )
    if not (cards or order.since) and (order.png or order.tts or not game.has_rules):
        raise Refused(f"{game.title} has no cards to print.")
    keep(folder, game)
    version = _version(folder, game, rules)
    done = Delivery(total, 0, [], version, take_out, [], {}, {})
    if order.since and not cards:
        return done
    has_rules_page = (game.has_rules or game.rules_text) and not (order.since or order.deck)
    stem, pdf = _file_name(game.id), _pdf_path(game, version, order)
    if pdf:
        check_output(folder, pdf, ".pdf")

    def write(path: Path, content: bytes) -> None:
        write_output(folder, path, content)
        done.files.append(str(path))

    with TemporaryDirectory(prefix="takeback-") as root:
        press = Press(Path(root), cards, art, order.style, game.title, version)
        if pdf:
            page = rulebook(game, rules).rules if has_rules_page else ""
            content, done.pages = press.pdf(extras(box, page, order.style.paper))
            write(pdf, content)
        for path, content in _images(press, typed_path(order.png), cards) if order.png else ():
            write(path, content)
        if order.tts:
            from takeback.analytics.printing.tabletop_simulator import saved_object

            for path, content in saved_object(press, typed_path(order.tts), f"{stem}-cards"):
                write(path, content)
        done.overflowing, done.missing_art = list(press.overflowing), press.missing_art
        done.missing_characters = press.without_font()
    return done


def _changed_since(
    folder: Folder, game: Game, rules: Rules, players: int, order: Order, box: Box, art: Artwork
) -> tuple[Box, dict[str, int]]:
    """The cards to print, and the copies to take out. Both versions get the options that were set."""
    old = _first_snapshot(folder, game, order.since)
    by_hand = differences(values_of(game.preset()), values_of(rules))
    had = box_of(old, changed(old.preset(), that_fit(old.preset(), by_hand)), players).cards
    decks = {card.deck for card in box.cards}
    had = [card for card in had if card.deck in decks or not order.deck]
    cards, take_out = reprint(had, Artwork(folder, old), box.cards, art)
    return Box(cards), take_out


def _pdf_path(game: Game, version: str, order: Order) -> Path | None:
    if order.pdf or order.png or order.tts:
        return order.pdf
    parts = (
        _file_name(game.id),
        version.split()[0],
        order.deck,
        order.since and f"since {order.since}",
    )
    return Path(_file_name(" ".join(parts)) + ".pdf")


def _players(folder: Folder, game: Game, rules: Rules, asked: int | None) -> int:
    """A game is printed for its largest table."""
    if asked is not None or game.has_rules:
        return game.player_count(max(game.players) if asked is None else asked)
    _, seats = last_set_up(folder, game)
    if not seats and any(getattr(sheet, "varies", False) for sheet in sheets_of(rules).values()):
        raise Refused("The copies depend on the number of players. Say how many, with --players.")
    return len(seats) or game.default_players


def _box(game: Game, rules: Rules, players: int, deck: str) -> Box:
    box = box_of(game, rules, players)
    if not deck:
        return box
    known = dict.fromkeys(name for card in box.cards for name in (card.deck, card.tab) if name)
    title = match(deck, known, "tab or deck")
    return Box([card for card in box.cards if title in (card.deck, card.tab)])


def _first_snapshot(folder: Folder, game: Game, version: str) -> Game:
    """Art can change within a version. Whatever has changed since its start may need printing."""
    old = lookup.load_given(f"{game.identity if game.is_stored else game.reference}@{version}")
    first = Versions(folder).records(Snapshot, old.version_id)[:1] if old.is_stored else []
    return lookup.load_version(folder, old.identity, first[0].id) if first else old


def _version(folder: Folder, game: Game, rules: Rules) -> str:
    known = history.history(Versions(folder), game.identity, None) if game.path else []
    own = (f"v{each.number} ({each.id[:6]})" for each in known if each.id == game.version_id)
    is_varied = game.has_rules and values_of(rules) != values_of(game.preset())
    return next(own, game.version_id) + ", with other options" * is_varied


def _images(press: Press, folder: Path, cards: Sequence[Printed]) -> Iterator[tuple[Path, bytes]]:
    """A number comes first, so that no image is ever taken for the art of the card of its name."""
    for number, image in enumerate(press.images(range(len(cards)), PNG_DOTS)):
        yield folder / f"{number + 1:03}-{_file_name(cards[number].name)}.png", image
    backs = list({press.back_of(n): n for n in range(len(cards) * press.style.backs)}.values())
    for place, image in enumerate(press.images(backs, PNG_DOTS, backs=True)):
        yield folder / f"back-{place + 1}-{_file_name(cards[backs[place]].deck)}.png", image


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:50] or "card"
