"""Sheets as programs save them, and their cells as options."""

import zipfile
from pathlib import Path

import pytest

from running import refusal, takeback
from sitting import play_on, rows, sit
from spreadsheets import write_ods, write_xlsx
from takeback.analytics.db import archive
from takeback.core import Refused
from takeback.core.contract.options import changed, values_of
from takeback.core.loading import library
from takeback.core.loading.rule_sets import choose_rules, read_spec, rule_file
from takeback.core.table import commands
from takeback.core.table.live import LiveGame
from takeback.core.table.sources import Sources

TABLE = [
    ["Name", "Qty", "Cost", "Effect"],
    ["Café", 3, 2, "draw 1; rob 2"],
    ['The "Ox"', None, 5, "-"],
]


COMMAS = 'Name,Qty,Cost,Effect\r\nCafé,3,2,draw 1; rob 2\r\n"The ""Ox""",,5,-\r\n'
SAVED = {
    "utf-8.csv": COMMAS.encode(),
    "excel-utf-8.csv": COMMAS.encode("utf-8-sig"),
    "excel.csv": COMMAS.encode("cp1252"),
    "mac.csv": COMMAS.replace("\n", "").encode(),
    "german.csv": 'Name;Qty;Cost;Effect\nCafé;3;2;"draw 1; rob 2"\n"The ""Ox""";;5;-\n;;;\n'.encode(),
    "told.csv": 'sep=|\nName|Qty|Cost|Effect\nCafé|3|2|draw 1; rob 2\nThe "Ox"||5|-\n'.encode(),
    "numbers.csv": ("Table 1\n" + COMMAS).encode(),
    "spaces.csv": ' Name , Qty,Cost ,Effect\n\n Café , 3,2, draw 1; rob 2\nThe "Ox",,5'.encode(),
    "google.tsv": 'Name\tQty\tCost\tEffect\nCafé\t3\t2\tdraw 1; rob 2\nThe "Ox"\t\t5\t-'.encode(),
    "unicode.tsv": COMMAS.replace(",", "\t").encode("utf-16"),
    "tabs.xlsx": lambda path: write_xlsx(
        path, Sums=[["total", 4]], Cards=[["My game"], [], *TABLE]
    ),
    "calc.ods": lambda path: write_ods(path, TABLE),
}


def cards(*sets):
    return values_of(choose_rules(library.load("deck-builder"), sets=sets))


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_is_read_however_it_was_saved(name):
    SAVED[name](name) if callable(SAVED[name]) else Path(name).write_bytes(SAVED[name])
    shown = takeback("sheet", name, "--json").json
    assert (shown["columns"], shown["copies"]) == (TABLE[0], 4)
    assert [list(row.values()) for row in shown["rows"]] == [TABLE[1], ['The "Ox"', "", 5, ""]]
    values = cards(f"cards={name}")
    assert values["cards"] == 'Café\nThe "Ox"\n'
    assert (values["cards.Café.copies"], values['cards.The "Ox".copies']) == (3, 1)
    assert (values["cards.Café.effect"], values["cards.Café.coins"]) == ("draw 1; rob 2", 0)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Ox", 1, "3+", ""], "tab 'Cards', row 3, column C (Cost): cost takes a number, not '3+'"),
        (["Ox", 1, 2.5, ""], "row 3, column C (Cost): cost takes a whole number"),
        (["Ox", 1, "#REF!", ""], "row 3, column C (Cost): its formula has the error #REF!"),
        (
            ["Ox", 1, 1, "darw 2"],
            "column D (Effect): There is no effect 'darw'. Did you mean 'draw'?",
        ),
        (["Ox", 1, 1, "rob"], "takes 1 value, as in 'rob FAME'"),
        (["Ox", 1, 1, "draw two"], "takes a number, not 'two'"),
        (["Ox", "lots", 1, ""], "row 3, column B (Qty): the copies are a whole number"),
        (["", 9, 7, ""], "row 3, column A (Name): a card needs a name"),
        (["café", 1, 9, ""], "row 2 has another card called"),
    ],
)
def test_a_bad_cell_is_refused_with_its_place(row, message):
    write_xlsx("bad.xlsx", Cards=[*TABLE[:2], row])
    said = refusal("simulate", "deck-builder", "--set", "cards=bad.xlsx")
    assert "bad.xlsx" in said
    assert message in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,cots,effect\nOx,1,", "is 'cots' .column B. the column 'cost'"),
        ("name,price,effect\nOx,1,", "no column 'cost'"),
        ("name,cost,cost,effect\nOx,1,2,", "columns B and C are both called 'cost'"),
        ('name,cost,effect\nOx,1,"draw 1\nYak,2,\n', "row 2: a quotation mark is never closed"),
        ("name,cost,effect\n", "no cards"),
        ("", "is empty"),
        ("name,cost,effect\n" + "Ox,1,\n" * 2001, "more than 2,000 rows"),
        ("x" * (6 << 20), "the limit for such a file"),
    ],
    ids=range(8),
)
def test_a_bad_sheet_is_refused(text, message):
    Path("bad.csv").write_text(text)
    with pytest.raises(Refused, match=message):
        cards("cards=bad.csv")


def test_a_small_file_that_spans_a_huge_table_is_refused():
    cell = '<table:table-cell table:number-columns-repeated="9000" office:value-type="float" office:value="1"/>'
    write_ods(
        "huge.ods",
        TABLE,
        f'<table:table-row table:number-rows-repeated="900000">{cell}</table:table-row>',
    )
    assert "too large" in refusal("sheet", "huge.ods")
    with zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * (21 << 20))
    assert "too large" in refusal("sheet", "huge.xlsx")
    Path("cut.xlsx").write_bytes(Path("huge.xlsx").read_bytes()[:100])
    assert "damaged" in refusal("sheet", "cut.xlsx")


def test_unused_columns_and_missing_names_do_no_harm():
    Path("odd.csv").write_text("art,art,cost,effect\nx,y,1,\nx,y,2,\n")
    assert cards("cards=odd.csv")["cards"] == "Card 2\nCard 3\n"
    assert "Two columns are called 'art'" in takeback("sheet", "odd.csv").words


def test_every_cell_is_an_option():
    game = library.load("deck-builder")
    assert cards("cards.thug.COST=7")["cards.Thug.cost"] == 7
    Path("rules.toml").write_text("goal = 9\ncards.Thug.cost = 7\n[cards.Fence]\nqty = 0")
    rules = read_spec(game, "rules.toml")
    assert (rules.goal, rules.cards["Thug"].cost, rules.cards["Fence"].copies) == (9, 7, 0)
    Path("again.toml").write_bytes(rule_file(game, rules))
    assert values_of(read_spec(game, "again.toml")) == values_of(rules)
    for typed, message in [
        ("cards.Thgu.cost=1", "'Thug'"),
        ("cards.Thug.cots=1", "'cost'"),
        ("cards.Thug.cost=x", "a number"),
        ("cards.Thug=1", "a card and a column"),
    ]:
        assert message in refusal("simulate", "deck-builder", "--set", typed)
    swept = takeback("sweep", "deck-builder", "--vary", "cards.Thug.cost=4..6", "-n", 4, "--json")
    assert [point["options"] for point in swept.json["points"]] == [
        {"cards.Thug.cost": n} for n in (4, 5, 6)
    ]


def test_two_sheets_are_compared_card_by_card(folder):
    takeback("new", "mine", "--from", "deck-builder")
    text = Path("mine/cards.csv").read_text()
    edited = text.replace("Thug,3,4", "Thug,3,7").replace("Busker,3,0,,1", "Busker,3,0,,4")
    Path("new.csv").write_text(edited.replace("Scholar", "Sage"))
    run = takeback(
        "compare", "mine", "--b", "new.csv", "--blame", "--metric", "rounds", "-n", 20, "--json"
    ).json
    assert run["differences"] == [
        "Busker: fame 1 → 4",
        "Thug: cost 4 → 7",
        "Scholar: removed",
        "Sage: added",
    ]
    assert run["blame"][0]["option"] == "Busker"
    assert rows(
        folder, "SELECT cost, copies, data->>'effect' FROM cards WHERE name = 'Thug' ORDER BY 1"
    ) == [(4, 3, "rob 2"), (7, 3, "rob 2")]


def test_a_log_carries_its_sheet_and_a_house_rule_changes_a_cell(folder):
    takeback("new", "mine", "--from", "deck-builder")
    session = play_on(sit(folder, Path("mine").absolute()), 6)
    session.house_rule("cards.thug.cost", "9")
    with pytest.raises(Refused, match="set-up"):
        session.house_rule("cards.Thug.copies", 1)
    play_on(session).close()
    Path("mine/cards.csv").write_text("name,cost,effect\nOx,1,\n")
    again = archive.open_session(folder, session.id)
    assert again.notices == []
    assert again.position.rules.cards["Thug"].cost == 9
    assert again.node.ended


def test_watching_follows_the_sheet(folder):
    takeback("new", "mine", "--from", "deck-builder")
    live = LiveGame(sit(folder, Path("mine").absolute()), Sources(watch=True, chosen_here=True))
    assert not live.files_changed
    sheet = Path("mine/cards.csv")
    sheet.write_text(sheet.read_text().replace("Thug,3,4", "Thug,3,11"))
    assert live.files_changed
    live.send(live.host, commands.Reload())
    assert live.session.position.rules.cards["Thug"].cost == 11


def test_rules_with_the_same_cells_are_equal():
    rules = library.load("deck-builder").preset()
    dearer = changed(rules, {"cards.Thug.cost": 9})
    assert dearer != rules
    assert changed(dearer, {"cards.Thug.cost": rules.cards["Thug"].cost}) == rules


@pytest.mark.parametrize(
    ("last", "names"), [("Total,5,7", "AB"), ("Total,1,9", ["A", "B", "Total"])]
)
def test_a_row_of_totals_is_not_a_card(last, names):
    Path("cards.csv").write_text(f"name,copies,cost\nA,2,3\nB,3,4\n{last}\n")
    assert [row["name"] for row in takeback("sheet", "cards.csv", "--json").json["rows"]] == [
        *names
    ]
