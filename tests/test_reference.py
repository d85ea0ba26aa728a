"""The reference pages give every public name, field, default, column and mark in place."""

import inspect
import math
import re
from contextlib import suppress

import pytest

from sitting import ROOT
from takeback import core
from takeback.analytics.db import schema
from takeback.core import kit
from takeback.events import marks, records

# A game subclasses, is given or decorates with these, and never passes them arguments.
NEVER_CALLED = (kit.Tabletop, kit.Player, kit.CardSet, kit.bot, kit.effect)
MAP_METHODS = ("neighbours", "distance", "path", "within", "name", "terrain", "find")


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def arguments(function):
    """Names and defaults. The `*bare` of `move` exists only to be refused."""
    parameters = inspect.signature(function).parameters.values()
    return [(p.name, p.default) for p in parameters if p.name not in ("self", "bare")]


def written_signatures(name, text):
    for written in re.findall(rf"`(?:\w+\.)?{name}\(([^`]*)\)`", text):
        with suppress(SyntaxError, NameError):  # An example of a call, not a signature.
            yield arguments(eval(f"lambda {written}: 0", {"TABLE": core.TABLE, "inf": math.inf}))


def public(module):
    return [(name, getattr(module, name)) for name in module.__all__]


def kit_methods():
    for cls in (kit.Tabletop, kit.Player, kit.Deck):
        methods = inspect.getmembers(cls, inspect.isfunction)
        yield from ((name, method) for name, method in methods if name[0] != "_")
    yield from ((name, getattr(kit.Squares, name)) for name in MAP_METHODS)


def is_described(name, thing, text):
    wanted = []
    if inspect.isroutine(thing) or inspect.isclass(thing):
        with suppress(ValueError):  # Subclasses of built-in types have no signature.
            wanted = [] if thing in NEVER_CALLED else arguments(thing)
    if wanted:
        return wanted in written_signatures(name, text)
    return re.search(rf"`(@|\w+\.)?{name}\b", text)


@pytest.mark.parametrize(
    ("name", "things"),
    [("contract.md", public(core)), ("kit.md", [*public(kit), *kit_methods()])],
    ids=["contract", "kit"],
)
def test_every_public_name_is_given_with_its_arguments_and_defaults(name, things):
    text = page(name)
    assert [each for each, thing in things if not is_described(each, thing, text)] == []


def test_every_column_is_described_under_its_table():
    sections = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#)", page("sql.md"), re.S | re.M))
    columns = [(table.name, column.name) for table in schema.public() for column in table.columns]
    assert [(t, c) for t, c in columns if f"`{c}`" not in sections.get(t, "")] == []
    assert [view.name for view in schema.views() if f"`{view.name}`" not in page("sql.md")] == []


def test_every_field_of_a_journal_is_described():
    text = page("format.md")
    structs = (records.Header, records.Entry, records.Mark, records.Seat, records.Outcome)
    assert [f for s in structs for f in s.__struct_fields__ if f"`{f}`" not in text] == []
    for kind, struct in marks._BY_KIND.items():
        rows = re.findall(rf"^\| `{kind}` \|.*", text, re.M)
        assert any(all(f"`{f}`" in row for f in struct.__struct_fields__) for row in rows), kind


@pytest.mark.parametrize("name", ["contract.md", "kit.md", "sql.md", "format.md"])
def test_the_reference_never_links_to_the_source(name):
    assert re.findall(r"\]\(([^)]+\.(?:py|sql))\)", page(name)) == []
