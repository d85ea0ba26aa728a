"""`print`. The PDFs are read back and drawn by PDFium."""

import json
import re
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from running import takeback
from sitting import FIVE
from spreadsheets import write_xlsx

MM = 72 / 25.4
CARDS = (
    "Name,Qty,Cost,Type,Attack,Text\nThug,4,3,Crook,2,**Bold** {coin}\nFence,7,2,Trader,1,Sell.\n"
)


def printed(text=CARDS, *flags, code=0):
    Path("heist.csv").write_text(text, "utf-8")
    return takeback("print", "heist.csv", "-o", "out.pdf", "--json", *flags, code=code)


def pages(name="out.pdf"):
    return pypdfium2.PdfDocument(Path(name).read_bytes())


def text_of(page):
    return " ".join(page.get_textpage().get_text_range().replace("\u200b", "").split())


def all_text(name="out.pdf"):
    return " ".join(map(text_of, pages(name)))


def picture_of(page):
    """Two dots to a millimetre."""
    return page.render(scale=2 / MM).to_pil().convert("RGB")


def centres(page, word):
    """In millimetres, from the bottom left."""
    text = page.get_textpage()
    search = text.search(word, match_case=True)
    while found := search.get_next():
        left, bottom, right, top = text.get_charbox(found[0])
        yield (left + right) / 2 / MM, (bottom + top) / 2 / MM


def is_near(pixel, colour):
    return all(abs(a - b) < 12 for a, b in zip(pixel, colour, strict=True))


@pytest.mark.parametrize(
    ("flags", "to_a_page", "paper"),
    [
        ([], 9, (210, 297)),
        (["--paper", "Letter"], 9, (216, 279)),
        (["--size", "bridge"], 10, (210, 297)),  # On their sides: 2 × 88.9 by 5 × 57.2.
        (["--size", "mini"], 18, (210, 297)),
        (["--size", "square"], 12, (210, 297)),
        (["--size", "tarot"], 4, (210, 297)),
        (["--size", "9,5 x 14 cm"], 4, (210, 297)),
        (["--size", "2.5x3.5in", "--bleed"], 8, (210, 297)),
    ],
)
def test_every_copy_is_printed_with_its_version_on_as_few_pages_as_fit(flags, to_a_page, paper):
    done = printed(CARDS.replace(",7,", ",33,"), *flags).json
    assert (done["cards"], done["pages"], done["files"]) == (37, -(-37 // to_a_page), ["out.pdf"])
    assert len(pages()) == done["pages"]
    assert tuple(round(side / MM) for side in pages()[0].get_size()) == paper
    assert [all_text().count(word) for word in ("Thug", "Fence", "v1 (")] == [4, 33, 37]


def test_cards_have_their_true_size_and_cut_marks_at_their_edges():
    printed()
    picture = picture_of(pages()[0])
    marks = [x / 2 for x in range(picture.width) if picture.getpixel((x, 22)) != (255, 255, 255)]
    assert all(min(abs(mark - (9.75 + 63.5 * n)) for mark in marks) < 0.6 for n in range(4))
    rows = sorted(
        {round(y, 1) for word in ("Crook", "Trader") for _, y in centres(pages()[0], word)}
    )
    assert rows[-1] - rows[0] == pytest.approx(2 * 88.9, abs=0.3)


@pytest.mark.parametrize("flags", [[], ["--bleed"], ["--size", "mini", "--paper", "letter"]])
def test_a_back_lies_behind_its_own_front(flags):
    Image.new("RGB", (60, 80), (255, 0, 255)).save("pink.png")
    printed("Name,Qty,Colour,Back\nOdd,1,#00ff00,pink.png\nPlain,4,#000000,\n", "--backs", *flags)
    front, back = map(picture_of, pages())

    def box(picture, colour):
        places = [(x, y) for x in range(picture.width) for y in range(picture.height)]
        xs, ys = zip(*(p for p in places if is_near(picture.getpixel(p), colour)), strict=True)
        return min(xs), max(xs), min(ys), max(ys)

    mirrored = back.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    assert box(mirrored, (255, 0, 255)) == pytest.approx(box(front, (0, 255, 0)), abs=2)


def test_low_ink_uses_far_less():
    def ink(*flags):
        printed(CARDS, *flags)
        return sum(255 - shade for shade in picture_of(pages()[0]).convert("L").tobytes())

    assert ink("--low-ink") < ink() / 4


@pytest.mark.parametrize(
    "cell",
    [
        '#panic("x")',
        "$x^2$ *a* _b_ `c`",
        "<b> @ref // note /* c */",
        "= Head \\ ] ) }",
        "Ἀρχή Тише Élodie",
    ],
)
def test_a_cell_is_printed_as_it_is_typed(cell):
    quoted = '"' + cell.replace('"', '""') + '"'
    done = printed(f"Name,Type,Text,Flavour,Cost\n{quoted},{quoted},{quoted},{quoted},1\n").json
    assert all_text().replace(" ", "").count(cell.replace(" ", "")) == 4
    assert (done["overflowing"], done["missing_characters"]) == ([], {})


def test_text_shrinks_to_fit_and_a_card_that_still_overflows_is_named():
    wordy, endless = ("Draw a card. " * n + "Last." for n in (40, 400))
    done = printed(
        f"Name,Text\nWordy,{wordy}\nEndless,{endless}\nSolid,{'m' * 200}\n{'Name ' * 15},\n"
    )
    assert done.json["overflowing"] == ["Endless"]
    assert "'Endless' has more than fits" in done.err
    assert min(y for _, y in list(centres(pages()[0], "Last"))[:1]) > 297 - 15.15 - 88.9


def test_a_character_without_a_font_is_named():
    done = printed("Name,Text\nOdd,a \U000f1234 b\nPlain,♥ ★\n")
    assert done.json["missing_characters"] == {"\U000f1234": ["Odd"]}
    assert "U+F1234" in done.err


def test_art_comes_only_from_the_sheets_folder_and_what_is_missing_is_named(tmp_path):
    (own := tmp_path / "game" / "art").mkdir(parents=True)
    Image.new("RGB", (90, 60), (255, 0, 255)).save(tmp_path / "private.png")
    Image.new("RGBA", (90, 60), (0, 255, 0, 255)).save(own / "Good.PNG")
    (own / "drawn.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 6"><rect width="9" height="6" fill="#ff0"/>'
        f'<image href="{tmp_path}/private.png" width="9" height="3"/>'
        '<image href="../../private.png" width="9" height="3"/></svg>'
    )
    (own.parent / "holiday").mkdir()
    Image.new("RGB", (90, 60), (255, 0, 255)).save(own.parent / "holiday" / "Beach.png")
    (own / "torn.png").write_bytes(b"\x89PNG not really")
    (own / "link.png").symlink_to(tmp_path / "private.png")
    bad = {
        "Up": "../private.png",
        "Whole": tmp_path / "private.png",
        "Link": "link.png",
        "Torn": "torn",
    }
    bad |= {"Web": "https://example.invalid/a.png", "Gone": "gone.png"}
    cells = "".join(f"{name},{art}\n" for name, art in bad.items())
    Path("game/c.csv").write_text(f"Name,Art\nBeach,\nGood,\nDrawn,art\\drawn.svg\n{cells}")
    done = takeback("print", "game/c.csv", "-o", "out.pdf", "--json").json
    assert done["missing_art"].keys() - {"Drawn"} == bad.keys()
    colours = {colour for _, colour in picture_of(pages()[0]).getcolors(1 << 20)}
    assert any(is_near(each, (0, 255, 0)) for each in colours)
    assert not any(is_near(each, (255, 0, 255)) for each in colours)


def test_since_prints_what_is_new_or_changed_and_lists_what_to_take_out():
    old = "Name,Qty,Cost,Type\nSame,2,1,a\nDearer,3,1,b\nMore,2,1,a\nFewer,4,1,a\nGone,2,1,a\nDrawn,1,1,a\n"
    printed(old)
    assert printed(old, "--since", "v1").json["files"] == []
    Image.new("RGB", (9, 6)).save("drawn.png")
    new = "Name,Qty,Cost,Type\nNew,2,1,c\nSame,2,1,a\nDearer,3,2,b\nMore,5,1,a\nFewer,1,1,a\nDrawn,1,1,a\n"
    done = printed(new, "--since", "v1").json
    assert done["take_out"] == {"Dearer": 3, "Fewer": 3, "Gone": 2, "Drawn": 1}
    found = Counter(re.findall("New|Same|Dearer|More|Fewer|Drawn", all_text()))
    assert (found, done["cards"]) == ({"New": 2, "Dearer": 3, "More": 3, "Drawn": 1}, 9)
    assert takeback("print", "heist.csv@v1", "-o", "old.pdf", "--json").json["cards"] == 14


def test_a_layout_file_says_which_column_goes_where():
    Path("heist.layout.toml").write_text(
        'cost = Mana\ntext = ["Blurb"]\n"leave off" = "notes, id"\n'
    )
    printed("Name,Mana,Blurb,Notes,Id\nThug,7,Hits hard,too strong,451\n")
    assert "Hits hard" in all_text()
    assert not re.search("strong|451|Mana", all_text())
    Path("heist.layout.toml").write_text("cost = Manna Price\n")
    assert "heist.layout.toml" in printed("Name,Mana\nThug,7\n", code=2).err


def test_a_template_draws_the_card_and_its_errors_name_the_line():
    template = '#import "/takeback.typ": runs\n#let card(face, width, height) = [Mine #face.name #face.cells.attack]\n'
    Path("own.typ").write_text(template)
    printed(CARDS, "--template", "own.typ")
    assert all_text().count("Mine Thug 2") == 4
    Path("own.typ").write_text(template.replace("face.name", "face.nothing"))
    assert "own.typ, line 2" in printed(CARDS, "--template", "own.typ", code=2).err


def test_one_tab_can_be_printed_and_copies_follow_the_players():
    write_xlsx(
        "q.xlsx",
        Heroes=[["Name", "Qty"], ["Knight", 2]],
        Items=[["Name", "Qty"], ["Rope", "2 per player"]],
    )
    assert "--players" in takeback("print", "q.xlsx", code=2).err
    done = takeback("print", "q.xlsx", "--tab", "items", "--players", 3, "--json").json
    assert (done["cards"], done["files"]) == (6, ["q-v1-items.pdf"])


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["--size", "huge"], "poker"), (["--size", "300x400"], "does not fit"), (["-o", "heist.csv"], ".pdf"),
     (["--since", "v9"], "v9"), (["--tab", "x"], "Heist")],
)  # fmt: skip
def test_an_order_that_cannot_be_met_says_why_and_writes_nothing(flags, said):
    assert said in printed(CARDS, *flags, code=2).err
    assert not Path("out.pdf").exists()
    assert Path("heist.csv").read_text() == CARDS


def test_a_saved_object_keeps_within_the_programs_limits_and_each_id_finds_its_face():
    cards = [f"C{n} [b],{1 + n % 2},Big,#{n * 3:02x}00{255 - n * 3:02x}" for n in range(72)]
    Path("heist.csv").write_text(
        "\n".join(["Name,Qty,Deck,Colour", *cards, "Lone,1,Small,#00ff00"])
    )
    done = takeback("print", "heist.csv", "--tts", "tts", "--json").json
    deck, lone = json.loads(Path(done["files"][-1]).read_text())["ObjectStates"]
    assert (deck["Name"], len(deck["DeckIDs"]), lone["Name"]) == ("DeckCustom", 108, "Card")
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    sheets = {
        key: Image.open(each["FaceURL"].removeprefix("file://"))
        for key, each in deck["CustomDeck"].items()
    }
    for card in deck["ContainedObjects"]:
        (key, place), n = (
            divmod(card["CardID"], 100),
            int(card["Nickname"][1:].removesuffix(" (b)")),
        )
        custom, sheet = deck["CustomDeck"][str(key)], sheets[str(key)]
        columns, rows = custom["NumWidth"], custom["NumHeight"]
        assert (2 <= columns <= 10, 2 <= rows <= 7, max(sheet.size) <= 4096) == (True, True, True)
        assert place < columns * rows - 1
        assert Path(custom["BackURL"].removeprefix("file://")).is_file()
        x, y = (
            (place % columns + 0.02) * sheet.width / columns,
            (place // columns + 0.5) * sheet.height / rows,
        )
        assert is_near(sheet.getpixel((x, y)), (n * 3, 0, 255 - n * 3))


def test_each_card_gets_one_image_at_300_dots_an_inch_whatever_it_is_called():
    Path("heist.csv").write_text("Name,Qty\n../up,3\nCON: a/b,1\n")
    done = takeback("print", "heist.csv", "--png", "images", "--json").json
    assert done["files"] == ["images/001-up.png", "images/002-CON-a-b.png"]
    assert Image.open(done["files"][0]).size == (750, 1050)


@pytest.mark.parametrize(
    "game", [*FIVE, "weather-goals", "deck-builder", "worker-placement", "hex-race"]
)
def test_a_game_is_printed_with_its_rules_and_all_that_it_is_played_with(game):
    wanted = {
        "dark-winter": ["The household", "The night's die", "Staying alive"],
        "mad": ["Nuclear Winter", "20 gold", "Striking"],
        "no-mask": ["Death Numbers", "Day 14"],
        "survivalist": ["Sniper Rifle", "City, part 4 of 4", "Immunity clocks", "Fights"],
        "weather-or-not": ["Board", "pawn 2", "thunderstorm", "Making weather"],
        "weather-goals": ["Three warm", "mountain", "Score pad"],
        "deck-builder": ["Countess", "Score pad"],
        "worker-placement": ["Tokens", "Score pad"],
        "hex-race": ["Map", "Tokens"],
    }
    done = takeback("print", game, "-o", "out.pdf", "--json")
    text = all_text()
    assert ([words for words in wanted[game] if words not in text], done.err) == ([], "")
    assert "{" not in text


def test_a_games_copies_follow_its_options_and_its_set_up():
    def cards(*arguments):
        return takeback("print", *arguments, "-o", "out.pdf", "--json").json["cards"]

    assert cards("deck-builder", "--players", 4) - cards("deck-builder", "--players", 2) == 2 * 10
    assert cards("survivalist", "--set", "luck_cards=20") - cards("survivalist") == 20 - 14
    assert cards("dark-winter", "--set", "skills=yes") == 4
    assert (
        "Forager Skill The day's first food loot gives 1 more. v1, with other options" in all_text()
    )
