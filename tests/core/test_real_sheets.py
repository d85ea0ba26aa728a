"""Sheets as designers keep them: with titles, totals, odd headings, merged cells and broken formulas.

A game and `takeback sheet` must read each of them alike.
"""

from datetime import datetime
from pathlib import Path
from textwrap import dedent
from typing import Literal

import pytest
from openpyxl import Workbook

from running import refusal, takeback
from sitting import play_on, rows, sit
from spreadsheets import ods_cell, write_ods_rows, write_xlsx
from takeback.analytics.db import archive
from takeback.core import Refused, kit
from takeback.core.contract.options import changed, from_log, values_of
from takeback.core.loading import library


class Unit(kit.Card):
    cost: float = 0
    faction: str = ""


def read(path, card=Unit, **how):
    return kit.read_cards(Path(path), card, "cards", **how)


def saved(content, name="cards.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def both_read(path):
    """Each card's copies and cost, once `sheet` has agreed on the number of rows and of cards."""
    cards, shown = read(path), takeback("sheet", path, "--json").json
    assert (len(shown["rows"]), shown["copies"]) == (len(cards.kinds), len(cards))
    return {str(card): (card.copies, card.cost) for card in cards.kinds}


def both_refuse(path):
    with pytest.raises(Refused) as error:
        read(path)
    assert " ".join(str(error.value).split()) in " ".join(refusal("sheet", path).split())
    return str(error.value)


TWO = {"Spark": (8, 1), "Meteor": (2, 5)}


@pytest.mark.parametrize(
    "heading",
    [
        "card-count",
        "Card Quantity",
        "Copies in deck",
        "Duplication",
        "Qty.",
        "# of cards",
        "No. of copies",
    ],
)
def test_the_copies_are_found_under_their_usual_headings(heading):
    assert both_read(saved(f"name\tcost\t{heading}\nSpark\t1\t8\nMeteor\t5\t2\n", "c.tsv")) == TWO


@pytest.mark.parametrize("heading", ["Amount", "Number", "#", "Print count"])
def test_a_column_that_only_might_be_the_copies_is_asked_about(heading):
    path = saved(f"name,cost,{heading}\nSpark,1,8\nMeteor,5,2\n")
    assert f"is '{heading}' (column C) the column 'copies'?" in both_refuse(path)
    assert len(read(path, columns={"copies": heading})) == 10
    assert len(read(path, columns={"copies": None})) == 2
    assert takeback("sheet", path, "--column", f"copies={heading}", "--json").json["copies"] == 10
    assert takeback("sheet", path, "--column", "copies=", "--json").json["copies"] == 2


def test_a_column_is_not_taken_for_the_copies_if_it_numbers_the_rows_or_the_game_reads_it():
    class Gift(kit.Card):
        amount: int

    assert len(read(saved("#,name\n1,A\n2,B\n3,C\n4,D\n"))) == 4
    assert [card.amount for card in read(saved("name,amount\nA,8\nB,2\n"), Gift)] == [8, 2]


def test_two_columns_of_copies_must_agree_unless_one_is_called_copies():
    assert "'qty' (column B) or 'count' (column C)" in both_refuse(saved("name,qty,count\nA,2,3"))
    assert both_read(saved("name,qty,copies\nA,2,3")) == {"A": (3, 0)}


@pytest.mark.parametrize(
    "text",
    [
        "name,cost,copies\nSpark,1,8\nMeteor,5,2\n,,10\n",
        "name,cost,copies\nSpark,1,8\nSubtotal,,8\nMeteor,5,2\nSubtotal,,2\nTOTAL:,6,10\n",
        "Name:,Cost (gold),Qty.\nSpark,1,8\nMeteor,5,2\n",
        "name,cost,copies\nAttacks,,\nSpark,1,8\n,,\nDefences,,\nMeteor,5,2\n",
        "name,cost,copies\nAttacks:,,\nSpark,1,8\n# Rare,,\nMeteor,5,2\n",
        "name,cost,copies\nSpark,1,8\n\nname,cost,copies\nMeteor,5,2\n",
        "name,cost,copies,rarity,done\nSpark,1,8,C,TRUE\n,,,R,FALSE\nMeteor,5,2,R,TRUE\n,0,,,FALSE\n",
        "id,name,cost,copies\n1,Spark,1,8\n2,Meteor,5,2\n3,,,\n4,,#DIV/0!,\n",
        "name,cost,copies,,\nSpark,1,8,,\nMeteor,5,2,,\n,,,,costs went up by 2\n",
        "Spells,,\nDraft 3,,\n,,\nname,cost,copies\nSpark,$1,x8\nMeteor,5,2E+00\n",
    ],
)
def test_only_the_cards_are_read_as_cards(text):
    assert both_read(saved(text)) == TWO


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Spark,1,8\nMeteor,5,2\nWard,1,5\n", "has no headings: row 1 looks like a card"),
        (
            "name,cost\nAttacks,\nSpark,1\nDefences,\nWard,2\n",
            "row 2: is 'Attacks' a card, or a title?",
        ),
        (
            "name,cost\nSpark,1\nWard,2\n\nCosts are in gold,\n",
            "row 5: is 'Costs are in gold' a card",
        ),
        (
            "name,cost,copies\nSpark,1,8\nMeteor,5,2\nTotal,18,11\n",
            "row 4: is this a row of totals?",
        ),
        (
            "name,cost,copies\nSpark,1,8\n,5,2\nWard,1,5\n",
            "row 3, column A (name): a card needs a name",
        ),
        (
            "name;cost\nHut;250\nPalace;1.000\n",
            "row 3, column B (cost): '1.000' can mean 1 or 1000",
        ),
        ("name,cost\nHut,250\nPalace,1.000\n", "'1.000' can mean 1 or 1000"),
        ("name,cost\nSpark,#SPILL!\n", "row 2, column B (cost): its formula has the error #SPILL!"),
        ("Spell name,cost\nSpark,1\n", "is 'Spell name' (column A) the column 'name'?"),
    ],
)
def test_a_sheet_that_can_be_read_in_two_ways_is_refused(text, message):
    assert message in both_refuse(saved(text))


def test_a_card_may_have_nothing_but_a_name():
    assert [*both_read(saved("name,cost\nSpark,1\nCurse,\nWard,2\n"))] == ["Spark", "Curse", "Ward"]
    assert [*both_read(saved("name,cost\nCurse,-\nWard,2\n"))] == ["Curse", "Ward"]


@pytest.mark.parametrize("heading", ["Fame pts", "Fames", "fmae", "Base fame"])
def test_a_default_never_stands_in_for_a_column_under_a_like_name(heading):
    takeback("new", "g", "--from", "deck-builder")
    sheet = Path("g/cards.csv")
    sheet.write_text(sheet.read_text().replace("fame", heading, 1))
    assert f"is '{heading}' (column E) the column 'fame'?" in " ".join(
        refusal("check", "g").split()
    )
    code = Path("g/__init__.py")
    code.write_text(
        code.read_text().replace("Crook)\n", f"Crook, columns={{'fame': '{heading}'}})\n")
    )
    assert library.load("g").preset().cards["Juggler"].fame == 2
    assert takeback("sheet", "g", "--json").json["columns"][4] == heading


def test_a_name_that_two_headings_could_mean_is_asked_about():
    with pytest.raises(Refused, match=r"'Cost \(gold\)' \(column B\) or 'Cost \(wood\)'"):
        read(saved("name,Cost (gold),Cost (wood)\nHut,1,2\n"))


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("name;cost\nHut;250\nPalace;1.000\nTax;2,5\n", [250, 1000, 2.5]),
        ('name,cost\nHut,"1,250"\nTax,2.5\n', [1250, 2.5]),
        ("name;cost\nHut;1.234,5\nTax;1\u00a0000\n", [1234.5, 1000]),
        ("name,cost\nLevy,25%\nTithe,−7%\n", [0.25, -0.07]),
        ("name,cost\nA,1.125\nB,2\n", [1.125, 2]),
    ],
)
def test_numbers_are_read_as_their_column_spells_them(text, costs):
    assert [cost for _, cost in both_read(saved(text)).values()] == costs


@pytest.mark.parametrize(
    ("names", "encoding", "rest"),
    [
        (["Épée", "Château", "Fée"], "mac-roman", ",1\r"),
        (["Искра", "Метеор", "Защита"], "cp1251", ";1\r\n"),
        (["Jäger", "Größe"], "cp1252", ";1\r\n"),
    ],
)
def test_names_survive_an_old_encoding(names, encoding, rest):
    text = f"name{rest[0]}cost{rest[2:]}" + "".join(name + rest for name in names)
    assert [*both_read(saved(text.encode(encoding)))] == names


class Building(kit.Card):
    gives_wood: int
    needs_wood: int
    needs_stone: int


@pytest.mark.parametrize("layout", ["merged", "tall", "text", "text with the name above"])
def test_two_rows_of_headings_name_a_column_together(layout):
    table = [
        ["", "Gives", "", "Needs", ""],
        ["name", "wood", "stone", "wood", "stone"],
        ["Hut", 3, 1, 2, 4],
    ]
    if layout in ("tall", "text with the name above"):
        table[0][0], table[1][0] = "name", ""
    if layout.startswith("text"):
        path = saved("\n".join(",".join(map(str, row)) for row in table))
    else:
        write_xlsx(
            path := "c.xlsx", ["B1:C1", "D1:E1"] + ["A1:A2"] * (layout == "tall"), Cards=table
        )
    (hut,) = read(path, Building)
    assert (hut, hut.gives_wood, hut.needs_wood, hut.needs_stone) == ("Hut", 3, 2, 4)
    assert takeback("sheet", path, "--json").json["columns"][3] == "Needs wood"


def test_merged_cells_hold_for_all_their_rows_and_make_no_card():
    table = [["name", "faction", "cost"], ["Attacks"], ["Spark", "Fire", 1], ["Meteor", None, 5]]
    table += [["Ward", "Ice", 2, "Its text is"], [None, None, None, "on two rows."]]
    write_xlsx("c.xlsx", ["A2:C2", "B3:B4", "A5:A6"], Cards=table)
    assert both_read("c.xlsx") == {"Spark": (1, 1), "Meteor": (1, 5), "Ward": (1, 2)}
    assert [card.faction for card in read("c.xlsx")] == ["Fire", "Fire", "Ice"]


def test_a_hidden_tab_is_not_played_and_hidden_rows_are_named():
    book = Workbook()
    for tab, cost in ((book.active, 9), (book.create_sheet("Cards"), 1)):
        for row in (["name", "cost"], ["Spark", cost], ["Ward", 2]):
            tab.append(row)
    book["Cards"].row_dimensions[3].hidden = True
    book.save("c.xlsx")
    with pytest.raises(Refused, match=r"the tabs 'Sheet' and 'Cards' fit equally well.*tab="):
        read("c.xlsx")
    assert "--tab" in refusal("sheet", "c.xlsx")
    book["Sheet"].sheet_state = "hidden"
    book.save("c.xlsx")
    assert both_read("c.xlsx") == {"Spark": (1, 1), "Ward": (1, 2)}
    assert (
        "Hidden in the sheet, but read like the others: row 3." in takeback("sheet", "c.xlsx").words
    )
    assert read("c.xlsx", tab="sheet")["Spark"].cost == 9


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Meteor", "=B2*5"], "row 3, column B (cost): its formula has never been worked out"),
        (["#REF!", 5], "row 3, column A (name): its formula has the error #REF!"),
    ],
)
def test_a_formula_without_a_value_is_refused(row, message):
    write_xlsx("c.xlsx", Cards=[["name", "cost"], ["Spark", 1], row])
    assert message in both_refuse("c.xlsx")


def test_an_open_document_keeps_its_errors_merged_cells_and_dates():
    head = [ods_cell(name) for name in ("name", "cost", "faction")]
    date = 'office:value-type="date" office:date-value="2026-01-02" table:number-rows-spanned="2"'
    spark = [ods_cell("Spark"), ods_cell(1), ods_cell("2 Jan", date)]
    write_ods_rows("c.ods", [head, spark, [ods_cell("Meteor"), ods_cell(5)]])
    assert [card.faction for card in read("c.ods")] == ["2 Jan", "2 Jan"]
    error = 'table:formula="of:=1/0" office:value-type="string" calcext:value-type="error"'
    write_ods_rows("c.ods", [head, [ods_cell("Spark"), ods_cell("#DIV/0!", error)]])
    assert "row 2, column B (cost): its formula has the error #DIV/0!" in both_refuse("c.ods")


@pytest.mark.parametrize(
    ("pattern", "shown"),
    [
        ("yyyy-mm-dd", "2026-01-02"),
        ("d-mmm", "2-Jan"),
        ("m/d", "1/2"),
        (r"[$-407]dd\.mm\.yy h:mm", "02.01.26 15:04"),
        ('dddd "at" h:mm AM/PM', "Friday at 3:04 PM"),
    ],
)
def test_a_date_is_read_as_it_is_shown(pattern, shown):
    book = Workbook()
    book.active.append(["name", "faction"])
    book.active.append(["Spark", datetime(2026, 1, 2, 15, 4)])
    book.active["B2"].number_format = pattern
    book.save("c.xlsx")
    assert read("c.xlsx")["Spark"].faction == shown


def test_the_most_cards_that_a_sheet_may_have_are_read():
    head = "Title\nname,copies,cost,coins,fame,effect,guard,starter\n"
    path = saved(head + "".join(f"Card {n},1,{n % 7},1,2,draw 1,,\n" for n in range(2000)))
    assert len(library.load("deck-builder").preset().cards.reader.rows_in(Path(path))) == 2000


class Tile(kit.Card):
    price: kit.Cost
    range: int | None
    tags: list[Literal["dock", "trade"]]
    rolls: tuple[int, ...] = ()


TILES = """name,price,range,tags,rolls
Pier,"2 wood, 1 stone",0,Dock,"1,2"
Market,Coins x3 + wood + wood,,dock; TRADE,6
Well,free,-,,
"""


def test_a_cell_can_be_absent_a_list_or_a_cost():
    pier, market, well = read(saved(TILES), Tile)
    assert (pier.price, market.price, well.price) == (
        {"wood": 2, "stone": 1},
        {"coins": 3, "wood": 2},
        {},
    )
    assert (market.price["coin"], market.price["stone"]) == (3, 0)
    assert [card.range for card in (pier, market, well)] == [0, None, None]
    assert [card.tags for card in (pier, market, well)] == [("dock",), ("dock", "trade"), ()]
    assert (pier.rolls, well.rolls) == ((1, 2), ())
    assert pier.face() == "price 2 wood, 1 stone, range 0, tags dock, rolls 1/2"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Hut,3,,,", "'3' should be a whole amount of one thing"),
        ("Hut,1 wood or stone,,,", "should be a whole amount of one thing"),
        ("Hut,,,dcok,", "Did you mean 'dock'"),
        ("Hut,,far,,", "range takes a number"),
    ],
)
def test_a_bad_list_or_cost_is_refused_with_its_row(row, message):
    with pytest.raises(Refused, match=f"row 5.*{message}"):
        read(saved(TILES + row), Tile)


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        ("name,copies\nA,2 per player", [4, 6, 8]),
        ("name,copies\nA,Players - 1", [1, 2, 3]),
        ("name,copies\nA,1 per player + 2\nA,3", [7, 8, 9]),
        ('name,copies\nA,"2p: 8, 3-4p: 12"', [8, 12, 12]),
        ("name,Qty 2p,Qty (3 players),Qty 4+p\nA,,2,5", [0, 2, 5]),
        ("name,copies,copies 4p\nA,2,5", [2, 2, 5]),
        ("name,players\nA,3+\nA,4+", [0, 1, 2]),
        ("name,copies,Min. players\nA,2,3", [0, 2, 2]),
    ],
)
def test_the_copies_can_depend_on_the_players(text, copies):
    cards = read(saved(text))
    assert [len(cards.for_players(players)) for players in (2, 3, 4)] == copies
    assert takeback("sheet", "cards.csv", "--json").json["copies"] == cards.values["cards.A.copies"]
    with pytest.raises(Refused, match="depend on the number of players"):
        list(cards)


def test_copies_that_the_sheet_does_not_give_are_not_guessed():
    with pytest.raises(Refused, match="how many copies of 'A' there are with 5 players"):
        read(saved('name,copies\nA,"2p: 8, 3-4p: 12"')).for_players(5)
    assert "'2p: 4, 3-4p: 6'" in both_refuse(saved("name,copies\nA,2/3/4"))
    assert "write 'copies 2p'" in both_refuse(saved("name,2p,3p\nA,2,3"))


GAME = """
    from takeback.core import kit

    players = range(2, 5)

    class Good(kit.Card):
        colour: str = ""
        cost: int | None = None
        needs: kit.Cost

    class Trader(kit.Player):
        coins, hand = kit.Tokens(9), kit.Row()

    class Trade(kit.Tabletop[Trader]):
        goods, wares = kit.Sheet("goods.csv", Good), kit.Sheet("wares.csv", Good)
        market = kit.Row()

        def setup(self):
            self.market.add([*self.goods, *self.wares])

        def turn(self, me):
            me.ask("Take one", self.take)

        @kit.move(card="market")
        def take(self, me, card):
            self.market.move(card, me.hand)
            me.coins -= card.cost or 0
            if not self.market:
                self.finish("sold out")

    hooks = kit.build(Trade)
"""


def test_one_name_can_be_on_several_rows_and_in_several_sheets(folder):
    saved(dedent(GAME), "trade.py")
    saved(
        "name,colour,cost,needs,qty\nCloth,red,1,,players\nCloth,blue,2,,1\nWood,,3,,1", "goods.csv"
    )
    saved("name,cost,needs\nWood,,2 salt", "wares.csv")
    session = sit(folder, Path("trade.py").absolute(), ("Ann", "Bob", "Cy"))
    market = ["Cloth (red)"] * 3 + ["Cloth (blue)", "Wood", "Wood (wares)"]
    assert list(session.position.state.market) == market
    session.house_rule("wares.Wood.cost", "4")
    play_on(session).close()
    again = archive.open_session(folder, session.id)
    assert sum(again.position.state.coins) == 3 * 9 - (3 * 1 + 2 + 3 + 4)
    rules = again.position.rules
    assert [card.name for card in rules.goods.kinds] == ["Cloth", "Cloth", "Wood"]
    assert changed(rules, {"wares.Wood.cost": "-"}).wares["Wood"].cost is None
    saved("name,needs\nOther,", "goods.csv")
    edited = library.load("trade.py").rules
    assert values_of(from_log(edited, values_of(rules))) == values_of(rules)
    assert rows(folder, "SELECT copies FROM cards WHERE name LIKE 'Cloth%' ORDER BY name") == [
        (1,),
        (None,),
    ]
