"""The database's tables, read from `schema.sql`, and blocks of rows to put into them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

FORMAT = 3
CHUNK = 2048
"""Rows to one JSON text: DuckDB's vector. Unnesting longer lists takes quadratic time."""

_DERIVED = {"events": {"event_id": "step", "parent_id": "nullif(step - 1, 0)"}}
"""Columns that a block may leave out: a simulated game is one line, numbered by its steps."""


class Column(Struct, frozen=True):
    name: str
    type: str
    comment: str


class Relation(Struct, frozen=True):
    name: str
    comment: str
    columns: tuple[Column, ...]


class RowBlock(Struct, frozen=True):
    """Rows of one table, as JSON by column: far quicker to load than row by row."""

    table: str
    lists: tuple[str, ...]
    constants: tuple[str, ...]
    """Columns that have one value in all the rows."""
    chunks: list[str]


def _source(name: str = "schema.sql") -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def relations() -> Mapping[str, Relation]:
    found = {}
    for comment, name, body in re.findall(
        r"-- (.*)\nCREATE TABLE (\S+) \(\n((?:    .*\n)+)", _source()
    ):
        columns = (Column(*each) for each in re.findall(r"(\w+) (\w+),? -- (.*)", body))
        found[name] = Relation(name, comment, tuple(columns))
    return found


def public() -> list[Relation]:
    return [relation for name, relation in relations().items() if "." not in name]


def views() -> list[Relation]:
    tables = relations()
    own = {
        name: Column(
            name,
            {"copies": "INTEGER", "cost": "DOUBLE", "data": "JSON"}.get(name, "VARCHAR"),
            about,
        )
        for name, about in re.findall(r"(\w+),? -- (.*)", _source("views.sql"))
    }
    sessions, events = tables["sessions"].columns, tables["events"].columns
    beside = [column for column in sessions if column.name not in ("session_id", "origin")]
    columns = {
        "repeats": (own["session_id"], own["repeat_of"]),
        "distinct_sessions": sessions,
        "distinct_offers": tables["offers"].columns,
        "session_events": (*events, *beside, own["continued_from"]),
        "cards": (
            *(c for c in sessions if c.name in ("game", "rules_hash")),
            *(own[name] for name in ("sheet", "name", "copies", "cost", "data")),
        ),
    }
    found = re.findall(r"-- (.*)\nCREATE OR REPLACE VIEW (\w+) ", _source("views.sql"))
    return [Relation(name, comment, columns[name]) for comment, name in found]


def format_of(db: "DuckDBPyConnection") -> int:
    return int(db.execute("SELECT coalesce(max(version), 0) FROM internal.format").fetchall()[0][0])


def columns_in(db: "DuckDBPyConnection") -> set[tuple[str, str]]:
    """Each with its table's name, as `relations` has it."""
    query = """SELECT replace(schema_name || '.', 'main.', '') || table_name, column_name
               FROM duckdb_columns() WHERE database_name = current_database()"""
    return set(db.execute(query).fetchall())


def session_tables() -> list[str]:
    """Every table with rows of a session, `sessions` itself last."""
    tables = [r.name for r in relations().values() if r.columns[0].name == "session_id"]
    return sorted(tables, key=lambda name: name == "sessions")


def create(db: "DuckDBPyConnection") -> None:
    """Make an empty database, or one of an older format, into one of this format."""
    there, steps = columns_in(db), ["CREATE SCHEMA IF NOT EXISTS internal"]
    for relation in relations().values():
        name = relation.name
        columns = {c.name: f'"{c.name}" {c.type}' for c in relation.columns}
        if lacking := [typed for column, typed in columns.items() if (name, column) not in there]:
            steps += (
                [f"CREATE TABLE {name} ({', '.join(lacking)})"]
                if len(lacking) == len(columns)
                else [f"ALTER TABLE {name} ADD COLUMN {column}" for column in lacking]
            )
        steps.append(f"COMMENT ON TABLE {name} IS {literal(relation.comment)}")
        steps += [
            f'COMMENT ON COLUMN {name}."{column.name}" IS {literal(column.comment)}'
            for column in relation.columns
        ]
    steps.append(_source("views.sql").rstrip().removesuffix(";"))
    steps += [f"COMMENT ON VIEW {view.name} IS {literal(view.comment)}" for view in views()]
    steps.append(f"INSERT INTO internal.format VALUES ({FORMAT})")
    db.execute(";\n".join(["BEGIN", *steps, "COMMIT"]))


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def block(table: str, **columns: Any) -> RowBlock:
    """Rows from a list or tuple for each column that varies, and a value for each other."""
    lists = tuple(name for name, value in columns.items() if isinstance(value, list | tuple))
    constants = tuple(name for name in columns if name not in lists)
    chunks = [
        msgspec.json.encode(columns | {n: columns[n][at : at + CHUNK] for n in lists}).decode()
        for at in range(0, len(columns[lists[0]]), CHUNK)
    ]
    return RowBlock(table, lists, constants, chunks)


def block_of_rows(
    table: str, names: str, rows: Iterable[Sequence[Any]], **constants: Any
) -> RowBlock:
    """Rows whose values are in the order of the space-separated `names`."""
    keys = names.split()
    columns = list(zip(*rows, strict=True)) or [()] * len(keys)
    return block(table, **dict(zip(keys, columns, strict=True)), **constants)


def insert(db: "DuckDBPyConnection", blocks: Iterable[RowBlock]) -> None:
    """One statement for all the blocks of a shape."""
    shapes: dict[tuple[str, tuple[str, ...], tuple[str, ...]], list[str]] = {}
    for each in blocks:
        shapes.setdefault((each.table, each.lists, each.constants), []).extend(each.chunks)
    for (table, lists, constants), chunks in shapes.items():
        # A JSON column travels as its text, and is checked as it is inserted.
        types = {c.name: c.type.replace("JSON", "VARCHAR") for c in relations()[table].columns}
        shape = {n: [types[n]] for n in lists} | {n: types[n] for n in constants}
        derived = {n: sql for n, sql in _DERIVED.get(table, {}).items() if n not in shape}
        names = ", ".join(f'"{name}"' for name in (*shape, *derived))
        values = ", ".join(f'unnest("{n}") AS "{n}"' if n in lists else f'"{n}"' for n in shape)
        parsed = f"from_json_strict(chunk, {literal(msgspec.json.encode(shape).decode())})"
        db.execute(
            f"INSERT INTO {table} ({names}) SELECT {', '.join(['*', *derived.values()])} "
            f"FROM (SELECT {values} FROM "
            f"(SELECT unnest({parsed}) FROM (SELECT unnest($1::VARCHAR[]) AS chunk)))",
            [chunks],
        )
