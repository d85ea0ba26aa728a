"""A row of a sheet as a card's face."""

import pytest

from takeback.core import Figure, Run
from takeback.core.loading import library
from takeback.core.sheets.faces import faces_of, in_words, runs_of
from takeback.core.versions.gallery import Pictures


def test_each_heading_says_where_its_column_goes():
    row = {
        "Cost": "2 wood, 1 stone",
        "Type": "Dock",
        "Image": "art\\pier.png",
        "Rules Text": "Fish.",
    }
    row |= {
        "VP": "3",
        "Haste": "yes",
        "Slow": "no",
        "Needs": "a coast",
        "Flavor": "Wet.",
        "Size": "-",
    }
    (face,) = faces_of([("Pier", row)])
    assert face.cost == [Figure("2", "wood", "wood"), Figure("1", "stone", "stone")]
    assert (face.kind, face.art, face.flavour) == ("Dock", "art/pier.png", "Wet.")
    assert face.corners == [Figure("3", "VP", "vp")]
    assert in_words(face) == "Dock, cost 2 wood, 1 stone, VP 3, Fish. Haste, Needs: a coast"


def test_a_colour_goes_by_type_unless_the_row_gives_one():
    rows = [
        {"type": "a"},
        {"type": "b"},
        {"type": "A"},
        {"colour": "Yellow"},
        {"colour": "#102030"},
    ]
    a, b, again, yellow, dark = faces_of([("x", row) for row in rows])
    assert a.colour == again.colour != b.colour
    assert (yellow.ink, dark.colour, dark.ink) == ("#000000", "#102030", "#ffffff")


def test_figures_that_have_no_corner_go_in_the_text():
    (face,) = faces_of([("x", dict.fromkeys("abcde", "1"))])
    assert (len(face.corners), "".join(run.text for run in face.text)) == (4, "E 1")


@pytest.mark.parametrize(
    "text", ["2 * 3 ** 4", "{nothing} [red] 10:30:15", "#let x = $a$ <b>", "**"]
)
def test_what_is_no_mark_stays_as_typed(text):
    assert list(runs_of(text)) == [Run(text)]


def test_bold_and_icons():
    assert list(runs_of("**+1 {coins}** or [wood]")) == [
        Run("+1 ", True),
        Run("coins", True, "coin"),
        Run(" or "),
        Run("wood", False, "wood"),
    ]


def test_a_kit_cards_face_has_its_cells_but_not_its_deck_lists():
    face = library.load("card-duel").preset().cards.faces["Rat"]
    assert in_words(face) == "creature, cost 1, attack 1, health 1, On death: Make 1 Wisp"


def test_a_picture_is_found_however_its_name_is_typed_but_never_outside():
    pictures = Pictures(["g/art/Old Owl.PNG", "g/font.ttf"])
    for typed in ("art/old owl.png", "old_owl", "./art/Old Owl.PNG"):
        assert pictures.named(typed) == "g/art/Old Owl.PNG"
    for typed in (
        "../g/art/Old Owl.PNG",
        "/g/art/Old Owl.PNG",
        "https://x/Old Owl.PNG",
        "font",
        "",
    ):
        assert pictures.named(typed) == ""
